"""The arrays of a failed scene, for plots. They are no part of a result's JSON."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

Values = Any  # a NumPy array, named so because `check --stamps` must not import NumPy


@dataclass(frozen=True, eq=False)
class Comparison:
    """One output on both sides."""

    name: str
    names: tuple[str, ...]  # of its last axis, if it has any
    python: Values
    c: Values  # flat if its length is wrong
    bound: Values
    error: Values  # C less Python, which is exact even for integers that a float cannot hold
    wrong: Values  # a mask. It and `error` are empty if the length is wrong
    c_size: int  # by the C's own counts. It reports no more values than Python has


@dataclass(frozen=True, eq=False)
class Stimulus:
    """One input."""

    name: str
    values: Values
    missing: Values  # a mask


@dataclass(frozen=True, eq=False)
class Exhibit:
    twin: str
    toolchain: str
    scene: str
    inputs: tuple[Stimulus, ...]
    outputs: tuple[Comparison, ...]  # those that the C reported
