"""Writes large vectors into a program once it is linked, so that no compiler has to read them.

The program does not load them from a file, since firmware may have an fopen() of its own.
"""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from golden_guard.native.objects import marks
from golden_guard.vectors import header
from golden_guard.vectors.model import Vectors

LARGE_HEADER = 2**19  # bytes. Below this, the compiler takes longer to start than to read it.


class LongArrays(NamedTuple):
    header: bytes  # with an empty room in their place
    data: bytes

    def write_into(self, program: Path) -> bool:
        """Return False if the room cannot be found, as in a program that is compressed."""
        if filled := marks.filled(program.read_bytes(), header.ROOM_MARK, self.data):
            program.write_bytes(filled)
        return bool(filled)


def set_apart(vectors: Vectors, committed: bytes) -> LongArrays | None:
    """Return None for a header that is to be compiled as it is.

    That goes for one that does not hold just these vectors, so that it shows.
    """
    if len(committed) < LARGE_HEADER or committed != header.render(vectors).encode():
        return None
    data = bytearray()
    text = header.render(vectors, apart=data)
    return LongArrays(text.encode(), bytes(data)) if data else None
