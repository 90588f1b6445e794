"""The twin's inputs: the reference's arguments, each with the type of its C counterpart."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from golden_guard.config.todo_marks import MARK
from golden_guard.init import python_call
from golden_guard.init.draft import Entry
from golden_guard.init.naming import snake
from golden_guard.init.python_signature import Argument, PythonSignature
from golden_guard.init.roles import Role, Signature, Slot
from golden_guard.init.settings import Settings
from golden_guard.init.shapes import Layout
from golden_guard.init.wiring import DraftInputs, holds_times
from golden_guard.model.dtypes import InvalidValueError, fit, is_float

# An only input needs a name that leaves no doubt, since `t` may be a temperature.
_SURELY_TIMES = re.compile(
    r"^(t|ts|times?)_[mun]?s$|^(millis|micros)$|(^|_)(time)?stamps?(_[mun]?s)?$"
)


class Reader:
    def __init__(self, signature: Signature, python: PythonSignature, settings: Settings) -> None:
        self._signature, self._python, self._settings = signature, python, settings

    def candidates(self, layout: Layout, length: int, must_rise: bool) -> Iterator[DraftInputs]:
        """Yield readings, likeliest first. `must_rise` takes the last array for times."""
        for streamed in self._streams(layout):
            found = self._inputs(layout, streamed, length, must_rise)
            lengths = {
                argument: str(layout.lengths[slots[0]])
                for argument, slots in self._settings.matched.items()
                if slots[0] in layout.lengths and argument.is_data
            }
            yield from python_call.calls(found, self._python, self._settings, lengths)

    def _streams(self, layout: Layout) -> list[list[Slot]]:
        """Return the choices of scalars that the C may take one sample at a time."""
        groups = [slots for a, slots in self._settings.matched.items() if a.is_data]
        scalars = [slot for slots in groups for slot in slots if slot not in self._settings.fixed]
        if not scalars or any(not slot.is_for_setup for slot in layout.shapes):
            return [[]]
        first = self._settings.matched.get(self._settings.arguments[0], scalars)
        streams = [scalars, first] if self._python.owner else [first, scalars]
        streams = streams[: 1 + (first != scalars)]
        return streams if self._signature.has_state or self._python.owner else [[], *streams]

    def _inputs(
        self, layout: Layout, streamed: Sequence[Slot], length: int, must_rise: bool
    ) -> DraftInputs:
        settings = self._settings
        found = DraftInputs(sizes=dict(layout.sizes), lengths=layout.numbers)
        found.values = {slot: constant.code for slot, constant in settings.fixed.items()}
        found.values |= {slot: str(value) for slot, value in layout.lengths.items()}
        found.defaulted = [
            s for s, c in settings.fixed.items() if c.is_default and s not in layout.lengths
        ]
        found.capacities, found.per_sample = layout.capacities, [slot.name for slot in streamed]
        found.sizes |= {self._signature.free_size: length} if streamed else {}
        for argument in settings.arguments:
            for slot in settings.matched.get(argument, ()):
                if slot not in found.values and slot.role is not Role.OUTPUT:
                    found.entries.append(self._entry(slot, argument, layout, slot in streamed))
            if argument.is_required and argument not in {**settings.matched, **settings.codes}:
                comment = "the reference takes this, and no parameter of the C plainly matches it"
                name = self._signature.name_for(argument.name)
                found.entries.append(
                    Entry(name, {"dtype": MARK, "shape": [MARK]}, {"dtype": comment})
                )
        found.entries = found.entries or [Entry("input", {"dtype": MARK, "shape": [MARK]})]
        self._state_the_sentinel(found.signal)
        _give_defaults(found, must_rise)
        return found

    def _entry(self, slot: Slot, argument: Argument, layout: Layout, is_streamed: bool) -> Entry:
        entry = Entry(slot.name, {"dtype": slot.port_dtype})
        if is_streamed:
            entry.state("shape", [self._signature.free_size])
        elif slot in layout.shapes:
            shape = list(layout.shapes[slot])
            unknown = f"how many values the C reads from {slot.label}" if MARK in shape else ""
            entry.state("shape", shape, unknown)
            if isinstance(argument.value, list):
                entry.state("default", argument.value, "as in the reference")
        else:
            entry.state("default", self._settings.guess(slot), "any value: put one that you use")
        return entry

    def _state_the_sentinel(self, signal: Entry) -> None:
        if (
            signal.shape
            and MARK not in signal.shape
            and (sentinel := self._signature.body.sentinel())
        ):
            with suppress(InvalidValueError, TypeError, ValueError):
                value = fit(sentinel[1], signal.keys["dtype"], rounding=False).item()
                signal.state("missing", value, f"the C tests for it with {sentinel[0]}")


def _give_defaults(found: DraftInputs, must_rise: bool) -> None:
    """A built-in set drives the signal, and leaves the other arrays to their defaults."""
    signal = found.signal
    others = [entry for entry in found.entries if entry.shape and entry is not signal]
    is_times = must_rise or _SURELY_TIMES.search(snake(signal.name))
    if len(signal.shape) == 1 and is_times and not others:
        found.rising.append(signal.name)
    for seed, entry in enumerate((e for e in others if "default" not in e.keys), 11):
        dtype = entry.keys["dtype"]
        offset = {"offset": 50} if dtype.startswith("u") else {}
        noise = {"amplitude": 50 if "int" in dtype else 1, **offset, "seed": seed}
        if dtype == "bool":
            entry.state("default", {"alternate": [1, 1, 0, 1, 0]})
        elif holds_times(entry) or (must_rise and len(entry.shape) == 1):
            entry.state("default", {"walk": _rising(dtype)}, "times that rise, unevenly")
            found.rising.append(entry.name)
        else:
            entry.state("default", {"noise": noise}, "noise: a literal list can stand here")


def _rising(dtype: str) -> dict[str, float]:
    if is_float(dtype):
        return {"offset": 1, "step": 0.02, "amplitude": 0.008}
    return {"offset": 1000, "step": 20, "amplitude": 8}
