"""Which scenes catch which mutants, by the rules of `test`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import MutantRunner
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.fork_server import BatchResult


def passing(runner: MutantRunner, mutants: Sequence[Mutant]) -> list[Mutant]:
    """Return the mutants that pass one run of each scene. `catches` may yet catch some of them."""
    results = dict(_first_pass(runner, mutants, enough=1))
    return [mutant for mutant in mutants if not np.any(results[mutant].excess > 1)]


def catches(runner: MutantRunner, mutants: Sequence[Mutant]) -> dict[Mutant, list[int]]:
    """Return the mutants that are caught, each with up to two of the scenes that catch it.

    Two are enough to tell whether a scene is needed. There are none for a mutant under which a
    property can no longer fail, since only all the scenes together show that.
    """
    scenes, caught, digests = runner.scenes, dict[Mutant, list[int]](), {}
    for mutant, result in _first_pass(runner, mutants, enough=2):
        cases, noticed = result.requests["case"], runner.noticed.copy()
        noticed[cases] = result.results["noticed"]
        lost = np.bitwise_or.reduce(runner.noticed) & ~np.bitwise_or.reduce(noticed)
        failed = cases[result.excess > 1].tolist()
        if failed or lost:
            caught[mutant] = failed
        elif len(cases):
            digests[mutant] = dict(zip(cases, result.results["digest"], strict=True))
    again = fork_server.later_passes(scenes.case_file, runner.is_stateful)
    for mutant, result in runner.run_cases(scenes, dict.fromkeys(digests, again)):
        first, results = digests[mutant], result.results
        rows = zip(again["case"], results["state"], results["digest"], result.excess, strict=True)
        failed = [
            int(case)
            for case, state, digest, excess in rows
            if state != fork_server.SKIPPED and (excess > 1 or first.get(case, digest) != digest)
        ]
        if failed:
            caught[mutant] = list(dict.fromkeys(failed))[:2]
    return caught


def _first_pass(
    runner: MutantRunner, mutants: Sequence[Mutant], enough: int
) -> Iterator[tuple[Mutant, BatchResult]]:
    """Run each mutant on the scenes that reach it, until it has failed `enough` of them."""
    wanted = {
        mutant: fork_server.requests(
            runner.reaching(mutant, runner.scenes), enough=enough, is_fresh=runner.is_stateful
        )
        for mutant in mutants
    }
    return runner.run_cases(runner.scenes, wanted, "running the scenes on mutants")
