"""Reduces arrays of any shape and size to what a plot can hold, without losing the worst value."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.results.exhibits import Comparison

Cut = tuple[int | slice, ...]

MOST_CHANNELS = 12  # A longer axis is time or space.
_LARGEST = 1e150  # matplotlib squares and subtracts the ends of an axis


def drawable(values: Array) -> Array:
    """Return the values as floats, with NaN for all that are not finite."""
    with np.errstate(invalid="ignore"):
        floats = np.asarray(values, np.float64)
    return np.where(np.isfinite(floats), np.clip(floats, -_LARGEST, _LARGEST), np.nan)


def excess(output: Comparison) -> Array:
    """Return each error as a multiple of its bound. An exact value's bound counts as one half."""
    with np.errstate(all="ignore"):
        ratio = np.abs(output.error) / np.where(output.bound > 0, output.bound, 0.5)
    if_wrong = np.where(np.isnan(ratio), np.inf, np.maximum(ratio, 1.01))
    return np.where(output.wrong, if_wrong, np.minimum(np.nan_to_num(ratio), 1))


def long_axes(values: Array) -> list[int]:
    return [axis for axis, length in enumerate(values.shape) if length > MOST_CHANNELS]


def cut_through(values: Array, at: tuple[int, ...], short: int = 4) -> Cut:
    """Index the plane through `at` along the longest axes, or a line if the second is `short`."""
    longest, *others = sorted(range(values.ndim), key=lambda axis: -values.shape[axis])
    kept = [longest, *(axis for axis in others[:1] if values.shape[axis] > short)]
    return tuple(slice(None) if axis in kept else at[axis] for axis in range(values.ndim))


def name_of(name: str, cut: Cut) -> str:
    if all(isinstance(index, slice) for index in cut):
        return name
    return f"{name}[{', '.join(':' if isinstance(i, slice) else str(i) for i in cut)}]"


def part_of(output: Comparison, cut: Cut) -> Comparison:
    arrays = {key: getattr(output, key)[cut] for key in ("python", "c", "bound", "error", "wrong")}
    return replace(output, names=output.names if isinstance(cut[-1], slice) else (), **arrays)


def outline(values: Array, stretches: int) -> Array:
    """Return the places of each stretch's lowest and highest value, which draw the same line."""
    if values.size <= 2 * stretches:
        return np.arange(values.size)
    places = []
    for stretch in np.array_split(np.arange(values.size), stretches):
        part = values[stretch]
        lowest = np.argmin(np.where(np.isnan(part), np.inf, part))
        places += [stretch[lowest], stretch[np.argmax(np.where(np.isnan(part), -np.inf, part))]]
    return np.unique(places)


def thinned(score: Array, most: int) -> tuple[Array, Array]:
    """Index a plane of at most `most` by `most` cells, each the highest score of its block."""
    height, width = (-(-length // most) for length in score.shape)
    padding = [(0, -score.shape[0] % height), (0, -score.shape[1] % width)]
    padded = np.pad(score, padding, constant_values=-np.inf)
    blocks = padded.reshape(-1, height, padded.shape[1] // width, width).swapaxes(1, 2)
    best = blocks.reshape(*blocks.shape[:2], -1).argmax(axis=2)
    rows, columns = np.indices(best.shape)
    return rows * height + best // width, columns * width + best % width
