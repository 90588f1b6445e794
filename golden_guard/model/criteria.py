"""How one scene is judged, where that differs from the rest of its twin."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from golden_guard.model.interface import Output
from golden_guard.model.tolerance import Tolerance


@dataclass(frozen=True)
class Criteria:
    tolerances: Mapping[str, Tolerance] = field(default_factory=dict)  # by output
    because: str | None = None
    known_difference: str | None = None

    def applied_to(self, output: Output) -> Output:
        own = self.tolerances.get(output.name)
        return output if own is None else replace(output, tolerance=own)


DEFAULT_CRITERIA = Criteria()
