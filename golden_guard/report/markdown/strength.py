"""What `prove`, `hunt` and `calibrate` add to the comment."""

from __future__ import annotations

from collections.abc import Iterator

from golden_guard import words
from golden_guard.measures import Fate, Proof, tally
from golden_guard.report import calibration, strength
from golden_guard.report.markdown.escaping import block, code, code_in_html, folded, in_html, prose
from golden_guard.result import Result

MOST_MEASURES = 12
MOST_INPUTS = 6
MOST_CHANGES = 8  # for each input


def clause(result: Result) -> str:
    """For the headline of a failure."""
    twins = dict.fromkeys(finding.twin or "" for finding in result.findings)
    missed = sum(len(same) for twin in twins for same in strength.holes(result, twin).values())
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
        f"- {_mark(proof)} **prove**, {_about(proof)}: {strength.summary(proof)}"
        for proof in result.proofs
    ]
    for hunt in result.hunts:
        found = sum(bool(f.input) and f.twin == hunt.twin for f in result.findings)
        about = f"{code(hunt.twin)} on {prose(strength.build(hunt))}"
        told.append(
            f"- {'❌' if found else '✅'} **hunt**, {about}: {strength.hunted(hunt, found)}"
        )
    return "\n".join(told[:MOST_MEASURES])


def details(result: Result) -> Iterator[str]:
    for twin in list(dict.fromkeys(f.twin or "" for f in result.findings))[:MOST_MEASURES]:
        if holes := strength.holes(result, twin):
            text, again = [], next(iter(holes.values()))[0].reproduce or "golden-guard prove"
            for scene, missed in list(holes.items())[:MOST_INPUTS]:
                changes = (
                    f"- {code(f'{f.file}:{f.line}')}: {code(strength.change(f))}"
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
    return "❌" if proof.with_fate(Fate.MISSED) else "✅" if proof.is_whole else "⏳"


def _about(proof: Proof) -> str:
    return f"{code(proof.twin)} on {prose(strength.build(proof))}"
