"""Measures how far rounding alone can move each value that the reference gives.

The reference runs many times with noise on all that it computes: see child/rounding/. This side
chooses the draws, and turns how far they moved each value into its bound.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from typing import Any

import numpy as np

from golden_guard.model import lowering, measured
from golden_guard.model.distance import peak, within
from golden_guard.model.dtypes import Array, InvalidValueError, is_float
from golden_guard.model.interface import Input, Interface, Lengths, Output
from golden_guard.model.scene import InputArrays, Scene
from golden_guard.reference import returned
from golden_guard.reference.child import wire
from golden_guard.reference.failure import Failed
from golden_guard.reference.function import Reference
from golden_guard.reference.launch import Interpreter
from golden_guard.reference.session import Answer, Session
from golden_guard.support.frozen import frozen

FLOAT32_BITS = 24
# For a twin that is float64 throughout. It leaves room for constants that are given to 9 digits.
FLOAT64_BITS = 32
# Of a value, for float32. A floor of 1e-4 would pass 32767 for 32768, and 3e-6 fails correct code.
LEAST_SHARE = 1e-5
MARGIN = 4  # times the largest move, since so few draws miss the worst case
SECONDS_FOR_ONE_SCENE = 10.0  # Where even a few draws take longer, the noise stays outside.

# Each draw's seed and gain. Those of gain 3 give an integer, which has no margin, some room too.
_DRAWS = tuple((seed, sign * (1 if seed < 6 else 3)) for seed in range(8) for sign in (1, -1))
_FEW_DRAWS, _MARGIN_FOR_FEW = ((0, 1), (1, -1), (6, 3), (7, -3)), 4 * MARGIN
_LOUD_DRAWS = tuple((seed, 256) for seed in range(8, 12))
# A value is unchecked if its bound passes this share of it, and yet far louder noise moves it less
# than so many times as far. It is then made of nothing but rounding, as the logarithm of noise is.
_HOPELESS_SHARE, _LEAST_GROWTH = 0.25, 8
SMALLEST_BOUND = 2e-38  # Many processors flush a smaller float32 to zero.
_SLOWER_WHEN_REWRITTEN = 10

Outputs = dict[str, Array]


class Method(Enum):
    IN_FULL = auto()
    FEW_DRAWS = auto()  # the reference is slow
    FROM_OUTSIDE = auto()  # it is very slow, or does not run when it is rewritten


@frozen
class Rounding:
    bounds: Outputs
    moves: Outputs  # the furthest that each value went, with no margin
    rooms: Outputs  # a float's bound by its moves alone, which a share of its value may exceed
    least_share: float  # that share
    method: Method
    is_steady: bool  # no draw gave an output another length
    is_cut_short: bool  # the first draws sufficed
    computes_floats: bool
    takes_a_spectrum: bool


@frozen
class Decisions:
    """All that one place in the reference compared or rounded, in one call."""

    site: int
    file: str
    line: int
    kind: str  # "compare", "round" or "truncate"
    left: Array
    right: Array  # zeros, unless it compares


class RoundingMeter:
    def __init__(self, reference: Reference, interpreter: Interpreter) -> None:
        """`interpreter` must be one that only measures, since it imports the project many times."""
        self._reference = reference
        self._session = Session(interpreter, _SLOWER_WHEN_REWRITTEN * reference.session.seconds)
        self._interface = reference.interface

    def measure(
        self,
        inputs: InputArrays,
        sizes: Lengths,
        seconds: float = SECONDS_FOR_ONE_SCENE,
        suffices: Callable[[Moves], bool] | None = None,
    ) -> Rounding:
        """Return the bounds for inputs that the reference accepts, in about so many seconds.

        Moves only grow with each draw, so the work stops once `suffices` is content with them.
        """
        reference, scene = self._reference, self._scene(inputs, sizes)
        plain = reference.session.call(
            reference.target, reference.arguments(scene), reference.named_sizes(scene)
        )
        clean = self._outputs(plain)
        method, seen = self._rehearse(scene, clean, seconds)
        moves = self._moves(scene, clean, method, seen, suffices)
        if moves is None:
            method = Method.FROM_OUTSIDE
            moves = self._moves(scene, clean, method, seen, suffices)
        moves = moves or Moves(self._interface.outputs, clean, self._bits(seen), MARGIN)
        return Rounding(
            bounds={name: measured.leveled(raw) for name, raw in moves.bounds().items()},
            moves=moves.furthest(),
            rooms=moves.rooms(),
            least_share=least_share(moves.bits),
            method=method,
            is_steady=moves.is_steady,
            is_cut_short=moves.is_cut_short,
            computes_floats=bool(seen & {"f", "d"}),
            takes_a_spectrum="spectrum" in seen,
        )

    def decisions(self, inputs: InputArrays, sizes: Lengths) -> dict[int, Decisions]:
        """Return what the project's own code compares and rounds, by site. If it fails, nothing."""
        try:
            sites = self._run("thresholds", self._scene(inputs, sizes))
        except Failed:
            return {}
        unpacked = (
            site | {key: wire.unpack(site[key]) for key in ("left", "right")} for site in sites
        )
        return {site["site"]: Decisions(**site) for site in unpacked}

    def _rehearse(self, scene: Scene, clean: Outputs, seconds: float) -> tuple[Method, set[str]]:
        """Return how to measure, and the kinds of arithmetic that the reference does."""
        other = replace(scene, inputs=other_inputs(scene.inputs, self._interface.inputs))
        packed = [wire.pack(array) for array in self._reference.arguments(other)]
        with suppress(Failed, InvalidValueError):
            reply, seen, took = self._run("rehearse", scene, packed)
            rehearsed = self._outputs(self._session.answer_of(reply))
            is_faithful = all(_is_about(rehearsed[name], clean[name]) for name in clean)
            if is_faithful and took * len(_FEW_DRAWS) <= SECONDS_FOR_ONE_SCENE:
                is_quick = took * len(_DRAWS) <= seconds
                return Method.IN_FULL if is_quick else Method.FEW_DRAWS, set(seen)
        return Method.FROM_OUTSIDE, {"f"}

    def _moves(
        self,
        scene: Scene,
        clean: Outputs,
        method: Method,
        seen: set[str],
        suffices: Callable[[Moves], bool] | None,
    ) -> Moves | None:
        """Return what the draws did, or None if the reference refused most of them."""
        draws, margin = (
            (_FEW_DRAWS, _MARGIN_FOR_FEW) if method is Method.FEW_DRAWS else (_DRAWS, MARGIN)
        )
        moves = Moves(self._interface.outputs, clean, self._bits(seen), margin)
        if not seen & {"f", "d"}:
            draws = draws[:2]  # Only a comparison with a float can move anything.

        def drawn(seed: int, gain: int) -> Outputs | None:
            is_inside = method is not Method.FROM_OUTSIDE
            with suppress(Failed, InvalidValueError):
                reply = self._run("draw", scene, is_inside, seed, gain, moves.bits)
                return self._outputs(self._session.answer_of(reply))
            return None

        refused = 0
        for seed, gain in draws:
            if (outputs := drawn(seed, gain)) is not None:
                moves.add(outputs, abs(gain))
            elif (refused := refused + 1) > len(draws) * 3 // 4:
                return None
            if suffices and suffices(moves):
                moves.is_cut_short = True
                return moves
        if moves.has_suspects():
            moves.settle(list(filter(None, (drawn(*loud) for loud in _LOUD_DRAWS))))
        return moves

    def _bits(self, seen: set[str]) -> int:
        return FLOAT32_BITS if "f" in seen else declared_bits(self._interface)

    def _scene(self, inputs: InputArrays, sizes: Lengths) -> Scene:
        return Scene("", "", self._reference.target.place, sizes, inputs)

    def _run(self, request: str, scene: Scene, *options: Any) -> Any:
        reference = self._reference
        arguments, sizes = reference.arguments(scene), reference.named_sizes(scene)
        return self._session.run(request, reference.target, arguments, sizes, *options)

    def _outputs(self, answer: Answer) -> Outputs:
        outputs = self._interface.outputs
        values = returned.by_output(answer, outputs)
        if any(isinstance(value, str) for value in values):
            raise InvalidValueError("it is not numbers.")
        return {
            o.name: np.asarray(lowering.lowered(np.asarray(v), o.declared_dtype), np.float64)
            for o, v in zip(outputs, values, strict=True)
        }


class Moves:
    """How far the draws so far have moved each value."""

    def __init__(self, outputs: Sequence[Output], clean: Outputs, bits: int, margin: int) -> None:
        self._outputs, self._clean, self.bits, self._margin = outputs, clean, bits, margin
        self._largest = {name: np.zeros(values.shape) for name, values in clean.items()}
        self._for_a_gain_of_one = dict(self._largest)
        self._is_whole = {name: values == np.rint(values) for name, values in clean.items()}
        self.is_steady, self.is_cut_short = True, False

    def add(self, drawn: Outputs, gain: int) -> None:
        for output in self._outputs:
            name, values = output.name, drawn[output.name]
            if values.shape != self._clean[name].shape:
                self.is_steady = False
                continue
            move = magnitudes(_distance(values, self._clean[name]), output)
            self._largest[name] = np.maximum(self._largest[name], move)
            self._for_a_gain_of_one[name] = np.maximum(self._for_a_gain_of_one[name], move / gain)
            self._is_whole[name] &= values == np.rint(values)

    def bounds(self) -> Outputs:
        return {output.name: self._bound(output) for output in self._outputs}

    def rooms(self) -> Outputs:
        return {
            name: np.where(np.isinf(self._largest[name]), measured.UNCHECKED, self._margin * move)
            for name, move in self._for_a_gain_of_one.items()
        }

    def furthest(self) -> Outputs:
        """Return each value's largest move, which for an integer is its bound."""
        # A float64 twin's draws are noisier than its arithmetic, for the sake of its constants.
        moves, share = {}, 2.0 ** (FLOAT64_BITS - 53) if self.bits == FLOAT64_BITS else 1
        for output in self._outputs:
            if is_float(output.dtype):
                move = share * self._for_a_gain_of_one[output.name]
                moves[output.name] = np.where(np.isinf(self._largest[output.name]), math.inf, move)
            else:
                moves[output.name] = self._bound(output)
        return moves

    def has_suspects(self) -> bool:
        return any(np.any(self._suspects(output)) for output in self._outputs)

    def settle(self, loud: Sequence[Outputs]) -> None:
        """Mark as unchecked the suspects that these draws, with far more noise, move no further."""
        for output in self._outputs:
            name, clean = output.name, self._clean[output.name]
            moves = [_distance(d[name], clean) for d in loud if d[name].shape == clean.shape]
            furthest = magnitudes(np.max([np.zeros(clean.shape), *moves], axis=0), output)
            follows = np.isfinite(furthest) & (furthest >= _LEAST_GROWTH * self._largest[name])
            is_hopeless = self._suspects(output) & ~follows if moves else False
            self._largest[name] = np.where(is_hopeless, math.inf, self._largest[name])

    def _suspects(self, output: Output) -> Array:
        bound, size = self._bound(output), magnitudes(self._clean[output.name], output)
        least = SMALLEST_BOUND if is_float(output.dtype) else 1
        return np.asarray(np.isfinite(bound) & (bound > np.maximum(_HOPELESS_SHARE * size, least)))

    def _bound(self, output: Output) -> Array:
        clean, largest = self._clean[output.name], self._largest[output.name]
        room = self._margin * self._for_a_gain_of_one[output.name]
        size = magnitudes(np.nan_to_num(clean, posinf=0, neginf=0), output)
        if is_float(output.dtype):
            bound = np.maximum(room, least_share(self.bits) * size)
            least = SMALLEST_BOUND if self.bits == FLOAT32_BITS else 0
            bound = np.where(bound > 0, np.maximum(bound, least), 0)
        else:
            # Where the reference leaves the rounding to us, an exact half may go either way too.
            with np.errstate(invalid="ignore"):
                may_tip = np.floor(room + 0.5 + np.abs(clean - np.rint(clean)))
            in_steps = np.where(largest > 1, np.ceil(room), largest)
            bound = np.where(self._is_whole[output.name], in_steps, may_tip)
        if output.is_bool:  # With more room, a byte that was never written could pass.
            return np.minimum(bound, 1)
        return np.where(np.isinf(largest), measured.UNCHECKED, bound)


def declared_bits(interface: Interface) -> int:
    """Return the precision that `auto` asks of a twin whose reference uses no float32 itself."""
    floats = {port.dtype for port in interface.ports if is_float(port.dtype)}
    gives_float64 = any(output.dtype == "float64" for output in interface.outputs)
    return FLOAT64_BITS if gives_float64 and floats == {"float64"} else FLOAT32_BITS


def least_share(bits: int) -> float:
    return LEAST_SHARE * 2.0 ** (FLOAT32_BITS - bits)


def other_inputs(inputs: InputArrays, ports: Sequence[Input]) -> Mapping[str, Array]:
    """Return inputs in which each sample is a little different. Scalars are settings, and stay."""
    has_arrays = any(port.shape for port in ports)
    others = dict(inputs)
    for port in (port for port in ports if port.shape or not has_arrays):
        values = inputs[port.name]
        steps = (1 + np.arange(values.size) ** 2 % 7 % 2).reshape(values.shape)
        if is_float(port.dtype):
            moved = np.where(values == 0, steps * 2.0**-20, values * (1 - steps * 2.0**-10))
        elif port.is_bool:
            moved = values ^ (steps == 1)
        else:
            steps = steps.astype(values.dtype)
            moved = np.where(values > 2, np.subtract(values, steps), np.add(values, steps))
        others[port.name] = np.where(port.is_missing(values), values, moved).astype(values.dtype)
    return others


def magnitudes(values: Array, output: Output) -> Array:
    """Return each value's magnitude. A part of a complex number has that of the whole number.

    A part that is near 0 is the difference of terms as large as the other, and has their error.
    """
    if not output.is_complex:
        return np.asarray(np.abs(values))
    return np.repeat(np.hypot(values[..., :1], values[..., 1:]), 2, axis=-1)


def _distance(values: Array, clean: Array) -> Array:
    """Return how far each value moved. One that became NaN, or stopped being so, moved for good."""
    with np.errstate(invalid="ignore"):
        gaps = np.nan_to_num(np.abs(values - clean), nan=math.inf, posinf=math.inf)
    return np.where(within(values, clean, np.zeros(())), 0, gaps)


def _is_about(values: Array, clean: Array) -> bool:
    room = np.asarray(1e-4 * peak(clean) + 1e-9)
    return values.shape == clean.shape and bool(np.all(within(values, clean, room)))
