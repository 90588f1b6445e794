"""Whether a scene gives the same bits whatever ran before it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from golden_guard.config.c_side import CSide
from golden_guard.model.interface import Interface
from golden_guard.native.harness import bits
from golden_guard.native.reading import Reading
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors.model import FrozenScene

_RESET = (
    "Look for a static that outlives the call, or a variable or an output that is read before it"
    " is set. Reset it in `c.call`"
)
HINT = f"{_RESET}; if the state is meant, set `stateful: true` under `c`."
_NOT_CLEARED = "Look for a running maximum or minimum that is not started afresh in each call."


def judge(
    scene: FrozenScene, readings: Sequence[Reading], interface: Interface, c: CSide
) -> Finding | None:
    first, *later = readings
    other = next((reading for reading in later if not reading.has_same_bits(first)), None)
    if other is None:
        return None
    if moved := _moved(scene, first, other, interface):
        name, was, now = moved
        if now != 0 and bits.is_extreme(now):
            fact = f"the C reads {name} before it writes it: {now!s} was left there, and stayed."
            return Finding(Kind.STATE, fact, _NOT_CLEARED, code="output-read-first")
        difference = f"{name} is {was!s} at first, and {now!s} later"
    else:
        difference = f"on a later call the C {_what_else_differs(first, other)}"
    fact = f"the result depends on what ran before: {difference}."
    hint = f"{_RESET}." if c.properties else HINT  # a twin with properties cannot be stateful
    return Finding(Kind.STATE, fact, hint, code="state-leaks")


def _moved(
    scene: FrozenScene, first: Reading, other: Reading, interface: Interface
) -> tuple[str, np.generic, np.generic] | None:
    """Return the name of the first value whose bits differ, and what it is in each reading."""
    for output in (output for output in interface.outputs if output.name in scene.expected):
        like = scene.expected[output.name]
        was, now = first.output_like(output.name, like), other.output_like(output.name, like)
        if was is not None and now is not None and was.tobytes() != now.tobytes():
            raw = f"u{like.itemsize}"
            index = tuple(int(i) for i in np.argwhere(was.view(raw) != now.view(raw))[0])
            return output.label(index), was[index], now[index]
    return None


def _what_else_differs(first: Reading, other: Reading) -> str:
    if other.cut_short:
        return other.cut_short.how or "hung"
    if other.refused != first.refused:
        return f"{'refused' if other.refused else 'accepted'} the input"
    return "wrote where it may not" if other.strays != first.strays else "counted differently"
