"""A scene is one named set of inputs, aimed at one mistake."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from golden_guard.model.criteria import DEFAULT_CRITERIA, Criteria
from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Lengths
from golden_guard.support.findings import Place

InputArrays = Mapping[str, Array]


@dataclass(frozen=True)
class Scene:
    name: str
    catches: str
    place: Place
    sizes: Lengths
    inputs: InputArrays
    refuses: bool = False
    computed: bool = False  # by the user's Python, whose last bits may differ between machines
    criteria: Criteria = DEFAULT_CRITERIA
