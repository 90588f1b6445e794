"""Narrows the likeliest pairs by whether their numbers agree."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto

from golden_guard.init.pairs.evidence import Candidate

MOST_TRIED = 4
_MOST_AROUND = 2
_CONTENDING = 0.6  # a pair that is further behind the best is not tried
_CLEAR_LEAD = 0.25  # over the next pair, without which the user must choose
_WELL_NAMED = 0.5


class Fit(Enum):
    AGREES = auto()
    DIFFERS = auto()  # both sides run, and give as many values
    UNFIT = auto()
    UNTRIED = auto()


def remaining(
    candidates: Sequence[Candidate], try_out: Callable[[Sequence[Candidate]], dict[Candidate, Fit]]
) -> list[Candidate]:
    """Return the one pair that stands out, or else all of them, the likeliest first."""
    ranked = sorted(candidates, key=lambda each: -each.score)
    close = [each for each in ranked if ranked[0].score - each.score < _CONTENDING]
    # Helpers often have the same name on both sides where their callers do not.
    around = [each for each in ranked if each.is_built_on(ranked[0])][:_MOST_AROUND]
    fits = dict.fromkeys([*close[:1], *around, *close], Fit.UNTRIED)
    if len(fits) > 1:
        fits |= try_out(list(fits)[:MOST_TRIED])
    left = [a for a in ranked if a in fits and not any(_beats(b, a, fits) for b in fits)] or close
    best, *others = left
    agreeing = (each for each, fit in fits.items() if fit is Fit.AGREES)
    is_borne_out = any(each is best or best.encloses(each) for each in agreeing)
    has_evidence = best.score > 0 or is_borne_out or len(ranked) == 1
    if has_evidence and all(best.score - other.score >= _CLEAR_LEAD for other in others):
        return [best]
    return list(dict.fromkeys([*left, *ranked]))


def _beats(ours: Candidate, theirs: Candidate, fits: dict[Candidate, Fit]) -> bool:
    """Numbers that differ may be the very bug to find, so they count against few pairs."""
    if ours.is_own != theirs.is_own and not (ours.is_cited or theirs.is_cited):
        return ours.is_own and (_is_named(ours) or fits[ours] is Fit.AGREES)
    if ours.encloses(theirs):
        return fits[ours] in (Fit.AGREES, Fit.DIFFERS)
    if fits[ours] is not Fit.AGREES or fits[theirs] is Fit.AGREES:
        return False
    if ours.python in theirs.python.reached and ours.c in theirs.c.reached:
        return fits[theirs] is Fit.UNFIT and not _is_named(theirs)
    is_rival = ours.python is theirs.python or ours.c is theirs.c
    return is_rival or not _is_named(theirs)


def _is_named(candidate: Candidate) -> bool:
    return candidate.named >= _WELL_NAMED
