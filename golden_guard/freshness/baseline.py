"""What `update` compares with, so that deleting, editing or renaming is no way round the reason."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from golden_guard.config.discovery import configs_among, configs_below
from golden_guard.config.layout import Layout
from golden_guard.git import history, snapshot, work_tree
from golden_guard.results.result import Change
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import GENERATED_MARK
from golden_guard.support.frozen import frozen
from golden_guard.support.yaml_document import Document
from golden_guard.twin import Twin
from golden_guard.vectors import diff, envelope
from golden_guard.vectors.envelope import Damaged, Envelope
from golden_guard.vectors.json_format import decode
from golden_guard.vectors.merging import Merge
from golden_guard.vectors.model import Vectors


@frozen
class Baseline:
    path: Path
    sealed: Envelope
    vectors: Vectors
    merge: Merge | None = None
    config: Document | None = None  # of the commit that they were found in

    def changes(self, new: Vectors) -> list[Change]:
        return self.merge.changes(new) if self.merge else diff.changes(self.vectors, new)


def find(path: Path, root: Path) -> Baseline | None:
    """Return the first readable vectors: on disk, in a conflict, staged, or last committed."""
    with suppress(Damaged):
        sealed = envelope.read(path)
        return Baseline(path, sealed, decode(sealed))
    return (
        _merged(path, root, first=":2", second=":3", base=":1")
        or in_history(path, root, ":0")
        or _merged(path, root, "HEAD", *history.other_side(root))
    )


def of_config(config: Path, root: Path, commit: str) -> Baseline | None:
    """Return the vectors that this config named in that commit."""
    text = history.content(config, root, commit) or b""
    try:
        layout = Layout.read(config, text)
    except FindingsError:
        return None
    found = in_history(layout.json, root, commit)
    return found and replace(found, config=layout.config)


def of_configs(
    configs: Iterable[Path], root: Path, commit: str
) -> tuple[dict[Path, Baseline | None], dict[Path, FindingsError]]:
    """Return each config's vectors in that commit, and why git could not read some of them."""
    found: dict[Path, Baseline | None] = dict.fromkeys(configs)
    unreadable: dict[Path, FindingsError] = {}
    for config in found:
        try:
            found[config] = of_config(config, root, commit)
        except FindingsError as error:
            unreadable[config] = error
    return found, unreadable


def changed_since(commit: str, root: Path) -> set[Path]:
    """Return the files that differ from the commit's, for which git may have to read old ones."""
    try:
        return work_tree.changed_since(root, commit)
    except FindingsError as error:
        raise history.unreadable("a file of the earlier commit", error.findings[0].detail) from None


def gone_since(commit: str, root: Path) -> list[Path]:
    """Return the commit's configs that are not on disk, other than through a sparse checkout."""
    configs = configs_among(root, snapshot.entries(root, commit), [root])
    absent = [config for config in configs if not config.is_file()]
    sparse = work_tree.sparse(root) if absent else set()
    return [config for config in absent if config not in sparse]


def in_history(path: Path, root: Path, revision: str) -> Baseline | None:
    with suppress(Damaged):
        sealed = envelope.unseal(history.content(path, root, revision) or b"", path)
        return Baseline(path, sealed, decode(sealed))
    return None


def _merged(
    path: Path, root: Path, first: str, second: str | None, base: str | None
) -> Baseline | None:
    ours = in_history(path, root, first)
    theirs = in_history(path, root, second) if second else None
    if not (ours and theirs):
        return ours or theirs
    common = in_history(path, root, base) if base else None
    merge = Merge(ours.vectors, theirs.vectors, common.vectors if common else None)
    return replace(ours, vectors=merge.frozen(), merge=merge)


def left_behind(twin: Twin) -> Baseline | None:
    """Return this twin's vectors from under a name that no config has any more."""
    if twin.layout.json.exists():
        return None
    return _in_its_folder(twin.layout, twin.interface.port_names) or _in_head(twin)


def _in_its_folder(layout: Layout, names: list[str]) -> Baseline | None:
    candidates = set(history.committed_with(GENERATED_MARK, layout.folder, "*.json"))
    for path in layout.folder.glob("*.json"):
        if path.is_file() and GENERATED_MARK.encode() in path.read_bytes():
            candidates.add(path)
    if not candidates:
        return None
    # The search from the top passes over a folder that is hidden or ignored.
    for config in {*configs_below(layout.root), *configs_below(layout.folder)}:
        with suppress(FindingsError):
            candidates.discard(Layout.read(config).json)
    found = filter(None, (find(path, layout.root) for path in sorted(candidates)))
    return next((old for old in found if old.vectors.interface.port_names == names), None)


def _in_head(twin: Twin) -> Baseline | None:
    """Return the vectors that its config named in HEAD, or else those of a similar, gone twin."""
    root = twin.layout.root
    if not (head := history.head(root)):
        return None
    if own := of_config(twin.layout.config.path, root, head):
        return own
    gone = filter(None, (of_config(config, root, head) for config in gone_since(head, root)))
    alike = (old for old in gone if old.vectors.interface.port_names == twin.interface.port_names)
    scenes = {scene.name for scene in twin.scenes}
    return next((old for old in alike if not scenes.isdisjoint(old.vectors.by_name)), None)
