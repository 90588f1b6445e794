"""The inputs that a twin declares it takes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from golden_guard.analysis.search.candidates import Candidate, Wave, literal
from golden_guard.model.distance import peak
from golden_guard.model.dtypes import Array, Number, is_float
from golden_guard.model.interface import MAX_ARRAY_VALUES, Input, Lengths, Size
from golden_guard.scenes.input_source import Generated, InputSource
from golden_guard.scenes.span import Span
from golden_guard.support.errors import FindingsError
from golden_guard.vectors.model import FrozenScene, Vectors

# The search also varies the user's scenes, if their inputs are short enough to be written out.
LONGEST_SEED = 64
FULL_SCALE = 32768  # of a float input that declares no range, as in builtin:edges
AIMED = "aimed/"  # how the names of the scenes from aims.py begin
_LEAST_RISING = 8  # values that must rise in some scene, for an input to be taken for times


class Domain:
    """The search's limits. It ignores the scenes that `prove` saved, so saving changes nothing."""

    def __init__(
        self, vectors: Vectors, defaults: Mapping[str, InputSource], literals: Iterable[Number]
    ) -> None:
        """`literals` are the numbers that the two sides and the contract mention."""
        self.interface, self._defaults = vectors.interface, defaults
        accepted = [scene for scene in vectors.scenes if not scene.refuses]
        written = [scene for scene in accepted if not _was_found(scene)] or accepted
        self.first_scene = written[0]
        self.seeds = [
            s for s in written if all(0 < v.size <= LONGEST_SEED for v in s.inputs.values())
        ]
        self.literals = sorted({value for value in literals if math.isfinite(value)})
        self.lengths = {size.name: _lengths(size) for size in self.interface.sizes}
        ports = self.interface.inputs
        # Generated coefficients would make most filters unstable.
        held = [
            p for p in ports if p.shape and not p.range and _is_written_out(defaults.get(p.name))
        ]
        self.varied = [port for port in ports if port not in held] or [ports[0]]
        self.main = max(self.varied, key=lambda port: (port.name not in defaults, bool(port.shape)))
        self.rising = [p for p in self.varied if _always_rises(p, written, p.name in defaults)]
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
        if not all(_rises(inputs[port.name]) for port in self.rising):
            return None
        return Candidate(ports, sizes, waves, inputs)

    def ordinary(
        self, sizes: Lengths | None = None, waves: Mapping[str, Wave] | None = None
    ) -> Candidate | None:
        """Return an input with these waves, and for the others what the scenes usually have."""
        sizes = self.interface.typical if sizes is None else sizes
        usual = {port.name: self._usual(port, seed) for seed, port in enumerate(self.varied, 1)}
        return self.candidate(sizes, {**usual, **(waves or {})})

    def changed(self, candidate: Candidate, port: Input, wave: Wave) -> Candidate | None:
        return self.candidate(candidate.sizes, {**candidate.waves, port.name: wave})

    def is_a_setting(self, port: Input) -> bool:
        """Tell whether an input stays near to its values in the first scene, for lack of a range.

        Those that do not are the main one, and others of its shape, such as a second axis.
        """
        is_a_mode = not port.shape and port.dtype in ("int8", "uint8", "int32")
        is_like_the_main = port.shape == self.main.shape and not is_a_mode
        return not (port is self.main or port.range or is_like_the_main)

    def is_a_signal(self, port: Input) -> bool:
        """Tell whether an input carries readings, and so may be anything within its span."""
        is_data = not self.is_a_setting(port) and port not in self.rising
        return is_data and bool(port.shape) == bool(self.main.shape)

    def usual_rise(self, port: Input) -> Wave:
        """Return uneven times, which start and step as those of the first scene do."""
        values = self.first_scene.inputs[port.name].astype(np.float64)
        step = float(f"{np.mean(np.diff(values)):.2g}") if values.size > 1 else 10
        start = float(f"{values.max(initial=0) if values.size == 1 else values[0]:.3g}") + step
        return Wave("walk", (start, float(f"{0.4 * step:.2g}"), step), variant=1)

    def time_axis(self, port: Input) -> int:
        typical = port.shape_at(self.interface.typical)
        return max(range(len(typical)), key=lambda axis: typical[axis], default=0)

    def _span(self, port: Input) -> Span:
        usual = float(peak(self.first_scene.inputs[port.name].astype(np.float64)))
        span = Span.of(port, max(FULL_SCALE, usual))
        if port.shape and self.is_a_setting(port) and port not in self.rising and usual:
            # Larger coefficients than the scenes' own would overflow where the real ones do not.
            most = float(f"{usual:.2g}") if is_float(port.dtype) else int(usual)
            return replace(span, low=max(span.low, -most), high=min(span.high, most), is_open=False)
        return span

    def _usual(self, port: Input, seed: int) -> Wave:
        if port in self.rising:
            return self.usual_rise(port)
        if not port.shape:
            return Wave("constant", literal(self.first_scene.inputs[port.name]).numbers)
        levels = self.spans[port.name].levels()
        numbers = (float(f"{levels[name]:.4g}") for name in ("centre", "usual"))
        return Wave("noise", tuple(numbers), variant=seed, axis=self.time_axis(port))


def _was_found(scene: FrozenScene) -> bool:
    return " => " in scene.catches or scene.name.startswith(AIMED)


def _is_written_out(default: InputSource | None) -> bool:
    """Tell whether a default is a list, a constant or a file, whose very values may matter."""
    return default is not None and not (
        isinstance(default.spec, Generated) and (default.spec.noise or default.spec.walk)
    )


def _always_rises(port: Input, scenes: Sequence[FrozenScene], has_default: bool) -> bool:
    arrays = [scene.inputs[port.name] for scene in scenes]
    if len(port.shape) != 1 or not all(map(_rises, arrays)):
        return False
    # A ramp is a common scene for any signal, so there the steps must be more uneven than rounding.
    is_whole = not is_float(port.dtype)
    steps = [np.diff(a.astype(np.float64)) for a in arrays if a.size >= _LEAST_RISING]
    return any(
        has_default or np.std(each) > (0.5 if is_whole else 0.01 * each.mean()) for each in steps
    )


def _rises(values: Array) -> bool:
    return bool(np.all(values[1:] > values[:-1]))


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
