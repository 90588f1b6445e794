"""Noise and sine waves that have the same bits on every platform and NumPy version.

Only integer arithmetic and single IEEE operations are used: NumPy promises no stream for its
random generators, and its sine differs in the last bit between CPUs.
"""

from __future__ import annotations

import math

import numpy as np

from golden_guard.model.dtypes import Array

_TAYLOR = [(-1) ** k / math.factorial(2 * k + 1) for k in range(11, -1, -1)]


def splitmix64(seed: int, count: int) -> Array:
    state = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    state += np.uint64(seed)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return state


def uniform(seed: int, shape: tuple[int, ...]) -> Array:
    """Return noise from -1 up to 1. A longer first axis continues the same values."""
    top_bits = splitmix64(seed, math.prod(shape)) >> np.uint64(11)
    return (top_bits.astype(np.float64) * 2.0**-52 - 1.0).reshape(shape)


def sine(cycles: Array) -> Array:
    turn = cycles - np.rint(cycles)
    folded = np.where(np.abs(turn) > 0.25, np.copysign(0.5, turn) - turn, turn)
    angle = folded * math.tau
    series = np.zeros(angle.shape)
    for term in _TAYLOR:
        series = series * (angle * angle) + term
    return np.asarray(np.clip(series * angle, -1.0, 1.0))
