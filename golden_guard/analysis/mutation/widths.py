"""Mistakes in the width, the sign and the precision of a type."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from tree_sitter import Node

from golden_guard.analysis.mutation.mutant import Swap
from golden_guard.analysis.mutation.ranges import (
    ABS,
    Range,
    Ranges,
    is_in_a_position,
    is_in_an_index,
    width,
)
from golden_guard.analysis.mutation.scope import FunctionScope, LocalVariable, has_effects, user_of
from golden_guard.csource.c_syntax import ancestors, fields, name_in, text_of
from golden_guard.csource.c_types import CType

# These spellings need no header.
_SIGNED = {8: "signed char", 16: "short", 32: "int", 64: "long long"}
_UNSIGNED = {8: "unsigned char", 16: "unsigned short", 32: "unsigned", 64: "unsigned long long"}
_BITS_OF_A_FLOAT = 24  # so it holds a smaller integer exactly
_NEED_INTEGERS = ("%", "<<", ">>", "&", "|", "^", "~")


def of_expression(node: Node, scope: FunctionScope, ranges: Ranges) -> Iterator[str]:
    operator = text_of(node, "operator")
    if node.type == "cast_expression":
        types = _other_casts(node, scope, ranges)
        yield from (f"({other}){scope.text(*fields(node, 'value'))}" for other in types)
    elif (
        (node.type == "binary_expression" and operator in ("+", "-", "*"))
        or (node.type == "unary_expression" and operator == "-")
        or (node.type == "call_expression" and ABS.fullmatch(text_of(node, "function")))
    ):
        yield from _wrapped(node, scope, ranges)
    elif operator in ("+=", "-="):
        yield from _wrapped_total(node, scope)


def of_declaration(node: Node, scope: FunctionScope, ranges: Ranges) -> Iterator[Swap]:
    """Change the type of all the variables of a declaration at once."""
    variables, named = scope.declared_in(node), node.child_by_field_name("type")
    if not named or len({variable.type for variable in variables}) != 1:
        return
    if any(v.is_static or v.is_reference or scope.is_pointed_to(v) for v in variables):
        return
    varying = [
        v for v in variables if scope.writes(v) or (v.value and scope.constant(v.value) is None)
    ]
    if not varying or _repeats_a_loop(node, scope):
        return
    if varying[0].type == CType("float64"):
        yield Swap(named, "float")
    elif varying[0].type.is_integer:
        for variable in varying:
            yield from (Swap(named, other) for other in _other_integers(variable, scope, ranges))
        if any(_is_a_large_sum(v, scope, ranges) for v in varying) and _may_be_floats(
            variables, scope
        ):
            yield Swap(named, "float")


def _other_integers(variable: LocalVariable, scope: FunctionScope, ranges: Ranges) -> Iterator[str]:
    held = ranges.of_variable(variable)
    # An index that is computed from a counter goes past 8 bits only when that counter does.
    is_derived = ranges.is_a_position(variable) and not scope.writes(variable)
    if held and not (is_derived and held.fits(15, is_signed=False)):
        yield from _narrower(held)
        yield from _other_sign(held, variable.type)


def _wrapped_total(node: Node, scope: FunctionScope) -> Iterator[str]:
    """Wrap a sum in a member, an element or a global. A local gets a narrower type instead."""
    total, term = fields(node, "left", "right")
    whole = Range.of_type(scope.type_of(total))
    if not whole or whole.bits < 32 or scope.variable(total) or has_effects(total):
        return
    if scope.constant(term) is None:
        name = scope.text(total)
        added = f"{name} {text_of(node, 'operator')[0]} {_as_a_term(term, scope)}"
        yield f"{name} = ({_SIGNED[whole.bits // 2]})({added})"


def _as_a_term(node: Node, scope: FunctionScope) -> str:
    is_loose = node.type in ("binary_expression", "conditional_expression", "assignment_expression")
    return (
        f"({scope.text(node)})"
        if is_loose and text_of(node, "operator") != "*"
        else scope.text(node)
    )


def _wrapped(node: Node, scope: FunctionScope, ranges: Ranges) -> Iterator[str]:
    found, user = ranges.of(node), user_of(node)
    if not found or found.fits(16) or scope.constant(node) is not None or is_in_a_position(node):
        return
    if found.is_float and found.bits < 64:
        return
    is_a_term = {text_of(node, "operator"), text_of(user, "operator")} <= {"+", "-"}
    if is_a_term and node.type == "binary_expression" and user and ranges.of(user):
        return  # the whole sum is wrapped
    bits = 32 if found.bits == 64 and not found.fits(32) else 16
    if _kept_bits(node, scope, ranges) <= bits:
        return
    casts = f"({_SIGNED[bits]})"
    if found.is_float:
        casts += "(long long)"  # since a double that does not fit an int is undefined
    if found.bits == 64 and user and user.type == "binary_expression":
        # The rest of the expression keeps its type, or any scene would catch the mutant by that.
        casts = ("(double)" if found.is_float else "(long long)") + casts
    text = scope.text(node)
    yield casts + (text if node.type == "call_expression" else f"({text})")


def _other_casts(node: Node, scope: FunctionScope, ranges: Ranges) -> Iterator[str]:
    target, user = scope.type_of(node), user_of(node)
    if scope.constant(node) is not None or is_in_an_index(node):
        return
    if target == CType("float64") and user and user.type == "binary_expression":
        yield "float"
    elif target.is_integer and (held := ranges.of(node)):
        # From 32 bits on, a sum or a product has the same bits with either sign.
        is_modular = held.bits >= 32 and text_of(user, "operator") in (
            "+",
            "-",
            "*",
            "<<",
            "&",
            "|",
        )
        if not is_modular and _kept_bits(node, scope, ranges) > held.bits:
            yield from _other_sign(held, target)


def _kept_bits(node: Node, scope: FunctionScope, ranges: Ranges) -> float:
    """Return how many of a value's low bits matter to the code that takes it."""
    user, taker = user_of(node), CType()
    if user is None:
        return float("inf")
    if user.type == "cast_expression" or text_of(user, "operator") in ("=", "+=", "-="):
        taker = scope.type_of(user)
    elif user.type == "init_declarator" and user.parent:
        taker = scope.symbols.declared(user.parent, user)
    elif user.type == "return_statement":
        function = scope.nodes[0].child_by_field_name("declarator")
        taker = scope.symbols.globals.get(name_in(function), taker)
    elif text_of(user, "operator") == "&" and (masked := ranges.of(user)) and masked.low >= 0:
        return masked.high.bit_length()
    return width(taker) if taker.is_integer else float("inf")


def _narrower(held: Range) -> list[str]:
    """Return the widest type that is too narrow for a range."""
    is_signed = held.low < 0
    too_few = [bits for bits in (32, 16, 8) if bits < held.bits and not held.fits(bits, is_signed)]
    return [(_SIGNED if is_signed else _UNSIGNED)[bits] for bits in too_few[:1]]


def _other_sign(held: Range, declared: CType) -> list[str]:
    if declared.base.startswith("u"):
        return [] if held.bits == 64 or held.fits(held.bits) else [_SIGNED[held.bits]]
    return [_UNSIGNED[held.bits]] if held.low < 0 else []


def _repeats_a_loop(declaration: Node, scope: FunctionScope) -> bool:
    """Return whether this declares the counter of a loop with the same test as an earlier one."""
    loop = declaration.parent
    if not loop or loop.type != "for_statement":
        return False
    earlier = takewhile(lambda other: other != loop, scope.nodes)
    test = text_of(loop, "condition")
    return any(n.type == "for_statement" and text_of(n, "condition") == test for n in earlier)


def _is_a_large_sum(variable: LocalVariable, scope: FunctionScope, ranges: Ranges) -> bool:
    held = ranges.of_variable(variable)
    if not held or held.fits(_BITS_OF_A_FLOAT + 1) or ranges.is_a_position(variable):
        return False
    return any(
        text_of(write, "operator") == "+="
        or text_of(write, "right").startswith(f"{variable.name} +")
        for write in scope.writes(variable)
    )


def _may_be_floats(variables: list[LocalVariable], scope: FunctionScope) -> bool:
    """Return whether the function would still compile if these variables were floats."""
    for use in (use for variable in variables for use in scope.uses(variable)):
        around = takewhile(
            lambda n: n.type not in ("cast_expression", "call_expression"), ancestors(use)
        )
        operators = {text_of(outer, "operator").rstrip("=") for outer in around}
        if is_in_an_index(use) or not operators.isdisjoint(_NEED_INTEGERS):
            return False
    return True
