"""The functions of a C file, with their types resolved as far as the project's headers allow."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from golden_guard.csource import c_syntax
from golden_guard.csource.c_constants import Evaluator, Number
from golden_guard.csource.c_syntax import CFile, Definition, declarators, name_in, text_of, walk
from golden_guard.csource.c_types import TypeResolver

Axis = int | str | None  # a length, another parameter's name, or not stated

_LENGTH_OF = re.compile(r"sizeof *\(? *(\w+) *\)? */ *sizeof *(\([^()]*\)|\*?\w+(\[0\])?)")


@dataclass(frozen=True)
class Parameter:
    """A function's parameter, or its return value, which has no name."""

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
        return c_syntax.has_specifier(self.node, "static")

    @cached_property
    def mentions(self) -> frozenset[str]:
        nodes = walk(self.body) if self.body else ()
        return frozenset(text_of(node) for node in nodes if node.type == "identifier")


def functions_in(file: CFile) -> Iterator[CFunction]:
    """Yield the functions that the file defines or declares outside classes and templates."""
    skipped = ("compound_statement", "field_declaration_list", "template_declaration")
    for node in walk(file.root, past=skipped):
        if node.type in ("function_definition", "declaration") and (head := _head(node)):
            name = name_in(head)
            for outer in c_syntax.ancestors(node):
                if outer.type == "namespace_definition" and text_of(outer, "name"):
                    name = f"{text_of(outer, 'name')}::{name}"
            yield CFunction(name, file, node)


def line_defining(name: str, file: CFile) -> int | None:
    """Return the line on which the file defines a function, method or template of this name."""
    for node in c_syntax.outside_functions(file.root):
        if node.type == "function_declarator" and name_in(node).rpartition("::")[2] == name:
            owners = (n for n in c_syntax.ancestors(node) if not n.type.endswith("declarator"))
            if next(owners).type == "function_definition":
                return node.start_point[0] + 1
    return None


def _head(node: Node) -> Node | None:
    """Return the declarator with a function's name and parameters. A pointer to one has none."""
    chain = declarators(node.child_by_field_name("declarator"))
    head = next((part for part in chain if part.type == "function_declarator"), None)
    inner = head and head.child_by_field_name("declarator")
    return head if inner and inner.type in ("identifier", "qualified_identifier") else None


class TranslationUnit:
    """A file and all that it includes. Where several define a name, the first file wins."""

    def __init__(self, files: Sequence[CFile]) -> None:
        self.files = files
        self.definitions = {n: d for file in reversed(files) for n, d in file.definitions.items()}
        self._types = TypeResolver(file.root for file in reversed(files))
        self._expressions = {name: self._expression(d) for name, d in self.definitions.items()}

    @cached_property
    def functions(self) -> list[CFunction]:
        return [function for file in self.files for function in functions_in(file)]

    def value(self, expression: str, variables: Mapping[str, Number | None] = {}) -> Number | None:
        """Return an expression's value. A variable that is None hides a constant of its name."""
        local = {name: "" if value is None else str(value) for name, value in variables.items()}
        evaluator = Evaluator(ChainMap(local, self._expressions), self._types)
        return evaluator.value(self._with_lengths(expression))

    def parameters(self, function: CFunction) -> list[Parameter]:
        head = _head(function.node)
        listed = head.child_by_field_name("parameters") if head else None
        nodes = [node for node in listed.named_children if node.type != "comment"] if listed else []
        return [self._parameter(node) for node in nodes if text_of(node) != "void"]

    def returned(self, function: CFunction) -> Parameter:
        chain = declarators(function.node.child_by_field_name("declarator"))
        axes = tuple(None for part in chain if part.type == "pointer_declarator")
        spelling = text_of(function.node, "type")
        dtype = None if axes else self._types.named(spelling).dtype
        return Parameter("", spelling, dtype, axes, is_const=False, text=spelling)

    def _parameter(self, node: Node) -> Parameter:
        declarator = node.child_by_field_name("declarator")
        declared = self._types.declared(node, declarator)
        kinds = " ".join(part.type for part in declarators(declarator))
        # A pointer to pointers, or to a function, leads to no block of numbers.
        is_indirect = None in declared.axes[1:] or "function" in kinds
        return Parameter(
            name=name_in(declarator),
            type=text_of(node, "type"),
            dtype=None if is_indirect else declared.dtype,
            axes=tuple(map(self._axis, declared.axes)),
            is_const=c_syntax.has_specifier(node, "const"),
            text=" ".join(text_of(node).split()),
            is_reference="reference" in kinds,
        )

    def _axis(self, length: str | None) -> Axis:
        value = self.value(length) if length else None
        return value if isinstance(value, int) and value > 0 else length

    def _expression(self, definition: Definition) -> str:
        value = self._with_lengths(definition.value)
        is_typed = not definition.is_list and self._types.named(definition.type).is_number
        return f"({definition.type})({value})" if is_typed else value

    def _with_lengths(self, expression: str) -> str:
        """Replace each `sizeof(table) / sizeof(table[0])` with the table's length."""

        def length(match: re.Match[str]) -> str:
            table = self.definitions.get(match[1])
            return str(table.value.strip("{}, \n").count(",") + 1) if table else match[0]

        return _LENGTH_OF.sub(length, expression)
