"""Theories in which the C's values are a multiple of Python's."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.support import words
from golden_guard.support.findings import Pattern
from golden_guard.vectors.model import FrozenScene, Vectors
from golden_guard.verdict.diagnosis import factors
from golden_guard.verdict.diagnosis.columns import Selection
from golden_guard.verdict.diagnosis.evidence import WITNESSES, Evidence, Theory
from golden_guard.verdict.diagnosis.fitting import digits, holds, measurable, measured_ratio, within

_MOST_RATIOS = 3  # as when two sensors each have a wrong scale
_MOST_COLUMNS = 256  # that are grouped by their ratios
_FRAME = 16  # a shorter axis or a smaller constant more likely counts channels than readings
_MOST_DIVISORS = 16


def constant(evidence: Evidence, selection: Selection) -> Theory | None:
    if not (measured := measured_ratio(evidence, evidence.expected, selection.mask)):
        return None
    ratio, uncertainty = measured
    if known := _known(evidence, ratio, uncertainty):
        value, meaning = known
        # Nothing was fitted to a known number, so one witness fewer will do.
        if (covers := holds(evidence, lambda x: value * x, selection, WITNESSES - 1)) is not None:
            claim = f"C is {digits(value)} times Python on {selection.name}: that is {meaning}."
            return Theory(Pattern.RATIO, claim, covers)
    if (covers := holds(evidence, lambda x: ratio * x, selection)) is None:
        return None
    times = f"{'' if uncertainty < 1e-4 else 'about '}{digits(ratio, uncertainty)}"
    return Theory(Pattern.RATIO, f"C is {times} times Python on {selection.name}.", covers)


def _known(evidence: Evidence, ratio: float, uncertainty: float) -> tuple[float, str] | None:
    if abs(ratio + 1) <= uncertainty <= 0.1:
        return -1, "a sign flip"
    counts = set.intersection(*(_divisors(s.scene, evidence.vectors) for s in evidence.failed))
    known = factors.named(abs(ratio), uncertainty, counts, evidence.vectors.constants)
    return (-known[0], f"a sign flip and {known[1]}") if known and ratio < 0 else known


def _divisors(scene: FrozenScene, vectors: Vectors) -> set[int]:
    """Return what the C may have divided by: lengths, numbers of valid readings, constants."""
    found = list(scene.lengths.values())
    for port in vectors.interface.inputs:
        values = scene.inputs[port.name]
        if values.shape:
            found += [len(values), *(length for length in values.shape[1:] if length >= _FRAME)]
            found += np.unique(np.sum(~port.is_missing(values), axis=0)).tolist()
    found += [c for c in vectors.constants.values() if type(c) is int and _FRAME <= c < 2**24]
    return set([count for count in dict.fromkeys(found) if count > 0][:_MOST_DIVISORS])


def by_count(evidence: Evidence, selection: Selection) -> Theory | None:
    """Fit a ratio that differs between scenes, as their lengths or their valid readings do."""
    counts = [sorted(_divisors(s.scene, evidence.vectors)) or [1] for s in evidence.samples]
    choices = [
        evidence.each([own[min(rank, len(own) - 1)] for own in counts])
        for rank in range(max(map(len, counts)))
    ]
    for law in factors.LAWS:
        for power, text in ((1.0, law.text), (-1.0, law.inverse)):
            n, is_known = _counts(evidence, law, power, choices)
            covers = holds(evidence, partial(np.multiply, law.of(n) ** power), selection)
            if covers is not None and np.mean(is_known[covers]) > 0.5:
                seen = words.listed((f"{count:.0f}" for count in np.unique(n[covers])), most=4)
                fact = f"C is {text} times Python on {selection.name}, for n = {seen}"
                return Theory(Pattern.RATIO, f"{fact}: that is {law.meaning}.", covers)
    return None


def _counts(
    evidence: Evidence, law: factors.Law, power: float, choices: Sequence[Array]
) -> tuple[Array, Array]:
    """Return each value's n, and whether its scene has that count. Gaps make it lower."""
    solved = np.nan_to_num(law.solved((evidence.got / evidence.expected) ** power))
    n = np.maximum(np.minimum(np.rint(solved), choices[-1]), 2)
    is_known, least = np.zeros(n.shape, bool), evidence.slack(evidence.got)
    for choice in choices:
        predicted = law.of(choice) ** power * evidence.expected
        off = np.abs(predicted - evidence.got)
        closer = (off <= least) | (np.isnan(predicted) & np.isnan(evidence.got))
        n, is_known, least = np.where(closer, choice, n), is_known | closer, np.fmin(off, least)
    return n, is_known


def several(evidence: Evidence, failing: Sequence[int]) -> Theory | None:
    if not 1 < len(failing) <= _MOST_COLUMNS:
        return None
    groups: dict[float, list[int]] = {}
    for index in failing:
        measured = measured_ratio(evidence, evidence.expected, evidence.column == index)
        # A bin that one scene alone fills has some ratio, whatever is wrong.
        is_seen = evidence.output.names or np.sum(evidence.wrong[evidence.column == index]) > 1
        if measured is None or not is_seen or len(groups) > _MOST_RATIOS:
            return None
        ratio = measured[0]
        alike = (r for r in groups if abs(r - ratio) <= 0.02 * min(abs(r), abs(r - 1)))
        groups.setdefault(next(alike, ratio), []).append(index)
    if not 1 < len(groups) <= _MOST_RATIOS:
        return None
    fitted = (within(constant, evidence, group, alone=False) for group in groups.values())
    parts = list(filter(None, fitted))
    if len(parts) < len(groups):
        return None
    covers = np.logical_or.reduce([part.covers for part in parts])
    return Theory(Pattern.RATIO, " ".join(part.claim for part in parts), covers)


def about_a_zero_point(evidence: Evidence, selection: Selection) -> Theory | None:
    usable = measurable(evidence, selection.mask)
    x, y = evidence.expected[usable], evidence.got[usable]
    if not x.size or not (spread := float(np.var(x))):
        return None
    slope = float(np.mean((x - x.mean()) * (y - y.mean()))) / spread
    is_steep = abs(slope) * np.ptp(x) > 20 * evidence.usual_slack(y).max()
    intercept = float(y.mean() - slope * x.mean())
    covers = holds(evidence, lambda v: slope * v + intercept, selection, 3 * WITNESSES)
    if covers is None or not is_steep or abs(slope - 1) < 0.01:
        return None
    fact = f"C is about {slope:.3g} times as far from {intercept / (1 - slope):.3g} as Python is"
    advice = "look for a scale that differs before a zero point or a bias is added"
    return Theory(Pattern.RATIO, f"{fact}, on {selection.name}: {advice}.", covers)
