"""Whether a name in the Python and one in the C mean the same."""

from __future__ import annotations

import re
from collections.abc import Iterable

_SYNONYMS = (
    "min lo low lower minimum",
    "max hi high upper maximum",
    "mean avg average mu",
    "std stddev sigma sd deviation",
    "var variance",
    "fs sr rate samplerate",
    "len length size",
    "n num count",
    "freq frequency",
    "win window",
    "temp temperature",
    "time timestamp ts t",
    "re real",
    "im imag",
    "mag magnitude",
    "taps coef coefs coeff coeffs coefficients kernel weights h",
    "x in input src signal sig samples data",
)
_MEANINGS = {word: synonyms for synonyms in _SYNONYMS for word in synonyms.split()}
_MEANINGLESS = {"out", "val", "value", "p", "np", "ptr", "buf", "hz", "default"}


def snake(name: str) -> str:
    """Return a name in snake case: pSrc, blockSize and N become src, block_size and n."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", re.sub(r"^[pk](?=[A-Z])", "", name)).lower()


def likeness(ours: str, theirs: str) -> float:
    """Return the share of words in common, or 2 for the same name. Either may be code."""
    if snake(ours).replace("_", "") == snake(theirs).replace("_", ""):
        return 2
    a, b = _meanings(ours), _meanings(theirs)
    return len(a & b) / max(len(a | b), 1)


def _meanings(name: str) -> set[str]:
    return {
        _MEANINGS.get(word, word) for word in re.findall(r"[a-z\d]+", snake(name))
    } - _MEANINGLESS


def paired(ours: list[str], theirs: list[str]) -> dict[int, int]:
    """Pair the lists' positions, the most alike first. Names with nothing in common stay out."""
    scores = {(n, m): likeness(a, b) for n, a in enumerate(ours) for m, b in enumerate(theirs)}
    found: dict[int, int] = {}
    for n, m in sorted(filter(scores.get, scores), key=lambda pair: -scores[pair]):
        if n not in found and m not in found.values():
            found[n] = m
    return found


def likest(name: str, others: Iterable[str]) -> str | None:
    """Return the one name that has at least half its words in common with this one."""
    scores = {other: likeness(name, other) for other in others}
    best = [other for other, score in scores.items() if score == max(scores.values()) >= 0.5]
    return best[0] if len(best) == 1 else None
