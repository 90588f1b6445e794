"""The inputs that are aimed at something, and which of them a twin's scenes lack."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from golden_guard.analysis.search import shrinking
from golden_guard.analysis.search.candidates import Candidate
from golden_guard.analysis.search.domain import AIMED, Domain
from golden_guard.analysis.search.hard_inputs import hard_inputs, rollovers
from golden_guard.analysis.search.thresholds import Goal, Thresholds, ThresholdSearch
from golden_guard.support import words
from golden_guard.support.frozen import frozen
from golden_guard.vectors.model import FrozenScene

MOST_AT_THRESHOLDS = 24  # scenes


@frozen
class NewScene:
    candidate: Candidate
    catches: str
    name: str = ""  # else its shape names it


class Aims:
    def __init__(self, domain: Domain, search: ThresholdSearch | None) -> None:
        """With no reference, there is no search for its thresholds."""
        self._domain, self._search = domain, search
        self._thresholds = search.run() if search else Thresholds()
        self.levels = self._thresholds.levels

    def candidates(self) -> list[Candidate]:
        hard = (candidate for _, _, candidate in hard_inputs(self._domain))
        return [*hard, *self._thresholds.candidates]

    def lacking(
        self, scenes: Sequence[FrozenScene], is_sound: Callable[[Candidate], bool]
    ) -> Iterator[NewScene]:
        """Yield a few sound inputs that reach what these scenes do not."""
        hard = chain(hard_inputs(self._domain, scenes), rollovers(self._domain, scenes))
        for name, catches, candidate in hard:
            if is_sound(candidate):
                yield NewScene(candidate, catches, AIMED + name)
        if not self._search:
            return
        reaches = dict(self._thresholds.candidates)
        reached = set().union(*(self._search.goals_in(s.inputs, s.lengths) for s in scenes))
        for _ in range(MOST_AT_THRESHOLDS):
            while reaches:
                best = min(reaches, key=lambda c: _rank(c, reaches[c] - reached))
                new = reaches.pop(best) - reached
                if not new:
                    return
                if is_sound(best):
                    reached |= new
                    yield self._at_thresholds(best, new)
                    break

    def _at_thresholds(self, candidate: Candidate, goals: set[Goal]) -> NewScene:
        places = sorted({self._thresholds.places[goal.limit.site] for goal in goals})
        where, sides = words.listed(places, most=3), {goal.side for goal in goals}
        if all(side.endswith("tie") for side in sides):
            name, mistake = "tie", "another way of rounding"
        elif "at" in sides:
            name, mistake = "threshold", "< for <=, or another limit"
        else:
            name, mistake = "near_threshold", "another limit"
        return NewScene(candidate, f"{mistake} than at {where}", AIMED + name)


def _rank(candidate: Candidate, goals: set[Goal]) -> tuple[object, ...]:
    """Put first the input that reaches the most. A limit itself counts for more than its sides."""
    worth = sum(1 if goal.side.startswith("just") else 2 for goal in goals)
    return -worth, shrinking.cost(candidate.sizes, candidate.waves)
