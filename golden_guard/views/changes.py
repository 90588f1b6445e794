"""What `update` would change and what `diff` found, as lines for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from golden_guard.results.result import Change, ChangeKind, Proposal, Side, TwinDiff
from golden_guard.support import words
from golden_guard.support.files import display_path
from golden_guard.support.words import printable
from golden_guard.views import model_advice, table
from golden_guard.views.lines import bold, columns, contract, indented, more

_HEADINGS = {
    ChangeKind.ADDED: "Scenes added",
    ChangeKind.MOVED: "Values moved",
    ChangeKind.REMOVED: "Scenes removed",
    ChangeKind.WEAKENED: "Checks weakened",
    ChangeKind.EDITED: "Settings edited",
}
_OF_THE_PYTHON = {"reference.call", "vectors.from"}  # among the settings that may be edited
_MOST_CHANGES = 40  # listed under one heading


def render_proposal(proposal: Proposal) -> str:
    about = [
        *contract(proposal.old_hash, proposal.new_hash),
        words.count(proposal.scenes, "scene"),
        words.count(proposal.comparisons, "comparison"),
    ]
    lines = [bold(f"{proposal.twin}: {', '.join(about)}"), *map(printable, proposal.notes)]
    lines += _by_kind(proposal.changes)
    if proposal.old_hash and all(c.sort is not ChangeKind.MOVED for c in proposal.changes):
        lines.append("No value moved.")
    return "\n".join(lines)


def render_written(paths: Sequence[Path], proposals: Sequence[Proposal]) -> str:
    if not paths:
        return "Everything is up to date: no file was written."
    commit = "it with its" if len(paths) == 1 else "them with their"
    wrote = printable(f"Wrote {words.listed(map(display_path, paths))}. Commit {commit} sources.")
    advice = {p.twin: text for p in proposals if (text := model_advice.sentences(p, printable))}
    if len(proposals) == 1:
        return "\n".join([wrote, *advice.values()])
    return "\n".join([wrote, *(f"{printable(twin)}: {text}" for twin, text in advice.items())])


def diff_lines(diff: TwinDiff) -> Iterator[str]:
    about = {
        "added": ["this twin is new"],
        "removed": ["this twin was removed, and nothing guards its C now"],
        "renamed": [f"this twin was renamed from {diff.former}"],
        "uncompared": ["this twin could not be compared"],
    }.get(diff.state, [])
    if diff.new_hash and diff.old_hash not in (None, diff.new_hash):
        about += contract(diff.old_hash, diff.new_hash)
    is_compared = diff.state not in ("removed", "uncompared")
    if is_compared and all(change.sort is ChangeKind.EDITED for change in diff.changes):
        about.append("no frozen value, scene or tolerance differs")
    yield bold(f"{diff.twin}: {'; '.join(about) or 'its vectors differ'}")
    for side in Side:
        if files := [touched.file for touched in diff.touched or () if touched.side is side]:
            yield printable(f"Touches {side.phrase}: {words.listed(files)}")
    yield from _by_kind(diff.changes)
    if diff.reason:
        yield printable(f"Reason: {diff.reason}")
    if diff.unexplained:
        yield bold("There is no new reason for this in the vectors.", "red")
    if advice := model_advice.sentences(diff, printable):
        yield advice


def to_review(diffs: Sequence[TwinDiff]) -> str:
    """Return what needs a reviewer, worded to follow "this change", or "" if nothing does."""
    kinds = {change.sort for diff in diffs if diff.state != "removed" for change in diff.changes}
    edited = {c.fact for diff in diffs for c in diff.changes if c.sort is ChangeKind.EDITED}
    classes = {key for key in edited if key.startswith("outputs.")}
    phrases = {
        "moves frozen values": ChangeKind.MOVED in kinds,
        "weakens a check": ChangeKind.WEAKENED in kinds,
        "edits how the C is built or called": bool(edited - _OF_THE_PYTHON - classes),
        "edits the classes of an output": bool(classes),
        "edits where the expected values come from": bool(edited & _OF_THE_PYTHON),
        "removes a scene or an output": ChangeKind.REMOVED in kinds,
        "removes a twin": any(diff.state == "removed" for diff in diffs),
        "could not be compared with its base": any(diff.state == "uncompared" for diff in diffs),
    }
    return words.listed(phrase for phrase, applies in phrases.items() if applies)


def edited_lines(change: Change) -> list[str]:
    """Show a setting's old and new text as the lines of a diff, with little of what stays."""
    import difflib  # only an edit needs it

    lines = difflib.unified_diff(change.old.splitlines(), change.new.splitlines(), lineterm="")
    body = list(lines)[3:]  # the first three name the files and the place
    return ["  ..." if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in body]


def _by_kind(changes: Sequence[Change]) -> Iterator[str]:
    for kind, heading in _HEADINGS.items():
        if these := [change for change in changes if change.sort is kind]:
            if any(change.scene is None for change in these):
                heading = heading.replace("Scenes", "Scenes and outputs")
            yield click.style(f"{heading}:", "green" if kind is ChangeKind.ADDED else "yellow")
            if kind is ChangeKind.ADDED:
                these = _without_other_lengths(these)
            listed = [line for change in these[:_MOST_CHANGES] for line in _change(change)]
            yield from indented([*listed, *more(len(these) - _MOST_CHANGES)], 2)


def _without_other_lengths(added: Sequence[Change]) -> list[Change]:
    """Name a new scene once, with the lengths at which it is swept."""
    names = {change.scene for change in added}
    sweeps: dict[str | None, list[str]] = {}
    kept = []
    for change in added:
        name, _, length = (change.scene or "").rpartition("@")
        if name in names:
            sweeps.setdefault(name, []).append(length)
        else:
            kept.append(change)
    return [
        replace(c, fact=f"{c.fact} (also at {words.listed(sweeps[c.scene], most=4)})")
        if c.scene in sweeps
        else c
        for c in kept
    ]


def _change(change: Change) -> list[str]:
    if change.sort is ChangeKind.EDITED:
        return [change.fact, *(f"  {line}" for line in edited_lines(change))]
    values = table.worst_values(change.values)
    cells = [row[:-1] for row in (table.MOVE_HEADINGS, *map(table.cells_of_a_move, values))]
    rows = columns(cells) if values else []
    title = f"{change.scene}: {change.fact}" if change.scene else change.fact
    return [title, *(f"  {row}" for row in (*rows, *more(change.failed - len(values))))]
