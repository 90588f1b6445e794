import re
import shutil
import signal
import sys

import pytest

from tests.helpers.processes import descendants, eventually, is_gone, running
from tests.helpers.project import ROOT

PYTEST = (sys.executable, "-m", "pytest", "--disable-plugin-autoload")


@pytest.mark.parametrize(("ci", "code"), [("", 0), ("true", 1)])
def test_under_ci_a_skip_is_a_failure(project, ci, code):
    shutil.copy(ROOT / "tests" / "conftest.py", project.folder)
    project.write("test_one.py", "import pytest\n@pytest.mark.skip('no tool')\ndef test_it(): 1")
    run = project.spawn(*PYTEST, "-ra", env={"CI": ci, "PYTHONPATH": str(ROOT)})
    assert run.code == code
    assert "no tool" in run.out


CASES = """
import pytest
each = pytest.mark.parametrize
@each("cc", "ab")
@each("n", "123")
def test_many(cc, n): pass
@each("cc", "abc")
@each("n", "12")
def test_few(cc, n): pass
@pytest.mark.takes_turns("way")
@each("way", "ab")
@each("n", "12")
def test_named(way, n): pass
@pytest.mark.sample("2")
@each("n", "12")
def test_sample(n): pass
@pytest.mark.sample("renamed")
@each("n", "12")
def test_outdated(n): pass
@pytest.mark.thorough
def test_slow(): pass
@each("n", "12345")
def test_five(project, n): pass
"""


def test_cases_take_turns_or_are_sampled_and_no_test_is_lost_unasked(project):
    shutil.copy(ROOT / "tests" / "conftest.py", project.folder)
    project.write("test_it.py", CASES)
    command = (*PYTEST, "--collect-only", "-q")
    out = project.must(*command, env={"EVERY_COMBINATION": "", "PYTHONPATH": str(ROOT)})
    assert " ".join(re.findall(r"^test_it.py::test_(\S+)", out, re.MULTILINE)) == (
        "many[1-a] many[2-b] many[3-a] few[1-a] few[1-c] few[2-b] named[1-a] named[2-b]"
        " sample[2] outdated[1] outdated[2]"
        " five[1] five[2] five[3] five[4] five[5]"
    )


def test_this_test_runs_under_a_time_limit(pytestconfig):
    seconds_left, _ = signal.getitimer(signal.ITIMER_REAL)
    assert 0 < seconds_left <= float(pytestconfig.getini("timeout"))


def test_a_test_that_hangs_fails_and_the_next_one_runs(project):
    shutil.copy(ROOT / "pyproject.toml", project.folder)
    project.edit("pyproject.toml", "\ntimeout = 600\n", "\ntimeout = 2\n")
    project.write(
        "tests/test_two.py", "import time\ndef test_a(): time.sleep(1000)\ndef test_b(): pass"
    )
    run = project.spawn(*PYTEST, "-p", "timeout")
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
