"""The values that an input can take, and the levels of a built-in scene within them."""

from __future__ import annotations

import math

import numpy as np

from golden_guard.model.dtypes import Array, Number, fit, is_float
from golden_guard.model.interface import Input
from golden_guard.support.frozen import frozen

_GRAVITY = 9.81
_PRESSURE = 1013.25
_TINY = 1e-4  # a signal of 100 microvolts
_OFFSET_TO_RIPPLE = 100  # float32 keeps five digits of the ripple, and its square loses them
_ONE_STEP = 1.49  # noise of this amplitude rounds to -1, 0 and 1


@frozen
class Span:
    port: Input
    low: Number  # neither end is the sentinel
    high: Number
    is_open: bool  # nothing is known of the signal's size

    @classmethod
    def of(cls, port: Input, full_scale: float) -> Span:
        """Return an input's span. `full_scale` stands in for a range that a float lacks."""
        if not is_float(port.dtype):
            limits = np.iinfo(port.dtype)
            low, high = port.range or (limits.min, limits.max)
            inner_low = low + 1 if low == port.missing else low
            inner_high = high - 1 if high == port.missing else high
            if inner_low <= inner_high:
                low, high = inner_low, inner_high
            return cls(port, low, high, is_open=False)
        low, high = np.array(port.range or (-math.inf, math.inf), port.dtype).tolist()
        is_open = math.isinf(low) and math.isinf(high)
        low = low if math.isfinite(low) else min(high, 0) - full_scale
        high = high if math.isfinite(high) else max(low, 0) + full_scale
        step = _TINY * high - _TINY * low
        missing = None if port.missing is None else float(np.array(port.missing, port.dtype))
        low += step if low == missing else 0.0
        high -= step if high == missing else 0.0
        return cls(port, low, high, is_open)

    def levels(self) -> dict[str, Number]:
        """Return the constants in which the built-in sets are written (see docs/scenes.md)."""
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
        """Return the values in the dtype, clipped to the span and never the sentinel by chance."""
        wide, dtype = generated.astype(np.float64), self.port.dtype
        below, above = wide <= self.low, wide >= self.high
        values = fit(np.where(below | above, 0, wide), dtype, rounding=True)
        values[below], values[above] = self.low, self.high
        if (missing := self.port.missing) is not None and self.low < missing < self.high:
            step = _TINY * (self.high - missing) if is_float(dtype) else 1
            values[values == np.array(missing, dtype)] = missing + step
        return values

    def _uneven(self, is_whole: bool) -> float:
        """Return a level with the digits of 9.81, since sums of a round number come out exact."""
        powers = range(2, -1, -1) if is_whole else range(0, -12, -1)
        choices = (float(f"{_GRAVITY}e{power}") for power in powers)
        within = (value for value in choices if self.low < value < self.high)
        return next(within, 0.327 * self.low + 0.673 * self.high)
