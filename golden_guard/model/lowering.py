"""Booleans and complex numbers as plain numbers, which is all that most of golden-guard knows.

A bool is a uint8 that holds 0 or 1. A complex number is a last axis of two floats.
"""

from __future__ import annotations

import numpy as np

from golden_guard.model.dtypes import DTYPES, Array, InvalidValueError, refuse

PARTS = ("re", "im")

_STORED = {"bool": "uint8", "complex64": "float32", "complex128": "float64"}
PORT_DTYPES = (*DTYPES, *_STORED)


def stored(dtype: str) -> str:
    """Return the plain dtype that holds the values of this one."""
    return _STORED.get(dtype, dtype)


def is_complex(dtype: str) -> bool:
    return dtype.startswith("complex")


def lowered(values: Array, dtype: str) -> Array:
    """Return what Python gave for a port of `dtype` as real numbers, in their own precision."""
    if is_complex(dtype):
        numbers = values.astype(complex) if values.dtype == object else values
        return np.stack([numbers.real, numbers.imag], axis=-1)
    if values.dtype.kind == "c":
        raise InvalidValueError("it is complex numbers, which take complex64 or complex128.")
    return values


def lifted(values: Array, dtype: str) -> Array:
    """Return stored values as Python has them. Every bit of each part is kept."""
    if is_complex(dtype):
        return np.ascontiguousarray(values, stored(dtype)).view(dtype)[..., 0]
    if dtype == "bool":
        require_booleans(values)
    return values.astype(dtype, copy=False)


def require_booleans(values: Array) -> None:
    refuse(values, (values != 0) & (values != 1), "is neither 0 nor 1, as a bool must be")
