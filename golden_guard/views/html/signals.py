"""Plots along one axis: both sides overlaid, their difference in its bound, and an input."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from golden_guard.model.dtypes import Array
from golden_guard.results.exhibits import Comparison
from golden_guard.views.html import arrays
from golden_guard.views.html.drawing import BOUND, INK, PYTHON, WIDTH, WRONG, C, as_svg

STRETCHES = 400
MOST_MARKS = 150
CLOSE_UP = 48  # values


@as_svg
def compared(output: Comparison) -> Figure:
    figure = Figure((WIDTH, 3.8))
    has_close_up = output.python.size > 4 * CLOSE_UP
    widths = [3, 1] if has_close_up else [1]
    grid = figure.subplots(
        2, len(widths), sharex="col", squeeze=False, width_ratios=widths, height_ratios=[3, 2]
    )
    _overlay(grid[0, 0], output.python, output.c)
    _difference(grid[1, 0], output)
    for axes in grid[:, 0]:
        _legend(axes)
    if has_close_up:
        start = max(int(np.argmax(output.wrong)) - CLOSE_UP // 4, 0)
        near = arrays.part_of(output, (slice(start, start + CLOSE_UP),))
        _overlay(grid[0, 1], near.python, near.c, start)
        _difference(grid[1, 1], near, start)
        grid[0, 1].set_title("Where it first goes wrong" if output.wrong.any() else "Its start")
    return figure


@as_svg
def of_two_lengths(output: Comparison) -> Figure:
    figure = Figure((WIDTH, 2.4))
    axes = figure.subplots()
    _overlay(axes, output.python.ravel(), output.c)
    # A wild count would squeeze the values into a corner.
    ends = output.python.size, min(output.c_size, 2 * output.python.size + 1)
    axes.axvspan(
        min(ends) - 0.5, max(ends) - 0.5, color=WRONG, alpha=0.15, label="on one side only"
    )
    _legend(axes)
    return figure


@as_svg
def alone(values: Array) -> Figure:
    """Plot an input. Of two axes, the shorter one is taken for its channels."""
    is_by_row = values.ndim == 1 or values.shape[0] < values.shape[1]
    channels = np.atleast_2d(values if is_by_row else values.T)
    columns = min(len(channels), 3)
    rows = -(-len(channels) // columns)
    figure = Figure((WIDTH, 0.3 + rows))
    for number, channel in enumerate(channels):
        axes = figure.add_subplot(rows, columns, number + 1)
        _line(axes, channel, 0, STRETCHES // len(channels), color=INK, linewidth=0.9)
        _mark(axes, np.isnan(channel), 0, INK, "")
        if values.ndim > 1:
            axes.set_title(f"[{number}, :]" if is_by_row else f"[:, {number}]", size=9)
    return figure


def _overlay(axes: Axes, python: Array, c: Array, start: int = 0) -> None:
    for label, values, colour, width in (("Python", python, PYTHON, 2.6), ("C", c, C, 1.1)):
        drawn = arrays.drawable(values)
        _line(axes, drawn, start, STRETCHES, color=colour, linewidth=width, label=label)
        _mark(axes, np.isnan(drawn), start, colour, f"no finite value in {label}")


def _difference(axes: Axes, output: Comparison, start: int = 0) -> None:
    error, bound = arrays.drawable(output.error), arrays.drawable(output.bound)
    places = np.union1d(arrays.outline(bound, STRETCHES // 2), [0, bound.size - 1])
    label = "bound" if np.any(bound) else "bound: exact"
    axes.fill_between(
        start + places, -bound[places], bound[places], color=BOUND, alpha=0.4, label=label
    )
    _line(axes, error, start, STRETCHES, color=INK, linewidth=0.8, label="C - Python")
    wrong = np.flatnonzero(output.wrong & np.isfinite(error))
    wrong = wrong[arrays.outline(np.abs(error[wrong]), MOST_MARKS // 2)]
    axes.plot(start + wrong, error[wrong], ".", color=WRONG, markersize=5, label="past the bound")
    _mark(axes, output.wrong & np.isnan(error), start, WRONG, "")


def _line(axes: Axes, values: Array, start: int, stretches: int, **style: Any) -> None:
    places = arrays.outline(values, stretches)
    axes.plot(start + places, values[places], marker="." if values.size < 30 else "", **style)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


def _mark(axes: Axes, mask: Array, start: int, colour: str, label: str) -> None:
    """Put crosses along the top edge, for values that have no height."""
    if (places := np.flatnonzero(mask)).size:
        places = start + places[:: -(-places.size // MOST_MARKS)]
        along_the_top = axes.get_xaxis_transform()
        heights = np.full(places.size, 0.96)
        axes.plot(places, heights, "x", color=colour, ms=4, label=label, transform=along_the_top)


def _legend(axes: Axes) -> None:
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, borderaxespad=0, borderpad=0.2)
