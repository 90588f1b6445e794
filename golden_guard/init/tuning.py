"""Chooses tolerances, and skips scenes, from how the reference responds."""

from __future__ import annotations

import re

import numpy as np

from golden_guard.init.draft import Draft, Entry, SceneSet
from golden_guard.init.draft_runner import DraftRunner
from golden_guard.init.responses import ReferenceRun, Responses, size_of
from golden_guard.model.dtypes import DTYPES, Array, InvalidValueError, fit, is_float
from golden_guard.model.scene import Scene
from golden_guard.model.tolerance import Tolerance, rounded_up
from golden_guard.support import words

FLOAT32_TOLERANCE = 1e-4
FLOAT64_TOLERANCE = 1e-9  # where all of the C is double
LOOSEST = 3e-3  # to which long inputs and filters with a long memory may raise either
MARGIN = 10  # between what a nudge of the inputs does, and the tolerance
# Of a value's size in any scene. Where rounding moves it further, no float32 code can agree.
MOST_ROUNDING = 1e-2
MOST_FEATURES = 64  # an output with more values is taken for a signal
MIXED_SIZES = 300  # the largest feature over the lower quartile, where sizes differ widely
SHORT_MEMORY = 30  # samples
LEAST_QUANTISED = 32  # smaller integers are labels and counts

_ROUNDING = re.compile(r"round|rint|quant|floor|trunc|astype\(.{0,4}u?int")
_SMALL = "an output is small here beside the rounding that this input brings"
_TIPS = "some values are so near to a half that rounding may tip them"
_AMPLIFIES = "the reference blows float32's rounding up to the size of its output here"


def default_tolerance(entry: Entry) -> None:
    if entry.keys["dtype"] not in DTYPES or is_float(entry.keys["dtype"]):
        bounds = {"rel": FLOAT32_TOLERANCE, "rms": FLOAT32_TOLERANCE}
        entry.state("tolerance", bounds, "for float32; `exact` for integers")


class Tuner:
    def __init__(self, draft: Draft, runner: DraftRunner, c: str, python: str) -> None:
        """`c` and `python` are the two sides' code."""
        self._draft, self._runner, self._responses = draft, runner, Responses(draft, runner)
        self._has_float32 = "float" in c or any(e.keys["dtype"] == "float32" for e in draft.inputs)
        self._rounds = (self._has_float32 or "double" in c) and bool(_ROUNDING.search(python))

    def tune(self) -> None:
        wider, why = self._responses.wider_dtype() or (None, "")
        runs = list(filter(None, (self._run(scene, wider) for scene in self._runner.scenes)))
        for entry in (entry for entry in self._draft.inputs if entry.shape):
            if wider not in (None, entry.keys["dtype"]):
                entry.state("as", wider, why)
            if self._runner.changes_its_input:
                entry.state("scratch", True, "the reference overwrites it")
        for number, entry in enumerate(self._draft.outputs):
            if not runs or entry.keys["dtype"] not in DTYPES:
                default_tolerance(entry)
            elif is_float(entry.keys["dtype"]):
                self._of_floats(number, entry, runs)
            else:
                self._of_integers(number, entry, runs)

    def _run(self, scene: Scene, wider: str | None) -> ReferenceRun | None:
        """Run the reference, and skip the scene if its result could not be frozen."""
        arrays = self._responses.answer(scene.inputs, wider)
        if isinstance(arrays, str):
            self._skip(scene, arrays)
        elif why := next(filter(None, map(_why_unusable, self._draft.outputs, arrays)), None):
            self._skip(scene, why)
        else:
            return ReferenceRun(scene, self._responses.signal_of(scene), arrays)
        return None

    def _of_integers(self, number: int, entry: Entry, runs: list[ReferenceRun]) -> None:
        """Allow 1 only near a tie: everywhere, it would pass a wrong zero point."""
        outputs = [run.outputs[number] for run in runs]
        is_whole = not any(np.any(output % 1) for output in outputs)
        if is_whole and not (self._rounds and max(map(size_of, outputs)) >= LEAST_QUANTISED):
            return
        moves = [self._responses.movement(number, run, 3 * FLOAT32_TOLERANCE) for run in runs]
        if not is_whole or any(moved is None for moved in moves):
            entry.state("tolerance", {"abs": 1}, "the two sides may round a value differently")
            return
        for run, moved in zip(runs, moves, strict=True):
            if moved is not None and np.any(moved):
                self._override(run.scene, entry, {"abs": 1}, _TIPS)

    def _of_floats(self, number: int, entry: Entry, runs: list[ReferenceRun]) -> None:
        is_double = entry.keys["dtype"] == "float64" and not self._has_float32
        epsilon, least = (
            (2.0**-53, FLOAT64_TOLERANCE) if is_double else (2.0**-24, FLOAT32_TOLERANCE)
        )
        response = self._responses.as_a_filter(number, runs[0])
        memory, gain = response or (0.0, 0.0)  # what is no filter remembers nothing
        # A long sum and a filter with a long memory both pile their roundings up.
        length = len(np.atleast_1d(runs[0].signal))
        level = rounded_up(min(max(least, epsilon * length / 4, 2 * epsilon * memory**2), LOOSEST))
        bounds = self._bounds(level, runs[0].outputs[number], length)
        comment = "a share of the value, or of the output's RMS in the scene"
        entry.state("tolerance", bounds, comment if "rms" in bounds else "")
        most = MOST_ROUNDING * _sizes([run.outputs[number] for run in runs])
        for run in runs:
            expected = run.outputs[number]
            floor = _floor(number, run, runs, epsilon)
            needed = np.maximum(self._nudged(number, run, epsilon, most), floor)
            # What a filter takes out of a signal leaves its rounding behind.
            if memory > SHORT_MEMORY and gain * _rms(run.signal) > 3 * _rms(expected):
                needed = np.maximum(needed, min(level * gain * size_of(run.signal), most.max()))
            is_too_tight = needed > Tolerance(rel=level, rms=bounds.get("rms", 0)).allowed(expected)
            if np.any(is_too_tight):
                own = {
                    **bounds,
                    "abs": rounded_up(float(np.max(needed, where=is_too_tight, initial=0))),
                }
                self._override(run.scene, entry, own, _SMALL)

    def _bounds(self, level: float, usual: Array, length: int) -> dict[str, float]:
        if usual.size == 1:
            return {"rel": level}
        if usual.size > MOST_FEATURES or usual.size == length:
            return {"rel": level, "rms": level}
        # Where features differ widely in size, the RMS of all says nothing of the small ones.
        sizes = np.abs(usual[usual != 0])
        is_mixed = sizes.size and sizes.max() > MIXED_SIZES * np.quantile(sizes, 0.25)
        share = 1e-3 if is_mixed and self._draft.sets[0].name != "audio" else 0.1
        return {"rel": level, "rms": rounded_up(level * share)}

    def _nudged(self, number: int, run: ReferenceRun, epsilon: float, most: Array) -> Array:
        """Return the tolerance that a few roundings of the inputs call for."""
        # The sum of a constant is off by the same rounding in every step.
        steps = 8 + (len(run.signal) / 8 if run.signal.ndim and np.ptp(run.signal) == 0 else 0)
        moved = self._responses.movement(number, run, steps * epsilon)
        if moved is None:
            return np.zeros(run.outputs[number].shape)
        is_unstable = moved > most
        if np.any(is_unstable):
            # A slope follows a smaller nudge down. A jump does not, and is the C's to get right.
            for share in (1e-4, 1e-7):
                less = self._responses.movement(number, run, steps * epsilon * share)
                if less is not None and np.any(is_unstable & (less > 0) & (less < moved / 100)):
                    self._skip(run.scene, _AMPLIFIES)
        return np.where(is_unstable, 0, np.minimum(MARGIN * moved, most))

    def _skip(self, scene: Scene, why: str) -> None:
        scene_set, name = self._set_of(scene)
        scene_set.skip[name] = words.shortened(words.one_line(why), 90)
        scene_set.override.pop(name, None)

    def _override(self, scene: Scene, entry: Entry, bounds: dict[str, float], why: str) -> None:
        scene_set, name = self._set_of(scene)
        if name not in scene_set.skip:
            own = scene_set.override.setdefault(name, {"tolerance": {}, "because": why})
            own["tolerance"] |= {entry.name: bounds} if len(self._draft.outputs) > 1 else bounds

    def _set_of(self, scene: Scene) -> tuple[SceneSet, str]:
        prefix, _, name = scene.name.partition("/")
        return next(each for each in self._draft.sets if each.name == prefix), name


def _why_unusable(entry: Entry, array: Array) -> str:
    dtype, axes = entry.keys["dtype"], zip(entry.shape, array.shape, strict=False)
    if not np.isfinite(array).all():
        return "the reference gives NaN or infinity"
    if array.ndim != len(entry.shape) or any(type(a) is int and a != n for a, n in axes):
        return f"the reference gives the shape {list(array.shape)}"
    try:
        fit(array, dtype if dtype in DTYPES else "float64", rounding=True)
    except InvalidValueError:
        return f"the reference's result does not fit {dtype}"
    return ""


def _floor(number: int, run: ReferenceRun, runs: list[ReferenceRun], epsilon: float) -> Array:
    """Return room for features that are 0 by symmetry: a nudge keeps them so, rounding not."""
    expected, ordinary = run.outputs[number], size_of(runs[0].signal)
    modest = [c.outputs[number] for c in runs if size_of(c.signal) <= 2 * ordinary]
    are_features = expected.size <= MOST_FEATURES and expected.shape == modest[0].shape
    if not are_features or size_of(run.signal) < ordinary / 2:
        return np.zeros(expected.shape)
    floor = 2 * MARGIN * epsilon * _sizes(modest)
    return np.where(np.abs(expected) < floor / MARGIN, floor, 0)


def _rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def _sizes(outputs: list[Array]) -> Array:
    """Return each feature's largest size in any scene, or for a signal that of the whole."""
    if outputs[0].size <= MOST_FEATURES and len({output.shape for output in outputs}) == 1:
        return np.asarray(np.abs(outputs).max(axis=0))
    return np.asarray(max(map(size_of, outputs)))
