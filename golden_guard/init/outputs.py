"""The twin's outputs: what the C writes or returns, in the shapes that the reference gives."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from golden_guard.config.todo_marks import MARK
from golden_guard.init import formulas, parts
from golden_guard.init.draft import Entry
from golden_guard.init.measuring import Extents
from golden_guard.init.naming import likeness
from golden_guard.init.parts import Match, Part, Results
from golden_guard.init.roles import RETURNED, Form, Role, Signature, Slot, is_named_like_a_count
from golden_guard.init.wiring import COUNT, DraftInputs, DraftOutputs
from golden_guard.model import lowering
from golden_guard.support import words

_SPARE_ROOM = 16  # times what the C wrote at the typical sizes, for an array that is no output


class Observation(NamedTuple):
    """What the reference returned for one scene, at these sizes."""

    sizes: Mapping[str, int]
    results: Results


def counts_of(signature: Signature, extents: Extents | None) -> dict[Slot, int | None]:
    """Return how many values one call gives through each slot, or None where that is not known."""
    slots = (
        signature.having(Role.OUTPUT)
        + signature.having(Role.IN_PLACE)
        + signature.having(Role.COUNT)
    )
    counts: dict[Slot, int | None] = {}
    for slot in (s for s in slots if not (signature.returns_a_status and s.name == RETURNED)):
        axes, written = slot.parameter.axes, extents.written.get(slot) if extents else None
        lengths = [axis for axis in axes if isinstance(axis, int)]
        is_a_number = not axes or slot.role is Role.COUNT
        counts[slot] = (
            1 if is_a_number else math.prod(lengths) if lengths == list(axes) else written or None
        )
    return counts


class OutputReader:
    def __init__(
        self,
        signature: Signature,
        inputs: DraftInputs,
        observations: Sequence[Observation],
        extents: Extents | None,
        probe: Callable[[Mapping[str, int]], Results | None] | None,
    ) -> None:
        """`observations` starts at the typical sizes, and `probe` runs the reference at others."""
        self._signature, self._inputs, self._probe = signature, inputs, probe
        self._observations, self._extents = observations, extents
        self._counts = counts_of(signature, extents)
        self._found = DraftOutputs()

    def by_the_c_alone(self) -> DraftOutputs:
        """Return the outputs for a reference that gave no result."""
        slots = [slot for slot in self._counts if slot.role is not Role.COUNT]
        for slot in slots:
            shape = [axis if isinstance(axis, int) else MARK for axis in slot.parameter.axes]
            self._add(slot, [MARK] if self._inputs.per_sample else shape, slot.port_dtype, "@")
        if not slots:
            self._add(None, [MARK], MARK, "@")
        self._found.is_plain = True
        return self._found

    def candidates(self, items: Sequence[str], is_whole: bool) -> Iterator[DraftOutputs]:
        """`items` is the code of a returned tuple. `is_whole` says that it is all numbers."""
        results, framing = self._observations[0].results, self._inputs.framing
        # What is the same for all inputs, such as a spectrum's frequencies, comes last.
        every = parts.parts_of(results, items)
        ranked = (
            sorted(every, key=self._is_constant) if len(every) > len(self._counts) > 0 else every
        )
        length: Any = self._inputs.signal.shape[:1] if self._inputs.per_sample else [1]
        turns = framing.frames if framing else int(self._inputs.sizes.get(length[0], length[0]))
        counts = dict(self._counts)
        for slot in counts:
            is_open = self._inputs.capacities or slot.role is Role.IN_PLACE or self._counters({})
            is_variable = is_open and any(map(self._varies_in_size, every))
            counts[slot] = (
                None
                if slot.is_array
                and (is_variable or self._inputs.capacities)
                and slot.role is not Role.COUNT
                else counts[slot]
            )
        matcher = parts.Matcher(results, turns, counts)
        is_joined = sum(part.of(results).size for part in every) / turns in counts.values()
        for match in matcher.matches(every if is_joined else ranked, list(counts)):
            self._found = DraftOutputs()
            yield self._outputs(match, every, is_whole)

    def _is_constant(self, part: Part) -> bool:
        seen = [
            part.of(r) for sizes, r in self._observations if sizes == self._observations[0].sizes
        ]
        return all(np.array_equal(values, seen[0]) for values in seen)

    def _varies_in_size(self, part: Part) -> bool:
        return len({part.of(results).size for _, results in self._observations}) > 1

    def _outputs(self, match: Match, every: Sequence[Part], is_whole: bool) -> DraftOutputs:
        found = self._found
        for slot, whole in match.items():
            part = self._by_frame(whole)
            is_complex = part.of(self._observations[0].results).dtype.kind == "c"
            dtype = (
                {"float32": "complex64", "float64": "complex128"}.get(slot.dtype)
                if is_complex
                else None
            )
            self._add(slot, self._shape(part, slot, match), dtype or slot.port_dtype, part.code)
            if part.names:
                comment = "the reference's keys, in the order of the C's values"
                found.entries[-1].state("names", list(part.names), comment)
        for part in every if not match else ():
            self._add(None, self._shape(part, None, match), MARK, part.code)
        codes = list(found.codes.values())
        unused = [
            p.label or p.code.strip("@") for p in every if not any(p.code in c for c in codes)
        ]
        if unused:
            found.notes.append(f"The C gives nothing for the reference's {words.listed(unused)}.")
        unnamed = [
            s.label or "the returned value"
            for s, p in match.items()
            if not likeness(p.label, s.label)
        ]
        if len(unnamed) > 1:
            found.notes.append(
                f"Only their order matches {words.listed(unnamed)} to the reference's: check it."
            )
        self._give_rooms(match)
        keys = [f'@["{name}"]' for name in found.codes]
        names = found.entries[0].keys.get("names", ())
        by_feature = (
            f"np.stack([{', '.join(f'@[{chr(34)}{name}{chr(34)}]' for name in names)}], axis=-1)"
        )
        plain = (["@"], [f"@[{n}]" for n in range(len(every))], keys, [by_feature])
        found.is_plain = is_whole and not unused and codes in plain
        return found

    def _give_rooms(self, match: Match) -> None:
        written = self._extents.written if self._extents else {}
        spare = _SPARE_ROOM if self._inputs.sizes else 1
        others = [s for s in self._signature.having(Role.OUTPUT, Role.SCRATCH) if s not in match]
        for slot in (slot for slot in others if not slot.within and slot.name != RETURNED):
            reach = max(
                written.get(slot, 0), self._extents.read.get(slot, 0) if self._extents else 0
            )
            self._found.rooms[slot] = max(self._counts.get(slot) or 0, spare * reach)
        skipped = [
            s.label
            for s in others
            if s.role is Role.OUTPUT and s.label and s is not self._found.count
        ]
        if skipped:
            self._found.notes.append(
                f"The reference gives nothing for the C's {words.listed(skipped)}."
            )

    def _by_frame(self, part: Part) -> Part:
        """Return the part with a row for each frame."""
        shape, framing = part.of(self._observations[0].results).shape, self._inputs.framing
        if not framing or shape[:1] == (framing.frames,):
            return part
        if shape[-1:] == (framing.frames,):
            return part.derived("np.transpose({})", np.transpose)
        width = math.prod(shape) // framing.frames or 1
        return part.derived(f"np.reshape({{}}, (-1, {width}))", lambda v: v.reshape(-1, width))

    def _add(self, slot: Slot | None, shape: list[Any], dtype: str, code: str) -> None:
        name = slot.name if slot and slot.name != RETURNED else self._signature.name_for("result")
        if slot and slot.role is Role.IN_PLACE:
            name = self._signature.name_for(f"{name}_out")
        while name in self._found.codes:
            name += "_"
        entry = Entry(
            name, {"dtype": dtype}, {} if slot else {"dtype": "the type in which the C gives this"}
        )
        if shape:
            entry.state("shape", shape, "as the reference returns it" if MARK in shape else "")
        self._found.entries.append(entry)
        self._found.codes[name] = code
        self._found.through |= {slot: entry} if slot else {}

    def _shape(self, part: Part, slot: Slot | None, match: Match) -> list[Any]:
        sizes, first = self._observations[0].sizes, part.of(self._observations[0].results)
        if self._inputs.framing:
            return [COUNT, *first.shape[1:]]
        shapes = [(at, part.of(results).shape) for at, results in self._observations]
        shape: list[Any] = []
        for axis, length in enumerate(first.shape):
            seen = [(at, found[axis]) for at, found in shapes if len(found) == first.ndim]
            following = (n for n in sizes if all(found == at[n] for at, found in seen))
            is_steady = all(found == length for _, found in seen)
            plain = next(following, length if is_steady else None)
            if (
                slot
                and slot.parameter.container == "vector"
                and not axis
                and not self._inputs.per_sample
            ):
                plain = COUNT
            shape.append(plain or self._count(match) or self._formula(part, axis, seen) or length)
        if slot and COUNT not in shape:
            self._compare(
                slot,
                first.size
                * (2 if first.dtype.kind == "c" and not lowering.is_complex(slot.dtype) else 1),
                shape,
            )
        return shape

    def _compare(self, slot: Slot, size: int, shape: Sequence[Any]) -> None:
        sizes, given = self._inputs.sizes, self._inputs.entry(slot)
        room = math.prod(int(sizes.get(axis, axis)) for axis in given.shape) if given else 0
        # The C gets the input itself if the result fits, since a read outside an input shows.
        is_alike = given and slot.is_array and size == room and list(shape) == given.shape
        if size < room or (is_alike and not slot.parameter.container):
            self._found.left_in_input.add(slot)
            return
        if self._inputs.per_sample:
            size = (
                size // int(sizes.get(shape[0], shape[0]))
                if shape[:1] == self._inputs.signal.shape
                else 0
            )
        is_known = not given and not (self._inputs.capacities and slot.is_array)
        is_rows = slot.within and slot.within.form is Form.ROWS_OUT
        if is_known and not is_rows and self._counts[slot] not in (None, size):
            self._found.conflicts[slot] = (
                f"the reference gives {words.count(size, 'value')}, and the C {self._counts[slot]}"
            )

    def _counters(self, match: Match) -> list[Slot]:
        """Return the slots through which the C may say how many values it gave."""
        whole = (s for s in self._counts if "int" in s.dtype and s not in match)
        named = (s for s in whole if s.role is Role.COUNT or not s.is_array)
        return [s for s in named if s.name == RETURNED or is_named_like_a_count(s.label)]

    def _count(self, match: Match) -> str | None:
        self._found.count = next(iter(self._counters(match)), None)
        return COUNT if self._found.count else None

    def _formula(
        self, part: Part, axis: int, seen: Sequence[tuple[Mapping[str, int], int]]
    ) -> str | None:
        """Return the formula for an axis, or else note that the sizes must be fixed."""
        usual = self._observations[0].results

        def measure(sizes: Mapping[str, int]) -> int | None:
            results = self._probe(sizes) if self._probe else None
            if not results or results.keys() != usual.keys():
                return None
            shape = part.of(results).shape
            return shape[axis] if len(shape) == part.of(usual).ndim else None

        if formula := formulas.find(measure, seen):
            self._found.in_c[formula.text] = formula.in_c
            return formula.text
        self._found.needs_fixed_sizes = True
        return None
