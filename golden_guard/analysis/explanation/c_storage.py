"""Other types for the integers that are declared outside functions: tables, state and members."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from golden_guard.analysis.explanation.patch import Patch
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.csource.c_syntax import fields, name_in, outside_functions

_SIZED = re.compile(r"(u?)int(8|16|32)_t")


def patches(sources: Sequence[SourceFile]) -> Iterator[Patch]:
    for source in sources:
        for node in outside_functions(source.root):
            declarators = fields(node, "declarator")
            is_data = declarators and all(
                each.type != "function_declarator" for each in declarators
            )
            if node.type in ("declaration", "field_declaration") and is_data:
                for named in fields(node, "type"):
                    old, name = source.text(named), name_in(declarators[0])
                    for new in _others(old):
                        change = f"{old} {name} => {new} {name}"
                        yield (Mutant(0, source, named.start_byte, named.end_byte, new, change),)


def _others(name: str) -> list[str]:
    if sized := _SIZED.fullmatch(name):
        sign, bits = sized[1], int(sized[2])
        return [f"{sign}int{2 * bits}_t", f"{'' if sign else 'u'}int{bits}_t"]
    return {"char": ["signed char", "unsigned char"], "short": ["int"]}.get(name, [])
