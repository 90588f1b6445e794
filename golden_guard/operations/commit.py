"""`check --staged` and `check --commit`: the verdict on a commit, whatever is on disk."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from golden_guard.checks import stamps
from golden_guard.errors import Problems, Stop
from golden_guard.files import beside, original, relative, shown
from golden_guard.findings import Finding, Kind, Place
from golden_guard.git import history, work_tree
from golden_guard.git.mirror import Mirror, mirror_of
from golden_guard.git.snapshot import Snapshot, commit_id
from golden_guard.operations import staging
from golden_guard.result import Fresh, Result, merge
from golden_guard.twin.discovery import configs_among, find_configs, twin_name
from golden_guard.twin.layout import Layout
from golden_guard.vectors import envelope


@dataclass
class _Twin:
    config: Path  # in the mirror
    files: set[Path]  # on disk
    result: Result = Result()  # noqa: RUF009
    json: Path | None = None


def check_commit(
    paths: Sequence[Path], revision: str | None, only_stamps: bool, allow_empty: bool
) -> Result:
    """With no revision, the commit is the one that would be made now."""
    root = work_tree.required("--commit" if revision else "--staged", paths)
    snapshot = Snapshot(root, revision and commit_id(root, revision))
    with mirror_of(snapshot) as mirror:
        twins = [_stamped(config, mirror) for config in _configs(snapshot, paths, allow_empty)]
        due = [twin for twin in twins if not only_stamps and _is_due(twin, snapshot, mirror)]
        if due:
            _regenerate(due, mirror)
        results = [staging.explained(t.result, t.config, t.files, snapshot, mirror) for t in twins]
    orphans = () if revision else tuple(_orphans(snapshot, paths, twins))
    notes = () if twins or orphans else ("The commit holds no twin, so there is nothing to check.",)
    return merge([*results, Result(findings=orphans, notes=notes)])


def _configs(snapshot: Snapshot, paths: Sequence[Path], allow_empty: bool) -> list[Path]:
    root = snapshot.root
    found: dict[Path, None] = {}
    for path in paths or [root]:
        configs = configs_among(root, snapshot.names, [path])
        if not (configs or allow_empty or configs_among(root, snapshot.touched, [path])):
            find_configs([path])  # which refuses a path that holds no twin on disk either
        found |= dict.fromkeys(configs)
    # A twin that a sparse checkout leaves out is left alone.
    return [c for c in found if c.exists() or relative(c, root) not in snapshot.unwatched]


def _stamped(config: Path, mirror: Mirror) -> _Twin:
    twin, problems = _Twin(mirror.path(config), set()), Problems()

    def pin(*paths: Path) -> None:
        new = set(map(original, paths)) - twin.files
        twin.files |= new
        mirror.pin(new)

    with problems.about(name := twin_name(config)):
        pin(config)
        layout = Layout.read(twin.config)
        twin.json = original(layout.json)
        pin(*layout.generated.values(), *layout.declared_sources())
        with stamps.blaming_the_json(layout):
            sealed = envelope.read(layout.json)
        pin(*(beside(layout.folder, source) for source in sealed.stamp.sources))
        if stale := stamps.stale(layout, sealed):
            raise Stop(*stale)
        twin.result = Result(fresh=(Fresh(name, sealed.contract_hash, sealed.scenes, None),))
    twin.result = replace(twin.result, findings=tuple(problems))
    return twin


def _is_due(twin: _Twin, snapshot: Snapshot, mirror: Mirror) -> bool:
    """Whether to run its reference. With a file left out of the commit, that adds only noise."""
    if not (snapshot.commit or _is_touched(twin, snapshot)):
        return False
    return not staging.left_out(twin.files, mirror)


def _is_touched(twin: _Twin, snapshot: Snapshot) -> bool:
    if any(map(snapshot.touches, twin.files)):
        return True
    # A new module beside its own may take the place of one that it imports.
    added = (n for n, status in snapshot.touched.items() if status == "A" and n.endswith(".py"))
    homes = {(snapshot.root / name.removesuffix("/__init__.py")).parent for name in added}
    own = {original(twin.config), *(path for path in twin.files if path.suffix == ".py")}
    return any(path.parent in homes for path in own)


def _regenerate(twins: Sequence[_Twin], mirror: Mirror) -> None:
    from golden_guard.operations.check import check_each

    mirror.prepare_to_run(path for twin in twins for path in twin.files)
    for twin, result in zip(twins, check_each([twin.config for twin in twins]), strict=True):
        twin.result = result


def _orphans(snapshot: Snapshot, paths: Sequence[Path], twins: list[_Twin]) -> Iterator[Finding]:
    """Vectors in the commit whose config is not: nothing would check them again."""
    root, named = snapshot.root, {twin.json for twin in twins}
    gone = (
        name for name in {*snapshot.only_on_disk, *snapshot.touched} if not snapshot.holds(name)
    )
    for config in configs_among(root, gone, paths or [root]):
        with suppress(Stop):
            text = None if config.exists() else history.content(config, root, "HEAD")
            json = Layout.read(config, text).json
            if json not in named and snapshot.holds(relative(json, root)):
                fact = f"the commit would hold these vectors without their config, {shown(config)}."
                hint = "Stage the config, or remove its vectors as well."
                finding = Place(shown(json)).finding(fact, hint, Kind.STALE)
                yield replace(finding, twin=twin_name(config))
