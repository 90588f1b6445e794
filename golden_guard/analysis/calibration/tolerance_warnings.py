"""Where a tolerance or the scenes check less than they seem to."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from golden_guard.analysis.calibration.error_tables import ErrorTable
from golden_guard.model.dtypes import is_float
from golden_guard.support import words

MOST_SLACK = 0.01  # of a value: a larger `abs` hides mistakes such as n - 1 for n


def about(table: ErrorTable) -> Iterator[str]:
    yield from _slack(table)
    yield from _never_varying(table)
    is_wild = (table.movement > table.allowed) & is_float(table.output.dtype)
    if scenes := [table.scenes[number].name for number in np.unique(table.scene_of[is_wild])]:
        yield (
            f"{table.output.name} is ill-conditioned {words.in_scenes(scenes)}: rounding alone"
            " moves the reference past the tolerance, so another compiler may fail there."
        )


def _slack(table: ErrorTable) -> Iterator[str]:
    """A feature is judged by its own size, and a signal, which passes through 0, by its peak."""
    output, sizes, found = table.output, table.sizes, {}
    if not output.names:
        peaks = np.zeros(len(table.scenes))
        np.maximum.at(peaks, table.scene_of, sizes)
        sizes = peaks[table.scene_of]
    tolerances = [output.tolerance.for_name(name) for name in output.names or [""]]
    least = np.array([tolerance.abs for tolerance in tolerances])[table.place_of]
    is_more_than_rounding = sizes > np.maximum(table.movement, table.error)
    slack = np.divide(least, sizes, out=np.zeros(sizes.shape), where=is_more_than_rounding)
    for group, chosen in table.groups.items():
        if np.any(slack[chosen] > MOST_SLACK) and is_float(output.dtype):
            found[group] = int(np.argmax(np.where(chosen, slack, 0)))
    if found:
        worst = max(found.values(), key=lambda number: slack[number])
        yield (
            f"The absolute tolerance swamps small values of {words.listed(found)}: up to"
            f" {slack[worst]:,.0%} of slack, on {table.where(worst)}, which is {sizes[worst]:.2g}."
        )


def _never_varying(table: ErrorTable) -> Iterator[str]:
    names = table.output.names or [table.output.name]
    by_scene = {scene.expected[table.output.name].tobytes() for scene in table.scenes}
    still = [
        name
        for place, name in enumerate(names)
        if len(by_scene) == 1 or len(np.unique(table.expected[table.place_of == place])) == 1
    ]
    if still:
        verb = "vary" if len(still) > 1 else "varies"
        yield f"{words.listed(still)} never {verb} between scenes, so a constant would pass there."
