"""A twin's scenes and the reference's answers to them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from golden_guard.config.contract import Constants
from golden_guard.config.declared_checks import DeclaredChecks
from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Interface, Lengths
from golden_guard.model.scene import DEFAULT_CRITERIA, Criteria


@dataclass(frozen=True)
class FrozenScene:
    name: str
    catches: str
    lengths: Lengths  # the sizes, and the counts that the reference gave
    inputs: Mapping[str, Array]
    expected: Mapping[str, Array]  # empty where the C must refuse, or there is no reference
    refuses: bool = False
    criteria: Criteria = DEFAULT_CRITERIA


@dataclass(frozen=True)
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
