"""Turns what the unmutated C gave into cases that a mutant must pass."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from golden_guard.native.forkserver.fork_server import BatchResult
from golden_guard.native.harness import bits
from golden_guard.vectors.model import FrozenScene


def answered(watched: BatchResult) -> Iterator[tuple[int, FrozenScene]]:
    """Yield the number and the case of each run whose outputs a scene could freeze."""
    table = watched.case_file.case_layout
    interface, is_fine = table.interface, (watched.excess <= 1) & (watched.requests["case"] >= 0)
    for number in np.flatnonzero(is_fine).tolist():
        case, (counts, rooms) = watched.case_file.cases[number], watched.outputs(number)
        lengths, expected = {**case.lengths, **dict(zip(interface.counts, counts, strict=True))}, {}
        for output, room in zip(interface.outputs, rooms, strict=True):
            shape = (0,) if output.name in table.unwatched else output.shape_at(lengths)
            if case.refuses or (size := math.prod(shape)) > room.size:
                break
            values = expected[output.name] = room[:size].reshape(shape)
            if not np.isfinite(values).all() and (
                not output.allow_nonfinite or bits.poisoned(values, values).any()
            ):
                break
        else:
            yield number, replace(case, lengths=lengths, expected=expected)
