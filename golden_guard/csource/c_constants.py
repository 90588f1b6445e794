"""Evaluates constant expressions by C's rules, with the type widths of a 64-bit PC.

Signed overflow wraps, as it does when a compiler folds it. A macro counts as if it were in
brackets. `sizeof`, calls and macros with parameters have no value here.
"""

from __future__ import annotations

import ctypes
import math
import operator
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from tree_sitter import Node

from golden_guard.csource.c_syntax import fields, parse, text_of, without_comments
from golden_guard.csource.c_text import is_name
from golden_guard.csource.c_types import TypeResolver

Number = int | float

# Of operators, brackets and names together. It also ends a definition that refers to itself.
MAX_DEPTH = 100

_INTEGER = re.compile(r"(0x[\da-f]+|0b[01]+|\d+)(u?l{0,2}|l{1,2}u)")
_BRACKETED_WORDS = re.compile(r"\(([\w\s:]+)\)")
# The usual arithmetic conversions give the later of two. Narrower types are promoted to the first.
_RANKS = ("int32", "uint32", "int64", "uint64", "float32", "float64")
_COMPARISONS = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"==": operator.eq, "!=": operator.ne},
}
_ARITHMETIC: dict[str, Callable[[Any, Any], Number]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul},
    **{"&": operator.and_, "|": operator.or_, "^": operator.xor},
    **{"<<": operator.lshift, ">>": operator.rshift},
    "/": lambda a, b: a / b if isinstance(a, float) else _quotient(a, b),
    "%": lambda a, b: a - _quotient(a, b) * b,
}
_UNARY: dict[str, Callable[[Any], Number]] = {
    "+": operator.pos,
    "-": operator.neg,
    "~": operator.inv,
}
_PREDEFINED = {
    **{f"INT{bits}_MIN": f"-INT{bits}_MAX - 1" for bits in (8, 16, 32, 64)},
    **{f"INT{bits}_MAX": hex(2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64)},
    **{f"UINT{bits}_MAX": hex(2**bits - 1) for bits in (8, 16, 32, 64)},
    **{"M_PI": str(math.pi), "PI": "M_PI", "M_SQRT2": str(2**0.5), "M_LN10": str(math.log(10))},
}


class _Value(NamedTuple):
    # None where C leaves it undefined. The unused arm of `?:` may be so, and its type still counts.
    number: Number | None
    dtype: str


class Evaluator:
    def __init__(self, definitions: Mapping[str, str], types: TypeResolver) -> None:
        """`definitions` gives the expression that each name stands for."""
        self._definitions, self._types = definitions, types
        self._values: dict[str, _Value] = {}

    def value(self, expression: str) -> Number | None:
        """Return the expression's value, or None if it is not constant or C leaves it undefined."""
        with suppress(ValueError, TypeError, ArithmeticError):
            return self._of_text(expression, 0).number
        return None

    def _of_text(self, expression: str, depth: int) -> _Value:
        code = _BRACKETED_WORDS.sub(self._disambiguated, without_comments(expression))
        root = parse(f"int x = {code};".encode(), is_cxx=False)
        if root.has_error or len(root.children) != 1 or len(root.children[0].named_children) != 2:
            raise ValueError("not one expression")
        (value,) = fields(root.children[0].named_children[1], "value")
        return self._of_node(value, depth)

    def _disambiguated(self, match: re.Match[str]) -> str:
        """The grammar cannot tell whether `(a) - 1` is a cast, so leave it only built-in types."""
        named = self._types.named(match[1])
        if named.is_number or named.base == "bool":
            spellings = {"float32": "float", "float64": "double", "bool": "bool"}
            return f"({spellings.get(named.base, f'{named.base}_t')})"
        return f" {match[1]} " if is_name(match[1].strip()) else match[0]

    def _of_node(self, node: Node, depth: int) -> _Value:
        if depth > MAX_DEPTH:
            raise ValueError("nested too deeply")

        def part(field: str) -> _Value:
            (child,) = fields(node, field)
            return self._of_node(child, depth + 1)

        symbol = text_of(node, "operator")
        match node.type:
            case "number_literal":
                return _converted(*literal(text_of(node)))
            case "char_literal":
                return _character(text_of(node))
            case "identifier" | "true" | "false":  # the grammar takes TRUE for a keyword
                return self._of_name(text_of(node), depth + 1)
            case "parenthesized_expression":
                return self._of_node(node.named_children[0], depth + 1)
            case "cast_expression":
                target = TypeResolver().named(text_of(node, "type"))
                if target.is_number or target.base == "bool":
                    return _converted(part("value").number, target.base)
            case "unary_expression" if symbol == "!":
                return _binary("==", part("argument"), _Value(0, "int32"))
            case "unary_expression":
                number, dtype = part("argument")
                return _converted(
                    None if number is None else _UNARY[symbol](number), _common(dtype)
                )
            case "binary_expression" if symbol in ("&&", "||"):
                left = _converted(part("left").number, "bool")
                needs_right = left.number == (1 if symbol == "&&" else 0)
                return _converted(part("right").number, "bool") if needs_right else left
            case "binary_expression":
                return _binary(symbol, part("left"), part("right"))
            case "conditional_expression":
                test, yes, no = part("condition").number, part("consequence"), part("alternative")
                chosen = yes.number if test else no.number
                return _converted(None if test is None else chosen, _common(yes.dtype, no.dtype))
        raise ValueError("not constant")

    def _of_name(self, name: str, depth: int) -> _Value:
        if name not in self._values:
            expression = self._definitions.get(name, _PREDEFINED.get(name))
            if not expression or expression.startswith("{"):
                raise ValueError("not a number")
            self._values[name] = self._of_text(expression, depth)
        return self._values[name]


def literal(text: str) -> tuple[Number, str]:
    """Return a number as it is written, before any rounding, and its dtype. Raise ValueError."""
    sign = -1 if text.startswith("-") else 1  # the grammar takes a sign for part of the number
    text = text.lstrip("+-").lower().replace("'", "")
    integer = _INTEGER.fullmatch(text)
    if not integer:
        digits = text[:-1] if text.endswith(("f", "l")) else text
        real = float.fromhex(digits) if digits.startswith("0x") else float(digits)
        return sign * real, "float32" if text.endswith("f") else "float64"
    digits, suffix = integer.groups()
    number = int(digits, 8 if re.match(r"0\d", digits) else 0)
    dtypes = ["int64", "uint64"] if "l" in suffix else ["int32", "uint32", "int64", "uint64"]
    if "u" in suffix:
        dtypes = [dtype for dtype in dtypes if dtype.startswith("u")]
    elif not digits.startswith("0"):
        dtypes = [dtype for dtype in dtypes if dtype != "uint32"]
    for dtype in dtypes:
        if _converted(number, dtype).number == number:
            return sign * number, dtype
    raise ValueError("too large for any type")


def _character(text: str) -> _Value:
    if not re.fullmatch(
        r"""'([ -~]|\\([abfnrtv\\'"?]|[0-3]?[0-7]{1,2}|x[\da-fA-F]{1,2}))'""", text
    ):
        raise ValueError("not one plain character")
    body = text[1:-1].replace("\\?", "?")
    code = (
        int(body[2:], 16) if body.startswith("\\x") else ord(body.encode().decode("unicode_escape"))
    )
    return _converted(code, "int8")


def _binary(symbol: str, left: _Value, right: _Value) -> _Value:
    is_shift = symbol in ("<<", ">>")
    dtype = _common(left.dtype) if is_shift else _common(left.dtype, right.dtype)
    a = _converted(left.number, dtype).number
    b = right.number if is_shift else _converted(right.number, dtype).number
    if symbol in _COMPARISONS:
        return _converted(None if a is None or b is None else _COMPARISONS[symbol](a, b), "bool")
    if a is None or b is None or (symbol in ("/", "%") and b == 0):
        return _Value(None, dtype)
    if is_shift and not 0 <= b < _bits(dtype):
        return _Value(None, dtype)
    return _converted(_ARITHMETIC[symbol](a, b), dtype)


def _quotient(a: int, b: int) -> int:
    """Divide towards zero, where Python rounds down. Raise TypeError for floats."""
    magnitude = operator.index(abs(a) // abs(b))
    return magnitude if (a < 0) == (b < 0) else -magnitude


def _common(*dtypes: str) -> str:
    return max((dtype for dtype in dtypes if dtype in _RANKS), key=_RANKS.index, default="int32")


def _bits(dtype: str) -> int:
    return int(re.sub(r"\D", "", dtype))


def _converted(number: Number | None, dtype: str) -> _Value:
    if dtype == "bool":
        return _Value(None if number is None else int(number != 0), "int32")
    if number is None:
        return _Value(None, dtype)
    if dtype in ("float32", "float64"):
        real = ctypes.c_float(number).value if dtype == "float32" else float(number)
        return _Value(real if math.isfinite(real) else None, dtype)
    span = 2 ** _bits(dtype)
    low = 0 if dtype.startswith("u") else -span // 2
    wrapped = (int(number) - low) % span + low
    # An integer that does not fit wraps, but a float that does not fit is undefined.
    return _Value(None if isinstance(number, float) and wrapped != int(number) else wrapped, dtype)
