"""What a C function's body shows of its parameters: how far it indexes them, and what it writes."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence

from tree_sitter import Node

from golden_guard.csource.c_constants import Number
from golden_guard.csource.c_functions import CFunction, TranslationUnit
from golden_guard.csource.c_syntax import ancestors, fields, name_in, text_of, walk

_BOUND = re.compile(r"(\w+) *(<=|<|!=) *([^&|]+)")
_HUGE_LENGTH = 10**7  # an index that comes near it must follow the length
MIN_CAPACITY = 8  # a smaller limit is on something other than the signal's length
_SENTINEL = re.compile(r"SENTINEL|MISSING|INVALID|NO_?DATA", re.IGNORECASE)


class Body:
    def __init__(self, function: CFunction, unit: TranslationUnit) -> None:
        self._function, self._unit = function, unit
        self._nodes = list(walk(function.body)) if function.body else []
        self._targets = [text_of(node, "left") for node in self._of_type("assignment_expression")]

    def writes(self, name: str) -> bool:
        target = re.compile(rf"\(?\*[ (]*{name}\b.*|{name} *(\[|->).*", re.DOTALL)
        calls = map(text_of, self._of_type("call_expression"))
        filling = re.compile(rf"(std::)?(mem(set|cpy|move)|\w*sort|nth_element) *\( *&?{name}\b")
        return any(map(target.fullmatch, self._targets)) or any(map(filling.match, calls))

    def assigned(self) -> set[str]:
        return {name for target in self._targets for name in re.findall(r"\w+", target)[:1]}

    def reach(self) -> int:
        """Return the largest constant in a loop's head or an index, which a signal should pass."""
        texts = [text_of(node).partition("[")[2] for node in self._of_type("subscript_expression")]
        for loop in self._of_type("for_statement"):
            texts += map(text_of, fields(loop, "initializer", "condition", "update"))
        return max(self._lengths_among(re.findall(r"\w+", " ".join(texts))), default=0)

    def constants(self) -> list[int]:
        return self._lengths_among(self._function.mentions)

    def capacity(self, lengths: Sequence[str]) -> int | None:
        """Return the longest input that it has room for, going by its tests and its buffers."""
        text, huge = text_of(self._function.body), dict.fromkeys(lengths, _HUGE_LENGTH)
        limits = []
        for name in lengths:
            limits += self._lengths_among(
                re.findall(rf"\bif *\([^;{{]*?\b{name} *(?:>|!=) *(\w+)", text)
            )
        for array in (node for file in self._unit.files for node in walk(file.root)):
            if array.type == "array_declarator" and name_in(array) in self._function.mentions:
                extent = self.extent(name_in(array), huge, past=array)
                is_filled = self.writes(name_in(array)) and self._goes_with(name_in(array), lengths)
                if extent >= _HUGE_LENGTH // 2 if extent else is_filled:
                    limits += self._lengths_among([text_of(array, "size")])
        return min((limit for limit in limits if limit >= MIN_CAPACITY), default=None)

    def _goes_with(self, array: str, lengths: Sequence[str]) -> bool:
        """Tell whether an array may be filled to a length, by a call or by a loop that appends."""
        calls = (text_of(call) for call in self._of_type("call_expression"))
        heads = [call for call in calls if re.search(rf"\b{array}\b", call)]
        for loop in self._of_type("for_statement"):
            body = text_of(loop, "body")
            indices = re.findall(rf"\b{array} *\[ *(\w+) *(?:\+\+ *)?\]", body)
            indices = [index for index in indices if self._unit.value(index) is None]
            # An index that is assigned wraps around, as that of a ring does.
            if any(not re.search(rf"\b{index} *[%&]?=(?!=)", body) for index in indices):
                heads.append(text_of(loop, "condition"))
        return any(set(re.findall(r"\w+", head)) & set(lengths) for head in heads)

    def _lengths_among(self, expressions: Iterable[str]) -> list[int]:
        return [v for v in map(self._unit.value, expressions) if isinstance(v, int) and v > 1]

    def extent(self, name: str, sizes: Mapping[str, int], past: Node | None = None) -> int | None:
        """Return one more than the highest index, if each follows from the loops around it."""
        uses = [n for n in self._of_type("identifier") if text_of(n) == name and n.parent != past]
        tops = []
        for use in (use.parent for use in uses if use.parent and not _is_a_test(use.parent)):
            if use.type != "subscript_expression":
                return None
            index = text_of(use).partition("[")[2].removesuffix("]")
            tops.append(self._unit.value(index, self._last_iteration(use, sizes)))
        whole = [top for top in tops if isinstance(top, int)]
        return max(whole) + 1 if whole and len(whole) == len(tops) else None

    def loop_lengths(self, sizes: Mapping[str, int]) -> list[int]:
        """Return the lengths of the loops, innermost first."""
        bounds = (_BOUND.match(text_of(n, "condition")) for n in self._of_type("for_statement"))
        values = [self._unit.value(bound[3], sizes) for bound in bounds if bound]
        return list(dict.fromkeys(v for v in reversed(values) if isinstance(v, int) and v > 1))

    def last_return(self) -> str:
        returns = self._of_type("return_statement")
        return text_of(returns[-1]).removeprefix("return").strip(" \n;()") if returns else ""

    def sentinel(self) -> tuple[str, Number] | None:
        """Return the name and the value with which the function recognises a missing reading."""
        for name in sorted(filter(_SENTINEL.search, self._function.mentions)):
            compared = re.compile(rf"[=!]= *\(?{name}\b|\b{name}\)? *[=!]=")
            value = self._unit.value(name)
            if value is not None and compared.search(text_of(self._function.body)):
                return name, value
        return ("isnan", math.nan) if "isnan" in self._function.mentions else None

    def _of_type(self, kind: str) -> list[Node]:
        return [node for node in self._nodes if node.type == kind]

    def _last_iteration(self, use: Node, sizes: Mapping[str, int]) -> dict[str, Number | None]:
        """Return the local variables in the last iteration of every loop around this place."""
        known: dict[str, Number | None] = dict(sizes)
        for outer in reversed(list(ancestors(use))):
            bound = _BOUND.match(text_of(outer, "condition"))
            if outer.type == "compound_statement":
                for declaration in (n for n in outer.named_children if n.type == "declaration"):
                    for local in fields(declaration, "declarator"):
                        if local.type == "init_declarator" and not self._is_changed(name_in(local)):
                            known[name_in(local)] = self._unit.value(text_of(local, "value"), known)
            elif outer.type == "for_statement" and bound:
                counter, comparison, limit = bound.groups()
                last = self._unit.value(limit, known)
                if last and comparison != "<=":
                    last -= 1
                stride = self._unit.value(text_of(outer, "update").partition("+=")[2], known) or 1
                known[counter] = last and last // stride * stride
        return known

    def _is_changed(self, name: str) -> bool:
        stepped = (text_of(node, "argument") for node in self._of_type("update_expression"))
        return name in self._targets or name in stepped


def _is_a_test(parent: Node) -> bool:
    """Return whether this is a test such as that of a pointer against null."""
    return text_of(parent, "operator") in ("!", "==", "!=")
