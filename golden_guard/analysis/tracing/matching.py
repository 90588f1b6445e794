"""Finds one side's values among the other's, and says how much that proves.

A stream is compared as a set, since the two sides seldom work in the same order. How densely the
other stream lies around each value tells how often it would be found by chance.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from golden_guard.analysis.tracing.graph import Stream
from golden_guard.model.dtypes import Array

SLACKS = (1, 8, 64)  # multiples of the rounding that one float32 operation may leave

_OF_A_VALUE, _OF_THE_PEAK = 3e-6, 3e-7
_NEIGHBOURHOOD = 0.1  # of a value, in which the density of the other stream is measured
_PROBES = 24  # values of a stream that choose the streams to compare it with
_MOST_COMPARED = 8192
_PROVING_BITS = 14
_FEW = 4  # distinct values
_FRACTION_BITS = (7, 8, 12, 14, 15, 16, 23, 24, 30, 31)  # of the usual fixed-point formats
_LEAST_FIXED_PEAK = 64
_FIXED_POINT_STEPS = 2.0  # that rounding may cost


class Match(NamedTuple):
    share: float  # of the distinct values that were found
    is_proof: bool  # chance does not account for them


def tolerances(values: Array, stream: Stream, slack: float) -> Array:
    if stream.is_integral:
        return np.minimum(_OF_THE_PEAK * np.abs(values), 0.4) + 1e-9
    return slack * (_OF_A_VALUE * np.abs(values) + _OF_THE_PEAK * stream.peak)


def distances(values: Array, among: Array) -> Array:
    """Return how far each value is from the nearest of a sorted array."""
    if not among.size:
        return np.full(values.shape, np.inf)
    after = np.searchsorted(among, values).clip(max=among.size - 1)
    before = (after - 1).clip(min=0)
    return np.minimum(np.abs(values - among[before]), np.abs(values - among[after]))


def missing(stream: Stream, among: Stream, slack: float) -> Array:
    """Return the stream's distinct values that the other lacks."""
    values = stream.distinct
    return values[distances(values, among.distinct) > tolerances(values, stream, slack)]


def compare(stream: Stream, among: Stream, most_slack: float) -> Match:
    values = _spread(stream.distinct, _MOST_COMPARED)
    gaps, best = distances(values, among.distinct), Match(0, False)
    for slack in (slack for slack in SLACKS if slack <= most_slack):
        allowed = tolerances(values, stream, slack)
        found = gaps <= allowed
        chances, share = _chances(values, allowed, stream, among), float(found.mean())
        # Values within a tolerance of each other are found together, and so count once.
        apart = found & (np.diff(values, prepend=-np.inf) > allowed) & (np.abs(values) > allowed)
        is_proof = -np.log2(chances[apart]).sum() >= _PROVING_BITS and share > 2 * chances.mean()
        is_proof = is_proof and not _is_a_choice(stream)
        if stream.values.size >= _FEW**2 and values.size > 1:
            is_proof = is_proof or is_reordered(stream, among, slack)
        best = max(best, Match(share, bool(is_proof)), key=lambda m: (m.share == 1, m.is_proof))
        if share == 1 or stream.is_integral:
            break
    return best


def matches(
    streams: Sequence[Stream], others: Sequence[Stream], most_slack: float
) -> Iterator[tuple[Stream, Stream, Match]]:
    """Yield the pairs in which a good part of the first stream is found in the second."""
    streams = [stream for stream in dict.fromkeys(streams) if stream.distinct.size]
    if not streams:
        return
    probes = [_spread(stream.distinct, _PROBES) for stream in streams]
    sizes = np.array([len(each) for each in probes])
    allowed = np.concatenate(
        [tolerances(p, s, most_slack) for p, s in zip(probes, streams, strict=True)]
    )
    together, starts = np.concatenate(probes), np.cumsum(sizes) - sizes
    for other in (other for other in dict.fromkeys(others) if other.distinct.size):
        found = np.add.reduceat(distances(together, other.distinct) <= allowed, starts, dtype=int)
        for number in np.flatnonzero(found >= 0.45 * sizes):
            yield streams[number], other, compare(streams[number], other, most_slack)


def is_in_fixed_point(stream: Stream, integers: Stream) -> bool:
    """Return whether the integers are the stream's values in a Q format, one for one."""
    if stream.is_integral or not integers.is_integral or integers.distinct.size < 8:
        return False
    if stream.values.size != integers.values.size or integers.peak < _LEAST_FIXED_PEAK:
        return False
    return any(
        np.abs(stream.values * 2.0**bits - integers.values).max() <= _FIXED_POINT_STEPS
        for bits in _FRACTION_BITS
        if 0.5 < stream.peak * 2.0**bits / integers.peak < 2
    )


def is_rescaled(stream: Stream, other: Stream) -> bool:
    """Return whether one stream is the other with a gain and an offset."""
    if stream.values.size != other.values.size or stream.distinct.size < 3:
        return False
    return bool(abs(np.corrcoef(stream.values, other.values)[0, 1]) > 1 - 1e-9)


def likeness(stream: Stream, columns: int, other: Stream) -> float:
    """Return from 0 to 1 how much the other looks like a faulty copy of the stream, in order."""
    a, b = stream.values, other.values
    if (stream.distinct.size < 3 and not _is_a_choice(stream)) or other.distinct.size < 2:
        return 0
    if other.is_integral and not stream.is_integral and other.peak < _LEAST_FIXED_PEAK:
        return 0  # It is a counter or an index.
    if a.size != b.size:
        # One side may work a table out again for each frame.
        short, long = sorted((a, b), key=len)
        repeats = long.size % short.size == 0 and np.array_equal(
            long[: short.size], long[-short.size :]
        )
        if not repeats:
            return 0
        a, b = a[: short.size], b[: short.size]
    orders = [a, a.reshape(-1, columns).T.ravel()] if columns and not a.size % columns else [a]
    return max(_likeness(each[:_MOST_COMPARED], b[:_MOST_COMPARED]) for each in orders)


def _likeness(a: Array, b: Array) -> float:
    finite = np.isfinite(a) & np.isfinite(b)
    a, b = a[finite], b[finite]
    if a.size < 3 or not (a.std() > 0 and b.std() > 0):
        return 0
    closeness = 1 - min(float(np.linalg.norm(a - b) / np.linalg.norm(a - a.mean())), 1)
    telling = a != np.median(a)
    same = float(np.mean(np.isclose(a, b, rtol=1e-4, atol=0)[telling])) if telling.any() else 0
    # Every ramp correlates with every other, and a few values do so by chance.
    is_ramp = a.size > _FEW and abs(np.corrcoef(a, np.arange(a.size))[0, 1]) > 0.98
    correlation = 0 if is_ramp or a.size < 6 else abs(float(np.corrcoef(a, b)[0, 1]))
    is_shifted = (a - b).std() < 1e-4 * a.std() or (a / b).std() < 1e-4 * abs((a / b).mean())
    return max(closeness, same, 0.8 * correlation**4, 0.8 * bool(is_shifted and not is_ramp))


def _is_a_choice(stream: Stream) -> bool:
    """Return whether a few values recur, so that it is their order that tells."""
    return 2 <= stream.distinct.size <= _FEW and stream.values.size >= _FEW**2


def is_reordered(stream: Stream, other: Stream, slack: float) -> bool:
    """Return whether each value occurs equally often in both, which proves even dense values."""
    a, b = stream.values, other.values
    if a.size != b.size:
        return False
    if not _is_a_choice(stream):
        a, b = np.sort(a), np.sort(b)
    return bool(np.all(np.abs(a - b) <= tolerances(a, stream, slack)))


def _chances(values: Array, allowed: Array, stream: Stream, among: Stream) -> Array:
    """Return the chance of each value to be found by accident. Round numbers often are."""
    reach = np.maximum(allowed, 0.5 * stream.is_integral)
    around = np.maximum(_NEIGHBOURHOOD * np.abs(values), 16 * reach)
    last, first = (np.searchsorted(among.distinct, values + n * around) for n in (1, -1))
    by_density = np.maximum(last - first - 0.5, 0.5) * reach / around
    is_round = values * 16 == np.round(values * 16)
    return np.maximum(by_density, is_round / (np.abs(values) + 2)).clip(max=1)


def _spread(values: Array, most: int) -> Array:
    return (
        values if values.size <= most else values[np.linspace(0, values.size - 1, most, dtype=int)]
    )
