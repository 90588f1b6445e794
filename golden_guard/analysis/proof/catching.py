"""Which scenes catch which mutants, by the rules of `test`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import MutantRunner
from golden_guard.native.forkserver import fork_server


def catches(runner: MutantRunner, mutants: Sequence[Mutant]) -> dict[Mutant, list[int]]:
    """Up to two scenes for each: enough to tell whether one of them is needed."""
    course, found, digests = runner.scenes, {}, {}
    wanted = {
        mutant: fork_server.requests(
            runner.reaching(mutant, course), enough=2, is_fresh=runner.is_stateful
        )
        for mutant in mutants
    }
    for mutant, batch_result in runner.run_cases(course, wanted, "running the scenes on mutants"):
        found[mutant] = batch_result.requests["case"][batch_result.excess > 1].tolist()
        noticed = runner.noticed.copy()
        noticed[batch_result.requests["case"]] = batch_result.results["noticed"]
        if not found[mutant] and np.bitwise_or.reduce(runner.noticed) & ~np.bitwise_or.reduce(
            noticed
        ):
            found[mutant] = [0, 0]  # a property can no longer fail, which all scenes show together
        if not found[mutant] and len(batch_result.requests) and not runner.is_stateful:
            digests[mutant] = dict(
                zip(batch_result.requests["case"], batch_result.results["digest"], strict=True)
            )
    # As `test` does: forwards and back, with other values in the outputs, to give the same bits.
    forwards = np.arange(len(course.case_file))
    fillings = np.repeat([fork_server.HIGHEST, fork_server.LOWEST], len(forwards))
    again = fork_server.requests(
        np.append(forwards, forwards[::-1]), filling=fillings, enough=1, with_properties=False
    )
    for mutant, batch_result in runner.run_cases(course, dict.fromkeys(digests, again)):
        first, results = digests[mutant], batch_result.results
        rows = zip(
            again["case"], results["state"], results["digest"], batch_result.excess, strict=True
        )
        failed = (
            int(case)
            for case, state, digest, excess in rows
            if state != fork_server.SKIPPED and (excess > 1 or first.get(case, digest) != digest)
        )
        found[mutant] = list(dict.fromkeys(failed))[:2]
    return found
