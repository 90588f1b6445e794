"""A scene is one named set of inputs, aimed at one mistake."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field, replace

from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Lengths, Output
from golden_guard.model.tolerance import Tolerance
from golden_guard.support.findings import Place
from golden_guard.support.frozen import frozen

InputArrays = Mapping[str, Array]


@frozen
class Criteria:
    """How one scene is judged, where that differs from the rest of its twin."""

    tolerances: Mapping[str, Tolerance] = field(default_factory=dict)  # by output
    because: str | None = None
    known_difference: str | None = None

    def applied_to(self, output: Output) -> Output:
        own = self.tolerances.get(output.name)
        return output if own is None else replace(output, tolerance=own)


DEFAULT_CRITERIA = Criteria()


@frozen
class Scene:
    name: str
    catches: str
    place: Place
    sizes: Lengths
    inputs: InputArrays
    refuses: bool = False
    computed: bool = False  # by the user's Python, whose last bits may differ between machines
    criteria: Criteria = DEFAULT_CRITERIA
