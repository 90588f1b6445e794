"""CSV files. Only the cells that a scene takes must be numbers."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np

from golden_guard import words
from golden_guard.errors import Stop
from golden_guard.findings import Place
from golden_guard.twin.dtypes import Number
from golden_guard.twin.recordings import cells, dialect
from golden_guard.twin.recordings.dialect import Row
from golden_guard.twin.recordings.source import Excerpt, chosen
from golden_guard.twin.recordings.spec import RecordingSpec


class Delimited:
    def __init__(self, file: str, text: str, spec: RecordingSpec) -> None:
        self._file, self._text, self._decimal = file, text, spec.decimal
        self._dialect = dialect.detect(text, spec)
        names, self._width = self._dialect.names, self._dialect.width
        opening = [row for _, row in islice(self._data(), dialect.OPENING_ROWS)]
        # A delimiter at the end of each line starts no column.
        filled = max(map(_used, [list(names), *opening]))
        self._columns = chosen(
            spec.columns, names, min(self._width, filled) if spec.columns is None else self._width
        )
        self._widest = _used(list(names)) if spec.columns and names else self._width
        self._sample = [row[n] for row in opening for n in self._columns if n < len(row)]
        self.row_shape = (len(self._columns),)
        self.labels = [names[n] if n < len(names) and names[n] else str(n) for n in self._columns]

    def length(self) -> int:
        return sum(1 for _ in self._data())

    def excerpt(self, start: int, rows: int, has_sentinel: bool) -> Excerpt:
        taken = list(islice(self._data(has_sentinel), start, start + rows))
        picked = [self._picked(row) for row in taken]
        written = [*self._sample, *(cell for row in picked for cell in row)]
        decimal = self._decimal or cells.decimal_mark(written, self._dialect.delimiter)
        values = np.zeros((len(taken), *self.row_shape), object)
        empty = np.zeros(values.shape, bool)
        for number, ((line, _), row) in enumerate(zip(taken, picked, strict=True)):
            for column, cell in enumerate(row):
                if cells.is_absent(cell):
                    empty[number, column] = True
                else:
                    values[number, column] = self._number(cell, decimal, line, column)
        return Excerpt(values, empty, [Place(self._file, line) for line, _ in taken])

    def _data(self, has_sentinel: bool = False) -> Iterator[Row]:
        """Blank rows and comments are passed over."""
        doubtful = None
        for line, row in dialect.rows(self._text, self._dialect.delimiter):
            if line < self._dialect.first_line or dialect.is_comment(row):
                continue
            if not any(row) and row != [""]:  # a writer quotes a lone cell that is empty
                if has_sentinel and (row or self._width == 1):
                    doubtful = doubtful or line
            elif doubtful:
                fact = "this row is empty, so it may be a blank row or a missing reading."
                hint = "Delete it, or write NaN in its cells if the reading is missing."
                raise Stop(Place(self._file, doubtful).finding(fact, hint))
            else:
                yield line, row

    def _picked(self, row: Row) -> list[str]:
        line, found = row
        needed = max(self._width, max(self._columns) + 1)
        if len(found) < needed or _used(found) > self._widest:
            is_short = len(found) < needed
            has = words.count(len(found) if is_short else _used(found), "cell")
            fact = f"this row has {has}, where {needed if is_short else self._widest} are expected."
            hint = "Does the header name every column, an index too?"
            if is_short:
                hint = "If the recording was cut off here, delete the row."
            elif self._dialect.delimiter == ",":
                hint += " If these are decimal commas, save it with semicolons between cells."
            raise Stop(Place(self._file, line).finding(fact, hint))
        return [found[number] for number in self._columns]

    def _number(self, cell: str, decimal: str, line: int, column: int) -> Number:
        if (value := cells.number(cell, decimal)) is None:
            fact = f'row {line}, column {self.labels[column]}: "{cell[:40]}" is not a number.'
            raise Stop(Place(self._file, line).finding(fact))
        return value


def _used(row: list[str]) -> int:
    return max((number + 1 for number, cell in enumerate(row) if cell), default=0)
