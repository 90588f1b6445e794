"""Runs git where a commit waits for the answer.

Importing GitPython takes about as long as importing NumPy, which is more than a hook can spare.
"""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from golden_guard.errors import Stop
from golden_guard.findings import Finding, Kind


def ask(folder: Path, *arguments: str, given: bytes = b"", index: Path | None = None) -> str:
    variables = {**environment(folder), **({"GIT_INDEX_FILE": str(index)} if index else {})}
    command = ["git", *arguments]
    done = subprocess.run(command, cwd=folder, env=variables, input=given, capture_output=True)
    if done.returncode != 0:
        fact, printed = "git cannot read this repository.", done.stderr.decode(errors="replace")
        raise Stop(Finding(Kind.COULD_NOT_CHECK, fact, detail=printed))
    return os.fsdecode(done.stdout).removesuffix("\n")


def listing(folder: Path, command: str, *arguments: str) -> list[str]:
    return ask(folder, command, "-z", *arguments).split("\0")[:-1]


def holder(folder: Path) -> Path | None:
    """The nearest folder with a .git in it."""
    return next((f for f in (folder, *folder.parents) if os.path.lexists(f / ".git")), None)


def environment(folder: Path) -> Mapping[str, str]:
    """A hook's variables are made to mean the same from any folder of its own repository."""
    names = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
    pinned = {name: os.path.abspath(os.environ[name]) for name in names if name in os.environ}
    if pinned and holder(folder) != holder(Path.cwd()):
        return {**environment_for_user_code(), "LC_ALL": "C"}
    if "GIT_DIR" in pinned:
        pinned.setdefault("GIT_WORK_TREE", os.getcwd())
    return {**os.environ, **pinned, "LC_ALL": "C"}


def environment_for_user_code() -> dict[str, str]:
    """Our environment, less what would point the user's own git calls at a commit in progress."""
    local = _local_variables() if any(name.startswith("GIT_") for name in os.environ) else []
    return {name: value for name, value in os.environ.items() if name not in local}


@cache
def _local_variables() -> list[str]:
    if shutil.which("git") is None:
        return []
    return subprocess.check_output(["git", "rev-parse", "--local-env-vars"], text=True).split()
