"""Makes the inputs that show missed mutants simpler, and fewer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from golden_guard.analysis.hunting import CLEARLY
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import MutantRunner
from golden_guard.analysis.proof.corpora import Corpus, excesses
from golden_guard.analysis.search import shrinking
from golden_guard.analysis.search.candidates import Candidate, Wave
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.distance import peak
from golden_guard.native.forkserver import fork_server

_MOST_WIDENED = 8  # witnesses that are tried at full scale


@dataclass(eq=False)
class Witness:
    candidate: Candidate
    mutants: list[Mutant]


class Minimizer:
    def __init__(
        self,
        runner: MutantRunner,
        domain: Domain,
        shown_by: Callable[[Candidate, Sequence[Mutant]], list[Mutant] | None],
    ) -> None:
        """`shown_by` says which of some mutants would fail a scene of an input."""
        self._runner, self._domain, self._shown_by = runner, domain, shown_by

    def minimized(self, found: list[Witness], worst: dict[Mutant, float]) -> list[Witness]:
        """`worst` is the most by which each mutant was seen to be past the tolerance."""
        self._shrink(found, worst)
        self._widen_one(found)
        return self._without_those_outdone(found)

    def _shrink(self, found: list[Witness], worst: dict[Mutant, float]) -> None:
        """The unmutated C stands in for the reference, which is asked about the outcome."""

        def choose(offers: dict[int, list[Candidate]]) -> dict[int, Candidate]:
            offers = {
                key: [s for s in some if self._loudness(s) >= quietest[key]]
                for key, some in offers.items()
            }
            if not any(offers.values()):
                return {}
            corpus = Corpus.of(
                self._runner, [candidate for some in offers.values() for candidate in some]
            )
            places = {candidate: number for number, candidate in enumerate(corpus.candidates)}
            usable = {key: [places[s] for s in some if s in places] for key, some in offers.items()}
            wanted = {
                mutant: fork_server.requests(cases, is_fresh=self._runner.is_stateful)
                for key, cases in usable.items()
                for mutant in found[key].mutants
            }
            holds = np.ones(len(places), bool)
            with corpus.course.case_file:
                for mutant, batch_result in self._runner.run_cases(corpus.course, wanted):
                    least = CLEARLY if worst[mutant] > CLEARLY else 1
                    holds[batch_result.requests["case"]] &= batch_result.excess > least
            firsts = {key: [n for n in cases if holds[n]][:1] for key, cases in usable.items()}
            return {key: corpus.candidates[first[0]] for key, first in firsts.items() if first}

        starts = {key: witness.candidate for key, witness in enumerate(found)}
        ordinary = self._domain.spans[self._domain.main.name].levels()["usual"]
        # A scene that is all but silent would catch little else.
        quietest = {key: min(self._loudness(s), ordinary / 20) for key, s in starts.items()}
        for key, steps in shrinking.shrunk(starts, self._domain, choose).items():
            mutants = found[key].mutants
            sound = (step for step in steps[:0:-1] if self._shown_by(step, mutants) == mutants)
            found[key].candidate = next(sound, steps[0])

    def _widen_one(self, found: list[Witness]) -> None:
        """A swing from rail to rail is as simple as any, and shows overflows that no mutant has."""
        port = self._domain.main
        span = self._domain.spans[port.name]
        for witness in found[:_MOST_WIDENED] if port.shape and not span.is_open else ():
            sizes, waves = witness.candidate.sizes, witness.candidate.waves
            old = waves[port.name]
            gaps = tuple(edit for edit in old.edits if edit.to is None)
            if old.kind == "constant" and gaps == old.edits:
                continue  # it is simpler as it is
            wave = Wave("alternate", (span.high, span.low), 0, gaps, self._domain.time_axis(port))
            wide = self._domain.candidate(sizes, {**waves, port.name: wave})
            if wide and self._shown_by(wide, witness.mutants) == witness.mutants:
                witness.candidate = wide
                return

    def _without_those_outdone(self, found: list[Witness]) -> list[Witness]:
        """Shrinking may have brought one input to show all that another does."""
        if len(found) < 2:
            return found
        corpus = Corpus.of(self._runner, [witness.candidate for witness in found])
        mutants = [mutant for witness in found for mutant in witness.mutants]
        shows = dict(zip(mutants, excesses(self._runner, corpus, mutants) > CLEARLY, strict=True))
        columns, kept = {candidate: n for n, candidate in enumerate(corpus.candidates)}, list(found)
        for witness in reversed(found):
            others = [
                other for other in kept if other is not witness and other.candidate in columns
            ]
            heirs = {
                mutant: next((o for o in others if shows[mutant][columns[o.candidate]]), None)
                for mutant in witness.mutants
            }
            if all(heirs.values()) and all(
                o and self._shown_by(o.candidate, [m]) for m, o in heirs.items()
            ):
                for mutant, heir in heirs.items():
                    assert heir
                    heir.mutants.append(mutant)
                kept.remove(witness)
        return kept

    def _loudness(self, candidate: Candidate) -> float:
        values = candidate.inputs[(port := self._domain.main).name]
        return float(peak(values[~port.is_missing(values)].astype(np.float64)))
