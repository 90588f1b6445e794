"""The fewest inputs that show the survivors for the bugs that they are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from golden_guard.analysis.hunting import CLEARLY, Hunter
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import Bench, Course
from golden_guard.analysis.proof.answers import answered
from golden_guard.analysis.proof.corpora import Pool
from golden_guard.analysis.proof.minimize import Polisher, Witness
from golden_guard.analysis.search import shrinking
from golden_guard.analysis.search.candidates import Sketch
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.dtypes import Array
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.case_files import Deck
from golden_guard.native.forkserver.fork_server import Played
from golden_guard.support import progress
from golden_guard.vectors.model import Golden

_STRIKES = 3  # a mutant that reads stray memory may never fail the same way twice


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
            worst = dict(zip(mutants, table.max(1), strict=True))
            found = Polisher(self._bench, self._domain, self._shown_by).polished(
                _fewest(found), worst
            )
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
        wanted = dict.fromkeys(
            mutants, fork_server.plays([0] if bench.is_stateful else [0, 0], enough=1)
        )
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
