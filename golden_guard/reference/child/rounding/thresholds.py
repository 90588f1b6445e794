"""The decisions of the project's own code, as lists of numbers that a search can steer by."""

from __future__ import annotations

from typing import Any, Iterator

import numpy as np

from .. import wire
from . import rewriting
from .decisions import Decision, Log
from .noise import numbers, wide

_MOST_VALUES = 20_000  # of one site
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
