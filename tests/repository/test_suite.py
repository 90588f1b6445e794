import shutil
import signal
import sys

import pytest

from tests.helpers.processes import descendants, eventually, is_gone, running
from tests.helpers.project import ROOT


@pytest.mark.parametrize(("ci", "code"), [("", 0), ("true", 1)])
def test_under_ci_a_skip_is_a_failure(project, ci, code):
    shutil.copy(ROOT / "tests" / "conftest.py", project.folder)
    project.write("test_one.py", "import pytest\n@pytest.mark.skip('no tool')\ndef test_it(): 1")
    run = project.spawn(
        sys.executable, "-m", "pytest", "-ra", env={"CI": ci, "PYTHONPATH": str(ROOT)}
    )
    assert run.code == code
    assert "no tool" in run.out


def test_this_test_runs_under_a_time_limit(pytestconfig):
    seconds_left, _ = signal.getitimer(signal.ITIMER_REAL)
    assert 0 < seconds_left <= float(pytestconfig.getini("timeout"))


def test_a_test_that_hangs_fails_and_the_next_one_runs(project):
    shutil.copy(ROOT / "pyproject.toml", project.folder)
    project.edit("pyproject.toml", "\ntimeout = 600\n", "\ntimeout = 2\n")
    project.write(
        "tests/test_two.py", "import time\ndef test_a(): time.sleep(1000)\ndef test_b(): pass"
    )
    run = project.spawn(sys.executable, "-m", "pytest")
    assert "Timeout" in run.out
    assert "1 failed, 1 passed" in run.out


def test_a_test_that_fails_kills_what_it_started():
    started = []

    def failing_test():
        with running(["sh", "-c", "setsid sleep 1000 & wait"]) as shell:
            assert eventually(lambda: descendants(shell.pid))
            started.extend([shell.pid, *descendants(shell.pid)])
            raise RuntimeError

    with pytest.raises(RuntimeError):
        failing_test()
    assert eventually(lambda: all(map(is_gone, started)))
