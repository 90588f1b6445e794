"""Runs the built program, and starts it again after a scene that takes it down."""

from __future__ import annotations

import os
import signal
import subprocess
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from golden_guard import git, words
from golden_guard.errors import Stop
from golden_guard.findings import Finding, Kind
from golden_guard.native import protocol
from golden_guard.native.protocol import Ending, Reading
from golden_guard.twin.c_side import CSide


@dataclass
class Transcript:
    readings: dict[int, Reading] = field(default_factory=dict)
    contract_hash: str | None = None  # as the user's headers define it
    bad_exit: Ending | None = None  # the program went wrong after its last scene


def execute(program: Path, scenes: Sequence[int], c: CSide) -> Transcript:
    transcript = Transcript()
    report = program.with_name("report")
    while remaining := [scene for scene in scenes if scene not in transcript.readings]:
        report.write_bytes(b"")
        ending = _run([str(program), str(report), *map(str, remaining)], report, c)
        text = report.read_text(encoding="latin-1")
        readings = protocol.readings(text)
        if not readings or readings[0].scene != remaining[0]:
            raise _not_started(f"it {ending.how} before its first scene", ending.printed)
        transcript.contract_hash = protocol.compiled_contract(text)
        transcript.readings |= {reading.scene: reading for reading in readings}
        if readings[-1].failures is None:
            readings[-1].cut_short = ending
        elif ending.returncode != any(reading.failures for reading in readings):
            transcript.bad_exit = ending
    return transcript


def _not_started(why: str, printed: str = "") -> Stop:
    fact = f"the test program was built, but does not run: {why}."
    hint = "The compiler must build for this computer, and find its shared libraries at run time."
    return Stop(Finding(Kind.COULD_NOT_CHECK, fact, hint, detail=printed))


def _run(command: Sequence[str], report: Path, c: CSide) -> Ending:
    try:
        process = subprocess.Popen(
            command,
            cwd=c.folder,
            env=git.environment_for_user_code(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
        )
    except OSError as error:
        raise _not_started(str(error.strerror)) from None
    assert process.stdout is not None
    # Only the end is kept: an endless loop that prints would fill a disk.
    tail: deque[bytes] = deque(maxlen=1024)
    chunks = iter(partial(process.stdout.read, 4096), b"")
    reader = threading.Thread(target=tail.extend, args=(chunks,), daemon=True)
    with process:
        try:
            reader.start()
            returncode = _wait(process, report, c.spec.timeout)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        reader.join(timeout=1)
    return Ending(returncode, words.last_lines(b"".join(tail.copy()).decode(errors="replace")))


def _wait(process: subprocess.Popen[bytes], report: Path, seconds: float) -> int | None:
    """The report grows with every scene, so the clock starts again whenever it does."""
    size, since = 0, time.monotonic()
    while True:
        with suppress(subprocess.TimeoutExpired):
            return process.wait(min(seconds, 0.05))
        if (now := report.stat().st_size) != size:
            size, since = now, time.monotonic()
        elif time.monotonic() - since > seconds:
            return None
