"""Opens twins for `prove`, `hunt` and `calibrate`, one after the other."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.interpreters import Interpreters
from golden_guard.analysis.search.domain import with_the_largest
from golden_guard.freshness import imported
from golden_guard.freshness.frozen_twin import FrozenTwin, open_frozen_twins
from golden_guard.native import toolchain
from golden_guard.native.forkserver.server_builder import ServerBuilder
from golden_guard.native.toolchain import Toolchain
from golden_guard.results.result import Result, merge
from golden_guard.support import scratch
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.workers import Workers


def each(configs: Sequence[Path], work: Callable[[FrozenTwin], Result]) -> Result:
    try:
        own, notes = imported.with_python(configs)
    except FindingsError as error:
        return Result(findings=error.findings)
    problems, parts = Problems(), [Result(notes=notes)]
    for twin in open_frozen_twins(own, (), problems):
        with problems.about(twin.name):
            part = work(twin)
            findings = tuple(replace(finding, twin=twin.name) for finding in part.findings)
            parts.append(replace(part, findings=findings))
    name = toolchain.leg_name(part.name for part in parts if part.name)
    return merge([Result(findings=tuple(problems)), *parts], name)


def each_with_a_reference(
    configs: Sequence[Path], work: Callable[[FrozenTwin], Result], why: str
) -> Result:
    """Pass over the twins that have no reference, with a note. If all have none, fail."""

    def attempt(twin: FrozenTwin) -> Result:
        if twin.vectors.interface.has_reference:
            return work(twin)
        return Result(notes=(f"{twin.name} has no reference, {why}.",))

    result = each(configs, attempt)
    if result.findings or result.has_measures:
        return result
    hint = "`test` checks its properties, and `prove` shows what they catch."
    findings = (Finding(Kind.CONFIG, note, hint, code="no-reference") for note in result.notes)
    return Result(findings=tuple(findings))


def asked_for(twin: FrozenTwin, compilers: Sequence[str]) -> Toolchain:
    """Return the toolchain to use. If the user named any, one must run on this computer."""
    if compilers and all(toolchain.has_runner(name, twin.c.toolchains) for name in compilers):
        fact = f"this command runs the C in forks of one process, which {compilers[0]} cannot."
        hint = "Name a compiler for this computer too, or instead."
        raise FindingsError(Finding(Kind.CONFIG, fact, hint, code="toolchain-cannot-fork"))
    return on_this_computer(twin, compilers)


def to_repeat(finding: Finding, twin: FrozenTwin, command: str, compiler: str) -> Finding:
    options = ("--cc", compiler) if compiler != "cc" else ()
    return replace(finding, reproduce=twin.layout.command(command, *options))


def on_this_computer(twin: FrozenTwin, compilers: Sequence[str]) -> Toolchain:
    """Return the first toolchain that needs no emulator or board, or else the default."""
    c = twin.c
    names = [*toolchain.chosen(compilers, c.toolchains), *toolchain.chosen(())]
    name = next((name for name in names if not toolchain.has_runner(name, c.toolchains)), names[-1])
    return toolchain.find(name, c.toolchains, c.folder)


@contextmanager
def opened(
    twin: FrozenTwin, compiler: Toolchain, early: Interpreters | None = None
) -> Iterator[AnalysisContext]:
    """`early` are interpreters that have been started for some twin, which may be this one."""
    layout = twin.layout
    python = early if early and early.config == layout.config.path else Interpreters(layout)
    with closing(python), scratch.folder() as folder, Workers() as workers:
        roomy = with_the_largest(twin.vectors)
        builder = ServerBuilder(twin.c, roomy, compiler, folder, workers)
        yield AnalysisContext(
            twin.name,
            layout,
            twin.vectors,
            twin.vectors_id,
            builder,
            python.plain,
            python.measuring,
        )
