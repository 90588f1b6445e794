"""The rounding errors of one draw, and the values that have none."""

from __future__ import annotations

import functools
import math
from typing import Any, Callable, Iterable

import numpy as np

ROUNDINGS = 8  # the size of one error, in roundings, since the C may take more steps to a value

_SPARE_BITS = 4  # A short value has room for these, so other orders of a few steps are exact too.
_TABLE_SIZE = 4093  # a prime
_LEAST_TIMES = 4  # values, since fewer may rise by chance
_FLOAT32_RANGE = 2.0**-126, 2.0**128  # A smaller value may be flushed to zero.


def numbers(value: Any) -> Any:
    """Return the array that a number, an array or a pandas object holds, and else None."""
    is_numeric = isinstance(value, (int, float, complex, np.ndarray, np.generic))
    if not (is_numeric or (is_pandas(value) and hasattr(value, "to_numpy"))):
        return None
    array = np.asarray(value)
    return array if array.dtype.kind in "biufc" else None


def floats(value: Any) -> Any:
    """Return the array of real or complex floats that a value holds, and else None."""
    array = numbers(value)
    return array if array is not None and array.dtype.kind in "fc" else None


def is_pandas(value: Any) -> bool:
    return type(value).__module__.partition(".")[0] == "pandas"


def wide(array: Any) -> Any:
    return np.asarray(array, np.complex128 if np.iscomplexobj(array) else np.float64)


def peak(array: Any) -> float:
    sizes = np.abs(wide(array))
    return float(np.max(sizes, where=np.isfinite(sizes), initial=0))


def shifted(value: Any, error: Any) -> Any:
    """Return the value plus its error, in the value's own type, dtype and labels."""
    error = np.where(np.isfinite(error), error, 0).astype(np.asarray(value).dtype)
    if isinstance(value, (float, complex, np.generic)):
        return type(value)(value + error)
    return np.asarray(value + error) if type(value) is np.ndarray else value + error


def by_parts(error: Callable[..., Any], *arrays: Any) -> Any:
    """Apply a rule for real values to the real and to the imaginary parts, which add up apart."""
    if not any(map(np.iscomplexobj, arrays)):
        return error(*arrays)
    return error(*map(np.real, arrays)) + 1j * error(*map(np.imag, arrays))


def _are_late(times: Any) -> bool:
    """Tell whether rising values have a start that is far larger than their rise."""
    return bool(times.size > 1 and 16 * (times[-1] - times[0]) < times[0])


@functools.lru_cache(maxsize=None)
def _seeded(seed: int) -> tuple[Any, Any, list[float], Any]:
    """Return a generator, its table as an array and as a list, and its state after making that."""
    random = np.random.RandomState(seed)
    table = random.uniform(-1, 1, _TABLE_SIZE)
    return random, table, table.tolist(), random.get_state()


class Noise:
    """A gain of 0 gives no error, and the gains 1 and -1 give opposite ones.

    Those of one seed share a generator, so only the newest of them may be used.
    """

    def __init__(self, seed: int, gain: float, bits: int) -> None:
        self.gain, self.bits = gain, bits
        self.step = gain * ROUNDINGS * 2.0**-bits
        self._random, self._table, self._listed, state = _seeded(seed)
        self._random.set_state(state)
        self._whole = 2.0**bits
        self._to_precision = 2.0 ** (53 - bits) + 1
        self._to_short = 2.0 ** (53 - bits + _SPARE_BITS) + 1
        self._smallest, self._largest = _FLOAT32_RANGE if bits == 24 else (0.0, math.inf)
        self._wide_inputs = np.zeros(0)
        self._wide_set: frozenset[float] = frozenset()
        self._late_times = np.zeros(0)

    def spare(self, inputs: Iterable[Any]) -> None:
        """Note the values of each input that is too wide for the precision, as timestamps are.

        The C gets them whole, so it can take their differences with no error.
        """
        real = (array for array in map(wide, inputs) if array.dtype.kind != "c")
        arrays = (array[np.isfinite(array)] for array in real)
        too_wide = [array for array in arrays if np.any(self.narrowed(array) != array)]
        rising = (a for a in too_wide if a.size >= _LEAST_TIMES and np.all(np.diff(a) > 0))
        scalars = np.unique([array[0] for array in too_wide if array.size == 1])
        self._late_times = np.concatenate([np.zeros(0), *filter(_are_late, [*rising, scalars])])
        self._take_as_exact(too_wide)

    @property
    def has_late_times(self) -> bool:
        return bool(self._late_times.size)

    def are_late_times(self, values: Any) -> bool:
        return numbers(values) is not None and bool(np.all(np.isin(values, self._late_times)))

    def rescaled_times(self, result: Any) -> Any:
        """Give late times in another unit only the error of the Python's own float64.

        The C can subtract before it scales. One that does not has lost the times' last digits.
        """
        result = self.blurred(result, 2.0 ** (self.bits - 54) * np.abs(wide(result)))
        self._late_times = np.union1d(self._late_times, wide(result))
        self._take_as_exact([self._late_times])
        return result

    def _take_as_exact(self, arrays: list[Any]) -> None:
        self._wide_inputs = np.unique(np.concatenate([self._wide_inputs, *arrays]))
        self._wide_set = frozenset(self._wide_inputs.tolist())

    def narrowed(self, values: Any) -> Any:
        """Round a float or an array to the precision, by Veltkamp's splitting."""
        scaled = values * self._to_precision
        return scaled - (scaled - values)

    def is_short(self, values: Any) -> Any:
        """Return which real values are surely exact: whole numbers, and those of few bits."""
        scaled = values * self._to_short
        has_few_bits = scaled - (scaled - values) == values
        return has_few_bits | ((abs(values) < self._whole) & (self._is_whole(values)))

    def is_exact(self, values: Any) -> Any:
        """Return which operands the C has to the last bit: short ones, and wide inputs."""
        if not self._wide_set:
            return self.is_short(values)
        if type(values) is float:
            return values in self._wide_set or self.is_short(values)
        return np.isin(values, self._wide_inputs) | self.is_short(values)

    def by_value(self, values: Any) -> Any:
        """Return a number from -1 to 1 for each real value, which depends on its digits alone.

        Equal values round alike, so a constant signal stays constant and a tie stays a tie.
        """
        if type(values) is float:
            digits = abs(math.frexp(values)[0]) * self._whole
            return self._listed[int(digits + 0.5) % _TABLE_SIZE] if digits < math.inf else 0.0
        digits = np.abs(np.frexp(values)[0]) * self._whole
        return self._table[np.asarray(digits + 0.5).astype(np.int64) % _TABLE_SIZE]

    def by_place(self, like: Any) -> Any:
        """Return a number from -1 to 1 for each place, and for each part of a complex one."""
        drawn = self._random.uniform(-1, 1, np.shape(like))
        return drawn + 1j * self.by_place(drawn) if np.iscomplexobj(like) else drawn

    def of_one_step(self, values: Any) -> Any:
        """Return the error of one operation that gave these real values."""
        underflows = abs(values) < self._smallest
        return values * (self.step * self.by_value(values) - underflows * (self.gain != 0))

    def rounded(self, value: Any, share: float = 1) -> Any:
        """Return the value with one step's error, unless it is exact or holds no floats."""
        array = floats(value)
        if array is None:
            return value
        array = wide(array)
        if array.dtype.kind == "c":
            return shifted(value, share * self.step * np.abs(array) * self.by_place(array))
        value = shifted(value, np.where(self.is_exact(array), 0, share * self.of_one_step(array)))
        overflows = np.abs(array) > self._largest
        return value * np.where(overflows, np.inf, 1) if self.gain and overflows.any() else value

    def blurred(self, value: Any, sizes: Any) -> Any:
        """Return the value with independent errors, of one step's share of `sizes`."""
        return shifted(value, self.step * sizes * self.by_place(np.asarray(value)))

    @staticmethod
    def _is_whole(values: Any) -> Any:
        return values.is_integer() if type(values) is float else np.rint(values) == values
