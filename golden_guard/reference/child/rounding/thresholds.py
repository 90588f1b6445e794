"""The decisions of the project's own code, as lists of numbers that a search can steer by."""

from __future__ import annotations

import functools
import operator
from typing import Any, Iterator

import numpy as np

from .. import wire
from . import callees, rewriting
from .callees import Way
from .decisions import Decision, Log
from .hooks import Hooks
from .noise import numbers, wide

_MOST_VALUES = 20_000  # of one site
_MOST_TREES = 4  # of a forest
_CLAMPS = ("clip", "min", "max")
_ROUNDINGS = ("round", "around", "rint")
_TRUNCATIONS = ("int", "floor", "ceil", "trunc", "fix", "astype", "floordiv")
_MAY_DECIDE = (Way.OPERATOR, Way.COMPARISON, Way.DECISION, Way.HIGHER_ORDER)


class Listener(Hooks):
    """Tells the judge of each decision, even of one that no noise can change.

    It works out no errors, and lets libraries run as they are, which is many times as fast.
    """

    def operate(self, site: int, name: str, left: Any, right: Any) -> Any:
        if name == "floordiv":
            return super().operate(site, name, left, right)
        self._count()
        return getattr(operator, name)(left, right)

    def _stand_in(self, site: int, function: Any, unbound: Any, owner: tuple[Any, ...]) -> Any:
        if _hides_comparisons(unbound, owner):
            return functools.partial(self._listened_to, site, function, owner)
        if callees.treatment(unbound) in _MAY_DECIDE:
            return super()._stand_in(site, function, unbound, owner)
        return function

    def _listened_to(
        self, site: int, function: Any, owner: Any, /, *arguments: Any, **options: Any
    ) -> Any:
        for pair in _hidden_comparisons(function.__name__, (*owner, *arguments)):
            self._judge.decide(site, pair, None, True)
        return function(*arguments, **options)

    def _is_heard(self, operands: Any) -> bool:
        return True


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


def _hides_comparisons(function: Any, owner: tuple[Any, ...]) -> bool:
    """Tell whether this is a clamp, or the prediction of scikit-learn's trees."""
    name = getattr(function, "__name__", "")
    if name in ("predict", "predict_proba", "decision_function"):
        return any(hasattr(model, "tree_") or hasattr(model, "estimators_") for model in owner)
    return name in _CLAMPS


def _hidden_comparisons(name: str, arguments: tuple[Any, ...]) -> Iterator[tuple[Any, Any]]:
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
