"""The files of the config's `data`, cut into windows as they are read. Nothing here is frozen."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from golden_guard.config.layout import Layout
from golden_guard.model.dtypes import Array, InvalidValueError
from golden_guard.model.interface import Input, Lengths
from golden_guard.scenes.data_spec import DataEntry
from golden_guard.scenes.recordings import globs, labels
from golden_guard.scenes.recordings.recording import Recording, is_lfs_pointer
from golden_guard.scenes.recordings.spec import ReadingSpec
from golden_guard.scenes.recordings.windowing import Cut, cut
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import display_path, relative
from golden_guard.support.findings import Place
from golden_guard.support.frozen import frozen

_MOST_HELD = 2**22  # values, from the first window of a batch to its last, however long the hop


class _Twin(Protocol):
    @property
    def data(self) -> Sequence[DataEntry]: ...


@frozen
class Windows:
    """A batch of windows from one file."""

    sizes: Lengths
    inputs: dict[str, Array]  # every input of the twin, with a leading axis of windows
    rows: Array  # each window's first row, as a recording's `start` counts
    lines: Array | None  # that row's line, in a CSV file
    labels: list[str | None] | None


@frozen
class DataFile:
    path: Path
    size: int  # in bytes
    entry: DataEntry

    def windows(self, batch: int) -> Iterator[Windows]:
        """Yield every whole window, at most `batch` at a time, and raise if there is none."""
        try:
            yield from self._windows(batch)
        except InvalidValueError as invalid:
            place = Place(display_path(self.path))
            raise FindingsError(place.finding(str(invalid), code="recording-invalid")) from None

    def scene_body(self, row: int, folder: Path) -> dict[str, Any]:
        """Return the `sizes` and `inputs` of the scene that is the window at this row.

        A scene's `file` is relative to the config, in whichever `folder` the scene is saved.
        """
        entry = self.entry
        written = entry.document.get(*entry.at)
        inputs = dict(written.get("inputs", {}))
        for port, spec in entry.recorded.items():
            keys = written if spec is entry.spec else written | inputs[port.name]
            own = [
                key for key in ReadingSpec.model_fields if getattr(spec, key) not in (None, False)
            ]
            inputs[port.name] = {
                "file": relative(self.path, entry.folder),
                **{key: keys[key] for key in own},
                "start": int(row),
            }
        port, recording = next(iter(self._recordings().items()))
        for key, value in recording.reader.implied.items():
            inputs[port.name].setdefault(key, value)
        if entry.spec.axis:
            inputs[port.name]["axis"] = entry.spec.axis
        sizes = self._sizes(port, recording)
        return {**({"sizes": sizes} if sizes else {}), "inputs": inputs}

    def _recordings(self) -> dict[Input, Recording]:
        label = self.entry.spec.label_column
        return {
            port: Recording.of(self.path, spec, port, label if spec is self.entry.spec else None)
            for port, spec in self.entry.recorded.items()
        }

    def _sizes(self, port: Input, recording: Recording) -> dict[str, int]:
        pins = recording.pins(self.entry.spec.axis, self.entry.pins)
        return {**self.entry.twin.interface.typical, **pins}

    def _windows(self, batch: int) -> Iterator[Windows]:
        entry, recordings = self.entry, self._recordings()
        sizes = self._sizes(*next(iter(recordings.items())))
        fixed = entry.twin.build(entry.others, sizes, in_range=True)
        shapes = {port: entry.timeline(port).seen(port.shape_at(sizes)) for port in recordings}
        if len({recordings[port].rows_for(shape) for port, shape in shapes.items()}) > 1:
            names = words.listed(port.name for port in recordings)
            raise InvalidValueError(f"{names} are read from the same rows, and differ in length.")
        hop = entry.spec.hop or max(recordings[p].rows_for(shape) for p, shape in shapes.items())
        widest = max(math.prod(recording.reader.row_shape) for recording in recordings.values())
        batch = min(batch, math.ceil(_MOST_HELD / (hop * max(widest, 1))))
        streams = [cut(recordings[p], shape, hop, batch) for p, shape in shapes.items()]
        for cuts in zip_longest(*streams):
            if len({len(part.rows) if part else 0 for part in cuts}) > 1:
                raise InvalidValueError("the arrays of its inputs differ in length.")
            count = len(cuts[0].rows)
            inputs = {name: np.repeat(value[None], count, 0) for name, value in fixed.items()}
            for port, part in zip(recordings, cuts, strict=True):
                axis = entry.timeline(port).axis
                values = np.moveaxis(part.values, 1, axis + 1) if axis else part.values
                inputs[port.name] = np.ascontiguousarray(values)
            ordered = {port.name: inputs[port.name] for port in entry.twin.interface.inputs}
            yield Windows(sizes, ordered, cuts[0].rows, cuts[0].lines, self._labels(cuts[0]))

    def _labels(self, part: Cut) -> list[str | None] | None:
        if self.entry.spec.label_from == "file":
            return [labels.of_file(self.path)] * len(part.rows)
        if self.entry.spec.label_from == "folder":
            return [labels.normalised(self.path.parent.name)] * len(part.rows)
        return part.labels


class DataFiles(list[DataFile]):
    """The files to read, and notes on those that the globs passed over."""

    notes: Sequence[str] = ()


def data_files(twin: _Twin) -> DataFiles:
    """Return the files in order. One is listed again for each entry that reads it otherwise."""
    problems, passed_over = Problems(), set[Path]()
    found: dict[Path, list[DataFile]] = defaultdict(list)
    idle = []
    for entry in twin.data:
        is_idle = True
        for pattern in entry.spec.files:
            matches, others = globs.sifted(entry.folder, pattern)
            passed_over.update(others)
            paths = [path for path in matches if path not in entry.twin.generated]
            if not paths:
                fact = f"{pattern} matches no recording."
                hint = "Paths are relative to the config. If the data is kept elsewhere, fetch it."
                hint = " ".join(_on_passed_over(others)) or hint
                place = entry.document.place(*entry.at, "files")
                problems.add(place.finding(fact, hint, code="pattern-unused"))
            for path in _unread(entry, pattern, {path: found[path.resolve()] for path in paths}):
                size = path.stat().st_size if path.is_file() else 0
                found[path.resolve()].append(DataFile(path, size, entry))
                is_idle = False
        idle += [entry] if is_idle else []
    problems.raise_if_any()
    files = DataFiles(sorted(chain.from_iterable(found.values()), key=lambda f: f.path.parts))
    files.notes = [*_on_passed_over(passed_over), *map(_on_idle, idle)]
    return files


def _unread(entry: DataEntry, pattern: str, readers: dict[Path, list[DataFile]]) -> Iterator[Path]:
    """Yield the pattern's files that no earlier entry stands for.

    A glob leaves its odd files to their own entries. They are odd if they are only some of its
    files, or if their entry names them one by one.
    """
    is_glob = globs.is_glob(entry.folder, pattern)
    has_own = any(
        not any(entry.repeats(file.entry, may_say_more=True) for file in earlier)
        for earlier in readers.values()
    )

    def is_odd(file: DataFile) -> bool:
        is_named = not any(globs.is_glob(entry.folder, name) for name in file.entry.spec.files)
        return is_glob and (has_own or is_named)

    for path, earlier in readers.items():
        if not any(entry.repeats(file.entry, may_say_more=is_odd(file)) for file in earlier):
            yield path


def _on_idle(entry: DataEntry) -> str:
    key = entry.document.place(*entry.at).key
    return f"`{key}` was not used, since earlier entries read all of its files."


def _on_passed_over(paths: Iterable[Path]) -> Iterator[str]:
    if counts := Counter(sorted(path.suffix.lower() or "with no suffix" for path in paths)):
        kinds = words.listed((f"{n:,} {suffix}" for suffix, n in counts.most_common()), most=8)
        known = words.listed(globs.SUFFIXES, "or", most=len(globs.SUFFIXES))
        yield (
            f"`data` passed over {words.count(counts.total(), 'file')}: {kinds}."
            f" A recording is a {known} file."
        )


def is_present(layout: Layout) -> bool:
    """Tell whether `data` is declared and some file of it is here, and not only its pointer."""
    entries = layout.config.get("data")
    for entry in entries if isinstance(entries, list) else ():
        files = entry.get("files") if isinstance(entry, dict) else None
        for pattern in files if isinstance(files, list) else [files]:
            if not isinstance(pattern, str) or "\0" in pattern:
                continue
            paths = set(globs.matching(layout.folder, pattern)) - {layout.json}
            if any(path.is_file() and not is_lfs_pointer(path) for path in paths):
                return True
    return False
