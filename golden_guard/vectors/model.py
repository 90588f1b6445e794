"""A twin's scenes and the reference's answers to them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field

import numpy as np

from golden_guard.config.contract import Constants
from golden_guard.config.declared_checks import DeclaredChecks
from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Interface, Lengths, Output
from golden_guard.model.measured import UNCHECKED
from golden_guard.model.rule import Rule
from golden_guard.model.scene import DEFAULT_CRITERIA, Criteria
from golden_guard.support.frozen import frozen


@frozen
class FrozenScene:
    name: str
    catches: str
    lengths: Lengths  # the sizes, and the counts that the reference gave
    inputs: Mapping[str, Array]
    expected: Mapping[str, Array]  # empty where the C must refuse, or there is no reference
    refuses: bool = False
    criteria: Criteria = DEFAULT_CRITERIA
    bounds: Mapping[str, Array] = field(default_factory=dict)  # measured, for `tolerance: auto`

    def rule(self, output: Output) -> Rule:
        name = output.name
        return self.criteria.applied_to(output).rule(self.expected[name], self.bounds.get(name))

    def allowed_drift(self, output: Output) -> Array:
        own, name = self.criteria.applied_to(output), output.name
        return own.allowed_drift(self.expected[name], self.bounds.get(name))


@frozen
class Vectors:
    contract_hash: str
    constants: Constants
    interface: Interface
    scenes: tuple[FrozenScene, ...]
    reason: str | None = None
    checks: DeclaredChecks | None = None  # None: they were frozen in a format that has none

    @property
    def by_name(self) -> dict[str, FrozenScene]:
        return {scene.name: scene for scene in self.scenes}

    @property
    def comparisons(self) -> int:
        return sum(map(self.comparisons_in, self.scenes))

    def comparisons_in(self, scene: FrozenScene) -> int:
        if scene.refuses or not self.interface.has_reference:
            return 1  # whether the C takes the input
        return len(self.interface.counts) + sum(array.size for array in scene.expected.values())

    def ill_conditioned_in(self, scene: FrozenScene) -> int:
        """Return how many of a scene's values are unchecked, since rounding alone decides them."""
        outputs = (output for output in self.interface.outputs if output.name in scene.bounds)
        return sum(int(np.sum(scene.rule(output).measured == UNCHECKED)) for output in outputs)
