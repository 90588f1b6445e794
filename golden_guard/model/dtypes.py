"""The number types that a twin may use, and how values are brought into one."""

from __future__ import annotations

import math
from typing import Any, Literal, SupportsInt, get_args

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Number = int | float
DType = Literal[
    "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float32", "float64"
]
DTYPES: tuple[DType, ...] = get_args(DType)


class InvalidValueError(ValueError):
    """Values that are not what was declared. The text is a sentence for the user."""

    def __init__(self, fact: str, index: tuple[int, ...] = (), with_index: str = "") -> None:
        """For an error about one value, `with_index` is the fact with that value's index in it."""
        super().__init__(with_index or fact)
        self.fact, self.index = fact, index


def is_float(dtype: str) -> bool:
    return dtype.startswith("float")


def c_type(dtype: str) -> str:
    return {"float32": "float", "float64": "double"}.get(dtype, f"{dtype}_t")


def fit(values: Any, dtype: str, *, rounding: bool) -> Array:
    """Return the values as `dtype`: never wrapped, and made whole only if `rounding` allows."""
    array = values if isinstance(values, np.ndarray) else np.array(values, dtype=object)
    with np.errstate(all="ignore"):
        try:
            return _floats(array, dtype) if is_float(dtype) else _integers(array, dtype, rounding)
        except OverflowError:
            raise InvalidValueError(f"a value does not fit {dtype}.") from None


def index_at(flat: SupportsInt, shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(int(flat), shape)))


def refuse(array: Array, wrong: Any, fact: str) -> None:
    """Raise InvalidValueError about the first value at which `wrong` holds, if there is one."""
    if np.any(wrong):
        index = index_at(np.argmax(wrong), array.shape)
        where = f" at {list(index)}" if index else ""
        value = str(array[index])
        raise InvalidValueError(f"{value} {fact}.", index, with_index=f"{value}{where} {fact}.")


def _floats(array: Array, dtype: str) -> Array:
    wide = array.astype(np.float64)
    narrow = wide.astype(dtype)
    refuse(array, np.isfinite(wide) & ~np.isfinite(narrow), f"does not fit {dtype}")
    narrow[np.isnan(narrow)] = math.nan  # one NaN, whatever sign and payload the CPU gave it
    return narrow


def _integers(array: Array, dtype: str, rounding: bool) -> Array:
    limits = np.iinfo(dtype)
    wide = array.astype(np.float64)
    whole = np.asarray(np.rint(wide))
    lowest, highest = max(limits.min, 1 - 2**53), min(limits.max, 2**53 - 1)  # exact as float64
    fits = lowest <= whole.min(initial=0) and whole.max(initial=0) <= highest
    if fits and (rounding or (whole == wide).all()):
        return whole.astype(dtype)
    too_far = f"does not fit {dtype} ({limits.min} to {limits.max})"
    refuse(array, ~np.isfinite(wide), too_far)
    if not rounding:
        refuse(array, whole != wide, f"is not a whole number, as {dtype} needs")
    if np.any(np.abs(wide) >= 2.0**53):  # float64 no longer holds every integer
        exact = [round(value) for value in array.ravel().tolist()]
        whole = np.array(exact, dtype=object).reshape(array.shape)
    refuse(array, (whole < limits.min) | (whole > limits.max), too_far)
    return whole.astype(dtype)
