"""Inputs on both sides of each place where the C takes another way, wherever its limit is kept."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from golden_guard.analysis.search.candidates import Sketch
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.dtypes import is_float

MOST_STARTS = 32
MOST_NUMBERS = 4  # of one input, that are moved

Ways = Callable[[Sequence[Sketch]], Sequence[Hashable]]  # how the C goes through each


@dataclass
class _Walk:
    """One number of an input, between a value that goes the known way and one that does not."""

    make: Callable[[int], Sketch | None]
    way: Hashable
    near: int
    far: int


def around(starts: Mapping[Any, Sketch], domain: Domain, ways: Ways) -> Iterator[Sketch]:
    """`starts` has an input for each way that is known."""
    walks = [
        _Walk(make, way, value, int(end))
        for way, sketch in list(starts.items())[:MOST_STARTS]
        for make, value, ends in _numbers(sketch, domain)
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
    made = [(walk, sketch) for walk in walks if (sketch := walk.make(where(walk)))]
    found = ways([sketch for _, sketch in made]) if made else []
    return [(walk, way == walk.way) for (walk, _), way in zip(made, found, strict=True)]


def _numbers(
    sketch: Sketch, domain: Domain
) -> Iterator[tuple[Callable[[int], Sketch | None], int, tuple[float, float]]]:
    for port in (port for port in domain.varied if not is_float(port.dtype)):
        wave, span = sketch.waves[port.name], domain.spans[port.name]
        if port is not domain.main and not port.range:
            continue  # a setting stays near to its known value
        places = [*enumerate(wave.numbers), *((~n, edit.to) for n, edit in enumerate(wave.edits))]
        for place, value in [pair for pair in places if pair[1] is not None][-MOST_NUMBERS:]:
            yield (
                partial(_with, sketch, domain, port.name, place),
                int(value or 0),
                (span.low, span.high),
            )


def _with(sketch: Sketch, domain: Domain, name: str, place: int, value: int) -> Sketch | None:
    """A place below 0 is that of an edit."""
    wave = sketch.waves[name]
    numbers = (value if n == place else old for n, old in enumerate(wave.numbers))
    edits = (e._replace(to=value) if ~n == place else e for n, e in enumerate(wave.edits))
    changed = replace(wave, numbers=tuple(numbers), edits=tuple(edits))
    return domain.sketch(sketch.sizes, {**sketch.waves, name: changed})
