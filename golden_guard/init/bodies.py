"""What a C function's body suggests: lengths to try, its status of success, and a sentinel."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable

from tree_sitter import Node

from golden_guard.csource.c_constants import Number
from golden_guard.csource.c_functions import CFunction, TranslationUnit
from golden_guard.csource.c_syntax import fields, text_of, walk

_SENTINEL = re.compile(r"SENTINEL|MISSING|INVALID|NO_?DATA", re.IGNORECASE)


class Body:
    def __init__(self, function: CFunction, unit: TranslationUnit) -> None:
        self._function, self._unit = function, unit
        self._nodes = list(walk(function.body)) if function.body else []
        self._targets = [text_of(node, "left") for node in self._of_type("assignment_expression")]

    def assigned(self) -> set[str]:
        return {name for target in self._targets for name in re.findall(r"\w+", target)[:1]}

    def reach(self) -> int:
        """Return the largest constant in a loop's head or an index, which a signal should pass."""
        texts = [text_of(node).partition("[")[2] for node in self._of_type("subscript_expression")]
        for loop in self._of_type("for_statement"):
            texts += map(text_of, fields(loop, "initializer", "condition", "update"))
        return max(self._lengths_among(re.findall(r"\w+", " ".join(texts))), default=0)

    def constants(self) -> list[int]:
        """Return the whole numbers that it names or spells out, the innermost last."""
        named = (node for node in self._nodes if node.type in ("identifier", "number_literal"))
        return list(dict.fromkeys(self._lengths_among(dict.fromkeys(map(text_of, named)))))

    def steps_through(self, pointer: str) -> bool:
        pattern = rf"(?<![\w.>]){pointer} *(\[|\+)|\+\+ *{pointer}\b(?!->)"
        return bool(re.search(pattern, text_of(self._function.body)))

    def last_place(self, array: str) -> int:
        """Return the highest constant index of an array, which a run may not come to."""
        indices = re.findall(rf"\b{array} *\[([^][]+)\]", text_of(self._function.body))
        return max(self._lengths_among(indices), default=0)

    def _lengths_among(self, expressions: Iterable[str]) -> list[int]:
        return [v for v in map(self._unit.value, expressions) if isinstance(v, int) and v > 1]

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
