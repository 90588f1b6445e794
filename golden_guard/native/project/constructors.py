"""Finds code that runs before main() and uses the call's variables. No symbol leads to it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from pathlib import Path

from golden_guard.native.project import choosing
from golden_guard.native.project.database import Database
from golden_guard.native.project.probing import Prober, Unit
from golden_guard.native.project.source_text import SourceText, spelling

Place = tuple[Unit, Hashable]  # a section by its number, or a symbol by its name


class Constructors:
    def __init__(
        self,
        database: Database,
        chosen: Sequence[Unit],
        reached: Collection[Place],
        definers: Callable[[str], list[Unit]],
    ) -> None:
        """The first of `chosen` is the call."""
        self._database, self._chosen, self._definers = database, chosen, definers
        call = chosen[0]
        defined = call.object.defined if call.object else {}
        own = {section for name, (_, section) in defined.items() if not name.startswith("gg_")}
        self._state = {
            (unit, place)
            for unit, place in reached
            if unit.object and place in unit.object.variables and (unit is not call or place in own)
        }
        # A unit test that registers itself at the start refers to these, and sets nothing.
        self._called = {place for unit, place in reached if unit is call and isinstance(place, str)}

    def missing(self, prober: Prober, texts: Mapping[Path, SourceText]) -> Iterator[Unit]:
        """Yield the files that are not chosen, and whose constructors the firmware runs."""
        if not self._state:
            return
        names = {spelling(n) for u in self._chosen if u.object for n in u.object.defined}
        names = {name for name in names if not name.startswith("gg_")}
        own = {e.file for e in self._database.entries if e.file.is_relative_to(e.root)}
        others = sorted(own - {unit.file for unit in self._chosen})
        for file in (f for f in others if any(map(texts[f].refers_to, {"constructor", *names}))):
            setting = [
                unit
                for unit in prober.units([file])
                if (self._uses_state(unit) if unit.object else _says_so(texts[file], names))
            ]
            if linked := self._linked(setting):
                yield choosing.the_one(linked, "", self._database)

    def _uses_state(self, unit: Unit) -> bool:
        assert unit.object
        waiting: list[Place] = [(unit, section) for section in unit.object.at_start]
        seen = set(waiting)
        while waiting:
            found = set(self._next(*waiting.pop())) - seen
            if found & self._state:
                return True
            seen |= found
            waiting += found
        return False

    def _next(self, unit: Unit, place: Hashable) -> Iterator[Place]:
        assert unit.object
        if isinstance(place, str):
            is_here = place in unit.object.defined
            for owner in [unit] if is_here else self._definers(place):
                if owner.object:
                    section = owner.object.defined[place][1]
                    if place not in self._called or section not in owner.object.code:
                        yield owner, section
        elif isinstance(place, int):
            # A constant table of functions, such as a class's virtual ones, does not run them.
            followed = unit.object.code | unit.object.at_start | unit.object.variables
            if place in followed:
                yield from ((unit, each) for each in unit.object.references.get(place, ()))

    def _linked(self, units: list[Unit]) -> list[Unit]:
        """Return those of a file's units that the firmware links. Raise if there is no telling."""
        database = self._database
        parts = {n: database.targets[n].parts for n in choosing.programs(database, self._chosen)}
        if parts:
            units = [u for u in units if any(u.targets & each for each in parts.values())]
        elif database.own_targets:
            units = [unit for unit in units if unit.targets & database.own_targets]
        if not units:
            return []
        targets = {target for unit in units for target in unit.targets}
        fact = f"{choosing.described(units[0])} has a constructor that uses the call's variables"
        for name in (name for name, each in parts.items() if not each & targets):
            raise choosing.ambiguous(f"{fact}, but {name} lacks it.")
        if parts:
            is_sure = any(database.targets[n].kind in choosing.ALWAYS_LINKED for n in targets)
        else:
            is_sure = not database.targets and any(targets & u.targets for u in self._chosen)
        if not is_sure:
            hint = (
                "If the firmware has it, list that file in `c.sources`. Else set `c.build.target`."
            )
            raise choosing.ambiguous(f"{fact}, and a linker may or may not take it.", hint)
        return units


def _says_so(text: SourceText, names: Collection[str]) -> bool:
    """A file that does not compile is taken at its word, so that it is never passed over."""
    return text.refers_to("constructor") and any(map(text.refers_to, names))
