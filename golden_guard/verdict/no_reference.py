"""What can be said of a scene's outputs with no reference: that they are written, and numbers."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from golden_guard.model.dtypes import index_at
from golden_guard.model.interface import Interface
from golden_guard.native.harness import bits
from golden_guard.native.harness.protocol import Reading
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors.header import length_names
from golden_guard.vectors.model import FrozenScene
from golden_guard.verdict.parity import Verdict

_HINT = "Outputs start out poisoned. If NaN or infinity is meant, say `allow_nonfinite: true`."


def as_reported(scene: FrozenScene, reading: Reading, interface: Interface) -> FrozenScene:
    """With the C's own outputs for expected ones: those that the call names, and that fit."""
    names = length_names(interface)
    lengths = {**scene.lengths, **{names[number]: n for number, n in reading.counts.items()}}
    outputs = {}
    for number, data in reading.outputs.items():
        output = interface.outputs[number]
        values = np.frombuffer(data, np.dtype(output.dtype).newbyteorder(">")).astype(output.dtype)
        if values.size == math.prod(shape := output.shape_at(lengths)):
            outputs[output.name] = values.reshape(shape)
    return replace(scene, lengths=lengths, expected=outputs)


def judge(scene: FrozenScene, reading: Reading, interface: Interface) -> Verdict:
    """`scene` is as reported. Its being accepted is one comparison."""
    failures, facts = 0, []
    for output in (interface.outputs[number] for number in reading.outputs):
        if (values := scene.expected.get(output.name)) is None:
            failures += 1
            facts.append(f"the count of {output.name} is unassigned, or too large")
        elif values.dtype.kind == "f":
            unwritten = bits.poisoned(values, values)
            if np.any(wrong := unwritten if output.allow_nonfinite else ~np.isfinite(values)):
                failures += int(wrong.sum())
                index = index_at(np.argmax(wrong), values.shape)
                how = "was never written" if unwritten[index] else f"is {values[index]}"
                others = f" (and {wrong.sum() - 1:,} more)" if wrong.sum() > 1 else ""
                facts.append(f"{output.label(index)} {how}{others}")
    finding = Finding(Kind.MISMATCH, f"{'; '.join(facts)}.", _HINT, failed=failures)
    compared = 1 + sum(values.size for values in scene.expected.values())
    return Verdict(compared, failures, finding if facts else None)
