"""One function's variables, and the types of its expressions as far as they can be told."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.analysis.mutation.symbols import DOUBLE, INT, UNKNOWN, Symbols, Type, is_const
from golden_guard.csource.c_constants import Number, evaluate
from golden_guard.csource.c_syntax import name_in, text_of, walk

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")

_LIBM = re.compile(
    r"(std::)?(sqrt|a?(sin|cos|tan)h?|atan2|exp(2|m1)?|log(2|10|1p)?|pow|fabs|fm(in|ax|od|a)|hypot"
    r"|floor|ceil|round|trunc|rint|nearbyint|cbrt|l?gamma|copysign)f?"
)
_SCOPES = ("compound_statement", "for_statement", "for_range_loop", "function_definition")


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    is_const: bool
    start: int
    end: int
    ready: int  # from where on it has been given a value, going by the text alone


class FunctionScope:
    def __init__(self, node: Node, source: SourceFile, symbols: Symbols) -> None:
        """`node` is a function, or a declaration outside any."""
        self.source, self.symbols, self.text = source, symbols, source.text
        self.nodes = list(walk(node))
        self._assigned = [n for n in self.nodes if n.type == "assignment_expression"]
        self._variables = [
            self._variable(declaration, declarator)
            for declaration in self.nodes
            if declaration.type in ("declaration", "parameter_declaration")
            for declarator in declaration.children_by_field_name("declarator")
        ]

    @cached_property
    def lengths(self) -> list[str]:
        """Constants that are the length of an array: this function's own, then the largest."""
        by_size = sorted(self.symbols.lengths, key=lambda name: -(self.symbols.constant(name) or 0))
        own = {self.text(node) for node in self.nodes if node.type == "identifier"}
        in_file = [name for name in by_size if name in self.source.code]
        return list(dict.fromkeys([*[name for name in by_size if name in own][:1], *in_file]))

    def variable(self, node: Node) -> Variable | None:
        name, at = self.text(node), node.start_byte
        seen = (v for v in reversed(self._variables) if v.name == name and v.start <= at < v.end)
        return next(seen, None)

    def siblings(self, node: Node) -> list[str]:
        """Variables that could stand in this one's place, those declared nearest to it first."""
        if not (own := self.variable(node)):
            return []
        seen = [v for v in self._variables if v.ready <= node.start_byte < v.end]
        alike = [v for v in seen if v.type == own.type and v.name != own.name]
        # What is not const may be written to, or handed to a function that does so.
        may_change = not own.is_const and (own.type.depth or is_written(node))
        alike = [v for v in alike if not (may_change and v.is_const)]
        return [v.name for v in sorted(alike, key=lambda v: abs(v.start - own.start))]

    def constant(self, node: Node) -> Number | None:
        """The value of an expression that has no variable in it."""
        if any(n.type == "identifier" and self.variable(n) for n in walk(node)):
            return None
        return evaluate(self.text(node).replace("'", ""), self.symbols.constant)

    def accumulates(self, name: str) -> bool:
        """Whether it is added to, or worked out from itself."""
        return any(
            text_of(node, "operator") != "=" or re.search(rf"\b{name}\b", text_of(node, "right"))
            for node in self._assigned
            if text_of(node, "left") == name
        )

    def type_of(self, node: Node | None) -> Type:
        if node is None:
            return UNKNOWN
        part = node.child_by_field_name
        match node.type:
            case "identifier" if variable := self.variable(node):
                return variable.type
            case "identifier" | "number_literal":
                value = self.constant(node)
                known = self.symbols.globals.get(self.text(node), UNKNOWN)
                return known if value is None else INT if type(value) is int else DOUBLE
            case "parenthesized_expression":
                return self.type_of(node.named_children[0])
            case "pointer_expression" | "subscript_expression":
                inner, step = self.type_of(part("argument")), text_of(node, "operator") == "&"
                return (
                    Type(inner.base, inner.depth + 2 * step - 1) if step or inner.depth else UNKNOWN
                )
            case "field_expression":
                return self.symbols.members.get(text_of(node, "field"), UNKNOWN)
            case "cast_expression" if named := part("type"):
                return self.symbols.declared(named, named.child_by_field_name("declarator"))
            case "call_expression":
                name = text_of(node, "function")
                return DOUBLE if _LIBM.fullmatch(name) else self.symbols.globals.get(name, UNKNOWN)
            case "unary_expression" | "update_expression":
                return self.type_of(part("argument"))
            case "assignment_expression":
                return self.type_of(part("left"))
            case "conditional_expression":
                return _common(self.type_of(part("consequence")), self.type_of(part("alternative")))
            case "binary_expression" if text_of(node, "operator") not in (*COMPARISONS, "&&", "||"):
                return _common(self.type_of(part("left")), self.type_of(part("right")))
        return UNKNOWN

    def _variable(self, declaration: Node, declarator: Node) -> Variable:
        name, ready, owner = name_in(declarator), declarator.end_byte, declaration
        while owner.parent and owner.type not in _SCOPES:
            owner = owner.parent
        declared = self.symbols.declared(declaration, declarator)
        if declaration.type == "declaration" and declarator.type == "identifier":
            ends = (n.end_byte for n in self._assigned if text_of(n, "left") == name)
            ready = next((end for end in ends if end > ready), owner.end_byte)
        return Variable(
            name, declared, is_const(declaration), declarator.start_byte, owner.end_byte, ready
        )


def is_written(node: Node) -> bool:
    parent = node.parent
    if parent is None or parent.type == "parenthesized_expression":
        return bool(parent and is_written(parent))
    if parent.type == "assignment_expression":
        return parent.child_by_field_name("left") == node
    return parent.type in ("update_expression", "pointer_expression")


def _common(a: Type, b: Type) -> Type:
    if a.depth or b.depth:
        return INT if a.depth and b.depth else max(a, b, key=lambda t: t.depth)
    return DOUBLE if a.is_real or b.is_real else a if a.is_whole and b.is_whole else UNKNOWN
