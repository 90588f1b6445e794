"""Mistakes in the small constant that keeps a logarithm or a division away from zero."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from golden_guard.analysis.mutation.mutant import Swap
from golden_guard.analysis.mutation.scope import FunctionScope, has_effects, unbracketed
from golden_guard.csource.c_constants import literal
from golden_guard.csource.c_syntax import fields, text_of

_LARGEST_FLOOR = 1e-3

_MAXIMUM = re.compile(r"(std::)?(fmaxf?|max|MAX)")
_MATH_HEADER = re.compile(r"<(math\.h|cmath)>")
_STANDARD_FLOORS = re.compile(r"(FLT|DBL)_(EPSILON|MIN)")


def of_expression(node: Node, scope: FunctionScope) -> Iterator[str]:
    text = scope.text(node)
    if node.type == "number_literal" and _is_small(node, scope):
        value, dtype = literal(text)
        suffix = "f" if dtype == "float32" else ""
        yield from (f"{value * factor:.9g}{suffix}".replace("e-0", "e-") for factor in (10, 0.1))
    elif node.type == "identifier" and not scope.variable(node) and _is_small(node, scope):
        yield from (f"({text} * 10)", f"({text} / 10)")
    elif node.type == "binary_expression" and text_of(node, "operator") == "+":
        pair = _floored(fields(node, "left", "right"), scope)
        if pair and _MATH_HEADER.search(scope.source.code):
            name = "fmax" if "double" in scope.text(scope.nodes[0]) else "fmaxf"
            yield "{}({}, {})".format(name, *pair)
        elif pair and not has_effects(node):
            yield "({0} > {1} ? {0} : {1})".format(*pair)
    elif pair := _floored(_operands_of_a_maximum(node), scope):
        yield "({} + {})".format(*pair)


def of_if(node: Node, scope: FunctionScope) -> Iterator[Swap]:
    """Turn `if (x < floor) x = floor;` into an addition."""
    if node.has_error or not text_of(node, "condition"):
        return
    test, action = (unbracketed(part) for part in fields(node, "condition", "consequence"))
    if text_of(test, "operator") not in ("<", "<=") or text_of(node, "alternative"):
        return
    if pair := _floored(fields(test, "left", "right"), scope):
        written = "".join(scope.text(action).strip("{}").split())
        if written == "".join("{}={};".format(*pair).split()):
            yield Swap(node, "{} += {};".format(*pair))


def _operands_of_a_maximum(node: Node) -> list[Node]:
    if node.type == "call_expression" and _MAXIMUM.fullmatch(text_of(node, "function")):
        return node.named_children[-1].named_children
    if node.type == "conditional_expression":
        test = unbracketed(*fields(node, "condition"))
        arms = [unbracketed(arm) for arm in fields(node, "consequence", "alternative")]
        compared = [text_of(unbracketed(side)) for side in fields(test, "left", "right")]
        order = {">": compared, "<": compared[::-1]}.get(text_of(test, "operator").rstrip("="))
        if order == list(map(text_of, arms)):
            return fields(test, "left", "right")
    return []


def _floored(operands: list[Node], scope: FunctionScope) -> tuple[str, str] | None:
    """Return the text of a value and of its floor, if that is what two operands are."""
    for value, floor in (operands, operands[::-1]) if len(operands) == 2 else ():
        if _is_small(floor, scope) and scope.constant(value) is None:
            text = scope.text(value)
            return f"({text})" if value.type == "conditional_expression" else text, scope.text(
                floor
            )
    return None


def _is_small(node: Node, scope: FunctionScope) -> bool:
    variable = scope.variable(node)
    if variable and variable.value and not scope.writes(variable):
        node = variable.value
    if _STANDARD_FLOORS.fullmatch(scope.text(node)):
        return True
    return 0 < (scope.constant(node) or 0) <= _LARGEST_FLOOR * (1 + 1e-6)  # 1e-3f is a little more
