"""The files that a Makefile or a platformio.ini pulls in, whatever their names."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from golden_guard.support.files import join_path

_INCLUDE = re.compile(r"^[ \t]*[-s]?include[ \t]+(.*)", re.M)
_EXTRA = re.compile(r"^extra_(?:configs|scripts?)[ \t]*[=:](.*(?:\n(?:[ \t].*|(?=\n)))*)", re.M)
_ASSIGNMENT = re.compile(r"^[ \t]*(?:(?:export|override) +)?(\w+)[ \t]*[:?+]*=(.*)", re.M)
_REFERENCE = re.compile(r"\$[({]([^(){}]*)[)}]|\$[A-Z_]{2,}")
_PASSING_ON = re.compile(r"(?:wildcard|sort|strip|abspath|realpath)\s+(.*)")
_MADE_BY_A_COMPILER = (".d", ".dep", ".o", ".P", ".Po", ".Plo")
_MOST_WAYS = 200  # to expand one line


def with_all_they_include(files: Iterable[Path], root: Path) -> list[Path]:
    """Return the build files, and each file that one of them may include."""
    texts = {file: _text(file) for file in files}
    readers = {file for file in texts if re.search(r"(?i)makefile|\.(mk|mak|ini)$", file.name)}
    while True:
        variables: dict[str, list[str]] = {}
        for file in sorted(readers):
            for name, value in _ASSIGNMENT.findall(texts[file]):
                variables.setdefault(name, []).append(value.strip())
        named = {path for file in readers for path in _named(file, texts[file], variables, root)}
        if named <= readers:
            return list(texts)
        readers |= named
        texts |= {file: _text(file) for file in named}


def _text(file: Path) -> str:
    text = file.read_text(encoding="latin-1") if os.path.isfile(file) else ""
    return re.sub(r"#.*", "", text.replace("\\\n", " "))


def _named(file: Path, text: str, variables: Mapping[str, list[str]], root: Path) -> Iterator[Path]:
    # A name starts from where the tool runs, which is this folder or one above it.
    folders = [folder for folder in file.parents if folder.is_relative_to(root)]
    lines = [*_INCLUDE.findall(text), *_EXTRA.findall(text)]
    words = {w for line in lines for way in _ways(line, variables) for w in re.split(r"[\s,]", way)}
    for word in words:
        pattern = re.sub(r"^(pre:|post:)?(\*/)?", "", word)
        for folder in folders if pattern.strip("*/") else ():
            paths = (join_path(folder, name) for name in glob.glob(pattern, root_dir=folder))
            if found := [path for path in paths if os.path.isfile(path)]:
                yield from (path for path in found if path.suffix not in _MADE_BY_A_COMPILER)
                break


def _ways(line: str, variables: Mapping[str, list[str]]) -> Iterator[str]:
    """Yield the line with each value that its variables may have. An unknown one becomes `*`."""
    waiting = [line]
    for _ in range(_MOST_WAYS):
        if not waiting:
            return
        text = waiting.pop(0)
        if reference := _REFERENCE.search(text):
            inner = reference[1] or ""
            passed = _PASSING_ON.fullmatch(inner)
            values = [passed[1]] if passed else variables.get(inner, ["*"])
            waiting += [text[: reference.start()] + v + text[reference.end() :] for v in values]
        else:
            yield text
    yield from (_REFERENCE.sub("*", text) for text in waiting)
