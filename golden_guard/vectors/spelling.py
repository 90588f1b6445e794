"""Numbers and arrays as the JSON spells them, so that no formatter can change their meaning."""

from __future__ import annotations

import base64
import math
import re
from itertools import groupby
from typing import Any

import numpy as np

from golden_guard.model import measured
from golden_guard.model.dtypes import Array

MAX_PLAIN_INPUT = 1024  # values; a longer input is packed
MAX_PLAIN_OUTPUT = 8192  # nobody reads more, and `diff` shows what moved in them
MAX_PLAIN_BOUNDS = 256
# Packed values come in blocks, and a block that repeats is stored once. This length holds whole
# rows of most signals, so that a constant or an alternating one is the same in every block.
BLOCK_BYTES = 384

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


def blocks(array: Array) -> list[str]:
    """Return the array's little-endian bytes in base 64, cut into blocks."""
    text, length = base64.b64encode(little_endian(array)).decode(), BLOCK_BYTES // 3 * 4
    return [text[start : start + length] for start in range(0, len(text), length)]


def spell_array(array: Array, most_plain: int, in_blocks: bool = False) -> Any:
    """`in_blocks` allows the form in which a block that repeats is written once."""
    if array.size > most_plain:
        return _packed(array, in_blocks)
    numbers = shortest(array)
    return numbers if _is_ordinary(array) else spell(numbers)


def repeated_bytes(array: Array) -> int:
    """Return how many bytes lie in blocks that are the same as the one before."""
    data = array.tobytes()
    whole = np.frombuffer(data, np.uint8, len(data) - len(data) % BLOCK_BYTES)
    rows = whole.reshape(-1, BLOCK_BYTES)
    return BLOCK_BYTES * int(np.all(rows[1:] == rows[:-1], axis=1).sum())


def _packed(array: Array, in_blocks: bool) -> dict[str, Any]:
    if not in_blocks or 2 * repeated_bytes(array) < array.nbytes:
        return {"base64": base64.b64encode(little_endian(array)).decode()}
    runs = groupby(blocks(array))
    return {"blocks": [{"base64": block, "times": len(list(same))} for block, same in runs]}


def spell_bounds(bounds: Array) -> Any:
    if bounds.size <= MAX_PLAIN_BOUNDS:
        return spell(bounds.tolist())
    levels, places = measured.indexed(bounds)
    return {"levels": spell(levels.tolist()), **_packed(places, in_blocks=True)}


def read_bounds(spelt: Any, shape: tuple[int, ...]) -> Array:
    if isinstance(spelt, dict):
        return np.array(spelt["levels"], np.float64)[read_array(spelt, "uint8", shape)]
    return read_array(spelt, "float64", shape)


def _is_ordinary(array: Array) -> bool:
    if array.dtype.kind != "f":
        return array.itemsize < 8
    return bool(np.all(np.isfinite(array) & ((array != 0) | ~np.signbit(array))))


def read_array(spelt: Any, dtype: str, shape: tuple[int, ...]) -> Array:
    if isinstance(spelt, dict):
        runs = spelt.get("blocks") or [{**spelt, "times": 1}]
        parts = [(base64.b64decode(run["base64"]), run["times"]) for run in runs]
        if sum(len(part) * times for part, times in parts) > 8 * math.prod(shape):
            raise ValueError("the blocks hold more than the shape does")
        data = b"".join(part * times for part, times in parts)
        packed = np.frombuffer(data, np.dtype(dtype).newbyteorder("<"))
        return packed.astype(dtype).reshape(shape)
    # NumPy reads each of our strings as the number that it stands for.
    return np.array(spelt, dtype).reshape(shape)
