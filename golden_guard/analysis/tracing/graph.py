"""What one side worked out on a scene: streams of values, and which streams each comes from."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from golden_guard.model.dtypes import Array


@dataclass(frozen=True, eq=False)
class Stream:
    """All the values of one expression, in the order in which they were worked out."""

    values: Array

    @cached_property
    def distinct(self) -> Array:
        return np.unique(self.values[np.isfinite(self.values)])

    @cached_property
    def is_integral(self) -> bool:
        return bool(np.all(self.distinct == np.round(self.distinct)))

    @cached_property
    def is_a_count(self) -> bool:
        """Whether these are evenly spaced integers, as a loop's counter and an index are."""
        steps = np.diff(self.distinct)
        return self.is_integral and steps.size > 1 and bool(np.all(steps == steps[0]))

    @cached_property
    def peak(self) -> float:
        return float(np.abs(self.distinct).max(initial=0))


class Graph:
    def __init__(self, values: Iterable[Array], operands: Sequence[Iterable[int]]) -> None:
        """Nodes with the same values share one stream, so that each is compared only once."""
        shared: dict[int, Stream] = {}
        self.streams = [shared.setdefault(hash(each.tobytes()), Stream(each)) for each in values]
        self.contents = set(shared)
        self.operands = [set(each) for each in operands]
        # By node: the operands that may be wrong even if all the node's values are found.
        self.unproven: list[set[int]] = [set() for _ in operands]
        self.users: list[set[int]] = [set() for _ in operands]
        for number, sources in enumerate(self.operands):
            for source in sources:
                self.users[source].add(number)

    def __len__(self) -> int:
        return len(self.streams)

    def has(self, stream: Stream) -> bool:
        return hash(stream.values.tobytes()) in self.contents

    def upstream(self, starts: Iterable[int], within: set[int] | None = None) -> set[int]:
        """Return these nodes, and all that they come from."""
        return _reached(starts, self.operands, within)

    def vouched_for(self, starts: Iterable[int], within: set[int]) -> set[int]:
        """Return these nodes, and those of their sources that must be right if they are."""
        edges = [all_ - some for all_, some in zip(self.operands, self.unproven, strict=True)]
        return _reached(starts, edges, within)

    def downstream(self, starts: Iterable[int], within: set[int] | None = None) -> set[int]:
        return _reached(starts, self.users, within)

    def earliest(self, nodes: set[int]) -> list[int]:
        """Return those of the nodes that come from none of the others, except by a loop."""
        found, later = [], set[int]()
        for node in sorted(nodes):
            if node not in later:
                after = self.downstream([node])
                if (self.upstream([node]) & nodes) <= after:
                    found.append(node)
                    later |= after
        return found


def _reached(starts: Iterable[int], edges: Sequence[set[int]], within: set[int] | None) -> set[int]:
    seen = set(starts)
    waiting = list(seen)
    while waiting:
        new = edges[waiting.pop()] - seen
        if within is not None:
            new &= within
        seen |= new
        waiting += new
    return seen
