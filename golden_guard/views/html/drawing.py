"""Turns a matplotlib figure into inline SVG. page.css gives these colours their dark versions."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

import matplotlib.style
from matplotlib.figure import Figure

from golden_guard.views.html.markup import Html

INK, RULE = "#59636e", "#d1d9e0"
PYTHON, C, WRONG, BOUND = "#0969da", "#e16f24", "#cf222e", "#2da44e"
WIDTH = 10.5  # inches

_P = ParamSpec("_P")
_STYLE: dict[str, Any] = {
    "axes.edgecolor": RULE,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.xmargin": 0.005,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "golden-guard",  # so that the same result gives the same page
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": INK,
    "ytick.color": INK,
}


def as_svg(draw: Callable[_P, Figure]) -> Callable[_P, Html]:
    """Decorate a function that draws, so that no matplotlibrc of the user's has a say."""

    @wraps(draw)
    def svg(*args: _P.args, **kwargs: _P.kwargs) -> Html:
        with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
            # Warnings are about glyphs, which the browser supplies, and about empty ranges.
            warnings.simplefilter("ignore")
            text = io.StringIO()
            metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            draw(*args, **kwargs).savefig(text, format="svg", transparent=True, metadata=metadata)
        return Html(text.getvalue()[text.getvalue().index("<svg") :])

    return svg
