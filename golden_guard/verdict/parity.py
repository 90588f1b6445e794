"""Whether the C gave the frozen values. The host judges the raw bits for itself."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from golden_guard.model.distance import within
from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.interface import Output
from golden_guard.model.measured import UNCHECKED
from golden_guard.native.harness import bits
from golden_guard.native.reading import UNASSIGNED, Reading
from golden_guard.support import words
from golden_guard.support.findings import Difference, Finding, Kind, Plot
from golden_guard.support.frozen import frozen
from golden_guard.vectors.differences import worst
from golden_guard.vectors.model import FrozenScene, Vectors
from golden_guard.vectors.spelling import spell
from golden_guard.verdict import plots
from golden_guard.verdict.diagnosis.evidence import Sample

_UNWRITTEN = "Outputs start out poisoned. If the C only adds to one, clear it first in `c.call`."
_SOME_UNWRITTEN = "The C writes only some of the values: look at a loop's bound, or at an index."
_MISPLACED = (
    "Some values are never written and others are wrong: look for a wrong index or stride, which"
    " puts values into each other's places."
)
_NO_NUMBER = (
    "Python gives no number there, and the C does. Decide what the model should get, and guard both"
    " sides alike. If the difference is meant, give the scene a `known_difference`."
)


@frozen
class Verdict:
    compared: int
    failures: int
    finding: Finding | None
    samples: Mapping[str, Sample] = field(default_factory=dict)  # by output, where all is written
    wrong: Mapping[str, Array] = field(default_factory=dict)  # by output, a mask of its values


@dataclass
class _Tally:
    compared: int = 0
    failed: int = 0
    values: list[Difference] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    samples: dict[str, Sample] = field(default_factory=dict)
    wrong: dict[str, Array] = field(default_factory=dict)
    unwritten: dict[str, Array] = field(default_factory=dict)
    noise: list[str] = field(default_factory=list)  # a sentence for each output with too much
    decisions: list[str] = field(default_factory=list)  # and for each that gives another class


def judge(scene: FrozenScene, reading: Reading, vectors: Vectors) -> Verdict:
    if reading.refused is not None and reading.refused != scene.refuses:
        if reading.refused:
            fact, code = "the C refused an input that it must accept.", "wrongly-refused"
        else:
            fact, code = "the C accepted an input that it must refuse.", "wrongly-accepted"
        return Verdict(1, 1, Finding(Kind.REFUSAL, fact, code=code))
    tally = _Tally(compared=1) if reading.refused else _compare(scene, reading, vectors)
    if reading.refused is None or tally.compared != vectors.comparisons_in(scene):
        fact = "the scene ended before all its outputs were read."
        hint = "`c.call` must not use `return`."
        return Verdict(0, 0, Finding(Kind.CRASH, fact, hint, code="call-returned"))
    return Verdict(tally.compared, tally.failed, _mismatch(tally), tally.samples, tally.wrong)


def _compare(scene: FrozenScene, reading: Reading, vectors: Vectors) -> _Tally:
    tally = _Tally()
    for name, count in reading.counts.items():
        _compare_count(name, count, scene.lengths[name], tally)
    for output in vectors.interface.outputs:
        got = reading.output_like(output.name, scene.expected[output.name])
        if got is not None:
            _compare_output(scene.criteria.applied_to(output), got, scene, tally)
    return tally


def _compare_count(name: str, got: int, expected: int, tally: _Tally) -> None:
    tally.compared += 1
    if got != expected:
        tally.failed += 1
        value, difference = (None, None) if got == UNASSIGNED else spell([got, got - expected])
        tally.values.append(Difference(name, name, (), value, expected, difference, 0))


def _compare_output(output: Output, got: Array, scene: FrozenScene, tally: _Tally) -> None:
    expected = scene.expected[output.name]
    unwritten = bits.poisoned(got, expected)
    rule = scene.rule(output)
    allowed = rule.allowed(expected)
    if not is_float(output.dtype):
        unwritten &= allowed != UNCHECKED
    wrong = unwritten | ~within(got, expected, allowed)
    if not is_float(output.dtype) and np.any(wrong & ~unwritten):
        unwritten = np.zeros(got.shape, bool)  # one wrong int8 in 255 is the poison by chance
    tally.compared += expected.size
    tally.failed += int(np.sum(wrong))
    if rule.noise and not np.any(wrong) and rule.noise.is_exceeded(got, expected):
        tally.failed += 1
        tally.noise.append(_too_noisy(output, rule.noise.share_used(got, expected)))
        # No one value is to blame, so those are shown that have more than an even share.
        allowed = np.minimum(allowed, rule.noise.for_each(int(np.isfinite(expected).sum())))
        wrong = ~within(got, expected, allowed)
    if np.any(wrong):
        values = worst(output, got, expected, allowed, wrong, unwritten)
        tally.values += values
        if output.classes and not np.any(unwritten):
            tally.decisions += _decision(output, got, expected, values[0])
        tally.plots += plots.of(output, got, expected, allowed, wrong, unwritten)
    tally.wrong[output.name] = wrong
    if np.any(unwritten):
        tally.unwritten[output.name] = unwritten
    else:
        tally.samples[output.name] = Sample(scene, got, expected, wrong)


def _decision(output: Output, got: Array, expected: Array, first: Difference) -> list[str]:
    if output.is_class:
        return [f"{first.name} is {first.got_class} instead of {first.expected_class}"]
    theirs, ours = output.class_name(got), output.class_name(expected)
    return [f"the highest of {output.name} is {theirs} instead of {ours}"] if theirs != ours else []


def _too_noisy(output: Output, share: float) -> str:
    demanded = output.tolerance.snr_db or 0.0
    snr = math.floor(100 * (demanded - 20 * math.log10(share))) / 100
    return f"{output.name} has an SNR of {snr:.2f} dB, and {demanded:g} dB is demanded"


def _mismatch(tally: _Tally) -> Finding | None:
    if not tally.failed:
        return None
    unwritten = [value.got is None for value in tally.values]
    singly = tally.failed - len(tally.noise)
    how = "differs from Python's" if singly == 1 else "differ from Python's"
    if all(unwritten) and singly == len(unwritten):
        how = f"{'was' if singly == 1 else 'were'} never written"
    counted = [f"{singly:,} of {words.count(tally.compared, 'value')} {how}"] if singly else []
    fact = "; ".join([*counted, *tally.noise, *tally.decisions]) + "."
    hint, code = (
        (_why_unwritten(tally), "output-unwritten") if any(unwritten) else ("", "values-differ")
    )
    if not hint and tally.values and all(map(_has_no_number_in_python, tally.values)):
        hint, code = _NO_NUMBER, "python-gives-no-number"
    finding = Finding(Kind.MISMATCH, fact, hint, failed=tally.failed, code=code)
    return replace(finding, values=tuple(tally.values), plots=tuple(tally.plots))


def _why_unwritten(tally: _Tally) -> str:
    partly = {name: mask for name, mask in tally.unwritten.items() if not mask.all()}
    if any(np.any(tally.wrong[name] & ~mask) for name, mask in partly.items()):
        return _MISPLACED
    return _SOME_UNWRITTEN if partly else _UNWRITTEN


def _has_no_number_in_python(value: Difference) -> bool:
    not_finite = ("NaN", "Infinity", "-Infinity")
    return value.expected in not_finite and value.got not in not_finite
