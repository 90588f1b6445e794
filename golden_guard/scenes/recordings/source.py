"""What every kind of recording can be asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from golden_guard.model.dtypes import Array, InvalidValueError
from golden_guard.scenes.recordings.spec import Columns
from golden_guard.support import words
from golden_guard.support.findings import Place


@dataclass(frozen=True)
class Excerpt:
    """Rows of the chosen columns, as they are stored."""

    values: Array
    empty: Array  # which of them the file leaves out
    places: Sequence[Place] | None = None  # of each row, in a file that has lines


class RecordingReader(Protocol):
    @property
    def row_shape(self) -> tuple[int, ...]: ...

    @property
    def labels(self) -> Sequence[str]:
        """The names of the chosen columns."""

    def length(self) -> int: ...

    def excerpt(self, start: int, rows: int, has_sentinel: bool) -> Excerpt:
        """Return so many rows from `start` on, or fewer where the file ends."""


def chosen(columns: Columns | None, names: Sequence[str], width: int) -> list[int]:
    """Return the numbers of the chosen columns. `names` is empty if the file has none."""
    if columns is None:
        return list(range(width))
    return [_number(column, names, width) for column in columns]


def folded(name: str) -> str:
    return " ".join(name.split()).casefold()


def _number(column: str | int, names: Sequence[str], width: int) -> int:
    if isinstance(column, int):
        if column >= width:
            has = words.count(width, "column")
            raise InvalidValueError(
                f"there is no column {column}: the file has {has}, counted from 0."
            )
        return column
    if not names:
        raise InvalidValueError(
            f'there is no column "{column}": these have no names. Number them, from 0.'
        )
    exact = [n for n, name in enumerate(names) if name == column]
    found = exact or [n for n, name in enumerate(names) if folded(name) == folded(column)]
    if not found:
        known = [name for name in names if name]
        raise InvalidValueError(f'there is no column "{column}".{words.suggest(column, known)}')
    if len(found) > 1:
        numbers = words.listed(map(str, found))
        raise InvalidValueError(
            f'the columns {numbers} are each called "{column}". Choose one by its number.'
        )
    return found[0]
