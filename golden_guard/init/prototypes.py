"""The functions of a C file, with their types resolved as far as the project's headers allow."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from golden_guard.csource.c_constants import Number, evaluate
from golden_guard.csource.c_syntax import CFile, declarators, name_in, text_of, walk
from golden_guard.model.dtypes import DTYPES, c_type

Axis = int | str | None  # a length, another parameter's name, or not stated

_LENGTH_OF = re.compile(r"sizeof *\(? *(\w+) *\)? */ *sizeof *(\([^()]*\)|\*?\w+(\[0\])?)")
_DTYPES = {
    **{c_type(dtype): dtype for dtype in DTYPES},
    **{"q7_t": "int8", "q15_t": "int16", "q31_t": "int32", "q63_t": "int64"},  # CMSIS-DSP's
    **{"float32_t": "float32", "float64_t": "float64", "size_t": "uint64", "bool": "uint8"},
    **{"char": "int8", "short": "int16", "": "int32", "long": "int64", "long long": "int64"},
}


@dataclass(frozen=True)
class Parameter:
    """What a function returns is one too, with no name."""

    name: str
    type: str  # as it is written, less qualifiers, pointers and lengths
    dtype: str | None  # None: not a number, or an array of them
    axes: tuple[Axis, ...]
    is_const: bool
    text: str
    is_reference: bool = False

    @property
    def is_array(self) -> bool:
        return bool(self.dtype and self.axes)


@dataclass(frozen=True)
class CFunction:
    name: str  # with its namespaces
    file: CFile
    node: Node

    @property
    def short_name(self) -> str:
        return self.name.rpartition("::")[2]

    @property
    def body(self) -> Node | None:
        return self.node.child_by_field_name("body")

    @property
    def is_static(self) -> bool:
        return any(text_of(part) == "static" for part in self.node.named_children)

    @cached_property
    def mentions(self) -> frozenset[str]:
        nodes = walk(self.body) if self.body else ()
        return frozenset(text_of(node) for node in nodes if node.type == "identifier")


def functions_in(file: CFile) -> Iterator[CFunction]:
    """Those that it defines or declares, outside classes and templates."""
    for node in walk(
        file.root, past=("compound_statement", "field_declaration_list", "template_declaration")
    ):
        if node.type in ("function_definition", "declaration") and (head := _head(node)):
            name, outer = name_in(head), node.parent
            while outer:
                if outer.type == "namespace_definition" and (space := text_of(outer, "name")):
                    name = f"{space}::{name}"
                outer = outer.parent
            yield CFunction(name, file, node)


def _head(node: Node) -> Node | None:
    chain = declarators(node.child_by_field_name("declarator"))
    head = next((part for part in chain if part.type == "function_declarator"), None)
    inner = head and head.child_by_field_name("declarator")
    return head if inner and inner.type in ("identifier", "qualified_identifier") else None


class Unit:
    """A file and all that it includes: what its names mean."""

    def __init__(self, files: Sequence[CFile]) -> None:
        self.files = files
        self.definitions = {n: d for file in reversed(files) for n, d in file.definitions.items()}
        self._aliases = {
            name_in(
                node.child_by_field_name("declarator") or node.child_by_field_name("name")
            ): node
            for file in reversed(files)
            for node in walk(file.root, past=("compound_statement",))
            if node.type in ("type_definition", "alias_declaration")
        }

    def value(self, expression: str, known: Mapping[str, Number | None] = {}) -> Number | None:
        def lookup(name: str) -> Number | None:
            if name in known or name not in self.definitions:
                return known.get(name)
            return self.value(self.definitions[name].value, {**known, name: None})

        def length(match: re.Match[str]) -> str:
            table = self.definitions.get(match[1])
            return str(table.value.strip("{}, \n").count(",") + 1) if table else match[0]

        return evaluate(_LENGTH_OF.sub(length, expression), lookup)

    def parameters(self, function: CFunction) -> list[Parameter]:
        head = _head(function.node)
        listed = head.child_by_field_name("parameters") if head else None
        nodes = [node for node in listed.named_children if node.type != "comment"] if listed else []
        found = [self._declared(node, node.child_by_field_name("declarator")) for node in nodes]
        return [parameter for parameter in found if parameter.text != "void"]

    def returned(self, function: CFunction) -> Parameter:
        chain = declarators(function.node.child_by_field_name("declarator"))
        pointers = sum(part.type == "pointer_declarator" for part in chain)
        spelt = text_of(function.node, "type")
        dtype, _ = self._resolved(spelt, set())
        return Parameter("", spelt, None if pointers else dtype, (None,) * pointers, False, spelt)

    def _declared(self, node: Node, declarator: Node | None) -> Parameter:
        spelt, text = text_of(node, "type"), " ".join(text_of(node).split())
        dtype, inner = self._resolved(spelt, set())
        kinds = [part.type for part in declarators(declarator)]
        axes = (*self._axes(declarator), *inner)
        # A pointer to pointers, or to a function, leads to no block of numbers.
        if None in axes[1:] or any("function" in kind for kind in kinds):
            dtype = None
        is_const = any(text_of(part) == "const" for part in node.named_children)
        is_reference = any("reference" in kind for kind in kinds)
        return Parameter(name_in(declarator), spelt, dtype, axes, is_const, text, is_reference)

    def _axes(self, declarator: Node | None) -> Iterator[Axis]:
        for part in reversed(list(declarators(declarator))):
            if part.type.endswith("pointer_declarator"):
                yield None
            elif part.type.endswith("array_declarator"):
                size = text_of(part, "size")
                value = self.value(size)
                yield value if isinstance(value, int) and value > 0 else size or None

    def _resolved(self, spelt: str, seen: set[str]) -> tuple[str | None, tuple[Axis, ...]]:
        spelt = " ".join(re.sub(r"\b(const|volatile)\b|\bstd::", " ", spelt).split())
        name = spelt.rpartition("::")[2]
        if name in seen or not spelt:
            return None, ()
        if alias := self._aliases.get(name):
            dtype, inner = self._resolved(text_of(alias, "type"), seen | {name})
            return dtype, (*self._axes(alias.child_by_field_name("declarator")), *inner)
        if name in self.definitions and self.definitions[name].is_macro:
            return self._resolved(self.definitions[name].value, seen | {name})
        plain = " ".join(
            word for word in spelt.split() if word not in ("signed", "unsigned", "int")
        )
        dtype = _DTYPES.get(plain)
        return f"u{dtype}" if dtype and "unsigned" in spelt.split() else dtype, ()
