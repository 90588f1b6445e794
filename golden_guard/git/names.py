"""Files' names as git and Linux know them, on file systems that ignore case or the form of accents.

A name that is spelt otherwise works for its author, and for no teammate on Linux.
"""

from __future__ import annotations

import glob
import os
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

from golden_guard.support.invocation import remembered


def folded(name: str) -> str:
    """Return what the spellings of a name have in common."""
    return unicodedata.normalize("NFC", name).casefold()


def respelt(folder: Path, like: Path) -> Path:
    """Return a folder or a file as it is spelt in a path that leads through it, if one does."""
    start = Path(*like.parts[: len(folder.parts)])
    with suppress(OSError):
        if folded(str(start)) == folded(str(folder)) and start.samefile(folder):
            return start
    return folder


def ignores_case(folder: Path) -> bool:
    try:
        # Bytes swap only ASCII. Windows does not take SS for the capital of ß.
        return os.path.samefile(folder, os.fsencode(folder).swapcase())
    except OSError:
        return False


def real(path: Path) -> Path:
    """Resolve a path, and spell it as it is stored, which resolving alone does not do on macOS."""
    resolved = path.resolve()
    return Path(resolved.anchor, as_stored(Path(resolved.anchor), _below_its_root(resolved)))


def as_stored(folder: Path, name: str) -> str:
    """Return a path from `folder`, with each part in the case that it has on disk."""
    whole = folder / name
    if not ignores_case(next((p for p in (whole, *whole.parents) if p.exists()), whole)):
        return name
    parts = []
    for part in name.split("/"):
        entries = _entries(folder)
        if part not in entries and os.path.lexists(folder / part):
            alike = (entry for entry in entries if folded(entry) == folded(part))
            part = _precomposed(folder, next(alike, part))
        parts.append(part)
        folder /= part
    return "/".join(parts)


def misspelling(folder: Path, name: str) -> str | None:
    """Return a sentence on a path that leads to a file here, and would not on Linux."""
    if (stored := as_stored(folder, name)) == name:
        return None
    return f"{name} is spelt {stored} on disk, and on Linux the case counts. Write it that way."


def matches(folder: Path, pattern: str) -> list[str]:
    """Return what a glob matches on Linux, with forward slashes."""
    found = glob.glob(pattern, root_dir=folder, recursive=True)
    if not ignores_case(folder):
        return found
    wanted = PurePath(unicodedata.normalize("NFC", pattern)).parts
    stored = (as_stored(folder, _precomposed(folder, PurePath(n).as_posix())) for n in found)
    return [n for n in stored if _fits(PurePath(unicodedata.normalize("NFC", n)).parts, wanted)]


def _fits(parts: Sequence[str], wanted: Sequence[str]) -> bool:
    if not wanted:
        return not parts
    if wanted[0] == "**":
        return any(_fits(parts[skipped:], wanted[1:]) for skipped in range(len(parts) + 1))
    return bool(parts) and fnmatchcase(parts[0], wanted[0]) and _fits(parts[1:], wanted[1:])


def _precomposed(folder: Path, name: str) -> str:
    """Join each accent to its letter, as git does on macOS, if that names the same file."""
    joined = unicodedata.normalize("NFC", name)
    return joined if joined == name or os.path.lexists(folder / joined) else name


def _below_its_root(path: Path) -> str:
    return "/".join(path.parts[1:])


@remembered
def _entries(folder: Path) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))
    except OSError:
        return frozenset()
