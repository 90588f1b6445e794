"""`update` after git has left conflict markers in the vectors, or its JSON is gone."""

import pytest

from tests.helpers import faults
from tests.helpers.twins import write_doubler


def add_scene(name, first=False):
    def change(project):
        scene = f"- {{name: {name}, catches: something, inputs: {{x: 9}}}}\n"
        text = project.read("scenes.yaml")
        project.write("scenes.yaml", scene + text if first else text + scene)
        project.freeze()

    return change


def remark(project):
    project.append("twin.py", "# A remark.")
    project.freeze()


def weaken_and_remove(project):
    project.configure("0.25", "0.5")
    project.configure(", recorded.py", "")
    project.ok("update", "--reason", "Less strict")


def conflict(project, ours, theirs, how="merge"):
    project.git("checkout", "-q", "-b", "side")
    theirs(project)
    project.commit()
    project.git("checkout", "-q", "main")
    ours(project)
    project.commit()
    assert project.spawn("git", how, "side").code == 1
    assert "\n<<<<<<< " in project.read("golden_vectors.json")


@pytest.mark.parametrize("how", ["merge", "rebase", "cherry-pick"])
def test_scenes_from_both_sides_need_no_reason(repo, how):
    conflict(repo, add_scene("ours"), add_scene("theirs", first=True), how)
    assert "conflict markers" in repo.fails("vectors-damaged", "check", "--stamps").out
    assert "file-in-conflict" in repo.run("check", "--staged").codes
    assert "both sides of the merge" in repo.ok("update").out
    assert {"ours", "theirs"} < repo.scenes().keys()
    repo.git("add", "-A")
    repo.ok("check", "--staged")


@pytest.mark.parametrize(
    ("ours", "theirs", "reason"),
    [
        (remark, faults.move, "A gain of 3"),
        (faults.move, remark, "A gain of 3"),
        (remark, weaken_and_remove, "Less strict"),
    ],
)
def test_what_one_side_did_keeps_its_reason(repo, ours, theirs, reason):
    conflict(repo, ours, theirs)
    repo.ok("update")
    assert repo.vectors()["reason"] == reason


@pytest.mark.parametrize(
    ("how", "sides"),
    [
        ("merge", (remark, faults.move)),
        ("cherry-pick", (remark, faults.move)),
        ("rebase", (faults.move, remark)),
    ],
)
def test_markers_that_were_staged_are_resolved_from_both_sides_too(repo, how, sides):
    conflict(repo, *sides, how)
    repo.git("add", "-A")
    repo.ok("update")
    assert repo.vectors()["reason"] == "A gain of 3"


def test_a_value_that_neither_side_froze_takes_a_reason(repo):
    conflict(repo, add_scene("ours"), faults.move)
    before = repo.snapshot()
    run = repo.fails("reason-needed", "update")
    assert (run.code, repo.snapshot()) == (1, before)
    assert "ours: y[0] moved by 50.00%" in run.out
    assert "small" not in run.out
    repo.ok("update", "--reason", "The new scene follows the gain")


@pytest.mark.parametrize(
    ("theirs", "file", "heading"),
    [(faults.move, "helper.py", "Values moved"), (add_scene("x"), "scenes.yaml", "Scenes removed")],
)
def test_dropping_what_the_other_side_did_takes_a_reason(repo, theirs, file, heading):
    conflict(repo, remark, theirs)
    repo.git("checkout", "HEAD", "--", file)
    run = repo.fails("reason-needed", "update")
    assert (run.code, heading in run.out) == (1, True)


def test_deleting_a_json_that_is_only_staged_is_no_way_round_the_reason(frozen):
    frozen.git("init", "-q")
    frozen.git("add", "-A")
    frozen.write("helper.py", "GAIN = 3\n")
    for name in faults.VECTORS:
        (frozen / name).unlink()
    assert frozen.fails("reason-needed", "update").code == 1


def test_moving_the_twins_folder_is_no_way_round_the_reason(project):
    write_doubler(project, "a")
    project.ok("update")
    project.commit()
    write_doubler(project, "copy")
    project.edit("copy/twin.py", "2 *", "3 *")
    project.git("rm", "-rq", "a")
    run = project.fails("reason-needed", "update")
    assert (run.code, "Compared with a/golden_vectors.json" in run.out) == (1, True)
    project.git("reset", "-q", "--hard")
    project.ok("update", "copy")


def test_renaming_the_vectors_and_the_output_at_once_is_none_either(repo):
    repo.configure("  y:", "  z:")
    repo.append("golden-guard.yaml", "vectors: {json: new.json, header: new.h}")
    assert "the output y" in repo.fails("reason-needed", "update").out.partition("removed:")[2]
