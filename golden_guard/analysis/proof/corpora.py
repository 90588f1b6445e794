"""Made-up inputs, with what the unmutated C gives for each: what survivors are held to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, islice

import numpy as np

from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import Course, MutantRunner
from golden_guard.analysis.proof import boundaries
from golden_guard.analysis.proof.answers import answered
from golden_guard.analysis.search import generate
from golden_guard.analysis.search.candidates import Candidate
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.dtypes import Array
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.native.forkserver.fork_server import BatchResult
from golden_guard.vectors.model import FrozenScene

FEWEST_INPUTS, MOST_INPUTS = 100, 500
_WORK = 20_000_000  # turns of a loop, on all the inputs together
_SAMPLE = 8


@dataclass(frozen=True)
class Corpus:
    candidates: list[Candidate]
    course: Course
    failed: list[Candidate]  # on which the unmutated C crashed, hung or wrote where it may not

    @classmethod
    def generated(cls, runner: MutantRunner, domain: Domain, count: int | None) -> Corpus:
        """With no count, as many as the work that each takes allows."""
        stream = generate.candidates(domain)
        first = list(islice(stream, min(_SAMPLE, count or _SAMPLE)))
        if count is None and first:
            sizes = [
                sum(values.size for values in candidate.inputs.values()) for candidate in first
            ]
            turns = runner.watch(list(map(_watched, first))).results["turns"]
            # A property's calls cost more than their loops show.
            work = max(
                np.mean(turns) * (30 if runner.has_properties else 1), 10 * np.mean(sizes), 1
            )
            count = int(np.clip(_WORK / work, FEWEST_INPUTS, MOST_INPUTS)) // 100 * 100
        candidates = [*first, *islice(stream, (count or 0) - len(first))]
        watched = runner.watch(list(map(_watched, candidates)))
        starts = dict(reversed([*zip(_ways(watched), candidates, strict=True)]))
        # Those that reach the most come first.
        starts = dict(sorted(starts.items(), key=lambda item: -sum(item[0][0])))
        near = boundaries.around(starts, domain, lambda s: _ways(runner.watch([*map(_watched, s)])))
        more = list(islice({candidate.body: candidate for candidate in near}.values(), count))
        return cls._of(
            runner, [(candidates, watched), (more, runner.watch([*map(_watched, more)]))]
        )

    @classmethod
    def of(cls, runner: MutantRunner, candidates: Sequence[Candidate]) -> Corpus:
        return cls._of(runner, [(candidates, runner.watch([*map(_watched, candidates)]))])

    @classmethod
    def _of(
        cls, runner: MutantRunner, parts: Sequence[tuple[Sequence[Candidate], BatchResult]]
    ) -> Corpus:
        usable, failed = [], list[Candidate]()
        for candidates, watched in parts:
            usable += [(candidates[n], case, (watched, n)) for n, case in answered(watched)]
            is_broken = (watched.results["state"] != fork_server.DONE) | (
                watched.results["stray"] > 0
            )
            failed += compress(candidates, is_broken)
        case_file = CaseFile(runner.table, [case for _, case, _ in usable])
        return cls(
            [s for s, _, _ in usable], Course.of(case_file, [seen for *_, seen in usable]), failed
        )


def excesses(runner: MutantRunner, corpus: Corpus, mutants: Sequence[Mutant]) -> Array:
    """By mutant and input: the worst difference from the unmutated C, over the tolerance."""
    table = np.zeros((len(mutants), len(corpus.candidates)))
    rows = {mutant: row for row, mutant in enumerate(mutants)}
    wanted = {
        mutant: fork_server.requests(
            runner.reaching(mutant, corpus.course), is_fresh=runner.is_stateful, enough=50
        )
        for mutant in mutants
    }
    for mutant, batch_result in runner.run_cases(
        corpus.course, wanted, "searching inputs for survivors"
    ):
        table[rows[mutant], batch_result.requests["case"]] = batch_result.excess
    return table


def _watched(candidate: Candidate) -> FrozenScene:
    return FrozenScene("", "", candidate.sizes, candidate.inputs, {})


def _ways(watched: BatchResult) -> list[tuple[bytes, int]]:
    """The sites that each reached, and how often its loops turned."""
    turns = watched.results["turns"].tolist()
    return [(watched.reached(number).tobytes(), count) for number, count in enumerate(turns)]
