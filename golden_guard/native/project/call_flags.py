"""Whose flags c.call and c.headers are compiled with, since the build has no command for them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from golden_guard.config import real_build
from golden_guard.config.c_side import CSide
from golden_guard.native.project.database import Database, Entry
from golden_guard.native.project.source_text import SourceText
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import join_path
from golden_guard.support.findings import Finding, Kind


def candidates(c: CSide, database: Database, texts: Mapping[Path, SourceText]) -> list[Entry]:
    """Return the files that define what is called, or else those that use the same headers."""
    called = dict.fromkeys(re.findall(r"\b([A-Za-z_]\w*)\s*\(", c.calls))
    for keyword in ("if", "for", "while", "switch", "sizeof"):
        called.pop(keyword, None)
    headers = [Path(name.strip("<>")).name for name in c.spec.headers]
    listed = {join_path(c.folder, name) for name in c.spec.sources}
    users = {file for file, text in texts.items() if any(map(text.includes, headers))}
    definers = {file for file, text in texts.items() if any(map(text.defines_function, called))}
    for files in (definers & listed, definers & users, definers, listed, users):
        if found := [entry for entry in database.entries if entry.file in files]:
            return _preferred(found, database)
    finding = (e for e in database.entries if any(_finds(e, name) for name in c.spec.headers))
    if found := list(finding):
        return _preferred(found, database)
    fact = "c.build: no file of the build defines what c.call calls, or can include c.headers."
    hint = "Check c.build, and that its options turn this code on."
    raise FindingsError(Finding(Kind.CONFIG, fact, hint, code="build-lacks-code"))


def applied(c: CSide, entry: Entry) -> CSide:
    """Return the C side with this file's flags for the call, and a way to each of c.headers."""
    assert c.build
    flags = [*entry.command.flags]
    if "-x" in flags:
        del flags[flags.index("-x") : flags.index("-x") + 2]
    for name in c.spec.headers:
        if not _finds(entry, name):
            folders = (entry.file.parent, *c.quote_folders)
            for folder in [folder for folder in folders if (folder / name).is_file()][:1]:
                # The config's folder comes last, where none of its files can hide the build's.
                flags += ["-idirafter" if "/" in name else "-iquote", str(folder)]
    return replace(c, build=replace(c.build, call=tuple(flags)))


def _preferred(entries: list[Entry], database: Database) -> list[Entry]:
    own = [entry for entry in entries if entry.target in database.own_targets] or entries
    return list({entry.command.flags: entry for entry in reversed(own)}.values())[::-1]


def _finds(entry: Entry, header: str) -> bool:
    folders = real_build.folders(entry.command.flags)
    return any((folder / header.strip("<>")).is_file() for folder in folders)
