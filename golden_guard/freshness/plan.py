"""What `update` would write for one twin, and how that differs from what is frozen."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from golden_guard.config.discovery import twin_name
from golden_guard.config.layout import Layout
from golden_guard.freshness import baseline, determinism, model_files, stamps, weakening
from golden_guard.freshness.baseline import Baseline
from golden_guard.git import history, text_links
from golden_guard.reference.launch import Interpreter
from golden_guard.reference.rounding import RoundingMeter
from golden_guard.results.result import Change, ChangeKind, Proposal
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import (
    GENERATED_MARK,
    display_path,
    holds,
    join_path,
    normalised,
    version_of,
)
from golden_guard.support.findings import Finding, Kind, Place
from golden_guard.support.frozen import frozen
from golden_guard.twin import Twin, load_twin
from golden_guard.vectors import bounds, diff, envelope, generated, vacuity
from golden_guard.vectors.digests import digest, file_digest
from golden_guard.vectors.envelope import Damaged
from golden_guard.vectors.freeze import regenerate
from golden_guard.vectors.json_format import encode
from golden_guard.vectors.model import Vectors
from golden_guard.vectors.stamp import Stamp


@frozen
class Plan:
    proposal: Proposal
    layout: Layout
    content_before: str | None
    vectors: Vectors
    stamp: Stamp
    texts: Mapping[Path, str]  # every generated file but the JSON, which holds the reason

    def repeats(self, reason: str | None) -> bool:
        return self.proposal.needs_reason and self.vectors.reason == words.one_line(reason or "")

    def json(self, reason: str) -> str | None:
        """Return the JSON's new text, or None if the file says the same in whatever layout."""
        vectors = self.vectors
        if self.proposal.needs_reason:
            vectors = replace(vectors, reason=reason)
        text, path = envelope.seal(encode(vectors), self.stamp), self.layout.json
        content = _content_on_disk(path)
        if content == envelope.unseal(text.encode(), path).content:
            if self.proposal.needs_reason and content == self.content_before:
                fact = "nothing was written: the vectors have this reason already."
                hint = "Give this change a reason of its own."
                raise FindingsError(Finding(Kind.MOVED, fact, hint, code="reason-repeated"))
            return None
        if content != self.content_before:
            raise _changed_meanwhile(path)
        return text


def plan(layout: Layout, interpreter: Interpreter, remeasure: bool = False) -> Plan:
    """`remeasure` drops the measured bounds, which are otherwise kept while the values hold."""
    content_before, old = _content_on_disk(layout.json), baseline.find(layout.json, layout.root)
    digests_before = {path: file_digest(path) for path in layout.declared_sources()}
    twin = load_twin(layout, interpreter)
    old = old or baseline.left_behind(twin)
    vectors, changes, on_bounds = _regenerate(twin, old, remeasure)
    python_notes = twin.notes()  # which also puts back the files that the Python wrote
    texts, used = generated.render(layout, vectors), twin.used_files()
    if links := text_links.findings(used.sources | used.opened):
        raise FindingsError(*links)
    stamp = Stamp.of(layout, used, texts, old.sealed.stamp if old else None)
    _require_as_read(used.sources, digests_before, twin)
    moved = diff.what_moved(old.vectors if old else None, vectors, changes)
    proposal = Proposal(
        twin=twin_name(layout.config.path),
        old_hash=old.vectors.contract_hash if old else None,
        new_hash=vectors.contract_hash,
        scenes=len(vectors.scenes),
        comparisons=vectors.comparisons,
        changes=tuple(_complete(changes, twin, old, texts[layout.header])),
        notes=(*_baseline_notes(layout, old, stamp), *python_notes),
        warnings=(
            *vacuity.warnings(vectors),
            *on_bounds,
            *_ignored_warnings(used.ignored | used.ignored_data),
            *(f"model.files: {name} matches no file." for name in model_files.unmatched(layout)),
        ),
        moved=moved,
        model=model_files.for_update(layout, _edited(layout, old, stamp)) if moved else None,
        impact_base="HEAD" if moved and twin.config.data and history.head(layout.root) else None,
    )
    return Plan(proposal, layout, content_before, vectors, stamp, texts)


def _regenerate(
    twin: Twin, old: Baseline | None, remeasure: bool
) -> tuple[Vectors, list[Change], list[str]]:
    """Return the new vectors, how they differ from the old, and warnings about their bounds."""
    unedited = old is not None and stamps.is_unedited(twin.layout, old.sealed)
    frozen = old.vectors if old else None
    # A value that only its old bound lets stay might lie outside its new one.
    vectors = regenerate(
        twin, bounds.forgotten(frozen) if frozen and remeasure else frozen, unedited
    )
    if foreign := list(_foreign_files(twin.layout, old)):
        raise FindingsError(*foreign)
    warnings: list[str] = []
    if twin.reference:
        with twin.session.interpreter.another() as measuring:
            meter = RoundingMeter(twin.reference, measuring)
            vectors, warnings = bounds.completed(vectors, meter, frozen)
    changes = old.changes(vectors) if old else diff.changes(None, vectors)
    determinism.require(twin, vectors, changes, unedited)
    return vectors, changes, warnings


def _complete(changes: list[Change], twin: Twin, old: Baseline | None, header: str) -> list[Change]:
    """Allow for what the baseline cannot show: checks weakened since HEAD, or a damaged file."""
    layout = twin.layout
    if old and not old.merge:
        facts = weakening.facts_since_head(layout, old.sealed, twin.constants)
        return list(dict.fromkeys(changes + [Change(ChangeKind.WEAKENED, fact) for fact in facts]))
    if not old and layout.json.exists() and not holds(layout.header, header):
        fact = f"{layout.json.name} is damaged and not in HEAD, so any value may have moved"
        return [Change(ChangeKind.MOVED, fact)]
    return changes


def _edited(layout: Layout, old: Baseline | None, stamp: Stamp) -> set[Path]:
    """Return the sources that changed since the vectors were frozen, less the scenes."""
    before = old.sealed.stamp.sources if old else {}
    names = (name for name, now in stamp.sources.items() if before.get(name) != now)
    return {join_path(layout.folder, name) for name in names} - set(layout.scene_files)


def _content_on_disk(path: Path) -> str | None:
    with suppress(Damaged):
        return envelope.read(path).content
    return None


def _require_as_read(sources: set[Path], before: Mapping[Path, str], twin: Twin) -> None:
    """Raise if a source was saved in mid-run, which would stamp it with its old text's values."""
    imported = twin.session.imported()
    as_read = {**before, **{path: digest(normalised(text)) for path, text in imported.items()}}
    for path in sorted(sources):
        if path in twin.recordings:
            is_as_read = version_of(path) == twin.recordings[path]
        else:
            is_as_read = file_digest(path) == as_read.get(path, as_read.get(path.resolve()))
        if not is_as_read:
            raise _changed_meanwhile(path)


def _changed_meanwhile(path: Path) -> FindingsError:
    fact = "this file changed while `update` was running, so nothing was written."
    place, hint = Place(display_path(path)), "Run it again."
    return FindingsError(place.finding(fact, hint, Kind.COULD_NOT_CHECK, code="changed-meanwhile"))


def _baseline_notes(layout: Layout, old: Baseline | None, stamp: Stamp) -> Iterator[str]:
    if old is None:
        return
    if old.merge:
        yield "Compared with both sides of the merge. What either side froze needs no new reason."
    if old.path != layout.json:
        advice = " Delete it once the new files are written." if old.path.exists() else ""
        yield f"Compared with {display_path(old.path)}, which no config names any more.{advice}"
    dropped = old.sealed.stamp.sources.keys() - {*stamp.sources, *stamp.opened}
    paths = [join_path(layout.folder, name) for name in sorted(dropped)]
    if unguarded := [display_path(path) for path in paths if path.exists()]:
        yield f"From now on, an edit to {words.listed(unguarded, 'or')} goes unnoticed."


def _ignored_warnings(ignored: set[Path]) -> Iterator[str]:
    if ignored:
        yield (
            f"these values come from {words.listed(map(display_path, sorted(ignored)))}, which"
            " git ignores. A fresh clone lacks that, and may fail or give other values."
        )


def _foreign_files(layout: Layout, old: Baseline | None) -> Iterator[Finding]:
    known = set()
    if old:
        known = {layout.json, *(join_path(layout.folder, n) for n in old.sealed.stamp.generated)}
    for key, path in layout.generated.items():
        if not path.exists() or (path.is_file() and path in known):
            continue
        content = path.read_bytes() if path.is_file() else b"a folder"
        if content.strip() and GENERATED_MARK.encode() not in content:
            fact = f"{display_path(path)} is not golden-guard's, and `update` would overwrite it."
            hint = f"Choose another name with {'.'.join(key)}, or move it away."
            yield replace(layout.config.place(*key), key="").finding(
                fact, hint, code="foreign-file"
            )
