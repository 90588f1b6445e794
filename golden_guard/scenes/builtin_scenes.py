"""The sets in scenes/, fitted to the input that they drive, less what the config skips."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from golden_guard.config.schema import BUILTIN_SCENES, BuiltinSpec
from golden_guard.config.validation import ValidationContext
from golden_guard.model.dtypes import InvalidValueError
from golden_guard.model.interface import Input
from golden_guard.scenes import yaml_scenes
from golden_guard.scenes.input_source import InputSource
from golden_guard.scenes.span import Span
from golden_guard.scenes.templates import SceneContext, Template
from golden_guard.scenes.timeline import Timeline
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.yaml_document import Document, Location, read_yaml

MOST_CHANNELS = 32  # that get a scene each: the first ones, and the last


class BuiltinSet:
    def __init__(
        self,
        spec: BuiltinSpec,
        config: Document,
        at: Location,
        scope: ValidationContext,
        stage: SceneContext,
    ) -> None:
        self._spec, self._config, self._at, self._stage = spec, config, at, stage
        self._set = read_yaml(BUILTIN_SCENES / f"{spec.builtin}.yaml")
        self.port = _driven(spec, config, at, stage)
        full_scale = self._set.get("full_scale")  # only a set that fits itself has one
        self._span = Span.of(self.port, full_scale) if full_scale else None
        longer = (axis for axis, length in enumerate(self.port.shape) if length != 1)
        self._timeline = Timeline(
            next(longer, 0) if spec.axis is None else spec.axis, flat=bool(full_scale)
        )
        self._levels = self._span.levels() if self._span else {}
        self._scope = replace(scope, constants={**self._levels, **(scope.constants or {})})

    def templates(self, prefix: str) -> list[Template]:
        problems, templates = Problems(), []
        scenes = self._scenes()
        for key, named in (("skip", self._spec.skip), ("override", self._spec.override)):
            for name in named:
                place = self._config.place(*self._at, key, name)
                if name not in scenes:
                    fact = f"builtin:{self._spec.builtin} has no such scene."
                    problems.add(place.finding(fact + words.suggest(name, scenes)))
                elif key == "override" and name in self._spec.skip:
                    problems.add(place.finding("this scene is skipped. Keep one of the two."))
        for name in (name for name in scenes if name not in self._spec.skip):
            with problems.collect():
                templates.append(
                    replace(self._template(name, *scenes[name]), name=f"{prefix}/{name}")
                )
            if problems and not self._span:
                break  # one reason why it does not suit is enough
        problems.raise_if_any()
        return templates

    def _scenes(self) -> dict[str, tuple[int, int]]:
        """By name: the scene's number in the set, and the channel that it is about."""
        with self._unsuited():
            if self._set.get("needs_missing") and self.port.missing is None:
                raise InvalidValueError("it declares no `missing` value.")
            seen = self._timeline.seen(self.port.shape_at(self._stage.interface.typical))
        width = seen[1] if self._span else 1
        channels = [*range(min(width, MOST_CHANNELS) - 1), width - 1]
        return {
            scene["name"].format(channel=channel): (number, channel)
            for number, scene in enumerate(self._set.get("scenes"))
            for channel in (channels if "{channel}" in scene["name"] else [0])
        }

    def _template(self, name: str, number: int, channel: int) -> Template:
        scope = replace(self._scope, constants={**self._levels, "channel": channel})
        with self._unsuited(name):
            read = InputSource.read(self._set, ("scenes", number, "input"), scope, self.port)
        recipe = replace(read, timeline=self._timeline, span=self._span)
        is_written = name in self._spec.override
        at = (*self._at, "override", name) if is_written else self._at
        given = self._set.get("scenes", number, "catches"), {self.port.name: recipe}
        template = yaml_scenes.overriding(
            self._config, at, is_written, self._scope, self._stage, *given
        )
        if not self._span:
            with self._unsuited(name):
                template.build({**self._stage.interface.typical, **template.pins})
        return replace(template, optional=bool(self._span) and not is_written)

    @contextmanager
    def _unsuited(self, scene: str = "") -> Iterator[None]:
        try:
            yield
        except (FindingsError, InvalidValueError) as error:
            if (
                isinstance(error, FindingsError)
                and error.findings[0].file != self._set.place().file
            ):
                raise
            why = f"in {scene}, {str(error.args[0]).partition(': ')[2]}" if scene else error
            fact = f"builtin:{self._spec.builtin} does not suit {self.port.name}: {why}"
            raise FindingsError(
                self._config.place(*self._at).finding(fact, words.see("scenes"))
            ) from None


def _driven(spec: BuiltinSpec, config: Document, at: Location, stage: SceneContext) -> Input:
    ports = {port.name: port for port in stage.interface.inputs}
    if spec.input is not None and spec.input not in ports:
        fact = f'there is no input "{spec.input}".{words.suggest(spec.input, ports)}'
        raise FindingsError(config.place(*at).finding(fact))
    return ports[spec.input or stage.interface.inputs[0].name]
