"""The usual mistakes of a port to C, each as the Python that would compute the same."""

from __future__ import annotations

import ast
import copy
import math
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from golden_guard.analysis.explanation import conventions
from golden_guard.model.dtypes import Number

MOST_LITERALS = 4  # of the C, that are tried in place of one number
_MOST_NAMES = 2  # that are tried in place of one variable

_OPERATORS: Mapping[type, Sequence[type]] = {
    **{ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div]},
    **{ast.Div: [ast.Mult, ast.FloorDiv], ast.FloorDiv: [ast.Div]},
    **{ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt], ast.Gt: [ast.GtE, ast.Lt], ast.GtE: [ast.Gt]},
    **{ast.BitAnd: [ast.BitOr], ast.BitOr: [ast.BitAnd]},
}
_HALF_AWAY = "np.trunc(np.copysign(0.5, {0}) + ({0}))"
_TRANSPOSED = "(lambda v: np.transpose(v).reshape(np.shape(v)))({})"


class Rank(IntEnum):
    """A frame of 399 also imitates a symmetric window, but the keyword says what is meant."""

    KEYWORD = auto()
    SIBLING = auto()
    STRUCTURE = auto()
    C_LITERAL = auto()
    NUMBER = auto()
    NAME = auto()


class Site(NamedTuple):
    node: ast.expr
    parent: ast.AST
    function: ast.FunctionDef | None


class Mistake(NamedTuple):
    rank: Rank
    text: str
    meaning: str = ""
    shown: str = ""  # in place of a text that would be hard to read


def at(site: Site, c_literals: Sequence[Number]) -> Iterator[Mistake]:
    yield from _of_expression(site, c_literals)
    node, text = site.node, ast.unparse(site.node)
    match site.parent:
        case ast.Return() if not isinstance(node, ast.Tuple | ast.Dict | ast.List | ast.Constant):
            shown = ast.unparse(ast.Attribute(node, "T"))
            yield Mistake(Rank.STRUCTURE, _TRANSPOSED.format(text), "rows for columns", shown)
            yield Mistake(Rank.NUMBER, f"np.flip({text}, -1)", "in reverse order")
        case ast.AugAssign(_, operator, value) if value is node:
            neutral = "1" if isinstance(operator, ast.Mult | ast.Div) else "0"
            yield Mistake(Rank.STRUCTURE, neutral, "this step is left out")
        case ast.If(test) | ast.IfExp(test) if test is node:
            yield from (Mistake(Rank.STRUCTURE, flag) for flag in ("False", "True"))


def _of_expression(site: Site, c_literals: Sequence[Number]) -> Iterator[Mistake]:
    match node := site.node:
        case ast.Call():
            yield from _of_call(node, c_literals)
        case ast.BinOp(left, operator, right):
            others = _OPERATORS.get(type(operator), ())
            yield from _structures(
                *(ast.BinOp(left, each(), right) for each in others), left, right
            )
            if isinstance(operator, ast.Sub | ast.Div):
                yield from _structures(ast.BinOp(right, operator, left))
        case ast.BoolOp(_, values):
            yield from _structures(*values)
        case ast.Compare(left, [operator], rights):
            others = _OPERATORS.get(type(operator), ())
            yield from _structures(*(ast.Compare(left, [each()], rights) for each in others))
        case ast.UnaryOp(ast.USub(), operand):
            yield from _structures(operand)
        case ast.Attribute(value, "T", ast.Load()):
            yield from _structures(value)
        case ast.Subscript(ctx=ast.Load()):
            yield from _of_subscript(node)
        case ast.List(items, ast.Load()) | ast.Tuple(items, ast.Load()) if len(items) > 1:
            if not isinstance(site.parent, ast.Subscript):
                orders = [items[::-1], *(_swapped(items, n) for n in range(len(items) - 1))]
                yield from _structures(*(type(node)(order, ast.Load()) for order in orders))
        case ast.Constant(bool() as flag):
            yield Mistake(Rank.KEYWORD, str(not flag))
        case ast.Constant(str() as name) if name in conventions.WINDOWS:
            yield from (Mistake(Rank.SIBLING, repr(other)) for other in conventions.WINDOWS)
        case ast.Constant(int() | float() as number):
            yield from _of_number(number, c_literals)
        case ast.Name(ctx=ast.Load()):
            yield from _of_name(node, site)


def _of_call(node: ast.Call, c_literals: Sequence[Number]) -> Iterator[Mistake]:
    callee, name = node.func, _name_of(node)
    for keyword, value, meaning in conventions.keywords(name, c_literals):
        kept = [each for each in node.keywords if each.arg != keyword]
        added = ast.keyword(keyword, ast.parse(value, mode="eval").body)
        rank = Rank.C_LITERAL if keyword in conventions.NUMERIC else Rank.KEYWORD
        yield Mistake(rank, ast.unparse(ast.Call(callee, node.args, [*kept, added])), meaning)
    if name in conventions.SYMMETRIC_WINDOWS and len(node.args) == 1:
        longer = f"{ast.unparse(callee)}({ast.unparse(node.args[0])} + 1)"
        yield Mistake(Rank.SIBLING, f"{longer}[:-1]", "a periodic window")
    if name in ("round", "rint", "around") and len(node.args) == 1:
        value = ast.unparse(node.args[0])
        meaning = "halves are rounded away from zero, and not to even"
        yield Mistake(Rank.SIBLING, ast.unparse(ast.parse(_HALF_AWAY.format(value))), meaning)
    if name in ("trapz", "trapezoid") and len(node.args) == 1:
        step = next((ast.unparse(each.value) for each in node.keywords if each.arg == "dx"), "1")
        for part in ("[1:]", "[:-1]", ""):
            total = f"np.sum(({ast.unparse(node.args[0])}){part}) * ({step})"
            yield Mistake(Rank.SIBLING, ast.unparse(ast.parse(total)), "rectangles for trapezoids")
    for other in conventions.siblings(name):
        sibling = copy.copy(node)
        owner = callee.value if isinstance(callee, ast.Attribute) else ast.Name("np")
        sibling.func = ast.Attribute(owner, other, ast.Load())
        yield Mistake(Rank.SIBLING, ast.unparse(sibling))
    operands = node.args[1:] if name == "where" else node.args[: 2 if name in ("max", "min") else 1]
    if name in ("lfilter", "sosfilt", "filtfilt", "sosfiltfilt"):
        operands = node.args[-1:]
    if isinstance(callee, ast.Attribute) and ast.unparse(callee.value) not in ("np", "math"):
        operands = [callee.value, *operands]
    for operand in operands:
        yield Mistake(Rank.STRUCTURE, ast.unparse(operand), f"with no {name}" if name else "")
    if len(node.args) == 2:
        yield Mistake(Rank.NAME, ast.unparse(ast.Call(callee, node.args[::-1], node.keywords)))
    for keyword_node in node.keywords:
        kept = [each for each in node.keywords if each is not keyword_node]
        yield Mistake(Rank.NUMBER, ast.unparse(ast.Call(callee, node.args, kept)))


def _of_subscript(node: ast.Subscript) -> Iterator[Mistake]:
    match node:
        case ast.Subscript(ast.Call(args=[ast.BinOp(length, ast.Add())]) as call, ast.Slice()):
            if _name_of(call) in conventions.SYMMETRIC_WINDOWS:
                window = ast.unparse(ast.Call(call.func, [length], call.keywords))
                yield Mistake(Rank.KEYWORD, window, "a symmetric window")
    yield Mistake(Rank.NUMBER, ast.unparse(node.value))
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    for number, part in enumerate(parts):
        for moved in _moved(part) if isinstance(part, ast.Slice) else ():
            index = [*parts[:number], moved, *parts[number + 1 :]]
            whole = ast.Tuple(index, ast.Load()) if len(index) > 1 else moved
            yield Mistake(Rank.NUMBER, ast.unparse(ast.Subscript(node.value, whole, ast.Load())))


def _moved(part: ast.Slice) -> Iterator[ast.Slice]:
    """Yield the slice with either bound moved by one, and with both."""
    lower, upper, one = part.lower, part.upper, ast.Constant(1)
    for operator in (ast.Add(), ast.Sub()):
        is_up = isinstance(operator, ast.Add)
        low = ast.BinOp(lower, operator, one) if lower else one if is_up else None
        high = ast.BinOp(upper, operator, one) if upper else None if is_up else ast.Constant(-1)
        pairs = ((low, upper), (lower, high), (low, high)) if lower or upper else ()
        yield from (ast.Slice(start, end, part.step) for start, end in pairs)


def _of_number(number: Number, c_literals: Sequence[Number]) -> Iterator[Mistake]:
    nearest = sorted(c_literals, key=lambda other: abs(math.log(other / (abs(number) or 1))))
    for other in nearest[:MOST_LITERALS]:
        is_whole = isinstance(number, int) and other % 1 == 0
        yield Mistake(Rank.C_LITERAL, repr(int(other) if is_whole else float(f"{other:.7g}")))
    others = [number + 1, number - 1, 0, 2 * number, number // 2 if number % 2 == 0 else number / 2]
    if isinstance(number, float):
        others += [number * 10.0**power for power in (1, -1, 2, -2)] + [-number]
    for other in others:
        text = repr(float(f"{other:.12g}") if isinstance(other, float) else other)
        yield Mistake(Rank.NUMBER, text)


def _of_name(node: ast.Name, site: Site) -> Iterator[Mistake]:
    """Yield a count that is off by one, and the variables that were given a value just before."""
    parent = site.parent
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Div) and parent.right is node:
        yield from (Mistake(Rank.NUMBER, f"({node.id} {sign} 1)") for sign in "-+")
    if site.function:
        stored = [
            (each.lineno, each.id if isinstance(each, ast.Name) else each.arg)
            for each in ast.walk(site.function)
            if isinstance(each, ast.arg)
            or (isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store))
        ]
        own = max(
            (line for line, name in stored if name == node.id and line < node.lineno), default=0
        )
        earlier = [(line, name) for line, name in stored if line < node.lineno and name != node.id]
        nearest = sorted(earlier, key=lambda each: abs(each[0] - own))[:_MOST_NAMES] if own else []
        yield from (Mistake(Rank.NAME, name) for _, name in nearest)


def _name_of(call: ast.Call) -> str:
    callee = call.func
    return callee.attr if isinstance(callee, ast.Attribute) else getattr(callee, "id", "")


def _structures(*nodes: ast.expr) -> Iterator[Mistake]:
    return (Mistake(Rank.STRUCTURE, ast.unparse(node)) for node in nodes)


def _swapped(items: list[ast.expr], at: int) -> list[ast.expr]:
    return [*items[:at], items[at + 1], items[at], *items[at + 2 :]]
