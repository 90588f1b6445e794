"""pydantic's side of reading a document: shared field types, and errors in our own words."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from threading import RLock
from typing import Annotated, Any, TypeVar, cast

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from golden_guard.config.contract import Constants
from golden_guard.git import names
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import Version, join_path
from golden_guard.support.findings import Finding, Place
from golden_guard.support.yaml_document import Document, Location

_T = TypeVar("_T")

MAX_SENTENCE = 1000  # at 4 bytes a character, within the 4,095 that C99 promises for a string

_BUILDING = RLock()  # pydantic builds a model at its first use, which two threads must not share

_EMPTY = "this must not be empty."
_EXPECTED = {
    "string_type": "text",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "keys and values",
    "model_type": "keys and values",
}


class CodedError(ValueError):
    """A validator's error whose finding has a code of its own."""

    def __init__(self, fact: str, *, code: str) -> None:
        super().__init__(fact)
        self.code = code


@dataclass
class ValidationContext:
    """What validators may look up, and what they leave behind for the messages."""

    folder: Path
    constants: Constants | None  # None: the contract is broken, and has said so itself
    sizes: frozenset[str] = frozenset()
    has_reference: bool = True
    takes_booleans: bool = False  # true and false may stand for 1 and 0
    valid: dict[str, Any] = field(default_factory=dict)  # the config's sections that passed
    keys: dict[int, list[str]] = field(default_factory=dict)  # by id() of a mapping as written
    files: set[str] = field(default_factory=set)  # that were found to exist
    recordings: dict[Path, Version] = field(default_factory=dict)  # when they were opened


def context_of(info: ValidationInfo) -> ValidationContext:
    assert isinstance(info.context, ValidationContext)
    return info.context


class Model(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _note_keys(cls, data: Any, info: ValidationInfo) -> Any:
        keys = [spec.alias or name for name, spec in cls.model_fields.items()]
        context_of(info).keys[id(data)] = keys
        return data


def described(value: Any) -> str:
    if isinstance(value, dict | list):
        return "a list" if isinstance(value, list) else "keys and values"
    return "nothing" if value is None else json.dumps(value, ensure_ascii=False)[:80]


def constant(name: str, info: ValidationInfo) -> Any:
    constants = context_of(info).constants
    if constants is None:
        raise PydanticCustomError("already_reported", "")
    if name not in constants:
        fact = f"{described(name)} is not a number or a constant.{_meant(name, info)}"
        raise CodedError(fact, code="constant-unknown")
    if constants[name] is None:
        raise CodedError(f"{name} is undecided (null) in the contract.", code="constant-undecided")
    return constants[name]


def _meant(name: str, info: ValidationInfo) -> str:
    context = context_of(info)
    if re.fullmatch(r"[-+]?[0-9.][0-9.,_eE+-]*", name):
        return " Write a number with no quotes, commas or underscores."
    if name == "missing":
        return " This input declares no `missing` value."
    if name.lower().lstrip("+-") in ("nan", "inf"):
        return " YAML spells these .nan, .inf and -.inf."
    match = words.closest(name, [*(context.constants or ()), *context.sizes])
    return f' Did you mean "{match}"?' if match and match != name else ""


def number(value: Any, info: ValidationInfo) -> int | float:
    found = constant(value, info) if isinstance(value, str) else value
    if isinstance(found, bool) or not isinstance(found, int | float):
        what = f"the text {described(found)}" if isinstance(found, str) else described(found)
        where = f" in the contract's {value}" if isinstance(value, str) else ""
        raise CodedError(f"expected a number, found {what}{where}.", code="type-wrong")
    return found


def whole(value: Any, info: ValidationInfo) -> int:
    found = number(value, info)
    if not 0 <= found < 2**64 or found != int(found):
        raise ValueError(f"expected a whole number, 0 or more, found {found}.")
    return int(found)


def numbers(value: Any, info: ValidationInfo) -> Any:
    """Validate a number, or evenly nested lists of numbers."""
    found = constant(value, info) if isinstance(value, str) else value
    if isinstance(found, bool) and context_of(info).takes_booleans:
        return int(found)
    if not isinstance(found, list):
        return number(value, info)
    items = [numbers(item, info) for item in found]
    if len(set(map(_shape, items))) > 1:
        raise ValueError("the rows of this list differ in length.")
    return items


def _shape(value: Any) -> tuple[int, ...]:
    if not isinstance(value, list):
        return ()
    return (len(value), *_shape(value[0])) if value else (0,)


def _amount(value: Any, info: ValidationInfo) -> float:
    found = number(value, info)
    if not (math.isfinite(found) and found >= 0):
        raise ValueError(f"expected a finite number, 0 or more, found {found}.")
    return float(found)


def _text(value: str) -> str:
    if not value.strip():
        raise ValueError(_EMPTY)
    if "\0" in value:
        raise ValueError("this must not hold a NUL character.")
    return value


def _sentence(text: str) -> str:
    text = words.one_line(text)
    if not 0 < len(text) <= MAX_SENTENCE:
        raise ValueError(f"give the reason, in at most {MAX_SENTENCE:,} characters.")
    return text


@dataclass(frozen=True, eq=False)
class accepting:
    """What the editors' schema shows for a field that is validated by hand.

    With `too`, it shows this as well as what the field's type accepts.
    """

    schema: dict[str, Any]
    too: bool = False

    def __get_pydantic_json_schema__(self, core: Any, handler: Any) -> Any:
        return {"anyOf": [self.schema, handler(core)]} if self.too else self.schema


NUMBER = {"type": ["number", "string"]}  # the text is a constant's name

Real = Annotated[int | float, PlainValidator(number), accepting(NUMBER)]
Whole = Annotated[int, PlainValidator(whole), accepting(NUMBER)]
Amount = Annotated[float, PlainValidator(_amount), accepting(NUMBER)]
Sentence = Annotated[str, AfterValidator(_sentence)]
Numbers = Annotated[
    Any, PlainValidator(numbers), accepting({"type": ["number", "string", "array"]})
]
Text = Annotated[str, AfterValidator(_text)]


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def validate(kind: type[_T], document: Document, at: Location, context: ValidationContext) -> _T:
    """Return that part of the document as a `kind`, or raise with every fault in it."""
    try:
        with _BUILDING:
            adapter = _adapter(cast(Any, kind))
            valid: _T = adapter.validate_python(document.get(*at), context=context)
    except ValidationError as error:
        raise FindingsError(*_findings(error.errors(), document, at, context)) from None
    return valid


def _findings(
    errors: list[ErrorDetails], document: Document, at: Location, context: ValidationContext
) -> Iterator[Finding]:
    misspelt: set[Location] = set()
    # Unknown keys come first: a key that one of them was meant to be is not also missing.
    for error in sorted(errors, key=lambda error: error["type"] != "extra_forbidden"):
        location = (*at, *(part for part in error["loc"] if part != "[key]"))
        parent = location[:-1]
        key = str(location[-1]) if location else ""
        place = document.place(*location)
        if error["type"] == "extra_forbidden":
            known = context.keys.get(id(document.get(*parent)), [])
            misspelt.add((*parent, words.closest(key, known) or ""))
            place = Place(place.file, place.line, document.place(*parent).key)
            fact = f'unknown key "{key}".{_instead(key, error["input"], known)}'
            yield place.finding(fact, code="key-unknown")
        elif error["type"] == "missing":
            if location not in misspelt:
                fact = f'the key "{key}" is missing.'
                yield document.place(*parent).finding(fact, code="key-missing")
        elif error["type"] != "already_reported":
            yield _value_finding(error, place)


def _instead(key: str, value: Any, known: list[str]) -> str:
    if value is None and ":" in key:
        return " YAML needs a space after the colon."
    return words.suggest(key, known)


def _value_finding(error: ErrorDetails, place: Place) -> Finding:
    kind, value = error["type"], error["input"]
    if kind in _EXPECTED:
        fact = f"expected {_EXPECTED[kind]}, found {described(value)}."
        if kind == "list_type" and isinstance(value, str | int):
            fact += f" Write [{value}]."
        if kind == "string_type" and isinstance(value, int | float):
            fact += " Put it in quotes."
        return place.finding(fact, code="type-wrong")
    cause = error.get("ctx", {}).get("error")
    if isinstance(cause, CodedError):
        return place.finding(str(cause), code=cause.code)
    fact = _EMPTY if kind == "too_short" else error["msg"].removeprefix("Value error, ")
    return place.finding(fact, code="value-invalid")


def existing_file(name: str, info: ValidationInfo) -> str:
    folder = context_of(info).folder
    path = join_path(folder, name)
    if not path.is_file() and ("\t" in name or "\n" in name):
        fact = f"there is no file {described(name)}. In double quotes, YAML reads \\t and \\n"
        raise CodedError(f"{fact} as escapes, so write forward slashes.", code="file-missing")
    if not path.is_file():
        others = [other.name for other in path.parent.glob("*") if other.suffix == path.suffix]
        guess = words.did_you_mean(path.name, others) or " Paths are relative to the config."
        raise CodedError(f"there is no file {name}.{guess}", code="file-missing")
    if misspelt := names.misspelling(folder, name):
        raise CodedError(misspelt, code="name-case-differs")
    context_of(info).files.add(name)
    return name


File = Annotated[Text, AfterValidator(existing_file)]
