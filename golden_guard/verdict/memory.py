"""Reads and writes that the harness found where the C may make none."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from golden_guard.model.interface import Interface, Port
from golden_guard.native.harness.protocol import SceneRecords
from golden_guard.native.reading import READS, Reading, StrayAccess
from golden_guard.support import words
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors.model import FrozenScene

_BOUNDS = "Look for a loop that runs one step too far, or a size that differs from the config's."
_READ = f"The result changes with what lies there. {_BOUNDS} `--cc gcc+sanitize` names the line."
_SCRATCH = "If the firmware may overwrite this input, give it `scratch: true` in the config."


def stray_reads(first: SceneRecords, trials: Sequence[SceneRecords]) -> list[StrayAccess]:
    """Return the read that a scene's trials of the guard zones end by showing, if they show one.

    With the usual bytes, the first result must have come twice more. Otherwise state is the cause.
    """
    if len(trials) < 3:
        return []
    *controls, last = trials[-3:]
    is_steady = all(each == first and each.zones and not each.zones.filled for each in controls)
    if is_steady and last != first and last.zones and last.zones.filled:
        return [last.zones.read_of_the_last]
    return []


def judge(scene: FrozenScene, reading: Reading, interface: Interface) -> Finding | None:
    if not reading.strays:
        return None
    deeds = [_described(stray, interface.ports[stray.buffer], scene) for stray in reading.strays]
    fact = f"the C {words.listed(deeds)}."
    if all(stray.word in READS for stray in reading.strays):
        return Finding(Kind.MEMORY, fact, _READ, code="read-out-of-bounds")
    if all(stray.word == "changed" for stray in reading.strays):
        return Finding(Kind.MEMORY, fact, _SCRATCH, code="input-overwritten")
    return Finding(Kind.MEMORY, fact, _BOUNDS, code="write-out-of-bounds")


def _described(stray: StrayAccess, port: Port, scene: FrozenScene) -> str:
    width = np.dtype(port.dtype).itemsize
    if stray.word in READS:
        side = "before the start" if stray.word == READS[0] else "past the end"
        return f"reads {side} of its input {port.name}"
    if stray.word == "changed":
        index = np.unravel_index(stray.place, scene.inputs[port.name].shape)
        return f"changed its input {port.label(tuple(map(int, index)))}"
    if stray.word == "before":
        flat, side = -stray.place // width, "before the start"
    else:
        flat, side = stray.place // width, "past the end"
    if len(port.shape) == 1:
        return f"wrote to {port.name}[{flat}], {side}"
    return f"wrote {side} of {port.name}, at flat index {flat}"
