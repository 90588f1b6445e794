"""The project's files that a ready-made library was made from."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from golden_guard.config.c_side import CSide
from golden_guard.csource import c_text
from golden_guard.git import work_tree
from golden_guard.git.command import ask
from golden_guard.native.build import user_files
from golden_guard.native.project import database, included, project_files, written
from golden_guard.native.project.source_text import SourceText, without_comments
from golden_guard.support import tool_files
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import join_path, relative

_INCLUDED = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n\0]+)', re.M)
_FOLDER = re.compile(r"-(?:I|iquote|isystem) *(?:\S*/)?([\w.+-]+)")
_FUNCTION = re.compile(r"([A-Za-z_]\w*)\s*[([]")


def made_into(library: Path, c: CSide, root: Path) -> set[Path]:
    sources = list(_sources(library, c, root))
    rules = included.with_all_they_include(_build_files(library, sources, root), root)
    return {*sources, *_headers(sources, rules, c, root), *rules}


def changed_since(library: Path, inputs: set[Path]) -> list[Path]:
    commit = project_files.last_commit(library) if inputs else None
    newer = project_files.newer_than(library, inputs)
    return [path for path in newer if not (commit and _means_the_same(path, commit))]


def _sources(library: Path, c: CSide, root: Path) -> Iterator[Path]:
    """An object keeps its source's name. If that was stripped, the called functions tell."""
    data, listed = library.read_bytes(), {join_path(c.folder, name) for name in c.spec.sources}
    files = [p for p in project_files.below(root) if p.name.endswith(database.SOURCE_SUFFIXES)]
    spelled = {
        tool_files.decoded(n)
        for n in re.findall(rb"(?<![\w.+-])[\w.+-]+\.(?i:c|cc|cpp|cxx|s)\b", data)
    }
    named = [path for path in files if path.name in spelled]
    for path in named or files:
        if path not in listed and path.is_file():
            names = _FUNCTION.findall(path.read_text(encoding="latin-1") if named else c.calls)
            text = SourceText(path)
            defines = text.may_define if named else text.defines_function
            if any(defines(name) and name.encode() in data for name in set(names)):
                yield path


def _headers(sources: list[Path], rules: list[Path], c: CSide, root: Path) -> list[Path]:
    """The library's flags are not known, so a header is also looked for by its name."""
    folders = [*c.quote_folders, *(c.folder / name for name in c.spec.include)]
    said = {word for file in rules for word in _FOLDER.findall(file.read_text(encoding="latin-1"))}
    found, starts, asked = dict[Path, bytes](), list(sources), set[str]()
    while starts:
        found |= user_files.follow(starts, folders)
        names = {
            tool_files.decoded(n) for text in found.values() for n in _INCLUDED.findall(text)
        } - asked
        asked |= names
        starts = []
        for name in names:
            tail = os.sep + os.path.normpath(name).replace(f"..{os.sep}", "")
            alike = [path for path in project_files.below(root) if str(path).endswith(tail)]
            named = [path for path in alike if Path(str(path)[: -len(tail)]).name in said]
            starts += named or ([] if any(str(path).endswith(tail) for path in found) else alike)
    return list(found)


def _build_files(library: Path, sources: list[Path], root: Path) -> Iterator[Path]:
    """Yield those above the sources that name the library, or one of the sources."""
    names = {library.stem, library.stem.removeprefix("lib"), *(path.stem for path in sources)}
    for folder in {f for path in sources for f in path.parents if f.is_relative_to(root)}:
        for file in folder.iterdir():
            if project_files.BUILD_FILE.fullmatch(file.name) and file.is_file():
                said = re.findall(r"[\w+-]+", file.read_text(encoding="latin-1"))
                if not names.isdisjoint(said) and not written.is_an_output(file, root):
                    yield file


def _means_the_same(path: Path, commit: str) -> bool:
    """A new comment gives the same library again, which leaves nothing new to commit."""
    top = work_tree.top_level(path.parent)
    if not top or not path.name.endswith((*database.SOURCE_SUFFIXES, *c_text.HEADER_SUFFIXES)):
        return False
    try:
        before = ask(top, "show", f"{commit}:{relative(path, top)}")
    except FindingsError:
        return False
    return (
        without_comments(before).split()
        == without_comments(tool_files.decoded(path.read_bytes())).split()
    )
