"""The theory that one side stops at a limit where the other does not."""

from __future__ import annotations

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.support.findings import Pattern
from golden_guard.verdict.diagnosis.evidence import WITNESSES, Evidence, Theory

CHANCE = 1e-4  # the most that scattered faults would all hit values at a limit


def theory(evidence: Evidence) -> Theory | None:
    wrong = evidence.wrong
    if wrong.sum() < WITNESSES:
        return None
    got, expected = evidence.got[wrong], evidence.expected[wrong]
    is_sentinel = np.isin([got, expected], evidence.sentinels).any()
    if np.all(evidence.is_clipped(expected) & (got * expected < 0)) and not is_sentinel:
        fact = f"The C wraps where Python saturates (C {got[0]:.7g}, Python {expected[0]:.7g})"
        return Theory(
            Pattern.FULL_SCALE, f"{fact}: look for a cast with no clamp before it.", wrong
        )
    sides = (("Python", evidence.expected), ("C", evidence.got))
    for (side, values), (_, others) in (sides, sides[::-1]):
        ends = (values.min(), values.max())
        limits = [end for end in ends if end and np.any(values[wrong] == end)]
        at_a_limit = np.isin(values, limits)
        # A limit is the type's own, or else the other side goes past it.
        is_past = (others < ends[0]) | (others > ends[1])
        is_clipped = at_a_limit & (evidence.is_clipped(values) | is_past)
        if is_clipped[wrong].all() and _is_no_accident(evidence, at_a_limit, others):
            at = " or ".join(f"{limit:.7g}" for limit in dict.fromkeys(limits))
            fact = f"The values are wrong only where {side} stops at {at}"
            advice = "look for an overflow, or saturation on one side only"
            return Theory(Pattern.FULL_SCALE, f"{fact}: {advice}.", wrong)
    return None


def _is_no_accident(evidence: Evidence, at_a_limit: Array, others: Array) -> bool:
    """A sentinel is an extreme value too, but no limit."""
    sides = np.concatenate([evidence.got[evidence.wrong], evidence.expected[evidence.wrong]])
    is_sentinel = np.isin(sides, evidence.sentinels) & ~evidence.is_clipped(sides)
    has_others = np.unique(evidence.expected[~at_a_limit]).size >= WITNESSES
    chance = float(at_a_limit.mean()) ** int(evidence.wrong.sum())
    return bool(
        has_others and np.isfinite(others).all() and chance <= CHANCE and not is_sentinel.any()
    )
