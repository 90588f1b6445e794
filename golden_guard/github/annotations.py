"""Findings as the marks that GitHub puts on files and lines."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from golden_guard.git import work_tree
from golden_guard.github import runner
from golden_guard.results.result import Result, TwinDiff, labels
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import relative
from golden_guard.support.findings import Finding
from golden_guard.support.groups import grouped
from golden_guard.views import changes, grouping
from golden_guard.views.lines import to_reproduce

MOST = 10  # errors, and as many warnings, that GitHub shows of one action


def commands(result: Result) -> list[str]:
    marks = list(_of_builds(result))
    for finding in grouping.outside_in_brief(result):
        marks.append(_mark(finding, finding.kind.value.replace("_", " "), finding.message))
    if len(marks) > MOST:
        more = f"The log has {words.count(len(marks) - MOST + 1, 'more finding')}."
        marks[MOST - 1 :] = [runner.command("error", more)]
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
    return runner.command("warning", message, **_place([(diff.twin, None)]))


def _of_builds(result: Result) -> Iterator[str]:
    """Yield one mark for all the scenes that fail at one line with one hint."""
    alike = grouped(grouping.across_builds(result), lambda failure: _line_and_hint(failure.finding))
    for failures in alike.values():
        first, finding = failures[0], failures[0].finding
        scenes = dict.fromkeys(f.finding.scene or "the C" for f in failures)
        builds = labels(run for failure in failures for run in failure.runs)
        title = f"{words.listed(scenes, most=2)} on {words.listed(builds, most=2)}"
        catches = f" The scene catches: {first.catches}." if first.catches else ""
        where = f"In {finding.scene}, " if finding.scene else ""
        yield _mark(finding, title, f"{where}{finding.message}{catches}")


def _line_and_hint(finding: Finding) -> tuple[object, ...]:
    return finding.twin, finding.file, finding.line, finding.kind, finding.hint


def _mark(finding: Finding, title: str, fact: str) -> str:
    detail = (finding.detail or finding.input).splitlines()[:10]
    lines = [fact, finding.hint, *detail, to_reproduce(finding)]
    message = "\n".join(words.printable(line) for line in lines if line)
    # A leg has marked its own files.
    places = [(finding.file, finding.line), (finding.twin, None)] if finding.leg is None else []
    return runner.command("error", message, f"golden-guard: {title}", **_place(places))


def _place(choices: Sequence[tuple[str | None, int | None]]) -> dict[str, str]:
    """Return the first of these files that exists, and a line that it has."""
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
