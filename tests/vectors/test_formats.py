"""tests/formats holds a project for each format version. Its bytes never change once released."""

import shutil

import pytest

from golden_guard.findings import Exit
from golden_guard.vectors.envelope import FORMAT
from tests.support.project import ROOT


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_vectors_of_every_format_stay_green_and_unchanged(project, version):
    shutil.copytree(ROOT / "tests" / "formats" / str(version), project.folder, dirs_exist_ok=True)
    before = project.snapshot()
    assert project.vectors()["format"] == version
    assert project.result("run")["compared"] == project.vectors()["counts"]["comparisons"]
    project.ok("run")
    project.ok("update")
    assert project.snapshot() == before


@pytest.mark.parametrize("command", ["update", "check", "check --stamps", "test", "run"])
def test_a_newer_format_is_refused_and_left_alone(imu, command):
    imu.edit("golden_vectors.json", f'"format": {FORMAT}', f'"format": {FORMAT + 1}')
    imu.append("golden-guard.yaml", "a_newer_key: 1")
    before = imu.snapshot()
    run = imu.run(*command.split())
    assert run.code == Exit.UNCHECKED
    assert f"have format {FORMAT + 1}, and this golden-guard reads up to {FORMAT}" in run.out
    assert imu.snapshot() == before
