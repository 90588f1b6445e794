"""The numbers that the two sides and the contract mention, on which a search leans."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.analysis.mutation.symbols import Symbols
from golden_guard.config.contract import Constants
from golden_guard.model.dtypes import Number

# Each number that is compared with or stands in a list, and each float.
_NOTABLE = re.compile(
    r"(?:(?:[<>]=?|[=!]=|case|[{,](?: *\.\w+ *=)?)\s*|(?=\b\d+\.))(-?\d[\w.]*(?:(?<=[eE])-\d+f?)?)"
)
_MOST_OF_A_TABLE = 8


def in_c(sources: Iterable[SourceFile], symbols: Symbols) -> list[Number]:
    written = (text for source in sources for text in _NOTABLE.findall(source.code))
    numbers = [*symbols.numbers(), *map(symbols.constant, written)]
    return [number for number in numbers if number is not None]


def in_python(modules: Iterable[bytes]) -> Iterator[Number]:
    """Yield the literals and defaults of the project's modules. A search tries both signs."""
    for source in modules:
        with suppress(SyntaxError, ValueError):  # The project's Python may be newer than ours.
            constants = (
                n.value for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Constant)
            )
            yield from (v for v in constants if isinstance(v, int | float) and abs(v) < 2**64)


def in_contract(constants: Constants) -> Iterator[Number]:
    for value in constants.values():
        items = np.array(value, object).flat[:_MOST_OF_A_TABLE]
        yield from (item for item in items if type(item) in (int, float))
