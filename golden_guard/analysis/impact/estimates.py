"""Tells between which two numbers a window's measured bound would lie, without measuring it.

No window takes another's bound. For each value, the measured windows (the anchors) show which of a
window's own magnitudes its bound is proportional to, and how far that proportion scatters. Where
none fits, the two numbers are far apart, and so more windows are measured.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.interface import Interface, Output
from golden_guard.model.measured import leveled
from golden_guard.native.forkserver.stacks import Stack, by_case
from golden_guard.reference.rounding import SMALLEST_BOUND, Rounding, magnitudes
from golden_guard.support.frozen import frozen

LEAST_ANCHORS = 12
_REACH = 2  # times as quiet as the quietest anchor, or as loud as the loudest
_RIVALS = 2  # A proportion that scatters at most so many times as far as the best may be the law.
_BELOW, _ABOVE = 1.5, 2  # times past the anchors' own proportions
_MOST_CHANNELS = 16


@frozen
class Anchor:
    levels: Array
    expected: Mapping[str, Array]
    rounding: Rounding


def levels_of(inputs: Mapping[str, Array], interface: Interface) -> Array:
    """Return the RMS and the standard deviation of each channel of each window."""
    found = []
    for port in interface.inputs:
        values = inputs[port.name]
        channels = values.shape[-1] if values.ndim > 2 and values.shape[-1] <= _MOST_CHANNELS else 1
        values = values.reshape(len(values), values[0].size // max(channels, 1), channels)
        is_valid = np.isfinite(values) & ~port.is_missing(values)
        count = np.maximum(is_valid.sum(axis=1), 1)
        with np.errstate(all="ignore"):
            samples = np.where(is_valid, values, 0).astype(np.float64)
            mean = samples.sum(axis=1) / count
            samples = np.where(is_valid, samples - mean[:, None], 0)
            deviation = np.sqrt(np.square(samples).sum(axis=1) / count)
        found.append(np.stack([np.hypot(mean, deviation), deviation], axis=-1))
    return np.concatenate(found, axis=1)


class Estimator:
    def __init__(self, anchors: Sequence[Anchor], interface: Interface) -> None:
        self.anchors = anchors
        levels = np.stack([anchor.levels for anchor in anchors])
        self._quietest = np.where(levels > 0, levels, np.inf).min(axis=0) / _REACH
        self._loudest, self._has_silence = levels.max(axis=0) * _REACH, (levels == 0).any(axis=0)
        floats = (output for output in interface.outputs if is_float(output.dtype))
        with np.errstate(all="ignore"):
            self._laws = {output.name: _Law(output, anchors, levels) for output in floats}

    def covers(self, levels: Array) -> Array:
        """Return which windows are about as loud, in every channel, as some anchors."""
        is_between = (levels >= self._quietest) & (levels <= self._loudest)
        return np.asarray(by_case(np.where(levels == 0, self._has_silence, is_between)).all(axis=1))

    def interval(self, output: Output, stack: Stack, levels: Array) -> tuple[Array, Array]:
        """Return the least and the most that each value's bound can be."""
        expected = stack.expected[output.name]
        if is_float(output.dtype):
            with np.errstate(all="ignore"):
                low, high = self._laws[output.name].interval(expected, levels)
        else:
            # A bound of one step says that a value is about to tip, which is the window's own.
            most = np.max([anchor.rounding.bounds[output.name] for anchor in self.anchors], axis=0)
            low, high = np.zeros(expected.shape), np.where(most > 1, _ABOVE * most, 0)
        is_covered = self.covers(levels).reshape(-1, *[1] * (expected.ndim - 1))
        return np.where(is_covered, low, 0), np.where(is_covered, high, np.inf)


class _Law:
    """How the bounds of one float output follow a window's magnitudes."""

    def __init__(self, output: Output, anchors: Sequence[Anchor], levels: Array) -> None:
        self._output = output
        values = np.stack([anchor.expected[output.name] for anchor in anchors]).astype(np.float64)
        rooms = by_case(np.stack([anchor.rounding.rooms[output.name] for anchor in anchors]))
        shares = [anchor.rounding.least_share for anchor in anchors]
        self._shares = min(shares), max(shares)
        lowest, highest = np.fmin.reduce(by_case(values)), np.fmax.reduce(by_case(values))
        self._range = lowest - (highest - lowest) / 2, highest + (highest - lowest) / 2
        is_checked = np.isfinite(rooms)
        self._has_low, self._has_high = is_checked.mean(axis=0) > 0.5, is_checked.all(axis=0)
        rooms, extremes = np.where(is_checked, rooms, np.nan), []
        for scale in self._scales(values, levels):
            ratios = rooms / scale
            # An anchor in which a value happens to be exact says nothing about the others' law.
            inexact = np.where(ratios > 0, ratios, np.nan)
            extremes.append((*map(np.fmin.reduce, (ratios, inexact)), np.fmax.reduce(ratios)))
        self._least, least, self._most = np.swapaxes(extremes, 0, 1)
        scatter = np.nan_to_num(self._most / least, nan=np.inf, posinf=np.inf)
        self._fits = scatter <= _RIVALS * scatter.min(axis=0)

    def interval(self, expected: Array, levels: Array) -> tuple[Array, Array]:
        values = expected.astype(np.float64)
        flat, size = by_case(values), by_case(magnitudes(values, self._output))
        low, high = np.full(flat.shape, np.inf), np.zeros(flat.shape)
        laws = zip(self._scales(values, levels), self._fits, self._least, self._most, strict=True)
        for scale, fits, least, most in laws:
            if fits.any():  # A NaN, where a law says nothing, stays to the end.
                low = np.where(fits, np.minimum(low, least * scale), low)
                high = np.where(fits, np.maximum(high, most * scale), high)
        is_usual = (flat >= self._range[0]) & (flat <= self._range[1])
        low = np.where(is_usual & self._has_low & np.isfinite(low), low / _BELOW, 0)
        high = np.where(is_usual & self._has_high & ~np.isnan(high), high * _ABOVE, np.inf)
        low = np.fmax(low, np.where(np.isfinite(size), self._shares[0] * size, 0))
        high = leveled(np.fmax(np.maximum(high, SMALLEST_BOUND), self._shares[1] * size))
        return low.reshape(values.shape), high.reshape(values.shape)

    def _scales(self, values: Array, levels: Array) -> Iterator[Array]:
        """Yield the magnitudes that a bound may be proportional to."""
        own = by_case(magnitudes(values, self._output))
        yield from (own, np.ones((1, 1)), np.fmax.reduce(own, axis=1, keepdims=True, initial=0))
        for channel in range(levels.shape[1]):
            rms, deviation = levels[:, channel, :1], levels[:, channel, 1:]
            yield from (rms, deviation, rms * rms, rms * deviation, rms / deviation)
