"""Which scenes catch which mutants, by the rules of `test`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from golden_guard.native import rig
from golden_guard.strength.bench import Bench
from golden_guard.strength.mutation.mutant import Mutant


def catches(bench: Bench, mutants: Sequence[Mutant]) -> dict[Mutant, list[int]]:
    """Up to two scenes for each: enough to tell whether one of them is needed."""
    course, found, digests = bench.scenes, {}, {}
    wanted = {
        mutant: rig.plays(bench.reaching(mutant, course), enough=2, is_fresh=bench.is_stateful)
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
    fillings = np.repeat([rig.HIGHEST, rig.LOWEST], len(forwards))
    again = rig.plays(
        np.append(forwards, forwards[::-1]), filling=fillings, enough=1, with_properties=False
    )
    for mutant, played in bench.play(course, dict.fromkeys(digests, again)):
        first, results = digests[mutant], played.results
        rows = zip(again["case"], results["state"], results["digest"], played.excess, strict=True)
        failed = (
            int(case)
            for case, state, digest, excess in rows
            if state != rig.SKIPPED and (excess > 1 or first.get(case, digest) != digest)
        )
        found[mutant] = list(dict.fromkeys(failed))[:2]
    return found
