"""Real commits, through the real pre-commit, which installs golden-guard from a git URL."""

import shutil

import pytest

from tests.support import docs
from tests.support.project import ROOT

pytestmark = pytest.mark.xdist_group("pre-commit")


@pytest.fixture(scope="module")
def pre_commit_env(tmp_path_factory, offline_pip):
    return {**offline_pip, "PRE_COMMIT_HOME": str(tmp_path_factory.mktemp("pre-commit"))}


@pytest.fixture
def guard(imu, release, pre_commit_env):
    """Installs a hook in the committed IMU example, and returns a function that commits."""

    def install(hook):
        config = docs.block_with("README.md", "yaml", "repos:")
        config = config.replace("https://github.com/OWNER/golden-guard", release.as_uri())
        imu.write(".pre-commit-config.yaml", config.replace("id: golden-guard", f"id: {hook}"))
        imu.commit()
        imu.must("pre-commit", "install", env=pre_commit_env)
        return lambda *how: imu.spawn("git", "commit", "-m", "Try", *how, env=pre_commit_env)

    return install


def commits(project):
    return int(project.git("rev-list", "--count", "HEAD"))


def test_a_moved_reference_is_refused_until_the_vectors_are_updated(imu, guard):
    commit = guard("golden-guard")
    imu.edit("features.py", "ddof=contract.STD_DDOF", "ddof=1")

    refused = commit("-a")
    assert refused.code != 0
    assert "features.py no longer gives the frozen values: imu/alternating" in refused.out
    assert commits(imu) == 1

    imu.ok("update", "--reason", "Use the sample deviation")
    accepted = commit("-a")
    assert accepted.code == 0, accepted.out
    assert commits(imu) == 2


def test_updated_vectors_that_are_not_staged_do_not_count(imu, guard):
    commit = guard("golden-guard")
    imu.append("features.py", "# A remark.")
    imu.ok("update")
    imu.git("add", "features.py")
    assert "features.py: changed since the vectors were frozen" in commit().out
    assert commits(imu) == 1


def test_a_commit_that_only_deletes_the_vectors_is_refused(imu, guard):
    commit = guard("golden-guard")
    imu.git("rm", "-q", "golden_vectors.json")
    assert "golden_vectors.json: this file does not exist" in commit().out
    assert commits(imu) == 1


def test_the_stamps_hook_refuses_an_edit_without_running_it(imu, guard):
    commit = guard("golden-guard-stamps")
    imu.write("notes.txt", "Unrelated.")
    imu.git("add", "notes.txt")
    assert commit().code == 0

    imu.append("features.py", "open('it-ran', 'w').close()")
    assert "features.py: changed since the vectors were frozen" in commit("-a").out
    assert commits(imu) == 2
    assert not (imu / "it-ran").exists()


def test_the_c_hook_refuses_a_wrong_edit_and_accepts_a_harmless_one(imu, guard):
    commit = guard("golden-guard-c")
    imu.append("features.c", "/* A remark. */")
    assert commit("-a").code == 0

    imu.edit("features.c", "n - STD_DDOF", "n - 1")
    assert "FAIL  imu/alternating" in commit("-a").out
    assert commits(imu) == 2


def test_the_plain_hook_judges_what_is_staged(imu):
    imu.commit()
    shutil.copy(ROOT / "hooks" / "pre-commit", imu / ".git" / "hooks")
    imu.append("features.py", "# A remark.")
    assert imu.spawn("git", "commit", "-am", "Stale").code != 0

    imu.ok("update")
    imu.git("add", "features.py")
    assert "not all are staged" in imu.spawn("git", "commit", "-m", "Half").out
    assert commits(imu) == 1

    imu.git("commit", "-am", "Whole")
    assert commits(imu) == 2
