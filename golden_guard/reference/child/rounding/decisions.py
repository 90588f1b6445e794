"""Comparisons and roundings to whole numbers, and which of them noise may change.

A rehearsal notes them twice: for the scene's inputs, and for slightly different ones. One whose
operands were the same both times is part of the design, as a band's edge is, and each draw replays
it. So is a guard against a value that is all but zero, since it is for the C to honour that.
"""

from __future__ import annotations

import copy
from collections import defaultdict
from typing import Any, Dict, List, NamedTuple, Optional, Tuple

import numpy as np

from .noise import numbers, wide

_NEGLIGIBLE = 1e-3  # A guard is replayed for a value below this share of its limit.
_LEAST_LIMIT = 1e-12  # A limit that follows the input, and is below this, is itself only rounding.


class Decision(NamedTuple):
    operands: tuple[Any, ...]
    result: Any
    may_guard: bool  # it is a comparison in the project's own code


Log = Dict[int, List[Decision]]  # by site, in the order in which they were made
# For each decision of a site: the answer to replay and for which values, or None to leave it free.
Script = Dict[int, List[Optional[Tuple[Any, Any]]]]


class Recorder:
    """Notes each decision, and changes none."""

    def __init__(self) -> None:
        self.log: Log = defaultdict(list)

    def decide(self, site: int, operands: tuple[Any, ...], result: Any, may_guard: bool) -> Any:
        self.log[site].append(Decision(tuple(map(_kept, operands)), _kept(result), may_guard))
        return result


class Player:
    """Gives the rehearsal's answer wherever the script has one."""

    def __init__(self, script: Script) -> None:
        self._waiting = {site: iter(answers) for site, answers in script.items()}

    def decide(self, site: int, operands: tuple[Any, ...], result: Any, may_guard: bool) -> Any:
        replay = next(self._waiting[site], None) if site in self._waiting else None
        if replay is None:
            return result
        answer, where = replay
        if where is True:
            return _kept(answer)
        if np.shape(result) != where.shape:
            return result
        return (answer & where) | (result & ~where)


def script(log: Log, other: Log) -> Script:
    """Return what to replay. `other` is the log of the same reference for other inputs."""
    found: Script = {}
    for site, decisions in log.items():
        others = [*other.get(site, ()), *[None] * len(decisions)]
        replays = [_replay(one, twin) for one, twin in zip(decisions, others)]
        if any(replays):
            found[site] = replays
    return found


def _replay(decision: Decision, other: Decision | None) -> tuple[Any, Any] | None:
    theirs = other.operands if other else [None] * len(decision.operands)
    is_fixed = [_is_same(a, b) for a, b in zip(decision.operands, theirs)]
    if other and all(is_fixed):
        return decision.result, True
    if not decision.may_guard:
        return None
    left, right = (abs(each if type(each) is float else wide(each)) for each in decision.operands)
    where = _guards(left, right, *is_fixed) | _guards(right, left, *reversed(is_fixed))
    if np.ndim(decision.result) == 0:
        return (decision.result, True) if where else None
    is_usable = np.any(where) and np.shape(where) == np.shape(decision.result)
    return (decision.result, where) if is_usable else None


def _guards(value: Any, limit: Any, is_value_fixed: bool, is_limit_fixed: bool) -> Any:
    if is_limit_fixed:
        return value <= _NEGLIGIBLE * limit
    return (value == 0) & (limit > _LEAST_LIMIT) & (not is_value_fixed)


def _is_same(a: Any, b: Any) -> bool:
    if isinstance(a, (int, float)) and isinstance(b, (int, float)):
        return a == b
    first, second = numbers(a), numbers(b)
    if first is None or second is None:
        return first is None and second is None and type(a) is type(b) and _is_same_list(a, b)
    return bool(first.shape == second.shape and first.tobytes() == second.tobytes())


def _is_same_list(a: Any, b: Any) -> bool:
    """Compare lists by their items. What is neither a list nor numbers is an option, as a dtype."""
    return not isinstance(a, (list, tuple)) or (len(a) == len(b) and all(map(_is_same, a, b)))


def _kept(value: Any) -> Any:
    """Return a copy of what the reference might go on to change in place."""
    return value if isinstance(value, (int, float, np.generic)) else copy.copy(value)
