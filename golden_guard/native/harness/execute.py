"""Runs each scene in a process of its own, then all of them in one, and then the properties."""

from __future__ import annotations

import os
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from golden_guard.config.c_schema import PROGRAM
from golden_guard.config.c_side import CSide
from golden_guard.git.command import environment_for_user_code
from golden_guard.native.harness.protocol import RecordReader, Transcript
from golden_guard.native.toolchain import Toolchain
from golden_guard.support import progress, words
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.processes import Process

_MARK = b"golden-guard plan:\0"  # see c/gg_driven.c
_ONCE, _AND_BACK, _PROPERTIES = range(3)
_LEAST_TIME_TO_START = 10.0
_TIME_FOR_A_RUNNER_TO_EXIT = 2.0  # a serial monitor never does


@dataclass(frozen=True)
class Program:
    path: Path
    scene_count: int
    c: CSide
    toolchain: Toolchain


@dataclass(frozen=True)
class _Patience:
    """How many seconds of silence are allowed."""

    at_start: float
    between_records: float
    after_the_end: float

    def at(self, listener: RecordReader) -> float:
        if listener.has_ended:
            return self.after_the_end
        return self.between_records if listener.records else self.at_start


def execute(
    program: Program, scenes: Sequence[int], refusals: Collection[int], cancelled: Event
) -> list[Transcript]:
    """One after the other: the user's code may share a file with itself, or a board."""
    what = f"testing on {program.toolchain.name}"
    heard = [_run(program, {scene}, _ONCE, cancelled) for scene in progress.each(what, scenes)]
    finished = {r.scene for run in heard for r in run.readings if not r.cut_short}
    if finished and not program.c.spec.stateful:
        with progress.working(f"{what}, all scenes in one process"):
            heard.append(_run(program, finished, _AND_BACK, cancelled))
    if program.c.properties and (accepted := finished.difference(refusals)):
        with progress.working(f"{what}, the properties"):
            heard.append(_run(program, accepted, _PROPERTIES, cancelled))
    return heard


def _run(program: Program, scenes: Collection[int], way: int, cancelled: Event) -> Transcript:
    toolchain, timeout = program.toolchain, program.c.spec.timeout
    key = os.urandom(4).hex()  # new each time, so that no earlier output can pass for this run's
    chosen = (scene in scenes for scene in range(program.scene_count))
    plan = key + "".join(str(int(flag)) for flag in (way, *chosen))
    listener = RecordReader(int(key, 16))
    last = _TIME_FOR_A_RUNNER_TO_EXIT if toolchain.run else timeout
    patience = _Patience(max(timeout, _LEAST_TIME_TO_START), timeout, last)
    environment = {**environment_for_user_code(), **toolchain.environment}
    try:
        command = _command(program, plan)
        with Process(
            command, folder=program.c.folder, environment=environment, cancelled=cancelled
        ) as process:
            status = _listen(process, listener, patience)
    except OSError as error:
        raise _not_started(toolchain, str(error.strerror)) from None
    how = None if status is None else words.ending(status)
    if not listener.transcripts:
        why = f"it {how or 'hung'} before its first scene"
        raise _not_started(toolchain, why, listener.printed)
    if not (listener.has_ended and (status == 0 or (status is None and toolchain.run))):
        listener.stop(how)
    return listener.transcripts[0]


def _listen(process: Process, listener: RecordReader, patience: _Patience) -> int | None:
    """Pass on what the program prints. Return its exit status, or None if patience ran out."""
    records, last_heard = 0, time.monotonic()
    while True:
        try:
            listener.feed(process.read())
        except EOFError:
            return process.status
        if len(listener.transcripts) > 1:
            return process.status  # a board that resets would report for ever
        if listener.records != records:
            records, last_heard = listener.records, time.monotonic()
        elif time.monotonic() - last_heard > patience.at(listener):
            return None


def _command(program: Program, plan: str) -> list[str]:
    if not program.toolchain.run:
        return [str(program.path), plan]
    start, *rest = program.path.read_bytes().split(_MARK)
    if len(rest) != 1:
        why = "it is not a plain ELF or binary file, so it cannot be told which scenes to run"
        raise _not_started(program.toolchain, why)
    copy = program.path.with_name("planned.elf")
    copy.unlink(missing_ok=True)
    copy.write_bytes(start + _MARK + plan.encode() + rest[0][len(plan) :])
    copy.chmod(0o700)
    return [word.replace(PROGRAM, str(copy)) for word in program.toolchain.run]


def _not_started(toolchain: Toolchain, why: str, printed: str = "") -> FindingsError:
    fact = f"the test program was built, but does not run: {why}."
    hint = (
        "The toolchain's `run` must start the program, and pass on all that it prints."
        if toolchain.run
        else "A compiler for another machine needs a toolchain with a `run` command."
    )
    hint = f"{hint} {words.see('toolchains')}"
    return FindingsError(
        Finding(Kind.COULD_NOT_CHECK, fact, hint, detail=words.last_lines(printed))
    )
