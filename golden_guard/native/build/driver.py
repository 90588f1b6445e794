"""Compiles the user's sources, the adapter and the harness into one program."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event

from golden_guard.config.c_side import CSide
from golden_guard.native.build import build_errors, cache, dependencies, own_code
from golden_guard.native.build.command_lines import CommandLines
from golden_guard.native.build.dependencies import Dependencies
from golden_guard.native.harness import harness_files
from golden_guard.native.toolchain import Toolchain
from golden_guard.support import progress
from golden_guard.support.errors import FindingsError
from golden_guard.support.processes import run
from golden_guard.support.workers import Workers, await_all, result_of

_SMALL_HEADER = 2**19  # bytes: optimising the harness would take longer than running it
_CALLS_OF_A_PROPERTY = 32  # roughly, for each scene


def build(
    c: CSide, toolchain: Toolchain, files: Mapping[str, bytes], folder: Path, pool: Workers
) -> Path:
    """`files` are the twin's part of the harness. Everything is written to `folder`."""
    parts = [*harness_files.core(c), "gg_driven.c", *(toolchain.board or ["gg_stdout.c"])]
    written = {**files, **harness_files.shipped(parts)}
    lay_out(written, folder)
    sources = [name for name in parts if name.endswith(".c")]
    recipe = CommandLines(
        c, toolchain, str(folder), sources, ["-DGG_WITH_PROPERTIES"] * bool(c.properties)
    )
    if not toolchain.run:
        work = len(files["gg_vectors.h"]) * (_CALLS_OF_A_PROPERTY if c.properties else 1)
        level = "-O0" if work < _SMALL_HEADER else "-O2"
        recipe = replace(
            recipe, part_flags=[*recipe.part_flags, "-DGG_ON_A_PIPE"], parts_optimisation=level
        )
    steps = Steps(recipe, folder, pool.cancelled)
    units = {folder / f"{number}.o": unit for number, unit in enumerate(recipe.units())}
    jobs = [pool.submit(steps.compile, unit, product) for product, unit in units.items()]
    preprocessed = folder / "adapter.s"
    jobs.append(pool.submit(steps.preprocess, recipe.adapter_unit(), preprocessed))
    with progress.working(f"compiling with {toolchain.name}"):
        await_all(jobs)
    for job in jobs:
        result_of(job)
    scripts = [folder / name for name in parts if name.endswith(".ld")]
    link = [*recipe.link([*map(str, [*units, *scripts])]), *cxx_library(recipe, pool.cancelled)]
    steps.link([[*link, *sweep] for sweep in sweeps(toolchain)], program := folder / "harness")
    if steps.cache.has_grown:
        cache.trim()
    objects, count = list(units), len(c.spec.sources)

    def links_alone() -> bool:
        flags = [
            f
            for f in c.spec.flags
            if not f.startswith("-l") and not f.endswith((".a", ".o", ".so"))
        ]
        bare = replace(
            recipe, c=replace(c, spec=c.spec.model_copy(update={"libs": [], "flags": flags}))
        )
        link = [
            *bare.link([*map(str, [*objects[count:], *scripts])]),
            *cxx_library(recipe, pool.cancelled),
        ]
        try:
            steps.link([[*link, *sweep] for sweep in sweeps(toolchain)], folder / "alone")
        except FindingsError:
            return False
        return True

    own_code.require_use(c, preprocessed, objects[:count], links_alone)
    return program


def lay_out(files: Mapping[str, bytes], folder: Path) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def sweeps(toolchain: Toolchain) -> list[list[str]]:
    """The ways to link, in the order to try them."""
    if not toolchain.run:
        return [["-Wl,-dead_strip" if sys.platform == "darwin" else "-Wl,--gc-sections"]]
    # The user's own start-up may have a vector table that nothing refers to.
    return [["-Wl,--gc-sections"]] if toolchain.board else [[], ["-Wl,--gc-sections"]]


def cxx_library(recipe: CommandLines, cancelled: Event) -> list[str]:
    """A cross compiler often comes without one, and most firmware needs none."""
    toolchain = recipe.toolchain
    question = [*toolchain.command, *toolchain.flags, "-print-file-name=libstdc++.a"]
    if recipe.has_cxx and (
        not toolchain.run or os.path.isabs(run(question, recipe.c.folder, cancelled).stdout)
    ):
        return ["-lstdc++", "-lm"]
    return []


class Steps:
    def __init__(self, recipe: CommandLines, folder: Path, cancelled: Event) -> None:
        self._cancelled = cancelled
        self._recipe, self._folder, self._home = recipe, folder, recipe.c.folder
        self.cache = cache.Cache(recipe.toolchain, self._home / recipe.c.config_name, folder)

    def compile(self, arguments: Sequence[str], product: Path) -> None:
        self._translate(arguments, ["-c"], product)

    def preprocess(self, arguments: Sequence[str], product: Path) -> None:
        self._translate(arguments, own_code.TO_ASSEMBLY, product)

    def _translate(self, arguments: Sequence[str], mode: Sequence[str], product: Path) -> None:
        rule = product.with_suffix(".d")

        def read(command: Sequence[str], _: str) -> Dependencies | None:
            # Plain assembly is not preprocessed, so no rule is written for it.
            plain = "o: " + arguments[-1].replace(" ", "\\ ")
            text = plain if arguments[-1].endswith(".s") else os.fsdecode(rule.read_bytes())
            return dependencies.of_compile(command, text, self._home)

        self._step([[*arguments, *mode]], ["-MD", "-MT", "o", "-MF", str(rule)], product, read)

    def link(self, ways: Sequence[Sequence[str]], product: Path) -> None:
        def read(command: Sequence[str], trace: str) -> Dependencies | None:
            return dependencies.of_link(command, trace, self._home)

        self._step(ways, ["-Wl,-t"], product, read)

    def _step(
        self,
        ways: Sequence[Sequence[str]],
        reporting: Sequence[str],
        product: Path,
        read: Callable[[Sequence[str], str], Dependencies | None],
    ) -> None:
        commands = [[*self._recipe.toolchain.command, *arguments] for arguments in ways]
        entries = [self.cache.entry(command) for command in commands]
        if any(self.cache.fetch(entry, product) for entry in entries):
            return
        for command, entry in zip(commands, entries, strict=True):
            done = run([*command, *reporting, "-o", str(product)], self._home, self._cancelled)
            if done.returncode == 0 and product.is_file():
                with suppress(OSError):
                    if found := read(command[1:], done.stdout):
                        self.cache.store(entry, product, found)
                return
        raise FindingsError(build_errors.explain(command, done.stderr or done.stdout, self._recipe))
