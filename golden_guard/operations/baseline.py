"""What `update` compares with, so that deleting, editing or renaming is no way round the reason."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from golden_guard import git
from golden_guard.errors import Stop
from golden_guard.files import GENERATED_MARK
from golden_guard.twin.discovery import configs_below
from golden_guard.twin.interface import Interface
from golden_guard.twin.layout import Layout
from golden_guard.vectors import envelope
from golden_guard.vectors.envelope import Damaged, Envelope
from golden_guard.vectors.json_format import decode
from golden_guard.vectors.model import Vectors


@dataclass(frozen=True)
class Baseline:
    path: Path
    sealed: Envelope
    vectors: Vectors
    on_disk: bool


def find(layout: Layout) -> Baseline | None:
    return _at(layout.json, layout.root)


def left_behind(layout: Layout, interface: Interface) -> Baseline | None:
    """Vectors of this twin under a name that no config has any more."""
    if layout.json.exists() or not (candidates := sorted(set(_vector_files(layout)))):
        return None
    # The search from the top passes over a folder that is hidden or ignored.
    for config in {*configs_below(layout.root), *configs_below(layout.folder)}:
        with suppress(Stop, ValueError):
            candidates.remove(Layout.read(config).json)
    found = filter(None, (_at(path, layout.root) for path in candidates))
    return next((old for old in found if _names(old.vectors.interface) == _names(interface)), None)


def _at(path: Path, root: Path) -> Baseline | None:
    with suppress(Damaged):
        sealed = envelope.read(path)
        return Baseline(path, sealed, decode(sealed), on_disk=True)
    with suppress(Damaged):
        sealed = envelope.unseal(git.committed(path, root) or b"", path)
        return Baseline(path, sealed, decode(sealed), on_disk=False)
    return None


def _vector_files(layout: Layout) -> Iterator[Path]:
    yield from git.committed_with(GENERATED_MARK, layout.folder, "*.json")
    for path in layout.folder.glob("*.json"):
        if path.is_file() and GENERATED_MARK.encode() in path.read_bytes():
            yield path


def _names(interface: Interface) -> list[str]:
    return [port.name for port in interface.ports]
