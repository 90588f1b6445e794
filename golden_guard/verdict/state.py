"""Whether a scene gives the same bits whatever ran before it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from golden_guard.model.interface import Interface
from golden_guard.native.harness import bits
from golden_guard.native.harness.protocol import Reading
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors.model import FrozenScene

IF_MEANT = "; if the state is meant, set `stateful: true` under `c`"
HINT = (
    "Look for a static that outlives the call, or a variable or an output that is read before it"
    f" is set. Reset it in c.call{IF_MEANT}."
)
_NOT_CLEARED = "Look for a running maximum or minimum that is not started afresh in each call."


def judge(scene: FrozenScene, readings: Sequence[Reading], interface: Interface) -> Finding | None:
    first, *later = readings
    other = next((reading for reading in later if reading != first), None)
    if other is None:
        return None
    if moved := _moved(scene, first, other, interface):
        name, was, now = moved
        if now != 0 and bits.is_extreme(now):
            fact = f"the C reads {name} before it writes it: {now!s} was left there, and stayed."
            return Finding(Kind.STATE, fact, _NOT_CLEARED)
        difference = f"{name} is {was!s} at first, and {now!s} later"
    else:
        difference = f"on a later call the C {_deed(first, other)}"
    return Finding(Kind.STATE, f"the result depends on what ran before: {difference}.", HINT)


def _moved(
    scene: FrozenScene, first: Reading, other: Reading, interface: Interface
) -> tuple[str, np.generic, np.generic] | None:
    """The first value whose bits differ."""
    for number, output in enumerate(interface.outputs):
        like = scene.expected.get(output.name)
        if number not in first.outputs or number not in other.outputs or like is None:
            continue
        was, now = (bits.from_bytes(reading.outputs[number], like) for reading in (first, other))
        if was is not None and now is not None and was.tobytes() != now.tobytes():
            raw = f"u{like.itemsize}"
            index = tuple(int(i) for i in np.argwhere(was.view(raw) != now.view(raw))[0])
            return output.label(index), was[index], now[index]
    return None


def _deed(first: Reading, other: Reading) -> str:
    if other.cut_short:
        return other.cut_short.how or "hung"
    if other.refused != first.refused:
        return f"{'refused' if other.refused else 'accepted'} the input"
    return "wrote where it may not" if other.strays != first.strays else "counted differently"
