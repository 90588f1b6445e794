"""The reference's trace as a graph, and the named values in it."""

from __future__ import annotations

from collections.abc import Sequence

from golden_guard.analysis.tracing.graph import Graph
from golden_guard.reference.traced import Traced


class PythonTrace:
    def __init__(self, nodes: Sequence[Traced]) -> None:
        self.nodes = nodes
        self.graph = Graph((node.values for node in nodes), [node.operands for node in nodes])
        outermost = [n for n, node in enumerate(nodes) if node.is_outermost]
        self.inputs = [n for n in outermost if nodes[n].kind == "parameter"]
        self.ends = [n for n in outermost if nodes[n].kind == "returned"] or outermost
