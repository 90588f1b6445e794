"""Whether a row of numbers is the sum, the mean or another statistic of the rows above it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.scenes.recordings import cells
from golden_guard.support.frozen import frozen

# What a spreadsheet's row of totals and pandas' describe() have to offer.
STATISTICS = ("sum", "mean", "min", "max", "median", "std", "count", "25%", "75%")
_QUANTILES = {"25%": 0.25, "median": 0.5, "75%": 0.75}

KEPT_ROWS = 2**14  # Of more rows than these, the median and the quartiles take a second reading.

Span = tuple[float, float, float]  # the least that rounds to a number, the number, and the most


@frozen
class Column:
    """The numbers of one column, in the rows that a row of totals would be about."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0  # of the distances from the mean
    low: float = math.inf
    high: float = -math.inf
    is_whole: bool = True
    last: tuple[float, ...] = ()  # two of them
    kept: tuple[Array, ...] = ()
    binned: tuple[Array, ...] = ()  # each has values, and below them how many each stands for

    @classmethod
    def of(cls, values: Sequence[float] | Array, keep: bool = True) -> Column:
        """`values` has a NaN for each cell that holds no number."""
        everything = np.asarray(values, np.float64)
        is_finite = np.isfinite(everything)
        finite = everything if is_finite.all() else everything[is_finite]
        if not len(finite):
            return cls()
        with np.errstate(all="ignore"):
            total = float(finite.sum())
            distances = finite - total / len(finite)
            squares = float(np.einsum("i,i", distances, distances))
        return cls(
            count=len(finite),
            total=total,
            squares=squares,
            low=float(finite.min()),
            high=float(finite.max()),
            is_whole=bool((finite == np.rint(finite)).all()),
            last=tuple(finite[-2:].tolist()),
            kept=(finite,) if keep else (),
        )

    def followed_by(self, other: Column) -> Column:
        if not (self.count and other.count):
            return self if self.count else other
        count = self.count + other.count
        apart = self.total / self.count - other.total / other.count
        return Column(
            count=count,
            total=self.total + other.total,
            squares=self.squares + other.squares + apart * apart * self.count * other.count / count,
            low=min(self.low, other.low),
            high=max(self.high, other.high),
            is_whole=self.is_whole and other.is_whole,
            last=(*self.last, *other.last)[-2:],
            kept=(*self.kept, *other.kept),
            binned=(*self.binned, *other.binned),
        )

    @cached_property
    def _values(self) -> Array:
        return np.sort(np.concatenate(self.kept or [np.zeros(0)]))

    @cached_property
    def _ranked(self) -> tuple[Array, Array]:
        """Return the known values in order, and how many values there are up to each."""
        if not self.binned:
            return self._values, np.arange(1, len(self._values) + 1)
        values, counts = np.hstack([[self._values, np.ones_like(self._values)], *self.binned])
        order = np.argsort(values)
        return values[order], np.cumsum(counts[order])

    def _statistic(self, name: str) -> float:
        if name in _QUANTILES:
            values, ranks = self._ranked
            if not len(ranks) or ranks[-1] < self.count:
                return math.nan
            below, share = divmod(_QUANTILES[name] * (self.count - 1), 1)
            low, high = values[ranks.searchsorted([below + 1, below + 2])].tolist()
            return float(low + share * (high - low))
        return {
            "sum": self.total,
            "mean": self.total / self.count,
            "min": self.low,
            "max": self.high,
            "std": math.sqrt(self.squares / (self.count - 1)),
            "count": self.count,
        }[name]

    def chance(self, cell: str, decimal: str, statistic: str) -> float | None:
        """Estimate how likely a sample is to match the statistic as well as this cell does.

        The result is None where the cell does not match it.
        """
        value = cells.real(cell, decimal)
        if not (self.count > 1 and math.isfinite(value)):
            return None
        low, high = self.low, self.high
        step = _last_digit(cell, decimal)
        error = abs(value - self._statistic(statistic))
        allowed = 1e-9 * max(abs(low), abs(high))
        # Among fractions, a whole number has lost its trailing zeros, and was not rounded.
        if step < 1 or self.is_whole:
            allowed += step / 2
        if statistic == "sum" and step < 1:
            # A spreadsheet saves rounded cells, and the sum of the unrounded ones.
            allowed += step * math.sqrt(self.count)
        if not error <= allowed:
            return None
        if abs(value) <= allowed or self._continues_a_ramp(value) or statistic == "count":
            return 1.0
        beyond_the_samples = max(low - value, value - high)
        if statistic == "sum" and self.count > 2 and beyond_the_samples > 10 * error:
            return 0.0
        if low == high:
            return 1.0
        values, ranks = self._ranked
        counts = np.diff(ranks, prepend=0)
        seen_before = float(counts[values == value].sum() / max(counts.sum(), 1))
        return min(1.0, max(seen_before, max(step, 2 * error) / (high - low)))

    def _continues_a_ramp(self, value: float) -> bool:
        """Tell whether the value is next in line, as 3 is after 0, 1 and 2, whose sum it is."""
        before, last = self.last
        return math.isclose(value - last, last - before)


class Summary:
    """What is remembered of the rows that have streamed past, in a memory that stops growing."""

    def __init__(self, columns: Sequence[int]) -> None:
        self.rows = 0
        self.columns = dict.fromkeys(columns, Column())
        self.is_exact = True  # whether the medians and the quartiles are known
        self._kept: list[Array] = []
        self._drawn: list[Array] = []  # at random, one row in `_one_in`
        self._one_in = 1
        # A clipped signal may end on its extreme, which is then a sample that came before.
        self._extremes: dict[tuple[int, bool], Array] = {}

    def add(self, numbers: Array) -> None:
        """Take in more rows, which are given by column."""
        keep = self.rows < KEPT_ROWS
        if keep:
            self._kept.append(numbers)
        self.is_exact = keep
        self._draw(numbers)
        for number, before in self.columns.items():
            self.columns[number] = now = before.followed_by(Column.of(numbers[number], keep))
            for is_high, was, value in (
                (False, before.low, now.low),
                (True, before.high, now.high),
            ):
                if value != was:
                    row = np.argmax(numbers[number] == value)
                    self._extremes[number, is_high] = numbers[:, [row]]
        self.rows += numbers.shape[1]

    def may_have_quantiles(self, spans: Mapping[int, Span], unseen: int) -> bool:
        """Tell whether a row may be the medians or quartiles of these rows and `unseen` more."""
        drawn, possible = np.hstack(self._drawn), list(_QUANTILES.values())
        for number, (low, _, high) in spans.items():
            values = drawn[number][np.isfinite(drawn[number])]
            if possible and len(values):
                # This is six standard deviations of a rank among values that are drawn at random.
                margin = 3 / math.sqrt(len(values)) + unseen / self.columns[number].count
                least, most = np.mean(values < low) - margin, np.mean(values <= high) + margin
                possible = [share for share in possible if least <= share <= most]
        return bool(possible)

    def recount(self, blocks: Iterable[Array], spans: Mapping[int, Sequence[Span]]) -> None:
        """Take in the same rows again, to know whether a number of `spans` is a quantile."""
        bins = {number: _Bins(spans[number]) for number in self.columns}
        for numbers in blocks:
            for number, each in bins.items():
                each.add(numbers[number])
        for number, each in bins.items():
            self.columns[number] = replace(self.columns[number], kept=(), binned=(each.values(),))
        self.is_exact = True

    def _draw(self, numbers: Array) -> None:
        def thinned(rows: Array, one_in: int) -> Array:
            if one_in == 1:
                return rows
            random, count = np.random.default_rng([self.rows, one_in]), rows.shape[1]
            size = random.binomial(count, 1 / one_in)
            return rows.take(random.choice(count, size, replace=False, shuffle=False), axis=1)

        self._drawn.append(thinned(numbers, self._one_in))
        if self.rows > 2 * KEPT_ROWS * self._one_in:
            self._drawn, self._one_in = [thinned(np.hstack(self._drawn), 2)], 2 * self._one_in

    def has_row(self, columns: Sequence[int], values: Sequence[float]) -> bool:
        known = (*self._kept, *self._extremes.values())
        return any(np.equal(rows[list(columns)].T, values).all(axis=1).any() for rows in known)


class _Bins:
    """The count and the extremes of the values between some numbers, which fix their ranks."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._edges = np.unique([spans, np.nextafter(spans, math.inf)])
        self._counts = np.zeros(len(self._edges) + 1)
        self._lows, self._highs = self._counts + math.inf, self._counts - math.inf

    def add(self, column: Array) -> None:
        values = column[np.isfinite(column)]
        places = self._edges.searchsorted(values, "right")
        self._counts += np.bincount(places, minlength=len(self._counts))
        np.minimum.at(self._lows, places, values)
        np.maximum.at(self._highs, places, values)

    def values(self) -> Array:
        """Return each bin's least value, and its greatest, which stands for all the others."""
        least = np.minimum(self._counts, 1)
        found = np.hstack([[self._lows, least], [self._highs, self._counts - least]])
        return found[:, found[1] > 0]


def span_of(cell: str, decimal: str) -> Span:
    value = cells.real(cell, decimal)
    half = _last_digit(cell, decimal) / 2 if math.isfinite(value) else 0
    return value - half, value, value + half


def _last_digit(cell: str, decimal: str) -> float:
    """Return the place value of the last digit that is written, such as 0.01 for 2.50."""
    mantissa, _, exponent = cells.plain(cell, decimal).lower().partition("e")
    decimals = mantissa.partition(".")[2]
    return float(f"1e{exponent or 0}") * 10.0 ** -len(decimals)
