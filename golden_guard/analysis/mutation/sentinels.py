"""Mistakes in a test for one special value."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from golden_guard.analysis.mutation.ranges import Ranges
from golden_guard.analysis.mutation.scope import FunctionScope, has_effects, unbracketed
from golden_guard.csource.c_syntax import fields, text_of

_OPPOSITE_RAILS = {
    rail: opposite
    for top in (2**7 - 1, 2**15 - 1, 2**23 - 1, 2**31 - 1)
    for rail, opposite in [(-top - 1, top), (-top, top), (top, -top - 1), (2 * top + 1, 0)]
}


def of_expression(node: Node, scope: FunctionScope, ranges: Ranges) -> Iterator[str]:
    """Make a test for a constant take its neighbour too, or the opposite rail."""
    operator = text_of(node, "operator")
    if operator not in ("==", "!=") or has_effects(node):
        return
    tested, special = fields(node, "left", "right")
    if scope.constant(special) is None:
        tested, special = special, tested
    value, held = scope.constant(special), ranges.of(tested)
    if value is None or value % 1 or not held or held.high - held.low < 2:
        return
    if text_of(unbracketed(tested), "operator") == "&":
        return  # a test of a flag, which has no neighbour
    is_a_length = scope.text(special) in scope.symbols.lengths
    is_top = is_a_length or value >= held.high or (value > 0 and value in _OPPOSITE_RAILS)
    step = -1 if is_top else 1
    is_named = special.type == "identifier"
    others = [
        f"{scope.text(special)} {'-' if is_top else '+'} 1" if is_named else int(value) + step
    ]
    opposite = _OPPOSITE_RAILS.get(int(value))
    if opposite is not None and held.low <= opposite <= held.high:
        others.append(opposite)
    joint = "||" if operator == "==" else "&&"
    for other in others:
        text = f"{scope.text(node)} {joint} {scope.text(tested)} {operator} {other}"
        yield f"({text})" if node.parent and node.parent.type == "binary_expression" else text
