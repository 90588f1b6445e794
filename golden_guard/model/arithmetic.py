"""Whole-number arithmetic as Python writes it, which is read without running it.

A formula is such arithmetic on sizes, as the length of an output's axis.
"""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from golden_guard.model.dtypes import InvalidValueError
from golden_guard.support import words

Interval = tuple[int, int]  # the lowest and the highest value

MAX_FORMULA = 200  # characters, which keeps the nesting and the numbers small

_OPERATORS: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
}


def integer(node: ast.expr, names: Mapping[str, Any]) -> int:
    """Return an expression's value, or raise SyntaxError if it is no whole-number arithmetic."""
    match node:
        case ast.Constant(value=int(value)) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -integer(operand, names)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](integer(left, names), integer(right, names))
        case ast.Name(id=name):
            whole = {key: value for key, value in names.items() if type(value) is int}
            if name not in whole:
                guess = words.suggest(name, whole)
                fact = f'"{name}" is not a size or a whole-number constant.{guess}'
                raise InvalidValueError(fact)
            return whole[name]
    raise SyntaxError


def resolved(text: str, sizes: frozenset[str], constants: Mapping[str, Any]) -> int | str:
    """Return a formula in one spelling and with numbers for its constants, or else its value."""

    def substituted(node: ast.expr) -> ast.expr:
        match node:
            case ast.Name(id=name) if name in sizes:
                return node
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return ast.UnaryOp(node.op, substituted(operand))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return ast.BinOp(substituted(left), op, substituted(right))
        # The sizes are there only to be suggested for a misspelt name.
        return ast.Constant(integer(node, {**constants, **dict.fromkeys(sizes, 1)}))

    try:
        formula = ast.unparse(substituted(_parsed(text)))
    except SyntaxError:
        raise _not_a_formula(text) from None
    return formula if names_in(formula) else value_of(formula, {})


def names_in(formula: str) -> set[str]:
    return {node.id for node in ast.walk(_parsed(formula)) if isinstance(node, ast.Name)}


def value_of(formula: str, sizes: Mapping[str, int]) -> int:
    """Return the length that a formula gives, which is 0 if it is negative or divides by 0."""
    try:
        return max(0, integer(_parsed(formula), sizes))
    except ZeroDivisionError:
        return 0
    except SyntaxError:
        raise _not_a_formula(formula) from None


def upper_bound(formula: str, sizes: Mapping[str, Interval]) -> int:
    """Return a length that a formula cannot pass while each size is within its interval."""
    return max(0, _interval(_parsed(formula), sizes)[1])


def _interval(node: ast.expr, sizes: Mapping[str, Interval]) -> Interval:
    match node:
        case ast.Name(id=name):
            return sizes[name]
        case ast.UnaryOp(operand=operand):
            low, high = _interval(operand, sizes)
            return -high, -low
        case ast.BinOp(left=left, op=op, right=right):
            low, high = _interval(right, sizes)
            rights = {low, high}
            if isinstance(op, ast.FloorDiv):  # a quotient is at its largest next to 0
                rights = {n for n in (low, high, -1, 1) if n and low <= n <= high}
            ends = [_OPERATORS[type(op)](a, b) for a in _interval(left, sizes) for b in rights]
            return min(ends, default=0), max(ends, default=0)
    return integer(node, {}), integer(node, {})


@lru_cache(maxsize=256)
def _parsed(text: str) -> ast.expr:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise _not_a_formula(text) from None


def _not_a_formula(text: str) -> InvalidValueError:
    return InvalidValueError(
        f'"{text[:80]}" is not whole-number arithmetic. '
        'Use +, -, *, // and brackets, as in "(n - 400) // 160 + 1".'
    )
