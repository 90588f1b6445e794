"""Scenes written in YAML: the user's files, and the built-in sets."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator

from golden_guard import words
from golden_guard.errors import Problems, Stop
from golden_guard.findings import Place
from golden_guard.twin.document import Document, read_yaml
from golden_guard.twin.interface import Input
from golden_guard.twin.recipe import Recipe
from golden_guard.twin.scene import Stage, Template, checked_catches, checked_name
from golden_guard.twin.schema import BUILTIN_SCENES, BuiltinSpec, Length
from golden_guard.twin.tolerance_schema import TermsSpec, terms_of
from golden_guard.twin.validation import Scope, validate


class SceneSpec(TermsSpec):
    name: Annotated[str, AfterValidator(checked_name)]
    catches: Annotated[str, AfterValidator(checked_catches)]
    inputs: dict[str, Any] = {}
    sizes: dict[str, Length] = {}
    refuses: bool = False


def from_file(path: Path, scope: Scope, stage: Stage | None, problems: Problems) -> list[Template]:
    """With no stage, because the config is broken, the file is only checked."""
    document = read_yaml(path)
    if not isinstance(document.data, list | None):
        raise Stop(document.place().finding("expected a list of scenes, each starting with -."))
    templates = []
    for number in range(len(document.data or ())):
        with problems.collect():
            templates += _template(document, number, scope, stage)
    return templates


def from_builtin(spec: BuiltinSpec, place: Place, scope: Scope, stage: Stage) -> list[Template]:
    driven = spec.input or stage.interface.inputs[0].name
    stage.defaults_for([driven], place)
    document = read_yaml(BUILTIN_SCENES / f"{spec.builtin}.yaml")
    templates = []
    for number, scene in enumerate(document.data):
        scene["inputs"] = {driven: scene.pop("input")}
        try:
            (template,) = _template(document, number, replace(scope, constants={}), stage)
            template.build({**stage.interface.typical, **template.pins})
        except Stop as stop:
            if stop.findings[0].file != document.place().file:
                raise
            why = stop.findings[0].message.partition(": ")[2]
            fact = f"builtin:{spec.builtin} does not suit {driven}: in {scene['name']}, {why}"
            raise Stop(place.finding(fact, words.see("scenes"))) from None
        templates.append(replace(template, name=f"{spec.builtin}/{template.name}", place=place))
    return templates


def _template(document: Document, number: int, scope: Scope, stage: Stage | None) -> list[Template]:
    problems = Problems()
    spec = None
    with problems.collect():
        spec = validate(SceneSpec, document, (number,), scope)
    ports = {port.name: port for port in stage.interface.inputs} if stage else {}
    recipes = _recipes(document, number, scope, ports, problems)
    if spec is None or len(recipes) < len(spec.inputs):
        raise Stop(*problems)
    if stage is None:
        return []
    for name in spec.sizes.keys() - stage.interface.typical.keys():
        fact = f"this is not declared under sizes.{words.suggest(name, stage.interface.typical)}"
        problems.add(document.place(number, "sizes", name).finding(fact))
    with problems.collect():
        recipes |= stage.defaults_for(recipes, document.place(number, "inputs"))
    with problems.collect():
        terms = terms_of(spec, document, (number,), scope, stage.interface)
    problems.stop_if_any()
    build = partial(stage.build, recipes, in_range=not spec.refuses)
    pins = stage.pins(recipes, spec.sizes)
    place = document.place(number)
    return [Template(spec.name, spec.catches, place, pins, build, spec.refuses, terms=terms)]


def _recipes(
    document: Document, number: int, scope: Scope, ports: dict[str, Input], problems: Problems
) -> dict[str, Recipe]:
    written = document.get(number, "inputs")
    recipes = {}
    for name in written if isinstance(written, dict) else ():
        # Where the input is not known, neither is its sentinel: any stands in.
        missing = ports[name].missing if name in ports else 0
        with problems.collect():
            recipes[name] = Recipe.read(document, (number, "inputs", name), scope, missing)
    return recipes
