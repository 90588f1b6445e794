"""The reference's trace as a graph, and the named values in it."""

from __future__ import annotations

from collections.abc import Sequence

from golden_guard.analysis.tracing.graph import Graph
from golden_guard.reference.traced import Traced

_MOST_LEFT_OUT = 8  # times as many values as a part has, for that part to vouch for its array


class PythonTrace:
    def __init__(self, nodes: Sequence[Traced]) -> None:
        self.nodes = nodes
        self.graph = Graph((node.values for node in nodes), [node.operands for node in nodes])
        streams = self.graph.streams
        for number in (n for n, node in enumerate(nodes) if node.is_selection):
            most = _MOST_LEFT_OUT * streams[number].distinct.size
            larger = (n for n in nodes[number].operands if streams[n].distinct.size > most)
            self.graph.unproven[number].update(larger)
        outermost = [n for n, node in enumerate(nodes) if node.is_outermost]
        self.inputs = [n for n in outermost if nodes[n].kind == "parameter"]
        self.ends = [n for n in outermost if nodes[n].kind == "returned"] or outermost
