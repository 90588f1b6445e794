"""How a logger or a spreadsheet has laid out a CSV file, told from its first lines."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from golden_guard.twin.dtypes import Unfit
from golden_guard.twin.recordings import cells
from golden_guard.twin.recordings.source import folded
from golden_guard.twin.recordings.spec import RecordingSpec

OPENING_ROWS = 200  # the header is among these
_BODY_ROWS = 20  # the last of them, which are taken to be data
_ONE_COLUMN = "\x1f"  # a delimiter that no line holds
_DECLARED = re.compile(r'"?sep=(.)"?[\t;,]*$', re.MULTILINE)  # as Excel reads it

Row = tuple[int, list[str]]  # its line, and its cells


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    names: Sequence[str]  # none where there is no header
    first_line: int  # of the data
    width: int  # of a row of data


def rows(text: str, delimiter: str) -> Iterator[Row]:
    lines = (_trimmed(line, delimiter) for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    try:
        for row in reader:
            yield reader.line_num, [cells.cleaned(cell) for cell in row]
    except csv.Error as error:
        raise Unfit(f"line {reader.line_num} is not CSV: {error}. Is a quote left open?") from None


def _trimmed(line: str, delimiter: str) -> str:
    if delimiter == " ":
        return " ".join(line.split())
    return "" if line.isspace() and delimiter not in line else line


def detect(text: str, spec: RecordingSpec) -> Dialect:
    wanted = {folded(column) for column in spec.columns or () if isinstance(column, str)}
    declared = _DECLARED.match(text)
    delimiter = declared[1] if declared else _delimiter(text, wanted, spec.decimal)
    opening = _opening(text, delimiter)
    body = _body(opening)
    if not body:
        raise Unfit(f"there is no row of numbers among its first {OPENING_ROWS}.")
    width = Counter(map(len, body)).most_common(1)[0][0]
    first = _first_data(opening, body)
    above = [(line, _names(row)) for line, row in opening if line < first]
    naming = (row for row in opening if wanted and _naming(_names(row[1]), wanted) == len(wanted))
    if header := next(naming, None):
        return Dialect(delimiter, _names(header[1]), header[0] + 1, width)
    # Of several rows that name as many of the columns, a title comes first and the header last.
    _, names = max(reversed(above), key=lambda row: _naming(row[1], wanted), default=(0, []))
    if not wanted and len(names) < width - 1:
        names = []  # it is a title
    return Dialect(delimiter, names, above[-1][0] + 1 if above else 1, width)


def _naming(names: Sequence[str], wanted: set[str]) -> int:
    return len(wanted.intersection(map(folded, names)))


def _names(row: list[str]) -> list[str]:
    """NumPy's savetxt writes the header as a comment."""
    names = row[1:] if row[0] == "#" and " " in row else row
    return [names[0].removeprefix("#").strip(), *names[1:]]


def _opening(text: str, delimiter: str) -> list[Row]:
    return list(islice((row for row in rows(text, delimiter) if any(row[1])), OPENING_ROWS))


def _body(opening: Sequence[Row]) -> list[list[str]]:
    return [row for _, row in opening if any(map(cells.looks_numeric, row))][-_BODY_ROWS:]


def _delimiter(text: str, wanted: set[str], decimal: str | None) -> str:
    """The one that leaves the largest share of the cells as numbers."""
    # "1,5" is one number or two. Only the user, or a header of one name, can say that it is one.
    alone = _opening(text, _ONE_COLUMN)
    is_named = len(wanted) == 1 and any(_naming(_names(row), wanted) for _, row in alone)
    shares = {_ONE_COLUMN: _numeric_share(alone)} if is_named or decimal == "," else {}
    for delimiter in (d for d in "\t;, " if any(d in row[0] for _, row in alone[-_BODY_ROWS:])):
        opening = _opening(text, delimiter)
        body = _body(opening)
        if 2 * sum(len(row) > 1 for row in body) > len(body):
            shares[delimiter] = _numeric_share(opening)
    return max(shares, key=lambda delimiter: shares[delimiter], default=_ONE_COLUMN)


def _numeric_share(opening: Sequence[Row]) -> float:
    filled = [cell for _, row in opening[1:][-_BODY_ROWS:] or opening for cell in row if cell]
    return sum(map(cells.looks_numeric, filled)) / max(len(filled), 1)


def _first_data(opening: Sequence[Row], body: Sequence[list[str]]) -> int:
    """The first row that has numbers where the last ones do. A damaged one counts, to be named."""
    seen = Counter(n for row in body for n, cell in enumerate(row) if cells.looks_numeric(cell))
    usual = sorted(n for n, times in seen.items() if 2 * times >= max(seen.values()))

    def is_data(row: list[str]) -> bool:
        there = [row[n] for n in usual if n < len(row) and row[n]]
        fine = [cells.looks_numeric(cell) or cells.is_absent(cell) for cell in there]
        if not fine:
            return any(map(cells.looks_numeric, row)) and not row[0].startswith("#")
        return (fine[0] and not row[0].startswith("# ")) or 2 * sum(fine) > len(fine) > 1

    return next((line for line, row in opening if is_data(row)), opening[-1][0])
