"""A file that git cannot read is never taken for one that did not exist."""

import pytest

from golden_guard.support.findings import Exit
from tests.helpers import partial_clone
from tests.helpers.twins import write_doubler


def loosen(project, config="golden-guard.yaml"):
    project.edit(config, "0.25", "0.5")
    project.freeze("--reason", "It is noisy")


def states(result):
    return {diff["twin"]: diff["state"] for diff in result["diffs"]}


def lose(project, name):
    blob = project.git("rev-parse", f"HEAD:{name}").strip()
    (project / ".git/objects" / blob[:2] / blob[2:]).unlink()


def test_diff_says_which_twin_could_not_be_compared_and_compares_the_others(project):
    for folder in ("loosened", "same"):
        write_doubler(project, folder)
    # Or the clone would have its old files after all, as those of the other twins.
    project.append("loosened/golden-guard.yaml", "# A remark.")
    project.freeze()
    project.commit()
    write_doubler(project, "new")
    loosen(project, "loosened/golden-guard.yaml")
    project.commit()
    partial_clone.cut_off(project)

    run = project.fails("history-unreadable", "diff", "--base", "HEAD~")

    assert run.code == Exit.UNCHECKED
    assert "loosened/golden-guard.yaml: this twin could not be compared\n" in run.out
    result = project.result("diff", "--base", "HEAD~")
    assert "loosened/golden-guard.yaml" in result["findings"][0]["message"]
    assert states(result) == {
        "loosened/golden-guard.yaml": "uncompared",
        "new/golden-guard.yaml": "added",
        "same/golden-guard.yaml": "kept",
    }
    project.ok("diff", "same", "--base", "HEAD~")


def test_a_twin_that_may_be_an_unreadable_one_renamed_is_not_called_new(repo):
    repo.git("mv", "golden-guard.yaml", "other.golden-guard.yaml")
    loosen(repo, "other.golden-guard.yaml")
    repo.commit()
    partial_clone.cut_off(repo)
    assert states(repo.result("diff", "--base", "HEAD~"))["other.golden-guard.yaml"] == "uncompared"


def test_a_twin_outside_a_sparse_checkout_is_no_obstacle(repo):
    write_doubler(repo, "elsewhere")
    repo.edit("elsewhere/golden-guard.yaml", "0.25", "0.125")
    repo.freeze()
    repo.commit()
    partial_clone.cut_off(repo, "--sparse")
    repo.git("clean", "-qfd")
    repo.must("rm", "-rf", "elsewhere")
    repo.git("sparse-checkout", "reapply")
    result = repo.result("diff")
    assert (result["ok"], states(result)) == (True, {"golden-guard.yaml": "kept"})


@pytest.mark.parametrize("removal", ["rm", "git rm -q", "another name"])
def test_update_does_not_take_unreadable_vectors_for_none(repo, removal):
    repo.configure("0.25", "0.5")
    if removal == "another name":
        repo.append("golden-guard.yaml", "vectors: {json: other.json, header: other.h}")
    repo.must(*removal.replace("another name", "rm").split(), "golden_vectors.json")
    (repo / "golden_vectors.h").unlink()
    repo.fails("reason-needed", "update")
    lose(repo, "golden_vectors.json")
    before = repo.snapshot()

    run = repo.fails("history-unreadable", "update")

    assert (run.code, repo.snapshot()) == (Exit.UNCHECKED, before)


def test_a_commit_that_drops_an_unreadable_config_is_not_waved_through(repo):
    repo.git("rm", "-q", "golden-guard.yaml")
    lose(repo, "golden-guard.yaml")
    assert repo.fails("history-unreadable", "check", "--staged").code == Exit.UNCHECKED


def test_a_file_that_was_saved_since_the_checkout_hides_nothing(repo):
    loosen(repo)
    repo.commit()
    partial_clone.cut_off(repo)
    repo.append("golden-guard.yaml", "# A remark.")
    assert repo.fails("history-unreadable", "diff", "--base", "HEAD~").code == Exit.UNCHECKED
