"""The project's Python and C files, and which of them a C function needs in order to build."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from golden_guard.csource import c_syntax
from golden_guard.csource.c_functions import CFunction, TranslationUnit, functions_in
from golden_guard.csource.c_syntax import CFile
from golden_guard.csource.c_text import CXX_SUFFIXES, HEADER_SUFFIXES
from golden_guard.git import work_tree
from golden_guard.init.naming import snake
from golden_guard.support.files import GENERATED_MARK, SHIPPED, relative
from golden_guard.support.frozen import frozen

C_SUFFIXES = (".c", *CXX_SUFFIXES, *HEADER_SUFFIXES)

_NOT_OWN = re.compile(r"(^|/)(\.[^/.][^/]*|site-packages|node_modules|build|venv|__pycache__)/")
_STANDARD_HEADER = re.compile(
    r"(assert|complex|ctype|errno|fenv|float|inttypes|limits|math|signal|string|time"
    r"|std(arg|bool|def|int|io|lib))\.h"
)
_TEST = re.compile(r"(^|/)(tests?/|test_|conftest\.|setup\.py)|_test\.\w+$")
_MOCK = re.compile(r"(^|[/_-])((mock|fake|stub|dummy|test)s?|mocked|testing|unittests?)([/_.-]|$)")
_WEAK = re.compile(r"(\b|_)weak(\b|_)", re.IGNORECASE)


@frozen
class DraftBuild:
    """The `c` section, less its call. Paths are from the config's folder."""

    sources: list[str]
    headers: list[str]
    include: list[str]
    is_cxx: bool
    stubs: bool
    project: Mapping[str, Any] | None = None  # c.build
    without: list[str] = field(default_factory=list)
    defines: Mapping[str, int | str] = field(default_factory=dict)
    assumed: Sequence[str] = ()  # the defines that nothing in the project confirms
    choices: Mapping[str, list[str]] = field(default_factory=dict)  # a source, and its equals
    has_vectors: bool = False  # whether the call passes a std::vector
    mocks: Sequence[str] = ()  # the sources and include folders that seem to be stand-ins

    def including(self, names: Iterable[str]) -> DraftBuild:
        """Return the build with further headers. A source among them is not compiled again."""
        headers = list(dict.fromkeys([*self.headers, *names]))
        return replace(self, headers=headers, sources=[s for s in self.sources if s not in headers])


class Survey:
    def __init__(self, folder: Path, named: Sequence[Path]) -> None:
        self.folder, self.named = folder, list(named)
        self._parsed: dict[Path, CFile] = {}
        self._units: dict[CFile, TranslationUnit] = {}
        self._beside: dict[CFile, list[CFile]] = {}
        self._equals: dict[Path, list[Path]] = {}
        self._tested = folder  # the file of the function under test, once that is known

    @cached_property
    def files(self) -> list[Path]:
        return self.listed(".py", *C_SUFFIXES)

    def listed(self, *suffixes: str) -> list[Path]:
        """Return the files with these suffixes, except what git ignores and what tools install."""
        return [path for path in self._names_of_files if path.suffix in suffixes and path.is_file()]

    def written(self, *suffixes: str) -> list[Path]:
        """Return the sources with these suffixes, except what golden-guard generated."""
        return [path for path in self.files if path.suffix in suffixes and not _is_generated(path)]

    def own(self, *suffixes: str) -> list[Path]:
        """Return the sources with these suffixes, except tests and what golden-guard generated."""
        return [p for p in self.written(*suffixes) if not _TEST.search(self._names_of_files[p])]

    @cached_property
    def _names_of_files(self) -> dict[Path, str]:
        is_in_git = work_tree.top_level(self.folder)
        found = work_tree.files(self.folder) if is_in_git else sorted(_walk(self.folder))
        names = {path: relative(path, self.folder) for path in found}
        return {path: name for path, name in names.items() if not _NOT_OWN.search(name)}

    @cached_property
    def c_files(self) -> list[CFile]:
        """Return the project's C files, with those that the user named first."""
        return [self.parsed(path) for path in dict.fromkeys([*self.named, *self.own(*C_SUFFIXES)])]

    def parsed(self, path: Path) -> CFile:
        if path not in self._parsed:
            self._parsed[path] = CFile(path)
        return self._parsed[path]

    def beside(self, file: CFile) -> list[CFile]:
        """Return the file, and the project's headers that it includes itself."""
        if file not in self._beside:
            paths = filter(None, (self._nearest(name, file.path) for name in file.includes))
            self._beside[file] = [file, *map(self.parsed, paths)]
        return self._beside[file]

    def definition_of(self, name: str, near: CFile) -> CFunction | None:
        short = name.rpartition("::")[2]
        included = {file.path for file in self.unit(near).files}
        defined = [
            function
            for file in sorted(self._mentioning(short), key=lambda f: self._distance(f, near))
            for function in functions_in(file)
            if function.short_name == short and function.body
            if not function.is_static or function.file.path in included
        ]
        self._choose([f.file for f in defined if f.name == defined[0].name], near)
        return next(iter(defined), None)

    def choices(self, sources: Sequence[str]) -> dict[str, list[str]]:
        """Return the sources that were taken though another, as of another port, was as likely."""
        groups = (self._names(paths) for paths in self._equals.values())
        return {group[0]: group for group in groups if set(group) & set(sources) == {group[0]}}

    def mocks(self, build: DraftBuild) -> list[str]:
        """Return the sources and folders that look like a test's stand-ins, and were not named."""
        paths = (Path(os.path.abspath(self.folder / n)) for n in (*build.sources, *build.include))
        return self._names(p for p in paths if p not in self.named and _is_mock(p, self._tested))

    def _mentioning(self, name: str) -> list[CFile]:
        return [file for file in self.c_files if file.mentions(name)]

    def _distance(self, file: CFile, near: CFile) -> tuple[int, ...]:
        return (
            file is not near,
            file.path not in self.named,
            _is_mock(file.path, near.path),
            file.path.stem != near.path.stem,
            -len(Path(os.path.commonpath([file.path, near.path])).parts),
        )

    def _choose(self, definers: Sequence[CFile], near: CFile) -> list[CFile]:
        """Return the nearest of the files that define one name, if any, and remember a tie."""
        distances = {file: self._distance(file, near) for file in definers}
        best = [file for file in distances if distances[file] == min(distances.values())]
        if best and _WEAK.search(c_syntax.text_of(best[0].root)):  # Another may override it.
            best += [f for f in distances if f not in best and not _is_mock(f.path, near.path)]
        if len({file.path.read_bytes() for file in best}) > 1:
            self._equals[best[0].path] = [file.path for file in best]
        return best[:1]

    def unit(self, file: CFile) -> TranslationUnit:
        if file not in self._units:
            self._units[file] = TranslationUnit(self._included(file)[0])
        return self._units[file]

    def build(self, functions: Sequence[CFunction]) -> DraftBuild:
        """Return what builds these functions, of which the first is the one under test."""
        main, self._tested = functions[0], functions[0].file.path
        paths = [*self.named, *(file.path for file in self._needed(functions))]
        sources = [path for path in paths if path.suffix not in HEADER_SUFFIXES]
        headers = list(dict.fromkeys(self._header(function) for function in functions))
        parts = [self._included(self.parsed(path)) for path in dict.fromkeys([*sources, *headers])]
        files = [file for included, _ in parts for file in included]
        near = {self.folder, *(path.parent for path in (*sources, *headers))}
        searched = [folder for _, folders in parts for folder in folders]
        include = (folder for folder, is_quoted in searched if not (is_quoted and folder in near))
        lacking = {name for file in files for name in file.includes} - {f.path.name for f in files}
        is_cxx = any(self.parsed(path).is_cxx for path in headers) or (
            main.file.is_cxx and not self.parsed(headers[0]).mentions('extern "C"')
        )
        arduino = ["<Arduino.h>"] if any(path.suffix == ".ino" for path in headers) else []
        has_stub = any((SHIPPED / "c" / "stubs" / name).is_file() for name in lacking)
        # A source that another includes would be defined twice if it were compiled too.
        included = {*headers, *(file.path for whole, _ in parts for file in whole[1:])}
        return DraftBuild(
            sources=self._names(path for path in sources if path not in included),
            headers=[*arduino, *self._names(headers)],
            include=self._names(include),
            is_cxx=is_cxx,
            stubs=has_stub or any(file.path.suffix == ".ino" for file in files),
        )

    def completed(self, build: DraftBuild, undefined: Iterable[str]) -> DraftBuild:
        """Return the build with the sources that seem to define what the linker missed.

        The text alone misses what a macro defines, and what another branch of an `#if` calls.
        """
        others = [
            file
            for file in self.c_files
            if file.path.suffix not in HEADER_SUFFIXES
            if relative(file.path, self.folder) not in (*build.sources, *build.headers)
        ]
        own = (name for name in (*build.sources, *build.headers) if not name.startswith("<"))
        near = self.parsed(Path(os.path.abspath(self.folder / next(own))))
        found = [file for name in undefined for file in self._choose(_definers(name, others), near)]
        folders = (folder for file in found for folder, _ in self._included(file)[1])
        return replace(
            build,
            sources=[*build.sources, *self._names(file.path for file in found)],
            include=list(dict.fromkeys([*build.include, *self._names(folders)])),
        )

    def _names(self, paths: Iterable[Path]) -> list[str]:
        return list(dict.fromkeys(relative(path, self.folder) for path in paths))

    def _header(self, function: CFunction) -> Path:
        """Return the header that declares it, or else its source, for the call to include."""
        headers = [*self.unit(function.file).files, *self.c_files]
        declaring = (
            file.path
            for file in headers
            if file.path.suffix in HEADER_SUFFIXES and file.mentions(function.short_name)
            if any(other.name == function.name for other in functions_in(file))
        )
        return next(declaring, function.file.path)

    def _needed(self, functions: Sequence[CFunction]) -> list[CFile]:
        """Return the files that define these, and the functions and tables that they use."""
        reached, files, seen = list(functions), dict[CFile, None](), set[str]()
        for function in reached:
            files[function.file] = None
            declared = {f.short_name for f in self.unit(function.file).functions}
            for name in sorted(function.mentions - seen):
                seen.add(name)
                if name in declared:
                    reached += filter(None, [self.definition_of(name, function.file)])
                elif self._is_extern(name, function.file):
                    defining = [f for f in self._mentioning(name) if name in f.definitions]
                    files |= dict.fromkeys(self._choose(defining, function.file))
        return list(files)

    def _is_extern(self, name: str, file: CFile) -> bool:
        texts = (c_syntax.text_of(f.root) for f in self.unit(file).files if f.mentions(name))
        return any(re.search(rf"\bextern\b[^;(){{]*\b{name}\b", text) for text in texts)

    def _included(self, start: CFile) -> tuple[list[CFile], list[tuple[Path, bool]]]:
        """Return all that a file includes, and each folder searched, with whether for quotes."""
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
        if _STANDARD_HEADER.fullmatch(name):  # A library's own string.h must not hide libc's.
            return None
        namesakes = self._by_name.get(name.rpartition("/")[2], ())
        paths = [path for path in namesakes if path.as_posix().endswith(f"/{name}")]
        paths = [path for path in paths if not _is_mock(path, to)] or paths
        return max(paths, key=lambda path: len(os.path.commonpath([path, to])), default=None)

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for path in (*self.named, *self.files):
            found[path.name].append(path)
        return found


def _definers(name: str, files: Sequence[CFile]) -> list[CFile]:
    """A file that only mentions the name counts if it is named after it, as for fft_init_64."""

    def defines(file: CFile) -> bool:
        functions = (f.short_name for f in functions_in(file) if f.body and not f.is_static)
        return name in file.definitions or name in functions

    files = [file for file in files if file.mentions(name)]
    named_after = [f for f in files if set(f.path.stem.split("_")) <= set(name.split("_"))]
    return list(filter(defines, files)) or named_after


def _is_mock(path: Path, user: Path) -> bool:
    """Only the part of the path that it does not share with the file that uses it counts."""
    parts = path.relative_to(os.path.commonpath([path, user])).parts
    return any(_MOCK.search(snake(part)) for part in parts)


def _is_generated(path: Path) -> bool:
    with path.open("rb") as file:
        return GENERATED_MARK.encode() in file.read(300)


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _NOT_OWN.match(f"{name}/")]
        yield from (Path(parent, name) for name in names)
