"""The theory that the C's values are Python's plus a constant."""

from __future__ import annotations

from functools import partial

import numpy as np

from golden_guard.support.findings import Pattern
from golden_guard.verdict.diagnosis import factors
from golden_guard.verdict.diagnosis.columns import Selection
from golden_guard.verdict.diagnosis.evidence import FLOAT_NOISE, WITNESSES, Evidence, Theory
from golden_guard.verdict.diagnosis.fitting import digits, holds, measurable


def constant(evidence: Evidence, scope: Selection) -> Theory | None:
    if not (usable := measurable(evidence, scope.mask)).any():
        return None
    steps = (evidence.got - evidence.expected)[usable]
    # The smallest values show it best, unless they are a logarithm's floor.
    ranks = (np.abs(evidence.got) + np.abs(evidence.expected), -evidence.expected)
    for rank, has_a_floor in zip(ranks, (False, True), strict=True):
        best = np.sort(steps[np.argsort(rank[usable])[: steps.size // 4 + 1]])
        offset = float(best[best.size // 2])
        above = _above_the_floor(evidence, scope, offset) if has_a_floor else scope
        if above and (covers := holds(evidence, partial(np.add, offset), above)) is not None:
            noise = max(float(np.median(np.abs(best - offset))), FLOAT_NOISE * abs(offset))
            return Theory(Pattern.OFFSET, _said(evidence, offset, noise, above), covers)
    return None


def _above_the_floor(evidence: Evidence, scope: Selection, offset: float) -> Selection | None:
    """In log(x + epsilon), a scale moves the lowest values by only a part of its offset."""
    step, slack = evidence.got - evidence.expected, evidence.slack(evidence.expected)
    short = scope.mask & ~(np.abs(step - offset) <= slack)
    is_between = np.abs(step - offset / 2) <= abs(offset) / 2 + slack
    above = scope.mask & (evidence.expected > evidence.expected[short].max(initial=-np.inf))
    if is_between[short].all() and above.sum() >= max(evidence.wrong.sum() / 3, 3 * WITNESSES):
        return Selection(above, f"{scope.name} but the lowest")
    return None


def _said(evidence: Evidence, offset: float, noise: float, scope: Selection) -> str:
    name = factors.constant_like(offset, noise, evidence.vectors.constants)
    amount = digits(abs(offset), noise / abs(offset)) + (f", which is {name}," if name else "")
    meaning = "a bias or a zero point on one side only, or a scale that differs before a logarithm"
    if not evidence.is_float and abs(offset) == 1:
        meaning = "an index or a count that is off by one"
    return f"C is Python {'plus' if offset > 0 else 'minus'} {amount} on {scope.name}: {meaning}."
