"""How far mutants are off under `auto`, whose bounds are too costly to measure on every input.

A corpus has no measured bounds, so its table compares each difference with the least bound that
`auto` ever gives. That overstates it, and says little of which input shows a mutant best.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import MutantRunner, ProfiledCases
from golden_guard.analysis.proof.corpora import Corpus
from golden_guard.analysis.search.candidates import Candidate
from golden_guard.analysis.search.oracle import Oracle
from golden_guard.model.dtypes import Array
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.native.forkserver.fork_server import BatchResult
from golden_guard.support import progress
from golden_guard.vectors.model import FrozenScene

_SHARE = 1 / 8  # of the corpus that is measured. The largest difference of each mutant always is.


def measured(
    runner: MutantRunner,
    oracle: Oracle,
    corpus: Corpus,
    mutants: Sequence[Mutant],
    table: Array,
    is_sound: Callable[[Candidate], bool],
) -> Array:
    """Return `table` with measured bounds where its mutants differ most, and 0 elsewhere.

    An input that the reference rejects has no bounds, and keeps what is past the tolerance.
    """
    on = partial(_excesses, runner, oracle, corpus, mutants, table)
    quick, result = np.zeros(table.shape), np.zeros(table.shape)
    is_shown, done = np.zeros(len(mutants), bool), set[int]()
    with progress.working("measuring the bounds of the inputs"):
        for rank, columns in enumerate(np.argsort(-table, axis=1, kind="stable").T.tolist()):
            for row, column in enumerate(columns):
                is_needed = table[row, column] > (1 if rank else 0) and not is_shown[row]
                is_affordable = not rank or len(done) < _SHARE * len(corpus.candidates)
                if not (is_needed and is_affordable) or column in done:
                    continue
                done.add(column)
                if (excess := on(column, ~is_shown, is_quick=True)) is None:
                    result[:, column] = np.where(table[:, column] > 1, table[:, column], 0)
                    continue
                quick[:, column] = excess
                if np.any(excess > 1):
                    result[:, column] = excess
                    is_shown |= (excess > 1) & is_sound(corpus.candidates[column])
        # A quick measurement only tells that a mutant passes, so the nearest misses get a full one.
        passing = np.where(quick <= 1, quick, 0)[~is_shown]
        for column in np.unique(passing.argmax(axis=1)[passing.any(axis=1)]).tolist():
            if (excess := on(column, ~is_shown, is_quick=False)) is not None:
                result[~is_shown, column] = excess[~is_shown]
    # A mutant that differs only in unchecked values still differs.
    return np.where(result.any(axis=1, keepdims=True), result, table)


def _excesses(
    runner: MutantRunner,
    oracle: Oracle,
    corpus: Corpus,
    mutants: Sequence[Mutant],
    table: Array,
    column: int,
    among: Array,
    is_quick: bool,
) -> Array | None:
    """Return each mutant's excess on one input, or None if the reference has no such answer."""
    case = corpus.cases.case_file.cases[column]
    answer = oracle.frozen_case(corpus.candidates[column])
    if not answer or _shapes(answer) != _shapes(case):
        return None
    rows = np.flatnonzero(among & (table[:, column] > 0)).tolist()
    wanted = {mutants[row]: fork_server.requests([0]) for row in rows}
    unmutated = runner.watch([case])

    def run(scene: FrozenScene) -> list[BatchResult]:
        with CaseFile(runner.case_layout, [scene]) as case_file:
            cases = ProfiledCases.of(case_file, [(unmutated, 0)])
            results = dict(runner.run_cases(cases, wanted, keep=True))
        return [results[mutant] for mutant in wanted]

    readings = [result.reading(0) for result in run(case)] if is_quick else []
    got = [{name: r.output_like(name, e) for name, e in case.expected.items()} for r in readings]
    excess = np.zeros(len(mutants))
    excess[rows] = [result.excess[0] for result in run(oracle.with_bounds(case, *got))]
    return excess


def _shapes(case: FrozenScene) -> dict[str, tuple[int, ...]]:
    return {name: values.shape for name, values in case.expected.items()}
