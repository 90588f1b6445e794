"""Makes an input simpler, step by step, for as long as it still shows what it showed."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import TypeVar

from golden_guard.analysis.search.candidates import (
    ALL,
    Candidate,
    Edit,
    TimeIndex,
    Wave,
    literal,
    plain,
)
from golden_guard.analysis.search.domain import Domain
from golden_guard.analysis.search.generate import LONGEST_LITERAL
from golden_guard.model.dtypes import Array, Number, is_float
from golden_guard.model.interface import Input, Lengths

ROUNDS = 40
_AT_ONCE = 10  # offers for each input, in one round

_K = TypeVar("_K")
_Cost = tuple[float, ...]
_Plan = tuple[Lengths, Mapping[str, Wave]]

_RANKS = ("constant", "literal", "alternate", "ramp", "walk", "sine", "noise", "chirp")


def shrunk(
    starts: Mapping[_K, Candidate],
    domain: Domain,
    choose: Callable[[dict[_K, list[Candidate]]], Mapping[_K, Candidate]],
) -> dict[_K, list[Candidate]]:
    """Return each start, followed by its ever simpler forms.

    `choose` picks from each list of offers the first that still shows the same, if any does.
    """
    steps = {key: [candidate] for key, candidate in starts.items()}
    tried: dict[_K, set[object]] = {key: set() for key in starts}
    waiting = {key: _simpler(candidate, domain, tried[key]) for key, candidate in starts.items()}
    for _ in range(ROUNDS):
        offers = {key: some for key in waiting if (some := list(islice(waiting[key], _AT_ONCE)))}
        chosen = choose(offers) if offers else {}
        for key, some in offers.items():
            refused = some[: some.index(chosen[key])] if key in chosen else some
            tried[key].update(_identity((other.sizes, other.waves)) for other in refused)
        for key, candidate in chosen.items():
            steps[key].append(candidate)
            waiting[key] = _simpler(candidate, domain, tried[key])
    return steps


def cost(sizes: Lengths, waves: Mapping[str, Wave]) -> _Cost:
    """Return how complex an input is. Every step lowers this, so shrinking ends."""
    edits = [edit for wave in waves.values() for edit in wave.edits]
    numbers = [*(n for wave in waves.values() for n in wave.numbers), *(e.to or 0 for e in edits)]
    return (
        sum(sizes.values()),
        sum(map(_rank, waves.values())),
        len(edits) + sum(wave.decay != 1 for wave in waves.values()),
        sum(map(_awkwardness, numbers)) + sum(map(_reach, edits)),
    )


def _simpler(candidate: Candidate, domain: Domain, tried: set[object]) -> Iterator[Candidate]:
    plans = list(_smaller(candidate, domain))
    for port in (port for port in candidate.ports if port.name in candidate.waves):
        waves = _plainer(candidate.waves[port.name], port, candidate.inputs[port.name], domain)
        plans += [(candidate.sizes, {**candidate.waves, port.name: wave}) for wave in waves]
    new = {key: plan for plan in plans if (key := _identity(plan)) not in tried}
    now = cost(candidate.sizes, candidate.waves)
    costs = {key: cost(*plan) for key, plan in new.items()}
    cheaper = sorted((key for key in new if costs[key] < now), key=costs.__getitem__)
    return filter(None, (domain.candidate(*new[key]) for key in cheaper))


def _identity(plan: _Plan) -> object:
    return *plan[0].values(), *plan[1].values()


def _smaller(candidate: Candidate, domain: Domain) -> Iterator[_Plan]:
    for name, lengths in domain.lengths.items():
        length = candidate.sizes[name]
        place = bisect_left(lengths, length)
        for shorter in {lengths[n] for n in (0, 1, 2, place // 2, place - 1) if 0 <= n < place}:
            for start in (0, length - shorter):
                ports = (port for port in candidate.ports if port.name in candidate.waves)
                waves = {p.name: _cut(candidate, p, name, start, shorter) for p in ports}
                yield {**candidate.sizes, name: shorter}, waves


def _cut(candidate: Candidate, port: Input, size: str, start: int, length: int) -> Wave:
    wave = candidate.waves[port.name]
    if size not in port.shape:
        return wave
    part = tuple(slice(start, start + length) if a == size else slice(None) for a in port.shape)
    values = candidate.inputs[port.name][part]
    if wave.kind == "literal" or (start and values.size <= LONGEST_LITERAL):
        return literal(values)
    edits = tuple(edit._replace(time=_earlier(edit.time, start)) for edit in wave.edits)
    return replace(wave, edits=edits) if start else wave


def _earlier(time: TimeIndex, by: int) -> TimeIndex:
    if isinstance(time, int):
        return time if time < 0 else max(time - by, 0)
    return time[0] and max(time[0] - by, 0), time[1] and max(time[1] - by, 1), time[2]


def _plainer(wave: Wave, port: Input, values: Array, domain: Domain) -> Iterator[Wave]:
    span, is_whole = domain.spans[port.name], not is_float(port.dtype)
    valid = values[~port.is_missing(values)]
    ends = tuple(map(plain, (valid.min(), valid.max()))) if valid.size else (span.low, span.high)
    yield replace(wave, decay=1)
    for level in (*ends, 0, 1, 1000, wave.numbers[0]):
        yield replace(wave, kind="constant", numbers=(level,), variant=0, decay=1)
        yield Wave("constant", (level,))
    for pair in (ends, ends[::-1]) if port.shape else ():
        level_only = replace(wave, kind="constant", numbers=pair[:1], variant=0, decay=1)
        for kind in ("alternate", "ramp"):
            yield replace(level_only, kind=kind, numbers=pair)
        for at in (0, 1, -1):
            yield replace(level_only, edits=(Edit(at, pair[1]), *wave.edits))
    if port.shape and values.size <= LONGEST_LITERAL:
        yield literal(values)
    for place, edit in enumerate(wave.edits):
        for others in [(), *((other,) for other in _edits_like(edit, is_whole))]:
            yield replace(wave, edits=(*wave.edits[:place], *others, *wave.edits[place + 1 :]))
    for old in dict.fromkeys(wave.numbers[:LONGEST_LITERAL]):
        for new in _rounder(old, is_whole):
            numbers = tuple(new if n is old or n == old else n for n in wave.numbers)
            yield replace(wave, numbers=numbers)
    for place in range(len(wave.numbers) if 2 < len(wave.numbers) <= LONGEST_LITERAL else 0):
        before, after = wave.numbers[:place], wave.numbers[place + 1 :]
        yield replace(wave, numbers=(*before, 0, *after))
        if wave.kind == "alternate":
            yield replace(wave, numbers=(*before, *after))


def _edits_like(edit: Edit, is_whole: bool) -> Iterator[Edit]:
    times: Sequence[TimeIndex] = (0, 1, -1, ALL, (1, None, None))
    if not isinstance(edit.time, int):
        start, stop, _ = edit.time
        times = (*times, start or 0, (stop or 0) - 1, (start, stop, None))
    yield from (edit._replace(time=time) for time in times)
    yield from (edit._replace(channel=channel) for channel in (None, 0))
    if edit.to is not None:
        yield from (edit._replace(to=to) for to in _rounder(edit.to, is_whole))


def _rounder(value: Number, is_whole: bool) -> Iterator[Number]:
    yield from (0, 1)
    if value and math.isfinite(value):
        power = math.copysign(10.0 ** math.floor(math.log10(abs(value))), value)
        towards_one = power / 10 if abs(value) >= 10 else power * 10
        short = (float(f"{value:.{digits}g}") for digits in (1, 2))
        for other in (math.copysign(1, value), towards_one, power, abs(value), *short):
            yield round(other) if is_whole else other


def _rank(wave: Wave) -> int:
    is_long = len(wave.numbers) > LONGEST_LITERAL
    return len(_RANKS) if is_long else _RANKS.index(wave.kind)


@lru_cache(maxsize=4096)
def _awkwardness(value: Number) -> float:
    """Score a number mostly by its digits, then by its distance from 1 and its sign."""
    if not value or not math.isfinite(value):
        return 0
    digits = len(f"{abs(value):.9e}".partition("e")[0].rstrip("0").replace(".", ""))
    return 4 * digits + abs(math.log10(abs(value))) + (0.5 if value < 0 else 0)


def _reach(edit: Edit) -> float:
    """Score an edit by how much its index takes to read."""
    parts = [edit.time] if isinstance(edit.time, int) else [n for n in edit.time if n is not None]
    slicing = 0 if isinstance(edit.time, int) else 1
    channel = {None: 0, 0: 2}.get(edit.channel, 3)
    return slicing + channel + sum(0.1 + min(abs(n), 2) + (0.5 if n < 0 else 0) for n in parts)
