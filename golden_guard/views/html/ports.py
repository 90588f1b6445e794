"""Chooses how to show each output and input: as a table, a signal or a picture."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from golden_guard.model.dtypes import Array, index_at
from golden_guard.results.exhibits import Comparison, Exhibit, Stimulus
from golden_guard.support import words
from golden_guard.views.html import arrays, markup, pictures, signals
from golden_guard.views.html.markup import Html, left_out, paragraph, tag

MOST_PORTS = 3  # outputs of one scene, and as many inputs
MOST_FEATURES = 32
FEW = 8  # values, which are listed and not plotted
_NOTABLE = 0.01  # of the bound, where a bar begins
_DECADES = 6  # of a bar


def outputs(exhibit: Exhibit) -> Iterator[Html]:
    wrong = [each for each in exhibit.outputs if each.wrong.any() or _has_wrong_length(each)]
    # Where no one value is to blame, as with too much noise, the differences still tell.
    shown = wrong or [each for each in exhibit.outputs if np.any(np.abs(each.error) > 0)]
    is_image = any(len(arrays.long_axes(each.values)) > 1 for each in exhibit.inputs)
    for output in shown[:MOST_PORTS]:
        yield tag("figure", *_output(output, is_image))
    yield left_out(len(shown) - MOST_PORTS, "more output")


def _has_wrong_length(output: Comparison) -> bool:
    return not output.c_size == output.c.size == output.python.size


def _output(output: Comparison, is_image: bool) -> Iterator[Html]:
    if _has_wrong_length(output):
        counts = f"{words.count(output.c_size, 'value')}, and Python gives {output.python.size:,}"
        yield _caption("Output", output.name, f"The C gives {counts}.")
        yield signals.of_two_lengths(output)
        return
    excess = arrays.excess(output)
    worst = index_at(int(np.argmax(excess)), excess.shape)
    if output.python.size <= max(FEW, len(output.names)):
        yield _caption("Output", output.name, "")
        yield from _features(output, excess)
        return
    cut = arrays.cut_through(output.python, worst)
    yield _caption("Output", arrays.name_of(output.name, cut), _about_the_worst(output, worst))
    part = arrays.part_of(output, cut)
    yield signals.compared(part) if part.python.ndim == 1 else pictures.compared(part, is_image)


def _caption(role: str, name: str, remark: str) -> Html:
    return tag("figcaption", f"{role} ", tag("code", name), " ", tag("span", remark, kind="faint"))


def _about_the_worst(output: Comparison, at: tuple[int, ...]) -> str:
    c, python, bound = _number(output.c[at]), _number(output.python[at]), output.bound[at]
    allowed = f"they may differ by {bound:.3g}" if bound else "they must be equal"
    return f"Worst at {list(at)}: the C gives {c} and Python {python}, where {allowed}."


def _features(output: Comparison, excess: Array) -> Iterator[Html]:
    """List the values, with those that are far within their bound folded away."""
    flat = excess.ravel()
    kept = np.sort(np.argsort(-flat, kind="stable")[:MOST_FEATURES])
    is_notable = (flat[kept] >= _NOTABLE) | (flat.size <= FEW)
    yield _table(output, excess, kept[is_notable])
    if (rest := kept[~is_notable]).size:
        summary = f"{words.count(rest.size, 'more value')}, far within the bound"
        yield markup.folded(summary, _table(output, excess, rest))
    yield left_out(flat.size - kept.size, "better value")


def _table(output: Comparison, excess: Array, places: Array) -> Html:
    rows = []
    for place in places:
        at = index_at(place, excess.shape)
        name = output.names[at[-1]] if output.names else output.name
        name += "".join(f"[{i}]" for i in (at[:-1] if output.names else at))
        bound = {0: "exact", math.inf: "unchecked"}.get(output.bound[at], f"{output.bound[at]:.3g}")
        error = f"{output.error[at]:+.3g}" if abs(output.error[at]) > 0 else ""
        cells = name, _number(output.c[at]), _number(output.python[at]), error, bound
        bar = _bar(float(excess[at]), is_exact=not output.bound[at])
        rows.append(markup.row((*cells, bar), "wrong" if output.wrong[at] else ""))
    headings = "feature", "C", "Python", "difference", "bound", "error ÷ bound"
    return markup.table(headings, rows, "values features") if rows else Html()


def _bar(excess: float, is_exact: bool) -> Html:
    share = min(max(math.log10(excess) - math.log10(_NOTABLE), 0) / _DECADES, 1) if excess else 0
    label = f"{excess:.3g}" if 0 < excess < math.inf and not is_exact else ""
    return tag("div", tag("b", style=f"width:{share:.0%}"), tag("i", label), kind="bar")


def _number(value: np.generic) -> str:
    return str(value).replace("nan", "NaN")


def inputs(exhibit: Exhibit) -> Iterator[Html]:
    for stimulus in exhibit.inputs[:MOST_PORTS]:
        yield tag("figure", *_input(stimulus))
    yield left_out(len(exhibit.inputs) - MOST_PORTS, "more input")


def _input(stimulus: Stimulus) -> Iterator[Html]:
    values, missing = stimulus.values, int(np.sum(stimulus.missing))
    about = f"{values.dtype}{list(values.shape) or ''}"
    about += f", with {words.count(missing, 'missing value')}" if missing else ""
    if values.size <= FEW:
        yield _caption("Input", stimulus.name, about)
        yield paragraph(", ".join(map(_number, values.ravel())) or "It is empty.")
        return
    values = np.where(stimulus.missing, np.nan, arrays.drawable(values))
    cut = arrays.cut_through(values, (0,) * values.ndim, short=1)
    yield _caption("Input", arrays.name_of(stimulus.name, cut), about)
    part = values[cut]
    yield pictures.alone(part) if len(arrays.long_axes(part)) > 1 else signals.alone(part)
