"""The values that an input can take, and the levels of a built-in scene within them."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from golden_guard.model.dtypes import Array, Number, fit, is_float
from golden_guard.model.interface import Input

_GRAVITY = 9.81
_PRESSURE = 1013.25
_TINY = 1e-4  # a signal of 100 microvolts
_OFFSET_TO_RIPPLE = 100  # float32 keeps five digits of the ripple, and its square loses them
_ONE_STEP = 1.49  # noise of this amplitude rounds to -1, 0 and 1


@dataclass(frozen=True)
class Span:
    port: Input
    low: Number  # neither end is the sentinel
    high: Number
    is_open: bool  # nothing is known of the signal's size

    @classmethod
    def of(cls, port: Input, full_scale: float) -> Span:
        """`full_scale` stands in for the range that a float input does not declare."""
        if not is_float(port.dtype):
            limits = np.iinfo(port.dtype)
            low, high = port.range or (limits.min, limits.max)
            inner = low + (low == port.missing), high - (high == port.missing)
            return cls(port, *(inner if inner[0] <= inner[1] else (low, high)), False)
        low, high = (
            float(np.array(end, port.dtype)) for end in port.range or (-math.inf, math.inf)
        )
        is_open = math.isinf(low) and math.isinf(high)
        low = low if math.isfinite(low) else min(high, 0) - full_scale
        high = high if math.isfinite(high) else max(low, 0) + full_scale
        step = _TINY * high - _TINY * low
        missing = None if port.missing is None else float(np.array(port.missing, port.dtype))
        return cls(port, low + step * (low == missing), high - step * (high == missing), is_open)

    def levels(self) -> dict[str, Number]:
        """The constants in which the built-in sets are written. docs/scenes.md lists them."""
        low, high, is_whole = self.low, self.high, not is_float(self.port.dtype)
        half = high / 2 - low / 2
        centre = 0 if min(-low, high) >= half / 2 else low / 2 + high / 2
        swing = min(high - centre, centre - low)
        usual = min(2.7, 0.73 * swing) if self.is_open else 0.37 * swing
        least = _ONE_STEP if is_whole else _TINY * min(1, swing)
        rest = min(max(0, low), high)
        tiny = max(least, min(abs(rest) / _OFFSET_TO_RIPPLE, swing / 10))
        offset = min(_PRESSURE, 0.7 * swing) if self.is_open else centre + 0.7 * swing
        return {
            "low": low,
            "high": high,
            "centre": centre,
            "swing": swing,
            "overdrive": min(2 * swing, np.finfo(float).max),
            "usual": max(usual, least),
            "raised": centre + max(usual, least),
            "lowered": centre - 1.5 * max(usual, least),
            "dither": max(0.03 * usual, least),
            "uneven": self._uneven(is_whole),
            "tiny": tiny,
            "near_zero": min(max(0, low + tiny), high - tiny),
            "offset": offset,
            "ripple": max(min(abs(offset) / _OFFSET_TO_RIPPLE, swing / 4), least),
        }

    def confined(self, generated: Array) -> Array:
        """As the dtype: clipped to the span, and never the sentinel by chance."""
        wide, dtype = generated.astype(np.float64), self.port.dtype
        below, above = wide <= self.low, wide >= self.high
        values = fit(np.where(below | above, 0, wide), dtype, rounding=True)
        values[below], values[above] = self.low, self.high
        if (missing := self.port.missing) is not None and self.low < missing < self.high:
            step = _TINY * (self.high - missing) if is_float(dtype) else 1
            values[values == np.array(missing, dtype)] = missing + step
        return values

    def _uneven(self, is_whole: bool) -> float:
        """9.81, or as near to it in digits as fits: sums of a round number come out exact."""
        powers = range(2, -1, -1) if is_whole else range(0, -12, -1)
        choices = (float(f"{_GRAVITY}e{power}") for power in powers)
        within = (value for value in choices if self.low < value < self.high)
        return next(within, 0.327 * self.low + 0.673 * self.high)
