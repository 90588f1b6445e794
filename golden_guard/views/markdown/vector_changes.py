"""What a change does to the golden vectors, and which side it touched."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from golden_guard.results.result import Change, ChangeKind, Result, Side, TwinDiff
from golden_guard.support import words
from golden_guard.support.findings import Kind
from golden_guard.views.changes import RETRAIN, edited_lines
from golden_guard.views.markdown import failures, other_findings
from golden_guard.views.markdown.escaping import block, code, folded, prose

MOST_TWINS = 10
MOST_CHANGES = 10  # of one sort

_TITLE = "#### What this change does to the golden vectors"


def section(result: Result) -> Iterator[str]:
    diffs = result.diffs
    stale = {f.twin for f in result.findings if f.kind in (Kind.STALE, Kind.MOVED)}
    told = [diff for diff in diffs if diff.changes or diff.touched or diff.state != "kept"]
    told.sort(key=lambda diff: not diff.needs_review)
    for number, diff in enumerate(told[:MOST_TWINS]):
        yield "\n\n".join(
            filter(None, [_TITLE * (number == 0), *_twin(diff, len(diffs) > 1, diff.twin in stale)])
        )
    yield other_findings.more(len(told) - MOST_TWINS, "more changed twin")


def _twin(diff: TwinDiff, is_named: bool, is_stale: bool) -> Iterator[str]:
    by_sort = {
        sort: [change for change in diff.changes if change.sort is sort] for sort in ChangeKind
    }
    moved = by_sort[ChangeKind.MOVED]
    state = {
        "added": "This twin is new.",
        "removed": "**This twin is removed**, and nothing guards its C now.",
        "renamed": f"This twin was {code(diff.former or '')}.",
        "uncompared": "**This twin could not be compared with the base**: the notes say why.",
    }.get(diff.state, "")
    is_compared = diff.state in ("kept", "renamed") and not is_stale
    sentences = [
        state,
        _touched(diff),
        "No frozen value moves." * (is_compared and not moved),
    ]
    yield f"{code(diff.twin)}: " * is_named + " ".join(filter(None, sentences))
    yield "\n".join(f"- {line}" for line in _changes(diff, by_sort))
    edited = by_sort[ChangeKind.EDITED]
    for change in edited[:MOST_CHANGES]:
        lines = "\n".join(edited_lines(change))
        yield f"⚠️ **Edited:** {code(change.fact)}\n\n{block(lines, 'diff')}"
    yield other_findings.more(len(edited) - MOST_CHANGES, "more edited setting")
    if moved:
        details = (part for change in moved[:MOST_CHANGES] for part in _move(change))
        yield folded("What moved", "\n\n".join(filter(None, details)))


def _touched(diff: TwinDiff) -> str:
    if diff.touched is None:
        return ""
    files = {side: [t.file for t in diff.touched if t.side is side] for side in Side}
    named = [
        f"{side.phrase} ({words.listed(map(code, files[side]), most=3)})"
        for side in Side
        if files[side]
    ]
    spared = [side.phrase for side in (Side.PYTHON, Side.C) if not files[side]]
    if not named:
        return "It touches neither the Python nor the C."
    ending = f", but not {words.listed(spared, 'or')}" if spared else ""
    return f"It touches {'both ' * (len(named) == 2 and not spared)}{words.listed(named)}{ending}."


def _changes(diff: TwinDiff, by_sort: dict[ChangeKind, list[Change]]) -> Iterator[str]:
    def named(changes: Sequence[Change]) -> str:
        names = (code(change.scene) if change.scene else prose(change.fact) for change in changes)
        return words.listed(dict.fromkeys(names), most=MOST_CHANGES)

    if moved := by_sort[ChangeKind.MOVED]:
        number = sum(change.failed for change in moved)
        what = words.count(number, "value") if number else "Inputs or shapes"
        yield f"⚠️ **{what} moved**, in {named(moved)}." + f" {RETRAIN}" * bool(number)
    if removed := by_sort[ChangeKind.REMOVED]:
        yield f"⚠️ **Removed:** {named(removed)}."
    if weakened := by_sort[ChangeKind.WEAKENED]:
        facts = words.listed((prose(change.fact) for change in weakened), most=MOST_CHANGES)
        yield f"⚠️ **Checks weakened:** {facts}."
    if diff.reason:
        yield f"**Stated reason:** {prose(diff.reason)}"
    if diff.unexplained:
        yield "⚠️ **There is no new reason for this in the vectors.**"
    if added := by_sort[ChangeKind.ADDED]:
        yield f"Added: {named(added)}."
    if diff.old_hash and diff.new_hash and diff.old_hash != diff.new_hash:
        yield f"The contract's hash was {code(diff.old_hash)} and is {code(diff.new_hash)}."


def _move(change: Change) -> list[str]:
    fact = f"{code(change.scene or '')}: {prose(change.fact)}."
    return [fact, failures.values(failures.MOVE_HEADINGS, change.values, change.failed)]
