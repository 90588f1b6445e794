import os
import pty
import signal
import subprocess
import time

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.processes import running
from tests.helpers.project import PROGRAM
from tests.helpers.twins import write_doubler

GENERATED = ("golden_vectors.json", "golden_vectors.h", "contract.py", "contract_data.h")


def test_the_first_update_needs_no_reason_and_a_second_writes_nothing(doubler):
    assert "small: a wrong factor" in doubler.ok("update").out
    assert doubler.scenes()["small"]["expected"] == {"y": [2, 4, 6, 8]}
    written = (doubler / "golden_vectors.json").stat().st_ino
    assert "no file was written" in doubler.ok("update").out
    assert (doubler / "golden_vectors.json").stat().st_ino == written


def test_from_nothing_it_writes_the_examples_files_byte_for_byte(imu):
    committed = {name: imu.read(name) for name in GENERATED}
    for name in GENERATED:
        (imu / name).unlink()
    imu.ok("update")
    assert {name: imu.read(name) for name in GENERATED} == committed


def test_a_new_scale_moves_the_values_at_once_though_the_module_on_disk_is_old(imu):
    imu.must("python", "-c", "import contract")  # leaves bytecode of the old module, too
    imu.edit("contract.yaml", "ACCEL_TICKS_PER_G: 4096.0", "ACCEL_TICKS_PER_G: 2048.0")
    assert "ACCEL_TICKS_PER_G = 4096.0" in imu.read("contract.py")

    out = imu.ok("update", "--reason", "The range is now 16 g").out

    assert "contract d5a07fe0a05f -> " in out
    assert "may need retraining" in out
    assert imu.scenes()["imu/scale_split"]["expected"]["features"][0] == 1.0
    assert imu.vectors()["reason"] == "The range is now 16 g"
    assert "0 failures" in imu.ok("run").out


def test_a_comment_only_edit_needs_no_reason_and_moves_nothing(imu):
    before = imu.vectors()
    imu.append("features.py", "# A remark.")
    assert "No value moved." in imu.ok("update").out
    after = imu.vectors()
    assert after.pop("stamp") != before.pop("stamp")
    assert after == before
    imu.ok("check")


def test_deciding_a_constant_changes_the_hash_and_needs_no_reason(imu):
    imu.edit("contract.yaml", "DETECTION_THRESHOLD: null", "DETECTION_THRESHOLD: 0.8")
    assert "No value moved." in imu.ok("update").out
    assert imu.vectors()["contract_hash"] != "d5a07fe0a05f"


NEED_A_REASON = {
    "a value": ("twin.py", "2 * x", "3 * x", "small: y[3] moved by 50.00%, and 3 other values too"),
    "an input": ("scenes.yaml", "[1, 2, 3, 4]", "[1, 2, 3, 4.000001]", "the input x changed"),
    "a renamed scene": ("scenes.yaml", "name: large", "name: big", "Scenes removed:\n  large"),
    "a renamed output": (
        "golden-guard.yaml",
        "  y: {",
        "  z: {",
        "Scenes and outputs removed:\n  the output y",
    ),
    "a dtype": ("golden-guard.yaml", "y: {dtype: float32", "y: {dtype: float64", "is float64[4]"),
    "abs": ("golden-guard.yaml", "0.25", "0.26", "the tolerance was abs 0.25 and is abs 0.26"),
    "a second bound": ("golden-guard.yaml", "0.25", "0.25, rel: 1e-9", "or rel 1e-09"),
    "drift": ("golden-guard.yaml", "0.25}", "0.25}, drift: {abs: 1}", "the drift was the default"),
    "NaN": ("golden-guard.yaml", "0.25}", "0.25}, allow_nonfinite: true", "may now be frozen"),
}


@pytest.mark.parametrize("edit", NEED_A_REASON)
def test_moving_removing_or_weakening_writes_nothing_without_a_reason(frozen, edit):
    *change, fact = NEED_A_REASON[edit]
    frozen.edit(*change)
    before = frozen.snapshot()

    refused = frozen.fails("reason-needed", "update")
    assert refused.code == Exit.WRONG
    assert fact in refused.out
    assert frozen.snapshot() == before

    frozen.ok("update", "--reason", "It is meant")
    frozen.ok("check")


@pytest.mark.parametrize(
    "edit",
    [
        ("golden-guard.yaml", "0.25", "0.24"),
        ("golden-guard.yaml", "0.25}", "0.25}, drift: exact"),
        ("golden-guard.yaml", "0.25}", "0.25}, names: [a, b, c, d]"),
        ("scenes.yaml", "an overflow", "saturation"),
        (
            "scenes.yaml",
            "- name: large",
            "- {name: new, catches: it, inputs: {x: 0}}\n- name: large",
        ),
    ],
)
def test_adding_tightening_or_rewording_needs_no_reason(frozen, edit):
    frozen.edit(*edit)
    assert frozen.fails("source-changed", "check").code == Exit.WRONG
    frozen.ok("update")
    frozen.ok("check")


def test_a_blank_reason_is_no_reason(frozen):
    frozen.edit("twin.py", "2 * x", "3 * x")
    assert frozen.fails("reason-needed", "update", "--reason", " \t").code == Exit.WRONG


def test_the_reason_stays_until_something_else_moves(frozen):
    frozen.edit("twin.py", "2 * x", "3 * x")
    frozen.ok("update", "--reason", 'A "new"\ngain')
    frozen.append("twin.py", "# A remark.")
    frozen.ok("update", "--reason", "Unneeded")
    assert frozen.vectors()["reason"] == 'A "new" gain'


@pytest.mark.parametrize(
    ("typed", "code", "kept"), [(b"Tripled\n", 0, "Tripled"), (b"\n", 1, None)]
)
def test_on_a_terminal_the_reason_is_asked_for(frozen, typed, code, kept):
    frozen.edit("twin.py", "2 * x", "3 * x")
    ours, theirs = pty.openpty()
    os.write(ours, typed)
    done = subprocess.run([PROGRAM, "update"], stdin=theirs, stdout=theirs, timeout=60)
    os.close(ours)
    os.close(theirs)
    assert (done.returncode, frozen.vectors()["reason"]) == (code, kept)


@pytest.mark.parametrize("damage", ["delete", "truncate", "edit to match"])
def test_damaging_the_json_is_no_way_round_the_reason(frozen, damage):
    frozen.commit()
    frozen.edit("twin.py", "2 * x", "2 * x + (x == 1)")
    if damage == "delete":
        (frozen / "golden_vectors.json").unlink()
    elif damage == "truncate":
        frozen.write("golden_vectors.json", "{")
    else:
        frozen.edit("golden_vectors.json", "[2.0, 4.0, 6.0", "[3.0, 4.0, 6.0")
    refused = frozen.fails("reason-needed", "update")
    assert refused.code == Exit.WRONG
    assert refused.row("y[0]") == ["y[0]", "0", "2.000000", "3.000000"]


def test_outside_git_a_damaged_json_is_mended_freely_only_if_the_header_agrees(frozen):
    whole = frozen.read("golden_vectors.json")
    frozen.write("golden_vectors.json", whole[:200])
    frozen.ok("update")
    assert frozen.read("golden_vectors.json") == whole

    frozen.write("golden_vectors.json", whole[:200])
    frozen.edit("twin.py", "2 * x", "3 * x")
    assert "any value may have moved" in frozen.fails("reason-needed", "update").out
    assert frozen.read("golden_vectors.json") == whole[:200]


@pytest.mark.parametrize("name", ["golden_vectors.h", "golden_vectors.json"])
def test_a_file_of_the_users_own_is_never_overwritten(doubler, name):
    doubler.write(name, '{"mine": 1}')
    before = doubler.snapshot()
    refused = doubler.fails("foreign-file", "update", "--reason", "Anyway")
    assert refused.code == Exit.USAGE
    assert name in refused.out
    assert doubler.snapshot() == before


def test_a_named_config_has_named_vectors_and_any_can_choose_its_own(doubler):
    config = doubler.read("golden-guard.yaml")
    doubler.write("mel.golden-guard.yaml", config)
    doubler.append("golden-guard.yaml", "vectors: {json: out/v.json, header: out/v.h}")
    doubler.ok("update")
    written = {"mel_golden_vectors.json", "mel_golden_vectors.h", "out/v.json", "out/v.h"}
    assert written <= doubler.snapshot().keys()
    assert doubler.ok("run").out.count("2 scenes, 8 comparisons, 0 failures") == 2


def test_two_twins_may_not_write_one_json(doubler):
    doubler.append("golden-guard.yaml", "vectors: {json: same.json}")
    doubler.write("b.golden-guard.yaml", doubler.read("golden-guard.yaml"))
    out = doubler.fails("generated-file-shared", "update").out
    assert {"same.json:", "b.golden-guard.yaml", "golden-guard.yaml"} <= set(out.split())
    assert not (doubler / "same.json").exists()


def test_one_twin_that_fails_keeps_every_twin_as_it_was(project):
    for folder in "ab":
        write_doubler(project, folder)
    project.ok("update")
    project.edit("a/twin.py", "2 * x", "3 * x")
    project.edit("b/twin.py", "2 * x", "2 * x if x[0] < 50 else 1 / 0")
    before = project.snapshot()
    assert project.fails("python-failed", "update", "--reason", "Both").code == Exit.WRONG
    assert project.snapshot() == before


def test_a_file_that_cannot_be_written_keeps_the_others_as_they_were(imu):
    imu.write("blocked", "A file, where a folder is needed.")
    imu.append("golden-guard.yaml", "vectors: {header: blocked/vectors.h}")
    imu.edit("contract.yaml", "4096.0", "2048.0")
    before = imu.snapshot()
    failed = imu.fails("file-unwritable", "update", "--reason", "A new range")
    assert failed.code == Exit.UNCHECKED
    assert "No file was changed" in failed.out
    assert imu.snapshot() == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_update_leaves_the_old_files_and_no_traceback(frozen, tmp_path, number):
    started = tmp_path / "started"
    frozen.write(
        "twin.py",
        f"""
        import pathlib, time
        def double(x):
            if x[0] > 50:
                pathlib.Path({str(started)!r}).touch()
                time.sleep(100)
            return 3 * x
        """,
    )
    before = frozen.snapshot()
    with running([PROGRAM, "update", "--reason", "Tripled"], stderr=subprocess.PIPE) as process:
        while not started.exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode == 128 + number
    assert frozen.snapshot() == before


@pytest.mark.sample("config-on disk", "vectors-in HEAD")
@pytest.mark.parametrize("kept", ["on disk", "in HEAD"])
@pytest.mark.parametrize("renamed", ["config", "vectors"])
def test_a_rename_is_no_way_round_the_reason(project, renamed, kept):
    write_doubler(project, "fw")
    project.ok("update")
    if kept == "in HEAD":
        project.commit()
        project.git("rm", "-q", "fw/golden_vectors.json")
    if renamed == "config":
        (project / "fw/golden-guard.yaml").rename(project / "fw/a.golden-guard.yaml")
    else:
        project.append("fw/golden-guard.yaml", "vectors: {json: a_golden_vectors.json}")
    project.edit("fw/twin.py", "2 * x", "3 * x")

    refused = project.fails("reason-needed", "update")

    assert refused.code == Exit.WRONG
    assert "Compared with fw/golden_vectors.json, which no config names" in refused.out
    project.edit("fw/twin.py", "3 * x", "2 * x")
    assert "No value moved." in project.ok("update").out
    assert (project / "fw/a_golden_vectors.json").is_file()
    project.ok("run")


def test_a_new_twin_is_not_compared_with_the_vectors_of_another(frozen):
    frozen.write("other.py", "def double(x):\n    return 3 * x\n")
    frozen.write(
        "b.golden-guard.yaml", frozen.read("golden-guard.yaml").replace("twin.py", "other.py")
    )
    assert "Compared with" not in frozen.ok("update").out
    (frozen / "b.golden-guard.yaml").rename(frozen / "c.golden-guard.yaml")
    frozen.edit("c.golden-guard.yaml", "  y: {", "  z: {")
    assert "Compared with" not in frozen.ok("update").out


@pytest.mark.parametrize("neighbour", [None, "fw"])
def test_a_twin_in_an_ignored_folder_keeps_its_vectors_from_a_new_one(project, neighbour):
    project.write(".gitignore", "scratch/")
    project.commit()
    for folder in filter(None, ["scratch", neighbour]):
        write_doubler(project, folder)
    project.ok("update", "scratch")
    project.write("scratch/b.golden-guard.yaml", project.read("scratch/golden-guard.yaml"))
    assert "Compared with" not in project.ok("update", "scratch").out
