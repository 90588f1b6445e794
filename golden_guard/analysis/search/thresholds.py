"""Inputs that bring the reference's own comparisons to their limits, and its roundings to a tie.

A family of inputs has one number to turn, such as the height of an impulse. Each family is tried
along a ladder of values. Where a compared value passes its limit between two rungs, the number is
solved for.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from golden_guard.analysis.search.candidates import Candidate, Edit, Wave, literal
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.dtypes import Array, Number, is_float
from golden_guard.model.interface import Input
from golden_guard.model.scene import InputArrays
from golden_guard.reference.rounding import Decisions, RoundingMeter, other_inputs
from golden_guard.support.deadline import Deadline

MOST_RUNS = 1500  # of the reference, for a small input
_MOST_VALUES = 1_500_000  # of all the inputs that are run
_MOST_LIMITS = 48  # of one site
_MOST_FEATURES = 32  # In an input of no more values, each is turned by itself.
_MOST_STEPS = 24  # to solve for one number
_STEPS_TO_A_TIE = 1  # A tie must be met exactly, which only a straight line allows.
_NEAR = 0.002  # of a limit, within which a value is just beside it
_ASIDE = 0.0003  # of a float, by which an input is moved to get there
_DECADES = 12  # of a ladder, which has a rung in each
# Few ties are exact for a given scale, so several are tried. These are the whole parts.
_TIES = (0, 2, 12, 62, 1, 7, 37, -1, -3, -13)

Heard = Mapping[int, Decisions]
Family = Callable[[Number], Candidate | None]


class Limit(NamedTuple):
    """What one site compares with. A rounding's limit is a tie, and it has many."""

    site: int
    value: float | None  # None: both operands follow the input
    is_left: bool = False  # the limit is the left operand


class Goal(NamedTuple):
    limit: Limit
    side: str


@dataclass
class Thresholds:
    candidates: dict[Candidate, set[Goal]] = field(default_factory=dict)  # with what each reaches
    levels: dict[str, list[Number]] = field(default_factory=dict)  # by input: what was solved for
    places: dict[int, str] = field(default_factory=dict)  # by site: its file and line


class ThresholdSearch:
    def __init__(self, meter: RoundingMeter, domain: Domain, deadline: Deadline) -> None:
        self._meter, self._domain, self._deadline = meter, domain, deadline
        self._limits: dict[Limit, str] = {}  # with the kind of each
        self._heard: dict[str, tuple[Candidate, Heard]] = {}  # by the candidate's text
        self._reached: set[Goal] = set()
        self._walked: set[Limit] = set()
        self._runs = self._values = 0
        self.found = Thresholds()

    def run(self) -> Thresholds:
        base = self._domain.ordinary()
        if base is None:
            return self.found
        ports = [port for port in self._domain.varied if self._domain.is_a_signal(port)]
        families = [(port, f) for port in ports for f in self._whole_families(base, port)]
        families += [(port, partial(self._evenly, base, port)) for port in self._domain.rising]
        self._discover(base)
        self._walk_the_branches(base, ports)
        for port, family in families:
            for candidate in filter(None, map(family, self._ladder(port)[:: _DECADES // 2])):
                self._discover(candidate)
        for port, family in families if self._limits else ():
            self._solve_all(port, family)
        self._walk_the_branches(base, ports)
        for port in (port for port in ports if port.shape and port.name in self.found.levels):
            levels = tuple(self.found.levels[port.name])
            together = Wave("alternate", levels, axis=self._domain.time_axis(port))
            self._offer(self._domain.changed(base, port, together))
        self.found.candidates = {c: self.goals_of(self._hear(c)) for c in self.found.candidates}
        return self.found

    def goals_of(self, heard: Heard) -> set[Goal]:
        goals = set()
        for limit, kind in self._limits.items():
            values = _compared(heard, limit)
            sides = _ties(values, kind) if kind != "compare" else _sides(values, limit.value)
            goals |= {Goal(limit, side) for side in sides}
        return goals

    def goals_in(self, inputs: InputArrays, sizes: Mapping[str, int]) -> set[Goal]:
        return self.goals_of(self._meter.decisions(inputs, sizes)) if self._limits else set()

    def _walk_the_branches(self, base: Candidate, ports: Sequence[Input]) -> None:
        """Turn each value of a short input by itself, from each input that meets a new limit."""
        least = 1 if len(ports) > 1 else 2  # An only value has been turned with the whole input.
        short = [p for p in ports if least <= base.inputs[p.name].size <= _MOST_FEATURES]
        tried = self._walked
        while short and not self._is_spent:
            fresh = (
                (candidate, met)
                for candidate, heard in [(base, self._hear(base)), *self._heard.values()]
                if (met := {one for one in self._limits if _compared(heard, one).size} - tried)
            )
            start, met = next(fresh, (None, set()))
            if start is None:
                return
            tried |= met
            for port in short:
                for place in self._deciding(start, port, met):
                    self._solve_all(port, self._one_value(start, port, place), met)

    def _deciding(self, start: Candidate, port: Input, limits: set[Limit]) -> Iterator[int]:
        """Yield the places in an input on which the values at these limits depend."""
        before = self._hear(start)
        others = other_inputs(start.inputs, [port])[port.name]
        for place, other in enumerate(literal(others).numbers):
            after = self._hear(self._one_value(start, port, place)(other))
            if any(not np.array_equal(_compared(before, x), _compared(after, x)) for x in limits):
                yield place

    def _whole_families(self, base: Candidate, port: Input) -> Iterator[Family]:
        span, axis = self._domain.spans[port.name], self._domain.time_axis(port)
        rest = min(max(0, span.low), span.high)

        def family(wave: Callable[[Number], Wave]) -> Family:
            return lambda level: self._domain.changed(base, port, wave(level))

        yield family(lambda level: Wave("constant", (level,)))
        if port.shape:
            shape = base.inputs[port.name].shape
            at, channel = shape[axis] // 2, 0 if len(shape) > 1 else None
            yield family(lambda to: Wave("constant", (rest,), 0, (Edit(at, to, channel),), axis))
            yield family(lambda x: Wave("alternate", (x, max(-x, span.low)), axis=axis))
            yield family(lambda size: Wave("noise", (rest, size), variant=1, axis=axis))

    def _evenly(self, base: Candidate, port: Input, step: Number) -> Candidate | None:
        return self._domain.changed(base, port, Wave("walk", (0, 0, step)))

    def _one_value(self, start: Candidate, port: Input, place: int) -> Family:
        numbers = literal(start.inputs[port.name]).numbers

        def family(level: Number) -> Candidate | None:
            wave = Wave("literal", (*numbers[:place], level, *numbers[place + 1 :]))
            return self._domain.changed(start, port, wave)

        return family

    def _ladder(self, port: Input) -> list[Number]:
        span = self._domain.spans[port.name]
        top = math.floor(math.log10(max(span.high, -span.low, 1e-30)))
        sizes = [10.0**power for power in range(top, top - _DECADES, -1)]
        rungs = {span.low, span.high, 0, *sizes, *(-size for size in sizes)}
        inside = (self._fitted(rung, port) for rung in rungs if span.low <= rung <= span.high)
        return sorted(set(inside))

    def _solve_all(self, port: Input, family: Family, only: set[Limit] | None = None) -> None:
        rungs = [(level, self._hear(family(level))) for level in self._ladder(port)]
        for limit, kind in list(self._limits.items()):
            if (only is None or limit in only) and not self._is_done(limit):
                half = 0.5 if kind == "round" else 0.0
                targets = [0.0] if kind == "compare" else [tie + half for tie in _TIES]
                for target in targets:
                    self._solve(port, family, rungs, limit, target)

    def _solve(
        self,
        port: Input,
        family: Family,
        rungs: Sequence[tuple[Number, Heard]],
        limit: Limit,
        target: float,
    ) -> None:
        """Offer the inputs at which the highest, or else the lowest, value meets the target."""
        is_a_tie = self._limits[limit] != "compare"
        for extreme in (np.max, np.min):

            def miss(heard: Heard, extreme: Callable[[Array], float] = extreme) -> float:
                values = _compared(heard, limit)
                return float(extreme(values)) - target if values.size else math.nan

            points = [(level, miss(heard)) for level, heard in rungs]
            points = [point for point in points if math.isfinite(point[1])]
            crossings = [(a, b) for a, b in pairwise(points) if a[1] * b[1] <= 0 and a[1] != b[1]]
            # The last crossing is the positive one, and the first a negative one, as in abs().
            for low, high in dict.fromkeys([*crossings[-1:], *crossings[:1]]):
                steps = _STEPS_TO_A_TIE if is_a_tie else _MOST_STEPS
                root = self._root(port, lambda x: miss(self._hear(family(x))), low, high, steps)
                for level in self._around(root, port, is_a_tie):
                    if self._offer(family(level), limit):
                        levels = self.found.levels.setdefault(port.name, [])
                        levels += [level] if level not in levels else []
            if crossings:
                return

    def _root(
        self,
        port: Input,
        miss: Callable[[Number], float],
        low: tuple[Number, float],
        high: tuple[Number, float],
        steps: int,
    ) -> Number:
        """Narrow a bracket by turns along its secant and at its middle."""
        for step in range(steps):
            (a, below), (b, above) = low, high
            if not (below and above):
                break
            share = 0.5 if step % 2 else below / (below - above)
            level = self._fitted(a + share * (b - a), port, digits=9)
            if level in (a, b) and step % 2:
                break
            if not math.isfinite(found := miss(level)):
                break
            low, high = ((level, found), high) if found * below > 0 else (low, (level, found))
        return min(low, high, key=lambda point: abs(point[1]))[0]

    def _around(self, root: Number, port: Input, is_a_tie: bool) -> list[Number]:
        """Return the root, as short as it may be meant, and a neighbour on each side."""
        if not is_float(port.dtype):
            return [root] if is_a_tie else [root, root - 1, root + 1]
        short = self._fitted(root, port, digits=6)
        aside = [self._fitted(root * (1 + sign * _ASIDE), port, digits=5) for sign in (-1, 1)]
        return list(dict.fromkeys([short, root] if is_a_tie else [short, root, *aside]))

    def _offer(self, candidate: Candidate | None, limit: Limit | None = None) -> bool:
        """Keep an input if it reaches a goal of this limit, and tell whether it does."""
        if candidate is None:
            return False
        candidate = self._heard.get(candidate.body, (candidate,))[0]
        goals = self.goals_of(self._hear(candidate))
        if not any(limit in (None, goal.limit) for goal in goals):
            return False
        self.found.candidates[candidate] = goals
        self._reached |= goals
        self._discover(candidate)
        return True

    def _discover(self, candidate: Candidate) -> None:
        """Note each limit that stays where it is while the input, and so the other side, moves."""
        heard = self._hear(candidate)
        if not heard or self._is_spent:
            return
        nearby = self._decisions(other_inputs(candidate.inputs, candidate.ports), candidate)
        _, ordinary = next(iter(self._heard.values()))
        for site, own in heard.items():
            limits = _limits_between(own, nearby[site]) if site in nearby else []
            if not limits and site in ordinary:  # A count may not follow so slight a change.
                limits = [one for one in _limits_between(own, ordinary[site]) if one.value]
            room = _MOST_LIMITS - sum(one.site == site for one in self._limits)
            self._limits |= dict.fromkeys(
                [x for x in limits if x not in self._limits][:room], own.kind
            )
            self.found.places[site] = f"{Path(own.file).name}:{own.line}"

    def _hear(self, candidate: Candidate | None) -> Heard:
        if candidate is None or (candidate.body not in self._heard and self._is_spent):
            return {}
        if candidate.body not in self._heard:
            self._heard[candidate.body] = candidate, self._decisions(candidate.inputs, candidate)
        return self._heard[candidate.body][1]

    def _decisions(self, inputs: InputArrays, like: Candidate) -> Heard:
        heard = self._meter.decisions(inputs, like.sizes)
        self._runs += 1
        self._values += sum(array.size for array in inputs.values())
        self._values += sum(site.left.size for site in heard.values())
        return heard

    def _is_done(self, limit: Limit) -> bool:
        sides = {goal.side for goal in self._reached if goal.limit == limit}
        return self._is_spent or len(sides) >= (
            3 if limit.value or self._limits[limit] != "compare" else 1
        )

    @property
    def _is_spent(self) -> bool:
        return self._runs >= MOST_RUNS or self._values >= _MOST_VALUES or self._deadline.is_past

    def _fitted(self, level: float, port: Input, digits: int = 17) -> Number:
        return float(f"{level:.{digits}g}") if is_float(port.dtype) else round(level)


def _limits_between(one: Decisions, other: Decisions) -> list[Limit]:
    """Return a site's limits, from its operands in two runs."""
    count = min(one.left.size, other.left.size)
    left_moves = one.left[:count] != other.left[:count]
    right_moves = one.right[:count] != other.right[:count]
    if one.kind != "compare":
        is_whole = not np.any(one.left % 1) and not np.any(other.left % 1)
        return [Limit(one.site, None)] if left_moves.any() and not is_whole else []
    for moves, stays, values, is_left in (
        (left_moves, ~right_moves, one.right, False),
        (right_moves, ~left_moves, one.left, True),
    ):
        if moves.any() and ((stays[0] and moves[0]) or stays[moves].mean() > 0.9):
            fixed = values[:count][moves & np.logical_and.accumulate(stays)]
            return [
                Limit(one.site, v, is_left) for v in np.unique(fixed[np.isfinite(fixed)]).tolist()
            ]
    return [Limit(one.site, None)] if (left_moves & right_moves).any() else []


def _compared(heard: Heard, limit: Limit) -> Array:
    """Return how far each value that met the limit was above it. For a rounding, the values."""
    if limit.site not in heard:
        return np.zeros(0)
    site = heard[limit.site]
    values, limits = (site.right, site.left) if limit.is_left else (site.left, site.right)
    with np.errstate(invalid="ignore"):
        gaps = (
            values - limits if limit.value is None else values[limits == limit.value] - limit.value
        )
    return np.asarray(gaps[np.isfinite(gaps)])


def _sides(gaps: Array, limit: float | None) -> Iterator[str]:
    if np.any(gaps == 0):
        yield "at"
    if limit:
        is_whole = limit.is_integer() and np.all(gaps == np.rint(gaps))
        near = max(_NEAR * abs(limit), 1 if is_whole else 0)
        beside = gaps[(np.abs(gaps) <= near) & (np.abs(gaps) > 1e-3 * near)]
        yield from ["just below"] if np.any(beside < 0) else []
        yield from ["just above"] if np.any(beside > 0) else []


def _ties(values: Array, kind: str) -> Iterator[str]:
    """Yield the kinds of tie among these values, on which two ways of rounding differ."""
    ties = values[values % 1 == (0.5 if kind == "round" else 0)]
    yield from ["even tie"] if np.any((ties > 0) & (ties % 2 < 1)) else []
    yield from ["odd tie"] if np.any((ties > 0) & (ties % 2 >= 1)) else []
    yield from ["negative tie"] if np.any(ties < 0) else []
