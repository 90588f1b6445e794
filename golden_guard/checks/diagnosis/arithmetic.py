"""Theories in which each of the C's values is a function of Python's."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from golden_guard import words
from golden_guard.checks.diagnosis import columns, factors, readings
from golden_guard.checks.diagnosis.columns import Scope
from golden_guard.checks.diagnosis.evidence import FLOAT_NOISE, WITNESSES, Evidence, Theory
from golden_guard.findings import Pattern
from golden_guard.twin.dtypes import Array

_MOST_RATIOS = 3  # as when two sensors each have a wrong scale
_MOST_COLUMNS = 256  # that are sorted by their ratios

_POWERS = {
    Pattern.SQUARE: (2.0, "square", "a variance for a deviation, or a power for a magnitude"),
    Pattern.ROOT: (0.5, "square root", "a deviation for a variance, or a magnitude for a power"),
}

_Fit = Callable[[Evidence, Scope], Theory | None]
_Way = Callable[[Evidence, Sequence[int]], Theory | None]  # given the failing columns


def theories(evidence: Evidence) -> Iterator[Theory]:
    """At most one of each kind."""
    glimpse = evidence.glimpse()
    kinds: list[list[_Way]] = [
        [partial(_within, _ratio), partial(_within, _ratio_by_count), _several_ratios],
        [partial(_within, _offset)],
        [partial(_within, partial(_power, Pattern.SQUARE))],
        [partial(_within, partial(_power, Pattern.ROOT))],
    ]
    for ways in kinds:
        likely = (way for way in ways if not glimpse or way(glimpse, _failing(glimpse)))
        yield from islice(filter(None, (way(evidence, _failing(evidence)) for way in likely)), 1)


def _failing(evidence: Evidence) -> list[int]:
    return [int(column) for column in np.flatnonzero(np.bincount(evidence.column[evidence.wrong]))]


def _within(
    fit: _Fit, evidence: Evidence, failing: Sequence[int], alone: bool = True
) -> Theory | None:
    # Neither side computes a sentinel, and what Python clipped says nothing of what it was.
    kept = np.isin(evidence.expected, readings.sentinels(evidence.vectors))
    kept |= ~np.isfinite(evidence.expected) | _is_clipped(evidence, evidence.expected)
    computed = evidence.wrong | ~kept
    scopes = (Scope(s.mask & computed, s.name) for s in columns.scopes(evidence, failing, alone))
    return next(filter(None, (fit(evidence, scope) for scope in scopes)), None)


def _is_clipped(evidence: Evidence, values: Array) -> Array:
    return np.asarray(np.isin(values, evidence.rails) & (values != 0))


def _holds(
    evidence: Evidence, function: Callable[[Array], Array], scope: Scope, witnesses: int = WITNESSES
) -> Array | None:
    """The function passes on whatever rounding there was in Python's value."""
    expected, before = evidence.expected, evidence.slack(evidence.expected)
    predicted = function(expected)
    moved = (np.abs(function(expected + step) - predicted) for step in (before, -before))
    slack = np.fmax(np.fmax(*moved), evidence.slack(predicted))
    clipped = predicted if evidence.is_float else np.clip(predicted, *evidence.rails)
    scope_mask = scope.mask & ~(_is_clipped(evidence, expected) & (abs(predicted) < abs(expected)))
    return evidence.predicted_by(clipped, slack, scope_mask, witnesses)


def _measured(evidence: Evidence, base: Array, mask: Array) -> tuple[float, float] | None:
    """The ratio of the C's values to `base`, and its uncertainty as a fraction."""
    usable = mask & evidence.wrong & (base != 0) & np.isfinite(base) & np.isfinite(evidence.got)
    usable &= ~_is_clipped(evidence, evidence.got) & ~_is_clipped(evidence, evidence.expected)
    if not usable.any():
        return None
    ratios = evidence.got[usable] / base[usable]
    sharpness = np.abs(evidence.expected / evidence.slack(evidence.expected))[usable]
    sharp = sharpness >= sharpness.max() / 2
    ratio = float(np.average(ratios[sharp], weights=sharpness[sharp] ** 2))
    if not (math.isfinite(ratio) and ratio):
        return None
    largest = min(np.abs(values[usable]).max() for values in (evidence.got, evidence.expected))
    rounding = FLOAT_NOISE if evidence.is_float else 1 / largest
    return ratio, max(float(np.median(np.abs(ratios[sharp] / ratio - 1))) * 3, float(rounding))


def _ratio(evidence: Evidence, scope: Scope) -> Theory | None:
    if not (measured := _measured(evidence, evidence.expected, scope.mask)):
        return None
    ratio, uncertainty = measured
    if known := _known(evidence, ratio, uncertainty):
        value, meaning = known
        # Nothing was fitted to a known number, so one witness fewer will do.
        if (covers := _holds(evidence, lambda x: value * x, scope, WITNESSES - 1)) is not None:
            claim = f"C is {_digits(value)} times Python on {scope.name}: that is {meaning}."
            return Theory(Pattern.RATIO, claim, covers)
    if (covers := _holds(evidence, lambda x: ratio * x, scope)) is None:
        return None
    times = f"{'' if uncertainty < 1e-4 else 'about '}{_digits(ratio, uncertainty)}"
    claim = f"C is {times} times Python on {scope.name}: look for a scale or a gain that differs."
    return Theory(Pattern.RATIO, claim, covers)


def _known(evidence: Evidence, ratio: float, uncertainty: float) -> tuple[float, str] | None:
    if abs(ratio + 1) <= uncertainty <= 0.1:
        return -1, "a sign flip"
    failed = (sample.scene for sample in evidence.samples if sample.wrong.any())
    counts = set.intersection(*(readings.counts(scene, evidence.vectors) for scene in failed))
    known = factors.named(abs(ratio), uncertainty, counts, evidence.vectors.constants)
    return (-known[0], f"a sign flip and {known[1]}") if known and ratio < 0 else known


def _ratio_by_count(evidence: Evidence, scope: Scope) -> Theory | None:
    """The ratio differs between scenes, as their lengths or their valid readings do."""
    counts = [sorted(readings.counts(s.scene, evidence.vectors)) or [1] for s in evidence.samples]
    choices = [
        evidence.each([own[min(rank, len(own) - 1)] for own in counts])
        for rank in range(max(map(len, counts)))
    ]
    for law in factors.LAWS:
        for power, text in ((1.0, law.text), (-1.0, law.inverse)):
            n, is_known = _counts(evidence, law, power, choices)
            covers = _holds(evidence, partial(np.multiply, law.of(n) ** power), scope)
            if covers is not None and np.mean(is_known[covers]) > 0.5:
                seen = words.listed((f"{count:.0f}" for count in np.unique(n[covers])), most=4)
                fact = f"C is {text} times Python on {scope.name}, for n = {seen}"
                return Theory(Pattern.RATIO, f"{fact}: that is {law.meaning}.", covers)
    return None


def _counts(
    evidence: Evidence, law: factors.Law, power: float, choices: Sequence[Array]
) -> tuple[Array, Array]:
    """Each value's n, and whether its scene has that count. A frame with gaps has a lower one."""
    solved = np.nan_to_num(law.solved((evidence.got / evidence.expected) ** power))
    n = np.maximum(np.minimum(np.rint(solved), choices[-1]), 2)
    is_known, least = np.zeros(n.shape, bool), evidence.slack(evidence.got)
    for choice in choices:
        predicted = law.of(choice) ** power * evidence.expected
        off = np.abs(predicted - evidence.got)
        closer = (off <= least) | (np.isnan(predicted) & np.isnan(evidence.got))
        n, is_known, least = np.where(closer, choice, n), is_known | closer, np.fmin(off, least)
    return n, is_known


def _several_ratios(evidence: Evidence, failing: Sequence[int]) -> Theory | None:
    groups: dict[float, list[int]] = {}
    for index in failing if 1 < len(failing) <= _MOST_COLUMNS else ():
        measured = _measured(evidence, evidence.expected, evidence.column == index)
        if measured is None or len(groups) > _MOST_RATIOS:
            return None
        ratio = measured[0]
        alike = (r for r in groups if abs(r - ratio) <= 0.02 * min(abs(r), abs(r - 1)))
        groups.setdefault(next(alike, ratio), []).append(index)
    if not 1 < len(groups) <= _MOST_RATIOS:
        return None
    parts = [t for g in groups.values() if (t := _within(_ratio, evidence, g, alone=False))]
    if len(parts) < len(groups):
        return None
    covers = np.logical_or.reduce([part.covers for part in parts])
    return Theory(Pattern.RATIO, " ".join(part.claim for part in parts), covers)


def _offset(evidence: Evidence, scope: Scope) -> Theory | None:
    usable = scope.mask & evidence.wrong & ~_is_clipped(evidence, evidence.got)
    if not usable.any():
        return None
    steps, slack = (evidence.got - evidence.expected)[usable], evidence.slack(evidence.got)[usable]
    sharp = np.argsort(np.abs(evidence.got[usable]) + np.abs(evidence.expected[usable]))
    offset = float(np.median(steps[sharp[: sharp.size // 4 + 1]]))
    if (covers := _holds(evidence, lambda x: x + offset, scope)) is None:
        return None
    noise = max(float(np.median(np.abs(steps - offset))), FLOAT_NOISE * abs(offset))
    name = factors.constant_like(offset, min(noise, slack.min()), evidence.vectors.constants)
    amount = _digits(abs(offset), noise / abs(offset)) + (f", which is {name}," if name else "")
    fact = f"C is Python {'plus' if offset > 0 else 'minus'} {amount} on {scope.name}"
    meaning = "a bias or a zero point on one side only, or a scale that differs before a logarithm"
    return Theory(Pattern.OFFSET, f"{fact}: {meaning}.", covers)


def _power(pattern: Pattern, evidence: Evidence, scope: Scope) -> Theory | None:
    """In fixed point, a square comes with a shift."""
    exponent, name, meaning = _POWERS[pattern]

    def raised(scale: float, values: Array) -> Array:
        return np.asarray(scale * np.abs(values) ** exponent)

    measured = _measured(evidence, raised(1, evidence.expected), scope.mask)
    for shift in (0, round(2 * math.log2(abs(measured[0]))) / 2) if measured else ():
        if (covers := _holds(evidence, partial(raised, 2.0**shift), scope)) is not None:
            fact = f"C is {f'2^{shift:g} times ' if shift else ''}the {name} of Python"
            return Theory(pattern, f"{fact} on {scope.name}: {meaning}.", covers)
    return None


def _digits(value: float, uncertainty: float = 0) -> str:
    """No more digits than were measured, and enough to tell a ratio from 1."""
    if value == round(value) and abs(value) < 1e12:
        return f"{value:.0f}"
    known = max(2, min(6, round(-math.log10(uncertainty)) + 1)) if uncertainty else 6
    rounded = (float(f"{value:.{digits}g}") for digits in range(known, 18))
    return f"{next(number for number in rounded if abs(number) != 1):.12g}"
