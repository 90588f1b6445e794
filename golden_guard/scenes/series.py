"""One scene in YAML that stands for many: one for each file of a glob, or for each window."""

from __future__ import annotations

import glob
import unicodedata
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path, PurePosixPath

from golden_guard.config.validation import ValidationContext
from golden_guard.model.interface import Lengths
from golden_guard.scenes import limits, spread
from golden_guard.scenes.input_source import InputSource
from golden_guard.scenes.recordings import globs
from golden_guard.scenes.templates import MAX_NAME, SceneContext
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import join_path, relative, version_of
from golden_guard.support.frozen import frozen

DEFAULT_MOST = 20


@frozen
class Member:
    name: str
    sources: dict[str, InputSource]
    sizes: Lengths


def members(
    name: str,
    given: dict[str, InputSource],
    sizes: Lengths,
    context: ValidationContext,
    twin: SceneContext,
) -> list[Member]:
    """Return the scenes that an entry stands for. Inputs with the same `file` move together."""
    leaders = [source for source in given.values() if source.is_series]
    if not leaders:
        return [Member(name, given, sizes)]
    file, hop, most = _agreed(leaders)
    ports = [p for p in twin.interface.inputs if p.name in given and given[p.name].file == file]
    paths = _paths(leaders[0], context, twin)
    problems, opened, counts = Problems(), {}, {}
    for label in spread.files(paths, most):
        with problems.collect():
            found = {p.name: given[p.name].reading(paths[label], p, context) for p in ports}
            pins = sizes
            if hop:  # A window is as long as the scene or the config says, and is not swept.
                first = found[ports[0].name]
                assert first.recording
                known = {**twin.interface.typical, **first.recording.pins(first.spec.axis, sizes)}
                axes = (axis for port in ports for axis in port.shape if isinstance(axis, str))
                pins = {**sizes, **{axis: known[axis] for axis in axes}}
            counts[label] = min(found[p.name].windows(p, pins, hop) for p in ports) if hop else 1
            opened[label] = found, pins
    problems.raise_if_any()
    chosen, made = sorted(spread.windows(counts, most)), []
    for label, number in chosen:
        found, pins = opened[label]
        moved = {port: source.advanced(number * (hop or 0)) for port, source in found.items()}
        row = f":{moved[ports[0].name].spec.start}" if hop else ""
        made.append(Member(_name(name, label, row), given | moved, pins))
    _note_left_out(name, len(paths), counts, len(chosen), twin)
    return made


def _agreed(leaders: list[InputSource]) -> tuple[str, int | None, int]:
    """Return the one `file`, `hop` and `most` of the scene."""
    found = []
    for key in ("file", "hop", "most"):
        stating = [source for source in leaders if getattr(source.spec, key) is not None]
        for source in stating:
            if getattr(source.spec, key) != getattr(stating[0].spec, key):
                fact = f"inputs that make many scenes must have the same `{key}`."
                place = source.document.place(*source.at, key)
                raise FindingsError(place.finding(fact, code="value-invalid"))
        found.append(getattr(stating[0].spec, key) if stating else None)
    file, hop, most = found
    return str(file), hop, min(most or DEFAULT_MOST, limits.MAX_SCENES + 1)


def _paths(source: InputSource, context: ValidationContext, twin: SceneContext) -> dict[str, Path]:
    """Return the files, by what their names have below the fixed start of the glob."""
    pattern, folder = source.spec.file, context.folder
    if not globs.is_glob(folder, pattern):
        return {"": join_path(folder, pattern)}
    paths = [path for path in globs.committable(folder, pattern) if path not in twin.generated]
    if not paths:
        fact, hint = f"{pattern} matches no recording.", "Paths are relative to the config."
        if set(globs.matching(folder, pattern)) - twin.generated:
            hint = "Files that git ignores do not count, since other checkouts lack them."
        place = source.document.place(*source.at, "file")
        raise FindingsError(place.finding(fact, hint, code="pattern-unused"))
    twin.globs.add(pattern)
    for path in paths:  # Those left out are sources too, since they take part in the choice.
        context.recordings.setdefault(path, version_of(path))
    fixed = takewhile(lambda part: glob.escape(part) == part, PurePosixPath(pattern).parts)
    top = join_path(folder, str(PurePosixPath(*fixed)))
    # macOS may store an accent apart from its letter.
    return {unicodedata.normalize("NFC", relative(path, top)): path for path in paths}


def _name(name: str, label: str, row: str) -> str:
    whole = f"{name}/{label}" if label else name
    if len(whole + row) <= MAX_NAME and whole.isprintable():
        return whole + row
    mark = f"~{spread.digest(whole)[:8]}{row}"
    return "".join(filter(str.isprintable, whole))[: MAX_NAME - len(mark)] + mark


def _note_left_out(
    name: str, files: int, counts: Mapping[str, int], chosen: int, twin: SceneContext
) -> None:
    windows = sum(counts.values())
    if len(counts) < files:
        what = "a window from each of " if windows > chosen else ""
        taken = f"{what}{chosen:,} of its {words.count(files, 'file')}"
    elif chosen < windows:
        taken = f"{chosen:,} of its {words.count(windows, 'window')}"
    else:
        return
    twin.notes.append(f'The scene "{name}" freezes {taken}. For more, raise `most` beside `file`.')
