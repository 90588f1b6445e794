"""Scenes written as Python functions named scene_NAME."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from golden_guard.config.tolerance_schema import CriteriaSpec, criteria_of
from golden_guard.config.validation import ValidationContext, validate
from golden_guard.model.dtypes import Array, InvalidValueError, fit
from golden_guard.model.interface import Input, Lengths
from golden_guard.model.scene import InputArrays
from golden_guard.reference.failure import Failed
from golden_guard.reference.session import Session, Target
from golden_guard.scenes.templates import SceneContext, Template, checked_catches, checked_name
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import display_path
from golden_guard.support.findings import Kind, Place
from golden_guard.support.yaml_document import Document


def from_file(
    path: Path,
    place: Place,
    session: Session,
    scope: ValidationContext,
    stage: SceneContext,
    problems: Problems,
) -> list[Template]:
    templates = []
    first_lines: dict[str, int] = {}
    for function, defined_at in session.definitions(Target(path, "", place)):
        if (first := first_lines.setdefault(function, defined_at)) != defined_at:
            fact = f"this is defined on line {first} too, and Python keeps only the last."
            problems.add(
                Place(display_path(path), defined_at, function).finding(fact, "Rename one.")
            )
    for name, docstring, line, attributes in session.scenes(Target(path, "", place)):
        at = (function := f"scene_{name}",)
        target = Target(path, function, Place(display_path(path), line, function))
        with problems.collect():
            written = Document(path, {function: attributes}, {at: line or 1})
            spec = validate(CriteriaSpec, written, at, scope)
            criteria = criteria_of(spec, written, at, scope, stage.interface)
            template = _template(name, docstring, target, session, stage)
            templates.append(replace(template, criteria=criteria))
    return templates


def _template(
    name: str, doc: str, target: Target, session: Session, stage: SceneContext
) -> Template:
    try:
        checked_name(name)
        catches = checked_catches(re.split(r"\n\s*\n", doc)[0])
    except ValueError as error:
        hint = "The function is scene_NAME, and its docstring starts with what it catches."
        raise FindingsError(target.place.finding(str(error), hint)) from None
    taken = session.sizes_taken(target, 0, stage.interface.typical)
    function = _SceneFunction(target, session, stage, taken)
    return Template(name, catches, target.place, function.pins(), function.build, computed=True)


@dataclass(frozen=True)
class _SceneFunction:
    target: Target
    session: Session
    stage: SceneContext
    taken: list[str]

    def pins(self) -> Lengths:
        """A size that the function does not take is fixed by the arrays that it returns."""
        given, lengths = self._call(
            {name: self.stage.interface.typical[name] for name in self.taken}
        )
        fixed = {name: length for name, length in lengths.items() if name not in self.taken}
        return self.stage.pins(self.stage.defaults_for(given, self.target.place), fixed)

    def build(self, sizes: Lengths) -> InputArrays:
        given, _ = self._call(sizes)
        inputs = dict(
            self.stage.build(self.stage.defaults_for(given, self.target.place), sizes, True)
        )
        for port in self._ports(given):
            inputs[port.name] = np.broadcast_to(given[port.name], port.shape_at(sizes))
        return {port.name: inputs[port.name] for port in self.stage.interface.inputs}

    def _ports(self, names: InputArrays) -> list[Input]:
        return [port for port in self.stage.interface.inputs if port.name in names]

    def _call(self, sizes: Lengths) -> tuple[dict[str, Array], Lengths]:
        place = self.target.place
        try:
            keywords = {name: sizes[name] for name in self.taken}
            returned = self.session.call(self.target, [], keywords).returned
        except Failed as failed:
            at = "".join(f" at {name}={sizes[name]}" for name in self.taken)
            raise FindingsError(failed.finding(self.target.name + at, place, Kind.CONFIG)) from None
        if isinstance(returned, tuple):
            raise FindingsError(
                place.finding("it returned a tuple.", "Return a dict by input name.")
            )
        ports = {port.name: port for port in self.stage.interface.inputs}
        given = returned if isinstance(returned, dict) else {next(iter(ports)): returned}
        self.stage.defaults_for(given, place)
        arrays = {}
        for name, value in given.items():
            try:
                if isinstance(value, str):
                    raise InvalidValueError(f"it is {value}.")
                if value.ndim:  # a plain number fills the input, as it does in YAML
                    sizes = ports[name].lengths_from(value.shape, sizes)
                arrays[name] = fit(value, ports[name].dtype, rounding=True)
                _require_scaled(value, arrays[name])
                ports[name].require_in_range(arrays[name])
            except InvalidValueError as invalid:
                raise FindingsError(place.finding(f"{name}: {invalid}")) from None
        return arrays, sizes


def _require_scaled(returned: Array, rounded: Array) -> None:
    """A signal of -1 to 1 that was never scaled to ticks would be frozen as next to nothing."""
    if rounded.dtype.kind != "f" and np.any(returned != rounded) and np.all(abs(returned) <= 1):
        fact = f"every value is between -1 and 1, so {rounded.dtype} would keep next to nothing."
        raise InvalidValueError(f"{fact} Scale them, or round them yourself.")
