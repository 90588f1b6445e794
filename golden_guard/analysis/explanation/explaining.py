"""Runs the searches for a failure's cause within a time, and sums up what they found."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.explanation import closeness
from golden_guard.analysis.explanation.c_fix import CFixSearch
from golden_guard.analysis.explanation.c_numbers import KnownNumbers
from golden_guard.analysis.explanation.python_like import PythonLikeSearch
from golden_guard.analysis.tracing import alignment
from golden_guard.reference.edited import EditedReference
from golden_guard.reference.launch import Interpreter
from golden_guard.results.measures import Explanation, Suspect
from golden_guard.support import progress
from golden_guard.support.deadline import Deadline, set_after
from golden_guard.support.errors import FindingsError
from golden_guard.support.processes import Cancelled
from golden_guard.support.workers import Workers, await_all, result_of

MOST_SUSPECTS = 3


def explain(context: AnalysisContext, failed: Collection[str], seconds: float) -> Explanation:
    """`failed` names the scenes that the C fails."""
    search, obstacle = _Search(replace(context, deadline=Deadline.after(seconds)), failed), ""
    cancelled = context.builder.workers.cancelled, context.interpreter.cancelled
    try:
        with set_after(seconds, *cancelled), suppress(Cancelled):
            search.run()
    except FindingsError as error:
        obstacle = error.findings[0].message
    except Exception as error:  # The test's verdict stands, whatever becomes of the search.
        obstacle = f"golden-guard failed, through a fault of its own ({error!r}). Please report it."
    context.interpreter.cancelled.clear()  # What the reference wrote is still to be put back.
    return search.explanation(obstacle)


class _Search:
    def __init__(self, context: AnalysisContext, failed: Collection[str]) -> None:
        self._context = context
        usable = [s for s in context.vectors.scenes if not s.criteria.known_difference]
        self._failed = closeness.telling_first([s for s in usable if s.name in failed])
        self._passed = [scene for scene in usable if scene.name not in failed]
        self._c: CFixSearch | None = None
        self._python: PythonLikeSearch | None = None
        self._alignment, self._traced = alignment.Alignment(), ""

    def run(self) -> None:
        """Try what is quick on both sides, before what is slow on either."""
        context, deadline = self._context, self._context.deadline
        failed, passed, cancelled = self._failed, self._passed, context.builder.workers.cancelled
        with context.interpreter.another() as interpreter, Workers(2, cancelled) as beside:
            interpreter.start_early()
            usual = next((s for s in (*failed, *passed) if not s.refuses), failed[0])
            unedited = context.oracle.reference
            reference = EditedReference(unedited, interpreter, usual.inputs, usual.lengths)
            # The process that measures rounding loads its libraries on another core meanwhile.
            loading = beside.submit(context.oracle.meter.decisions, usual.inputs, usual.lengths)
            survey = reference.survey()
            known = KnownNumbers(context.python_literals, survey.arrays)
            self._c = c = CFixSearch(context, failed, passed, known)
            self._python = python = PythonLikeSearch(context, failed, passed, reference, survey)
            c.require_a_failure()
            compiling = beside.submit(c.compile_mutants)
            python.run_likely(deadline.share(0.25))
            reference.edit({})
            self._trace(interpreter, python.sources)
            await_all([loading])
            result_of(compiling)
            c.run_likely(python.replaced, self._alignment.c_suspects)
            if not c.fix:
                known_before = python.sources
                python.run_further(deadline.share(0.3), self._alignment.python_suspects[:1])
                if python.sources != known_before:
                    reference.edit({})
                    self._trace(interpreter, python.sources)
                c.run_further(deadline)

    def _trace(self, interpreter: Interpreter, edits: Mapping[Path, str]) -> None:
        """Traces name suspects in correct C too, so rounding alone is not worth one."""
        scene = alignment.best_scene(self._failed)
        if not closeness.differs_only_by_rounding(self._context.builder, scene):
            with progress.working("tracing both sides"):
                self._alignment = alignment.align(self._context, scene, interpreter, edits)
            self._traced = scene.name

    def explanation(self, obstacle: str) -> Explanation:
        c, python, context, traced = self._c, self._python, self._context, self._alignment
        if not obstacle and context.deadline.is_past and not (c and c.fix):
            obstacle = "its time ran out."
        in_python = [*(python.suspects if python else ()), *traced.python_suspects]
        return Explanation(
            twin=context.name,
            toolchain=context.toolchain.name,
            c_fix=c.fix if c else None,
            python_like=python.like if python else None,
            c_suspects=_first_lines(self._c_suspects(c) if c else ()),
            python_suspects=_first_lines(in_python),
            obstacle=obstacle,
            stages=traced.stages,
            scene=self._traced if traced.stages else "",
        )

    def _c_suspects(self, c: CFixSearch) -> Iterator[Suspect]:
        """Yield the lines by the strength of what points at them."""
        yield from c.fixed
        yield from c.passing
        yield from self._alignment.c_suspects[:1]
        yield from c.helping[:1]
        yield from self._alignment.c_suspects
        yield from c.helping
        if not c.fix:
            yield from c.resembling


def _first_lines(suspects: Iterable[Suspect]) -> tuple[Suspect, ...]:
    by_line: dict[tuple[str, int], Suspect] = {}
    for each in suspects:
        by_line.setdefault((each.file, each.line), each)
    return tuple(by_line.values())[:MOST_SUSPECTS]
