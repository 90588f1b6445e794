"""Whether the C's own copies of contract constants have the contract's values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from golden_guard.config.mirrors import MirroredConstant, slack_of
from golden_guard.model.dtypes import Array, index_at
from golden_guard.native.harness.protocol import Transcript
from golden_guard.support import words
from golden_guard.support.findings import Finding, Kind

_HINT = (
    "The vectors were frozen with the contract's value, so the C is most likely the one to change."
)


def judge(transcript: Transcript, mirrors: Sequence[MirroredConstant]) -> Iterator[Finding]:
    for number, mirror in enumerate(mirrors if transcript.has_head else ()):
        if number not in transcript.mirrors:
            fact = f"the harness's line on {mirror.name} was lost on the way."
            hint = "Capture its output again."
            yield Finding(Kind.COULD_NOT_CHECK, fact, hint, code="records-damaged")
        elif fact := difference(mirror, np.array(transcript.mirrors[number])):
            yield mirror.place.finding(fact, _HINT, Kind.MISMATCH, code="mirror-differs")


def difference(mirror: MirroredConstant, got: Array) -> str:
    wanted, theirs = np.array(mirror.value, np.float64), mirror.expression.strip("{}")
    theirs += f" ({mirror.place.file}:{mirror.place.line})"
    if got.size != wanted.size:
        has = words.count(wanted.size, "value")
        return f"{mirror.name} has {has} in the contract, and {got.size:,} in the C's {theirs}."
    with np.errstate(all="ignore"):
        is_close = abs(got - wanted.ravel()) <= slack_of(mirror) * abs(wanted.ravel())
    wrong = np.flatnonzero(~is_close)
    if not wrong.size:
        return ""
    at = "".join(f"[{index}]" for index in index_at(wrong[0], wanted.shape))
    here, there = _as_typed(wanted.ravel()[wrong[0]]), _as_typed(got[wrong[0]])
    more = f" {words.count(wrong.size, 'value')} differ." if wrong.size > 1 else ""
    return f"{mirror.name}{at} is {here} in the contract, and {there} in the C's {theirs}.{more}"


def _as_typed(value: float) -> str:
    """Return a float's value in the digits that were typed for it."""
    if float(value).is_integer() and abs(value) <= 2**53:
        return str(int(value))
    with np.errstate(over="ignore"):
        return str(np.float32(value) if float(np.float32(value)) == value else value)
