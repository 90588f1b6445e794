"""An endless stream of inputs that lean on the edges. It is the same in every run."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import count
from random import Random

from golden_guard.analysis.search.candidates import (
    ALL,
    Candidate,
    Edit,
    TimeIndex,
    Wave,
    WaveKind,
    literal,
)
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.dtypes import Number, is_float
from golden_guard.model.interface import Input, Lengths

LONGEST_LITERAL = 16
LONGEST_BORROWED = 256

_KINDS: dict[WaveKind, int] = {
    "noise": 6,
    "constant": 2,
    "alternate": 2,
    "ramp": 2,
    "sine": 1,
    "chirp": 1,
}
_PATIENCE = 1000  # tries in a row that give no input


def candidates(domain: Domain) -> Iterator[Candidate]:
    misses = 0
    for number in count():
        dice = Random(number)
        sizes = {name: _length(dice, domain, name) for name in domain.lengths}
        waves = {port.name: _Maker(dice, domain, port, sizes).wave() for port in domain.varied}
        if domain.seeds and number % 4 == 3:
            sizes, waves = _near_a_scene(dice, domain)
        if candidate := domain.candidate(sizes, waves):
            misses = 0
            yield candidate
        elif (misses := misses + 1) > _PATIENCE:
            return


def _near_a_scene(dice: Random, domain: Domain) -> tuple[dict[str, int], dict[str, Wave]]:
    """One of the user's with one value changed, which gets past checks that nothing else would."""
    scene, port = dice.choice(domain.seeds), dice.choice([domain.main, *domain.varied])
    sizes = {name: scene.lengths[name] for name in domain.lengths}
    waves = {p.name: literal(scene.inputs[p.name]) for p in domain.varied}
    numbers, maker = list(waves[port.name].numbers), _Maker(dice, domain, port, sizes)
    place = dice.randrange(len(numbers))
    is_free = port is domain.main or port.range
    step = 1 if not is_float(port.dtype) else abs(numbers[place]) / 10
    near = [maker.tidy(numbers[place] + sign * step, digits=9) for sign in (1, -1)]
    numbers[place] = dice.choice([*near, *(maker.level() for _ in range(2 * bool(is_free)))])
    return sizes, waves | {port.name: Wave("literal", tuple(numbers))}


def _length(dice: Random, domain: Domain, name: str) -> int:
    lengths, size = domain.lengths[name], next(s for s in domain.interface.sizes if s.name == name)
    marked = [int(n) + step for n in domain.landmarks for step in (-1, 0, 1) if n < 2**31]
    choices = (
        [size.typical],
        [size.typical, *size.values],
        lengths[:8],
        [n for n in marked if n in lengths] or lengths,
        lengths,
    )
    return dice.choice(dice.choice(choices))


class _Maker:
    def __init__(self, dice: Random, domain: Domain, port: Input, sizes: Lengths) -> None:
        self._dice, self._domain, self._port = dice, domain, port
        self._span, self._is_whole = domain.spans[port.name], not is_float(port.dtype)
        self._shape, self._axis = port.shape_at(sizes), domain.time_axis(port)

    def wave(self) -> Wave:
        dice, size = self._dice, math.prod(self._shape)
        if (
            self._port is not self._domain.main
            and not self._port.range
            and (known := self._known())
        ):
            return known
        if not self._shape or not size:
            return Wave("constant", (self.level(),))
        if size <= LONGEST_LITERAL and dice.random() < 0.4:
            levels = [self.level() for _ in range(3)]
            levels += [] if self._port.missing is None else [self._port.missing]
            return Wave("literal", tuple(dice.choice(levels) for _ in range(size)))
        (kind,) = dice.choices(list(_KINDS), list(_KINDS.values()))
        edits = [edit for _ in range(dice.choice((0, 0, 1, 1, 1, 2))) for edit in self._edits()]
        variant = dice.choice((1, 2.5, 7, 0.1)) if kind == "sine" else dice.randrange(100)
        return Wave(kind, self._numbers(kind), variant, tuple(edits), self._axis)

    def _known(self) -> Wave | None:
        """With no range declared, a setting stays near to what the first scene has."""
        values = self._domain.model.inputs[self._port.name]
        numbers = [
            int(v) if self._is_whole else float(str(v)) for v in values.flat[:LONGEST_BORROWED]
        ]
        if self._shape:
            fits = values.shape == self._shape and 0 < values.size <= LONGEST_BORROWED
            return Wave("literal", tuple(numbers)) if fits and self._dice.random() < 0.5 else None
        (usual,) = numbers
        near = [usual + 1, usual - 1, usual * 2] if self._is_whole else [usual * 2, usual * 0.37]
        chosen = self._dice.choice([usual, usual, *near] if usual or self._is_whole else [0, 0.37])
        return Wave("constant", (chosen if chosen == usual else self.tidy(chosen),))

    def _numbers(self, kind: WaveKind) -> tuple[Number, ...]:
        if kind in ("constant", "alternate", "ramp"):
            return tuple(self.level() for _ in range(1 + (kind != "constant")))
        low, high, dice = self._span.low, self._span.high, self._dice
        middle = 0 if low < 0 < high else self.tidy(low / 2 + high / 2)
        offset = self.level() if dice.random() < 0.6 else middle
        if min(high - offset, offset - low) < self._least:
            offset = self.tidy(0.9 * offset + 0.1 * middle)
        room = min(high - offset, offset - low)
        return offset, room if dice.random() < 0.15 else min(self._size(room), room)

    def level(self) -> Number:
        dice, low, high = self._dice, self._span.low, self._span.high
        sign, roll = dice.choice((1, -1)), dice.random()
        if roll < 0.2:
            level = dice.choice((low, high))
        elif roll < 0.3:
            level = dice.choice((0, 0, 1, -1))
        elif roll < 0.45 and self._domain.landmarks:
            step = dice.choice((0, 0, 1, -1)) * self._is_whole
            level = dice.choice((1, 1, -1)) * dice.choice(self._domain.landmarks) + step
        elif roll < 0.52 and self._is_whole:
            level = sign * 2 ** dice.randrange(
                max(int(max(high, -low)).bit_length(), 1)
            ) - dice.randrange(2)
        elif roll < 0.55 and not self._is_whole:  # a tie, for whatever rounds it
            unit = abs(dice.choice([1, *self._domain.landmarks])) or 1
            level = sign * (dice.randrange(4) + 0.5) * dice.choice((unit, 1 / unit))
        elif roll < 0.8:
            level = sign * self._size(max(high, -low))
        else:
            level = math.inf
        if not low <= level <= high:
            share = dice.random()
            level = min(max(self.tidy(low * share + high * (1 - share)), low), high)
        return int(level) if self._is_whole else level

    @property
    def _least(self) -> float:
        return 1 if self._is_whole else 1e-4 * min(1, self._span.high - self._span.low)

    def _size(self, most: Number) -> Number:
        """As likely in one power of ten as in another."""
        least = min(self._least, most)
        return self.tidy(least * (most / least) ** self._dice.random()) if least > 0 else 0

    def tidy(self, value: float, digits: int = 3) -> Number:
        short = float(f"{value:.{digits}g}")
        return round(short) if self._is_whole else short

    def _edits(self) -> list[Edit]:
        dice, others = self._dice, [n for a, n in enumerate(self._shape) if a != self._axis]
        length = self._shape[self._axis]
        is_gap = self._port.missing is not None and dice.random() < 0.7
        to = None if is_gap else self.level()
        channel = dice.randrange(others[0]) if others and dice.random() < 0.35 else None
        at = dice.choice((dice.randrange(length), dice.randrange(length), min(1, length - 1), 0))
        kept = dice.choice((1, 1, 2))
        choices: list[list[TimeIndex]] = [
            *([time] for time in (0, -1, at, ALL, (None, at + 1, None), (at, None, None))),
            [(at, at + dice.randrange(2, 12), None)],
            [(dice.randrange(2), None, dice.randrange(2, 5))],
            [(None, at, None)] * (at > 0) + [(at + kept, None, None)] * (at + kept < length),
        ]
        return [Edit(time, to, channel) for time in dice.choice(choices)]
