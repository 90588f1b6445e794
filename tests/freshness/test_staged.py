"""`check --staged` and `check --commit`: the verdict is on the commit, whatever is on disk."""

import os
import shutil
import tempfile

import pytest

from tests.freshness.verdicts import regenerated
from tests.helpers import faults
from tests.helpers.project import Project, codes
from tests.helpers.twins import write_doubler


def stage_a_whole_change(project):
    faults.move(project)
    project.git("add", "-A")


def files_with(code, result):
    return [finding["file"] for finding in result["findings"] if finding["code"] == code]


def test_unstaged_and_untracked_work_does_not_count_and_is_left_as_it_was(repo, monkeypatch):
    stage_a_whole_change(repo)
    repo.write("helper.py", "raise SystemExit('half written')")
    repo.write("data/tables/offset.txt", "7")
    repo.write("data/tables/scratch.txt", "")
    repo.write("data/more/scratch.txt", "")
    repo.write("numpy.py", "raise SystemExit('shadowed')")
    repo.write("other/golden-guard.yaml", "not: [yet")
    repo.append("golden-guard.yaml", "unknown: key")
    (repo / "golden_vectors.h").unlink()
    (repo / "twin.c").unlink()
    scratch = repo.folder.with_name("scratch")
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    os.utime(repo / "twin.py", (0, 0))
    before = repo.snapshot(), (repo / ".git/index").read_bytes()

    assert regenerated(repo.result("check", "--staged")) == ["golden-guard.yaml"]
    assert (repo.snapshot(), (repo / ".git/index").read_bytes()) == before
    assert not list(scratch.iterdir())


def test_a_staged_fault_counts_though_it_is_undone_on_disk(repo):
    repo.write("helper.py", "GAIN = 3\n")
    repo.git("add", "helper.py")
    repo.write("helper.py", "GAIN = 2\n")
    assert codes(repo.result("check", "--staged")) == ["source-changed", *["values-moved"] * 3]
    assert codes(repo.result("check", "--staged", "--stamps")) == ["source-changed"]


def test_the_refusal_gives_the_git_add_that_mends_it(repo, monkeypatch):
    faults.move(repo)
    repo.git("add", "helper.py")
    monkeypatch.chdir(repo / "data")
    command = repo.run("check", "--staged").out.rpartition("Run: ")[2].split()
    assert command == ["git", "add", "../golden_vectors.h", "../golden_vectors.json"]
    Project(repo / "data").must(*command)
    repo.ok("check", "--staged")


@pytest.mark.parametrize("how", ["ignored", "announced"])
def test_vectors_that_git_would_not_commit_are_missed(frozen, how):
    frozen.git("init", "-q")
    frozen.write(".gitignore", "*.json")
    frozen.git("add", "-A")
    if how == "announced":
        frozen.git("add", "--force", "--intent-to-add", "golden_vectors.json")
    run = frozen.fails("file-left-out", "check", "--staged")
    assert (run.code, "golden_vectors.json: " in run.out) == (1, True)
    frozen.must(*run.out.rpartition("Run: ")[2].split())
    frozen.ok("check", "--staged")


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_was_told_not_to_see_is_not_in_the_commit(repo, flag):
    repo.git("update-index", flag, "helper.py")
    stage_a_whole_change(repo)
    out = repo.fails("source-changed", "check", "--staged", "--stamps").out
    assert "helper.py: " in out
    repo.must("sh", "-c", out.rpartition("Run: ")[2])
    repo.ok("check", "--staged", "--stamps")


def test_a_config_must_be_committed_with_its_vectors_and_removed_with_them(repo):
    repo.git("rm", "-q", "--cached", "golden-guard.yaml")
    repo.fails("config-left-out", "check", "--staged")
    (repo / "golden-guard.yaml").unlink()
    assert codes(repo.result("check", "--staged")) == ["config-left-out"]
    repo.git("rm", "-q", *faults.VECTORS)
    assert "is not in the commit any more" in repo.ok("check", "--staged").out


def test_no_twin_anywhere_passes_only_when_that_is_allowed(project):
    project.git("init", "-q")
    assert project.fails("config-missing", "check", "--staged").code == 2
    project.ok("check", "--staged", "--allow-empty")


def test_what_git_ignores_and_what_lies_beside_the_repository_can_be_read(repo):
    repo.write(".gitignore", "*.built\n_version.py\n")
    repo.write("out/model.built", "")
    repo.write("out/untracked.txt", "")
    repo.write("_version.py", "")
    repo.write("../beside.txt", "")
    repo.append("twin.py", "import _version\nopen('out/model.built'), open('../beside.txt')")
    repo.ok("update")
    repo.git("add", "--update")
    repo.git("add", ".gitignore")
    assert regenerated(repo.result("check", "--staged")) == ["golden-guard.yaml"]


def test_a_data_file_that_was_never_added_fails_as_it_would_in_a_clone(repo):
    repo.write("table.txt", "")
    repo.append("twin.py", "Path(__file__).with_name('table.txt').read_text()")
    repo.ok("update")
    repo.git("add", "--update")
    result = repo.result("check", "--staged")
    assert (result["exit"], files_with("file-left-out", result)) == (1, ["table.txt"])
    failure = next(f for f in result["findings"] if f["code"] == "python-failed")
    assert f"'{repo.folder}/table.txt'" in failure["message"]


def test_a_file_that_the_code_reads_touches_the_twin_without_watch(repo):
    repo.configure("watch: [data]", "")
    assert "goes unnoticed" not in repo.ok("update").out
    assert list(repo.vectors()["stamp"]["opened"]) == ["data/tables/offset.txt", "data/walk.csv"]
    repo.commit()
    repo.write("data/walk.csv", "5.0,6,7,8\n")
    repo.git("add", "-A")
    assert regenerated(repo.result("check", "--staged")) == ["golden-guard.yaml"]

    repo.write("data/walk.csv", "5.00001,6,7,8\n")  # slight enough to pass for the machine's doing
    repo.git("add", "-A")
    run = repo.run("check", "--staged")
    assert (run.code, "The likely cause is an edit to data/walk.csv" in run.out) == (1, True)


def test_a_file_that_the_code_writes_is_no_source_and_one_that_is_left_out_is_named(repo):
    repo.append("twin.py", "Path('cache.txt').write_text('1'), Path('cache.txt').read_text()")
    repo.configure("watch: [data]", "watch: [data, '!helper.py']")
    assert "an edit to helper.py goes unnoticed" in repo.ok("update", "--reason", "Vendored").out
    assert "opened" not in repo.vectors()["stamp"]


@pytest.mark.parametrize(
    ("link", "target", "source"),
    [("gain.py", "v{}/gain.py", "gain"), ("lib", "v{}", "lib.gain")],
)
def test_pointing_a_link_at_another_module_touches_the_twin(repo, link, target, source):
    repo.write("v2/gain.py", "GAIN = 2\n")
    repo.write("v3/gain.py", "GAIN = 3\n")
    repo.write("helper.py", f"from {source} import GAIN\n")
    (repo / link).symlink_to(target.format(2))
    repo.ok("update")
    repo.git("add", "-A")
    repo.ok("check", "--staged")
    repo.commit()
    (repo / link).unlink()
    repo.ok("check", "--commit", "HEAD")
    repo.must("ln", "-sfn", target.format(3), link)
    repo.git("add", "-A")
    assert "values-moved" in codes(repo.result("check", "--staged"))


def test_a_committed_link_may_lead_into_a_store_that_is_not_committed(repo):
    (repo / ".git/annex").mkdir()
    (repo / "data/walk.csv").rename(repo / ".git/annex/object")
    (repo / "data/walk.csv").symlink_to("../.git/annex/object")
    repo.git("add", "-A")
    assert regenerated(repo.result("check", "--staged")) == ["golden-guard.yaml"]


def test_a_link_leads_to_the_staged_file(repo):
    (repo / "real").mkdir()
    repo.git("mv", "scenes.yaml", "real")
    (repo / "scenes.yaml").symlink_to("real/scenes.yaml")
    repo.commit()
    repo.append("real/scenes.yaml", "# Unstaged.")
    repo.ok("check", "--staged")
    repo.edit("real/scenes.yaml", "[1, 2,", "[0, 2,")
    repo.git("add", "real")
    repo.git("restore", "--source=HEAD", "real")
    run = repo.run("check", "--staged")
    assert "scene-changed" in run.codes
    assert "input x" in run.out


def test_a_submodule_counts_at_the_commit_that_is_staged_for_it(repo):
    library = Project(repo / "lib")
    library.write("gain.py", "GAIN = 2\n")
    library.commit()
    repo.write("helper.py", "from lib.gain import GAIN\n")
    repo.ok("update")
    repo.commit()
    repo.ok("install-hooks")

    library.write("gain.py", "GAIN = 3\n")
    repo.ok("update", "--reason", "A new library")
    assert "lib/gain.py: changed" in repo.spawn("git", "commit", "-am", "Dirty").out
    library.commit()
    repo.git("add", *faults.VECTORS)
    assert "Run: git add lib" in repo.spawn("git", "commit", "-m", "Not staged").out
    assert "the vectors are fresh" in repo.git("commit", "-am", "Whole")

    repo.git("clone", "-q", ".", "../clone")
    clone = Project(repo.folder.with_name("clone"))
    assert "git submodule update --init" in clone.ok("check", "--staged", str(clone.folder)).out
    assert clone.fails("submodule-absent", "check", "--commit", "HEAD", str(clone.folder)).code == 3


def test_only_the_twins_that_a_commit_touches_are_run(project):
    project.git("init", "-q")
    project.write("shared.py", "")
    for name in "abc":
        write_doubler(project, name)
    for name in "ab":
        project.append(f"{name}/twin.py", "import shared")
    project.ok("update")
    project.commit()
    project.append("c/twin.c", "/* A remark. */")
    project.git("add", "-A")
    assert regenerated(project.result("check", "--staged")) == []

    project.append("shared.py", "# A remark.")
    project.ok("update", "a", "b")
    project.git("add", "-A")
    result = project.result("check", "--staged")
    assert regenerated(result) == ["a/golden-guard.yaml", "b/golden-guard.yaml"]
    assert len(result["fresh"]) == 3
    assert len(project.result("check", "--staged", "c")["fresh"]) == 1

    project.git("commit", "-qm", "Shared")
    project.git("sparse-checkout", "set", "a")
    assert len(project.result("check", "--staged")["fresh"]) == 3
    assert [diff["state"] for diff in project.result("diff")["diffs"]] == ["kept"]
    project.append("shared.py", "# Another.")
    project.ok("update")
    project.git("add", "-A")
    (stale,) = project.result("check", "--staged")["findings"]
    assert (stale["twin"], stale["file"]) == ("b/golden-guard.yaml", "shared.py")


@pytest.mark.parametrize(
    ("name", "code", "passed"), [("helper/__init__.py", 1, []), ("tools/helper.py", 0, [None])]
)
def test_a_new_module_that_hides_an_imported_one_touches_the_twin(repo, name, code, passed):
    repo.write(name, "GAIN = 3\n")
    repo.git("add", name)
    result = repo.result("check", "--staged")
    assert (result["exit"], [fresh["regenerated"] for fresh in result["fresh"]]) == (code, passed)


def test_a_commit_is_judged_whatever_is_checked_out(repo):
    repo.write("helper.py", "GAIN = 3\n")
    repo.commit()
    repo.git("rm", "-rq", ".")
    repo.git("commit", "-qm", "Empty")
    repo.ok("check", "--commit", "HEAD~2")
    assert "values-moved" in codes(repo.result("check", "--commit", "HEAD~1"))
    assert '"--nowhere"' in repo.fails("commit-unknown", "check", "--commit=--nowhere").out


def test_names_that_git_would_quote_are_no_obstacle(project):
    folder = 'mesures "été"\t1'
    write_doubler(project, folder)
    project.ok("update")
    project.git("init", "-q")
    project.git("add", "-A")
    shutil.rmtree(project / folder)
    assert regenerated(project.result("check", "--staged")) == [f"{folder}/golden-guard.yaml"]


@pytest.mark.parametrize(
    "arguments", [("--staged", "--commit=HEAD"), ("--allow-empty",), ("--commit=",)]
)
def test_options_that_do_not_go_together_are_refused(repo, arguments):
    assert repo.run("check", *arguments).code == 2


def test_outside_git_everything_works_but_what_names_a_commit(frozen):
    for command in ("check", "update", "diff"):
        frozen.ok(command)
    for arguments in (("check", "--staged"), ("diff", "--base", "HEAD")):
        assert frozen.fails("repository-needed", *arguments).code == 2
