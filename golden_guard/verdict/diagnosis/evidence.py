"""What the C and the Python gave for one output over all scenes, and the test of a theory."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from golden_guard.model.dtypes import Array, is_float
from golden_guard.model.interface import Output
from golden_guard.support import words
from golden_guard.support.findings import Diagnosis, Pattern
from golden_guard.vectors.model import FrozenScene, Vectors

FLOAT_NOISE = 1e-6  # of a value: a few roundings in float32
UNEXPLAINED = 0.1  # the most of the error that a theory may leave
WITNESSES = 3  # different wrong values that a theory must predict
MOST_STEPS = 4  # of an integer, that rounding may account for
GLIMPSE = 2000  # wrong values, and as many right ones


@dataclass(frozen=True)
class Sample:
    """One output in one scene."""

    scene: FrozenScene
    got: Array
    expected: Array
    wrong: Array


@dataclass(frozen=True)
class Theory:
    pattern: Pattern
    claim: str
    covers: Array  # which wrong values it predicts


class Evidence:
    """The arrays are flat, with one scene after another."""

    def __init__(self, output: Output, samples: Sequence[Sample], vectors: Vectors) -> None:
        self.output, self.samples, self.vectors = output, samples, vectors
        self.got = np.concatenate([s.got.ravel() for s in samples]).astype(np.float64)
        self.expected = np.concatenate([s.expected.ravel() for s in samples]).astype(np.float64)
        self.wrong = np.concatenate([s.wrong.ravel() for s in samples])
        self.starts = np.cumsum([0, *(s.got.size for s in samples)])
        self.scene = np.repeat(np.arange(len(samples), dtype=np.int32), np.diff(self.starts))
        # The index along the last axis; 0 throughout where that has no fixed length.
        width = output.shape[-1] if output.shape else 1
        self.column = np.arange(self.got.size) % (width if isinstance(width, int) else 1)
        self.error = np.abs(self.got - self.expected)
        parts = [
            s.scene.criteria.applied_to(output).rule(s.expected).parts(s.expected) for s in samples
        ]
        self.least, self.rel = (np.concatenate([p[n].ravel() for p in parts]) for n in (0, 1))
        self.is_float = is_float(output.dtype)
        limits = np.finfo(output.dtype) if self.is_float else np.iinfo(output.dtype)
        self.rails = float(limits.min), float(limits.max)
        inputs = vectors.interface.inputs
        self.sentinels = [float(port.missing) for port in inputs if port.missing is not None]
        # A filter in fixed point carries its roundings along; a count or a label has none to carry.
        self.steps = float(np.clip(np.abs(self.expected).max() // 1000, 1, MOST_STEPS))

    @cached_property
    def glimpse(self) -> Evidence | None:
        """A few of very many values, on which a false theory about values fails just as well."""
        if self.got.size <= 4 * GLIMPSE:
            return None
        random, few = np.random.default_rng(0), copy.copy(self)
        kinds = np.flatnonzero(self.wrong), np.flatnonzero(~self.wrong)
        chosen = np.concatenate([random.choice(k, min(k.size, GLIMPSE), False) for k in kinds])
        for name in ("got", "expected", "wrong", "scene", "column", "error", "least", "rel"):
            setattr(few, name, getattr(self, name)[chosen])
        return few

    def is_clipped(self, values: Array) -> Array:
        return np.asarray(np.isin(values, self.rails) & (values != 0))

    def allowed(self, values: Array) -> Array:
        """The tolerance that each value would have, if Python had given these."""
        return _bound(values, self.least, self.rel)

    def slack(self, values: Array) -> Array:
        """How far correct C may be from these values, with what rounding adds."""
        return np.asarray(self.allowed(values) + self._rounding(values))

    def usual_slack(self, values: Array) -> Array:
        """The same for values from anywhere, by the tolerance that most wrong ones have."""
        return np.asarray(_bound(values, *self._usual) + self._rounding(values))

    @cached_property
    def _usual(self) -> tuple[Array, Array]:
        return np.median(self.least[self.wrong]), np.median(self.rel[self.wrong])

    def _rounding(self, values: Array) -> Array | float:
        return FLOAT_NOISE * np.abs(values) + 1e-37 if self.is_float else self.steps

    def each(self, per_sample: Sequence[float] | Array) -> Array:
        """A number for each scene, as one for each value."""
        return np.asarray(np.asarray(per_sample)[self.scene])

    def predicted_by(
        self, predicted: Array, slack: Array, scope: Array, witnesses: int = WITNESSES
    ) -> Array | None:
        """The wrong values that a prediction covers, if it holds for every value in scope.

        The values that passed count too: they are what refutes most coincidences.
        """
        same = (self.got == predicted) | (np.isnan(self.got) & np.isnan(predicted))
        residual = np.where(same, 0.0, np.abs(self.got - predicted))
        if not np.all((same | (residual <= slack) & np.isfinite(residual))[scope]):
            return None
        weighed = scope & np.isfinite(self.error) & np.isfinite(slack)
        left, whole = (np.linalg.norm((part / slack)[weighed]) for part in (residual, self.error))
        telling = weighed & self.wrong & (residual <= UNEXPLAINED * self.error)
        if left > UNEXPLAINED * whole or not _differ(self.expected[telling], witnesses):
            return None
        return np.asarray(scope & self.wrong)

    def diagnosis(self, theory: Theory) -> Diagnosis:
        covered, wrong = int(theory.covers.sum()), int(self.wrong.sum())
        scenes = len(np.unique(self.scene[theory.covers]))
        share = f"all {wrong:,}" if covered == wrong else f"{covered:,} of the {wrong:,}"
        where = f"of {self.output.name} " * (len(self.vectors.interface.outputs) > 1)
        seen = f"This fits {share} wrong values {where}in {words.count(scenes, 'scene')}"
        rest = "; the rest lie at an edge or a limit" * (covered < wrong)
        return Diagnosis(theory.pattern, f"{theory.claim} {seen}{rest}.")


def _bound(values: Array, least: Array, rel: Array) -> Array:
    return np.where(np.isfinite(values), np.maximum(least, rel * np.abs(values)), 0.0)


def _differ(values: Array, least: int) -> bool:
    """Whether there are so many values that are further apart than rounding makes them."""
    distinct = np.unique(values)
    steps = np.diff(distinct) > 10 * FLOAT_NOISE * np.abs(distinct[1:])
    return bool(distinct.size and 1 + np.sum(steps) >= least)
