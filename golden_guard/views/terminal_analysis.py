"""Proofs and hunts as lines for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import click

from golden_guard.results.measures import Hunt, MutantOutcome, Proof, Survivor
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.words import printable
from golden_guard.views import analysis_text, calibration, table
from golden_guard.views.lines import FAIL, indented, more

MOST_HIDDEN = 5

_HIDDEN = "The tolerance hides these, which use up to this much of it:"
_UNSEEN = "These change an output and keep every property, so only another check could tell:"
_MISSED = click.style("MISSED", "red", bold=True)


def blocks(result: Result) -> Iterator[list[str]]:
    told: set[str] = set()
    measures: list[Proof | Hunt] = [*result.proofs, *result.hunts]
    for measure in measures:
        findings = [f for f in result.findings if f.input and f.twin == measure.twin]
        findings = [] if measure.twin in told else findings
        told.add(measure.twin)
        title = f"{measure.twin} on {analysis_text.build(measure)}"
        if isinstance(measure, Proof):
            title += f", mutating {words.listed(measure.files, most=6)}"
        lines = (
            _proof(measure, findings, result)
            if isinstance(measure, Proof)
            else _hunt(measure, findings)
        )
        hints = dict.fromkeys(finding.hint for finding in findings if finding.hint)
        again = [f"To reproduce: {f.reproduce}" for f in findings[:1] if f.reproduce]
        yield [click.style(printable(title), bold=True), *lines, *indented([*hints, *again], 2)]
    for each in result.calibrations:
        title = click.style(printable(calibration.title(each)), bold=True)
        yield [title, *indented(list(calibration.lines(each)), 2)]


def is_told(finding: Finding, result: Result) -> bool:
    twins = {measure.twin for measure in result.proofs} | {hunt.twin for hunt in result.hunts}
    return bool(finding.input) and finding.twin in twins


def _proof(proof: Proof, findings: Sequence[Finding], result: Result) -> Iterator[str]:
    for finding in (finding for finding in findings if finding.kind is not Kind.MISSED_MUTANT):
        yield from _difference(finding, "a real bug, with no mutant: ")
    for scene, missed in analysis_text.holes(result, proof.twin).items() if findings else ():
        for finding in missed:
            place = f"{finding.file}:{finding.line}"
            yield f"  {_MISSED}  {printable(f'{place}  {analysis_text.change(finding)}')}"
        yield from _input(scene, f"This input shows {'them' if missed[1:] else 'it'}:", 10)
    if hidden := analysis_text.hidden(proof):
        yield f"  {_HIDDEN if proof.has_reference else _UNSEEN}"
        lines = [
            f"{share * proof.has_reference:>6}  {_named(survivor)}"
            for share, survivor in hidden[:MOST_HIDDEN]
        ]
        yield from indented([*lines, *(" " * 8 + m for m in more(len(hidden) - MOST_HIDDEN))], 2)
    for survivor in proof.with_fate(MutantOutcome.WAIVED):
        yield printable(f"  waived  {_named(survivor)}: {survivor.because}")
    yield from indented(list(analysis_text.remarks(proof)), 2)
    yield click.style(analysis_text.summary(proof), "red" if findings else "green", bold=True)


def _hunt(hunt: Hunt, findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings:
        yield from _difference(finding, "")
    if hunt.unanswered:
        left_out = words.count(hunt.unanswered, "more input")
        yield printable(f"  The reference gave no answer to {left_out}, as in: {hunt.excuse}")
    yield click.style(
        analysis_text.hunted(hunt, len(findings)), "red" if findings else "green", bold=True
    )


def _difference(finding: Finding, lead: str) -> Iterator[str]:
    first, *rest = table.failure(finding, in_full=False)
    yield f"  {FAIL} {printable(lead + first)}"
    yield from indented(rest, 8)
    yield from _input(finding.input, "On this input:", 8)


def _input(scene: str, title: str, spaces: int) -> Iterator[str]:
    yield " " * spaces + title
    yield from indented(scene.split("\n"), spaces + 2)


def _named(survivor: Survivor) -> str:
    return f"{survivor.file}:{survivor.line}  {survivor.change}"
