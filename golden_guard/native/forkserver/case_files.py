"""Cases as the rig reads them. c/gg_fork_server.h gives the layout."""

from __future__ import annotations

import math
import os
import struct
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Interface, Lengths, Output
from golden_guard.vectors.header import length_names
from golden_guard.vectors.model import FrozenScene

_NOTHING, _REFUSAL, _VALUES, _LIKENESS = range(4)


@dataclass(frozen=True)
class CaseLayout:
    """What all the decks and programs of one twin have in common."""

    interface: Interface
    rooms: dict[str, int]  # values, for each output whose length the C decides
    sites: int
    folder: Path
    unwatched: frozenset[str]  # with no reference: outputs that need not hold numbers

    def values_in(self, output: Output, sizes: Lengths) -> int:
        """That the C may write."""
        return self.rooms.get(output.name) or math.prod(output.shape_at(sizes))

    def has_room_for(self, case: FrozenScene) -> bool:
        return all(case.expected[name].size <= room for name, room in self.rooms.items())

    def new_file(self, data: bytes = b"") -> Path:
        handle, name = tempfile.mkstemp(dir=self.folder)
        with os.fdopen(handle, "wb") as file:
            file.write(data)
        return Path(name)


class CaseFile:
    """A case with no expected values that is no refusal is only watched."""

    def __init__(self, table: CaseLayout, cases: Sequence[FrozenScene]) -> None:
        self.table, self.cases, interface = table, cases, table.interface
        types = (np.dtype(output.dtype) for output in interface.outputs)
        ports = [part for dtype in types for part in (ord(dtype.kind), dtype.itemsize)]
        counts = len(interface.inputs), len(interface.outputs), len(length_names(interface))
        parts = [_words(*counts, table.sites, *ports), *map(self._packed, cases)]
        # The last start is 0, which the rig takes for no case at all.
        self.starts = np.append(np.cumsum([len(part) // 8 for part in parts[:-1]], dtype=int), 0)
        self.path = table.new_file(b"".join(parts))

    def __len__(self) -> int:
        return len(self.cases)

    def __enter__(self) -> CaseFile:
        return self

    def __exit__(self, *_: object) -> None:
        self.path.unlink()

    def _packed(self, case: FrozenScene) -> bytes:
        interface = self.table.interface
        values = _VALUES if interface.has_reference else _LIKENESS
        demand = _REFUSAL if case.refuses else values if case.expected else _NOTHING
        parts = [_words(demand, *(case.lengths.get(n, 0) for n in length_names(interface)))]
        for port in interface.inputs:
            parts += [_words(case.inputs[port.name].nbytes), _padded(case.inputs[port.name])]
        for output in interface.outputs if demand == values else ():
            expected = case.expected[output.name]
            rule = case.criteria.applied_to(output).rule(expected)
            noise = (rule.noise.scale, rule.noise.limit) if rule.noise else (0, 0)
            parts.append(struct.pack("=Qdd", expected.nbytes, *noise))
            allowed = rule.allowed(expected) if demand == _VALUES else np.ones(expected.shape)
            parts += [_padded(expected), allowed.tobytes()]
        return b"".join(parts)


def _words(*numbers: int) -> bytes:
    return struct.pack(f"={len(numbers)}Q", *numbers)


def _padded(values: Array) -> bytes:
    return values.tobytes() + bytes(-values.nbytes % 8)
