"""The inputs that a twin declares it takes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from golden_guard.analysis.search.candidates import Candidate, Wave
from golden_guard.model.distance import peak
from golden_guard.model.dtypes import Number
from golden_guard.model.interface import MAX_ARRAY_VALUES, Input, Lengths, Size
from golden_guard.scenes.input_source import InputSource
from golden_guard.scenes.span import Span
from golden_guard.support.errors import FindingsError
from golden_guard.vectors.model import Vectors

# The search also varies the user's scenes, if their inputs are short enough to be written out.
LONGEST_SEED = 64
FULL_SCALE = 32768  # of a float input that declares no range, as in builtin:edges


class Domain:
    """The search's limits. It ignores the scenes that `prove` saved, so saving changes nothing."""

    def __init__(
        self, vectors: Vectors, defaults: Mapping[str, InputSource], literals: Iterable[Number]
    ) -> None:
        """`literals` are the numbers that the C and the contract mention."""
        self.interface, self._defaults = vectors.interface, defaults
        accepted = [scene for scene in vectors.scenes if not scene.refuses]
        written = [scene for scene in accepted if " => " not in scene.catches] or accepted
        self.first_scene = written[0]
        self.seeds = [
            s for s in written if all(0 < v.size <= LONGEST_SEED for v in s.inputs.values())
        ]
        self.literals = sorted({value for value in literals if math.isfinite(value)})
        self.lengths = {size.name: _lengths(size) for size in self.interface.sizes}
        ports = self.interface.inputs
        # Generated coefficients would make most filters unstable.
        held = [p for p in ports if p.name in defaults and p.shape and not p.range]
        self.varied = [port for port in ports if port not in held] or [ports[0]]
        self.main = max(self.varied, key=lambda port: (port.name not in defaults, bool(port.shape)))
        self.spans = {port.name: self._span(port) for port in self.varied}

    def candidate(self, sizes: Lengths, waves: Mapping[str, Wave]) -> Candidate | None:
        """Return the inputs that the waves give, or None if no scene could hold them."""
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
        except (FindingsError, ValueError):
            return None
        return Candidate(ports, sizes, waves, inputs)

    def is_a_setting(self, port: Input) -> bool:
        """Tell whether an input stays near to its value in the first scene, for lack of a range."""
        return port is not self.main and not port.range

    def time_axis(self, port: Input) -> int:
        typical = port.shape_at(self.interface.typical)
        return max(range(len(typical)), key=lambda axis: typical[axis], default=0)

    def _span(self, port: Input) -> Span:
        usual = float(peak(self.first_scene.inputs[port.name].astype(np.float64)))
        return Span.of(port, max(FULL_SCALE, usual))


def with_the_largest(vectors: Vectors) -> Vectors:
    """Return the vectors with one more scene, so that buffers hold any generated input."""
    first_scene, interface = vectors.scenes[0], vectors.interface
    sizes = {size.name: max(size.typical, *size.values, 0) for size in interface.sizes}
    inputs = {port.name: np.broadcast_to(0, port.shape_at(sizes)) for port in interface.inputs}
    counts = {n: max(s.lengths.get(n, 0) for s in vectors.scenes) for n in interface.counts}
    largest = replace(first_scene, lengths=sizes | counts, inputs=inputs)
    return replace(vectors, scenes=(*vectors.scenes, largest))


def _lengths(size: Size) -> Sequence[int]:
    """Return the lengths between the declared ones: powers of two or multiples, if those are."""
    declared = sorted({size.typical, *size.values})
    first, last = declared[0], declared[-1]
    every: Sequence[int] = range(first, last + 1, math.gcd(*declared) or 1)
    if last > 4 and all(length.bit_count() == 1 for length in declared):
        every = [2**k for k in range(first.bit_length() - 1, last.bit_length())]
    if any(n in every for n in size.refuses):
        return [n for n in every if n not in size.refuses]
    return every
