"""Numbers and arrays as the JSON spells them, so that no formatter can change their meaning."""

from __future__ import annotations

import base64
import math
import re
from typing import Any

import numpy as np

from golden_guard.model.dtypes import Array

MAX_PLAIN_INPUT = 1024  # values; a longer input is packed
MAX_PLAIN_OUTPUT = 8192  # nobody reads more, and `diff` shows what moved in them

_SPELT = re.compile(r"NaN|-?Infinity|-0|-?[0-9]{16,20}")


def spell(value: Any) -> Any:
    """Return a JSON-like value with the numbers that JSON tools would damage as strings."""
    if isinstance(value, list | tuple):
        return [spell(item) for item in value]
    if isinstance(value, float):
        if not math.isfinite(value):
            return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
        return "-0" if value == 0 and math.copysign(1, value) < 0 else value
    return str(value) if isinstance(value, int) and abs(value) > 2**53 else value


def unspell(value: Any) -> Any:
    if isinstance(value, list):
        return [unspell(item) for item in value]
    if isinstance(value, str) and _SPELT.fullmatch(value):
        return int(value) if len(value) >= 16 else float(value)
    return value


def shortest(array: Array) -> Any:
    """Return the array as Python numbers with the fewest digits that give the same bits."""
    if array.dtype != np.float32:
        return array.tolist()
    with np.errstate(invalid="ignore"):  # NumPy 1.24 warns of a NaN here
        short = array.astype(str).astype(np.float64)
    # JSON is read through a double, and that second rounding loses a very few of the short forms.
    return np.where(short.astype(np.float32) == array, short, array).tolist()


def little_endian(array: Array) -> bytes:
    return array.astype(array.dtype.newbyteorder("<")).tobytes()


def spell_array(array: Array, most_plain: int) -> Any:
    if array.size > most_plain:
        return {"base64": base64.b64encode(little_endian(array)).decode()}
    numbers = shortest(array)
    return numbers if _is_ordinary(array) else spell(numbers)


def _is_ordinary(array: Array) -> bool:
    if array.dtype.kind != "f":
        return array.itemsize < 8
    return bool(np.all(np.isfinite(array) & ((array != 0) | ~np.signbit(array))))


def read_array(spelt: Any, dtype: str, shape: tuple[int, ...]) -> Array:
    if isinstance(spelt, dict):
        packed = np.frombuffer(base64.b64decode(spelt["base64"]), np.dtype(dtype).newbyteorder("<"))
        return packed.astype(dtype).reshape(shape)
    # NumPy reads each of our strings as the number that it stands for.
    return np.array(spelt, dtype).reshape(shape)
