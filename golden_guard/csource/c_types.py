"""Resolves C types through typedefs and macros. Widths are those of this 64-bit computer."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterable
from dataclasses import field, replace

from tree_sitter import Node

from golden_guard.csource.c_syntax import declarators, name_in, outside_functions, text_of
from golden_guard.support.frozen import frozen

_SIZED = re.compile(r"(u?int)(_fast|_least)?(8|16|32|64)_t")
# Each is spelled without signed, unsigned and int, so "" is int itself.
_EXACT = {
    **{"char": "int8", "short": "int16", "": "int32", "long long": "int64"},
    "long": f"int{8 * struct.calcsize('l')}",  # 32 bits on Windows
    **{"float": "float32", "double": "float64", "size_t": "uint64"},
    **{"q7_t": "int8", "q15_t": "int16", "q31_t": "int32", "q63_t": "int64"},  # from CMSIS-DSP
    **{"float32_t": "float32", "float64_t": "float64"},
}
_APPROXIMATE = {"long double": "float64", "ssize_t": "int64", "ptrdiff_t": "int64"}


@frozen
class CType:
    base: str = "?"  # a dtype such as "uint16" or "float32", or else a name such as a struct's
    axes: tuple[str | None, ...] = ()  # each array's length as written, or None for a pointer
    is_exact: bool = field(default=True, compare=False)  # false if `base` is only the nearest dtype
    spelling: str = field(default="", compare=False)  # of the type at the end of its typedefs

    @property
    def is_integer(self) -> bool:
        return not self.axes and bool(re.fullmatch(r"u?int(8|16|32|64)", self.base))

    @property
    def is_float(self) -> bool:
        return not self.axes and self.base in ("float32", "float64")

    @property
    def is_number(self) -> bool:
        return self.is_integer or self.is_float

    @property
    def dtype(self) -> str | None:
        """Return the dtype that is laid out as this type's elements are, if there is one."""
        if self.base == "bool":
            return "uint8"
        return self.base if self.is_exact and CType(self.base).is_number else None


class TypeResolver:
    def __init__(self, roots: Iterable[Node] = ()) -> None:
        """Collect the aliases in these syntax trees. Those of a later tree win."""
        self._aliases = {name: alias for root in roots for name, alias in _aliases_in(root).items()}

    def declared(self, declaration: Node, declarator: Node | None) -> CType:
        """Return the type of one declarator. A function has the type that it returns."""
        named = self.named(text_of(declaration, "type"))
        return replace(named, axes=(*_axes(declarator), *named.axes))

    def named(self, spelling: str) -> CType:
        axes: tuple[str | None, ...] = ()
        followed = set()
        while True:
            words = re.sub(r"\b(const|volatile|struct)\b|\w*::", " ", spelling).split()
            name = " ".join(words)
            if name in followed or name not in self._aliases:
                return replace(_built_in(words), axes=axes, spelling=spelling.strip())
            followed.add(name)
            spelling, declarator = self._aliases[name]
            axes += _axes(declarator)


def _aliases_in(root: Node) -> dict[str, tuple[str, Node | None]]:
    aliases: dict[str, tuple[str, Node | None]] = {}
    for node in outside_functions(root):
        if node.type == "type_definition":
            for declarator in node.children_by_field_name("declarator"):
                aliases[name_in(declarator)] = text_of(node, "type"), declarator
        elif node.type == "alias_declaration" and (target := node.child_by_field_name("type")):
            abstract = target.child_by_field_name("declarator")
            aliases[text_of(node, "name")] = text_of(target, "type"), abstract
        elif node.type == "preproc_def":
            spelling = text_of(node, "value").partition("//")[0]
            aliases.setdefault(text_of(node, "name"), (spelling, None))
    return aliases


def _axes(declarator: Node | None) -> tuple[str | None, ...]:
    kinds = ("pointer_declarator", "array_declarator")
    levels = [part for part in declarators(declarator) if part.type.endswith(kinds)]
    return tuple(text_of(level, "size") or None for level in reversed(levels))


def _built_in(words: list[str]) -> CType:
    plain = " ".join(word for word in words if word not in ("signed", "unsigned", "int"))
    if sized := _SIZED.fullmatch(plain):
        return CType(sized[1] + sized[3], is_exact=not sized[2])
    base = _EXACT.get(plain) or _APPROXIMATE.get(plain)
    if not words or not base:
        return CType(" ".join(words))
    return CType(f"u{base}" if "unsigned" in words else base, is_exact=plain in _EXACT)
