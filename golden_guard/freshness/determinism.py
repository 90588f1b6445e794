"""Whether the user's Python gives the same values twice. Asked of new and moved scenes only."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from golden_guard.model.scene import Scene
from golden_guard.results.result import Change, ChangeKind
from golden_guard.support import progress
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.twin import Twin, load_twin
from golden_guard.vectors import diff
from golden_guard.vectors.freeze import freeze_scene
from golden_guard.vectors.model import Vectors

_HINT = (
    "Look for a random generator with no seed, the clock, the order of a set, "
    "or state that is kept from one call to the next."
)


def require(twin: Twin, vectors: Vectors, changes: Sequence[Change], unedited: bool) -> None:
    """Raise unless a second run agrees. `vectors` and `unedited` are those of `regenerate`."""
    kinds = (ChangeKind.ADDED, ChangeKind.MOVED)
    names = {change.scene for change in changes if change.scene and change.sort in kinds}
    if not names:
        return
    # A new process has new seeds, and another order shows what one call leaves for the next.
    with twin.session.interpreter.another() as interpreter:
        again = load_twin(twin.layout, interpreter)
        # Compared as text, since NaN equals nothing.
        if repr((again.constants, again.interface)) != repr((twin.constants, twin.interface)):
            fact = "the constants or the names are not deterministic: a second run gave others."
            place = twin.layout.config.place()
            raise FindingsError(place.finding(fact, _HINT, Kind.STATE, code="not-deterministic"))
        scenes = [scene for scene in again.scenes if scene.name in names]
        findings = {}
        for scene in progress.each("running it again", (*scenes[:1], *reversed(scenes))):
            if finding := _run_again(again, scene, vectors, unedited):
                findings[scene.name] = finding
    if findings:
        raise FindingsError(*(findings[scene.name] for scene in scenes if scene.name in findings))


def _run_again(twin: Twin, scene: Scene, vectors: Vectors, unedited: bool) -> Finding | None:
    first = vectors.by_name[scene.name]
    second = freeze_scene(twin, scene, first, unedited)
    if not diff.in_scene(first, second, vectors, vectors):
        return None
    if diff.changed_inputs(first, second, vectors) or not twin.reference:
        place, what, given = scene.place, "the scene", "another input"
    else:
        target = twin.reference.target
        place, what, given = target.place, target.name, "other values for the same input"
    fact = f"{what} is not deterministic: a second run gave {given}."
    finding = replace(place, key="").finding(fact, _HINT, Kind.STATE, code="not-deterministic")
    return replace(finding, scene=scene.name)
