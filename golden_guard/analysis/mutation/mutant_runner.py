"""Every mutant as something that can be run: most in one program, and the rest in one each."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass

import numpy as np

from golden_guard.analysis.mutation import weave
from golden_guard.analysis.mutation.listing import Listing
from golden_guard.analysis.mutation.mutant import Mutant, MutatedFunction
from golden_guard.analysis.proof.answers import answered
from golden_guard.model.dtypes import Array
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.native.forkserver.fork_server import BatchResult, ForkServer
from golden_guard.native.forkserver.server_builder import NotBuilt, ServerBuilder
from golden_guard.support import progress
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors.model import FrozenScene

# A mutant hangs if its loops turn so much more often than the original's.
TURNS_FACTOR, SPARE_TURNS = 20, 100_000

_LARGE = 4096  # values in a scene, from which optimising repays its time
_REQUESTS_AT_ONCE = 20_000
_BYTES_AT_ONCE = 2**25


@dataclass(frozen=True)
class Course:
    """Cases with the values to give, and how the unmutated C ran on each."""

    case_file: CaseFile
    loop_limit: Array
    reached: Array  # by case and site
    patience: float

    @classmethod
    def of(cls, case_file: CaseFile, seen: Sequence[tuple[BatchResult, int]]) -> Course:
        """For each case: a run of the unmutated C, and which of its plays was of that case."""
        turns = np.array([batch_result.results["turns"][n] for batch_result, n in seen], np.int64)
        reached = np.array([batch_result.reached(n) for batch_result, n in seen], bool)
        reached = reached.reshape(len(seen), case_file.table.sites)
        # What runs once in a process, such as the filling of a table, counts for all of them.
        for first in (
            batch_result
            for batch_result, _ in seen[:1]
            if not np.all(batch_result.requests["is_fresh"])
        ):
            reached |= first.reached(0)
            turns = np.maximum(turns, int(first.results["turns"][0]))
        patience = max(map(fork_server.patience, {id(p): p for p, _ in seen}.values()), default=1)
        return cls(case_file, TURNS_FACTOR * turns + SPARE_TURNS, reached, patience)


class MutantRunner:
    def __init__(
        self,
        builder: ServerBuilder,
        listing: Listing,
        mutants: Sequence[Mutant],
        scenes: list[FrozenScene],
    ) -> None:
        self._builder, self.table = builder, builder.table(listing.sites)
        self.is_stateful, self.has_properties = (
            builder.c.spec.stateful,
            bool(builder.c.properties),
        )
        self._scenes = CaseFile(self.table, scenes)
        self._left_out = set(listing.mutants).difference(mutants)
        largest = max(sum(values.size for values in scene.inputs.values()) for scene in scenes)
        builder.optimisation = "-O1" if largest > _LARGE or self.has_properties else "-O0"
        functions = [function for function in listing.functions if not function.is_constexpr]
        with progress.working("compiling the mutants"):
            self.functions, self.server, watched = self._as_many_as_will_go(functions)
        if not self.table.interface.has_reference:
            own = dict(answered(watched))
            self._scenes = CaseFile(
                self.table, [own.get(n, scene) for n, scene in enumerate(scenes)]
            )
        self.noticed = watched.results["noticed"][: len(scenes)]
        self.scenes = Course.of(self._scenes, [(watched, n) for n in range(len(scenes))])
        # A constructor of a global has run before any mutant is switched on.
        early = watched.reached(len(scenes))
        sites = (site for f in self.functions for site in f.sites if not early[site.number])
        self._woven = {m for site in sites for m in site.mutants} - self._left_out
        self._own: dict[Mutant, ForkServer] = {}

    @property
    def singles(self) -> int:
        return len(self._own)

    def runnable(self, mutants: Sequence[Mutant]) -> list[Mutant]:
        """Those that compile."""
        singles = [mutant for mutant in mutants if mutant not in self._woven]
        rebuilt = self._builder.rebuilder() if singles else None
        with progress.working("compiling single mutants", len(singles)) as task:

            def build(mutant: Mutant) -> None:
                assert rebuilt
                with suppress(NotBuilt):
                    source = mutant.source
                    self._own[mutant] = rebuilt({source.path: mutant.whole_file}, source.units)
                task.done += 1

            self._builder.workers.each(build, singles)
        return [mutant for mutant in mutants if mutant in self._woven or mutant in self._own]

    def reaching(self, mutant: Mutant, course: Course) -> Array:
        """The cases on which it can make a difference."""
        if mutant.site and mutant in self._woven:
            return np.flatnonzero(course.reached[:, mutant.site.number])
        return np.arange(len(course.case_file))

    def watch(self, cases: Sequence[FrozenScene]) -> BatchResult:
        """The unmutated C, on cases that are new to it."""
        with CaseFile(self.table, cases) as case_file:
            wanted = fork_server.requests(range(len(cases)), is_fresh=self.is_stateful)
            return self.server.run_cases(
                case_file, wanted, keep=True, cpu_seconds=4 * self.scenes.patience
            )

    def run_cases(
        self, course: Course, wanted: Mapping[Mutant, Array], what: str = "", keep: bool = False
    ) -> Iterator[tuple[Mutant, BatchResult]]:
        def batch_result(batch: list[Mutant]) -> list[tuple[Mutant, BatchResult]]:
            requests = np.concatenate([wanted[mutant] for mutant in batch])
            counts = [len(wanted[mutant]) for mutant in batch]
            requests["mutant"] = np.repeat([mutant.number for mutant in batch], counts)
            requests["site"] = np.repeat([m.site.number if m.site else 0 for m in batch], counts)
            requests["loop_limit"] = course.loop_limit[requests["case"]]
            program = self._own.get(batch[0], self.server)
            whole = program.run_cases(
                course.case_file, requests, keep=keep, cpu_seconds=course.patience
            )
            return list(zip(batch, whole.split(counts), strict=True))

        batches = self._batches(wanted, course.case_file.path.stat().st_size if keep else 0)
        with progress.working(what, len(wanted)) if what else nullcontext(None) as task:
            for part in self._builder.workers.map(batch_result, batches):
                yield from part
                if task:
                    task.done += len(part)

    def _batches(self, wanted: Mapping[Mutant, Array], kept: int) -> list[list[Mutant]]:
        """Enough of them to keep every core busy, and none too large for memory."""
        woven = [mutant for mutant in wanted if mutant not in self._own]
        requests = sum(len(wanted[mutant]) for mutant in woven)
        least = self._builder.workers.size * (4 if requests > 500 else 1)
        count = max(least, requests // _REQUESTS_AT_ONCE, len(woven) * kept // _BYTES_AT_ONCE)
        shares = [woven[start::count] for start in range(min(count, len(woven)))]
        return shares + [[mutant] for mutant in wanted if mutant in self._own]

    def _as_many_as_will_go(
        self, functions: list[MutatedFunction]
    ) -> tuple[list[MutatedFunction], ForkServer, BatchResult]:
        """Where nothing says which function is at fault, halving finds it."""
        if found := self._attempt(functions):
            return found
        if self._builder.optimisation != "-O2" and not self._attempt([]):
            self._builder.optimisation = "-O2"  # as `test` has it: a bare `inline` needs that
            return self._as_many_as_will_go(functions)
        if not (best := self._attempt([], is_last_resort=True)):
            fact = "the C passes `test`, but not when it is built from a copy of its files."
            hint = "That may be undefined behaviour: try `test --cc gcc+sanitize`."
            raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, hint))
        waiting = [functions]
        for group in waiting:
            if group is not functions and (found := self._attempt([*best[0], *group])):
                best = found
            elif len(group) > 1:
                waiting += [group[: len(group) // 2], group[len(group) // 2 :]]
        return best

    def _attempt(
        self, functions: list[MutatedFunction], is_last_resort: bool = False
    ) -> tuple[list[MutatedFunction], ForkServer, BatchResult] | None:
        """Leaves out what the compiler blames. None: it blames nothing, or the scenes fail."""
        while True:
            functions = sorted(functions, key=lambda function: function.sites[0].number)
            sources = {function.source for function in functions}
            edits = {s.path: weave.woven(s, functions, self._left_out) for s in sources}
            try:
                program = self._builder.build(edits)
                break
            except NotBuilt as error:
                mutants, whole = weave.blamed(error.printed)
                if is_last_resort:
                    raise
                if not (mutants or whole):
                    return None
                every = (m for f in functions for site in f.sites for m in site.mutants)
                self._left_out.update(mutant for mutant in every if mutant.number in mutants)
                functions = [f for f in functions if mutants or f.sites[0].number not in whole]
        wanted = fork_server.requests(
            [*range(len(self._scenes)), fork_server.NO_CASE], is_fresh=True
        )
        watched = program.run_cases(self._scenes, wanted, keep=True)
        return (functions, program, watched) if np.all(watched.excess <= 1) else None
