"""The entries of the config's `data`, checked against the twin. No file is looked at."""

from __future__ import annotations

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, PlainValidator

from golden_guard.config.schema import Length
from golden_guard.config.validation import (
    Model,
    ValidationContext,
    Whole,
    accepting,
    described,
    validate,
)
from golden_guard.model.dtypes import InvalidValueError
from golden_guard.model.interface import MAX_ARRAY_VALUES, Input, Lengths
from golden_guard.scenes.input_source import InputSource
from golden_guard.scenes.recordings.spec import CSV_KEYS, Positive, ReadingSpec, recording_name
from golden_guard.scenes.templates import SceneContext
from golden_guard.scenes.timeline import Timeline
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.frozen import frozen
from golden_guard.support.yaml_document import Document, Location

_NAMED_BY = ("file", "folder")
_TEXT = {"type": "string"}
_LABEL = {
    "type": ["string", "integer", "object"],
    "properties": {"from": {"enum": list(_NAMED_BY)}},
    "required": ["from"],
    "additionalProperties": False,
}


def _patterns(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    if not items or not all(isinstance(item, str) and item and "\0" not in item for item in items):
        raise ValueError(f"expected a glob or a list of them, found {described(value or None)}.")
    return list(map(recording_name, items))


def _label(value: Any) -> Any:
    is_column = (isinstance(value, str) and value) or (type(value) is int and value >= 0)
    if not (is_column or value in [{"from": name} for name in _NAMED_BY]):
        raise ValueError("expected a column's name or number, {from: file} or {from: folder}.")
    return value


class DataSpec(ReadingSpec):
    files: Annotated[
        list[str],
        PlainValidator(_patterns),
        accepting({"type": ["string", "array"], "items": _TEXT}),
    ]
    input: str | None = None
    hop: Positive | None = None
    label: Annotated[Any, PlainValidator(_label), accepting(_LABEL)] = None
    inputs: dict[str, Any] = Field({})
    sizes: dict[str, Length] = Field({})
    axis: Whole = 0

    @property
    def label_column(self) -> str | int | None:
        return None if isinstance(self.label, dict) else self.label

    @property
    def label_from(self) -> Literal["file", "folder"] | None:
        return self.label["from"] if isinstance(self.label, dict) else None


class _CompanionSpec(Model):
    """Another input that is read from the same rows of the same files."""

    columns: Any = None
    array: Any = None
    scale: Any = None


@frozen
class DataEntry:
    document: Document
    at: Location
    spec: DataSpec
    twin: SceneContext
    recorded: Mapping[Input, ReadingSpec]  # the entry's own `input` comes first
    others: Mapping[str, InputSource]
    pins: Lengths

    @property
    def folder(self) -> Path:
        return self.document.path.parent

    def repeats(self, earlier: DataEntry, may_say_more: bool) -> bool:
        """Tell whether this entry adds nothing to a file that an earlier one has read.

        The earlier one `may_say_more` about where the data is, if it is for odd files among many.
        """
        unstated = {"start", *CSV_KEYS} - self.spec.model_fields_set if may_say_more else set()
        keys = DataSpec.model_fields.keys() - {"files", "label", "input", *unstated}
        is_alike = all(getattr(self.spec, key) == getattr(earlier.spec, key) for key in keys)
        return is_alike and list(self.recorded) == list(earlier.recorded)

    def timeline(self, port: Input) -> Timeline:
        return Timeline(self.spec.axis if port == next(iter(self.recorded)) else 0)


def entries(
    config: Document, context: ValidationContext, twin: SceneContext | None
) -> list[DataEntry]:
    """Return the entries. With no `twin`, because the config is broken, only check their keys."""
    problems, found = Problems(), []
    written = config.get("data")
    for number, entry in enumerate(written) if isinstance(written, list) else ():
        if isinstance(entry, dict):  # The config's own validation reports any other.
            with problems.collect():
                spec = validate(DataSpec, config, ("data", number), context)
                if twin:
                    found.append(_entry(config, ("data", number), spec, context, twin))
    problems.raise_if_any()
    return found


def _entry(
    config: Document, at: Location, spec: DataSpec, context: ValidationContext, twin: SceneContext
) -> DataEntry:
    ports = {port.name: port for port in twin.interface.inputs}
    name = spec.input or next(iter(ports))
    twin.require_known([name], config.place(*at, "input"))
    twin.require_sizes(spec.sizes, config, at)
    if name in spec.inputs:
        fact = f"{name} is read from `files`, so it cannot be given here too."
        raise FindingsError(config.place(*at, "inputs", name).finding(fact, code="value-invalid"))
    others = twin.defaults_for([name, *spec.inputs], config.place(*at, "inputs"))
    try:
        Timeline(spec.axis).require_within(len(ports[name].shape))
    except InvalidValueError as invalid:
        place = config.place(*at, "axis")
        raise FindingsError(place.finding(str(invalid), code="axis-unknown")) from None
    recorded: dict[Input, ReadingSpec] = {ports[name]: spec}
    shared = spec.model_dump(include={"start", "windowed", *CSV_KEYS}, exclude_unset=True)
    for other, written in spec.inputs.items():
        below = (*at, "inputs", other)
        if (
            isinstance(written, dict)
            and "file" not in written
            and {"columns", "array"} & {*written}
        ):
            validate(_CompanionSpec, config, below, context)
            own = validate(ReadingSpec, config, below, context)
            recorded[ports[other]] = own.model_copy(
                update={"array": own.array or spec.array, **shared}
            )
        else:
            others[other] = InputSource.read(config, below, context, ports[other])
    pins = twin.pins(others, spec.sizes)
    sizes = {**twin.interface.typical, **pins}
    twin.build(others, sizes, in_range=True)
    for port in recorded:
        if not 0 < math.prod(shape := port.shape_at(sizes)) <= MAX_ARRAY_VALUES:
            fact = (
                f"a window has 1 to {MAX_ARRAY_VALUES:,} values, and {port.name} is {list(shape)}."
            )
            raise FindingsError(config.place(*at, "sizes").finding(fact, code="value-invalid"))
    return DataEntry(config, at, spec, twin, recorded, others, pins)
