"""Makes the inputs that show missed mutants simpler, and fewer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, product, takewhile

import numpy as np

from golden_guard.analysis.hunting import CLEARLY
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import MutantRunner
from golden_guard.analysis.proof.corpora import Corpus, excesses
from golden_guard.analysis.search import shrinking
from golden_guard.analysis.search.candidates import Candidate
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.distance import peak
from golden_guard.native.forkserver import fork_server
from golden_guard.support.deadline import Deadline
from golden_guard.support.frozen import frozen

_LEAST_PEAK = 1 / 20  # of the usual level: a scene that is all but silent would catch little else


@dataclass(eq=False)
class Witness:
    candidate: Candidate
    mutants: list[Mutant]


@frozen
class Minimizer:
    runner: MutantRunner
    domain: Domain
    # Returns those of some mutants that would fail a scene of an input.
    caught_by: Callable[[Candidate, Sequence[Mutant]], list[Mutant] | None]
    is_sound: Callable[[Candidate], bool]
    deadline: Deadline  # past it, the inputs stay as they are

    def minimized(self, found: list[Witness], worst: dict[Mutant, float]) -> list[Witness]:
        """Return the witnesses of which some form is sound.

        `worst` is the most by which each mutant was seen to be past the tolerance.
        """
        self._shrink(found, worst)
        found = [witness for witness in found if self.is_sound(witness.candidate)]
        return found if self.deadline.is_past else self._without_redundant(found)

    def _shrink(self, found: list[Witness], worst: dict[Mutant, float]) -> None:
        """The unmutated C stands in for the reference, which is asked about the outcome."""
        halfway = self.deadline.share(0.5)

        def choose(offers: dict[int, list[Candidate]]) -> dict[int, Candidate]:
            offers = {
                key: [candidate for candidate in some if self._peak(candidate) >= least_peak[key]]
                for key, some in offers.items()
            }
            if halfway.is_past or not any(offers.values()):
                return {}
            corpus = Corpus.of(self.runner, list(chain.from_iterable(offers.values())))
            places = {candidate: number for number, candidate in enumerate(corpus.candidates)}
            usable = {key: [places[c] for c in some if c in places] for key, some in offers.items()}
            wanted = {
                mutant: fork_server.requests(cases, is_fresh=self.runner.is_stateful)
                for key, cases in usable.items()
                for mutant in found[key].mutants
            }
            holds = np.ones(len(places), bool)
            with corpus.cases.case_file:
                for mutant, result in self.runner.run_cases(corpus.cases, wanted):
                    least = CLEARLY if worst[mutant] > CLEARLY else 1
                    holds[result.requests["case"]] &= result.excess > least
            firsts = {key: [n for n in cases if holds[n]][:1] for key, cases in usable.items()}
            return {key: corpus.candidates[first[0]] for key, first in firsts.items() if first}

        starts = {key: witness.candidate for key, witness in enumerate(found)}
        ordinary = self.domain.spans[self.domain.main.name].levels()["usual"]
        least_peak = {key: min(self._peak(c), _LEAST_PEAK * ordinary) for key, c in starts.items()}
        for key, steps in shrinking.shrunk(starts, self.domain, choose).items():
            mutants = found[key].mutants
            simpler = takewhile(lambda _: not self.deadline.is_past, steps[:0:-1])
            sound = (step for step in simpler if self.caught_by(step, mutants) == mutants)
            found[key].candidate = next(sound, steps[0])

    def _without_redundant(self, found: list[Witness]) -> list[Witness]:
        """Shrinking may have brought one input to show all that another does."""
        if len(found) < 2:
            return found
        corpus = Corpus.of(self.runner, [witness.candidate for witness in found])
        mutants = [mutant for witness in found for mutant in witness.mutants]
        shows = dict(zip(mutants, excesses(self.runner, corpus, mutants) > CLEARLY, strict=True))
        columns, kept = {candidate: n for n, candidate in enumerate(corpus.candidates)}, list(found)
        for witness in reversed(found):
            others = [o for o in kept if o is not witness and o.candidate in columns]
            heirs: dict[Mutant, Witness] = {}
            for mutant, other in product(witness.mutants, others):
                if shows[mutant][columns[other.candidate]]:
                    heirs.setdefault(mutant, other)
            is_covered = heirs.keys() == set(witness.mutants)
            if is_covered and all(self.caught_by(o.candidate, [m]) for m, o in heirs.items()):
                for mutant, heir in heirs.items():
                    heir.mutants.append(mutant)
                kept.remove(witness)
        return kept

    def _peak(self, candidate: Candidate) -> float:
        port = self.domain.main
        values = candidate.inputs[port.name]
        return float(peak(values[~port.is_missing(values)].astype(np.float64)))
