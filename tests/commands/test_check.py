import json
import os
import re
import sys

import pytest

from golden_guard.support.findings import Exit
from golden_guard.vectors import digests, envelope, stamp
from tests.helpers.project import PROGRAM, codes
from tests.helpers.twins import write_doubler

EVERY_CHECK = [("check",), ("check", "--stamps"), ("test",), ("run",)]


def faults(result):
    return [(finding["code"], finding["file"]) for finding in result["findings"]]


def reseal(project, change):
    """Edits the JSON as someone would who also makes its digests fit."""
    data = project.vectors()
    change(data)
    del data["stamp"]["content"], data["stamp"]["text"]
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
    ("name", "old", "new", "code"),
    [
        ("features.py", "import contract", "import contract  # A remark.", "source-changed"),
        ("scenes.yaml", "Scenes of", "More scenes of", "source-changed"),
        ("contract.yaml", "# Undecided", "# Open", "source-changed"),
        ("golden-guard.yaml", "abs: GOLDEN_ABS_TOL", "abs: 1e-4", "source-changed"),
        ("golden_vectors.json", "366.21094", "366.21095", "vectors-damaged"),
        ("golden_vectors.json", '"abs": 0.001', '"abs": 1', "vectors-damaged"),
        ("golden_vectors.h", "366.21094f", "366.21095f", "generated-changed"),
        ("contract_data.h", "STD_DDOF 0", "STD_DDOF 1", "generated-changed"),
        ("contract.py", "WINDOW_MS = 2000", "WINDOW_MS = 1000", "generated-changed"),
    ],
)
def test_an_edit_without_update_is_refused_and_named(imu, command, name, old, new, code):
    imu.edit(name, old, new)
    result = imu.result(*command)
    assert result["exit"] == Exit.WRONG
    assert faults(result) == [(code, name)]
    assert result["runs"] == []


@pytest.mark.parametrize("command", EVERY_CHECK)
@pytest.mark.parametrize(
    ("name", "code"),
    [("golden_vectors.json", "vectors-damaged"), ("golden_vectors.h", "generated-missing")],
)
def test_a_missing_vectors_file_is_never_a_pass(imu, command, name, code):
    (imu / name).unlink()
    result = imu.result(*command)
    assert (result["exit"], faults(result)) == (Exit.WRONG, [(code, name)])
    if code == "vectors-damaged":  # which has other causes too
        assert "does not exist" in result["findings"][0]["message"]


def test_update_mends_a_hand_edit(imu):
    before = imu.snapshot()
    imu.edit("golden_vectors.h", "366.21094f", "0.0f")
    imu.ok("update")
    assert imu.snapshot() == before


def test_a_comment_only_edit_is_told_apart_from_a_move(imu):
    imu.append("features.py", "# A remark.")
    assert "No value moved. Run: golden-guard update\n" in imu.run("check").out

    imu.edit("features.py", "ddof=contract.STD_DDOF", "ddof=1")
    moved = {f["scene"]: f for f in imu.result("check")["findings"]}["imu/alternating"]
    assert (moved["code"], moved["file"]) == ("values-moved", "features.py")
    assert all(fact in moved["message"] for fact in ("imu/alternating", "gx_std", "0.50%"))
    out = imu.run("check").out
    assert 'fix features.py. If it is meant, run: golden-guard update --reason "..."' in out
    assert "No value moved" not in out


@pytest.mark.parametrize("command", EVERY_CHECK)
def test_a_header_from_another_contract_shows_both_hashes(imu, command):
    old_header = imu.read("golden_vectors.h")
    imu.edit("contract.yaml", "ALERT_HOLD_S: null", "ALERT_HOLD_S: 3")
    changed = imu.fails("contract-changed", *command)
    imu.ok("update")
    new_hash = imu.vectors()["contract_hash"]
    assert changed.code == Exit.WRONG
    assert re.search(f"{new_hash}.*d5a07fe0a05f", changed.out)

    imu.write("golden_vectors.h", old_header)
    foreign = imu.fails("generated-changed", *command)
    assert foreign.code == Exit.WRONG
    assert re.search(f"d5a07fe0a05f.*{new_hash}", foreign.out)


def test_c_that_includes_an_old_copy_of_the_contract_shows_both_hashes(imu):
    for name in ("features.c", "features.h", "contract_data.h"):
        imu.write(f"firmware/{name}", imu.read(name))
    imu.configure("[features.c]", "[firmware/features.c]")
    imu.configure("[features.h]", "[firmware/features.h]")
    imu.ok("run")
    imu.edit("contract.yaml", "ALERT_HOLD_S: null", "ALERT_HOLD_S: 3")
    imu.ok("update")
    run = imu.fails("old-contract-included", "test")
    assert run.code == Exit.WRONG
    assert re.search(f"d5a07fe0a05f.*{imu.vectors()['contract_hash']}", run.out)


def test_a_value_edited_with_fitting_digests_is_caught_by_the_regeneration(imu):
    reseal(imu, lambda data: data["scenes"][0]["expected"]["features"].__setitem__(0, 1.0))
    imu.ok("check", "--stamps")
    assert codes(imu.result("check")) == ["values-moved"]


def test_a_header_edited_with_fitting_digests_is_caught_by_the_regeneration(imu):
    imu.edit("golden_vectors.h", "366.21094f", "0.0f")
    digest = digests.file_digest(imu / "golden_vectors.h")
    reseal(imu, lambda data: data["stamp"]["generated"].update({"golden_vectors.h": digest}))
    imu.ok("check", "--stamps")
    assert faults(imu.result("check")) == [("generated-changed", "golden_vectors.h")]
    assert imu.run("test").code == Exit.UNCHECKED


@pytest.mark.parametrize("command", [("check",), ("test",)])
def test_vectors_short_of_their_own_count_are_refused(imu, command):
    reseal(imu, lambda data: data["scenes"].pop())
    assert "does not hold the scenes that it counts" in imu.fails("vectors-damaged", *command).out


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
    out = imu.fails("vectors-damaged", "check").out
    assert "golden_vectors.json:5: " in out
    assert "conflict markers" in out


def test_a_module_that_the_reference_imports_is_stamped_unless_left_out(doubler):
    doubler.write("twin.py", "def double(x):\n    from lib import gain\n    return gain.G * x\n")
    doubler.write("lib/gain.py", "G = 2\n")
    doubler.ok("update")
    doubler.append("lib/gain.py", "# A remark.")
    assert faults(doubler.result("check", "--stamps")) == [("source-changed", "lib/gain.py")]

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
    found = faults(doubler.result("check", "--stamps"))
    assert found == [("source-changed", "tables/a.txt"), ("source-new", "tables/b.txt")]
    (doubler / "tables/a.txt").unlink()
    assert ("source-gone", "tables/a.txt") in faults(doubler.result("check"))


def test_a_same_length_edit_is_seen_through_bytecode_of_the_same_second(doubler):
    doubler.ok("update")
    doubler.must(sys.executable, "-c", "import twin")
    written = (doubler / "twin.py").stat()
    doubler.edit("twin.py", "2 * x", "3 * x")
    os.utime(doubler / "twin.py", ns=(written.st_atime_ns, written.st_mtime_ns))
    assert doubler.must(sys.executable, "-c", "import twin; print(twin.double(1))") == "2\n"
    assert "values-moved" in codes(doubler.result("check"))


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
    moved = nudged.fails("values-moved", "check", env={"NUDGE": repr(outside)})
    assert moved.code == Exit.WRONG
    assert "No source changed, so the likely cause is the environment" in moved.out


def test_integers_that_flip_by_one_get_the_drift_suggested(nudged):
    nudged.configure("float32, shape: [4], tolerance: {abs: 0.25}", "int16, shape: [4]")
    nudged.ok("update")
    assert "drift: {abs: 1}" in nudged.run("check", env={"NUDGE": "1"}).out
    assert "drift: {abs: 1}" not in nudged.run("check", env={"NUDGE": "2"}).out


def test_run_still_tests_the_c_when_only_the_environment_moved_the_reference(nudged):
    nudged.ok("update")
    run = nudged.fails("values-moved", "run", env={"NUDGE": "1"})
    assert run.code == Exit.WRONG
    assert "2 scenes, 8 comparisons, 0 failures" in run.out


def test_stale_outranks_a_reference_that_will_not_import(doubler):
    doubler.ok("update")
    doubler.append("twin.py", "import not_installed_anywhere")
    result = doubler.result("check")
    assert (result["exit"], codes(result)) == (Exit.WRONG, ["source-changed", "python-failed"])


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
