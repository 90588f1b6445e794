import shutil
import sys

import pytest

from tests.support.project import ROOT


@pytest.mark.parametrize(("ci", "code"), [("", 0), ("true", 1)])
def test_under_ci_a_skip_is_a_failure(project, ci, code):
    shutil.copy(ROOT / "tests" / "conftest.py", project.folder)
    project.write("test_one.py", "import pytest\n@pytest.mark.skip('no tool')\ndef test_it(): 1")
    run = project.spawn(
        sys.executable, "-m", "pytest", "-ra", env={"CI": ci, "PYTHONPATH": str(ROOT)}
    )
    assert run.code == code
    assert "no tool" in run.out
