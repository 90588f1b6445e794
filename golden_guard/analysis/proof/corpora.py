"""Made-up inputs, with what the unmutated C gives for each: what survivors are held to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, islice

import numpy as np

from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.mutant_runner import Bench, Course
from golden_guard.analysis.proof import boundaries
from golden_guard.analysis.proof.answers import answered
from golden_guard.analysis.search import generate
from golden_guard.analysis.search.candidates import Sketch
from golden_guard.analysis.search.domain import Domain
from golden_guard.model.dtypes import Array
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.case_files import Deck
from golden_guard.native.forkserver.fork_server import Played
from golden_guard.vectors.model import Golden

FEWEST_INPUTS, MOST_INPUTS = 100, 500
_WORK = 20_000_000  # turns of a loop, on all the inputs together
_SAMPLE = 8


@dataclass(frozen=True)
class Pool:
    sketches: list[Sketch]
    course: Course
    failed: list[Sketch]  # on which the unmutated C crashed, hung or wrote where it may not

    @classmethod
    def invented(cls, bench: Bench, domain: Domain, count: int | None) -> Pool:
        """With no count, as many as the work that each takes allows."""
        stream = generate.sketches(domain)
        first = list(islice(stream, min(_SAMPLE, count or _SAMPLE)))
        if count is None and first:
            sizes = [sum(values.size for values in sketch.inputs.values()) for sketch in first]
            turns = bench.watch(list(map(_watched, first))).results["turns"]
            # A property's calls cost more than their loops show.
            work = max(np.mean(turns) * (30 if bench.has_properties else 1), 10 * np.mean(sizes), 1)
            count = int(np.clip(_WORK / work, FEWEST_INPUTS, MOST_INPUTS)) // 100 * 100
        sketches = [*first, *islice(stream, (count or 0) - len(first))]
        watched = bench.watch(list(map(_watched, sketches)))
        starts = dict(reversed([*zip(_ways(watched), sketches, strict=True)]))
        # Those that reach the most come first.
        starts = dict(sorted(starts.items(), key=lambda item: -sum(item[0][0])))
        near = boundaries.around(starts, domain, lambda s: _ways(bench.watch([*map(_watched, s)])))
        more = list(islice({sketch.body: sketch for sketch in near}.values(), count))
        return cls._of(bench, [(sketches, watched), (more, bench.watch([*map(_watched, more)]))])

    @classmethod
    def of(cls, bench: Bench, sketches: Sequence[Sketch]) -> Pool:
        return cls._of(bench, [(sketches, bench.watch([*map(_watched, sketches)]))])

    @classmethod
    def _of(cls, bench: Bench, parts: Sequence[tuple[Sequence[Sketch], Played]]) -> Pool:
        usable, failed = [], list[Sketch]()
        for sketches, watched in parts:
            usable += [(sketches[n], case, (watched, n)) for n, case in answered(watched)]
            is_broken = (watched.results["state"] != fork_server.DONE) | (
                watched.results["stray"] > 0
            )
            failed += compress(sketches, is_broken)
        deck = Deck(bench.table, [case for _, case, _ in usable])
        return cls(
            [s for s, _, _ in usable], Course.of(deck, [seen for *_, seen in usable]), failed
        )


def excesses(bench: Bench, pool: Pool, mutants: Sequence[Mutant]) -> Array:
    """By mutant and input: the worst difference from the unmutated C, over the tolerance."""
    table = np.zeros((len(mutants), len(pool.sketches)))
    rows = {mutant: row for row, mutant in enumerate(mutants)}
    wanted = {
        mutant: fork_server.plays(
            bench.reaching(mutant, pool.course), is_fresh=bench.is_stateful, enough=50
        )
        for mutant in mutants
    }
    for mutant, played in bench.play(pool.course, wanted, "searching inputs for survivors"):
        table[rows[mutant], played.plays["case"]] = played.excess
    return table


def _watched(sketch: Sketch) -> Golden:
    return Golden("", "", sketch.sizes, sketch.inputs, {})


def _ways(watched: Played) -> list[tuple[bytes, int]]:
    """The sites that each reached, and how often its loops turned."""
    turns = watched.results["turns"].tolist()
    return [(watched.reached(number).tobytes(), count) for number, count in enumerate(turns)]
