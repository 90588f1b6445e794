"""One run of the built program: listened to, timed, and leaving no process behind."""

from __future__ import annotations

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from golden_guard.native.protocol import Listener

_TICK = 0.05
_CHUNK = 2**20  # no pipe holds more


@dataclass(frozen=True)
class Patience:
    """Seconds of silence that are allowed."""

    at_start: float
    between_records: float
    after_the_end: float

    def at(self, listener: Listener) -> float:
        if listener.heard_the_end:
            return self.after_the_end
        return self.between_records if listener.records else self.at_start


def watch(
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    listener: Listener,
    patience: Patience,
    cancelled: Event,
) -> int | None:
    """The exit status, or None where patience ran out."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        try:
            return _listen(process, listener, patience, cancelled)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def _listen(
    process: subprocess.Popen[bytes], listener: Listener, patience: Patience, cancelled: Event
) -> int | None:
    assert process.stdout is not None
    pipe, is_open = process.stdout.fileno(), True
    records, since = 0, time.monotonic()
    with selectors.DefaultSelector() as selector:
        selector.register(pipe, selectors.EVENT_READ)
        while not cancelled.is_set():
            # A child of the program may hold the pipe open, so its end is not waited for.
            status = process.poll()
            if is_open and selector.select(_TICK if status is None else 0):
                data = os.read(pipe, _CHUNK)
                listener.feed(data)
                is_open = bool(data)
            elif not is_open:
                with suppress(subprocess.TimeoutExpired):
                    status = process.wait(_TICK)
            if status is not None:
                return status
            if len(listener.transcripts) > 1:
                return None  # a board that resets would report for ever
            if listener.records != records:
                records, since = listener.records, time.monotonic()
            elif time.monotonic() - since > patience.at(listener):
                return None
    raise CancelledError
