"""One reading of a pair: which ports it has, and how each side gets at them."""

from __future__ import annotations

import re
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path

from golden_guard.init.draft import Entry
from golden_guard.init.naming import snake
from golden_guard.init.roles import Slot
from golden_guard.init.settings import TABLE
from golden_guard.support.frozen import frozen

COUNT = "n_out"

_TIMES = re.compile(
    r"^(t|ts|time|timestamp|millis|micros|ticks?|epoch|uptime|elapsed|unix|clock)(_|$)"
    r"|(^|_)(times?|(time)?stamps?|at)(_[mun]?s)?$|^(seconds|[mu]s)$"
)


@frozen
class Framing:
    """The C takes one frame of the Python's clip at a time."""

    frame: str  # its length, in C
    hop: str  # in C
    frames: int  # that the reference gives
    note: str = ""


@dataclass
class DraftInputs:
    entries: list[Entry] = field(default_factory=list)  # each has the name of its slot
    sizes: dict[str, int] = field(default_factory=dict)
    values: dict[Slot, str] = field(default_factory=dict)  # in C, for the scalars that are no input
    lengths: dict[str, int] = field(default_factory=dict)  # of the C's own, by slot
    capacities: list[Slot] = field(default_factory=list)  # the lengths that belong to an output
    defaulted: list[Slot] = field(default_factory=list)  # whose values the C++ gives itself
    per_sample: list[str] = field(default_factory=list)  # the inputs that the C takes so
    rising: list[str] = field(default_factory=list)  # the inputs that are times
    framing: Framing | None = None
    in_halves: bool = False  # both sides get two blocks, so that the state between them counts
    headers: list[Path] = field(default_factory=list)  # that define what `values` name
    setup: list[str] = field(default_factory=list)  # Python statements
    expression: str = ""  # in Python, for the result
    is_plain: bool = False  # it only calls a function with the inputs

    @property
    def signal(self) -> Entry:
        """Return the input that the built-in scenes drive."""
        return min(self.entries, key=lambda e: (not e.shape, is_a_table(e.name), holds_times(e)))

    @property
    def signals(self) -> list[Entry]:
        """Return the signal, and the other inputs of its shape that hold readings."""
        others = (e for e in self.entries if e is not self.signal and e.shape == self.signal.shape)
        return [self.signal, *(e for e in others if e.name not in self.rising)]

    def copy(self) -> DraftInputs:
        own = {
            "sizes": dict(self.sizes),
            "values": dict(self.values),
            "lengths": dict(self.lengths),
        }
        return replace(self, entries=deepcopy(self.entries), **own)  # type: ignore[arg-type]

    def entry(self, slot: Slot) -> Entry | None:
        return next((entry for entry in self.entries if entry.name == slot.name), None)

    def fix_sizes(self) -> DraftInputs:
        """Replace each free size with its length, where no other length would work."""
        for entry in (entry for entry in self.entries if entry.shape):
            entry.keys["shape"] = [self.sizes.get(axis, axis) for axis in entry.shape]
        for name, length in self.sizes.items():
            word = re.compile(rf"(?<![\w.\"]){name}\b(?![=\"])")
            self.values = {slot: word.sub(str(length), code) for slot, code in self.values.items()}
            self.expression = word.sub(str(length), self.expression)
        self.sizes = {}
        return self


@dataclass
class DraftOutputs:
    entries: list[Entry] = field(default_factory=list)
    through: dict[Slot, Entry] = field(default_factory=dict)
    codes: dict[str, str] = field(default_factory=dict)  # by output. In each, @ is the result.
    is_plain: bool = False  # the reference returns just these, in this order
    count: Slot | None = None  # that gives COUNT
    in_c: dict[str, str] = field(default_factory=dict)  # each axis that is a formula, in C
    left_in_input: set[Slot] = field(default_factory=set)  # results to copy out of an input
    rooms: dict[Slot, int] = field(default_factory=dict)  # for what the C writes and is no output
    needs_fixed_sizes: bool = False
    conflicts: dict[Slot, str] = field(default_factory=dict)  # how the two sides' sizes differ
    notes: list[str] = field(default_factory=list)


def is_a_table(name: str) -> bool:
    return bool(TABLE.search(snake(name)))


def is_named_like_times(name: str) -> bool:
    return bool(_TIMES.search(snake(name)))


def holds_times(entry: Entry) -> bool:
    return len(entry.shape) == 1 and is_named_like_times(entry.name)
