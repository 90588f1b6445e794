"""Which scenes catch which mutants, by the rules of `test`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import Bench
from golden_guard.native.forkserver import fork_server


def catches(bench: Bench, mutants: Sequence[Mutant]) -> dict[Mutant, list[int]]:
    """Up to two scenes for each: enough to tell whether one of them is needed."""
    course, found, digests = bench.scenes, {}, {}
    wanted = {
        mutant: fork_server.plays(
            bench.reaching(mutant, course), enough=2, is_fresh=bench.is_stateful
        )
        for mutant in mutants
    }
    for mutant, played in bench.play(course, wanted, "running the scenes on mutants"):
        found[mutant] = played.plays["case"][played.excess > 1].tolist()
        noticed = bench.noticed.copy()
        noticed[played.plays["case"]] = played.results["noticed"]
        if not found[mutant] and np.bitwise_or.reduce(bench.noticed) & ~np.bitwise_or.reduce(
            noticed
        ):
            found[mutant] = [0, 0]  # a property can no longer fail, which all scenes show together
        if not found[mutant] and len(played.plays) and not bench.is_stateful:
            digests[mutant] = dict(zip(played.plays["case"], played.results["digest"], strict=True))
    # As `test` does: forwards and back, with other values in the outputs, to give the same bits.
    forwards = np.arange(len(course.deck))
    fillings = np.repeat([fork_server.HIGHEST, fork_server.LOWEST], len(forwards))
    again = fork_server.plays(
        np.append(forwards, forwards[::-1]), filling=fillings, enough=1, with_properties=False
    )
    for mutant, played in bench.play(course, dict.fromkeys(digests, again)):
        first, results = digests[mutant], played.results
        rows = zip(again["case"], results["state"], results["digest"], played.excess, strict=True)
        failed = (
            int(case)
            for case, state, digest, excess in rows
            if state != fork_server.SKIPPED and (excess > 1 or first.get(case, digest) != digest)
        )
        found[mutant] = list(dict.fromkeys(failed))[:2]
    return found
