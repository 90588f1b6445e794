"""Scenes written in YAML: in the user's files, and as overrides of built-in ones."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator

from golden_guard.config.schema import Length
from golden_guard.config.tolerance_schema import CriteriaSpec, criteria_of
from golden_guard.config.validation import ValidationContext, validate
from golden_guard.scenes.input_source import InputSource
from golden_guard.scenes.templates import SceneContext, Template, checked_catches, checked_name
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.yaml_document import Document, Location, read_yaml

Catches = Annotated[str, AfterValidator(checked_catches)]


class _Body(CriteriaSpec):
    inputs: dict[str, Any] = {}
    sizes: dict[str, Length] = {}
    refuses: bool = False


_Spec = TypeVar("_Spec", bound=_Body)


class SceneSpec(_Body):
    name: Annotated[str, AfterValidator(checked_name)]
    catches: Catches


class OverrideSpec(_Body):
    catches: Catches | None = None


def from_file(
    path: Path, scope: ValidationContext, stage: SceneContext | None, problems: Problems
) -> list[Template]:
    """With no stage, because the config is broken, the file is only checked."""
    document = read_yaml(path)
    if not isinstance(document.data, list | None):
        raise FindingsError(
            document.place().finding("expected a list of scenes, each starting with -.")
        )
    templates = []
    for number in range(len(document.data or ())):
        with problems.collect():
            spec, recipes = _read(SceneSpec, document, (number,), scope, stage)
            if stage:
                about = spec.name, spec.catches
                templates.append(
                    _template(*about, spec, recipes, document, (number,), scope, stage)
                )
    return templates


def overriding(
    config: Document,
    at: Location,
    is_written: bool,
    scope: ValidationContext,
    stage: SceneContext,
    catches: str,
    given: Mapping[str, InputSource],
) -> Template:
    """A built-in scene that has the `given` inputs, with what the config writes at `at`."""
    spec, recipes = OverrideSpec.model_construct(), dict[str, InputSource]()
    if is_written:
        spec, recipes = _read(OverrideSpec, config, at, scope, stage)
    return _template(
        "", spec.catches or catches, spec, {**given, **recipes}, config, at, scope, stage
    )


def _read(
    kind: type[_Spec],
    document: Document,
    at: Location,
    scope: ValidationContext,
    stage: SceneContext | None,
) -> tuple[_Spec, dict[str, InputSource]]:
    problems, recipes = Problems(), {}
    with problems.collect():
        spec = validate(kind, document, at, scope)
    ports = {port.name: port for port in stage.interface.inputs} if stage else {}
    written = document.get(*at, "inputs")
    for name in written if isinstance(written, dict) else ():
        with problems.collect():
            recipes[name] = InputSource.read(
                document, (*at, "inputs", name), scope, ports.get(name)
            )
    problems.raise_if_any()
    return spec, recipes


def _template(
    name: str,
    catches: str,
    spec: _Body,
    recipes: dict[str, InputSource],
    document: Document,
    at: Location,
    scope: ValidationContext,
    stage: SceneContext,
) -> Template:
    problems = Problems()
    for size in spec.sizes.keys() - stage.interface.typical.keys():
        fact = f"this is not declared under sizes.{words.suggest(size, stage.interface.typical)}"
        problems.add(document.place(*at, "sizes", size).finding(fact))
    with problems.collect():
        recipes |= stage.defaults_for(recipes, document.place(*at, *["inputs"][: len(spec.inputs)]))
    with problems.collect():
        criteria = criteria_of(spec, document, at, scope, stage.interface)
    problems.raise_if_any()
    build = partial(stage.build, recipes, in_range=not spec.refuses)
    pins = stage.pins(recipes, spec.sizes)
    return Template(
        name, catches, document.place(*at), pins, build, spec.refuses, criteria=criteria
    )
