"""A mutant, and the place in the code at which it can be switched on."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from golden_guard.analysis.mutation.source import SourceFile


class Swap(NamedTuple):
    """A node, and the text to put in its place."""

    node: Node
    text: str


class Form(Enum):
    """The kind of a site. It is switched whole, so that no mutant changes the original's type."""

    STATEMENT = auto()
    TEST = auto()
    EFFECT = auto()  # an expression whose value is not used
    VALUE = auto()  # what a variable starts with


@dataclass(frozen=True, eq=False)
class MutatedFunction:
    name: str
    source: SourceFile
    start: int  # of its body
    end: int
    is_constexpr: bool  # so it can hold no switch
    loops: list[tuple[int, int]] = field(default_factory=list)  # their bodies
    sites: list[Site] = field(default_factory=list)  # the first is the whole body


@dataclass(frozen=True, eq=False)
class Site:
    number: int
    form: Form
    start: int
    end: int
    variable: str = ""
    mutants: list[Mutant] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Mutant:
    number: int
    source: SourceFile
    start: int
    end: int
    text: str
    change: str  # as reports print it, and as a waiver names it
    function: MutatedFunction | None = None
    site: Site | None = None

    @property
    def line(self) -> int:
        return self.source.line_at(self.start)

    @property
    def line_text(self) -> str:
        return self.source.line_text(self.start)

    @property
    def whole_file(self) -> bytes:
        raw = self.source.raw
        return f"{raw[: self.start]} {self.text} {raw[self.end :]}".encode("latin-1")
