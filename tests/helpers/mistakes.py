"""Twins of different shapes whose C makes the mistake that the environment names."""

import shutil

from tests.helpers.project import ROOT

FOLDER = ROOT / "tests" / "verdict" / "diagnosis" / "twins"


def write_twin(project, name):
    shutil.copytree(FOLDER / name, project.folder, dirs_exist_ok=True)
    shutil.copy(FOLDER / "mistake.h", project.folder)
    (project / "twin.yaml").rename(project / "golden-guard.yaml")
    project.freeze()


def causes(result):
    """The different diagnoses in a result, as pattern and text."""
    found = (part for finding in result["findings"] for part in finding["diagnosis"])
    return list(dict.fromkeys((part["pattern"], part["text"]) for part in found))
