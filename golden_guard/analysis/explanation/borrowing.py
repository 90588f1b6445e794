"""Repairs that are too many to try on every line: another operand, or one with a step more."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from golden_guard.analysis.mutation.mutant import Swap
from golden_guard.analysis.mutation.scope import FunctionScope, is_written
from golden_guard.csource.c_syntax import ancestors, has_specifier, text_of, walk

MOST_OPERANDS = 12  # that are tried in place of one

_NAMED = ("identifier", "subscript_expression", "field_expression")
_OPERANDS = (*_NAMED, "number_literal", "call_expression")


class Borrowing:
    def of_expression(self, node: Node, scope: FunctionScope) -> Iterator[str]:
        if is_written(node):
            return
        if node.type == "unary_expression" and _is_a_number(node, scope):
            yield from _others(node, scope)
        if node.type == "identifier" and scope.type_of(node).axes:
            yield from _other_arrays(node, scope)
        if node.type in _OPERANDS and _is_a_number(node, scope):
            yield from _others(node, scope)
            if scope.constant(node) is None and not _is_an_index(node):
                text = scope.text(node)
                yield f"(-{text})"
                yield f"{'abs' if scope.type_of(node).is_integer else 'fabsf'}({text})"
                yield f"({text} * {text})"

    def of_declaration(self, node: Node, scope: FunctionScope) -> Iterator[Swap]:
        return iter(())


def _others(node: Node, scope: FunctionScope) -> list[str]:
    """Return the function's other operands: first those that nothing reads, then the nearest."""
    if any(has_specifier(outer, "static", "constexpr") for outer in _declarations_around(node)):
        return []
    found: dict[str, tuple[bool, int]] = {}
    for other in (each for each in scope.nodes if each.type in _NAMED):
        fits = scope.type_of(other).is_integer or not _is_an_index(node)
        is_inside = node.start_byte <= other.start_byte < node.end_byte
        if fits and not is_inside and _is_a_number(other, scope) and _is_usable(other, node, scope):
            rank = _is_read(other, scope), abs(other.start_byte - node.start_byte)
            found[scope.text(other)] = min(rank, found.get(scope.text(other), rank))
    found.pop(scope.text(node), None)
    return sorted(found, key=lambda text: found[text])[:MOST_OPERANDS]


def _other_arrays(node: Node, scope: FunctionScope) -> list[str]:
    """Return the function's arrays of as many axes, where an item of this one is only read."""
    item, axes = node.parent, scope.type_of(node).axes
    if not item or item.type != "subscript_expression" or is_written(item):
        return []
    arrays = (n for n in scope.nodes if n.type == "identifier" and scope.type_of(n).axes == axes)
    names = dict.fromkeys(scope.text(n) for n in arrays if _is_usable(n, node, scope))
    return list(names)[:MOST_OPERANDS]


def _is_a_number(node: Node, scope: FunctionScope) -> bool:
    is_a_callee = node.parent and node.parent.child_by_field_name("function") == node
    is_a_member = scope.symbols.members.get(scope.text(node))  # as a method names it
    return not is_a_callee and (is_a_member or scope.type_of(node)).is_number


def _is_an_index(node: Node) -> bool:
    """Tell whether only an integer can stand here."""
    for outer in ancestors(node):
        if outer.type.startswith("subscript") or text_of(outer, "operator") in (
            "%",
            "<<",
            ">>",
            "&",
        ):
            return True
        if outer.type not in ("binary_expression", "parenthesized_expression"):
            break
    return False


def _is_usable(other: Node, at: Node, scope: FunctionScope) -> bool:
    """Tell whether all of an operand's variables have a value there, and it has no effects."""
    for part in walk(other):
        variable = scope.variable(part) if part.type == "identifier" else None
        if variable and not variable.ready <= at.start_byte < variable.end:
            return False
        if part.type in ("update_expression", "call_expression", "assignment_expression"):
            return False
    return True


def _is_read(node: Node, scope: FunctionScope) -> bool:
    variable = scope.variable(node) if node.type == "identifier" else None
    return not variable or not all(map(is_written, scope.uses(variable)))


def _declarations_around(node: Node) -> Iterator[Node]:
    return (outer for outer in ancestors(node) if outer.type == "declaration")
