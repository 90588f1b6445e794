"""The inputs that a twin declares it takes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from golden_guard.analysis.search.candidates import Candidate, Wave
from golden_guard.model.distance import peak
from golden_guard.model.dtypes import InvalidValueError, Number
from golden_guard.model.interface import MAX_ARRAY_VALUES, Input, Lengths, Size
from golden_guard.scenes.input_source import InputSource
from golden_guard.scenes.span import Span
from golden_guard.support.errors import FindingsError
from golden_guard.vectors.model import Vectors

LONGEST_SEED = 64  # values of an input, in a scene that the search starts from
FULL_SCALE = 32768  # of a float input that declares no range, as in builtin:edges


class Domain:
    """It draws on no scene that `prove` has saved, so that saving does not change the search."""

    def __init__(
        self, vectors: Vectors, defaults: Mapping[str, InputSource], landmarks: Iterable[Number]
    ) -> None:
        """`landmarks` are numbers that the code mentions."""
        self.interface, self._defaults = vectors.interface, defaults
        accepted = [scene for scene in vectors.scenes if not scene.refuses]
        written = [scene for scene in accepted if " => " not in scene.catches] or accepted
        self.model = written[0]
        self.seeds = [
            s for s in written if all(0 < v.size <= LONGEST_SEED for v in s.inputs.values())
        ]
        self.landmarks = sorted({value for value in landmarks if math.isfinite(value)})
        self.lengths = {size.name: _lengths(size) for size in self.interface.sizes}
        ports = self.interface.inputs
        # Coefficients that were made up would make most filters unstable.
        held = [p for p in ports if p.name in defaults and p.shape and not p.range]
        self.varied = [port for port in ports if port not in held] or [ports[0]]
        self.main = max(self.varied, key=lambda port: (port.name not in defaults, bool(port.shape)))
        self.spans = {port.name: self._span(port) for port in self.varied}

    def candidate(self, sizes: Lengths, waves: Mapping[str, Wave]) -> Candidate | None:
        """None where no scene could hold it."""
        ports = self.interface.inputs
        if any(sizes[name] not in lengths for name, lengths in self.lengths.items()):
            return None
        if any(math.prod(port.shape_at(sizes)) > MAX_ARRAY_VALUES for port in ports):
            return None
        try:
            inputs = {
                port.name: waves[port.name].values(port, sizes)
                if port.name in waves
                else self._defaults[port.name].build(port, sizes, in_range=True)
                for port in ports
            }
        except (FindingsError, InvalidValueError, ValueError):
            return None
        return Candidate(ports, sizes, waves, inputs)

    def time_axis(self, port: Input) -> int:
        typical = port.shape_at(self.interface.typical)
        return max(range(len(typical)), key=lambda axis: typical[axis], default=0)

    def _span(self, port: Input) -> Span:
        usual = float(peak(self.model.inputs[port.name].astype(np.float64)))
        return Span.of(port, max(FULL_SCALE, usual))


def with_the_largest(vectors: Vectors) -> Vectors:
    """With one more scene, so that buffers get room for any input of the search."""
    model, interface = vectors.scenes[0], vectors.interface
    sizes = {size.name: max(size.typical, *size.values, 0) for size in interface.sizes}
    inputs = {port.name: np.broadcast_to(0, port.shape_at(sizes)) for port in interface.inputs}
    counts = {n: max(s.lengths.get(n, 0) for s in vectors.scenes) for n in interface.counts}
    largest = replace(model, lengths=sizes | counts, inputs=inputs)
    return replace(vectors, scenes=(*vectors.scenes, largest))


def _lengths(size: Size) -> Sequence[int]:
    """Between the declared ones, and like them where they are powers of two or multiples."""
    declared = sorted({size.typical, *size.values})
    first, last = declared[0], declared[-1]
    if declared[-1] > 4 and all(length.bit_count() == 1 for length in declared):
        every: Sequence[int] = [2**k for k in range(first.bit_length() - 1, last.bit_length())]
    else:
        every = range(first, last + 1, math.gcd(*declared) or 1)
    return (
        [n for n in every if n not in size.refuses]
        if any(n in every for n in size.refuses)
        else every
    )
