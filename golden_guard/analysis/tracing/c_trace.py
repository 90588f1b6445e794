"""Builds a copy of the C that records its values, and runs it on a scene."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.analysis.mutation.symbols import Symbols
from golden_guard.analysis.tracing.graph import Graph
from golden_guard.analysis.tracing.instrumenting import (
    RETURNED,
    Instrumenter,
    Role,
    Site,
    functions,
)
from golden_guard.csource.c_syntax import fields
from golden_guard.model.dtypes import Array
from golden_guard.native.build.build_errors import BuildError
from golden_guard.native.forkserver import fork_server, recording
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.native.forkserver.fork_server import ForkServer
from golden_guard.native.forkserver.recording import Recorded
from golden_guard.native.forkserver.server_builder import ServerBuilder
from golden_guard.support.deadline import Deadline
from golden_guard.support.frozen import frozen
from golden_guard.vectors.model import FrozenScene

_MOST_BUILDS = 6
_MOST_SECONDS = 4.0  # of the processor, for one run
_BLAME = re.compile(r"gg_traced_(\d+):(\d+):")


@frozen
class CTrace:
    graph: Graph
    sites: Sequence[Site]  # by node
    conditions: Sequence[set[int]]  # by node: those of its operands that only decide if it runs
    outputs: Mapping[str, Array]  # empty if the C crashed


class TracedProgram:
    def __init__(
        self,
        builder: ServerBuilder,
        sources: Sequence[SourceFile],
        symbols: Symbols,
        deadline: Deadline,
    ) -> None:
        self._builder = builder.with_part(recording.RECORDER, recording.HEADER.name)
        self._sources, self._symbols = sources, symbols
        self._layout = builder.case_layout(0)
        self._sites: dict[int, Site] = {}
        self._builder.optimisation = "-O0"
        try:
            self._plain = self._builder.build({})
        except BuildError:
            self._builder.optimisation = "-O2"  # as `test` has it: a bare `inline` needs that
            self._plain = self._builder.build({})
        self._traced = self._build(deadline)

    def run(self, scene: FrozenScene, most_values: int) -> CTrace | None:
        """Return None if there is no traced copy, or if it does not behave as the C does."""
        if self._traced is None:
            return None
        file, toolchain = self._layout.new_file(), self._traced.toolchain
        variables = {**toolchain.environment, recording.VARIABLE: str(file)}
        traced = replace(self._traced, toolchain=replace(toolchain, environment=variables))
        recording.clear(file, most_values)
        outputs, plain = self._outputs(traced, scene), self._outputs(self._plain, scene)
        nodes = recording.read(file)
        if len(nodes) < 2 or outputs.keys() != plain.keys():
            return None
        for output in (o for o in self._layout.interface.outputs if o.name in plain):
            got, wanted = outputs[output.name], plain[output.name]
            # A compiler that fuses or reorders arithmetic cannot do so across the recorder's calls.
            if got.tobytes() != wanted.tobytes() and not _is_rounding(got, wanted):
                return None
        return self._linked(nodes, outputs)

    def _outputs(self, server: ForkServer, scene: FrozenScene) -> Mapping[str, Array]:
        with CaseFile(self._layout, [scene]) as case_file:
            wanted = fork_server.requests([0], with_properties=False)
            batch = server.run_cases(case_file, wanted, keep=True, cpu_seconds=_MOST_SECONDS)
        return batch.reading(0).outputs

    def _build(self, deadline: Deadline) -> ForkServer | None:
        """Leave out the lines that the compiler rejects, and then their whole functions."""
        blamed: list[set[int]] = [set() for _ in self._sources]
        again: list[set[int]] = [set() for _ in self._sources]
        for _ in range(_MOST_BUILDS):
            self._sites = {}
            edits = {
                source.path: self._instrumented(number, blamed[number], again[number])
                for number, source in enumerate(self._sources)
                if any(functions(source))  # Another may be the inside of a table.
            }
            try:
                return self._builder.build(edits)
            except BuildError as error:
                places = {(int(n), int(line)) for n, line in _BLAME.findall(error.printed)}
            if deadline.is_past or all(line in again[number] for number, line in places):
                break
            for number, line in places:
                (again if line in blamed[number] else blamed)[number].add(line)
        return None

    def _instrumented(self, number: int, spared: set[int], hopeless: set[int]) -> bytes:
        source, end = self._sources[number], 0
        parts = [recording.HEADER.read_text(encoding="ascii"), f'#line 1 "gg_traced_{number}"\n']
        for function in functions(source):
            lines = range(function.start_point[0] + 1, function.end_point[0] + 2)
            if hopeless.isdisjoint(lines):
                (body,) = fields(function, "body")
                rewriter = Instrumenter(function, source, self._symbols, self._sites, spared)
                parts += [source.raw[end : body.start_byte], rewriter.body()]
                end = body.end_byte
        return "".join([*parts, source.raw[end:]]).encode("latin-1")

    def _linked(self, nodes: list[Recorded], outputs: Mapping[str, Array]) -> CTrace | None:
        """Join the nodes by their operands, arguments, returns, stores and conditions."""
        named = (n for node in nodes for n in (node.parent, *node.writers))
        if max(named) >= len(nodes) or any(node.site not in self._sites for node in nodes[1:]):
            return None  # A stray write of the C's has reached the recording.
        sites = [self._sites[node.site or 1] for node in nodes]
        children: dict[int, dict[int, int]] = defaultdict(dict)  # by parent, and then by site
        for number, node in enumerate(nodes[1:], 1):
            children[node.parent][node.site] = number
        operands = [set(node.writers) for node in nodes]
        conditions: list[set[int]] = [set() for _ in nodes]
        entered = {n.parent for n, s in zip(nodes, sites, strict=True) if s.role is Role.PARAMETER}
        for number, node in enumerate(nodes[1:], 1):
            site, siblings = sites[number], children[node.parent]
            is_passed = site.position is not None and node.parent in entered
            if site.outer and node.parent and not (is_passed and site.outer != RETURNED):
                operands[node.parent].add(number)
            if site.role is Role.PARAMETER:
                call = nodes[node.parent].site
                given = (n for n in siblings.values() if call and sites[n].outer == call)
                operands[number].update(n for n in given if sites[n].position == site.position)
            if site.value in siblings:
                operands[number].add(siblings[site.value])
            if site.outer in (0, RETURNED):
                conditions[number] = {siblings[c] for c in site.conditions if c in siblings}
                operands[number] |= conditions[number]
        graph = Graph((node.values for node in nodes), operands)
        for number, node in enumerate(nodes):
            is_load = sites[number].role is Role.LOAD
            indices = operands[number].difference(node.writers) if is_load else set()
            graph.unproven[number] = conditions[number] | indices
        return CTrace(graph, sites, conditions, outputs)


def _is_rounding(got: Array, wanted: Array) -> bool:
    if got.dtype.kind != "f":
        return False
    peak = float(np.abs(wanted[np.isfinite(wanted)]).max(initial=0))
    return bool(np.allclose(got, wanted, rtol=1e-5, atol=1e-6 * peak, equal_nan=True))
