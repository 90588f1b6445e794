"""A database that another tool writes. It is used only while it is newer than its build files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from golden_guard.native.project import database, included, project_files, stamps, unlisted
from golden_guard.native.project.database import Database, Entry
from golden_guard.native.project.ninja_rules import NinjaRules
from golden_guard.support import processes, progress, shell, words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.tool_files import changed_at

_HINT = "Let the build write it again, or put the command for that in `c.build.refresh`."


def current(path: Path, refresh: str | None, home: Path, root: Path) -> Database:
    """Return the database, once `refresh` has run in `home` if that is due."""
    with stamps.folder_for(path) as folder:
        try:
            found = _fresh(path, root, refresh, stamps.read(folder))
        except FindingsError:
            if not refresh:
                raise
            _renew(path, refresh, home)
            found = _read(path, root)
        stamps.write(folder, _stamp(path, found, root, refresh))
    return found


def _fresh(path: Path, root: Path, refresh: str | None, before: dict[str, object]) -> Database:
    found = _read(path, root)
    now = _stamp(path, found, root, refresh)
    if before.get("database") == now["database"] and isinstance(was := before["files"], dict):
        # It has been seen with its build files, so their content decides, whatever their dates.
        files = stamps.contents(found.build_files)
        changed = [Path(name) for name in {*was, *files} if was.get(name) != files.get(name)]
        seen = before.get("unlisted")
        known = set(seen) if isinstance(seen, list) else set()
        changed += [file for file in unlisted.sources(found, root) if str(file) not in known]
        if refresh and before != now:
            raise _stale(path, "is due to be written again")
    else:
        changed = project_files.newer_than(path, found.build_files)
        changed += unlisted.added_after(path, unlisted.sources(found, root), root)
    if changed:
        raise _stale(
            path, f"is older than {words.listed(map(display_path, sorted(changed)), most=3)}"
        )
    return found


def _stamp(path: Path, found: Database, root: Path, refresh: str | None) -> dict[str, object]:
    # Some builds take every source in a folder, so a new one is a reason to refresh.
    sources = [p for p in project_files.below(root) if p.name.endswith(database.SOURCE_SUFFIXES)]
    return {
        "database": stamps.digest([stamps.contents([path]), changed_at(path.stat())]),
        "files": stamps.contents(found.build_files),
        "unlisted": [*map(str, unlisted.sources(found, root))],
        "refresh": stamps.digest([refresh, sources]),
    }


def _read(path: Path, root: Path) -> Database:
    if not path.is_file():
        raise _stale(path, "does not exist")
    entries = database.entries(path, root)
    if not any(entry.file.is_relative_to(root) for entry in entries):
        # As in a copy of the project, whose database still leads to the files of the original.
        raise _stale(path, "lists no file of this project")
    rules = NinjaRules(path.parent, root)
    files = {*_build_files(path, entries, root), *rules.build_files()}
    by_hand = (file for file in files if not is_an_output(file, root))
    every = included.with_all_they_include(by_hand, root)
    own = (file for file in sorted(every) if not is_an_output(file, root))
    return Database(entries, tuple(own), outdated=frozenset(rules.outdated()))


def _build_files(path: Path, entries: Sequence[Entry], root: Path) -> list[Path]:
    above = {folder for file in (path, *(e.file for e in entries)) for folder in file.parents}
    # These are looked for on disk, since git is often told to ignore an sdkconfig.
    folders = (folder for folder in above if folder.is_relative_to(root) and folder.is_dir())
    named = (p for f in folders for p in f.iterdir() if project_files.BUILD_FILE.fullmatch(p.name))
    files = [file for file in named if file.is_file()]
    tops = {file.parent for file in files} or {root}
    return files + [
        file
        for file in project_files.below(root)
        if project_files.INCLUDED_BUILD_FILE.fullmatch(file.name)
        if not tops.isdisjoint(file.parents)
    ]


def is_an_output(file: Path, root: Path) -> bool:
    """Return whether CMake or Meson wrote this file, perhaps just after the database."""
    for folder in (folder for folder in file.parents if folder.is_relative_to(root)):
        if any(os.path.exists(folder / name) for name in ("CMakeCache.txt", "meson-private")):
            is_in_source = os.path.exists(folder / "CMakeLists.txt")
            made = file.name in ("Makefile", "cmake_install.cmake") or "CMakeFiles" in file.parts
            return made or not is_in_source
    return False


def _renew(path: Path, refresh: str, home: Path) -> None:
    def written_at() -> int | None:
        return changed_at(path.stat()) if path.is_file() else None

    before = written_at()
    with progress.working("refreshing the build's commands"):
        done = processes.run(shell.in_a_shell(refresh), home)
    if done.returncode or written_at() in (before, None):
        outcome = "failed" if done.returncode else f"did not write {display_path(path)}"
        fact, hint = f"c.build.refresh {outcome}.", f"Try it in the config's folder: {refresh}"
        detail = words.last_lines(done.stdout + done.stderr)
        finding = Finding(Kind.COULD_NOT_CHECK, fact, hint, detail=detail, code="refresh-failed")
        raise FindingsError(finding)


def _stale(path: Path, fact: str) -> FindingsError:
    fact = f"{display_path(path)} {fact}, so there is no telling what the firmware compiles."
    return FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, _HINT, code="database-stale"))
