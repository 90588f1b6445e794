"""The twin's outputs: what the C writes or returns, in the shapes that the reference gives."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from golden_guard.config.todo_marks import MARK
from golden_guard.csource import c_text
from golden_guard.init import formulas
from golden_guard.init.draft import Entry
from golden_guard.init.inputs import DraftInputs
from golden_guard.init.naming import paired
from golden_guard.init.roles import Role, Signature, Slot
from golden_guard.model.dtypes import Array, is_float

RETURNED = ""  # stands for the function's value among the names of its parameters
COUNT = "n_out"

_STATUS = re.compile(r"-?\d+|true|false|[A-Z][A-Za-z0-9_:]*|err\w*|ret\w*|status|rc|ok")

Results = dict[str | int, Array]  # by key or by position


@dataclass
class DraftOutputs:
    entries: list[Entry] = field(default_factory=list)
    through: dict[str, str] = field(default_factory=dict)  # by C parameter: the output it fills
    spread: str | None = None  # the C array of which each value is an output of its own
    count: str | None = None  # the C parameter that gives COUNT
    by_order: list[str] = field(default_factory=list)  # no name in the Python is like these
    in_c: dict[str, str] = field(default_factory=dict)  # each axis that is a formula, in C
    shortened: set[str] = field(default_factory=set)  # arrays that keep a shorter result in place
    written: dict[str, int | None] = field(default_factory=dict)  # values, by C parameter
    needs_fixed_sizes: bool = False
    size_conflicts: dict[str, str] = field(
        default_factory=dict
    )  # by C parameter: how the sizes differ


class Observation(NamedTuple):
    """What the reference returned for one scene, at these sizes."""

    sizes: Mapping[str, int]
    results: Results


def is_status(signature: Signature) -> bool:
    """Return whether the function's value looks like an error code."""
    if signature.returned.axes or is_float(signature.returned.dtype or ""):
        return False
    return bool(_STATUS.fullmatch(signature.body.last_return()))


class Matcher:
    def __init__(
        self,
        signature: Signature,
        observations: Sequence[Observation],
        inputs: DraftInputs,
        parts: Sequence[str],
        probe: Callable[[Mapping[str, int]], Results | None] | None,
    ) -> None:
        """`observations` starts at the typical sizes, and is empty if the reference could not run.

        `parts` is the code of each item of the tuple that the reference returns, and `probe` runs
        the reference at further sizes.
        """
        self._inputs, self._probe = inputs, probe
        self._signature, self._observations, self._parts = signature, observations, parts
        self._per_sample = bool(inputs.per_sample)
        self._taken = {"refused", "state", *inputs.sizes, *signature.unit.definitions}
        self._taken.update(entry.name for entry in inputs.entries)
        self._taken.update(function.short_name for function in signature.functions)
        self._found = DraftOutputs()

    def outputs(self) -> DraftOutputs:
        results = self._observations[0].results if self._observations else {}
        slots = self._output_slots(results)
        are_named = all(isinstance(key, str) for key in results)
        shapes = {result.shape for result in results.values()}
        if not self._observations:
            self._by_the_c_alone(slots)
        elif len(results) == len(slots):
            self._one_to_one(results, slots)
        elif len(slots) <= 1 and len(shapes) == 1 and are_named:
            self._by_feature(results, slots)
        elif len(slots) == 1 and slots[0].parameter.is_array and shapes == {()}:
            self._found.spread = slots[0].name
            for key in results:
                name = self._unused_name(f"{slots[0].name}_{key}")
                self._found.entries.append(Entry(name, {"dtype": slots[0].parameter.dtype}))
        else:
            for key in results:
                name = key if isinstance(key, str) else f"result_{key}"
                self._add(name, None, self._shape(key, None))
        return self._found

    def _output_slots(self, results: Results) -> list[Slot]:
        """Return the parameters, and the return value, through which the C gives the results."""
        signature = self._signature
        slots = signature.having(Role.OUTPUT) or signature.having(Role.IN_PLACE)
        unknown = (slot.parameter for slot in signature.having(Role.UNKNOWN))
        may_fill_a_struct = not self._per_sample and any(p.axes and not p.is_const for p in unknown)
        if signature.returned.dtype and not (may_fill_a_struct and is_status(signature)):
            is_one_scalar = [result.shape for result in results.values()] == [()]
            if is_one_scalar and not signature.having(Role.OUTPUT):
                slots = []
            if len(results) == len(slots) + 1 or not slots:
                slots.append(Slot(signature.returned, Role.OUTPUT))
        if len(results) == len(slots) + len(signature.having(Role.COUNT)):
            slots += signature.having(Role.COUNT)
        return slots

    def _by_the_c_alone(self, slots: Sequence[Slot]) -> None:
        if not slots:
            self._add("", None, [MARK])
        for slot in slots:
            shape = [axis if isinstance(axis, int) else MARK for axis in slot.parameter.axes]
            self._add(slot.name, slot, [MARK] if self._per_sample else shape)

    def _one_to_one(self, results: Results, slots: list[Slot]) -> None:
        """Match by name, then a scalar to the return value, and the rest in order."""
        keys = list(results)
        parts = self._parts if len(self._parts) == len(results) else [""] * len(results)
        labels = [key if isinstance(key, str) else parts[key] for key in keys]
        pairs = paired(labels, [slot.name or "?" for slot in slots])
        chosen = {keys[n]: slots[m] for n, m in pairs.items()}
        slots = [slot for slot in slots if slot not in chosen.values()]
        scalars = [key for key, result in results.items() if key not in chosen and not result.ndim]
        if scalars and (slot := next((slot for slot in slots if slot.name == RETURNED), None)):
            chosen[scalars[-1]] = slots.pop(slots.index(slot))
        self._found.by_order = [slot.name for slot in slots] if len(slots) > 1 else []
        for key in results:
            slot = chosen.get(key) or slots.pop(0)
            name = key if isinstance(key, str) else slot.name
            self._add(name, slot, self._shape(key, slot), keep=isinstance(key, str))

    def _by_feature(self, results: Results, slots: Sequence[Slot]) -> None:
        slot = slots[0] if slots else None
        shape = [*self._shape(next(iter(results)), None), len(results)]
        self._add(slot.name if slot else "features", slot, shape)
        comment = "the reference's keys, in the order of the C's values"
        self._found.entries[0].state("names", list(results), comment)

    def _add(self, name: str, slot: Slot | None, shape: list[Any], keep: bool = False) -> None:
        is_in_place = slot is not None and slot.role is Role.IN_PLACE
        name = (
            name if keep else self._unused_name(f"{name}_out" if is_in_place else name or "result")
        )
        entry = Entry(name, {"dtype": slot.parameter.dtype if slot else MARK})
        if slot:
            self._found.through[slot.name] = name
        else:
            entry.comments["dtype"] = "the type in which the C gives this"
        if shape:
            entry.state("shape", shape, "as the reference returns it" if MARK in shape else "")
        self._found.entries.append(entry)

    def _unused_name(self, name: str) -> str:
        while name in self._taken or not c_text.is_name(name):
            name = f"out_{re.sub(r'[^A-Za-z0-9_]', '_', name)}"
        self._taken.add(name)
        return name

    def _shape(self, key: str | int, slot: Slot | None) -> list[Any]:
        sizes, first = self._observations[0].sizes, self._observations[0].results[key]
        shapes = [
            (lengths, results[key].shape)
            for lengths, results in self._observations
            if key in results and results[key].ndim == first.ndim
        ]
        shape: list[Any] = []
        for axis, length in enumerate(first.shape):
            seen = [(at, found[axis]) for at, found in shapes]
            following = (n for n in sizes if all(found == at[n] for at, found in seen))
            is_steady = all(found == length for _, found in seen)
            plain = next(following, length if is_steady else None)
            shape.append(plain or self._count() or self._formula(key, axis, seen) or length)
        if not slot or COUNT in shape:
            return shape
        if first.size < self._values_given(slot, sizes):
            self._found.shortened.add(slot.name)
            return shape
        written = self._found.written[slot.name] = self._written(slot, sizes)
        if written not in (None, first.size):
            self._found.size_conflicts[slot.name] = (
                f"the reference gives {first.size} values, and the C seems to write {written}"
            )
        return shape

    def _values_given(self, slot: Slot, sizes: Mapping[str, int]) -> int:
        """Return how many values an array holds before the call, if it is changed in place."""
        for entry in self._inputs.entries:
            if entry.name == slot.name and slot.role is Role.IN_PLACE:
                return math.prod(int(sizes.get(axis, axis)) for axis in entry.shape)
        return 0

    def _written(self, slot: Slot, sizes: Mapping[str, int]) -> int | None:
        axes = slot.parameter.axes
        lengths = [axis for axis in axes if isinstance(axis, int)]
        if axes and len(lengths) == len(axes):
            return math.prod(lengths)
        return self._signature.body.extent(slot.name, sizes) if len(axes) == 1 else None

    def _count(self) -> str | None:
        """Return the axis that stands for the C's count, if it gives one."""
        signature = self._signature
        counting = [slot.name for slot in signature.having(Role.COUNT)]
        dtype = signature.returned.dtype
        returns_an_integer = dtype and not is_float(dtype) and signature.body.last_return()
        if returns_an_integer and not is_status(signature):
            counting.append(RETURNED)
        if counting:
            self._found.count = counting[0]
            return COUNT
        return None

    def _formula(
        self, key: str | int, axis: int, seen: Sequence[tuple[Mapping[str, int], int]]
    ) -> str | None:
        """Return the formula for an axis, or else note that the sizes must be fixed."""
        rank = self._observations[0].results[key].ndim

        def measure(sizes: Mapping[str, int]) -> int | None:
            result = ((self._probe and self._probe(sizes)) or {}).get(key)
            return result.shape[axis] if result is not None and result.ndim == rank else None

        if formula := formulas.find(measure, seen):
            self._found.in_c[formula.text] = formula.in_c
            return formula.text
        self._found.needs_fixed_sizes = True
        return None
