"""Starts, waits for, cancels and kills process trees. All that needs POSIX for this is here.

Each program runs in a process group of its own, which a watchdog leads. The watchdog is a shell
that reads a pipe from us, and kills the group when that pipe closes. The kernel closes it however
we end, so this needs no signal handler and holds after SIGKILL too. The watchdog is there before
the program is, so there is no moment at which the program runs unwatched.
"""

from __future__ import annotations

import os
import selectors
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

# No wait lasts longer than this many seconds at a stretch. Any thread may receive a signal, but
# only the main thread runs Python's handler, and nothing wakes it to do so.
TICK = 0.05

# The signals, besides Ctrl-C's, that ask a program to end.
TERMINATION_SIGNALS = (signal.SIGTERM, signal.SIGHUP)

PIPE = subprocess.PIPE

_PIPE_CAPACITY = 2**16
_SECONDS_TO_CLEAN_UP = 2.0

# It is told the program's id, because some programs, such as `timeout`, found a group of their own.
_WATCHDOG = """
trap '' HUP INT QUIT TERM TSTP TTIN TTOU
if read -r program; then
    read -r nothing
    kill -s KILL -- "-$program"
fi
kill -s KILL 0
"""


class Cancelled(Exception):
    """The work that a process was started for has been called off."""


class Process:
    """A program and all that it starts, none of which outlives `close` or this interpreter.

    Starting it raises OSError if the program cannot be run. Once `cancelled` is set, starting it
    and every method that waits raise Cancelled.
    """

    def __init__(
        self,
        command: Sequence[str | Path],
        *,
        folder: Path | None = None,
        environment: Mapping[str, str] | None = None,
        cancelled: threading.Event | None = None,
        stdin: int = subprocess.DEVNULL,
        stdout: int | IO[bytes] = PIPE,
        stderr: int | IO[bytes] = subprocess.STDOUT,
    ) -> None:
        self._cancelled = cancelled
        self._waiter: threading.Thread | None = None
        self._has_ended = threading.Event()
        self._raise_if_cancelled()
        with ExitStack() as cleanup, _without_terminal_input():
            watchdog = subprocess.Popen(
                ["/bin/sh", "-c", _WATCHDOG],
                env={},
                bufsize=0,
                stdin=PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                **_in_group(0),
            )
            cleanup.enter_context(watchdog)
            self._groups = [watchdog.pid]
            cleanup.callback(self._signal_all, signal.SIGKILL)  # in case the start fails
            self._program = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                bufsize=0,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                **_in_group(watchdog.pid),
            )
            cleanup.enter_context(self._program)
            self._groups.append(self._program.pid)
            cleanup.callback(self._signal_all, signal.SIGKILL)
            assert watchdog.stdin is not None
            with suppress(BrokenPipeError):  # the program has killed its own group already
                watchdog.stdin.write(b"%d\n" % self._program.pid)
            if self._program.stdin:
                os.set_blocking(self._program.stdin.fileno(), False)
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> Process:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Kill the whole tree, and close its pipes. A second call does nothing."""
        self._cleanup.close()

    @property
    def status(self) -> int | None:
        """The exit status, which is negative for a signal, or None while the program runs."""
        return self._program.poll()

    def read(self, size: int = _PIPE_CAPACITY) -> bytes:
        """Return what the program prints next, or no bytes if it is silent for a tick.

        Raises EOFError once the program has ended and all that it printed has been read.
        """
        self._raise_if_cancelled()
        pipe = self._program.stdout
        assert pipe is not None
        # A child of the program may hold the pipe open, so the pipe's end is not waited for.
        has_ended = self.status is not None
        if has_ended:
            self._signal_all(signal.SIGKILL)
        if _is_ready(pipe, selectors.EVENT_READ, 0 if has_ended else TICK):
            if data := os.read(pipe.fileno(), size):
                return data
            has_ended = self._ends_within(TICK)
        if has_ended:
            raise EOFError
        return b""

    def write(self, data: bytes | memoryview) -> int:
        """Send as much as the program takes within a tick, and return how many bytes that was.

        Raises BrokenPipeError once the program has ended.
        """
        self._raise_if_cancelled()
        pipe = self._program.stdin
        assert pipe is not None
        if self.status is not None:
            raise BrokenPipeError
        if _is_ready(pipe, selectors.EVENT_WRITE, TICK):
            return pipe.write(data) or 0
        return 0

    def wait(self) -> int:
        """Return the exit status, once the program has ended."""
        while not self._ends_within(TICK):
            self._raise_if_cancelled()
        return self._program.returncode

    def terminate(self) -> None:
        """Ask the whole tree to end, and give the program a moment to remove its files."""
        self._signal_all(signal.SIGTERM)
        self._ends_within(_SECONDS_TO_CLEAN_UP)

    def _ends_within(self, seconds: float) -> bool:
        if self.status is not None:
            return True
        # Popen's own timed wait polls, and its sleeps would take longer than most scenes do.
        if self._waiter is None:
            self._waiter = threading.Thread(target=self._await_the_end, daemon=True)
            self._waiter.start()
        return self._has_ended.wait(seconds)

    def _await_the_end(self) -> None:
        self._program.wait()
        self._has_ended.set()

    def _signal_all(self, number: int) -> None:
        for group in self._groups:
            # macOS denies permission where only zombies are left.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(group, number)

    def _raise_if_cancelled(self) -> None:
        if self._cancelled is not None and self._cancelled.is_set():
            raise Cancelled


def run(
    command: Sequence[str], folder: Path | None, cancelled: threading.Event | None = None
) -> subprocess.CompletedProcess[str]:
    """Run a tool, such as a compiler, to its end, and return what it printed."""
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        with ExitStack() as cleanup:
            # A compiler that is killed outright leaves its temporary files. On a busy computer it
            # may have made them before this thread learns that it has started.
            with _signals_deferred():
                tool = Process(
                    command, folder=folder, cancelled=cancelled, stdout=stdout, stderr=stderr
                )
                cleanup.enter_context(tool)
                cleanup.callback(tool.terminate)
            status = tool.wait()
        return subprocess.CompletedProcess(command, status, _text_of(stdout), _text_of(stderr))


def _text_of(file: IO[bytes]) -> str:
    file.seek(0)
    with open(file.fileno(), encoding="utf-8", errors="replace", closefd=False) as text:
        return text.read()


def _is_ready(pipe: IO[bytes], event: int, seconds: float) -> bool:
    with selectors.DefaultSelector() as selector:
        selector.register(pipe, event)
        return bool(selector.select(seconds))


def _in_group(leader: int) -> dict[str, Any]:
    """Return the options with which Popen joins this process group. For 0, it founds one."""
    if sys.version_info >= (3, 11):
        return {"process_group": leader}
    return {"preexec_fn": lambda: os.setpgid(0, leader)}


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Handle a signal that asks us to end only after this block. A mask would be inherited."""
    caught: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    try:
        with ExitStack() as restore:
            for number in (signal.SIGINT, *TERMINATION_SIGNALS) if is_main else ():
                if callable(handler := signal.getsignal(number)):
                    restore.callback(signal.signal, number, handler)
                    signal.signal(number, lambda received, _frame: caught.append(received))
            yield
    finally:
        if caught:
            signal.raise_signal(caught[0])


@contextmanager
def _without_terminal_input() -> Iterator[None]:
    """Make a program that is started in this block get an error if it reads the terminal.

    It is in the background, where it would otherwise be stopped, and be waited for in vain.
    """
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTTIN, signal.SIGTTOU})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
