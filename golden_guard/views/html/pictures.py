"""Plots of a plane, such as a spectrogram or an image."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from golden_guard.model.dtypes import Array
from golden_guard.results.exhibits import Comparison
from golden_guard.views.html import arrays, markup
from golden_guard.views.html.drawing import WIDTH, as_svg

MOST_CELLS = 128  # along each axis
MOST_NAMES = 16

_NO_NUMBER = "#ff00ff"
_VALUES = colormaps["viridis"].with_extremes(bad=_NO_NUMBER)
_SIGNED = colormaps["RdBu_r"].with_extremes(bad=_NO_NUMBER)
_HEAT = LinearSegmentedColormap.from_list("excess", ["#fdc171", "#e0452e", "#67000d"])
_EXCESS = _HEAT.with_extremes(under="#dcefe0", bad=_NO_NUMBER)


@as_svg
def compared(output: Comparison, is_image: bool) -> Figure:
    """Draw an image with its rows going down, and all else with its first axis as time."""
    excess = arrays.excess(output)
    cells = arrays.thinned(excess, MOST_CELLS)
    planes = output.python, output.c, np.where(excess > 0, output.error, 0), excess
    python, c, error, ratio = (arrays.drawable(plane[cells]) for plane in planes)
    values, reach = _range(python, c), _range(np.abs(error)).vmax or 1
    past = LogNorm(1.005, max(_range(ratio).vmax or 0, 10))
    panels = [
        ("Python", python, _VALUES, values),
        ("C", c, _VALUES, values),
        ("C - Python", error, _SIGNED, Normalize(-reach, reach)),
        ("Error ÷ bound (green: ok)", np.maximum(ratio, 0.1), _EXCESS, past),
    ]
    is_narrow = is_image and excess.shape[1] <= 1.5 * excess.shape[0]
    figure = Figure((WIDTH, 2.6 if is_narrow else 4.6))
    grid = figure.subplots(*((1, 4) if is_narrow else (2, 2)))
    for axes, (title, plane, colours, norm) in zip(grid.flat, panels, strict=True):
        _show(axes, title, plane, colours, norm, excess.shape, is_image)
        _name_features(axes, output.names, is_image)
    return figure


@as_svg
def alone(values: Array) -> Figure:
    figure = Figure((WIDTH, 2.6))
    thinned = values[arrays.thinned(np.isnan(values).astype(float), MOST_CELLS)]
    axes = figure.add_subplot(1, 4 if values.shape[1] <= 1.5 * values.shape[0] else 1, 1)
    _show(axes, "", thinned, _VALUES, _range(thinned), values.shape, is_image=True)
    return figure


def _range(*planes: Array) -> Normalize:
    finite = np.concatenate([plane[np.isfinite(plane)] for plane in planes])
    return Normalize(finite.min(), finite.max()) if finite.size else Normalize(0, 1)


def _show(
    axes: Axes,
    title: str,
    plane: Array,
    colours: Colormap,
    norm: Normalize,
    shape: tuple[int, ...],
    is_image: bool,
) -> None:
    first, second = (length - 0.5 for length in shape)
    image = axes.imshow(
        plane if is_image else plane.T,
        colours,
        norm,
        aspect="equal" if is_image and max(shape) <= 3 * min(shape) else "auto",
        interpolation="none",
        origin="upper" if is_image else "lower",
        extent=(-0.5, second, first, -0.5) if is_image else (-0.5, first, -0.5, second),
    )
    axes.set_title(title)
    axes.set_xlabel("magenta: no number" if np.isnan(plane).any() else "")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    # The default format of a logarithmic scale is mathtext.
    bar = axes.figure.colorbar(image, ax=axes, format="%g", pad=0.02)
    bar.ax.yaxis.set_minor_locator(NullLocator())


def _name_features(axes: Axes, names: Sequence[str], is_image: bool) -> None:
    if names and not is_image:
        places = range(0, len(names), -(-len(names) // MOST_NAMES))
        axes.set_yticks(places, [markup.plain(names[place], 24) for place in places])
