"""A mutant's change in a few words of C, which do not depend on its line's number or layout."""

from __future__ import annotations

from tree_sitter import Node

from golden_guard.analysis.mutation.source import SourceFile, readable
from golden_guard.analysis.mutation.statements import DELETED, ELSE_BREAK

LONGEST = 64  # of each side
_AROUND = 12  # what is kept of an unchanged end, where a side is longer

_LEAVES = ("identifier", "number_literal", "field_expression")
_WHOLES = ("subscript_expression", "init_declarator")
_LISTS = ("argument_list", "subscript_argument_list", "parenthesized_expression")


def change(node: Node, text: str, source: SourceFile) -> str:
    if text == DELETED:
        return f"{_ends(readable(source.text(node)))} => (nothing)"
    if text.endswith(ELSE_BREAK):
        test = node.child_by_field_name("condition") or node
        head = _ends(readable(source.code[node.start_byte : test.end_byte]))
        return f"{head} ... => {head} ... else break;"
    context = _context(node)
    before = source.code[context.start_byte : node.start_byte]
    after = source.code[node.end_byte : context.end_byte]
    old, new = readable(source.text(context)), readable(before + text + after)
    return " => ".join(_differing(old, new) if max(len(old), len(new)) > LONGEST else (old, new))


def _context(node: Node) -> Node:
    """Return enough of the code around a name to tell it from other uses on its line."""
    parent = node.parent
    declarations = ("declaration", "init_declarator")
    if not parent or (node.type not in _LEAVES and parent.type not in declarations):
        return node
    while parent.type in _LISTS and parent.parent and parent.parent.type.endswith("_expression"):
        parent = parent.parent
    while parent.type.startswith("subscript") and parent.parent and parent.parent.type in _WHOLES:
        parent = parent.parent
    is_alone = parent.type.endswith(("_statement", "_clause")) or parent.type in _LISTS
    return node if is_alone else parent


def _differing(old: str, new: str) -> tuple[str, str]:
    """Return both texts with most of their common start and common end cut off."""
    shortest = min(len(old), len(new))
    start = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    end = next((n for n in range(shortest - start) if old[-1 - n] != new[-1 - n]), shortest - start)
    start, end = (0 if n < 2 * _AROUND else n - _AROUND for n in (start, end))
    head, tail = "..." if start else "", "..." if end else ""
    old, new = (_ends(head + text[start : len(text) - end] + tail) for text in (old, new))
    return old, new


def _ends(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[: LONGEST // 2]}...{text[-LONGEST // 2 :]}"
