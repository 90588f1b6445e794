"""What `prove`, `hunt` and `calibrate` add to the comment."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from golden_guard.results.measures import Hunt, MutantOutcome, Proof, tally
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.support.findings import Finding
from golden_guard.views import analysis_text, calibration
from golden_guard.views.lines import more
from golden_guard.views.markdown.escaping import block, code, code_in_html, folded, in_html, prose

MOST_MEASURES = 12
MOST_INPUTS = 6
MOST_CHANGES = 8  # for each input


def clause(result: Result) -> str:
    """Return what the missed mutants add to the headline of a failure."""
    twins = {finding.twin or "" for finding in result.findings}
    by_twin = [analysis_text.missed_by_input(result, twin) for twin in twins]
    missed = sum(len(mutants) for by_input in by_twin for mutants in by_input.values())
    return f"the scenes miss {words.count(missed, 'mutant')}" if missed else ""


def verdict(result: Result) -> str:
    """Return the headline of a pass with no test in it."""
    if result.proofs:
        return f"the scenes miss none of {words.count(tally(result.proofs)['total'], 'mutant')}"
    if result.hunts:
        return f"no difference in {words.count(sum(hunt.inputs for hunt in result.hunts), 'input')}"
    return "the tolerance is measured"


def lines(result: Result) -> str:
    items = [
        f"- {_mark(proof)} **prove**, {_about(proof)}: {analysis_text.summary(proof)}"
        for proof in result.proofs
    ]
    for hunt in result.hunts:
        found = len([f for f in result.findings if f.input and f.twin == hunt.twin])
        mark = "❌" if found else "✅"
        items.append(f"- {mark} **hunt**, {_about(hunt)}: {analysis_text.hunted(hunt, found)}")
    return "\n".join(items[:MOST_MEASURES])


def details(result: Result) -> Iterator[str]:
    for twin in list(dict.fromkeys(f.twin or "" for f in result.findings))[:MOST_MEASURES]:
        if groups := list(analysis_text.missed_by_input(result, twin).values()):
            title = f"What the scenes of {code_in_html(twin)} miss, and inputs that show it"
            yield folded(title, "\n\n".join(_missed(groups)))
    for each in result.calibrations[:MOST_MEASURES]:
        title = f"The tolerance of {in_html(calibration.title(each))}"
        yield folded(title, block("\n".join(calibration.lines(each))))


def _missed(groups: Sequence[Sequence[Finding]]) -> Iterator[str]:
    """Yield each group of missed mutants with the one input that shows them."""
    for missed in groups[:MOST_INPUTS]:
        changes = [f"{code(f'{f.file}:{f.line}')}: {code(analysis_text.change(f))}" for f in missed]
        items = [*changes[:MOST_CHANGES], *more(len(changes) - MOST_CHANGES)]
        yield "\n".join(f"- {item}" for item in items)
        yield block(missed[0].input)
    if len(groups) > MOST_INPUTS:
        yield "The job's log has more."
    yield "To add them as scenes, run this with `--save FILE`:"
    yield block(groups[0][0].reproduce or "golden-guard prove", "sh")


def _mark(proof: Proof) -> str:
    return "❌" if proof.with_outcome(MutantOutcome.MISSED) else "✅" if proof.is_whole else "⏳"


def _about(measure: Proof | Hunt) -> str:
    return f"{code(measure.twin)} on {prose(analysis_text.build(measure))}"
