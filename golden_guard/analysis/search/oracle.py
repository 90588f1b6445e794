"""What the reference says of an input, and how far rounding alone could move that."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from golden_guard.analysis.search.candidates import Candidate
from golden_guard.model.distance import gap, ulp, within
from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.interface import Output
from golden_guard.model.scene import Scene
from golden_guard.reference.function import Reference
from golden_guard.reference.rounding import MARGIN, Moves, Rounding, RoundingMeter
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Kind
from golden_guard.vectors import bounds
from golden_guard.vectors.model import FrozenScene

# A search tries far more values than the scenes hold, and wilder ones. So a difference counts as
# real only at so many times its measured bound.
DOUBT = 4
_FEW_STEPS = 32  # A tolerance of no more ULP than this says that the user wants the same bits.
_LIKELY_SHARE = 0.25  # of the furthest move in any draw, by which a real build may be off
_ENOUGH_ERRORS = 8  # that differ. So many are not all small by luck.
_SECONDS_EACH = 2.0  # to measure one input

Outputs = Mapping[str, Array]


class Oracle:
    def __init__(self, reference: Reference, meter: RoundingMeter) -> None:
        self.interface, self.meter = reference.interface, meter
        # Where the reference gives NaN and the C a number, the two differ.
        outputs = tuple(replace(output, allow_nonfinite=True) for output in self.interface.outputs)
        self.reference = replace(reference, interface=replace(self.interface, outputs=outputs))
        self._last: tuple[object, Rounding] | None = None
        self.excuse = ""  # why the reference first gave no answer, for the result's field `excuse`

    def frozen_case(self, candidate: Candidate) -> FrozenScene | None:
        """Return the reference's answer, with no bounds yet, or None if it has none to give."""
        scene = Scene("", "", self.reference.target.place, candidate.sizes, candidate.inputs)
        try:
            expected, lengths = self.reference.answer(scene)
        except FindingsError as error:
            (first, *_) = error.findings
            if first.kind in (Kind.TIMEOUT, Kind.COULD_NOT_CHECK):
                raise FindingsError(replace(first, scene=None, input=candidate.body)) from None
            self.excuse = self.excuse or first.message
            return None
        return FrozenScene("", "", lengths, candidate.inputs, expected)

    def rounding(self, case: FrozenScene) -> Rounding:
        return self._measured(case, lambda _: False)

    def with_bounds(self, case: FrozenScene, *got: Mapping[str, Array | None]) -> FrozenScene:
        """Return the case with the bounds that `auto` asks for.

        If outputs are given and all of them pass, the bounds may be narrower than a full
        measurement would make them.
        """
        if not (lacking := bounds.lacking(case, self.interface)):
            return case

        def bounded(found: Outputs) -> FrozenScene:
            return replace(case, bounds={**case.bounds, **{o.name: found[o.name] for o in lacking}})

        def passes(moves: Moves) -> bool:
            own = bounded(moves.bounds())
            given = ((o, each[o.name]) for o in lacking for each in got)
            return all(
                values is not None and own.rule(o).passes(values, case.expected[o.name])
                for o, values in given
            )

        rounding = self._measured(case, passes) if got else self.rounding(case)
        return bounded(rounding.bounds)

    def explains(self, case: FrozenScene, got: Outputs, doubt: float = DOUBT) -> bool:
        """Tell whether each value is within its tolerance, or as near as rounding allows."""
        for output in self.interface.outputs:
            values, expected = got[output.name], case.expected[output.name]
            rule, room = case.rule(output), self._room(case, output, doubt)
            is_fine = rule.accepts(values, expected) | within(values, expected, room)
            if not output.allow_nonfinite:  # Neither side has a number, and no scene may hold that.
                is_fine |= ~np.isfinite(values) & ~np.isfinite(expected)
            if not np.all(is_fine):
                return False
            is_noisy = rule.noise and rule.noise.is_exceeded(values, expected)
            if is_noisy and np.nansum(gap(values, expected) ** 2) > np.sum(room**2):
                return False
        return True

    def can_be_frozen(self, case: FrozenScene) -> bool:
        outputs = (output for output in self.interface.outputs if not output.allow_nonfinite)
        return all(np.isfinite(case.expected[output.name]).all() for output in outputs)

    def is_fragile(self, case: FrozenScene, roomy: Outputs) -> bool:
        """Tell whether another compiler might fail a scene of this case, which has its bounds.

        The draws allow for any way to compute the result, and this C may be far more precise.
        `roomy` has those of its outputs that are well within their tolerance. Where their own
        rounding shows in many of the values in doubt, that counts for more than the draws.
        """
        limits = {}
        for output in self.interface.outputs:
            expected = case.expected[output.name]
            allowed = case.rule(output).allowed(expected)
            if not is_float(output.dtype):
                limits[output.name] = allowed
            elif not np.all(allowed <= _FEW_STEPS * ulp(expected)):
                limits[output.name] = allowed / _LIKELY_SHARE

        def is_cleared(name: str, among: Array) -> bool:
            if name not in roomy or name in case.bounds:
                return False
            expected = case.expected[name][among]
            errors = gap(roomy[name][among], expected)
            return np.unique(errors[errors > _FEW_STEPS * ulp(expected)]).size >= _ENOUGH_ERRORS

        def in_doubt(moves: Outputs) -> dict[str, Array]:
            past = {name: moves[name] > limit for name, limit in limits.items()}
            return {name: values for name, values in past.items() if values.any()}

        # Further draws put more values in doubt, and so may yet clear their output.
        hopeful = {name for name in limits if is_cleared(name, np.ones(limits[name].shape, bool))}
        rounding = self._measured(
            case, lambda moves: bool(in_doubt(moves.furthest()).keys() - hopeful)
        )
        if not all(is_cleared(*doubt) for doubt in in_doubt(rounding.moves).items()):
            return True
        is_hopeless = all(np.isinf(moves).all() for moves in rounding.moves.values())
        return is_hopeless or not rounding.is_steady

    def _measured(self, case: FrozenScene, suffices: Callable[[Moves], bool]) -> Rounding:
        """Measure until the moves suffice. The last measurement that ran to its end is kept."""
        if self._last and self._last[0] is case.inputs:
            return self._last[1]
        rounding = self.meter.measure(case.inputs, case.lengths, _SECONDS_EACH, suffices)
        if not rounding.is_cut_short:
            self._last = case.inputs, rounding
        return rounding

    def _room(self, case: FrozenScene, output: Output, doubt: float) -> Array:
        rounding = self.rounding(case)
        if not is_float(output.dtype):
            steps = rounding.bounds[output.name]
            return np.where(steps > 1, doubt * steps, steps)
        by_moves = MARGIN * rounding.moves[output.name]
        return np.asarray(doubt * np.maximum(by_moves, case.bounds.get(output.name, 0)))
