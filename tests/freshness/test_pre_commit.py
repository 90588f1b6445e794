"""Real commits through the real pre-commit and prek, which install golden-guard from a git URL."""

import os
import shutil

import pytest

from tests.helpers import docs, faults
from tests.helpers.tools import needs, virtual_environment

STAGES = ("-t", "pre-commit", "-t", "pre-merge-commit", "-t", "pre-push")
# One for each way to commit. What a fault does is the same as under the plain hooks.
SOME_FAULTS = [
    *("no vectors", "only the JSON", "vectors deleted", "an untracked helper"),
    *("vectors never added", "a recording", "only the header", "vectors renamed", "stale bytecode"),
]


@pytest.fixture(scope="module")
def homes(tmp_path_factory):
    return {name: str(tmp_path_factory.mktemp(name)) for name in ("PRE_COMMIT_HOME", "PREK_HOME")}


@pytest.fixture
def guard(frozen, release, offline_pip, homes, monkeypatch):
    """Commits the twin with the README's config, and installs the hooks."""
    offline_uv = {"UV_OFFLINE": "1", "UV_FIND_LINKS": offline_pip["PIP_FIND_LINKS"]}
    for name, value in {**offline_pip, **offline_uv, **homes}.items():
        monkeypatch.setenv(name, value)

    def install(hook="golden-guard", tool="pre-commit"):
        config = docs.block_with("README.md", "yaml", "repos:")
        config = config.replace("https://github.com/OWNER/golden-guard", release.as_uri())
        frozen.write(".pre-commit-config.yaml", config.replace("id: golden-guard", f"id: {hook}"))
        frozen.commit()
        frozen.must(tool, "install", *STAGES)
        return frozen

    return install


def commit(project, *how):
    return project.spawn("git", "commit", "-m", "Try", *how)


@pytest.mark.sample("no vectors", "commit -a", "merge", "linked")
@pytest.mark.parametrize(("fault", "way"), faults.combinations(SOME_FAULTS))
def test_a_stale_commit_is_refused(guard, fault, way):
    outcome, refusal = faults.WAYS[way](guard(), faults.FAULTS[fault])
    assert outcome.code != 0
    assert refusal in outcome.out
    assert "- exit code: 1" in outcome.out


def test_all_files_and_from_ref_judge_the_files_on_disk(guard):
    project = guard()
    project.write("helper.py", "GAIN = 3\n")
    assert "no longer gives" in project.spawn("pre-commit", "run", "--all-files").out
    faults.move(project)
    project.git("rm", "-q", "--cached", "golden_vectors.h")
    project.must("pre-commit", "run", "--all-files")

    project.git("reset", "-q", "--hard")
    project.append("twin.py", "# A remark.")
    commit(project, "-a", "--no-verify")
    refs = ("--from-ref", "HEAD~1", "--to-ref", "HEAD")
    assert "twin.py: changed" in project.spawn("pre-commit", "run", *refs).out


def test_a_push_is_judged_by_its_commit(guard):
    project = guard()
    project.git("init", "-q", "--bare", "../remote")
    project.git("push", "../remote", "main")
    project.git("checkout", "-q", "-b", "stale")
    project.append("twin.py", "# A remark.")
    commit(project, "-a", "--no-verify")
    project.git("checkout", "-q", "main")
    assert "twin.py: changed" in project.spawn("git", "push", "../remote", "stale").out


@pytest.mark.parametrize("tool", ["pre-commit", pytest.param("prek", marks=needs("prek", "uv"))])
def test_scipy_comes_from_the_projects_interpreter_which_has_no_golden_guard(
    guard, tool, tmp_path, monkeypatch
):
    project = guard(tool=tool)
    virtual_environment(tmp_path / "science", "numpy", "scipy")
    monkeypatch.setenv("PATH", str(tmp_path / "science" / "bin"), prepend=os.pathsep)
    assert project.spawn(shutil.which("python"), "-c", "import golden_guard").code == 1
    project.write("extra.py", "from scipy.constants import golden\n")
    project.write("helper.py", "from extra import golden as GAIN\n")
    project.ok("update", "--reason", "The golden ratio")

    assert "extra.py: this file is on disk, but not in the commit" in commit(project, "-a").out
    project.git("add", "extra.py")
    accepted = commit(project, "-a")
    assert accepted.code == 0, accepted.out


def test_the_stamps_hook_refuses_an_edit_without_running_it(guard):
    project = guard("golden-guard-stamps")
    assert commit(project, "--allow-empty").code == 0
    project.append("twin.py", f"open({str(project / 'it-ran')!r}, 'w').close()")
    assert "twin.py: changed since the vectors were frozen" in commit(project, "-a").out
    assert not (project / "it-ran").exists()


def test_the_c_hook_refuses_a_wrong_edit_and_accepts_a_harmless_one(guard):
    project = guard("golden-guard-c")
    project.append("twin.c", "/* A remark. */")
    assert commit(project, "-a").code == 0
    project.edit("twin.c", "2 * x", "3 * x")
    refused = commit(project, "-a")
    assert (refused.code, "FAIL  small" in refused.out) == (1, True)
