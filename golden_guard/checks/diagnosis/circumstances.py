"""Theories about which scenes fail: those with missing readings, or with the largest inputs."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from golden_guard import words
from golden_guard.checks.diagnosis import readings
from golden_guard.checks.diagnosis.evidence import Evidence
from golden_guard.findings import Diagnosis, Pattern
from golden_guard.twin.dtypes import Array
from golden_guard.vectors.model import Golden, Vectors

NEAR_FULL_SCALE = 0.5
CHANCE = 0.02  # that as many scenes, picked blindly, would all be of the kind


@dataclass(frozen=True)
class _Kind:
    pattern: Pattern
    name: str
    advice: str
    shows: Callable[[Evidence], Array]  # which values bear its mark


def diagnosis(
    failed: Sequence[Golden],
    passed: Sequence[Golden],
    outputs: Sequence[Evidence],
    vectors: Vectors,
) -> Diagnosis | None:
    """`outputs` are those with a wrong value."""
    ports = vectors.interface.inputs
    scales = {port: readings.full_scale(port, vectors) for port in ports if port.shape}

    def has_gaps(scene: Golden) -> bool:
        return any(readings.missing(port, scene).any() for port in ports)

    def is_loud(scene: Golden) -> bool:
        peaks = ((readings.largest(port, scene), top) for port, top in scales.items())
        return any(0 < NEAR_FULL_SCALE * top <= peak for peak, top in peaks)

    found = []
    for kind, is_of_kind in ((_MISSING, has_gaps), (_FULL_SCALE, is_loud)):
        others = sum(not is_of_kind(scene) for scene in passed)
        counts = len(failed), len(passed) - others, others
        if all(map(is_of_kind, failed)) and _is_no_accident(*counts, outputs, kind.shows):
            which = words.listed((scene.name for scene in failed), most=3)
            fact = f"Only scenes with {kind.name} fail ({which}), and the {others} without pass"
            found.append(Diagnosis(kind.pattern, f"{fact}: {kind.advice}."))
    return found[0] if len(found) == 1 else None


def _is_no_accident(
    failed: int,
    spared: int,
    others: int,
    outputs: Sequence[Evidence],
    shows: Callable[[Evidence], Array],
) -> bool:
    """`spared` scenes are of the kind and pass; `others` are not of it."""
    if others < 2:
        return False
    wrong = sum(int(evidence.wrong.sum()) for evidence in outputs)
    if outputs and all(shows(evidence)[evidence.wrong].all() for evidence in outputs):
        return wrong > 1 or not outputs[0].output.shape
    if not spared:
        return failed > 1 or (
            others > 2 and _is_more_than_a_stray(wrong, outputs, 1 / (others + 1))
        )
    return (
        math.comb(failed + spared, failed) / math.comb(failed + spared + others, failed) <= CHANCE
    )


def _is_more_than_a_stray(wrong: int, outputs: Sequence[Evidence], share: float) -> bool:
    """A few stray values may well all fall into one scene, which is `share` of the scenes."""
    size = sum(s.got.size for evidence in outputs for s in evidence.samples if s.wrong.any())
    return not outputs or share**wrong <= CHANCE / 10 or wrong >= max(2, size / 2)


def _shows_a_sentinel(evidence: Evidence) -> Array:
    sides = np.stack([evidence.got, evidence.expected])
    return np.asarray(
        (np.isin(sides, readings.sentinels(evidence.vectors)) | np.isnan(sides)).any(0)
    )


def _shows_a_rail(evidence: Evidence) -> Array:
    """One side stops at its type's limit, or has wrapped round."""
    if evidence.is_float:
        return np.asarray(np.isinf(evidence.got))
    rails = [rail for rail in evidence.rails if rail]
    at_a_rail = np.isin(evidence.got, rails) | np.isin(evidence.expected, rails)
    return np.asarray(at_a_rail | (evidence.error % 2**16 == 0))


_MISSING = _Kind(
    Pattern.MISSING, "missing readings", "look at how the C handles the sentinel", _shows_a_sentinel
)
_FULL_SCALE = _Kind(
    Pattern.FULL_SCALE,
    "inputs near full scale",
    "look for an overflow, or saturation on one side only",
    _shows_a_rail,
)
