"""Whether a row of numbers is the sum, the mean or another statistic of the rows above it."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from golden_guard.scenes.recordings import cells

# What a spreadsheet's row of totals and pandas' describe() have to offer.
STATISTICS = ("sum", "mean", "min", "max", "median", "std", "count", "25%", "75%")


class Column:
    """The numbers of one column, in the rows that a row of totals would be about."""

    def __init__(self, values: Sequence[float]) -> None:
        """`values` has a NaN for each cell that holds no number."""
        everything = np.asarray(values, np.float64)
        self._values = finite = everything[np.isfinite(everything)]
        self._is_whole = bool(np.all(finite == np.round(finite)))
        self._statistics: dict[str, float] = {}
        if len(finite) > 1:
            with np.errstate(all="ignore"):
                self._statistics = {
                    "sum": float(finite.sum()),
                    "mean": float(finite.mean()),
                    "min": float(finite.min()),
                    "max": float(finite.max()),
                    "median": float(np.median(finite)),
                    "std": float(finite.std(ddof=1)),
                    "count": len(finite),
                    "25%": float(np.percentile(finite, 25)),
                    "75%": float(np.percentile(finite, 75)),
                }

    def chance(self, cell: str, decimal: str, statistic: str) -> float | None:
        """Estimate how likely a sample is to match the statistic as well as this cell does.

        The result is None where the cell does not match it.
        """
        value = cells.real(cell, decimal)
        if not (self._statistics and math.isfinite(value)):
            return None
        low, high = self._statistics["min"], self._statistics["max"]
        step = _last_digit(cell, decimal)
        error = abs(value - self._statistics[statistic])
        allowed = 1e-9 * max(abs(low), abs(high))
        # Among fractions, a whole number has lost its trailing zeros, and was not rounded.
        if step < 1 or self._is_whole:
            allowed += step / 2
        if statistic == "sum" and step < 1:
            # A spreadsheet saves rounded cells, and the sum of the unrounded ones.
            allowed += step * math.sqrt(len(self._values))
        if not error <= allowed:
            return None
        if abs(value) <= allowed or self._continues_a_ramp(value) or statistic == "count":
            return 1.0
        beyond_the_samples = max(low - value, value - high)
        if statistic == "sum" and len(self._values) > 2 and beyond_the_samples > 10 * error:
            return 0.0
        if low == high:
            return 1.0
        seen_before = float(np.mean(self._values == value))
        return min(1.0, max(seen_before, max(step, 2 * error) / (high - low)))

    def _continues_a_ramp(self, value: float) -> bool:
        """Tell whether the value is next in line, as 3 is after 0, 1 and 2, whose sum it is."""
        before, last = map(float, self._values[-2:])
        return math.isclose(value - last, last - before)


def _last_digit(cell: str, decimal: str) -> float:
    """Return the place value of the last digit that is written, such as 0.01 for 2.50."""
    mantissa, _, exponent = cells.plain(cell, decimal).lower().partition("e")
    decimals = mantissa.partition(".")[2]
    return float(f"1e{exponent or 0}") * 10.0 ** -len(decimals)
