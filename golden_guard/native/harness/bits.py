"""What the harness fills outputs with before the call. c/gg_rule.h has the same values."""

from __future__ import annotations

import numpy as np

from golden_guard.model.dtypes import Array

_FLOAT_POISON = {4: 0x7FE5A5A5, 8: 0x7FFDA5A5A5A5A5A5}  # quiet NaNs that no arithmetic makes


def poisoned(got: Array, expected: Array) -> Array:
    """Return which values still hold the poison."""
    width = expected.dtype.itemsize
    bits = got.view(f"u{width}")
    if expected.dtype.kind == "f":
        return np.asarray(bits == np.array(_FLOAT_POISON[width], bits.dtype))
    pattern = np.array(int.from_bytes(b"\xa5" * width, "big"), bits.dtype)
    return np.asarray(bits == expected.view(bits.dtype) ^ pattern)


def is_extreme(value: np.generic) -> bool:
    """On later calls, outputs start out with their type's highest or lowest value instead."""
    limits = np.finfo(value.dtype.name) if value.dtype.kind == "f" else np.iinfo(value.dtype.name)
    return value.item() in (limits.min, limits.max)
