"""`check --staged` and `check --commit`: the verdict on a commit, whatever is on disk."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from golden_guard.config.discovery import configs_among, find_configs, twin_name
from golden_guard.config.layout import Layout
from golden_guard.freshness import staging, stamps, weakening
from golden_guard.git import history
from golden_guard.git.commit_folder import CommitFolder, checked_out
from golden_guard.git.snapshot import Snapshot
from golden_guard.reference.used_files import UnseenReads, may_be_read
from golden_guard.results.result import Fresh, Result, merge
from golden_guard.support import shell
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import display_path, join_path, relative, user_path
from golden_guard.support.findings import Finding, Kind


@dataclass
class _Twin:
    config: Path  # in the commit's folder
    files: set[Path] = field(default_factory=set)  # on disk
    result: Result = field(default_factory=Result)
    json: Path | None = None
    declarations: set[Path] = field(default_factory=set)  # its config, scenes and vectors
    unseen_reads: UnseenReads | None = None
    absent_submodules: Sequence[Path] = ()
    is_touched: bool = True  # by the commit
    suspects: list[Path] = field(default_factory=list)  # in the commit, and perhaps read unseen


def check_commit(
    snapshot: Snapshot, paths: Sequence[Path], only_stamps: bool, allow_empty: bool
) -> Result:
    """Judge a commit, or the one that would be made now."""
    with checked_out(snapshot) as commit_folder:
        configs = _configs(snapshot, paths, allow_empty)
        twins = [_check_stamps(config, snapshot, commit_folder) for config in configs]
        if not snapshot.commit:
            _mark_touched(twins, snapshot)
        due = [twin for twin in twins if _is_due(twin, snapshot, commit_folder)]
        if due and not only_stamps:
            _regenerate(due, commit_folder)
        results = [_final_result(twin, snapshot, commit_folder) for twin in twins]
    if not snapshot.commit:
        results += _gone_twins(snapshot, paths, twins)
    result = merge(results)
    if result == Result():
        return Result(notes=("The commit holds no twin, so there is nothing to check.",))
    return result


def _configs(snapshot: Snapshot, paths: Sequence[Path], allow_empty: bool) -> list[Path]:
    root = snapshot.root
    found: dict[Path, None] = {}
    for path in paths or [root]:
        configs = configs_among(root, snapshot.names, [path])
        if not (configs or allow_empty or configs_among(root, snapshot.touched, [path])):
            find_configs([path])  # which refuses a path that holds no twin on disk either
        found |= dict.fromkeys(configs)
    return list(found)


def _check_stamps(config: Path, snapshot: Snapshot, commit_folder: CommitFolder) -> _Twin:
    twin, problems = _Twin(commit_folder.path(config)), Problems()
    root = snapshot.root
    pinned: set[Path] = set()

    def pin(*paths: Path, for_a_glob: bool = False) -> None:
        new = set(map(user_path, paths)) - twin.files
        twin.files |= new
        # Plain files read right as they are. A link or a glob may lead out of their folder by "..".
        if pinned or for_a_glob or not all(snapshot.is_plain(relative(p, root)) for p in new):
            commit_folder.pin(sorted(twin.files - pinned, key=lambda path: path != config))
            pinned.update(twin.files)

    with problems.about(name := twin_name(config)):
        pin(config)
        layout = Layout.read(twin.config)
        twin.json = user_path(layout.json)
        pin(for_a_glob=bool(layout.watched))
        pin(layout.json, *layout.generated.values(), *layout.declared_sources())
        declared = (config, layout.json, *layout.generated.values(), *layout.scene_files)
        twin.declarations = set(map(user_path, declared))
        sealed = stamps.read_vectors(layout)
        twin.unseen_reads = sealed.stamp.unseen_reads
        pin(*(join_path(layout.folder, n) for n in (*sealed.stamp.sources, *sealed.stamp.opened)))
        pin(for_a_glob=bool(sealed.stamp.globs))
        pin(*sealed.stamp.globbed(layout))
        if findings := stamps.findings(layout, sealed):
            raise FindingsError(*findings)
        twin.result = Result(fresh=(Fresh(name, sealed.contract_hash, sealed.scenes, None),))
    twin.result = replace(twin.result, findings=tuple(problems))
    twin.absent_submodules = commit_folder.absent_submodules(twin.files)
    return twin


def _mark_touched(twins: Sequence[_Twin], snapshot: Snapshot) -> None:
    """Note which twins the commit in progress touches, and what the others may read unseen."""
    declarations = {path for twin in twins for path in twin.declarations}
    others = sorted({snapshot.root / name for name in snapshot.touched} - declarations)
    added = [n for n, status in snapshot.touched.items() if status == "A" and n.endswith(".py")]
    modules = (*added, *(name.removesuffix("/__init__.py") for name in added))
    folders = {(snapshot.root / name).parent for name in modules}
    for twin in twins:
        twin.is_touched = any(map(snapshot.touches, twin.files)) or _has_code_in(twin, folders)
        if twin.unseen_reads and not twin.is_touched:
            twin.suspects = [path for path in others if may_be_read(path, twin.unseen_reads)]


def _has_code_in(twin: _Twin, folders: set[Path]) -> bool:
    """A new module in the same folder as its own may take the place of one that it imports."""
    own = {user_path(twin.config), *(path for path in twin.files if path.suffix == ".py")}
    return any(path.parent in folders for path in own)


def _without_submodules(twin: _Twin) -> Result:
    names, name = list(map(display_path, twin.absent_submodules)), twin_name(twin.config)
    inside = tuple(f"{folder}/" for folder in names)
    findings = tuple(f for f in twin.result.findings if not str(f.file).startswith(inside))
    fact = f"{name} has sources in a submodule that is not checked out."
    hint = f"Run: {shell.join(['git', 'submodule', 'update', '--init', *names])}"
    if twin.is_touched:
        absent = Finding(Kind.COULD_NOT_CHECK, fact, hint, twin=name, code="submodule-absent")
        return Result(findings=(*findings, absent))
    return Result(findings=findings, notes=(f"{fact} Those were not checked. {hint}",))


def _is_due(twin: _Twin, snapshot: Snapshot, commit_folder: CommitFolder) -> bool:
    """Return whether the twin's values may have moved, and running its Python would tell."""
    config = user_path(twin.config)
    is_sparse = relative(config, snapshot.root) in snapshot.unwatched and not config.exists()
    if is_sparse or twin.absent_submodules or not (twin.is_touched or twin.suspects):
        return False
    # Running a stale twin that lacks a file would only add noise.
    return not (twin.result.findings and staging.left_out(twin.files, commit_folder))


def _regenerate(twins: Sequence[_Twin], commit_folder: CommitFolder) -> None:
    from golden_guard.freshness.parallel import check_each

    commit_folder.prepare_to_run(path for twin in twins for path in twin.files)
    for twin, result in zip(twins, check_each([twin.config for twin in twins]), strict=True):
        twin.result = staging.suspecting(result, twin.suspects, twin.config)


def _final_result(twin: _Twin, snapshot: Snapshot, commit_folder: CommitFolder) -> Result:
    result = _without_submodules(twin) if twin.absent_submodules else twin.result
    if not snapshot.commit and snapshot.touches(user_path(twin.config)):
        result = weakening.fail_since_head(result, [twin.config])
    return staging.explained(result, twin.config, twin.files, snapshot, commit_folder)


def _gone_twins(snapshot: Snapshot, paths: Sequence[Path], twins: list[_Twin]) -> Iterator[Result]:
    """Report each config that the commit lacks, whose vectors would never be checked again."""
    root, named = snapshot.root, {twin.json for twin in twins}
    gone = (n for n in {*snapshot.only_on_disk, *snapshot.touched} if not snapshot.holds(n))
    for config in configs_among(root, gone, paths or [root]):
        name, json = twin_name(config), None
        text = None if config.exists() else history.content(config, root, "HEAD")
        with suppress(FindingsError):
            json = Layout.read(config, text).json
        if json and json not in named and snapshot.holds(relative(json, root)):
            where = display_path(config)
            fact = f"the commit would hold these vectors without their config, {where}."
            hint = "Stage the config, or remove its vectors as well."
            finding = stamps.stale(json, fact, hint, code="config-left-out")
            yield Result(findings=(replace(finding, twin=name),))
        elif name in snapshot.touched:
            yield Result(notes=(f"{name} is not in the commit any more, and was not checked.",))
