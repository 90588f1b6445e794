"""One input as written in YAML: a number, a literal list, or a generator or file and its edits."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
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
from golden_guard.model.dtypes import Array, InvalidValueError, fit
from golden_guard.model.interface import MAX_ARRAY_VALUES, Input, Lengths
from golden_guard.scenes import generators
from golden_guard.scenes.index import parse_index
from golden_guard.scenes.recordings.recording import Recording
from golden_guard.scenes.recordings.spec import RecordingSpec
from golden_guard.scenes.span import Span
from golden_guard.scenes.timeline import Timeline
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding
from golden_guard.support.yaml_document import Document, Location

_GENERATORS = ("constant", "alternate", "ramp", "sine", "chirp", "noise", "walk", "file")


class OutOfReach(FindingsError):
    """An edit that lies outside the array. In a sweep, the scene just has no such size."""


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

    def values(self, shape: tuple[int, ...]) -> Array:
        if self.constant is not None:
            return generators.constant(self.constant, shape)
        if self.alternate is not None:
            return generators.alternate(self.alternate, shape)
        with np.errstate(all="ignore"):
            return np.broadcast_to(getattr(self, self.chosen[0]).values(shape), shape)


@dataclass(frozen=True)
class InputSource:
    document: Document
    at: Location
    spec: Any  # Generated, or the numbers themselves
    constants: Constants
    recording: Recording | None = None
    timeline: Timeline = Timeline()  # noqa: RUF009
    span: Span | None = None  # to which a built-in scene is confined

    @classmethod
    def read(
        cls, document: Document, at: Location, scope: ValidationContext, port: Input | None
    ) -> InputSource:
        """With no port, because the input is not known, it is only checked."""
        missing = port.missing if port else 0  # the word stands for the input's sentinel
        if scope.constants is not None and missing is not None:
            scope = replace(scope, constants={**scope.constants, "missing": missing})
        kind: Any = Generated if isinstance(document.get(*at), dict) else Numbers
        recipe = cls(
            document, at, spec := validate(kind, document, at, scope), scope.constants or {}
        )
        if not (port and isinstance(spec, Generated)):
            return recipe
        with recipe._blame("axis"):
            (timeline := Timeline(spec.axis)).require_within(len(port.shape))
        with recipe._blame("file"):
            recording = Recording.open(spec, port.dtype, scope) if spec.file else None
        return replace(recipe, recording=recording, timeline=timeline)

    def pins(self, port: Input, known: Lengths) -> dict[str, int]:
        """`known`, and the sizes that a literal list or a recording fixes."""
        if self.recording:
            return self._pins_of(self.recording, port, known)
        if not isinstance(self.spec, list):
            return dict(known)
        shape = np.array(self.spec, dtype=object).shape
        if shape == (0,):  # [] has no rows to show the other axes
            shape += port.shape_at({**dict.fromkeys(map(str, port.shape), 0), **known})[1:]
        per_channel = len(port.shape) > 1 and shape == port.shape[1:]
        with self._blame(hint="For a value a channel, write {constant: [...]}." * per_channel):
            return port.lengths_from(shape, known)

    def build(self, port: Input, sizes: Lengths, in_range: bool) -> Array:
        shape = port.shape_at(sizes)
        with self._blame():
            if math.prod(shape) > MAX_ARRAY_VALUES:
                raise InvalidValueError(
                    f"{list(shape)} is past the limit of {MAX_ARRAY_VALUES:,} values."
                )
            if isinstance(self.spec, Generated):
                values = self.timeline.restored(self._generate(port, sizes, in_range), shape)
            else:
                literal = fit(self.spec, port.dtype, rounding=False)
                values = literal.reshape(shape) if literal.ndim else np.full(shape, literal)
            if in_range:
                port.require_in_range(values)
        return values

    def _pins_of(self, recording: Recording, port: Input, known: Lengths) -> dict[str, int]:
        axes, lengths = list(port.shape), dict(known)
        time = axes.pop(self.timeline.axis) if axes else 1
        if isinstance(time, str) and time not in lengths:
            with self._blame("file"):
                lengths[time] = recording.length()
        found = zip(axes, recording.source.row_shape, strict=False)
        return {**{axis: length for axis, length in found if isinstance(axis, str)}, **lengths}

    def _generate(self, port: Input, sizes: Lengths, in_range: bool) -> Array:
        spec: Generated = self.spec
        shape = self.timeline.seen(port.shape_at(sizes))
        with self._blame(spec.chosen[0]):
            if self.recording:
                values = self.recording.values(port, shape, in_range)
            elif self.span:
                values = self.span.confined(spec.values(shape))
            else:
                values = fit(spec.values(shape), port.dtype, rounding=True)
        names = {**self.constants, **sizes, "middle": shape[0] // 2 if shape else 0}
        for number, edit in enumerate(spec.edits):
            with self._blame("set", number, "at"):
                index = parse_index(edit.at, names)
            try:
                selected = np.shape(values[index])
            except (IndexError, OverflowError, ValueError):
                selected = (0,)
            if 0 in selected:
                fact = f'"{edit.at}" selects nothing in an array of shape {list(shape)}.'
                raise OutOfReach(self._finding(("set", number, "at"), fact))
            with self._blame("set", number, "to"):
                new = self._edited(number, port)
            try:
                values[index] = new
            except (TypeError, ValueError):
                fact = f'"{edit.at}" selects the shape {list(selected)}, not {list(new.shape)}.'
                raise OutOfReach(self._finding(("set", number, "to"), fact)) from None
        return values

    def _edited(self, number: int, port: Input) -> Array:
        to = self.spec.edits[number].to
        if self.span and self.document.get(*self.at, "set", number, "to") != "missing":
            return self.span.confined(np.array([to])).reshape(())
        return fit(to, port.dtype, rounding=False)

    def _finding(self, below: Location, fact: str, hint: str = "") -> Finding:
        return self.document.place(*self.at, *below).finding(fact, hint)

    @contextmanager
    def _blame(self, *below: str | int, hint: str = "") -> Iterator[None]:
        try:
            yield
        except InvalidValueError as invalid:
            raise FindingsError(self._finding(below, str(invalid), hint)) from None
