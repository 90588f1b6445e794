"""The types, constants and members that a build's files declare outside functions."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.csource.c_constants import Number, evaluate
from golden_guard.csource.c_syntax import declarators, name_in, text_of, walk

_SIZED = re.compile(r"(u?int)(?:_fast|_least)?(8|16|32|64)_t")
_PLAIN = {
    **{"float": "float", "float32_t": "float", "double": "double", "float64_t": "double"},
    **{"char": "int8", "short": "int16", "": "int32", "long": "int64", "long long": "int64"},
    **{"q7_t": "int8", "q15_t": "int16", "q31_t": "int32", "q63_t": "int64"},
    **{"size_t": "uint64", "ssize_t": "int64", "ptrdiff_t": "int64", "long double": "double"},
}
_WELL_KNOWN = {"M_PI": math.pi, "PI": math.pi, "M_SQRT2": math.sqrt(2), "M_LN10": math.log(10)}
_LEVELS = ("pointer_declarator", "array_declarator", "abstract_pointer_declarator")


@dataclass(frozen=True)
class Type:
    base: str = "?"  # such as "uint16", "float", or the name of a struct
    depth: int = 0  # of pointers and arrays

    @property
    def is_whole(self) -> bool:
        return not self.depth and bool(re.fullmatch(r"u?int\d+", self.base))

    @property
    def is_real(self) -> bool:
        return not self.depth and self.base in ("float", "double")

    @property
    def is_number(self) -> bool:
        return self.is_whole or self.is_real


UNKNOWN, INT, DOUBLE = Type(), Type("int32"), Type("double")


class Symbols:
    def __init__(self, sources: Sequence[SourceFile]) -> None:
        self.globals: dict[str, Type] = {}  # a function has the type that it returns
        self.members: dict[str, Type] = {}
        self.fellows: dict[str, list[str]] = {}  # the names declared beside one, with its type
        self.macros: set[str] = set()  # those with parameters
        self.lengths: list[str] = []  # the constants that are an array's length somewhere
        self._aliases: dict[str, Type] = {}
        self._written: dict[str, tuple[str, Type]] = {}
        self._values: dict[str, Number | None] = dict(_WELL_KNOWN)
        nodes = [(node, source) for source in sources for node in _declarations(source)]
        for node, _ in [*nodes, *nodes]:  # an alias may be of one in a later file
            if node.type == "type_definition":
                self._aliases |= {name_in(d): self.declared(node, d) for d in _named(node)}
        for node, _ in nodes:
            self._note(node)
        sizes = (
            m for source in sources for m in re.findall(r"\w *\[ *(\w+) *\] *[;,=[)]", source.code)
        )
        self.lengths = [
            n for n in dict.fromkeys(sizes) if type(self.constant(n)) is int and n in self._written
        ]

    def declared(self, declaration: Node, declarator: Node | None) -> Type:
        name = re.sub(r"^(struct|std::) *", "", text_of(declaration, "type"))
        words = [word for word in name.split() if word not in ("signed", "unsigned", "int")]
        sized, plain = _SIZED.fullmatch(name), _PLAIN.get(" ".join(words)) if name else None
        base = sized[1] + sized[2] if sized else plain and "u" * ("unsigned" in name) + plain
        found = Type(base) if base else self._aliases.get(name, Type(name))
        levels = sum(part.type in _LEVELS for part in declarators(declarator))
        return Type(found.base, found.depth + levels)

    def constant(self, name: str) -> Number | None:
        if name not in self._values:
            self._values[name] = None  # which ends a definition that goes in a circle
            text, declared = self._written.get(name, (name, UNKNOWN))
            value = evaluate(text, self.constant)
            is_real = declared.is_real or re.search(r"\((float|double)\)", text)
            self._values[name] = float(value) if value is not None and is_real else value
        return self._values[name]

    def numbers(self) -> list[Number]:
        return [value for value in map(self.constant, self._written) if value is not None]

    def _note(self, node: Node) -> None:
        if node.type == "preproc_function_def":
            self.macros.add(text_of(node, "name"))
        elif node.type == "preproc_def":
            self._written[text_of(node, "name")] = text_of(node, "value"), UNKNOWN
        elif node.type == "enumerator_list":
            value = "0"
            for item in (item for item in node.named_children if item.type == "enumerator"):
                self._written[text_of(item, "name")] = text_of(item, "value") or value, INT
                value = f"{text_of(item, 'name')} + 1"
        elif node.type == "field_declaration_list":
            fields = (field for field in node.named_children if field.type == "field_declaration")
            self._note_together(
                {name_in(d): self.declared(f, d) for f in fields for d in _named(f)}
            )
        elif node.type in ("declaration", "function_definition"):
            for declarator in _named(node):
                declared = self.globals[name_in(declarator)] = self.declared(node, declarator)
                if declared.is_number and is_const(node) and text_of(declarator, "value"):
                    self._written[name_in(declarator)] = text_of(declarator, "value"), declared

    def _note_together(self, members: dict[str, Type]) -> None:
        self.members |= members
        for name, declared in members.items():
            self.fellows[name] = [other for other in members if members[other] == declared]


def is_const(declaration: Node) -> bool:
    return any(text_of(part) in ("const", "constexpr") for part in declaration.children)


def _named(node: Node) -> list[Node]:
    return node.children_by_field_name("declarator")


def _declarations(source: SourceFile) -> Iterator[Node]:
    return walk(source.root, past=("compound_statement", "initializer_list", "parameter_list"))
