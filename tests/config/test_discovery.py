import pytest

from golden_guard.support.findings import Exit
from tests.helpers.twins import write_doubler


def twins(project, *paths):
    return sorted({f["twin"] for f in project.result("check", "--stamps", *paths)["findings"]})


@pytest.fixture
def several(project):
    for folder in ("a", "b/deep", ".hidden", "build"):
        write_doubler(project, folder)
    project.write("a/mel.golden-guard.yml", project.read("a/golden-guard.yaml"))
    project.write(".gitignore", "build/\n")
    return project


def test_in_git_every_config_that_is_not_ignored_is_found_from_any_folder(several, monkeypatch):
    several.git("init", "-q")
    monkeypatch.chdir(several / "b")
    found = ["a/golden-guard.yaml", "a/mel.golden-guard.yml", "b/deep/golden-guard.yaml"]
    assert twins(several) == found
    assert twins(several, "../build") == ["build/golden-guard.yaml"]


def test_outside_git_the_configs_below_here_are_found(several, monkeypatch):
    monkeypatch.chdir(several / "b")
    assert twins(several) == ["deep/golden-guard.yaml"]


def test_a_config_given_twice_is_checked_once(several):
    several.ok("update", "b")
    assert len(several.result("check", "b", "b/deep/golden-guard.yaml")["fresh"]) == 1


@pytest.mark.parametrize(
    ("paths", "code", "name"),
    [
        ((), "config-missing", "golden-guard.yaml"),
        (("absent",), "file-missing", "absent"),
        (("a.c",), "config-misnamed", "a.c"),
    ],
)
def test_having_nothing_to_check_is_bad_usage(project, paths, code, name):
    project.write("a.c", "")
    run = project.fails(code, "run", *paths)
    assert run.code == Exit.USAGE
    assert name in run.out
