"""Where the two traces part: the Python nodes that first differ, and the C nodes to blame."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from golden_guard.analysis.tracing import matching
from golden_guard.analysis.tracing.agreement import Agreement
from golden_guard.analysis.tracing.c_trace import CTrace
from golden_guard.analysis.tracing.graph import Graph, Stream
from golden_guard.analysis.tracing.instrumenting import Role
from golden_guard.analysis.tracing.python_trace import PythonTrace
from golden_guard.support.deadline import Deadline
from golden_guard.support.frozen import frozen

_ALIKE = 0.5  # the least likeness of a faulty copy
_WORKING = (Role.OPERATION, Role.CALL, Role.STORE, Role.CONDITION)


@dataclass
class Divergence:
    python: list[int]  # the suspects, best first
    c: list[int]
    agreeing: set[int]  # Python nodes
    differing: set[int]
    counterparts: dict[int, int] = field(default_factory=dict)  # a C node, by the Python node


@frozen
class Failure:
    """The values of the outputs that fail, as each side has them."""

    expected: Stream
    got: Stream
    outputs: Sequence[Stream]  # the whole of each of those outputs, as expected

    @property
    def slack(self) -> int:
        """The most rounding that can be allowed for without allowing the failure itself."""
        if not self.got.values.size:
            return matching.SLACKS[-1]
        peak = Stream(np.concatenate([[0.5], *(output.values for output in self.outputs)]))
        least = matching.tolerances(self.expected.values, peak, 1)
        excess = np.nan_to_num(np.abs(self.got.values - self.expected.values) / least, nan=np.inf)
        return max(slack for slack in matching.SLACKS if slack == 1 or 8 * slack < excess.max())


def by_value(python: PythonTrace, c: CTrace, failure: Failure, deadline: Deadline) -> Divergence:
    graph = python.graph
    outputs = {s for s in set(graph.streams) if _is_one_of(s, failure.outputs)}
    wrong_python = {n for n, stream in enumerate(graph.streams) if stream in outputs}
    working = [n for n, site in enumerate(c.sites) if n and site.role is not Role.LOAD]
    wrong_c = _holding(failure.got, c.graph, working)
    agreement = Agreement(graph, c.graph, failure.slack, wrong_python, wrong_c, deadline)
    open_python = graph.upstream(python.ends) - agreement.python_cleared
    open_c = c.graph.upstream(wrong_c or working) - agreement.c_cleared
    counterparts = _counterparts(python, agreement, open_python, open_c)

    unfound = open_python - agreement.found_in_c - set(python.inputs)
    doubtful = {n for n in unfound if graph.streams[n].distinct.size}
    firsts = sorted(graph.earliest(set(counterparts)), key=lambda n: -counterparts[n][1])
    firsts = [_first_in_time(node, agreement, counterparts) for node in firsts]
    # A C that scales later than the Python does has no stream for the scaled array.
    sizes = {c.graph.streams[n].values.size for n in open_c - agreement.found_in_python}
    data = doubtful & graph.downstream(python.inputs)
    right = {graph.streams[n] for n in (*agreement.python_cleared, *python.inputs)}
    comparable = {
        n
        for n in data
        if graph.streams[n].values.size in sizes
        or not any(matching.is_rescaled(graph.streams[n], stream) for stream in right)
    }
    lead = firsts[:1] or graph.earliest(comparable or data or doubtful)
    # What leads up to a faulty copy, and was not found either, may be where it went wrong.
    before = graph.earliest(
        graph.upstream(lead, open_python) & comparable - graph.downstream(firsts[:1])
    )
    suspects = [*lead, *before, *firsts, *graph.earliest(doubtful), *sorted(doubtful)]

    blamed = [
        n for node in before if node not in counterparts for n in _skipping(node, c, agreement)
    ]
    for other in [counterparts[node][0] for node in firsts]:
        blamed += _causes(c, other, open_c, agreement)
    blamed += _in_order(c, open_c, agreement)
    places = {node: min(holders) for node, holders in agreement.holders.items()}
    return Divergence(
        python=suspects,
        c=blamed,
        agreeing=agreement.python_cleared | set(python.inputs),
        differing=graph.downstream([*lead, *before]) - agreement.python_cleared,
        counterparts=places | {node: other for node, (other, _) in counterparts.items()},
    )


def by_edit(
    python: PythonTrace,
    edited: PythonTrace,
    c: CTrace,
    failure: Failure,
    found: Divergence,
    deadline: Deadline,
) -> Divergence:
    """Improve on what was found, given a trace of a reference that gives the C's outputs."""
    old, new, slack = python.graph, edited.graph, failure.slack
    moved = {n for n, stream in enumerate(old.streams) if not new.has(stream)}
    changed = {n for n, stream in enumerate(new.streams) if not old.has(stream)}
    if not (moved and changed):
        return found
    agreement = Agreement(new, c.graph, slack, set(), set(), deadline)
    unedited = Agreement(old, c.graph, slack, set(), set(), deadline)
    unchanged = set(range(len(new))) - changed
    holders = _holders_of(changed, agreement) | agreement.right_in_c
    holders -= unedited.found_in_python | _holders_of(unchanged, agreement)
    open_c = c.graph.upstream(holders) - unedited.c_cleared
    # A small number is found anywhere, but a variable that has only that number is telling.
    numbers = _numbers(new, changed) - _numbers(old, range(len(old)))
    stores = (n for n in c.graph.upstream(holders) if c.sites[n].role is Role.STORE)
    holders |= {
        n
        for n in stores
        if _numbers(c.graph, [n]) & numbers and not c.graph.operands[n] - c.conditions[n]
    }
    blamed = [
        n for first in c.graph.earliest(holders) for n in _causes(c, first, open_c, agreement)
    ]
    return Divergence(
        python=[*old.earliest(moved), *found.python],
        c=[*blamed, *found.c],
        agreeing=set(range(len(old))) - moved,
        differing=moved,
        counterparts=found.counterparts,
    )


def _numbers(graph: Graph, nodes: Iterable[int]) -> set[float]:
    """Return the value of each node that has only one."""
    streams = (graph.streams[node] for node in nodes)
    return {float(stream.distinct[0]) for stream in streams if stream.distinct.size == 1}


def _holders_of(nodes: Iterable[int], agreement: Agreement) -> set[int]:
    return {holder for node in nodes for holder in agreement.holders.get(node, ())}


def _is_one_of(stream: Stream, outputs: Sequence[Stream]) -> bool:
    return any(
        stream.values.size == output.values.size
        and np.allclose(np.sort(stream.values), np.sort(output.values), 2e-7, 0, equal_nan=True)
        for output in outputs
    )


def _holding(wrong: Stream, graph: Graph, candidates: Sequence[int]) -> set[int]:
    """Return the nodes that have the most of the wrong values."""
    counts = {
        stream: np.count_nonzero(matching.distances(wrong.distinct, stream.distinct) == 0)
        for stream in {graph.streams[n] for n in candidates}
    }
    most = max(counts.values(), default=0)
    holders = {n for n in candidates if most and counts[graph.streams[n]] == most}
    # A long stream of integers has them by chance.
    least = min((graph.streams[n].distinct.size for n in holders), default=0)
    return {n for n in holders if graph.streams[n].distinct.size <= 2 * least}


def _counterparts(
    python: PythonTrace, agreement: Agreement, open_python: set[int], open_c: set[int]
) -> dict[int, tuple[int, float]]:
    """Return for each Python node the C node that looks most like it, and how much it does."""
    first_with: dict[Stream, int] = {}
    for node in sorted(open_c):
        if agreement.c.streams[node].distinct.size:
            first_with.setdefault(agreement.c.streams[node], node)
    found = {}
    for node in agreement.deadline.cutting_short(sorted(open_python)):
        stream, columns = python.graph.streams[node], python.nodes[node].columns
        if stream.is_a_count and node in agreement.found_in_c:
            continue
        scores = {n: matching.likeness(stream, columns, s) for s, n in first_with.items()}
        for other, share in agreement.partly.get(node, {}).items():
            if (
                other in scores
                and agreement.c.streams[other].distinct.size <= 2 * stream.distinct.size
            ):
                scores[other] = max(scores[other], 0.9 * share)
        best = max(scores, key=lambda other: scores[other], default=None)
        if best is not None and scores[best] >= _ALIKE:
            found[node] = best, scores[best]
    return found


def _skipping(node: int, c: CTrace, agreement: Agreement) -> list[int]:
    """Return the last C node that has this step's operand, where the C may have left it out."""
    python = agreement.python
    size = python.streams[node].values.size
    operands = (n for n in python.operands[node] if python.streams[n].values.size == size > 1)
    holders = (n for n in _holders_of(operands, agreement) if c.sites[n].role is Role.STORE)
    return sorted(holders)[-1:]


def _first_in_time(
    node: int, agreement: Agreement, counterparts: Mapping[int, tuple[int, float]]
) -> int:
    """In a feedback loop all goes wrong in the end. Return the node that does so first."""
    python, c = agreement.python, agreement.c
    loop = python.upstream([node]) & python.downstream([node]) & counterparts.keys()
    starts = {
        n: matching.equal_start(python.streams[n], c.streams[counterparts[n][0]]) for n in loop
    }
    return min(((start, n) for n, start in starts.items() if start), default=(0, node))[1]


def _causes(c: CTrace, node: int, open_c: set[int], agreement: Agreement) -> list[int]:
    """Return the C nodes that may have made this one wrong, the likeliest first."""
    graph, seen = c.graph, {node}
    # A load, a parameter or a call only hands on what was worked out elsewhere.
    while givers := [n for n in graph.operands[node] - seen if _hands_on(c, node, n, open_c)]:
        node = min(givers)
        seen.add(node)
    return [node, *_in_order(c, graph.upstream([node], open_c), agreement)]


def _hands_on(c: CTrace, node: int, operand: int, open_c: set[int]) -> bool:
    stream, other = c.graph.streams[node], c.graph.streams[operand]
    if operand not in open_c or operand in c.conditions[node] or not other.distinct.size:
        return False
    if stream is other:
        return True
    if other.is_a_count or other.distinct.size == 1:
        return False
    ours, theirs = (np.unique(each.distinct.astype(np.float32)) for each in (stream, other))
    shared = np.intersect1d(ours, theirs, assume_unique=True).size
    if c.sites[node].role is Role.LOAD:  # It may read from several stores.
        return shared > 0.5 * min(ours.size, theirs.size)
    return shared == ours.size and not stream.is_integral


def _in_order(c: CTrace, nodes: set[int], agreement: Agreement) -> list[int]:
    """Put first the nodes that make unknown values from values that agree."""
    graph = c.graph
    unknown = {
        n
        for n in nodes - agreement.found_in_python
        if graph.streams[n].distinct.size
        and c.sites[n].role in _WORKING
        and not graph.streams[n].is_a_count
    }
    fed = graph.downstream(agreement.c_cleared & agreement.found_in_python)
    return [*graph.earliest(unknown & fed), *sorted(unknown), *sorted(nodes, reverse=True)]
