"""A snapshot as a temporary folder, in which a twin is checked as it would be on disk.

A folder that is the same on disk is one link, so the cost follows the number of differences and
not the size of the repository. What git ignores is linked too: a reference may need a built
extension or a data set. This module never writes through a link.
"""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from golden_guard.git import work_tree
from golden_guard.git.snapshot import Snapshot
from golden_guard.support.files import COMMIT_FOLDER, in_commit_folder, relative, user_path


@contextmanager
def checked_out(snapshot: Snapshot) -> Iterator[CommitFolder]:
    folder = Path(tempfile.mkdtemp(prefix="golden-guard-")).resolve()
    try:
        yield CommitFolder(folder / COMMIT_FOLDER, snapshot)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


class CommitFolder:
    def __init__(self, base: Path, snapshot: Snapshot) -> None:
        self.base, self._root = base, snapshot.root
        self._snapshots: dict[Path, Snapshot] = {}
        self._expanded = {self._root}
        self._withheld: set[Path] = set()
        self._absent: set[Path] = set()
        self._has_surroundings = False
        self.path(self._root).mkdir(parents=True)
        self._link_entries(self._root)
        self._apply(snapshot)

    def path(self, real: Path) -> Path:
        return in_commit_folder(real, self.base)

    def pin(self, paths: Iterable[Path]) -> None:
        """Put a twin's own files in place, where what git says of the whole tree is not enough."""
        for path in map(user_path, paths):
            target = self._target(path)
            if target == path:
                self._pin(path)
                continue
            steps = (*reversed(path.parents), path)
            self._pin(next(p for p in steps if self.path(p).is_symlink() and not self._is_link(p)))
            self._pin(target, may_be_ignored=True)  # as the store of git-annex is

    def absent_submodules(self, pinned: set[Path]) -> list[Path]:
        """Return the submodules that are not checked out, and would hold one of these files."""
        return sorted(f for f in self._absent if any(f in path.parents for path in pinned))

    def prepare_to_run(self, pinned: Iterable[Path]) -> None:
        self._link_surroundings()
        for path in (self._target(path) for path in pinned if path.suffix == ".py"):
            # Code finds its neighbours through the real path of its own file.
            if self._root in path.parents and self._is_link(path):
                shutil.copy2(path, self._cleared(path))

    def _link_surroundings(self) -> None:
        """Link what user code may look for: all that is around the repository, or ignored."""
        if self._has_surroundings:
            return
        self._has_surroundings = True
        for folder in self._root.parents:
            self._link_entries(folder)
        for path in work_tree.ignored(self._root) - self._withheld:
            if path.name != "__pycache__" and not os.path.lexists(self.path(path)):
                self._cleared(path).symlink_to(path)

    def _target(self, path: Path) -> Path:
        """Return where the user's links lead, as the snapshot has them."""
        return user_path(Path(os.path.realpath(self.path(path))))

    def _pin(self, path: Path, may_be_ignored: bool = False) -> None:
        if self._root not in path.parents:
            self._link_surroundings()
            return
        snapshot = self._snapshot_of(path)
        name = relative(path, snapshot.root)
        if not snapshot.holds(name):
            if not may_be_ignored:  # what is only untracked is gone already
                self._withheld.add(path)
                self._cleared(path)
        elif name in snapshot.unwatched:
            self._check_out(snapshot, [name])
        else:
            self._expand(path.parent)

    def _snapshot_of(self, path: Path) -> Snapshot:
        """Return the snapshot that holds this file. A submodule has its own."""
        snapshot = self._snapshots[self._root]
        for folder in reversed(path.parents[: len(path.parts) - len(self._root.parts) - 1]):
            commit = snapshot.submodule_commit(relative(folder, snapshot.root))
            if commit and (folder / ".git").exists():
                snapshot = self._snapshots.get(folder) or self._apply(Snapshot(folder, commit))
            elif commit:
                self._absent.add(folder)
        return snapshot

    def _apply(self, snapshot: Snapshot) -> Snapshot:
        self._snapshots[snapshot.root] = snapshot
        for name in sorted(snapshot.only_on_disk):
            self._cleared(snapshot.root / name)
        self._check_out(snapshot, sorted(snapshot.changed_on_disk))
        return snapshot

    def _check_out(self, snapshot: Snapshot, names: list[str]) -> None:
        for name in names:
            self._cleared(snapshot.root / name)
        snapshot.write(names, self.path(snapshot.root), self.base.with_name("index"))

    def _cleared(self, path: Path) -> Path:
        """Empty the path's place in the commit folder, and return it. No link leads there."""
        self._expand(path.parent)
        place = self.path(path)
        if place.is_dir() and not place.is_symlink():
            shutil.rmtree(place)
            self._expanded -= {f for f in self._expanded if f.is_relative_to(path)}
        else:
            place.unlink(missing_ok=True)
        return place

    def _expand(self, folder: Path) -> None:
        """Turn the link to a folder into a folder of links."""
        if folder not in self._expanded:
            self._expand(folder.parent)
            was_linked = self._is_link(folder)
            self._cleared(folder).mkdir()
            self._expanded.add(folder)
            if was_linked:
                self._link_entries(folder)

    def _is_link(self, path: Path) -> bool:
        place = self.path(path)
        return place.is_symlink() and os.readlink(place) == str(path)

    def _link_entries(self, folder: Path) -> None:
        place = self.path(folder)
        with suppress(PermissionError, NotADirectoryError), os.scandir(folder) as found:
            for entry in found:
                # The user's own links are copied, so that they lead to this folder's files.
                target = os.readlink(entry) if entry.is_symlink() else entry.path
                with suppress(FileExistsError):
                    os.symlink(target, os.path.join(place, entry.name))
