"""Finds, for each window, bounds that give the verdict that its own measured bounds would give.

A window passes if it does so at the least that its bounds can be. It fails if it does so at the
most, in a value that a measured window has wrong too. Any other window is measured.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from golden_guard.analysis.impact.estimates import LEAST_ANCHORS, Anchor, Estimator, levels_of
from golden_guard.analysis.impact.lanes import Lane
from golden_guard.analysis.impact.limits import compared
from golden_guard.analysis.impact.pilot import Pilot
from golden_guard.model.distance import gap, within
from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.interface import Input, Output
from golden_guard.native.forkserver.stacks import Stack, picked
from golden_guard.reference import rounding

_WORTH_AN_ANCHOR = 8  # windows that are still open
_MOST_NEW_ANCHORS = 24  # in one stack

Outputs = Mapping[str, Array]


def for_windows(
    outputs: Sequence[Output], stack: Stack, got: Outputs, wanted: Array, lane: Lane, pilot: Pilot
) -> dict[str, Array]:
    """Return the bounds of these outputs' `auto` values. Only the `wanted` windows' are final."""
    outputs = [output for output in outputs if output.tolerance.has_auto]
    share, bounds = rounding.least_share(rounding.declared_bits(lane.interface)), {}
    for output in outputs:
        size = np.abs(np.nan_to_num(stack.expected[output.name], posinf=0, neginf=0), dtype=float)
        bounds[output.name] = size * (share if is_float(output.dtype) else 0)
    if len(places := np.flatnonzero(wanted & _fails(outputs, stack, got, bounds))):
        search = _Search(outputs, stack.only(places), picked(got, places), lane)
        for name, values in search.bounds(picked(bounds, places), pilot).items():
            bounds[name][places] = values
    return bounds


def _fails(outputs: Sequence[Output], stack: Stack, got: Outputs, bounds: Outputs) -> Array:
    each = (compared(o, got[o.name], stack.expected[o.name], bounds[o.name]) for o in outputs)
    return np.asarray(np.any([np.zeros(len(stack), bool), *(one.fails for one in each)], axis=0))


class _Search:
    def __init__(self, outputs: Sequence[Output], stack: Stack, got: Outputs, lane: Lane) -> None:
        self._outputs, self._stack, self._got, self._lane = outputs, stack, got, lane
        self._levels = levels_of(stack.inputs, lane.interface)
        self._is_open = np.ones(len(stack), bool)
        self._is_wrong = {o.name: np.zeros(got[o.name].shape[1:], bool) for o in outputs}
        self._bounds: dict[str, Array] = {}

    def bounds(self, floors: dict[str, Array], pilot: Pilot) -> Outputs:
        self._bounds = floors
        self._settle({name: np.full(v.shape, np.inf) for name, v in floors.items()}, fails=True)
        if not self._is_open.any():
            return self._bounds
        survey = pilot.survey(self._stack.lengths, self._lane)
        estimator, new = survey.estimator if survey else None, list[Anchor]()
        if survey:
            self._is_wrong = {name: survey.is_wrong[name] for name in floors}
            self._sift(survey.estimator)
        while self._is_open.any():
            place = int(np.argmax(self._is_open))
            is_new = not (estimator and estimator.covers(self._levels[[place]])[0])
            is_new &= self._is_open.sum() > _WORTH_AN_ANCHOR and len(new) < _MOST_NEW_ANCHORS
            anchor = self._measured(place, in_full=is_new)
            has_news = self._note_wrong_values(place)
            if is_new:
                new.append(anchor)
                anchors = [*(survey.estimator.anchors if survey else ()), *new]
                if len(anchors) >= LEAST_ANCHORS:
                    estimator = Estimator(anchors, self._lane.interface)
            if estimator and (is_new or has_news):
                self._sift(estimator)
        return self._bounds

    def _measured(self, place: int, in_full: bool) -> Anchor:
        case, got = self._stack.case(place), picked(self._got, place)

        def passes(bounds: Outputs) -> bool:
            rules = ((o.name, o.rule(case.expected[o.name], bounds[o.name])) for o in self._outputs)
            return all(rule.passes(got[name], case.expected[name]) for name, rule in rules)

        suffices = None if in_full else lambda moves: passes(moves.bounds())
        found = self._lane.meter.measure(case.inputs, case.lengths, suffices=suffices)
        for name, bounds in self._bounds.items():
            bounds[place] = found.bounds[name]
        self._is_open[place] = False
        return Anchor(self._levels[place], case.expected, found)

    def _note_wrong_values(self, place: int) -> bool:
        """Note which values a measured window has wrong, and tell whether any is the first such."""
        has_news = False
        for name, known in self._is_wrong.items():
            got, expected = self._got[name][place, ...], self._stack.expected[name][place, ...]
            wrong = ~within(got, expected, self._bounds[name][place, ...])
            has_news |= bool(np.any(wrong & ~known))
            self._is_wrong[name] = known | wrong
        return has_news

    def _sift(self, estimator: Estimator) -> None:
        lows, highs = {}, {}
        for output in self._outputs:
            name = output.name
            low, high = estimator.interval(output, self._stack, self._levels)
            if not is_float(output.dtype) and self._is_wrong[name].any():
                high = np.maximum(high, self._nudged[name])
            lows[name] = np.maximum(low, self._bounds[name])
            highs[name] = np.where(self._is_wrong[name], high, np.inf)
        self._settle(lows, fails=False)
        self._settle(highs, fails=True)

    def _settle(self, bounds: Outputs, fails: bool) -> None:
        """Give these bounds to the open windows that have this verdict with them."""
        settled = self._is_open & (_fails(self._outputs, self._stack, self._got, bounds) == fails)
        for name, values in bounds.items():
            self._bounds[name][settled] = values[settled]
        self._is_open &= ~settled

    @cached_property
    def _nudged(self) -> Outputs:
        """How far each value moves when the inputs do, both ways and by far more than rounding."""
        stack, interface = self._stack, self._lane.interface
        sizes = {name: stack.lengths[name] for name in interface.typical}
        down = rounding.other_inputs(stack.inputs, interface.inputs)
        up = {p.name: _mirrored(p, stack.inputs[p.name], down[p.name]) for p in interface.inputs}
        moves = {o.name: np.full((2, *self._got[o.name].shape), np.inf) for o in self._outputs}
        for way, inputs in enumerate((down, up)):
            for places, moved in self._lane.answered(inputs, sizes)[0]:
                for output in self._outputs if moved.lengths == stack.lengths else ():
                    far = gap(moved.expected[output.name], stack.expected[output.name][places])
                    far = np.where(output.is_class & (far > 0), np.inf, far)
                    moves[output.name][way, places] = far
        return {name: both.max(axis=0) for name, both in moves.items()}


def _mirrored(port: Input, values: Array, moved: Array) -> Array:
    """Return the values moved the other way, where the input's range has room for that."""
    with np.errstate(all="ignore"):
        mirrored = values + (values - moved)
    is_fine = np.isfinite(mirrored) & ((mirrored > values) == (moved < values))
    if port.range:
        is_fine &= (mirrored >= port.range[0]) & (mirrored <= port.range[1])
    return np.where(is_fine & ~port.is_missing(mirrored), mirrored, values)
