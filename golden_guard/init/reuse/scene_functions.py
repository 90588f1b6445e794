"""The project's own functions named scene_NAME."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.init.draft import Draft
from golden_guard.init.pairs import effects
from golden_guard.init.pairs.places import Places, Standing
from golden_guard.init.reuse import new_scenes
from golden_guard.init.reuse.rehearsal import Rehearsal
from golden_guard.init.survey import Survey
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import relative

_SCENE = re.compile(rb"^def scene_(\w+)", re.MULTILINE)


def reuse(draft: Draft, survey: Survey, rehearsal: Rehearsal, imported: Sequence[Path]) -> None:
    places, paths = Places(survey.folder), survey.listed(".py")
    for path in (path for path in paths if places.standing(path) is not Standing.VENDORED):
        if not (count := len(_SCENE.findall(path.read_bytes()))):
            continue
        file = relative(path, survey.folder)
        what = f"{words.count(count, 'scene function')} of {file}"
        if path not in imported and not effects.is_safe_to_import(path, paths):
            draft.notes.append(f"Left out {what}: importing it may do more than compute.")
            continue
        try:
            notes = _tried(draft, file, rehearsal)
        except FindingsError as error:
            draft.notes.append(f"Left out {what}: {new_scenes.why(error)}")
        else:
            draft.other_scenes.append(file)
            draft.notes += [f"Reused {what}.", *notes]


def _tried(draft: Draft, file: str, rehearsal: Rehearsal) -> list[str]:
    known = {scene.name for scene in rehearsal.load(draft).scenes}
    twin = rehearsal.load(replace(draft, other_scenes=[*draft.other_scenes, file]))
    if known.issuperset(scene.name for scene in twin.scenes):
        raise FindingsError(twin.layout.config.place().finding("it has none.", code="no-scenes"))
    return new_scenes.tried(rehearsal, twin, lambda scene: scene.name not in known)
