"""The range of a converter's codes, where the comments of both sides state it for an input."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable

import numpy as np

from golden_guard.csource.c_functions import CFunction
from golden_guard.init.draft import Draft
from golden_guard.init.pairs.c_side import comments_on
from golden_guard.init.python_functions import PythonFunction

_RANGE = r"(-?\d+) ?(?:to|\.\.\.?|-) ?(\d+)\b"
_MOST_BETWEEN = 24  # characters from the input's name to its range


def state(draft: Draft, python: PythonFunction, declarations: Iterable[CFunction]) -> None:
    """No run can tell which codes a sensor gives, and one side's word could hide its own bug."""
    docstring = (python.node and ast.get_docstring(python.node)) or ""
    comments = "\n".join(text for each in declarations for text in comments_on(each.node))
    for entry in (each for each in draft.inputs if each.shape and "range" not in each.keys):
        stated = of(entry.name, docstring) & of(entry.name, comments)
        if len(stated) == 1 and re.fullmatch(r"u?int\d+", entry.keys["dtype"]):
            (low, high), limits = stated.pop(), np.iinfo(entry.keys["dtype"])
            if limits.min <= low and high < limits.max and "default" not in entry.keys:
                entry.state("range", [low, high], "as the comments of both sides say")
                draft.notes.append(
                    f"Both sides say that {entry.name} is {low} to {high}, so no more is tested."
                )


def of(name: str, text: str) -> set[tuple[int, int]]:
    """Return the ranges of whole bits that follow this name, with no arrow or sentence between."""
    between = rf"((?:(?!->|\bto\b|\breturn)[^.;\n]){{0,{_MOST_BETWEEN}}}?)"
    pattern = rf"\b{re.escape(name)}\b{between}{_RANGE}"
    found = {(int(low), int(high)) for _, low, high in re.findall(pattern, text)}
    return {(low, high) for low, high in found if _is_of_whole_bits(low, high)}


def _is_of_whole_bits(low: int, high: int) -> bool:
    return high >= 127 and (high + 1).bit_count() == 1 and low in (0, -high - 1)
