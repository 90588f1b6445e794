"""The theory that nothing is wrong but the last digits."""

from __future__ import annotations

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.support.findings import Diagnosis, Pattern
from golden_guard.verdict.diagnosis.evidence import FLOAT_NOISE, WITNESSES, Evidence

JUST_PAST = 4  # times the tolerance: most mistakes of logic miss by far more
SMALL = 1e-3  # of the signal: a larger error is no rounding, however loose the tolerance
FLOAT32 = 4 * FLOAT_NOISE  # of the signal: a smaller one is, however tight
LEAST_VALUES = 8  # different integers: fewer are more likely labels than a signal
LEAST_PEAK = 32  # in smaller integers, such as labels and counts, 1 is no rounding


def diagnosis(evidence: Evidence) -> Diagnosis | None:
    wrong = evidence.wrong
    if wrong.sum() < WITNESSES or not np.all(np.isfinite(evidence.error[wrong])):
        return None
    allowed = evidence.allowed(evidence.expected)
    fact = _of_floats(evidence, allowed) if evidence.is_float else _of_integers(evidence, allowed)
    which = f"All {wrong.sum():,} wrong values of {evidence.output.name}"
    return Diagnosis(Pattern.ROUNDING, f"{which} {fact}") if fact else None


def _of_floats(evidence: Evidence, allowed: Array) -> str | None:
    is_above = (evidence.got > evidence.expected)[evidence.wrong]
    # A measured bound allows for rounding already, and errors that all lean one way have a cause.
    if evidence.output.tolerance.has_auto or is_above.all() or not is_above.any():
        return None
    signal = _signal(evidence)
    error, allowed, signal = (a[evidence.wrong] for a in (evidence.error, allowed, signal))
    just_past = (error <= JUST_PAST * allowed) & (error <= SMALL * signal)
    if not np.all(just_past | (error <= FLOAT32 * signal)):
        return None
    size = f"off by at most {np.max(error / np.maximum(signal, 1e-300)):.1e} of the signal"
    fact = f"{size}, which is no more than float32's rounding"
    if just_past.all():
        times = f"at most {np.max(error / allowed):.2g} times"
        fact = f"just past the tolerance ({times}), and {size}, as after rounding"
    advice = "Look for float against double, another order of summation, or an approximate function"
    return f"are {fact}. {advice}."


def _signal(evidence: Evidence) -> Array:
    """Return the size of what each value came from. Columns may each have their own unit."""
    is_sentinel = np.isin(evidence.expected, evidence.sentinels)
    sizes = np.where(is_sentinel | ~np.isfinite(evidence.expected), 0, np.abs(evidence.expected))
    column = evidence.column
    by_column = np.zeros(column.max() + 1)
    np.maximum.at(by_column, column, sizes)
    by_scene = [part.max(initial=0) for part in np.split(sizes, evidence.starts[1:-1])]
    return np.asarray(np.minimum(by_column[column], evidence.each(by_scene)))


def _of_integers(evidence: Evidence, allowed: Array) -> str | None:
    got, expected = evidence.got[evidence.wrong], evidence.expected[evidence.wrong]
    past = float(np.max(evidence.error - np.floor(allowed)))
    is_a_signal = np.unique(evidence.expected).size >= LEAST_VALUES
    if past > evidence.steps or not is_a_signal or np.abs(evidence.expected).max() < LEAST_PEAK:
        return None
    size = f"are off by at most {evidence.error.max():.0f}"
    if not np.any(expected % 2) and np.all(abs(got) > abs(expected)):
        return (
            f"{size}, and even in Python and further from 0 in the C: look for halves, which NumPy"
            " rounds to even as rintf does, and roundf away from 0."
        )
    leanings = {
        "below Python's, as after a shift or a floor": got < expected,
        "nearer to 0 than Python's, as after a cast or a division": abs(got) < abs(expected),
        "above Python's": got > expected,
    }
    if leaning := next((text for text, holds in leanings.items() if holds.all()), ""):
        advice = "look for a side that truncates where the other rounds"
        return f"{size}, and {leaning}. Unless they are counts, {advice}."
    return f"{size}, in both directions: look for a step that the two sides round differently."
