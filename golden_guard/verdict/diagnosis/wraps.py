"""The theories that the C's integers wrap around, or lose their sign."""

from __future__ import annotations

import numpy as np

from golden_guard.support.findings import Pattern
from golden_guard.verdict.diagnosis.evidence import WITNESSES, Evidence, Theory

_WIDTHS = (32, 24, 16)  # An error is a multiple of a smaller power of two too often by chance.


def theory(evidence: Evidence) -> Theory | None:
    wrong = evidence.wrong
    if wrong.sum() < WITNESSES or not np.isfinite(evidence.error[wrong]).all():
        return None
    if np.isin([evidence.got[wrong], evidence.expected[wrong]], evidence.sentinels).any():
        return None
    claim = _lost_sign(evidence) or _by_a_width(evidence)
    return Theory(Pattern.WRAP, claim, wrong) if claim else None


def _lost_sign(evidence: Evidence) -> str | None:
    is_negative = evidence.expected < 0
    if not np.array_equal(evidence.wrong, is_negative) or np.any(evidence.got < 0):
        return None
    step = float(np.median((evidence.got - evidence.expected)[is_negative]))
    predicted = evidence.expected + step * is_negative
    slack = evidence.slack(predicted)
    if evidence.predicted_by(predicted, slack, np.ones_like(is_negative)) is None:
        return None
    bits = np.log2(step)
    amount = f"2^{bits:.0f}" if bits == round(bits) and bits >= 8 else f"{step:.6g}"
    return (
        f"Only the negative values are wrong, and the C has {amount} more for each: look for a"
        " sign that is not extended, or an unsigned type."
    )


def _by_a_width(evidence: Evidence) -> str | None:
    errors = evidence.error[evidence.wrong]
    varies = np.unique(evidence.expected[evidence.wrong]).size >= WITNESSES
    widths = (bits for bits in _WIDTHS if not np.any(errors % 2**bits))
    if evidence.is_float or not varies or not (bits := next(widths, 0)):
        return None
    return f"Each error is a multiple of 2^{bits}: look for a value that wraps at {bits} bits."
