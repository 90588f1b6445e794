"""How much sound a WAV file declares. libsndfile reads whatever is there, and does not say."""

from __future__ import annotations

from collections.abc import Iterator
from mmap import mmap
from typing import Literal

from golden_guard.model.dtypes import InvalidValueError
from golden_guard.support.frozen import frozen


@frozen
class _Layout:
    """How one kind of WAV file writes the header of a chunk: an id, and then a size."""

    id_bytes: int = 4
    size_bytes: int = 4
    byte_order: Literal["little", "big"] = "little"
    alignment: int = 2
    size_includes_header: bool = False
    # A recorder that writes to a pipe cannot know the size, and declares about the largest.
    streamed_from: int = 0x7FFF0000


_LAYOUTS = {
    b"RIFF": _Layout(),
    b"RIFX": _Layout(byte_order="big"),
    b"RF64": _Layout(streamed_from=2**62),
    # W64, whose ids are GUIDs that start with the same four letters.
    b"riff": _Layout(
        id_bytes=16, size_bytes=8, alignment=8, size_includes_header=True, streamed_from=2**62
    ),
}


def sound_bytes(data: mmap, origin: int) -> int:
    """Return the size of the sound of a WAV file at `origin`, and raise if part is missing."""
    layout = _LAYOUTS.get(data[origin : origin + 4])
    if layout is None:
        fact = "this is another kind of sound file under the name of a WAV. Export it as WAV."
        raise InvalidValueError(fact)
    size_in_ds64 = None
    for name, start, size in _chunks(data, origin, layout):
        if name == b"ds64":
            size_in_ds64 = int.from_bytes(data[start + 8 : start + 16], "little")
        elif name == b"data":
            declared = size if size_in_ds64 is None else size_in_ds64
            present = len(data) - start
            if declared == 0 or declared >= layout.streamed_from:
                return present
            if present < declared:
                fact = f"this is cut off: it has {present:,} of its {declared:,} bytes of sound."
                raise InvalidValueError(f"{fact} Copy or export it again.")
            return declared
    fact = "this is cut off or damaged before its sound starts. Copy or export it again."
    raise InvalidValueError(fact)


def _chunks(data: mmap, origin: int, layout: _Layout) -> Iterator[tuple[bytes, int, int]]:
    """Yield the name of each chunk, where its content starts, and its declared size."""
    header_bytes = layout.id_bytes + layout.size_bytes
    # The file's own header ends with the id "WAVE".
    position = origin + header_bytes + layout.id_bytes
    while (start := position + header_bytes) <= len(data):
        size = int.from_bytes(data[position + layout.id_bytes : start], layout.byte_order)
        if layout.size_includes_header:
            size = max(size - header_bytes, 0)
        yield data[position : position + 4], start, size
        padding = -size % layout.alignment
        position = start + size + padding


def id3_tag_bytes(start: bytes) -> int:
    """Return the size of the ID3 tag with which a file starts, or 0 if it has none."""
    if not start.startswith(b"ID3"):
        return 0
    size = 0
    for seven_bits in start[6:10]:
        size = size * 128 + seven_bits
    return 10 + size
