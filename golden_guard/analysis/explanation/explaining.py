"""Runs the searches for a failure's cause within a time, and sums up what they found."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.explanation import closeness
from golden_guard.analysis.explanation.c_fix import CFixSearch
from golden_guard.analysis.explanation.c_numbers import KnownNumbers
from golden_guard.analysis.explanation.other_builds import OtherBuild
from golden_guard.analysis.explanation.python_like import PythonLikeSearch
from golden_guard.analysis.tracing import alignment
from golden_guard.reference.edited import EditedReference
from golden_guard.reference.launch import Interpreter
from golden_guard.results.measures import Explanation, Stage, Suspect
from golden_guard.support import progress
from golden_guard.support.deadline import Deadline, set_after
from golden_guard.support.errors import FindingsError
from golden_guard.support.processes import Cancelled
from golden_guard.support.workers import Workers, await_all, result_of
from golden_guard.vectors.model import FrozenScene

MOST_SUSPECTS = 3


def explain(
    context: AnalysisContext, failed: Collection[str], others: Sequence[OtherBuild], seconds: float
) -> Explanation:
    """`failed` names the scenes that the C fails."""
    context = replace(context, deadline=Deadline.after(seconds))
    search, obstacle = _Search(context, failed, others), ""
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
    def __init__(
        self, context: AnalysisContext, failed: Collection[str], others: Sequence[OtherBuild]
    ) -> None:
        self._context, self._others, self._is_rounding = context, others, False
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
            self._c = c = CFixSearch(context, failed, passed, known, self._others)
            self._python = python = PythonLikeSearch(context, failed, passed, reference, survey)
            c.require_a_failure()
            compiling = beside.submit(c.compile_mutants)
            python.run_likely(deadline.share(0.25))
            self._trace(reference, interpreter, python.sources)
            await_all([loading])
            result_of(compiling)
            self._is_rounding = all(map(self._rounding_covers, failed))
            c.run_likely(python.replaced, self._alignment.c_suspects)
            if not c.fix:
                known_before = python.sources
                python.run_further(deadline.share(0.3), self._alignment.python_suspects[:1])
                if python.sources != known_before:
                    self._trace(reference, interpreter, python.sources)
                c.run_further(deadline)

    def _trace(
        self, reference: EditedReference, interpreter: Interpreter, edits: Mapping[Path, str]
    ) -> None:
        """Traces name suspects in correct C too, so neither a crash nor rounding is worth one."""
        reference.edit({})
        scene = alignment.best_scene(self._failed)
        got = closeness.given_on(self._context.builder, scene)
        if got is not None and not closeness.agrees_to_five_digits(got, scene):
            with progress.working("tracing both sides"):
                self._alignment = alignment.align(self._context, scene, interpreter, edits)
            self._traced = scene.name

    def _rounding_covers(self, scene: FrozenScene) -> bool:
        got = closeness.given_on(self._context.builder, scene)
        if got is None or not closeness.agrees_to_five_digits(got, scene):
            return False
        shaped = {name: got[name].reshape(values.shape) for name, values in scene.expected.items()}
        outputs = self._context.vectors.interface.outputs
        is_off = not all(
            scene.rule(o).passes(shaped[o.name], scene.expected[o.name]) for o in outputs
        )
        return is_off and self._context.oracle.explains(scene, shaped, doubt=1)

    def _stages(self) -> tuple[Stage, ...]:
        """Return the traced stages, unless what has been verified speaks against them."""
        traced, c, python = self._alignment, self._c, self._python
        if python and python.like:
            edited = python.like.file, python.like.line
            agreeing = {(s.python.file, s.python.line) for s in traced.stages if s.agrees}
            return () if edited in agreeing else traced.stages
        lines = {(each.file, each.line) for each in traced.c_suspects[:1]}
        is_elsewhere = c and c.fixed and lines.isdisjoint((s.file, s.line) for s in c.fixed)
        return () if is_elsewhere else traced.stages

    def explanation(self, obstacle: str) -> Explanation:
        c, python, context, traced = self._c, self._python, self._context, self._alignment
        if not obstacle and context.deadline.is_past and not (c and c.fix):
            obstacle = "its time ran out. Give `golden-guard explain` more `--seconds`."
        in_python = [*(python.suspects if python else ()), *traced.python_suspects]
        stages = self._stages()
        return Explanation(
            twin=context.name,
            toolchain=context.toolchain.name,
            c_fix=c.fix if c else None,
            python_like=python.like if python else None,
            c_suspects=_first_lines(self._c_suspects(c) if c else ()),
            python_suspects=_first_lines(in_python),
            obstacle=obstacle,
            stages=stages,
            scene=self._traced if stages else "",
            is_rounding=self._is_rounding,
        )

    def _c_suspects(self, c: CFixSearch) -> Iterator[Suspect]:
        """Yield the lines by the strength of what points at them."""
        yield from c.fixed
        yield from c.passing
        yield from self._alignment.c_suspects[:1]
        yield from c.helping[:1]
        yield from self._alignment.c_suspects
        yield from c.helping
        if not (c.fix or self._is_rounding):
            yield from c.resembling


def _first_lines(suspects: Iterable[Suspect]) -> tuple[Suspect, ...]:
    by_line: dict[tuple[str, int], Suspect] = {}
    for each in suspects:
        by_line.setdefault((each.file, each.line), each)
    return tuple(by_line.values())[:MOST_SUSPECTS]
