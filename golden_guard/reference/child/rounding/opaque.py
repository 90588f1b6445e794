"""The errors of calls whose steps cannot be seen: noise goes on what enters and on what leaves."""

from __future__ import annotations

import math
from typing import Any, Callable

import numpy as np

from .noise import Noise, floats, is_pandas, numbers, peak, shifted, wide
from .operators import OPERAND_SHARE
from .sums import Function, of_covariances

_MOST_FEATURES = 64  # A longer result is taken for a signal, whose values share one scale.
_MOST_STEPS = 8  # by which the noise on the operands grows with their length


def each_part(value: Any, change: Callable[[Any], Any]) -> Any:
    """Apply `change` to a value, or to each item of a tuple, a list or a dict."""
    if isinstance(value, dict) and type(value) is dict:
        return {key: each_part(item, change) for key, item in value.items()}
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(each_part(item, change) for item in value)
    if type(value) in (tuple, list):
        return type(value)(each_part(item, change) for item in value)
    return change(value)


def elementwise(noise: Noise, function: Function, /, *arguments: Any, **options: Any) -> Any:
    """Give each value of the result the error of one step."""
    return each_part(function(*arguments, **options), noise.rounded)


def few_steps(noise: Noise, function: Function, /, *arguments: Any, **options: Any) -> Any:
    """Treat a call such as diff() or median(), which is exact for exact operands but may cancel."""
    rounded = [noise.rounded(argument, OPERAND_SHARE) for argument in arguments]
    return elementwise(noise, function, *rounded, **options)


def histogram(noise: Noise, function: Function, /, *arguments: Any, **options: Any) -> Any:
    """Let a value on an edge fall to either side, unless both are exact."""
    _, edges = function(*arguments, **options)
    values = wide(arguments[0])
    if np.all(noise.is_short(wide(edges))):
        return few_steps(noise, function, values, *arguments[1:], **options)
    is_inside = (values > edges[0]) & (values < edges[-1])
    nudged = shifted(values, is_inside * noise.step * peak(edges) * noise.by_value(values))
    return elementwise(noise, function, nudged, *arguments[1:], **options)


def many_steps(noise: Noise, function: Function, /, *arguments: Any, **options: Any) -> Any:
    """Treat a call that mixes its operands in unknown ways. It is called once only."""
    arrays = [array for array in map(numbers, arguments) if array is not None]
    growth = math.sqrt(max((array.size for array in arrays), default=1))
    given = [_blurred(noise, each, min(1 + growth / 8, _MOST_STEPS)) for each in arguments]
    before = [np.array(each) if isinstance(each, np.ndarray) else None for each in given]
    result = function(*given, **options)
    for argument, copy, old in zip(arguments, given, before):
        # It may have written its result into an argument, and so into our copy of that.
        if copy is not argument and old is not None and copy.tobytes() != old.tobytes():
            argument[...] = _with_own_error(noise, copy, growth)
    return each_part(result, lambda part: _with_own_error(noise, part, growth))


def fitted(noise: Noise, function: Function, /, *arguments: Any, **options: Any) -> Any:
    """Treat one of NumPy's own as `many_steps` does. It works in floats, so integers get noise."""

    def as_floats(argument: Any) -> Any:
        is_data = isinstance(argument, np.ndarray) and argument.dtype.kind in "iu"
        return wide(argument) if is_data and argument.ndim else argument

    return many_steps(noise, function, *map(as_floats, arguments), **options)


def covariance(
    rehearsed: Function, noise: Noise, function: Function, /, *arguments: Any, **options: Any
) -> Any:
    """Treat cov() as `fitted` does, and add the errors of its means, as for a variance."""
    result = fitted(noise, function, *arguments, **options)
    is_by_rows = options.get("rowvar", all(arguments[2:3])) and not is_pandas(arguments[0])
    given = (*arguments[:2], options.get("y", 0), options.get("other", 0))
    try:
        arrays = (wide(each) for each in given if np.ndim(each))
        rows = np.vstack([array if is_by_rows else array.T for array in arrays])
    except (TypeError, ValueError):  # pandas has chosen or aligned them by their labels
        return result
    is_for_each_pair = np.shape(result) in ((), (len(rows), len(rows)))
    if np.iscomplexobj(rows) or not (rows.size and is_for_each_pair):
        return result
    errors = of_covariances(rehearsed, noise, rows)
    return shifted(result, errors if np.ndim(result) else errors[0, -1])


def _blurred(noise: Noise, argument: Any, steps: float) -> Any:
    array = floats(argument) if isinstance(argument, np.ndarray) or is_pandas(argument) else None
    if array is None:
        return argument
    if array.dtype.kind == "c":
        return noise.rounded(argument, steps)
    array = wide(array)
    return shifted(argument, steps * noise.of_one_step(array))


def _with_own_error(noise: Noise, result: Any, growth: float) -> Any:
    array = floats(result)
    if array is None or np.all(noise.is_short(np.abs(wide(array)))):
        return result
    shared = peak(array) if array.size > _MOST_FEATURES else 0
    # An exact 0 is most likely set and not computed, as outside the triangles of a filter bank.
    return noise.blurred(result, np.abs(wide(array)) * (1 + growth / 4) + shared * (array != 0))
