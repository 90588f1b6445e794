"""Runs git where a commit waits for the answer.

Importing GitPython takes about as long as importing NumPy, which is more than a hook can spare.
"""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from subprocess import PIPE, Popen

from golden_guard.support import shell
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import relative
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.invocation import remembered

_LOCATIONS = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")


def ask(folder: Path, *arguments: str, given: bytes = b"", index: Path | None = None) -> str:
    with ExitStack() as running:
        git = _under_way(folder).pop(arguments, None) or _start(running, folder, arguments, index)
        output, errors = git.communicate(given)
    if git.returncode != 0:
        fact, printed = "git cannot read this repository.", errors.decode(errors="replace")
        raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, detail=printed, code="git-failed"))
    return os.fsdecode(output).removesuffix("\n")


@contextmanager
def asked_ahead(folder: Path, *questions: tuple[str, ...]) -> Iterator[None]:
    """Start git on all of these at once. Within the block, `ask` finds each one under way."""
    under_way = _under_way(folder)
    with ExitStack() as running:
        for arguments in questions:
            if arguments not in under_way:
                under_way[arguments] = _start(running, folder, arguments)
                running.callback(under_way.pop, arguments, None)
        yield


@remembered
def _under_way(_folder: Path) -> dict[tuple[str, ...], Popen[bytes]]:
    return {}


def _start(
    running: ExitStack, folder: Path, arguments: Sequence[str], index: Path | None = None
) -> Popen[bytes]:
    variables = environment(folder) | ({"GIT_INDEX_FILE": str(index)} if index else {})
    command = ["git", *arguments]
    git = Popen(command, cwd=folder, env=variables, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    running.enter_context(git)
    running.callback(git.kill)  # which does nothing once it has answered
    return git


def listing(folder: Path, command: str, *arguments: str) -> list[str]:
    return separated(ask(folder, command, "-z", *arguments))


def separated(answer: str) -> list[str]:
    """Return the items of what git prints with -z."""
    return answer.split("\0")[:-1]


def literally(path: Path, root: Path) -> str:
    """Return the pathspec of one file. Git may know the root by another name, so it is relative."""
    return f":(literal){relative(path, root)}"


def nearest_repository(folder: Path) -> Path | None:
    """Return the nearest folder with a .git in it."""
    return next((f for f in (folder, *folder.parents) if os.path.lexists(f / ".git")), None)


def environment(folder: Path) -> dict[str, str]:
    """Return git's environment, in which a hook's variables mean the same from any folder."""
    given = {name: os.environ[name] for name in _LOCATIONS if os.environ.get(name)}
    if not given:
        return {**os.environ, "LC_ALL": "C"}
    start = _where_the_hook_started(given)
    if nearest_repository(folder.resolve()) != nearest_repository(start):
        return {**environment_for_user_code(), "LC_ALL": "C"}
    pinned = {name: os.path.normpath(start / value) for name, value in given.items()}
    if "GIT_DIR" in pinned:
        pinned.setdefault("GIT_WORK_TREE", str(start))
    return {**os.environ, **pinned, "LC_ALL": "C"}


def _where_the_hook_started(given: Mapping[str, str]) -> Path:
    """Return the folder from which these variables are meant, which a script may have left since.

    Git starts a hook at the top of the work tree. That is the tree whose own git folder the
    variables lead into, and need not be the nearest one, which may be a submodule.
    """
    here = Path.cwd().resolve()  # On Windows, it may go by a substituted drive or a junction.
    for top in (here, *here.parents):
        if git_folder := _git_folder(top):
            if "GIT_DIR" in given:
                is_its_own = (top / given["GIT_DIR"]).resolve() == git_folder
            else:
                is_its_own = (top / given.get("GIT_INDEX_FILE", "")).resolve().parent == git_folder
            if is_its_own and (top / given.get("GIT_WORK_TREE", "")).resolve() == top:
                return top
    # Git itself takes the other two from the working folder, and the index from the top.
    return (nearest_repository(here) or here) if given.keys() == {"GIT_INDEX_FILE"} else here


def _git_folder(top: Path) -> Path | None:
    dot_git = top / ".git"
    if dot_git.is_file():  # in a linked work tree or a submodule, it says where the folder is
        return (top / os.fsdecode(dot_git.read_bytes()).removeprefix("gitdir:").strip()).resolve()
    return dot_git.resolve() if dot_git.is_dir() else None


def environment_for_user_code() -> dict[str, str]:
    """Return our environment, less what would point the user's git at a commit in progress."""
    git = any(name.startswith("GIT_") for name in os.environ) and shell.which("git")
    local = _local_variables(git) if git else []
    return {name: value for name, value in os.environ.items() if name not in local}


@cache
def _local_variables(git: str) -> list[str]:
    """The list belongs to the program and to no repository, so it outlasts an invocation."""
    return subprocess.check_output([git, "rev-parse", "--local-env-vars"], encoding="utf-8").split()
