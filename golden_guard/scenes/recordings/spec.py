"""The keys that say which part of a recording an input is, and that part once it is read."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, PlainValidator, ValidationInfo

from golden_guard.config.validation import NUMBER, File, Model, Whole, accepting, described, numbers
from golden_guard.model.dtypes import Array, InvalidValueError
from golden_guard.support import words
from golden_guard.support.findings import Place

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
CSV_KEYS = ("decimal", "first_line", "last_line")

Columns = list[str | int]


def _recording(name: str) -> str:
    if not name.lower().endswith((*TEXT_SUFFIXES, ".wav", ".npy")):
        raise ValueError("a recording is a .csv, .tsv, .txt, .wav or .npy file. Export it as one.")
    return name


def _columns(value: Any) -> Columns:
    items = value if isinstance(value, list) else [value]
    if not items or not all(isinstance(c, str) or (type(c) is int and c >= 0) for c in items):
        expected = "a list of names, or of numbers from 0"
        raise ValueError(f"expected {expected}, found {described(value or None)}.")
    return items


def _scale(value: Any, info: ValidationInfo) -> Any:
    if isinstance(value, list):
        return numbers([_scale(item, info) for item in value], info)
    if isinstance(value, str) and value.count("/") == 1:
        above, below = (_scale(_typed(part.strip()), info) for part in value.split("/"))
        if isinstance(above, list) or isinstance(below, list):
            raise ValueError("each side of a / is one number.")
        return above / below
    found = numbers(value, info)
    if isinstance(found, list):
        return _scale(found, info)
    if not found or not math.isfinite(found):
        raise ValueError(f"expected a finite number other than 0, found {found}.")
    return found


def _typed(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def _with_constants(value: Any, info: ValidationInfo) -> Columns:
    """A contract's list of names, such as CHANNELS, may stand for the columns."""
    constants = info.context.constants if info.context else None
    named = constants.get(value) if constants and isinstance(value, str) else None
    return _columns(named if isinstance(named, list) else value)


def _line(number: int) -> int:
    if number < 1:
        raise ValueError("lines are counted from 1.")
    return number


_Line = Annotated[Whole, AfterValidator(_line)]
_ONE_OR_MORE = accepting({"type": ["array", "string", "number"], "items": NUMBER})


class RecordingSpec(Model):
    file: Annotated[File, AfterValidator(_recording)] | None = None
    columns: Annotated[Columns, PlainValidator(_with_constants), _ONE_OR_MORE] | None = None
    start: Whole = 0
    scale: Annotated[Any, PlainValidator(_scale), _ONE_OR_MORE] = None
    decimal: Literal[".", ","] | None = None
    first_line: _Line | None = None
    last_line: _Line | None = None


@dataclass(frozen=True)
class Excerpt:
    """Rows of the chosen columns, as they are stored."""

    values: Array
    empty: Array  # which of them the file leaves out
    places: Sequence[Place] | None = None  # of each row, in a file that has lines


def chosen(columns: Columns | None, names: Sequence[str], width: int) -> list[int]:
    """Return the numbers of the chosen columns. `names` is empty if the file has none."""
    if columns is None:
        return list(range(width))
    return [_column_number(column, names, width) for column in columns]


def folded(name: str) -> str:
    return " ".join(name.split()).casefold()


def _column_number(column: str | int, names: Sequence[str], width: int) -> int:
    if isinstance(column, int):
        if column >= width:
            has = words.count(width, "column")
            fact = f"there is no column {column}: the file has {has}, counted from 0."
            raise InvalidValueError(fact)
        return column
    if not names:
        fact = f'there is no column "{column}": these have no names. Number them, from 0.'
        raise InvalidValueError(fact)
    exact = [n for n, name in enumerate(names) if name == column]
    found = exact or [n for n, name in enumerate(names) if folded(name) == folded(column)]
    if not found:
        known = [name for name in names if name]
        raise InvalidValueError(f'there is no column "{column}".{words.suggest(column, known)}')
    if len(found) > 1:
        numbers = words.listed(map(str, found))
        fact = f'the columns {numbers} are each called "{column}". Choose one by its number.'
        raise InvalidValueError(fact)
    return found[0]
