"""What `update` would write for one twin, and how that differs from what is frozen."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from golden_guard.config.discovery import twin_name
from golden_guard.config.layout import Layout
from golden_guard.freshness import baseline, determinism, stamps, weakening
from golden_guard.freshness.baseline import Baseline
from golden_guard.reference.launch import Interpreter
from golden_guard.results.result import Change, ChangeKind, Proposal
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import (
    GENERATED_MARK,
    display_path,
    holds,
    join_path,
    normalised,
    relative,
)
from golden_guard.support.findings import Finding, Kind, Place
from golden_guard.twin import Twin, load_twin
from golden_guard.vectors import diff, envelope, generated, vacuity
from golden_guard.vectors.digests import digest, file_digest
from golden_guard.vectors.envelope import Damaged
from golden_guard.vectors.freeze import regenerate
from golden_guard.vectors.json_format import encode
from golden_guard.vectors.model import Vectors
from golden_guard.vectors.stamp import Stamp


@dataclass(frozen=True)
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
        """None where the file on disk says the same, however it is laid out."""
        vectors = self.vectors
        if self.proposal.needs_reason:
            vectors = replace(vectors, reason=reason)
        text, path = envelope.seal(encode(vectors), self.stamp), self.layout.json
        content = _content_on_disk(path)
        if content == envelope.unseal(text.encode(), path).content:
            if self.proposal.needs_reason and content == self.content_before:
                fact = "nothing was written: the vectors have this reason already."
                raise FindingsError(
                    Finding(Kind.MOVED, fact, "Give this change a reason of its own.")
                )
            return None
        if content != self.content_before:
            raise _overtaken(path)
        return text


def plan(layout: Layout, interpreter: Interpreter) -> Plan:
    content, old = _content_on_disk(layout.json), baseline.find(layout.json, layout.root)
    before = {path: file_digest(path) for path in layout.declared_sources()}
    twin = load_twin(layout, interpreter)
    old = old or baseline.left_behind(twin)
    unedited = old is not None and stamps.is_unedited(layout, old.sealed)
    vectors = regenerate(twin, old.vectors if old else None, unedited)
    if foreign := list(_foreign_files(layout, old)):
        raise FindingsError(*foreign)
    changes = old.changes(vectors) if old else diff.changes(None, vectors)
    determinism.require(twin, vectors, changes, unedited)
    about_the_python = twin.notes()
    if old and not old.merge:
        facts = weakening.since_head(layout, old.sealed, twin.constants)
        changes = list(
            dict.fromkeys([*changes, *(Change(ChangeKind.WEAKENED, fact) for fact in facts)])
        )
    texts, used = generated.render(layout, vectors), twin.used_files()
    stamp = Stamp.of(layout, used, texts, old.sealed.stamp if old else None)
    _require_as_read(used.sources, before, twin)
    if not old and layout.json.exists() and not holds(layout.header, texts[layout.header]):
        fact = f"{layout.json.name} is damaged and not in HEAD, so any value may have moved"
        changes = [Change(ChangeKind.MOVED, fact)]
    hashes = old.vectors.contract_hash if old else None, vectors.contract_hash
    sizes = len(vectors.scenes), vectors.comparisons
    notes = (
        *_about_the_baseline(layout, old),
        *_unguarded(layout, old, stamp),
        *about_the_python,
    )
    name = twin_name(layout.config.path)
    warnings = (*vacuity.warnings(vectors), *_about_ignored_files(used.ignored | used.ignored_data))
    proposal = Proposal(name, *hashes, *sizes, tuple(changes), notes, warnings)
    return Plan(proposal, layout, content, vectors, stamp, texts)


def _content_on_disk(path: Path) -> str | None:
    with suppress(Damaged):
        return envelope.read(path).content
    return None


def _require_as_read(sources: set[Path], before: Mapping[Path, str], twin: Twin) -> None:
    """Else a file that was saved in mid-run would be stamped beside the values of its old text."""
    imported = {**twin.session.imported(), **twin.recordings}
    as_read = {**before, **{path: digest(normalised(text)) for path, text in imported.items()}}
    for path in sorted(sources):
        if file_digest(path) != as_read.get(path, as_read.get(path.resolve())):
            raise _overtaken(path)


def _overtaken(path: Path) -> FindingsError:
    fact = "this file changed while `update` was running, so nothing was written."
    return FindingsError(
        Place(display_path(path)).finding(fact, "Run it again.", Kind.COULD_NOT_CHECK)
    )


def _about_the_baseline(layout: Layout, old: Baseline | None) -> Iterator[str]:
    if old and old.merge:
        yield "Compared with both sides of the merge. What either side froze needs no new reason."
    if old and old.path != layout.json:
        fact = f"Compared with {display_path(old.path)}, which no config names any more."
        yield fact + " Delete it once the new files are written." * old.path.exists()


def _about_ignored_files(ignored: set[Path]) -> Iterator[str]:
    if ignored:
        yield (
            f"these values come from {words.listed(map(display_path, sorted(ignored)))}, which"
            " git ignores. A fresh clone lacks that, and may fail or give other values."
        )


def _unguarded(layout: Layout, old: Baseline | None, stamp: Stamp) -> Iterator[str]:
    dropped = old.sealed.stamp.sources.keys() - {*stamp.sources, *stamp.opened} if old else set()
    paths = [path for name in sorted(dropped) if (path := join_path(layout.folder, name)).exists()]
    if paths:
        files = words.listed(map(display_path, paths), "or")
        yield f"From now on, an edit to {files} goes unnoticed."


def _foreign_files(layout: Layout, old: Baseline | None) -> Iterator[Finding]:
    known = {relative(layout.json, layout.folder), *old.sealed.stamp.generated} if old else set()
    for key, path in layout.generated.items():
        if not path.exists() or (path.is_file() and relative(path, layout.folder) in known):
            continue
        content = path.read_bytes() if path.is_file() else b"a folder"
        if content.strip() and GENERATED_MARK.encode() not in content:
            fact = f"{display_path(path)} is not golden-guard's, and `update` would overwrite it."
            hint = f"Choose another name with {'.'.join(key)}, or move it away."
            yield replace(layout.config.place(*key), key="").finding(fact, hint)
