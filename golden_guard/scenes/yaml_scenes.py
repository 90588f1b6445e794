"""Scenes written in YAML: in the user's files, and as overrides of built-in ones."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator

from golden_guard.config.schema import Length
from golden_guard.config.tolerance_schema import CriteriaSpec, criteria_of
from golden_guard.config.validation import ValidationContext, validate
from golden_guard.scenes import series
from golden_guard.scenes.input_source import InputSource
from golden_guard.scenes.templates import SceneContext, Template, checked_catches, checked_name
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.frozen import frozen
from golden_guard.support.yaml_document import Document, Location, read_yaml

Catches = Annotated[str, AfterValidator(checked_catches)]


class _Body(CriteriaSpec):
    inputs: dict[str, Any] = {}
    sizes: dict[str, Length] = {}
    refuses: bool = False


_Spec = TypeVar("_Spec", bound=_Body)


class OverrideSpec(_Body):
    catches: Catches | None = None


class SceneSpec(_Body):
    name: Annotated[str, AfterValidator(checked_name)]
    catches: Catches


def from_file(
    path: Path, context: ValidationContext, twin: SceneContext | None, problems: Problems
) -> list[Template]:
    """Return a file's scenes. With no `twin`, because the config is broken, only check them."""
    document = read_yaml(path)
    if not isinstance(document.data, list | None):
        fact = "expected a list of scenes, each starting with -."
        raise FindingsError(document.place().finding(fact, code="scenes-not-a-list"))
    templates = []
    for number in range(len(document.data or ())):
        with problems.collect():
            entry = SceneEntry(document, (number,), context)
            spec, sources = entry.read(SceneSpec, twin)
            if not twin:
                continue
            for member in series.members(spec.name, sources, spec.sizes, context, twin):
                sized = spec.model_copy(update={"sizes": member.sizes})
                with problems.collect():
                    templates.append(
                        entry.template(member.name, spec.catches, sized, member.sources, twin)
                    )
    return templates


@frozen
class SceneEntry:
    """The place in a YAML file at which one scene, or the override of one, is written."""

    document: Document
    at: Location
    context: ValidationContext

    def read(
        self, kind: type[_Spec], twin: SceneContext | None
    ) -> tuple[_Spec, dict[str, InputSource]]:
        """Return the entry's keys, and the source of each input that it gives."""
        problems, sources = Problems(), {}
        with problems.collect():
            spec = validate(kind, self.document, self.at, self.context)
        ports = {port.name: port for port in twin.interface.inputs} if twin else {}
        written = self.document.get(*self.at, "inputs")
        for name in written if isinstance(written, dict) else ():
            with problems.collect():
                at = (*self.at, "inputs", name)
                sources[name] = InputSource.read(
                    self.document,
                    at,
                    self.context,
                    ports.get(name),
                    may_be_series=kind is SceneSpec,
                )
        problems.raise_if_any()
        return spec, sources

    def template(
        self,
        name: str,
        catches: str,
        spec: _Body,
        given: dict[str, InputSource],
        twin: SceneContext,
    ) -> Template:
        document, at, problems = self.document, self.at, Problems()
        with problems.collect():
            twin.require_sizes(spec.sizes, document, at)
        with problems.collect():
            place = document.place(*at, "inputs") if spec.inputs else document.place(*at)
            sources = given | twin.defaults_for(given, place)
        with problems.collect():
            criteria = criteria_of(spec, document, at, self.context, twin.interface)
        problems.raise_if_any()
        build = partial(twin.build, sources, in_range=not spec.refuses)
        place, pins = document.place(*at), twin.pins(sources, spec.sizes)
        return Template(name, catches, place, pins, build, refuses=spec.refuses, criteria=criteria)
