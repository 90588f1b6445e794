"""Diagnoses a mismatch or a crash that some builds of a twin show and others do not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from golden_guard.results.result import Result, Run, labels
from golden_guard.support import words
from golden_guard.support.findings import Diagnosis, Finding, Kind, Pattern
from golden_guard.verdict.diagnosis.hints import diagnosed

_OURS = (Pattern.FMA, Pattern.TOOLCHAIN)


def explained(result: Result) -> Result:
    """May be applied again, once more builds are known."""
    causes = {twin: _of_twin(result, twin) for twin in {run.twin for run in result.runs}}

    def again(finding: Finding) -> Finding:
        if not _counts(finding) or finding.twin not in causes:
            return finding
        kept = [part for part in finding.diagnosis if part.pattern not in _OURS]
        return diagnosed(finding, list(filter(None, [causes[finding.twin], *kept])))

    return replace(result, findings=tuple(map(again, result.findings)))


def _counts(finding: Finding) -> bool:
    """What a sanitizer finds is there in every build, and needs no guess."""
    return finding.kind in (Kind.MISMATCH, Kind.CRASH) and "sanitizer" not in finding.message


def _of_twin(result: Result, twin: str) -> Diagnosis | None:
    runs = [(run, result.findings_of(run)) for run in result.runs if run.twin == twin]
    failures = [f for _, found in runs for f in found if _counts(f)]
    scenes = {finding.scene for finding in failures}
    failing = [run for run, found in runs if any(_counts(f) for f in found)]
    passing = [run for run, found in runs if not found and scenes <= {s.name for s in run.outcomes}]
    if not (failing and passing):
        return None
    fact = f"The same source fails only on {_named(failing)}, and passes on {_named(passing)}"
    seen = {part.pattern for finding in failures for part in finding.diagnosis} - {*_OURS}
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
        " #if, not at the logic that they share. Try --cc gcc+sanitize.",
    )


def _named(runs: Sequence[Run]) -> str:
    return words.listed(labels(runs), most=4)
