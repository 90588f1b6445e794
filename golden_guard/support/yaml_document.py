"""YAML read as version 1.2, with the line of everything in it.

PyYAML only parses here. Its own loaders read 1e-4 as text, `no` as false and 010 as 8, and keep
the last of two equal keys.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import field
from pathlib import Path
from typing import Any

import yaml

from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import display_path, read_text
from golden_guard.support.findings import Place
from golden_guard.support.frozen import frozen

MAX_DEPTH = 32
MAX_ALIASED_VALUES = 1_000_000

Location = tuple[str | int, ...]

_SCALARS: list[tuple[str, Callable[[str], Any]]] = [
    (r"|~|null|Null|NULL", lambda _: None),
    (r"true|True|TRUE|false|False|FALSE", lambda text: text.lower() == "true"),
    (r"[-+]?[0-9]{1,100}", int),
    (r"[-+]?(?:0x[0-9a-fA-F]{1,100}|0o[0-7]{1,100})", lambda text: int(text, 0)),
    (r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?", float),
    (r"[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)", lambda text: float(text.replace(".", ""))),
]
_SCALAR = re.compile("|".join(f"({pattern})" for pattern, _ in _SCALARS))
# Where YAML needs a real space: in the indentation, and after a dash or a key.
_NO_BREAK_SPACE = re.compile(r"^[ -]*(\w+: *)?\u00a0", re.MULTILINE)


@frozen
class Document:
    path: Path
    data: Any
    lines: dict[Location, int] = field(default_factory=dict)
    text_lines: dict[Location, int] = field(default_factory=dict)  # where a string's text starts

    def place(self, *location: str | int) -> Place:
        known = (location[:length] for length in range(len(location), -1, -1))
        line = next((self.lines[prefix] for prefix in known if prefix in self.lines), 1)
        key = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in location)
        return Place(display_path(self.path), line, key.removeprefix("."))

    def get(self, *location: str | int) -> Any:
        """Return the value at this location, or None if there is none."""
        value = self.data
        for part in location:
            if isinstance(value, dict):
                value = value.get(part)
            elif isinstance(value, list) and isinstance(part, int) and part < len(value):
                value = value[part]
            else:
                return None
        return value


def read_yaml(path: Path, content: bytes | None = None) -> Document:
    text = read_text(path, content)
    if pasted := _NO_BREAK_SPACE.search(text):
        place = Place(display_path(path), text.count("\n", 0, pasted.end()) + 1)
        fact = "this line has a no-break space, as text that was copied from a web page may."
        hint = "Type an ordinary space in its place."
        raise FindingsError(place.finding(fact, hint, code="yaml-invalid"))
    # libyaml is the faster, and PyYAML's own parser says better what is wrong.
    if yaml.__with_libyaml__:
        with suppress(yaml.YAMLError):
            return _Reader(path, yaml.parse(text, yaml.CSafeLoader)).document()
    try:
        return _Reader(path, yaml.parse(text, yaml.SafeLoader)).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        fact = f"not valid YAML: {error.problem}"
        if error.context_mark and error.context_mark.line + 1 != line:
            fact += f" ({error.context} from line {error.context_mark.line + 1})"
        hint = _syntax_hint("".join(text.split("\n")[line - 1 : line]))
        place = Place(display_path(path), line)
        raise FindingsError(place.finding(f"{fact}.", hint, code="yaml-invalid")) from None
    except yaml.reader.ReaderError as error:
        place = Place(display_path(path), text.count("\n", 0, error.position) + 1)
        fact = f"not valid YAML: it holds the control character {error.character:#04x}."
        hint = "Save the file as plain UTF-8 text."
        raise FindingsError(place.finding(fact, hint, code="yaml-invalid")) from None


def _syntax_hint(line: str) -> str:
    if "\t" in line:
        return "YAML takes spaces, not tabs."
    if line.count(": ") > 1 and "{" not in line:
        return 'Put text that holds ": " in quotes.'
    if re.search(r'"[^"]*\\', line):
        return "In double quotes, a backslash starts an escape. Write a path with forward slashes."
    return ""


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


class _Reader:
    def __init__(self, path: Path, events: Iterator[Any]) -> None:
        self._file = display_path(path)
        self._path = path
        self._events = events
        self._lines: dict[Location, int] = {}
        self._text_lines: dict[Location, int] = {}
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # value, values in it, its depth
        self._values = self._aliased = self._deepest = 0
        self._problems = Problems()

    def document(self) -> Document:
        data = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self._events), ())
                if data is None:
                    data = value
                elif value is not None:
                    raise self._error(event, "a second YAML document starts here.")
        self._problems.raise_if_any()
        return Document(self._path, data, self._lines, self._text_lines)

    def _error(
        self, event: Any, fact: str, hint: str = "", code: str = "yaml-invalid"
    ) -> FindingsError:
        place = Place(self._file, _line(event))
        return FindingsError(*self._problems, place.finding(fact, hint, code=code))

    def _value(self, event: Any, at: Location) -> Any:
        self._lines.setdefault(at, _line(event))
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, at)
        if event.tag is not None:
            fact = f"YAML reads {event.tag} as a tag."
            raise self._error(event, fact, "Put it in quotes.")
        values, deepest, self._deepest = self._values, self._deepest, 0
        self._count(event, 1, len(at))
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, at)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._sequence(at)
        else:
            value = self._mapping(at)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._values - values, self._deepest - len(at))
        self._deepest = max(self._deepest, deepest)
        return value

    def _count(self, event: Any, values: int, depth: int) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            fact = f"this is nested more than {MAX_DEPTH} levels deep."
            raise self._error(event, fact, code="nesting-too-deep")

    def _alias(self, event: Any, at: Location) -> Any:
        if event.anchor not in self._anchors:
            fact = f"YAML reads *{event.anchor} as an alias, and no anchor has that name."
            raise self._error(event, fact, "If it is text, put it in quotes.")
        value, values, depth = self._anchors[event.anchor]
        self._count(event, values, len(at) + depth)
        self._aliased += values
        if self._aliased > MAX_ALIASED_VALUES:
            fact = f"aliases repeat more than {MAX_ALIASED_VALUES:,} values."
            raise self._error(event, fact, code="aliases-too-large")
        return value

    def _scalar(self, event: Any, at: Location) -> Any:
        if not event.style and (match := _SCALAR.fullmatch(event.value)) and match.lastindex:
            _, convert = _SCALARS[match.lastindex - 1]
            return convert(event.value)
        is_block = event.style in ("|", ">")  # its text starts on the next line
        self._text_lines[at] = _line(event) + 1 if is_block else _line(event)
        return event.value

    def _sequence(self, at: Location) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.append(self._value(event, (*at, len(items))))
        return items

    def _mapping(self, at: Location) -> dict[str, Any]:
        own: dict[str, Any] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._error(event, "a key must be plain text.")
            key, line = event.value, _line(event)
            first = self._lines.setdefault((*at, key), line)
            if key in own:
                fact = f'"{key}" is given twice, first on line {first}.'
                self._problems.add(Place(self._file, line).finding(fact, code="key-repeated"))
            own[key] = self._value(next(self._events), (*at, key))
        merged = own.pop("<<", [])
        bases = merged if isinstance(merged, list) else [merged]
        if not all(isinstance(base, dict) for base in bases):
            raise self._error(event, "<< takes a mapping, or a list of them.")
        return {key: value for base in [*reversed(bases), own] for key, value in base.items()}
