import json
import os
import sys

import pytest

from golden_guard.support.findings import Exit
from golden_guard.vectors import digests, envelope, stamp
from tests.helpers.project import PROGRAM, kinds
from tests.helpers.twins import write_doubler

EVERY_CHECK = [("check",), ("check", "--stamps"), ("test",), ("run",)]


def reseal(project, change):
    """Edits the JSON as someone would who also makes its digests fit."""
    data = project.vectors()
    change(data)
    del data["stamp"]["content"]
    project.write(
        "golden_vectors.json",
        envelope.seal(data, stamp.Stamp(**data["stamp"])),
    )


def test_checking_writes_nothing(imu):
    before = imu.snapshot()
    for command in EVERY_CHECK:
        imu.ok(*command)
    assert imu.snapshot() == before


@pytest.mark.parametrize("command", EVERY_CHECK)
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("features.py", "import contract", "import contract  # A remark."),
        ("scenes.yaml", "Scenes of", "More scenes of"),
        ("contract.yaml", "# Undecided", "# Open"),
        ("golden-guard.yaml", "abs: GOLDEN_ABS_TOL", "abs: 1e-4"),
        ("golden_vectors.json", "366.21094", "366.21095"),
        ("golden_vectors.json", '"abs": 0.001', '"abs": 1'),
        ("golden_vectors.h", "366.21094f", "366.21095f"),
        ("contract_data.h", "STD_DDOF 0", "STD_DDOF 1"),
        ("contract.py", "WINDOW_MS = 2000", "WINDOW_MS = 1000"),
    ],
)
def test_an_edit_without_update_is_refused_and_named(imu, command, name, old, new):
    imu.edit(name, old, new)
    result = imu.result(*command)
    assert result["exit"] == Exit.WRONG
    assert [(f["kind"], f["file"]) for f in result["findings"]] == [("stale", name)]
    assert result["runs"] == []


@pytest.mark.parametrize("command", EVERY_CHECK)
@pytest.mark.parametrize("name", ["golden_vectors.json", "golden_vectors.h"])
def test_a_missing_vectors_file_is_never_a_pass(imu, command, name):
    (imu / name).unlink()
    run = imu.run(*command)
    assert run.code == Exit.WRONG
    assert f"{name}: this file does not exist" in run.out


def test_update_mends_a_hand_edit(imu):
    before = imu.snapshot()
    imu.edit("golden_vectors.h", "366.21094f", "0.0f")
    imu.ok("update")
    assert imu.snapshot() == before


def test_a_comment_only_edit_is_told_apart_from_a_move(imu):
    imu.append("features.py", "# A remark.")
    assert "No value moved. Run: golden-guard update\n" in imu.run("check").out

    imu.edit("features.py", "ddof=contract.STD_DDOF", "ddof=1")
    out = imu.run("check").out
    assert (
        "features.py no longer gives the frozen values: imu/alternating, gx_std moved by 0.50%"
        in out
    )
    assert 'fix features.py. If it is meant, run: golden-guard update --reason "..."' in out
    assert "No value moved" not in out


@pytest.mark.parametrize("command", EVERY_CHECK)
def test_a_header_from_another_contract_shows_both_hashes(imu, command):
    old_header = imu.read("golden_vectors.h")
    imu.edit("contract.yaml", "ALERT_HOLD_S: null", "ALERT_HOLD_S: 3")
    changed = imu.run(*command)
    imu.ok("update")
    new_hash = imu.vectors()["contract_hash"]
    assert changed.code == Exit.WRONG
    assert f"the contract's hash is {new_hash}, but the vectors carry d5a07fe0a05f" in changed.out

    imu.write("golden_vectors.h", old_header)
    foreign = imu.run(*command)
    assert foreign.code == Exit.WRONG
    assert f"it carries d5a07fe0a05f, the vectors {new_hash}" in foreign.out


def test_c_that_includes_an_old_copy_of_the_contract_shows_both_hashes(imu):
    for name in ("features.c", "features.h", "contract_data.h"):
        imu.write(f"firmware/{name}", imu.read(name))
    imu.configure("[features.c]", "[firmware/features.c]")
    imu.configure("[features.h]", "[firmware/features.h]")
    imu.ok("run")
    imu.edit("contract.yaml", "ALERT_HOLD_S: null", "ALERT_HOLD_S: 3")
    imu.ok("update")
    run = imu.run("test")
    assert run.code == Exit.WRONG
    assert f"contract d5a07fe0a05f; the vectors carry {imu.vectors()['contract_hash']}" in run.out


def test_a_value_edited_with_fitting_digests_is_caught_by_the_regeneration(imu):
    reseal(imu, lambda data: data["scenes"][0]["expected"]["features"].__setitem__(0, 1.0))
    imu.ok("check", "--stamps")
    assert kinds(imu.result("check")) == ["moved"]


def test_a_header_edited_with_fitting_digests_is_caught_by_the_regeneration(imu):
    imu.edit("golden_vectors.h", "366.21094f", "0.0f")
    digest = digests.file_digest(imu / "golden_vectors.h")
    reseal(imu, lambda data: data["stamp"]["generated"].update({"golden_vectors.h": digest}))
    imu.ok("check", "--stamps")
    assert "golden_vectors.h: this is not what" in imu.run("check").out
    assert imu.run("test").code == Exit.UNCHECKED


@pytest.mark.parametrize("command", [("check",), ("test",)])
def test_vectors_short_of_their_own_count_are_refused(imu, command):
    reseal(imu, lambda data: data["scenes"].pop())
    assert "does not hold the scenes that it counts" in imu.run(*command).out


def test_formatters_line_ends_and_edits_under_c_leave_the_vectors_fresh(imu):
    as_javascript = json.loads(imu.read("golden_vectors.json").replace(".0,", ","))
    imu.write("golden_vectors.json", json.dumps(as_javascript, indent=4, sort_keys=True))
    imu.configure("  sources:", "  # A remark.\n  flags: [-O0]\n  sources:")
    for name, content in imu.snapshot().items():
        (imu / name).write_bytes(content.replace(b"\n", b"\r\n"))
    before = imu.snapshot()
    imu.ok("run")
    imu.ok("update")
    assert imu.snapshot() == before


def test_conflict_markers_are_named(imu):
    imu.edit("golden_vectors.json", '  "reason"', '<<<<<<< HEAD\n  "reason"')
    assert "golden_vectors.json:5: this file holds the conflict markers" in imu.run("check").out


def test_a_module_that_the_reference_imports_is_stamped_unless_left_out(doubler):
    doubler.write("twin.py", "def double(x):\n    from lib import gain\n    return gain.G * x\n")
    doubler.write("lib/gain.py", "G = 2\n")
    doubler.ok("update")
    doubler.append("lib/gain.py", "# A remark.")
    assert "lib/gain.py: changed since" in doubler.run("check", "--stamps").out

    doubler.append("golden-guard.yaml", 'watch: ["!lib/**"]')
    doubler.ok("update", "--reason", "It is vendored")
    doubler.append("lib/gain.py", "# Another.")
    doubler.ok("check")


def test_a_watched_file_that_changes_appears_or_goes_is_stale(doubler):
    doubler.write("tables/a.txt", "1")
    doubler.append("golden-guard.yaml", 'watch: ["tables/*.txt"]')
    doubler.ok("update")
    doubler.write("tables/a.txt", "2")
    doubler.write("tables/b.txt", "3")
    out = doubler.run("check", "--stamps").out
    assert "tables/a.txt: changed since" in out
    assert "tables/b.txt: the vectors depend on this file, but were frozen without it" in out
    (doubler / "tables/a.txt").unlink()
    assert "tables/a.txt: the vectors were made from this file" in doubler.run("check").out


def test_a_same_length_edit_is_seen_through_bytecode_of_the_same_second(doubler):
    doubler.ok("update")
    doubler.must(sys.executable, "-c", "import twin")
    written = (doubler / "twin.py").stat()
    doubler.edit("twin.py", "2 * x", "3 * x")
    os.utime(doubler / "twin.py", ns=(written.st_atime_ns, written.st_mtime_ns))
    assert doubler.must(sys.executable, "-c", "import twin; print(twin.double(1))") == "2\n"
    assert "moved" in kinds(doubler.result("check"))


@pytest.fixture
def nudged(doubler):
    """A reference whose first value depends on its environment."""
    nudge = "float(os.environ.get('NUDGE', 0))"
    doubler.write(
        "twin.py", f"import os\ndef double(x):\n    return 2.0 * x + (x == 1) * {nudge}\n"
    )
    return doubler


@pytest.mark.parametrize(
    ("option", "inside", "outside"),
    [
        ("{abs: 0.25}", 7.9e-5, 8.1e-5),  # 1e-5 of the peak, 8
        ("{abs: 1e-4}", 0.98e-5, 1.02e-5),  # a tenth of the tolerance
        ("exact", 2**-22, 2**-21),  # one ULP
        ("exact, drift: {abs: 0.5}", 0.5, 0.5001),
    ],
)
def test_a_regeneration_may_drift_so_far_and_no_further(nudged, option, inside, outside):
    nudged.configure("{abs: 0.25}", option)
    nudged.ok("update")
    before = nudged.snapshot()
    nudged.ok("check", env={"NUDGE": repr(inside)})
    nudged.ok("update", env={"NUDGE": repr(inside)})
    assert nudged.snapshot() == before
    moved = nudged.run("check", env={"NUDGE": repr(outside)})
    assert moved.code == Exit.WRONG
    assert "No source changed, so the likely cause is the environment" in moved.out


def test_integers_that_flip_by_one_get_the_drift_suggested(nudged):
    nudged.configure("float32, shape: [4], tolerance: {abs: 0.25}", "int16, shape: [4]")
    nudged.ok("update")
    assert "drift: {abs: 1}" in nudged.run("check", env={"NUDGE": "1"}).out
    assert "drift: {abs: 1}" not in nudged.run("check", env={"NUDGE": "2"}).out


def test_run_still_tests_the_c_when_only_the_environment_moved_the_reference(nudged):
    nudged.ok("update")
    run = nudged.run("run", env={"NUDGE": "1"})
    assert run.code == Exit.WRONG
    assert "2 scenes, 8 comparisons, 0 failures" in run.out


def test_stale_outranks_a_reference_that_will_not_import(doubler):
    doubler.ok("update")
    doubler.append("twin.py", "import not_installed_anywhere")
    result = doubler.result("check")
    assert (result["exit"], kinds(result)) == (Exit.WRONG, ["stale", "could_not_check"])


def test_one_stale_twin_does_not_hide_the_other(project):
    for folder in "ab":
        write_doubler(project, folder)
    project.ok("update")
    project.append("a/twin.py", "# A remark.")
    result = project.result("run")
    assert [finding["twin"] for finding in result["findings"]] == ["a/golden-guard.yaml"]
    assert [run["twin"] for run in result["runs"]] == ["b/golden-guard.yaml"]


def test_checking_stamps_imports_neither_numpy_nor_pydantic(imu):
    imported = imu.must(PROGRAM, "check", "--stamps", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert " yaml\n" in imported
    assert " numpy\n" not in imported
    assert " pydantic\n" not in imported
