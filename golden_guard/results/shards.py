"""Joins the proofs of shards into one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from golden_guard.results.measures import Proof
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.support.findings import Finding, Kind


def joined(result: Result) -> Result:
    groups: dict[tuple[str, str, str, int], list[Proof]] = {}
    for proof in result.proofs:
        same = groups.setdefault(
            (proof.twin, proof.toolchain, proof.fingerprint, proof.shard_count), []
        )
        # A matrix over something else may run a shard twice.
        same += [proof] * all(set(proof.shards).isdisjoint(other.shards) for other in same)
    proofs = tuple(map(_one, groups.values()))
    return replace(result, proofs=proofs, findings=(*result.findings, *_lost(proofs)))


def _one(parts: Sequence[Proof]) -> Proof:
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


def _lost(proofs: Sequence[Proof]) -> Iterator[Finding]:
    for proof in (proof for proof in proofs if not proof.is_whole):
        fact = (
            f"`prove` has results from only {len(proof.shards)} of its {proof.shard_count:,} shards"
        )
        fact += f" ({words.listed(map(str, proof.shards))})."
        is_split = sum(other.twin == proof.twin for other in proofs) > 1
        hint = (
            "Shards must share their commit, toolchain and N."
            if is_split
            else "See the others' logs."
        )
        yield Finding(Kind.COULD_NOT_CHECK, fact, hint, twin=proof.twin)
