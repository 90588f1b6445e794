"""How far one side's outputs are from the other's, as one number that a search can descend."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np

from golden_guard.model.distance import peak, within
from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.interface import Interface
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.native.forkserver.fork_server import BatchResult
from golden_guard.native.forkserver.server_builder import ServerBuilder
from golden_guard.vectors.model import FrozenScene

Values = Mapping[str, Array]  # by output, and flat

_HUGE = 1e12  # bounds, by which a NaN is taken to be off
FAR = math.log(_HUGE) + 1  # the distance of a crash, and of outputs of another length
_FINEST = 1e-7  # of an output's peak: the least bound, so that a distance from 0 is finite
_CHEAP = 2048  # input values, up to which one scene is as quick to run as another


class Target:
    """The values to reach on one scene, each with the bound that the scene gives it."""

    def __init__(self, case: FrozenScene, interface: Interface, values: Values) -> None:
        self._sizes = {name: array.size for name, array in values.items()}
        self._values = _joined(values)
        bounds = {}
        for output in interface.outputs:
            expected, own = case.expected[output.name], values[output.name]
            allowed = case.rule(output).allowed(expected) if expected.size == own.size else 0.0
            least = max(_FINEST * float(peak(own)), 1e-30) if is_float(output.dtype) else 0.5
            bounds[output.name] = np.maximum(np.ravel(allowed), np.full(own.size, least))
        self._bounds = _joined(bounds)

    def errors(self, values: Values | None) -> Array | None:
        """Return each value's error in bounds, with its sign, or None if the lengths differ."""
        if values is None or any(values[name].size != n for name, n in self._sizes.items()):
            return None
        got = _joined({name: values[name] for name in self._sizes})
        with np.errstate(all="ignore"):
            errors = np.nan_to_num((got - self._values) / self._bounds, nan=_HUGE)
        is_same = (got == self._values) | (np.isnan(got) & np.isnan(self._values))
        return np.where(is_same | np.isinf(self._bounds), 0, np.clip(errors, -_HUGE, _HUGE))

    def distance(self, values: Values | None) -> float:
        """The logarithm lets a mended feature count, however wrong the others still are."""
        errors = self.errors(values)
        if errors is None:
            return FAR
        return float(np.log(np.maximum(np.abs(errors), 1)).sum()) / max(errors.size, 1)


def given_by_c(batch: BatchResult, number: int) -> Values | None:
    """Return what the C wrote, at the lengths that it gave, or None if it gave nothing whole."""
    result, interface = batch.results[number], batch.case_file.case_layout.interface
    if result["state"] != fork_server.DONE or result["refused"]:
        return None
    counts, buffers = batch.outputs(number)
    case = batch.case_file.cases[batch.requests["case"][number]]
    lengths = {**case.lengths, **dict(zip(interface.counts, counts, strict=True))}
    values = {}
    for output, buffer in zip(interface.outputs, buffers, strict=True):
        size = math.prod(output.shape_at(lengths))
        if size > buffer.size:
            return None
        values[output.name] = buffer[:size]
    return values


def given_on(builder: ServerBuilder, scene: FrozenScene) -> Values | None:
    """Return what the unedited C gives on a scene."""
    with CaseFile(builder.case_layout(0), [scene]) as cases:
        batch = builder.unedited.run_cases(cases, fork_server.requests([0]), keep=True)
    return given_by_c(batch, 0) if scene.expected else None


def agrees_to_five_digits(got: Values, scene: FrozenScene) -> bool:
    """Tell whether the C's floats are the scene's to five digits of their peak."""
    for name, values in scene.expected.items():
        room = 1e-5 * peak(values) if values.dtype.kind == "f" else np.zeros(())
        if got[name].size != values.size or not within(got[name], values.ravel(), room).all():
            return False
    return True


def telling_first(scenes: Sequence[FrozenScene]) -> list[FrozenScene]:
    """Put first the scenes that are quick to run, and of those the most varied."""
    sizes = [sum(values.size for values in scene.inputs.values()) for scene in scenes]
    cheap = max(_CHEAP, 2 * min(sizes, default=0))

    def rank(number: int) -> tuple[int, int]:
        distinct = sum(np.unique(values).size for values in scenes[number].inputs.values())
        return max(sizes[number], cheap), -distinct

    return [scenes[number] for number in sorted(range(len(scenes)), key=rank)]


def _joined(values: Values) -> Array:
    with np.errstate(invalid="ignore"):  # An output that was never written is a signalling NaN.
        return np.concatenate([np.ravel(array).astype(np.float64) for array in values.values()])
