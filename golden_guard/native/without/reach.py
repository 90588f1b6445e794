"""Follows names from the call to all that it may need, across the units of a build.

Every declaration of a used name is kept, so no overload, override or initial value is lost. A
function is used wherever it is named, so pointers and tables reach it too.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from golden_guard.native.without import declarations
from golden_guard.native.without.declarations import Declaration
from golden_guard.native.without.preprocessed import Preprocessed
from golden_guard.support.groups import grouped

_RETURNS_NO_ITERATOR = ("void", "bool", "_Bool", "int")


class Unit:
    def __init__(self, source: Preprocessed, *, is_cxx: bool) -> None:
        self.source, self.is_cxx = source, is_cxx
        self.declarations = declarations.split(source.tokens)
        self.statics = {name for d in self.declarations if d.is_static for name in d.names}
        self.tags = {tag for each in self.declarations for tag in each.tags}
        pairs = ((name, each) for each in self.declarations for name in each.names | each.tags)
        by_name = grouped(pairs, lambda pair: pair[0])
        self.by_name = {name: [each for _, each in named] for name, named in by_name.items()}

    @cached_property
    def namespaces(self) -> set[str]:
        words = [token.text for token in self.source.tokens]
        starts = (n for n, word in enumerate(words) if word == "namespace")
        opened = (words[n + 1 : n + 4] for n in starts if not n or words[n - 1] != "using")
        return {"std", *(word for names in opened for word in names)}


class Reach:
    """What some declarations need. `linked` are names that other units are known to use."""

    def __init__(
        self, units: Sequence[Unit], roots: Iterable[Declaration], linked: Collection[str] = ()
    ) -> None:
        self.units, self.linked = units, set(linked)
        self.kept: set[Declaration] = set()
        self.used: dict[Unit, set[str]] = {unit: set() for unit in units}
        found = self.roots = set(roots)
        while True:
            for unit in units:
                for declaration in found.intersection(unit.declarations):
                    self._keep(declaration, unit)
            found = {d for unit in units for d in self.left_out(unit) if self._is_needed(d, unit)}
            if not found:
                return

    def left_out(self, unit: Unit) -> list[Declaration]:
        return [each for each in unit.declarations if each not in self.kept]

    def kept_in(self, unit: Unit) -> list[Declaration]:
        return [each for each in unit.declarations if each in self.kept]

    def _keep(self, declaration: Declaration, unit: Unit) -> None:
        self.kept.add(declaration)
        names = declaration.uses.places.keys()
        members = {f".{name}" for name in declaration.uses.members}
        self.used[unit] |= names | members
        self.linked |= (names - unit.statics) | members

    def _is_needed(self, it: Declaration, unit: Unit) -> bool:
        used, outline = self.used[unit], it.outline
        if it.parent:
            is_called = any(name in used or f".{name}" in used for name in it.names)
            return it.parent in self.kept and (is_called or _is_called_unnamed(it, it.parent))
        if it.owner in unit.tags:
            is_called = any({name, f".{name}"} & self.linked for name in it.names)
            return it.owner in self.linked and (is_called or "operator" in outline)
        if outline[:2] == ["using", "namespace"]:
            return outline[2] in unit.namespaces
        if "operator" in outline:
            signature = set(it.words[: [*it.words, "{"].index("{")])
            types = signature & unit.by_name.keys()
            return not types or not types.isdisjoint(self.linked | used)
        if it.names & {"static_assert", "_Static_assert"}:
            asked = it.uses.places.keys() - it.names - {"sizeof"}
            return bool(asked) and asked <= used
        return not used.isdisjoint(it.names | it.tags) or (
            it.is_linked and not self.linked.isdisjoint(it.names)
        )


def _is_called_unnamed(method: Declaration, parent: Declaration) -> bool:
    """Return whether the compiler may call this method where no code names it."""
    if method.names & {"begin", "end"} and set(method.head).isdisjoint(_RETURNS_NO_ITERATOR):
        return True
    return bool({"virtual", "override", "operator"} & set(method.outline)) or bool(
        method.names & parent.tags
    )


def entry_points(unit: Unit) -> list[Declaration]:
    """Return what golden-guard wrote into this unit, such as the call."""
    return [
        each
        for each in unit.declarations
        if any(name.startswith("gg_") and "users_main" not in name for name in each.names)
    ]
