"""`export`: the C test as sources and a Makefile, which need neither Python nor the repository."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Event

from golden_guard.commands import test
from golden_guard.config.c_side import CSide
from golden_guard.config.discovery import twin_name
from golden_guard.freshness.frozen_twin import FrozenTwin, open_frozen_twins, selected
from golden_guard.native import toolchain
from golden_guard.native.build import makefile, user_files
from golden_guard.native.build.command_lines import CommandLines
from golden_guard.native.build.driver import Driver, write_files
from golden_guard.native.harness import harness_files, mirror_code
from golden_guard.native.toolchain import Toolchain
from golden_guard.native.without import exported, kconfig
from golden_guard.native.without.reach import Reach
from golden_guard.native.without.stand_ins import StandIns
from golden_guard.support import scratch, words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import display_path, join_path, normalised, read_text, relative
from golden_guard.support.findings import Finding, Kind, Place
from golden_guard.support.writing import write_together
from golden_guard.vectors import header

MANIFEST = ".golden-guard-export"

_GENERATED = "gg_generated"
_OWN_PARTS = ("gg_verdict.c", "gg_stdout.c", "gg_main.c")


def export(configs: Sequence[Path], folder: Path, scenes: Sequence[str]) -> int:
    """Write the export, and return how many scenes it holds."""
    if len(configs) > 1:
        fact = f"an export holds one twin, and there are {words.listed(map(twin_name, configs))}."
        hint = "Name one: golden-guard export DIR PATH."
        raise FindingsError(Finding(Kind.CONFIG, fact, hint, code="export-several-twins"))
    problems = Problems()
    twins = open_frozen_twins(configs, scenes, problems)
    problems.raise_if_any()
    (twin,) = twins
    if twin.untested:
        raise FindingsError(*twin.untested)
    _require_own_code(twin)
    numbers = selected(twin.vectors, scenes)
    _write(folder, _contents(twin, numbers))
    return len(numbers)


def _require_own_code(twin: FrozenTwin) -> None:
    """An export may be for a compiler that is not here, so only this one fault stops it."""
    c = twin.c
    try:
        compiler = toolchain.find(toolchain.chosen((), c.toolchains)[0], c.toolchains, c.folder)
    except FindingsError:
        return
    if unused := [f for f in test.built(twin, compiler).findings if f.code == "no-own-code"]:
        hint = f"{compiler.name} judged this. To use another, list it first in `toolchains`."
        raise FindingsError(*(replace(f, toolchain=None, hint=f"{f.hint} {hint}") for f in unused))


def _contents(twin: FrozenTwin, numbers: Sequence[int]) -> dict[str, bytes]:
    c, vectors = twin.c.with_relative_paths(), twin.vectors
    sources, folders = user_files.gather(c)
    stand_ins = StandIns(c).files() if c.spec.without else {}
    if stand_ins:
        options = kconfig.find(c)  # Another build's options are not needed, and may hold its keys.
        sources = {p: data for p, data in sources.items() if not (options and p in options.rivals)}
        sources = exported.pruned_files(sources, _reach(c, twin), c.folder)
    if c.build and c.build.folder:
        c, sources, folders = _out_of_the_cache(twin.c, c.build.folder, sources, folders)
    root = user_files.root_of(sources, folders)
    home = Path("src", relative(c.folder, root))
    top = "/".join(".." for _ in home.parts)
    part = harness_files.subset(vectors, numbers)
    frozen = twin.header if len(numbers) == len(vectors.scenes) else header.render(part).encode()
    parts = (*harness_files.core(c), *_OWN_PARTS)
    own = harness_files.files(c, vectors, numbers, frozen, twin.vectors_id) | harness_files.shipped(
        parts
    )
    own |= stand_ins | _sources_with_their_mirrors(c, root)
    searched = dict.fromkeys(Path("src", relative(path, root)).as_posix() for path in folders)
    commands = CommandLines(c, Toolchain("cc", ()), f"{top}/harness", parts)
    return {
        "Makefile": os.fsencode(makefile.render(commands, home.as_posix(), top, searched)),
        **{f"harness/{name}": data for name, data in own.items()},
        **{f"src/{relative(path, root)}": data for path, data in sources.items()},
    }


def _sources_with_their_mirrors(c: CSide, root: Path) -> dict[str, bytes]:
    """Return what another build compiles in a source's place, since it may lack gcc's -include."""
    files = {}
    for number in sorted({mirror.source for mirror in c.mirrors if mirror.source is not None}):
        source = join_path(c.folder, c.spec.sources[number])
        lines = [
            "/* Compile this in the place of your source. It reads that file's constants. */",
            f'#include "../../src/{relative(source, root)}"',
            f'#include "../{mirror_code.wrapper(number)}"',
        ]
        files[f"mirrors/{number}_{source.name}"] = os.fsencode("\n".join([*lines, ""]))
    return files


def _reach(c: CSide, twin: FrozenTwin) -> Reach:
    """Return what the call reaches with the config's first toolchain."""
    compiler = toolchain.find(toolchain.chosen((), c.toolchains)[0], c.toolchains, c.folder)
    every = range(len(twin.vectors.scenes))
    harness = harness_files.files(c, twin.vectors, every, twin.header, twin.vectors_id)
    with scratch.folder() as folder:
        write_files(harness, folder)
        driver = Driver(CommandLines(c, compiler, str(folder)), folder, Event())
        driver.leave_out_what_is_not_reached()
        driver.require_that_the_reached_code_compiles()
    assert driver.reach
    return driver.reach


def _out_of_the_cache(
    c: CSide, cached: Path, sources: Mapping[Path, bytes], folders: Sequence[Path]
) -> tuple[CSide, dict[Path, bytes], list[Path]]:
    """Move what the build generated beside the config, so that no path tells of this computer."""
    assert c.build

    def moved(path: Path) -> Path:
        is_cached = path.is_relative_to(cached)
        return c.folder / _GENERATED / path.relative_to(cached) if is_cached else path

    names = [str(moved(join_path(c.folder, name))) for name in c.spec.sources]
    build = c.build.with_paths(lambda path: str(moved(Path(path))))
    c = replace(c, spec=replace(c.spec, sources=names), build=build)
    files = {moved(path): data for path, data in sources.items()}
    return c.with_relative_paths(), files, [*map(moved, folders)]


def _write(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Replace what an earlier export wrote, and nothing that anyone else has written."""
    manifest = folder / MANIFEST
    listed = read_text(manifest).splitlines() if manifest.is_file() else []
    untouched = {
        name
        for digest, _, name in (line.partition("  ") for line in listed)
        if ".." not in Path(name).parts and not os.path.isabs(name)
        if (folder / name).is_file() and _digest((folder / name).read_bytes()) == digest
    }
    foreign = [
        folder / name
        for name, data in contents.items()
        if name not in untouched and os.path.lexists(folder / name)
        if not ((folder / name).is_file() and (folder / name).read_bytes() == data)
    ]
    if foreign:
        fact = "this was written or edited by someone else, and the export would replace it."
        hint = "No file was changed. Move it away, or export to another folder."
        places = (Place(display_path(path)) for path in foreign)
        raise FindingsError(*(p.finding(fact, hint, code="export-would-overwrite") for p in places))
    lines = "".join(f"{_digest(data)}  {name}\n" for name, data in sorted(contents.items()))
    written = {**contents, MANIFEST: lines.encode(errors="replace")}
    write_together({folder / name: data for name, data in written.items()})
    for name in untouched - set(contents):
        (folder / name).unlink()


def _digest(data: bytes) -> str:
    return hashlib.sha256(normalised(data)).hexdigest()
