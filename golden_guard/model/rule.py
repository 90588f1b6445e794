"""A tolerance as it applies to one output in one scene. c/gg_rule.h holds the same rule."""

from __future__ import annotations

import math
import sys
from dataclasses import field
from typing import NamedTuple

import numpy as np

from golden_guard.model.distance import gap, ulp, within
from golden_guard.model.dtypes import Array
from golden_guard.model.measured import UNCHECKED
from golden_guard.support.frozen import frozen


class Bounds(NamedTuple):
    """A value passes within any one of these bounds. With all at zero it must be exact."""

    abs: float
    rel: float
    ulp: float


@frozen
class NoiseLimit:
    """The most that the squares of the errors, each times `scale`, may add up to."""

    scale: float  # a power of two that keeps the squares in range
    limit: float

    def share_used(self, got: Array, expected: Array) -> float:
        """Return the share of the allowed error that `got` uses, as an amplitude."""
        return math.sqrt(self._error_energy(got, expected) / self.limit)

    def is_exceeded(self, got: Array, expected: Array) -> bool:
        return self._error_energy(got, expected) > self.limit

    def for_each(self, values: int) -> float:
        """Return the error that would just reach the limit, if this many values had it."""
        return math.sqrt(self.limit / values) / self.scale

    def _error_energy(self, got: Array, expected: Array) -> float:
        return energy(gap(got, expected)[np.isfinite(expected)], self.scale)


@frozen
class Rule:
    bounds: tuple[Bounds, ...]
    groups: tuple[int, ...] = ()  # which bounds each place on the last axis has; none: the first
    noise: NoiseLimit | None = None
    measured: Array | None = field(default=None, compare=False)  # one more bound for each value

    def bounds_for(self, expected: Array) -> tuple[Array, Array]:
        """Return the absolute and the relative bound of each value."""
        rows = list(self.groups) if self.groups else 0
        least, rel, steps = np.array(self.bounds)[rows].T
        if np.any(steps):
            with np.errstate(over="ignore"):
                step = ulp(expected) if expected.dtype.kind == "f" else 1.0
                least = np.maximum(least, steps * step)
        least = np.minimum(least, sys.float_info.max)
        if self.measured is not None:
            least = np.maximum(least, self.measured)
        return np.broadcast_to(least, expected.shape), np.broadcast_to(rel, expected.shape)

    def allowed(self, expected: Array) -> Array:
        least, rel = self.bounds_for(expected)
        with np.errstate(all="ignore"):
            by_share = np.minimum(rel * np.abs(expected.astype(np.float64)), sys.float_info.max)
        bound = np.where(np.isfinite(expected), np.maximum(least, by_share), 0.0)
        return np.where(least == UNCHECKED, UNCHECKED, bound)

    def accepts(self, got: Array, expected: Array) -> Array:
        """Return which values are within their bounds, whatever the noise of the whole."""
        return within(got, expected, self.allowed(expected))

    def passes(self, got: Array, expected: Array) -> bool:
        is_noisy = self.noise and self.noise.is_exceeded(got, expected)
        return bool(np.all(self.accepts(got, expected))) and not is_noisy


def energy(values: Array, scale: float) -> float:
    """Sum the scaled squares in order, as the C does: np.sum's order depends on the processor."""
    with np.errstate(all="ignore"):
        squares = np.square(values.astype(np.float64).ravel() * scale)
        return float(np.cumsum(squares)[-1]) if squares.size else 0.0
