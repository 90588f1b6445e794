"""The twin's outputs: the C's ways out, each with the shape that the reference gives it."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np

from golden_guard.config.todo_marks import MARK
from golden_guard.csource import c_text
from golden_guard.init.draft import Entry
from golden_guard.init.inputs import DraftInputs
from golden_guard.init.naming import paired
from golden_guard.init.roles import Role, Signature, Slot
from golden_guard.model.dtypes import Array, is_float
from golden_guard.reference.session import Returned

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
    needs_fixed_sizes: bool = False
    misfits: dict[str, str] = field(default_factory=dict)  # by C parameter: how the sizes differ


def as_results(returned: Returned) -> Results | None:
    """None where some part is not numbers."""
    parts: Mapping[Any, Any] = (
        returned
        if isinstance(returned, dict)
        else dict(enumerate(returned if isinstance(returned, tuple) else [returned]))
    )
    return None if any(isinstance(part, str) for part in parts.values()) else dict(parts)


def as_arrays(results: Results, outputs: DraftOutputs) -> list[Array]:
    """In the order of the outputs."""
    if outputs.entries[0].keys.get("names"):
        return [np.stack(list(results.values()), axis=-1)]
    return list(results.values())


def is_status(signature: Signature) -> bool:
    dtype, last = signature.returned.dtype, signature.body.last_return()
    return (
        not (dtype and is_float(dtype))
        and not signature.returned.axes
        and bool(_STATUS.fullmatch(last))
    )


class Matcher:
    def __init__(
        self,
        signature: Signature,
        seen: Sequence[tuple[Mapping[str, int], Results]],
        inputs: DraftInputs,
        parts: Sequence[str],
    ) -> None:
        """`seen` is what the reference gave, at the typical sizes first; none if it could not run.

        `parts` is the code of each item of the tuple that it returns.
        """
        self._signature, self._seen, self._parts = signature, seen, parts
        self._per_sample = bool(inputs.per_sample)
        taken = {*(entry.name for entry in inputs.entries), *inputs.sizes}
        self._taken = {
            *taken,
            *signature.unit.definitions,
            *(f.short_name for f in signature.functions),
            "refused",
            "state",
        }
        self._found = DraftOutputs()
        self._ways = signature.having(Role.OUTPUT) or signature.having(Role.IN_PLACE)

    def outputs(self) -> DraftOutputs:
        signature, ways = self._signature, list(self._ways)
        results = self._seen[0][1] if self._seen else {}
        is_hidden = (
            any(
                not s.parameter.is_const for s in signature.having(Role.UNKNOWN) if s.parameter.axes
            )
            and not self._per_sample
        )
        if signature.returned.dtype and not (is_hidden and is_status(signature)):
            if (
                ways == signature.having(Role.IN_PLACE)
                and len(results) == 1
                and not any(r.ndim for r in results.values())
            ):
                ways = []
            if len(results) == len(ways) + 1 or not ways:
                ways.append(Slot(signature.returned, Role.OUTPUT))
        if len(results) == len(ways) + len(signature.having(Role.COUNT)):
            ways += signature.having(Role.COUNT)
        if not self._seen:
            self._by_the_c_alone(ways)
        elif len(results) == len(ways):
            self._one_to_one(results, ways)
        elif (
            len(ways) <= 1
            and len({r.shape for r in results.values()}) == 1
            and all(isinstance(key, str) for key in results)
        ):
            self._by_feature(results, ways)
        elif (
            len(ways) == 1
            and ways[0].parameter.is_array
            and not any(r.ndim for r in results.values())
        ):
            self._found.spread = ways[0].name
            for key in results:
                self._found.entries.append(
                    Entry(self._fresh(f"{ways[0].name}_{key}"), {"dtype": ways[0].parameter.dtype})
                )
        else:
            for key in results:
                self._add(
                    key if isinstance(key, str) else f"result_{key}", None, self._shape(key, None)
                )
        return self._found

    def _by_the_c_alone(self, ways: Sequence[Slot]) -> None:
        for way in cast("list[Slot | None]", ways or [None]):
            axes = way.parameter.axes if way else (None,)
            shape = [axis if isinstance(axis, int) else MARK for axis in axes]
            self._add(way.name if way else "", way, [MARK] if self._per_sample else shape)

    def _one_to_one(self, results: Results, ways: list[Slot]) -> None:
        """By name; then a scalar for what the function returns; then in order."""
        keys, parts = list(results), self._parts if len(self._parts) == len(results) else ()
        labels = [key if isinstance(key, str) else parts[key] if parts else "" for key in keys]
        pairs = paired(labels, [way.name or "?" for way in ways])
        chosen = {keys[n]: ways[m] for n, m in pairs.items()}
        ways = [way for way in ways if way not in chosen.values()]
        scalars = [key for key, result in results.items() if key not in chosen and not result.ndim]
        if scalars and (way := next((way for way in ways if way.name == RETURNED), None)):
            chosen[scalars[-1]] = ways.pop(ways.index(way))
        self._found.by_order = [way.name for way in ways] if len(ways) > 1 else []
        for key in results:
            way = chosen.get(key) or ways.pop(0)
            self._add(
                key if isinstance(key, str) else way.name,
                way,
                self._shape(key, way),
                keep=isinstance(key, str),
            )

    def _by_feature(self, results: Results, ways: Sequence[Slot]) -> None:
        way = ways[0] if ways else None
        shape = [*self._shape(next(iter(results)), None), len(results)]
        self._add(way.name if way else "features", way, shape)
        self._found.entries[0].state(
            "names", list(results), "the reference's keys, in the order of the C's values"
        )

    def _add(self, name: str, way: Slot | None, shape: list[Any], keep: bool = False) -> None:
        is_in_place = way is not None and way.role is Role.IN_PLACE
        name = name if keep else self._fresh(f"{name}_out" if is_in_place else name or "result")
        entry = Entry(name, {"dtype": way.parameter.dtype if way else MARK})
        if not way:
            entry.comments["dtype"] = "the type in which the C gives this"
        if shape:
            entry.state("shape", shape, "as the reference returns it" * (MARK in shape))
        self._found.entries.append(entry)
        self._found.through |= {way.name: name} if way else {}

    def _fresh(self, name: str) -> str:
        while name in self._taken or not c_text.is_name(name):
            name = f"out_{re.sub(r'[^A-Za-z0-9_]', '_', name)}"
        self._taken.add(name)
        return name

    def _shape(self, key: str | int, way: Slot | None) -> list[Any]:
        sizes, first = self._seen[0][0], self._seen[0][1][key]
        shapes = [
            (lengths, results[key].shape)
            for lengths, results in self._seen
            if key in results and results[key].ndim == first.ndim
        ]
        shape: list[Any] = []
        for axis, length in enumerate(first.shape):
            following = (
                n for n in sizes if all(found[axis] == lengths[n] for lengths, found in shapes)
            )
            is_steady = all(found[axis] == length for _, found in shapes)
            shape.append(next(following, length if is_steady else None) or self._varying(length))
        written = self._written(way, sizes) if way and COUNT not in shape else None
        if way and written not in (None, first.size):
            self._found.misfits[way.name] = (
                f"the reference gives {first.size} values, and the C seems to write {written}"
            )
        return shape

    def _written(self, way: Slot, sizes: Mapping[str, int]) -> int | None:
        axes = way.parameter.axes
        lengths = [axis for axis in axes if isinstance(axis, int)]
        if axes and len(lengths) == len(axes):
            return math.prod(lengths)
        return self._signature.body.extent(way.name, sizes) if len(axes) == 1 else None

    def _varying(self, length: int) -> int | str:
        """An axis that is no size: the C may count it, or else the sizes must stay as they are."""
        signature = self._signature
        counting = [slot.name for slot in signature.having(Role.COUNT)]
        dtype = signature.returned.dtype
        if (
            dtype
            and not is_float(dtype)
            and signature.body.last_return()
            and not is_status(signature)
        ):
            counting.append(RETURNED)
        if counting:
            self._found.count = counting[0]
            return COUNT
        self._found.needs_fixed_sizes = True
        return length
