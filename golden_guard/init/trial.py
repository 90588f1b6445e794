"""A draft as a twin, loaded from its text before anything is written."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from golden_guard.config.c_loading import load_c_side
from golden_guard.config.c_side import CSide
from golden_guard.config.layout import Layout
from golden_guard.freshness import frozen_twin
from golden_guard.init import config_text
from golden_guard.init.draft import Draft
from golden_guard.model.lowering import PORT_DTYPES
from golden_guard.model.scene import Scene
from golden_guard.reference.launch import Interpreter
from golden_guard.reference.rounding import RoundingMeter
from golden_guard.reference.session import Session, Target
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import join_path
from golden_guard.support.findings import Finding, Place
from golden_guard.support.frozen import frozen
from golden_guard.twin import load_twin
from golden_guard.vectors.freeze import freeze_scene, regenerate
from golden_guard.vectors.model import FrozenScene

_SECONDS_TO_LOAD = 60


@frozen
class Bench:
    """Where a draft is tried: the config's future path, and the processes that run its Python."""

    config: Path
    interpreter: Interpreter
    measuring: Interpreter

    def layout(self, draft: Draft) -> Layout:
        text = config_text.render(replace(draft, scene_file=None), schema=None)
        return Layout.read(self.config, text.encode())

    def c_side(self, draft: Draft) -> CSide:
        layout = self.layout(draft)
        if not draft.build.project:
            return load_c_side(layout, {})
        vectors = regenerate(load_twin(layout, self.interpreter), None, unedited=False)
        return frozen_twin.c_side(layout, vectors)

    def failure_to_load(self, reference: str) -> str:
        """Return why the reference's module cannot be imported, if so. A wrong name is an error."""
        module, _, name = reference.rpartition(":")
        where = join_path(self.config.parent, module) if module.endswith(".py") else module
        target, session = (
            Target(where, name, Place(module)),
            Session(self.interpreter, _SECONDS_TO_LOAD),
        )
        try:
            session.sizes_taken(target, 0, [])
        except FindingsError as error:
            first = error.findings[0]
            if first.code == "python-name-unknown":
                raise FindingsError(
                    replace(first, message=f"--reference: {first.message}")
                ) from None
            if first.code != "signature-mismatch":
                return f"{first.message.rstrip('.')}. {first.hint}".strip()
        return ""


class Trial:
    """Making one raises FindingsError if the draft does not load."""

    def __init__(self, draft: Draft, bench: Bench, sizes: Mapping[str, int] | None = None) -> None:
        """Outputs may be NaN here, and one whose dtype is still open is taken for a float."""
        outputs = []
        for entry in draft.outputs:
            dtype = entry.keys["dtype"] if entry.keys["dtype"] in PORT_DTYPES else "float64"
            keys = {"dtype": dtype, "tolerance": "auto", "allow_nonfinite": True}
            if dtype == "bool":
                del keys["allow_nonfinite"]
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
