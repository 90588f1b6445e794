"""Makes the inputs that show missed mutants simpler, and fewer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from golden_guard.analysis.hunting import CLEARLY
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import Bench
from golden_guard.analysis.proof.corpora import Pool, excesses
from golden_guard.analysis.search import shrinking
from golden_guard.analysis.search.candidates import Sketch, Wave
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.distance import peak
from golden_guard.native.forkserver import fork_server

_MOST_WIDENED = 8  # witnesses that are tried at full scale


@dataclass(eq=False)
class Witness:
    sketch: Sketch
    mutants: list[Mutant]


class Polisher:
    def __init__(
        self,
        bench: Bench,
        domain: Domain,
        shown_by: Callable[[Sketch, Sequence[Mutant]], list[Mutant] | None],
    ) -> None:
        """`shown_by` says which of some mutants would fail a scene of an input."""
        self._bench, self._domain, self._shown_by = bench, domain, shown_by

    def polished(self, found: list[Witness], worst: dict[Mutant, float]) -> list[Witness]:
        """`worst` is the most by which each mutant was seen to be past the tolerance."""
        self._shrink(found, worst)
        self._widen_one(found)
        return self._without_those_outdone(found)

    def _shrink(self, found: list[Witness], worst: dict[Mutant, float]) -> None:
        """The unmutated C stands in for the reference, which is asked about the outcome."""

        def choose(offers: dict[int, list[Sketch]]) -> dict[int, Sketch]:
            offers = {
                key: [s for s in some if self._loudness(s) >= quietest[key]]
                for key, some in offers.items()
            }
            if not any(offers.values()):
                return {}
            pool = Pool.of(self._bench, [sketch for some in offers.values() for sketch in some])
            places = {sketch: number for number, sketch in enumerate(pool.sketches)}
            usable = {key: [places[s] for s in some if s in places] for key, some in offers.items()}
            wanted = {
                mutant: fork_server.plays(cases, is_fresh=self._bench.is_stateful)
                for key, cases in usable.items()
                for mutant in found[key].mutants
            }
            holds = np.ones(len(places), bool)
            with pool.course.deck:
                for mutant, played in self._bench.play(pool.course, wanted):
                    least = CLEARLY if worst[mutant] > CLEARLY else 1
                    holds[played.plays["case"]] &= played.excess > least
            firsts = {key: [n for n in cases if holds[n]][:1] for key, cases in usable.items()}
            return {key: pool.sketches[first[0]] for key, first in firsts.items() if first}

        starts = {key: witness.sketch for key, witness in enumerate(found)}
        ordinary = self._domain.spans[self._domain.main.name].levels()["usual"]
        # A scene that is all but silent would catch little else.
        quietest = {key: min(self._loudness(s), ordinary / 20) for key, s in starts.items()}
        for key, steps in shrinking.shrunk(starts, self._domain, choose).items():
            mutants = found[key].mutants
            sound = (step for step in steps[:0:-1] if self._shown_by(step, mutants) == mutants)
            found[key].sketch = next(sound, steps[0])

    def _widen_one(self, found: list[Witness]) -> None:
        """A swing from rail to rail is as simple as any, and shows overflows that no mutant has."""
        port = self._domain.main
        span = self._domain.spans[port.name]
        for witness in found[:_MOST_WIDENED] if port.shape and not span.is_open else ():
            sizes, waves = witness.sketch.sizes, witness.sketch.waves
            old = waves[port.name]
            gaps = tuple(edit for edit in old.edits if edit.to is None)
            if old.kind == "constant" and gaps == old.edits:
                continue  # it is simpler as it is
            wave = Wave("alternate", (span.high, span.low), 0, gaps, self._domain.time_axis(port))
            wide = self._domain.sketch(sizes, {**waves, port.name: wave})
            if wide and self._shown_by(wide, witness.mutants) == witness.mutants:
                witness.sketch = wide
                return

    def _without_those_outdone(self, found: list[Witness]) -> list[Witness]:
        """Shrinking may have brought one input to show all that another does."""
        if len(found) < 2:
            return found
        pool = Pool.of(self._bench, [witness.sketch for witness in found])
        mutants = [mutant for witness in found for mutant in witness.mutants]
        shows = dict(zip(mutants, excesses(self._bench, pool, mutants) > CLEARLY, strict=True))
        columns, kept = {sketch: n for n, sketch in enumerate(pool.sketches)}, list(found)
        for witness in reversed(found):
            others = [other for other in kept if other is not witness and other.sketch in columns]
            heirs = {
                mutant: next((o for o in others if shows[mutant][columns[o.sketch]]), None)
                for mutant in witness.mutants
            }
            if all(heirs.values()) and all(
                o and self._shown_by(o.sketch, [m]) for m, o in heirs.items()
            ):
                for mutant, heir in heirs.items():
                    assert heir
                    heir.mutants.append(mutant)
                kept.remove(witness)
        return kept

    def _loudness(self, sketch: Sketch) -> float:
        values = sketch.inputs[(port := self._domain.main).name]
        return float(peak(values[~port.is_missing(values)].astype(np.float64)))
