"""What a C function's body shows of its parameters: how far it indexes them, and what it writes."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tree_sitter import Node

from golden_guard.csource.c_constants import Number
from golden_guard.csource.c_syntax import name_in, text_of, walk
from golden_guard.init.prototypes import CFunction, Unit

_BOUND = re.compile(r"(\w+) *(<=|<|!=) *([^&|]+)")
_ENDLESS = 10**7
_SENTINEL = re.compile(r"SENTINEL|MISSING|INVALID|NO_?DATA", re.IGNORECASE)


class Body:
    def __init__(self, function: CFunction, unit: Unit) -> None:
        self._function, self._unit = function, unit
        self._nodes = list(walk(function.body)) if function.body else []

    def writes(self, name: str) -> bool:
        target = re.compile(rf"\(?\*[ (]*{name}\b.*|{name} *(\[|->).*", re.DOTALL)
        assigned = (text_of(node, "left") for node in self._of_type("assignment_expression"))
        calls = map(text_of, self._of_type("call_expression"))
        filling = re.compile(rf"(std::)?(mem(set|cpy|move)|\w*sort|nth_element) *\( *&?{name}\b")
        return any(map(target.fullmatch, assigned)) or any(map(filling.match, calls))

    def assigned(self) -> set[str]:
        targets = (text_of(node, "left") for node in self._of_type("assignment_expression"))
        return {match[0] for target in targets if (match := re.search(r"\w+", target))}

    def reach(self) -> int:
        """The largest constant that steers a loop or an index: a shorter signal tests only part."""
        steering = [
            text_of(node).partition("[")[2] for node in self._of_type("subscript_expression")
        ]
        steering += [
            text_of(n, part)
            for n in self._of_type("for_statement")
            for part in ("initializer", "condition", "update")
        ]
        return max(self._whole(re.findall(r"\w+", " ".join(steering))), default=0)

    def constants(self) -> list[int]:
        return self._whole(self._function.mentions)

    def capacity(self, lengths: Sequence[str]) -> int | None:
        """The most that it refuses or has room for, going by its tests and its own buffers."""
        text, endless = text_of(self._function.body), dict.fromkeys(lengths, _ENDLESS)
        tests = (
            re.findall(rf"\bif *\([^;{{]*?\b{name} *(?:>|!=) *(\w+)", text) for name in lengths
        )
        limits = self._whole(word for found in tests for word in found)
        files = (node for file in self._unit.files for node in walk(file.root))
        for array in (node for node in files if node.type == "array_declarator"):
            if (name := name_in(array)) not in self._function.mentions:
                continue
            # Where it is handed on, as to memcpy, it may be filled to the length.
            reach = self.extent(name, endless, past=array) or _ENDLESS * self.writes(name)
            if reach >= _ENDLESS // 2:
                limits += self._whole([text_of(array, "size")])
        return min((limit for limit in limits if limit >= 8), default=None)

    def _whole(self, expressions: Iterable[str]) -> list[int]:
        return [v for v in map(self._unit.value, expressions) if isinstance(v, int) and v > 1]

    def extent(self, name: str, sizes: Mapping[str, int], past: Node | None = None) -> int | None:
        """One more than the highest index, where every one follows from the loops around it."""
        uses = [n for n in self._of_type("identifier") if text_of(n) == name and n.parent != past]
        tops = []
        for use in (use.parent for use in uses if use.parent and not _is_a_test(use.parent)):
            if use.type != "subscript_expression":
                return None
            index = text_of(use).partition("[")[2].removesuffix("]")
            tops.append(self._unit.value(index, self._last_turn(use, sizes)))
        whole = [top for top in tops if isinstance(top, int)]
        return max(whole) + 1 if whole and len(whole) == len(tops) else None

    def loop_lengths(self, sizes: Mapping[str, int]) -> list[int]:
        """Innermost first."""
        bounds = (_BOUND.match(text_of(n, "condition")) for n in self._of_type("for_statement"))
        values = [self._unit.value(bound[3], sizes) for bound in bounds if bound]
        return list(dict.fromkeys(v for v in reversed(values) if isinstance(v, int) and v > 1))

    def last_return(self) -> str:
        returns = self._of_type("return_statement")
        return text_of(returns[-1]).removeprefix("return").strip(" \n;()") if returns else ""

    def sentinel(self) -> tuple[str, Number] | None:
        """The constant with which it tells a missing reading."""
        for name in sorted(filter(_SENTINEL.search, self._function.mentions)):
            compared = re.compile(rf"[=!]= *\(?{name}\b|\b{name}\)? *[=!]=")
            value = self._unit.value(name)
            if value is not None and compared.search(text_of(self._function.body)):
                return name, value
        return ("isnan", math.nan) if "isnan" in self._function.mentions else None

    def _of_type(self, kind: str) -> list[Node]:
        return [node for node in self._nodes if node.type == kind]

    def _last_turn(self, use: Node, sizes: Mapping[str, int]) -> dict[str, Number | None]:
        """The local variables in the last turn of every loop around this place."""
        known: dict[str, Number | None] = dict(sizes)
        for outer in reversed(list(_ancestors(use))):
            if outer.type == "compound_statement":
                declared = (
                    d
                    for s in outer.named_children
                    if s.type == "declaration"
                    for d in s.named_children
                )
                for local in (d for d in declared if d.type == "init_declarator"):
                    if not self._is_changed(name := name_in(local)):
                        known[name] = self._unit.value(text_of(local, "value"), known)
            elif outer.type == "for_statement" and (
                bound := _BOUND.match(text_of(outer, "condition"))
            ):
                end = self._unit.value(bound[3], known)
                stride = self._unit.value(text_of(outer, "update").partition("+=")[2], known) or 1
                known[bound[1]] = end and (end - (bound[2] != "<=")) // stride * stride
        return known

    def _is_changed(self, name: str) -> bool:
        changes = [*self._of_type("assignment_expression"), *self._of_type("update_expression")]
        return any(name in (text_of(node, "left"), text_of(node, "argument")) for node in changes)


def _is_a_test(parent: Node) -> bool:
    """As of a pointer against null."""
    return text_of(parent, "operator") in ("!", "==", "!=")


def _ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)
