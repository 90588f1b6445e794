"""Whether a name in the Python and one in the C mean the same."""

from __future__ import annotations

import re

_SAME = {
    word: family[0]
    for family in map(
        str.split,
        (
            "min lo low lower minimum",
            "max hi high upper maximum",
            "mean avg average mu",
            "std stddev sigma sd deviation",
            "var variance",
            "fs sr rate",
            "taps coef coefs coeff coeffs coefficients kernel weights h",
            "x in input src signal sig samples data",
        ),
    )
    for word in family
}
_EMPTY = {"out", "val", "value", "p", "np", "ptr", "buf"}


def snake(name: str) -> str:
    """pSrc, blockSize and N as src, block_size and n."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", re.sub(r"^p(?=[A-Z])", "", name)).lower()


def likeness(ours: str, theirs: str) -> float:
    """From 0 to 1, and 2 for the same name. Either may be a piece of code."""
    if snake(ours) == snake(theirs):
        return 2
    a, b = (
        {_SAME.get(w, w) for w in re.findall(r"[a-z\d]+", snake(n))} - _EMPTY
        for n in (ours, theirs)
    )
    return len(a & b) / max(len(a | b), 1)


def paired(ours: list[str], theirs: list[str]) -> dict[int, int]:
    """By position in each list: the most alike first, and none that have nothing in common."""
    scores = {(n, m): likeness(a, b) for n, a in enumerate(ours) for m, b in enumerate(theirs)}
    found: dict[int, int] = {}
    for n, m in sorted(filter(scores.get, scores), key=lambda pair: -scores[pair]):
        if n not in found and m not in found.values():
            found[n] = m
    return found
