"""Measured bounds: how far each value of an output may be off, as `tolerance: auto` freezes it."""

from __future__ import annotations

import math

import numpy as np

from golden_guard.model.dtypes import Array

UNCHECKED = math.inf  # the bound of a value that rounding alone can make anything
MOST_LEVELS = 256  # distinct bounds in one array, so that a byte can stand for each

_DIGITS = (1, 1.5, 2, 3, 5, 7)
_LEVELS = np.array(
    [
        0,
        *(float(f"{digits}e{power}") for power in range(-307, 308) for digits in _DIGITS),
        UNCHECKED,
    ]
)


def leveled(bounds: Array) -> Array:
    """Round each bound up to a number that reads well: 1, 1.5, 2, 3, 5 or 7 times a power of ten.

    If they are still too many, the smallest are raised further. A bound of 0 stays.
    """
    rounded = _LEVELS[np.searchsorted(_LEVELS, bounds)]
    levels = np.unique(rounded)
    if levels.size > MOST_LEVELS:
        rounded = np.where(rounded > 0, np.maximum(rounded, levels[1 - MOST_LEVELS]), 0)
    return np.asarray(rounded)


def indexed(bounds: Array) -> tuple[Array, Array]:
    """Return the distinct bounds, and for each value a byte that says which one it has."""
    levels, places = np.unique(bounds, return_inverse=True)
    return levels, places.reshape(bounds.shape).astype(np.uint8)
