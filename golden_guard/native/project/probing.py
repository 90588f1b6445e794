"""Compiles files of the build just as the test will, to learn what they define and need."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from golden_guard.config.c_side import CSide
from golden_guard.config.real_build import Flags
from golden_guard.csource import c_text
from golden_guard.native.build.build_errors import BuildError
from golden_guard.native.build.command_lines import CommandLines
from golden_guard.native.build.driver import Driver, write_files
from golden_guard.native.harness import adapter, harness_files
from golden_guard.native.objects import formats
from golden_guard.native.objects.model import Object
from golden_guard.native.project import source_text
from golden_guard.native.project.database import Database, Entry
from golden_guard.native.toolchain import Toolchain
from golden_guard.native.without.stand_ins import StandIns
from golden_guard.support.files import relative
from golden_guard.support.workers import Workers
from golden_guard.vectors.model import Vectors

_UNDEFINED = re.compile(r'undefined (?:reference to|symbol:) (.*)|"_(.*)", referenced from')


@dataclass(frozen=True, eq=False)
class Unit:
    file: Path
    entries: tuple[Entry, ...]  # all that give this very object; none for a file outside the build
    object: Object | None  # None: it does not compile

    @property
    def targets(self) -> set[str]:
        return {entry.target for entry in self.entries}


class Prober:
    def __init__(
        self,
        c: CSide,
        database: Database,
        vectors: Vectors,
        toolchain: Toolchain,
        folder: Path,
        workers: Workers,
    ) -> None:
        self._database, self._workers, self._folder = database, workers, folder
        self._numbers, self._units = count(), dict[Path, list[Unit]]()
        self._entries: dict[Path, list[Entry]] = {}
        for entry in database.entries:
            self._entries.setdefault(entry.file, []).append(entry)
        call = {adapter.FILE: adapter.source(c, vectors).encode()}
        write_files(harness_files.headers(c) | call, folder)
        if c.spec.without:
            write_files(StandIns(_with_all_its_files(c, database)).files(), folder)
        self._driver = Driver(CommandLines(c, toolchain, str(folder)), folder, workers.cancelled)

    def adapter(self, c: CSide) -> Object | None:
        return self._compiled(replace(self._driver.lines, c=c).adapter_unit())

    def units(self, files: Iterable[Path]) -> list[Unit]:
        """Return a unit for each different object that the build makes of these files."""
        wanted = list(dict.fromkeys(files))
        new = [entry for file in wanted if file not in self._units for entry in self._entries[file]]
        self._database.generate(new)
        ways = list(dict.fromkeys((entry.file, entry.command.flags) for entry in new))
        made = dict(zip(ways, self._workers.each(lambda w: self._source(*w), ways), strict=True))
        alike: dict[tuple[Path, str | None], list[Entry]] = {}
        for entry in new:
            product = made[entry.file, entry.command.flags]
            alike.setdefault((entry.file, product.digest if product else None), []).append(entry)
        for (file, _), entries in alike.items():
            unit = Unit(file, tuple(entries), made[file, entries[0].command.flags])
            self._units.setdefault(file, []).append(unit)
        return [unit for file in wanted for unit in self._units[file]]

    def outsider(self, file: Path, flags: Flags) -> Unit:
        return Unit(file, (), self._source(file, flags))

    def lacking(self, symbols: Collection[str]) -> set[str]:
        """Return the symbols that no library of the system or of c.libs defines."""
        if not symbols:
            return set()
        names = sorted(symbols)
        lines = ["#define GG_QUOTED(x) #x", "#define GG_PREFIX(x) GG_QUOTED(x)"]
        for number, name in enumerate(names):
            label = f"GG_PREFIX(__USER_LABEL_PREFIX__) {c_text.string(name)}"
            lines += [f"void gg_{number}(void) __asm__({label});"]
        calls = "".join(f"gg_{number}();" for number in range(len(names)))
        source = self._folder / "gg_libraries.c"
        source.write_text("\n".join([*lines, f"int main(void) {{ {calls} }}", ""]), "ascii")
        toolchain = self._driver.lines.toolchain
        try:
            product = self._driver.compile([*toolchain.flags, "-w", str(source)], self._product())
            is_cxx = any(name.startswith(("_Z", "__cxa", "__gxx")) for name in names)
            self._driver.link([product], self._folder / "libraries", is_cxx=is_cxx)
        except BuildError as error:
            said = set(c_text.IDENTIFIER.findall(str(_UNDEFINED.findall(error.printed))))
            return {name for name in names if source_text.spelling(name) in said}
        return set()

    def _source(self, file: Path, flags: Flags) -> Object | None:
        lines = self._driver.lines
        return self._compiled(lines.source_unit(relative(file, lines.c.folder), flags))

    def _compiled(self, unit: Sequence[str]) -> Object | None:
        *flags, source = unit
        if any(
            flag.startswith("-flto") for flag in (*self._driver.lines.toolchain.command, *flags)
        ):
            flags.append("-fno-lto")
        try:
            return formats.read(
                self._driver.compile_what_needs_no_sdk([*flags, source], self._product())
            )
        except BuildError:
            return None  # If the file is needed, the test's own build says why.

    def _product(self) -> Path:
        return self._folder / f"{next(self._numbers)}.o"


def _with_all_its_files(c: CSide, database: Database) -> CSide:
    """Return the C side with every source of the repository that the build compiles."""
    assert c.build
    own = [entry for entry in database.entries if entry.file.is_relative_to(c.build.root)]
    names = [*c.spec.sources, *(relative(entry.file, c.folder) for entry in own)]
    build = replace(c.build, sources=tuple(entry.command.flags for entry in own))
    return replace(c, spec=replace(c.spec, sources=names), build=build)
