"""The theory that only the scenes with missing readings fail."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.support import words
from golden_guard.support.findings import Diagnosis, Pattern
from golden_guard.support.frozen import frozen
from golden_guard.vectors.model import FrozenScene, Vectors
from golden_guard.verdict.diagnosis.evidence import Evidence

CHANCE = 0.02  # the most that as many scenes, picked blindly, would all be of the kind
TELLING = 100  # times its tolerance: a smaller output may pass whatever is wrong
LEAST_OTHERS = 2  # passing scenes of another kind, and one more to blame a single scene
VARIED = 4  # different values, which silence, a constant, an impulse and a step do not have


@frozen
class Outcomes:
    failed: Sequence[FrozenScene]
    passed: Sequence[FrozenScene]
    outputs: Sequence[Evidence]  # those with a wrong value
    vectors: Vectors

    @property
    def wrong(self) -> int:
        return sum(int(evidence.wrong.sum()) for evidence in self.outputs)


def diagnosis(outcomes: Outcomes) -> Diagnosis | None:
    ports = outcomes.vectors.interface.inputs

    def kinds(scene: FrozenScene) -> set[bool]:
        """Return whether each channel with a gap lacks all readings. The C treats those apart."""
        masks = (np.atleast_1d(port.is_missing(scene.inputs[port.name])) for port in ports)
        return {bool(n == len(mask)) for mask in masks for n in np.ravel(mask.sum(axis=0)) if n}

    if not all(map(kinds, outcomes.failed)):
        return None
    failing = set().union(*map(kinds, outcomes.failed))
    others = [scene for scene in outcomes.passed if not kinds(scene)]
    spared = sum(not failing.isdisjoint(kinds(scene)) for scene in outcomes.passed)
    if not _is_no_accident(outcomes, spared, others):
        return None
    which = words.listed((scene.name for scene in outcomes.failed), most=3)
    return Diagnosis(
        Pattern.MISSING,
        f"Only scenes with missing readings fail ({which}), and all {len(others)} scenes with none"
        " pass: look at how the C handles the missing value.",
    )


def _is_no_accident(outcomes: Outcomes, spared: int, others: Sequence[FrozenScene]) -> bool:
    """Tell whether the kind of scene is to blame. `spared` scenes of the kind pass."""
    outputs, failed = outcomes.outputs, len(outcomes.failed)
    if len(others) < LEAST_OTHERS:
        return False
    if outputs and all(_shows_a_sentinel(evidence)[evidence.wrong].all() for evidence in outputs):
        return outcomes.wrong > 1 or not outputs[0].output.shape
    if not any(_is_telling(scene, outcomes) for scene in others):
        return False
    if spared:
        picks = math.comb(failed + spared + len(others), failed)
        return math.comb(failed + spared, failed) / picks <= CHANCE
    if failed > 1:
        return True
    return len(others) > LEAST_OTHERS and _is_more_than_a_stray(outcomes, len(others) + 1)


def _is_telling(scene: FrozenScene, outcomes: Outcomes) -> bool:
    """Tell whether a scene's passing says something. Most wrong code gets a constant right."""
    inputs = (values for values in scene.inputs.values() if values.size > 1)
    if not any(np.unique(values).size >= min(values.size, VARIED) for values in inputs):
        return False
    frozen = ((scene.rule(e.output), scene.expected[e.output.name]) for e in outcomes.outputs)
    return all(
        np.any(np.abs(values.astype(float)) > TELLING * rule.bounds_for(values)[0])
        for rule, values in frozen
    )


def _is_more_than_a_stray(outcomes: Outcomes, scenes: int) -> bool:
    """A few stray values may well all fall into one scene."""
    wrong = outcomes.wrong
    size = sum(s.got.size for e in outcomes.outputs for s in e.failed)
    return not outcomes.outputs or (1 / scenes) ** wrong <= CHANCE / 10 or wrong >= max(2, size / 2)


def _shows_a_sentinel(evidence: Evidence) -> Array:
    sides = np.stack([evidence.got, evidence.expected])
    return np.asarray((np.isin(sides, evidence.sentinels) | np.isnan(sides)).any(axis=0))
