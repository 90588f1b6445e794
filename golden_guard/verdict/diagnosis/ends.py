"""The theory that only the start or the end of an output is wrong."""

from __future__ import annotations

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.support import words
from golden_guard.support.findings import Diagnosis, Pattern
from golden_guard.verdict.diagnosis.evidence import Evidence

SHORTEST = 6  # of an axis that has ends and a middle
END = 1 / 4  # of the axis
LIVELY = 0.2  # of all the change in a scene, that its passing middle must show
CHANCE = 0.001  # the most that scattered faults would keep to the ends as well
_CAUSES = {"first": "the initial state", "last": "a loop's bound"}


def diagnosis(evidence: Evidence) -> Diagnosis | None:
    output = evidence.output
    axes = range(len(output.shape) - 1 if output.columns else len(output.shape))
    return next(filter(None, (_along(evidence, axis) for axis in axes)), None)


def _along(evidence: Evidence, axis: int) -> Diagnosis | None:
    output = evidence.output
    failed = [np.moveaxis(sample.wrong, axis, 0) for sample in evidence.failed]
    frames = [wrong.reshape(len(wrong), -1).sum(axis=1) for wrong in failed]
    # A short scene of a sweep is all ends.
    longest = max(map(len, frames))
    judged = [counts for counts in frames if len(counts) >= max(SHORTEST, longest * END)]
    first, last = (_depth([counts[::way] for counts in judged]) for way in (1, -1))
    if len(judged) < 2 or first is None or last is None or max(first, last) > longest * END:
        return None
    if any(counts[first : max(len(counts) - last, 0)].any() for counts in frames):
        return None
    chance = np.prod([min((first + last) / len(c), 1) ** float(c.sum()) for c in judged])
    lively = any(_goes_on(np.moveaxis(s.expected, axis, 0), first, last) for s in evidence.failed)
    if chance > CHANCE or not lively:
        return None
    ends, causes = [], ["padding"]
    for (end, cause), depth in zip(_CAUSES.items(), (first, last), strict=True):
        if depth:
            ends.append(f"the {end} {depth}" if depth > 1 else f"the {end}")
            causes.append(cause)
    unit = "values" if len(output.shape) == 1 else f"places on axis {axis}" if axis else "frames"
    length = f"{longest:,} " if len(set(map(len, frames))) == 1 else ""
    fact = f"{output.name} is wrong only in {words.listed(ends)} of its {length}{unit}"
    advice = f"look at how the C treats the ends, such as {words.listed(causes, 'or')}"
    return Diagnosis(Pattern.ENDS, f"{fact}, in {words.count(len(frames), 'scene')}: {advice}.")


def _goes_on(expected: Array, first: int, last: int) -> bool:
    """Where a signal has died away or settled, its middle passes whatever is wrong."""
    middle = expected[first : max(len(expected) - last, 0)].astype(np.float64)
    changes = np.ptp(middle, axis=0).sum() if middle.size else 0
    return bool(changes > LIVELY * np.ptp(expected.astype(np.float64), axis=0).sum())


def _depth(scenes: list[Array]) -> int | None:
    """Return how far the failures reach from the start, or None if they are no band there."""
    failing = {
        int(i) for counts in scenes for i in np.flatnonzero(counts[: (len(counts) + 1) // 2])
    }
    depth = max(failing, default=-1) + 1
    is_band = min(failing, default=0) <= depth // 4 and len(failing) >= 0.75 * depth
    is_repeated = depth == 0 or sum(bool(counts[:depth].any()) for counts in scenes) > 1
    return depth if is_band and is_repeated else None
