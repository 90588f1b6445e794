"""Puts back the project's files that the user's Python has written.

A script that trains a model often exports a header for the firmware as well. If a check let it do
so, the C would be tested against a header that nobody committed.
"""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from threading import RLock

from golden_guard.git import work_tree
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path, relative
from golden_guard.support.findings import Kind, Place

# A file that git does not track is the project's if it is code. Else it may be a log or a cache.
_CODE = (".py", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".inc", ".ino", ".s")
_LARGEST_KEPT = 2**24  # bytes of an uncommitted file that are kept in case a program writes it
_ADVICE = 'Do that only under `if __name__ == "__main__":`.'


class Originals:
    """One repository's files as they were. All the interpreters of a command share it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._lock = RLock()
        self._journal: Path | None = None
        self._uncommitted: dict[Path, bytes | None] = {}  # None: it is too large, or gone

    def journal(self) -> Path:
        """Return the folder for child/writing.py. Ask before any of the user's code runs."""
        with self._lock:
            if self._journal is None:
                self._uncommitted = {path: _content(path) for path in self._differing_from_git()}
                self._journal = Path(tempfile.mkdtemp(prefix="golden-guard-")).resolve()
            return self._journal

    def close(self) -> None:
        if self._journal:
            shutil.rmtree(self._journal, ignore_errors=True)
            self._journal = None

    def undo_seen_writes(self, writer: str) -> list[str]:
        """Restore what this writer changed through Python's functions, and return a note on it."""
        with self._lock:
            copies = {
                path: entry / "content"
                for path, entry in self._entries().items()
                if (entry / writer).exists() and (entry / "content").exists()
            }
            written = sorted(path for path in copies if self._is_the_projects(path))
            for path in written:
                path.parent.mkdir(parents=True, exist_ok=True)
                if not (path.is_file() and _stamp(path) == _stamp(copies[path])):
                    shutil.copy2(copies[path], path)
        return [_restored(written)] if written else []

    def undo_unseen_writes(self, run_again: Callable[[], None]) -> list[str]:
        """Restore what a native library or another program wrote, and return a note on it.

        The user may have saved a file meanwhile. So a file is only taken for the Python's work if
        `run_again` writes to it each of two more times, and leaves the same bytes in it.
        """
        with self._lock:
            changed = self._changed()
            if not changed:
                return []
            first = _written_by(run_again, changed)
            rewritten = _written_by(run_again, first) if first else {}
            for path, content in rewritten.items():
                is_kept = self._uncommitted.get(path, b"") is not None
                if not is_kept or content != first[path]:
                    raise _cannot_restore(path)
            displaced = work_tree.private_folder(self.root) / "displaced"
            for path in rewritten:
                self._restore(path, displaced / relative(path, self.root))
        notes = []
        if rewritten:
            notes.append(f"{_restored(rewritten)} What it wrote is in {display_path(displaced)}.")
        if others := [path for path in changed if path not in rewritten]:
            notes.append(f"{_listed(others)} changed while the project's Python ran.")
        return notes

    def _entries(self) -> dict[Path, Path]:
        entries = self._journal.glob("entry*") if self._journal else ()
        return {Path(os.fsdecode((entry / "path").read_bytes())): entry for entry in entries}

    def _restore(self, path: Path, displaced: Path) -> None:
        displaced.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, displaced)
        if (content := self._uncommitted.get(path)) is not None:
            path.write_bytes(content)
        else:
            work_tree.check_out(self.root, path)

    def _changed(self) -> list[Path]:
        """Return the files that are not as they were, less those that did not exist then."""
        candidates = {*self._uncommitted, *self._differing_from_git()} - self._entries().keys()
        return [
            path
            for path in sorted(candidates)
            if path.is_file()
            and (
                _content(path) != self._uncommitted[path]
                if path in self._uncommitted
                else work_tree.is_tracked(self.root, path)
            )
        ]

    def _differing_from_git(self) -> Collection[Path]:
        if work_tree.top_level(self.root) is None:
            return ()
        return work_tree.modified_or_new(self.root, _CODE)

    def _is_the_projects(self, path: Path) -> bool:
        folder = next(parent for parent in path.parents if parent.is_dir())
        top = work_tree.top_level(folder)  # a submodule has its own
        if path.suffix.lower() in _CODE:
            return bool(work_tree.without_ignored(top or self.root, [path]))
        return top is not None and work_tree.is_tracked(top, path)


def _written_by(work: Callable[[], None], paths: Iterable[Path]) -> dict[Path, bytes]:
    """Return those of these files that are written during the work, with their new content."""
    before = {path: _stamp(path) for path in paths}
    work()
    return {path: path.read_bytes() for path in before if _stamp(path) not in (None, before[path])}


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() and path.stat().st_size <= _LARGEST_KEPT else None


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else None


def _listed(paths: Iterable[Path]) -> str:
    return words.listed(map(display_path, paths), most=6)


def _restored(paths: Collection[Path]) -> str:
    which = "was put back as it was" if len(paths) == 1 else "were put back as they were"
    return f"The project's Python wrote to {_listed(paths)}, which {which}. {_ADVICE}"


def _cannot_restore(path: Path) -> FindingsError:
    fact = "this file changes each time that the project's Python runs, and was not put back."
    hint = f"If you were saving it, run again. If the Python writes it, restore it. {_ADVICE}"
    return FindingsError(Place(display_path(path)).finding(fact, hint, Kind.COULD_NOT_CHECK))
