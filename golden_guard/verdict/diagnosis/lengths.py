"""The theory that the C is wrong only at some lengths of its input."""

from __future__ import annotations

from golden_guard.support import words
from golden_guard.support.findings import Diagnosis, Pattern
from golden_guard.vectors.model import FrozenScene
from golden_guard.verdict.diagnosis.circumstances import Outcomes

LEAST_LENGTH = 4  # Most wrong code passes a shorter input.
LEAST_SCENES = 2  # that fail at one length and pass at another


def diagnosis(outcomes: Outcomes) -> Diagnosis | None:
    for size in (size.name for size in outcomes.vectors.interface.sizes):
        failing = {scene.lengths[size] for scene in outcomes.failed}
        spared = [scene for scene in outcomes.passed if scene.lengths[size] not in failing]
        telling = {_unswept(scene) for scene in spared if scene.lengths[size] >= LEAST_LENGTH}
        if len(telling & set(map(_unswept, outcomes.failed))) >= LEAST_SCENES:
            passing = {scene.lengths[size] for scene in spared}
            bad, good = (
                words.listed(map(str, sorted(each)), most=6) for each in (failing, passing)
            )
            return Diagnosis(
                Pattern.LENGTH,
                f"Scenes fail only at {size} = {bad}, and all pass at {good}: look for a stride, a"
                " remainder, a narrow counter or a buffer that depends on the length.",
            )
    return None


def _unswept(scene: FrozenScene) -> str:
    return scene.name.partition("@")[0]
