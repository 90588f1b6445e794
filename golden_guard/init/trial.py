"""A draft as a twin, loaded from its text before anything is written."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from golden_guard.config.layout import Layout
from golden_guard.init import config_text
from golden_guard.init.draft import Draft
from golden_guard.model.dtypes import DTYPES
from golden_guard.model.scene import Scene
from golden_guard.reference.launch import Interpreter
from golden_guard.reference.rounding import RoundingMeter
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding
from golden_guard.twin import load_twin
from golden_guard.vectors.freeze import freeze_scene
from golden_guard.vectors.model import FrozenScene


@dataclass(frozen=True)
class Bench:
    """Where a draft is tried: the config's future path, and the processes that run its Python."""

    config: Path
    interpreter: Interpreter
    measuring: Interpreter

    def layout(self, draft: Draft) -> Layout:
        text = config_text.render(replace(draft, scene_file=None), schema=None)
        return Layout.read(self.config, text.encode())


class Trial:
    """Making one raises FindingsError if the draft does not load."""

    def __init__(self, draft: Draft, bench: Bench, sizes: Mapping[str, int] | None = None) -> None:
        """Outputs may be NaN here, and one whose dtype is still open is taken for a float."""
        outputs = []
        for entry in draft.outputs:
            dtype = entry.keys["dtype"] if entry.keys["dtype"] in DTYPES else "float64"
            keys = {"dtype": dtype, "tolerance": "auto", "allow_nonfinite": True}
            outputs.append(replace(entry, keys=entry.keys | keys))
        call = [" ".join(str(axis) for entry in outputs for axis in entry.shape) + ";"]
        lengths = {**draft.sizes, **(sizes or {})}
        lenient = replace(draft, outputs=outputs, call=call, sizes=lengths, values={})
        self.twin = load_twin(bench.layout(lenient), bench.interpreter)
        assert self.twin.reference
        self.meter = RoundingMeter(self.twin.reference, bench.measuring)

    def outcome(self, scene: Scene) -> FrozenScene | Finding:
        """Return the scene as it would be frozen, or why it could not be."""
        try:
            return freeze_scene(self.twin, scene, old=None, unedited=False)
        except FindingsError as error:
            return error.findings[0]

    @cached_property
    def outcomes(self) -> dict[str, FrozenScene | Finding]:
        return {scene.name: self.outcome(scene) for scene in self.twin.scenes}

    @property
    def cases(self) -> list[FrozenScene]:
        return [each for each in self.outcomes.values() if isinstance(each, FrozenScene)]


def is_finite(case: FrozenScene) -> bool:
    return all(np.isfinite(values).all() for values in case.expected.values())
