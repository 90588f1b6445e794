"""Files as earlier commits, and the sides of a merge, hold them."""

from __future__ import annotations

import os
from pathlib import Path

from golden_guard.git import command, work_tree


def _git(folder: Path, *arguments: str) -> bytes | None:
    """None where git has no answer, and outside git."""
    if work_tree.top_level(folder) is None:
        return None
    # GitPython's index and object APIs misread ordinary repositories: only its wrapper is used.
    from git.cmd import Git

    status, out, _ = Git(folder).execute(
        ["git", *arguments],
        env=command.environment(folder),
        with_extended_output=True,
        with_exceptions=False,
        stdout_as_string=False,
        strip_newline_in_stdout=False,
    )
    return out if status == 0 else None


def content(path: Path, root: Path, revision: str) -> bytes | None:
    """`revision` may be a stage of the index too: ":0", or ":1" to ":3" in a conflict."""
    if not path.is_relative_to(root):
        return None
    return _git(root, "cat-file", "blob", f"{revision}:{path.relative_to(root).as_posix()}")


def head(root: Path) -> str | None:
    """None before the first commit."""
    return commit(root, "HEAD")


def commit(root: Path, revision: str) -> str | None:
    return _commit(root, "rev-parse", "--verify", revision)


def merge_base(root: Path, revision: str) -> str | None:
    return _commit(root, "merge-base", "HEAD", revision)


def other_side(root: Path) -> tuple[str | None, str | None]:
    """The commit that is being merged or applied, and the one that its changes start from."""
    if base := merge_base(root, "MERGE_HEAD"):
        return "MERGE_HEAD", base
    for name in ("CHERRY_PICK_HEAD", "REBASE_HEAD", "MERGE_HEAD"):
        if commit(root, name):
            return name, None if name == "MERGE_HEAD" else f"{name}^"
    return None, None


def _commit(root: Path, *arguments: str) -> str | None:
    return out.decode().strip() if (out := _git(root, *arguments)) else None


def committed_with(text: str, folder: Path, pattern: str) -> list[Path]:
    """The matching files below `folder` that hold this text in HEAD."""
    options = ("-z", "--files-with-matches", "--fixed-strings", "--no-full-name", "--no-color")
    out = _git(folder, "grep", *options, "-e", text, "HEAD", "--", pattern) or b""
    return [folder / os.fsdecode(name).removeprefix("HEAD:") for name in out.split(b"\0") if name]
