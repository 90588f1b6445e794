"""What `prove`, `hunt` and `calibrate` add to the comment."""

from __future__ import annotations

from collections.abc import Iterator

from golden_guard.results.measures import MutantOutcome, Proof, tally
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.views import analysis_text, calibration
from golden_guard.views.markdown.escaping import block, code, code_in_html, folded, in_html, prose

MOST_MEASURES = 12
MOST_INPUTS = 6
MOST_CHANGES = 8  # for each input


def clause(result: Result) -> str:
    """For the headline of a failure."""
    twins = dict.fromkeys(finding.twin or "" for finding in result.findings)
    missed = sum(len(same) for twin in twins for same in analysis_text.holes(result, twin).values())
    return f"the scenes miss {words.count(missed, 'mutant')}" if missed else ""


def verdict(result: Result) -> str:
    """For the headline of a pass with no test in it."""
    if result.proofs:
        return f"the scenes miss none of {words.count(tally(result.proofs)['total'], 'mutant')}"
    if result.hunts:
        return f"no difference in {words.count(sum(hunt.inputs for hunt in result.hunts), 'input')}"
    return "the tolerance is measured"


def lines(result: Result) -> str:
    told = [
        f"- {_mark(proof)} **prove**, {_about(proof)}: {analysis_text.summary(proof)}"
        for proof in result.proofs
    ]
    for hunt in result.hunts:
        found = sum(bool(f.input) and f.twin == hunt.twin for f in result.findings)
        about = f"{code(hunt.twin)} on {prose(analysis_text.build(hunt))}"
        told.append(
            f"- {'❌' if found else '✅'} **hunt**, {about}: {analysis_text.hunted(hunt, found)}"
        )
    return "\n".join(told[:MOST_MEASURES])


def details(result: Result) -> Iterator[str]:
    for twin in list(dict.fromkeys(f.twin or "" for f in result.findings))[:MOST_MEASURES]:
        if holes := analysis_text.holes(result, twin):
            text, again = [], next(iter(holes.values()))[0].reproduce or "golden-guard prove"
            for scene, missed in list(holes.items())[:MOST_INPUTS]:
                changes = (
                    f"- {code(f'{f.file}:{f.line}')}: {code(analysis_text.change(f))}"
                    for f in missed[:MOST_CHANGES]
                )
                more = [f"- and {len(missed) - MOST_CHANGES:,} more"] * (len(missed) > MOST_CHANGES)
                text += ["\n".join([*changes, *more]), block(scene)]
            text += ["The job's log has more."] * (len(holes) > MOST_INPUTS)
            text += ["To add them as scenes, run this with `--save FILE`:", block(again, "sh")]
            yield folded(
                f"What the scenes of {code_in_html(twin)} miss, and inputs that show it",
                "\n\n".join(text),
            )
    for each in result.calibrations[:MOST_MEASURES]:
        yield folded(
            f"The tolerance of {in_html(calibration.title(each))}",
            block("\n".join(calibration.lines(each))),
        )


def _mark(proof: Proof) -> str:
    return "❌" if proof.with_fate(MutantOutcome.MISSED) else "✅" if proof.is_whole else "⏳"


def _about(proof: Proof) -> str:
    return f"{code(proof.twin)} on {prose(analysis_text.build(proof))}"
