"""What git knows of the files on disk."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from golden_guard.errors import Stop
from golden_guard.findings import Finding, Kind
from golden_guard.git.command import ask, holder, listing

_top_levels: dict[Path | None, Path | None] = {}


def forget() -> None:
    """Answers are kept for the length of a command, so that fifty twins cost what one does."""
    _top_levels.clear()
    ignored.cache_clear()
    others.cache_clear()


def top_level(folder: Path) -> Path | None:
    """The work tree that holds `folder`; None outside git."""
    key = holder(folder)
    if key not in _top_levels:
        existing = next(f for f in (folder, *folder.parents) if f.is_dir())
        _top_levels[key] = _top_level(existing)
    return _top_levels[key]


def required(by: str, paths: Sequence[Path] = ()) -> Path:
    """The one work tree that holds these paths, or else the working folder."""
    roots = {top_level(path.resolve()) for path in paths or [Path.cwd()]}
    if None in roots or len(roots) > 1:
        fact = "its paths are in several" if None not in roots else "there is none here"
        raise Stop(Finding(Kind.CONFIG, f"{by} needs a git repository, and {fact}."))
    return next(filter(None, roots))


def _top_level(folder: Path) -> Path | None:
    if shutil.which("git") is None:
        return None
    try:
        return Path(ask(folder, "rev-parse", "--show-toplevel"))
    except Stop as stop:
        if "not a git repository" in stop.findings[0].detail:
            return None
        raise


def files(folder: Path, *patterns: str) -> list[Path]:
    """Matching files below `folder` that are tracked, or that could be."""
    options = ("--cached", "--others", "--exclude-standard")
    return sorted(
        {folder / name for name in listing(folder, "ls-files", *options, "--", *patterns)}
    )


@cache
def ignored(root: Path) -> frozenset[Path]:
    """A folder is listed as a whole, which keeps git from walking a virtual environment."""
    options = ("--others", "--ignored", "--exclude-standard", "--directory")
    return frozenset(root / name for name in listing(root, "ls-files", *options))


def without_ignored(root: Path, paths: Iterable[Path]) -> set[Path]:
    """The paths less those that git ignores; all of them outside git."""
    wanted = set(paths)
    if not wanted or top_level(root) is None:
        return wanted
    return {path for path in wanted if ignored(root).isdisjoint([path, *path.parents])}


def changed_since(root: Path, commit: str) -> set[Path]:
    """The files that differ from the commit's, or are new. A submodule is named as a whole."""
    tracked = listing(root, "diff", "--name-only", "--no-renames", commit, "--")
    untracked = listing(root, "ls-files", "--others", "--exclude-standard")
    return {root / name for name in (*tracked, *untracked)}


def is_committed(root: Path, path: Path) -> bool:
    is_in_git = top_level(root) and listing(root, "ls-files", "--", f":(literal){path}")
    added = ("diff", "--cached", "--name-only", "--diff-filter=A", "--", f":(literal){path}")
    return bool(is_in_git and not listing(root, *added))


def sparse(root: Path) -> set[Path]:
    """The files that a sparse checkout leaves out."""
    return {root / line[2:] for line in listing(root, "ls-files", "-t") if line[0] == "S"}


@cache
def others(root: Path) -> list[Path]:
    """The repository's other work trees. From a linked one, the main one is the first."""
    may_have_some = (root / ".git").is_file() or (root / ".git" / "worktrees").is_dir()
    if not (may_have_some and top_level(root)):
        return []
    lines = ask(root, "worktree", "list", "--porcelain").split("\n")
    found = (line.removeprefix("worktree ") for line in lines if line.startswith("worktree "))
    return [path for name in found if (path := Path(os.path.realpath(name))) != root]


def hooks_folder(root: Path) -> Path:
    return Path(os.path.normpath(root / ask(root, "rev-parse", "--git-path", "hooks")))
