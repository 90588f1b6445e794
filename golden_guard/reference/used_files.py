"""The files of the project that the user's Python turned out to need."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from golden_guard.support.frozen import frozen

# What the Python may have read without our seeing it. A native library reads data. A program that
# the Python starts may read any file, a script or C source too.
UnseenReads = Literal["data", "any"]

_NOT_DATA = (".py", ".md", ".rst", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".ino", ".s")


@frozen
class UsedFiles:
    sources: set[Path]  # any edit to one of these makes the vectors stale
    opened: set[Path]  # other files that it read, such as a recording
    ignored: set[Path]  # modules that git ignores
    ignored_data: set[Path]  # other files that it read and git ignores, such as a cache
    unseen_reads: UnseenReads | None
    globs: frozenset[str] = frozenset()  # of scenes' files: a new match is a new source


def may_be_read(path: Path, unseen_reads: UnseenReads | None) -> bool:
    """Return whether Python with such unseen reads may depend on this file."""
    if unseen_reads == "data":
        return path.suffix.lower() not in _NOT_DATA
    return unseen_reads == "any"
