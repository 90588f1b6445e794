"""The job's checkout: where it is, and what the change in it does to the vectors."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from golden_guard.config.discovery import find_configs, twin_name
from golden_guard.git import history, work_tree
from golden_guard.github.event import Event
from golden_guard.reference.locate import OVERRIDE
from golden_guard.results.result import Result, TwinDiff
from golden_guard.support import invocation, shell
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Exit

NO_BASE = (
    "The base commit is not in this checkout, so what the pull request does to the vectors is"
    " not shown. Give actions/checkout `fetch-depth: 2`."
)

_BASES = {
    "pull_request": "pull_request.base.sha",
    "merge_group": "merge_group.base_sha",
    "push": "before",
}


class Base(NamedTuple):
    """The commit that the event's change starts from."""

    commit: str | None
    error: FindingsError | None = None  # why git could not look for it


def root_of(paths: Sequence[Path]) -> Path | None:
    """Return the one repository that the twins are in, which may be below the workspace."""
    here = work_tree.top_level(Path.cwd())
    with suppress(FindingsError):
        places = paths or ([] if here else find_configs([]))
        roots = {work_tree.top_level(place.resolve()) for place in places}
        # A submodule, whose .git is a file, is part of the repository around it.
        if len(roots) == 1 and (root := roots.pop()) and not (here and (root / ".git").is_file()):
            return root
    return here


@contextmanager
def inside(folder: Path) -> Iterator[None]:
    """Work in this folder, so that files and commands are named as a reviewer would name them."""
    for name in (OVERRIDE, "CC"):
        program = os.environ.get(name, "")
        if folder != Path.cwd() and os.path.dirname(program) and shell.which(program):
            os.environ[name] = os.path.abspath(program)
    before = Path.cwd()
    os.chdir(folder)
    try:
        with invocation.started(Path.cwd(), invocation.current().on_progress):
            yield
    finally:
        os.chdir(before)


def workflows_id() -> str:
    """Return an id that changes with any workflow file. It is empty where git reads no checkout."""
    with suppress(FindingsError):
        return history.commit(Path.cwd(), "HEAD:.github/workflows") or ""
    return ""


def base(event: Event) -> Base:
    try:
        root = work_tree.top_level(Path.cwd())
        return Base(_base(event, root) if root else None)
    except FindingsError as error:
        return Base(None, error)


def changes(paths: Sequence[Path], event: Event, base: Base) -> Result:
    """Compare the vectors with the base's. Return no findings: a verdict must need no base."""
    from golden_guard.commands.diff import diff  # and NumPy, which no other step needs

    try:
        if base.error:
            raise base.error
        if not (base.commit and (root := work_tree.top_level(Path.cwd()))):
            return Result(notes=(NO_BASE,) if event.name == "pull_request" else ())
        # A twin that is removed is taken out of the workflow's paths too.
        found = diff([root, *(path for path in paths if path.exists())], base.commit)
    except FindingsError as error:
        found = Result(findings=error.findings, diffs=_uncompared(paths))
    wanted = [path.resolve() for path in paths]

    def is_ours(twin: str) -> bool:
        return not wanted or any(Path(twin).resolve().is_relative_to(path) for path in wanted)

    broken = (f for f in found.findings if f.kind.exit is Exit.UNCHECKED)
    return Result(
        notes=tuple(
            f"The vectors could not be compared with the base: {f.message} {f.hint}".rstrip()
            for f in broken
            if f.twin is None or is_ours(f.twin)
        ),
        diffs=tuple(d for d in found.diffs if d.state == "removed" or is_ours(d.twin)),
    )


def _uncompared(paths: Sequence[Path]) -> tuple[TwinDiff, ...]:
    """Mark every twin for review, since any of them may have been weakened unseen."""
    with suppress(FindingsError):
        return tuple(TwinDiff(twin_name(each), "uncompared", ()) for each in find_configs(paths))
    return ()


def _base(event: Event, root: Path) -> str | None:
    """Return the base commit, or None if the checkout lacks it, as at the default depth of 1."""
    if event.name not in _BASES:
        return None
    merged = history.commit(root, "HEAD^2") if event.name == "pull_request" else None
    if merged and event.head in ("", merged):  # GitHub's own test merge
        return history.commit(root, "HEAD^1")
    # What the base branch has gained since the two parted is no part of the change.
    tip = event.commit(_BASES[event.name])
    return history.merge_base(root, tip) if tip else None
