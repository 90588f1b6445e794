"""Diagnoses a mismatch or a crash that some builds of a twin show and others do not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from golden_guard.results.result import UNSIGNED_CHAR, Result, Run, labels
from golden_guard.support import words
from golden_guard.support.findings import Diagnosis, Finding, Kind, Pattern
from golden_guard.verdict.diagnosis.hints import diagnosed

_OF_BUILDS = (Pattern.FMA, Pattern.TOOLCHAIN)
_UNSIGNED_CHAR = Diagnosis(
    Pattern.TOOLCHAIN,
    "This fails only when plain char is unsigned, as it is on Arm. Use int8_t or signed char for"
    " numbers. If the firmware's char is signed, add -fsigned-char to `c.flags`.",
)
_NARROW_INT = "look for a product, a sum or a shift that needs more, such as 1000 * 60."
# An overflow can look like any of these.
_OF_AN_OVERFLOW = {Pattern.RATIO, Pattern.OFFSET, Pattern.WRAP, Pattern.FULL_SCALE, Pattern.LENGTH}


def explained(result: Result) -> Result:
    """Add the diagnoses. This may be applied again, once more builds are known."""
    causes = {twin: _of_twin(result, twin) for twin in {run.twin for run in result.runs}}

    def again(finding: Finding) -> Finding:
        kept = [part for part in finding.diagnosis if part.pattern not in _OF_BUILDS]
        if _comes_of_unsigned_char(finding, result):
            return diagnosed(finding, [_UNSIGNED_CHAR])  # it is verified, so guesses are dropped
        if not _needs_a_cause(finding) or finding.twin not in causes:
            return finding
        cause, runs = causes[finding.twin], [r for r in result.runs if r.twin == finding.twin]
        if cause and cause.text.endswith(_NARROW_INT):
            return diagnosed(finding, [cause])
        may_overflow = not cause and all(part.pattern in _OF_AN_OVERFLOW for part in kept)
        doubt = _untried_width(runs) if may_overflow else None
        return diagnosed(finding, list(filter(None, [cause, *kept, doubt])))

    return replace(result, findings=tuple(map(again, result.findings)))


def _comes_of_unsigned_char(finding: Finding, result: Result) -> bool:
    """Return whether the build that differs only in the sign of `char` is free of this finding."""
    twin, name, leg = finding.build
    if not name or not name.endswith(UNSIGNED_CHAR):
        return False
    build = twin, name.removesuffix(UNSIGNED_CHAR), leg
    plain = next((run for run in result.runs if run.build == build and run.outcomes), None)
    return plain is not None and not any(
        other.scene == finding.scene if finding.scene else other.code == finding.code
        for other in result.findings_of(plain)
    )


def _is_narrow(run: Run) -> bool:
    return run.int_bits is not None and run.int_bits < 32


def _untried_width(runs: Sequence[Run]) -> Diagnosis | None:
    """Name the width of `int` as a suspect, if no build with a wider one has been tried."""
    if not all(map(_is_narrow, runs)):
        return None
    return Diagnosis(
        Pattern.TOOLCHAIN,
        f"An int has only {runs[0].int_bits} bits on {words.listed(labels(runs), most=4)}. If the"
        f" scenes pass with `--cc cc`, {_NARROW_INT}",
    )


def _needs_a_cause(finding: Finding) -> bool:
    """What a sanitizer finds is there in every build, and needs no guess."""
    return finding.kind in (Kind.MISMATCH, Kind.CRASH) and finding.code != "undefined-behaviour"


def _of_twin(result: Result, twin: str) -> Diagnosis | None:
    runs = [(run, result.findings_of(run)) for run in result.runs if run.twin == twin]
    failures = [f for _, found in runs for f in found if _needs_a_cause(f)]
    scenes = {finding.scene for finding in failures}
    failing = [run for run, found in runs if any(_needs_a_cause(f) for f in found)]
    passing = [run for run, found in runs if not found and scenes <= {s.name for s in run.outcomes}]
    if not (failing and passing):
        return None
    bad, good = (words.listed(labels(some), most=4) for some in (failing, passing))
    fact = f"The same source fails only on {bad}, and passes on {good}"
    if all(map(_is_narrow, failing)) and not any(map(_is_narrow, passing)):
        width = f"An int has only {failing[0].int_bits} bits where it fails"
        return Diagnosis(Pattern.TOOLCHAIN, f"{fact}. {width}: {_NARROW_INT}")
    seen = {part.pattern for finding in failures for part in finding.diagnosis} - {*_OF_BUILDS}
    may_be_rounding = seen <= {Pattern.ROUNDING} and all(f.kind is Kind.MISMATCH for f in failures)
    if may_be_rounding and all(r.fuses for r in failing) and not any(r.fuses for r in passing):
        return Diagnosis(
            Pattern.FMA,
            f"{fact}: that points to the rounding of fused multiply-add, not to logic. Look for a"
            " difference of nearly equal products, or build the firmware with -ffp-contract=off.",
        )
    return Diagnosis(
        Pattern.TOOLCHAIN,
        f"{fact}: look for undefined behaviour, rounding, a type that differs (char, long) or an"
        " #if, not at the logic that they share. Try `--cc gcc+sanitize`.",
    )
