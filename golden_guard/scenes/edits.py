"""The `set` edits of an input. Their `at` is a NumPy index, which is read without running it."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from typing import Any

import numpy as np

from golden_guard.model.arithmetic import integer
from golden_guard.model.dtypes import Array, InvalidValueError


class MisplacedEditError(InvalidValueError):
    """An edit does not fit the array. The text follows the quoted index in a sentence."""

    def __init__(self, key: str, fact: str) -> None:
        super().__init__(fact)
        self.key = key  # "at" or "to"


def apply_edit(values: Array, index: Any, new: Array) -> None:
    try:
        selected = np.shape(values[index])
    except (IndexError, OverflowError, ValueError):
        selected = (0,)
    if 0 in selected:
        fact = f"selects nothing in an array of shape {list(values.shape)}."
        raise MisplacedEditError("at", fact)
    try:
        values[index] = new
    except (TypeError, ValueError):
        fact = f"selects the shape {list(selected)}, not {list(new.shape)}."
        raise MisplacedEditError("to", fact) from None


def parse_index(text: str, names: Mapping[str, Any]) -> Any:
    """Return the index that a text means. `names` are the constants and sizes that it may use."""
    try:
        tree = ast.parse(f"_[{text}]", mode="eval").body
        if not (isinstance(tree, ast.Subscript) and isinstance(tree.value, ast.Name)):
            raise SyntaxError
        axes = tree.slice.elts if isinstance(tree.slice, ast.Tuple) else [tree.slice]
        return tuple(_axis(axis, names) for axis in axes)
    except (SyntaxError, RecursionError, MemoryError, ZeroDivisionError):
        fact = f'"{text[:80]}" is not an index such as 5, "10:20" or "-1, 0:3".'
        raise InvalidValueError(fact) from None


def _axis(node: ast.expr, names: Mapping[str, Any]) -> Any:
    match node:
        case ast.Slice(lower=lower, upper=upper, step=step):
            return slice(*(part and integer(part, names) for part in (lower, upper, step)))
        case ast.List(elts=items):
            return [integer(item, names) for item in items]
        case ast.Constant(value=value) if value is Ellipsis:
            return ...
    return integer(node, names)
