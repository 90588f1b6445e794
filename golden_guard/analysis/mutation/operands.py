"""Mistakes in numbers, in the uses of constants, and in which variable is meant."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from golden_guard.analysis.mutation.scope import COMPARISONS, FunctionScope, is_written
from golden_guard.csource.c_constants import Number, literal
from golden_guard.csource.c_syntax import text_of

MOST_SIBLINGS = 2

_NEEDS_NO_BRACKETS = (
    *("subscript_expression", "subscript_argument_list", "init_declarator"),
    *("parenthesized_expression", "condition_clause", "argument_list", "return_statement"),
)


def of_number(node: Node, scope: FunctionScope) -> Iterator[str]:
    text = scope.text(node)
    if scope.constant(node) is None:
        return
    value, dtype = literal(text)  # as it is written, so that 0.1f becomes a short 0.11f
    if isinstance(value, int):
        suffix = text[len(text.rstrip("uUlL")) :]
        steps = [value + 1, value - 1] if value or not suffix else [1]
        yield from (_signed(f"{step}{suffix}", node) for step in steps)
        return
    suffix = "f" if dtype == "float32" else ""
    yield _signed(f"{float(f'{_nearby(value):.9g}')!r}{suffix}", node)
    if value and not _divides(node):
        yield f"0.0{suffix}"
    if value % 1 == 0 and _divides(node):
        yield _signed(str(int(value)), node)  # which makes it a division of integers


def _nearby(value: Number) -> Number:
    """Return 32767 for 32768, and else a number that is well past any rounding."""
    if value == 0:
        return 1.0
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
        if variable.type.is_number or variable.type.axes:
            yield from scope.siblings(node)[: 1 if is_written(node) else MOST_SIBLINGS]
        if variable.type.is_number and not is_written(node):
            yield from _for_a_variable(node, scope, variable.type.is_integer)
    elif (value := scope.constant(node)) is not None:
        if float(value).is_integer():
            yield from _one_off(name, node)
        else:
            yield _bracketed(f"{name} * 1.1f", node)
        yield from _sibling_constants(name, scope)


def _for_a_variable(node: Node, scope: FunctionScope, is_integer: bool) -> Iterator[str]:
    if _counts_its_loop(node):
        return
    if not is_integer:
        yield "1" if text_of(node.parent, "operator") in ("*", "/") else "0"
        return
    yield from _one_off(scope.text(node), node)
    if node.parent and node.parent.type.startswith("subscript"):
        yield "0"
    else:  # an array's capacity in place of a count
        yield from scope.lengths[:MOST_SIBLINGS]


def _counts_its_loop(node: Node) -> bool:
    """Return whether this is the i of `i < n`, whose mistakes are those of n."""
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
    """Return the function's constants that share a word with this one, but not its value."""
    own, value = set(name.split("_")), scope.symbols.constant(name)
    names = dict.fromkeys(scope.text(n) for n in scope.nodes if n.type == "identifier")
    others = {n: scope.symbols.constant(n) for n in names if re.fullmatch(r"[A-Z]\w*", n)}
    alike = [n for n, v in others.items() if type(v) is type(value) and v != value]
    return [other for other in alike if own & set(other.split("_"))][:MOST_SIBLINGS]


def _member(node: Node, scope: FunctionScope) -> Iterator[str]:
    name = text_of(node, "field")
    siblings, declared = (
        scope.symbols.member_siblings.get(name, []),
        scope.symbols.members.get(name),
    )
    if len(siblings) > 1 and declared and (declared.is_number or declared.axes):
        # Members tend to come in pairs, such as x1 and x2.
        at = siblings.index(name)
        partner = siblings[at - 1 if at % 2 else (at + 1) % len(siblings)]
        yield scope.text(node).removesuffix(name) + partner


MUTATORS = {"number_literal": of_number, "identifier": _name, "field_expression": _member}
