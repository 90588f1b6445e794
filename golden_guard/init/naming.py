"""Whether a name in the Python and one in the C mean the same."""

from __future__ import annotations

import re

_SYNONYMS = (
    "min lo low lower minimum",
    "max hi high upper maximum",
    "mean avg average mu",
    "std stddev sigma sd deviation",
    "var variance",
    "fs sr rate",
    "taps coef coefs coeff coeffs coefficients kernel weights h",
    "x in input src signal sig samples data",
)
_MEANINGS = {word: synonyms for synonyms in _SYNONYMS for word in synonyms.split()}
_MEANINGLESS = {"out", "val", "value", "p", "np", "ptr", "buf"}


def snake(name: str) -> str:
    """Return a name in snake case: pSrc, blockSize and N become src, block_size and n."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", re.sub(r"^p(?=[A-Z])", "", name)).lower()


def _likeness(ours: str, theirs: str) -> float:
    """Return the share of words in common, or 2 for the same name. Either may be code."""
    if snake(ours) == snake(theirs):
        return 2
    a, b = _meanings(ours), _meanings(theirs)
    return len(a & b) / max(len(a | b), 1)


def _meanings(name: str) -> set[str]:
    return {
        _MEANINGS.get(word, word) for word in re.findall(r"[a-z\d]+", snake(name))
    } - _MEANINGLESS


def paired(ours: list[str], theirs: list[str]) -> dict[int, int]:
    """Pair the lists' positions, the most alike first. Names with nothing in common stay out."""
    scores = {(n, m): _likeness(a, b) for n, a in enumerate(ours) for m, b in enumerate(theirs)}
    found: dict[int, int] = {}
    for n, m in sorted(filter(scores.get, scores), key=lambda pair: -scores[pair]):
        if n not in found and m not in found.values():
            found[n] = m
    return found
