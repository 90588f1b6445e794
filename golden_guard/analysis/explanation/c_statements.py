"""Patches of whole statements and declarations, each of which needs a build of its own."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tree_sitter import Node

from golden_guard.analysis.explanation.patch import Patch
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.scope import LOOPS, FunctionScope, encloses
from golden_guard.analysis.mutation.source import SourceFile, readable
from golden_guard.analysis.mutation.symbols import Symbols
from golden_guard.csource.c_syntax import fields, name_in, outside_functions, text_of, walk

_SIZED = re.compile(r"(u?)int(8|16|32)_t")
_MOST_RESETS = 12  # in one file
_SIMPLE = ("expression_statement", "declaration")


def patches(sources: Sequence[SourceFile], symbols: Symbols) -> Iterator[Patch]:
    for source in sources:
        functions = [n for n in outside_functions(source.root) if n.type == "function_definition"]
        scopes = [FunctionScope(function, source, symbols) for function in functions]
        yield from ((mutant,) for scope in scopes for mutant in _reordered(scope))
        yield from ((mutant,) for mutant in list(_resets(scopes))[:_MOST_RESETS])
        yield from ((mutant,) for mutant in _retyped(source))


def _reordered(scope: FunctionScope) -> Iterator[Mutant]:
    """Exchange two statements where the second reads what the first has just overwritten."""
    code = scope.source.code
    for block in (node for node in scope.nodes if node.type == "compound_statement"):
        for first, second in pairwise(block.named_children):
            is_simple = first.type == "expression_statement" and second.type in _SIMPLE
            target = text_of(first.named_children[0], "left") if first.named_children else ""
            if is_simple and target and any(scope.text(n) == target for n in walk(second)):
                a, b = scope.text(first), scope.text(second)
                text = b + scope.source.raw[first.end_byte : second.start_byte] + a
                change = f"{readable(code[first.start_byte : second.end_byte])} => "
                change += readable(f"{b} {a}")
                yield Mutant(0, scope.source, first.start_byte, second.end_byte, text, change)


def _resets(scopes: Sequence[FunctionScope]) -> Iterator[Mutant]:
    """Zero, as a function or one of its outer loops starts, what would be carried into it."""
    kept = dict.fromkeys(name for scope in scopes for name in _assigned(scope, scope.nodes[0]))
    for scope in reversed(scopes):  # Callers tend to come last.
        for body in fields(scope.nodes[0], "body"):
            loops = [n for n in body.named_children if n.type in LOOPS]
            for block in (*(b for loop in loops for b in fields(loop, "body")), body):
                own = dict.fromkeys(_assigned(scope, block))
                groups = [tuple(kept), *((name,) for name in own if name not in kept)]
                if block.type == "compound_statement" and block.named_children:
                    yield from (_zeroing(scope, block, names) for names in groups if names)


def _assigned(scope: FunctionScope, block: Node) -> Iterator[str]:
    """Yield the numbers that the block assigns to, and that outlive it."""
    for assignment in (each for each in scope.assignments if encloses(block, each)):
        (target,) = fields(assignment, "left")
        name, variable = scope.text(target), scope.variable(target)
        declared = scope.symbols.members.get(name) or scope.type_of(target)
        outlives = not variable or variable.start < block.start_byte
        if target.type == "identifier" and declared.is_number and outlives:
            yield name


def _zeroing(scope: FunctionScope, block: Node, names: Sequence[str]) -> Mutant:
    source, start = scope.source, block.named_children[0].start_byte
    indent = source.raw[:start].rpartition("\n")[2]
    statement = " = ".join([*names, "0;"])
    text = statement + (f"\n{indent}" if indent.isspace() else " ")
    return Mutant(0, source, start, start, text, f"(nothing) => {statement}")


def _retyped(source: SourceFile) -> Iterator[Mutant]:
    """Give other types to the integers that are declared outside functions."""
    for node in outside_functions(source.root):
        declarators = fields(node, "declarator")
        is_data = declarators and all(each.type != "function_declarator" for each in declarators)
        if node.type in ("declaration", "field_declaration") and is_data:
            for named in fields(node, "type"):
                old, name = source.text(named), name_in(declarators[0])
                for new in _other_types(old):
                    change = f"{old} {name} => {new} {name}"
                    yield Mutant(0, source, named.start_byte, named.end_byte, new, change)


def _other_types(name: str) -> list[str]:
    if sized := _SIZED.fullmatch(name):
        sign, bits = sized[1], int(sized[2])
        return [f"{sign}int{2 * bits}_t", f"{'' if sign else 'u'}int{bits}_t"]
    return {"char": ["signed char", "unsigned char"], "short": ["int"]}.get(name, [])
