"""Runs each scene in a process of its own, then all of them in one, and then the properties.

A scene whose result changes is then tried with other values in its inputs' guard zones.
"""

from __future__ import annotations

import os
import signal
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Event

from golden_guard.config.c_settings import PROGRAM
from golden_guard.config.c_side import CSide
from golden_guard.git.command import environment_for_user_code
from golden_guard.native.harness.protocol import RecordReader, SceneRecords, Transcript
from golden_guard.native.objects import marks
from golden_guard.native.reading import PASSES, POISON, Zones
from golden_guard.native.toolchain import Toolchain
from golden_guard.support import progress, scratch, words
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.frozen import frozen
from golden_guard.support.processes import Process

_MARK = "golden-guard plan:"  # see c/gg_driven.c
_ONCE, _IN_PASSES, _PROPERTIES, _ZONES = range(4)
_USUAL_ZONES = Zones(POISON, 0)
_SIMAVR_STOPPED = "avr_sadly_crashed"
_LEAST_TIME_TO_START = 10.0
_TIME_FOR_A_RUNNER_TO_EXIT = 2.0  # a serial monitor never does


@frozen
class Program:
    path: Path
    scene_count: int
    input_count: int
    c: CSide
    toolchain: Toolchain
    environment: Mapping[str, str] | None = None  # by default, as it is at each run


def execute(
    program: Program, scenes: Sequence[int], refusals: Collection[int], cancelled: Event
) -> list[Transcript]:
    """Make the runs one at a time, since they may share a file of the user's, or a board."""
    program = replace(program, environment=environment_for(program.path, program.toolchain))
    what = f"testing on {program.toolchain.name}"
    transcripts = [
        _run(program, {scene}, _ONCE, cancelled) for scene in progress.each(what, scenes)
    ]
    finished = {r.scene: r for run in transcripts for r in run.scenes if not r.cut_short}
    suspects: dict[int, Sequence[int]] = dict.fromkeys(finished, PASSES)
    if finished and not program.c.spec.stateful:
        with progress.working(f"{what}, all scenes in one process"):
            transcripts.append(_run(program, finished, _IN_PASSES, cancelled))
        suspects = _fillings_that_differ(finished, transcripts[-1])
    for scene in progress.each(f"{what}, the guard zones", list(suspects)) if suspects else ():
        transcripts += _zone_trials(program, finished[scene], suspects[scene], cancelled)
    if program.c.properties and (accepted := finished.keys() - refusals):
        with progress.working(f"{what}, the properties"):
            transcripts.append(_run(program, accepted, _PROPERTIES, cancelled))
    return transcripts


def command_for_one_scene(program: Program, scene: int) -> list[str]:
    """Return the command that runs this scene once, for a person and not for the judge."""
    return _command(program, "0" * 8 + _plan(program, {scene}, _ONCE, _USUAL_ZONES))


def _fillings_that_differ(
    first: Mapping[int, SceneRecords], passes: Transcript
) -> dict[int, Sequence[int]]:
    """Return each scene whose result changed, with the first filling that changed it."""
    changed: dict[int, Sequence[int]] = {}
    fillings = (filling for filling in PASSES for _ in first)
    for records, filling in zip(passes.scenes, fillings, strict=False):
        if records != first.get(records.scene, records):
            changed.setdefault(records.scene, [filling])
    return changed


def _zone_trials(
    program: Program, first: SceneRecords, fillings: Sequence[int], cancelled: Event
) -> list[Transcript]:
    """Make the trials by which verdict/memory.py tells which guard zone a scene's result rests on.

    One more zone is filled at a time, until the result changes. Each trial has a fresh process.
    """
    trials, every = [], 2 * program.input_count

    def differs(filling: int, count: int) -> bool:
        trials.append(_run(program, {first.scene}, _ZONES, cancelled, Zones(filling, count)))
        return trials[-1].scenes != [first]

    for filling in fillings:
        if differs(filling, every):
            count = next((count for count in range(1, every) if differs(filling, count)), every)
            if not differs(filling, 0) and not differs(filling, 0):
                differs(filling, count)
            break
    return trials


def _run(
    program: Program,
    scenes: Collection[int],
    way: int,
    cancelled: Event,
    zones: Zones = _USUAL_ZONES,
) -> Transcript:
    return run_plan(program, _plan(program, scenes, way, zones), cancelled)


def run_plan(program: Program, plan: str, cancelled: Event | None = None) -> Transcript:
    """Run the program once, with a new key and then this plan, and return what it reported."""
    toolchain = program.toolchain
    key = os.urandom(4).hex()  # new each time, so that no earlier output can pass for this run's
    reader = RecordReader(int(key, 16))
    environment = program.environment or environment_for(program.path, toolchain)
    try:
        command = _command(program, key + plan)
        with Process(
            command, folder=program.c.folder, environment=environment, cancelled=cancelled
        ) as process:
            status = _read_until_done(process, reader, program)
    except OSError as error:
        raise _not_started(toolchain, str(error.strerror)) from None
    how = None if status is None else words.ending(status)
    if not reader.transcripts:
        why = f"it {how or 'hung'} before its first scene"
        raise _not_started(toolchain, why, reader.printed)
    if not (reader.has_ended and (status == 0 or (status is None and toolchain.run))):
        reader.stop(how)
    return reader.transcripts[0]


def environment_for(program: Path, toolchain: Toolchain) -> dict[str, str]:
    """Return the environment in which to run a program that this toolchain has built."""
    environment = {**environment_for_user_code(), **toolchain.environment}
    if program.suffix == ".exe":  # It may need the DLLs that lie beside its compiler.
        folders = os.path.dirname(toolchain.command[0]), environment.get("PATH", "")
        environment["PATH"] = os.pathsep.join(folders)
    return environment


def _plan(program: Program, scenes: Collection[int], way: int, zones: Zones) -> str:
    chosen = "".join("1" if scene in scenes else "0" for scene in range(program.scene_count))
    return f"{way}{zones.filling}{zones.filled:04x}{chosen}"


def _read_until_done(process: Process, reader: RecordReader, program: Program) -> int | None:
    """Pass on what the program prints. Return its exit status, or None if it fell silent."""
    records, last_record_at = 0, time.monotonic()
    while True:
        try:
            reader.feed(process.read())
        except EOFError:
            return process.status
        if len(reader.transcripts) > 1:
            return process.status  # a board that resets would report for ever
        if program.toolchain.is_the_emulated_avr and _SIMAVR_STOPPED in reader.printed:
            return -signal.SIGSEGV  # simavr would stay, and wait for a debugger
        if reader.records != records:
            records, last_record_at = reader.records, time.monotonic()
        elif time.monotonic() - last_record_at > _silence_allowed(reader, program):
            return None


def _silence_allowed(reader: RecordReader, program: Program) -> float:
    timeout = program.c.spec.timeout
    if reader.has_ended and program.toolchain.run:
        return _TIME_FOR_A_RUNNER_TO_EXIT
    return timeout if reader.records else max(timeout, _LEAST_TIME_TO_START)


def _command(program: Program, plan: str) -> list[str]:
    if not program.toolchain.run:
        return [str(program.path), plan]
    planned = marks.filled(program.path.read_bytes(), _MARK, plan.encode())
    if not planned:
        why = "it is not a plain ELF or binary file, so it cannot be told which scenes to run"
        raise _not_started(program.toolchain, why)
    copy = program.path.with_name(f"planned{program.path.suffix or '.elf'}")
    scratch.unlink(copy)
    copy.write_bytes(planned)
    copy.chmod(0o700)
    return [word.replace(PROGRAM, str(copy)) for word in program.toolchain.run]


def _not_started(toolchain: Toolchain, why: str, printed: str = "") -> FindingsError:
    fact = f"the test program was built, but does not run: {why}."
    hint = (
        "The toolchain's `run` must start the program, and pass on all that it prints."
        if toolchain.run
        else "A compiler for another machine needs a toolchain with a `run` command."
    )
    hint, detail = f"{hint} {words.see('toolchains')}", words.last_lines(printed)
    finding = Finding(Kind.COULD_NOT_CHECK, fact, hint, detail=detail, code="program-not-started")
    return FindingsError(finding)
