"""Which nodes of the two traces agree. A match clears all that it was worked out from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from golden_guard.analysis.tracing import matching
from golden_guard.analysis.tracing.graph import Graph, Stream

_LEAST_COVERAGE = 0.2  # of a Python array, where the C works out only the part that it needs


class Agreement:
    def __init__(self, python: Graph, c: Graph, slack: float, wrong: Sequence[Stream]) -> None:
        """`wrong` are the Python streams that are known to differ, whatever they match as sets."""
        self.python, self.c = python, c
        self.holders: dict[int, set[int]] = defaultdict(set)  # C nodes, by the Python node
        self.partly: dict[int, dict[int, float]] = defaultdict(dict)  # with the share that each has
        self.found_in_c: set[int] = set()  # if only by chance
        self.found_in_python: set[int] = set()
        self._python_nodes, self._c_nodes = _by_stream(python), _by_stream(c)
        self._python_proofs: set[int] = set()
        self._c_proofs: set[int] = set()
        streams = [stream for stream in self._python_nodes if stream not in wrong]
        for stream, other, match in matching.matches(python.streams, c.streams, slack):
            if match.share == 1 and stream not in wrong:
                self.found_in_c.update(self._python_nodes[stream])
                if match.is_proof:
                    self._prove(stream, other)
            elif match.is_proof:
                for node in self._python_nodes[stream]:
                    self.partly[node].update(dict.fromkeys(self._c_nodes[other], match.share))
        for other, stream, match in matching.matches(c.streams, python.streams, slack):
            if match.share == 1:
                self.found_in_python.update(self._c_nodes[other])
                self._prove_a_part(stream, other, match.is_proof and stream not in wrong)
        for stream in streams:
            for other in (o for o in self._c_nodes if matching.is_in_fixed_point(stream, o)):
                self._prove(stream, other)
        self.python_cleared = python.upstream(self._python_proofs)
        self.c_cleared = c.upstream(self._c_proofs)

    def _prove(self, stream: Stream, other: Stream) -> None:
        is_part = other.distinct.size > 1.05 * stream.distinct.size
        is_part &= other.values.size > stream.values.size
        for holder in self._c_nodes[other]:
            is_running_sum = is_part and self._is_running(holder)
            if not is_running_sum:
                self._c_proofs.add(holder)
            for node in self._python_nodes[stream]:
                if is_running_sum:  # The sum was right on the way, but it may have gone on.
                    self._python_proofs |= self.python.operands[node] - self._alike(node)
                else:
                    self._python_proofs.add(node)
                    self.holders[node].add(holder)

    def _prove_a_part(self, stream: Stream, other: Stream, is_proof: bool) -> None:
        """All the C stream's values are right, though the Python has more."""
        if is_proof:
            self._c_proofs.update(self._c_nodes[other])
            is_subset = other.values.size != stream.values.size
            if is_subset and other.distinct.size >= _LEAST_COVERAGE * stream.distinct.size:
                self._python_proofs.update(self._python_nodes[stream])

    def _alike(self, node: int) -> set[int]:
        return set(self._python_nodes[self.python.streams[node]])

    def _is_running(self, node: int) -> bool:
        """Return whether a C node holds a variable that is added to, or a copy of its steps."""
        c, size = self.c, self.c.streams[node].values.size
        near = {node} | {n for n in c.operands[node] if c.streams[n].values.size <= size}
        return any(n in c.operands[n] or _is_fed_back(c, n) for n in near)


def _is_fed_back(graph: Graph, node: int) -> bool:
    """Return whether a node is among its own operands, as in sum = sum + x."""
    second = _operands_of(graph, graph.operands[node])
    return node in second or node in _operands_of(graph, second)


def _operands_of(graph: Graph, nodes: Iterable[int]) -> set[int]:
    return {operand for node in nodes for operand in graph.operands[node]}


def _by_stream(graph: Graph) -> dict[Stream, list[int]]:
    nodes = defaultdict(list)
    for node, stream in enumerate(graph.streams):
        if stream.distinct.size:
            nodes[stream].append(node)
    return dict(nodes)
