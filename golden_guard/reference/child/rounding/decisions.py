"""Comparisons and roundings to whole numbers, and which of them noise may change.

A rehearsal notes them twice: for the scene's inputs, and for slightly different ones. One whose
operands were the same both times is part of the design, as a band's edge is, and each draw replays
it. So is a guard against a value that is all but zero, since it is for the C to honour that.
"""

from __future__ import annotations

import copy
from collections import defaultdict
from typing import Any, Dict, List, NamedTuple, Optional

import numpy as np

from .noise import numbers, peak, wide

_NEGLIGIBLE = 1e-3  # A guard is replayed for a value below this share of its limit.
_SAME = 1e-4  # An operand that noise moves by more than this share has met another decision first.
_LEAST_LIMIT = 1e-12  # A limit that follows the input, and is below this, is itself only rounding.


class Decision(NamedTuple):
    operands: tuple[Any, ...]
    result: Any
    may_guard: bool  # it is a comparison in the project's own code


class Replay(NamedTuple):
    decision: Decision
    guarded: Any  # the values for which it guards; None: its operands do not follow the input


Log = Dict[int, List[Decision]]  # by site, in the order in which they were made
Script = Dict[int, List[Optional[Replay]]]  # None leaves a decision free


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
        answer, where = replay.decision.result, replay.guarded
        if where is None:
            is_same = all(map(_is_near, operands, replay.decision.operands))
            return _kept(answer) if is_same else result
        if np.ndim(where) == 0:
            return answer
        return (answer & where) | (result & ~where) if np.shape(result) == where.shape else result


def script(log: Log, other: Log) -> Script:
    """Return what to replay. `other` is the log of the same reference for other inputs."""
    found: Script = {}
    for site, decisions in log.items():
        others = [*other.get(site, ()), *[None] * len(decisions)]
        replays = [_replay(one, twin) for one, twin in zip(decisions, others)]
        if any(replays):
            found[site] = replays
    return found


def _replay(decision: Decision, other: Decision | None) -> Replay | None:
    theirs = other.operands if other else [None] * len(decision.operands)
    is_fixed = [_is_same(a, b) for a, b in zip(decision.operands, theirs)]
    if other and all(is_fixed):
        return Replay(decision, None)
    if not decision.may_guard:
        return None
    left, right = (abs(each if type(each) is float else wide(each)) for each in decision.operands)
    where = _guards(left, right, *is_fixed) | _guards(right, left, *reversed(is_fixed))
    is_usable = np.any(where) and np.shape(where) == np.shape(decision.result)
    return Replay(decision, where) if is_usable else None


def _guards(value: Any, limit: Any, is_value_fixed: bool, is_limit_fixed: bool) -> Any:
    if is_limit_fixed:
        return value <= _NEGLIGIBLE * limit
    return (value == 0) & (limit > _LEAST_LIMIT) & (not is_value_fixed)


def _is_near(noisy: Any, clean: Any) -> bool:
    """Tell whether only noise sets an operand apart. None reaches a whole number."""
    if isinstance(noisy, float) and isinstance(clean, float):
        return noisy == clean or (abs(noisy - clean) <= _SAME * (abs(clean) + 1) and noisy % 1 != 0)
    first, second = numbers(noisy), numbers(clean)
    if first is None or second is None:
        return True
    if first.shape != second.shape or first.dtype.kind not in "fc":
        return bool(np.array_equal(first, second))
    is_near = (np.abs(first - second) <= _SAME * peak(second)) & (first != np.rint(first))
    return bool(np.all(is_near | (first == second)))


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
