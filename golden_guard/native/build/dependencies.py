"""All that a step of a build depends on, as the compiler and the linker report it."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from golden_guard.support import tool_files
from golden_guard.support.frozen import frozen

SEARCH_PATHS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "INCLUDE", "LIB")

_PATH_FLAG = re.compile(r"^-(?:[ILTB]|iquote|isystem|idirafter|include|imacros)")
_INCLUDED = re.compile(rb'include(?:_next)?[ \t(]*["<]([^">\n\0]+)[">]')
# Nobody reports what the assembler reads, or which file a macro asked about in vain.
_UNREPORTED = (  # Each starts with plain text, which is many times faster to search for.
    re.compile(rb'\.(?:(?i:incbin)|include\s+\\?")'),
    re.compile(rb"__has_include(?<!define\s__has_include)(?:_next)?\s*\(\s*\w"),
)
_ONLY_DATA = "gg_vectors.h"  # and it may have a hundred megabytes of that
# An archive stands with its member: as (ARCHIVE)MEMBER, ARCHIVE(MEMBER) or ARCHIVE[2](MEMBER).
_ARCHIVE = re.compile(r"\((.*)\)[^()]*|(.*?)(?:\[\d+\])?\([^()]*\)")
_SEARCHED = re.compile(r"-l\S+ \((.*)\)")
_LIBRARY_SUFFIXES = (".a", ".so", ".dylib", ".tbd", ".dll.a", ".lib", ".dll")
_SYSTEM_FOLDERS = ("/usr/local/include", "/usr/local/lib")


@frozen
class Dependencies:
    """The files that were read, and the places where a new file would be read instead."""

    files: Sequence[str]
    folders: Sequence[str]
    names: Sequence[str]

    def present(self) -> Iterator[str]:
        # Windows and macOS find a name in any case.
        starts = [(name, re.split(r"[/\\]", name)[0].casefold()) for name in self.names]
        for folder in self.folders:
            with suppress(OSError):
                entries = {"..", ".", "", *map(str.casefold, os.listdir(folder))}
                paths = _paths((name for name, start in starts if start in entries), folder)
                yield from filter(os.path.isfile, paths)


def digest(path: str | Path) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def included(source: str) -> list[str]:
    return list(map(tool_files.decoded, _INCLUDED.findall(Path(source).read_bytes())))


def named_in(arguments: Iterable[str], folder: Path) -> list[str]:
    """Return whatever in a command may be a path."""
    pieces = (piece for word in arguments for piece in (word, *re.split("[,=]", word)))
    return _paths((_PATH_FLAG.sub("", piece) for piece in pieces), folder)


def prerequisites(rule: str) -> list[str]:
    names = re.sub(r"\\\r?\n", " ", rule).partition(": ")[2]
    words = re.findall(r"(?:\\[ #]|\S)+", names)
    return [re.sub(r"\\([ #:])", r"\1", word).replace("$$", "$") for word in words]


def of_compile(arguments: Sequence[str], rule: str, folder: Path) -> Dependencies | None:
    """Return the inputs by the rule that -MD wrote, or None if they cannot be known."""
    files = _paths(prerequisites(rule), folder)
    texts = [Path(file).read_bytes() for file in files if Path(file).name != _ONLY_DATA]
    if not files or any(form.search(text) for form in _UNREPORTED for text in texts):
        return None
    names = {tool_files.decoded(name) for text in texts for name in _INCLUDED.findall(text)}
    # An #include of a macro spells no name, so each way to reach a file is watched too.
    names |= {"/".join(Path(file).parts[-depth:]) for file in files for depth in (1, 2, 3)}
    return _inputs(arguments, files, names, folder)


def of_link(arguments: Sequence[str], trace: str, folder: Path) -> Dependencies | None:
    """Return the inputs by what the linker printed for -t, or None if they cannot be known."""
    files = list(filter(os.path.isfile, _paths(_traced(trace), folder)))
    scripts = (path for path in named_in(arguments, folder) if re.search(r"\.(lds?|x)$", path))
    texts = (Path(script).read_bytes() for script in scripts if os.path.isfile(script))
    if not files or "\ufffd" in trace or any(b"INCLUDE" in text for text in texts):
        return None  # With that character, a name was printed in another encoding.
    asked = [word[2:] for word in arguments if word.startswith("-l")]
    libraries = _with_suffixes(start + name for name in asked for start in ("lib", ""))
    # Some linkers list an archive only if they take something from it, as they may next time.
    files += Dependencies([], named_in(arguments, folder), libraries).present()
    names = _with_suffixes(Path(file).stem for file in files)
    return _inputs(arguments, files, {*names, *libraries}, folder)


def _traced(trace: str) -> Iterator[str]:
    for line in trace.splitlines():
        yield line
        for form in (_ARCHIVE, _SEARCHED):
            if match := form.fullmatch(line):
                yield from filter(None, match.groups())


def _with_suffixes(stems: Iterable[str]) -> list[str]:
    return [stem + suffix for stem in stems for suffix in _LIBRARY_SUFFIXES]


def _inputs(
    arguments: Sequence[str], files: Sequence[str], names: Iterable[str], folder: Path
) -> Dependencies | None:
    if any(re.search("(^|,)(@|-MM)", word) for word in arguments):
        return None  # more arguments stand in a file, or system headers go unreported
    named = named_in(arguments, folder)
    from_outside = (p for name in SEARCH_PATHS for p in os.environ.get(name, "").split(os.pathsep))
    # A folder that does not exist yet may come to, so every word of the command is kept.
    folders = {*named, *_paths(from_outside, folder), *map(os.path.dirname, files)}
    return Dependencies(
        sorted({*files, *filter(os.path.isfile, named)}),
        sorted({*folders, *_SYSTEM_FOLDERS}),
        sorted(names),
    )


def _paths(words: Iterable[str], folder: str | Path) -> list[str]:
    spelled = map(tool_files.with_own_separators, filter(None, words))
    return list(dict.fromkeys(os.path.join(folder, word) for word in spelled))
