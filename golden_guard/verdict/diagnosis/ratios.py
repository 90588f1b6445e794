"""Theories in which the C's values are a multiple of Python's."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.support import words
from golden_guard.support.findings import Pattern
from golden_guard.verdict.diagnosis import factors, readings
from golden_guard.verdict.diagnosis.columns import Selection
from golden_guard.verdict.diagnosis.evidence import WITNESSES, Evidence, Theory
from golden_guard.verdict.diagnosis.fitting import digits, holds, measurable, measured_ratio, within

_MOST_RATIOS = 3  # as when two sensors each have a wrong scale
_MOST_COLUMNS = 256  # that are sorted by their ratios


def constant(evidence: Evidence, scope: Selection) -> Theory | None:
    if not (measured := measured_ratio(evidence, evidence.expected, scope.mask)):
        return None
    ratio, uncertainty = measured
    if known := _known(evidence, ratio, uncertainty):
        value, meaning = known
        # Nothing was fitted to a known number, so one witness fewer will do.
        if (covers := holds(evidence, lambda x: value * x, scope, WITNESSES - 1)) is not None:
            claim = f"C is {digits(value)} times Python on {scope.name}: that is {meaning}."
            return Theory(Pattern.RATIO, claim, covers)
    if (covers := holds(evidence, lambda x: ratio * x, scope)) is None:
        return None
    times = f"{'' if uncertainty < 1e-4 else 'about '}{digits(ratio, uncertainty)}"
    claim = f"C is {times} times Python on {scope.name}: look for a scale or a gain that differs."
    return Theory(Pattern.RATIO, claim, covers)


def _known(evidence: Evidence, ratio: float, uncertainty: float) -> tuple[float, str] | None:
    if abs(ratio + 1) <= uncertainty <= 0.1:
        return -1, "a sign flip"
    failed = (sample.scene for sample in evidence.samples if sample.wrong.any())
    counts = set.intersection(*(readings.counts(scene, evidence.vectors) for scene in failed))
    known = factors.named(abs(ratio), uncertainty, counts, evidence.vectors.constants)
    return (-known[0], f"a sign flip and {known[1]}") if known and ratio < 0 else known


def by_count(evidence: Evidence, scope: Selection) -> Theory | None:
    """The ratio differs between scenes, as their lengths or their valid readings do."""
    counts = [sorted(readings.counts(s.scene, evidence.vectors)) or [1] for s in evidence.samples]
    choices = [
        evidence.each([own[min(rank, len(own) - 1)] for own in counts])
        for rank in range(max(map(len, counts)))
    ]
    for law in factors.LAWS:
        for power, text in ((1.0, law.text), (-1.0, law.inverse)):
            n, is_known = _counts(evidence, law, power, choices)
            covers = holds(evidence, partial(np.multiply, law.of(n) ** power), scope)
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


def several(evidence: Evidence, failing: Sequence[int]) -> Theory | None:
    groups: dict[float, list[int]] = {}
    for index in failing if 1 < len(failing) <= _MOST_COLUMNS else ():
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
    parts = [t for g in groups.values() if (t := within(constant, evidence, g, alone=False))]
    if len(parts) < len(groups):
        return None
    covers = np.logical_or.reduce([part.covers for part in parts])
    return Theory(Pattern.RATIO, " ".join(part.claim for part in parts), covers)


def about_a_zero_point(evidence: Evidence, scope: Selection) -> Theory | None:
    usable = measurable(evidence, scope.mask)
    x, y = evidence.expected[usable], evidence.got[usable]
    if not x.size or not (spread := float(np.var(x))):
        return None
    slope = float(np.mean((x - x.mean()) * (y - y.mean()))) / spread
    is_steep = abs(slope) * np.ptp(x) > 20 * evidence.usual_slack(y).max()
    intercept = float(y.mean() - slope * x.mean())
    covers = holds(evidence, lambda v: slope * v + intercept, scope, 3 * WITNESSES)
    if covers is None or not is_steep or abs(slope - 1) < 0.01:
        return None
    fact = f"C is about {slope:.3g} times as far from {intercept / (1 - slope):.3g} as Python is"
    advice = "look for a scale that differs before a zero point or a bias is added"
    return Theory(Pattern.RATIO, f"{fact}, on {scope.name}: {advice}.", covers)
