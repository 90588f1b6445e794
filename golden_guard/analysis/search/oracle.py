"""What the reference says of an input, and how far rounding alone could move that."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from golden_guard.analysis.search.candidates import Candidate
from golden_guard.model.distance import gap, peak, ulp
from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.interface import Input
from golden_guard.model.scene import Scene
from golden_guard.reference.function import Reference
from golden_guard.scenes import signals
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Kind
from golden_guard.vectors.model import FrozenScene

# To see what rounding can do, the reference runs DRAWS times in float64, with each value of the
# input off by up to ROUNDINGS roundings, since the C rounds at each of several steps.
ROUNDINGS, DRAWS = 8, 4
MARGIN = 4  # So few draws miss the worst case, so this many times their movement is rounding too.
_MOST_SPREAD = 4  # times the tolerance, that one value's movement allows in the other values

# An input lies on a threshold if a scaling far below any rounding moves the result _JUMP times
# as far as up to _SCALINGS such scalings then do.
_SLIGHT, _SCALINGS, _JUMP = 1e-13, 8, 100

SIZES = ""  # In a movement, this key holds how far the size of each output moves.

Movement = Mapping[str, Array]  # by output


class Oracle:
    def __init__(self, reference: Reference, has_floats: bool) -> None:
        """`has_floats`: the C has a floating-point type in it, whatever goes in and comes out."""
        self._reference, self.interface = reference, reference.interface
        floats = {port.dtype for port in self.interface.ports if is_float(port.dtype)}
        self._rounding = 0.0  # Code with no float in it does not round.
        if floats or has_floats:
            self._rounding = 2.0**-53 if floats == {"float64"} else 2.0**-24
        self.excuse = ""  # why the reference first gave no answer, for the result's field `excuse`

    def frozen_case(self, candidate: Candidate) -> FrozenScene | None:
        """Return the reference's answer, or None if it raises or cannot be frozen."""
        scene = Scene("", "", self._reference.target.place, candidate.sizes, candidate.inputs)
        try:
            expected, lengths = self._reference.answer(scene)
        except FindingsError as error:
            (first, *_) = error.findings
            if first.kind in (Kind.TIMEOUT, Kind.COULD_NOT_CHECK):
                raise FindingsError(replace(first, scene=None, input=candidate.body)) from None
            self.excuse = self.excuse or first.message
            return None
        return FrozenScene("", "", lengths, candidate.inputs, expected)

    def movement(self, case: FrozenScene) -> Movement:
        """Return how far rounding the input moves each value that the reference gives.

        A jump at a threshold counts as no movement: it is for the C to take the same side.
        """
        still = {name: np.zeros(values.shape) for name, values in case.expected.items()}
        moved = still | {SIZES: np.zeros(len(still))}
        before = self._nudged(case, 0) if self._rounding else None
        if before is None or not _is_the_same(before, case):
            return moved
        for draw in range(DRAWS):
            after = self._nudged(case, (-1) ** draw * ROUNDINGS * self._rounding, seed=draw // 2)
            moved = _widened(moved, before, after)
        if moved[SIZES].any() or self._is_past_the_tolerance(case, moved):
            jumps = self._jumps(case, before)
            moved = {name: np.where(jumps.get(name, False), 0, by) for name, by in moved.items()}
        for name in (o.name for o in self.interface.outputs if not is_float(o.dtype)):
            moved[name] = _in_whole_steps(moved[name], before[name])
        return moved

    def explains(self, case: FrozenScene, got: Mapping[str, Array]) -> bool:
        """Tell whether each value is within its tolerance, or as near as rounding allows."""
        moved = self.movement(case)
        for output in map(case.criteria.applied_to, self.interface.outputs):
            expected, room = case.expected[output.name], moved[output.name]
            rule, error = output.rule(expected), gap(got[output.name], expected)
            if is_float(output.dtype):
                # A nudge is white noise, and the C's rounding may fall on other values.
                allowed = rule.allowed(expected)
                shares = np.divide(room, allowed, out=np.zeros(room.shape), where=allowed > 0)
                room = MARGIN * np.maximum(room, allowed * min(shares.max(initial=0), _MOST_SPREAD))
            if not np.all(rule.accepts(got[output.name], expected) | (error <= room)):
                return False
            is_noisy = rule.noise and rule.noise.is_exceeded(got[output.name], expected)
            if is_noisy and np.nansum(error**2) > np.sum(room**2):
                return False
        return True

    def _is_past_the_tolerance(self, case: FrozenScene, moved: Movement) -> bool:
        return any(
            np.any(moved[o.name] > case.criteria.applied_to(o).rule(e).allowed(e))
            for o, e in zip(self.interface.outputs, case.expected.values(), strict=True)
        )

    def is_fragile(self, case: FrozenScene) -> bool:
        """Tell whether another compiler might fail a scene of this case.

        A tolerance of a few ULP is exempt, since it says that the user wants the same bits.
        """
        moved = self.movement(case)
        for output in (output for output in self.interface.outputs if is_float(output.dtype)):
            expected = case.expected[output.name]
            allowed = case.criteria.applied_to(output).rule(expected).allowed(expected)
            is_tight = np.all(allowed <= MARGIN * ROUNDINGS * ulp(expected))
            if not is_tight and np.any(moved[output.name] > allowed):
                return True
        return False

    def _jumps(self, case: FrozenScene, before: Movement) -> Movement:
        """Return where the least scaling of the input changes the result, and more does not.

        A tie between values of the input, as in an argmax, does not follow a scaling.
        """
        up, down = (self._nudged(case, sign * _SLIGHT) for sign in (1, -1))
        if up is None or down is None:
            return {}
        spread = {name: np.zeros(values.shape) for name, values in up.items()}
        steps = _widened(_widened(spread, before, up), before, down)
        for times in range(2, _SCALINGS + 1):
            if not any(np.any(steps[name] > _JUMP * spread[name]) for name in steps):
                break
            for side, sign in ((up, 1), (down, -1)):
                spread = _widened(spread, side, self._nudged(case, sign * times * _SLIGHT))
        return {name: steps[name] > _JUMP * spread[name] for name in steps}

    def _nudged(self, case: FrozenScene, share: float, seed: int | None = None) -> Movement | None:
        """Return the outputs for a nudged input, with NaN for one of another size."""
        arguments = [
            _nudge(case.inputs[port.name], port, share, seed if seed is None else seed + 7 * number)
            for number, port in enumerate(self.interface.inputs)
        ]
        if (arrays := self._reference.unrounded(arguments, case.lengths)) is None:
            return None
        outputs = {
            name: array if array.shape == like.shape else np.full(like.shape, np.nan)
            for (name, like), array in zip(case.expected.items(), arrays, strict=True)
        }
        return outputs | {SIZES: np.array([array.size for array in arrays], float)}


def _widened(moved: Movement, before: Movement, after: Movement | None) -> dict[str, Array]:
    with np.errstate(all="ignore"):
        return {n: np.fmax(by, np.abs((after or before)[n] - before[n])) for n, by in moved.items()}


def _is_the_same(before: Movement, case: FrozenScene) -> bool:
    """Tell whether the reference gives about the same when its integers come as floats."""
    for name, expected in case.expected.items():
        finite = np.isfinite(expected)
        step = 0 if expected.dtype.kind == "f" else 1
        room = 1e-2 * float(peak(expected.astype(np.float64))) + 1e-6 + step
        if not np.all(np.abs(before[name][finite] - expected[finite]) <= room):
            return False
    return True


def _in_whole_steps(moved: Array, unrounded: Array) -> Array:
    """Where the reference leaves the rounding to us, only what lies near to a half may tip."""
    may_tip = (unrounded % 1 == 0) | (np.abs(unrounded % 1 - 0.5) <= MARGIN * moved)
    return np.where(may_tip, np.ceil(moved), 0)


def _nudge(values: Array, port: Input, share: float, seed: int | None) -> Array:
    """Return the values off by up to `share`. With no seed, all are scaled alike."""
    if not (is_float(port.dtype) or port.shape):
        return values  # a count or a mode
    wide, by = values.astype(np.float64), np.asarray(share)
    if seed is not None:
        # Integers only grow, so that a reference that truncates them again gets the same ones.
        bias = 0 if is_float(port.dtype) else abs(share)
        by = share * signals.uniform(seed, values.shape) + bias
    return np.where(port.is_missing(values), wide, wide * (1 + by))
