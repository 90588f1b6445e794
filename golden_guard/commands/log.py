"""`test --log`: judges what an exported test printed, wherever it ran."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from golden_guard.freshness.frozen_twin import FrozenTwin, open_frozen_twins, selected
from golden_guard.native.harness import protocol
from golden_guard.native.harness.protocol import RecordReader, Transcript
from golden_guard.results.result import Result, Run, merge
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import display_path
from golden_guard.support.findings import Kind, Place
from golden_guard.verdict import exhibits, runs, source_location

TOOLCHAIN = "log"


def judge_log(configs: Sequence[Path], log: Path, scenes: Sequence[str]) -> Result:
    problems, place = Problems(), Place(display_path(log))
    twins = open_frozen_twins(configs, scenes, problems)
    problems.raise_if_any()
    transcripts = _read(log, place)
    if not {t.vectors_id for t in transcripts} & {twin.vectors_id for twin in twins}:
        fact = "this log comes from other vectors than the ones here."
        hint = "Run `golden-guard export` again, rebuild the firmware, and capture a new log."
        raise FindingsError(place.finding(fact, hint, Kind.STALE, code="log-stale"))
    wanted = [twin for twin in twins if selected(twin.vectors, scenes)]
    return merge(_judge(twin, transcripts, scenes, log) for twin in wanted)


def _read(log: Path, place: Place) -> list[Transcript]:
    reader = RecordReader(key=0)
    with open(log, "rb") as file:
        for data in iter(partial(file.read, 2**20), b""):
            reader.feed(data.replace(b"\0", b""))  # a serial line adds them, and so does UTF-16
    reader.fall_silent()
    if not reader.transcripts:
        fact = "no run of an exported test starts in this log."
        hint = f"Capture it from the line `gg begin` on, unchanged. {words.see('export')}"
        raise FindingsError(place.finding(fact, hint, Kind.COULD_NOT_CHECK, code="log-empty"))
    if any(transcript.version != protocol.VERSION for transcript in reader.transcripts):
        fact, hint = "this log comes from a newer golden-guard's harness.", "Upgrade golden-guard."
        raise FindingsError(place.finding(fact, hint, Kind.COULD_NOT_CHECK, code="log-too-new"))
    return reader.transcripts


def _judge(
    twin: FrozenTwin, transcripts: Sequence[Transcript], scenes: Sequence[str], log: Path
) -> Result:
    own = [t for t in transcripts if t.vectors_id == twin.vectors_id]
    if not own:
        fact = f"this log holds no run of {twin.name}."
        hint = "Name the config whose test it is, as in `golden-guard test PATH --log FILE`."
        place = Place(display_path(log))
        finding = place.finding(fact, hint, Kind.COULD_NOT_CHECK, code="log-lacks-twin")
        return Result(findings=(replace(finding, twin=twin.name),))
    numbers = selected(twin.vectors, scenes)
    compiler = words.printable(own[0].text("compiler")) or "an unknown compiler"
    run = Run(twin.name, TOOLCHAIN, compiler, ())
    try:
        run, findings = runs.judge(run, [[t] for t in own], numbers, twin.vectors, twin.c)
    except FindingsError as error:
        findings = list(error.findings)
    findings += twin.untested
    again = twin.layout.command("test", "--log", display_path(log))
    findings = source_location.placed(findings, twin.c, twin.vectors.interface)
    placed = (replace(f, twin=twin.name, toolchain=TOOLCHAIN, reproduce=again) for f in findings)
    kept = exhibits.of(run, own, twin.vectors)
    return Result(findings=tuple(placed), runs=(run,), exhibits=kept)
