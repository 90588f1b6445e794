"""Which of several definitions the firmware links. Where that cannot be told, the user is asked."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path

from golden_guard.native.project import source_text
from golden_guard.native.project.database import Database
from golden_guard.native.project.probing import Unit
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind

ALWAYS_LINKED = ("EXECUTABLE", "OBJECT_LIBRARY")
NAME_THE_TARGET = "Name the firmware's program or library in `c.build.target`."


def homes(database: Database, chosen: Collection[Unit]) -> list[str]:
    """Return the targets that hold all these units."""
    built = [unit.targets for unit in chosen if unit.entries]
    return [n for n, t in database.targets.items() if all(t.parts & targets for targets in built)]


def programs(database: Database, chosen: Collection[Unit]) -> list[str]:
    return [n for n in homes(database, chosen) if database.targets[n].kind == "EXECUTABLE"]


def linkable(units: Sequence[Unit], database: Database, chosen: Collection[Unit]) -> list[Unit]:
    """Return the units that share a target with the chosen ones, or all if none does."""
    parts = {part for name in homes(database, chosen) for part in database.targets[name].parts}
    return [unit for unit in units if unit.targets & parts] or list(units)


def the_one(units: Sequence[Unit], symbol: str, database: Database) -> Unit:
    first, *others = [u for u in units if u.targets & database.own_targets] or units
    if not others:
        return first
    if all(unit.file == first.file for unit in others):
        name, targets = display_path(first.file), {min(unit.targets) for unit in (first, *others)}
        if len(targets - {""}) <= len(others):
            fact = f"{name} is compiled in {len(others) + 1} ways, which no target tells apart."
            raise ambiguous(fact, "Write the database from a build of the firmware alone.")
        raise ambiguous(f"{name} is compiled differently for {words.listed(sorted(targets))}.")
    files = words.listed(map(described, (first, *others)))
    hint = "Name the firmware's target in `c.build.target`, or list its file in `c.sources`."
    raise ambiguous(f"{source_text.spelling(symbol)} is defined in {files}.", hint)


def surely_overrides(
    strong: Unit, weak: Unit, symbol: str, database: Database, chosen: Collection[Unit]
) -> bool:
    """A linker takes a file from a static library only if it needs something else of that file."""
    if not database.targets:
        return bool(strong.targets & weak.targets)
    for name in programs(database, [*chosen, weak]):
        if not database.targets[name].parts & strong.targets:
            name_in_c = source_text.spelling(symbol)
            raise ambiguous(
                f"{described(strong)} overrides the weak {name_in_c}, but not in {name}."
            )
    return any(database.targets[name].kind in ALWAYS_LINKED for name in strong.targets)


def doubtful_override(strong: Unit, weak: Unit, symbol: str) -> FindingsError:
    return ambiguous(
        f"{source_text.spelling(symbol)} is weak in {display_path(weak.file)}, and a linker may or"
        f" may not take the one in {described(strong)}.",
        "If the firmware's map file shows that it does, list that file in `c.sources`.",
    )


def described(unit: Unit) -> str:
    return named(unit.file, min(unit.targets, default=""))


def named(file: Path, target: str) -> str:
    return display_path(file) + (f" (target {target})" if target else "")


def ambiguous(fact: str, hint: str = NAME_THE_TARGET) -> FindingsError:
    return FindingsError(Finding(Kind.CONFIG, f"c.build: {fact}", hint, code="build-ambiguous"))
