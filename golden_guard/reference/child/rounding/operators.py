"""The errors of + - * and /. Each rule takes either floats or arrays of them."""

from __future__ import annotations

import math
from functools import partial
from typing import Any, Callable

import numpy as np

from .noise import Noise, by_parts, floats, numbers, shifted, wide

# The share of a step's error that the operands of a sum bring. It is all that is left where they
# cancel, and covers a C that scales before it subtracts, or that holds a literal as a float.
OPERAND_SHARE = 0.25
# How often the rounding of a factor counts. Unlike noise, it is the same for every sample.
_FACTOR_WEIGHT = 2

ErrorRule = Callable[[Noise, Any, Any, Any], Any]

_SCALARS = (float, np.float64, np.float32)


def with_error(noise: Noise, rule: ErrorRule, left: Any, right: Any, result: Any) -> Any:
    """Return what an operator gave, with the error that `rule` finds for its operands."""
    if noise.has_late_times and rule in (of_product, of_quotient):
        is_swapped = rule is of_product and noise.are_late_times(right)
        times, factor = (right, left) if is_swapped else (left, right)
        if noise.are_late_times(times) and not np.ndim(factor) and floats(result) is not None:
            return noise.rescaled_times(result)
    kind = type(result)
    if kind in _SCALARS:
        value = float(result)
        if value == 0 or not math.isfinite(value):
            return result
        return kind(value + rule(noise, float(left), float(right), value))
    values = floats(result)
    if values is None:
        return result
    operands = [numbers(left), numbers(right)]
    with np.errstate(all="ignore"):
        mixes_parts = values.dtype.kind == "c" and rule is not of_sum
        if mixes_parts or not all(_fits(each, values) for each in operands):
            return noise.rounded(result)
        return shifted(result, by_parts(partial(rule, noise), *map(wide, (*operands, values))))


def _fits(operand: Any, result: Any) -> bool:
    """Return whether an operand lines up with the result by place. pandas aligns by label."""
    if operand is None:
        return False
    axes = zip(reversed(operand.shape), reversed(result.shape))
    return operand.ndim <= result.ndim and all(own in (1, whole) for own, whole in axes)


def of_sum(noise: Noise, left: Any, right: Any, result: Any) -> Any:
    brought = abs(left) * (1 - noise.is_exact(left)) + abs(right) * (1 - noise.is_exact(right))
    size = OPERAND_SHARE * brought + abs(result) * (1 - noise.is_short(result))
    is_computed = (left != 0) & (right != 0) & (result != 0)
    return is_computed * noise.step * size * noise.by_value(result)


def of_product(noise: Noise, left: Any, right: Any, result: Any) -> Any:
    narrow = noise.narrowed(left) * noise.narrowed(right)
    return _of_factors(noise, result, narrow, noise.narrowed(narrow) == result)


def of_quotient(noise: Noise, left: Any, right: Any, result: Any) -> Any:
    """A quotient is exact only if the product with the rounded reciprocal is too."""
    left, right = noise.narrowed(left), noise.narrowed(right)
    narrow, by_reciprocal = left / right, left * noise.narrowed(1 / right)
    agree = (noise.narrowed(narrow) == result) & (noise.narrowed(by_reciprocal) == result)
    return _of_factors(noise, result, narrow, agree)


def of_power(noise: Noise, base: Any, exponent: Any, result: Any) -> Any:
    return (1 - noise.is_short(result)) * noise.of_one_step(result)


def _of_factors(noise: Noise, result: Any, narrow: Any, agrees: Any) -> Any:
    """`narrow` is the result for rounded operands, and `agrees` whether that rounds to the same."""
    error = noise.of_one_step(result) + _FACTOR_WEIGHT * noise.gain * (narrow - result)
    return (1 - (agrees & noise.is_short(result))) * error
