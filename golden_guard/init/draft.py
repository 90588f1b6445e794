"""A config being drafted. Each step of `init` fills in what it can infer, and marks the rest."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from golden_guard.init.survey import DraftBuild
from golden_guard.support.frozen import frozen


@dataclass
class Entry:
    """One input or output: its keys as they will be written, and a comment for some."""

    name: str
    keys: dict[str, Any]
    comments: dict[str, str] = field(default_factory=dict)

    @property
    def shape(self) -> list[Any]:
        return list(self.keys.get("shape", ()))

    def state(self, key: str, value: Any, comment: str = "") -> None:
        self.keys[key] = value
        self.comments[key] = comment


@dataclass
class SceneSet:
    name: str
    input: str
    skip: dict[str, str] = field(default_factory=dict)


@frozen
class Contract:
    source: str
    mirrors: dict[str, str] = field(default_factory=dict)


@dataclass
class Draft:
    reference: str
    build: DraftBuild
    inputs: list[Entry] = field(default_factory=list)
    outputs: list[Entry] = field(default_factory=list)
    sizes: dict[str, int] = field(default_factory=dict)
    values: dict[str, list[int]] = field(default_factory=dict)  # further lengths, by size
    most_samples: int = 0  # that the C has room for, as far as running it shows
    reference_call: list[str] = field(default_factory=list)  # none if the name will do
    toolchains: dict[str, str] = field(default_factory=dict)  # each compiler, by name
    call: list[str] = field(default_factory=list)
    sets: list[SceneSet] = field(default_factory=list)
    scene_file: str | None = None
    other_scenes: list[str] = field(default_factory=list)  # files that the project has
    contract: Contract | None = None
    vectors: dict[str, str] = field(default_factory=dict)  # where the usual names are taken
    stateful: bool = False
    notes: list[str] = field(default_factory=list)
