"""Mistakes in statements and declarations."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from golden_guard.analysis.mutation.mutant import Swap
from golden_guard.analysis.mutation.scope import LOOPS, FunctionScope, is_static
from golden_guard.analysis.mutation.symbols import is_const
from golden_guard.csource.c_syntax import ancestors, fields, name_in, text_of, walk

DELETED = ";"
ELSE_BREAK = " else break; }"

_NARROWER = {
    "float64": ["float"],
    "int64": ["int"],
    "uint64": ["unsigned"],
    "int32": ["short", "unsigned"],
    "uint32": ["unsigned short", "int"],
    "int16": ["signed char"],
    "uint16": ["unsigned char"],
}


def of_statement(node: Node) -> Iterator[Swap]:
    if node.type in ("expression_statement", "break_statement", "continue_statement"):
        yield Swap(node, DELETED)
    if node.type == "return_statement" and _is_early(node):
        yield Swap(node, DELETED)
    if node.type == "continue_statement":
        yield Swap(node, "break;")
    if node.type == "break_statement" and _innermost(node, (*LOOPS, "switch_statement")) in LOOPS:
        yield Swap(node, "continue;")


def of_if(node: Node, scope: FunctionScope) -> Iterator[Swap]:
    """Make a loop that skips some values end at the first of them."""
    block = node.parent if node.parent and node.parent.type == "compound_statement" else node
    is_last = block is node or block.named_children[-1] == node
    if is_last and block.parent and block.parent.type in LOOPS and not text_of(node, "alternative"):
        yield Swap(node, f"{{ {scope.text(node)}{ELSE_BREAK}")


def of_declaration(node: Node, scope: FunctionScope) -> Iterator[Swap]:
    declarators, named = node.children_by_field_name("declarator"), node.child_by_field_name("type")
    if not named or is_static(node) or (node.parent and node.parent.type in LOOPS):
        return
    types = {scope.symbols.declared(node, declarator) for declarator in declarators}
    if len(types) == 1 and next(iter(types)).is_number and _may_overflow(declarators, scope):
        yield from (Swap(named, other) for other in _NARROWER.get(types.pop().base, ()))
    values = [value for declarator in declarators for value in fields(declarator, "value")]
    if values and not is_const(node) and all(_is_constant(value, scope) for value in values):
        yield Swap(named, f"static {scope.text(named)}")


def _may_overflow(declarators: list[Node], scope: FunctionScope) -> bool:
    """Return whether a variable holds a sum or a product, and nothing points to it."""
    names, whole = list(map(name_in, declarators)), scope.text(scope.nodes[0])
    if any(re.search(rf"[(,=] *& *{name}\b", whole) for name in names):
        return False
    is_product = any(re.search(r"\*|<<", text_of(d, "value")) for d in declarators)
    return is_product or any(map(scope.accumulates, names))


def _is_constant(value: Node, scope: FunctionScope) -> bool:
    if value.type == "initializer_list":
        return all(_is_constant(item, scope) for item in value.named_children)
    is_named = any(n.type == "identifier" and scope.text(n).islower() for n in walk(value))
    return not is_named and scope.constant(value) is not None


def _is_early(node: Node) -> bool:
    """Return whether this return can be deleted: without the last, the result is undefined."""
    is_in_an_if = (
        _innermost(node, ("if_statement", "else_clause", "case_statement")) == "if_statement"
    )
    return is_in_an_if and any(
        outer.parent and outer.parent.type == "compound_statement" and outer.next_named_sibling
        for outer in (node, *ancestors(node))
    )


def _innermost(node: Node, types: tuple[str, ...]) -> str | None:
    return next((outer.type for outer in ancestors(node) if outer.type in types), None)
