"""Merging a workflow's legs: which results count, which are lost, and how shards are joined."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from golden_guard.results.measures import Proof
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.support.findings import Build, Finding, Kind
from golden_guard.support.groups import grouped


def latest(results: Sequence[Result]) -> list[Result]:
    """Return the results, in their order, less those that a later attempt replaces."""
    by_step = grouped(results, lambda result: result.step)
    standing: dict[str, list[Result]] = {}
    for step in sorted(filter(None, by_step), key=lambda step: step.attempt):
        # Jobs that cannot be told apart share an id. Where only some of them ran again, a failure
        # is the last to go, since its job may not be among them.
        earlier = sorted(standing.get(step.id, []), key=lambda result: result.needs_review)
        standing[step.id] = earlier[len(by_step[step]) :] + by_step[step]
    kept = {id(result) for of_one_step in standing.values() for result in of_one_step}
    return [result for result in results if result.step is None or id(result) in kept]


def lost(results: Sequence[Result], expected: Sequence[str]) -> list[str]:
    """Return the legs that left no result: by name where that is known, and else by number."""
    names = [result.name for result in results]
    named = [name for name in expected if not any(f"/{n}".endswith(f"/{name}") for n in names)]
    arrived = [result.matrix for result in results if result.matrix]
    shortfall = {}
    for (job, legs), of_job in grouped(arrived, lambda each: (each.job, each.legs)).items():
        # A leg may use the Action in several steps, and then it must have got through them all.
        steps = list(Counter(each.leg for each in of_job).values())
        if (complete := steps.count(max(steps))) < legs:
            shortfall[job, legs] = legs - complete
    # A guess at the names stands unless the runner's count is against it.
    guessed = named + _gaps(names, [name for name in expected if name not in (*named, *names)])
    if any(not each.legs for each in arrived) or len(guessed) == sum(shortfall.values()):
        named = guessed
    return named or [f"{n} of the {legs} legs of {job}" for (job, legs), n in shortfall.items()]


def _gaps(names: Sequence[str], endings: Sequence[str]) -> list[str]:
    """In a matrix of os by cc, return each expected cc that is absent on an os with results."""
    starts = {n.removesuffix(end): None for n in names for end in endings if n.endswith(f"/{end}")}
    return [start + end for start in starts for end in endings if start + end not in names]


def named_apart(results: Sequence[Result]) -> list[Result]:
    """Number the legs that share a name and a build, which would get each other's findings."""
    legs: list[Result] = []
    seen: set[Build] = set()
    for result in results:
        own = {(run.twin, run.toolchain) for run in result.runs if run.leg is None}
        names = (f"{result.name} ({n})" if n > 1 else result.name for n in count(1))
        name = next(name for name in names if seen.isdisjoint((*build, name) for build in own))
        legs.append(replace(result, name=name).as_leg())
        seen.update(run.build for run in legs[-1].runs)
    return legs


def with_shards_joined(result: Result) -> Result:
    """Join the proofs of shards into one, and add a finding where shards are missing."""
    groups = grouped(result.proofs, lambda p: (p.twin, p.toolchain, p.fingerprint, p.shard_count))
    proofs = tuple(map(_one_proof, groups.values()))
    lost = [_incomplete(proof, proofs) for proof in proofs if not proof.is_whole]
    return replace(result, proofs=proofs, findings=(*result.findings, *lost))


def _one_proof(proofs: Sequence[Proof]) -> Proof:
    parts: list[Proof] = []
    for proof in proofs:
        # A matrix over something else may run a shard twice.
        if all(set(proof.shards).isdisjoint(part.shards) for part in parts):
            parts.append(proof)
    survivors = (survivor for part in parts for survivor in part.survivors)
    needed = {name for part in parts for name in part.needed}
    return replace(
        parts[0],
        shards=tuple(sorted({number for part in parts for number in part.shards})),
        caught=sum(part.caught for part in parts),
        survivors=tuple(sorted(survivors, key=lambda survivor: (survivor.file, survivor.line))),
        not_compiled=sum(part.not_compiled for part in parts),
        compiled_singly=sum(part.compiled_singly for part in parts),
        needed=tuple(name for name in parts[0].scenes if name in needed),
    )


def _incomplete(proof: Proof, proofs: Sequence[Proof]) -> Finding:
    fact = f"`prove` has results from only {len(proof.shards)} of its {proof.shard_count:,} shards"
    fact += f" ({words.listed(map(str, proof.shards))})."
    if any(other.twin == proof.twin for other in proofs if other is not proof):
        hint = "Shards must share their commit, toolchain and N."
        return Finding(Kind.COULD_NOT_CHECK, fact, hint, twin=proof.twin, code="shards-differ")
    hint = "See the others' logs."
    return Finding(Kind.COULD_NOT_CHECK, fact, hint, twin=proof.twin, code="shard-missing")
