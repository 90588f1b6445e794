"""Whether a scene gives the same bits whatever ran before it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from golden_guard.findings import Finding, Kind
from golden_guard.native import bits
from golden_guard.native.protocol import Reading
from golden_guard.twin.interface import Interface
from golden_guard.vectors.model import Golden

HINT = (
    "Look for a static or a global that outlives the call, or a variable that is never set."
    " Reset it in c.call; if the state is meant, set `stateful: true` under `c`."
)


def judge(scene: Golden, readings: Sequence[Reading], interface: Interface) -> Finding | None:
    first, *later = readings
    other = next((reading for reading in later if reading != first), None)
    if other is None:
        return None
    fact = f"the result depends on what ran before: {_difference(scene, first, other, interface)}."
    return Finding(Kind.STATE, fact, HINT)


def _difference(scene: Golden, first: Reading, other: Reading, interface: Interface) -> str:
    if other.cut_short:
        return f"on a later call the C {other.cut_short.how or 'hung'}"
    if other.refused != first.refused:
        return f"on a later call the C {'refused' if other.refused else 'accepted'} the input"
    for number, output in enumerate(interface.outputs):
        if first.outputs.get(number) == other.outputs.get(number):
            continue
        like = scene.expected[output.name]
        was, now = (bits.from_bytes(r.outputs.get(number, b""), like) for r in (first, other))
        if was is not None and now is not None:
            raw = f"u{like.itemsize}"
            index = tuple(int(i) for i in np.argwhere(was.view(raw) != now.view(raw))[0])
            return f"{output.label(index)} is {was[index]!s} at first, and {now[index]!s} later"
    if other.strays != first.strays:
        return "on a later call the C wrote where it may not"
    return "on a later call the C counted differently"
