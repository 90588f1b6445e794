"""A compile_commands.json, and what is known of the targets that its files belong to."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from golden_guard.csource.c_text import CXX_SUFFIXES
from golden_guard.native.project import flags
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Kind, Place

NAME = "compile_commands.json"
SOURCE_SUFFIXES = (".c", ".s", ".S", *CXX_SUFFIXES)

# How CMake, Meson and PlatformIO name the folder of a target's objects.
_TARGET = re.compile(r"CMakeFiles/([^/]+)\.dir/|([^/]+)\.p/|\.pio/build/([^/]+)/")


@dataclass(frozen=True, eq=False)
class Entry:
    """One file as one target compiles it. Most are never needed, so the command is read late."""

    file: Path
    directory: Path
    root: Path
    record: Mapping[str, Any]

    @cached_property
    def command(self) -> flags.Command:
        try:
            words = self.record.get("arguments") or shlex.split(self.record["command"])
            return flags.parse(words, self.directory, self.root)
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            fact = f"the build's command for this file cannot be read: {error}."
            raise _unreadable(self.file, fact) from None

    @cached_property
    def target(self) -> str:
        spelled = self.record.get("output") or self.record.get("command") or self.command.output
        if match := _TARGET.search(str(spelled).rpartition(" -o ")[2]):
            return next(filter(None, match.groups()))
        output = PurePosixPath(self.record.get("output") or self.command.output)
        return str(output.parent) if output.parent.name else output.name


@dataclass(frozen=True)
class Target:
    kind: str  # in CMake's words, such as EXECUTABLE
    parts: frozenset[str]  # the target, and all that are linked into it
    link: tuple[str, ...] = ()


@dataclass(frozen=True)
class Database:
    entries: tuple[Entry, ...]
    build_files: tuple[Path, ...] = ()
    targets: Mapping[str, Target] = field(default_factory=dict)  # only CMake tells of them
    folder: Path | None = None  # where golden-guard configured the project
    generate: Callable[[Iterable[Entry]], None] = lambda _: None  # makes what these files need
    # What another tool generates from what, where golden-guard cannot have it made.
    recipes: Mapping[Path, Sequence[Path]] = field(default_factory=dict)
    own_targets: frozenset[str] = frozenset()  # c.build.target, and what is linked into it

    def programs_with(self, entry: Entry) -> dict[str, Target]:
        found = self.targets.items()
        return {name: t for name, t in found if t.kind == "EXECUTABLE" and entry.target in t.parts}


def entries(path: Path, root: Path) -> tuple[Entry, ...]:
    try:
        found = []
        for record in json.loads(path.read_bytes()):
            directory = path.parent / record["directory"]
            file = flags.located(record["file"], directory, root)
            if file.name.endswith(SOURCE_SUFFIXES) and not file.name.startswith("cmake_pch."):
                found.append(Entry(file, directory, root, record))
    except (OSError, ValueError, TypeError, KeyError, RecursionError) as error:
        raise _unreadable(path, f"this is no compilation database ({error}).") from None
    return tuple(found)


def _unreadable(path: Path, fact: str) -> FindingsError:
    place, hint = Place(display_path(path)), "Let the build write its commands again."
    return FindingsError(place.finding(fact, hint, Kind.COULD_NOT_CHECK, code="database-invalid"))
