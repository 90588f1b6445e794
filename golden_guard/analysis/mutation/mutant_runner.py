"""Every mutant as something that can be run: most in one program, and the rest in one each."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import NamedTuple

import numpy as np

from golden_guard.analysis.mutation import weave
from golden_guard.analysis.mutation.listing import Listing
from golden_guard.analysis.mutation.mutant import Mutant, MutatedFunction
from golden_guard.analysis.proof.answers import answered
from golden_guard.model.dtypes import Array
from golden_guard.native.build.build_errors import BuildError
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.native.forkserver.fork_server import BatchResult, ForkServer
from golden_guard.native.forkserver.server_builder import ServerBuilder
from golden_guard.support import progress
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.frozen import frozen
from golden_guard.vectors.model import FrozenScene

# A mutant hangs if its loops turn so much more often than the original's. Counting turns
# gives one verdict on every machine, and sooner than a timer would.
_TURNS_FACTOR, _SPARE_TURNS = 20, 100_000

_LARGE = 4096  # values in a scene, from which optimising repays its time
_SECONDS_TO_FORK, _LEAST_SECONDS = 3e-4, 2e-5  # for each mutant, and for each request
_SECONDS_OF_A_BATCH = 0.008  # at least, since it takes half as long to start one
_REQUESTS_AT_ONCE = 20_000
_BYTES_AT_ONCE = 2**25


@frozen
class ProfiledCases:
    """Cases with the values to give, and how the unmutated C ran on each."""

    case_file: CaseFile
    loop_limit: Array
    reached: Array  # by case and site
    cpu_limit: float
    seconds: float  # that one takes, on average

    @classmethod
    def of(cls, case_file: CaseFile, seen: Sequence[tuple[BatchResult, int]]) -> ProfiledCases:
        """`seen` has, for each case, a batch of the unmutated C and the case's number in it."""
        turns = np.array([batch.results["turns"][n] for batch, n in seen], np.int64)
        reached = np.array([batch.reached(n) for batch, n in seen], bool)
        reached = reached.reshape(len(seen), case_file.case_layout.sites)
        batches = list({id(batch): batch for batch, _ in seen}.values())
        # What runs once in a process, such as the filling of a table, counts for all the cases.
        if batches and not np.all(batches[0].requests["is_fresh"]):
            reached |= batches[0].reached(0)
            turns = np.maximum(turns, int(batches[0].results["turns"][0]))
        cpu_limit = max((batch.cpu_limit for batch in batches), default=1)
        seconds = sum(batch.results["seconds"][n] for batch, n in seen) / max(len(seen), 1)
        return cls(case_file, _TURNS_FACTOR * turns + _SPARE_TURNS, reached, cpu_limit, seconds)


class _Woven(NamedTuple):
    functions: list[MutatedFunction]
    server: ForkServer
    unmutated: BatchResult  # of the scenes, and then of no case


class MutantRunner:
    def __init__(
        self,
        builder: ServerBuilder,
        listing: Listing,
        mutants: Sequence[Mutant],
        scenes: list[FrozenScene],
        is_wrong: bool = False,
    ) -> None:
        """`is_wrong` says that the unmutated C is known to fail the scenes."""
        self._is_wrong = is_wrong
        self._builder, self.case_layout = builder, builder.case_layout(listing.sites)
        self.is_stateful = builder.c.spec.stateful
        self.has_properties = bool(builder.c.properties)
        self.has_auto = any(o.tolerance.has_auto for o in self.case_layout.interface.outputs)
        self._scenes = CaseFile(self.case_layout, scenes)
        self._left_out = set(listing.mutants).difference(mutants)
        largest = max(sum(values.size for values in scene.inputs.values()) for scene in scenes)
        builder.optimisation = "-O1" if largest > _LARGE or self.has_properties else "-O0"
        functions = [function for function in listing.functions if not function.is_constexpr]
        # Plain copies make mutants run faster, which repays their compiling where optimising does.
        self._copied = set(functions if builder.optimisation != "-O0" else ())
        with progress.working("compiling the mutants"):
            self.functions, self.server, watched = self._weave(functions)
        if not self.case_layout.interface.has_reference:
            own = dict(answered(watched))
            cases = [own.get(number, scene) for number, scene in enumerate(scenes)]
            self._scenes = CaseFile(self.case_layout, cases)
        self.noticed = watched.results["noticed"][: len(scenes)]
        self.scenes = ProfiledCases.of(self._scenes, [(watched, n) for n in range(len(scenes))])
        # A constructor of a global has run before any mutant is switched on.
        early = watched.reached(len(scenes))
        sites = (site for f in self.functions for site in f.sites if not early[site.number])
        self._woven = {m for site in sites for m in site.mutants} - self._left_out
        self._own: dict[Mutant, ForkServer] = {}

    @property
    def singles(self) -> int:
        return len(self._own)

    def is_woven(self, mutant: Mutant) -> bool:
        return mutant in self._woven

    def runnable(self, mutants: Sequence[Mutant]) -> list[Mutant]:
        """Build the mutants that need a program of their own, and return all that compile."""
        singles = [mutant for mutant in mutants if mutant not in self._woven]
        rebuild = self._builder.rebuilder() if singles else None
        with progress.working("compiling single mutants", len(singles)) as task:

            def build(mutant: Mutant) -> None:
                assert rebuild
                with suppress(BuildError):
                    source = mutant.source
                    self._own[mutant] = rebuild({source.path: mutant.whole_file}, source.units)
                task.done += 1

            self._builder.workers.each(build, singles)
        return [mutant for mutant in mutants if mutant in self._woven or mutant in self._own]

    def reaching(self, mutant: Mutant, cases: ProfiledCases) -> Array:
        """Return the cases on which a mutant can make a difference."""
        if mutant.site and mutant in self._woven:
            return np.flatnonzero(cases.reached[:, mutant.site.number])
        return np.arange(len(cases.case_file))

    def watch(self, cases: Sequence[FrozenScene]) -> BatchResult:
        """Run the unmutated C on cases that are new to it."""
        with CaseFile(self.case_layout, cases) as case_file:
            wanted = fork_server.requests(range(len(cases)), is_fresh=self.is_stateful)
            return self.server.run_cases(
                case_file, wanted, keep=True, cpu_seconds=4 * self.scenes.cpu_limit
            )

    def run_cases(
        self,
        cases: ProfiledCases,
        wanted: Mapping[Mutant, Array],
        what: str = "",
        keep: bool = False,
    ) -> Iterator[tuple[Mutant, BatchResult]]:
        def run_batch(batch: list[Mutant]) -> list[tuple[Mutant, BatchResult]]:
            requests = np.concatenate([wanted[mutant] for mutant in batch])
            counts = [len(wanted[mutant]) for mutant in batch]
            requests["mutant"] = np.repeat([mutant.number for mutant in batch], counts)
            requests["site"] = np.repeat([m.site.number if m.site else 0 for m in batch], counts)
            requests["loop_limit"] = cases.loop_limit[requests["case"]]
            program = self._own.get(batch[0], self.server)
            whole = program.run_cases(
                cases.case_file, requests, keep=keep, cpu_seconds=cases.cpu_limit
            )
            return list(zip(batch, whole.split(counts), strict=True))

        kept = cases.case_file.path.stat().st_size if keep else 0
        batches = self._batches(wanted, cases.seconds, kept)
        with progress.working(what, len(wanted)) if what else nullcontext(None) as task:
            for part in self._builder.workers.map(run_batch, batches):
                yield from part
                if task:
                    task.done += len(part)

    def _batches(
        self, wanted: Mapping[Mutant, Array], seconds: float, kept: int
    ) -> list[list[Mutant]]:
        """Return batches that keep every core busy, are worth starting, and fit in memory."""
        woven = [mutant for mutant in wanted if mutant not in self._own]
        requests = sum(len(wanted[mutant]) for mutant in woven)
        work = len(woven) * _SECONDS_TO_FORK + requests * max(seconds, _LEAST_SECONDS)
        worthwhile = 1 + int(work / _SECONDS_OF_A_BATCH)
        cores = self._builder.workers.size
        # With several for each core, the cores end at about the same time.
        least = min(worthwhile, cores * int(np.clip(worthwhile // (8 * cores), 1, 8)))
        count = max(least, requests // _REQUESTS_AT_ONCE, len(woven) * kept // _BYTES_AT_ONCE)
        shares = [woven[start::count] for start in range(min(count, len(woven)))]
        return shares + [[mutant] for mutant in wanted if mutant in self._own]

    def _weave(self, functions: list[MutatedFunction]) -> _Woven:
        """Weave in all functions that work. If nothing says which one fails, halving finds it."""
        if found := self._attempt(functions):
            return found
        if self._builder.optimisation != "-O2" and not self._attempt([]):
            self._builder.optimisation = "-O2"  # as `test` has it: a bare `inline` needs that
            return self._weave(functions)
        best = self._attempt([], is_last_resort=True)
        if not best:
            fact = "the C passes `test`, but not when it is built from a copy of its files."
            hint = "That may be undefined behaviour: try `test --cc gcc+sanitize`."
            raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, hint, code="copy-fails"))
        waiting = [functions]
        for group in waiting:
            found = None if group is functions else self._attempt([*best.functions, *group])
            if found:
                best = found
            elif len(group) > 1:
                waiting += [group[: len(group) // 2], group[len(group) // 2 :]]
        return best

    def _attempt(
        self, functions: list[MutatedFunction], is_last_resort: bool = False
    ) -> _Woven | None:
        """Build without what the compiler blames. Return None if that or the scenes fail."""
        while True:
            functions = sorted(functions, key=lambda function: function.sites[0].number)
            sources = {function.source for function in functions}
            copied = self._copied.intersection(functions)
            edits = {s.path: weave.woven(s, functions, self._left_out, copied) for s in sources}
            try:
                program = self._builder.build(edits)
                break
            except BuildError as error:
                mutants, copies, whole = weave.blamed(error.printed)
                if is_last_resort:
                    raise
                if not (mutants or copies or whole):
                    return None
                every = (m for f in functions for site in f.sites for m in site.mutants)
                self._left_out.update(mutant for mutant in every if mutant.number in mutants)
                self._copied -= {f for f in functions if f.sites[0].number in copies}
                if not (mutants or copies):
                    functions = [f for f in functions if f.sites[0].number not in whole]
        cases = [*range(len(self._scenes)), fork_server.NO_CASE]
        wanted = fork_server.requests(cases, is_fresh=True)
        watched = program.run_cases(self._scenes, wanted, keep=True)
        if not (self._is_wrong or np.all(watched.excess <= 1)):
            return None
        if copied and not self._copies_agree(program, watched):
            self._copied.clear()
            return self._attempt(functions)
        return _Woven(functions, program, watched)

    def _copies_agree(self, program: ForkServer, watched: BatchResult) -> bool:
        """Tell whether the plain copies give the same bits. A compiler may fuse more in them."""
        done = np.flatnonzero(watched.results["state"][:-1] == fork_server.DONE)
        nowhere = self.case_layout.sites
        wanted = fork_server.requests(done, is_fresh=True, site=nowhere, with_properties=False)
        plain = program.run_cases(self._scenes, wanted, keep=True, cpu_seconds=watched.cpu_limit)
        return all(
            ours.tobytes() == theirs.tobytes()
            for number, case in enumerate(done.tolist())
            for ours, theirs in zip(plain.outputs(number)[1], watched.outputs(case)[1], strict=True)
        )
