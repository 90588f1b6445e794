"""What the firmware's own build says about the files of a twin."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import field, replace
from pathlib import Path

from golden_guard.support.frozen import frozen

FOLDER_FLAGS = ("-iquote", "-I", "-isystem", "-idirafter")  # in the order of the search
FORCING_FLAGS = ("-include", "-imacros")

Flags = tuple[str, ...]  # A path or a macro is the word after its flag.


@frozen
class Machine:
    """The processor that the firmware is built for."""

    name: str = ""  # empty for this computer
    toolchain: str | None = None  # the built-in one that matches
    flags: Flags = ()  # for that toolchain, or else for this computer's compilers
    real_flags: Flags = field(default=(), compare=False)  # the build's own, for the processor


@frozen
class RealBuild:
    root: Path
    listed: int  # how many of the sources the config names itself
    found_with: tuple[str, ...]  # the compiler and its flags, whose branches were followed
    call: Flags = ()
    sources: tuple[Flags, ...] = ()  # in the order of c.sources
    link: Flags = ()
    machine: Machine = Machine()
    build_files: tuple[Path, ...] = ()
    folder: Path | None = None  # in the cache, with the files that the build generates
    notes: tuple[str, ...] = ()

    @property
    def all_flags(self) -> Flags:
        return tuple(flag for flags in dict.fromkeys([self.call, *self.sources]) for flag in flags)

    def with_paths(self, moved: Callable[[str], str]) -> RealBuild:
        def changed(flags: Flags) -> Flags:
            return tuple(
                moved(word) if _is_a_path(flag, word) else word for flag, word in _paired(flags)
            )

        return replace(self, call=changed(self.call), sources=tuple(map(changed, self.sources)))


def values(flags: Sequence[str], *names: str) -> list[str]:
    """Return the word after each of these flags."""
    return [word for flag, word in _paired(flags) if flag in names]


def folders(flags: Sequence[str]) -> list[Path]:
    return [*dict.fromkeys(Path(word) for flag in FOLDER_FLAGS for word in values(flags, flag))]


def macros(flags: Sequence[str]) -> dict[str, str | None]:
    """Return the body that each macro has in the end. It is None for one that is undefined."""
    found: dict[str, str | None] = {}
    for flag, word in _paired(flags):
        if flag in ("-D", "-U"):
            name, has_a_body, body = word.partition("=")
            found[name] = None if flag == "-U" else body if has_a_body else "1"
    return found


def _is_a_path(flag: str, word: str) -> bool:
    return flag in (*FOLDER_FLAGS, *FORCING_FLAGS) and os.path.isabs(word)


def _paired(flags: Sequence[str]) -> Iterator[tuple[str, str]]:
    return zip(["", *flags], flags, strict=False)
