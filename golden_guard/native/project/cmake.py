"""Configures a CMake project in golden-guard's cache, and again when anything it read changes."""

from __future__ import annotations

import os
import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from threading import Lock

from golden_guard.csource.c_text import HEADER_SUFFIXES
from golden_guard.native.build import dependencies
from golden_guard.native.project import database, flags, project_files, stamps
from golden_guard.native.project.cmake_reply import QUERIES, Reply
from golden_guard.native.project.database import Database, Entry
from golden_guard.support import processes, progress, scratch, shell, tool_files, words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.invocation import remembered

LISTS = "CMakeLists.txt"

# $CC names the toolchain of the test, which is not the firmware's. The others come from ctest.
_UNSET = ("CC", "MAKEFLAGS", "MFLAGS", "MAKELEVEL")
_ENVIRONMENT = ("cmake", "-E", "env", *(f"--unset={name}" for name in _UNSET))
_GENERATORS = {"make": "Unix Makefiles", "mingw32-make": "MinGW Makefiles"}
_READ_BY_CMAKE = ("CFLAGS", "CXXFLAGS", "ASMFLAGS", "LDFLAGS", "CXX")
_VARIABLE = re.compile(r"(?:ENV|env)\{(\w+)\}")
_READING = re.compile(r"\bfile\s*\(\s*(?:READ|STRINGS)[^)]*", re.IGNORECASE)
# CMake does not list what these commands read, or what the programs that they run read.
_UNLISTED = re.compile(
    r"\b(?i:execute_process|exec_program|add_custom_(command|target)|try_(run|compile)|file"
    r"|find_(file|path)|aux_source_directory|ExternalProject_Add|cmake_language)\s*\("
    r"|\b(EXISTS|IS_(DIRECTORY|SYMLINK|NEWER_THAN|READABLE|EXECUTABLE)|OPTIONAL)\b"
)
_WORD = re.compile(r"[\w.+-]+")
_CODE = (*database.SOURCE_SUFFIXES, *HEADER_SUFFIXES)
_TOOLCHAIN_FILE = re.compile(r"((?:-D)?CMAKE_TOOLCHAIN_FILE(?::\w+)?=|--toolchain=|)(.+\.cmake)")
_NO_COMPILER = re.compile(r"The CMAKE_\w+_COMPILER:\s+(\S.*)\s+is not a full path")


def configured(source: Path, options: Sequence[str], home: Path, root: Path) -> Database:
    """Return the project's build. Paths in `options` start from `home`."""
    for tool in ("cmake", _installed_make()):
        if not shell.which(tool):
            fact = f'"{tool}" was not found, and `c.build.cmake` needs it.'
            raise _failure(fact, "Install it.", code="tool-missing")
    options = [_from_anywhere(option, home) for option in options]
    with stamps.folder_for(source, options, stamps.seat(source, options)) as folder:
        build, stamp = folder / "build", stamps.read(folder)
        files = [Path(name) for name in stamp.get("files", ())]
        if not (build / database.NAME).is_file() or stamp.get("state") != _state(files, root):
            started = stamps.write(folder, {})
            _configure(source, build, options, home)
            files = _build_files(Reply(build), source, options, home, root)
            # For a file that was saved meanwhile, there is no telling which content CMake saw.
            if all(tool_files.changed_at(file.stat()) <= started for file in files):
                files += _written_outside(build, root)
                stamps.write(folder, {"files": [*map(str, files)], "state": _state(files, root)})
        reply, entries = Reply(build), database.entries(build / database.NAME, root)
        return Database(entries, tuple(files), reply.targets(), folder, _Generator(reply, build))


def _installed_make() -> str:
    return next(filter(shell.which, _GENERATORS), "make")


def _from_anywhere(option: str, home: Path) -> str:
    match = _TOOLCHAIN_FILE.fullmatch(option)
    return (
        f"{match[1]}{(home / match[2]).as_posix()}"
        if match and os.path.isfile(home / match[2])
        else option
    )


def _configure(source: Path, build: Path, options: Sequence[str], home: Path) -> None:
    """Start from nothing, since CMake's cache would keep a default that has changed since."""
    scratch.remove(build)
    for query in QUERIES:
        (build / query).parent.mkdir(parents=True, exist_ok=True)
        (build / query).touch()
    ours = [
        *("-S", str(source), "-B", str(build), "-G", _GENERATORS[_installed_make()]),
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        f"-DFETCHCONTENT_BASE_DIR={build.with_name('_deps').as_posix()}",  # which outlasts this
    ]
    with progress.working("configuring with CMake"):
        done = processes.run([*_ENVIRONMENT, "cmake", *options, *ours], home)
    if missing := _NO_COMPILER.search(done.stderr):
        fact = f'the build\'s compiler "{missing[1]}" was not found, so CMake cannot configure it.'
        hint = "Install it, or give `c.build.options` with which CMake succeeds on this computer."
        raise _failure(fact, hint, code="tool-missing")
    if done.returncode or not (build / database.NAME).is_file():
        outcome = "cannot configure" if done.returncode else "lists no file to compile in"
        fact = f"CMake {outcome} {display_path(source / LISTS)}."
        hint = "Give `c.build.options` what you pass to cmake."
        raise _failure(fact, hint, done.stderr, code="configure-failed")


def _build_files(
    reply: Reply, source: Path, options: Sequence[str], home: Path, root: Path
) -> list[Path]:
    """Return what CMake says that it read, and what it reads without saying so."""
    files = {*reply.inputs(root), *map(Path, dependencies.named_in(options, home))}
    files |= set(source.glob("CMake*Presets.json"))
    by_name: dict[str, list[Path]] = {}
    for path in project_files.below(root):
        by_name.setdefault(path.name, []).append(path)
    waiting = [file for file in files if os.path.isfile(file)]
    while waiting:
        named = {path for name in _names_in(waiting.pop()) for path in by_name.get(name, ())}
        waiting += [path for path in named - files if path.suffix == ".json" and path.is_file()]
        files |= named
    return sorted(filter(os.path.isfile, files))


def _written_outside(build: Path, root: Path) -> list[Path]:
    """Return what CMake wrote among the sources, which another configuration may overwrite."""
    text = tool_files.decoded((build / "CMakeFiles" / "Makefile.cmake").read_bytes())
    names = re.findall(
        r'"((?:\w:)?/.*)"', text.partition("CMAKE_MAKEFILE_PRODUCTS")[2].partition("\n  )")[0]
    )
    return [flags.located(name, build, root) for name in names]


def _names_in(file: Path) -> Iterator[str]:
    """Yield the names of the files whose content may have a part in configuring."""
    text = file.read_text(encoding="latin-1")
    if file.suffix == ".json":
        text = " ".join(re.findall(r'"include"\s*:\s*\[[^]]*', text))
    names = _WORD.findall(re.sub(r"#.*", "", text))
    yield from (name for name in names if not name.endswith(_CODE) and name != LISTS)
    yield from _WORD.findall(" ".join(_READING.findall(text)))


def _state(files: Sequence[Path], root: Path) -> str:
    texts = [file.read_text(encoding="latin-1") for file in files if os.path.isfile(file)]
    if any(_UNLISTED.search(re.sub(r"(?m)^\s*#.*", "", text)) for text in texts):
        return _this_invocation()
    names = {*_READ_BY_CMAKE, *(name for text in texts for name in _VARIABLE.findall(text))}
    names |= {name for name in os.environ if name.startswith("CMAKE_")}
    # A module of CMake's own may find a file that is new.
    findable = [p for p in project_files.below(root) if p.name.endswith((*_CODE, LISTS, ".cmake"))]
    folders = sorted({file.parent for file in files})
    beside = [sorted([*f.glob("*.cmake"), *f.glob("CMake*Presets.json")]) for f in folders]
    return stamps.digest(
        [
            stamps.contents(files),
            {name: os.environ.get(name) for name in sorted(names)},
            [*filter(os.path.exists, findable)],
            beside,
            shell.which("cmake"),
        ]
    )


@remembered
def _this_invocation() -> str:
    """Return a state that no later command of golden-guard will share."""
    return uuid.uuid4().hex


class _Generator:
    """Runs the custom commands that a target needs before it compiles, and compiles nothing."""

    def __init__(self, reply: Reply, build: Path) -> None:
        self._reply, self._build = reply, build
        self._done: set[tuple[str, ...]] = set()
        self._lock = Lock()

    def __call__(self, entries: Iterable[Entry]) -> None:
        with self._lock:
            for target in dict.fromkeys(entry.target for entry in entries):
                for step in self._reply.steps_before(target):
                    if step not in self._done:
                        self._make(step, target)
                        self._done.add(step)

    def _make(self, arguments: Sequence[str], target: str) -> None:
        with progress.working("generating the build's files"), stamps.locked(self._build.parent):
            done = processes.run([*_ENVIRONMENT, _installed_make(), "-s", *arguments], self._build)
        if done.returncode:
            fact = f"the build cannot generate the files that {target} needs."
            hint = "Fix the custom command, or install what it runs."
            raise _failure(fact, hint, done.stdout + done.stderr, code="generate-failed")


def _failure(fact: str, hint: str, printed: str = "", *, code: str) -> FindingsError:
    detail = words.last_lines(printed, 20)
    return FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, hint, detail=detail, code=code))
