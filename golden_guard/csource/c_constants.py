"""The value of a constant expression in C, as far as lengths and sentinels need it."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable
from typing import Any

Number = int | float
Lookup = Callable[[str], Number | None]

_CAST = re.compile(
    r"\(\s*(?:const |unsigned |signed )*(?:\w+_t|int|long|short|unsigned|float|double)\s*\)"
)
_SUFFIX = re.compile(
    r"\b(0[xX][0-9a-fA-F]+?|\d[\d.]*(?:[eE][-+]?\d+)?)(?:[uUlL]+|(?<=[\d.])[fF])\b"
)
_OPERATORS: dict[type[ast.operator], Callable[[Any, Any], Number]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Mod: operator.mod,
    ast.RShift: operator.rshift,
    ast.LShift: lambda a, b: a << min(b, 64),
    ast.Div: lambda a, b: int(a / b) if type(a) is type(b) is int else a / b,
}
_LIMITS = {
    f"{name}{bits}_{end}": value
    for bits in (8, 16, 32, 64)
    for name, end, value in (
        ("INT", "MIN", -(2 ** (bits - 1))),
        ("INT", "MAX", 2 ** (bits - 1) - 1),
        ("UINT", "MAX", 2**bits - 1),
    )
}


def evaluate(expression: str, lookup: Lookup) -> Number | None:
    text = _SUFFIX.sub(
        lambda m: m[0] if re.fullmatch(r"0[xX][\da-fA-F]+", m[0]) else m[1],
        _CAST.sub("", expression),
    )
    try:
        return _value(ast.parse(" ".join(text.split()), mode="eval").body, lookup)
    except (SyntaxError, ValueError, TypeError, ArithmeticError, RecursionError, MemoryError):
        return None


def _value(node: ast.expr, lookup: Lookup) -> Number:
    match node:
        case ast.Constant(value=int(value) | float(value)):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand, lookup)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(left, lookup), _value(right, lookup))
        case ast.Name(id=name) if (found := _LIMITS.get(name, lookup(name))) is not None:
            return found
    raise ValueError
