"""Finds which mutants are caught, missed, within the tolerance, or make no difference."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.hunting import Hunter
from golden_guard.analysis.mutation.mutant import Mutant, MutatedFunction
from golden_guard.analysis.mutation.mutant_runner import MutantRunner
from golden_guard.analysis.proof import auto_excess, catching, corpora, witnesses
from golden_guard.analysis.proof.corpora import Corpus, excesses
from golden_guard.analysis.proof.waivers import Waivers
from golden_guard.analysis.search.aims import NewScene
from golden_guard.analysis.search.candidates import Candidate
from golden_guard.model.dtypes import Array
from golden_guard.results.measures import Lines, MutantOutcome, Proof, Survivor
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind, Place
from golden_guard.support.frozen import frozen
from golden_guard.support.workers import result_of

_MOST_FAILED = 8  # of the inputs on which the unmutated C crashes, that are looked into
_CLOSE = "`prove --save FILE` adds scenes that catch what was missed. Or waive it, with a reason."


class Shard(NamedTuple):
    number: int = 1
    of: int = 1


@frozen
class Proved:
    proof: Proof
    findings: list[Finding]
    scenes: list[NewScene]  # to save


def prove(context: AnalysisContext, shard: Shard, inputs: int | None, saves: bool) -> Proved:
    """`saves` asks for the aimed scenes too, which catch mistakes that no mutant is."""
    every = context.listing.mutants
    waivers = Waivers(context.c.waivers, every, context.layout)
    if unmatched := list(waivers.unmatched()):
        raise FindingsError(*unmatched)
    share = _share(every, shard)
    # The mutants are compiled and meet the scenes, while the inputs are made up.
    workers = context.builder.workers
    compiled = partial(result_of, workers.beside(context.runner, share))
    trying = workers.beside(lambda: _tried(compiled(), share, _uncalled(compiled())))
    candidates = corpora.generated(context, inputs, compiled)
    runner = compiled()
    corpus = Corpus.around(runner, candidates, context.domain)
    uncalled = _uncalled(runner, corpus)
    if all(mutant.function in uncalled for mutant in every):
        raise context.no_mutants("`c.call` reaches none of the code that may be mutated.")
    called = [mutant for mutant in share if mutant.function not in uncalled]
    tried = result_of(trying)
    # The corpus may call functions that no scene does.
    late = [function for function in _uncalled(runner) if function not in uncalled]
    tried |= _tried(runner, [mutant for mutant in called if mutant.function in late], ())
    mutants = [mutant for mutant in called if mutant in tried]
    catches = {mutant: scenes for mutant, scenes in tried.items() if scenes is not None}
    if called and not mutants and shard.of == 1:
        raise context.no_mutants("none of them compiles.")
    survivors = [mutant for mutant in mutants if mutant not in catches]
    suspects = [mutant for mutant in survivors if mutant not in waivers.reasons]
    if suspects and not corpus.candidates:
        fact = "the C accepts none of the generated inputs, so survivors cannot be sorted."
        hint = "Declare each input's `range`."
        raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, hint, code="no-input-accepted"))
    searching = workers.beside(excesses, runner, corpus, suspects)
    hunter = None
    if context.vectors.interface.has_reference:
        hunter = Hunter(
            runner.server, runner.case_layout, context.vectors, context.domain, context.oracle
        )
        hunter.consider(corpus.failed[:_MOST_FAILED])
    table = result_of(searching)
    finder = witnesses.WitnessFinder(runner, context.domain, hunter, context.deadline)
    found = finder.witnesses(corpus, suspects, table) if suspects else []
    if suspects and hunter and runner.has_auto:
        shown = {mutant for witness in found for mutant in witness.mutants}
        table[[mutant in shown for mutant in suspects]] = 0
        table = auto_excess.measured(
            runner, hunter.oracle, corpus, suspects, table, finder.is_sound
        )
        if np.any(table > 1):
            found += finder.witnesses(corpus, suspects, table)
    saved = [NewScene(witness.candidate, catches_of(witness.mutants)) for witness in found]
    if saves:
        known = [*runner.scenes.case_file.cases, *(s.candidate.case for s in saved)]
        accepted = [scene for scene in known if not scene.refuses]
        saved += context.aims.lacking(accepted, finder.is_sound)
    witness_of = {mutant: witness.candidate for witness in found for mutant in witness.mutants}
    rows = dict(zip(suspects, table, strict=True))
    scenes = [case.name for case in runner.scenes.case_file.cases]
    needed = sorted({by[0] for by in catches.values() if len(by) == 1})
    proof = Proof(
        twin=context.name,
        toolchain=context.toolchain.name,
        compiler=context.toolchain.compiler,
        fingerprint=_fingerprint(every, context.vectors_id),
        shards=(shard.number,),
        shard_count=shard.of,
        files=tuple(dict.fromkeys(display_path(mutant.source.path) for mutant in every)),
        caught=len(catches),
        survivors=tuple(_survivor(m, m in witness_of, rows.get(m), waivers) for m in survivors),
        not_compiled=len(called) - len(mutants),
        compiled_singly=runner.singles,
        inputs=len(corpus.candidates),
        unreached=tuple(_unreached([f for f in runner.functions if f not in uncalled], runner)),
        uncalled=tuple(dict.fromkeys(function.name for function in uncalled)),
        scenes=tuple(scenes),
        needed=tuple(scenes[number] for number in needed),
        has_reference=hunter is not None,
    )
    findings = [
        *waivers.needless(set(share), set(survivors)),
        *(finding for _, finding in (hunter.found if hunter else ())),
        *(_missed(mutant, witness_of[mutant]) for mutant in survivors if mutant in witness_of),
    ]
    return Proved(proof, findings, [*saved, *(hunter.scenes if hunter else ())])


def _share(mutants: Sequence[Mutant], shard: Shard) -> list[Mutant]:
    """Return a shard's mutants. All those that one waiver names are in the same shard."""
    turns: dict[tuple[object, str, str], int] = {}
    for mutant in mutants:
        turns.setdefault((mutant.source, mutant.line_text, mutant.change), len(turns))
    places = (turns[m.source, m.line_text, m.change] % shard.of + 1 for m in mutants)
    return [mutant for mutant, place in zip(mutants, places, strict=True) if place == shard.number]


def _tried(
    runner: MutantRunner, mutants: Sequence[Mutant], uncalled: Sequence[MutatedFunction]
) -> dict[Mutant, list[int] | None]:
    """Return the called mutants that compile, each with the scenes that catch it, or with None."""
    runnable = runner.runnable([mutant for mutant in mutants if mutant.function not in uncalled])
    catches = catching.catches(runner, runnable) if runnable else {}
    return {mutant: catches.get(mutant) for mutant in runnable}


def _uncalled(runner: MutantRunner, corpus: Corpus | None = None) -> list[MutatedFunction]:
    """Return the functions that neither a scene nor an input of the corpus calls."""
    reached = np.asarray(runner.scenes.reached.any(axis=0))
    if corpus:
        reached = reached | corpus.cases.reached.any(axis=0)
    return [function for function in runner.functions if not reached[function.sites[0].number]]


def _unreached(functions: Sequence[MutatedFunction], runner: MutantRunner) -> Iterator[Lines]:
    reached, lines = np.asarray(runner.scenes.reached.any(axis=0)), dict[str, set[int]]()
    for function in functions:
        code, source = function.source.code, function.source
        sites = (s for s in function.sites if not reached[s.number] and code[s.start] != "{")
        lines.setdefault(display_path(source.path), set()).update(
            source.line_at(s.start) for s in sites
        )
    return (Lines(file, tuple(sorted(numbers))) for file, numbers in lines.items() if numbers)


def _survivor(mutant: Mutant, is_missed: bool, excess: Array | None, waivers: Waivers) -> Survivor:
    """`excess` is the mutant's on each input of the corpus. A waived mutant has none."""
    file = display_path(mutant.source.path)
    survivor = partial(
        Survivor, file=file, line=mutant.line, line_text=mutant.line_text, change=mutant.change
    )
    if excess is None:
        return survivor(MutantOutcome.WAIVED, because=waivers.reasons[mutant])
    if is_missed:
        return survivor(MutantOutcome.MISSED)
    used = float(excess[excess <= 1].max(initial=0))
    outcome = MutantOutcome.WITHIN_TOLERANCE if used else MutantOutcome.NO_DIFFERENCE
    return survivor(outcome, used=used, is_doubtful=bool(excess.max(initial=0) > 1))


def _missed(mutant: Mutant, candidate: Candidate) -> Finding:
    place = Place(display_path(mutant.source.path), mutant.line)
    fact = f"no scene catches `{mutant.change}`."
    finding = place.finding(fact, _CLOSE, Kind.MISSED_MUTANT, code="mutant-missed")
    return replace(finding, input=candidate.body)


def catches_of(mutants: Sequence[Mutant]) -> str:
    first = min(mutants, key=lambda mutant: len(mutant.change))
    where = f"in {first.function.name if first.function else first.source.path.name}"
    more = f", and {words.count(len(mutants) - 1, 'more mutant')}" if len(mutants) > 1 else ""
    return f"{where}, `{first.change}`{more}"


def _fingerprint(mutants: Sequence[Mutant], vectors_id: str) -> str:
    """Return a hash that all the shards of one run share."""
    text = "\n".join([vectors_id, *(f"{m.line} {m.change}" for m in mutants)])
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
