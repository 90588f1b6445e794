"""Theories in which each of the C's values is a function of Python's."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.support.findings import Pattern
from golden_guard.verdict.diagnosis import offsets, ratios
from golden_guard.verdict.diagnosis.columns import Selection
from golden_guard.verdict.diagnosis.evidence import Evidence, Theory
from golden_guard.verdict.diagnosis.fitting import holds, measured_ratio, within

_POWERS = {
    Pattern.SQUARE: (2.0, "square", "a variance for a deviation, or a power for a magnitude"),
    Pattern.ROOT: (0.5, "square root", "a deviation for a variance, or a magnitude for a power"),
}

_Way = Callable[[Evidence, Sequence[int]], Theory | None]  # given the failing columns


def theories(evidence: Evidence) -> Iterator[Theory]:
    """At most one of each kind."""
    kinds: list[list[_Way]] = [
        [partial(within, ratios.constant), partial(within, ratios.by_count), ratios.several],
        [partial(within, offsets.constant)],
        [partial(within, partial(_power, Pattern.SQUARE))],
        [partial(within, partial(_power, Pattern.ROOT))],
    ]
    return filter(None, (_first(ways, evidence) for ways in kinds))


def about_a_zero_point(evidence: Evidence) -> Theory | None:
    """The last resort, since a plain ratio and a plain offset are cases of it."""
    return _first([partial(within, ratios.about_a_zero_point)], evidence)


def _first(ways: Sequence[_Way], evidence: Evidence) -> Theory | None:
    glimpse = evidence.glimpse
    likely = (way for way in ways if not glimpse or way(glimpse, _failing(glimpse)))
    return next(filter(None, (way(evidence, _failing(evidence)) for way in likely)), None)


def _failing(evidence: Evidence) -> list[int]:
    return [int(column) for column in np.flatnonzero(np.bincount(evidence.column[evidence.wrong]))]


def _power(pattern: Pattern, evidence: Evidence, scope: Selection) -> Theory | None:
    """In fixed point, a square comes with a shift."""
    exponent, name, meaning = _POWERS[pattern]

    def raised(scale: float, values: Array) -> Array:
        return np.asarray(scale * np.abs(values) ** exponent)

    measured = measured_ratio(evidence, raised(1, evidence.expected), scope.mask)
    for shift in (0, round(2 * math.log2(abs(measured[0]))) / 2) if measured else ():
        if (covers := holds(evidence, partial(raised, 2.0**shift), scope)) is not None:
            fact = f"C is {f'2^{shift:g} times ' if shift else ''}the {name} of Python"
            return Theory(pattern, f"{fact} on {scope.name}: {meaning}.", covers)
    return None
