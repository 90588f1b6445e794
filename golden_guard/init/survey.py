"""The project's Python and C files, and which of them a C function needs in order to build."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from golden_guard.csource import c_syntax, c_text
from golden_guard.csource.c_syntax import CFile
from golden_guard.git import work_tree
from golden_guard.init.prototypes import CFunction, Unit, functions_in
from golden_guard.support.files import GENERATED_MARK, SHIPPED, relative

HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".hxx")
C_SUFFIXES = (".c", *c_text.CXX_SUFFIXES, *HEADER_SUFFIXES)

_NOT_OWN = re.compile(r"(^|/)(\.[^/.][^/]*|site-packages|node_modules|build|venv|__pycache__)/")
_TEST = re.compile(r"(^|/)(tests?/|test_|conftest\.|setup\.py)|_test\.\w+$")


@dataclass(frozen=True)
class Build:
    """The `c` section, less its call. Paths are from the config's folder."""

    sources: list[str]
    headers: list[str]
    include: list[str]
    is_cxx: bool
    stubs: bool


class Survey:
    def __init__(self, folder: Path, named: Sequence[Path]) -> None:
        self.folder, self.named = folder, list(named)
        self._parsed: dict[Path, CFile] = {}
        self._units: dict[CFile, Unit] = {}

    @cached_property
    def files(self) -> list[Path]:
        if work_tree.top_level(self.folder):
            found = work_tree.files(self.folder, *(f"*{suffix}" for suffix in (".py", *C_SUFFIXES)))
        else:
            found = sorted(_walk(self.folder))
        return [p for p in found if not _NOT_OWN.search(relative(p, self.folder)) and p.is_file()]

    def own(self, *suffixes: str) -> list[Path]:
        """Less the tests, and what golden-guard has written."""
        paths = (path for path in self.files if path.suffix in suffixes)
        kept = (path for path in paths if not _TEST.search(relative(path, self.folder)))
        return [path for path in kept if GENERATED_MARK.encode() not in path.read_bytes()[:300]]

    @cached_property
    def c_files(self) -> list[CFile]:
        """The named ones come first."""
        return [self.parsed(path) for path in dict.fromkeys([*self.named, *self.own(*C_SUFFIXES)])]

    def parsed(self, path: Path) -> CFile:
        if path not in self._parsed:
            self._parsed[path] = CFile(path)
        return self._parsed[path]

    def definition_of(self, name: str, near: CFile) -> CFunction | None:
        short = name.rpartition("::")[2]
        files = sorted(self.c_files, key=lambda f: (f is not near, f.path.stem != near.path.stem))
        defined = (
            f for file in files if file.mentions(short) for f in functions_in(file) if f.body
        )
        seen = {file.path for file in self.unit(near).files}
        return next(
            (
                f
                for f in defined
                if f.short_name == short and (not f.is_static or f.file.path in seen)
            ),
            None,
        )

    def unit(self, file: CFile) -> Unit:
        if file not in self._units:
            self._units[file] = Unit(self._included(file)[0])
        return self._units[file]

    def build(self, functions: Sequence[CFunction]) -> Build:
        """The first is the one under test."""
        main = functions[0]
        sources = [path for path in self.named if path.suffix not in HEADER_SUFFIXES]
        sources += [
            file.path for file in self._needed(functions) if file.path.suffix not in HEADER_SUFFIXES
        ]
        headers = list(dict.fromkeys(self._header(function) for function in functions))
        parts = [self._included(self.parsed(path)) for path in dict.fromkeys([*sources, *headers])]
        files = [file for included, _ in parts for file in included]
        near = {self.folder, *(path.parent for path in (*sources, *headers))}
        folders = (
            f for _, searched in parts for f, is_quoted in searched if not (is_quoted and f in near)
        )
        lacking = {name for file in files for name in file.includes} - {f.path.name for f in files}
        is_cxx = any(self.parsed(path).is_cxx for path in headers) or (
            main.file.is_cxx and not self.parsed(headers[0]).mentions('extern "C"')
        )
        return Build(
            self._names(path for path in sources if path not in headers),
            [*["<Arduino.h>"] * any(p.suffix == ".ino" for p in headers), *self._names(headers)],
            self._names(folders),
            is_cxx,
            any((SHIPPED / "c" / "stubs" / name).is_file() for name in lacking)
            or any(file.path.suffix == ".ino" for file in files),
        )

    def _names(self, paths: Iterator[Path] | Sequence[Path]) -> list[str]:
        return list(dict.fromkeys(relative(path, self.folder) for path in paths))

    def _header(self, function: CFunction) -> Path:
        """Where none declares it, the call includes the source itself."""
        headers = [*self.unit(function.file).files, *self.c_files]
        declaring = (
            file.path
            for file in headers
            if file.path.suffix in HEADER_SUFFIXES and file.mentions(function.short_name)
            if any(other.name == function.name for other in functions_in(file))
        )
        return next(declaring, function.file.path)

    def _needed(self, functions: Sequence[CFunction]) -> list[CFile]:
        """The files that define these, and the functions and tables that they use in turn."""
        reached, files, seen = list(functions), dict[CFile, None](), set[str]()
        for function in reached:
            files[function.file] = None
            declared = {
                f.short_name for file in self.unit(function.file).files for f in functions_in(file)
            }
            for name in sorted(function.mentions - seen):
                seen.add(name)
                if name in declared:
                    reached += filter(None, [self.definition_of(name, function.file)])
                elif self._is_extern(name, function.file):
                    files |= dict.fromkeys(
                        [f for f in self.c_files if f.mentions(name) and name in f.definitions][:1]
                    )
        return list(files)

    def _is_extern(self, name: str, file: CFile) -> bool:
        texts = (
            c_syntax.text_of(other.root) for other in self.unit(file).files if other.mentions(name)
        )
        return any(re.search(rf"\bextern\b[^;(){{]*\b{name}\b", text) for text in texts)

    def _included(self, start: CFile) -> tuple[list[CFile], list[tuple[Path, bool]]]:
        """And each folder that had to be searched, with whether only for a name in quotes."""
        files, folders = [start], []
        for file in files:
            for name in file.includes:
                is_quoted = file.mentions(f'"{name}"')
                path = c_syntax.find(name, [file.path.parent]) if is_quoted else None
                if not path and (path := self._nearest(name, file.path)):
                    folders.append((path.parents[len(Path(name).parts) - 1], is_quoted))
                if path and self.parsed(path) not in files:
                    files.append(self.parsed(path))
        return files, folders

    def _nearest(self, name: str, to: Path) -> Path | None:
        paths = [p for p in (*self.named, *self.files) if p.as_posix().endswith(f"/{name}")]
        return max(paths, key=lambda path: len(os.path.commonpath([path, to])), default=None)


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _NOT_OWN.match(f"{name}/")]
        yield from (Path(parent, name) for name in names if name.endswith((".py", *C_SUFFIXES)))
