"""An endless stream of inputs that lean on the edges. It is the same in every run."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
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
    plain,
)
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.dtypes import Number, is_float
from golden_guard.model.interface import Input, Lengths

LONGEST_LITERAL = 16  # A longer list of values is harder to read than a generator.
LONGEST_BORROWED = 256  # values of a setting that is copied from the first scene

# By input, the values at which the reference meets one of its thresholds.
Levels = Mapping[str, Sequence[Number]]

# How often each kind is drawn. Noise shows the most mistakes.
_KINDS: dict[WaveKind, int] = {
    "noise": 6,
    "constant": 2,
    "alternate": 3,
    "ramp": 2,
    "sine": 1,
    "chirp": 1,
}
_LEAST_RIPPLE = 1e-4  # of its offset: of a smaller one, float32 keeps too few digits to judge by
_SEEDED_EVERY = 4  # One input in so many is a scene of the user's, which passes the C's checks.
_MOST_MISSES = 1000  # After so many invalid inputs in a row, the domain is taken to be empty.


def candidates(domain: Domain, levels: Levels) -> Iterator[Candidate]:
    misses = 0
    for number in count():
        random = Random(number)
        sizes = {name: _length(random, domain, name) for name in domain.lengths}
        waves = {
            port.name: _WaveGenerator(random, domain, port, sizes, levels.get(port.name, ())).wave()
            for port in domain.varied
        }
        if domain.seeds and (number + 1) % _SEEDED_EVERY == 0:
            sizes, waves = _near_a_scene(random, domain)
        candidate = domain.candidate(sizes, waves)
        misses = 0 if candidate else misses + 1
        if candidate:
            yield candidate
        elif misses > _MOST_MISSES:
            return


def _near_a_scene(random: Random, domain: Domain) -> tuple[dict[str, int], dict[str, Wave]]:
    """Return the sizes and waves of one of the user's scenes, with one value changed."""
    scene, port = random.choice(domain.seeds), random.choice([domain.main, *domain.varied])
    sizes = {name: scene.lengths[name] for name in domain.lengths}
    waves = {p.name: literal(scene.inputs[p.name]) for p in domain.varied}
    numbers, generator = list(waves[port.name].numbers), _WaveGenerator(random, domain, port, sizes)
    place = random.randrange(len(numbers))
    step = 1 if not is_float(port.dtype) else abs(numbers[place]) / 10
    near = [generator.rounded(numbers[place] + sign * step, digits=9) for sign in (1, -1)]
    far = [] if domain.is_a_setting(port) else [generator.level(), generator.level()]
    numbers[place] = random.choice([*near, *far])
    return sizes, waves | {port.name: Wave("literal", tuple(numbers))}


def _length(random: Random, domain: Domain, name: str) -> int:
    lengths, size = domain.lengths[name], next(s for s in domain.interface.sizes if s.name == name)
    marked = [int(n) + step for n in domain.literals for step in (-1, 0, 1) if n < 2**31]
    choices = (
        [size.typical],
        [size.typical, *size.values],
        lengths[:8],
        [n for n in marked if n in lengths] or lengths,
        lengths,
    )
    return random.choice(random.choice(choices))


class _WaveGenerator:
    def __init__(
        self,
        random: Random,
        domain: Domain,
        port: Input,
        sizes: Lengths,
        thresholds: Sequence[Number] = (),
    ) -> None:
        self._random, self._domain, self._port, self._thresholds = random, domain, port, thresholds
        self._span, self._is_whole = domain.spans[port.name], not is_float(port.dtype)
        self._shape, self._axis = port.shape_at(sizes), domain.time_axis(port)

    def wave(self) -> Wave:
        random, size = self._random, math.prod(self._shape)
        if self._port in self._domain.rising:
            return self._rising()
        if self._domain.is_a_setting(self._port) and (known := self._near_the_first_scene()):
            return known
        if not self._shape or not size:
            return Wave("constant", (self.level(),))
        if size <= LONGEST_LITERAL and random.random() < 0.4:
            levels = [self.level() for _ in range(3)]
            levels += [] if self._port.missing is None else [self._port.missing]
            return Wave("literal", tuple(random.choice(levels) for _ in range(size)))
        (kind,) = random.choices(list(_KINDS), list(_KINDS.values()))
        edits = [edit for _ in range(random.choice((0, 0, 1, 1, 1, 2))) for edit in self._edits()]
        variant = random.choice((1, 2.5, 7, 0.1)) if kind == "sine" else random.randrange(100)
        decay = self._decay() if kind in ("noise", "sine") and random.random() < 0.2 else 1
        return Wave(kind, self._numbers(kind), variant, tuple(edits), self._axis, decay)

    def _rising(self) -> Wave:
        start, _, step = self._domain.usual_rise(self._port).numbers
        step = (
            self.rounded(
                step * self._random.choice((1, 1, 1, 0.001, 0.01, 0.1, 0.5, 3, 10, 100)), digits=2
            )
            or step
        )
        start = self._random.choice((start, start, abs(self.level())))
        unevenness = self._random.choice((0, 0.4, 0.4, 0.8))
        numbers = self.rounded(start + step, digits=9), self.rounded(unevenness * step), step
        return Wave("walk", numbers, variant=self._random.randrange(100))

    def _decay(self) -> float:
        """Return the factor by which a signal falls by two to eight decades over its length."""
        fall = 10 ** (-self._random.uniform(2, 8) / self._shape[self._axis])
        return round(1 - float(f"{min(1 - fall, 0.9):.1g}"), 9)

    def _near_the_first_scene(self) -> Wave | None:
        values = self._domain.first_scene.inputs[self._port.name]
        numbers = [plain(value) for value in values.flat[:LONGEST_BORROWED]]
        if self._shape:
            fits = values.shape == self._shape and 0 < values.size <= LONGEST_BORROWED
            return Wave("literal", tuple(numbers)) if fits and self._random.random() < 0.5 else None
        (usual,) = numbers
        near = [usual + 1, usual - 1, usual * 2] if self._is_whole else [usual * 2, usual * 0.37]
        chosen = self._random.choice(
            [usual, usual, *near] if usual or self._is_whole else [0, 0.37]
        )
        return Wave("constant", (chosen if chosen == usual else self.rounded(chosen),))

    def _numbers(self, kind: WaveKind) -> tuple[Number, ...]:
        if kind in ("constant", "alternate", "ramp"):
            counts = {"constant": 1, "ramp": 2, "alternate": self._random.choice((2, 2, 3, 5, 9))}
            return tuple(self.level() for _ in range(counts[kind]))
        low, high, random = self._span.low, self._span.high, self._random
        middle = 0 if low < 0 < high else self.rounded(low / 2 + high / 2)
        offset = self.level() if random.random() < 0.6 else middle
        if min(high - offset, offset - low) < self._least:
            offset = self.rounded(0.9 * offset + 0.1 * middle)
        room = min(high - offset, offset - low)
        least = self.rounded(_LEAST_RIPPLE * abs(offset), digits=1)
        amplitude = room if random.random() < 0.15 else max(self._magnitude(room), least)
        return offset, min(amplitude, room)

    def level(self) -> Number:
        """Return a value in the span. It leans on the ends, 0, 1, literals and powers of two."""
        random, low, high = self._random, self._span.low, self._span.high
        sign, roll = random.choice((1, -1)), random.random()
        if self._thresholds and random.random() < 0.35:
            level = random.choice(self._thresholds)
        elif roll < 0.2:
            level = random.choice((low, high))
        elif roll < 0.3:
            level = random.choice((0, 0, 1, -1))
        elif roll < 0.45 and self._domain.literals:
            step = random.choice((0, 0, 1, -1))
            level = random.choice((1, 1, -1)) * random.choice(self._domain.literals)
            level += step if self._is_whole else 0
        elif roll < 0.52 and self._is_whole:
            bits = max(int(max(high, -low)).bit_length(), 1)
            level = sign * 2 ** random.randrange(bits) - random.randrange(2)
        elif roll < 0.55 and not self._is_whole:  # a tie, for whatever rounds it
            unit = abs(random.choice([1, *self._domain.literals])) or 1
            level = sign * (random.randrange(4) + 0.5) * random.choice((unit, 1 / unit))
        elif roll < 0.8:
            level = sign * self._magnitude(max(high, -low))
        else:
            level = math.inf
        if not low <= level <= high:
            share = random.random()
            level = min(max(self.rounded(low * share + high * (1 - share)), low), high)
        return int(level) if self._is_whole else level

    @property
    def _least(self) -> float:
        return 1 if self._is_whole else 1e-6 * min(1, self._span.high - self._span.low)

    def _magnitude(self, most: Number) -> Number:
        """Return a size up to `most`, which is as likely in one power of ten as in another."""
        least = min(self._least, most)
        return self.rounded(least * (most / least) ** self._random.random()) if least > 0 else 0

    def rounded(self, value: float, digits: int = 3) -> Number:
        short = float(f"{value:.{digits}g}")
        return round(short) if self._is_whole else short

    def _edits(self) -> list[Edit]:
        random, others = self._random, [n for a, n in enumerate(self._shape) if a != self._axis]
        length = self._shape[self._axis]
        is_gap = self._port.missing is not None and random.random() < 0.7
        to = None if is_gap else self.level()
        channel = random.randrange(others[0]) if others and random.random() < 0.35 else None
        at = random.choice(
            (random.randrange(length), random.randrange(length), min(1, length - 1), 0)
        )
        kept = random.choice((1, 1, 2))
        before: list[TimeIndex] = [(None, at, None)] if at > 0 else []
        after: list[TimeIndex] = [(at + kept, None, None)] if at + kept < length else []
        choices: list[list[TimeIndex]] = [
            *([time] for time in (0, -1, at, ALL, (None, at + 1, None), (at, None, None))),
            [(at, at + random.randrange(2, 12), None)],
            [(random.randrange(2), None, random.randrange(2, 5))],
            before + after,
        ]
        return [Edit(time, to, channel) for time in random.choice(choices)]
