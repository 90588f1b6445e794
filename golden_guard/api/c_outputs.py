"""The C's outputs for one input, once it is sure that they come from that input alone."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from golden_guard.api.errors import CError
from golden_guard.model.dtypes import Array, index_at
from golden_guard.model.interface import Output
from golden_guard.model.scene import Scene
from golden_guard.native.harness import bits, given
from golden_guard.native.harness.given import GivenProgram, Trial
from golden_guard.native.reading import HIGHEST, LOWEST, PASSES, UNASSIGNED, Reading, Zones
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors.model import FrozenScene, Vectors
from golden_guard.verdict import endings, memory

_CLEAR = "Outputs start out poisoned. If the C only adds to one, clear it first in `c.call`."


def checked(program: GivenProgram, scene: Scene, vectors: Vectors) -> dict[str, Array]:
    """Return the outputs of a first call in a fresh process, or raise CError.

    The call is made again with other values in the outputs and beside the inputs. If that gives
    other bits, fresh processes tell a fault from state, which a first call does not feel.
    """
    call = _Call(program, scene, vectors)
    every = 2 * len(vectors.interface.inputs)
    again = [Trial(filling, Zones(filling, every)) for filling in PASSES]
    first, *later = call.readings([Trial(), *([] if call.is_stateful else again)])
    call.require_sound(first)
    is_steady = len(later) == len(again) and all(map(first.has_same_bits, later))
    if not (is_steady or all(first.has_same_bits(call.alone(trial)) for trial in again)):
        raise CError(call.dependence(first, every))
    for output in vectors.interface.outputs:
        values = first.outputs[output.name]
        if values.dtype.kind == "f":  # A sum that starts from the poison may keep it.
            _refuse(output, bits.poisoned(values, values), "was never written", _CLEAR)
        if output.is_bool:
            _refuse(output, values > 1, "is neither 0 nor 1", code="output-not-a-number")
    return dict(first.outputs)


class _Call:
    def __init__(self, program: GivenProgram, scene: Scene, vectors: Vectors) -> None:
        self._program, self._scene, self._vectors = program, scene, vectors
        self._interface, spec = vectors.interface, program.program.c.spec
        self._timeout, self.is_stateful = spec.timeout, spec.stateful

    def readings(self, trials: Sequence[Trial]) -> list[Reading]:
        transcript = self._program.run(self._scene.sizes, self._scene.inputs, trials)
        compiled = re.fullmatch(r'"([0-9a-f]{12})"', transcript.text("contract"))
        if self._vectors.constants and compiled and compiled[1] != self._vectors.contract_hash:
            fact = "the C includes a header that was made from another version of the contract."
            hint = "Run `golden-guard update`, which writes it again."
            raise FindingsError(Finding(Kind.STALE, fact, hint, code="old-contract-included"))
        if transcript.bad_exit:
            raise CError(endings.judge(transcript.bad_exit, self._timeout, "outside the call"))
        if transcript.damaged or not transcript.scenes:
            fact = "some of the harness's lines were lost or damaged on the way."
            raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, code="records-damaged"))
        decoded = (records.decoded(self._interface) for records in transcript.scenes)
        return list(map(self._shaped, decoded, trials))

    def alone(self, trial: Trial) -> Reading:
        return self.readings([trial])[0]

    def require_sound(self, reading: Reading) -> None:
        if reading.cut_short:
            raise CError(endings.judge(reading.cut_short, self._timeout, "in the call"))
        if stray := self._stray(reading):
            raise CError(stray)
        if reading.refused is None:
            fact = "the call ended before its outputs were read."
            hint = "`c.call` must not use `return`."
            raise CError(Finding(Kind.CRASH, fact, hint, code="call-returned"))
        if reading.refused:
            raise CError(Finding(Kind.REFUSAL, "the C refused this input.", code="c-refused"))
        for name, count in reading.counts.items():
            if count == UNASSIGNED:
                fact = f"the count {name} was never written."
                raise CError(Finding(Kind.MISMATCH, fact, code="output-unwritten"))
        for name in (o.name for o in self._interface.outputs if o.name not in reading.outputs):
            fact = f"the count of {name} is past the {self._program.rooms[name]:,} values that fit."
            raise CError(Finding(Kind.MEMORY, fact, code="write-out-of-bounds"))

    def dependence(self, first: Reading, zone_count: int) -> Finding:
        """Return what, besides its inputs, the result depends on."""
        if first.has_same_bits(self.alone(Trial())):
            for filling in (HIGHEST, LOWEST):
                self._require_written(first, self.alone(Trial(filling)), filling)
            for zones in (Zones(f, count + 1) for f in PASSES for count in range(zone_count)):
                if not first.has_same_bits(self.alone(Trial(zones=zones))):
                    stray = self._stray(replace(first, strays=[zones.read_of_the_last]))
                    assert stray
                    return stray
        fact = "the C gives different results for the same input, each in a fresh process."
        hint = "Look for a variable or an output that is read before it is set, a clock or a file."
        return Finding(Kind.STATE, fact, hint, code="state-leaks")

    def _require_written(self, first: Reading, other: Reading, filling: int) -> None:
        if other.counts != first.counts or other.outputs.keys() != first.outputs.keys():
            return
        for output in self._interface.outputs:
            was, now = first.outputs[output.name], other.outputs[output.name]
            raw = f"u{was.itemsize}"
            moved = was.view(raw) != now.view(raw)
            stayed = now.view(raw) == given.initial_value(now.dtype, filling).view(raw)
            kept_both = stayed & bits.poisoned(was, np.zeros_like(was))
            _refuse(output, kept_both, "was never written", _CLEAR)
            _refuse(
                output, moved, "depends on what an output held", _CLEAR, code="output-read-first"
            )

    def _stray(self, reading: Reading) -> Finding | None:
        scene = FrozenScene(self._scene.name, "", self._scene.sizes, self._scene.inputs, {})
        return memory.judge(scene, reading, self._interface)

    def _shaped(self, reading: Reading, trial: Trial) -> Reading:
        """Return the reading with its outputs in their shapes, less any whose count cannot be."""
        if reading.cut_short:
            return reading
        lengths, outputs = {**self._scene.sizes, **reading.counts}, {}
        for output in (o for o in self._interface.outputs if o.name in reading.outputs):
            shape = output.shape_at(lengths)
            if UNASSIGNED not in shape and math.prod(shape) <= self._program.rooms[output.name]:
                sent = reading.outputs[output.name]
                outputs[output.name] = given.completed(sent, shape, trial.filling)
        return replace(reading, outputs=outputs)


def _refuse(
    output: Output, wrong: Array, how: str, hint: str = "", *, code: str = "output-unwritten"
) -> None:
    if count := int(np.sum(wrong)):
        label = output.label(index_at(np.argmax(wrong), wrong.shape))
        others = f" (and {count - 1:,} more)" if count > 1 else ""
        raise CError(
            Finding(Kind.MISMATCH, f"{label} {how}{others}.", hint, failed=count, code=code)
        )
