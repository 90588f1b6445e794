"""What the C and the Python gave for one output over all scenes, and the test of a theory."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.interface import Output
from golden_guard.support import words
from golden_guard.support.findings import Diagnosis, Pattern
from golden_guard.support.frozen import frozen
from golden_guard.vectors.model import FrozenScene, Vectors

FLOAT_NOISE = 1e-6  # of a value: a few roundings in float32
UNEXPLAINED = 0.1  # the most of the error that a theory may leave, however loose the tolerance
WITNESSES = 3  # different wrong values that a theory must predict, since one or two fit anything
# A filter in fixed point carries its roundings along; a count or a label has none to carry.
# So an integer may be off by one step for each PEAK_PER_STEP of its peak, from 1 to MOST_STEPS.
PEAK_PER_STEP, MOST_STEPS = 1000, 4
SUBSAMPLE = 2000  # wrong values, and as many right ones, on which a theory is tried first


@frozen
class Sample:
    """One output in one scene."""

    scene: FrozenScene
    got: Array
    expected: Array
    wrong: Array


@frozen
class Theory:
    pattern: Pattern
    claim: str
    covers: Array  # which wrong values it predicts


class Evidence:
    """One output's values in flat arrays, with one scene after another."""

    def __init__(self, output: Output, samples: Sequence[Sample], vectors: Vectors) -> None:
        self.output, self.samples, self.vectors = output, samples, vectors
        self.failed = [sample for sample in samples if sample.wrong.any()]
        self.got = np.concatenate([s.got.ravel() for s in samples]).astype(np.float64)
        self.expected = np.concatenate([s.expected.ravel() for s in samples]).astype(np.float64)
        self.wrong = np.concatenate([s.wrong.ravel() for s in samples])
        self.starts = np.cumsum([0, *(s.got.size for s in samples)])
        self.scene = np.repeat(np.arange(len(samples), dtype=np.int32), np.diff(self.starts))
        # The index along the last axis; 0 throughout where that has no fixed length.
        width = output.shape[-1] if output.shape else 1
        self.column = np.arange(self.got.size) % (width if isinstance(width, int) else 1)
        self.error = np.abs(self.got - self.expected)
        bounds = [s.scene.rule(output).bounds_for(s.expected) for s in samples]
        self.least = np.concatenate([least.ravel() for least, _ in bounds])
        self.rel = np.concatenate([rel.ravel() for _, rel in bounds])
        self.is_float = is_float(output.dtype)
        limits = np.finfo(output.dtype) if self.is_float else np.iinfo(output.dtype)
        self.rails = float(limits.min), float(limits.max)
        inputs = vectors.interface.inputs
        self.sentinels = [float(port.missing) for port in inputs if port.missing is not None]
        self.steps = float(np.clip(np.abs(self.expected).max() // PEAK_PER_STEP, 1, MOST_STEPS))

    @cached_property
    def subsample(self) -> Evidence | None:
        """A few of very many values, on which a false theory about values fails just as well."""
        if self.got.size <= 4 * SUBSAMPLE:
            return None
        random, few = np.random.default_rng(0), copy.copy(self)
        kinds = np.flatnonzero(self.wrong), np.flatnonzero(~self.wrong)
        chosen = np.concatenate([random.choice(k, min(k.size, SUBSAMPLE), False) for k in kinds])
        for name in ("got", "expected", "wrong", "scene", "column", "error", "least", "rel"):
            setattr(few, name, getattr(self, name)[chosen])
        return few

    def is_clipped(self, values: Array) -> Array:
        return np.asarray(np.isin(values, self.rails) & (values != 0))

    def allowed(self, values: Array) -> Array:
        """Return the tolerance that each value would have, if Python had given these."""
        return _bound(values, self.least, self.rel)

    def slack(self, values: Array) -> Array:
        """Return how far correct C may be from these values, with what rounding adds."""
        return np.asarray(self.allowed(values) + self._rounding(values))

    def usual_slack(self, values: Array) -> Array:
        """Return the slack of values from anywhere, by the median tolerance of the wrong ones."""
        return np.asarray(_bound(values, *self._usual) + self._rounding(values))

    @cached_property
    def _usual(self) -> tuple[Array, Array]:
        return np.median(self.least[self.wrong]), np.median(self.rel[self.wrong])

    def _rounding(self, values: Array) -> Array | float:
        return FLOAT_NOISE * np.abs(values) + 1e-37 if self.is_float else self.steps

    def each(self, per_sample: Sequence[float] | Array) -> Array:
        """Spread a number for each scene into one for each value."""
        return np.asarray(np.asarray(per_sample)[self.scene])

    def predicted_by(
        self, predicted: Array, slack: Array, selected: Array, witnesses: int = WITNESSES
    ) -> Array | None:
        """Return the wrong values that a prediction covers, if it holds for every selected value.

        The values that passed count too: they are what refutes most coincidences.
        """
        same = (self.got == predicted) | (np.isnan(self.got) & np.isnan(predicted))
        residual = np.where(same, 0.0, np.abs(self.got - predicted))
        if not np.all((same | (residual <= slack) & np.isfinite(residual))[selected]):
            return None
        weighed = selected & np.isfinite(self.error) & np.isfinite(slack)
        left, whole = (np.linalg.norm((part / slack)[weighed]) for part in (residual, self.error))
        telling = weighed & self.wrong & (residual <= UNEXPLAINED * self.error)
        if left > UNEXPLAINED * whole or not _differ(self.expected[telling], witnesses):
            return None
        return np.asarray(selected & self.wrong)

    def diagnosis(self, theory: Theory) -> Diagnosis:
        covered, wrong = int(theory.covers.sum()), int(self.wrong.sum())
        scenes = len(np.unique(self.scene[theory.covers]))
        share = f"all {wrong:,}" if covered == wrong else f"{covered:,} of the {wrong:,}"
        where = f"of {self.output.name} " if len(self.vectors.interface.outputs) > 1 else ""
        seen = f"This fits {share} wrong values {where}in {words.count(scenes, 'scene')}"
        rest = "; the rest lie at an edge or a limit" if covered < wrong else ""
        return Diagnosis(theory.pattern, f"{theory.claim} {seen}{rest}.")


def _bound(values: Array, least: Array, rel: Array) -> Array:
    return np.where(np.isfinite(values), np.maximum(least, rel * np.abs(values)), 0.0)


def _differ(values: Array, least: int) -> bool:
    """Tell whether `least` of the values are further apart than rounding makes them."""
    distinct = np.unique(values)
    steps = np.diff(distinct) > 10 * FLOAT_NOISE * np.abs(distinct[1:])
    return bool(distinct.size and 1 + np.sum(steps) >= least)
