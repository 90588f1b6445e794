"""Estimates which whole numbers an expression can be, to tell which mistakes could ever show.

It goes by the text of one function. A wrong estimate costs a mutant, or adds a harmless one.
"""

from __future__ import annotations

import math
import re
from itertools import product
from typing import NamedTuple

from tree_sitter import Node

from golden_guard.analysis.mutation.scope import (
    COMPARISONS,
    LOOPS,
    FunctionScope,
    LocalVariable,
    encloses,
)
from golden_guard.csource.c_constants import Number, literal
from golden_guard.csource.c_syntax import ancestors, fields, text_of
from golden_guard.csource.c_types import CType

ABS = re.compile(r"(std::)?l{0,2}abs")

_USUAL_COUNT = 1000  # stands for a length, or a number of turns, that the code does not give
_MOST_DEPTH = 100


class Range(NamedTuple):
    low: int
    high: int
    bits: int  # of the expression's type, where a double counts as 64
    is_float: bool = False

    @classmethod
    def of_type(cls, declared: CType) -> Range | None:
        if not declared.is_integer:
            return None
        bits = width(declared)
        low = 0 if declared.base.startswith("u") else -(2 ** (bits - 1))
        return cls(low, low + 2**bits - 1, bits)

    def fits(self, bits: int, is_signed: bool = True) -> bool:
        low = -(1 << bits - 1) if is_signed else 0
        return low <= self.low and self.high < low + (1 << bits)


def width(declared: CType) -> int:
    return int(re.sub(r"\D", "", declared.base))


class Ranges:
    """Each method returns None for what may have a fraction, or is of an unknown type."""

    def __init__(self, scope: FunctionScope) -> None:
        self._scope = scope
        self._known: dict[Node | LocalVariable, Range | None] = {}
        self._depth = 0

    def of(self, node: Node) -> Range | None:
        if node not in self._known and self._depth < _MOST_DEPTH and not node.has_error:
            self._depth += 1
            self._known[node] = self._of_expression(node)
            self._depth -= 1
        return self._known.get(node)

    def of_variable(self, variable: LocalVariable) -> Range | None:
        if variable not in self._known:
            # This is what the variable counts as where it is computed from itself.
            whole = self._known[variable] = Range.of_type(variable.type)
            held = _held(self._given(variable), variable.type)
            # A narrow local that has all the values of its type is a reading, even as an index.
            is_unknown = held and held == whole and (held.bits >= 32 or variable.is_parameter)
            if is_unknown and self.is_a_position(variable):
                held = _held(Range(0, _USUAL_COUNT, 32), variable.type)
            self._known[variable] = held
        return self._known[variable]

    def is_a_position(self, variable: LocalVariable) -> bool:
        """Return whether a variable is an index, a length or a loop's counter."""
        return any(map(is_in_a_position, self._scope.uses(variable)))

    def _of_expression(self, node: Node) -> Range | None:
        scope, operator = self._scope, text_of(node, "operator")
        if node.type == "identifier" and (variable := scope.variable(node)):
            return self.of_variable(variable)
        is_one_word = node.type in ("identifier", "number_literal")
        if is_one_word and (value := scope.constant(node)) is not None:
            return _of_constant(value, node)
        if operator in (*COMPARISONS, "&&", "||", "!"):
            return Range(0, 1, 32)
        match node.type:
            case "parenthesized_expression":
                return self.of(node.named_children[0])
            case "cast_expression":
                return _held(self.of(*fields(node, "value")), scope.type_of(node))
            case "conditional_expression":
                return _union([self.of(n) for n in fields(node, "consequence", "alternative")])
            case "unary_expression":
                start = Range(-1, -1, 32) if operator == "~" else Range(0, 0, 32)
                sign = "+" if operator == "+" else "-"
                return _computed(sign, start, self.of(*fields(node, "argument")))
            case "call_expression" if ABS.fullmatch(text_of(node, "function")):
                inner = _union([self.of(n) for n in node.named_children[-1].named_children])
                size = inner and max(-inner.low, inner.high)
                return inner and Range(0, size or 0, max(inner.bits, 32), inner.is_float)
            case "binary_expression":
                left, right = fields(node, "left", "right")
                found = _computed(operator, self.of(left), self.of(right))
                is_square = operator == "*" and _bare(left) == _bare(right)
                return found._replace(low=0) if found and is_square else found
        return Range.of_type(scope.type_of(node))

    def _given(self, variable: LocalVariable) -> Range | None:
        """Return the range of all that is assigned or added to a variable."""
        scope = self._scope
        if variable.is_parameter or variable.is_static or scope.is_pointed_to(variable):
            return None
        starts, steps = [self.of(variable.value)] if variable.value else [], []
        for write in scope.writes(variable):
            operator, value = text_of(write, "operator"), write.child_by_field_name("right")
            amount = self.of(value) if value else Range(1, 1, 32)
            if operator == "=":
                starts.append(amount)
            elif operator in ("+=", "-=", "++", "--"):
                turns = self._turns(write, variable)
                steps.append((operator[0], _computed("*", amount, Range(0, turns, 32))))
            else:
                return None
        total = _union(starts)
        for operator, step in steps:
            total = _computed(operator, total, step)
        return total

    def _turns(self, write: Node, variable: LocalVariable) -> int:
        """Return how often a statement may run in the life of a variable."""
        loops = [
            loop
            for loop in ancestors(write)
            if loop.type in LOOPS
            and not any(body.start_byte <= variable.start for body in fields(loop, "body"))
        ]
        # A counter that is declared at the top of a function starts again with its own loop.
        own = [loop for loop in loops if any(encloses(n, write) for n in fields(loop, "update"))]
        return math.prod(map(self._bound, own or loops))

    def _bound(self, loop: Node) -> int:
        test = loop.child_by_field_name("condition")
        if test and text_of(test, "operator") in ("<", "<="):
            limit = self._scope.constant(*fields(test, "right"))
            if limit is not None:
                return int(limit) + (text_of(test, "operator") == "<=")
        return _USUAL_COUNT


def is_in_an_index(node: Node) -> bool:
    return any(
        outer.type == "subscript_expression" and not encloses(outer.named_children[0], node)
        for outer in ancestors(node)
    )


def is_in_a_position(node: Node) -> bool:
    """Return whether this is part of an index, or of the test of a `for`."""
    loops = (outer for outer in ancestors(node) if outer.type == "for_statement")
    tests = (test for loop in loops for test in fields(loop, "condition"))
    return is_in_an_index(node) or any(encloses(test, node) for test in tests)


def _of_constant(value: Number, node: Node) -> Range | None:
    if value % 1:
        return None
    bits = 32 if abs(value) <= 2**32 else 64
    if node.type == "number_literal":
        bits = width(CType(literal(text_of(node))[1]))
    return Range(int(value), int(value), bits, isinstance(value, float))


def _bare(node: Node) -> str:
    return text_of(node, "value") if node.type == "cast_expression" else text_of(node)


def _held(given: Range | None, declared: CType) -> Range | None:
    """Return what is left of a range in a variable or a cast of this type."""
    if declared.is_float:
        return given and Range(given.low, given.high, width(declared), is_float=True)
    whole = Range.of_type(declared)
    if whole and given and whole.low <= given.low and given.high <= whole.high:
        return Range(given.low, given.high, whole.bits)
    return whole


def _union(parts: list[Range | None]) -> Range | None:
    known = [part for part in parts if part]
    if not known or len(known) < len(parts):
        return None
    lows, highs, bits, floats = zip(*known, strict=True)
    return Range(min(lows), max(highs), max(bits), any(floats))


def _computed(operator: str, a: Range | None, b: Range | None) -> Range | None:
    if not a or not b:
        return None
    is_float, ends = a.is_float or b.is_float, list(product(a[:2], b[:2]))
    match operator:
        case "+":
            values = [x + y for x, y in ends]
        case "-":
            values = [x - y for x, y in ends]
        case "*":
            values = [x * y for x, y in ends]
        case "/" if not is_float:
            values = [0, *(x // max(b.low, 1) for x in a[:2])]
        case "%":
            values = [-b.high if a.low < 0 else 0, b.high]
        case "<<":
            values = [x << min(max(y, 0), 64) for x, y in ends]
        case ">>":
            values = [x >> max(y, 0) for x, y in ends]
        case "&" if a.low >= 0 or b.low >= 0:
            values = [0, min(side.high for side in (a, b) if side.low >= 0)]
        case "&" | "|" | "^":
            values = [*a[:2], *b[:2]]
        case _:
            return None
    low, high = max(min(values), -(2**64)), min(max(values), 2**64)
    bits = max(side.bits for side in (a, b) if side.is_float == is_float)
    return Range(low, high, max(bits, 32), is_float)
