"""Theories in which each of the C's values is a function of Python's."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.support.findings import Pattern
from golden_guard.verdict.diagnosis import factors, ratios
from golden_guard.verdict.diagnosis.columns import Selection
from golden_guard.verdict.diagnosis.evidence import FLOAT_NOISE, WITNESSES, Evidence, Theory
from golden_guard.verdict.diagnosis.fitting import digits, holds, measurable, measured_ratio, within

_POWERS = {
    Pattern.SQUARE: (2.0, "square", "a variance for a deviation, or a power for a magnitude"),
    Pattern.ROOT: (0.5, "square root", "a deviation for a variance, or a magnitude for a power"),
}

_Way = Callable[[Evidence, Sequence[int]], Theory | None]  # given the failing columns


def theories(evidence: Evidence) -> Iterator[Theory]:
    """Return the theories that hold, with at most one of each kind."""
    kinds: list[list[_Way]] = [
        [partial(within, ratios.constant), partial(within, ratios.by_count), ratios.several],
        [partial(within, _offset)],
        [partial(within, partial(_power, Pattern.SQUARE))],
        [partial(within, partial(_power, Pattern.ROOT))],
    ]
    return filter(None, (_first(ways, evidence) for ways in kinds))


def about_a_zero_point(evidence: Evidence) -> Theory | None:
    """Fit a straight line. It comes last, since a ratio and an offset are cases of it."""
    return _first([partial(within, ratios.about_a_zero_point)], evidence)


def _first(ways: Sequence[_Way], evidence: Evidence) -> Theory | None:
    """Return the first theory that holds. A subsample rules out the others quickly."""
    few = evidence.subsample
    for way in ways:
        is_likely = few is None or way(few, _failing(few))
        if is_likely and (theory := way(evidence, _failing(evidence))):
            return theory
    return None


def _failing(evidence: Evidence) -> list[int]:
    return [int(column) for column in np.flatnonzero(np.bincount(evidence.column[evidence.wrong]))]


def _offset(evidence: Evidence, selection: Selection) -> Theory | None:
    usable = measurable(evidence, selection.mask)
    if not usable.any():
        return None
    steps = (evidence.got - evidence.expected)[usable]
    # The smallest values show it best, unless they are a logarithm's floor.
    ranks = (np.abs(evidence.got) + np.abs(evidence.expected), -evidence.expected)
    for rank, has_a_floor in zip(ranks, (False, True), strict=True):
        best = np.sort(steps[np.argsort(rank[usable])[: steps.size // 4 + 1]])
        offset = float(best[best.size // 2])
        above = _above_the_floor(evidence, selection, offset) if has_a_floor else selection
        if above and (covers := holds(evidence, partial(np.add, offset), above)) is not None:
            noise = max(float(np.median(np.abs(best - offset))), FLOAT_NOISE * abs(offset))
            return Theory(Pattern.OFFSET, _claim(evidence, offset, noise, above.name), covers)
    return None


def _above_the_floor(evidence: Evidence, selection: Selection, offset: float) -> Selection | None:
    """In log(x + epsilon), a scale moves the lowest values by only a part of its offset."""
    step, slack = evidence.got - evidence.expected, evidence.slack(evidence.expected)
    short = selection.mask & ~(np.abs(step - offset) <= slack)
    is_between = np.abs(step - offset / 2) <= abs(offset) / 2 + slack
    above = selection.mask & (evidence.expected > evidence.expected[short].max(initial=-np.inf))
    if is_between[short].all() and above.sum() >= max(evidence.wrong.sum() / 3, 3 * WITNESSES):
        return Selection(above, f"{selection.name} but the lowest")
    return None


def _claim(evidence: Evidence, offset: float, noise: float, where: str) -> str:
    name = factors.constant_like(offset, noise, evidence.vectors.constants)
    amount = digits(abs(offset), noise / abs(offset)) + (f", which is {name}," if name else "")
    meaning = "a bias or a zero point on one side only, or a scale that differs before a logarithm"
    if not evidence.is_float and abs(offset) == 1:
        meaning = "an index or a count that is off by one"
    return f"C is Python {'plus' if offset > 0 else 'minus'} {amount} on {where}: {meaning}."


def _power(pattern: Pattern, evidence: Evidence, selection: Selection) -> Theory | None:
    """In fixed point, a square comes with a shift."""
    exponent, name, meaning = _POWERS[pattern]

    def raised(scale: float, values: Array) -> Array:
        return np.asarray(scale * np.abs(values) ** exponent)

    measured = measured_ratio(evidence, raised(1, evidence.expected), selection.mask)
    if measured is None:
        return None
    for shift in (0, round(2 * math.log2(abs(measured[0]))) / 2):
        if (covers := holds(evidence, partial(raised, 2.0**shift), selection)) is not None:
            fact = f"C is {f'2^{shift:g} times ' if shift else ''}the {name} of Python"
            return Theory(pattern, f"{fact} on {selection.name}: {meaning}.", covers)
    return None
