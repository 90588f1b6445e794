"""What git knows of the files on disk."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from golden_guard.git.command import ask, holder, listing
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.invocation import remembered, working_folder


def top_level(folder: Path) -> Path | None:
    """Return the work tree that holds `folder`, or None outside git."""
    # Git is asked once for each repository, so that fifty twins cost what one does.
    existing = (f for f in (folder, *folder.parents) if f.is_dir())
    return _top_level(holder(folder) or next(existing))


def required(by: str, paths: Sequence[Path] = ()) -> Path:
    """The one work tree that holds these paths, or else the working folder."""
    roots = {top_level(path.resolve()) for path in paths or [working_folder()]}
    if None in roots or len(roots) > 1:
        fact = "its paths are in several" if None not in roots else "there is none here"
        raise FindingsError(Finding(Kind.CONFIG, f"{by} needs a git repository, and {fact}."))
    return next(filter(None, roots))


@remembered
def _top_level(folder: Path) -> Path | None:
    if shutil.which("git") is None:
        return None
    try:
        return Path(ask(folder, "rev-parse", "--show-toplevel"))
    except FindingsError as error:
        if "not a git repository" in error.findings[0].detail:
            return None
        raise


def files(folder: Path, *patterns: str) -> list[Path]:
    """Matching files below `folder` that are tracked, or that could be."""
    options = ("--cached", "--others", "--exclude-standard")
    return sorted(
        {folder / name for name in listing(folder, "ls-files", *options, "--", *patterns)}
    )


@remembered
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


def edited(paths: Iterable[Path]) -> list[Path]:
    """Return those of these files that HEAD holds, and that may differ from it on disk."""
    by_root: dict[Path, list[str]] = {}
    for path in paths:
        if root := top_level(path.parent):
            by_root.setdefault(root, []).append(f":(literal){path}")
    found = []
    for root, names in by_root.items():
        with suppress(FindingsError):  # before the first commit there is no HEAD
            differing = listing(root, "diff-index", "--name-only", "HEAD", "--", *names)
            found += [root / name for name in differing]
    return found


def modified_or_new(root: Path, suffixes: Sequence[str]) -> list[Path]:
    """Return the files that differ from the index, and the untracked ones with these suffixes."""
    lines = listing(root, "ls-files", "-t", "--modified", "--others", "--exclude-standard")
    wanted = (line for line in lines if line[0] != "?" or line.lower().endswith(tuple(suffixes)))
    return [root / line[2:] for line in wanted]


def is_tracked(root: Path, path: Path) -> bool:
    return bool(listing(root, "ls-files", "--", f":(literal){path}"))


def check_out(root: Path, path: Path) -> None:
    """Replace a file with the version in the index, which itself is only read."""
    ask(root, "checkout-index", "--force", "--", str(path))


def private_folder(root: Path) -> Path:
    """Return a folder for golden-guard's own files, inside git's own."""
    return Path(os.path.normpath(root / ask(root, "rev-parse", "--git-path", "golden-guard")))


@remembered
def python_projects(root: Path) -> list[str]:
    """Return the folders that have a Python project's build file, relative to `root`."""
    if top_level(root) is None:
        return ["."]
    patterns = (f":(glob)**/{name}" for name in ("pyproject.toml", "setup.cfg", "setup.py"))
    return sorted({os.path.relpath(path.parent, root) for path in files(root, *patterns)})


def is_committed(root: Path, path: Path) -> bool:
    is_in_git = top_level(root) and is_tracked(root, path)
    added = ("diff", "--cached", "--name-only", "--diff-filter=A", "--", f":(literal){path}")
    return bool(is_in_git and not listing(root, *added))


def sparse(root: Path) -> set[Path]:
    """The files that a sparse checkout leaves out."""
    return {root / line[2:] for line in listing(root, "ls-files", "-t") if line[0] == "S"}


@remembered
def others(root: Path) -> list[Path]:
    """The repository's other work trees. From a linked one, the main one is the first."""
    may_have_some = (root / ".git").is_file() or (root / ".git" / "worktrees").is_dir()
    if not (may_have_some and top_level(root)):
        return []
    lines = ask(root, "worktree", "list", "--porcelain").split("\n")
    found = (line.removeprefix("worktree ") for line in lines if line.startswith("worktree "))
    return [path for name in found if (path := Path(os.path.realpath(name))) != root]


def index_file(root: Path) -> Path:
    """Return the index that git would commit, which a hook may be given in a variable."""
    return Path(os.path.normpath(root / ask(root, "rev-parse", "--git-path", "index")))


def is_new(root: Path, index: Path) -> bool:
    """Return whether nothing was ever staged or committed, so that git has yet to write `index`."""
    usual = Path(ask(root, "rev-parse", "--absolute-git-dir"), "index")
    return index.resolve() == usual.resolve() and not ask(root, "rev-list", "--all", "-1")


def hooks_folder(root: Path) -> Path:
    return Path(os.path.normpath(root / ask(root, "rev-parse", "--git-path", "hooks")))
