"""Opens twins for `prove`, `hunt` and `calibrate`, one after the other."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from golden_guard.analysis.context import Study
from golden_guard.analysis.search.domain import with_the_largest
from golden_guard.freshness.frozen_twin import Subject, open_subjects
from golden_guard.native import toolchain
from golden_guard.native.forkserver.server_builder import Workshop
from golden_guard.native.toolchain import Toolchain
from golden_guard.reference.launch import Interpreter
from golden_guard.results.result import Result, merge
from golden_guard.support.errors import Problems, Stop
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.workers import Workers


def each(configs: Sequence[Path], work: Callable[[Subject], Result]) -> Result:
    problems, parts = Problems(), []
    for subject in open_subjects(configs, (), problems):
        with problems.about(subject.name):
            part = work(subject)
            findings = tuple(replace(finding, twin=subject.name) for finding in part.findings)
            parts.append(replace(part, findings=findings))
    name = toolchain.leg_name(part.name for part in parts if part.name)
    return merge([Result(findings=tuple(problems)), *parts], name)


def each_with_a_reference(
    configs: Sequence[Path], work: Callable[[Subject], Result], why: str
) -> Result:
    """The others are passed over with a note. If that is all of them, it is no pass."""

    def attempt(subject: Subject) -> Result:
        if subject.vectors.interface.has_reference:
            return work(subject)
        return Result(notes=(f"{subject.name} has no reference, {why}.",))

    result = each(configs, attempt)
    if result.findings or result.has_measures:
        return result
    hint = "`test` checks its properties, and `prove` shows what they catch."
    return Result(findings=tuple(Finding(Kind.CONFIG, note, hint) for note in result.notes))


def asked_for(subject: Subject, compilers: Sequence[str]) -> Toolchain:
    """Of those that the user has named, one must do."""
    if compilers and all(toolchain.has_runner(name, subject.c.toolchains) for name in compilers):
        fact = f"`prove` and `hunt` run the C in forks of one process, which {compilers[0]} cannot."
        raise Stop(Finding(Kind.CONFIG, fact, "Name a compiler for this computer too, or instead."))
    return on_this_computer(subject, compilers)


def to_repeat(finding: Finding, subject: Subject, command: str, compiler: str) -> Finding:
    options = ("--cc", compiler) if compiler != "cc" else ()
    return replace(finding, reproduce=subject.layout.command(command, *options))


def on_this_computer(subject: Subject, compilers: Sequence[str]) -> Toolchain:
    """The first that needs no emulator or board. Failing that, the default compiler."""
    c = subject.c
    names = [*toolchain.chosen(compilers, c.toolchains), *toolchain.chosen(())]
    name = next((name for name in names if not toolchain.has_runner(name, c.toolchains)), names[-1])
    return toolchain.find(name, c.toolchains, c.folder)


@contextmanager
def opened(subject: Subject, compiler: Toolchain) -> Iterator[Study]:
    layout = subject.layout
    with (
        closing(Interpreter(layout.folder, layout.root, layout.python)) as interpreter,
        tempfile.TemporaryDirectory(prefix="golden-guard-") as folder,
        Workers() as workers,
    ):
        interpreter.start_early()
        roomy = with_the_largest(subject.vectors)
        workshop = Workshop(subject.c, roomy, compiler, Path(folder), workers)
        about = subject.name, layout, subject.vectors, subject.vectors_id
        yield Study(*about, workshop, interpreter)
