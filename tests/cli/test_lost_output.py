"""Standard output or standard error cannot be written."""

import json
import os
import subprocess
import sys

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.processes import running
from tests.helpers.project import PROGRAM
from tests.helpers.twins import write_twice

FULL = "No space left on device"

# A command that draws the progress line at once.
WITH_PROGRESS = """
from golden_guard.support import invocation, progress
from golden_guard.cli.main import cli, main

@cli.result_callback()
def work(_):
    with progress.working("working"):
        invocation.current().on_progress.__self__.draw()

cli.command("idle")(lambda: None)
main()
"""


def redirected(project, redirection, *arguments, program=PROGRAM):
    return project.spawn("sh", "-c", f'exec "$@" {redirection}', "sh", program, *arguments)


def complaint(cause):
    fact = f"standard output cannot be written: {cause}."
    return f"golden-guard: {fact} Send it somewhere else, and run this again.\n"


@pytest.mark.parametrize(
    "command",
    [
        "--help",
        "--version",
        "test --help",
        "test",
        "check",
        "check --stamps",
        "run",
        "update",
        "diff",
        "export out",
        "install-hooks",
    ],
)
def test_a_full_disk_is_one_line_and_no_pass(frozen, command):
    frozen.commit()
    run = redirected(frozen, ">/dev/full", *command.split())
    assert (run.code, run.out) == (Exit.UNCHECKED, complaint(FULL))


@pytest.mark.parametrize("redirection", [">&-", "<&- >&-"])
@pytest.mark.parametrize("command", ["test", "update", "--version"])
def test_closed_output_is_one_line_and_no_pass(frozen, command, redirection):
    run = redirected(frozen, redirection, command)
    assert (run.code, run.out) == (Exit.UNCHECKED, complaint("Bad file descriptor"))


@pytest.mark.parametrize("redirection", [">/dev/full 2>&1", ">&- 2>&-"])
def test_with_nowhere_to_complain_the_exit_code_still_says_it(frozen, redirection):
    assert redirected(frozen, redirection, "test").code == Exit.UNCHECKED


@pytest.mark.parametrize(("statement", "code"), [("", Exit.UNCHECKED), ("y[0] = 0;", Exit.WRONG)])
def test_a_broken_pipe_is_no_pass_and_hides_no_failure(frozen, statement, code):
    write_twice(frozen, statement)
    reader, writer = os.pipe()
    os.close(reader)
    with (
        open(writer, "wb") as pipe,
        running([PROGRAM, "test"], stdout=pipe, stderr=subprocess.PIPE, text=True) as process,
    ):
        assert process.communicate()[1] == complaint("Broken pipe")
    assert process.returncode == code


def test_a_failure_still_reaches_its_json_file(frozen):
    write_twice(frozen, "y[0] = 0;")
    assert redirected(frozen, ">/dev/full", "test", "--json", "result.json").code == Exit.WRONG
    assert json.loads(frozen.read("result.json"))["exit"] == Exit.WRONG


def test_bad_usage_keeps_its_code_when_it_cannot_be_explained(project):
    assert redirected(project, "2>/dev/full", "test", "--unknown").code == Exit.USAGE


def test_update_writes_nothing_if_it_cannot_show_what_moved(frozen):
    frozen.edit("twin.py", "2 * x", "3 * x")
    before = frozen.snapshot()
    run = redirected(frozen, ">/dev/full", "update", "--reason", "Tripled")
    assert (run.code, run.out) == (Exit.UNCHECKED, complaint(FULL))
    assert frozen.snapshot() == before


@pytest.mark.parametrize(("redirection", "code"), [("", Exit.OK), ("2>/dev/full", Exit.UNCHECKED)])
def test_a_lost_warning_is_no_pass(frozen, redirection, code):
    frozen.edit("twin.py", "2 * x", "3 * x")
    frozen.ok("update", "--reason", "More")
    frozen.edit("twin.py", "3 * x", "4 * x")
    run = redirected(frozen, redirection, "update", "--reason", "More")
    assert (run.code, "warning" in run.out) == (code, code == Exit.OK)


@pytest.mark.parametrize(
    ("redirection", "printed"), [("", "golden-guard: working\n"), ("2>/dev/full", ""), ("2>&-", "")]
)
def test_a_lost_progress_line_changes_nothing(project, redirection, printed):
    run = redirected(project, redirection, "-c", WITH_PROGRESS, "idle", program=sys.executable)
    assert (run.code, run.out) == (Exit.OK, printed)


def test_nothing_is_lost_in_a_pipe_that_does_not_block():
    script = "from golden_guard.cli import streams; streams.install(); print('x' * 10**6, end='')"
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with open(reader, "rb") as pipe, running([sys.executable, "-c", script], stdout=writer):
        os.close(writer)
        assert pipe.read() == b"x" * 10**6
