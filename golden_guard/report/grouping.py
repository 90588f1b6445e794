"""Findings that say the same thing, brought together so that a view can say it once."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest

from golden_guard import words
from golden_guard.findings import Finding, Kind
from golden_guard.result import Fresh, Result, Run


def content(finding: Finding) -> Finding:
    """What is left without the build in which it was found."""
    return replace(finding, leg=None, toolchain=None, reproduce="")


def across_builds(findings: Iterable[Finding]) -> list[list[Finding]]:
    groups: dict[Finding, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(content(finding), []).append(finding)
    return list(groups.values())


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
    return [f for f in result.findings if not any(run.owns(f) for run in result.runs)]


def place(finding: Finding, result: Result) -> str:
    """The file and line; else the twin, where there is more than one."""
    if finding.file:
        return f"{finding.file}:{finding.line}" if finding.line else finding.file
    parts: list[Finding | Fresh | Run] = [*result.findings, *result.fresh, *result.runs]
    return (finding.twin or "") if len({part.twin for part in parts} - {None}) > 1 else ""


def build_name(run: Run) -> str:
    """The real compiler, and whatever else tells this build from the others."""
    family = run.compiler.partition(" ")[0]
    leg = None if f"+{run.toolchain}+" in f"+{run.leg}+" else run.leg
    extras = [name for name in (run.toolchain, leg) if name and name not in (family, run.compiler)]
    return f"{run.compiler} ({', '.join(extras)})" if extras else run.compiler


def counts(run: Run) -> str:
    numbers = {"scene": len(run.scenes), "comparison": run.compared, "failure": run.failures}
    return ", ".join(f"{n} {noun}{'s' * (n != 1)}" for noun, n in numbers.items())
