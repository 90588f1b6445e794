"""Mistakes in what a running minimum, a running maximum or a filter's state starts from."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from golden_guard.analysis.mutation.mutant import Swap
from golden_guard.analysis.mutation.ranges import is_in_an_index
from golden_guard.analysis.mutation.scope import LOOPS, FunctionScope, LocalVariable, encloses
from golden_guard.csource.c_syntax import ancestors, fields, text_of, walk


def of_start(target: Node, value: Node, scope: FunctionScope) -> Iterator[Swap]:
    """Seed the variable `target` with 0 or the first element, if a later loop carries it along."""
    variable = scope.variable(target)
    if not variable or variable.is_static or not variable.type.is_number:
        return
    for write in scope.writes(variable):
        loops = [n for n in ancestors(write) if n.type in LOOPS and n.start_byte >= value.end_byte]
        if loops and _carries(write, variable, loops[-1], scope):
            start = scope.constant(value)
            # The mistakes in numbers make a literal float 0 already.
            if start != 0 and not (value.type == "number_literal" and isinstance(start, float)):
                yield Swap(value, "0")
            firsts = (
                _first(n, value, loops[-1], scope) for n in _readings(write, loops[-1], scope)
            )
            if first := next(filter(None, firsts), None):
                yield Swap(value, first)
            return


def _carries(write: Node, variable: LocalVariable, loop: Node, scope: FunctionScope) -> bool:
    """Return whether a turn of the loop reads what the last one left, other than to add to it."""
    if not any(encloses(body, write) for body in fields(loop, "body")):
        return False
    reads = [use for use in scope.uses(variable) if use.parent not in scope.writes(variable)]
    start = loop.start_byte if text_of(write, "operator") == "=" else write.start_byte
    return any(start <= use.start_byte < write.end_byte for use in reads)


def _readings(write: Node, loop: Node, scope: FunctionScope) -> Iterator[Node]:
    """Yield the elements that go into an assignment, and the values of the loop's own variables."""
    elements = ("subscript_expression", "field_expression")
    for node in (n for right in fields(write, "right") for n in walk(right, past=elements)):
        variable = scope.variable(node) if node.type == "identifier" else None
        if node.type in elements:
            yield node
        elif variable and variable.type.is_number:
            given = [
                variable.value,
                *(w.child_by_field_name("right") for w in scope.writes(variable)),
            ]
            yield from (n for n in given if n and encloses(loop, n) and not encloses(write, n))


def _first(reading: Node, seed: Node, loop: Node, scope: FunctionScope) -> str | None:
    """Return a reading with 0 for the loop's counters, if it can be computed where the seed is."""
    parts, end = [], reading.start_byte
    for name in (node for node in walk(reading) if node.type == "identifier"):
        if not (variable := scope.variable(name)):
            continue
        is_stepped = any(encloses(loop, write) for write in scope.writes(variable))
        if is_stepped and is_in_an_index(name):
            whole = name.parent if name.parent and name.parent.type == "update_expression" else name
            parts += [scope.source.code[end : whole.start_byte], "0"]
            end = whole.end_byte
        elif is_stepped or variable.ready > seed.start_byte or _is_filled_after(seed, name, scope):
            return None
    text = "".join([*parts, scope.source.code[end : reading.end_byte]])
    # An index such as i - 1 has no element in the first turn.
    return text if parts and "[0-" not in text.replace(" ", "") else None


def _is_filled_after(seed: Node, array: Node, scope: FunctionScope) -> bool:
    later = (n for n in scope.assignments if n.start_byte > seed.start_byte)
    return any(text_of(n, "left").startswith(f"{scope.text(array)}[") for n in later)
