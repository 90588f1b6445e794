"""Inputs on both sides of each place at which the C takes another path."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from golden_guard.analysis.search.candidates import Candidate
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.dtypes import is_float

# Each bisection runs the C once for each bit, so only so many inputs and their numbers get one.
MOST_STARTS, MOST_NUMBERS = 32, 4

PathsOf = Callable[[Sequence[Candidate]], Sequence[Hashable]]  # the path that the C takes on each


@dataclass(eq=False)
class _Bisection:
    """One number of an input, between a value that takes the known path and one that does not."""

    make: Callable[[int], Candidate | None]
    path: Hashable
    near: int
    far: int

    @property
    def middle(self) -> int:
        return (self.near + self.far) // 2


def around(
    starts: Mapping[Any, Candidate], domain: Domain, paths_of: PathsOf
) -> Iterator[Candidate]:
    """Yield inputs next to the boundaries. `starts` has an input for each path that is known."""
    searches = [
        search
        for path, candidate in list(starts.items())[:MOST_STARTS]
        for search in _bisections(candidate, path, domain)
    ]
    at_the_end = _keeps_its_path({search: search.far for search in searches}, paths_of)
    searches = [search for search, is_same in at_the_end.items() if not is_same]
    while moving := [search for search in searches if abs(search.far - search.near) > 1]:
        is_same = _keeps_its_path({search: search.middle for search in moving}, paths_of)
        for search in moving:
            if is_same.get(search):
                search.near = search.middle
            else:
                search.far = search.middle
    for steps in ((0, 1), (-1, 2)):
        for search in searches:
            made = (search.make(search.near + n * (search.far - search.near)) for n in steps)
            yield from filter(None, made)


def _keeps_its_path(values: Mapping[_Bisection, int], paths_of: PathsOf) -> dict[_Bisection, bool]:
    """Tell for each value whether the C takes the known path. Invalid ones are left out."""
    made = {search: new for search, value in values.items() if (new := search.make(value))}
    paths = paths_of(list(made.values())) if made else []
    return {search: path == search.path for search, path in zip(made, paths, strict=True)}


def _bisections(candidate: Candidate, path: Hashable, domain: Domain) -> Iterator[_Bisection]:
    for port in domain.varied:
        if is_float(port.dtype) or domain.is_a_setting(port):
            continue
        wave, span = candidate.waves[port.name], domain.spans[port.name]
        numbers = [*wave.numbers, *(edit.to for edit in wave.edits)]
        places = [(place, int(value)) for place, value in enumerate(numbers) if value is not None]
        for place, value in places[-MOST_NUMBERS:]:
            make = partial(_with, candidate, domain, port.name, place)
            for end in (span.low, span.high):
                yield _Bisection(make, path, near=value, far=int(end))


def _with(
    candidate: Candidate, domain: Domain, name: str, place: int, value: int
) -> Candidate | None:
    """Return the candidate with one number changed. The edits' places follow the wave's own."""
    wave = candidate.waves[name]
    numbers = (value if n == place else old for n, old in enumerate(wave.numbers))
    numbered = enumerate(wave.edits, len(wave.numbers))
    edits = (edit._replace(to=value) if n == place else edit for n, edit in numbered)
    changed = replace(wave, numbers=tuple(numbers), edits=tuple(edits))
    return domain.candidate(candidate.sizes, {**candidate.waves, name: changed})
