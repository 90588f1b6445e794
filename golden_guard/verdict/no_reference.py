"""What can be said of a scene's outputs with no reference: that they are written, and numbers."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from golden_guard.model.dtypes import index_at
from golden_guard.model.interface import Interface
from golden_guard.native.harness import bits
from golden_guard.native.reading import Reading
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors.model import FrozenScene
from golden_guard.verdict.parity import Verdict

_HINT = "Outputs start out poisoned. If NaN or infinity is meant, say `allow_nonfinite: true`."


def as_reported(scene: FrozenScene, reading: Reading, interface: Interface) -> FrozenScene:
    """Return the scene with the C's own outputs as expected: those it named, and that fit."""
    lengths, outputs = {**scene.lengths, **reading.counts}, {}
    for output in (output for output in interface.outputs if output.name in reading.outputs):
        values, shape = reading.outputs[output.name], output.shape_at(lengths)
        if values.size == math.prod(shape):
            outputs[output.name] = values.reshape(shape)
    return replace(scene, lengths=lengths, expected=outputs)


def judge(scene: FrozenScene, reading: Reading, interface: Interface) -> Verdict:
    """Judge a scene from `as_reported`. That the C accepted it counts as one comparison."""
    failures, facts = 0, []
    for output in (output for output in interface.outputs if output.name in reading.outputs):
        values = scene.expected.get(output.name)
        if values is None:
            failures += 1
            facts.append(f"the count of {output.name} is unassigned, or too large")
        elif values.dtype.kind == "f":
            unwritten = bits.poisoned(values, values)
            wrong = unwritten if output.allow_nonfinite else ~np.isfinite(values)
            if np.any(wrong):
                failures += int(wrong.sum())
                index = index_at(np.argmax(wrong), values.shape)
                how = "was never written" if unwritten[index] else f"is {values[index]}"
                others = f" (and {wrong.sum() - 1:,} more)" if wrong.sum() > 1 else ""
                facts.append(f"{output.label(index)} {how}{others}")
    fact = f"{'; '.join(facts)}."
    finding = Finding(Kind.MISMATCH, fact, _HINT, failed=failures, code="output-not-a-number")
    compared = 1 + sum(values.size for values in scene.expected.values())
    return Verdict(compared, failures, finding if facts else None)
