"""Runs the compiler and the linker, for the harness, the fork server and an export alike."""

from __future__ import annotations

import hashlib
import itertools
import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

from golden_guard.config.c_side import CSide
from golden_guard.native.build import (
    build_errors,
    cache,
    dependencies,
    linkers,
    long_commands,
    own_code,
)
from golden_guard.native.build.command_lines import CommandLines
from golden_guard.native.build.dependencies import Dependencies
from golden_guard.native.harness import harness_files
from golden_guard.native.harness.long_arrays import LongArrays
from golden_guard.native.toolchain import Toolchain
from golden_guard.support import progress, tool_files
from golden_guard.support.processes import run
from golden_guard.support.workers import Workers, await_all, result_of

# native/without/ brings the C parser with it, so it is imported only where c.without is set.
if TYPE_CHECKING:
    from golden_guard.native.without.reach import Reach, Unit

_LITTLE_DATA = 2**19  # bytes: optimising the harness would take longer than running it
_CALLS_OF_A_PROPERTY = 32  # roughly, for each scene
_ABOUT_WARNINGS = re.compile(r"-w|-pedantic.*|-W(?![alp],|error=(incompatible-pointer|int-conv)).*")


class Built(NamedTuple):
    path: Path
    read: Sequence[Dependencies | None]  # by each step; None where that cannot be known


def build(
    c: CSide,
    toolchain: Toolchain,
    files: Mapping[str, bytes],
    folder: Path,
    workers: Workers,
    apart: LongArrays | None = None,
) -> Path:
    """Build the program of `test` in `folder`. `files` are the twin's part of the harness."""
    work = len(files["gg_vectors.h"]) * (_CALLS_OF_A_PROPERTY if c.properties else 1)
    optimisation = "-O2" if toolchain.run else "-O0" if work < _LITTLE_DATA else "-O1"
    parts = ["gg_scenes.c", "gg_driven.c"]
    if apart:
        lighter = {**files, "gg_vectors.h": apart.header}
        path = build_from(parts, c, toolchain, lighter, folder, workers, optimisation).path
        if apart.write_into(path):
            return path
    return build_from(parts, c, toolchain, files, folder, workers, optimisation).path


def build_from(
    parts: Sequence[str],
    c: CSide,
    toolchain: Toolchain,
    files: Mapping[str, bytes],
    folder: Path,
    workers: Workers,
    optimisation: str = "-O2",
) -> Built:
    """Build a program in `folder` from the user's C and `files`. `parts` in c/ read the latter."""
    shipped = harness_files.as_units(parts, c, toolchain.board)
    write_files({**files, **shipped}, folder)
    flags = harness_files.defines(c)
    if not toolchain.run:
        flags.append("-DGG_ON_A_PIPE")
    lines = CommandLines(
        c,
        toolchain,
        str(folder),
        parts=[name for name in shipped if name.endswith(".c")],
        part_flags=flags,
        parts_optimisation=optimisation,
    )
    driver = Driver(lines, folder, workers.cancelled)
    try:
        return Built(_build(driver, list(shipped), workers), driver.read)
    except build_errors.BuildError as error:
        raise build_errors.with_all_missing_headers(error, lines) from None


def _build(driver: Driver, parts: Sequence[str], workers: Workers) -> Path:
    lines, folder = driver.lines, driver.folder
    c, toolchain = lines.c, lines.toolchain
    driver.leave_out_what_is_not_reached()
    units = {folder / f"{number}.o": unit for number, unit in enumerate(lines.units())}
    largest = list(units)[-len(lines.parts)]  # It holds the vectors, so it is started first.
    order = sorted(units, key=lambda product: product != largest)
    started = {
        product: workers.submit(driver.compile, units[product], product) for product in order
    }
    jobs = [started[product] for product in units]
    translating = workers.submit(driver.adapter_assembly)
    with progress.working(f"compiling with {toolchain.name}"):
        await_all([*jobs, translating])
    objects, assembly = [result_of(job) for job in jobs], result_of(translating)
    scripts = [folder / name for name in parts if name.endswith(".ld")]
    program = driver.link([*objects, *scripts], folder / "harness")
    sources, harness = objects[: len(c.spec.sources)], [*objects[-len(lines.parts) :], *scripts]
    own_code.require_use(c, assembly, sources, lambda: driver.errors_of_a_link_alone(harness))
    return program


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


class Driver:
    """The steps of one build in a scratch folder. A step that fails raises BuildError."""

    def __init__(
        self, lines: CommandLines, folder: Path, cancelled: Event, *, cached: bool = True
    ) -> None:
        self.lines, self.folder = lines, folder
        self._cancelled, self._home = cancelled, lines.c.folder
        config = self._home / lines.c.config_name
        self._cache = cache.Cache(lines.toolchain, config, folder, lines.parts) if cached else None
        self.reach: Reach | None = None  # with c.without, the code that is compiled
        self.read: list[Dependencies | None] = []

    def leave_out_what_is_not_reached(self) -> None:
        """Prepare for c.without: write its headers, and find what the call reaches."""
        if self.lines.c.spec.without:
            from golden_guard.native.without import pruning
            from golden_guard.native.without.stand_ins import StandIns

            stand_ins = StandIns(self.lines.c)
            write_files(stand_ins.files(), Path(self.lines.harness_folder))
            products = (self.folder / f"whole_{number}.i" for number in itertools.count())
            units = list(map(self._preprocessed, self._prunable, products))
            self.reach = pruning.checked_reach(units, stand_ins)

    def require_that_the_reached_code_compiles(self) -> None:
        """This is for builds that silence the compiler, and so would miss what the SDK declares."""
        for number, unit in enumerate(self._prunable if self.reach else ()):
            self.compile(unit, self.folder / f"strict_{number}.o")

    def pruned(self, unit: Sequence[str], product: Path) -> Sequence[str]:
        """Return the arguments that compile only what the call reaches of this unit."""
        sources = [each[-1] for each in self._prunable] if self.reach else []
        if not self.reach or unit[-1] not in sources:
            return unit
        from golden_guard.native.without import pruning

        read = self._preprocessed(unit, product.with_suffix(".whole.i"))
        reach = pruning.reach_within(read, self.reach.units[sources.index(unit[-1])], self.reach)
        return _with_text(unit, pruning.pruned(read, reach), product.with_suffix(".i"))

    def compile_what_needs_no_sdk(self, unit: Sequence[str], product: Path) -> Path:
        """Compile a file before it is known what the call reaches. No test runs the result."""
        if not self.lines.c.spec.without or not {"-xc", "-xc++"} & set(unit):
            return self.compile(unit, product)
        from golden_guard.native.without.salvage import Salvage

        salvage = Salvage(self._preprocessed(unit, product.with_suffix(".whole.i")))
        for attempt in itertools.count():
            path = product.with_suffix(f".{attempt}.i")  # The cache reads each file only once.
            try:
                self._run_on([_with_text(unit, salvage.text, path)], "-c", product)
                break
            except build_errors.BuildError as error:
                if not salvage.give_up(error.printed):
                    raise
        return product

    @property
    def _prunable(self) -> list[list[str]]:
        """The units of the user's sources and of the call, less any in assembly."""
        units = itertools.islice(self.lines.units(), len(self.lines.c.spec.sources) + 1)
        return [unit for unit in units if unit[-2] in ("-xc", "-xc++")]

    def _preprocessed(self, unit: Sequence[str], product: Path) -> Unit:
        from golden_guard.native.without.preprocessed import Preprocessed
        from golden_guard.native.without.reach import Unit

        text = self._run_on([["-dD", "-w", *unit]], "-E", product).read_text(encoding="latin-1")
        return Unit(Preprocessed(text, self._home), is_cxx="-xc++" in unit)

    def run(self, arguments: Sequence[str], unshown: Sequence[str] = ()) -> str:
        """Run the compiler, and return what it printed. An error's command omits `unshown`."""
        command = [*self.lines.compiler, *arguments]
        compiler = replace(self.lines.toolchain, command=tuple(self.lines.compiler))
        done = long_commands.run(compiler, [*arguments, *unshown], self._home, self._cancelled)
        if done.returncode or ("-o" in unshown and not os.path.isfile(unshown[-1])):
            raise build_errors.BuildError(command, done.stderr or done.stdout, self.lines)
        return done.stdout

    def compile(self, unit: Sequence[str], product: Path, unshown: Sequence[str] = ()) -> Path:
        return self._translate([unit], "-c", product, unshown)

    def adapter_assembly(self) -> Path:
        return self._translate(self._plain_adapter_units(), "-S", self.folder / "adapter.s")

    def link(self, objects: Sequence[Path], program: Path, *, is_cxx: bool = False) -> Path:
        """Link the program, and return its path, which for Windows has a suffix."""
        linker = linkers.for_object(objects[0], self.lines.toolchain)
        program = program.with_name(program.name.removesuffix(linker.suffix) + linker.suffix)
        libraries = self._cxx_library() if is_cxx or self.lines.has_cxx else []
        try:
            self._link(linker, objects, libraries, program)
        except build_errors.BuildError as error:
            is_mendable = linker is linkers.MINGW and "undefined reference to" in error.printed
            if not (is_mendable and (text := linkers.script_for_mingw(objects))):
                raise
            # The cache reads each file only once, so another text needs another name.
            script = program.with_name(f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.ld")
            script.write_bytes(text.encode())
            self._link(linker, [*objects, script], libraries, program)
        if self._cache and self._cache.has_grown:
            cache.trim()
        return program

    def _link(
        self, linker: linkers.Linker, files: Sequence[Path], libraries: Sequence[str], program: Path
    ) -> None:
        def inputs(arguments: Sequence[str], trace: str) -> Dependencies | None:
            return dependencies.of_link(arguments, trace, self._home)

        toolchain = self.lines.toolchain
        words = [*linker.flags, *self.lines.link([str(path) for path in files]), *libraries]
        link = [word for word in words if word not in linker.built_in]
        ways = [[*link, linker.drop_unused]]
        if toolchain.run and not toolchain.board:
            # The user's own start-up may have a vector table that nothing refers to.
            ways.insert(0, link)
        self._make(program, ways, ["-Wl,-t"] if self._cache else [], inputs)

    def errors_of_a_link_alone(self, harness: Sequence[Path]) -> str:
        """Link the call with the harness and nothing of the user's, and return any errors."""
        bare = Driver(self.lines.without_libraries(), self.folder, self._cancelled)
        adapter = self._translate(self._plain_adapter_units(), "-c", self.folder / "adapter.o")
        try:
            bare.link([adapter, *harness], self.folder / "alone")
        except build_errors.BuildError as error:
            return error.printed
        return ""

    def _plain_adapter_units(self) -> list[list[str]]:
        *flags, source = self.lines.adapter_unit()
        return [[*flags, *plain, source] for plain in own_code.PLAIN_BUILDS]

    def _translate(
        self, units: Sequence[Sequence[str]], mode: str, product: Path, unshown: Sequence[str] = ()
    ) -> Path:
        """Translate the first of `units` that compiles. They are ways to compile one source."""
        if self.reach:
            names = (product.with_name(f"{n}_{product.name}") for n in itertools.count())
            units = list(map(self.pruned, units, names))
        return self._run_on(units, mode, product, unshown)

    def _run_on(
        self, units: Sequence[Sequence[str]], mode: str, product: Path, unshown: Sequence[str] = ()
    ) -> Path:
        source = units[0][-1]
        rule = product.with_suffix(".d")

        def inputs(arguments: Sequence[str], _: str) -> Dependencies | None:
            # No rule is written for a source that is not preprocessed.
            plain = "o: " + source.replace(" ", "\\ ")
            text = plain if source.endswith((".s", ".i")) else tool_files.decoded(rule.read_bytes())
            return dependencies.of_compile(arguments, text, self._home)

        reporting = ["-MD", "-MT", "o", "-MF", str(rule)] if self._cache else []
        self._make(product, [[*unit, mode] for unit in units], [*unshown, *reporting], inputs)
        return product

    def _make(
        self,
        product: Path,
        ways: Sequence[Sequence[str]],
        unshown: Sequence[str],
        inputs: Callable[[Sequence[str], str], Dependencies | None],
    ) -> None:
        """Take the product from the cache, or else make it in the first way that works."""
        kept = self._cache
        fetched = (kept.fetch(arguments, product) for arguments in ways) if kept else ()
        if read := next(filter(None, fetched), None):
            self.read.append(read)
            return
        for arguments in ways:
            try:
                printed = self.run(arguments, [*unshown, "-o", str(product)])
                break
            except build_errors.BuildError:
                if arguments is ways[-1]:
                    raise
        options = self.lines.toolchain.command[1:]  # as in `--cc "cc -MMD"`
        with suppress(OSError):
            if kept and (read := inputs([*options, *arguments], printed)):
                kept.store(arguments, product, read)
        self.read.append(read)

    def _cxx_library(self) -> list[str]:
        """A cross compiler often comes without the C++ library, and most firmware needs none."""
        toolchain = self.lines.toolchain
        if toolchain.run:
            question = [*toolchain.command, *toolchain.flags, "-print-file-name=libstdc++.a"]
            if not os.path.isabs(run(question, self._home, self._cancelled).stdout):
                return []
        return ["-lstdc++", "-lm"]


def _with_text(unit: Sequence[str], text: str, path: Path) -> list[str]:
    """Return the arguments that compile this preprocessed text in the unit's place."""
    from golden_guard.native.without import pruning

    path.write_bytes(text.encode("latin-1"))
    # Code that is left out, and macros that are expanded, would draw warnings of their own.
    flags = [flag for flag in unit[:-1] if not _ABOUT_WARNINGS.fullmatch(flag)]
    if "-xc++" in unit:
        return [*flags, "-xc++-cpp-output", str(path)]
    return [*flags, *pruning.STRICT, "-xcpp-output", str(path)]
