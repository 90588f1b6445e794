"""Whether the C gave the frozen values. The host judges the raw bits for itself."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from golden_guard import words
from golden_guard.findings import Difference, Finding, Kind
from golden_guard.native import bits
from golden_guard.native.protocol import UNASSIGNED, Reading
from golden_guard.twin.dtypes import Array, is_float
from golden_guard.twin.interface import Output
from golden_guard.vectors.differences import worst
from golden_guard.vectors.header import length_names
from golden_guard.vectors.model import Golden, Vectors
from golden_guard.vectors.spelling import spell

_FIX_THE_C = "The model learned Python's values, so it is the C that should change."
_UNWRITTEN = "Outputs start out poisoned. If the C only adds to one, clear it first in c.call."


@dataclass
class _Tally:
    compared: int = 0
    failed: int = 0
    values: list[Difference] = field(default_factory=list)


def judge(scene: Golden, reading: Reading, vectors: Vectors) -> tuple[int, int, Finding | None]:
    """The comparisons, the failures, and what is wrong."""
    if reading.refused is not None and reading.refused != scene.refuses:
        did, must = ("refused", "accept") if reading.refused else ("accepted", "refuse")
        return 1, 1, Finding(Kind.REFUSAL, f"the C {did} an input that it must {must}.")
    tally = _Tally(1) if reading.refused else _compare(scene, reading, vectors)
    if reading.refused is None or tally.compared != vectors.comparisons_in(scene):
        fact = "the scene ended before all its outputs were read."
        return 0, 0, Finding(Kind.CRASH, fact, "c.call must not use `return`.")
    return tally.compared, tally.failed, _mismatch(tally) if tally.failed else None


def _compare(scene: Golden, reading: Reading, vectors: Vectors) -> _Tally:
    tally = _Tally()
    for number, name in enumerate(length_names(vectors.interface)):
        if number in reading.counts:
            _compare_count(name, reading.counts[number], scene.lengths[name], tally)
    for number, output in enumerate(vectors.interface.outputs):
        if number in reading.outputs:
            expected = scene.expected[output.name]
            if (got := bits.from_bytes(reading.outputs[number], expected)) is not None:
                _compare_output(output, got, expected, tally)
    return tally


def _compare_count(name: str, got: int, expected: int, tally: _Tally) -> None:
    tally.compared += 1
    if got != expected:
        tally.failed += 1
        value, difference = (None, None) if got == UNASSIGNED else spell([got, got - expected])
        tally.values.append(Difference(name, name, (), value, expected, difference, 0))


def _compare_output(output: Output, got: Array, expected: Array, tally: _Tally) -> None:
    unwritten = bits.poisoned(got, expected)
    wrong = unwritten | ~output.tolerance.accepts(got, expected)
    if not is_float(output.dtype) and np.any(wrong & ~unwritten):
        unwritten = np.zeros(got.shape, bool)  # one wrong int8 in 255 is the poison by chance
    tally.compared += expected.size
    tally.failed += int(np.sum(wrong))
    if np.any(wrong):
        allowed = output.tolerance.allowed(expected)
        tally.values += worst(output, got, expected, allowed, wrong, unwritten)


def _mismatch(tally: _Tally) -> Finding:
    unwritten = [value.got is None for value in tally.values]
    one = tally.failed == 1
    how = "differs from Python's" if one else "differ from Python's"
    if all(unwritten) and tally.failed == len(unwritten):
        how = f"{'was' if one else 'were'} never written"
    fact = f"{tally.failed:,} of {words.count(tally.compared, 'value')} {how}."
    hint = _UNWRITTEN if any(unwritten) else _FIX_THE_C
    return Finding(Kind.MISMATCH, fact, hint, values=tuple(tally.values), failed=tally.failed)
