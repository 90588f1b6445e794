"""An output's tolerance, applied to a stack of windows at once as model/rule.py is to one."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from golden_guard.model.distance import gap, within
from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Output
from golden_guard.model.tolerance import BOUNDS
from golden_guard.native.forkserver.stacks import by_case
from golden_guard.support.frozen import frozen


@frozen
class Compared:
    allowed: Array
    wrong: Array  # a mask of the values
    fails: Array  # a mask of the windows
    excess: Array  # each window's worst error, as a multiple of what is allowed


def compared(output: Output, got: Array, expected: Array, measured: Array | float = 0) -> Compared:
    """`measured` holds the bounds of `auto`."""
    tolerance, errors = output.tolerance, gap(got, expected)
    parts = [tolerance.for_name(name) for name in output.names or ()] or [tolerance]
    extra, noise = np.where([part.auto for part in parts], measured, 0.0), np.zeros(len(got))
    with np.errstate(all="ignore"):
        if tolerance.snr_db is not None or any(part.rms for part in parts):
            by_signal, noise = _by_signal(output, errors, expected)
            extra = np.maximum(extra, by_signal)
        # The rule for silence has every bound that does not follow the signal.
        rule = output.rule(np.zeros(expected.shape[1:], expected.dtype))
        allowed = replace(rule, measured=np.broadcast_to(extra, got.shape)).allowed(expected)
        wrong = ~within(got, expected, allowed)
        shares = errors / allowed
    shares = np.where(np.isnan(shares), np.where(wrong, np.inf, 0), shares)
    fails = by_case(wrong).any(axis=1) | (noise > 1)
    return Compared(allowed, wrong, fails, np.maximum(by_case(shares).max(1, initial=0), noise))


def _by_signal(output: Output, errors: Array, expected: Array) -> tuple[Array, Array]:
    """Return the bounds that follow each window's level, and the share of its noise limit used."""
    tolerance, is_finite = output.tolerance, by_case(np.isfinite(expected))
    values = np.where(is_finite, by_case(expected), 0).astype(np.float64)
    _, exponent = np.frexp(np.abs(values).max(axis=1, initial=0, keepdims=True))
    scale = np.ldexp(1.0, -np.clip(exponent, -1000, 1000))

    def norm(rows: Array) -> Array:
        return np.asarray(np.sqrt(np.square(rows * scale).sum(axis=1)) / scale[:, 0])

    level, each_window = norm(values), (-1, *[1] * (expected.ndim - 1))
    rms = level / np.sqrt(np.maximum(is_finite.sum(axis=1), 1))
    parts = [tolerance.for_name(name) for name in output.names or ()] or [tolerance]
    bounds = rms.reshape(each_window) * [part.rms for part in parts]
    if tolerance.snr_db is None:
        return bounds, np.zeros(len(level))
    limit = level * 10 ** (tolerance.snr_db / -20)
    is_alone = [p.snr_db is not None and not any(getattr(p, b) for b in BOUNDS) for p in parts]
    used = np.where(level > 0, norm(np.where(is_finite, by_case(errors), 0)) / limit, 0)
    return np.where(is_alone, limit.reshape(each_window), bounds), np.nan_to_num(
        used, posinf=np.inf
    )
