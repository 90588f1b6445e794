"""Runs the reference at other lengths than a draft's, to see how its results grow."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from golden_guard.init.draft_runner import DraftRunner
from golden_guard.init.frames import LEAST_FRAMES
from golden_guard.init.outputs import Observation
from golden_guard.init.parts import Results
from golden_guard.model.interface import Lengths
from golden_guard.model.scene import Scene

# A reference this slow, whose results have not grown so far, is not tried on longer inputs.
SLOW_SECONDS = 5

_Axis = tuple[str, int]  # a result's key, and the number of one of its axes


class Probe:
    """Gives the results for one scene's inputs, cut or repeated to any sizes."""

    def __init__(self, runner: DraftRunner) -> None:
        self._runner = runner
        self._accepted: tuple[Scene, str | None] | None = None

    def results_at(self, sizes: Lengths) -> Results | None:
        scene, wider = self._accepted = self._accepted or self._first_accepted()
        ports = self._runner.ports
        inputs = {p.name: np.resize(scene.inputs[p.name], p.shape_at(sizes)) for p in ports}
        results = self._runner.results(inputs, wider)
        return None if isinstance(results, str) else results

    def _first_accepted(self) -> tuple[Scene, str | None]:
        runner = self._runner
        ways = [(scene, wider) for wider in (None, "float64") for scene in runner.scenes]
        accepted = (way for way in ways if isinstance(runner.results(way[0].inputs, way[1]), dict))
        return next(accepted, ways[0])


def longer_sizes(
    observations: Sequence[Observation],
    lengths: Iterable[int],
    observe: Callable[[Lengths], Sequence[Observation]],
) -> dict[str, int] | None:
    """Return sizes at which the results' shortest axes are longer, or None if none are needed.

    `observations` starts at the typical sizes, and the C has room for the rising `lengths`.
    """
    typical = observations[0].sizes
    reached = _longest([seen for seen in observations if seen.sizes == typical])
    short = {axis: length for axis, length in reached.items() if length < LEAST_FRAMES}
    signal, chosen = max(typical.values(), default=0), None
    for length in (length for length in (lengths if short else ()) if 0 < signal < length):
        sizes = {name: length if n == signal else n for name, n in typical.items()}
        started = time.monotonic()
        reached = _longest(observe(sizes))
        if any(reached.get(axis, 0) > before for axis, before in short.items()):
            chosen = sizes
            short = {a: reached.get(a, 0) for a in short if reached.get(a, 0) < LEAST_FRAMES}
            if not short:
                break
        elif time.monotonic() - started > SLOW_SECONDS:
            break
    return chosen


def _longest(observations: Sequence[Observation]) -> dict[_Axis, int]:
    """Return the greatest length that each axis has in any scene."""
    longest: dict[_Axis, int] = {}
    for observation in observations:
        for key, result in observation.results.items():
            for number, length in enumerate(result.shape):
                longest[key, number] = max(length, longest.get((key, number), 0))
    return longest
