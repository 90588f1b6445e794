"""The rows of data in a CSV file, as a stream of parts with the last rows kept apart."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from golden_guard.scenes.recordings import dialect, text
from golden_guard.scenes.recordings.bulk import Samples
from golden_guard.scenes.recordings.dialect import Dialect, Row
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Place
from golden_guard.support.frozen import frozen

LAST_ROWS = 64  # are always read by cell, since totals may be among them
_UNUSUAL_START = re.compile(r"\n[^-+0-9]")

Part = Samples | list[Row]


@frozen
class DataLines:
    path: Path
    dialect: Dialect
    last_line: int | None

    def rows(self) -> Iterator[Row]:
        for first, block in self._blocks():
            yield from filter(_is_filled, self._rows(first, block))

    def count(self, most: float) -> int:
        """Return the number of rows. The count may stop anywhere past `most`."""
        count = 0
        for first, block in self._blocks():
            if '"' in block or _UNUSUAL_START.search(f"\n{block}"):
                count += sum(map(_is_filled, self._rows(first, block)))
            else:
                count += text.line_ends(block)
            if count > most:
                break
        return count

    def parts(
        self, in_bulk: Callable[[int, str], Samples | None], reach: float, gaps_matter_below: float
    ) -> Iterator[Part]:
        """Yield the first `reach` rows, and refuse an empty one that could be a missing reading."""
        count, empty_line = 0, None
        for first, block in self._blocks():
            part: Part | None = None if empty_line else in_bulk(first, block)
            if part is None:
                part = []
                for line, row in self._rows(first, block):
                    if not _is_filled((line, row)):
                        empty_line = empty_line or (
                            line if row or self.dialect.width == 1 else None
                        )
                        continue
                    if empty_line and count + len(part) < gaps_matter_below:
                        raise self._empty_row(empty_line)
                    empty_line = None
                    part.append((line, row))
                    if count + len(part) >= reach:
                        break
            part = part[: int(min(reach - count, len(part)))]
            count += len(part)
            if len(part):
                yield part
            if count >= reach:
                return

    def with_last_apart(self, parts: Iterable[Part]) -> Iterator[tuple[Part, bool]]:
        """Yield each part and whether it is the last, which has at least LAST_ROWS if any does."""
        held: deque[Part] = deque()
        for part in parts:
            held.append(part)
            while sum(map(len, held)) - len(held[0]) >= LAST_ROWS:
                yield held.popleft(), False
        spare = sum(map(len, held)) - LAST_ROWS
        if spare > 0 and isinstance(held[0], Samples):
            yield held[0][:spare], False
            held[0] = held[0][spare:]
        delimiter = self.dialect.delimiter
        last = (part.rows(delimiter) if isinstance(part, Samples) else part for part in held)
        yield [row for rows in last for row in rows], True

    def _blocks(self) -> Iterator[tuple[int, str]]:
        """Yield the blocks of text from the first line of data to the last."""
        for first, block in text.blocks(self.path):
            if self.last_line is not None:
                if first > self.last_line:
                    return
                kept = self.last_line - first + 1
                if kept < block.count("\n"):
                    block = "\n".join(block.split("\n", kept)[:kept]) + "\n"
            if self.dialect.has_closing_semicolons:
                block = dialect.without_closing_semicolons(block)
            above = max(self.dialect.first_line - first, 0)
            if block := block.split("\n", above)[-1]:
                yield first + above, block

    def _rows(self, first: int, block: str) -> Iterator[Row]:
        found = dialect.rows(block, self.dialect.delimiter, first)
        return (row for row in found if not dialect.is_comment(row[1]))

    def _empty_row(self, line: int) -> FindingsError:
        fact = "this row is empty, so it may be a blank row or a missing reading."
        hint = "Delete it, or write NaN in its cells if the reading is missing."
        place = Place(display_path(self.path), line)
        return FindingsError(place.finding(fact, hint, code="csv-row-empty"))


def _is_filled(row: Row) -> bool:
    return any(row[1]) or row[1] == [""]  # A writer quotes a lone cell that is empty.
