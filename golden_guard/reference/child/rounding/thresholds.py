"""The decisions of the project's own code, as lists of numbers that a search can steer by."""

from __future__ import annotations

from typing import Any, Iterator

import numpy as np

from .. import wire
from . import rewriting
from .decisions import Decision, Log
from .noise import numbers, wide

_MOST_VALUES = 20_000  # of one site
_MOST_TREES = 4  # of a forest
_CLAMPS = ("clip", "min", "max")
_ROUNDINGS = ("round", "around", "rint")
_TRUNCATIONS = ("int", "floor", "ceil", "trunc", "fix", "astype", "floordiv")


def among(log: Log) -> Iterator[dict[str, Any]]:
    """Yield each site with its kind, and the left and right operand of each of its decisions."""
    for number, decisions in log.items():
        site = rewriting.sites[number]
        found = [pair for pair in map(_operands, decisions) if pair] if site.is_own else []
        if found:
            left, right = (
                np.concatenate([pair[side] for pair in found])[:_MOST_VALUES] for side in (1, 2)
            )
            place = {"site": number, "file": site.file, "line": site.line, "kind": found[0][0]}
            yield {**place, "left": wire.pack(left), "right": wire.pack(right)}


def hides_comparisons(function: Any, owner: tuple[Any, ...]) -> bool:
    """Tell whether this is a clamp, or the prediction of scikit-learn's trees."""
    name = getattr(function, "__name__", "")
    if name in ("predict", "predict_proba", "decision_function"):
        return any(hasattr(model, "tree_") or hasattr(model, "estimators_") for model in owner)
    return name in _CLAMPS


def hidden_comparisons(name: str, arguments: tuple[Any, ...]) -> Iterator[tuple[Any, Any]]:
    if name in _CLAMPS:
        return ((arguments[0], limit) for limit in arguments[1:3] if np.isscalar(limit))
    members = getattr(arguments[0], "estimators_", arguments[:1])
    trees = list(members.flat if isinstance(members, np.ndarray) else members)
    rows = wide(arguments[1]) if len(arguments) > 1 else ()
    models = (model.tree_ for model in trees[:_MOST_TREES] if hasattr(model, "tree_"))
    return (pair for tree in models for row in rows for pair in _path(tree, row))


def _path(tree: Any, row: Any) -> Iterator[tuple[float, float]]:
    node = 0
    while tree.children_left[node] >= 0:
        value, split = float(row[tree.feature[node]]), float(tree.threshold[node])
        yield value, split
        node = (tree.children_left if np.float32(value) <= split else tree.children_right)[node]


def _operands(decision: Decision) -> tuple[str, Any, Any] | None:
    arrays = [_real(operand) for operand in decision.operands[:2]]
    name = "compare" if decision.may_guard else decision.operands[-1]
    if arrays[0] is None:
        return None
    if name in ("searchsorted", "digitize") and arrays[1] is not None:
        values, edges = arrays if name == "digitize" else reversed(arrays)
        return _paired("compare", values.reshape(-1, 1), edges.ravel())
    if name == "compare" and arrays[1] is not None:
        return _paired("compare", *arrays)
    if name == "floordiv" and arrays[1] is not None:
        return _paired("truncate", arrays[0] / arrays[1], 0)
    if name in _ROUNDINGS or name in _TRUNCATIONS:
        return _paired("round" if name in _ROUNDINGS else "truncate", arrays[0], 0)
    return None


def _real(operand: Any) -> Any:
    is_listed = isinstance(operand, (list, tuple)) and all(map(np.isscalar, operand))
    array = numbers(np.array(operand) if is_listed else operand)
    return None if array is None or array.dtype.kind in "bc" else wide(array)


def _paired(kind: str, left: Any, right: Any) -> tuple[str, Any, Any] | None:
    try:
        first, second = np.broadcast_arrays(left, right)
    except ValueError:  # pandas has aligned them by their labels
        return None
    return kind, first.ravel(), second.ravel()
