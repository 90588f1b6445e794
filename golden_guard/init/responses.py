"""How the reference answers to its scenes, to a nudge of them, and to an impulse."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from golden_guard.init.draft import Draft
from golden_guard.init.outputs import DraftOutputs, as_arrays
from golden_guard.init.trial import DraftRunner
from golden_guard.model.distance import peak
from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.scene import Scene
from golden_guard.model.tolerance import Tolerance
from golden_guard.scenes import signals

Answer = list[Array] | str  # an array for each output, or what went wrong


@dataclass(frozen=True)
class Case:
    scene: Scene
    signal: Array  # the driven input, as float64
    outputs: list[Array]


class Responses:
    def __init__(self, draft: Draft, outputs: DraftOutputs, trial: DraftRunner) -> None:
        self._draft, self._outputs, self._trial = draft, outputs, trial
        self._port = next(port for port in trial.ports if port.name == draft.sets[0].input)

    def signal_of(self, scene: Scene) -> Array:
        return scene.inputs[self._port.name].astype(np.float64)

    def answer(self, inputs: Mapping[str, Array], wider: str | None) -> Answer:
        results = self._trial.results(inputs, wider)
        if isinstance(results, str):
            return results
        try:
            arrays = [array.astype(np.float64) for array in as_arrays(results, self._outputs)]
        except ValueError:
            arrays = []
        is_whole = len(arrays) == len(self._draft.outputs)
        return arrays if is_whole else "the reference returns other parts"

    def wider_dtype(self) -> tuple[str, str] | None:
        """And why. NumPy computes in the type that it is given: int16 overflows, float32 rounds."""
        dtypes = {entry.keys["dtype"] for entry in self._draft.inputs if entry.shape}
        scenes = sorted(self._trial.scenes, key=lambda scene: size_of(self.signal_of(scene)))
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

    def movement(self, number: int, case: Case, share: float) -> Array | None:
        """How far an output goes when each input is off by up to this share of itself."""
        before = self.answer(case.scene.inputs, "float64")
        if isinstance(before, str) or not _agree(before, case.outputs):
            return None
        moved, signal = np.zeros(before[number].shape), case.signal
        for sign in (1, -1):
            nudged = signal * (1 + sign * share * signals.uniform(0, signal.shape))
            after = self._to(case, np.where(signal == self._port.missing, signal, nudged))
            if not isinstance(after, str) and after[number].shape == moved.shape:
                moved = np.fmax(moved, np.abs(after[number] - before[number]))
        return moved

    def as_a_filter(self, number: int, case: Case) -> tuple[float, float]:
        """For a causal, linear one: for how many samples it remembers, and its highest gain."""
        shape = case.signal.shape
        if not shape or case.outputs[number].shape != shape or shape[0] < 8:
            return 0, 0
        impulse, start = np.zeros(shape), shape[0] // 8
        impulse[start] = 1
        once, twice = self._to(case, impulse), self._to(case, -2 * impulse)
        if isinstance(once, str) or isinstance(twice, str):
            return 0, 0
        response = once[number].reshape(shape[0], -1)[:, 0]
        is_linear = np.isfinite(response).all() and _agree([-2 * once[number]], [twice[number]])
        if not is_linear or np.any(response[:start]) or not np.any(response):
            return 0, 0
        weights = np.abs(response[start:])
        memory = 2 * float(np.average(np.arange(len(weights)), weights=weights))
        return memory, float(np.abs(np.fft.rfft(response)).max())

    def _to(self, case: Case, signal: Array) -> Answer:
        return self.answer({**case.scene.inputs, self._port.name: signal}, "float64")


def size_of(values: Array) -> float:
    return float(peak(values))


def _agree(a: Answer, b: Answer) -> bool:
    if isinstance(a, str) or isinstance(b, str):
        return isinstance(a, str) and isinstance(b, str)
    rough = Tolerance(rms=1e-3)
    return all(x.shape == y.shape and rough.accepts(x, y).all() for x, y in zip(a, b, strict=True))
