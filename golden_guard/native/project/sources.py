"""Finds the sources that the call needs in the firmware's build, and the flags of each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.config.c_side import CSide
from golden_guard.config.real_build import Machine, RealBuild
from golden_guard.git import work_tree
from golden_guard.native.build import user_files
from golden_guard.native.project import (
    call_flags,
    choosing,
    contradictions,
    link_flags,
    machine,
    reading,
)
from golden_guard.native.project.database import Database, Entry
from golden_guard.native.project.following import Follower
from golden_guard.native.project.probing import Prober, Unit
from golden_guard.native.project.source_text import SourceText
from golden_guard.native.toolchain import Toolchain
from golden_guard.support import progress, scratch, words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path, join_path, relative
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.workers import Workers
from golden_guard.vectors.model import Vectors


def found_with(c: CSide, vectors: Vectors, compiler: Toolchain) -> CSide:
    assert c.spec.build
    root = c.build.root if c.build else work_tree.top_level(c.folder) or _outside_git(c)
    database = reading.database_of(c.spec.build, c.folder, root)
    listed = c.spec.sources[: c.build.listed] if c.build else c.spec.sources
    start = replace(
        c,
        spec=replace(c.spec, sources=listed),
        build=RealBuild(root, len(listed), (*compiler.command, *compiler.flags)),
        mirrors=(),
    )
    with (
        scratch.folder() as folder,
        Workers() as workers,
        progress.working("finding the build's sources"),
    ):
        found = _resolved(start, database, vectors, compiler, folder, workers)
    _refuse_outdated(found, database)
    return _joined(c, found) if c.build else found


def _resolved(
    c: CSide, database: Database, vectors: Vectors, cc: Toolchain, folder: Path, workers: Workers
) -> CSide:
    assert c.build
    database.generate(entry for entry in database.entries if not entry.file.exists())
    texts = {entry.file: SourceText(entry.file) for entry in database.entries}
    definers = call_flags.candidates(c, database, texts)
    callers = call_flags.callers(c, database, texts)
    candidates = callers or definers
    database.generate([*definers, *callers])
    c = replace(c, build=replace(c.build, machine=machine.of(candidates[0].command)))
    prober = Prober(c, database, vectors, cc, folder, workers)
    calls = [(entry, call_flags.applied(c, entry, definers)) for entry in candidates]
    tried = list(zip(calls, workers.each(lambda call: prober.adapter(call[1]), calls), strict=True))
    (entry, c), call = next((each for each in tried if each[1]), tried[0])
    assert c.build
    listed = [
        choosing.the_one(prober.units([file]), "", database)
        if file in texts
        else prober.outsider(file, c.build.call)
        for file in (join_path(c.folder, name) for name in c.spec.sources)
    ]
    follower = Follower(database, prober, texts, c.spec.flags)
    follower.follow(Unit(c.folder / c.config_name, (), call), listed)
    units = [*listed, *(unit for unit in follower.chosen[1:] if unit not in listed)]
    files = {unit.file for unit in units}
    # Of the files that define what is called, these turned out to matter.
    rivals = [
        each
        for each in (() if callers else tried)
        if each[1] and (file := each[0][0].file) in files
        if call_flags.defines_the_call(c, texts[file]) or file in {unit.file for unit in listed}
    ]
    if rivals and entry.file not in files:
        own = [each for each in rivals if any(each[0][0] in unit.entries for unit in units)]
        (entry, c), _ = (own or rivals)[0]
    elif not rivals and len({each.digest for _, each in tried if each}) > 1:
        plain = [prober.adapter(call_flags.unoptimised(way)) for (_, way), made in tried if made]
        if len({each and each.digest for each in plain}) > 1:
            users = words.listed(choosing.named(each.file, each.target) for each in candidates)
            hint = "Name the target in `c.build.target`, or list the file to go by in `c.sources`."
            fact = f"`c.call` compiles differently with the flags of {users}."
            raise choosing.ambiguous(fact, hint)
    link = (*follower.link, *link_flags.arithmetic(database, units))
    return _completed(c, entry, units, link, database)


def _completed(
    c: CSide, call: Entry, units: Sequence[Unit], link: tuple[str, ...], database: Database
) -> CSide:
    assert c.build
    entries = [unit.entries[0] for unit in units if unit.entries]
    built = [(entry.file, entry.command.flags) for entry in (*entries, call)]
    contradictions.refuse(c, built)
    every = [*(entry for unit in units for entry in unit.entries), call]
    processor = _the_one_machine(every)
    build = replace(
        c.build,
        sources=tuple(u.entries[0].command.flags if u.entries else c.build.call for u in units),
        link=link,
        machine=processor,
        build_files=database.build_files,
        folder=database.folder,
        notes=(*contradictions.additions(c, built), *_outsiders(units)),
    )
    found = (relative(unit.file, c.folder) for unit in units[build.listed :])
    spec = replace(c.spec, sources=[*c.spec.sources, *found])
    return replace(c, spec=spec, build=build)


def _the_one_machine(entries: Sequence[Entry]) -> Machine:
    found = {machine.of(entry.command): entry for entry in entries}
    names = {each.name or "this computer": entry.target for each, entry in found.items()}
    if len(names) > 1:
        ways = words.listed(f"{name} (target {target})" for name, target in names.items())
        raise choosing.ambiguous(f"this code is compiled for {ways}.")
    return next(iter(found))


def _outsiders(units: Sequence[Unit]) -> Iterator[str]:
    if files := [display_path(unit.file) for unit in units if not unit.entries]:
        yield f"The test compiles {words.listed(files)}, which the firmware's build does not."


def _joined(first: CSide, second: CSide) -> CSide:
    """Add what is new in the second. Sources keep their numbers, by which mirrors know them."""
    assert first.build
    assert second.build
    flags = dict(zip(first.spec.sources, first.build.sources, strict=True))
    flags |= zip(second.spec.sources, second.build.sources, strict=True)
    spec = replace(first.spec, sources=list(flags))
    return replace(first, spec=spec, build=replace(second.build, sources=tuple(flags.values())))


def _refuse_outdated(c: CSide, database: Database) -> None:
    late = database.outdated.intersection(user_files.gather(c)[0]) if database.outdated else ()
    if late:
        names = words.listed(map(display_path, sorted(late)))
        fact = f"the build has yet to generate {names} from its present inputs."
        finding = Finding(Kind.COULD_NOT_CHECK, fact, "Run the build.", code="database-stale")
        raise FindingsError(finding)


def _outside_git(c: CSide) -> Path:
    """Return the folder that holds both the config and its build."""
    assert c.spec.build
    build = join_path(c.folder, c.spec.build.cmake or f"{c.spec.build.compile_commands}/..")
    return user_files.root_of([], [c.folder, build])
