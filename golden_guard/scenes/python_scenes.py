"""Scenes written as Python functions named scene_NAME."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from golden_guard.config.tolerance_schema import CriteriaSpec, criteria_of
from golden_guard.config.validation import ValidationContext, validate
from golden_guard.model import lowering
from golden_guard.model.dtypes import Array, InvalidValueError, fit
from golden_guard.model.interface import Lengths
from golden_guard.model.scene import InputArrays
from golden_guard.reference.failure import Failed
from golden_guard.reference.session import Session, Target
from golden_guard.scenes.templates import SceneContext, Template, checked_catches, checked_name
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import display_path
from golden_guard.support.findings import Kind, Place
from golden_guard.support.frozen import frozen
from golden_guard.support.yaml_document import Document


def from_file(
    path: Path,
    place: Place,
    session: Session,
    context: ValidationContext,
    twin: SceneContext,
    problems: Problems,
) -> list[Template]:
    templates = []
    first_lines: dict[str, int] = {}
    for function, defined_at in session.definitions(Target(path, "", place)):
        if (first := first_lines.setdefault(function, defined_at)) != defined_at:
            fact = f"this is defined on line {first} too, and Python keeps only the last."
            again = Place(display_path(path), defined_at, function)
            problems.add(again.finding(fact, "Rename one.", code="scene-duplicate"))
    for name, docstring, line, attributes in session.scenes(Target(path, "", place)):
        function = f"scene_{name}"
        target = Target(path, function, Place(display_path(path), line, function))
        with problems.collect():
            written = Document(path, {function: attributes}, {(function,): line or 1})
            spec = validate(CriteriaSpec, written, (function,), context)
            criteria = criteria_of(spec, written, (function,), context, twin.interface)
            template = _template(name, docstring, target, session, twin)
            templates.append(replace(template, criteria=criteria))
    return templates


def _template(
    name: str, doc: str, target: Target, session: Session, twin: SceneContext
) -> Template:
    try:
        checked_name(name)
        catches = checked_catches(re.split(r"\n\s*\n", doc)[0])
    except ValueError as error:
        hint = "The function is scene_NAME, and its docstring starts with what it catches."
        raise FindingsError(
            target.place.finding(str(error), hint, code="scene-unlabelled")
        ) from None
    taken = session.sizes_taken(target, 0, twin.interface.typical)
    function = _SceneFunction(target, session, twin, taken)
    return Template(name, catches, target.place, function.pins(), function.build, computed=True)


@frozen
class _SceneFunction:
    target: Target
    session: Session
    twin: SceneContext
    taken: list[str]

    def pins(self) -> Lengths:
        """A size that the function does not take is fixed by the arrays that it returns."""
        typical = self.twin.interface.typical
        given, lengths = self._call({name: typical[name] for name in self.taken})
        fixed = {name: length for name, length in lengths.items() if name not in self.taken}
        return self.twin.pins(self.twin.defaults_for(given, self.target.place), fixed)

    def build(self, sizes: Lengths) -> InputArrays:
        given, _ = self._call(sizes)
        defaults = self.twin.defaults_for(given, self.target.place)
        inputs = {**self.twin.build(defaults, sizes, in_range=True), **given}
        ports = self.twin.interface.inputs
        return {p.name: np.broadcast_to(inputs[p.name], p.shape_at(sizes)) for p in ports}

    def _call(self, sizes: Lengths) -> tuple[dict[str, Array], Lengths]:
        place = self.target.place
        try:
            keywords = {name: sizes[name] for name in self.taken}
            returned = self.session.call(self.target, [], keywords).returned
        except Failed as failed:
            at = "".join(f" at {name}={sizes[name]}" for name in self.taken)
            raise FindingsError(failed.finding(self.target.name + at, place, Kind.CONFIG)) from None
        if isinstance(returned, tuple):
            fact, hint = "it returned a tuple.", "Return a dict by input name."
            raise FindingsError(place.finding(fact, hint, code="scene-returns-tuple"))
        ports = {port.name: port for port in self.twin.interface.inputs}
        given = returned if isinstance(returned, dict) else {next(iter(ports)): returned}
        self.twin.defaults_for(given, place)
        arrays = {}
        for name, value in given.items():
            try:
                if isinstance(value, str):
                    raise InvalidValueError(f"it is {value}.")
                real = lowering.lowered(value, ports[name].declared_dtype)
                if value.ndim:  # a plain number fills the input, as it does in YAML
                    sizes = ports[name].lengths_from(real.shape, sizes)
                if ports[name].is_bool:
                    lowering.require_booleans(real)
                arrays[name] = fit(real, ports[name].dtype, rounding=True)
                _require_scaled(real, arrays[name])
                ports[name].require_in_range(arrays[name])
            except InvalidValueError as invalid:
                fact = f"{name}: {invalid}"
                raise FindingsError(place.finding(fact, code="input-invalid")) from None
        return arrays, sizes


def _require_scaled(returned: Array, rounded: Array) -> None:
    """A signal of -1 to 1 that was never scaled to ticks would be frozen as next to nothing."""
    if rounded.dtype.kind != "f" and np.any(returned != rounded) and np.all(abs(returned) <= 1):
        fact = f"every value is between -1 and 1, so {rounded.dtype} would keep next to nothing."
        raise InvalidValueError(f"{fact} Scale them, or round them yourself.")
