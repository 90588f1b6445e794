"""The statements of `c.call`."""

from __future__ import annotations

import math
from collections.abc import Iterator

from golden_guard.config.todo_marks import MARK
from golden_guard.csource.c_functions import Parameter
from golden_guard.csource.c_text import HEADER_SUFFIXES
from golden_guard.init.draft import Entry
from golden_guard.init.inputs import DraftInputs
from golden_guard.init.outputs import COUNT, RETURNED, DraftOutputs, is_status
from golden_guard.init.roles import Role, Signature, Slot
from golden_guard.model.dtypes import c_type

_SAME_EVERYWHERE = ("short", "unsigned short", "unsigned char", "signed char", "float", "double")


class CallWriter:
    def __init__(self, signature: Signature, inputs: DraftInputs, outputs: DraftOutputs) -> None:
        self._signature, self._inputs, self._outputs = signature, inputs, outputs
        self._entries = {entry.name: entry for entry in (*inputs.entries, *outputs.entries)}
        self._before: list[str] = []
        self._after: list[str] = []
        start = signature.start
        self._is_handle = bool(
            start and signature.unit.returned(start).axes and signature.having(Role.STATE)
        )
        self._state = "state" if "state" not in self._entries else "the_state"

    def lines(self) -> list[str]:
        start = list(self._start())
        statement = self._statement()
        if self._inputs.per_sample:
            statement = f"for (size_t i = 0; i < n; i++) {statement}"
        lines = [*self._before, *start, statement, *self._after]
        for entry in self._outputs.entries:
            if entry.name not in self._outputs.through.values() and not self._outputs.spread:
                lines.append(f"{MARK};  /* copy what the C gave to {entry.name} */")
        if self._signature.end:
            state = self._state_for(self._signature.having(Role.STATE)[0])
            lines.append(f"{self._signature.end.name}({state});")
        return lines

    def _start(self) -> Iterator[str]:
        if start := self._signature.start:
            called = f"{start.name}({', '.join(map(self._argument, self._signature.start_slots))});"
            for slot in self._signature.having(Role.STATE)[:1]:
                if self._is_handle:
                    called = f"{slot.parameter.type} *{self._state} = {called}"
                else:
                    yield f"static {slot.parameter.type} {self._state};"
            yield called

    def _statement(self) -> str:
        signature, outputs = self._signature, self._outputs
        called = f"{signature.function.name}({', '.join(map(self._argument, signature.slots))})"
        if RETURNED in outputs.through:
            index = "[i]" if self._inputs.per_sample else ""
            return f"{outputs.through[RETURNED]}{index} = {called};"
        if outputs.count == RETURNED:
            return f"{COUNT} = {called};"
        if is_status(signature):
            assignment = "|=" if self._inputs.per_sample else "="
            return f"refused {assignment} {called} != {self._success()};"
        if signature.returned.type != "void" and not signature.returned.dtype:
            stars = "*" * len(signature.returned.axes)
            return f"{signature.returned.type} {stars}returned = {called};"
        return f"{called};"

    def _success(self) -> str:
        """Return the status that means success: the one that the function returns at its end."""
        last, file = self._signature.body.last_return(), self._signature.function.file
        if last in ("ok", "true", "false") or last[0].islower():
            return {"ok": "true", "true": "true", "false": "false"}.get(last, "0")
        # What the source alone defines is not known to the call.
        if last in file.definitions and file.path.suffix not in HEADER_SUFFIXES:
            return str(self._signature.unit.value(last) or 0)
        return last

    def _argument(self, slot: Slot) -> str:
        parameter, outputs = slot.parameter, self._outputs
        if slot.role is Role.STATE:
            return self._state_for(slot)
        if slot.name == self._inputs.per_sample:
            return f"{slot.name}[i]"
        if slot.name == outputs.spread:
            self._before.append(f"{parameter.type} {slot.name}[{len(outputs.entries)}];")
            self._after += (f"{e.name} = {slot.name}[{n}];" for n, e in enumerate(outputs.entries))
            return slot.name
        if slot.name in outputs.through:
            output = self._entries[outputs.through[slot.name]]
            if slot.role is Role.IN_PLACE and (given := self._entries.get(slot.name)):
                if slot.name in outputs.shortened:  # the output has no room for the input
                    self._after.append(self._copy(given, output, output.shape))
                    return self._passed(given, parameter)
                self._before.append(self._copy(given, output, given.shape))
            return self._passed(output, parameter)
        if slot.role is Role.COUNT:
            self._before.append(f"{parameter.type} c_{slot.name} = 0;")
            if outputs.count == slot.name:
                self._after.append(f"{COUNT} = c_{slot.name};")
            return f"c_{slot.name}" if parameter.is_reference else f"&c_{slot.name}"
        if slot.name in self._inputs.values:
            entry = self._entries.get(slot.name)
            return self._passed(entry, parameter) if entry else self._inputs.values[slot.name]
        if slot.role is Role.LENGTH and (capacity := self._capacity(slot)):
            return capacity
        self._before.append(f"{MARK};  /* declare and set {parameter.text}, for the call below */")
        return slot.name

    def _state_for(self, slot: Slot) -> str:
        return self._state if self._is_handle or slot.parameter.is_reference else f"&{self._state}"

    def _capacity(self, length: Slot) -> str | None:
        """Return the capacity of the output before a length that belongs to no input."""
        slots = self._signature.slots
        before = [s for s in slots[: slots.index(length)] if s.name in self._outputs.through]
        shape = self._entries[self._outputs.through[before[-1].name]].shape if before else [MARK]
        if MARK in shape:
            return None
        # An output that is counted has room for as many values as the longest input.
        return self._product(self._inputs.entries[0].shape if COUNT in shape else shape)

    def _copy(self, source: Entry, target: Entry, shape: list[int | str]) -> str:
        copy = f"{_flat(target)}[i] = {_flat(source)}[i];"
        return f"for (size_t i = 0; i < {self._product(shape)}; i++) {copy}"

    def _product(self, shape: list[int | str]) -> str:
        number = math.prod(axis for axis in shape if isinstance(axis, int))
        names = [self._outputs.in_c.get(axis, axis) for axis in shape if isinstance(axis, str)]
        return " * ".join(names if names and number == 1 else [*names, str(number)])

    def _passed(self, entry: Entry, parameter: Parameter) -> str:
        if not parameter.axes:
            return entry.name
        is_flat = any(isinstance(axis, str) for axis in entry.shape)
        inner = () if is_flat else tuple(entry.shape[1:])
        # int is int32_t on a PC, but not on Arm, whose int32_t is a long.
        is_portable = parameter.type.endswith("_t") or parameter.type in _SAME_EVERYWHERE
        address = entry.name if entry.shape else f"&{entry.name}"
        if inner == parameter.axes[1:] and is_portable and parameter.type != "size_t":
            return address
        rows = "".join(f"[{axis}]" for axis in parameter.axes[1:])
        pointer = f"{c_type(parameter.dtype or '')} (*){rows}" if rows else f"{parameter.type} *"
        return f"({pointer}){address}"


def _flat(entry: Entry) -> str:
    return (
        f"(({c_type(entry.keys['dtype'])} *){entry.name})" if len(entry.shape) > 1 else entry.name
    )
