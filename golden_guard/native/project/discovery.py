"""Finds the build of a project that has no config yet, for `init`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from golden_guard.config import real_build
from golden_guard.config.c_settings import BuildSource
from golden_guard.native.project import cmake, database, reading
from golden_guard.native.project.database import Entry
from golden_guard.support import shell
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import relative

_PROJECT = re.compile(r"^\s*project\s*\(", re.IGNORECASE | re.MULTILINE)
_ESP_IDF = re.compile(r"IDF_PATH\}?/tools/cmake")
_ZEPHYR = re.compile(r"find_package\s*\(\s*Zephyr|ZEPHYR_BASE\}?/cmake")
_DATABASES = (".", "*", "build/*", ".pio/build/*")


def build_of(root: Path, file: Path, home: Path | None = None) -> dict[str, Any] | None:
    """Return the value of `c.build` that compiles this source or finds this header, if any does.

    Its paths start from `home`, the config's folder, which is `root` unless given.
    """
    home = home or root
    folders = [folder for folder in reversed(file.parents) if folder.is_relative_to(root)]
    for build in (*_cmake_projects(folders, home), *_databases(folders, home)):
        with suppress(FindingsError):
            if _entries(root, build, file, home):
                return build
    return None


def settings_of(
    root: Path, build: Mapping[str, Any], file: Path, home: Path | None = None
) -> tuple[list[Path], list[str]]:
    """Return a file's include folders, and its definitions as NAME or NAME=VALUE."""
    entries = _entries(root, build, file, home or root)
    flags = entries[0].command.flags if entries else ()
    macros = real_build.macros(flags).items()
    defines = [f"{name}={body}" for name, body in macros if body is not None]
    return real_build.folders(flags), defines


def _entries(root: Path, build: Mapping[str, Any], file: Path, home: Path) -> list[Entry]:
    found = reading.database_of(BuildSource(**build), home, root)
    if file.name.endswith(database.SOURCE_SUFFIXES):
        entries = [entry for entry in found.entries if entry.file == file]
    else:
        entries = [entry for entry in found.entries if _includes(entry, file)]
    found.generate(entries[:1])
    return entries


def _includes(entry: Entry, header: Path) -> bool:
    return entry.file.is_file() and header.name in _text(entry.file)


def _cmake_projects(folders: list[Path], home: Path) -> Iterator[dict[str, Any]]:
    """Yield the outermost first. A vendor's framework configures only with its own tools."""
    for folder in folders:
        text = _text(folder / cmake.LISTS)
        if _ESP_IDF.search(text) or _ZEPHYR.search(text) or (folder / "platformio.ini").is_file():
            return
        if _PROJECT.search(text):
            build = {"cmake": relative(folder, home)}
            yield from ({**build, "options": [f"--preset={name}"]} for name in _presets(folder))
            yield build


def _presets(folder: Path) -> list[str]:
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        presets = json.loads(_text(folder / "CMakePresets.json"))["configurePresets"]
        names = [preset["name"] for preset in presets if not preset.get("hidden")]
        return sorted(names, key=lambda name: "release" not in name.lower())[:3]
    return []


def _databases(folders: list[Path], home: Path) -> Iterator[dict[str, Any]]:
    for folder in reversed(folders):
        for path in (p for at in _DATABASES for p in sorted(folder.glob(f"{at}/{database.NAME}"))):
            if path.parent == folder or path.parent not in folders:
                build = {"compile_commands": relative(path, home)}
                refresh = _refresh(folder, path.parent, home)
                yield {**build, "refresh": refresh} if refresh else build


def _refresh(project: Path, output: Path, home: Path) -> str | None:
    source, build = (shell.quote(relative(path, home)) for path in (project, output))
    lists = _text(project / cmake.LISTS)
    if (project / "platformio.ini").is_file():
        return "pio run -t compiledb" + ("" if project == home else f" -d {source}")
    if _ESP_IDF.search(lists):
        return f"idf.py -C {source} -B {build} reconfigure"
    if _ZEPHYR.search(lists):
        # Only a whole build makes Zephyr's generated headers.
        return f"west build --cmake -d {build} {source}"
    if (project / "meson.build").is_file():
        return f"meson setup --reconfigure {build} {source}"
    return None


def _text(path: Path) -> str:
    return path.read_text(encoding="latin-1") if path.is_file() else ""
