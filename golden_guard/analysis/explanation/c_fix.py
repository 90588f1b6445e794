"""Edits the C until it passes, and checks such an edit on inputs that no scene has."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.explanation import patch
from golden_guard.analysis.explanation.repairs import Repairs
from golden_guard.analysis.hunting import Hunter
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import MutantRunner
from golden_guard.native.build.build_errors import BuildError
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.native.forkserver.fork_server import ForkServer
from golden_guard.results.measures import Edit
from golden_guard.support import progress
from golden_guard.support.deadline import Deadline
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind

LEAST_INPUTS, MOST_INPUTS = 20, 200  # fresh ones, on which an edit is checked
_MOST_CHECKED = 6  # edits that pass the scenes
_SINGLES_AT_ONCE = 4
_CLOSER = 0.5  # An edit that leaves at most this share of the error makes its line a suspect.


class CFixSearch:
    def __init__(self, context: AnalysisContext, failed: Collection[str]) -> None:
        self._context = context
        usable = (s for s in context.vectors.scenes if not s.criteria.known_difference)
        self._scenes = sorted(usable, key=lambda scene: scene.name not in failed)
        self._progress: dict[Mutant, tuple[int, float]] = {}  # scenes passed, and the next's excess
        self._start = np.inf  # the excess of the first scene, with no edit
        self.fix: Edit | None = None

    @property
    def suspects(self) -> list[Mutant]:
        """Return the edits that bring the C closer to the Python, the closest first."""
        helpful = {
            mutant: (-passed, excess, *_complexity(mutant))
            for mutant, (passed, excess) in self._progress.items()
            if passed or excess < _CLOSER * self._start
        }
        return sorted(helpful, key=lambda mutant: helpful[mutant])

    def run(self, deadline: Deadline) -> None:
        context = self._context
        listing = context.listing_with(Repairs(context.python_literals))
        runner = MutantRunner(
            context.builder, listing, listing.mutants, self._scenes, is_wrong=True
        )
        if self._passes(context.builder.build({})):
            fact = "the C does not fail as it is built for the search, without -O2."
            raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, code="copy-passes"))
        self._start = float(runner.watch(self._scenes[:1]).excess[0])
        singles = [mutant for mutant in listing.mutants if not runner.is_woven(mutant)]
        groups = [[mutant for mutant in listing.mutants if runner.is_woven(mutant)]]
        groups += [
            singles[n : n + _SINGLES_AT_ONCE] for n in range(0, len(singles), _SINGLES_AT_ONCE)
        ]
        for group in groups:
            if self.fix or deadline.is_past:
                return
            passing = sorted(self._passing(runner, runner.runnable(group)), key=_complexity)
            checked = (self._checked(mutant, deadline) for mutant in passing[:_MOST_CHECKED])
            self.fix = next(filter(None, checked), None)

    def _passing(self, runner: MutantRunner, mutants: Sequence[Mutant]) -> Iterator[Mutant]:
        every = range(len(self._scenes))
        wanted = {
            mutant: fork_server.requests(every, enough=1, is_fresh=runner.is_stateful)
            for mutant in mutants
        }
        for mutant, result in runner.run_cases(runner.scenes, wanted, "editing the C"):
            failing = np.flatnonzero(~(result.excess <= 1))
            passed = int(failing[0]) if failing.size else len(every)
            self._progress[mutant] = passed, float(result.excess[passed]) if failing.size else 0
            if not failing.size:
                yield mutant

    def _checked(self, mutant: Mutant, deadline: Deadline) -> Edit | None:
        """Build the very text of the patch, and hunt for an input on which it fails."""
        context, path = self._context, mutant.source.path
        old = context.builder.files[path]
        new = patch.edited(old, mutant)
        with suppress(BuildError), progress.working("checking an edit on fresh inputs"):
            server, layout = context.builder.build({path: new}), context.builder.case_layout(0)
            if not self._passes(server):
                return None
            hunter = Hunter(
                server, layout, context.vectors, context.domain, context.oracle, deadline=deadline
            )
            stream, end = islice(context.candidates(), MOST_INPUTS), deadline.share(0.5)
            while not hunter.found and (batch := list(islice(stream, LEAST_INPUTS // 2))):
                hunter.consider(batch)
                if end.is_past and hunter.tried - hunter.ill_conditioned >= LEAST_INPUTS:
                    break
            inputs = hunter.tried - hunter.ill_conditioned - hunter.known
            if not hunter.found and inputs >= LEAST_INPUTS:
                diff = patch.unified(path, old, new)
                return Edit(display_path(path), mutant.line, mutant.change, inputs, diff)
        return None

    def _passes(self, server: ForkServer) -> bool:
        """Run the scenes as `test` does: also backwards, and with other bytes around the inputs."""
        is_stateful = server.c.spec.stateful
        with CaseFile(self._context.builder.case_layout(0), self._scenes) as cases:
            wanted = fork_server.requests(range(len(cases)), is_fresh=is_stateful)
            first = server.run_cases(cases, wanted)
            later = server.run_cases(cases, fork_server.later_passes(cases, is_stateful))
        is_steady = first.results["digest"][later.requests["case"]] == later.results["digest"]
        return bool(np.all(first.excess <= 1) and np.all(later.excess <= 1) and np.all(is_steady))


def _complexity(mutant: Mutant) -> tuple[int, int]:
    """Put first the edit that leaves the least text, and then the one that touches the least."""
    replaced = mutant.end - mutant.start
    return len(mutant.text) - replaced, replaced
