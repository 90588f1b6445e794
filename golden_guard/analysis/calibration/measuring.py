"""Puts a twin's noise and its mutants' effects on the scale of its tolerance."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from golden_guard.analysis.calibration import suggestion, tolerance_warnings
from golden_guard.analysis.calibration.error_tables import Ledger
from golden_guard.analysis.context import Study
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.model.dtypes import Array
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.fork_server import Played
from golden_guard.results.measures import Band, Calibration, Mistake
from golden_guard.support import progress
from golden_guard.support.files import shown
from golden_guard.vectors.model import Golden

Outputs = Sequence[Mapping[str, Array]]  # by scene

_Effects = dict[tuple[str, str], float]  # by output and group

_NOT_ROUNDING = "The C is further off than rounding explains, so no tolerance is suggested."


def measured(scene: Golden) -> bool:
    return not (scene.refuses or scene.terms.known_difference)


def calibrate(study: Study, builds: Mapping[str, Outputs], with_mutants: bool) -> Calibration:
    scenes = list(filter(measured, study.vectors.scenes))
    movements = [study.oracle.movement(s) for s in progress.each("nudging the scenes", scenes)]
    every = (
        Ledger(o, scenes, [*builds.values()], movements) for o in study.vectors.interface.outputs
    )
    ledgers = [ledger for ledger in every if ledger.expected.size]
    effects = dict(_effects(study, ledgers)) if with_mutants else {}
    warnings = [doubt for ledger in ledgers for doubt in tolerance_warnings.about(ledger)]
    is_rounding = all(map(suggestion.is_rounding, ledgers))
    overall = {mutant: max(by_group.values()) for mutant, by_group in effects.items()}
    return Calibration(
        study.name,
        tuple(builds),
        tuple(_band(ledger, group, effects) for ledger in ledgers for group in ledger.groups),
        tuple(_in_order(overall)),
        (*warnings, *[_NOT_ROUNDING] * (not is_rounding)),
        suggestion.block(ledgers) if is_rounding else "",
    )


def _effects(study: Study, ledgers: Sequence[Ledger]) -> Iterator[tuple[Mutant, _Effects]]:
    """Of the mutants that do nothing worse than give other values."""
    bench = study.bench(study.listing.mutants)
    numbers = [n for n, scene in enumerate(bench.scenes.deck.cases) if measured(scene)]
    mutants = [
        m for m in bench.runnable(study.listing.mutants) if len(bench.reaching(m, bench.scenes))
    ]
    wanted = dict.fromkeys(
        mutants, fork_server.plays(numbers, is_fresh=bench.is_stateful, with_properties=False)
    )
    for mutant, played in bench.play(bench.scenes, wanted, "measuring the mutants", keep=True):
        if 1 < played.excess.max() < fork_server.BEYOND_ALL:
            outputs = [_outputs(played, number) for number in range(len(numbers))]
            shares = [(ledger, ledger.shares(ledger.error_of(outputs))) for ledger in ledgers]
            yield (
                mutant,
                {
                    (ledger.output.name, group): float(share[chosen].max(initial=0))
                    for ledger, share in shares
                    for group, chosen in ledger.groups.items()
                },
            )


def _outputs(played: Played, number: int) -> dict[str, Array]:
    expected = played.deck.cases[played.plays["case"][number]].expected
    rooms = zip(played.deck.table.interface.outputs, played.outputs(number)[1], strict=True)
    return {output.name: room[: expected[output.name].size] for output, room in rooms}


def _band(ledger: Ledger, group: str, effects: Mapping[Mutant, _Effects]) -> Band:
    output, chosen = ledger.output, ledger.groups[group]
    shares = np.where(chosen, ledger.shares(ledger.error), -1)
    worst = int(np.argmax(shares))
    size = max(ledger.sizes[worst], ledger.allowed[worst]) or 1
    noise = float(np.nan_to_num(ledger.error[worst] / size, posinf=0))
    used = float(shares[worst])
    here = _in_order({mutant: by_group[output.name, group] for mutant, by_group in effects.items()})
    tolerance = dict(output.tolerance.per_name).get(group) or replace(output.tolerance, per_name=())
    is_exact = not np.any(ledger.allowed[chosen])
    about = output.name, group, "exact" if is_exact else str(tolerance)
    return Band(*about, noise, used if math.isfinite(used) else None, next(iter(here), None))


def _in_order(effects: Mapping[Mutant, float]) -> list[Mistake]:
    caught = (mutant for mutant, effect in effects.items() if 1 < effect < math.inf)
    ordered = sorted(caught, key=lambda mutant: (effects[mutant], mutant.number))
    return [Mistake(shown(m.source.path), m.line, m.change, effects[m]) for m in ordered]
