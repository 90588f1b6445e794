"""A part of a recorded file, as the values of one input."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from golden_guard.config.validation import ValidationContext
from golden_guard.model.dtypes import Array, InvalidValueError, fit, refuse
from golden_guard.model.interface import MAX_ARRAY_VALUES, Input, Lengths
from golden_guard.scenes.recordings.globs import SUFFIXES, TEXT_SUFFIXES
from golden_guard.scenes.recordings.spec import CSV_KEYS, Excerpt, Reader, ReadingSpec
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path, require_at_most, unreadable, version_of
from golden_guard.support.findings import Kind, Place
from golden_guard.support.frozen import frozen

MAX_BYTES = 2**27

_LFS_POINTER = b"version https://git-lfs"
_SCALE_IT = "`scale` turns the file's unit into the input's, and rounds."


@frozen
class Recording:
    """A fault at one row raises FindingsError, and any other raises InvalidValueError."""

    spec: ReadingSpec
    path: Path
    port: Input
    reader: Reader

    @classmethod
    def of(
        cls, path: Path, spec: ReadingSpec, port: Input, label: str | int | None = None
    ) -> Recording:
        with _reading(path):
            return cls(spec, path, port, _reader(path, spec, port, label))

    @classmethod
    def for_scene(
        cls, path: Path, spec: ReadingSpec, port: Input, context: ValidationContext
    ) -> Recording:
        require_at_most(path, MAX_BYTES)
        context.recordings.setdefault(path, version_of(path))
        with prefixed_with(path):
            return cls.of(path, spec, port)

    @property
    def is_windowed(self) -> bool:
        """Whether each row is a whole input, and not one step in time."""
        has_every_axis = len(self.reader.row_shape) == len(self.port.shape)
        return self.spec.windowed or (has_every_axis and len(self.port.declared_shape) > 1)

    def rows_for(self, shape: tuple[int, ...]) -> int:
        return shape[0] if shape and not self.is_windowed else 1

    def pins(self, time_axis: int, known: Lengths) -> dict[str, int]:
        """Return the `known` sizes, and those that the shape of a row fixes."""
        axes, shape = list(self.port.shape), self.reader.row_shape
        time = [axes.pop(time_axis)] if axes else []
        if self.is_windowed:
            axes = [*time, *axes] if len(shape) == len(self.port.shape) else []
        found = zip(axes, shape, strict=False)
        return {**{axis: length for axis, length in found if isinstance(axis, str)}, **known}

    def length(self) -> int:
        """Return the number of rows from `start` on, for an input that takes them all."""
        most = MAX_ARRAY_VALUES // max(math.prod(self.reader.row_shape), 1)
        with _reading(self.path):
            rows = self.reader.length(self.spec.start + most) - self.spec.start
        if rows < 1:
            raise InvalidValueError(self.too_short(1))
        if rows > most:
            fact = f"this is past the limit of {MAX_ARRAY_VALUES:,} values for one input."
            hint = "Take a part of it, by giving the scene `sizes`."
            place = Place(display_path(self.path))
            raise FindingsError(place.finding(fact, hint, code="array-too-large"))
        return rows

    def windows(self, shape: tuple[int, ...], hop: int) -> int:
        rows = self.rows_for(shape)
        with _reading(self.path):
            spare = self.reader.length() - self.spec.start - rows
        if spare < 0:
            raise InvalidValueError(self.too_short(rows))
        return spare // hop + 1

    def values(self, shape: tuple[int, ...], in_range: bool) -> Array:
        """Return the input's values. Time is the first axis of `shape`."""
        rows = self.rows_for(shape)
        parts = [block.values for block in self.blocks(shape, rows, in_range)]
        if sum(map(len, parts)) < rows:
            raise InvalidValueError(self.too_short(rows))
        return (np.concatenate(parts) if rows else np.zeros(0, self.port.dtype)).reshape(shape)

    def blocks(
        self, shape: tuple[int, ...], rows: int | None = None, in_range: bool = True
    ) -> Iterator[Excerpt]:
        """Yield so many rows from `start` on, or else all, in the input's dtype."""
        self._require_columns(shape)
        factor = self._factor((0, *self.reader.row_shape))
        start = self.spec.start
        with _reading(self.path):
            for block in self.reader.blocks(start, None if rows is None else start + rows):
                try:
                    values = _fitted(block.values, factor, self.port, in_range)
                except InvalidValueError as invalid:
                    raise self._at_its_cell(invalid, block) from None
                yield replace(block, values=values)

    def too_short(self, needed: int) -> str:
        first = f" from row {self.spec.start:,} on" if self.spec.start else ""
        rows = words.count(self.reader.length(), "row")
        return f"it has {rows} of data, and the input needs {needed:,}{first}."

    def _require_columns(self, shape: tuple[int, ...]) -> None:
        rest = shape if self.is_windowed else shape[1:]
        found, needed = self.reader.row_shape, math.prod(rest)
        if found in (rest, (needed,)) or (self.is_windowed and found == (*rest, 1)):
            return
        if len(found) > 1:
            fact = f"each row has the shape {list(found)}, and the input needs {list(rest)}."
            raise InvalidValueError(fact)
        verb = "`columns` chooses" if self.spec.columns else "it has"
        fact = f"{verb} {words.count(found[0], 'column')}, and the input has {needed}."
        if found[0] > needed and not self.spec.columns:
            fact += f" Choose with `columns`, among {words.listed(self.reader.names)}."
            if self.path.suffix.lower() in TEXT_SUFFIXES and (found, needed) == ((2,), 1):
                fact += ' If it is one column with decimal commas, say `decimal: ","`.'
        if found[0] == math.prod(shape):
            fact += " If each row is a whole window, say `windowed: true`."
        raise InvalidValueError(fact)

    def _factor(self, shape: tuple[int, ...]) -> Array | None:
        if self.spec.scale is None:
            return None
        factor = np.array(self.spec.scale, np.float64)
        if factor.ndim and factor.shape != shape[1:][-factor.ndim :]:
            fact = f"`scale` has {len(factor)} values for {words.count(shape[-1], 'column')}."
            raise InvalidValueError(fact)
        return factor

    def _at_its_cell(self, invalid: InvalidValueError, excerpt: Excerpt) -> FindingsError:
        row, *_, column = invalid.index or (0, 0)
        line = None if excerpt.lines is None else int(excerpt.lines[row])
        place = Place(display_path(self.path), line)
        where = f"row {line or excerpt.start + row}, column {self.reader.names[column]}"
        if self.spec.scale is not None and not _is_empty(excerpt.values)[invalid.index].all():
            fact = f"{where}: once scaled, {invalid.fact}"
        else:
            fact = f"{where}: {invalid.fact}"
        hint = _SCALE_IT if "whole" in invalid.fact else ""
        return FindingsError(place.finding(fact, hint, code="recording-value-invalid"))


def is_lfs_pointer(path: Path) -> bool:
    with _reading(path), path.open("rb") as file:
        return file.read(len(_LFS_POINTER)) == _LFS_POINTER


def _reader(path: Path, spec: ReadingSpec, port: Input, label: str | int | None) -> Reader:
    """Import only the reader that is needed, since every full check imports this module."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        step = "Export it as CSV, WAV or NPY, or end the glob in a suffix, as in *.csv."
        raise InvalidValueError(f"a {suffix} file cannot be read. {step}")
    if is_lfs_pointer(path):
        fact = "this is a Git LFS pointer. Run `git lfs pull`; in a workflow, `lfs: true`."
        raise InvalidValueError(fact)
    for key in CSV_KEYS if suffix not in TEXT_SUFFIXES else ():
        if getattr(spec, key) is not None:
            raise InvalidValueError(f"`{key}` is for CSV files.")
    if not path.stat().st_size:
        raise InvalidValueError("this file is empty, so there is no row of numbers.")
    if spec.array is not None and suffix != ".npz":
        raise InvalidValueError("`array` is for NPZ files.")
    if suffix in TEXT_SUFFIXES:
        from golden_guard.scenes.recordings.delimited import CsvReader

        return CsvReader(path, spec, port.missing is not None, label)
    if suffix == ".json":
        from golden_guard.scenes.recordings.edge_impulse import EdgeImpulseReader

        return EdgeImpulseReader(path, spec, label)
    if suffix in (".npy", ".npz"):
        from golden_guard.scenes.recordings.arrays import ArrayReader

        return ArrayReader(path, spec, port.is_complex, label)
    if label is not None:
        fact = "a sound has no column of labels. Say `label: {from: file}` or `{from: folder}`."
        raise InvalidValueError(fact)
    from golden_guard.scenes.recordings.sound import SoundReader

    return SoundReader(path, spec, port.dtype)


def _is_empty(stored: Array) -> Array:
    """Return which values are NaN. The exact numbers of a CSV file are Python's objects."""
    return np.isnan(stored.astype(np.float64) if stored.dtype == object else stored)


def _fitted(stored: Array, factor: Array | None, port: Input, in_range: bool) -> Array:
    """Return the rows in the input's dtype. A stored sentinel is no reading, and is not scaled."""
    missing = _is_empty(stored)
    if port.missing is None and np.any(missing):
        index = tuple(np.argwhere(missing)[0])
        fact = f"this is empty or NaN, and {port.name} declares no `missing` value to stand for it."
        raise InvalidValueError(fact, index)
    if port.missing is not None:
        stored_as = np.array(port.missing, port.dtype).item()
        missing = missing | np.isin(stored, [port.missing, stored_as])
    present = np.where(missing, np.zeros((), stored.dtype), stored) if missing.any() else stored
    with np.errstate(all="ignore"):
        scaled = present if factor is None else present.astype(np.float64) * factor
    values = fit(scaled, port.dtype, rounding=factor is not None)
    if port.missing is not None:
        fact = "is the `missing` value, though the file has a reading here"
        refuse(values, ~missing & (values == port.missing), fact)
        values[missing] = port.missing
    if in_range:
        port.require_in_range(values)
    return values


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unreadable(path, error, Kind.CONFIG) from None


@contextmanager
def prefixed_with(path: Path) -> Iterator[None]:
    try:
        yield
    except InvalidValueError as invalid:
        raise InvalidValueError(f"{display_path(path)}: {invalid}") from None
