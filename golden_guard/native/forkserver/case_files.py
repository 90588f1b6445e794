"""Cases as the fork server reads them. c/forkserver/gg_fork_server.h gives the layout."""

from __future__ import annotations

import math
import os
import struct
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Interface, Lengths, Output
from golden_guard.support import scratch
from golden_guard.support.frozen import frozen
from golden_guard.vectors.header import bounds_for_c, length_names
from golden_guard.vectors.model import FrozenScene

_NOTHING, _REFUSAL, _VALUES, UNJUDGED_VALUES = range(4)


@frozen
class CaseLayout:
    """What all the case files and programs of one twin have in common."""

    interface: Interface
    rooms: dict[str, int]  # values, for each output whose length the C decides
    sites: int
    folder: Path
    unwatched: frozenset[str]  # with no reference: outputs that need not hold numbers

    def values_in(self, output: Output, sizes: Lengths) -> int:
        """Return how many values the C may write to this output."""
        return self.rooms.get(output.name) or math.prod(output.shape_at(sizes))

    def has_room_for(self, case: FrozenScene) -> bool:
        return all(case.expected[name].size <= room for name, room in self.rooms.items())

    def kept_bytes(self, sizes: Lengths) -> list[int]:
        """Return the length of each part that a run keeps: sites, counts, and then the outputs."""
        outputs = self.interface.outputs
        rooms = (self.values_in(o, sizes) * np.dtype(o.dtype).itemsize for o in outputs)
        return [size + -size % 8 for size in (self.sites, 8 * len(self.interface.counts), *rooms)]

    def new_file(self, data: bytes = b"") -> Path:
        handle, name = tempfile.mkstemp(dir=self.folder)
        with os.fdopen(handle, "wb") as file:
            file.write(data)
        return Path(name)


class CaseFile:
    """Cases in a file. One that expects neither values nor a refusal is run, but not compared."""

    def __init__(self, case_layout: CaseLayout, cases: Sequence[FrozenScene]) -> None:
        self.case_layout, self.cases, interface = case_layout, cases, case_layout.interface
        types = (np.dtype(output.dtype) for output in interface.outputs)
        ports = [part for dtype in types for part in (ord(dtype.kind), dtype.itemsize)]
        counts = len(interface.inputs), len(interface.outputs), len(length_names(interface))
        head = _words(*counts, case_layout.sites, *ports)
        data, sizes = self._packed_cases()
        # The last start is 0, which the fork server takes for no case at all.
        self.starts = np.append(np.cumsum([len(head), *sizes], dtype=np.int64)[:-1] // 8, 0)
        self.path = case_layout.new_file(head + data)

    def __len__(self) -> int:
        return len(self.cases)

    def __enter__(self) -> CaseFile:
        return self

    def __exit__(self, *_: object) -> None:
        scratch.unlink(self.path)

    def kept_bytes(self) -> list[int]:
        """Return how many bytes a run of each case keeps."""
        lengths = [tuple(case.lengths.items()) for case in self.cases]
        sizes = {each: sum(self.case_layout.kept_bytes(dict(each))) for each in set(lengths)}
        return [sizes[each] for each in lengths]

    def _packed_cases(self) -> tuple[bytes, list[int]]:
        """Return the cases, and the length of each."""
        parts = list(map(self._packed, self.cases))
        return b"".join(parts), list(map(len, parts))

    def _packed(self, case: FrozenScene) -> bytes:
        interface = self.case_layout.interface
        if case.refuses:
            expectation = _REFUSAL
        elif case.expected:
            expectation = _VALUES if interface.has_reference else UNJUDGED_VALUES
        else:
            expectation = _NOTHING
        lengths = interface.with_formulas(case.lengths)
        parts = [_words(expectation, *(lengths.get(n, 0) for n in length_names(interface)))]
        for port in interface.inputs:
            parts += [_words(case.inputs[port.name].nbytes), _padded(case.inputs[port.name])]
        for output in interface.outputs if expectation >= _VALUES else ():
            expected = case.expected[output.name]
            rule = case.rule(output)
            noise = (rule.noise.scale, rule.noise.limit) if rule.noise else (0, 0)
            parts.append(struct.pack("=Qdd", expected.nbytes, *noise))
            allowed = rule.allowed(expected) if expectation == _VALUES else np.ones(expected.shape)
            parts += [_padded(expected), bounds_for_c(allowed).tobytes()]
        return b"".join(parts)


def _words(*numbers: int) -> bytes:
    return struct.pack(f"={len(numbers)}Q", *numbers)


def _padded(values: Array) -> bytes:
    return values.tobytes() + bytes(-values.nbytes % 8)
