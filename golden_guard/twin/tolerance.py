"""How far a value may be from the frozen one. c/gg_rule.h holds the same rule."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from golden_guard.twin.dtypes import Array


@dataclass(frozen=True)
class Tolerance:
    """A value passes within any one bound. With both at zero it must be exact."""

    abs: float = 0.0
    rel: float = 0.0

    def allowed(self, expected: Array) -> Array:
        with np.errstate(all="ignore"):
            bound = np.maximum(self.abs, self.rel * np.abs(expected.astype(np.float64)))
        return np.where(np.isfinite(expected), bound, 0.0)

    def accepts(self, got: Array, expected: Array) -> Array:
        return within(got, expected, self.allowed(expected))

    def looser_than(self, other: Tolerance) -> bool:
        return self.abs > other.abs or self.rel > other.rel

    def __str__(self) -> str:
        bounds = [f"{name} {value!r}" for name, value in vars(self).items() if value]
        return " or ".join(bounds) or "exact"


def gap(got: Array, expected: Array) -> Array:
    """The distance between two arrays of one dtype, with no overflow for integers."""
    if expected.dtype.kind == "f":
        with np.errstate(all="ignore"):
            return np.asarray(np.abs(got.astype(np.float64) - expected.astype(np.float64)))
    high = np.maximum(got, expected).astype(np.uint64)
    low = np.minimum(got, expected).astype(np.uint64)
    return np.asarray(np.subtract(high, low), dtype=np.float64)


def within(got: Array, expected: Array, allowed: Array) -> Array:
    """NaN and the infinities match only themselves."""
    same = (got == expected) | (np.isnan(got) & np.isnan(expected))
    close = np.isfinite(got) & np.isfinite(expected) & (gap(got, expected) <= allowed)
    return np.asarray(same | close)


def alike(a: Array, b: Array) -> bool:
    return a.dtype == b.dtype and a.shape == b.shape


def peak(values: Array) -> Array:
    """The largest finite magnitude."""
    return np.asarray(np.max(np.abs(values), where=np.isfinite(values), initial=0))


def ulp(values: Array) -> Array:
    """The step to the next float away from zero; nothing for integers."""
    if values.dtype.kind != "f":
        return np.zeros(values.shape)
    with np.errstate(all="ignore"):
        step = np.spacing(np.abs(values)).astype(np.float64)
    return np.where(np.isfinite(step), step, 0.0)
