"""Mistakes in operators, casts, indices and calls."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from golden_guard.analysis.mutation.scope import COMPARISONS, FunctionScope
from golden_guard.csource.c_syntax import fields, text_of

OTHER_OPERATORS = {
    **{"+": ["-"], "-": ["+"], "*": ["/", "+"], "/": ["*"], "%": ["/"]},
    **{"<<": [">>"], ">>": ["<<"], "&": ["|"], "|": ["&"], "^": ["|"], "&&": ["||"], "||": ["&&"]},
    **{"<": ["<=", ">"], "<=": ["<", ">"], ">": [">=", "<"], ">=": [">", "<"]},
    **{"==": ["!="], "!=": ["=="], "++": ["--"], "--": ["++"]},
    **{"+=": ["-=", "="], "-=": ["+=", "="], "*=": ["/=", "="], "/=": ["*=", "="]},
    **{"|=": ["&=", "="], "&=": ["|="], "^=": ["|="], "<<=": [">>="], ">>=": ["<<="]},
}
_SIBLING_CALLS = {
    **{"sin": ["cos"], "cos": ["sin"], "tan": ["sin"], "tanh": ["tan"], "atan": ["tan"]},
    **{"asin": ["acos"], "acos": ["asin"], "sinh": ["cosh"], "cosh": ["sinh"]},
    **{"log": ["log10", "log1p"], "log10": ["log"], "log2": ["log"], "log1p": ["log"]},
    **{"exp": ["exp2"], "exp2": ["exp"], "expm1": ["exp"], "fmin": ["fmax"], "fmax": ["fmin"]},
    **{"floor": ["trunc", "round"], "ceil": ["floor"], "trunc": ["floor", "round"]},
    **{"round": ["rint", "trunc"], "rint": ["round", "trunc"], "nearbyint": ["round", "trunc"]},
    **{"lround": ["lrint"], "lrint": ["lround"], "fmod": ["remainder"]},
    **{"min": ["max"], "max": ["min"], "MIN": ["MAX"], "MAX": ["MIN"]},
}
_REMOVABLE_CALLS = re.compile(r"(std::)?(sqrt|f?abs|labs|l?round|l?rint|floor|ceil)f?")
_DISCARDS_THE_VALUE = ("expression_statement", "for_statement", "comma_expression")
_NAMED_CASTS = re.compile(r"static_cast *<[\w :]+>")
_COMMUTATIVE_CALLS = re.compile(r"(std::)?(f?min|f?max|hypot)f?", re.IGNORECASE)


def _binary(node: Node, scope: FunctionScope) -> Iterator[str]:
    operator, (left, right) = text_of(node, "operator"), fields(node, "left", "right")
    a, b = scope.text(left), scope.text(right)
    if scope.type_of(right).axes and operator not in COMPARISONS:
        return
    yield from (f"{a} {other} {b}" for other in OTHER_OPERATORS.get(operator, ()))
    if node.type == "assignment_expression":
        return
    if operator in ("+", "-", "&&", "||", "&", "%") or (operator in "*/" and scope.constant(right)):
        yield a
    if operator in ("&&", "||"):
        yield b
    if operator == ">>" and scope.type_of(left).base.startswith("int"):
        yield f"(({a}) / (1LL << ({b})))"  # which rounds a negative value the other way
    is_a_product = left.type == "binary_expression" and text_of(left, "operator") == "*"
    if operator == "+" and is_a_product and right.type == "identifier":
        row, width = fields(left, "left", "right")
        if scope.type_of(node).is_integer and scope.variable(row) and scope.variable(right):
            yield f"{b} * {scope.text(width)} + {scope.text(row)}"


def _update(node: Node, scope: FunctionScope) -> Iterator[str]:
    operator, name = text_of(node, "operator"), scope.text(*fields(node, "argument"))
    is_before = scope.text(node).startswith(operator)
    yield scope.text(node).replace(operator, OTHER_OPERATORS[operator][0])
    if node.parent and node.parent.type not in _DISCARDS_THE_VALUE:
        yield f"{name}{operator}" if is_before else f"{operator}{name}"


def _unary(node: Node, scope: FunctionScope) -> Iterator[str]:
    if text_of(node, "operator") != "+":
        yield scope.text(*fields(node, "argument"))


def _cast(node: Node, scope: FunctionScope) -> Iterator[str]:
    if scope.type_of(node).is_number:
        yield scope.text(*fields(node, "value"))


def _subscript(node: Node, scope: FunctionScope) -> Iterator[str]:
    (row,) = fields(node, "argument")
    if row.type == "subscript_expression":
        (table,) = fields(row, "argument")
        code = scope.source.code
        first, second = code[table.end_byte : row.end_byte], code[row.end_byte : node.end_byte]
        yield scope.text(table) + second + first


def _call(node: Node, scope: FunctionScope) -> Iterator[str]:
    name, (listed,) = text_of(node, "function"), fields(node, "arguments")
    space, _, bare = name.rpartition("::")
    stem = bare if bare in _SIBLING_CALLS else bare.removesuffix("f")
    for other in _SIBLING_CALLS.get(stem, ()):
        if stem.lower() not in ("min", "max") or space or other in scope.symbols.macros:
            yield name.replace(stem, other) + scope.text(listed)
    arguments = listed.named_children
    if len(arguments) == 1 and (_REMOVABLE_CALLS.fullmatch(name) or _NAMED_CASTS.fullmatch(name)):
        yield scope.text(listed)
    if stem.lower().removeprefix("f") in ("min", "max") and len(arguments) == 2:
        limits = [argument for argument in arguments if scope.constant(argument) is not None]
        # A clamp that is left out.
        yield from (f"({scope.text(a)})" for a in arguments if limits and a not in limits)
    if _COMMUTATIVE_CALLS.fullmatch(name):
        return
    texts = list(map(scope.text, arguments))
    types = [scope.type_of(argument) for argument in arguments]
    for n in range(len(arguments) - 1):
        if types[n] == types[n + 1] and types[n].base != "?":
            yield f"{name}({', '.join([*texts[:n], texts[n + 1], texts[n], *texts[n + 2 :]])})"


def _conditional(node: Node, scope: FunctionScope) -> Iterator[str]:
    if text_of(node, "consequence"):
        yield from map(scope.text, fields(node, "consequence", "alternative"))


# By the type of a node: the function that yields the texts to replace it with.
MUTATORS = {
    "binary_expression": _binary,
    "assignment_expression": _binary,
    "update_expression": _update,
    "unary_expression": _unary,
    "cast_expression": _cast,
    "subscript_expression": _subscript,
    "call_expression": _call,
    "conditional_expression": _conditional,
}
