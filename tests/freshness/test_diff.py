"""`diff`: the vectors on disk against those of a commit."""

import shutil

from tests.helpers import faults
from tests.helpers.project import codes


def only_diff(project, *arguments):
    (diff,) = project.result("diff", *arguments)["diffs"]
    return diff


def into_folder(project, name):
    (project / name).mkdir()
    files = [path.name for path in project.folder.iterdir() if path.name not in (".git", name)]
    project.git("mv", *files, name)


def test_nothing_differs_from_head_and_none_of_the_users_code_runs(repo):
    assert "no frozen value, scene or tolerance differs" in repo.ok("diff").out
    repo.append("twin.py", "open('it-ran', 'w')")
    assert "its vectors are stale" in repo.ok("diff").out
    assert not (repo / "it-ran").exists()


def test_changes_are_sorted_and_shown_with_old_and_new_and_the_reason(repo):
    repo.edit("scenes.yaml", "name: large", "name: huge")
    repo.configure("0.25", "0.5")
    faults.move(repo)
    run = repo.ok("diff")
    headings = [line for line in run.out.splitlines() if line.endswith(":")]
    assert headings == ["Scenes added:", "Values moved:", "Scenes removed:", "Checks weakened:"]
    assert run.row("y[0]") == ["y[0]", "0", "2.000000", "3.000000"]
    assert "Reason: A gain of 3" in run.out
    assert "may need retraining" in run.out
    assert "no new reason" not in run.out

    repo.commit()
    assert only_diff(repo)["changes"] == []
    assert only_diff(repo, "--base", "HEAD~1")["reason"] == "A gain of 3"
    assert repo.fails("commit-unknown", "diff", "--base", "HEAD~2").code == 2


def test_values_that_were_frozen_afresh_to_dodge_the_reason_are_named(repo):
    repo.git("rm", "-q", *faults.VECTORS)
    repo.commit()
    repo.write("helper.py", "GAIN = 3\n")
    repo.ok("update")
    assert only_diff(repo, "--base", "HEAD~1")["unexplained"]
    assert "no new reason" in repo.ok("diff", "--base", "HEAD~1").out


def test_a_reason_that_was_there_before_is_not_a_new_one(repo):
    faults.move(repo)
    repo.commit()
    repo.write("helper.py", "GAIN = 4\n")
    assert "had this reason already" in repo.ok("update", "--reason", "A gain of 3").out
    assert only_diff(repo)["unexplained"]


def test_a_drift_that_was_loosened_with_it_hides_no_move(repo):
    repo.git("rm", "-q", *faults.VECTORS)
    repo.commit()
    repo.configure("tolerance:", "drift: {abs: 1000}, tolerance:")
    faults.move(repo)
    changes = only_diff(repo, "--base", "HEAD~1")["changes"]
    assert {change["sort"] for change in changes} == {"moved", "weakened"}


def test_a_removed_twin_is_listed_though_it_was_the_last(repo):
    into_folder(repo, "imu")
    repo.commit()
    shutil.rmtree(repo / "imu")
    assert "imu/golden-guard.yaml: this twin was removed" in repo.ok("diff").out
    assert len(only_diff(repo, "imu")["changes"]) == 3
    assert repo.fails("file-missing", "diff", "elsewhere").code == 2


def test_a_renamed_twin_is_compared_with_its_former_self_and_a_copy_is_new(repo):
    into_folder(repo, "b")
    shutil.copytree(repo / "b", repo / "a")
    repo.write("a/helper.py", "GAIN = 3\n")
    repo.ok("update", "a", "--reason", "Its own gain")
    diffs = {diff["twin"][0]: diff for diff in repo.result("diff")["diffs"]}
    assert (diffs["a"]["state"], diffs["b"]["state"]) == ("added", "renamed")
    assert (diffs["b"]["former"], diffs["b"]["changes"]) == ("golden-guard.yaml", [])

    shutil.rmtree(repo / "b")
    out = repo.ok("diff", "a").out
    assert "renamed from golden-guard.yaml" in out
    assert "Values moved" in out


def test_before_the_first_commit_everything_is_new(frozen):
    frozen.git("init", "-q")
    assert only_diff(frozen)["state"] == "added"


def test_vectors_that_do_not_open_are_no_empty_diff(repo):
    (repo / "golden_vectors.json").unlink()
    result = repo.result("diff")
    assert (codes(result), result["diffs"]) == (["vectors-damaged"], [])


def test_each_touched_file_is_put_on_its_side(repo):
    assert only_diff(repo)["touched"] == []
    repo.append("twin.h", '#include "table.h"')
    repo.write("table.h", "")
    for name in ("helper.py", "recorded.py", "contract.yaml", "golden-guard.yaml", "notes.txt"):
        with open(repo / name, "a") as file:
            file.write("# A remark.\n")
    repo.ok("update")
    assert {t["file"]: t["side"] for t in only_diff(repo)["touched"]} == {
        **{"helper.py": "python", "twin.h": "c", "table.h": "c", "recorded.py": "scenes"},
        **{"contract.yaml": "contract", "golden-guard.yaml": "config"},
    }
    assert "Touches the C: table.h and twin.h" in repo.ok("diff").out
    repo.configure("  call:", "  cal:")
    assert only_diff(repo)["touched"] is None
