"""Finds the line that defines a constant, or a table's entry, which a suspect line only uses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from tree_sitter import Node

from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.analysis.mutation.symbols import Symbols
from golden_guard.csource.c_syntax import name_in, outside_functions, text_of, walk
from golden_guard.csource.c_text import IDENTIFIER
from golden_guard.model.dtypes import Array

_DIGITS_KEPT = 1e-5  # of a value, when a table is printed for the C
_FLOAT = re.compile(r"[\s(]*-?(\d*\.\d*|\d+(?=[eE]))([eE][-+]?\d+)?[fF]?[\s)]*")


class Definition(NamedTuple):
    source: SourceFile
    line: int
    name: str
    value: float
    is_float: bool = False  # it is written as one number, with a point or an exponent


class Constants:
    def __init__(self, sources: Sequence[SourceFile], symbols: Symbols) -> None:
        self._sources, self._symbols = sources, symbols

    def used_by(self, text: str) -> list[Definition]:
        """Return the definitions of the constants in some code, and of those that they use."""
        names = list(dict.fromkeys(IDENTIFIER.findall(text)))
        for name in names:
            if name in self._scalars:
                names += [n for n in IDENTIFIER.findall(self._scalars[name][1]) if n not in names]
        return [self._scalars[name][0] for name in names if name in self._scalars]

    def all(self) -> list[Definition]:
        return [definition for definition, _ in self._scalars.values()]

    def stale_entries(self, arrays: Iterable[Array]) -> Iterator[Definition]:
        """Yield the first odd entry of each table that is most of one of the arrays, but not all."""
        arrays = list(arrays)
        for table in self._tables:
            values = np.array([entry.value for entry in table])
            alike = (array for array in arrays if array.size == values.size)
            same = (np.isclose(values, array, rtol=_DIGITS_KEPT, atol=0) for array in alike)
            best = max(same, key=np.count_nonzero, default=None)
            if best is not None and not best.all():
                telling = np.unique(values[best & (values != 0) & (np.abs(values) != 1)])
                if telling.size >= np.count_nonzero(~best):
                    yield table[int(np.argmin(best))]

    @cached_property
    def _scalars(self) -> dict[str, tuple[Definition, str]]:
        found = {}
        for source in self._sources:
            for node in outside_functions(source.root):
                if node.type in ("preproc_def", "enumerator", "init_declarator"):
                    name = text_of(node, "name") or name_in(node)
                    value = self._symbols.constant(name)
                    if value is not None:
                        where = Definition(source, node.start_point[0] + 1, name, float(value))
                        where = where._replace(
                            is_float=bool(_FLOAT.fullmatch(text_of(node, "value")))
                        )
                        found[name] = where, text_of(node, "value")
        return found

    @cached_property
    def _tables(self) -> list[list[Definition]]:
        tables = (
            list(self._entries(source, node))
            for source in self._sources
            for node in walk(source.root, past=("initializer_list",))
            if node.type == "initializer_list"
        )
        return [table for table in tables if table]

    def _entries(self, source: SourceFile, table: Node) -> Iterator[Definition]:
        for node in table.named_children:
            node = (
                node.child_by_field_name("value") or node
                if node.type == "initializer_pair"
                else node
            )
            if node.type == "initializer_list":
                yield from self._entries(source, node)
            elif (value := self._value(source.text(node))) is not None:
                yield Definition(source, node.start_point[0] + 1, "", value)

    def _value(self, text: str) -> float | None:
        try:
            return float(text.rstrip("fF"))  # A model's weights are too many for the evaluator.
        except ValueError:
            value = self._symbols.constant(text)
            return None if value is None else float(value)
