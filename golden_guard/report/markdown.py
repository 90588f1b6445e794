"""A result as the pull request comment and the job summary."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from golden_guard import words
from golden_guard.findings import Exit, Finding, Kind
from golden_guard.report import grouping, table
from golden_guard.report.escaping import block, cell, code, prose
from golden_guard.result import Result, Run

MARKER = "<!-- golden-guard -->"
MAX_LENGTH = 65_536  # GitHub refuses a longer comment

_CUT = "More was found than fits here. The job's log has all of it."
_TITLES = {
    Kind.CONFIG: "the config has errors",
    Kind.MOVED: "the Python no longer gives the frozen vectors",
    Kind.STALE: "the vectors are stale",
}


def render(result: Result) -> str:
    outside = grouping.outside_runs(result)
    elsewhere = set(outside)
    in_runs = grouping.across_builds(f for f in result.findings if f not in elsewhere)
    sections = [
        f"{MARKER}\n### {_headline(result)}",
        *_outside(grouping.across_scenes(outside), result),
        *(_failure(same, result) for same in in_runs),
        *_totals(result),
    ]
    return _fitted(sections)


def _fitted(sections: Sequence[str]) -> str:
    """Whole sections only: one that is cut could leave a code block open."""
    if len(whole := "\n\n".join(sections) + "\n") <= MAX_LENGTH:
        return whole
    kept, room = [], MAX_LENGTH - len(_CUT) - 1
    for section in sections:
        if len(section) + 2 <= room:
            kept.append(section)
            room -= len(section) + 2
    return "\n\n".join([*kept, _CUT]) + "\n"


def _headline(result: Result) -> str:
    if result.exit is Exit.OK:
        what = f"the C matches the Python on {_builds(result.runs)}"
        return f"✅ golden-guard: {what if result.runs else 'the vectors are fresh'}"
    failed = [f for f in result.findings if f.scene and f.toolchain and f.kind.exit is Exit.WRONG]
    if scenes := list(dict.fromkeys(code(str(finding.scene)) for finding in failed)):
        verb = "fails" if len(scenes) == 1 else "fail"
        builds = _builds(run for run in result.runs if any(map(run.owns, failed)))
        return f"❌ golden-guard: {words.listed(scenes, most=3)} {verb} on {builds}"
    if result.exit is Exit.UNCHECKED:
        return "⚠️ golden-guard: could not check"
    kinds = {finding.kind for finding in result.findings}
    title = next((title for kind, title in _TITLES.items() if kind in kinds), "the check failed")
    return f"❌ golden-guard: {title}"


def _builds(runs: Iterable[Run]) -> str:
    return words.listed(dict.fromkeys(prose(grouping.build_name(run)) for run in runs), most=6)


def _outside(findings: Sequence[Finding], result: Result) -> Iterator[str]:
    for finding in findings:
        place = grouping.place(finding, result)
        yield (
            f"- {code(place)}: {prose(finding.message)}" if place else f"- {prose(finding.message)}"
        )
        if finding.detail:
            yield block(finding.detail)
        if finding.hint:
            yield prose(finding.hint)


def _failure(same: Sequence[Finding], result: Result) -> str:
    finding = same[0]
    runs = [run for run in result.runs if any(map(run.owns, same))]
    twin = grouping.place(finding, result)
    verb = "could not be checked" if finding.kind.exit is Exit.UNCHECKED else "fails"
    subject = f"{code(finding.scene) if finding.scene else 'The C'} {verb}"
    catches = (scene.catches for scene in runs[0].scenes if scene.name == finding.scene)
    values = table.shown_values(finding.values)
    rows = ([cell(text) for text in table.cells(value)] for value in values)
    parts = [
        f"#### {subject} on {_builds(runs)}" + (f", in {code(twin)}" if twin else ""),
        *(f"**What it catches:** {prose(text)}" for text in catches),
        prose(f"{finding.message[:1].upper()}{finding.message[1:]} {finding.hint}"),
        _table(table.C_HEADINGS, rows, text_columns=1) if values else "",
        f"and {finding.failed - len(values):,} more" if finding.failed > len(values) else "",
        block(finding.detail) if finding.detail else "",
        f"To reproduce: {code(finding.reproduce)}" if finding.reproduce else "",
    ]
    return "\n\n".join(filter(None, parts))


def _totals(result: Result) -> Iterator[str]:
    def row(run: Run) -> list[str]:
        mark = "❌" if any(map(run.owns, result.findings)) else "✅"
        counts = grouping.counts(run) if run.scenes else "did not run"
        return [cell(run.twin), prose(grouping.build_name(run)), f"{mark} {counts}"]

    if result.runs:
        yield _table(("twin", "compiler", "result"), map(row, result.runs), text_columns=3)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int) -> str:
    rule = ["---"] * text_columns + ["--:"] * (len(headings) - text_columns)
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows))
