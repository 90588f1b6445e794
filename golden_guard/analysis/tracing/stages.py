"""Chooses the reference's named values that tell where the two sides part."""

from __future__ import annotations

from golden_guard.analysis.tracing.divergence import Divergence
from golden_guard.analysis.tracing.python_trace import PythonTrace

MOST_STAGES = 12

_LONGEST_NAME = 60


def chosen(python: PythonTrace, divergence: Divergence) -> list[int]:
    """Return the nodes that are stages: those that agree, and then those that do not."""
    graph, nodes = python.graph, python.nodes
    used, from_inputs = graph.upstream(python.ends), graph.downstream(python.inputs)
    named = [n for n in sorted(used) if _is_named(python, n)]
    differing = [n for n in named if n in divergence.differing]
    agreeing = [
        n
        for n in named
        if n in divergence.agreeing
        and n not in divergence.differing
        and (n in from_inputs or graph.streams[n].distinct.size > 1)
    ]
    if differing:
        # A wrong table counts from where it is used. What is worked out after that, apart from the
        # fault, does not show how far the two agree.
        end = next((n for n in differing if n in from_inputs), differing[0])
        agreeing = [n for n in agreeing if n < end]
    by_name: dict[tuple[str, int, str], int] = {}
    for node in (*differing, *agreeing):
        by_name.setdefault((nodes[node].file, nodes[node].line, nodes[node].name), node)
    agreeing, differing = (
        [n for n in part if n in by_name.values()] for part in (agreeing, differing)
    )
    agreeing = agreeing[-max(MOST_STAGES // 2, MOST_STAGES - len(differing)) :]
    room = MOST_STAGES - len(agreeing)
    return [
        *agreeing,
        *(differing if len(differing) <= room else [*differing[: room - 1], differing[-1]]),
    ]


def name_of(python: PythonTrace, node: int) -> str:
    name = python.nodes[node].name
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 3] + "..."


def _is_named(python: PythonTrace, number: int) -> bool:
    node, graph = python.nodes[number], python.graph
    if not node.values.size:
        return False
    if node.kind == "parameter":
        return node.is_outermost
    if node.kind != "returned":
        return node.kind == "variable"
    # `return x` adds nothing to x, nor does a helper's result to the variable that takes it.
    stream = graph.streams[number]
    same = {n for n, other in enumerate(graph.streams) if other is stream}
    linked = graph.upstream([number], same) | graph.downstream([number], same)
    return not any(python.nodes[n].kind == "variable" for n in linked)
