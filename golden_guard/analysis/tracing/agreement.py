"""Which nodes of the two traces agree. A match clears all that it was worked out from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Set

from golden_guard.analysis.tracing import matching
from golden_guard.analysis.tracing.graph import Graph, Stream
from golden_guard.analysis.tracing.matching import Match

_COVERAGE_OF_C = 0.6  # the share of a C stream that a Python stream must be, to clear it
# The C may work out only the part of a Python array that it needs.
_COVERAGE_OF_PYTHON, _LEAST_PART = 0.1, 32


class Agreement:
    def __init__(
        self, python: Graph, c: Graph, slack: float, wrong_python: Set[int], wrong_c: Set[int]
    ) -> None:
        """Nothing clears the nodes that are known to be wrong, whatever they match as sets."""
        wrong = {python.streams[node] for node in wrong_python}
        self.python, self.c = python, c
        self.holders: dict[int, set[int]] = defaultdict(set)  # C nodes, by the Python node
        self.partly: dict[int, dict[int, float]] = defaultdict(dict)  # with the share that each has
        self.found_in_c: set[int] = set()  # if only by chance
        self.found_in_python: set[int] = set()
        self.right_in_c: set[int] = set()  # nodes whose values are found, and not by chance
        self._python_nodes, self._c_nodes = _by_stream(python), _by_stream(c)
        self._python_proofs: set[int] = set()
        self._c_proofs: set[int] = set()
        streams = [stream for stream in self._python_nodes if stream not in wrong]
        pairs = list(matching.matches(python.streams, c.streams, slack))
        misplaced = _misplaced(pairs, slack)
        wrong.update(misplaced)
        wrong_python = {node for stream in wrong for node in self._python_nodes.get(stream, ())}
        for stream, other, match in pairs:
            if match.share == 1 and stream in misplaced and match.is_proof:
                self._python_proofs |= self._sources(stream)
            if match.share == 1 and stream not in wrong:
                self.found_in_c.update(self._python_nodes[stream])
                if match.is_proof:
                    self._prove(stream, other)
            elif match.is_proof:
                for node in self._python_nodes[stream]:
                    self.partly[node].update(dict.fromkeys(self._c_nodes[other], match.share))
        for other, stream, match in matching.matches(c.streams, python.streams, slack):
            if match.share == 1 and stream not in misplaced:
                self.found_in_python.update(self._c_nodes[other])
                self._prove_a_part(stream, other, match.is_proof and stream not in wrong)
        for stream in streams:
            for other in (o for o in self._c_nodes if matching.is_in_fixed_point(stream, o)):
                self._prove(stream, other)
        wrong_c = wrong_c | {n for other in misplaced.values() for n in self._c_nodes[other]}
        rest_of_python, rest_of_c = (
            set(range(len(python))) - wrong_python,
            set(range(len(c))) - wrong_c,
        )
        self.python_cleared = python.vouched_for(self._python_proofs - wrong_python, rest_of_python)
        self.c_cleared = c.upstream(self._c_proofs - wrong_c, rest_of_c)
        # That a part has right values does not show that the right part was chosen.
        self.c_cleared |= c.vouched_for(self.right_in_c - wrong_c, rest_of_c)

    def _prove(self, stream: Stream, other: Stream) -> None:
        is_part = other.distinct.size > 1.05 * stream.distinct.size
        is_part &= other.values.size > stream.values.size
        for holder in self._c_nodes[other]:
            is_running_sum = is_part and self._is_running(holder)
            if not is_running_sum and stream.distinct.size >= _COVERAGE_OF_C * other.distinct.size:
                self._c_proofs.add(holder)
            if is_running_sum:  # The sum was right on the way, but it may have gone on.
                self._python_proofs |= self._sources(stream)
                continue
            for node in self._python_nodes[stream]:
                self._python_proofs.add(node)
                self.holders[node].add(holder)

    def _prove_a_part(self, stream: Stream, other: Stream, is_proof: bool) -> None:
        """All the C stream's values are right, though the Python has more."""
        if is_proof:
            self.right_in_c.update(self._c_nodes[other])
            least = max(_LEAST_PART, _COVERAGE_OF_PYTHON * stream.distinct.size)
            if other.values.size != stream.values.size and other.distinct.size >= least:
                self._python_proofs.update(self._python_nodes[stream])

    def _sources(self, stream: Stream) -> set[int]:
        nodes = self._python_nodes[stream]
        return _operands_of(self.python, nodes).difference(nodes)

    def _is_running(self, node: int) -> bool:
        """Return whether a C node holds a variable that is added to, or a copy of its steps."""
        c, size = self.c, self.c.streams[node].values.size
        near = {node} | {n for n in c.operands[node] if c.streams[n].values.size <= size}
        return any(n in c.operands[n] or _is_fed_back(c, n) for n in near)


def _misplaced(pairs: Iterable[tuple[Stream, Stream, Match]], slack: float) -> dict[Stream, Stream]:
    """Pair the streams that have the same values, and as many, but some of them more often."""
    found, right = {}, set()
    for stream, other, match in pairs:
        if match == (1, True) and stream.values.size == other.values.size:
            found[stream] = other
            if stream.distinct.size == 1 or matching.is_reordered(stream, other, slack):
                right.add(stream)
    return {stream: other for stream, other in found.items() if stream not in right}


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
