"""A twin's scenes, gathered from everything that `scenes` lists."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from golden_guard.config import ports
from golden_guard.config.schema import BuiltinSpec, SceneSource
from golden_guard.config.validation import ValidationContext, validate
from golden_guard.model.scene import Scene
from golden_guard.reference.session import Session
from golden_guard.scenes import python_scenes, sweep, yaml_scenes
from golden_guard.scenes.builtin_scenes import BuiltinSet
from golden_guard.scenes.templates import SceneContext, Template
from golden_guard.scenes.yaml_scenes import SceneEntry
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import join_path
from golden_guard.support.findings import Finding, Place
from golden_guard.support.yaml_document import Document


def load(
    config: Document,
    context: ValidationContext,
    twin: SceneContext | None,
    session: Session,
    problems: Problems,
) -> tuple[list[Scene], set[Path]]:
    """Return the scenes, and the user's files that they came from."""
    own = Problems()
    templates: list[Template] = []
    files: set[Path] = set()
    first_driven: dict[str, str] = {}
    entries = config.get("scenes")
    for number in range(len(entries)) if isinstance(entries, list) else ():
        at = ("scenes", number)
        with own.collect():
            source: str | BuiltinSpec = validate(SceneSource, config, at, context)
            if isinstance(source, BuiltinSpec):
                if twin:
                    built_in = BuiltinSet(source, SceneEntry(config, at, context), twin)
                    prefix = source.prefix(built_in.port.name, first_driven)
                    templates += built_in.templates(prefix)
                continue
            path, place = join_path(context.folder, source), config.place(*at)
            files.add(path)
            if path.suffix != ".py":
                templates += yaml_scenes.from_file(path, context, twin, own)
            elif twin:
                templates += python_scenes.from_file(path, place, session, context, twin, own)
    scenes = []
    if twin:
        with own.collect():
            scenes = sweep.expand(templates, twin.interface, config, own)
    # Whether the set is complete can be judged only once every part of it has loaded.
    if twin and "scenes" in context.valid and context.constants is not None and not own:
        with own.collect():
            _require_a_plain_scene(scenes, config.place("scenes"))
            sweep.require_every_value(scenes, twin.interface, config)
            scenes += sweep.refusals(scenes, twin.interface, config)
    problems.add(*own, *_duplicates(scenes), *_unchecked_refusals(scenes, config))
    return scenes, files


def _require_a_plain_scene(scenes: Sequence[Scene], place: Place) -> None:
    if all(scene.refuses for scene in scenes):
        fact = "this twin has no scene" + (" that the C must accept." if scenes else ".")
        hint = f"In a Python file, a scene is a function named scene_NAME. {words.see('scenes')}"
        raise FindingsError(place.finding(fact, hint, code="no-scenes"))
    if all(scene.refuses or scene.criteria.known_difference for scene in scenes):
        fact = "every scene is a known difference, so nothing would show that the two sides agree."
        hint = "Add a scene on which they do."
        raise FindingsError(place.finding(fact, hint, code="only-known-differences"))


def _duplicates(scenes: Sequence[Scene]) -> Iterator[Finding]:
    first: dict[str, Scene] = {}
    reported = set()
    for scene in scenes:
        earlier = first.setdefault(scene.name, scene)
        if earlier is not scene and scene.place not in reported:
            reported.add(scene.place)
            where = f"{earlier.place.file}:{earlier.place.line}"
            fact = f'there is already a scene "{scene.name}", at {where}.'
            yield scene.place.finding(fact, code="scene-duplicate")


def _unchecked_refusals(scenes: Sequence[Scene], config: Document) -> Iterator[Finding]:
    refusal = next((scene for scene in scenes if scene.refuses), None)
    if refusal and not ports.call_mentions(config, "refused"):
        fact = f'the C must refuse {refusal.name}, but this never sets "refused".'
        hint = "For example: refused = run(x, y, n) != 0;"
        yield config.place("c", "call").finding(fact, hint, code="refused-never-set")
