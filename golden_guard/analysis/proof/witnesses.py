"""The fewest inputs that show the survivors for the bugs that they are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from golden_guard.analysis.hunting import CLEARLY, Hunter
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import Course, MutantRunner
from golden_guard.analysis.proof.answers import answered
from golden_guard.analysis.proof.corpora import Corpus
from golden_guard.analysis.proof.minimize import Minimizer, Witness
from golden_guard.analysis.search import shrinking
from golden_guard.analysis.search.candidates import Candidate
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.dtypes import Array
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.native.forkserver.fork_server import BatchResult
from golden_guard.support import progress
from golden_guard.vectors.model import FrozenScene

_STRIKES = 3  # a mutant that reads stray memory may never fail the same way twice


class WitnessFinder:
    def __init__(self, runner: MutantRunner, domain: Domain, hunter: Hunter | None) -> None:
        """With no hunter, because there is no reference, the properties alone judge an input."""
        self._runner, self._domain, self._hunter = runner, domain, hunter
        self._disputed: set[Candidate] = set()  # the unmutated C and the Python differ on them

    def witnesses(self, corpus: Corpus, mutants: Sequence[Mutant], table: Array) -> list[Witness]:
        order = sorted(range(len(corpus.candidates)), key=lambda n: _cost(corpus.candidates[n]))
        candidates, table = [corpus.candidates[n] for n in order], table[:, order]
        with progress.working("choosing the inputs that show them"):
            found = self._cover(candidates, list(mutants), table.copy())
            shown = {mutant for witness in found for mutant in witness.mutants}
            worst = dict(zip(mutants, table.max(1), strict=True))
            found = Minimizer(self._runner, self._domain, self._shown_by).minimized(
                _fewest(found), worst
            )
        for candidate in (candidate for candidate in candidates if candidate in self._disputed):
            hit = compress(mutants, table[:, candidates.index(candidate)] > 1)
            if new := [mutant for mutant in hit if mutant not in shown]:
                shown.update(new)
                found.append(Witness(candidate, new))
        return found

    def _cover(
        self, candidates: list[Candidate], mutants: list[Mutant], table: Array
    ) -> list[Witness]:
        """Each witness lists all that it shows, even what an earlier one shows too."""
        found, is_open, strikes = [], np.ones(len(mutants), bool), Counter[int]()
        while np.any(table[is_open] > 1):
            hits = table > np.where(np.any(table > CLEARLY, axis=1), CLEARLY, 1)[:, None]
            column = int(np.argmax(hits[is_open].sum(axis=0)))
            rows = np.flatnonzero(hits[:, column]).tolist()
            shown = self._shown_by(candidates[column], [mutants[row] for row in rows])
            table[:, column] = 0
            for row in rows if shown is not None else ():
                strikes[row] += 1
                is_open[row] &= mutants[row] not in (shown or ()) and strikes[row] < _STRIKES
            found += [Witness(candidates[column], shown)] if shown else []
        return found

    def _shown_by(self, candidate: Candidate, mutants: Sequence[Mutant]) -> list[Mutant] | None:
        """Those that would fail a scene of it. None: it makes no sound scene."""
        runner = self._runner
        if not (sound := self._as_a_scene(candidate)):
            return None
        case, watched = sound
        # Twice, since state that is wrongly kept shows only on a later call.
        wanted = dict.fromkeys(
            mutants, fork_server.requests([0] if runner.is_stateful else [0, 0], enough=1)
        )
        with CaseFile(runner.table, [case]) as case_file:
            batch_result = dict(runner.run_cases(Course.of(case_file, [(watched, 0)]), wanted))
        return [mutant for mutant in mutants if batch_result[mutant].excess.max() > 1]

    def _as_a_scene(self, candidate: Candidate) -> tuple[FrozenScene, BatchResult] | None:
        """And how the unmutated C, which must pass it, ran on it."""
        hunter, unknown = self._hunter, FrozenScene("", "", candidate.sizes, candidate.inputs, {})
        case = hunter.oracle.frozen_case(candidate) if hunter else unknown
        if not case or (hunter and not self._runner.table.has_room_for(case)):
            return None
        watched = self._runner.watch([case])
        if watched.excess[0] > 1:
            self._disputed.update([candidate] if hunter and hunter.consider([candidate]) else [])
            return None
        if not hunter:
            return next(((own, watched) for _, own in answered(watched)), None)
        return None if hunter.oracle.is_fragile(case) else (case, watched)


def _fewest(found: list[Witness]) -> list[Witness]:
    """Less those that later ones made needless, and with each mutant under one witness."""
    kept = list(found)
    for witness in found:
        others = {mutant for other in kept if other is not witness for mutant in other.mutants}
        kept = [other for other in kept if other is not witness or not others >= {*witness.mutants}]
    seen: set[Mutant] = set()
    for witness in kept:
        witness.mutants = [mutant for mutant in witness.mutants if mutant not in seen]
        seen.update(witness.mutants)
    return kept


def _cost(candidate: Candidate) -> tuple[float, ...]:
    return shrinking.cost(candidate.sizes, candidate.waves)
