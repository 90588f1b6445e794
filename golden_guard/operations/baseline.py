"""What `update` compares with, so that deleting, editing or renaming is no way round the reason."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from golden_guard.errors import Stop
from golden_guard.files import GENERATED_MARK
from golden_guard.git import history
from golden_guard.result import Change
from golden_guard.twin.discovery import configs_below
from golden_guard.twin.interface import Interface
from golden_guard.twin.layout import Layout
from golden_guard.vectors import diff, envelope
from golden_guard.vectors.envelope import Damaged, Envelope
from golden_guard.vectors.json_format import decode
from golden_guard.vectors.merging import Merge
from golden_guard.vectors.model import Vectors


@dataclass(frozen=True)
class Baseline:
    path: Path
    sealed: Envelope
    vectors: Vectors
    merge: Merge | None = None

    def changes(self, new: Vectors) -> list[Change]:
        return self.merge.changes(new) if self.merge else diff.changes(self.vectors, new)


def find(path: Path, root: Path) -> Baseline | None:
    """On disk; else the sides of a conflict; else staged; else in HEAD and MERGE_HEAD."""
    with suppress(Damaged):
        sealed = envelope.read(path)
        return Baseline(path, sealed, decode(sealed))
    return (
        _merged(path, root, ":2", ":3", ":1")
        or in_history(path, root, ":0")
        or _merged(path, root, "HEAD", "MERGE_HEAD", history.merge_base(root))
    )


def in_history(path: Path, root: Path, revision: str) -> Baseline | None:
    with suppress(Damaged):
        sealed = envelope.unseal(history.content(path, root, revision) or b"", path)
        return Baseline(path, sealed, decode(sealed))
    return None


def _merged(path: Path, root: Path, first: str, second: str, base: str | None) -> Baseline | None:
    ours, theirs = in_history(path, root, first), in_history(path, root, second)
    if not (ours and theirs):
        return ours or theirs
    common = in_history(path, root, base) if base else None
    merge = Merge(ours.vectors, theirs.vectors, common.vectors if common else None)
    return replace(ours, vectors=merge.frozen(), merge=merge)


def left_behind(layout: Layout, interface: Interface) -> Baseline | None:
    """Vectors of this twin under a name that no config has any more."""
    if layout.json.exists() or not (candidates := sorted(set(_vector_files(layout)))):
        return None
    # The search from the top passes over a folder that is hidden or ignored.
    for config in {*configs_below(layout.root), *configs_below(layout.folder)}:
        with suppress(Stop, ValueError):
            candidates.remove(Layout.read(config).json)
    found = filter(None, (find(path, layout.root) for path in candidates))
    return next((old for old in found if old.vectors.interface.names == interface.names), None)


def _vector_files(layout: Layout) -> Iterator[Path]:
    yield from history.committed_with(GENERATED_MARK, layout.folder, "*.json")
    for path in layout.folder.glob("*.json"):
        if path.is_file() and GENERATED_MARK.encode() in path.read_bytes():
            yield path
