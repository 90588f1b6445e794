"""Reads a shard's share of the data in batches, which are the same however the work is split."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from golden_guard.model.interface import Interface
from golden_guard.scenes.data import DataFile, Windows
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.frozen import frozen

MOST_WINDOWS, MOST_BYTES = 512, 2**20  # of a batch


@frozen
class Batch:
    file: DataFile
    name: str  # of the file, as findings give it
    windows: Windows
    is_first: bool  # of its file

    def __len__(self) -> int:
        return len(self.windows.rows)


@frozen
class Share:
    """Every so many of a file's batches."""

    file: DataFile
    part: int = 0
    parts: int = 1


def batch_size(interface: Interface) -> int:
    lengths = {**dict.fromkeys(interface.counts, 64), **interface.typical}
    each = (math.prod(p.shape_at(lengths)) * np.dtype(p.dtype).itemsize for p in interface.ports)
    return max(1, min(MOST_WINDOWS, MOST_BYTES // max(sum(each), 1)))


def shares(files: Sequence[DataFile], shard: tuple[int, int]) -> list[Share]:
    """Deal the files out by size. One that is larger than a shard's share is split."""
    number, count = shard
    total = sum(file.size for file in files) or 1
    pieces = []
    for file in files:
        parts = max(1, -(-file.size * count // total))
        pieces += [Share(file, part, parts) for part in range(parts)]
    loads, own = np.zeros(count), []
    for piece in sorted(pieces, key=lambda piece: -piece.file.size / piece.parts):
        lightest = int(np.argmin(loads))
        loads[lightest] += piece.file.size / piece.parts
        if lightest == number - 1:
            own.append(piece)
    return sorted(own, key=lambda share: (share.file.path.parts, share.part))


def read(share: Share, size: int, faults: list[Finding]) -> Iterator[Batch]:
    """Yield the share's batches. A bad file ends there, and adds to `faults`."""
    name = display_path(share.file.path)
    try:
        for number, windows in enumerate(share.file.windows(size)):
            if number % share.parts == share.part and len(windows.rows):
                yield Batch(share.file, name, windows, is_first=number == 0)
    except FindingsError as error:
        # As an error of the config, it would outrank a real failure in another file.
        faults += [replace(finding, kind=Kind.COULD_NOT_CHECK) for finding in error.findings]


def in_chunks(batches: Iterable[Batch], size: int) -> Iterator[list[Batch]]:
    """Put the batches of short files together, since each start of the C has its cost."""
    chunk: list[Batch] = []
    for batch in batches:
        chunk.append(batch)
        if 2 * sum(map(len, chunk)) >= size:
            yield chunk
            chunk = []
    if chunk:
        yield chunk
