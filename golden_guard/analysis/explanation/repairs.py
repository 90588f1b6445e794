"""Edits that undo the usual mistakes in C. `prove`'s mutants make those mistakes instead."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations

from tree_sitter import Node

from golden_guard.analysis.mutation.mutant import Swap
from golden_guard.analysis.mutation.scope import FunctionScope, is_written
from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.analysis.mutation.symbols import Symbols
from golden_guard.csource.c_syntax import fields, text_of, walk
from golden_guard.model.dtypes import Number

MOST_LITERALS = 4  # of the Python, that are tried in place of one number
MOST_NAMES = 5  # that are tried in place of one name
_MOST_COUNTS = 3  # variables that are tried in place of one constant
_MOST_EXCHANGES = 6  # of two operands, in one expression
_MOST_FORGOTTEN = 3  # numbers of the Python, that a value is shifted or scaled by

_FAMILIES = (
    ("log", "log2", "log10", "log1p"),
    ("floor", "ceil", "trunc", "round", "rint"),
    ("sqrt", "cbrt", "fabs"),
)
# No integer becomes a float, whose 24 bits would pass nearly every input and still be wrong.
_WIDER = {
    "int8": ("int", "unsigned char"),
    "uint8": ("int", "signed char"),
    "int16": ("int", "long long", "unsigned short"),
    "uint16": ("int", "long long", "short"),
    "int32": ("long long", "unsigned", "double"),
    "uint32": ("unsigned long long", "int", "double"),
    "float32": ("double",),
}
_POWERS = [2**bits for bits in range(32)]
_OPERANDS = ("identifier", "number_literal", "subscript_expression", "field_expression")


class Repairs:
    def __init__(self, literals: Iterable[Number], forgotten: Iterable[Number]) -> None:
        """`literals` are the Python's numbers, and `forgotten` those of them that the C lacks."""
        self._literals = sorted({abs(n) for n in literals if n and not isinstance(n, bool)})
        self._forgotten = [n for n in forgotten if n != 1]

    def of_expression(self, node: Node, scope: FunctionScope) -> Iterator[str]:
        if _is_a_whole_value(node) and scope.constant(node) is None:
            yield from self._with_a_step_more(node, scope)
            yield from _exchanges(node, scope)
        if node.type in ("number_literal", "identifier") and not is_written(node):
            if (value := scope.constant(node)) is not None:
                yield from self._for_a_constant(node, scope, value)
            else:
                yield from scope.siblings(node)[:MOST_NAMES]
        elif node.type == "field_expression":
            name = text_of(node, "field")
            others = scope.symbols.member_siblings.get(name, [])[: MOST_NAMES + 1]
            yield from (scope.text(node).removesuffix(name) + other for other in others)
        elif node.type == "call_expression":
            yield from _sibling_calls(node, scope)
            yield from _other_sizes(node, scope)
        elif node.type in ("true", "false"):
            yield "false" if node.type == "true" else "true"
        elif node.type == "cast_expression" and scope.type_of(node).is_number:
            yield from _of_cast(node, scope)
        elif node.type == "binary_expression":
            yield from _of_binary(node, scope)
            yield from _transposed(node, scope)
            if (value := scope.constant(node)) is not None:
                yield from (repr(n) for n in _nearest(self._forgotten, value))
        elif node.type == "conditional_expression" and text_of(node, "consequence"):
            test, first, second = map(
                scope.text, fields(node, "condition", "consequence", "alternative")
            )
            yield f"{test} ? {second} : {first}"
        elif text_of(node, "operator") == "=" and scope.type_of(node).is_number:
            yield " += ".join(map(scope.text, fields(node, "left", "right")))

    def of_declaration(self, node: Node, scope: FunctionScope) -> Iterator[Swap]:
        variables, named = scope.declared_in(node), node.child_by_field_name("type")
        if named and variables and not any(map(scope.is_pointed_to, variables)):
            yield from (Swap(named, name) for name in _WIDER.get(variables[0].type.base, ()))
        if named and (
            specifier := next((p for p in node.children if text_of(p) == "static"), None)
        ):
            yield Swap(specifier, "")

    def _with_a_step_more(self, node: Node, scope: FunctionScope) -> Iterator[str]:
        """Yield the value with a last step that the port may have left out."""
        kind, text = scope.type_of(node), scope.text(node)
        whole = text if node.type in (*_OPERANDS, "call_expression") else f"({text})"
        for name in _unused_constants(scope) if kind.is_number or kind.axes else ():
            yield from (f"{whole} {each} {name}" for each in ("+" if kind.axes else "+-*/"))
        if not kind.is_number:
            return
        yield f"-{whole}"
        if kind.is_integer:
            yield from (f"{whole} + 1", f"{whole} - 1", f"{whole} / 2", f"2 * {whole}")
            return
        yield from (f"sqrtf({text})", f"fabsf({text})", f"fmaxf({text}, 0.0f)")
        yield from (f"2.0f * {whole}", f"{whole} * {whole}")
        for number in (f"{float(n)!r}f" for n in self._forgotten[-_MOST_FORGOTTEN:]):
            yield from (f"{whole} {operator} {number}" for operator in "-+/*")
        yield from (f"{whole} / {count}" for count in scope.lengths[:2])

    def _for_a_constant(self, node: Node, scope: FunctionScope, value: Number) -> Iterator[str]:
        is_whole, size = isinstance(value, int), abs(value)
        known = [n for n in self._literals if n != size and (not is_whole or n % 1 == 0)]
        numbers = [math.copysign(n, value) for n in _nearest(known, size)]
        if node.type == "number_literal" and value:
            numbers += [2 * value, value / 2, -value] + ([] if is_whole else [value + 1])
        for number in numbers:
            if not is_whole:
                is_double = node.type == "number_literal" and scope.text(node)[-1] not in "fF"
                yield _bracketed(f"{float(number)!r}{'' if is_double else 'f'}")
            elif number % 1 == 0:
                yield _bracketed(str(int(number)))
        if is_whole and size > 1:
            yield from scope.integers_at(node)[:_MOST_COUNTS]
        if node.type == "identifier":
            yield from _other_constants(value, scope)
        yield from _unused_constants(scope)


def _is_a_whole_value(node: Node) -> bool:
    """Tell whether this is all that is assigned or returned."""
    parent = node.parent
    if parent is None or parent.type == "return_statement":
        return parent is not None
    is_stored = parent.type in ("assignment_expression", "init_declarator")
    return is_stored and node in fields(parent, "right", "value")


def _exchanges(node: Node, scope: FunctionScope) -> Iterator[str]:
    """Yield the value with two like operands in each other's place, as in BGR for RGB."""
    operands = [part for part in walk(node, past=_OPERANDS) if part.type in _OPERANDS[2:]]
    pairs = [
        (a, b)
        for a, b in combinations(operands[:8], 2)
        if a.type == b.type and text_of(a, "argument") == text_of(b, "argument")
    ]
    code = scope.source.code
    for a, b in pairs[:_MOST_EXCHANGES]:
        between, rest = code[a.end_byte : b.start_byte], code[b.end_byte : node.end_byte]
        yield code[node.start_byte : a.start_byte] + scope.text(b) + between + scope.text(a) + rest


def _nearest(numbers: Iterable[Number], value: Number) -> list[Number]:
    return sorted(numbers, key=lambda n: abs(math.log(n / (abs(value) or 1))))[:MOST_LITERALS]


@lru_cache(maxsize=8)
def _constants(source: SourceFile, symbols: Symbols) -> dict[str, tuple[Number, int]]:
    """Return the value of each constant that the file names, and how often it does."""
    names = Counter(re.findall(r"\b(?:[A-Z][A-Z\d_]+|k[A-Z]\w+)\b", source.code))
    return {name: (v, uses) for name, uses in names.items() if (v := symbols.constant(name))}


def _other_constants(value: Number, scope: FunctionScope) -> list[str]:
    """Return the names of the file's other constants, those with the nearest value first."""
    values = {name: v for name, (v, _) in _constants(scope.source, scope.symbols).items()}
    others = {n: v for n, v in values.items() if type(v) is type(value) and v != value}
    return sorted(others, key=lambda n: abs(math.log(abs(others[n] / (value or 1)))))[:_MOST_COUNTS]


def _unused_constants(scope: FunctionScope) -> list[str]:
    """Return the constants that the file defines and never uses, as if a use had been lost."""
    code, constants = scope.source.code, _constants(scope.source, scope.symbols)
    once = [name for name, (_, uses) in constants.items() if uses == 1]
    return [n for n in once if re.search(rf"define\s+{n}\b|\b{n}\s*=[^=]", code)][:_MOST_COUNTS]


def _transposed(node: Node, scope: FunctionScope) -> Iterator[str]:
    """Yield `row * width + column` as `column * height + row`, for each height that there is."""
    left, right = fields(node, "left", "right")
    if text_of(node, "operator") == "+" and text_of(left, "operator") == "*":
        row, width = map(scope.text, fields(left, "left", "right"))
        column = scope.text(right)
        if scope.type_of(node).is_integer and right.type == "identifier":
            names = dict.fromkeys([*scope.integers_at(node), *scope.lengths])
            heights = [name for name in names if name not in (row, width, column)][:MOST_NAMES]
            yield from (f"{column} * {height} + {row}" for height in heights)


def _other_sizes(node: Node, scope: FunctionScope) -> Iterator[str]:
    """Yield a memset, memcpy or memmove with a size in bytes, where it may have had another."""
    arguments = fields(node, "arguments")[0].named_children
    if (
        re.fullmatch(r"(std::)?mem(set|cpy|move)", text_of(node, "function"))
        and len(arguments) == 3
    ):
        target, size = scope.text(arguments[0]), scope.text(arguments[2])
        head = scope.source.code[node.start_byte : arguments[2].start_byte]
        whole = f"sizeof({target[1:]})" if target[0] == "&" else f"sizeof({target})"
        for other in (whole, f"sizeof(*{target})", f"({size}) * sizeof(*({target}))"):
            yield f"{head}{other})"


def _bracketed(number: str) -> str:
    return f"({number})" if number[0] == "-" else number


def _sibling_calls(node: Node, scope: FunctionScope) -> Iterator[str]:
    name, listed = text_of(node, "function"), scope.text(*fields(node, "arguments"))
    bare = name.rpartition("::")[2]
    for family in _FAMILIES:
        if (stem := bare if bare in family else bare.removesuffix("f")) in family:
            yield from (name.replace(stem, other) + listed for other in family if other != stem)


def _of_cast(node: Node, scope: FunctionScope) -> Iterator[str]:
    (value,) = fields(node, "value")
    text, named = scope.text(value), text_of(node, "type")
    yield from (f"({name}){text}" for name in _WIDER.get(scope.type_of(node).base, ()))
    if scope.type_of(node).is_integer and not scope.type_of(value).is_integer:
        listed = text if value.type == "parenthesized_expression" else f"({text})"
        yield from (f"({named}){call}{listed}" for call in ("rintf", "roundf", "floorf"))


def _of_binary(node: Node, scope: FunctionScope) -> Iterator[str]:
    operator, (left, right) = text_of(node, "operator"), fields(node, "left", "right")
    a, b, kind = scope.text(left), scope.text(right), scope.type_of(node)
    if operator in ("-", "/"):
        first, second = (
            scope.text(side) if side.type != "binary_expression" else f"({scope.text(side)})"
            for side in (right, left)
        )
        yield f"{first} {operator} {second}"
    if operator in ("+", "-", "*", "/", "<<") and kind.is_integer:
        yield f"(long long){a} {operator} {b}"
    if operator == "/" and kind.is_integer:
        yield from (f"(float){a} / {b}", f"({a} + {b} / 2) / {b}")
    if operator == "/" and kind.is_integer and (divisor := scope.constant(right)) in _POWERS:
        yield f"({a} >> {_POWERS.index(divisor)})"
    if operator == ">>":
        yield f"({a} + (1 << ({b} - 1))) >> {b}"
    if operator == "-" and kind.is_float and not _is_a_whole_value(node):
        yield from (f"fabsf({a} - {b})", f"fmaxf({a} - {b}, 0.0f)")
