"""The contract as a C header and as a Python module."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from golden_guard.config.contract import HASH_NAME, Constants, contract_hash
from golden_guard.csource import c_text
from golden_guard.support.errors import Problems
from golden_guard.support.files import GENERATED_MARK
from golden_guard.support.yaml_document import Document

_NOTICE = f"{GENERATED_MARK} from the contract. Edit the contract, not this file."


def c_header(constants: Constants) -> str:
    digest = contract_hash(constants)
    # The guard holds the hash, so that the headers of two contracts cannot hide one another.
    guard = f"GG_CONTRACT_{digest.upper()}_H"
    needs_math = not all(map(math.isfinite, _floats(list(constants.values()))))
    lines = [
        "/* clang-format off */",
        f"/* {_NOTICE} */",
        f"#ifndef {guard}",
        f"#define {guard}",
        "",
        *(["#include <math.h>", ""] if needs_math else []),
        f'#define {HASH_NAME} "{digest}"',
        "",
        *(f"#define {macro} {body}" for n, v in constants.items() for macro, body in macros(n, v)),
        "",
        "#endif",
    ]
    return "\n".join(lines) + "\n"


def python_module(constants: Constants) -> str:
    lines = [
        f"# {_NOTICE}",
        "# fmt: off",
        "# ruff: noqa",
        "",
        f'{HASH_NAME} = "{contract_hash(constants)}"',
        "",
        *(f"{name} = {_python(value)}" for name, value in constants.items()),
    ]
    return "\n".join(lines) + "\n"


def refuse_clashes(contract: Document) -> None:
    """Raise if two constants make the same macro, as CHANNELS: [ax] and CHANNELS_AX would."""
    problems = Problems()
    makers = {HASH_NAME: "the hash"}
    for name, value in contract.data.items():
        for macro, _ in macros(name, value):
            if macro in makers:
                fact = f"the C header would define {macro} twice: for this and for {makers[macro]}."
                place = contract.place(name)
                problems.add(place.finding(fact, "Rename one of them.", code="name-taken"))
            makers[macro] = name
    problems.raise_if_any()


def macros(name: str, value: Any) -> Iterator[tuple[str, str]]:
    yield name, _c(name, value, "f")
    if _floats(value):
        yield f"{name}_F64", _c(name, value, "")
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        for index, item in enumerate(value):
            # A list of symbols, or one that repeats an item, is data and not a list of names.
            if value.count(item) == 1 and re.search(r"[A-Za-z0-9]", item):
                yield f"{name}_{re.sub(r'[^A-Za-z0-9]', '_', item).upper()}", str(index)


def _floats(value: Any) -> list[float]:
    if isinstance(value, list):
        return [number for item in value for number in _floats(item)]
    return [value] if isinstance(value, float) else []


def _c(name: str, value: Any, suffix: str) -> str:
    if value is None:
        # An error in code and in an #if alike, where an undefined name would quietly be 0.
        return f'("{name} is undecided in the contract" +)'
    if isinstance(value, list):
        return "{" + ", ".join(_c(name, item, suffix) for item in value) + "}"
    if isinstance(value, str):
        return c_text.string(value)
    if isinstance(value, int):
        text = c_text.integer(int(value))
    elif math.isfinite(value):
        text = f"{value!r}{suffix}"
    else:
        text = "NAN" if math.isnan(value) else "INFINITY" if value > 0 else "-INFINITY"
    return f"({text})" if text.startswith("-") else text


def _python(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_python, value)) + "]"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return json.dumps(value) if isinstance(value, str) and value.isascii() else ascii(value)
