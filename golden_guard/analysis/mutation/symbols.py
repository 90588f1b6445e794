"""The types, constants and members that a build's files declare outside functions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from tree_sitter import Node

from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.csource.c_constants import Evaluator, Number
from golden_guard.csource.c_syntax import fields, has_specifier, name_in, outside_functions, text_of
from golden_guard.csource.c_types import CType, TypeResolver

_ARRAY_LENGTH = re.compile(r"\w *\[ *(\w+) *\] *[;,=[)]")


class Symbols:
    def __init__(self, sources: Sequence[SourceFile]) -> None:
        self.globals: dict[str, CType] = {}  # a function has the type that it returns
        self.members: dict[str, CType] = {}
        self.member_siblings: dict[str, list[str]] = {}  # those of one struct and one type
        self.macros: set[str] = set()  # those with parameters
        self._types = TypeResolver(source.root for source in sources)
        self._constants: dict[str, str] = {}  # the expression of each
        for source in sources:
            for node in outside_functions(source.root):
                self._record(node)
        self.constant = cache(Evaluator(self._constants, self._types).value)
        sizes = dict.fromkeys(name for s in sources for name in _ARRAY_LENGTH.findall(s.code))
        # These are the constants that are an array's length somewhere.
        self.lengths = [n for n in sizes if n in self._constants and type(self.constant(n)) is int]

    def declared(self, declaration: Node, declarator: Node | None) -> CType:
        """Return the type with arrays as pointers, since one can stand in for the other."""
        declared = self._types.declared(declaration, declarator)
        return replace(declared, axes=(None,) * len(declared.axes))

    def numbers(self) -> list[Number]:
        return [value for value in map(self.constant, self._constants) if value is not None]

    def _record(self, node: Node) -> None:
        if node.type == "preproc_function_def":
            self.macros.add(text_of(node, "name"))
        elif node.type == "preproc_def":
            self._constants[text_of(node, "name")] = text_of(node, "value")
        elif node.type == "enumerator_list":
            start, offset = "0", 0
            for item in (item for item in node.named_children if item.type == "enumerator"):
                if text_of(item, "value"):
                    start, offset = text_of(item, "value"), 0
                self._constants[text_of(item, "name")] = f"({start}) + {offset}"
                offset += 1
        elif node.type == "field_declaration_list":
            rows = (row for row in node.named_children if row.type == "field_declaration")
            members = {
                name_in(d): self.declared(r, d) for r in rows for d in fields(r, "declarator")
            }
            self.members |= members
            for name, declared in members.items():
                self.member_siblings[name] = [n for n in members if members[n] == declared]
        elif node.type in ("declaration", "function_definition"):
            for declarator in fields(node, "declarator"):
                name, value = name_in(declarator), text_of(declarator, "value")
                self.globals[name] = self.declared(node, declarator)
                if self.globals[name].is_number and is_const(node) and value:
                    self._constants[name] = f"({text_of(node, 'type')})({value})"


def is_const(declaration: Node) -> bool:
    return has_specifier(declaration, "const", "constexpr")
