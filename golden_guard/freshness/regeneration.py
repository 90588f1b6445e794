"""Whether the reference, run afresh, still gives the frozen vectors."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.freshness import stamps, weakening
from golden_guard.reference.session import Target
from golden_guard.results.result import Change, ChangeKind
from golden_guard.support import words
from golden_guard.support.files import display_path, join_path
from golden_guard.support.findings import Finding, Kind, Place
from golden_guard.twin import Twin
from golden_guard.vectors.envelope import Envelope
from golden_guard.vectors.json_format import encode_interface
from golden_guard.vectors.model import Vectors


def compare(
    twin: Twin,
    sealed: Envelope,
    frozen: Vectors,
    fresh: Vectors,
    changes: list[Change],
    edited: Sequence[Finding],
) -> list[Finding]:
    """`edited` are the findings on changed sources. They come back with a better next step."""
    update = twin.layout.command("update")
    moves = [change for change in changes if change.needs_reason]
    if moves:
        cause = _if_a_mistake(twin, sealed, edited, moves)
        hint = f'{cause} If it is meant, run: {update} --reason "..."'
        moved = [_moved(change, twin, hint) for change in _once_each(_one_a_scene(moves))]
        return [*(replace(finding, hint="") for finding in edited), *moved]
    if not edited and _labels(frozen) != _labels(fresh):
        fact = "its scenes, names or constants are not the ones that the project's code gives now."
        edited = [Place(display_path(twin.layout.json)).finding(fact, kind=Kind.STALE)]
    return [replace(finding, hint=f"No value moved. Run: {update}") for finding in edited]


def _labels(vectors: Vectors) -> object:
    scenes = [(scene.name, scene.catches, scene.criteria) for scene in vectors.scenes]
    return vectors.contract_hash, encode_interface(vectors.interface), scenes


def _one_a_scene(moves: Sequence[Change]) -> list[Change]:
    first: dict[str, Change] = {}
    for change in moves:
        first.setdefault(change.scene or change.fact, change)
    return list(first.values())


def _once_each(moves: Sequence[Change]) -> list[Change]:
    """An input that changed in many scenes is one fact."""
    alike: dict[object, list[Change]] = {}
    for change in moves:
        is_input = change.sort is ChangeKind.MOVED and not change.values
        alike.setdefault(change.fact if is_input else change, []).append(change)
    return [
        replace(first, fact=f"{first.fact}, as {words.in_scenes([str(c.scene) for c in others])}")
        if others
        else first
        for first, *others in alike.values()
    ]


def _if_a_mistake(
    twin: Twin, sealed: Envelope, edited: Sequence[Finding], moves: Sequence[Change]
) -> str:
    if edited:
        return f"If that is a mistake, fix {words.listed((str(f.file) for f in edited), 'or', 4)}."
    ran_under = f"It ran under {twin.session.interpreter.description()}."
    if opened := stamps.changed_opened(twin.layout, sealed):
        files = words.listed(map(display_path, opened), "or", 4)
        return (
            f"The likely cause is an edit to {files}, which it reads; else the environment."
            f" {ran_under}"
        )
    cause = (
        "No source changed, so the likely cause is the environment: another version of Python "
        f"or of a library. {ran_under}"
    )
    if not sealed.is_current:
        cause += " An earlier golden-guard froze them: its CHANGELOG.md says what can move."
    if ignored := [
        display_path(join_path(twin.layout.folder, name)) for name in sealed.stamp.ignored
    ]:
        cause += f" It may also be {words.listed(ignored, 'or', 4)}, which git ignores."
    if sealed.stamp.unseen_reads:
        cause += " It may also be a data file that a library or another program reads for it."
    steps = [value.difference for change in moves for value in change.values]
    if steps and all(type(step) is int and abs(step) == 1 for step in steps):
        return f"{cause} If values only flip by one, say `drift: {{abs: 1}}` on the output."
    return cause


def _moved(change: Change, twin: Twin, hint: str) -> Finding:
    place = Place("")
    if change.sort is ChangeKind.WEAKENED:
        where = f" in scene {change.scene}" if change.scene else ""
        message = f"a check was weakened{where}: {change.fact}."
    elif change.sort is ChangeKind.REMOVED:
        what = f"the scene {change.scene}" if change.scene else change.fact
        message = f"{what} is frozen, but no longer declared."
    elif change.values and twin.reference:
        where, place = twin.reference.target.where, _definition(twin.reference.target)
        message = f"{where} no longer gives the frozen values: {change.scene}, {change.fact}."
    else:
        message = f"{change.scene} is no longer as it was frozen: {change.fact}."
    finding = Finding(
        Kind.MOVED, message, hint, scene=change.scene, file=place.file or None, line=place.line
    )
    code = weakening.CODE if change.sort is ChangeKind.WEAKENED else ""
    return replace(finding, values=change.values, failed=change.failed, code=code)


def _definition(target: Target) -> Place:
    if not (isinstance(target.module, Path) and target.module.is_file()):
        return Place("")
    text = target.module.read_bytes()
    found = re.search(rb"^(def +)?%b\b" % re.escape(target.name.encode()), text, re.MULTILINE)
    return Place(target.where, text.count(b"\n", 0, found.start()) + 1 if found else None)
