"""Real commits, merges and pushes through the hooks that `install-hooks` writes."""

import os
import shutil

import pytest

from tests.helpers import faults
from tests.helpers.project import ROOT
from tests.helpers.tools import write_program

HOOKS = ["pre-commit", "pre-merge-commit", "pre-push"]


@pytest.fixture
def hooked(repo):
    repo.ok("install-hooks")
    return repo


@pytest.mark.parametrize(("fault", "way"), faults.combinations())
def test_a_stale_commit_is_refused(hooked, fault, way):
    outcome, refusal = faults.WAYS[way](hooked, faults.FAULTS[fault])
    assert outcome.code != 0
    assert refusal in outcome.out
    assert "a fault of its own" not in outcome.out


@pytest.mark.sample("commit PATH", "amend", "first commit", "merge")
@pytest.mark.parametrize("way", faults.WAYS)
def test_a_whole_change_is_accepted(hooked, way):
    outcome, _ = faults.WAYS[way](hooked, faults.whole_change)
    assert outcome.code == 0, outcome.out
    assert f"the {'stamps hold' if way == 'amend' else 'vectors are fresh'}" in outcome.out


def test_the_suite_tries_every_way_with_a_fault():
    tried_faults, tried_ways = zip(*faults.combinations(), strict=True)
    assert (set(tried_faults), set(tried_ways)) == (set(faults.FAULTS), set(faults.WAYS))


def test_a_push_is_judged_by_its_commit_and_not_by_the_disk(hooked):
    hooked.git("init", "-q", "--bare", "../remote")
    hooked.git("checkout", "-q", "-b", "stale")
    hooked.write("helper.py", "GAIN = 3\n")
    hooked.git("commit", "-qam", "Stale", "--no-verify")
    hooked.git("tag", "old")
    hooked.git("push", "../remote", "main", "old")

    hooked.git("checkout", "-q", "main")
    refused = hooked.spawn("git", "push", "../remote", "stale", "main:other")
    assert refused.code != 0
    assert "no longer gives the frozen values" in refused.out
    assert "not on the disk" in refused.out

    hooked.git("push", "--no-verify", "../remote", "stale")
    hooked.git("push", "../remote", ":stale")


def test_a_branch_with_no_twin_can_be_committed_to(hooked):
    hooked.git("switch", "-q", "--orphan", "pages")
    assert "holds no twin" in hooked.git("commit", "--allow-empty", "-m", "Pages")


def test_the_hooks_need_no_golden_guard_on_path_unless_it_has_moved(hooked):
    bare = {"PATH": os.path.dirname(shutil.which("git"))}
    commit = ("git", "commit", "--allow-empty", "-m", "Empty")
    hooked.must(*commit, env=bare)
    hooked.edit(".git/hooks/pre-commit", "program=", "program=/gone")
    assert hooked.spawn(*commit, env=bare).code != 0
    hooked.must(*commit)


def test_a_hook_that_is_copied_by_hand_works_too(repo):
    shutil.copy(ROOT / "hooks" / "pre-commit", repo / ".git" / "hooks")
    repo.append("twin.py", "# A remark.")
    assert repo.spawn("git", "commit", "-am", "Stale").code != 0


def test_installing_twice_changes_nothing(hooked):
    before = {name: hooked.read(f".git/hooks/{name}") for name in HOOKS}
    assert hooked.ok("install-hooks").out.count("installed already.\n") == 3
    assert {name: hooked.read(f".git/hooks/{name}") for name in HOOKS} == before
    hooked.edit(".git/hooks/pre-push", "\nprogram=", "\nprogram=/older")
    assert "pre-push is installed already. It runs another copy" in hooked.ok("install-hooks").out


def test_a_hook_that_exists_is_left_and_the_others_are_installed(repo):
    write_program(repo / ".git/hooks/pre-commit", "make lint")
    (repo / ".git/hooks/pre-push").symlink_to("nowhere")
    run = repo.fails("hook-exists", "install-hooks")
    assert run.code == 2
    assert "golden-guard check --staged" in run.out
    assert repo.read(".git/hooks/pre-commit") == "#!/bin/sh\nmake lint\n"
    assert not (repo / ".git/hooks/nowhere").exists()
    assert os.access(repo / ".git/hooks/pre-merge-commit", os.X_OK)


def test_a_hook_that_git_would_pass_over_is_not_called_installed(hooked):
    (hooked / ".git/hooks/pre-push").chmod(0o644)
    assert "chmod +x" in hooked.fails("hook-not-executable", "install-hooks").out


def test_hooks_go_where_git_looks_for_them(repo, monkeypatch):
    repo.git("config", "core.hooksPath", "tools/hooks")
    monkeypatch.chdir(repo / "data")
    repo.ok("install-hooks")
    assert sorted(os.listdir(repo / "tools/hooks")) == HOOKS


def test_outside_git_there_is_nowhere_to_install(frozen):
    assert frozen.fails("repository-needed", "install-hooks").code == 2
