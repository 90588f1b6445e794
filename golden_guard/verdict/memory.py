"""Writes that the harness found where the C may not write."""

from __future__ import annotations

import numpy as np

from golden_guard.model.interface import Interface, Port
from golden_guard.native.harness.protocol import Reading
from golden_guard.support import words
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors.model import FrozenScene

_BOUNDS = "Look for a loop that runs one step too far, or a size that differs from the config's."
_SCRATCH = "If the firmware may overwrite this input, give it `scratch: true` in the config."


def judge(scene: FrozenScene, reading: Reading, interface: Interface) -> Finding | None:
    if not reading.strays:
        return None
    ports = interface.ports
    deeds = [_deed(word, ports[buffer], place, scene) for word, buffer, place in reading.strays]
    hint = _SCRATCH if all(word == "changed" for word, _, _ in reading.strays) else _BOUNDS
    return Finding(Kind.MEMORY, f"the C {words.listed(deeds)}.", hint)


def _deed(word: str, port: Port, place: int, scene: FrozenScene) -> str:
    width = np.dtype(port.dtype).itemsize
    if word == "changed":
        index = np.unravel_index(place, scene.inputs[port.name].shape)
        return f"changed its input {port.name}{''.join(f'[{i}]' for i in index)}"
    flat, side = (
        (-place // width, "before the start")
        if word == "before"
        else (place // width, "past the end")
    )
    if len(port.shape) == 1:
        return f"wrote to {port.name}[{flat}], {side}"
    return f"wrote {side} of {port.name}, at flat index {flat}"
