"""A twin that a commit does not touch: its stamps are checked in the commit, at little cost."""

import pytest

from golden_guard.git import command
from golden_guard.support import invocation
from tests.helpers.project import Project, codes
from tests.helpers.twins import write_doubler


@pytest.fixture
def twin(project):
    """A twin in a folder of the repository, with a folder of data beside it."""
    project.write("shared/old.csv", "1\n2\n3\n4\n")
    write_doubler(inner := Project(project / "twin"))
    project.commit()
    return inner


def test_a_stale_twin_fails_a_commit_of_other_files_though_it_is_mended_on_disk(project, twin):
    project.ok("update")
    twin.append("twin.py", "# A remark.")
    project.commit()
    project.ok("update")
    project.write("notes.txt", "")
    project.git("add", "notes.txt")
    assert codes(project.result("check", "--staged")) == ["source-changed"]


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("golden-guard.yaml", "watch: [../shared/*.csv]"),
        ("scenes.yaml", "- {name: a, catches: b, inputs: {x: {file: ../shared/*.csv}}}"),
    ],
)
def test_a_glob_that_leaves_the_folder_finds_a_file_that_is_only_staged(project, twin, file, line):
    twin.append(file, line)
    project.ok("update")
    project.commit()
    project.write("shared/new.csv", "5\n6\n7\n8\n")
    project.git("add", "-A")
    (project / "shared/new.csv").unlink()
    assert codes(project.result("check", "--staged", "--stamps")) == ["source-new"]


def test_git_is_asked_ahead_only_for_the_block_and_no_process_outlives_it(project, monkeypatch):
    project.write("a.txt", "")
    project.commit()
    started, start = [], command.Popen
    monkeypatch.setattr(
        command, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1]
    )
    with invocation.started(project.folder, None):
        with command.asked_ahead(project.folder, ("ls-files",), ("ls-files", "--others")):
            assert (command.ask(project.folder, "ls-files"), len(started)) == ("a.txt", 2)
        assert None not in [git.returncode for git in started]
        project.write("b.txt", "")
        assert command.ask(project.folder, "ls-files", "--others") == "b.txt"
