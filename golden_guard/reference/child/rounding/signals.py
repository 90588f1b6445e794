"""The errors of transforms, windows and recursive filters. Rules are called as those in sums.py."""

from __future__ import annotations

import inspect
import math
import sys
from typing import Any

import numpy as np

from .noise import Noise, by_parts, floats, peak, shifted, wide
from .sums import Function

# Shares of a step's error. Within a filter the steps are few and known, so less will do.
_COEFFICIENT_SHARE = 0.5
_STATE_SHARE = 0.25


def transform(noise: Noise, function: Function, /, *arguments: Any, **options: Any) -> Any:
    """Spread an error over all the bins of an FFT or a DCT, by their RMS."""
    result = function(*arguments, **options)
    values = floats(result)
    if values is None or not values.size:
        return result
    name = function.__name__
    place = 3 if name.lstrip("i") in ("dct", "dst") else 2
    axis = arguments[place] if len(arguments) > place else options.get("axis", -1)
    if name[-1] in "2n":
        axis = None
    powers = np.square(np.abs(wide(values)))
    rms = np.sqrt(np.mean(powers, axis=axis, keepdims=True))
    count = values.size // rms.size
    length = 2 * count if name == "rfft" else count
    # A plain DFT or DCT takes the cosine of an angle that grows with the bin, as its error does.
    bins = 0 if axis is None else np.indices(values.shape, sparse=True)[axis]
    spread = rms * (math.sqrt(length) / 2 + bins / 4)
    return noise.blurred(result, spread + np.sqrt(powers) * math.sqrt(length) / 4)


def window(noise: Noise, function: Function, /, *arguments: Any, **options: Any) -> Any:
    """Give a window the error of a difference of cosines, which is no smaller at its ends."""
    result = function(*arguments, **options)
    values = floats(result)
    if values is None or np.all(noise.is_short(wide(values))):
        return result
    sizes = np.full(values.shape, peak(values) / 2)
    sizes.flat[0] = abs(values.flat[0])  # the cosine of 0 is exact
    return noise.blurred(result, sizes)


def direct_filter(noise: Noise, function: Function, /, *arguments: Any, **options: Any) -> Any:
    """Give lfilter's result the errors of its coefficients and of its state."""
    call = inspect.signature(function).bind(*arguments, **options)
    given = call.arguments
    for name in ("b", "a"):
        given[name] = noise.rounded(np.atleast_1d(wide(given[name])), _COEFFICIENT_SHARE)
    return _filtered(noise, function(*call.args, **call.kwargs), [(given["b"], given["a"])], given)


def cascade(noise: Noise, function: Function, /, *arguments: Any, **options: Any) -> Any:
    """Give sosfilt's result the errors of each section's coefficients and state."""
    call = inspect.signature(function).bind(*arguments, **options)
    given = call.arguments
    given["sos"] = noise.rounded(np.atleast_2d(wide(given["sos"])), _COEFFICIENT_SHARE)
    sections = [(row[:3], row[3:]) for row in given["sos"]]
    return _filtered(noise, function(*call.args, **call.kwargs), sections, given)


def _filtered(noise: Noise, result: Any, sections: list[tuple[Any, Any]], given: Any) -> Any:
    """Pass each section's roundings through the feedback, which amplifies them near its poles."""
    output = result[0] if isinstance(result, tuple) else result
    if floats(output) is None or not output.size:
        return result
    axis = given.get("axis", -1)
    signal = np.moveaxis(wide(given["x"]), axis, -1)
    is_exact = np.all(noise.is_short(signal)) and np.all(noise.is_short(wide(output)))
    if is_exact and all(np.all(noise.is_short(part)) for pair in sections for part in pair):
        return result
    error = np.zeros(signal.shape)
    for b, a in sections:
        signal, error = _through_section(noise, b / a[0], a / a[0], signal, error)
    noisy = shifted(output, np.moveaxis(error, -1, axis))
    return (noisy, *result[1:]) if isinstance(result, tuple) else noisy


def _through_section(noise: Noise, b: Any, a: Any, signal: Any, error: Any) -> tuple[Any, Any]:
    """Return a section's output and its error, which covers the direct forms I and II."""
    lfilter = sys.modules["scipy.signal"].lfilter

    def roundings(weights: Any, values: Any) -> Any:
        sizes = lfilter(np.abs(weights), 1, np.abs(values))
        return _STATE_SHARE * noise.step * sizes * by_parts(noise.by_value, values)

    output, state = lfilter(b, a, signal), lfilter([1.0], a, signal)
    in_form_one = lfilter([1.0], a, roundings(b, signal) + roundings(a, output))
    in_form_two = lfilter(b, a, roundings(a, state)) + roundings(b, state)
    # An average may be a running sum, which carries the error of a loud stretch into a quiet one.
    loudest = np.maximum.accumulate(np.abs(output), axis=-1) if len(a) == 1 else np.abs(output)
    carried = noise.step * loudest * noise.by_place(output) * math.sqrt(len(b))
    return output, lfilter(b, a, error) + in_form_one + in_form_two + carried
