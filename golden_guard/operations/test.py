"""`test`: builds the C against the committed header, and runs the scenes."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from golden_guard import words
from golden_guard.checks import parity, stamps
from golden_guard.errors import Problems, Stop
from golden_guard.findings import Exit, Finding, Kind, verdict
from golden_guard.native import toolchain
from golden_guard.native.build import build
from golden_guard.native.execute import execute
from golden_guard.native.toolchain import Toolchain
from golden_guard.operations.stamps import stamped_vectors
from golden_guard.result import Result, Run
from golden_guard.twin.c_side import CSide
from golden_guard.twin.contract import contract_hash
from golden_guard.twin.discovery import twin_name
from golden_guard.twin.layout import Layout
from golden_guard.twin.load import load_c_side, open_twin
from golden_guard.vectors import envelope
from golden_guard.vectors.json_format import decode
from golden_guard.vectors.model import Vectors


@dataclass(frozen=True)
class _Subject:
    name: str
    layout: Layout
    vectors: Vectors
    c: CSide


def test(configs: Sequence[Path], compilers: Sequence[str], scenes: Sequence[str]) -> Result:
    problems = Problems()
    subjects, toolchains, runs = [], [], []
    for config in configs:
        with problems.about(name := twin_name(config)):
            subjects.append(_subject(name, Layout.read(config)))
    if not problems:
        _require_known(scenes, subjects)
    for name in compilers:
        with problems.collect():
            toolchains.append(toolchain.find(name))
    for subject in subjects:
        numbers = _selected(subject.vectors, scenes)
        for compiler in toolchains if numbers else ():
            run, findings = _run(subject, numbers, compiler)
            runs.append(run)
            problems.add(*(_placed(finding, subject, compiler) for finding in findings))
    return Result(findings=tuple(problems), runs=tuple(runs))


def _subject(name: str, layout: Layout) -> _Subject:
    try:
        sealed = stamped_vectors(layout)
    except Stop as stale:
        envelope.refuse_newer(layout.json)
        raise Stop(*_explained(stale, layout)) from None
    with stamps.blaming_the_json(layout):
        vectors = decode(sealed)
    return _Subject(name, layout, vectors, load_c_side(layout, vectors.constants))


def _explained(stale: Stop, layout: Layout) -> Sequence[Finding]:
    """Stale stamps are what a broken config looks like too, so see whether it still loads."""
    try:
        with open_twin(layout) as twin, stamps.blaming_the_json(layout):
            sealed = envelope.read(layout.json)
            edited = stamps.changed_sources(layout, sealed, contract_hash(twin.constants))
            return [*edited, *stamps.changed_generated(layout, sealed)] or stale.findings
    except Stop as stop:
        return stop.findings if verdict(stop.findings) is Exit.USAGE else stale.findings


def _selected(vectors: Vectors, wanted: Sequence[str]) -> list[int]:
    """A built-in scene may be named without its set."""
    numbers = {scene.name: number for number, scene in enumerate(vectors.scenes)}
    short = [name for name in wanted if name not in numbers]
    return [
        number
        for name, number in numbers.items()
        if not wanted or name in wanted or name.rpartition("/")[2] in short
    ]


def _require_known(wanted: Sequence[str], subjects: Sequence[_Subject]) -> None:
    known = [scene.name for subject in subjects for scene in subject.vectors.scenes]
    unknown = [n for n in wanted if not any(_selected(s.vectors, [n]) for s in subjects)]
    if unknown:
        facts = (f'there is no scene "{name}".{words.suggest(name, known)}' for name in unknown)
        raise Stop(*(Finding(Kind.CONFIG, fact) for fact in facts))


def _run(subject: _Subject, numbers: list[int], compiler: Toolchain) -> tuple[Run, list[Finding]]:
    vectors, c = subject.vectors, subject.c
    run = Run(subject.name, compiler.name, compiler.compiler, ())
    try:
        with tempfile.TemporaryDirectory(prefix="golden-guard-") as folder:
            program = build(c, vectors, subject.layout.header, compiler, Path(folder))
            transcript = execute(program, numbers, c)
    except Stop as stop:
        return run, list(stop.findings)
    outcomes, findings = [], list(parity.judge_program(transcript, vectors))
    for number in numbers:
        scene, reading = vectors.scenes[number], transcript.readings[number]
        outcome, finding = parity.judge_scene(scene, reading, vectors, c.spec.timeout)
        outcomes.append(outcome)
        findings += [replace(finding, scene=scene.name)] if finding else []
    return replace(run, scenes=tuple(outcomes)), findings


def _placed(finding: Finding, subject: _Subject, compiler: Toolchain) -> Finding:
    scene = ("--scene", finding.scene) if finding.scene else ()
    command = subject.layout.command("test", "--cc", compiler.name, *scene)
    return replace(finding, twin=subject.name, toolchain=compiler.name, reproduce=command)
