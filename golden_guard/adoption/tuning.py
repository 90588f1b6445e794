"""Tolerances and scenes that fit the reference: its scale, and how it amplifies rounding."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from golden_guard import words
from golden_guard.adoption.draft import Draft, Entry
from golden_guard.adoption.outputs import Outputs, as_arrays
from golden_guard.adoption.trial import Trial
from golden_guard.twin import signals
from golden_guard.twin.closeness import peak
from golden_guard.twin.dtypes import DTYPES, Array, Unfit, fit, is_float
from golden_guard.twin.scene import Scene
from golden_guard.twin.tolerance import Tolerance

USUAL, LOOSEST, OF_DOUBLES = 1e-4, 3e-3, 1e-9
MARGIN = 10  # between what a nudge of the inputs does, and the tolerance
MOST_ROUNDING = 1e-2  # of a value's size in any scene: what moves more is a jump, and stays strict
SHORT = 64  # values: an output of no more is taken to be features
SHORT_MEMORY = 30  # samples
LEAST_QUANTISED = 32  # smaller integers are labels and counts

_ROUNDING = re.compile(r"round|rint|quant|floor|trunc|astype\(.{0,4}u?int")
_BECAUSE = "large values cancel here, and their rounding is what is left"


@dataclass(frozen=True)
class _Case:
    scene: Scene
    outputs: list[Array]


def default_tolerance(entry: Entry) -> None:
    if entry.keys["dtype"] not in DTYPES or is_float(entry.keys["dtype"]):
        entry.state("tolerance", {"rel": USUAL, "rms": USUAL}, "for float32; `exact` for integers")


class Tuner:
    def __init__(
        self, draft: Draft, outputs: Outputs, trial: Trial, c_text: str, python_text: str
    ) -> None:
        self._draft, self._outputs, self._trial = draft, outputs, trial
        self._has_float32 = "float" in c_text or any(
            e.keys["dtype"] == "float32" for e in draft.inputs
        )
        self._has_floats = self._has_float32 or "double" in c_text
        self._rounds = bool(_ROUNDING.search(python_text))
        self._driven = draft.sets[0].input
        self._wider: str | None = None

    def tune(self) -> None:
        self._choose_what_is_passed()
        cases = [case for scene in self._trial.scenes if (case := self._case(scene))]
        if self._trial.changes_its_input:
            for entry in (entry for entry in self._draft.inputs if entry.shape):
                entry.state("scratch", True, "the reference overwrites it")
        for number, entry in enumerate(self._draft.outputs):
            if not cases or entry.keys["dtype"] not in DTYPES:
                default_tolerance(entry)
            elif is_float(entry.keys["dtype"]):
                self._of_floats(number, entry, cases)
            elif self._is_quantised([case.outputs[number] for case in cases]):
                comment = "rounding may tip a quantised value; else say `exact`"
                entry.state("tolerance", {"abs": 1}, comment)

    def _is_quantised(self, outputs: list[Array]) -> bool:
        """Made from a float by either side, unlike a count, an index or a label."""
        if any(np.any(output % 1) for output in outputs):
            return True
        return self._has_floats and self._rounds and max(map(_size, outputs)) >= LEAST_QUANTISED

    def _run(self, inputs: Mapping[str, Array], wider: str | None) -> list[Array] | str:
        results = self._trial.results(inputs, wider)
        if isinstance(results, str):
            return results
        try:
            arrays = [array.astype(np.float64) for array in as_arrays(results, self._outputs)]
        except ValueError:
            arrays = []
        return (
            arrays
            if len(arrays) == len(self._draft.outputs)
            else "the reference returns other parts"
        )

    def _choose_what_is_passed(self) -> None:
        """NumPy computes in the type that it is given: int16 overflows, and float32 rounds."""
        arrays = [entry for entry in self._draft.inputs if entry.shape]
        dtypes = {entry.keys["dtype"] for entry in arrays}
        scenes = sorted(self._trial.scenes, key=lambda s: _size(s.inputs[self._driven]))
        for wider in ("float64", "int64")[: 1 if any(map(is_float, dtypes)) else 2]:
            pairs = [(self._run(s.inputs, None), self._run(s.inputs, wider)) for s in scenes]
            if any(isinstance(wide, str) and not isinstance(own, str) for own, wide in pairs):
                continue
            same = [_agree(*pair) for pair in pairs]
            if "float32" in dtypes and any(same):
                why = "so that the reference adds no rounding of its own"
            elif same[0] and not all(same):
                why = (
                    "as it is, the reference overflows on large values. Check what training passes"
                )
            elif all(isinstance(own, str) for own, _ in pairs):
                why = "the reference needs it"
            else:
                continue
            self._wider = wider
            for entry in (entry for entry in arrays if entry.keys["dtype"] != wider):
                entry.state("as", wider, why)
            return

    def _case(self, scene: Scene) -> _Case | None:
        """A scene on which the reference gives nothing that could be frozen is skipped."""
        arrays = self._run(scene.inputs, self._wider)
        why = arrays if isinstance(arrays, str) else self._unfit(arrays)
        if why:
            name, _, short = scene.name.partition("/")
            next(s for s in self._draft.sets if s.name == name).skip[short] = words.shortened(
                words.one_line(why), 90
            )
        return None if why or isinstance(arrays, str) else _Case(scene, arrays)

    def _unfit(self, arrays: list[Array]) -> str:
        for entry, array in zip(self._draft.outputs, arrays, strict=True):
            if not np.isfinite(array).all():
                return "the reference gives NaN or infinity"
            if array.ndim != len(entry.shape) or any(
                type(a) is int and a != n for a, n in zip(entry.shape, array.shape, strict=True)
            ):
                return f"the reference gives the shape {list(array.shape)}"
            try:
                fit(
                    array,
                    entry.keys["dtype"] if entry.keys["dtype"] in DTYPES else "float64",
                    rounding=True,
                )
            except Unfit:
                return f"the reference's result does not fit {entry.keys['dtype']}"
        return ""

    def _of_floats(self, number: int, entry: Entry, cases: list[_Case]) -> None:
        is_double = entry.keys["dtype"] == "float64" and not self._has_float32
        epsilon = 2.0**-53 if is_double else 2.0**-24
        usual = cases[0].outputs[number]
        length = len(np.atleast_1d(cases[0].scene.inputs[self._driven]))
        memory, gain = self._as_a_filter(number, cases[0])
        # A long sum and a filter with a long memory both pile their roundings up.
        level = max(
            OF_DOUBLES if is_double else USUAL, epsilon * length / 4, 2 * epsilon * memory**2
        )
        level = _tidy(min(level, LOOSEST))
        share = (
            1.0
            if usual.size > SHORT or usual.size == length
            else 1e-3
            if _is_mixed(usual) and self._draft.sets[0].name != "audio"
            else 0.1
        )
        tolerance = Tolerance(rel=level, rms=_tidy(level * share))
        bounds = {"rel": tolerance.rel, "rms": tolerance.rms} if usual.size > 1 else {"rel": level}
        entry.state(
            "tolerance",
            bounds,
            "within a share of the value, or of the output's RMS in the scene" * (usual.size > 1),
        )
        sizes = _sizes([case.outputs[number] for case in cases])
        ordinary = _size(cases[0].scene.inputs[self._driven])
        modest = [c for c in cases if _size(c.scene.inputs[self._driven]) <= 2 * ordinary]
        floor = 2 * MARGIN * epsilon * _sizes([case.outputs[number] for case in modest])
        for case in cases:
            expected, signal = case.outputs[number], case.scene.inputs[self._driven]
            needed = MARGIN * self._movement(number, case, epsilon)
            # A feature that is 0 by symmetry stays so under a nudge, but not under rounding.
            if (
                usual.size <= SHORT
                and usual.shape == expected.shape
                and _size(signal) > ordinary / 2
            ):
                needed = np.maximum(needed, floor * (np.abs(expected) < floor / MARGIN))
            # What a filter takes out of a signal leaves its rounding behind.
            if memory > SHORT_MEMORY and gain * _rms(signal) > 3 * _rms(expected):
                needed = np.maximum(needed, level * gain * _size(signal))
            short = (needed > tolerance.allowed(expected)) & (needed <= MOST_ROUNDING * sizes)
            if np.any(short):
                self._override(
                    case.scene, entry, {**bounds, "abs": _tidy(float(needed[short].max()))}
                )

    def _movement(self, number: int, case: _Case, epsilon: float) -> Array:
        """How far the output goes when each input is off by a few roundings."""
        expected, port = (
            case.outputs[number],
            next(p for p in self._trial.ports if p.name == self._driven),
        )
        signal = case.scene.inputs[self._driven].astype(np.float64)
        # The sum of a constant is off by the same rounding in every step.
        steps = 8 + (len(signal) / 8 if signal.ndim and np.ptp(signal) == 0 else 0)
        before, moved = self._run(case.scene.inputs, "float64"), np.zeros(expected.shape)
        for seed in (0, 1) if _agree(before, case.outputs) else ():
            nudged = signal * (1 + steps * epsilon * signals.uniform(seed, signal.shape))
            inputs = {
                **case.scene.inputs,
                self._driven: np.where(signal == port.missing, signal, nudged),
            }
            after = self._run(inputs, "float64")
            if (
                not isinstance(after, str)
                and not isinstance(before, str)
                and after[number].shape == expected.shape
            ):
                moved = np.fmax(moved, np.abs(after[number] - before[number]))
        return moved

    def _as_a_filter(self, number: int, case: _Case) -> tuple[float, float]:
        """For a causal, linear one: for how many samples it remembers, and its highest gain."""
        signal = case.scene.inputs[self._driven]
        if not signal.ndim or case.outputs[number].shape != signal.shape or len(signal) < 8:
            return 0, 0
        impulse, start = np.zeros(signal.shape), len(signal) // 8
        impulse[start] = 1
        once, twice = (
            self._run({**case.scene.inputs, self._driven: k * impulse}, "float64") for k in (1, -2)
        )
        if (
            isinstance(once, str)
            or isinstance(twice, str)
            or not _agree([-2 * once[number]], [twice[number]])
        ):
            return 0, 0
        response = once[number].reshape(len(signal), -1)[:, 0]
        if np.any(response[:start]) or not np.any(response) or not np.isfinite(response).all():
            return 0, 0
        weights = np.abs(response[start:])
        memory = 2 * float(np.average(np.arange(len(weights)), weights=weights))
        return memory, float(np.abs(np.fft.rfft(response)).max())

    def _override(self, scene: Scene, entry: Entry, bounds: dict[str, float]) -> None:
        name, _, short = scene.name.partition("/")
        override = next(s for s in self._draft.sets if s.name == name).override
        own = override.setdefault(short, {"tolerance": {}, "because": _BECAUSE})
        own["tolerance"] |= {entry.name: bounds} if len(self._draft.outputs) > 1 else bounds


def _size(signal: Array) -> float:
    return float(peak(signal.astype(np.float64)))


def _rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values.astype(np.float64) ** 2)))


def _agree(a: list[Array] | str, b: list[Array] | str) -> bool:
    if isinstance(a, str) or isinstance(b, str):
        return isinstance(a, str) and isinstance(b, str)
    rough = Tolerance(rms=1e-3)
    return all(x.shape == y.shape and rough.accepts(x, y).all() for x, y in zip(a, b, strict=True))


def _is_mixed(features: Array) -> bool:
    """Whether they differ so in size that the RMS of all says nothing of the small ones."""
    sizes = np.abs(features[features != 0])
    return bool(sizes.size and sizes.max() > 300 * np.quantile(sizes, 0.25))


def _sizes(outputs: list[Array]) -> Array:
    """Each feature's largest size in any scene; for a signal, that of the whole."""
    if outputs[0].size <= SHORT and len({output.shape for output in outputs}) == 1:
        return np.asarray(np.abs(outputs).max(axis=0))
    return np.asarray(max(map(_size, outputs)))


def _tidy(value: float) -> float:
    """Up to the next 1 or 3 times a power of ten."""
    power = math.floor(math.log10(value))
    return next(v for k in (1, 3, 10) if (v := float(f"{k}e{power}")) >= value * (1 - 1e-9))
