"""`--save`: adds scenes to the end of a YAML file, and the file to the config, as text."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from golden_guard.analysis.search.aims import NewScene
from golden_guard.config.discovery import CONFIG_NAME, twin_name
from golden_guard.config.layout import Layout
from golden_guard.freshness.frozen_twin import FrozenTwin
from golden_guard.model.distance import is_identical
from golden_guard.model.dtypes import Array
from golden_guard.support import words, yaml_lists
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path, relative
from golden_guard.support.findings import Finding, Kind, Place
from golden_guard.support.frozen import frozen
from golden_guard.support.writing import write_together
from golden_guard.support.yaml_document import read_yaml

_PROBE = "- name: it\n  catches: it\n"


@frozen
class Destination:
    path: Path

    @classmethod
    def of(cls, path: Path, configs: Sequence[Path]) -> Destination:
        """Check the file of `--save`, before any work is done."""
        if len(configs) > 1:
            fact = f"`--save` is for one twin, not for {words.listed(map(twin_name, configs))}."
            hint = "Name its config or its folder."
            raise FindingsError(Finding(Kind.CONFIG, fact, hint, code="save-several-twins"))
        if path.suffix not in (".yaml", ".yml") or CONFIG_NAME.fullmatch(path.name):
            fact = "`--save` takes a YAML file of scenes, old or new."
            raise FindingsError(Place(display_path(path)).finding(fact, code="save-file-unusable"))
        destination = cls(Path(path.parent.resolve(), path.name))
        destination._with(_PROBE)
        return destination

    def add(self, scenes: Sequence[NewScene], twin: FrozenTwin) -> tuple[str, ...]:
        """Add the scenes that are new, and return the notes for the user."""
        frozen = [s.inputs for s in twin.vectors.scenes if not s.criteria.known_difference]
        scenes = [s for s in scenes if not any(_same(s.candidate.inputs, old) for old in frozen)]
        if not scenes:
            return (f"There is no new scene to add, so {display_path(self.path)} is as it was.",)
        old = read_yaml(self.path).data if self.path.exists() else None
        taken = {*twin.vectors.by_name, *(str(scene.get("name")) for scene in old or ())}
        texts = list(as_yaml(scenes, taken).values())
        files, layout = {self.path: self._with("\n".join(texts))}, twin.layout
        note = f"Added {words.count(len(texts), 'scene')} to {display_path(self.path)}"
        if self.path.resolve() not in [path.resolve() for path in layout.scene_files]:
            config = self._listed_in(layout)
            files |= {layout.config.path: config} if config else {}
            note += ", and that to the config's `scenes`" if config else ". List it under `scenes`"
        write_together(files)
        them = "them" if len(texts) > 1 else "it"
        return (f"{note}. To freeze {them}: {layout.command('update')}",)

    def _with(self, text: str) -> bytes:
        content = self.path.read_bytes() if self.path.exists() else b""
        old = read_yaml(self.path, content).data or []
        fact = "this is not a list of scenes."
        if isinstance(old, list) and all(isinstance(scene, dict) for scene in old):
            gap = "\n" if content.strip() else ""
            if new := yaml_lists.to_list(self.path, content, None, gap + text):
                return new
            fact = (
                "scenes cannot be added to its end for certain, as when it is written in brackets."
            )
        place, hint = Place(display_path(self.path)), "Name another file for `--save`."
        raise FindingsError(place.finding(fact, hint, code="save-file-unusable"))

    def _listed_in(self, layout: Layout) -> bytes | None:
        name, path = relative(self.path, layout.folder.resolve()), layout.config.path
        item = name if re.fullmatch(r"[\w./-]+", name) else json.dumps(name, ensure_ascii=False)
        return yaml_lists.to_list(path, path.read_bytes(), "scenes", f"- {item}\n")


def as_yaml(scenes: Sequence[NewScene], taken: Collection[str]) -> dict[str, str]:
    """Return the text of each distinct scene, by a name that is not taken."""
    texts: dict[str, str] = {}
    for scene in {scene.candidate.body: scene for scene in scenes}.values():
        name = words.unused(scene.name or scene.candidate.title, {*taken, *texts})
        texts[name] = scene.candidate.scene(name, scene.catches)
    return texts


def _same(a: Mapping[str, Array], b: Mapping[str, Array]) -> bool:
    return all(is_identical(a[name], b[name]) for name in a)
