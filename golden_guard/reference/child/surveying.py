"""Notes which of the project's functions a call enters, and which numbers they hold."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from types import FrameType, ModuleType
from typing import Any, Callable

import numpy as np

from . import importing, wire

_LARGEST = 20_000  # values, in an array that the C may have as a table
_MOST_ARRAYS = 400
_MOST_RETURNS = 3  # of one function, at which its variables are read
_DEEPEST = 3  # such as the `mean_` of a scaler in a list


def survey(call: Callable[[], Any]) -> tuple[dict[str, list[str]], list[dict[str, Any]]]:
    """Return the functions by file, and the arrays. Those of a module come before a function's."""
    returns: Counter[tuple[str, str]] = Counter()
    constants: dict[bytes, Any] = {}
    variables: dict[bytes, Any] = {}

    def watch(frame: FrameType, event: str, _: Any) -> None:
        code = frame.f_code
        if event == "return" and is_own(code.co_filename):
            returns[code.co_filename, code.co_name] += 1
            if returns[code.co_filename, code.co_name] <= _MOST_RETURNS:
                found = constants if code.co_name == "<module>" else variables
                _gather(dict(frame.f_locals), _DEEPEST + 1, found)

    own: dict[str, bool] = {}

    def is_own(file: str) -> bool:
        if file not in own:
            own[file] = os.path.realpath(file) in importing.imported
        return own[file]

    sys.setprofile(watch)
    try:
        with suppress(Exception):  # A scene that must be refused may raise.
            call()
    finally:
        sys.setprofile(None)
    entered: dict[str, list[str]] = {}
    for file, name in returns:
        entered.setdefault(os.path.realpath(file), []).append(name)
    # A function's scalars come from the input, and say nothing about the C's constants.
    arrays = [*constants.values(), *(each for each in variables.values() if each.size > 1)]
    return entered, [wire.pack(array) for array in arrays[:_MOST_ARRAYS]]


def _gather(value: Any, depth: int, found: dict[bytes, Any]) -> None:
    if isinstance(value, (bool, str, bytes, type, ModuleType)) or callable(value):
        return
    if isinstance(value, (int, float, list, tuple, np.ndarray, np.generic)):
        with suppress(Exception):
            array = np.asarray(value)
            if array.dtype.kind in "iuf":
                if 0 < array.size <= _LARGEST and np.isfinite(array).all():
                    found[array.tobytes()] = array.astype(np.float64)
                return
    if isinstance(value, Mapping):
        parts = [part for key, part in value.items() if not str(key).startswith("__")]
    elif isinstance(value, (list, tuple)):
        parts = list(value)
    else:
        parts = list(getattr(value, "__dict__", {}).values())
    for part in parts[:_MOST_ARRAYS] if depth else ():
        _gather(part, depth - 1, found)
