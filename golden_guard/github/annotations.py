"""Findings as the marks that GitHub puts on files and lines."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from golden_guard import words
from golden_guard.files import relative
from golden_guard.findings import Finding
from golden_guard.git import work_tree
from golden_guard.github import workflow
from golden_guard.report import grouping
from golden_guard.report.grouping import Failure
from golden_guard.result import Result

MOST = 10  # errors that GitHub shows of one action


def commands(result: Result) -> list[str]:
    outside = grouping.across_scenes(grouping.outside_runs(result))
    marks = [
        *_of_builds(result),
        *(_mark(finding, finding.kind.value, finding.message) for finding in outside),
    ]
    if len(marks) > MOST:
        more = f"The log has {words.count(len(marks) - MOST + 1, 'more finding')}."
        marks[MOST - 1 :] = [workflow.command("error", more)]
    return marks


def _of_builds(result: Result) -> Iterator[str]:
    """One mark for all the scenes that fail at one line with one hint."""
    alike: dict[object, list[Failure]] = {}
    for failure in grouping.across_builds(result):
        f = failure.finding
        alike.setdefault((f.twin, f.file, f.line, f.kind, f.hint), []).append(failure)
    for first, *others in alike.values():
        failures, finding = [first, *others], first.finding
        scenes = dict.fromkeys(f.finding.scene or "the C" for f in failures)
        builds = dict.fromkeys(run.label for failure in failures for run in failure.runs)
        title = f"{words.listed(scenes, most=2)} on {words.listed(builds, most=2)}"
        catches = f" The scene catches: {first.catches}." if first.catches else ""
        where = f"In {finding.scene}, " if finding.scene else ""
        yield _mark(finding, title, f"{where}{finding.message}{catches}")


def _mark(finding: Finding, title: str, fact: str) -> str:
    again = finding.reproduce and f"To reproduce: {finding.reproduce}"
    lines = [words.sentence(fact), finding.hint, *finding.detail.splitlines()[:10], again]
    message = "\n".join(words.printable(line) for line in lines if line)
    return workflow.command("error", message, f"golden-guard: {title}", **_place(finding))


def _place(finding: Finding) -> dict[str, str]:
    """Only a file that is there, and only in the job that found it: a leg has marked its own."""
    root = work_tree.top_level(Path.cwd()) or Path.cwd()
    choices = [(finding.file and Path.cwd() / finding.file, finding.line)]
    choices.append((finding.twin and root / finding.twin, None))
    for path, line in choices if finding.leg is None else ():
        if isinstance(path, Path) and os.path.isfile(path):
            top = work_tree.top_level(path.parent.resolve()) or root
            return {"file": relative(path, top), "line": str(line or 1)}
    return {}
