"""Fitting a function of Python's values to the C's."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.verdict.diagnosis import columns
from golden_guard.verdict.diagnosis.columns import Selection
from golden_guard.verdict.diagnosis.evidence import FLOAT_NOISE, WITNESSES, Evidence, Theory

Fit = Callable[[Evidence, Selection], Theory | None]


def within(
    fit: Fit, evidence: Evidence, failing: Sequence[int], alone: bool = True
) -> Theory | None:
    # Neither side computes a sentinel, and what Python clipped says nothing of what it was.
    kept = np.isin(evidence.expected, evidence.sentinels)
    kept |= ~np.isfinite(evidence.expected) | evidence.is_clipped(evidence.expected)
    computed = evidence.wrong | ~kept
    for selection in columns.selections(evidence, failing, alone):
        if theory := fit(evidence, Selection(selection.mask & computed, selection.name)):
            return theory
    return None


def holds(
    evidence: Evidence,
    function: Callable[[Array], Array],
    selection: Selection,
    witnesses: int = WITNESSES,
) -> Array | None:
    """Return the wrong values that a function of Python's predicts, if it fits them all."""
    expected, before = evidence.expected, evidence.slack(evidence.expected)
    predicted = function(expected)
    # The function passes on whatever rounding there was in Python's value.
    moved = (np.abs(function(expected + step) - predicted) for step in (before, -before))
    slack = np.fmax(np.fmax(*moved), evidence.slack(predicted))
    mask = selection.mask & ~(evidence.is_clipped(expected) & (abs(predicted) < abs(expected)))
    return evidence.predicted_by(_stored(evidence, predicted), slack, mask, witnesses)


def _stored(evidence: Evidence, values: Array) -> Array:
    """Past an integer's range, the C may have clipped a value or let it wrap."""
    if evidence.is_float:
        return values
    low, high = evidence.rails
    clipped, wrapped = np.clip(values, low, high), (values - low) % (high - low + 1) + low
    is_nearer = np.abs(wrapped - evidence.got) < np.abs(clipped - evidence.got)
    return np.where(is_nearer & (clipped != values), wrapped, clipped)


def measurable(evidence: Evidence, mask: Array) -> Array:
    """Return a mask of the wrong values from which something can be measured."""
    clipped = evidence.is_clipped(evidence.got) | evidence.is_clipped(evidence.expected)
    return np.asarray(mask & evidence.wrong & np.isfinite(evidence.error) & ~clipped)


def measured_ratio(evidence: Evidence, base: Array, mask: Array) -> tuple[float, float] | None:
    """Return the ratio of the C's values to `base`, and its uncertainty as a fraction."""
    usable = measurable(evidence, mask) & (base != 0) & np.isfinite(base)
    if not usable.any():
        return None
    ratios = evidence.got[usable] / base[usable]
    sharpness = np.abs(evidence.expected / evidence.slack(evidence.expected))[usable]
    sharp = sharpness >= sharpness.max() / 2
    ratio = float(np.mean(ratios[sharp])) if sharp.any() else 0.0
    if not 1e-100 < abs(ratio) < 1e100:
        return None
    largest = min(np.abs(values[usable]).max() for values in (evidence.got, evidence.expected))
    rounding = FLOAT_NOISE if evidence.is_float else 1 / largest
    return ratio, max(float(np.median(np.abs(ratios[sharp] / ratio - 1))) * 3, float(rounding))


def digits(value: float, uncertainty: float = 0) -> str:
    """Write no more digits than were measured, and enough to tell a ratio from 1."""
    if value == round(value) and abs(value) < 1e12:
        return f"{value:.0f}"
    known = max(2, min(6, round(-math.log10(uncertainty)) + 1)) if uncertainty else 6
    rounded = (float(f"{value:.{places}g}") for places in range(known, 18))
    return f"{next(number for number in rounded if abs(number) != 1):.12g}"
