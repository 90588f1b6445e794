"""The C functions and C++ methods that may be a twin."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from tree_sitter import Node

from golden_guard.csource import c_syntax
from golden_guard.csource.c_functions import CFunction
from golden_guard.csource.c_syntax import CFile, text_of
from golden_guard.csource.c_text import HEADER_SUFFIXES, IDENTIFIER
from golden_guard.init.pairs import terms
from golden_guard.init.pairs.places import Standing
from golden_guard.init.pairs.profile import Profile, telling
from golden_guard.support.invocation import remembered

_NUMBER = re.compile(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![xX])")
_BUFFER = re.compile(r"[*\[&]|vector|array|span")


def profile(
    function: CFunction, declarations: Sequence[CFunction], near: Sequence[CFile], at: Standing
) -> Profile[CFunction]:
    """`near` is the function's file and those that it includes, where its constants may be."""
    head = _head(function.node)
    parameters = text_of(head, "parameters").strip("() \n")
    code = c_syntax.without_comments(f"{parameters} {text_of(function.body)}")
    names = set(IDENTIFIER.findall(code))
    values = [file.definitions[n].value for file in near for n in names & file.definitions.keys()]
    takes_nothing = bool(re.fullmatch(r"(void( *\* *\w*)?)?", parameters))
    gives_nothing = text_of(function.node, "type") == "void" and not _BUFFER.search(parameters)
    is_local = function.is_static or any(
        node.type == "namespace_definition" and not text_of(node, "name")
        for node in c_syntax.ancestors(function.node)
    )
    written = [function, *declarations]
    return Profile(
        function,
        name=function.short_name,
        owner=function.scope.rpartition("::")[2],
        path=function.file.path,
        standing=at,
        mentions=frozenset(names),
        numbers=telling(_numbers(" ".join([code, *(value[:400] for value in values)]))),
        comment="\n".join(comment for each in written for comment in comments_on(each.node)),
        file_cites=frozenset().union(*(_cited_by(each.file) for each in written)),
        has_effects=takes_nothing or gives_nothing,
        is_hidden=is_local and function.file.path.suffix not in (*HEADER_SUFFIXES, ".ino"),
        size=len(re.findall(r"\w+", code)),
        is_scalar=not _BUFFER.search(parameters),
    )


def _head(node: Node) -> Node | None:
    chain = c_syntax.declarators(node.child_by_field_name("declarator"))
    return next((part for part in chain if part.type == "function_declarator"), None)


def _numbers(code: str) -> Iterator[float]:
    for text in _NUMBER.findall(code):
        with suppress(ValueError):
            yield float(text)


def comments_on(node: Node) -> Iterator[str]:
    """Yield the comments directly above a function, and those inside it."""
    below = node
    while (above := below.prev_sibling) and above.type == "comment":
        if below.start_point[0] - above.end_point[0] > 1:
            break
        yield text_of(above)
        below = above
    yield from re.findall(r"//.*|/\*[\s\S]*?\*/", text_of(node))


@remembered
def _cited_by(file: CFile) -> frozenset[tuple[str, bool]]:
    return terms.cited_files(text_of(file.plain_root)) if file.mentions(".py") else frozenset()
