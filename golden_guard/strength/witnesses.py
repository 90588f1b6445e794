"""The fewest and simplest inputs that show the survivors for the bugs that they are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from golden_guard import progress
from golden_guard.native import rig
from golden_guard.native.deck import Deck
from golden_guard.native.rig import Played
from golden_guard.strength.answers import answered
from golden_guard.strength.bench import Bench, Course
from golden_guard.strength.hunting import CLEARLY, Hunter
from golden_guard.strength.mutation.mutant import Mutant
from golden_guard.strength.pool import Pool
from golden_guard.strength.search import shrinking
from golden_guard.strength.search.domain import Domain
from golden_guard.strength.search.sketch import Sketch, Wave
from golden_guard.twin.closeness import peak
from golden_guard.twin.dtypes import Array
from golden_guard.vectors.model import Golden

_MOST_WIDENED = 8  # witnesses that are tried at full scale
_STRIKES = 3  # a mutant that reads stray memory may never fail the same way twice


@dataclass(eq=False)
class Witness:
    sketch: Sketch
    mutants: list[Mutant]


def excesses(bench: Bench, pool: Pool, mutants: Sequence[Mutant]) -> Array:
    """By mutant and input: the worst difference from the unmutated C, over the tolerance."""
    table = np.zeros((len(mutants), len(pool.sketches)))
    rows = {mutant: row for row, mutant in enumerate(mutants)}
    wanted = {
        mutant: rig.plays(
            bench.reaching(mutant, pool.course), is_fresh=bench.is_stateful, enough=50
        )
        for mutant in mutants
    }
    for mutant, played in bench.play(pool.course, wanted, "searching inputs for survivors"):
        table[rows[mutant], played.plays["case"]] = played.excess
    return table


class Finder:
    def __init__(self, bench: Bench, domain: Domain, hunter: Hunter | None) -> None:
        """With no hunter, because there is no reference, the properties alone judge an input."""
        self._bench, self._domain, self._hunter = bench, domain, hunter
        self._disputed: set[Sketch] = set()  # the unmutated C and the Python differ on them

    def witnesses(self, pool: Pool, mutants: Sequence[Mutant], table: Array) -> list[Witness]:
        order = sorted(range(len(pool.sketches)), key=lambda n: _cost(pool.sketches[n]))
        sketches, table = [pool.sketches[n] for n in order], table[:, order]
        with progress.working("choosing the inputs that show them"):
            found = self._cover(sketches, list(mutants), table.copy())
            shown = {mutant for witness in found for mutant in witness.mutants}
            self._shrink(found := _fewest(found), dict(zip(mutants, table.max(1), strict=True)))
            self._widen_one(found)
            found = self._without_those_outdone(found)
        for sketch in (sketch for sketch in sketches if sketch in self._disputed):
            hit = compress(mutants, table[:, sketches.index(sketch)] > 1)
            if new := [mutant for mutant in hit if mutant not in shown]:
                shown.update(new)
                found.append(Witness(sketch, new))
        return found

    def _cover(self, sketches: list[Sketch], mutants: list[Mutant], table: Array) -> list[Witness]:
        """Each witness lists all that it shows, even what an earlier one shows too."""
        found, is_open, strikes = [], np.ones(len(mutants), bool), Counter[int]()
        while np.any(table[is_open] > 1):
            hits = table > np.where(np.any(table > CLEARLY, axis=1), CLEARLY, 1)[:, None]
            column = int(np.argmax(hits[is_open].sum(axis=0)))
            rows = np.flatnonzero(hits[:, column]).tolist()
            shown = self._shown_by(sketches[column], [mutants[row] for row in rows])
            table[:, column] = 0
            for row in rows if shown is not None else ():
                strikes[row] += 1
                is_open[row] &= mutants[row] not in (shown or ()) and strikes[row] < _STRIKES
            found += [Witness(sketches[column], shown)] if shown else []
        return found

    def _shown_by(self, sketch: Sketch, mutants: Sequence[Mutant]) -> list[Mutant] | None:
        """Those that would fail a scene of it. None: it makes no sound scene."""
        bench = self._bench
        if not (sound := self._as_a_scene(sketch)):
            return None
        case, watched = sound
        # Twice, since state that is wrongly kept shows only on a later call.
        wanted = dict.fromkeys(mutants, rig.plays([0] if bench.is_stateful else [0, 0], enough=1))
        with Deck(bench.table, [case]) as deck:
            played = dict(bench.play(Course.of(deck, [(watched, 0)]), wanted))
        return [mutant for mutant in mutants if played[mutant].excess.max() > 1]

    def _as_a_scene(self, sketch: Sketch) -> tuple[Golden, Played] | None:
        """And how the unmutated C, which must pass it, ran on it."""
        hunter, unknown = self._hunter, Golden("", "", sketch.sizes, sketch.inputs, {})
        case = hunter.oracle.golden(sketch) if hunter else unknown
        if not case or (hunter and not self._bench.table.has_room_for(case)):
            return None
        watched = self._bench.watch([case])
        if watched.excess[0] > 1:
            self._disputed.update([sketch] if hunter and hunter.consider([sketch]) else [])
            return None
        if not hunter:
            return next(((own, watched) for _, own in answered(watched)), None)
        return None if hunter.oracle.is_fragile(case) else (case, watched)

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
                mutant: rig.plays(cases, is_fresh=self._bench.is_stateful)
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


def _cost(sketch: Sketch) -> tuple[float, ...]:
    return shrinking.cost(sketch.sizes, sketch.waves)
