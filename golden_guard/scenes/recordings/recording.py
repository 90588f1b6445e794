"""A part of a recorded file, as the values of one input."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from golden_guard.config.validation import ValidationContext
from golden_guard.model.dtypes import Array, InvalidValueError, fit, refuse
from golden_guard.model.interface import Input
from golden_guard.scenes.recordings import arrays, dialect
from golden_guard.scenes.recordings.arrays import ArrayReader
from golden_guard.scenes.recordings.delimited import CsvReader
from golden_guard.scenes.recordings.spec import CSV_KEYS, TEXT_SUFFIXES, Excerpt, RecordingSpec
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path, join_path, read_bytes
from golden_guard.support.findings import Place

MAX_BYTES = 2**27

_LFS_POINTER = b"version https://git-lfs"
_SCALE_IT = "`scale` turns the file's unit into the input's, and rounds."


@dataclass(frozen=True)
class Recording:
    """A fault at one row raises FindingsError, and any other raises InvalidValueError."""

    spec: RecordingSpec
    path: Path
    reader: CsvReader | ArrayReader

    @classmethod
    def open(cls, spec: RecordingSpec, port: Input, context: ValidationContext) -> Recording:
        path = join_path(context.folder, spec.file or "")
        if path not in context.recordings:
            context.recordings[path] = read_bytes(path, MAX_BYTES)
        with _prefixed_with(path):
            return cls(spec, path, _reader(path, context.recordings[path], spec, port))

    def length(self) -> int:
        with _prefixed_with(self.path):
            rows = self.reader.length()
            if rows <= self.spec.start:
                raise InvalidValueError(self._too_short(rows, 1))
        return rows - self.spec.start

    def values(self, port: Input, shape: tuple[int, ...], in_range: bool) -> Array:
        """Return the input's values. Time is the first axis of `shape`."""
        rows, rest = (shape[0], shape[1:]) if shape else (1, ())
        with _prefixed_with(self.path):
            self._require_columns(rest)
            excerpt = self.reader.excerpt(self.spec.start, rows, port.missing is not None)
            if len(excerpt.values) < rows:
                raise InvalidValueError(self._too_short(self.reader.length(), rows))
            factor = self._factor(excerpt.values.shape)
        try:
            return _fitted(excerpt, factor, port, in_range).reshape(shape)
        except InvalidValueError as invalid:
            raise self._at_its_cell(invalid, excerpt) from None

    def _require_columns(self, rest: tuple[int, ...]) -> None:
        found, needed = self.reader.row_shape, math.prod(rest)
        if found in (rest, (needed,)):
            return
        if len(found) > 1:
            fact = f"each row has the shape {list(found)}, and the input needs {list(rest)}."
            raise InvalidValueError(fact)
        verb = "`columns` chooses" if self.spec.columns else "it has"
        fact = f"{verb} {words.count(found[0], 'column')}, and the input has {needed}."
        hint = f" Choose with `columns`, among {words.listed(self.reader.labels)}."
        if isinstance(self.reader, CsvReader) and (found, needed) == ((2,), 1):
            hint += ' If it is one column with decimal commas, say `decimal: ","`.'
        can_choose = found[0] > needed and not self.spec.columns
        raise InvalidValueError(fact + hint if can_choose else fact)

    def _too_short(self, rows: int, needed: int) -> str:
        first = f" from row {self.spec.start:,} on" if self.spec.start else ""
        return f"it has {words.count(rows, 'row')} of data, and the input needs {needed:,}{first}."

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
        place = excerpt.places[row] if excerpt.places else Place(display_path(self.path))
        where = f"row {place.line or self.spec.start + row}, column {self.reader.labels[column]}"
        if self.spec.scale is not None and not excerpt.empty[invalid.index]:
            fact = f"{where}: once scaled, {invalid.fact}"
        else:
            fact = f"{where}: {invalid.fact}"
        hint = _SCALE_IT if "whole" in invalid.fact else ""
        return FindingsError(place.finding(fact, hint, code="recording-value-invalid"))


def _reader(path: Path, data: bytes, spec: RecordingSpec, port: Input) -> CsvReader | ArrayReader:
    suffix = path.suffix.lower()
    if data.startswith(_LFS_POINTER):
        fact = "this is a Git LFS pointer. Run `git lfs pull`; in a workflow, `lfs: true`."
        raise InvalidValueError(fact)
    if suffix in TEXT_SUFFIXES:
        return CsvReader(display_path(path), dialect.decode(data), spec)
    for key in CSV_KEYS:
        if getattr(spec, key) is not None:
            raise InvalidValueError(f"`{key}` is for CSV files.")
    if suffix == ".wav":
        return arrays.from_wav(data, spec, port.dtype)
    return arrays.from_npy(data, spec, port.is_complex)


def _fitted(excerpt: Excerpt, factor: Array | None, port: Input, in_range: bool) -> Array:
    """Return the rows in the input's dtype. A stored sentinel is no reading, and is not scaled."""
    stored, missing = excerpt.values, excerpt.empty
    if port.missing is None and np.any(missing):
        index = tuple(np.argwhere(missing)[0])
        fact = f"this is empty or NaN, and {port.name} declares no `missing` value to stand for it."
        raise InvalidValueError(fact, index)
    if port.missing is not None:
        stored_as = np.array(port.missing, port.dtype).item()
        missing = missing | np.isin(stored, [port.missing, stored_as])
    present = np.where(missing, np.zeros((), stored.dtype), stored)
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
def _prefixed_with(path: Path) -> Iterator[None]:
    try:
        yield
    except InvalidValueError as invalid:
        raise InvalidValueError(f"{display_path(path)}: {invalid}") from None
