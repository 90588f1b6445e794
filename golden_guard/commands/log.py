"""`test --log`: judges what an exported test printed, wherever it ran."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from golden_guard.freshness.frozen_twin import Subject, open_subjects, selected
from golden_guard.native.harness import protocol
from golden_guard.native.harness.protocol import Listener, Transcript
from golden_guard.results.result import Result, Run, merge
from golden_guard.support import words
from golden_guard.support.errors import Problems, Stop
from golden_guard.support.files import shown
from golden_guard.support.findings import Kind, Place
from golden_guard.verdict import runs, source_location

TOOLCHAIN = "log"


def judge_log(configs: Sequence[Path], log: Path, scenes: Sequence[str]) -> Result:
    problems, place = Problems(), Place(shown(log))
    subjects = open_subjects(configs, scenes, problems)
    problems.stop_if_any()
    transcripts = _read(log, place)
    if not {t.vectors_id for t in transcripts} & {s.vectors_id for s in subjects}:
        fact = "this log comes from other vectors than the ones here."
        hint = "Run `golden-guard export` again, rebuild the firmware, and capture a new log."
        raise Stop(place.finding(fact, hint, Kind.STALE))
    wanted = [subject for subject in subjects if selected(subject.vectors, scenes)]
    return merge(_judge(subject, transcripts, scenes, log) for subject in wanted)


def _read(log: Path, place: Place) -> list[Transcript]:
    listener = Listener(key=0)
    with open(log, "rb") as file:
        for data in iter(partial(file.read, 2**20), b""):
            listener.feed(data.replace(b"\0", b""))  # a serial line adds them, and so does UTF-16
    listener.fall_silent()
    if not listener.transcripts:
        fact = "no run of an exported test starts in this log."
        hint = f"Capture it from the line `gg begin` on, unchanged. {words.see('export')}"
        raise Stop(place.finding(fact, hint, Kind.COULD_NOT_CHECK))
    if any(transcript.version != protocol.VERSION for transcript in listener.transcripts):
        fact = "this log comes from a newer golden-guard's harness."
        raise Stop(place.finding(fact, "Upgrade golden-guard.", Kind.COULD_NOT_CHECK))
    return listener.transcripts


def _judge(
    subject: Subject, transcripts: Sequence[Transcript], scenes: Sequence[str], log: Path
) -> Result:
    own = [t for t in transcripts if t.vectors_id == subject.vectors_id]
    if not own:
        fact = f"this log holds no run of {subject.name}."
        hint = "Name the config whose test it is, as in `golden-guard test PATH --log FILE`."
        finding = Place(shown(log)).finding(fact, hint, Kind.COULD_NOT_CHECK)
        return Result(findings=(replace(finding, twin=subject.name),))
    numbers = selected(subject.vectors, scenes)
    compiler = words.printable(own[0].text("compiler")) or "an unknown compiler"
    run = Run(subject.name, TOOLCHAIN, compiler, ())
    try:
        run, findings = runs.judge(run, [[t] for t in own], numbers, subject.vectors, subject.c)
    except Stop as stop:
        findings = list(stop.findings)
    findings += subject.untested
    again = subject.layout.command("test", "--log", shown(log))
    findings = source_location.placed(findings, subject.c, subject.vectors.interface)
    placed = (replace(f, twin=subject.name, toolchain=TOOLCHAIN, reproduce=again) for f in findings)
    return Result(findings=tuple(placed), runs=(run,))
