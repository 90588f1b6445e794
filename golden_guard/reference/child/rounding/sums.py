"""The errors of calls that add up many values: sums, statistics, products and convolutions.

A rule takes the noise, the function and its arguments, and returns the result with its error.
One that subtracts a mean first takes `rehearsed`, which gives an array as it was with no noise.
"""

from __future__ import annotations

import math
from functools import partial
from typing import Any, Callable

import numpy as np

from .noise import Noise, by_parts, floats, is_pandas, numbers, peak, shifted, wide
from .operators import of_quotient

Function = Callable[..., Any]

_CANCELLING = 16  # Terms cancel if they are so many times as large as their mean.
_TERMS_IF_UNKNOWN = 16  # of a filter whose weights are no argument


def total(noise: Noise, function: Function, /, *arguments: Any, **options: Any) -> Any:
    arguments = (_listed(arguments[0]), *arguments[1:])
    result = function(*arguments, **options)
    rows = _rows(result, arguments, options)
    if rows is None:
        return windowed(noise, lambda *_: result, *arguments)
    return shifted(
        result, np.reshape(by_parts(partial(_error_of_sum, noise), rows), np.shape(result))
    )


def mean(noise: Noise, function: Function, /, *arguments: Any, **options: Any) -> Any:
    result = function(*arguments, **options)
    rows = _rows(result, arguments, options)
    if rows is None:
        return windowed(noise, lambda *_: result, *arguments)
    return shifted(
        result, np.reshape(by_parts(partial(_error_of_mean, noise), rows), np.shape(result))
    )


def deviation(
    rehearsed: Function, noise: Noise, function: Function, /, *arguments: Any, **options: Any
) -> Any:
    """Give a standard deviation or a variance the error of its mean, and that of its own sum."""
    result = function(*arguments, **options)
    rows = _rows(result, arguments, options)
    if rows is None:
        return windowed(noise, lambda *_: result, *arguments)
    power = 2 if "var" in function.__name__ else 1
    # The standard error of a mean is a deviation over the root of the count.
    divisor = math.sqrt(rows.shape[1]) if function.__name__ == "sem" else 1
    values = wide(result).ravel() * divisor
    spread = values ** (1 / power)
    squares = np.square(rows - rows.mean(axis=1, keepdims=True))
    own = _error_of_mean(noise, squares) / (2 * squares.mean(axis=1)) * spread
    # Welford's running mean is rounded at each sample.
    running = noise.step * noise.by_place(values) * np.abs(rows).mean(axis=1) / 4
    off_centre = _error_of_mean(noise, rows)
    error = np.nan_to_num(own) + running * ((spread != 0) & (off_centre != 0))
    off_centre = np.hypot(off_centre, _left_by_centring(rehearsed, rows))
    noisy = np.hypot(spread + error, off_centre) ** power
    error = noisy - spread**power + noise.of_one_step(values) * ~noise.is_short(values)
    return shifted(result, error.reshape(np.shape(result)) / divisor)


def standardised(
    rehearsed: Function, noise: Noise, function: Function, /, *arguments: Any, **options: Any
) -> Any:
    """Give a skewness or a kurtosis the error of its sums, and that of its mean over the spread."""
    result = function(*arguments, **options)
    rows = _rows(result, arguments, {"axis": 0, **options} if len(arguments) == 1 else options)
    if rows is None or np.iscomplexobj(rows):
        return windowed(noise, lambda *_: result, *arguments)
    values = wide(result).ravel()
    off_centre = np.hypot(_error_of_mean(noise, rows), _left_by_centring(rehearsed, rows))
    squares = np.square(rows - rows.mean(axis=1, keepdims=True))
    of_sums = (np.abs(_error_of_mean(noise, p)) / p.mean(axis=1) for p in (squares, squares**2))
    share = 3 * off_centre / rows.std(axis=1) + 2 * np.nan_to_num(sum(of_sums))
    noisy = values + (np.abs(values) + 3) * share * noise.by_place(values)
    # A constant signal has no shape. A mean that is a little off gives it one at random.
    noisy = np.where(np.isinf(share), 3 * noise.by_place(values), noisy)
    noisy = np.where(np.isnan(share), values, noisy).reshape(np.shape(result))
    if is_pandas(result):
        return shifted(result, noisy - wide(result))
    return noisy.astype(np.asarray(result).dtype)[()]


def of_covariances(rehearsed: Function, noise: Noise, rows: Any) -> Any:
    """Return what the errors of the rows' means add to the covariance of each pair of rows."""
    off_centre = np.hypot(_error_of_mean(noise, rows), _left_by_centring(rehearsed, rows))
    return np.outer(off_centre, off_centre)


def weighted(noise: Noise, function: Function, /, *arguments: Any, **options: Any) -> Any:
    """Give a sum of products an error that follows the same call on absolute values."""
    return _of_products(noise, function, arguments, options, slides=False)


def sliding(noise: Noise, function: Function, /, *arguments: Any, **options: Any) -> Any:
    """Treat a convolution as `weighted` does, and allow for a running sum or an FFT in its place.

    Those carry the error of a loud stretch into a quiet one.
    """
    return _of_products(noise, function, arguments, options, slides=True)


def windowed(noise: Noise, function: Function, /, *arguments: Any, **options: Any) -> Any:
    """Give a statistic whose terms are hidden, as in pandas' rolling(), an error by its peak."""
    result = function(*arguments, **options)
    values = floats(result)
    if values is None or np.all(noise.is_short(np.abs(wide(values))) | np.isnan(values)):
        return result
    data = numbers(getattr(arguments[0], "obj", None))
    size = max(peak(values), 0 if data is None else peak(data))
    return noise.blurred(result, size * max(1, math.sqrt(values.size) / 8))


def _listed(terms: Any) -> Any:
    return list(terms) if hasattr(terms, "__next__") else terms


def _array(value: Any) -> Any:
    """Return the numbers of an argument, which may also be a list of them, or else None."""
    if not isinstance(value, (list, tuple)) and type(value).__name__ != "deque":
        return numbers(value)
    try:
        return numbers(np.array(value))
    except ValueError:
        return None


def _rows(result: Any, arguments: Any, options: Any) -> Any:
    """Return the terms of a reduction, with a row for each value of its result, or else None."""
    terms, values = _array(arguments[0]), floats(result)
    if terms is None or values is None or not terms.size:
        return None
    if np.iscomplexobj(terms) != np.iscomplexobj(values):  # as in a deviation
        return None
    axis = arguments[1] if len(arguments) > 1 else options.get("axis", 0)
    if values.size > 1:
        try:
            axes = np.atleast_1d(axis).tolist()
            terms = np.moveaxis(terms, axes, range(-len(axes), 0))
        except (TypeError, ValueError):
            return None
    if not values.size or terms.size % values.size:
        return None
    rows = wide(terms).reshape(values.size, -1)
    return np.where(np.isfinite(rows), rows, 0)


def _error_of_sum(noise: Noise, rows: Any, where: Any = True) -> Any:
    """Return each row's error: noise, and the drift of a loop that adds its terms in turn.

    Terms that are alike round the same way every time, which no formula foresees. So the loop is
    run, on terms that are scaled at random since the C may have them in another unit.
    """
    # These are drawn in any case, so that one sum's terms do not change the noise of the next.
    drawn = noise.by_place(rows[:, 0])
    scale = 1.5 + float(noise.by_place(0.0)) / 2 if noise.bits == 24 else 0
    if not np.count_nonzero(where):
        return 0.0
    sizes = np.abs(rows).sum(axis=1)
    error = noise.step * drawn * sizes * (0.5 + math.sqrt(rows.shape[1]) / 8)
    if scale:
        narrow = (rows * scale).astype(np.float32)
        drift = narrow.cumsum(axis=1)[:, -1] - narrow.sum(axis=1, dtype=np.float64)
        error += noise.gain * drift / scale
    return where * np.where(_is_exact(noise, sizes, [rows]), 0, error)


def _error_of_mean(noise: Noise, rows: Any) -> Any:
    sums, count, absolute = rows.sum(axis=1), float(rows.shape[1]), np.abs(rows)
    error = _error_of_sum(noise, rows) / count
    # A mean may be taken of the distances from the first sample, which may be the largest.
    error += (error != 0) * noise.step * noise.by_place(sums) * absolute.max(axis=1)
    # A running mean is rounded at each term, which shows where the terms cancel.
    sizes = absolute.sum(axis=1) / count
    cancels = (error == 0) & (sizes > _CANCELLING * np.abs(sums) / count)
    error += cancels * noise.step * noise.by_place(sums) * sizes / 4
    # The C may divide each term before it adds it, and equal terms then all round the same way.
    shares = rows / count
    drifts = (error == 0) & (rows == rows[:, :1]).all(axis=1)
    error += _error_of_sum(noise, shares, drifts.any() and drifts & ~noise.is_short(shares[:, 0]))
    if sums.size == 1:  # Python's arithmetic on one float is ten times as fast as NumPy's.
        sums = sums.item()
    return error + of_quotient(noise, sums, count, sums / count)


def _left_by_centring(rehearsed: Function, rows: Any) -> Any:
    """Return the error of each row's mean where that mean is nothing but error, and elsewhere 0.

    Such a row is centred already, so the C need not subtract a mean again, as the library does.
    The error of the first mean then stays in every term.
    """
    means = rows.mean(axis=1)
    clean = rehearsed(means)
    return np.where(np.abs(clean) <= np.abs(means - clean), means - clean, 0)


def _is_exact(noise: Noise, sizes: Any, factors: list[Any]) -> Any:
    """Return which sums are exact in any order: those of few enough steps of one small unit."""
    unit = 1.0
    for array in factors:
        if array.dtype.kind == "c" or not noise.is_short(wide(array)).all():
            return sizes == 0
        fractions, exponents = np.frexp(wide(array)[array != 0])
        digits = (np.abs(fractions) * 2.0**53).astype(np.int64)
        unit *= np.min(np.ldexp(digits & -digits, exponents - 53), initial=np.inf)
    return sizes <= unit * 2.0**noise.bits


def _of_products(
    noise: Noise, function: Function, arguments: Any, options: Any, slides: bool
) -> Any:
    result = function(*arguments, **options)
    values = floats(result)
    factors = {n: a for n, a in enumerate(map(_factor, arguments)) if a is not None}
    if values is None or not values.size or not factors:
        return result
    absolute = [np.abs(wide(factors[n])) if n in factors else a for n, a in enumerate(arguments)]
    sizes = np.abs(function(*absolute, **options)) if "output" not in options else np.abs(values)
    if np.shape(sizes) != values.shape:
        return windowed(noise, lambda *_: result, *arguments)
    sizes = np.asarray(sizes)
    is_exact = _is_exact(noise, sizes, list(factors.values())) & noise.is_short(np.abs(values))
    terms = min(max(array.shape) for array in factors.values())
    if slides and len(factors) == 1:
        terms = _TERMS_IF_UNKNOWN
    errors = sizes * (0.5 + math.sqrt(terms) / 4)
    if slides and not np.all(is_exact):
        return noise.blurred(result, errors + peak(sizes) * max(1, math.sqrt(values.size) / 32))
    return noise.blurred(result, np.where(is_exact, 0, errors))


def _factor(argument: Any) -> Any:
    """Return an argument that is an array of terms. A tuple of whole numbers names axes."""
    array = _array(argument)
    if array is None or not array.ndim or (type(argument) is tuple and array.dtype.kind != "f"):
        return None
    return array
