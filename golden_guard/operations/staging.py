"""Words a twin's findings for a commit, where the remedy is often `git add` and not `update`."""

from __future__ import annotations

import shlex
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from golden_guard.files import original, shown
from golden_guard.findings import Finding, Kind
from golden_guard.git import work_tree
from golden_guard.git.mirror import Mirror
from golden_guard.git.snapshot import Snapshot
from golden_guard.operations.stamps import check_stamps
from golden_guard.result import Result
from golden_guard.twin.discovery import twin_name

_MENDED = (Kind.STALE, Kind.MOVED)  # by `update`


def left_out(files: Iterable[Path], mirror: Mirror) -> list[Path]:
    """Those that are on disk, and not in the commit."""
    return sorted(path for path in files if path.is_file() and not mirror.path(path).is_file())


def explained(
    result: Result, config: Path, files: set[Path], snapshot: Snapshot, mirror: Mirror
) -> Result:
    findings = [_without_the_mirror(finding, mirror) for finding in result.findings]
    if not findings:
        return result
    missing = [shown(path) for path in left_out(files, mirror)]
    fact, twin = "this file is on disk, but not in the commit.", twin_name(config)
    findings = [
        *(Finding(Kind.STALE, fact, twin=twin, file=name) for name in missing),
        *(finding for finding in findings if finding.file not in missing),
    ]
    unlike = sorted(path for path in files if _content(path) != _content(mirror.path(path)))
    if snapshot.commit:
        step = f"This is the verdict on commit {snapshot.commit[:12]}, not on the files on disk."
    elif unlike and not check_stamps([original(config)]).findings:
        step = f"The files on disk are up to date, but not all are staged. {_add(unlike, snapshot)}"
        findings = [replace(f, hint="") if f.kind in _MENDED else f for f in findings]
    elif missing:
        step = _add(left_out(files, mirror), snapshot)
    elif any(finding.kind in _MENDED for finding in findings):
        # pre-commit puts unstaged edits aside, so there may be an update that we cannot see.
        step = "Only what is staged counts: after `update`, `git add` the files that it wrote."
    else:
        step = ""
    hinted = (replace(f, hint=f"{f.hint} {step}".strip()) for f in findings)
    return replace(result, findings=tuple(hinted))


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _add(paths: list[Path], snapshot: Snapshot) -> str:
    force = ["--force"] if set(paths) - work_tree.without_ignored(snapshot.root, paths) else []
    # A submodule is staged as a whole.
    tops = {path: work_tree.top_level(path.parent) or snapshot.root for path in paths}
    wholes = dict.fromkeys(path if top == snapshot.root else top for path, top in tops.items())
    names = [f"./{name}" if name[0] == "-" else name for name in map(shown, wholes)]
    return f"Run: {shlex.join(['git', 'add', *force, *names])}"


def _without_the_mirror(finding: Finding, mirror: Mirror) -> Finding:
    """The user's own code may name its files in an error."""
    base = str(mirror.base)
    message, detail = finding.message.replace(base, ""), finding.detail.replace(base, "")
    return replace(finding, message=message, detail=detail)
