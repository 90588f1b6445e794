"""Runs the C on noise, to learn which way its pointers go and how many values are behind each."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from golden_guard.config.todo_marks import MARK
from golden_guard.init.c_runner import CRunner
from golden_guard.init.call import CallWriter
from golden_guard.init.draft import Entry
from golden_guard.init.roles import Form, Role, Signature, Slot
from golden_guard.init.settings import Settings
from golden_guard.init.wiring import DraftInputs, DraftOutputs, is_named_like_times
from golden_guard.model import lowering
from golden_guard.model.dtypes import Array
from golden_guard.native.probe import Buffer, Run
from golden_guard.scenes import signals
from golden_guard.support.frozen import frozen

USUAL_LENGTH = 64

_PATTERN = 1031  # values of noise, which the probe repeats
_LEVELS = (1.0, 100.0)  # How far the C goes may depend on the data.


@frozen
class Extents:
    """How many values the C read and wrote, by slot. Of an array of structs, it counts rows."""

    read: Mapping[Slot, int]
    written: Mapping[Slot, int]
    changed_fields: frozenset[Slot]  # all those of an input of structs that it wrote to


class Measurer:
    """Its call gives each parameter a buffer or a size of its own, so one program serves all."""

    def __init__(self, signature: Signature, settings: Settings, runner: CRunner) -> None:
        self._signature, self._settings, self._runner = signature, settings, runner
        self._known: dict[tuple[int, ...], Extents | None] = {}
        self._rows = [
            p for p in signature.main.parameters if p.form in (Form.ROWS_IN, Form.ROWS_OUT)
        ]
        free = [
            s for s in signature.slots if s not in settings.fixed and s not in signature.value.slots
        ]
        free = [s for s in free if not s.within or s.within.form is Form.STRUCT_IN]
        self._whole = [
            s
            for s in free
            if s.role in (Role.LENGTH, Role.INPUT) and not s.is_array and "int" in s.dtype
        ]
        self._ports = [s for s in free if s not in self._whole and s.role is not Role.COUNT]
        # A compiler would leave out the work for a result that goes nowhere.
        given = (s for s in signature.having(Role.OUTPUT) if s not in self._ports)
        in_rows = [slot for rows in self._rows for slot in rows.slots]
        self._ports += [s for s in given if s not in in_rows and not s.parameter.container]
        self._call = self._bare_call()

    def at(self, lengths: Mapping[str, int]) -> Extents | None:
        """Return None if the C does not build, or crashes, or refuses these lengths."""
        sizes = {slot.name: lengths.get(slot.name, self._usual(slot)) for slot in self._whole}
        key = tuple(sizes.values())
        if key not in self._known:
            self._known[key] = self._measured(sizes)
        return self._known[key]

    def _usual(self, slot: Slot) -> int:
        is_a_length = slot.role is Role.LENGTH or not self._settings.argument_of(slot)
        return USUAL_LENGTH if is_a_length else int(self._settings.guess(slot))

    def _bare_call(self) -> str:
        inputs, outputs = DraftInputs(), DraftOutputs()
        inputs.values = {slot: constant.code for slot, constant in self._settings.fixed.items()}
        inputs.values |= {slot: slot.name for slot in self._whole}
        for slot in self._ports:
            entry = Entry(slot.name, {"dtype": slot.dtype, "shape": self._shape(slot)})
            if slot.role is Role.OUTPUT:
                outputs.through[slot] = entry
            else:
                inputs.entries.append(entry)
        inputs.entries += (
            Entry(rows.name, {"dtype": "uint32", "shape": [1]}) for rows in self._rows
        )
        if not inputs.entries:
            inputs.entries.append(Entry("unused", {"dtype": "int8"}))
        return "\n".join(CallWriter(self._signature, inputs, outputs, self._runner.is_cxx).lines())

    def _shape(self, slot: Slot) -> list[int | str]:
        """A container and a struct's own array are filled, so the call must know their lengths."""
        axes = [axis if isinstance(axis, int) else USUAL_LENGTH for axis in slot.parameter.axes]
        return [math.prod(axes)] if axes else []

    def _measured(self, sizes: Mapping[str, int]) -> Extents | None:
        if MARK in self._call:
            return None
        runs = []
        for level in _LEVELS:
            buffers = [self._buffer(slot, level, seed) for seed, slot in enumerate(self._ports)]
            # As bytes, a ramp is times that rise, and floats that are finite.
            ramp = np.arange(1, 64 * _PATTERN, dtype=np.uint32)
            buffers += (Buffer(rows.name, ramp, [1], is_measured=True) for rows in self._rows)
            run = self._runner.run(self._call, buffers, sizes)
            if run is None:
                return None
            runs += [] if run.is_refused else [run]
        if not runs:
            return None
        extents = [self._extents(run) for run in runs]
        return Extents(
            read={slot: max(each.read[slot] for each in extents) for slot in extents[0].read},
            written={
                slot: max(each.written[slot] for each in extents) for slot in extents[0].written
            },
            changed_fields=frozenset(slot for each in extents for slot in each.changed_fields),
        )

    def _buffer(self, slot: Slot, level: float, seed: int) -> Buffer:
        dtype, shape = lowering.stored(slot.dtype), self._shape(slot)
        if not shape:
            return Buffer(slot.name, np.full(1, self._settings.guess(slot), dtype), [])
        values = _noise(slot, level, seed + int(level), max(_PATTERN, math.prod(map(int, shape))))
        return Buffer(
            slot.name, values.astype(dtype), [1], is_measured=slot.role is not Role.OUTPUT
        )

    def _extents(self, run: Run) -> Extents:
        read, written = {}, {}
        for slot in (slot for slot in self._ports if not slot.parameter.container):
            parts = 2 if lowering.is_complex(slot.dtype) else 1
            read[slot] = math.ceil(run.reached[slot.name] / parts)
            written[slot] = math.ceil(run.written[slot.name] / parts)
        for rows in self._rows:
            count = math.ceil(4 * run.reached[rows.name] / max(run.count, 1))
            (read if rows.form is Form.ROWS_IN else written).update(
                dict.fromkeys(rows.slots, count)
            )
        changed = (r for r in self._rows if r.form is Form.ROWS_IN and run.written[r.name])
        return Extents(read, written, frozenset(slot for rows in changed for slot in rows.slots))


def _noise(slot: Slot, level: float, seed: int, length: int) -> Array:
    if is_named_like_times(slot.label):
        return np.arange(1, 16 * length) * 2
    unit = signals.uniform(seed, (length,))
    if slot.dtype == "bool":
        return unit > 0
    if "int" not in slot.dtype:
        return unit * level
    return (np.abs(unit) if slot.dtype.startswith("u") else unit) * min(20 * level, 120)
