"""Puts a twin's noise and its mutants' effects on the scale of its tolerance."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from golden_guard.analysis.calibration import suggestion, tolerance_warnings
from golden_guard.analysis.calibration.error_tables import ErrorTable
from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import MutantRunner
from golden_guard.model.dtypes import Array
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.fork_server import BatchResult
from golden_guard.results.measures import Band, Calibration, Mistake
from golden_guard.support import progress
from golden_guard.support.files import display_path
from golden_guard.support.workers import result_of
from golden_guard.vectors.model import FrozenScene

Outputs = Sequence[Mapping[str, Array]]  # by scene

_Effects = dict[tuple[str, str], float]  # by output and group

_NOT_ROUNDING = "The C is further off than rounding explains, so no tolerance is suggested."


def measured(scene: FrozenScene) -> bool:
    return not (scene.refuses or scene.criteria.known_difference)


def calibrate(
    context: AnalysisContext, builds: Mapping[str, Outputs], with_mutants: bool
) -> Calibration:
    scenes = list(filter(measured, context.vectors.scenes))
    compiling = context.builder.workers.beside(_compiled, context) if with_mutants else None
    roundings = list(map(context.oracle.rounding, progress.each("measuring the rounding", scenes)))
    outputs = context.vectors.interface.outputs
    tables = [ErrorTable(output, scenes, [*builds.values()], roundings) for output in outputs]
    tables = [table for table in tables if table.expected.size]
    effects = _effects(*result_of(compiling), tables) if compiling else {}
    warnings = [warning for table in tables for warning in tolerance_warnings.about(table)]
    is_rounding = all(map(suggestion.is_rounding, tables))
    overall = {mutant: max(by_group.values()) for mutant, by_group in effects.items()}
    return Calibration(
        twin=context.name,
        toolchains=tuple(builds),
        bands=tuple(_band(table, group, effects) for table in tables for group in table.groups),
        mistakes=tuple(_in_order(overall)),
        warnings=tuple(warnings) if is_rounding else (*warnings, _NOT_ROUNDING),
        suggestion=suggestion.block(tables) if is_rounding else "",
    )


def _compiled(context: AnalysisContext) -> tuple[MutantRunner, list[Mutant]]:
    runner = context.runner(context.listing.mutants)
    return runner, runner.runnable(context.listing.mutants)


def _effects(
    runner: MutantRunner, runnable: Sequence[Mutant], tables: Sequence[ErrorTable]
) -> dict[Mutant, _Effects]:
    """Return the effects of the caught mutants that do nothing worse than give other values."""
    scenes = runner.scenes
    numbers = [n for n, scene in enumerate(scenes.case_file.cases) if measured(scene)]
    requests = fork_server.requests(numbers, is_fresh=runner.is_stateful, with_properties=False)
    wanted = {mutant: requests for mutant in runnable if len(runner.reaching(mutant, scenes))}
    effects = {}
    for mutant, result in runner.run_cases(scenes, wanted, "measuring the mutants", keep=True):
        if 1 < result.excess.max() < fork_server.BEYOND_ALL:
            outputs = [_outputs(result, number) for number in range(len(numbers))]
            shares = [(table, table.shares(table.error_of(outputs))) for table in tables]
            effects[mutant] = {
                (table.output.name, group): float(share[chosen].max(initial=0))
                for table, share in shares
                for group, chosen in table.groups.items()
            }
    return effects


def _outputs(result: BatchResult, number: int) -> dict[str, Array]:
    expected = result.case_file.cases[result.requests["case"][number]].expected
    rooms = zip(
        result.case_file.case_layout.interface.outputs, result.outputs(number)[1], strict=True
    )
    return {output.name: room[: expected[output.name].size] for output, room in rooms}


def _band(table: ErrorTable, group: str, effects: Mapping[Mutant, _Effects]) -> Band:
    output, chosen = table.output, table.groups[group]
    shares = np.where(chosen, table.shares(table.error), -1)
    worst = int(np.argmax(shares))
    size = max(table.sizes[worst], table.allowed[worst]) or 1
    here = _in_order({mutant: by_group[output.name, group] for mutant, by_group in effects.items()})
    tolerance = dict(output.tolerance.per_name).get(group) or replace(output.tolerance, per_name=())
    is_exact = not np.any(table.allowed[chosen])
    return Band(
        output=output.name,
        group=group,
        tolerance="exact" if is_exact else str(tolerance),
        noise=float(np.nan_to_num(table.error[worst] / size, posinf=0)),
        used=float(shares[worst]) if math.isfinite(shares[worst]) else None,
        smallest=next(iter(here), None),
        measured=None if tolerance.auto or is_exact else _measured_share(table, chosen),
    )


def _measured_share(table: ErrorTable, chosen: Array) -> float | None:
    """Return the usual measured bound, as a multiple of the tolerance that was written by hand."""
    has_both = chosen & (table.allowed > 0) & (table.measured > 0) & np.isfinite(table.measured)
    shares = table.measured[has_both] / table.allowed[has_both]
    return float(np.median(shares)) if shares.size else None


def _in_order(effects: Mapping[Mutant, float]) -> list[Mistake]:
    caught = (mutant for mutant, effect in effects.items() if 1 < effect < math.inf)
    ordered = sorted(caught, key=lambda mutant: (effects[mutant], mutant.number))
    return [Mistake(display_path(m.source.path), m.line, m.change, effects[m]) for m in ordered]
