"""The generators of YAML scenes, with which the search of `hunt` and `prove` makes its inputs too.

Time is the first axis, and a list gives a value for each channel.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from golden_guard.config.validation import Model, Numbers, Real, Whole
from golden_guard.model.dtypes import Array, InvalidValueError, fit
from golden_guard.scenes import signals

Dimensions = tuple[int, ...]


def evaluate(name: str, spec: Any, shape: Dimensions, convert: Callable[[Array], Array]) -> Array:
    """Return the values of the generator `name: spec`. `convert` brings them into the dtype."""
    if name == "constant" and not shape:
        return convert(_per_channel(spec, shape, object))
    if name in ("constant", "alternate"):
        return _repeated([spec] if name == "constant" else spec, shape, convert)
    with np.errstate(all="ignore"):
        values = spec.values(shape)
    return convert(values if values.shape == shape else np.broadcast_to(values, shape))


def literal(numbers: Any, dtype: str, shape: Dimensions) -> Array:
    """Return the values that are written out: a list of all of them, or one number for all."""
    values = fit(numbers, dtype, rounding=False)
    return values.reshape(shape) if values.ndim else np.full(shape, values)


def _per_channel(value: Any, shape: Dimensions, dtype: Any = np.float64) -> Array:
    array = np.array(value, dtype=dtype)
    if array.ndim and len(shape) < 2:
        raise InvalidValueError("a list gives a value a channel, and this input has no channels.")
    if array.ndim and array.shape != shape[1:][-array.ndim :]:
        fact = f"a list of {len(array)} gives a value a channel, but the shape is {list(shape)}."
        raise InvalidValueError(fact)
    return array


def _repeated(levels: list[Any], shape: Dimensions, convert: Callable[[Array], Array]) -> Array:
    time = _time(shape).ravel()
    # Objects keep 64-bit integers exact. They are slow, so only one period is converted.
    period = np.empty((len(levels), *shape[1:]), object)
    for row, level in enumerate(levels):
        period[row, ...] = _per_channel(level, shape, object)
    return convert(period[: len(time)]).take(time % len(levels), axis=0)


def _time(shape: Dimensions) -> Array:
    if not shape:
        raise InvalidValueError("this input is a scalar: give it a number.")
    return np.arange(shape[0]).reshape(-1, *[1] * (len(shape) - 1))


class Ramp(Model):
    start: Numbers = Field(alias="from")
    to: Numbers = None
    step: Numbers = None

    @model_validator(mode="after")
    def _has_one_slope(self) -> Ramp:
        if (self.to is None) == (self.step is None):
            raise ValueError('give either "to" or "step".')
        return self

    def values(self, shape: Dimensions) -> Array:
        time = _time(shape)
        if self.to is None:
            start, step = (_per_channel(v, shape, object) for v in (self.start, self.step))
            return np.asarray(start + step * time.astype(object))
        start, end = _per_channel(self.start, shape), _per_channel(self.to, shape)
        last = max(shape[0] - 1, 1)
        return np.where(time == last, end, start + (end - start) * time / last)


def _a_share(value: float) -> float:
    if not 0 < value <= 1:
        raise ValueError(f"expected a factor above 0 and up to 1, found {value:g}.")
    return value


class _Signal(Model):
    amplitude: Numbers
    offset: Numbers = 0
    decay: Annotated[Real, AfterValidator(_a_share)] = 1

    def _scaled(self, unit: Array, shape: Dimensions) -> Array:
        if self.decay != 1:
            # A running product has the same bits everywhere, which a power does not.
            factors = np.where(_time(shape) > 0, float(self.decay), 1.0)
            unit = unit * np.cumprod(factors, axis=0)
        scaled = _per_channel(self.amplitude, shape) * unit + _per_channel(self.offset, shape)
        return np.asarray(scaled)


class _Tone(_Signal):
    dither: Numbers = 0

    def _tone(self, cycles: Array, shape: Dimensions) -> Array:
        dither = _per_channel(self.dither, shape) * signals.uniform(0, shape)
        return np.asarray(self._scaled(signals.sine(cycles), shape) + dither)


class Sine(_Tone):
    cycles: Numbers

    def values(self, shape: Dimensions) -> Array:
        return self._tone(_time(shape) * _per_channel(self.cycles, shape) / max(shape[0], 1), shape)


class Chirp(_Tone):
    start: Numbers = Field(alias="from")
    to: Numbers

    def values(self, shape: Dimensions) -> Array:
        time = _time(shape)
        start, end = _per_channel(self.start, shape), _per_channel(self.to, shape)
        mean_frequency = start + (end - start) * time / (2 * max(shape[0] - 1, 1))
        return self._tone(time * mean_frequency, shape)


class UniformNoise(_Signal):
    seed: Whole = 0

    def values(self, shape: Dimensions) -> Array:
        return self._scaled(signals.uniform(self.seed, shape), shape)


class Walk(_Signal):
    seed: Whole = 0
    step: Numbers = None

    def values(self, shape: Dimensions) -> Array:
        time = _time(shape)
        walk = self._scaled(np.cumsum(signals.uniform(self.seed, shape), axis=0), shape)
        return walk if self.step is None else walk + _per_channel(self.step, shape) * time
