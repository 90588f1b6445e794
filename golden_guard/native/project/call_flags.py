"""Whose flags c.call and c.headers are compiled with, since the build has no command for them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.config import real_build
from golden_guard.config.c_side import CSide
from golden_guard.csource import c_text
from golden_guard.native.build import user_files
from golden_guard.native.project import project_files
from golden_guard.native.project.database import Database, Entry
from golden_guard.native.project.source_text import SourceText
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import join_path
from golden_guard.support.findings import Finding, Kind


def callers(c: CSide, database: Database, texts: Mapping[Path, SourceText]) -> list[Entry]:
    """Return the files that use what is called, if their flags decide what the call means.

    That is so for a header's inline function or macro, which is compiled where it is used, and
    for a macro in c.call that the build defines.
    """
    called, listed = _called(c), _listed(c)
    # Half a build may use memcpy(), and following the headers of all that would take long.
    declaring = _headers(c, candidates(c, database, texts)[0])
    if {Path(name.strip("<>")).name for name in c.spec.headers} <= {t.path.name for t in declaring}:
        called = {name for name in called if any(text.refers_to(name) for text in declaring)}
    using = [e for e in database.entries if any(map(texts[e.file].refers_to, called))]
    is_direct = bool(using)
    if not is_direct:
        wrappers = _wrapping_headers(c, called)
        using = [e for e in database.entries if any(map(texts[e.file].includes, wrappers))]
    in_headers, read = set[str](), {}
    for entry in using:
        read[entry] = _headers(c, entry)
        in_headers.update(n for text in read[entry] for n in called if text.has_code_for(n))
    in_headers -= {n for n in in_headers if any(texts[e.file].defines_function(n) for e in using)}
    using = [entry for entry in using if read[entry]]
    if in_headers:
        found = [e for e in using if not is_direct or any(map(texts[e.file].refers_to, in_headers))]
    else:
        found = [e for e in using if not any(map(texts[e.file].defines_function, called))]
        said = set(c_text.IDENTIFIER.findall(c.calls))
        if all(said.isdisjoint(real_build.macros(entry.command.flags)) for entry in found):
            return []
    return _preferred([entry for entry in found if entry.file in listed] or found, database)


def candidates(c: CSide, database: Database, texts: Mapping[Path, SourceText]) -> list[Entry]:
    """Return the files that define what is called, or else those that use the same headers."""
    called, listed = _called(c), _listed(c)
    headers = [Path(name.strip("<>")).name for name in c.spec.headers]
    users = {file for file, text in texts.items() if any(map(text.includes, headers))}
    definers = {file for file, text in texts.items() if any(map(text.defines_function, called))}
    for files in (definers & listed, definers & users, definers, listed, users):
        if found := [entry for entry in database.entries if entry.file in files]:
            return _preferred(found, database)
    finding = (e for e in database.entries if any(_finds(e, name) for name in c.spec.headers))
    if found := list(finding):
        return _preferred(found, database)
    fact = "c.build: no file of the build defines what `c.call` calls, or can include `c.headers`."
    hint = "Check `c.build`, and that its options turn this code on."
    raise FindingsError(Finding(Kind.CONFIG, fact, hint, code="build-lacks-code"))


def applied(c: CSide, entry: Entry, others: Sequence[Entry] = ()) -> CSide:
    """Return the C side with this file's flags for the call, and a way to each of c.headers."""
    assert c.build
    flags = [*entry.command.flags]
    if "-x" in flags:
        del flags[flags.index("-x") : flags.index("-x") + 2]
    for name in c.spec.headers:
        if not _finds(entry, name):
            theirs = (f for e in others for f in _folders(e))
            folders = (entry.file.parent, *c.quote_folders, *theirs)
            for folder in [folder for folder in folders if (folder / name).is_file()][:1]:
                # The config's folder comes last, where none of its files can hide the build's.
                flags += ["-idirafter" if "/" in name else "-iquote", str(folder)]
    return replace(c, build=replace(c.build, call=tuple(flags)))


def defines_the_call(c: CSide, text: SourceText) -> bool:
    return any(map(text.defines_function, _called(c)))


def unoptimised(c: CSide) -> CSide:
    """Return the C side without the call's level of optimisation, which changes no meaning."""
    assert c.build
    flags = [flag for flag in c.build.call if not re.fullmatch(r"-O[0-3sgz]?", flag)]
    return replace(c, build=replace(c.build, call=("-O0", *flags)))


def _called(c: CSide) -> set[str]:
    names = set(re.findall(r"\b([A-Za-z_]\w*)\s*\(", c.calls))
    return names - {"if", "for", "while", "switch", "sizeof"}


def _wrapping_headers(c: CSide, called: set[str]) -> list[str]:
    """Return the names of the project's headers that use what is called, and do not define it."""
    assert c.build
    files = project_files.below(c.build.root)
    texts = ((p.name, SourceText(p)) for p in files if p.name.endswith(c_text.HEADER_SUFFIXES))
    return [
        name
        for name, text in texts
        if any(text.refers_to(each) and not text.has_code_for(each) for each in called)
    ]


def _listed(c: CSide) -> set[Path]:
    return {join_path(c.folder, name) for name in c.spec.sources}


def _folders(entry: Entry) -> list[Path]:
    return [entry.file.parent, *real_build.folders(entry.command.flags)]


def _headers(c: CSide, entry: Entry) -> list[SourceText]:
    """Return those of c.headers that this file includes, with all that they include."""
    names, folders = {Path(name.strip("<>")).name for name in c.spec.headers}, _folders(entry)
    forced = real_build.values(entry.command.flags, *real_build.FORCING_FLAGS)
    included = user_files.follow([entry.file, *map(Path, forced)], folders)
    shared = [path for path in included if path.name in names and path != entry.file]
    return [*map(SourceText, user_files.follow(shared, folders))]


def _preferred(entries: list[Entry], database: Database) -> list[Entry]:
    own = [entry for entry in entries if entry.target in database.own_targets] or entries
    return list({entry.command.flags: entry for entry in reversed(own)}.values())[::-1]


def _finds(entry: Entry, header: str) -> bool:
    folders = real_build.folders(entry.command.flags)
    return any((folder / header.strip("<>")).is_file() for folder in folders)
