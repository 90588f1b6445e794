"""Mistakes in the comparisons and the arithmetic of macros with parameters."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from golden_guard.analysis.mutation.mutant import Swap
from golden_guard.analysis.mutation.operators import OTHER_OPERATORS
from golden_guard.analysis.mutation.scope import unbracketed, user_of
from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.csource import c_syntax
from golden_guard.csource.c_syntax import fields, text_of, walk

_DEFINITION = re.compile(r"\s*#\s*define\s+(\w+)\(([^)]*)\)")
_CALLED = re.compile(r"(\w+)\s*\(")
_OPENING = "void f(){"  # which is shorter than the head of any definition


class Macro(NamedTuple):
    name: str
    parameters: list[str]
    source: SourceFile
    start: int  # of its body
    body: str


def used(sources: Sequence[SourceFile], called: Iterable[str]) -> list[Macro]:
    """Return the macros with these names, and those that they use in turn."""
    defined = [macro for source in sources for macro in _defined(source)]
    names, count = set(called), 0
    while count < len(names):
        count = len(names)
        names.update([n for m in defined if m.name in names for n in _CALLED.findall(m.body)])
    return [macro for macro in defined if macro.name in names]


def swaps(macro: Macro, unevaluated: Sequence[str]) -> Iterator[Swap]:
    """Change operators only, since each of these mutants needs a build of its own."""
    root, code = _parsed(macro), macro.source.code
    for node in () if root.has_error else walk(root, past=unevaluated):
        if node.type == "binary_expression":
            (operator,) = fields(node, "operator")
            before = code[node.start_byte : operator.start_byte]
            after = code[operator.end_byte : node.end_byte]
            for other in OTHER_OPERATORS.get(operator.type, ()):
                if other[0] != operator.type[0] or not _is_the_same_at_a_tie(node):
                    # The spaces keep a+-b from becoming a--b.
                    text = f"{before} {other} {after}".replace("\\\n", " ")
                    yield Swap(node, " ".join(text.split()))


def _defined(source: SourceFile) -> Iterator[Macro]:
    for directive in c_syntax.DIRECTIVE.finditer(source.code):
        if head := _DEFINITION.match(directive[0]):
            start, body = directive.start() + head.end(), directive[0][head.end() :]
            yield Macro(head[1], re.findall(r"\w+", head[2]), source, start, body)


def _parsed(macro: Macro) -> Node:
    """Parse the body as that of a function, with every node at its offset in the file."""

    def as_one_name(match: re.Match[str]) -> str:
        return f"_{match[2]}_" if match[2] in macro.parameters and not match[1] else match[0]

    # The grammar would take (a) - (b) for a cast.
    body = re.sub(r"(\w\s*)?\((\w+)\)", as_one_name, macro.body.replace("\\\n", " \n"))
    before = c_syntax.blank(macro.source.code[len(_OPENING) : macro.start])
    return c_syntax.parse(f"{_OPENING}{before}{body};}}".encode("latin-1"), macro.source.is_cxx)


def _is_the_same_at_a_tie(test: Node) -> bool:
    """Return whether this is the test of a minimum, a maximum, a clamp or an absolute value."""
    choice = user_of(test)
    if not choice or choice.type != "conditional_expression":
        return False
    arms = {text_of(unbracketed(arm)) for arm in fields(choice, "consequence", "alternative")}
    left, right = (text_of(unbracketed(side)) for side in fields(test, "left", "right"))
    return right in arms or (left in arms and right == "0")
