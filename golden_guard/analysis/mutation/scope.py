"""One function's variables, and the types of its expressions as far as they can be inferred."""

from __future__ import annotations

import re
from functools import cached_property

from tree_sitter import Node

from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.analysis.mutation.symbols import Symbols, is_const
from golden_guard.csource.c_constants import Number
from golden_guard.csource.c_syntax import (
    ancestors,
    declarators,
    fields,
    has_specifier,
    name_in,
    text_of,
    walk,
)
from golden_guard.csource.c_types import CType
from golden_guard.support.frozen import frozen

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
LOOPS = ("for_statement", "for_range_loop", "while_statement", "do_statement")
UNKNOWN, INT, DOUBLE = CType(), CType("int32"), CType("float64")

_LIBM = re.compile(
    r"(std::)?(sqrt|a?(sin|cos|tan)h?|atan2|exp(2|m1)?|log(2|10|1p)?|pow|fabs|fm(in|ax|od|a)|hypot"
    r"|floor|ceil|round|trunc|rint|nearbyint|cbrt|l?gamma|copysign)f?"
)
_SCOPES = ("compound_statement", "for_statement", "for_range_loop", "function_definition")


@frozen
class LocalVariable:
    name: str
    type: CType
    is_const: bool
    start: int
    end: int
    ready: int  # from where on it has been given a value, going by the text alone
    value: Node | None  # what its declaration gives it
    is_parameter: bool
    is_static: bool
    is_reference: bool


class FunctionScope:
    def __init__(self, node: Node, source: SourceFile, symbols: Symbols) -> None:
        """`node` is a function, or a declaration outside any."""
        self.source, self.symbols, self.text = source, symbols, source.text
        self.nodes = list(walk(node))
        self.assignments = [n for n in self.nodes if n.type == "assignment_expression"]
        self._variables = [
            self._variable(declaration, declarator)
            for declaration in self.nodes
            if declaration.type in ("declaration", "parameter_declaration")
            for declarator in declaration.children_by_field_name("declarator")
        ]

    @cached_property
    def lengths(self) -> list[str]:
        """Return the constants that are an array's length: this function's, then the largest."""
        by_size = sorted(self.symbols.lengths, key=lambda name: -(self.symbols.constant(name) or 0))
        own = {self.text(node) for node in self.nodes if node.type == "identifier"}
        in_file = [name for name in by_size if name in self.source.code]
        return list(dict.fromkeys([*[name for name in by_size if name in own][:1], *in_file]))

    def variable(self, node: Node) -> LocalVariable | None:
        name, at = self.text(node), node.start_byte
        seen = (v for v in reversed(self._variables) if v.name == name and v.start <= at < v.end)
        return next(seen, None)

    def declared_in(self, declaration: Node) -> list[LocalVariable]:
        starts = {declarator.start_byte for declarator in fields(declaration, "declarator")}
        return [variable for variable in self._variables if variable.start in starts]

    def uses(self, variable: LocalVariable) -> list[Node]:
        """Return the places that name a variable, after its declaration."""
        return self._uses.get(variable, [])

    def writes(self, variable: LocalVariable) -> list[Node]:
        """Return the assignments, increments and decrements of a variable."""
        users = (user_of(use) for use in self.uses(variable) if is_written(use))
        return [user for user in users if user and user.type != "pointer_expression"]

    def is_pointed_to(self, variable: LocalVariable) -> bool:
        users = filter(None, map(user_of, self.uses(variable)))
        return any(n.type == "pointer_expression" and text_of(n, "operator") == "&" for n in users)

    @cached_property
    def _uses(self) -> dict[LocalVariable, list[Node]]:
        found: dict[LocalVariable, list[Node]] = {}
        for node in (node for node in self.nodes if node.type == "identifier"):
            if (variable := self.variable(node)) and node.start_byte > variable.start:
                found.setdefault(variable, []).append(node)
        return found

    def siblings(self, node: Node) -> list[str]:
        """Return the variables that could replace this one, those declared nearest first."""
        if not (own := self.variable(node)):
            return []
        seen = [v for v in self._variables if v.ready <= node.start_byte < v.end]
        alike = [v for v in seen if v.type == own.type and v.name != own.name]
        # What is not const may be written to, or handed to a function that does so.
        may_change = not own.is_const and (own.type.axes or is_written(node))
        alike = [v for v in alike if not (may_change and v.is_const)]
        return [v.name for v in sorted(alike, key=lambda v: abs(v.start - own.start))]

    def integers_at(self, node: Node) -> list[str]:
        """Return the integer variables that have a value here, those declared nearest first."""
        seen = (v for v in reversed(self._variables) if v.ready <= node.start_byte < v.end)
        return [v.name for v in seen if v.type.is_integer]

    def constant(self, node: Node) -> Number | None:
        """Return the value of an expression that has no variable in it."""
        if any(n.type == "identifier" and self.variable(n) for n in walk(node)):
            return None
        return self.symbols.constant(self.text(node))

    def accumulates(self, name: str) -> bool:
        """Return whether the variable is added to, or computed from itself."""
        return any(
            text_of(node, "operator") != "=" or re.search(rf"\b{name}\b", text_of(node, "right"))
            for node in self.assignments
            if text_of(node, "left") == name
        )

    def type_of(self, node: Node | None) -> CType:
        if node is None:
            return UNKNOWN
        part = node.child_by_field_name
        match node.type:
            case "identifier" if variable := self.variable(node):
                return variable.type
            case "identifier" | "number_literal":
                value = self.constant(node)
                if value is None:
                    return self.symbols.globals.get(self.text(node), UNKNOWN)
                return INT if type(value) is int else DOUBLE
            case "parenthesized_expression":
                return self.type_of(node.named_children[0])
            case "pointer_expression" | "subscript_expression":
                inner = self.type_of(part("argument"))
                if text_of(node, "operator") == "&":
                    return CType(inner.base, (None, *inner.axes))
                return CType(inner.base, inner.axes[1:]) if inner.axes else UNKNOWN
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

    def _variable(self, declaration: Node, declarator: Node) -> LocalVariable:
        name, ready = name_in(declarator), declarator.end_byte
        owner = next(
            outer for outer in ancestors(declaration) if outer.type in _SCOPES or not outer.parent
        )
        declared = self.symbols.declared(declaration, declarator)
        if declaration.type == "declaration" and declarator.type == "identifier":
            ends = (n.end_byte for n in self.assignments if text_of(n, "left") == name)
            ready = next((end for end in ends if end > ready), owner.end_byte)
        start, end = declarator.start_byte, owner.end_byte
        return LocalVariable(
            name,
            declared,
            is_const(declaration),
            start=start,
            end=end,
            ready=ready,
            value=declarator.child_by_field_name("value"),
            is_parameter=declaration.type == "parameter_declaration",
            is_static=is_static(declaration),
            is_reference=any(n.type == "reference_declarator" for n in declarators(declarator)),
        )


def is_static(declaration: Node) -> bool:
    return has_specifier(declaration, "static", "constexpr", "extern")


def encloses(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def user_of(node: Node) -> Node | None:
    """Return the node that takes this one's value, past any brackets."""
    return next((n for n in ancestors(node) if n.type != "parenthesized_expression"), None)


def unbracketed(node: Node) -> Node:
    while node.type in ("parenthesized_expression", "condition_clause") and node.named_children:
        node = node.named_children[-1]
    return node


def has_effects(node: Node) -> bool:
    """Return whether computing an expression twice may differ from computing it once."""
    return any(
        part.type in ("assignment_expression", "update_expression")
        or (part.type == "call_expression" and not _LIBM.fullmatch(text_of(part, "function")))
        for part in walk(node)
    )


def is_written(node: Node) -> bool:
    parent = node.parent
    if parent is None or parent.type == "parenthesized_expression":
        return bool(parent and is_written(parent))
    if parent.type == "assignment_expression":
        return parent.child_by_field_name("left") == node
    return parent.type in ("update_expression", "pointer_expression")


def _common(a: CType, b: CType) -> CType:
    if a.axes and b.axes:
        return INT
    if a.axes or b.axes:
        return a if a.axes else b
    if a.is_float or b.is_float:
        return DOUBLE
    return a if a.is_integer and b.is_integer else UNKNOWN
