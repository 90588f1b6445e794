"""Results and proposed updates as lines for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from golden_guard import words
from golden_guard.files import shown
from golden_guard.findings import Difference, Finding
from golden_guard.report import grouping, table
from golden_guard.result import Change, Fresh, Proposal, Result, Run, Sort
from golden_guard.words import printable

_HEADINGS = {
    Sort.ADDED: "Added",
    Sort.MOVED: "Values moved",
    Sort.REMOVED: "Removed",
    Sort.WEAKENED: "Checks weakened",
}
_MOST_CHANGES = 40  # listed under one heading


def render(result: Result) -> str:
    seen: dict[Finding, str] = {}
    blocks = [
        [_fresh(fresh) for fresh in result.fresh],
        *(list(_run(run, result, seen)) for run in result.runs),
        list(_findings(grouping.across_scenes(grouping.outside_runs(result)), result)),
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _fresh(fresh: Fresh) -> str:
    state = "the stamps hold" if fresh.regenerated is None else "the vectors are fresh"
    about = f"contract {fresh.contract_hash}, {words.count(fresh.scenes, 'scene')}"
    return printable(f"{fresh.twin}: {state} ({about}).")


def _run(run: Run, result: Result, seen: dict[Finding, str]) -> Iterator[str]:
    """`seen` says on which build each failure was first shown in full."""
    build = grouping.build_name(run)
    findings = [finding for finding in result.findings if run.owns(finding)]
    by_scene = {finding.scene: finding for finding in findings}
    width = min(max((len(scene.name) for scene in run.scenes), default=0), 40)
    yield click.style(printable(f"{run.twin} on {build}"), bold=True)
    for scene in run.scenes:
        finding = by_scene.get(scene.name)
        mark = click.style("FAIL", fg="red", bold=True) if finding else click.style("ok  ", "green")
        yield f"  {mark}  {printable(f'{scene.name:{width}}  {scene.catches}')}"
        if finding and (first := seen.get(grouping.content(finding))):
            yield printable(f"        The same as on {first}.")
        elif finding:
            seen[grouping.content(finding)] = build
            yield from _indented(_failure(finding, in_full=len(run.scenes) == 1), 8)
    for finding in (finding for finding in findings if finding.scene is None):
        yield from _indented([finding.message, *_detail(finding)], 2)
    if run.scenes:
        yield click.style(grouping.counts(run), "red" if findings else "green", bold=True)
    yield from _indented(list(dict.fromkeys(f.hint for f in findings if f.hint)), 2)
    yield from _indented([f"To reproduce: {finding.reproduce}" for finding in findings[:1]], 2)


def _failure(finding: Finding, in_full: bool) -> list[str]:
    values = table.shown_values(finding.values, len(finding.values) if in_full else table.ROWS)
    rows = _columns([table.C_HEADINGS, *map(table.cells, values)]) if values else []
    return [finding.message, *rows, *_more(finding.failed - len(values)), *_detail(finding)]


def _findings(findings: Sequence[Finding], result: Result) -> Iterator[str]:
    for finding in findings:
        place = grouping.place(finding, result)
        yield printable(f"{place}: {finding.message}" if place else finding.message)
        yield from _indented(_detail(finding), 2)
        if finding.hint:
            yield from _indented([finding.hint], 2)


def render_proposal(proposal: Proposal) -> str:
    contract = f"contract {proposal.new_hash}"
    if proposal.old_hash not in (None, proposal.new_hash):
        contract += f" (was {proposal.old_hash})"
    sizes = words.count(proposal.scenes, "scene"), words.count(proposal.comparisons, "comparison")
    lines = [click.style(printable(f"{proposal.twin}: {contract}, {', '.join(sizes)}"), bold=True)]
    if proposal.former_file:
        fact = f"Compared with {proposal.former_file}, which no config names any more."
        lines.append(printable(f"{fact} Delete it once the new files are written."))
    for sort, heading in _HEADINGS.items():
        if changes := [change for change in proposal.changes if change.sort is sort]:
            lines.append(click.style(f"{heading}:", "green" if sort is Sort.ADDED else "yellow"))
            listed = [line for change in changes[:_MOST_CHANGES] for line in _change(change)]
            lines += _indented([*listed, *_more(len(changes) - _MOST_CHANGES)], 2)
    if proposal.old_hash and not any(change.sort is Sort.MOVED for change in proposal.changes):
        lines.append("No value moved.")
    return "\n".join(lines)


def _change(change: Change) -> list[str]:
    def cells(value: Difference) -> tuple[str, ...]:
        name, index, new, old, *_ = table.cells(value)
        return name, index, old, new

    values = table.shown_values(change.values)
    rows = _columns([("feature", "index", "old", "new"), *map(cells, values)]) if values else []
    title = f"{change.scene}: {change.fact}" if change.scene else change.fact
    return [title, *(f"  {row}" for row in (*rows, *_more(change.failed - len(values))))]


def render_written(paths: Sequence[Path], proposals: Sequence[Proposal]) -> str:
    if not paths:
        return "Everything is up to date: no file was written."
    commit = "it with its" if len(paths) == 1 else "them with their"
    lines = [printable(f"Wrote {words.listed(map(shown, paths))}. Commit {commit} sources.")]
    if any(change.values for proposal in proposals for change in proposal.changes):
        lines.append("A model that was trained on the old values may need retraining.")
    return "\n".join(lines)


def _columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]


def _more(number: int) -> list[str]:
    return [f"and {number:,} more"] if number > 0 else []


def _detail(finding: Finding) -> list[str]:
    return [f"| {line}" for line in finding.detail.splitlines()]


def _indented(lines: Sequence[str], spaces: int) -> Iterator[str]:
    return (" " * spaces + printable(line) for line in lines)
