"""How a logger or a spreadsheet has laid out a CSV file."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import filterfalse, islice
from pathlib import Path

from golden_guard.model.dtypes import InvalidValueError
from golden_guard.scenes.recordings import cells
from golden_guard.scenes.recordings.spec import ReadingSpec, folded
from golden_guard.scenes.recordings.text import blocks as text_blocks
from golden_guard.support.frozen import frozen

OPENING_ROWS = 200  # the header is among these
_BODY_ROWS = 20  # the last of them, which are taken to be data
_ONE_COLUMN = "\x1f"  # a delimiter that no line holds
_DECLARED = re.compile(r'"?sep=(.)"?[\t;,]*$', re.MULTILINE)  # as Excel reads it
_FILLED_LINE = re.compile(r"^[^\w\n]*\w", re.MULTILINE)
_MOST_HEAD = 2**22

Row = tuple[int, list[str]]  # its line, and its cells


@frozen
class Dialect:
    delimiter: str
    names: Sequence[str]  # none where there is no header
    first_line: int  # of the data
    width: int  # of a row of data
    opening: Sequence[Row]  # the first rows that are not blank
    header_line: int | None = None
    header_is_certain: bool = False  # because it has the names that `columns` asks for
    has_closing_semicolons: bool = False  # after the last cell of a row, as in the WISDM data sets


def head(path: Path) -> str:
    """Return enough of a file's text to hold its opening rows."""
    found = ""
    for _, block in text_blocks(path):
        found += block
        filled = islice(_FILLED_LINE.finditer(found), 2 * OPENING_ROWS, None)
        if (enough := next(filled, None)) and '"' not in found:
            return found[: enough.start()]
        if enough or len(found) > _MOST_HEAD:
            break
    return found


def rows(text: str, delimiter: str, first_line: int = 1) -> Iterator[Row]:
    lines = (_trimmed(line, delimiter) for line in io.StringIO(text.replace("\N{MINUS SIGN}", "-")))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    try:
        for row in reader:
            yield first_line - 1 + reader.line_num, list(map(str.strip, row))
    except csv.Error as error:
        fact = f"line {first_line - 1 + reader.line_num} is not CSV: {error}. Is a quote left open?"
        raise InvalidValueError(fact) from None


def _trimmed(line: str, delimiter: str) -> str:
    if delimiter == " ":
        return " ".join(line.split())
    return "" if line.isspace() and delimiter not in line else line


def detect(text: str, spec: ReadingSpec) -> Dialect:
    wanted = {folded(column) for column in spec.columns or () if isinstance(column, str)}
    declared = _DECLARED.match(text)
    opening_by = cache(partial(_opening, text))
    delimiter = declared[1] if declared else _delimiter(opening_by, wanted, spec.decimal)
    opening = opening_by(delimiter)
    body = _body(opening)
    if not body:
        raise InvalidValueError(f"there is no row of numbers among its first {OPENING_ROWS}.")
    is_closed = delimiter == "," and all(row[-1].endswith(";") for row in body)
    if is_closed and (bare := without_closing_semicolons(text)) != text:
        return replace(detect(bare, spec), has_closing_semicolons=True)
    width = Counter(map(len, body)).most_common(1)[0][0]
    first = spec.first_line or _first_data(opening, body)
    above = [(line, _names(row)) for line, row in opening if line < first]
    headerless = Dialect(delimiter, names=[], first_line=first, width=width, opening=opening)
    for line, row in above if spec.first_line else opening:
        if wanted and _count_wanted(_names(row), wanted) == len(wanted):
            return replace(
                headerless,
                names=_names(row),
                first_line=spec.first_line or _below(line, opening),
                header_line=line,
                header_is_certain=True,
            )
    # A title has fewer cells. Twice as many below the names are decimal commas, to be refused.
    comments = {line for line, row in opening if is_comment(row)}
    headers = [
        (line, row)
        for line, row in above
        if _is_text(row)
        and (len(row) >= width - 1 or 2 * len(row) == width > 2)
        and (line not in comments or len(row) >= width)
    ]
    if headers and not wanted:
        last_line, last = headers[-1]
        line, names = next(
            (line, row)
            for line, row in headers
            if len(row) == len(last) and sum(map(bool, row)) >= sum(map(bool, last))
        )
        first = spec.first_line or _below(last_line, opening)
        return replace(headerless, names=names, first_line=first, header_line=line)
    if not spec.first_line and "start" not in spec.model_fields_set:
        _require_no_numbered_header([row for line, row in opening if line >= first][:2])
    # These are only for the message that a wanted name is not there.
    _, names = max(reversed(above), key=lambda row: _count_wanted(row[1], wanted), default=(0, []))
    first = spec.first_line or (above[-1][0] + 1 if above else 1)
    return replace(headerless, names=names if wanted else [], first_line=first)


def without_closing_semicolons(text: str) -> str:
    return re.sub(r";(?<!;;);*\n", "\n", text)


def cell_at(row: Sequence[str], column: int) -> str:
    """Return a cell of a row, which is empty if the row ends before it."""
    return row[column] if column < len(row) else ""


def is_comment(row: Sequence[str]) -> bool:
    return bool(row) and (row[0] == "#" or row[0].startswith("# "))


def _is_text(row: Sequence[str]) -> bool:
    """Tell whether a row holds only words, as a header or a row of units does."""
    return not any(
        cells.is_reading(cell) or (":" in cell and cell[0].isdigit()) for cell in row if cell
    )


def _below(header: int, opening: Sequence[Row]) -> int:
    """Return the line at which data may start: after the header, and after its units."""
    following = next((row for row in opening if row[0] > header), None)
    return (following[0] if following and _is_text(following[1]) else header) + 1


def _require_no_numbered_header(first_rows: Sequence[list[str]]) -> None:
    """pandas names columns 0, 1, 2 where they have no names."""
    first = first_rows[0] if first_rows[0][0] else first_rows[0][1:]  # An index has no name.
    is_numbered = len(first) > 1 and first == [*map(str, range(len(first)))]
    if is_numbered and "." in "".join(first_rows[-1]):
        fact = f"its first row is {', '.join(first[:3])}, which may be a header or data."
        raise InvalidValueError(f"{fact} Say `start: 1` if it is a header, and `start: 0` if not.")


def _count_wanted(names: Sequence[str], wanted: set[str]) -> int:
    return len(wanted.intersection(map(folded, names)))


def _names(row: list[str]) -> list[str]:
    """NumPy's savetxt writes the header as a comment."""
    names = row[1:] if row[0] == "#" and len(row) > 1 else row
    return [names[0].removeprefix("#").strip(), *names[1:]]


def _opening(text: str, delimiter: str) -> list[Row]:
    return list(islice((row for row in rows(text, delimiter) if any(row[1])), OPENING_ROWS))


def _body(opening: Sequence[Row]) -> list[list[str]]:
    numeric = (row for _, row in reversed(opening) if any(map(cells.looks_numeric, row)))
    return list(islice(filterfalse(is_comment, numeric), _BODY_ROWS))[::-1]


def _delimiter(
    opening_by: Callable[[str], list[Row]], wanted: set[str], decimal: str | None
) -> str:
    """Return the delimiter that leaves the largest share of the cells as numbers."""
    # "1,5" is one number or two. Only the user, or a header of one name, can say that it is one.
    alone = opening_by(_ONE_COLUMN)
    is_named = len(wanted) == 1 and any(_count_wanted(_names(row), wanted) for _, row in alone)
    shares = {_ONE_COLUMN: _numeric_share(alone)} if is_named or decimal == "," else {}
    for delimiter in (d for d in "\t;, " if any(d in row[0] for _, row in alone[-_BODY_ROWS:])):
        opening = opening_by(delimiter)
        body = _body(opening)
        if 2 * sum(len(row) > 1 for row in body) > len(body):
            shares[delimiter] = _numeric_share(opening)
    return max(shares, key=lambda delimiter: shares[delimiter], default=_ONE_COLUMN)


def _numeric_share(opening: Sequence[Row]) -> float:
    last = [row for _, row in opening[1:][-_BODY_ROWS:] or opening if not is_comment(row)]
    filled = [cell for row in last for cell in row if cell]
    return sum(map(cells.looks_numeric, filled)) / max(len(filled), 1)


def _first_data(opening: Sequence[Row], body: Sequence[list[str]]) -> int:
    """Return the first line that has readings where the last rows do, even damaged ones."""
    seen = Counter(n for row in body for n, cell in enumerate(row) if cells.looks_numeric(cell))
    usual = sorted(n for n, times in seen.items() if 2 * times >= max(seen.values()))

    def is_data(row: list[str]) -> bool:
        there = [row[n] for n in usual if n < len(row) and row[n]]
        fine = [cells.is_reading(cell) for cell in there]
        if not fine:  # a time of day, and no readings
            return len(row) == len(body[-1]) and bool(re.fullmatch(r"\d[\d :./TZ+-]*", row[0]))
        return not is_comment(row) and (fine[0] or 2 * sum(fine) > len(fine) > 1)

    return next((line for line, row in opening if is_data(row)), opening[-1][0])
