"""A ready-made library must not be older than the project's own sources for it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from golden_guard.config.c_side import CSide
from golden_guard.config.layout import Layout
from golden_guard.native.build import command_lines
from golden_guard.support import words
from golden_guard.support.errors import Problems
from golden_guard.support.files import display_path, join_path
from golden_guard.support.findings import Kind

_SEARCHED = (".a", ".so", ".dylib", ".dll")  # for -l
_SUFFIXES = (*_SEARCHED, ".o", ".obj", ".lib")


def refuse_stale(c: CSide, layout: Layout) -> set[Path]:
    """Return the files that the libraries are made from, if no library is older than its own."""
    problems, made_from = Problems(), set[Path]()
    for library in dict.fromkeys(filter(os.path.isfile, _libraries(c))):
        # Most twins have no library, and this takes a while to import.
        from golden_guard.native.project import library_sources

        inputs = library_sources.made_into(library, c, layout.root)
        made_from |= inputs
        if newer := library_sources.changed_since(library, inputs):
            names = words.listed(map(display_path, newer), most=3)
            fact = f"{display_path(library)} is older than {names}, so it is not today's code."
            hint = "Build it again. With `c.build` in its place, golden-guard compiles the sources."
            place = layout.config.place("c", "libs" if c.spec.libs else "flags")
            problems.add(place.finding(fact, hint, Kind.COULD_NOT_CHECK, code="library-stale"))
    problems.raise_if_any()
    return made_from


def _libraries(c: CSide) -> Iterator[Path]:
    given = [*c.spec.flags, *map(command_lines.library, c.spec.libs)]
    pairs = zip(given, [*given[1:], ""], strict=False)
    folders = [word[2:] or following for word, following in pairs if word.startswith("-L")]
    for word in given:
        if word.startswith("-l"):
            names = [word[3:]] if word[2:3] == ":" else [f"lib{word[2:]}{s}" for s in _SEARCHED]
            # The linker looks no further than the first folder that has it.
            places = ([join_path(c.folder / folder, name) for name in names] for folder in folders)
            yield from next((paths for paths in places if any(map(os.path.isfile, paths))), ())
        elif word.endswith(_SUFFIXES):
            yield join_path(c.folder, word)
