"""How the reference answers to its scenes, to a nudge of them, and to an impulse."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from golden_guard.init.draft import Draft
from golden_guard.init.draft_runner import DraftRunner
from golden_guard.model.distance import peak
from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.scene import Scene
from golden_guard.model.tolerance import Tolerance
from golden_guard.scenes import signals

_Answer = list[Array] | str  # an array for each output, or what went wrong


@dataclass(frozen=True)
class ReferenceRun:
    """A scene with the reference's outputs for it."""

    scene: Scene
    signal: Array  # the driven input, as float64
    outputs: list[Array]


class Responses:
    def __init__(self, draft: Draft, runner: DraftRunner) -> None:
        self._draft, self._runner = draft, runner
        self._port = next(port for port in runner.ports if port.name == draft.sets[0].input)

    def signal_of(self, scene: Scene) -> Array:
        return scene.inputs[self._port.name].astype(np.float64)

    def answer(self, inputs: Mapping[str, Array], wider: str | None) -> _Answer:
        results = self._runner.results(inputs, wider)
        if isinstance(results, str):
            return results
        arrays = [array.astype(np.float64) for array in results.values()]
        if self._draft.outputs[0].keys.get("names"):  # one output holds all the features
            is_regular = len({array.shape for array in arrays}) == 1
            arrays = [np.stack(arrays, axis=-1)] if is_regular else []
        is_complete = len(arrays) == len(self._draft.outputs)
        return arrays if is_complete else "the reference returns other parts"

    def wider_dtype(self) -> tuple[str, str] | None:
        """Return a dtype for the inputs, and why: in NumPy, int16 overflows and float32 rounds."""
        dtypes = {entry.keys["dtype"] for entry in self._draft.inputs if entry.shape}
        scenes = sorted(self._runner.scenes, key=lambda scene: size_of(self.signal_of(scene)))
        for wider in ["float64"] if any(map(is_float, dtypes)) else ["float64", "int64"]:
            pairs = [(self.answer(s.inputs, None), self.answer(s.inputs, wider)) for s in scenes]
            if any(isinstance(wide, str) and not isinstance(own, str) for own, wide in pairs):
                continue
            same = [_agree(*pair) for pair in pairs]
            if "float32" in dtypes and any(same):
                return wider, "so that the reference adds no rounding of its own"
            if same[0] and not all(same):
                return wider, "else the reference overflows. Check what training passes it"
            if all(isinstance(own, str) for own, _ in pairs):
                return wider, "the reference needs it"
        return None

    def movement(self, number: int, run: ReferenceRun, share: float) -> Array | None:
        """Return how far an output moves when each input is off by up to this share of itself."""
        before = self.answer(run.scene.inputs, "float64")
        if isinstance(before, str) or not _agree(before, run.outputs):
            return None
        moved, signal = np.zeros(before[number].shape), run.signal
        for sign in (1, -1):
            nudged = signal * (1 + sign * share * signals.uniform(0, signal.shape))
            after = self._answer_to(run, np.where(signal == self._port.missing, signal, nudged))
            if not isinstance(after, str) and after[number].shape == moved.shape:
                moved = np.fmax(moved, np.abs(after[number] - before[number]))
        return moved

    def as_a_filter(self, number: int, run: ReferenceRun) -> tuple[float, float] | None:
        """Return a causal, linear filter's memory in samples and its highest gain, or None."""
        shape = run.signal.shape
        if not shape or run.outputs[number].shape != shape or shape[0] < 8:
            return None
        impulse, start = np.zeros(shape), shape[0] // 8
        impulse[start] = 1
        once, twice = self._answer_to(run, impulse), self._answer_to(run, -2 * impulse)
        if isinstance(once, str) or isinstance(twice, str):
            return None
        response = once[number].reshape(shape[0], -1)[:, 0]
        is_linear = np.isfinite(response).all() and _agree([-2 * once[number]], [twice[number]])
        if not is_linear or np.any(response[:start]) or not np.any(response):
            return None
        weights = np.abs(response[start:])
        memory = 2 * float(np.average(np.arange(len(weights)), weights=weights))
        return memory, float(np.abs(np.fft.rfft(response)).max())

    def _answer_to(self, run: ReferenceRun, signal: Array) -> _Answer:
        return self.answer({**run.scene.inputs, self._port.name: signal}, "float64")


def size_of(values: Array) -> float:
    return float(peak(values))


def _agree(a: _Answer, b: _Answer) -> bool:
    if isinstance(a, str) or isinstance(b, str):
        return isinstance(a, str) and isinstance(b, str)
    rough = Tolerance(rms=1e-3)
    return all(x.shape == y.shape and rough.accepts(x, y).all() for x, y in zip(a, b, strict=True))
