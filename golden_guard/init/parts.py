"""The parts of the reference's result, and the ways to match them to what the C gives."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, islice, permutations

import numpy as np

from golden_guard.init.naming import likeness, paired
from golden_guard.init.roles import Slot
from golden_guard.model import lowering
from golden_guard.model.dtypes import Array
from golden_guard.support.frozen import frozen

Results = dict[str, Array]  # by the code that picks each, in which @ is the whole result

_MOST_ORDERS = 6


@frozen
class Part:
    code: str
    label: str
    of: Callable[[Results], Array]
    names: Sequence[str] = ()  # of the last axis, where parts were stacked

    def derived(self, code: str, change: Callable[[Array], Array], label: str = "") -> Part:
        """Return a part that is made from this one. In `code`, {} stands for this one's."""
        return Part(
            code.format(self.code), label or self.label, lambda r: change(self.of(r)), self.names
        )


Match = dict[Slot, Part]


def parts_of(results: Results, items: Sequence[str]) -> list[Part]:
    """`items` is the code of each item of the tuple that the reference returns."""

    def part(code: str) -> Part:
        place = re.fullmatch(r"@\[(\d+)\]|\[row\[(\d+)\] for row in @\]", code)
        label = "_".join(re.findall(r"[^\W\d]\w*", re.sub(r"^\[row|for row in", "", code)))
        if place and (number := int(place[1] or place[2])) < len(items):
            label = items[number]
        return Part(code, label, lambda results: results[code])

    return list(map(part, results))


class Matcher:
    def __init__(self, results: Results, turns: int, counts: Mapping[Slot, int | None]) -> None:
        """`counts` has how many values the C gives through each slot, in each of `turns` calls."""
        self._results, self._turns, self._counts = results, turns, counts

    def matches(self, parts: Sequence[Part], slots: Sequence[Slot]) -> Iterator[Match]:
        """Yield the likeliest first: by name where there are names, and else by size and order."""
        parts = [piece for part in parts for piece in self._split(part, slots)]
        arrays = [slot for slot in slots if slot.is_array]
        if (
            len(parts) > 1
            and len(arrays) == 1
            and self._fits(whole := self._joined(parts), arrays[0])
        ):
            is_one_of_them = self._counts[arrays[0]] is None and self._size(parts[0]) > 1
            if not is_one_of_them and not any(
                likeness(p.label, s.label) == 2 for p in parts for s in slots if s is not arrays[0]
            ):
                yield {arrays[0]: whole}
        pairs = paired([part.label or "?" for part in parts], [slot.label or "!" for slot in slots])
        named = {slots[m]: parts[n] for n, m in sorted(pairs.items())}
        named = {
            s: p for s, p in named.items() if self._fits(p, s) or likeness(p.label, s.label) == 2
        }
        left = [part for part in parts if part not in named.values()]
        free = [slot for slot in slots if slot not in named]
        if named and len(left) != len(free) and all(slot.within for slot in free):
            yield named  # A field of another name is no evidence of anything.
            return
        count = min(len(left), len(free))
        orders = (
            dict(zip(some_slots, some_parts, strict=True))
            for some_slots in (
                islice(permutations(free, count), 60) if len(free) > count else [free]
            )
            for some_parts in (
                islice(permutations(left, count), 60) if len(left) >= len(free) else [left]
            )
        )
        every = list(orders)
        fitting = [order for order in every if all(self._fits(p, s) for s, p in order.items())]
        # With as many on each side, another order could only hide that the C has swapped two.
        most = 1 if len(left) == len(free) else _MOST_ORDERS
        for order in (fitting or every)[:most]:
            yield dict(sorted((named | order).items(), key=lambda pair: parts.index(pair[1])))

    def _size(self, part: Part) -> float:
        return part.of(self._results).size / self._turns

    def _fits(self, part: Part, slot: Slot) -> bool:
        is_complex = part.of(self._results).dtype.kind == "c"
        size = self._size(part) * (2 if is_complex and not lowering.is_complex(slot.dtype) else 1)
        return self._counts[slot] in (None, size)

    def _joined(self, parts: Sequence[Part]) -> Part:
        codes, labels = ", ".join(part.code for part in parts), [part.label for part in parts]
        if len({part.of(self._results).shape for part in parts}) > 1:
            return Part(
                f"np.hstack([{codes}])", "", lambda r: np.hstack([p.of(r).ravel() for p in parts])
            )
        is_named = all(label.isidentifier() for label in labels) and len(set(labels)) == len(labels)
        return Part(
            f"np.stack([{codes}], axis=-1)",
            "",
            lambda results: np.stack([part.of(results) for part in parts], axis=-1),
            labels if is_named else (),
        )

    def _split(self, part: Part, slots: Sequence[Slot]) -> list[Part]:
        """Divide a part that the C gives in pieces: a complex one, or a vector of features."""
        values = part.of(self._results)
        halves = paired(["real", "imag"], [slot.label for slot in slots])
        if values.dtype.kind == "c" and len(halves) == 2:
            return [
                part.derived("{}.real", np.real, "real"),
                part.derived("{}.imag", np.imag, "imag"),
            ]
        if len(self._results) > 1 or not values.ndim or any(self._fits(part, s) for s in slots):
            return [part]
        # A returned number may be a count or a flag, and no part of the vector.
        for some in (slots, [slot for slot in slots if slot.label]):
            counts = [self._counts[slot] or 0 for slot in some]
            if (
                len(some) > 1
                and all(counts)
                and sum(counts) == values.shape[-1] == self._size(part)
            ):
                return [
                    _piece(part, slot, end - count, end)
                    for slot, count, end in zip(some, counts, accumulate(counts), strict=True)
                ]
        return [part]


def _piece(part: Part, slot: Slot, start: int, end: int) -> Part:
    code, index = (f"{start}:{end}", slice(start, end)) if end - start > 1 else (str(start), start)
    return part.derived(
        f"np.asarray({{}})[..., {code}]", lambda values: values[..., index], slot.label
    )
