"""Words how a fresh regeneration differs from the frozen vectors, and what to do about it.

`edited` are the findings on changed sources. They come back with a better next step.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.config.layout import Layout
from golden_guard.freshness import stamps
from golden_guard.reference.session import Target
from golden_guard.results.result import Change, ChangeKind
from golden_guard.support import words
from golden_guard.support.files import display_path, join_path
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.groups import grouped
from golden_guard.twin import Twin
from golden_guard.vectors.envelope import Envelope
from golden_guard.vectors.json_format import encode_interface
from golden_guard.vectors.model import Vectors


def with_moves(
    twin: Twin, sealed: Envelope, moves: Sequence[Change], edited: Sequence[Finding]
) -> list[Finding]:
    """Return the findings of a regeneration whose changes need a reason."""
    if edited:
        cause = f"If that is a mistake, fix {words.listed((str(f.file) for f in edited), 'or', 4)}."
    else:
        cause = _likely_cause(twin, sealed, moves)
    hint = f'{cause} If it is meant, run: {twin.layout.command("update")} --reason "..."'
    moved = [_finding(change, twin, hint) for change in _summarised(moves)]
    return [*(replace(finding, hint="") for finding in edited), *moved]


def without_moves(
    layout: Layout, frozen: Vectors, fresh: Vectors, edited: Sequence[Finding]
) -> list[Finding]:
    """Return the findings that a plain `update` mends."""
    hint = f"No value moved. Run: {layout.command('update')}"
    if not edited and _labels(frozen) != _labels(fresh):
        fact = "its scenes, names or constants are not the ones that the project's code gives now."
        return [stamps.stale(layout.json, fact, hint, code="labels-changed")]
    return [replace(finding, hint=hint) for finding in edited]


def _labels(vectors: Vectors) -> object:
    scenes = [(scene.name, scene.catches, scene.criteria) for scene in vectors.scenes]
    return vectors.contract_hash, encode_interface(vectors.interface), scenes


def _summarised(moves: Sequence[Change]) -> list[Change]:
    """Keep each scene's first change, and make one fact of an input that changed in many."""
    firsts: dict[str, Change] = {}
    for change in moves:
        firsts.setdefault(change.scene or change.fact, change)

    def likeness(change: Change) -> object:
        is_input = change.sort is ChangeKind.MOVED and not change.values
        return change.fact if is_input else change

    alike = grouped(firsts.values(), likeness)
    return [
        replace(first, fact=f"{first.fact}, as {words.in_scenes([str(c.scene) for c in others])}")
        if others
        else first
        for first, *others in alike.values()
    ]


def _likely_cause(twin: Twin, sealed: Envelope, moves: Sequence[Change]) -> str:
    """Say why values may have moved, though no source changed."""
    ran_under = f"It ran under {twin.session.interpreter.description()}."
    if opened := stamps.changed_opened(twin.layout, sealed):
        files = words.listed(map(display_path, opened), "or", 4)
        cause = f"The likely cause is an edit to {files}, which it reads; else the environment."
        return f"{cause} {ran_under}"
    cause = (
        "No source changed, so the likely cause is the environment: another version of Python "
        f"or of a library. {ran_under}"
    )
    if not sealed.is_current:
        cause += " An earlier golden-guard froze them: its CHANGELOG.md says what can move."
    ignored = [display_path(join_path(twin.layout.folder, name)) for name in sealed.stamp.ignored]
    if ignored:
        cause += f" It may also be {words.listed(ignored, 'or', 4)}, which git ignores."
    if sealed.stamp.unseen_reads:
        cause += " It may also be a data file that a library or another program reads for it."
    steps = [value.difference for change in moves for value in change.values]
    if steps and all(type(step) is int and abs(step) == 1 for step in steps):
        return f"{cause} If values only flip by one, say `drift: {{abs: 1}}` on the output."
    return cause


def _finding(change: Change, twin: Twin, hint: str) -> Finding:
    file = line = None
    if change.sort is ChangeKind.WEAKENED:
        where = f" in scene {change.scene}" if change.scene else ""
        code, message = "check-weakened", f"a check was weakened{where}: {change.fact}."
    elif change.sort is ChangeKind.REMOVED:
        what = f"the scene {change.scene}" if change.scene else change.fact
        code, message = "frozen-not-declared", f"{what} is frozen, but no longer declared."
    elif change.values and twin.reference:
        where = twin.reference.target.where
        file, line = _definition(twin.reference.target)
        code = "values-moved"
        message = f"{where} no longer gives the frozen values: {change.scene}, {change.fact}."
    else:
        code = "scene-changed"
        message = f"{change.scene} is no longer as it was frozen: {change.fact}."
    finding = Finding(Kind.MOVED, message, hint, file=file, line=line, code=code)
    return replace(finding, scene=change.scene, values=change.values, failed=change.failed)


def _definition(target: Target) -> tuple[str | None, int | None]:
    """Return the file and the line that define the reference, as far as they are known."""
    if not (isinstance(target.module, Path) and target.module.is_file()):
        return None, None
    text = target.module.read_bytes()
    found = re.search(rb"^(def +)?%b\b" % re.escape(target.name.encode()), text, re.MULTILINE)
    return target.where, text.count(b"\n", 0, found.start()) + 1 if found else None
