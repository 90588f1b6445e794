"""Parses a block of a CSV file in compiled code, if each of its rows is plainly a sample.

Whatever is in doubt is left to the reading by cell, which gives the same values or names the fault.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.scenes.recordings import cells, totals
from golden_guard.scenes.recordings.dialect import Dialect, Row, cell_at, rows
from golden_guard.scenes.recordings.labels import of_rows
from golden_guard.support.frozen import frozen

# Older versions may cut a fraction short where they are asked for an integer.
_REFUSES_FRACTIONS = np.lib.NumpyVersion(np.__version__) >= "2.4.0"
_EXACT_BELOW = 2.0**53
_SWAPPED_MARKS = str.maketrans(",.", ".,")
_MINUS_ZERO = re.compile(r"-(?<![\w.]-)(?=0+(?![\w.]))")
_INTEGER, _REAL, _TIME, _TEXT = "i8", "f8", "U1", "O"
_SHORT = 16  # characters. Text of a fixed width is read faster, but what is longer is cut.
_WORD = f"U{_SHORT}"


@frozen
class Samples:
    """Rows that were parsed in bulk."""

    lines: Array
    texts: Sequence[str]
    numbers: Array  # by column, and NaN in one that has none
    labels: Array | None

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, part: slice) -> Samples:
        if part.indices(len(self)) == (0, len(self), 1):
            return self
        labels = None if self.labels is None else self.labels[part]
        return Samples(self.lines[part], self.texts[part], self.numbers[:, part], labels)

    def rows(self, delimiter: str) -> list[Row]:
        found = (row for _, row in rows("\n".join(self.texts), delimiter))
        return list(zip(self.lines.tolist(), found, strict=True))


class BulkParser:
    def __init__(
        self,
        dialect: Dialect,
        opening: Sequence[Row],
        roles: totals.Roles,
        label: int | None,
        used: int,
    ) -> None:
        """`used` is the number of columns in which a row may have anything."""
        self._delimiter, self._roles, self._label, self._used = (
            dialect.delimiter,
            roles,
            label,
            used,
        )
        self._kinds = [
            self._kind(column, [cell_at(row, column) for _, row in opening])
            for column in range(dialect.width)
        ]
        self._header = [cells.real(cell_at(dialect.names, n), ".") for n in roles.chosen]

    def parse(self, first: int, text: str, decimal: str | None) -> Samples | None:
        """Return a block's rows. With no `decimal`, as it is still open, they must be whole."""
        if not self._may_be_plain(text):
            return None
        texts = text.split("\n")
        texts.pop()
        lines = np.arange(first, first + len(texts))
        if not all(texts):
            if len(self._kinds) == 1:
                return None  # It may be a missing reading.
            lines, texts = lines[list(map(bool, texts))], list(filter(None, texts))
        is_swapped = decimal == "," and self._delimiter != ","
        if not texts or (decimal == "," and not is_swapped):
            return None
        original, text = text, text.translate(_SWAPPED_MARKS) if is_swapped else text
        table = self._table(
            text, None if is_swapped else texts, decimal is not None or "." not in text
        )
        if table is None or len(table) != len(texts):
            return None
        numbers = np.full((len(self._kinds), len(table)), np.nan)
        for column, kind in enumerate(self._kinds):
            if kind in (_INTEGER, _REAL):
                numbers[column] = table[f"f{column}"]
        worded = (n for n, kind in enumerate(self._kinds) if kind in (_WORD, _TEXT, _TIME))
        runs = {n: _runs(table[f"f{n}"]) for n in worded}
        for column, (written, _) in runs.items():
            if self._kinds[column] == _WORD and max(map(len, written)) == _SHORT:
                self._kinds[column] = _TEXT
                return self.parse(first, original, decimal)
        if not (self._has_plain_numbers(numbers) and self._has_plain_text(runs)):
            return None
        labels = None
        if self._label is not None:
            written, lengths = runs[self._label]
            marks = _SWAPPED_MARKS if is_swapped else {}
            labels = np.repeat(of_rows([label.translate(marks) for label in written]), lengths)
        return Samples(lines, texts, numbers, labels)

    def _kind(self, column: int, opening: Sequence[str]) -> str:
        if column not in (*self._roles.chosen, *self._roles.numeric):
            return _WORD if all(len(cell) < _SHORT for cell in opening) else _TEXT
        if column not in self._roles.chosen and not any(map(cells.looks_numeric, opening)):
            return _TIME
        return _INTEGER if all(map(cells.is_whole, opening)) and _REFUSES_FRACTIONS else _REAL

    def _may_be_plain(self, text: str) -> bool:
        """Tell whether the columns are all there, and no line is a comment or only spaces."""
        read = [*self._roles.chosen, self._label or 0]
        if max(read) >= len(self._kinds) or (
            self._label is not None and self._label in self._roles.chosen
        ):
            return False
        has_comment = "#" in text and re.search(r'^[ \t"]*#', text, re.MULTILINE)
        return not (has_comment or text.isspace())

    def _table(self, text: str, texts: Sequence[str] | None, takes_fractions: bool) -> Array | None:
        reals = [_REAL if kind == _INTEGER else kind for kind in self._kinds]
        are_whole = all(self._kinds[column] == _INTEGER for column in self._roles.chosen)
        if reals != self._kinds and (takes_fractions or are_whole):
            table = self._loaded(texts or text.split("\n"), self._kinds)
            if table is not None and not self._has_minus_zero(table, text):
                return table
        if not takes_fractions:
            return None
        for attempt in self._with_and_without_gaps(text):
            table = self._loaded(attempt.split("\n"), reals)
            if table is not None and self._has_minus_zero(table, text):
                return self._loaded(_MINUS_ZERO.sub("", attempt).split("\n"), reals)
            if table is not None:
                return table
        return None

    def _loaded(self, texts: Sequence[str], kinds: Sequence[str]) -> Array | None:
        delimiter = None if self._delimiter == " " else self._delimiter
        dtype = np.dtype([("", kind) for kind in kinds])
        with suppress(ValueError, TypeError, OverflowError):
            return np.loadtxt(texts, dtype, None, delimiter, quotechar='"', ndmin=1)
        return None

    def _with_and_without_gaps(self, text: str) -> Iterator[str]:
        """Yield the text, and then the text with NaN in its empty cells, unless a row is empty."""
        yield text
        mark, filled = self._delimiter, f"\n{text}"
        if mark != " " and f"\n{mark * (len(self._kinds) - 1)}\n" not in filled:
            for before, after in ((mark, mark), (mark, mark), ("\n", mark), (mark, "\n")):
                filled = filled.replace(before + after, f"{before}nan{after}")
            yield filled

    def _has_minus_zero(self, table: Array, text: str) -> bool:
        """Tell whether a float has the sign of "-0", which is the whole number 0."""
        found = (table[f"f{column}"] for column in self._roles.chosen)
        is_signed = any(np.signbit(c[c == 0]).any() for c in found if c.dtype.kind == "f")
        return is_signed and _MINUS_ZERO.search(text) is not None

    def _has_plain_numbers(self, numbers: Array) -> bool:
        chosen = numbers[list(self._roles.chosen)]
        times = [n for n in self._roles.numeric if self._kinds[n] != _TIME]
        if np.isnan(numbers[times]).any() or (np.abs(chosen) >= _EXACT_BELOW).any():
            return False
        return not np.equal(chosen, np.array(self._header)[:, None]).all(axis=0).any()

    def _has_plain_text(self, runs: dict[int, tuple[list[str], Array]]) -> bool:
        for column, (written, _) in runs.items():
            if self._kinds[column] == _TIME:
                if not set(written) <= set("0123456789["):
                    return False
                continue
            for cell in set(written):
                is_stray = column >= self._used and cell.strip()
                if is_stray or '"' in cell or totals.speaks_of_a_summary(cell.strip()):
                    return False
        return max(self._roles.numeric, default=-1) < self._used


def _runs(column: Array) -> tuple[list[str], Array]:
    """Return the value and the length of each run of equal cells. A label seldom changes."""
    starts = np.flatnonzero(np.concatenate([[True], column[1:] != column[:-1]]))
    return column[starts].tolist(), np.diff(starts, append=len(column))
