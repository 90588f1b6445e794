"""Inputs on both sides of each place where the C takes another way, wherever its limit is kept."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from golden_guard.analysis.search.candidates import Candidate
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.dtypes import is_float

MOST_STARTS = 32
MOST_NUMBERS = 4  # of one input, that are moved

Ways = Callable[[Sequence[Candidate]], Sequence[Hashable]]  # how the C goes through each


@dataclass
class _Walk:
    """One number of an input, between a value that goes the known way and one that does not."""

    make: Callable[[int], Candidate | None]
    way: Hashable
    near: int
    far: int


def around(starts: Mapping[Any, Candidate], domain: Domain, ways: Ways) -> Iterator[Candidate]:
    """`starts` has an input for each way that is known."""
    walks = [
        _Walk(make, way, value, int(end))
        for way, candidate in list(starts.items())[:MOST_STARTS]
        for make, value, ends in _numbers(candidate, domain)
        for end in ends
    ]
    walks = [walk for walk, same in _tried(walks, lambda walk: walk.far, ways) if not same]
    while moving := [walk for walk in walks if abs(walk.far - walk.near) > 1]:
        steps = {id(walk): same for walk, same in _tried(moving, _middle, ways)}
        for walk in moving:
            if steps.get(id(walk)):
                walk.near = _middle(walk)
            else:
                walk.far = _middle(walk)
    for values in ((0, 1), (-1, 2)):
        for walk in walks:
            made = (walk.make(walk.near + n * (walk.far - walk.near)) for n in values)
            yield from filter(None, made)


def _middle(walk: _Walk) -> int:
    return (walk.near + walk.far) // 2


def _tried(
    walks: Sequence[_Walk], where: Callable[[_Walk], int], ways: Ways
) -> list[tuple[_Walk, bool]]:
    made = [(walk, candidate) for walk in walks if (candidate := walk.make(where(walk)))]
    found = ways([candidate for _, candidate in made]) if made else []
    return [(walk, way == walk.way) for (walk, _), way in zip(made, found, strict=True)]


def _numbers(
    candidate: Candidate, domain: Domain
) -> Iterator[tuple[Callable[[int], Candidate | None], int, tuple[float, float]]]:
    for port in (port for port in domain.varied if not is_float(port.dtype)):
        wave, span = candidate.waves[port.name], domain.spans[port.name]
        if port is not domain.main and not port.range:
            continue  # a setting stays near to its known value
        places = [*enumerate(wave.numbers), *((~n, edit.to) for n, edit in enumerate(wave.edits))]
        for place, value in [pair for pair in places if pair[1] is not None][-MOST_NUMBERS:]:
            yield (
                partial(_with, candidate, domain, port.name, place),
                int(value or 0),
                (span.low, span.high),
            )


def _with(
    candidate: Candidate, domain: Domain, name: str, place: int, value: int
) -> Candidate | None:
    """A place below 0 is that of an edit."""
    wave = candidate.waves[name]
    numbers = (value if n == place else old for n, old in enumerate(wave.numbers))
    edits = (e._replace(to=value) if ~n == place else e for n, e in enumerate(wave.edits))
    changed = replace(wave, numbers=tuple(numbers), edits=tuple(edits))
    return domain.candidate(candidate.sizes, {**candidate.waves, name: changed})
