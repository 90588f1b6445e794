"""`diff`: how the vectors on disk differ from those of a commit. Runs none of the user's code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import field, replace
from pathlib import Path

from golden_guard.config import build_settings
from golden_guard.config.declared_checks import DeclaredChecks
from golden_guard.config.discovery import configs_among, configs_below, find_configs, twin_name
from golden_guard.config.layout import Layout
from golden_guard.freshness import baseline, model_files, stamps, touched
from golden_guard.git import history, snapshot, work_tree
from golden_guard.git.names import real
from golden_guard.results.result import Change, ChangeKind, Result, Touched, TwinDiff
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.findings import Finding
from golden_guard.support.frozen import frozen
from golden_guard.support.invocation import working_folder
from golden_guard.support.yaml_document import Document
from golden_guard.vectors.diff import changes, what_moved
from golden_guard.vectors.json_format import decode
from golden_guard.vectors.model import Vectors


@frozen
class _Version:
    """A twin in one commit, or on disk."""

    vectors: Vectors
    config: Document

    @classmethod
    def of(cls, vectors: Vectors, config: Document) -> _Version:
        """Take the checks from the config, which may have more than the last `update` froze."""
        return cls(replace(vectors, checks=DeclaredChecks.read(config, vectors.constants)), config)


@frozen
class _Base:
    """The twins of the commit that is compared with."""

    twins: dict[Path, _Version | None]  # by config; None where it had no vectors that open
    asked: list[Path]  # those of them that the paths lead to
    gone: list[Path]  # those of them that are no longer on disk
    changed: set[Path] = field(default_factory=set)  # files that differ from the commit's
    unreadable: dict[Path, FindingsError] = field(default_factory=dict)  # as in a partial clone
    commit: str = ""

    def why_unknown(self, config: Path) -> list[Finding]:
        """Return why git cannot read what this twin was, under its name or perhaps another."""
        formers = [config] if config in self.twins else self.gone
        errors = [self.unreadable[former] for former in formers if former in self.unreadable]
        return [replace(f, twin=twin_name(config)) for error in errors for f in error.findings]


def diff(paths: Sequence[Path], revision: str | None) -> Result:
    problems, notes = Problems(), []
    root = work_tree.top_level((paths[0] if paths else working_folder()).resolve())
    if revision is not None:
        root = work_tree.required("--base", paths)
        base = _base(root, snapshot.commit_id(root, revision), paths)
    elif root and (head := history.head(root)):
        base = _base(root, head, paths)
    else:
        base = _Base(twins={}, asked=[], gone=[])
        notes.append("There is no commit to compare with, so everything is new.")
    asked = _on_disk(paths, root, base)
    # A twin may have been renamed to, or from, a place outside the paths.
    everywhere = dict.fromkeys([*asked, *(configs_below(root) if root else ())])
    now: dict[Path, _Version] = {}
    files: dict[Path, tuple[Touched, ...] | None] = {}
    for config in (c for c in everywhere if c in asked or c not in base.twins):
        with problems.about(twin_name(config)) if config in asked else suppress(FindingsError):
            layout = Layout.read(config)
            stamped = stamps.read_vectors(layout)
            with stamps.reporting_damage(layout):
                vectors = decode(stamped)
            now[config] = _Version.of(vectors, layout.config)
            if config in asked and stamps.findings(layout, stamped):
                fact = "its vectors are stale. To see what would move, run: golden-guard update"
                notes.append(f"{twin_name(config)}: {fact}")
            if base.twins.get(config):
                files[config] = touched.among(base.changed, layout, stamped.stamp, vectors)
    diffs = [
        replace(
            _compared(config, former, now.get(config), base),
            touched=files.get(config),
        )
        for config, former in _pairs(now, base)
        if config in asked or former in base.asked
    ]
    unknown = [finding for config in asked for finding in base.why_unknown(config)]
    problems.add(*unknown)
    uncompared = {finding.twin for finding in unknown}
    diffs = [TwinDiff(d.twin, "uncompared", ()) if d.twin in uncompared else d for d in diffs]
    return Result(findings=tuple(problems), notes=tuple(notes), diffs=tuple(diffs))


def _base(root: Path, commit: str, paths: Sequence[Path]) -> _Base:
    names = snapshot.entries(root, commit)
    asked = configs_among(root, names, paths or [root])
    configs = sorted({*asked, *configs_among(root, names, [root])})
    found, unreadable = baseline.of_configs(configs, root, commit)
    twins = {
        config: _Version.of(old.vectors, old.config) if old and old.config else None
        for config, old in found.items()
    }
    gone, changed = baseline.gone_since(commit, root), baseline.changed_since(commit, root)
    return _Base(twins, asked, gone, changed, unreadable, commit)


def _on_disk(paths: Sequence[Path], root: Path | None, base: _Base) -> list[Path]:
    """Return the configs that the paths lead to. One that led to a twin before may have none."""
    found = []
    for path in paths or [root or working_folder()]:
        try:
            found += find_configs([path])
        except FindingsError:
            if not any(config.is_relative_to(real(path)) for config in base.asked):
                raise
    return found


def _pairs(now: dict[Path, _Version], base: _Base) -> Iterator[tuple[Path, Path]]:
    """Yield each twin's config with the one that it had before, which differs after a rename."""
    gone = {config: old.vectors if (old := base.twins[config]) else None for config in base.gone}
    present = {config: version.vectors for config, version in now.items()}
    # The likeliest rename shares the most scenes, and then has the fewest changes.
    renames = sorted(
        (-len(new.by_name.keys() & old.by_name.keys()), len(changes(old, new)), config, former)
        for config, new in present.items()
        for former, old in gone.items()
        if config not in base.twins and old and old.interface.port_names == new.interface.port_names
    )
    formers: dict[Path, Path] = {}
    for shared, _, config, former in renames:
        if shared and config not in formers and former not in formers.values():
            formers[config] = former
    yield from ((config, formers.get(config, config)) for config in now)
    yield from ((config, config) for config in gone if config not in formers.values())


def _compared(config: Path, former: Path, after: _Version | None, base: _Base) -> TwinDiff:
    before = base.twins.get(former)
    old = before.vectors if before else None
    name, old_hash = twin_name(config), old.contract_hash if old else None
    if after is None:
        scenes = old.scenes if old else ()
        removed = tuple(Change(ChangeKind.REMOVED, scene.catches, scene.name) for scene in scenes)
        return TwinDiff(name, "removed", removed, old_hash)
    new = after.vectors
    edits = build_settings.edits(before.config, after.config) if before else ()
    found = (*changes(old, new), *edits)
    reason = new.reason if old and new.reason != old.reason else None
    model = None
    if before:
        model = model_files.for_diff(Layout(after.config), new, base.commit, Layout(before.config))
    return TwinDiff(
        twin=name,
        state="renamed" if former != config else "kept" if old else "added",
        changes=found,
        old_hash=old_hash,
        new_hash=new.contract_hash,
        former=twin_name(former) if former != config else None,
        reason=reason,
        unexplained=reason is None and any(change.needs_reason for change in found),
        moved=what_moved(old, new, found),
        model=model,
        impact_base=base.commit[:12] if before and after.config.get("data") else None,
    )
