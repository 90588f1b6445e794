"""The side that is compared with the reference: the C, or another version of the Python."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from enum import IntEnum
from threading import Lock
from typing import Protocol

import numpy as np

from golden_guard.analysis.search.domain import with_the_largest
from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.interface import Interface
from golden_guard.native.forkserver import fork_server, stacks, stray_reads
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.native.forkserver.fork_server import BatchResult
from golden_guard.native.forkserver.server_builder import ServerBuilder
from golden_guard.native.forkserver.stacks import Stack, StackFile, by_case, picked
from golden_guard.native.harness import adapter, bits
from golden_guard.native.reading import PASSES, POISON, Reading
from golden_guard.reference.function import Reference
from golden_guard.support.findings import Finding
from golden_guard.support.frozen import frozen
from golden_guard.vectors.model import FrozenScene, Vectors

MOST_HANGS = 50  # after which no more windows are run, since each costs time
_OUTCOME = ["state", "digest", "refused", "stray", "excess"]  # which no filling may change


class Fault(IntEnum):
    """Why a window has no values to compare."""

    NONE, CRASH, HANG, STRAY, REFUSAL, COUNT, UNWRITTEN, NOT_RUN = range(8)
    READ, UNSTEADY, LATER_HANG = range(8, 11)  # These show only with other fillings.


@frozen
class Got:
    """What a side gave for a stack."""

    values: Mapping[str, Array]
    faults: Array
    miscounted: Mapping[int, Mapping[str, Array]] = field(default_factory=dict)  # their outputs
    failures: Mapping[int, Finding] = field(default_factory=dict)  # of Python, which are NOT_RUN


class Side(Protocol):
    def run(self, given: Sequence[Stack]) -> list[Got]: ...


@frozen
class PythonSide:
    """Another Python. A value that it does not have is taken to be as expected."""

    reference: Reference
    expected: Interface

    def run(self, given: Sequence[Stack]) -> list[Got]:
        return list(map(self._run, given))

    def _run(self, stack: Stack) -> Got:
        sizes = {name: stack.lengths[name] for name in self.reference.interface.typical}
        answered, failures = self.reference.answer_each(stack.inputs, sizes)
        values = {name: expected.copy() for name, expected in stack.expected.items()}
        faults, miscounted = np.full(len(stack), Fault.NOT_RUN), dict[int, Mapping[str, Array]]()
        for places, outputs, lengths in answered:
            if all(stack.lengths.get(name, length) == length for name, length in lengths.items()):
                faults[places] = Fault.NONE
                for name in values.keys() & outputs.keys():
                    values[name][places] = self._arranged(name, outputs[name], values[name][places])
            else:
                faults[places] = Fault.COUNT
                miscounted |= {place: picked(outputs, n) for n, place in enumerate(places)}
        return Got(values, faults, miscounted, failures)

    def _arranged(self, name: str, own: Array, expected: Array) -> Array:
        """Return an output's values in the expected columns, where features have come or gone."""
        if own.shape == expected.shape:
            return own
        sides = (self.reference.interface, self.expected)
        ours, theirs = (next(o.columns for o in side.outputs if o.name == name) for side in sides)
        for feature in set(ours).intersection(theirs):
            expected[..., theirs.index(feature)] = own[..., ours.index(feature)]
        return expected


class CompiledSide:
    """The C, for any number of threads. It is built again if a window needs larger buffers."""

    def __init__(self, vectors: Vectors, build: Callable[[Vectors], ServerBuilder]) -> None:
        self._vectors, self._build, self._lock = with_the_largest(vectors), build, Lock()
        self.builder, self._hangs = build(self._vectors), 0
        self._cpu_limit = self._run_scenes(vectors.scenes).cpu_limit

    @property
    def has_given_up(self) -> bool:
        return self._hangs >= MOST_HANGS

    def run(self, given: Sequence[Stack]) -> list[Got]:
        if not given:
            return []
        builder, counts = self._with_room_for(given), list(map(len, given))
        # Each stack starts a process, so what else is run with it cannot change its results.
        is_fresh = np.full(sum(counts), builder.c.spec.stateful)
        is_fresh[np.cumsum([0, *counts[:-1]])] = True
        wanted = fork_server.requests(range(sum(counts)), with_properties=False, is_fresh=is_fresh)
        with StackFile(builder.case_layout(0), given) as file:
            ran = fork_server.joined(self._run_all(builder, file, wanted, keep=True))
            parts = zip(ran.split(counts), given, strict=True)
            gots = [_got(*pair, self._vectors.interface) for pair in parts]
            faults = self._with_hidden_faults(builder, ran, [got.faults for got in gots])
        return [replace(got, faults=own) for got, own in zip(gots, faults, strict=True)]

    def alone(self, case: FrozenScene) -> Reading:
        """Run one window in a process of its own, and keep what it prints."""
        server, wanted = self.builder.unedited, fork_server.requests([0], with_properties=False)
        with CaseFile(self.builder.case_layout(0), [case]) as file:
            ran = server.run_cases(file, wanted, keep=True, listen=True)
            return stray_reads.marked(ran, server, self._cpu_limit).reading(0)

    def _with_hidden_faults(
        self, builder: ServerBuilder, ran: BatchResult, by_stack: Sequence[Array]
    ) -> list[Array]:
        """Add the windows whose values rest on memory that the C may not read, or has not set."""
        faults, counts = np.concatenate(by_stack), list(map(len, by_stack))
        if not len(places := np.flatnonzero(faults == Fault.NONE)):
            return list(by_stack)
        # A stack still starts a process if its first window is left out.
        is_fresh = np.diff(np.cumsum(ran.requests["is_fresh"])[places], prepend=0) > 0
        again = self._with_other_fillings(builder, ran.case_file, places, is_fresh)
        found = {
            Fault.LATER_HANG: again["state"] == fork_server.HUNG,
            Fault.NOT_RUN: again["state"] == fork_server.SKIPPED,
            Fault.UNSTEADY: again[_OUTCOME] != ran.results[places][_OUTCOME],
        }
        masks = [mask.any(axis=0) for mask in found.values()]
        faults[places] = np.select(masks, list(map(int, found)), int(Fault.NONE))
        if len(places := np.flatnonzero(faults == Fault.UNSTEADY)):
            only = replace(ran, requests=ran.requests[places], results=ran.results[places])
            reads = stray_reads.marked(only, builder.unedited, self._cpu_limit).stray_reads
            faults[places[list(reads)]] = Fault.READ
        return np.split(faults, np.cumsum(counts)[:-1])

    def _with_other_fillings(
        self, builder: ServerBuilder, file: CaseFile, cases: Array, is_fresh: Array
    ) -> Array:
        """Return a row of results for each filling of the guard zones, outputs and stack."""
        fillings = np.repeat(PASSES, len(cases))
        wanted = fork_server.requests(
            np.tile(cases, len(PASSES)),
            is_fresh=np.tile(is_fresh, len(PASSES)),
            filling=POISON if builder.c.spec.stateful else fillings,
            zone_filling=fillings,
            zone_count=2 * len(self._vectors.interface.inputs),
            with_properties=False,
        )
        parts = self._run_all(builder, file, wanted, keep=False)
        return np.concatenate([part.results for part in parts]).reshape(len(PASSES), -1)

    def _run_all(
        self, builder: ServerBuilder, file: CaseFile, wanted: Array, keep: bool
    ) -> list[BatchResult]:
        """Run the requests, and look at the first few failures before it goes on to more."""
        server, parts, enough, counted = builder.unedited, [], 1, set[int]()
        while len(wanted):
            wanted["enough"], wanted["is_fresh"][0] = enough, True
            ran = server.run_cases(file, wanted, keep=keep, cpu_seconds=self._cpu_limit)
            states = ran.results["state"]
            hung = wanted[states == fork_server.HUNG]
            if len(hung) and not self._hangs and self._is_only_slow(builder, file, hung):
                continue
            new = set(hung["case"].tolist()) - counted
            counted |= new
            with self._lock:
                self._hangs += len(new)
            done = len(wanted) if self.has_given_up else np.count_nonzero(states)
            parts.append(next(ran.split([int(done)])))
            wanted, enough = wanted[done:], 4 if len(hung) else 4 * enough
        return parts

    def _is_only_slow(self, builder: ServerBuilder, file: CaseFile, hung: Array) -> bool:
        """Give the first of these requests all of c.timeout, and the later ones too if it ends."""
        if self._cpu_limit >= builder.c.spec.timeout:
            return False
        if builder.unedited.run_cases(file, hung[:1]).results["state"][0] == fork_server.HUNG:
            return False
        self._cpu_limit = math.inf
        return True

    def _with_room_for(self, given: Sequence[Stack]) -> ServerBuilder:
        with self._lock:
            for stack in {tuple(stack.lengths.items()): stack for stack in given}.values():
                arrays, vectors = {**stack.inputs, **stack.expected}, self._vectors
                free = (port for port in vectors.interface.ports if port.is_free)
                if any(arrays[port.name][0].size > adapter.room(port, vectors) for port in free):
                    self._vectors = replace(vectors, scenes=(*vectors.scenes, stack.case(0)))
                    self.builder = self._build(self._vectors)
            return self.builder

    def _run_scenes(self, scenes: Sequence[FrozenScene]) -> BatchResult:
        wanted = fork_server.requests(range(len(scenes)), with_properties=False, is_fresh=True)
        wanted["enough"] = 1
        with CaseFile(self.builder.case_layout(0), scenes) as file:
            return self.builder.unedited.run_cases(file, wanted, keep=True)


def _got(ran: BatchResult, stack: Stack, interface: Interface) -> Got:
    counts, values = stacks.outputs(ran, stack)
    is_unwritten = np.zeros(len(stack), bool)
    for output in interface.outputs:
        got, expected = by_case(values[output.name]), by_case(stack.expected[output.name])
        poisoned = bits.poisoned(got, expected)
        # Among wrong integers, one is the poison by chance.
        is_chance = not is_float(output.dtype) and np.any((got != expected) & ~poisoned, axis=1)
        is_unwritten |= poisoned.any(axis=1) & np.logical_not(is_chance)
    states, due = ran.results["state"], [stack.lengths[name] for name in interface.counts]
    faults = {
        Fault.NOT_RUN: states == fork_server.SKIPPED,
        Fault.CRASH: states == fork_server.DIED,
        Fault.HANG: states == fork_server.HUNG,
        Fault.STRAY: ran.results["stray"] != 0,
        Fault.REFUSAL: ran.results["refused"] != 0,
        Fault.COUNT: np.any(counts != np.array(due, np.uint64), axis=1),
        Fault.UNWRITTEN: is_unwritten,
    }
    return Got(values, np.select(list(faults.values()), list(map(int, faults)), int(Fault.NONE)))
