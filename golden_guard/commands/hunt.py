"""`hunt`: searches for inputs on which the Python and the C disagree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from golden_guard.analysis import per_twin
from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.hunting import Hunter
from golden_guard.analysis.interpreters import Interpreters
from golden_guard.analysis.saving import Destination
from golden_guard.commands import test
from golden_guard.freshness.frozen_twin import FrozenTwin
from golden_guard.results.measures import Hunt
from golden_guard.results.result import Result
from golden_guard.support import progress, words
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.workers import result_of

LEAST_INPUTS = 50  # finding no difference only means something after this many that could show one


def hunt(
    configs: Sequence[Path],
    compilers: Sequence[str],
    seconds: float,
    save: Path | None,
    early: Interpreters | None,
) -> Result:
    destination = Destination.of(save, configs) if save else None

    def work(twin: FrozenTwin) -> Result:
        chosen = per_twin.asked_for(twin, compilers)
        with per_twin.opened(twin, chosen, early) as context:
            # The search's own build is lenient, since it is also the one that compiles mutants.
            if (built := test.built(twin, chosen)).findings:
                return replace(built, name=chosen.name)
            hunter = _hunted(context, seconds)
            notes = context.interpreter.undo_writes()
        summary = Hunt(
            twin=twin.name,
            toolchain=chosen.name,
            compiler=chosen.compiler,
            inputs=hunter.tried,
            ill_conditioned=hunter.ill_conditioned,
            known=hunter.known,
            unanswered=hunter.unanswered,
            excuse=context.oracle.excuse,
        )
        findings = [per_twin.to_repeat(f, twin, "hunt", chosen.name) for _, f in hunter.found]
        if not findings and (too_few := _too_few(summary)):
            return Result(chosen.name, (too_few,), notes=tuple(notes))
        if destination:
            notes += destination.add(hunter.scenes, twin)
        return Result(chosen.name, tuple(findings), notes=tuple(notes), hunts=(summary,))

    return per_twin.each_with_a_reference(configs, work, "so the C has nothing to disagree with")


def _hunted(context: AnalysisContext, seconds: float) -> Hunter:
    builder, stream = context.builder, context.candidates()
    compiling = builder.workers.beside(builder.build, {})
    first = list(islice(stream, 1))
    with progress.working(f"compiling with {context.toolchain.name}"):
        program = result_of(compiling)
    hunter = Hunter(
        program, builder.case_layout(0), context.vectors, context.domain, context.oracle
    )
    # A library may load or compile itself at its first call, which is no part of the search.
    with progress.working("warming up the reference"):
        hunter.consider(first)
    hunter.hunt(stream, seconds)
    return hunter


def _too_few(hunt: Hunt) -> Finding | None:
    judged = hunt.inputs - hunt.ill_conditioned - hunt.known
    if judged >= LEAST_INPUTS:
        return None
    fact = f"only {words.count(judged, 'input')} could be judged, and a pass takes {LEAST_INPUTS}."
    hint = "Give it more `--seconds`."
    if hunt.unanswered:
        fact += f" The reference gave no answer to {hunt.unanswered:,} more."
        hint = "Declare each input's `range`, or give it more `--seconds`."
    return Finding(Kind.COULD_NOT_CHECK, fact, hint, detail=hunt.excuse, code="too-few-inputs")
