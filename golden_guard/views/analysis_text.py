"""What `prove` and `hunt` found, in the words that all views share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from golden_guard.results.measures import Hunt, MutantOutcome, Proof, Survivor, tally
from golden_guard.results.result import Result, Run
from golden_guard.support import words
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.groups import grouped

LEAST_SHARE = 0.01  # of the tolerance: a mutant that uses less only changes the rounding


def build(measure: Proof | Hunt) -> str:
    return Run(measure.twin, measure.toolchain, measure.compiler, scenes=()).label


def missed_by_input(result: Result, twin: str) -> dict[str, list[Finding]]:
    """Return the missed mutants by the input that shows them, once for all legs that agree."""
    missed: dict[object, Finding] = {}
    for finding in result.findings:
        if finding.kind is Kind.MISSED_MUTANT and finding.twin == twin:
            missed.setdefault((finding.file, finding.line, finding.message), finding)
    return grouped(missed.values(), lambda finding: finding.input)


def change(finding: Finding) -> str:
    """Return a missed mutant's change, which a finding holds only in its message, in backticks."""
    return finding.message.partition("`")[2].rpartition("`")[0]


def summary(proof: Proof) -> str:
    counts = tally([proof])
    hidden_by = "within tolerance" if proof.has_reference else "that no property sees"
    searched = words.count(proof.inputs, "input")
    parts = [
        f"{proof.caught:,} caught",
        f"{counts['missed']:,} missed",
        f"{counts['within_tolerance']:,} {hidden_by}",
        f"{counts['no_difference']:,} with no difference after {searched}",
    ]
    if counts["waived"]:
        parts.append(f"{counts['waived']:,} waived")
    mutants = words.count(proof.total, "mutant")
    if not proof.is_whole:
        mutants += f" in shard {words.listed(map(str, proof.shards))} of {proof.shard_count}"
    return f"{mutants}: {', '.join(parts)}"


def remarks(proof: Proof) -> Iterator[str]:
    for lines in proof.unreached:
        yield f"No scene reaches {lines.file}:{_ranges(lines.lines)}."
    if proof.uncalled:
        yield f"Never called, so not mutated: {words.listed(proof.uncalled)}."
    spare = [name for name in proof.scenes if name not in proof.needed]
    if spare and proof.is_whole:
        names = words.listed(spare, most=8)
        yield f"Any one of these could go, as it catches nothing that others do not: {names}."
    if doubtful := len([survivor for survivor in proof.survivors if survivor.is_doubtful]):
        yield (
            f"{words.count(doubtful, 'mutant')} went past the tolerance only in a way that no scene"
            " can hold: on an ill-conditioned input, on one that the reference rejects, or by luck"
            " with stray memory, which `--cc gcc+sanitize` would catch."
        )
    if proof.not_compiled:
        yield f"Not counted: {words.count(proof.not_compiled, 'mutant')} that did not compile."


def hunted(hunt: Hunt, differences: int) -> str:
    text = (
        f"{words.count(hunt.inputs, 'input')} tried, {words.count(differences, 'real difference')}"
    )
    if hunt.ill_conditioned:
        text += f", {hunt.ill_conditioned:,} ill-conditioned"
    if hunt.known:
        text += f", {hunt.known:,} like a known difference"
    return text


def hidden(proof: Proof) -> list[Survivor]:
    """Return the mutants within the tolerance that are more than rounding, largest first."""
    within = proof.with_outcome(MutantOutcome.WITHIN_TOLERANCE)
    return sorted((s for s in within if s.used >= LEAST_SHARE), key=lambda s: -s.used)


def _ranges(lines: Sequence[int]) -> str:
    spans: list[list[int]] = []
    for line in lines:
        if spans and spans[-1][-1] == line - 1:
            spans[-1].append(line)
        else:
            spans.append([line])
    return words.listed((f"{s[0]}-{s[-1]}" if len(s) > 1 else str(s[0]) for s in spans), most=30)
