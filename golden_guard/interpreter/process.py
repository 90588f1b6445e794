"""One child process and its pipes."""

from __future__ import annotations

import io
import os
import pickle
import selectors
import signal
import subprocess
import tempfile
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any

from golden_guard import words
from golden_guard.git.command import environment_for_user_code

CHILD_FOLDER = Path(__file__).with_name("child")

_GREETING = "golden-guard-is-ready"
_TICK = 0.05
_GRACE = 2.0  # for the child's own watchdog, which says where it was stuck
_KEPT = 2**16  # bytes of what is printed


class Died(Exception):
    def __init__(self, how: str, printed: str = "") -> None:
        super().__init__(how)
        self.how = how
        self.printed = printed


class Hung(Died):
    def __init__(self, seconds: float, stack: str) -> None:
        super().__init__(f"gave no answer in {seconds:g} s")
        self.stack = stack  # as faulthandler writes it


class Child:
    """Raises Died where the interpreter is missing, has no NumPy, or ends in mid-request."""

    def __init__(self, python: str, folder: Path, cancelled: Event) -> None:
        self.python = python
        self.printed = ""  # during the last request
        self._cancelled = cancelled
        self._log = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                [python, "-u", str(CHILD_FOLDER / "__main__.py"), _GREETING],
                cwd=folder,
                env=environment_for_user_code(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                start_new_session=True,
            )
        except OSError as error:
            self._log.close()
            raise Died(f"cannot be started ({error.strerror})") from None
        assert self._process.stdin is not None
        assert isinstance(self._process.stdout, io.BufferedReader)
        self._requests, self._replies = self._process.stdin, self._process.stdout

    def await_greeting(self, seconds: float) -> None:
        deadline, heard = time.monotonic() + seconds, b""
        # A wrapper script may print before Python starts.
        while not heard.endswith(f"\n{_GREETING}\n".encode()):
            if not (self._speaks(deadline) and (more := os.read(self._replies.fileno(), _KEPT))):
                raise self._death(deadline, seconds)
            heard = heard[-_KEPT:] + more

    def ask(self, seconds: float, *request: Any) -> tuple[str, Any]:
        deadline = time.monotonic() + seconds
        with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
            pickle.dump((seconds, request), self._requests, protocol=4)
            self._requests.flush()
            if self._speaks(deadline):
                if self._replies.peek(1).startswith(b"T"):  # "Timeout", and the child's stack
                    raise self._death(deadline, seconds, dumping=True)
                status, value = pickle.load(self._replies)
                self.printed = self._take_printed()
                return status, value
        raise self._death(deadline, seconds)

    def _speaks(self, deadline: float) -> bool:
        # A process that the child forked may hold the pipe open, so its end is not waited for.
        with selectors.DefaultSelector() as selector:
            selector.register(self._replies, selectors.EVENT_READ)
            while not selector.select(_TICK):
                if self._cancelled.is_set():
                    raise CancelledError
                if self._process.poll() is not None or time.monotonic() > deadline + _GRACE:
                    return False
                if self._log.seek(0, os.SEEK_END) > 16 * _KEPT:  # an endless loop that prints
                    self._log.write(self._take_printed().encode())
        return True

    def _take_printed(self) -> str:
        size = self._log.seek(0, os.SEEK_END)
        if size == 0:
            return ""
        tail = os.pread(self._log.fileno(), _KEPT, max(size - _KEPT, 0))
        self._log.truncate(0)
        return tail.decode(errors="replace")

    def _death(self, deadline: float, seconds: float, dumping: bool = False) -> Died:
        is_late = dumping or time.monotonic() >= deadline
        if dumping or not is_late:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_GRACE)
        os.set_blocking(self._replies.fileno(), False)
        stack, printed = self._replies.read() or b"", words.last_lines(self._take_printed())
        self.close()
        if is_late:
            return Hung(seconds, stack.decode(errors="replace"))
        return Died(words.ending(self._process.returncode), printed)

    def close(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        with suppress(BrokenPipeError):
            self._requests.close()
        self._replies.close()
        self._log.close()
