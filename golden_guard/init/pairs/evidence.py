"""How likely it is, from their text alone, that two functions are twins."""

from __future__ import annotations

import re
from collections.abc import Set
from typing import Any

from golden_guard.csource.c_functions import CFunction
from golden_guard.init.pairs import terms
from golden_guard.init.pairs.profile import Profile
from golden_guard.init.python_functions import PythonFunction
from golden_guard.support.frozen import frozen

# Equal names score 1, and each of these adds at most so much.
_CITED_BY_NAME = 1.2
_CITED_BY_FILE = 0.6
_SAME_STEM = 0.3
_SAME_NUMBERS = 0.5
_SAME_WORDS = 0.5


@frozen
class Candidate:
    python: Profile[PythonFunction]
    c: Profile[CFunction]
    named: float  # what names and comments say of these very functions
    score: float
    is_cited: bool  # a text names the one as the twin of the other

    @property
    def is_own(self) -> bool:
        return not (self.python.standing.is_foreign or self.c.standing.is_foreign)

    def is_built_on(self, other: Candidate) -> bool:
        """Tell whether the other pair is a small step of this one, which is no mere wrapper."""
        if self.python.is_chore or self.c.is_chore or other.is_cited or not self.encloses(other):
            return False
        return self.is_own and self.c.all_size >= 2 * other.c.all_size

    def encloses(self, other: Candidate) -> bool:
        """Tell whether the other pair is a part of this one, on both sides."""
        return other.python in self.python.reached[1:] and other.c in self.c.reached[1:]


class Evidence:
    def __init__(self, readmes: str) -> None:
        passages = re.split(r"\n\s*\n|\n(?=\s*[-*|] )", readmes)
        cited = ((terms.cited_names(text), terms.cited_files(text)) for text in passages)
        # A passage that lists much links nothing in particular.
        self._passages = [(names, files) for names, files in cited if len(names) + len(files) <= 8]
        self._citing: dict[Profile[Any], tuple[set[int], set[int]]] = {}

    def weigh(self, python: Profile[PythonFunction], c: Profile[CFunction]) -> Candidate:
        (our_name, our_file), (their_name, their_file) = self._where(python), self._where(c)
        by_name = _cites(c, python) or _cites_the_whole(python, c)
        if python.name != c.name and our_name & their_name:
            by_name = True
        by_file = python.key in c.file_cites or c.key in python.file_cites
        named = _likeness(python, c) + _CITED_BY_NAME * by_name
        named += _CITED_BY_FILE * (python.key in c.cited_files or c.key in python.cited_files) / 2
        score = (
            named
            + _CITED_BY_FILE * (by_file or bool((our_file | our_name) & their_file))
            + _SAME_STEM * bool(python.stem & (c.stem | c.titles[-1][1]))
            + _SAME_NUMBERS * _shared(python.all_numbers, c.all_numbers)
            + _SAME_WORDS * _shared(python.all_words, c.all_words)
        )
        return Candidate(python, c, named, round(score - python.penalty - c.penalty, 6), by_name)

    def _where(self, profile: Profile[Any]) -> tuple[set[int], set[int]]:
        """Return the passages that name the function, and those that name its file."""
        if profile not in self._citing:
            self._citing[profile] = (
                {n for n, (names, _) in enumerate(self._passages) if profile.name in names},
                {n for n, (_, files) in enumerate(self._passages) if profile.key in files},
            )
        return self._citing[profile]


def _cites(citing: Profile[Any], cited: Profile[Any]) -> bool:
    """A name that the function has or calls itself is most likely meant in its own language."""
    name = cited.name
    return name in citing.cited_names and name != citing.name and name not in citing.mentions


def _cites_the_whole(python: Profile[PythonFunction], c: Profile[CFunction]) -> bool:
    """A text that names several static steps of a function means it, and not one of them."""

    def is_cited_in_steps(whole: Profile[CFunction]) -> bool:
        return sum(step.is_hidden and _cites(python, step) for step in whole.callees) > 1

    is_a_step = c.is_hidden and any(map(is_cited_in_steps, c.callers))
    return is_cited_in_steps(c) or (_cites(python, c) and not is_a_step)


def _likeness(python: Profile[PythonFunction], c: Profile[CFunction]) -> float:
    best = 0.0
    for our_whole, ours in python.titles:
        for their_whole, theirs in c.titles:
            if our_whole and our_whole == their_whole:
                return 1.0
            best = max(best, len(ours & theirs) / max(len(ours | (theirs - python.stem)), 1))
    return max(best, 0.5 * (python.name == c.name))


def _shared(ours: Set[Any], theirs: Set[Any]) -> float:
    """Return a share from 0 to 1. One item in common may be chance, so small sets count less."""
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) + 2)
