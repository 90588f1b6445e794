"""Starts, waits for, cancels and kills process trees."""

from __future__ import annotations

import errno
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from golden_guard.support import tool_files
from golden_guard.support.system import TERMINATION_SIGNALS, Tree

# No wait lasts longer than this many seconds at a stretch. Any thread may receive a signal, but
# only the main thread runs Python's handler, and nothing wakes it to do so.
TICK = 0.05

PIPE, DEVNULL = subprocess.PIPE, subprocess.DEVNULL

_PIPE_CAPACITY = 2**16
_SECONDS_TO_CLEAN_UP = 2.0
_TRIES_WHILE_BUSY = 40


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
        for tries_left in reversed(range(_TRIES_WHILE_BUSY)):
            self._raise_if_cancelled()
            try:
                self._tree = Tree(command, folder, environment, (stdin, stdout, stderr))
                return
            except OSError as error:
                # What another thread starts while we write a program holds it open for a moment.
                if error.errno != errno.ETXTBSY or not tries_left:
                    raise
            time.sleep(TICK)

    def __enter__(self) -> Process:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Kill the whole tree, and close its pipes. A second call does nothing."""
        self._tree.close()

    @property
    def status(self) -> int | None:
        """The exit status, which is negative for a signal, or None while the program runs."""
        return self._tree.status

    def read(self, size: int = _PIPE_CAPACITY) -> bytes:
        """Return what the program prints next, or no bytes if it is silent for a tick.

        Raises EOFError once the program has ended and all that it printed has been read.
        """
        self._raise_if_cancelled()
        # A child of the program may hold the pipe open, so the pipe's end is not waited for.
        has_ended = self.status is not None
        if has_ended:
            self._tree.kill()
        if data := self._tree.read(size, 0 if has_ended else TICK):
            return data
        if data is not None:
            has_ended = self._tree.ends_within(TICK)
        if has_ended:
            raise EOFError
        return b""

    def write(self, data: bytes | memoryview) -> int:
        """Send as much as the program takes within a tick, and return how many bytes that was.

        Raises BrokenPipeError once the program has ended.
        """
        self._raise_if_cancelled()
        if self.status is not None:
            raise BrokenPipeError
        return self._tree.write(data, TICK)

    def wait(self) -> int:
        """Return the exit status, once the program has ended."""
        while not self._tree.ends_within(TICK):
            self._raise_if_cancelled()
        assert self.status is not None
        return self.status

    def terminate(self) -> None:
        """Ask the whole tree to end, and give the program a moment to remove its files."""
        self._tree.ask_to_end()
        self._tree.ends_within(_SECONDS_TO_CLEAN_UP)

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
    text = os.fsencode(tool_files.decoded(file.read())).decode(errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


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
