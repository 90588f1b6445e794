"""What the inputs of a scene are like."""

from __future__ import annotations

import numpy as np

from golden_guard.model.distance import peak
from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.interface import Input
from golden_guard.vectors.model import FrozenScene, Vectors

_FRAME = 16  # a shorter axis or a smaller constant more likely counts channels than readings
_MOST_COUNTS = 16


def missing(port: Input, scene: FrozenScene) -> Array:
    return port.is_missing(scene.inputs[port.name])


def valid(port: Input, scene: FrozenScene) -> Array:
    return np.asarray(scene.inputs[port.name][~missing(port, scene)], np.float64)


def largest(port: Input, scene: FrozenScene) -> float:
    return float(peak(valid(port, scene)))


def full_scale(port: Input) -> float:
    if port.range:
        return float(max(map(abs, port.range)))
    return float(np.finfo(port.dtype).max if is_float(port.dtype) else np.iinfo(port.dtype).max)


def counts(scene: FrozenScene, vectors: Vectors) -> set[int]:
    """What the C may have divided by: lengths, numbers of valid readings, and constants."""
    found = list(scene.lengths.values())
    for port in vectors.interface.inputs:
        if shape := scene.inputs[port.name].shape:
            found += [shape[0], *(length for length in shape[1:] if length >= _FRAME)]
            found += np.unique(np.sum(~missing(port, scene), axis=0)).tolist()
    found += [c for c in vectors.constants.values() if type(c) is int and _FRAME <= c < 2**24]
    return set([count for count in dict.fromkeys(found) if count > 0][:_MOST_COUNTS])
