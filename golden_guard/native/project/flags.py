"""Reads a command of the firmware's build, and keeps the flags that decide what the code means.

A flag that is not known here is kept. If it is foreign to the compiler, that is an error to see,
whereas a dropped one could change the numbers in silence.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from golden_guard.config.real_build import FOLDER_FLAGS, FORCING_FLAGS
from golden_guard.support import shell, tool_files
from golden_guard.support.frozen import frozen

_LAUNCHER = re.compile(r"(s?ccache|distcc|icecc|buildcache|env)(\.exe)?|\w+=.*")
_SYNONYMS = {"--include": "-include", "--imacros": "-imacros", "--std": "-std="}
_WITH_A_VALUE = re.compile(rf"({'|'.join((*FOLDER_FLAGS, *FORCING_FLAGS))}|-[DUox])(.*)", re.S)
_DROPPED_WITH_A_VALUE = (
    *("-MF", "-MT", "-MQ", "-MJ", "-T", "-L", "-u", "-Xlinker", "-Xassembler", "-arch"),
    *("--param", "--sysroot", "-isysroot", "-specs", "--specs", "-include-pch", "-mllvm"),
)
# Warnings, debugging, the layout of the output, instrumentation, and the C library's location.
_DROPPED = re.compile(
    r"-(c|w|v|s|p|pg|pipe|static|shared|pedantic.*|save-temps.*|nostd.*|nostartfiles|-coverage)"
    r"|-([WgMLlTB]|Q|-?specs=|-sysroot=|-param=|-gcc-toolchain=|stdlib=).*"
    r"|-f(no-)?(pic|PIC|pie|PIE|plt|ident|(function|data)-sections|omit-frame-pointer|jump-tables"
    r"|(asynchronous-)?unwind-tables|strict-volatile-bitfields|defer-pop|shrink-wrap|zero-init.*"
    r"|(lto|fat-lto|use-l|whole-program|stack-|sanitize|profile|test-coverage|instrument|diagn"
    r"|color|ansi-escape|message|max-errors|error-limit|dump|callgraph|cyclomatic|analyzer|tree-"
    r"|ipa-|reorder-|visibility|cf-protection|tls-model|pch|module|deps|debug|record|devirt"
    r"|inline-limit|split-wide|merge-|(macro|file)-prefix-map).*)"
)
_OF_A_C_LIBRARY = ("stdio.h", "stddef.h", "stdint.h")
_MOST_RESPONSE_FILES = 16  # within each other


@frozen
class Command:
    compiler: str
    flags: tuple[str, ...]  # a path or a macro is the word after its flag, and paths are absolute
    machine: tuple[str, ...]  # the flags that only one kind of processor understands
    output: str


def parse(words: Sequence[str], directory: Path, root: Path) -> Command:
    """Read a command that ran in `directory`. `root` is the top of the user's project."""
    start = next(n for n, word in enumerate([*words, ""]) if not _is_a_launcher(word))
    compiler, *arguments = words[start:] or [""]
    flags, machine, output = list[str](), list[str](), ""
    rest = _unwrapped(_expanded(arguments, directory))
    for word in rest:
        if word in _DROPPED_WITH_A_VALUE:
            next(rest, None)
        elif word in ("-target", "--target"):
            machine.append(f"--target={next(rest, '')}")
        elif word.startswith(("-m", "--target=")):
            machine.append(word)
        elif match := _WITH_A_VALUE.fullmatch(word):
            flag, value = match[1], match[2] or next(rest, "")
            if flag == "-o":
                output = value
            else:
                flags += _with_value(flag, value, directory, root)
        elif word.startswith("-") and word != "--" and not _DROPPED.fullmatch(word):
            flags.append(word)
    if not any(flag.startswith("-O") for flag in flags):
        flags.append("-O0")
    return Command(os.path.basename(compiler), tuple(flags), tuple(machine), output)


def located(name: str, directory: Path, root: Path) -> Path:
    """Return a path of the build as it is called from `root`, whatever links either went by."""
    path = directory / name
    if ".." not in path.parts and path.is_relative_to(root):
        return path
    real, real_root = Path(os.path.realpath(path)), os.path.realpath(root)
    return root / real.relative_to(real_root) if real.is_relative_to(real_root) else real


def _is_a_launcher(word: str) -> bool:
    return bool(_LAUNCHER.fullmatch(word) or _LAUNCHER.fullmatch(os.path.basename(word)))


def _with_value(flag: str, value: str, directory: Path, root: Path) -> list[str]:
    if flag in FOLDER_FLAGS:
        folder = located(value, directory, root)
        is_foreign = flag == "-isystem" or not folder.is_relative_to(root)
        if is_foreign and any(os.path.isfile(folder / name) for name in _OF_A_C_LIBRARY):
            return []  # Each toolchain brings its own C library.
        return [flag, str(folder)]
    if flag in FORCING_FLAGS and os.path.isfile(path := located(value, directory, root)):
        if path.stem != "cmake_pch":
            return [flag, str(path)]
        # It names the user's headers by absolute paths, which would not lead into a copy.
        names = re.findall(r'#include [<"](.*)[">]', tool_files.decoded(path.read_bytes()))
        return [word for name in names for word in _with_value(flag, name, directory, root)]
    return [flag, value]


def _expanded(words: Sequence[str], directory: Path, depth: int = 0) -> Iterator[str]:
    for word in words:
        if not word.startswith("@"):
            yield word
        elif depth == _MOST_RESPONSE_FILES:
            raise ValueError(f"the response file {word[1:]} includes itself")
        else:
            text = tool_files.decoded((directory / word[1:]).read_bytes())
            yield from _expanded(shell.split(text), directory, depth + 1)


def _unwrapped(words: Iterator[str]) -> Iterator[str]:
    """Yield each flag in its plain spelling."""
    for word in words:
        name, _, value = word.partition("=")
        if word.startswith("-Wp,"):
            yield from word.split(",")[1:]
        elif name in _SYNONYMS:
            yield _SYNONYMS[name] + (value or next(words, ""))
        elif word not in ("-Xclang", "-Xpreprocessor"):
            yield word
