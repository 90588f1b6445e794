"""The built-in sets of scenes, fitted to the input that they drive."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from golden_guard.config.schema import BUILTIN_SCENES, BuiltinSpec
from golden_guard.model.dtypes import InvalidValueError
from golden_guard.scenes.input_source import InputSource
from golden_guard.scenes.span import Span
from golden_guard.scenes.templates import SceneContext, Template
from golden_guard.scenes.timeline import Timeline
from golden_guard.scenes.yaml_scenes import OverrideSpec, SceneEntry
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.yaml_document import read_yaml

MOST_CHANNELS = 32  # that get a scene each: the first ones, and the last


class BuiltinSet:
    def __init__(self, spec: BuiltinSpec, entry: SceneEntry, twin: SceneContext) -> None:
        """`entry` is where the config lists the set."""
        self._spec, self._config, self._at, self._twin = spec, entry.document, entry.at, twin
        self._set = read_yaml(BUILTIN_SCENES / f"{spec.builtin}.yaml")
        ports = {port.name: port for port in twin.interface.inputs}
        name = next(iter(ports)) if spec.input is None else spec.input
        twin.require_known([name], self._config.place(*self._at))
        self.port = ports[name]
        full_scale = self._set.get("full_scale")  # only a set that fits itself has one
        self._span = Span.of(self.port, full_scale) if full_scale else None
        longer = (axis for axis, length in enumerate(self.port.shape) if length != 1)
        axis = next(longer, 0) if spec.axis is None else spec.axis
        self._timeline = Timeline(axis, flat=bool(full_scale))
        self._levels = self._span.levels() if self._span else {}
        constants = {**self._levels, **(entry.context.constants or {})}
        self._context = replace(entry.context, constants=constants)

    def templates(self, prefix: str) -> list[Template]:
        problems, templates = Problems(), []
        scenes = self._scenes()
        for key, named in (("skip", self._spec.skip), ("override", self._spec.override)):
            for name in named:
                place = self._config.place(*self._at, key, name)
                if name not in scenes:
                    fact = f"builtin:{self._spec.builtin} has no such scene."
                    fact += words.suggest(name, scenes)
                    problems.add(place.finding(fact, code="scene-unknown"))
                elif key == "override" and name in self._spec.skip:
                    fact = "this scene is skipped. Keep one of the two."
                    problems.add(place.finding(fact, code="override-skipped"))
        for name in (name for name in scenes if name not in self._spec.skip):
            with problems.collect():
                templates.append(self._template(prefix, name, *scenes[name]))
            if problems and not self._span:
                break  # one reason why it does not suit is enough
        problems.raise_if_any()
        return templates

    def _scenes(self) -> dict[str, tuple[int, int]]:
        """Return, by name, each scene's number in the set and the channel that it is about."""
        with self._reported_as_unsuited():
            if self._set.get("needs_missing") and self.port.missing is None:
                raise InvalidValueError("it declares no `missing` value.")
            seen = self._timeline.seen(self.port.shape_at(self._twin.interface.typical))
        width = seen[1] if self._span else 1
        channels = [*range(min(width, MOST_CHANNELS) - 1), width - 1]
        return {
            scene["name"].format(channel=channel): (number, channel)
            for number, scene in enumerate(self._set.get("scenes"))
            for channel in (channels if "{channel}" in scene["name"] else [0])
        }

    def _template(self, prefix: str, name: str, number: int, channel: int) -> Template:
        context = replace(self._context, constants={**self._levels, "channel": channel})
        with self._reported_as_unsuited(name):
            read = InputSource.read(self._set, ("scenes", number, "input"), context, self.port)
        sources = {self.port.name: replace(read, timeline=self._timeline, span=self._span)}
        is_written = name in self._spec.override
        at = (*self._at, "override", name) if is_written else self._at
        entry, spec = SceneEntry(self._config, at, self._context), OverrideSpec.model_construct()
        if is_written:
            spec, written = entry.read(OverrideSpec, self._twin)
            sources |= written
        catches = spec.catches or self._set.get("scenes", number, "catches")
        template = entry.template(f"{prefix}/{name}", catches, spec, sources, self._twin)
        if not self._span:
            with self._reported_as_unsuited(name):
                template.build({**self._twin.interface.typical, **template.pins})
        return replace(template, optional=bool(self._span) and not is_written)

    @contextmanager
    def _reported_as_unsuited(self, scene: str = "") -> Iterator[None]:
        """Report a fault that lies in the set's own file at the config's line that lists it."""
        try:
            yield
        except (FindingsError, InvalidValueError) as error:
            own_file = self._set.place().file
            if isinstance(error, FindingsError) and error.findings[0].file != own_file:
                raise
            why = f"in {scene}, {str(error.args[0]).partition(': ')[2]}" if scene else error
            fact = f"builtin:{self._spec.builtin} does not suit {self.port.name}: {why}"
            place, hint = self._config.place(*self._at), words.see("scenes")
            raise FindingsError(place.finding(fact, hint, code="builtin-unsuited")) from None
