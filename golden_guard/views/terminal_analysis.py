"""Proofs, hunts and calibrations as lines for a terminal."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from golden_guard.results.measures import Hunt, MutantOutcome, Proof, Survivor
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.groups import grouped
from golden_guard.support.words import printable
from golden_guard.views import analysis_text, calibration, table
from golden_guard.views.lines import FAIL, bold, indented, more, to_reproduce

MOST_HIDDEN = 5

_HIDDEN = "The tolerance hides these, which use up to this much of it:"
_UNSEEN = "These change an output and keep every property, so only another check could tell:"
_MISSED = bold("MISSED", "red")


def blocks(result: Result) -> Iterator[list[str]]:
    # A twin that several legs searched has all its findings under the first of them.
    by_twin = grouped((f for f in result.findings if f.input), lambda finding: finding.twin)
    measures: list[Proof | Hunt] = [*result.proofs, *result.hunts]
    for measure in measures:
        findings = by_twin.pop(measure.twin, [])
        title = f"{measure.twin} on {analysis_text.build(measure)}"
        if isinstance(measure, Proof):
            title += f", mutating {words.listed(measure.files, most=6)}"
            lines = _proof(measure, findings, result)
        else:
            lines = _hunt(measure, findings)
        advice = [*dict.fromkeys(f.hint for f in findings), *map(to_reproduce, findings[:1])]
        yield [bold(title), *lines, *indented(filter(None, advice), 2)]
    for each in result.calibrations:
        yield [bold(calibration.title(each)), *indented(calibration.lines(each), 2)]


def _proof(proof: Proof, findings: Sequence[Finding], result: Result) -> Iterator[str]:
    for finding in (finding for finding in findings if finding.kind is not Kind.MISSED_MUTANT):
        yield from _difference(finding, "a real bug, with no mutant: ")
    by_input = analysis_text.missed_by_input(result, proof.twin) if findings else {}
    for scene, missed in by_input.items():
        for finding in missed:
            place = f"{finding.file}:{finding.line}"
            yield f"  {_MISSED}  {printable(f'{place}  {analysis_text.change(finding)}')}"
        yield from _input(scene, f"This input shows {'them' if len(missed) > 1 else 'it'}:", 10)
    if hidden := analysis_text.hidden(proof):
        yield f"  {_HIDDEN if proof.has_reference else _UNSEEN}"
        for survivor in hidden[:MOST_HIDDEN]:
            share = f"{math.floor(100 * survivor.used)}%" if proof.has_reference else ""
            yield printable(f"  {share:>6}  {_named(survivor)}")
        yield from indented(more(len(hidden) - MOST_HIDDEN), 10)
    for survivor in proof.with_outcome(MutantOutcome.WAIVED):
        yield printable(f"  waived  {_named(survivor)}: {survivor.because}")
    yield from indented(analysis_text.remarks(proof), 2)
    yield bold(analysis_text.summary(proof), "red" if findings else "green")


def _hunt(hunt: Hunt, findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings:
        yield from _difference(finding, "")
    if hunt.unanswered:
        left_out = words.count(hunt.unanswered, "more input")
        yield printable(f"  The reference gave no answer to {left_out}, as in: {hunt.excuse}")
    yield bold(analysis_text.hunted(hunt, len(findings)), "red" if findings else "green")


def _difference(finding: Finding, lead: str) -> Iterator[str]:
    yield f"  {FAIL} {printable(lead + finding.message)}"
    yield from indented([*table.of_values(finding), *table.detail(finding)], 8)
    yield from _input(finding.input, "On this input:", 8)


def _input(scene: str, title: str, spaces: int) -> Iterator[str]:
    yield " " * spaces + title
    yield from indented(scene.split("\n"), spaces + 2)


def _named(survivor: Survivor) -> str:
    return f"{survivor.file}:{survivor.line}  {survivor.change}"
