"""What `prove` and `hunt` found, in the words that all views share."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from golden_guard.results.measures import Hunt, MutantOutcome, Proof, Survivor
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.support.findings import Finding, Kind

LEAST_SHARE = 0.01  # of the tolerance


def build(measure: Proof | Hunt) -> str:
    is_plain = measure.toolchain in ("cc", measure.compiler, measure.compiler.partition(" ")[0])
    return measure.compiler if is_plain else f"{measure.compiler} ({measure.toolchain})"


def holes(result: Result, twin: str) -> dict[str, list[Finding]]:
    """The missed mutants, by the input that shows them. Legs that agree are told once."""
    found: dict[str, list[Finding]] = {}
    seen = set()
    for f in (f for f in result.findings if f.kind is Kind.MISSED_MUTANT and f.twin == twin):
        if (f.file, f.line, f.message) not in seen:
            seen.add((f.file, f.line, f.message))
            found.setdefault(f.input, []).append(f)
    return found


def change(finding: Finding) -> str:
    return finding.message.partition("`")[2].rpartition("`")[0]


def summary(proof: Proof) -> str:
    counts = {fate: len(proof.with_fate(fate)) for fate in MutantOutcome}
    hidden_by = "within tolerance" if proof.has_reference else "that no property sees"
    searched = words.count(proof.inputs, "input")
    parts = [
        f"{proof.caught:,} caught",
        f"{counts[MutantOutcome.MISSED]:,} missed",
        f"{counts[MutantOutcome.WITHIN_TOLERANCE]:,} {hidden_by}",
        f"{counts[MutantOutcome.NO_DIFFERENCE]:,} with no difference after {searched}",
        *[f"{counts[MutantOutcome.WAIVED]:,} waived"] * bool(counts[MutantOutcome.WAIVED]),
    ]
    shards = f" in shard {words.listed(map(str, proof.shards))} of {proof.shard_count}"
    return (
        f"{words.count(proof.total, 'mutant')}{shards * (not proof.is_whole)}: {', '.join(parts)}"
    )


def remarks(proof: Proof) -> Iterator[str]:
    for lines in proof.unreached:
        yield f"No scene reaches {lines.file}:{_ranges(lines.lines)}."
    if proof.uncalled:
        yield f"Never called, so not mutated: {words.listed(proof.uncalled)}."
    spare = [name for name in proof.scenes if name not in proof.needed]
    if spare and proof.is_whole:
        names = words.listed(spare, most=8)
        yield f"Any one of these could go, as it catches nothing that others do not: {names}."
    if doubtful := sum(survivor.is_doubtful for survivor in proof.survivors):
        yield (
            f"{words.count(doubtful, 'mutant')} went past the tolerance only in a way that no scene"
            " can hold: on an ill-conditioned input, on one that the reference rejects, or by luck"
            " with stray memory, which `--cc gcc+sanitize` would catch."
        )
    if proof.not_compiled:
        yield f"Not counted: {words.count(proof.not_compiled, 'mutant')} that did not compile."


def hunted(hunt: Hunt, differences: int) -> str:
    parts = [
        f"{words.count(hunt.inputs, 'input')} tried",
        words.count(differences, "real difference"),
    ]
    parts += [f"{hunt.ill_conditioned:,} ill-conditioned"] * bool(hunt.ill_conditioned)
    parts += [f"{hunt.known:,} like a known difference"] * bool(hunt.known)
    return ", ".join(parts)


def hidden(proof: Proof) -> list[tuple[str, Survivor]]:
    """Those within the tolerance that are more than rounding, with their shares."""
    some = (s for s in proof.with_fate(MutantOutcome.WITHIN_TOLERANCE) if s.used >= LEAST_SHARE)
    return [(f"{math.floor(100 * s.used)}%", s) for s in sorted(some, key=lambda s: -s.used)]


def _ranges(lines: Sequence[int]) -> str:
    runs = (list(run) for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]))
    spans = (str(run[0][1]) + f"-{run[-1][1]}" * (len(run) > 1) for run in runs)
    return words.listed(spans, most=30)
