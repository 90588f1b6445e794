"""Runs the searches for a failure's cause within a time, and sums up what they found."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.explanation import closeness
from golden_guard.analysis.explanation.c_fix import CFixSearch
from golden_guard.analysis.explanation.c_numbers import KnownNumbers
from golden_guard.analysis.explanation.python_like import PythonLikeSearch
from golden_guard.reference.edited import EditedReference
from golden_guard.results.measures import Edit, Explanation, Step, Suspect
from golden_guard.support.deadline import Deadline, set_after
from golden_guard.support.errors import FindingsError
from golden_guard.support.processes import Cancelled

MOST_SUSPECTS = 3


def explain(context: AnalysisContext, failed: Collection[str], seconds: float) -> Explanation:
    """`failed` names the scenes that the C fails."""
    search, obstacle = _Search(replace(context, deadline=Deadline.after(seconds)), failed), ""
    try:
        with set_after(seconds, context.builder.workers.cancelled), suppress(Cancelled):
            search.run()
    except FindingsError as error:
        obstacle = error.findings[0].message
    return search.explanation(obstacle)


class _Search:
    def __init__(self, context: AnalysisContext, failed: Collection[str]) -> None:
        self._context = context
        usable = [s for s in context.vectors.scenes if not s.criteria.known_difference]
        self._failed = closeness.telling_first([s for s in usable if s.name in failed])
        self._passed = [scene for scene in usable if scene.name not in failed]
        self._c: CFixSearch | None = None
        self._python: PythonLikeSearch | None = None

    def run(self) -> None:
        """Try what is quick on both sides, before what is slow on either."""
        context, deadline = self._context, self._context.deadline
        failed, passed = self._failed, self._passed
        with context.interpreter.another() as interpreter:
            interpreter.start_early()
            usual = next((s for s in (*failed, *passed) if not s.refuses), failed[0])
            unedited = context.oracle.reference
            reference = EditedReference(unedited, interpreter, usual.inputs, usual.lengths)
            survey = reference.survey()
            known = KnownNumbers(context.python_literals, survey.arrays)
            self._c = c = CFixSearch(context, failed, passed, known)
            self._python = python = PythonLikeSearch(context, failed, passed, reference, survey)
            python.run_likely(deadline.share(0.25))
            c.run_likely(python.replaced)
            if not c.fix:
                python.run_further(deadline.share(0.3))
                c.run_further(deadline)

    def explanation(self, obstacle: str) -> Explanation:
        c, python, context = self._c, self._python, self._context
        if not obstacle and context.deadline.is_past and not (c and c.fix):
            obstacle = "its time ran out."
        in_c = []
        if c:
            steps: tuple[Edit | Step, ...] = (c.fix, *c.fix.also) if c.fix else ()
            in_c = [*(Suspect(step.file, step.line) for step in steps), *c.passing, *c.helping]
            in_c += sorted(c.resembling, key=lambda each: -c.resembling[each])
        return Explanation(
            twin=context.name,
            toolchain=context.toolchain.name,
            c_fix=c.fix if c else None,
            python_like=python.like if python else None,
            c_suspects=_first_lines(in_c),
            python_suspects=_first_lines(python.suspects if python else ()),
            obstacle=obstacle,
        )


def _first_lines(suspects: Iterable[Suspect]) -> tuple[Suspect, ...]:
    by_line: dict[tuple[str, int], Suspect] = {}
    for each in suspects:
        by_line.setdefault((each.file, each.line), each)
    return tuple(by_line.values())[:MOST_SUSPECTS]
