"""The one way to start a program."""

import os
import pty
import shutil
import signal
import sys
import threading
from contextlib import closing, nullcontext, suppress
from subprocess import PIPE
from types import SimpleNamespace

import pytest

from golden_guard.reference.process import Child, Hung
from golden_guard.support import processes
from golden_guard.support.processes import Cancelled, Process
from golden_guard.support.workers import Workers, result_of
from tests.helpers.processes import PATIENCE, descendants, eventually, is_gone, running


def first_output(process):
    while not (data := process.read()):
        pass
    return data


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux refuses such a program")
@pytest.mark.parametrize("tries_too_many", [0, 1])
def test_a_program_that_is_open_for_writing_is_waited_for(tmp_path, monkeypatch, tries_too_many):
    program, waits = shutil.copy("/bin/sh", tmp_path), []

    def wait(seconds):
        waits.append(seconds)
        if len(waits) == processes._TRIES_WHILE_BUSY - 1 + tries_too_many:
            file.close()

    monkeypatch.setattr(processes, "time", SimpleNamespace(sleep=wait))
    outcome = pytest.raises(OSError, match="busy") if tries_too_many else nullcontext()
    with open(program, "ab") as file, outcome:
        assert processes.run([program, "-c", "exit 7"], tmp_path).returncode == 7


def test_a_tool_gives_its_status_and_both_its_outputs(tmp_path):
    done = processes.run(["sh", "-c", r"pwd; printf 'a\377\r\n' >&2; exit 7"], tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (7, f"{tmp_path}\n", "a\ufffd\n")


def test_a_program_gets_exactly_the_variables_that_it_is_given():
    with Process(["/usr/bin/env"], environment={"no.shell-name": "1"}) as process:
        assert first_output(process) == b"no.shell-name=1\n"


def test_all_is_read_that_a_program_printed_even_if_its_child_keeps_the_pipe_open():
    printed = b""
    with Process(["sh", "-c", "yes >&- 2>&- & sleep 1000 & seq 100000"]) as process:
        with suppress(EOFError):
            while True:
                printed += process.read()
        assert process.status == 0
    assert printed.split() == [b"%d" % number for number in range(1, 100001)]


@pytest.mark.parametrize("program", ["true", "./missing"])
def test_no_process_and_no_descriptor_is_left(program):
    def held():
        return set(descendants(os.getpid())), len(os.listdir("/proc/self/fd"))

    children, descriptors = held()
    with suppress(FileNotFoundError), Process([program], stdin=PIPE) as process:
        process.wait()
    assert held()[0] <= children
    assert held()[1] <= descriptors


def test_a_program_outlives_the_thread_that_started_it_but_not_its_close():
    with Workers() as workers:
        process = result_of(workers.submit(Process, ["sh", "-c", "echo $$; exec cat"], stdin=PIPE))
    with process:
        pid = int(first_output(process))
        assert process.write(b"still here") == len("still here")
        assert first_output(process) == b"still here"
    assert is_gone(pid)


def test_leaving_a_pool_cancels_what_runs_and_what_waits(tmp_path):
    command = ["sh", "-c", "echo $$ > new; mv new pid; exec sleep 1000"]
    with Workers(1) as workers:
        jobs = [workers.submit(processes.run, command, tmp_path, workers.cancelled) for _ in "ab"]
        assert eventually((tmp_path / "pid").exists)
    assert isinstance(jobs[0].exception(), Cancelled)
    assert jobs[1].cancelled()
    assert is_gone(int((tmp_path / "pid").read_text()))


def test_work_beside_a_pool_can_wait_for_its_only_worker_and_is_cancelled_with_it(tmp_path):
    command = ["sh", "-c", "echo $$ > new; mv new pid; exec sleep 1000"]
    with Workers(1) as workers:
        assert result_of(workers.beside(workers.each, abs, [-1, -2])) == [1, 2]
        job = workers.beside(
            workers.each, lambda _: processes.run(command, tmp_path, workers.cancelled), "ab"
        )
        assert eventually((tmp_path / "pid").exists)
    assert isinstance(job.exception(), Cancelled)
    assert is_gone(int((tmp_path / "pid").read_text()))


def test_a_cancelled_tool_that_will_not_end_is_killed(tmp_path):
    command = ["sh", "-c", "trap '' TERM; echo $$ > new; mv new pid; exec sleep 1000"]
    with Workers(1) as workers:
        workers.submit(processes.run, command, tmp_path, workers.cancelled)
        assert eventually((tmp_path / "pid").exists)
    assert is_gone(int((tmp_path / "pid").read_text()))


def test_nothing_starts_once_it_is_cancelled(tmp_path):
    (cancelled := threading.Event()).set()
    with pytest.raises(Cancelled):
        processes.run(["touch", "started"], tmp_path, cancelled)
    assert not (tmp_path / "started").exists()


def test_a_program_is_watched_before_its_start_has_returned(tmp_path):
    script = """if True:
        import os, subprocess
        from golden_guard.support.processes import Process

        def start_and_die(command, start=subprocess.Popen, **options):
            started = start(command, **options)
            if command[0] == "sleep":
                print(started.pid, flush=True)
                os.kill(os.getpid(), 9)
            return started

        subprocess.Popen = start_and_die
        Process(["sleep", "200"])
    """
    with running([sys.executable, "-c", script], stdout=PIPE) as owner:
        pid = int(owner.stdout.readline())
        assert owner.wait(PATIENCE) == -signal.SIGKILL
    assert eventually(lambda: is_gone(pid))


def test_a_program_that_reads_the_terminal_fails_and_is_not_waited_for():
    script = """if True:
        import fcntl, sys, termios
        from golden_guard.support import processes

        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        print(processes.run(["env", "LC_ALL=C", "cat", "/dev/tty"], None).stderr)
    """
    ours, theirs = pty.openpty()
    with (
        open(ours, "rb"),
        open(theirs, "rb") as terminal,
        running(
            [sys.executable, "-c", script], stdin=terminal, stdout=PIPE, start_new_session=True
        ) as owner,
    ):
        assert b"Input/output error" in owner.communicate(timeout=PATIENCE)[0]


def child_of(script, folder):
    (python := folder / "python").write_text(f"#!/bin/sh\n{script}\n")
    python.chmod(0o755)
    return closing(Child(str(python), folder, threading.Event()))


@pytest.mark.parametrize(
    ("script", "size"),
    [("sleep 1000", 10**6), (r"printf '\200\004'; sleep 1000", 1)],
    ids=["takes no request", "stops in its reply"],
)
def test_an_interpreter_that_is_stuck_in_the_middle_of_a_message_times_out(tmp_path, script, size):
    with child_of(script, tmp_path) as child, pytest.raises(Hung):
        child.ask(0.1, bytes(size))


def test_an_interpreter_that_prints_for_ever_and_never_starts_times_out(tmp_path):
    with child_of("yes", tmp_path) as child, pytest.raises(Hung):
        child.await_greeting(0.1)
