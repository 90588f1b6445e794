"""Tolerances and scenes that fit the reference. docs/init.md gives the rules in words."""

from __future__ import annotations

import re

import numpy as np

from golden_guard.init.draft import Draft, Entry, SceneSet
from golden_guard.init.outputs import DraftOutputs
from golden_guard.init.responses import Case, Responses, size_of
from golden_guard.init.trial import DraftRunner
from golden_guard.model.dtypes import DTYPES, Array, InvalidValueError, fit, is_float
from golden_guard.model.scene import Scene
from golden_guard.model.tolerance import Tolerance, rounded_up
from golden_guard.support import words

DEFAULT_CRITERIA, LOOSEST, OF_DOUBLES = 1e-4, 3e-3, 1e-9
MARGIN = 10  # between what a nudge of the inputs does, and the tolerance
MOST_ROUNDING = 1e-2  # of a value's size in any scene
SHORT = 64  # values: an output of no more is taken to be features
SHORT_MEMORY = 30  # samples
LEAST_QUANTISED = 32  # smaller integers are labels and counts

_ROUNDING = re.compile(r"round|rint|quant|floor|trunc|astype\(.{0,4}u?int")
_SMALL = "an output is small here beside the rounding that this input brings"
_TIPS = "some values are so near to a half that rounding may tip them"
_AMPLIFIES = "the reference blows float32's rounding up to the size of its output here"


def default_tolerance(entry: Entry) -> None:
    if entry.keys["dtype"] not in DTYPES or is_float(entry.keys["dtype"]):
        entry.state(
            "tolerance",
            {"rel": DEFAULT_CRITERIA, "rms": DEFAULT_CRITERIA},
            "for float32; `exact` for integers",
        )


class Tuner:
    def __init__(
        self, draft: Draft, outputs: DraftOutputs, trial: DraftRunner, c: str, python: str
    ) -> None:
        """`c` and `python` are the two sides' code."""
        self._draft, self._trial, self._responses = draft, trial, Responses(draft, outputs, trial)
        self._has_float32 = "float" in c or any(e.keys["dtype"] == "float32" for e in draft.inputs)
        self._rounds = (self._has_float32 or "double" in c) and bool(_ROUNDING.search(python))

    def tune(self) -> None:
        wider, why = self._responses.wider_dtype() or (None, "")
        cases = [case for scene in self._trial.scenes if (case := self._case(scene, wider))]
        for entry in (entry for entry in self._draft.inputs if entry.shape):
            if wider not in (None, entry.keys["dtype"]):
                entry.state("as", wider, why)
            if self._trial.changes_its_input:
                entry.state("scratch", True, "the reference overwrites it")
        for number, entry in enumerate(self._draft.outputs):
            if not cases or entry.keys["dtype"] not in DTYPES:
                default_tolerance(entry)
            elif is_float(entry.keys["dtype"]):
                self._of_floats(number, entry, cases)
            else:
                self._of_integers(number, entry, cases)

    def _case(self, scene: Scene, wider: str | None) -> Case | None:
        """A scene on which the reference gives nothing that could be frozen is skipped."""
        arrays = self._responses.answer(scene.inputs, wider)
        if isinstance(arrays, str):
            self._skip(scene, arrays)
        elif why := next(filter(None, map(_unfit, self._draft.outputs, arrays)), None):
            self._skip(scene, why)
        else:
            return Case(scene, self._responses.signal_of(scene), arrays)
        return None

    def _of_integers(self, number: int, entry: Entry, cases: list[Case]) -> None:
        """Where no value is near a tie it stays exact, or a wrong zero point would pass."""
        outputs = [case.outputs[number] for case in cases]
        is_whole = not any(np.any(output % 1) for output in outputs)
        if is_whole and not (self._rounds and max(map(size_of, outputs)) >= LEAST_QUANTISED):
            return
        moves = [self._responses.movement(number, case, 3 * DEFAULT_CRITERIA) for case in cases]
        if not is_whole or any(moved is None for moved in moves):
            entry.state("tolerance", {"abs": 1}, "the two sides may round a value differently")
            return
        for case, moved in zip(cases, moves, strict=True):
            if moved is not None and np.any(moved):
                self._override(case.scene, entry, {"abs": 1}, _TIPS)

    def _of_floats(self, number: int, entry: Entry, cases: list[Case]) -> None:
        is_double = entry.keys["dtype"] == "float64" and not self._has_float32
        epsilon, least = (2.0**-53, OF_DOUBLES) if is_double else (2.0**-24, DEFAULT_CRITERIA)
        memory, gain = self._responses.as_a_filter(number, cases[0])
        # A long sum and a filter with a long memory both pile their roundings up.
        length = len(np.atleast_1d(cases[0].signal))
        level = rounded_up(min(max(least, epsilon * length / 4, 2 * epsilon * memory**2), LOOSEST))
        bounds = self._bounds(level, cases[0].outputs[number], length)
        comment = "a share of the value, or of the output's RMS in the scene" * ("rms" in bounds)
        entry.state("tolerance", bounds, comment)
        most = MOST_ROUNDING * _sizes([case.outputs[number] for case in cases])
        for case in cases:
            expected = case.outputs[number]
            needed = np.maximum(
                self._nudged(number, case, epsilon, most), _floor(number, case, cases, epsilon)
            )
            # What a filter takes out of a signal leaves its rounding behind.
            if memory > SHORT_MEMORY and gain * _rms(case.signal) > 3 * _rms(expected):
                needed = np.maximum(needed, min(level * gain * size_of(case.signal), most.max()))
            short = needed > Tolerance(rel=level, rms=bounds.get("rms", 0)).allowed(expected)
            if np.any(short):
                own = {**bounds, "abs": rounded_up(float(np.max(needed, where=short, initial=0)))}
                self._override(case.scene, entry, own, _SMALL)

    def _bounds(self, level: float, usual: Array, length: int) -> dict[str, float]:
        if usual.size == 1:
            return {"rel": level}
        if usual.size > SHORT or usual.size == length:
            return {"rel": level, "rms": level}
        # Where features differ widely in size, the RMS of all says nothing of the small ones.
        sizes = np.abs(usual[usual != 0])
        is_mixed = sizes.size and sizes.max() > 300 * np.quantile(sizes, 0.25)
        share = 1e-3 if is_mixed and self._draft.sets[0].name != "audio" else 0.1
        return {"rel": level, "rms": rounded_up(level * share)}

    def _nudged(self, number: int, case: Case, epsilon: float, most: Array) -> Array:
        """The room that a few roundings of the inputs call for."""
        # The sum of a constant is off by the same rounding in every step.
        steps = 8 + (len(case.signal) / 8 if case.signal.ndim and np.ptp(case.signal) == 0 else 0)
        moved = self._responses.movement(number, case, steps * epsilon)
        if moved is None:
            return np.zeros(case.outputs[number].shape)
        is_wild = MARGIN * moved > most
        if np.any(wildest := moved > most):
            # A slope follows a smaller nudge down. A jump does not, and is the C's to get right.
            for share in (1e-4, 1e-7):
                less = self._responses.movement(number, case, steps * epsilon * share)
                if less is not None and np.any(wildest & (less > 0) & (less < moved / 100)):
                    self._skip(case.scene, _AMPLIFIES)
        return np.where(is_wild, most * ~wildest, MARGIN * moved)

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


def _unfit(entry: Entry, array: Array) -> str:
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


def _floor(number: int, case: Case, cases: list[Case], epsilon: float) -> Array:
    """A feature that is 0 by symmetry stays so under a nudge, but not under rounding."""
    expected, ordinary = case.outputs[number], size_of(cases[0].signal)
    modest = [c.outputs[number] for c in cases if size_of(c.signal) <= 2 * ordinary]
    if (
        expected.size > SHORT
        or expected.shape != modest[0].shape
        or size_of(case.signal) < ordinary / 2
    ):
        return np.zeros(expected.shape)
    floor = 2 * MARGIN * epsilon * _sizes(modest)
    return np.asarray(floor * (np.abs(expected) < floor / MARGIN))


def _rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def _sizes(outputs: list[Array]) -> Array:
    """Each feature's largest size in any scene; for a signal, that of the whole."""
    if outputs[0].size <= SHORT and len({output.shape for output in outputs}) == 1:
        return np.asarray(np.abs(outputs).max(axis=0))
    return np.asarray(max(map(size_of, outputs)))
