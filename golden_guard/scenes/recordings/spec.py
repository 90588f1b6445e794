"""The keys that say which part of a recording an input is, and that part once it is read."""

from __future__ import annotations

import glob
import math
import os
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Protocol

import numpy as np
from pydantic import AfterValidator, PlainValidator, ValidationInfo

from golden_guard.config import slashes
from golden_guard.config.validation import (
    NUMBER,
    Model,
    Text,
    Whole,
    accepting,
    context_of,
    described,
    existing_file,
    numbers,
)
from golden_guard.model.dtypes import Array, InvalidValueError
from golden_guard.scenes.recordings import globs
from golden_guard.support import words
from golden_guard.support.frozen import frozen

CSV_KEYS = ("decimal", "first_line", "last_line")

BLOCK_VALUES = 2**17  # that a reader of arrays takes at a time

Columns = list[str | int]


def recording_name(name: str) -> str:
    """Validate the name of a recording, or a glob, which may leave the suffix open."""
    ending = os.path.splitext(name)[1] or os.path.basename(name)
    if glob.escape(ending) == ending and not name.lower().endswith(globs.SUFFIXES):
        kinds = words.listed(globs.SUFFIXES, "or", most=len(globs.SUFFIXES))
        step = "Export it as one." if ending.startswith(".") else "For a folder, end with /*."
        raise ValueError(f"a recording is a {kinds} file. {step}")
    return name


def _file_or_glob(name: str, info: ValidationInfo) -> str:
    name = slashes.forward(name)
    return name if globs.is_glob(context_of(info).folder, name) else existing_file(name, info)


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


def _positive(number: int) -> int:
    if number < 1:
        raise ValueError("expected a whole number, 1 or more, found 0.")
    return number


Positive = Annotated[Whole, AfterValidator(_positive)]
_Line = Annotated[Whole, AfterValidator(_line)]
_ONE_OR_MORE = accepting({"type": ["array", "string", "number"], "items": NUMBER})


class ReadingSpec(Model):
    """How a file is read, whether a scene or `data` names it."""

    columns: Annotated[Columns, PlainValidator(_with_constants), _ONE_OR_MORE] | None = None
    start: Whole = 0
    scale: Annotated[Any, PlainValidator(_scale), _ONE_OR_MORE] = None
    decimal: Literal[".", ","] | None = None
    first_line: _Line | None = None
    last_line: _Line | None = None
    array: Text | None = None
    windowed: bool = False


class RecordingSpec(ReadingSpec):
    file: Annotated[Text, AfterValidator(_file_or_glob), AfterValidator(recording_name)] | None = (
        None
    )
    hop: Positive | None = None
    most: Positive | None = None


@frozen
class Excerpt:
    """Consecutive rows of the chosen columns. A NaN is a value that the file leaves out."""

    start: int
    values: Array
    lines: Array | None = None  # of each row, in a file that has lines
    labels: Array | None = None  # of each row, as text or None

    @property
    def stop(self) -> int:
        return self.start + len(self.values)

    def since(self, row: int) -> Excerpt:
        skip = max(row - self.start, 0)
        lines, labels = (
            None if part is None else part[skip:] for part in (self.lines, self.labels)
        )
        return Excerpt(self.start + skip, self.values[skip:], lines, labels)

    @classmethod
    def joined(cls, parts: Sequence[Excerpt]) -> Excerpt:
        lines = [part.lines for part in parts if part.lines is not None]
        labels = [part.labels for part in parts if part.labels is not None]
        return cls(
            parts[0].start,
            np.concatenate([part.values for part in parts]),
            np.concatenate(lines) if lines else None,
            np.concatenate(labels) if labels else None,
        )


class Reader(Protocol):
    """A format of recording. It holds no open file, and no more than a block of rows."""

    row_shape: tuple[int, ...]
    names: Sequence[str]  # of the chosen columns
    implied: dict[str, Any]  # the keys that pass over its labels, for a scene of the same rows

    def length(self, most: float = math.inf) -> int:
        """Return the number of rows. The count may stop anywhere past `most`."""

    def blocks(self, start: int, stop: int | None) -> Iterator[Excerpt]:
        """Yield the rows from `start` up to `stop`, or to the end of the file if that is sooner."""


def chosen(
    columns: Columns | None, names: Sequence[str], width: int, label: int | None = None
) -> list[int]:
    """Return the numbers of the chosen columns. `names` is empty if the file has none."""
    if columns is None:
        return [number for number in range(width) if number != label]
    return [column_number(column, names, width) for column in columns]


def folded(name: str) -> str:
    return " ".join(name.split()).casefold()


def column_number(column: str | int, names: Sequence[str], width: int) -> int:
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
