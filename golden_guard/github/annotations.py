"""Findings as the marks that GitHub puts on files and lines."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from golden_guard.git import work_tree
from golden_guard.github import workflow
from golden_guard.results.result import Result, TwinDiff, labels
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import relative
from golden_guard.support.findings import Finding
from golden_guard.views import changes, grouping
from golden_guard.views.grouping import Failure

MOST = 10  # errors that GitHub shows of one action


def commands(result: Result) -> list[str]:
    outside = grouping.outside_in_brief(result)
    marks = [
        *_of_builds(result),
        *(_mark(f, f.kind.value.replace("_", " "), f.message) for f in outside),
    ]
    if len(marks) > MOST:
        more = f"The log has {words.count(len(marks) - MOST + 1, 'more finding')}."
        marks[MOST - 1 :] = [workflow.command("error", more)]
    return [*marks, *map(_to_review, [diff for diff in result.diffs if diff.needs_review][:MOST])]


def _to_review(diff: TwinDiff) -> str:
    message = f"In {diff.twin}, this change {changes.to_review([diff])}."
    if diff.state == "uncompared":
        message += " The job summary says why."
    elif diff.reason:
        message += f" The stated reason: {diff.reason}"
    elif any(change.needs_reason for change in diff.changes):
        message += " There is no new reason."
    message = words.printable(message)
    return workflow.command("warning", message, **_place([(diff.twin, None)]))


def _of_builds(result: Result) -> Iterator[str]:
    """One mark for all the scenes that fail at one line with one hint."""
    alike: dict[object, list[Failure]] = {}
    for failure in grouping.across_builds(result):
        f = failure.finding
        alike.setdefault((f.twin, f.file, f.line, f.kind, f.hint), []).append(failure)
    for first, *others in alike.values():
        failures, finding = [first, *others], first.finding
        scenes = dict.fromkeys(f.finding.scene or "the C" for f in failures)
        builds = labels(run for failure in failures for run in failure.runs)
        title = f"{words.listed(scenes, most=2)} on {words.listed(builds, most=2)}"
        catches = f" The scene catches: {first.catches}." if first.catches else ""
        where = f"In {finding.scene}, " if finding.scene else ""
        yield _mark(finding, title, f"{where}{finding.message}{catches}")


def _mark(finding: Finding, title: str, fact: str) -> str:
    again = finding.reproduce and f"To reproduce: {finding.reproduce}"
    lines = [fact, finding.hint, *(finding.detail or finding.input).splitlines()[:10], again]
    message = "\n".join(words.printable(line) for line in lines if line)
    # A leg has marked its own files.
    places = [(finding.file, finding.line), (finding.twin, None)] if finding.leg is None else []
    return workflow.command("error", message, f"golden-guard: {title}", **_place(places))


def _place(choices: Sequence[tuple[str | None, int | None]]) -> dict[str, str]:
    """The first file that is there, and a line that it has."""
    for name, line in choices:
        if name and os.path.isfile(name):
            path = Path(os.path.abspath(name))
            top = _top_level(path.parent.resolve())
            is_there = line and 0 < line <= len(path.read_bytes().splitlines())
            return {"file": relative(path, top), "line": str(line if is_there else 1)}
    return {}


def _top_level(folder: Path) -> Path:
    # The finding that is being marked may be that git cannot read the repository.
    with suppress(FindingsError):
        return work_tree.top_level(folder) or Path.cwd()
    return Path.cwd()
