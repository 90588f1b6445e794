"""The user's C and C++, parsed with no preprocessor: every branch of an #if is seen."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import tree_sitter_c
import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from golden_guard.csource.c_attributes import without_attributes
from golden_guard.csource.c_text import IDENTIFIER, is_cxx, is_name
from golden_guard.support.files import join_path
from golden_guard.support.frozen import frozen

# Its braces open in one #if and close in another, which no grammar follows.
_LINKAGE = re.compile(
    rb'^[ \t]*#[ \t]*if.*__cplusplus.*\n\s*(extern\s*"C"\s*\{|\}).*\n\s*#[ \t]*endif.*',
    re.MULTILINE,
)
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n\0]+)[">]', re.MULTILINE)
_ONLY_CXX = re.compile(
    rb"^\s*(namespace\b|template\s*<|class\s+\w|constexpr\b|#\s*include\s*<c?[a-z_]+>)",
    re.MULTILINE,
)
_NOT_CODE = re.compile(
    r"""//(?:\\\n|.)*|/\*[\s\S]*?\*/|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
)
DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)(?:\\\n|.)*", re.MULTILINE)
_WITH_A_VALUE = re.compile(r"(?:^|(?<=[;{}]))([^;{}=]*)=(?=([^;]*);)")
_NAMES = ("identifier", "field_identifier", "type_identifier", "qualified_identifier")


@frozen
class Definition:
    """A macro, an enumerator, or a variable with a value, that can be named outside functions."""

    file: Path
    line: int
    value: str  # as it is written; empty for an enumerator without one
    is_macro: bool
    is_list: bool
    type: str = ""  # a variable's, as it is written


class CFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        text = path.read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        self._text = _LINKAGE.sub(lambda match: b"\n" * match[0].count(b"\n"), text)
        self.is_cxx = is_cxx(path.name) or (path.suffix != ".c" and bool(_ONLY_CXX.search(text)))

    @cached_property
    def root(self) -> Node:
        return parse(self._text, self.is_cxx)

    @cached_property
    def plain_root(self) -> Node:
        """The tree without the macros and attributes that stand around prototypes."""
        text = without_attributes(self._text.decode("latin-1")).encode("latin-1")
        return self.root if text == self._text else parse(text, self.is_cxx)

    @property
    def includes(self) -> list[str]:
        return list(map(os.fsdecode, _INCLUDE.findall(self._text)))

    def mentions(self, name: str) -> bool:
        return name.encode() in self._text

    @cached_property
    def variables(self) -> set[str]:
        """Return the names that the file declares outside functions."""
        declarations = (n for n in outside_functions(self.root) if n.type == "declaration")
        return {name_in(d) for n in declarations for d in n.children_by_field_name("declarator")}

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        found: dict[str, Definition] = {}
        macros = (node for node in walk(self.root) if node.type == "preproc_def")
        for node in (*macros, *outside_functions(self.root)):
            name, value = _defined(node)
            if name and name not in found:
                value = re.sub(r"//.*|/\*.*|\\\n", " ", value).strip()
                found[name] = Definition(
                    self.path,
                    line=node.start_point[0] + 1,
                    value=value,
                    is_macro=node.type == "preproc_def",
                    is_list=_is_list(node, value),
                    type=text_of(node.parent, "type") if node.type == "init_declarator" else "",
                )
        return {**dict(self._decorated()), **found}

    def _decorated(self) -> Iterator[tuple[str, Definition]]:
        """Yield each word that may be a variable: the grammar loses a name next to PROGMEM."""
        text = bytearray(self._text)
        for body in outside_functions(self.root):
            if body.type == "compound_statement":
                inner = slice(body.start_byte + 1, body.end_byte - 1)
                text[inner] = blank(text[inner].decode("latin-1")).encode()
        code = DIRECTIVE.sub(
            lambda match: blank(match[0]), without_comments(text.decode("latin-1"))
        )
        for match in _WITH_A_VALUE.finditer(code):
            head = re.sub(r"\(.*\)|\[.*?\]|<.*>", " ", match[1])
            line = code.count("\n", 0, match.end()) + 1
            found = Definition(
                self.path, line, match[2].strip(), is_macro=False, is_list="[" in match[1]
            )
            if "," not in head and "(" not in head:
                yield from ((name, found) for name in IDENTIFIER.findall(head)[1:] if is_name(name))


def parse(text: bytes, is_cxx: bool) -> Node:
    grammar = tree_sitter_cpp if is_cxx else tree_sitter_c
    return Parser(Language(grammar.language())).parse(text).root_node


def blank(text: str) -> str:
    """Replace the text with spaces, so that every offset and line stays where it is."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def without_comments(text: str) -> str:
    return _NOT_CODE.sub(lambda match: blank(match[0]) if match[0][0] == "/" else match[0], text)


def with_includes(starts: Iterable[Path], folders: Sequence[Path]) -> list[CFile]:
    """Return these files, and then all that they include from their own folder or `folders`."""
    found: dict[Path, CFile] = {}
    waiting = list(starts)
    for path in waiting:
        if path.resolve() not in found and path.is_file():
            file = found[path.resolve()] = CFile(path)
            waiting += filter(None, (find(n, [path.parent, *folders]) for n in file.includes))
    return list(found.values())


def find(name: str, folders: Iterable[Path]) -> Path | None:
    return next(filter(os.path.isfile, (join_path(folder, name) for folder in folders)), None)


def walk(node: Node, past: Sequence[str] = ()) -> Iterator[Node]:
    """Yield the nodes in the order of the text, without entering those of the types in `past`."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        if node.type not in past:
            waiting += reversed(node.named_children)


def outside_functions(root: Node) -> Iterator[Node]:
    return walk(root, past=("compound_statement", "initializer_list"))


def ancestors(node: Node) -> Iterator[Node]:
    """Yield the nodes around this one, from the innermost outwards."""
    while node.parent:
        node = node.parent
        yield node


def fields(node: Node, *names: str) -> list[Node]:
    """Return the node's children in these fields. An empty field gives none."""
    return [child for name in names for child in node.children_by_field_name(name)]


def has_specifier(declaration: Node, *words: str) -> bool:
    return any(text_of(part) in words for part in declaration.children)


def text_of(node: Node | None, field: str = "") -> str:
    node = node.child_by_field_name(field) if node and field else node
    return node.text.decode(errors="replace") if node and node.text else ""


def declarators(node: Node | None) -> Iterator[Node]:
    """Yield the parts of a declarator, from the outermost down to the name."""
    while node:
        yield node
        inner = node.child_by_field_name("declarator")
        is_wrapper = node.type in ("parenthesized_declarator", "reference_declarator")
        node = inner or (node.named_children[-1] if is_wrapper and node.named_children else None)


def name_in(declarator: Node | None) -> str:
    return next((text_of(node) for node in declarators(declarator) if node.type in _NAMES), "")


def _is_list(node: Node, value: str) -> bool:
    if node.type == "preproc_def":
        return "{" in value or ("," in value and "(" not in value)
    kinds = {part.type for part in declarators(node)}
    # In C++, int n{5} is one number.
    has_several = "{" in value and "," in value and "pointer_declarator" not in kinds
    return "array_declarator" in kinds or has_several


def _defined(node: Node) -> tuple[str, str]:
    """Return the name that the node defines and its value. The name is empty if there is none."""
    if node.type in ("preproc_def", "enumerator"):
        return text_of(node, "name"), text_of(node, "value")
    if node.type == "init_declarator":
        return name_in(node).rpartition("::")[2], text_of(node, "value")
    if node.type == "field_declaration" and (value := text_of(node, "default_value")):
        return name_in(node.child_by_field_name("declarator")), value
    return "", ""
