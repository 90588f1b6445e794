"""Generated inputs, each with what the unmutated C gives, on which the survivors are run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import compress, islice

import numpy as np

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import MutantRunner, ProfiledCases
from golden_guard.analysis.proof import boundaries
from golden_guard.analysis.proof.answers import answered
from golden_guard.analysis.search.candidates import Candidate
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.dtypes import Array
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.native.forkserver.fork_server import BatchResult
from golden_guard.support.frozen import frozen

# A corpus has as many inputs as _WORK allows, within these limits, unless `--inputs` is given.
# Work is counted in turns of a loop and not in seconds, so that every run has the same inputs.
FEWEST_INPUTS, MOST_INPUTS = 100, 500
_WORK = 20_000_000
_SAMPLE = 8  # inputs from which the work is estimated
_WORK_PER_VALUE = 10  # to generate and copy one value of an input
_PROPERTIES_FACTOR = 30  # A property's calls cost more than their loops show.


@frozen
class Corpus:
    candidates: list[Candidate]
    cases: ProfiledCases
    failed: list[Candidate]  # on which the unmutated C crashed, hung or wrote where it may not

    @classmethod
    def around(
        cls, runner: MutantRunner, candidates: Sequence[Candidate], domain: Domain
    ) -> Corpus:
        """Return these inputs, and up to as many again that lie at boundaries."""
        result = _run(runner, candidates)
        starts = dict(reversed([*zip(_paths(result), candidates, strict=True)]))
        # Those that reach the most come first.
        starts = dict(sorted(starts.items(), key=lambda item: -sum(item[0][0])))
        near = boundaries.around(starts, domain, lambda some: _paths(_run(runner, some)))
        more = list(
            islice({candidate.body: candidate for candidate in near}.values(), len(candidates))
        )
        return cls._of(runner, (candidates, result), (more, _run(runner, more)))

    @classmethod
    def of(cls, runner: MutantRunner, candidates: Sequence[Candidate]) -> Corpus:
        return cls._of(runner, (candidates, _run(runner, candidates)))

    @classmethod
    def _of(cls, runner: MutantRunner, *parts: tuple[Sequence[Candidate], BatchResult]) -> Corpus:
        usable, cases, runs, failed = [], [], [], list[Candidate]()
        for candidates, result in parts:
            for number, case in answered(result):
                usable.append(candidates[number])
                cases.append(case)
                runs.append((result, number))
            is_done = result.results["state"] == fork_server.DONE
            failed += compress(candidates, ~is_done | (result.results["stray"] > 0))
        return cls(usable, ProfiledCases.of(CaseFile(runner.case_layout, cases), runs), failed)


def generated(
    context: AnalysisContext, count: int | None, runner: Callable[[], MutantRunner]
) -> list[Candidate]:
    """Return `count` inputs, or as many as are affordable. `runner` is waited for only at last."""
    stream = context.candidates()
    if count is not None:
        return list(islice(stream, count))
    if not (sample := list(islice(stream, _SAMPLE))):
        return []
    sizes = [sum(values.size for values in candidate.inputs.values()) for candidate in sample]
    most = _affordable(_WORK_PER_VALUE * np.mean(sizes))
    candidates = [*sample, *islice(stream, most - _SAMPLE)]
    turns = np.mean(_run(runner(), sample).results["turns"])
    return candidates[: _affordable(turns * (_PROPERTIES_FACTOR if runner().has_properties else 1))]


def excesses(runner: MutantRunner, corpus: Corpus, mutants: Sequence[Mutant]) -> Array:
    """Return, by mutant and input, the worst difference as a multiple of the tolerance."""
    table = np.zeros((len(mutants), len(corpus.candidates)))
    rows = {mutant: row for row, mutant in enumerate(mutants)}
    # Under `auto`, mere rounding may fail a case of the corpus, which has no measured bounds.
    enough = 0 if runner.has_auto else 50
    wanted = {
        mutant: fork_server.requests(
            runner.reaching(mutant, corpus.cases), is_fresh=runner.is_stateful, enough=enough
        )
        for mutant in mutants
    }
    for mutant, result in runner.run_cases(corpus.cases, wanted, "searching inputs for survivors"):
        table[rows[mutant], result.requests["case"]] = result.excess
    return table


def _affordable(work_each: float) -> int:
    return int(np.clip(_WORK / max(work_each, 1), FEWEST_INPUTS, MOST_INPUTS)) // 100 * 100


def _run(runner: MutantRunner, candidates: Sequence[Candidate]) -> BatchResult:
    return runner.watch([candidate.case for candidate in candidates])


def _paths(result: BatchResult) -> list[tuple[bytes, int]]:
    """Return the sites that each run reached, and how often its loops turned."""
    turns = result.results["turns"].tolist()
    return [(result.reached(number).tobytes(), count) for number, count in enumerate(turns)]
