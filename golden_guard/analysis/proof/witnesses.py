"""Chooses the fewest inputs that would catch the surviving mutants."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from golden_guard.analysis.hunting import CLEARLY, Hunter
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import MutantRunner, ProfiledCases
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
from golden_guard.support.deadline import NEVER, Deadline
from golden_guard.vectors.model import FrozenScene

_MOST_TRIES = 3  # a mutant that reads stray memory may never fail the same way twice

_Scene = tuple[FrozenScene, BatchResult]  # with the run in which the unmutated C passed it


class WitnessFinder:
    def __init__(
        self, runner: MutantRunner, domain: Domain, hunter: Hunter | None, deadline: Deadline
    ) -> None:
        """With no hunter, because there is no reference, the properties alone judge an input."""
        self._runner, self._domain, self._hunter = runner, domain, hunter
        self._deadline = deadline
        self._sound: dict[Candidate, _Scene | None] = {}
        self._disputed: set[Candidate] = set()  # the unmutated C and the Python differ on them

    def witnesses(self, corpus: Corpus, mutants: Sequence[Mutant], table: Array) -> list[Witness]:
        """`table` has each mutant's excess on each input of the corpus."""
        costs = [shrinking.cost(c.sizes, c.waves) for c in corpus.candidates]
        order = sorted(range(len(costs)), key=costs.__getitem__)
        candidates, table = [corpus.candidates[n] for n in order], table[:, order]
        worst = dict(zip(mutants, table.max(1), strict=True))
        minimizer = Minimizer(
            self._runner, self._domain, self._caught_by, self._is_a_scene, self._deadline
        )
        with progress.working("choosing the inputs that show them"):
            # Shrinking replaces most inputs, so only what it leaves has its rounding measured.
            # Under a deadline there may be no time for that afterwards.
            found = self._cover(candidates, mutants, table.copy(), is_final=self._deadline != NEVER)
            hoped_for = _shown_by(found)
            found = minimizer.minimized(_fewest(found), worst)
            if lost := sorted(map(mutants.index, hoped_for - _shown_by(found))):
                again = self._cover(candidates, [mutants[n] for n in lost], table[lost], True)
                found = minimizer.minimized(_fewest([*found, *again]), worst)
        caught = _shown_by(found)
        for column, candidate in enumerate(candidates):
            if candidate not in self._disputed:
                continue
            if new := [m for m in compress(mutants, table[:, column] > 1) if m not in caught]:
                caught.update(new)
                found.append(Witness(candidate, new))
        return found

    def _cover(
        self, candidates: list[Candidate], mutants: Sequence[Mutant], table: Array, is_final: bool
    ) -> list[Witness]:
        """Choose inputs greedily. Each lists all that it catches, even if an earlier one does."""
        found, is_open, tries = [], np.ones(len(mutants), bool), Counter[int]()
        while np.any(table[is_open] > 1) and not self._deadline.is_past:
            hits = table > np.where(np.any(table > CLEARLY, axis=1), CLEARLY, 1)[:, None]
            column = int(np.argmax(hits[is_open].sum(axis=0)))
            rows = np.flatnonzero(hits[:, column]).tolist()
            candidate, shown = candidates[column], [mutants[row] for row in rows]
            caught = self._caught_by(candidate, shown, is_final)
            table[:, column] = 0
            # Only a sound input may cost a mutant one of its tries.
            if caught is None or (caught != shown and not self._is_a_scene(candidate)):
                continue
            for row in rows:
                tries[row] += 1
                is_open[row] &= mutants[row] not in caught and tries[row] < _MOST_TRIES
            if caught:
                found.append(Witness(candidate, caught))
        return found

    def _caught_by(
        self, candidate: Candidate, mutants: Sequence[Mutant], is_final: bool = True
    ) -> list[Mutant] | None:
        """Return the mutants that would fail a scene of the input, or None if it is unsound."""
        runner = self._runner
        if not (sound := self._as_a_scene(candidate, is_final)):
            return None
        case, unmutated = sound
        # Twice, since state that is wrongly kept shows only on a later call.
        calls = 1 if runner.is_stateful else 2
        wanted = dict.fromkeys(mutants, fork_server.requests([0] * calls, enough=1))
        with CaseFile(runner.case_layout, [case]) as case_file:
            result = dict(runner.run_cases(ProfiledCases.of(case_file, [(unmutated, 0)]), wanted))
        return [mutant for mutant in mutants if result[mutant].excess.max() > 1]

    def is_sound(self, candidate: Candidate) -> bool:
        """Tell whether the input would make a scene that the C passes. No failure is reported."""
        if self._hunter and candidate not in self._sound:
            return bool(self._hunter.passed_case(candidate))
        return self._is_a_scene(candidate)

    def _is_a_scene(self, candidate: Candidate) -> bool:
        return bool(self._as_a_scene(candidate, is_final=True))

    def _as_a_scene(self, candidate: Candidate, is_final: bool) -> _Scene | None:
        """Return the input as a scene, if it is sound. An answer that is final is kept."""
        if candidate in self._sound:
            return self._sound[candidate]
        scene = self._tried(candidate, is_final)
        if is_final or not scene or scene[0].bounds:
            self._sound[candidate] = scene
        return scene

    def _tried(self, candidate: Candidate, is_final: bool) -> _Scene | None:
        hunter = self._hunter
        case = hunter.passed_case(candidate, is_final) if hunter else candidate.case
        unmutated = self._runner.watch([case]) if case else None
        if not (case and unmutated) or unmutated.excess[0] > 1:
            if hunter and hunter.consider([candidate]):
                self._disputed.add(candidate)
            return None
        if hunter:
            return case, unmutated
        return next(((own, unmutated) for _, own in answered(unmutated)), None)


def _shown_by(found: Sequence[Witness]) -> set[Mutant]:
    return {mutant for witness in found for mutant in witness.mutants}


def _fewest(found: list[Witness]) -> list[Witness]:
    """Drop the witnesses that later ones made needless, and list each mutant only once."""
    kept = list(found)
    for witness in found:
        others = _shown_by([other for other in kept if other is not witness])
        if others.issuperset(witness.mutants):
            kept.remove(witness)
    seen: set[Mutant] = set()
    for witness in kept:
        witness.mutants = [mutant for mutant in witness.mutants if mutant not in seen]
        seen.update(witness.mutants)
    return kept
