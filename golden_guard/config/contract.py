"""The constants that both sides share, and their hash."""

from __future__ import annotations

import hashlib
import json
import keyword
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from golden_guard.csource import c_text
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import display_path, read_text
from golden_guard.support.findings import Place
from golden_guard.support.yaml_document import MAX_DEPTH, Document, read_yaml

Constants = Mapping[str, Any]

HASH_NAME = "CONTRACT_HASH"

_TOO_DEEP = f"this is nested more than {MAX_DEPTH} levels deep."


def contract_hash(constants: Constants) -> str:
    text = json.dumps(constants, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_data(path: Path) -> Document:
    """Read a contract that is written as YAML or JSON."""
    return _read_json(path) if path.suffix.lower() == ".json" else read_yaml(path)


def from_module(path: Path, constants: Constants) -> Document:
    """Return a contract that is a Python module, given the constants that it defines."""
    data = {name: value for name, value in constants.items() if name != HASH_NAME}
    return _located(path, data, path.read_bytes().decode(errors="replace"), r"^\s*{}\b")


def constants_of(contract: Document) -> Constants:
    if not isinstance(contract.data, dict) or not contract.data:
        fact = "this contract holds no constants."
        hint = "Give each one an upper-case name and a value."
        raise FindingsError(contract.place().finding(fact, hint, code="contract-empty"))
    problems = Problems()
    for name, value in contract.data.items():
        for fact in _faults(name, value):
            code = "nesting-too-deep" if fact == _TOO_DEEP else "constant-invalid"
            problems.add(contract.place(name).finding(fact, code=code))
    problems.raise_if_any()
    return contract.data


def _faults(name: str, value: Any, depth: int = 1) -> Iterator[str]:
    if name == HASH_NAME:
        yield "this is computed from the other constants. Remove it."
    elif not c_text.is_name(name) or keyword.iskeyword(name):
        yield "a constant needs a name that both C and Python accept, such as SAMPLE_RATE_HZ."
    if depth > MAX_DEPTH:
        yield _TOO_DEEP
    elif isinstance(value, list):
        for item in value:
            yield from _faults("ITEM", item, depth + 1)
    elif isinstance(value, dict):
        yield "a constant is a number, text, true, false, null or a list of these, not a mapping."
    elif isinstance(value, int) and not -(2**63) <= value < 2**64:
        yield "this integer does not fit 64 bits."


def _read_json(path: Path) -> Document:
    text = read_text(path)

    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        seen: dict[str, Any] = {}
        for name, value in pairs:
            if name in seen:
                place = _located(path, seen, text, r'"{}"\s*:').place(name)
                raise FindingsError(place.finding("this is given twice.", code="key-repeated"))
            seen[name] = value
        return seen

    try:
        return _located(path, json.loads(text, object_pairs_hook=once_each), text, r'"{}"\s*:')
    except json.JSONDecodeError as error:
        place = Place(display_path(path), error.lineno)
        fact = f"not valid JSON: {error.msg}."
        hint = "JSON allows no comment, and no comma after the last item. YAML allows both."
        raise FindingsError(place.finding(fact, hint, code="json-invalid")) from None
    except RecursionError:
        place = Place(display_path(path))
        raise FindingsError(place.finding(_TOO_DEEP, code="nesting-too-deep")) from None


def _located(path: Path, data: Any, text: str, pattern: str) -> Document:
    """Return a document that gives each name the last line on which `pattern` finds it."""
    document = Document(path, data)
    for name in data if isinstance(data, dict) else ():
        for match in re.finditer(pattern.format(re.escape(name)), text, re.MULTILINE):
            document.lines[name,] = text.count("\n", 0, match.end()) + 1
    return document
