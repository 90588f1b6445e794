"""`diff`: how the vectors on disk differ from those of a commit. Runs none of the user's code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from golden_guard.config import build_settings
from golden_guard.config.declared_checks import DeclaredChecks
from golden_guard.config.discovery import configs_among, configs_below, find_configs, twin_name
from golden_guard.config.layout import Layout
from golden_guard.freshness import baseline, stamps, touched
from golden_guard.git import history, snapshot, work_tree
from golden_guard.results.result import Change, ChangeKind, Result, Touched, TwinDiff
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.findings import Finding
from golden_guard.support.invocation import working_folder
from golden_guard.support.yaml_document import Document
from golden_guard.vectors import envelope
from golden_guard.vectors.diff import changes
from golden_guard.vectors.envelope import Envelope
from golden_guard.vectors.json_format import decode
from golden_guard.vectors.model import Vectors


@dataclass(frozen=True)
class _Version:
    """A twin in one commit, or on disk."""

    vectors: Vectors
    config: Document

    @classmethod
    def of(cls, vectors: Vectors, config: Document) -> _Version:
        """Take the checks from the config, which may have more than the last `update` froze."""
        return cls(replace(vectors, checks=DeclaredChecks.read(config, vectors.constants)), config)


@dataclass(frozen=True)
class _Base:
    twins: dict[Path, _Version | None]  # by config; None where it had no vectors that open
    asked: list[Path]  # those of them that the paths lead to
    gone: list[Path]
    changed: set[Path] = field(default_factory=set)  # files that differ from the commit's
    unreadable: dict[Path, FindingsError] = field(
        default_factory=dict
    )  # by config, as in a partial clone

    def why_unknown(self, config: Path) -> list[Finding]:
        """Return why git cannot read what this twin was, under its name or perhaps another."""
        formers = [config] if config in self.twins else self.gone
        stops = [self.unreadable[former] for former in formers if former in self.unreadable]
        return [replace(f, twin=twin_name(config)) for error in stops for f in error.findings]


def diff(paths: Sequence[Path], revision: str | None) -> Result:
    problems, notes = Problems(), []
    root = work_tree.top_level((paths[0] if paths else working_folder()).resolve())
    if revision is not None:
        root = work_tree.required("--base", paths)
        base = _base(root, snapshot.commit_id(root, revision), paths)
    elif root and (head := history.head(root)):
        base = _base(root, head, paths)
    else:
        base = _Base({}, [], [])
        notes.append("There is no commit to compare with, so everything is new.")
    asked = _on_disk(paths, root, base)
    # A twin may have been renamed to, or from, a place outside the paths.
    everywhere = dict.fromkeys([*asked, *(configs_below(root) if root else ())])
    now: dict[Path, _Version] = {}
    files: dict[Path, tuple[Touched, ...] | None] = {}
    for config in (c for c in everywhere if c in asked or c not in base.twins):
        with problems.about(twin_name(config)) if config in asked else suppress(FindingsError):
            layout = Layout.read(config)
            sealed, vectors = _frozen(layout)
            now[config] = _Version.of(vectors, layout.config)
            if config in asked and stamps.findings(layout, sealed):
                fact = "its vectors are stale: `golden-guard update` shows what would move."
                notes.append(f"{twin_name(config)}: {fact}")
            if base.twins.get(config):
                constants = vectors.constants
                files[config] = touched.among(base.changed, layout, sealed.stamp, constants)
    diffs = [
        replace(
            _compared(config, former, now.get(config), base.twins.get(former)),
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
    return _Base(twins, asked, gone, changed, unreadable)


def _on_disk(paths: Sequence[Path], root: Path | None, base: _Base) -> list[Path]:
    """A path need hold no twin now, if it held one before."""
    found = []
    for path in paths or [root or working_folder()]:
        held_one = any(config.is_relative_to(path.resolve()) for config in base.asked)
        with suppress(*([FindingsError] if held_one else [])):
            found += find_configs([path])
    return found


def _frozen(layout: Layout) -> tuple[Envelope, Vectors]:
    with stamps.reporting_damage(layout):
        sealed = envelope.read(layout.json)
        return sealed, decode(sealed)


def _pairs(now: dict[Path, _Version], base: _Base) -> Iterator[tuple[Path, Path]]:
    """Each twin's config, and the one that it had before. The same for one that came or went."""
    gone = {config: old.vectors if (old := base.twins[config]) else None for config in base.gone}
    present = {config: version.vectors for config, version in now.items()}
    likeness = sorted(
        (-len(new.by_name.keys() & old.by_name.keys()), len(changes(old, new)), config, former)
        for config, new in present.items()
        for former, old in gone.items()
        if config not in base.twins and old and old.interface.names == new.interface.names
    )
    formers: dict[Path, Path] = {}
    for shared, _, config, former in likeness:
        if shared and config not in formers and former not in formers.values():
            formers[config] = former
    yield from ((config, formers.get(config, config)) for config in now)
    yield from ((config, config) for config in gone if config not in formers.values())


def _compared(
    config: Path, former: Path, after: _Version | None, before: _Version | None
) -> TwinDiff:
    old = before.vectors if before else None
    name, old_hash = twin_name(config), old.contract_hash if old else None
    if after is None:
        scenes = (
            Change(ChangeKind.REMOVED, s.catches, s.name) for s in (old.scenes if old else ())
        )
        return TwinDiff(name, "removed", tuple(scenes), old_hash)
    new = after.vectors
    edits = build_settings.edits(before.config, after.config) if before else ()
    found = (*changes(old, new), *edits)
    reason = new.reason if old and new.reason != old.reason else None
    return TwinDiff(
        name,
        "renamed" if former != config else "kept" if old else "added",
        found,
        old_hash,
        new.contract_hash,
        former=twin_name(former) if former != config else None,
        reason=reason,
        unexplained=reason is None and any(change.needs_reason for change in found),
    )
