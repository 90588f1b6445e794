"""Findings that say the same thing, brought together so that a view can say it once."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import zip_longest

from golden_guard import words
from golden_guard.findings import Difference, Finding, JsonNumber, Kind
from golden_guard.result import Fresh, Result, Run


@dataclass(frozen=True)
class Failure:
    """A finding, and all the builds that have it."""

    finding: Finding
    catches: str
    runs: list[Run]


def content(finding: Finding) -> Finding:
    """What is left without the build in which it was found."""
    return replace(finding, leg=None, toolchain=None, reproduce="")


def across_builds(result: Result) -> list[Failure]:
    """What is wrong comes before what could not be checked, and what is diagnosed first of all."""
    failures: dict[Finding, list[Failure]] = {}
    for run in result.runs:
        catches = {scene.name: scene.catches for scene in run.scenes}
        for finding in result.findings_of(run):
            known = failures.setdefault(replace(content(finding), values=(), plots=()), [])
            if same := next((f for f in known if _agree(f.finding, finding)), None):
                same.runs.append(run)
            else:
                known.append(Failure(finding, catches.get(finding.scene or "", ""), [run]))
    found = (failure for known in failures.values() for failure in known)
    return sorted(found, key=lambda f: (f.finding.kind.exit, not f.finding.diagnosis))


def _agree(a: Finding, b: Finding) -> bool:
    """Builds that round differently show one mistake, though their worst values may differ."""
    theirs = {(value.output, value.index): value.got for value in b.values}
    pairs = [(v, theirs[v.output, v.index]) for v in a.values if (v.output, v.index) in theirs]
    if len(pairs) < len(a.values) and (len(a.values) == a.failed or not pairs):
        return False
    return all(value.got == got or _is_near(value, got) for value, got in pairs)


def _is_near(value: Difference, got: JsonNumber | None) -> bool:
    if not (isinstance(value.got, float) and isinstance(got, float)):
        return False
    allowed = value.tolerance if isinstance(value.tolerance, float) else 0
    return math.isclose(value.got, got, rel_tol=1e-6, abs_tol=max(allowed / 10, 0))


def across_scenes(findings: Iterable[Finding]) -> list[Finding]:
    """One finding for each fault, whose message names the scenes that show it."""
    scenes: dict[Finding, dict[str, None]] = {}
    for finding in findings:
        names = scenes.setdefault(replace(content(finding), scene=None), {})
        if finding.scene and finding.kind is not Kind.MOVED:  # which names its own
            names[finding.scene] = None
    return _hinted_once([_in_scenes(finding, list(names)) for finding, names in scenes.items()])


def _hinted_once(findings: list[Finding]) -> list[Finding]:
    """Of neighbours with the same hint, only the last keeps it."""
    return [
        replace(finding, hint="") if following and following.hint == finding.hint else finding
        for finding, following in zip_longest(findings, findings[1:])
    ]


def _in_scenes(finding: Finding, names: list[str]) -> Finding:
    if not names:
        return finding
    message = f"{finding.message.removesuffix('.')} ({words.in_scenes(names)})."
    return replace(finding, message=message)


def outside_runs(result: Result) -> list[Finding]:
    builds = {run.build for run in result.runs}
    return [f for f in result.findings if (f.twin, f.toolchain, f.leg) not in builds]


def place(finding: Finding, result: Result) -> str:
    """The file and line; else the twin, where there is more than one."""
    if finding.file:
        is_named = finding.message.startswith(f"{finding.file} ")
        return "" if is_named else finding.file + (f":{finding.line}" if finding.line else "")
    return (finding.twin or "") if has_several_twins(result) else ""


def has_several_twins(result: Result) -> bool:
    parts: list[Finding | Fresh | Run] = [*result.findings, *result.fresh, *result.runs]
    return len({part.twin for part in parts} - {None}) > 1


def counts(run: Run) -> str:
    numbers = {"scene": len(run.scenes), "comparison": run.compared, "failure": run.failures}
    return ", ".join(f"{n} {noun}{'s' * (n != 1)}" for noun, n in numbers.items())
