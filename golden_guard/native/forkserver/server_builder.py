"""Builds the rig from copies of the user's files, some of which have been changed."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from threading import Event

from golden_guard.config.c_side import CSide
from golden_guard.native.build import build_errors, driver, user_files
from golden_guard.native.build.command_lines import CommandLines
from golden_guard.native.forkserver.case_files import CaseLayout
from golden_guard.native.forkserver.fork_server import ForkServer
from golden_guard.native.harness import adapter, harness_files, property_code
from golden_guard.native.toolchain import Toolchain
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import relative
from golden_guard.support.findings import Finding
from golden_guard.support.processes import run
from golden_guard.support.workers import Workers, result_of
from golden_guard.vectors.model import Vectors

Edits = Mapping[Path, bytes]

SWITCH = harness_files.FOLDER / "forkserver" / "gg_switch.h"

_PARTS = ("gg_case.c", "gg_fork_server.c", "gg_guards.c")
_PART_FLAGS = (
    *("-O1", "-fno-fast-math", "-fno-strict-aliasing", "-fno-lto"),
    *("-foptimize-sibling-calls", "-fno-stack-protector"),  # see gg_prepare()
)


class NotBuilt(FindingsError):
    def __init__(self, finding: Finding, printed: str) -> None:
        super().__init__(finding)
        self.printed = printed


@dataclass(frozen=True)
class _Copy:
    recipe: CommandLines
    scratch: Path
    cancelled: Event

    def run(self, arguments: Sequence[str], *more: str) -> str:
        command = [*self.recipe.toolchain.command, *arguments]
        done = run([*command, *more], self.recipe.c.folder, self.cancelled)
        if done.returncode:
            finding = build_errors.explain(command, done.stderr or done.stdout, self.recipe)
            raise NotBuilt(finding, done.stderr)
        return done.stdout


class ServerBuilder:
    def __init__(
        self, c: CSide, vectors: Vectors, toolchain: Toolchain, folder: Path, workers: Workers
    ) -> None:
        """The buffers get room for every scene of `vectors`. All is written to `folder`."""
        self.c, self.toolchain, self.workers = c, toolchain, workers
        self.optimisation = "-O2"
        self._c = replace(c.with_relative_paths(), mirrors=())
        self.files, self._searched = user_files.gather(self._c)
        self._root, self._vectors = user_files.root_of(self.files, self._searched), vectors
        self._folder, self._harness = folder, folder / "harness"
        parts = (*_PARTS, *(property_code.PARTS if c.properties else ()))
        own = harness_files.shipped(
            [*parts, "gg_fork_server.h", SWITCH.name]
        ) | harness_files.headers(c)
        own[adapter.FILE] = adapter.source(self._c, vectors).encode()
        driver.lay_out(own, self._harness)
        flags = [*_PART_FLAGS, *["-DGG_WITH_PROPERTIES"] * bool(c.properties)]
        recipe = CommandLines(self._c, toolchain, str(self._harness), parts, flags)
        steps = driver.Steps(recipe, self._harness, workers.cancelled)
        units = list(recipe.units())[-len(parts) :]
        self._parts = {
            product: workers.submit(steps.compile, unit, product)
            for product, unit in zip((self._harness / f"{n}.o" for n in parts), units, strict=True)
        }

    def table(self, sites: int) -> CaseLayout:
        interface = self._vectors.interface
        counted = (o for o in interface.outputs if set(o.shape) & set(interface.counts))
        rooms = {output.name: adapter.room(output, self._vectors) for output in counted}
        loose = (o for o in interface.outputs if o.allow_nonfinite or not self.c.names(o.name))
        unwatched = frozenset(() if interface.has_reference else (output.name for output in loose))
        return CaseLayout(interface, rooms, sites, self._folder, unwatched)

    def preprocessed(self, edits: Edits) -> list[str]:
        """The text of each unit."""
        copy = self._copy(edits)
        return self.workers.each(lambda unit: copy.run(unit, "-E", "-w"), self._units(copy))

    def build(self, edits: Edits) -> ForkServer:
        copy = self._copy(edits)
        numbers = range(len(self._units(copy)))
        return self._linked(copy, self.workers.each(self._compiler(copy), numbers))

    def rebuilder(self) -> Callable[[Edits, Iterable[int]], ForkServer]:
        """For small changes, to be called from the workers. It is told which units they are in."""
        unchanged = self._unchanged

        def rebuilt(edits: Edits, units: Iterable[int]) -> ForkServer:
            copy = self._copy(edits)
            own = {number: self._compiler(copy)(number) for number in units}
            return self._linked(copy, [own.get(n, path) for n, path in enumerate(unchanged)])

        return rebuilt

    @cached_property
    def _unchanged(self) -> list[Path]:
        copy = self._copy({})
        return self.workers.each(self._compiler(copy), range(len(self._units(copy))))

    def _copy(self, edits: Edits) -> _Copy:
        scratch = Path(tempfile.mkdtemp(dir=self._folder))

        def moved(path: Path) -> Path:
            return scratch / "src" / relative(path, self._root)

        for folder in self._searched:
            moved(folder).mkdir(parents=True, exist_ok=True)
        files = {relative(path, self._root): data for path, data in {**self.files, **edits}.items()}
        driver.lay_out(files, scratch / "src")
        folders = tuple(map(moved, self._c.header_folders))
        c = replace(self._c, folder=moved(self._c.folder), header_folders=folders)
        recipe = CommandLines(
            c, self.toolchain, str(self._harness), (), optimisation=self.optimisation
        )
        return _Copy(recipe, scratch, self.workers.cancelled)

    def _units(self, copy: _Copy) -> list[list[str]]:
        return list(copy.recipe.units())

    def _compiler(self, copy: _Copy) -> Callable[[int], Path]:
        # Firmware builds often set -Werror, which would reject a mutant before any scene saw it.
        lenient = [
            "-w",
            "-ferror-limit=0" if "clang" in self.toolchain.compiler else "-fmax-errors=0",
        ]

        def compiled(number: int) -> Path:
            product = copy.scratch / f"{number}.o"
            copy.run([*self._units(copy)[number], "-c"], *lenient, "-pipe", "-o", str(product))
            return product

        return compiled

    def _linked(self, copy: _Copy, objects: Sequence[Path]) -> ForkServer:
        for job in self._parts.values():
            result_of(job)
        recipe, program = copy.recipe, copy.scratch / "fork_server"
        link = recipe.link([*map(str, [*objects, *self._parts])])
        link = [*link, *driver.cxx_library(recipe, self.workers.cancelled)]
        copy.run([*link, *driver.sweeps(self.toolchain)[0]], "-o", str(program))
        return ForkServer(program, self.c, self.toolchain, self.workers.cancelled)
