"""The range of values that the reference accepts, found by trying it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from golden_guard.analysis.search.domain import FULL_SCALE
from golden_guard.init.draft import Entry
from golden_guard.model.dtypes import Array, Number, is_float
from golden_guard.model.interface import Input
from golden_guard.model.scene import InputArrays
from golden_guard.scenes import signals
from golden_guard.scenes.span import Span

Range = tuple[Number, Number]
Accepts = Callable[[InputArrays], bool]

_USUAL_STARTS: tuple[Range, ...] = ((0.25, 0.75), (1, 3), (20, 30), (100, 120), (950, 1000))
_MOST_LITERALS = 12  # of the reference, between which a start is looked for
_STEPS = 40  # of a bisection on floats
_NEARLY_ZERO = 1e-3  # the end of a float range that leaves out 0 itself


def accepted(
    ports: Sequence[Input], usual: InputArrays, accepts: Accepts, literals: Iterable[Number]
) -> dict[str, Range]:
    """Return the range of each input that has one. The inputs not in `ports` keep `usual`."""
    probe, starts = _Probe(ports, usual, accepts), [*_USUAL_STARTS, *_between(literals)]
    names, ranges = [port.name for port in ports], dict[str, Range]()
    for number, name in enumerate(names):
        if probe.holds({**ranges, name: probe.widest(name)}):
            ranges.pop(name, None)
            continue
        # The usual values of the inputs that come later may be out of range too.
        choices = (
            ranges | probe.fitted(dict.fromkeys(chosen, start))
            for chosen in dict.fromkeys([(name,), tuple(names[number:])])
            for start in starts
        )
        if not (found := ranges if name in ranges else next(filter(probe.holds, choices), None)):
            break
        ranges = {**found, name: probe.widened(found, name)}
    return ranges


def state(entry: Entry, ends: Range) -> None:
    """Write the range on an input, and bring its default within it."""
    low, high = ends
    if is_float(entry.keys["dtype"]):
        ends = (-math.inf if low <= -FULL_SCALE else low, math.inf if high >= FULL_SCALE else high)
    entry.state("range", list(ends), "what the reference accepts")
    if "default" in entry.keys:
        middle, amplitude = (float(f"{x:.3g}") for x in ((low + high) / 2, (high - low) / 4))
        noise = {"amplitude": amplitude, "offset": middle, "seed": 11}
        entry.keys["default"] = {"noise": noise} if entry.shape else middle


def _between(literals: Iterable[Number]) -> Iterator[Range]:
    """Yield a stretch between each two of the reference's numbers, which may be its limits."""
    numbers = sorted({number for number in literals if number > 3})[-_MOST_LITERALS:]
    for low, high in pairwise(numbers):
        yield (0.6 * low + 0.4 * high, 0.4 * low + 0.6 * high)


class _Probe:
    def __init__(self, ports: Sequence[Input], usual: InputArrays, accepts: Accepts) -> None:
        self._spans = {port.name: Span.of(port, FULL_SCALE) for port in ports}
        self._usual, self._accepts = usual, accepts

    def widest(self, name: str) -> Range:
        return self._spans[name].low, self._spans[name].high

    def fitted(self, ranges: Mapping[str, Range]) -> dict[str, Range]:
        return {name: (self._fit(name, a), self._fit(name, b)) for name, (a, b) in ranges.items()}

    def holds(self, ranges: Mapping[str, Range]) -> bool:
        """Tell whether the reference takes noise over these ranges, with each end in it."""
        return all(
            self._accepts(
                {**self._usual, **{n: self._noise(n, ends, first) for n, ends in ranges.items()}}
            )
            for first in (0, 1)
        )

    def widened(self, ranges: Mapping[str, Range], name: str) -> Range:
        """Widen both ends together, as far as a limit on their distance allows, and then each."""
        (low, high), (lowest, highest) = ranges[name], self.widest(name)

        def holds(a: Number, b: Number) -> bool:
            return self.holds({**ranges, name: (max(a, lowest), min(b, highest))})

        by = self._edge(name, 0, highest - lowest, lambda by: holds(low - by, high + by))
        inner_high = min(high + by, highest)
        low = self._edge(name, max(low - by, lowest), lowest, lambda end: holds(end, inner_high))
        high = self._edge(name, inner_high, highest, lambda end: holds(low, end))
        if is_float(self._spans[name].port.dtype):
            low = self._readable(low, 1, high - low, lambda end: holds(end, high))
            high = self._readable(high, -1, high - low, lambda end: holds(low, end))
        return low, high

    def _edge(
        self, name: str, good: Number, far: Number, holds: Callable[[Number], bool]
    ) -> Number:
        if holds(far):
            return far
        is_whole = not is_float(self._spans[name].port.dtype)
        for _ in range(65 if is_whole else _STEPS):
            middle = (good + far) // 2 if is_whole else (good + far) / 2
            if middle in (good, far):
                break
            good, far = (middle, far) if holds(middle) else (good, middle)
        return good

    def _readable(
        self, end: float, inward: int, width: float, holds: Callable[[Number], bool]
    ) -> float:
        """Return the number of fewest digits that the reference takes, close to this end."""
        if abs(end) < _NEARLY_ZERO * min(width, 1):
            return 0.0 if holds(0.0) else inward * float(f"{_NEARLY_ZERO * min(width, 1):.1g}")
        for digits in range(1, 8):
            for near in (end, end + inward * abs(end) * 10.0**-digits * 5):
                short = float(f"{near:.{digits}g}")
                if abs(short - end) <= 0.01 * min(abs(end), width) and holds(short):
                    return short
        return end

    def _fit(self, name: str, level: Number) -> Number:
        span = self._spans[name]
        level = min(max(level, span.low), span.high)
        return level if is_float(span.port.dtype) else round(level)

    def _noise(self, name: str, ends: Range, first: int) -> Array:
        (low, high), shape = ends, self._usual[name].shape
        values = low + (high - low) * (signals.uniform(1, (math.prod(shape),)) + 1) / 2
        values[-1:], values[:1] = ends[1 - first], ends[first]
        span = replace(self._spans[name], low=low, high=high)
        return span.confined(np.asarray(values)).reshape(shape)
