"""A template makes its scene at each size."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import field
from pathlib import Path

from golden_guard.config.validation import MAX_SENTENCE
from golden_guard.model.interface import Interface, Lengths
from golden_guard.model.scene import DEFAULT_CRITERIA, Criteria, InputArrays, Scene
from golden_guard.scenes.input_source import InputSource
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.findings import Place
from golden_guard.support.frozen import frozen
from golden_guard.support.yaml_document import Document, Location

MAX_NAME = 100


@frozen
class Template:
    name: str
    catches: str
    place: Place
    pins: Lengths
    build: Callable[[Lengths], InputArrays]
    refuses: bool = False
    computed: bool = False
    criteria: Criteria = DEFAULT_CRITERIA
    optional: bool = False  # it is left out where the input is too short for it

    def at(self, sizes: Lengths, suffix: str = "") -> Scene:
        return Scene(
            name=self.name + suffix,
            catches=self.catches,
            place=self.place,
            sizes=sizes,
            inputs=self.build(sizes),
            refuses=self.refuses,
            computed=self.computed,
            criteria=self.criteria,
        )


@frozen
class SceneContext:
    """The interface and the default inputs that all scenes of a twin share."""

    interface: Interface
    defaults: Mapping[str, InputSource]
    generated: frozenset[Path] = frozenset()  # by `update`, and so never a recording
    globs: set[str] = field(default_factory=set)  # that the scenes have used
    notes: list[str] = field(default_factory=list)  # of what the scenes have left out

    def require_known(self, given: Collection[str], place: Place) -> None:
        names = [port.name for port in self.interface.inputs]
        if unknown := [name for name in given if name not in names]:
            facts = (f'there is no input "{name}".{words.suggest(name, names)}' for name in unknown)
            raise FindingsError(*(place.finding(fact, code="input-unknown") for fact in facts))

    def require_sizes(self, given: Collection[str], document: Document, at: Location) -> None:
        problems, known = Problems(), self.interface.typical
        for size in (size for size in given if size not in known):
            fact = f"this is not declared under sizes.{words.suggest(size, known)}"
            problems.add(document.place(*at, "sizes", size).finding(fact, code="size-unknown"))
        problems.raise_if_any()

    def defaults_for(self, given: Collection[str], place: Place) -> dict[str, InputSource]:
        """Return the sources of the inputs that a scene leaves out."""
        self.require_known(given, place)
        left_out = [port.name for port in self.interface.inputs if port.name not in given]
        if lacking := [name for name in left_out if name not in self.defaults]:
            fact = f"this scene leaves out {words.listed(lacking)}."
            hint = "Give it in the scene, or give the input a `default` in the config."
            raise FindingsError(place.finding(fact, hint, code="input-missing"))
        return {name: self.defaults[name] for name in left_out}

    def pins(self, sources: Mapping[str, InputSource], known: Lengths) -> Lengths:
        for port in self.interface.inputs:
            if port.name in sources:
                known = sources[port.name].pins(port, known)
        return known

    def build(
        self, sources: Mapping[str, InputSource], sizes: Lengths, in_range: bool
    ) -> InputArrays:
        ports = (port for port in self.interface.inputs if port.name in sources)
        return {port.name: sources[port.name].build(port, sizes, in_range) for port in ports}


def checked_name(name: str) -> str:
    if not name or not name.isprintable() or name != name.strip() or len(name) > MAX_NAME:
        raise ValueError(f"a scene's name is one line of 1 to {MAX_NAME} printable characters.")
    return name


def checked_catches(text: str) -> str:
    text = words.one_line(text)
    if not text:
        raise ValueError("say which mistake this scene catches.")
    if len(text) > MAX_SENTENCE:
        raise ValueError(f"say what this scene catches in at most {MAX_SENTENCE:,} characters.")
    return text
