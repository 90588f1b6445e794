"""Theories in which the C has Python's values, in other places."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import numpy as np

from golden_guard.model.distance import within
from golden_guard.model.dtypes import Array, index_at
from golden_guard.model.interface import Output
from golden_guard.support import words
from golden_guard.support.findings import Pattern
from golden_guard.support.frozen import frozen
from golden_guard.verdict.diagnosis import columns
from golden_guard.verdict.diagnosis.evidence import Evidence, Sample, Theory

_NOWHERE = -1  # a place that a shift leaves empty
_MOST_LANES = 64  # that may have changed places
_MOST_SHIFTS = 16
_ADVICE = {
    Pattern.TRANSPOSED: "look for two indices or strides that have changed places",
    Pattern.REVERSED: "look for a loop or a buffer that runs the other way",
    Pattern.SHIFTED: "look for an index that is off, or a delay on one side",
    Pattern.SWAPPED: "the values are right, so look for a wrong index",
}


@frozen
class _Move:
    pattern: Pattern
    fact: str
    apply: Callable[[Array], Array]  # to the flat indices, in the output's shape


def theory(evidence: Evidence) -> Theory | None:
    """Return the simplest move that holds. One scene suggests them, and all scenes judge."""
    if not evidence.output.shape:
        return None
    probe = max(evidence.samples, key=lambda s: np.unique(s.expected[s.wrong]).size)
    families = (_transposed, _reversed, _shifted, _swapped)
    moves = (move for family in families for move in family(evidence, probe))
    likely = (move for move in moves if _fits(evidence, probe, move))
    return next(filter(None, (_tested(evidence, probe, move) for move in likely)), None)


def _sources(sample: Sample, move: _Move) -> Array:
    """Return, for each of the C's values, the flat index of Python's."""
    return move.apply(np.arange(sample.got.size).reshape(sample.got.shape)).ravel()


def _near(evidence: Evidence, got: Array, expected: Array) -> Array:
    got, expected = got.astype(np.float64), expected.astype(np.float64)
    return within(got, expected, _unrounded(evidence, evidence.usual_slack(expected)))


def _unrounded(evidence: Evidence, slack: Array) -> Array:
    """Moving an integer does not round it."""
    return slack - (0 if evidence.is_float else evidence.steps - 0.5)


def _fits(evidence: Evidence, probe: Sample, move: _Move) -> bool:
    sources = _sources(probe, move)
    near = _near(evidence, probe.got.ravel(), probe.expected.ravel()[sources])
    return bool(np.all(near | (sources == _NOWHERE)))


def _tested(evidence: Evidence, probe: Sample, move: _Move) -> Theory | None:
    sources = np.concatenate([_sources(sample, move) for sample in evidence.samples])
    filled = sources != _NOWHERE
    starts = evidence.each(evidence.starts[:-1])
    predicted = evidence.expected[np.where(filled, sources + starts, 0)]
    slack = _unrounded(evidence, evidence.slack(predicted))
    covers = evidence.predicted_by(predicted, slack, filled)
    if covers is None or covers.sum() < evidence.wrong.sum() / 2:
        return None
    example = "" if move.pattern is Pattern.SWAPPED else _example(evidence.output, probe, move)
    return Theory(move.pattern, f"{move.fact}{example}: {_ADVICE[move.pattern]}.", covers)


def _example(output: Output, probe: Sample, move: _Move) -> str:
    sources = _sources(probe, move)
    place = int(np.argmax(probe.wrong.ravel() & (sources != _NOWHERE)))
    here, there = (output.label(index_at(n, probe.got.shape)) for n in (place, sources[place]))
    return f", so that {here} holds Python's {there}"


def _transposed(evidence: Evidence, probe: Sample) -> Iterator[_Move]:
    if probe.got.size <= 4:
        return  # Four values, transposed, are better called a swap.
    for axis in range(probe.got.ndim):
        size = math.prod(probe.got.shape[axis:])
        small = [n for n in range(2, math.isqrt(size) + 1) if size % n == 0]
        for rows in sorted({*small, *(size // n for n in small)}):
            for shape in ((rows, -1), (-1, size // rows)):
                layout = f"Python's {rows} rows of {size // rows} column by column"
                fact = f"C's {evidence.output.name} is transposed. It has {layout}"
                yield _Move(Pattern.TRANSPOSED, fact, partial(_transpose, axis, shape))
    if probe.got.ndim <= 2:
        return
    for a, b in combinations(range(probe.got.ndim), 2):
        fact = f"C's {evidence.output.name} is transposed in its axes {a} and {b}"
        yield _Move(Pattern.TRANSPOSED, fact, partial(np.swapaxes, axis1=a, axis2=b))


def _transpose(axis: int, shape: tuple[int, int], places: Array) -> Array:
    if not places.size or math.prod(places.shape[axis:]) % max(shape):
        return places
    return places.reshape(*places.shape[:axis], *shape).swapaxes(-1, -2)


def _reversed(evidence: Evidence, probe: Sample) -> Iterator[_Move]:
    for axis in (axis for axis, length in enumerate(probe.got.shape) if length > 3):
        fact = f"C writes {_along(evidence.output, axis)} in reverse order"
        yield _Move(Pattern.REVERSED, fact, partial(np.flip, axis=axis))


def _shifted(evidence: Evidence, probe: Sample) -> Iterator[_Move]:
    axes: list[int | None] = [axis for axis, length in enumerate(probe.got.shape) if length > 2]
    shifts = [
        (step, axis)
        for axis in ([*axes, None] if probe.got.ndim > 1 else axes)
        for step in _likely_steps(evidence, probe, axis)
    ]
    for step, axis in sorted(shifts, key=lambda shift: abs(shift[0])):
        by = "one" if abs(step) == 1 else str(abs(step))
        fact = f"C has Python's values shifted by {by} in {_along(evidence.output, axis)}"
        yield _Move(Pattern.SHIFTED, fact, partial(_shift, step, axis))


def _likely_steps(evidence: Evidence, probe: Sample, axis: int | None) -> set[int]:
    """Return the shifts that would bring Python's values to a few of the wrong ones."""
    arrays = (probe.got, probe.expected, probe.wrong)
    got, expected, wrong = (a.ravel() if axis is None else np.moveaxis(a, axis, -1) for a in arrays)
    places, steps = np.argwhere(wrong), {1, -1}
    for *row, place in places[[len(places) * quarter // 4 for quarter in (1, 2, 3)]]:
        found = place - np.flatnonzero(_near(evidence, got[(*row, place)], expected[tuple(row)]))
        steps.update(found[np.argsort(np.abs(found))[:_MOST_SHIFTS]].tolist())
    return {step for step in steps if 0 < abs(step) <= got.shape[-1] // 2}


def _shift(step: int, axis: int | None, places: Array) -> Array:
    moved = np.roll(places, step, axis)
    lanes = moved.reshape(-1) if axis is None else np.moveaxis(moved, axis, 0)
    lanes[slice(step) if step > 0 else slice(step, None)] = _NOWHERE
    return moved


def _along(output: Output, axis: int | None) -> str:
    if axis is None or len(output.shape) == 1:
        return output.name
    return f"axis {axis} of {output.name}"


def _swapped(evidence: Evidence, probe: Sample) -> Iterator[_Move]:
    output = evidence.output
    for axis, length in reversed(list(enumerate(output.shape))):
        if isinstance(length, int) and (origins := _origins(evidence, axis, length)):
            order = [origins.get(lane, lane) for lane in range(length)]
            apply = partial(np.take, indices=order, axis=axis)
            yield _Move(Pattern.SWAPPED, _exchange(output, axis, origins), apply)


def _origins(evidence: Evidence, axis: int, length: int) -> dict[int, int] | None:
    """Return, for each failing index along an axis, the one where Python has its values."""
    got, expected, wrong = (
        np.concatenate([np.moveaxis(array, axis, -1).reshape(-1, length) for array in arrays])
        for arrays in zip(*((s.got, s.expected, s.wrong) for s in evidence.samples), strict=True)
    )
    failing = np.flatnonzero(wrong.any(axis=0)).tolist()
    if len(failing) > _MOST_LANES:
        return None
    origins = {}
    for lane in failing:
        row = np.argmax(wrong[:, lane])
        likely = np.flatnonzero(_near(evidence, got[row, lane], expected[row]))
        fitting = likely[_near(evidence, got[:, [lane]], expected[:, likely]).all(axis=0)].tolist()
        found = [other for other in fitting if other in failing] or fitting
        if len(found) != 1 or found[0] == lane:  # In its own lane, it is wrong only by rounding.
            return None
        origins[lane] = found[0]
    # In a smooth signal, any one wrong value is like another place's right one.
    return origins if _is_mutual(origins) or np.all(wrong[:, failing].sum(axis=0) > 1) else None


def _is_mutual(origins: dict[int, int]) -> bool:
    return all(origins.get(origin) == lane for lane, origin in origins.items())


def _exchange(output: Output, axis: int, origins: dict[int, int]) -> str:
    mutual = _is_mutual(origins)
    pairs = [(lane, origin) for lane, origin in origins.items() if lane < origin or not mutual]
    named = [(columns.lane(output, axis, a), columns.lane(output, axis, b)) for a, b in pairs]
    if output.names and axis == len(output.shape) - 1:
        sides = [list(side) for side in zip(*pairs, strict=True)]
        first, second = (columns.glob(output.names, side) for side in sides)
        if first and second and [first[1], second[1]] == sides:
            named = [(first[0], second[0])]
    if mutual:
        return "C has swapped " + words.listed((f"{a} with {b}" for a, b in named), most=4)
    return "In the C, " + words.listed((f"{a} holds Python's {b}" for a, b in named), most=4)
