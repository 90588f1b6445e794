"""`test`: builds the C against the committed header, and runs the scenes."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from golden_guard.freshness.frozen_twin import FrozenTwin, open_frozen_twins, selected
from golden_guard.native import avr, fusing, int_width, toolchain
from golden_guard.native.build import unsigned_char
from golden_guard.native.build.command_lines import CommandLines
from golden_guard.native.build.driver import build
from golden_guard.native.harness import harness_files, long_arrays
from golden_guard.native.harness.execute import Program, execute
from golden_guard.native.harness.protocol import Transcript
from golden_guard.native.project import machine, resolving
from golden_guard.native.toolchain import Toolchain
from golden_guard.results.result import UNSIGNED_CHAR, Result, Run, merge
from golden_guard.support import scratch
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.frozen import frozen
from golden_guard.support.workers import Workers, result_of
from golden_guard.verdict import dump, exhibits, runs, source_location
from golden_guard.verdict.diagnosis import builds

_Outcome = tuple[Result, list[Transcript]]


@frozen
class _Job:
    twin: FrozenTwin
    numbers: list[int]
    toolchain: Toolchain

    @property
    def lane(self) -> str:
        """Jobs of one lane run in turn, since they may share a board, or a file of the user's."""
        return self.toolchain.name.removesuffix(UNSIGNED_CHAR)


def test(
    configs: Sequence[Path],
    compilers: Sequence[str],
    scenes: Sequence[str],
    dump_file: Path | None,
) -> Result:
    problems = Problems()
    jobs, names, notes = [], [], list[str]()
    for twin in open_frozen_twins(configs, scenes, problems):
        c, numbers = twin.c, selected(twin.vectors, scenes)
        found = []
        for name in toolchain.chosen(compilers, c.toolchains) if numbers else ():
            names.append(name)
            with problems.collect():
                found.append(toolchain.find(name, c.toolchains, c.folder))
        if numbers and not (compilers or dump_file):
            matching, skipped = machine.beside(c, found)
            found += matching
            notes += skipped
        notes += c.build.notes if c.build else ()
        if extra := unsigned_char.extra_toolchain(c, found):
            found.append(extra)
        jobs += [_Job(twin, numbers, each) for each in found]
    if dump_file and len({(job.twin.name, job.lane) for job in jobs}) > 1:
        fact, hint = "`--dump` is for one twin on one toolchain.", "Give its PATH, and one `--cc`."
        raise FindingsError(Finding(Kind.CONFIG, fact, hint, code="dump-ambiguous"))
    parts, outcomes = [Result(findings=tuple(problems), notes=tuple(notes))], _in_parallel(jobs)
    if dump_file and jobs and (arrays := dump.arrays(outcomes[0][1], jobs[0].twin.vectors)):
        dump.write(dump_file, arrays)
    for job, (part, _) in zip(jobs, outcomes, strict=True):
        untested = tuple(_placed(finding, job) for finding in job.twin.untested)
        parts.append(replace(part, findings=(*part.findings, *untested)))
    return builds.explained(merge(parts, toolchain.leg_name(names)))


def run_all_scenes(twin: FrozenTwin, toolchains: Sequence[Toolchain]) -> list[_Outcome]:
    """Run all the twin's scenes on each toolchain, and return what each gave."""
    every = selected(twin.vectors, ())
    return _in_parallel([_Job(twin, every, each) for each in toolchains])


def run_scene(twin: FrozenTwin, number: int, compiler: Toolchain) -> Result:
    ((result, _),) = _in_parallel([_Job(twin, [number], compiler)])
    return result


def built(twin: FrozenTwin, compiler: Toolchain) -> Result:
    """Build as `test` does, and run no scene."""
    ((result, _),) = _in_parallel([_Job(twin, [], compiler)])
    return result


def _in_parallel(jobs: Sequence[_Job]) -> list[_Outcome]:
    """Run the lanes in parallel."""
    with Workers() as compilers, ExitStack() as cleanup:
        lanes = {
            name: cleanup.enter_context(Workers(1, compilers.cancelled))
            for name in {job.lane for job in jobs}
        }
        started = [lanes[job.lane].submit(_run, job, compilers) for job in jobs]
        return [result_of(future) for future in started]


def _run(job: _Job, compilers: Workers) -> _Outcome:
    twin, vectors, c = job.twin, job.twin.vectors, job.twin.c
    run = Run(twin.name, job.toolchain.name, job.toolchain.compiler, (), fuses=job.toolchain.fuses)
    every, transcripts = range(len(vectors.scenes)), []
    try:
        c = resolving.on(c, vectors, job.toolchain)
        header = avr.vectors_header(vectors) if job.toolchain.is_the_emulated_avr else twin.header
        files = harness_files.files(c, vectors, every, header, twin.vectors_id)
        apart = None if job.toolchain.run else long_arrays.set_apart(vectors, header)
        with scratch.folder() as folder:
            path = build(c, job.toolchain, files, folder, compilers, apart)
            program = Program(path, len(every), len(vectors.interface.inputs), c, job.toolchain)
            refusals = [number for number in every if vectors.scenes[number].refuses]
            transcripts = execute(program, job.numbers, refusals, compilers.cancelled)
        run, findings = runs.judge(run, [transcripts], job.numbers, vectors, c)
    except FindingsError as error:
        findings = list(error.findings)
    flags = CommandLines(c, job.toolchain, "").code_flags
    if run.extents and not run.fuses:
        run = replace(run, fuses=fusing.is_done_by(job.toolchain, flags, c.folder))
    if run.scenes and job.toolchain.run:
        run = replace(run, int_bits=int_width.of(job.toolchain, c.spec.flags, c.folder))
    placed = tuple(_placed(f, job) for f in source_location.placed(findings, c, vectors.interface))
    kept = exhibits.of(run, transcripts, vectors)
    return Result(findings=placed, runs=(run,), exhibits=kept), transcripts


def _placed(finding: Finding, job: _Job) -> Finding:
    """Return the finding with its twin, its toolchain and the command that reproduces it."""
    name, layout = job.toolchain.name, job.twin.layout
    failed_in = finding.scenes[0] if finding.scenes else finding.scene
    # State shows only after the other scenes.
    fails_alone = failed_in in job.twin.vectors.by_name and finding.kind is not Kind.STATE
    scene = ("--scene", str(failed_in)) if fails_alone else ()
    return replace(
        finding,
        twin=job.twin.name,
        toolchain=name,
        detail=finding.detail.replace(f"{layout.folder}{os.sep}", ""),
        reproduce=layout.command("test", "--cc", name, *scene),
    )
