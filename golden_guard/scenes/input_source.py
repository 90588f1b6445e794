"""One input as written in YAML: a number, a literal list, or a generator or file and its edits."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, PlainValidator, model_validator

from golden_guard.config.contract import Constants
from golden_guard.config.validation import (
    Model,
    Numbers,
    ValidationContext,
    Whole,
    described,
    validate,
)
from golden_guard.model import lowering
from golden_guard.model.dtypes import Array, InvalidValueError, fit
from golden_guard.model.interface import MAX_ARRAY_VALUES, Input, Lengths
from golden_guard.scenes import generators
from golden_guard.scenes.edits import MisplacedEditError, apply_edit, parse_index
from golden_guard.scenes.recordings import globs
from golden_guard.scenes.recordings.recording import Recording, prefixed_with
from golden_guard.scenes.recordings.spec import RecordingSpec
from golden_guard.scenes.span import Span
from golden_guard.scenes.timeline import Timeline
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import join_path
from golden_guard.support.frozen import frozen
from golden_guard.support.yaml_document import Document, Location

_GENERATORS = ("constant", "alternate", "ramp", "sine", "chirp", "noise", "walk", "file")


class EditOutOfBoundsError(FindingsError):
    """An edit lies outside the array. In a sweep, the scene is just left out at that size."""


def _index_text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(str, value))}]"
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise ValueError(f'expected an index such as 5 or "10:20, :", found {described(value)}.')
    return str(value)


class EditSpec(Model):
    at: Annotated[str, PlainValidator(_index_text)]
    to: Numbers


class Generated(RecordingSpec):
    constant: Numbers = None
    alternate: Annotated[list[Numbers], Field(min_length=1)] | None = None
    ramp: generators.Ramp | None = None
    sine: generators.Sine | None = None
    chirp: generators.Chirp | None = None
    noise: generators.UniformNoise | None = None
    walk: generators.Walk | None = None
    edits: list[EditSpec] = Field([], alias="set")
    axis: Whole = 0

    @model_validator(mode="after")
    def _has_one_generator(self) -> Generated:
        if len(self.chosen) != 1:
            raise ValueError(f"give exactly one generator: {words.listed(_GENERATORS, 'or')}.")
        idle = sorted(self.model_fields_set & RecordingSpec.model_fields.keys())
        if idle and not self.file:
            raise ValueError(f'"{idle[0]}" goes with a file, not with {self.chosen[0]}.')
        return self

    @property
    def chosen(self) -> list[str]:
        return [name for name in _GENERATORS if getattr(self, name) is not None]


@frozen
class InputSource:
    document: Document
    at: Location
    spec: Any  # Generated, or the numbers themselves
    constants: Constants
    recording: Recording | None = None
    timeline: Timeline = Timeline()
    span: Span | None = None  # to which a built-in scene is confined
    is_series: bool = False  # it stands for many scenes, which series.py makes

    @classmethod
    def read(
        cls,
        document: Document,
        at: Location,
        context: ValidationContext,
        port: Input | None,
        may_be_series: bool = False,
    ) -> InputSource:
        """Read the input at `at`. With no port, because the input is unknown, only check it."""
        missing = port.missing if port else 0  # the word stands for the input's sentinel
        if context.constants is not None and missing is not None:
            context = replace(context, constants={**context.constants, "missing": missing})
        context = replace(context, takes_booleans=port is None or port.is_bool)
        kind: Any = Generated if isinstance(document.get(*at), dict) else Numbers
        spec = validate(kind, document, at, context)
        source = cls(document, at, spec, context.constants or {})
        if not (port and isinstance(spec, Generated)):
            return source
        timeline = Timeline(spec.axis)
        with source._located("axis", code="axis-unknown"):
            timeline.require_within(len(port.shape))
        source = replace(source, timeline=timeline)
        if not spec.file:
            return source
        if spec.hop or globs.is_glob(context.folder, spec.file):
            if may_be_series:
                return replace(source, is_series=True)
            fact = "a glob or a `hop` makes many scenes, so it goes only in a file of scenes."
            raise FindingsError(document.place(*at, "file").finding(fact, code="value-invalid"))
        if spec.most:
            fact = "this goes with a glob or a `hop`. Without them there is one scene."
            raise FindingsError(document.place(*at, "most").finding(fact, code="key-unused"))
        return source.reading(join_path(context.folder, spec.file), port, context)

    @property
    def file(self) -> str | None:
        return self.spec.file if isinstance(self.spec, Generated) else None

    def windows(self, port: Input, sizes: Lengths, hop: int) -> int:
        """Return how many whole windows the recording has, and raise if it has none."""
        assert self.recording
        with self._located("file", code="recording-invalid"), prefixed_with(self.recording.path):
            return self.recording.windows(self.timeline.seen(port.shape_at(sizes)), hop)

    def advanced(self, rows: int) -> InputSource:
        """Return this source, with its recording's `start` so many rows later."""
        assert self.recording
        spec = self.spec.model_copy(update={"start": self.spec.start + rows})
        return replace(self, spec=spec, recording=replace(self.recording, spec=spec))

    def reading(self, path: Path, port: Input, context: ValidationContext) -> InputSource:
        with self._located("file", code="recording-invalid"):
            return replace(self, recording=Recording.for_scene(path, self.spec, port, context))

    def pins(self, port: Input, known: Lengths) -> dict[str, int]:
        """Return the `known` sizes, and those that a literal list or a recording fixes."""
        if self.recording:
            return self._pins_of(self.recording, port, known)
        if not isinstance(self.spec, list):
            return dict(known)
        shape = np.array(self.spec, dtype=object).shape
        if shape == (0,):  # [] has no rows to show the other axes
            shape += port.shape_at({**dict.fromkeys(map(str, port.shape), 0), **known})[1:]
        per_channel = len(port.shape) > 1 and shape == port.shape[1:]
        hint = "For a value a channel, write {constant: [...]}." if per_channel else ""
        with self._located(hint=hint, code="input-invalid"):
            return port.lengths_from(shape, known)

    def build(self, port: Input, sizes: Lengths, in_range: bool) -> Array:
        shape = port.shape_at(sizes)
        if math.prod(shape) > MAX_ARRAY_VALUES:
            fact = f"{list(shape)} is past the limit of {MAX_ARRAY_VALUES:,} values."
            raise FindingsError(self.document.place(*self.at).finding(fact, code="array-too-large"))
        with self._located(code="input-invalid"):
            if isinstance(self.spec, Generated):
                values = self.timeline.restored(self._generate(port, sizes, in_range), shape)
            else:
                values = generators.literal(self.spec, port.dtype, shape)
            if port.is_bool:  # even in a refusal, since the C could not be given another value
                lowering.require_booleans(values)
            if in_range:
                port.require_in_range(values)
        return values

    def _pins_of(self, recording: Recording, port: Input, known: Lengths) -> dict[str, int]:
        lengths = recording.pins(self.timeline.axis, known)
        time = port.shape[self.timeline.axis] if port.shape else 1
        if isinstance(time, str) and time not in lengths and not recording.is_windowed:
            with self._located("file", code="recording-invalid"), prefixed_with(recording.path):
                lengths[time] = recording.length()
        return lengths

    def _generate(self, port: Input, sizes: Lengths, in_range: bool) -> Array:
        spec: Generated = self.spec
        shape = self.timeline.seen(port.shape_at(sizes))
        (name,) = spec.chosen
        if self.recording:
            with self._located(name, code="recording-invalid"), prefixed_with(self.recording.path):
                values = self.recording.values(shape, in_range)
        else:
            rounded = partial(fit, dtype=port.dtype, rounding=True)
            convert = self.span.confined if self.span else rounded
            with self._located(name, code="input-invalid"):
                values = generators.evaluate(name, getattr(spec, name), shape, convert)
        names = {**self.constants, **sizes, "middle": shape[0] // 2 if shape else 0}
        for number, edit in enumerate(spec.edits):
            with self._located("set", number, "at", code="index-invalid"):
                index = parse_index(edit.at, names)
            with self._located("set", number, "to", code="input-invalid"):
                new = self._edited(number, port)
            try:
                apply_edit(values, index, new)
            except MisplacedEditError as error:
                place = self.document.place(*self.at, "set", number, error.key)
                finding = place.finding(f'"{edit.at}" {error}', code="edit-out-of-bounds")
                raise EditOutOfBoundsError(finding) from None
        return values

    def _edited(self, number: int, port: Input) -> Array:
        to = self.spec.edits[number].to
        if self.span and self.document.get(*self.at, "set", number, "to") != "missing":
            return self.span.confined(np.array([to])).reshape(())
        return fit(to, port.dtype, rounding=False)

    @contextmanager
    def _located(self, *below: str | int, code: str, hint: str = "") -> Iterator[None]:
        """Turn an invalid value into a finding at the key `below` this input."""
        try:
            yield
        except InvalidValueError as invalid:
            place = self.document.place(*self.at, *below)
            raise FindingsError(place.finding(str(invalid), hint, code=code)) from None
