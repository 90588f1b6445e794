"""Mistakes in numbers, in the uses of constants, and in which variable is meant."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from golden_guard.analysis.mutation.mutant import Swap
from golden_guard.analysis.mutation.scope import COMPARISONS, FunctionScope, is_written
from golden_guard.csource.c_constants import Number
from golden_guard.csource.c_syntax import text_of

MOST_SIBLINGS = 2

_NEEDS_NO_BRACKETS = (
    *("subscript_expression", "subscript_argument_list", "init_declarator"),
    *("parenthesized_expression", "condition_clause", "argument_list", "return_statement"),
)


def swaps(node: Node, scope: FunctionScope) -> Iterator[Swap]:
    mutate = _BY_TYPE.get(node.type)
    return (Swap(node, text) for text in (mutate(node, scope) if mutate else ()))


def _number(node: Node, scope: FunctionScope) -> Iterator[str]:
    text, value = scope.text(node), scope.constant(node)
    if type(value) is int:
        suffix = text[len(text.rstrip("uUlL")) :]
        steps = [value + 1, value - 1] if value or not suffix else [1]
        yield from (_signed(f"{step}{suffix}", node) for step in steps)
    elif value is not None:
        suffix = "f" * (text[-1] in "fF")
        others = [1.0] if value == 0 else [_nearby(value), 0.0][: 1 + (not _divides(node))]
        yield from (_signed(f"{float(f'{other:.9g}')!r}{suffix}", node) for other in others)
        if value % 1 == 0 and _divides(node):
            yield _signed(str(int(value)), node)  # which makes it a division of integers


def _nearby(value: Number) -> Number:
    """32767 for 32768, and else a slip that is well past any rounding."""
    return value - 1 if abs(value) >= 2 and float(value).is_integer() else value * 1.1


def _divides(node: Node) -> bool:
    parent = node.parent
    is_right = parent and parent.child_by_field_name("right") == node
    return bool(is_right and text_of(parent, "operator") in ("/", "/="))


def _signed(text: str, node: Node) -> str:
    is_after_a_sign = node.parent and node.parent.type == "unary_expression"
    return f"({text})" if text[0] == "-" and is_after_a_sign else text


def _name(node: Node, scope: FunctionScope) -> Iterator[str]:
    name = scope.text(node)
    if variable := scope.variable(node):
        if variable.type.is_number or variable.type.depth:
            yield from scope.siblings(node)[: 1 if is_written(node) else MOST_SIBLINGS]
        if variable.type.is_number and not is_written(node):
            yield from _for_a_variable(node, scope, variable.type.is_whole)
    elif (value := scope.constant(node)) is not None:
        if float(value).is_integer():
            yield from _one_off(name, node)
        else:
            yield _bracketed(f"{name} * 1.1f", node)
        yield from _sibling_constants(name, scope)


def _for_a_variable(node: Node, scope: FunctionScope, is_whole: bool) -> Iterator[str]:
    if _counts_its_loop(node):
        return
    if not is_whole:
        yield "1" if text_of(node.parent, "operator") in ("*", "/") else "0"
        return
    yield from _one_off(scope.text(node), node)
    if node.parent and node.parent.type.startswith("subscript"):
        yield "0"
    else:  # the room that there is, for how much of it is used
        yield from scope.lengths[:MOST_SIBLINGS]


def _counts_its_loop(node: Node) -> bool:
    """The i of `i < n`, whose mistakes are those of n."""
    test = node.parent
    is_first = test and test.child_by_field_name("left") == node
    return bool(test and is_first and test.parent and test.parent.type == "for_statement")


def _one_off(name: str, node: Node) -> Iterator[str]:
    return (_bracketed(f"{name} {sign} 1", node) for sign in "+-")


def _bracketed(text: str, node: Node) -> str:
    parent = node.parent
    is_alone = parent and (
        parent.type in _NEEDS_NO_BRACKETS or text_of(parent, "operator") in (*COMPARISONS, "=")
    )
    return text if is_alone else f"({text})"


def _sibling_constants(name: str, scope: FunctionScope) -> list[str]:
    """Those in the same function that have a word in common with it, and another value."""
    own, value = set(name.split("_")), scope.symbols.constant(name)
    names = dict.fromkeys(scope.text(n) for n in scope.nodes if n.type == "identifier")
    others = {n: scope.symbols.constant(n) for n in names if re.fullmatch(r"[A-Z]\w*", n)}
    alike = [n for n, v in others.items() if type(v) is type(value) and v != value]
    return [other for other in alike if own & set(other.split("_"))][:MOST_SIBLINGS]


def _member(node: Node, scope: FunctionScope) -> Iterator[str]:
    name = text_of(node, "field")
    fellows, declared = scope.symbols.fellows.get(name, []), scope.symbols.members.get(name)
    if len(fellows) > 1 and declared and (declared.is_number or declared.depth):
        at = fellows.index(name)
        yield (
            scope.text(node).removesuffix(name)
            + fellows[at - 1 if at % 2 else (at + 1) % len(fellows)]
        )


_BY_TYPE = {"number_literal": _number, "identifier": _name, "field_expression": _member}
