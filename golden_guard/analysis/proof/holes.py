"""Scenes for the mutants that others miss, as far as a deadline allows. It gives no verdict."""

from __future__ import annotations

import time
from itertools import compress, islice

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.hunting import Hunter
from golden_guard.analysis.mutation.mutant_runner import MutantRunner
from golden_guard.analysis.proof import catching
from golden_guard.analysis.proof.corpora import Corpus, excesses
from golden_guard.analysis.proof.proving import catches_of
from golden_guard.analysis.proof.witnesses import WitnessFinder
from golden_guard.analysis.search.aims import NewScene
from golden_guard.support.deadline import Deadline
from golden_guard.vectors.model import FrozenScene

# Most mutants share one program. Of those that need a build each, only so many are tried.
_MOST_BUILT_SINGLY = 8
_FEWEST_INPUTS, _MOST_INPUTS = 20, 300
_SHARE_FOR_INPUTS = 0.15  # of the time left. As many again may lie at the C's boundaries.


def closing_scenes(
    context: AnalysisContext, hunter: Hunter, scenes: list[FrozenScene], deadline: Deadline
) -> list[NewScene]:
    """`scenes` are those that the twin has, with their bounds. The C must pass them."""
    every = context.listing.mutants
    singles = [mutant for mutant in every if not mutant.site]
    left_out = set(singles) - set(singles[:: len(singles) // _MOST_BUILT_SINGLY + 1])
    chosen = [mutant for mutant in every if mutant not in left_out]
    runner = MutantRunner(context.builder, context.listing, chosen, scenes)
    mutants, start = runner.runnable(chosen), time.perf_counter()
    if not (survivors := catching.passing(runner, mutants)):
        return []
    # A survivor has met every scene, and most of the others only one.
    runs = len(survivors) * len(scenes) + len(mutants) - len(survivors)
    seconds_an_input = len(survivors) * (time.perf_counter() - start) / runs
    affordable = int(_SHARE_FOR_INPUTS * deadline.seconds_left / seconds_an_input)
    count = min(max(affordable, _FEWEST_INPUTS), _MOST_INPUTS)
    corpus = Corpus.around(runner, list(islice(context.candidates(), count)), context.domain)
    if not corpus.candidates:
        return []
    table = excesses(runner, corpus, survivors)
    # The later passes of `test` take three times as long, and matter only where an input shows one.
    caught = catching.catches(runner, list(compress(survivors, table.max(axis=1) > 1)))
    table[[mutant in caught for mutant in survivors]] = 0
    finder = WitnessFinder(runner, context.domain, hunter, deadline)
    found = finder.witnesses(corpus, survivors, table)
    return [NewScene(witness.candidate, catches_of(witness.mutants)) for witness in found]
