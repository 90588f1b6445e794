"""Hands large vectors to a program on this computer in a file, which no compiler has to read."""

from __future__ import annotations

from golden_guard.vectors import header
from golden_guard.vectors.model import Vectors

FILE = "gg_long_arrays"
LARGE_HEADER = 2**19  # bytes. Below this, the compiler takes longer to start than to read it.


def set_apart(vectors: Vectors, committed: bytes) -> dict[str, bytes]:
    """Return a header without the long arrays, and their file, to use in place of `committed`.

    A header that does not hold just these vectors is compiled as it is, so that it shows.
    """
    if len(committed) < LARGE_HEADER or committed != header.render(vectors).encode():
        return {}
    by_scene: list[bytearray] = []
    text = header.render(vectors, apart=by_scene)
    return {"gg_vectors.h": text.encode(), FILE: b"".join(by_scene)}
