"""Edits that undo the usual mistakes in C. `prove`'s mutants make those mistakes instead."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from golden_guard.analysis.mutation.mutant import Swap
from golden_guard.analysis.mutation.scope import FunctionScope, is_written
from golden_guard.csource.c_syntax import fields, text_of
from golden_guard.model.dtypes import Number

MOST_LITERALS = 4  # of the Python, that are tried in place of one number
MOST_COUNTS = 3  # variables that are tried in place of one constant

_FAMILIES = (
    ("log", "log2", "log10", "log1p"),
    ("floor", "ceil", "trunc", "round", "rint"),
    ("sqrt", "cbrt", "fabs"),
)
_WIDER = {
    "int8": ("int", "unsigned char"),
    "uint8": ("int", "signed char"),
    "int16": ("int", "long long", "unsigned short"),
    "uint16": ("int", "long long", "short"),
    "int32": ("long long", "unsigned", "float"),
    "uint32": ("long long", "int", "float"),
    "float32": ("double",),
}


class Repairs:
    def __init__(self, literals: Iterable[Number]) -> None:
        """`literals` are the numbers that the Python and the contract mention."""
        self._literals = sorted({abs(n) for n in literals if n and not isinstance(n, bool)})

    def of_expression(self, node: Node, scope: FunctionScope) -> Iterator[str]:
        if node.type in ("number_literal", "identifier") and not is_written(node):
            if (value := scope.constant(node)) is not None:
                yield from self._for_a_constant(node, scope, value)
        elif node.type == "call_expression":
            yield from _sibling_calls(node, scope)
        elif node.type == "cast_expression" and scope.type_of(node).is_number:
            value_text = scope.text(*fields(node, "value"))
            yield from (
                f"({name}){value_text}" for name in _WIDER.get(scope.type_of(node).base, ())
            )
        elif node.type == "binary_expression":
            yield from _of_binary(node, scope)
        elif node.type == "assignment_expression" and scope.type_of(node).is_number:
            left, right = map(scope.text, fields(node, "left", "right"))
            calls = ("sqrtf", "fabsf", "-") if scope.type_of(node).is_float else ("-",)
            yield from (f"{left} {text_of(node, 'operator')} {call}({right})" for call in calls)

    def of_declaration(self, node: Node, scope: FunctionScope) -> Iterator[Swap]:
        variables, named = scope.declared_in(node), node.child_by_field_name("type")
        if named and variables and not any(map(scope.is_pointed_to, variables)):
            yield from (Swap(named, name) for name in _WIDER.get(variables[0].type.base, ()))
        for specifier in (part for part in node.children if scope.text(part) == "static"):
            yield Swap(specifier, "/* static */")

    def _for_a_constant(self, node: Node, scope: FunctionScope, value: Number) -> Iterator[str]:
        is_whole, size = isinstance(value, int), abs(value)
        known = [n for n in self._literals if n != size and (not is_whole or n % 1 == 0)]
        nearest = sorted(known, key=lambda n: abs(math.log(n / (size or 1))))[:MOST_LITERALS]
        numbers = [math.copysign(n, value) for n in nearest]
        if node.type == "number_literal" and value:
            numbers += [2 * value, value / 2, -value] + ([] if is_whole else [value + 1])
        for number in numbers:
            if not is_whole:
                is_double = node.type == "number_literal" and scope.text(node)[-1] not in "fF"
                yield _bracketed(f"{float(number)!r}{'' if is_double else 'f'}")
            elif number % 1 == 0:
                yield _bracketed(str(int(number)))
        if is_whole and size > 1:
            yield from scope.integers_at(node)[:MOST_COUNTS]


def _bracketed(number: str) -> str:
    return f"({number})" if number[0] == "-" else number


def _sibling_calls(node: Node, scope: FunctionScope) -> Iterator[str]:
    name, listed = text_of(node, "function"), scope.text(*fields(node, "arguments"))
    bare = name.rpartition("::")[2]
    for family in _FAMILIES:
        if (stem := bare if bare in family else bare.removesuffix("f")) in family:
            yield from (name.replace(stem, other) + listed for other in family if other != stem)


def _of_binary(node: Node, scope: FunctionScope) -> Iterator[str]:
    operator, (left, right) = text_of(node, "operator"), fields(node, "left", "right")
    a, b = scope.text(left), scope.text(right)
    if operator in ("-", "/"):
        yield f"({b}) {operator} ({a})"
    if operator in ("+", "-", "*", "/", "<<") and scope.type_of(node).is_integer:
        yield f"(long long){a} {operator} {b}"
    if operator == "/" and scope.type_of(node).is_integer:
        yield f"(float){a} / {b}"
    if operator == ">>":
        yield f"({a} + (1 << ({b} - 1))) >> {b}"
