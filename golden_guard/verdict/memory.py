"""Writes that the harness found where the C may not write."""

from __future__ import annotations

import numpy as np

from golden_guard.model.interface import Interface, Port
from golden_guard.native.reading import Reading, StrayWrite
from golden_guard.support import words
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors.model import FrozenScene

_BOUNDS = "Look for a loop that runs one step too far, or a size that differs from the config's."
_SCRATCH = "If the firmware may overwrite this input, give it `scratch: true` in the config."


def judge(scene: FrozenScene, reading: Reading, interface: Interface) -> Finding | None:
    if not reading.strays:
        return None
    writes = [_described(stray, interface.ports[stray.buffer], scene) for stray in reading.strays]
    fact = f"the C {words.listed(writes)}."
    if all(stray.word == "changed" for stray in reading.strays):
        return Finding(Kind.MEMORY, fact, _SCRATCH, code="input-overwritten")
    return Finding(Kind.MEMORY, fact, _BOUNDS, code="write-out-of-bounds")


def _described(stray: StrayWrite, port: Port, scene: FrozenScene) -> str:
    width = np.dtype(port.dtype).itemsize
    if stray.word == "changed":
        index = np.unravel_index(stray.place, scene.inputs[port.name].shape)
        return f"changed its input {port.name}{''.join(f'[{i}]' for i in index)}"
    if stray.word == "before":
        flat, side = -stray.place // width, "before the start"
    else:
        flat, side = stray.place // width, "past the end"
    if len(port.shape) == 1:
        return f"wrote to {port.name}[{flat}], {side}"
    return f"wrote {side} of {port.name}, at flat index {flat}"
