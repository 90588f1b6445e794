"""The commit that a pull request, a push or a merge group is a change to."""

from __future__ import annotations

from pathlib import Path

from golden_guard.git import history
from golden_guard.github.event import Event

_BASES = {
    "pull_request": "pull_request.base.sha",
    "merge_group": "merge_group.base_sha",
    "push": "before",
}


def commit(event: Event, root: Path) -> str | None:
    """None where the checkout does not reach it, as at the default depth of 1."""
    if event.name not in _BASES:
        return None
    merged = history.commit(root, "HEAD^2") if event.name == "pull_request" else None
    if merged and event.head in ("", merged):  # GitHub's own test merge
        return history.commit(root, "HEAD^1")
    # What the base branch has gained since the two parted is no part of the change.
    tip = event.commit(_BASES[event.name])
    return history.merge_base(root, tip) if tip else None
