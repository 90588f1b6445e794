"""A template makes its scene at each size."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from golden_guard.config.validation import MAX_SENTENCE
from golden_guard.model.criteria import DEFAULT_CRITERIA, Criteria
from golden_guard.model.interface import Interface, Lengths
from golden_guard.model.scene import InputArrays, Scene
from golden_guard.scenes.input_source import InputSource
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Place

MAX_NAME = 100


@dataclass(frozen=True)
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
        inputs = self.build(sizes)
        about = self.name + suffix, self.catches, self.place
        return Scene(*about, sizes, inputs, self.refuses, self.computed, self.criteria)


@dataclass(frozen=True)
class SceneContext:
    """What every scene of a twin is made for."""

    interface: Interface
    defaults: Mapping[str, InputSource]

    def defaults_for(self, given: Collection[str], place: Place) -> dict[str, InputSource]:
        """Recipes for the inputs that a scene leaves out."""
        names = [port.name for port in self.interface.inputs]
        if unknown := [name for name in given if name not in names]:
            facts = (f'there is no input "{name}".{words.suggest(name, names)}' for name in unknown)
            raise FindingsError(*map(place.finding, facts))
        left_out = [name for name in names if name not in given]
        if lacking := [name for name in left_out if name not in self.defaults]:
            hint = "Give it in the scene, or give the input a `default` in the config."
            raise FindingsError(
                place.finding(f"this scene leaves out {words.listed(lacking)}.", hint)
            )
        return {name: self.defaults[name] for name in left_out}

    def pins(self, recipes: Mapping[str, InputSource], known: Lengths) -> Lengths:
        for port in self.interface.inputs:
            if port.name in recipes:
                known = recipes[port.name].pins(port, known)
        return known

    def build(
        self, recipes: Mapping[str, InputSource], sizes: Lengths, in_range: bool
    ) -> InputArrays:
        ports = (port for port in self.interface.inputs if port.name in recipes)
        return {port.name: recipes[port.name].build(port, sizes, in_range) for port in ports}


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
