"""Every question that golden-guard asks git."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from golden_guard.errors import Stop
from golden_guard.findings import Finding, Kind


def _git(folder: Path, *arguments: str) -> tuple[int, bytes, str]:
    # GitPython is slow to import, and its index and object APIs misread ordinary repositories:
    # only its command wrapper is used.
    from git.cmd import Git

    status, out, err = Git(folder).execute(
        ["git", *arguments],
        env=_pinned_repository(),
        with_extended_output=True,
        with_exceptions=False,
        stdout_as_string=False,
        strip_newline_in_stdout=False,
    )
    return status, out, err


def _pinned_repository() -> dict[str, str]:
    """A hook's variables, made to mean the same from any folder."""
    names = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
    pinned = {name: os.path.abspath(os.environ[name]) for name in names if name in os.environ}
    if "GIT_DIR" in pinned:
        pinned.setdefault("GIT_WORK_TREE", os.getcwd())
    return pinned


@cache
def top_level(folder: Path) -> Path | None:
    """The work tree that holds `folder`; None outside git."""
    if shutil.which("git") is None:
        return None
    status, out, err = _git(folder, "rev-parse", "--show-toplevel")
    if status == 0:
        return Path(os.fsdecode(out).rstrip("\n"))
    if "not a git repository" in err:
        return None
    raise Stop(Finding(Kind.COULD_NOT_CHECK, "git cannot read this repository.", detail=err))


def files(folder: Path, *patterns: str) -> list[Path]:
    """Matching files below `folder` that are tracked, or that could be."""
    options = ("-z", "--cached", "--others", "--exclude-standard")
    return _list(folder, *options, "--", *patterns)


def without_ignored(root: Path, paths: Iterable[Path]) -> set[Path]:
    """The paths less those that git ignores; all of them outside git."""
    wanted = set(paths)
    if not wanted or top_level(root) is None:
        return wanted
    # Listing an ignored folder as a whole keeps git from walking a virtual environment.
    ignored = set(_list(root, "-z", "--others", "--ignored", "--exclude-standard", "--directory"))
    return {path for path in wanted if ignored.isdisjoint([path, *path.parents])}


def _list(folder: Path, *options: str) -> list[Path]:
    status, out, err = _git(folder, "ls-files", *options)
    if status != 0:
        raise Stop(Finding(Kind.COULD_NOT_CHECK, "git cannot list the files.", detail=err))
    return sorted({folder / os.fsdecode(name) for name in out.split(b"\0") if name})


def committed(path: Path, root: Path) -> bytes | None:
    """The file's content in HEAD, if it is there."""
    if top_level(root) is None or not path.is_relative_to(root):
        return None
    status, out, _ = _git(root, "cat-file", "blob", f"HEAD:{path.relative_to(root).as_posix()}")
    return out if status == 0 else None


def committed_with(text: str, folder: Path, pattern: str) -> list[Path]:
    """The matching files below `folder` that hold this text in HEAD."""
    if top_level(folder) is None:
        return []
    options = ("-z", "--files-with-matches", "--fixed-strings", "--no-full-name", "--no-color")
    _, out, _ = _git(folder, "grep", *options, "-e", text, "HEAD", "--", pattern)
    return [folder / os.fsdecode(name).removeprefix("HEAD:") for name in out.split(b"\0") if name]


def environment_for_user_code() -> dict[str, str]:
    """Our environment, less what would point the user's own git calls at a commit in progress."""
    local: list[str] = []
    if any(name.startswith("GIT_") for name in os.environ) and shutil.which("git"):
        local = _git(Path.cwd(), "rev-parse", "--local-env-vars")[1].decode().split()
    return {name: value for name, value in os.environ.items() if name not in local}
