"""How far apart two arrays are, and how large one is."""

from __future__ import annotations

import numpy as np

from golden_guard.model.dtypes import Array


def gap(got: Array, expected: Array) -> Array:
    """Return the distance between two arrays of one dtype, with no overflow for integers."""
    if expected.dtype.kind == "f":
        with np.errstate(all="ignore"):
            return np.asarray(np.abs(got.astype(np.float64) - expected.astype(np.float64)))
    high = np.maximum(got, expected).astype(np.uint64)
    low = np.minimum(got, expected).astype(np.uint64)
    return np.asarray(np.subtract(high, low), dtype=np.float64)


def within(got: Array, expected: Array, allowed: Array) -> Array:
    """Return which values are close enough. NaN and the infinities match only themselves.

    Where an infinite distance is allowed, the value is unchecked, and anything passes.
    """
    same = (got == expected) | (np.isnan(got) & np.isnan(expected))
    close = np.isfinite(got) & np.isfinite(expected) & (gap(got, expected) <= allowed)
    return np.asarray(same | close | np.isinf(allowed))


def alike(a: Array, b: Array) -> bool:
    return a.dtype == b.dtype and a.shape == b.shape


def is_identical(a: Array, b: Array) -> bool:
    return alike(a, b) and a.tobytes() == b.tobytes()


def peak(values: Array) -> Array:
    """Return the largest finite magnitude."""
    return np.asarray(np.max(np.abs(values), where=np.isfinite(values), initial=0))


def ulp(values: Array) -> Array:
    """Return each value's step to the next float away from zero, or 0 for integers."""
    if values.dtype.kind != "f":
        return np.zeros(values.shape)
    # An even float and the odd one above it have one exponent, even at the top of the range.
    bits = np.abs(np.where(np.isfinite(values), values, 0)).astype(values.dtype)
    odd = np.asarray(bits).view(f"u{values.itemsize}").reshape(-1) | 1
    above, below = (part.view(values.dtype).astype(np.float64) for part in (odd, odd ^ 1))
    return np.where(np.isfinite(values), (above - below).reshape(values.shape), 0.0)
