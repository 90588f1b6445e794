"""`update`: the only writer of vectors. Plans first, so that what moved is seen before it does."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from golden_guard import words
from golden_guard.errors import Problems, Stop
from golden_guard.files import GENERATED_MARK, holds, relative, shown, write_together
from golden_guard.findings import Finding, Kind, Place
from golden_guard.operations import baseline
from golden_guard.operations.baseline import Baseline
from golden_guard.result import Change, Proposal, Sort
from golden_guard.twin.discovery import twin_name
from golden_guard.twin.layout import Layout
from golden_guard.twin.load import open_twin
from golden_guard.vectors import diff, envelope, generated
from golden_guard.vectors.freeze import regenerate
from golden_guard.vectors.json_format import encode
from golden_guard.vectors.model import Vectors
from golden_guard.vectors.stamp import Stamp


@dataclass(frozen=True)
class Plan:
    proposal: Proposal
    layout: Layout
    content_on_disk: str | None  # the digest of the JSON as it stands, if that is whole
    vectors: Vectors
    stamp: Stamp
    texts: Mapping[Path, str]  # every generated file but the JSON, which holds the reason


def plan(configs: Sequence[Path]) -> list[Plan]:
    problems, plans = Problems(), []
    for config in configs:
        with problems.about(name := twin_name(config)):
            plans.append(_plan(name, Layout.read(config)))
    problems.add(*_contested(plans))
    problems.stop_if_any()
    return plans


def write(plans: Sequence[Plan], reason: str | None) -> list[Path]:
    """Writes all the files that differ, or none, and returns them."""
    reason = words.one_line(reason or "")
    if not reason and any(plan.proposal.needs_reason for plan in plans):
        fact = "nothing was written: moving, removing or weakening what is frozen takes a reason."
        hint = 'If this is a mistake, undo the edit. If it is meant, add: --reason "..."'
        raise Stop(Finding(Kind.MOVED, fact, hint))
    texts = {p: text for plan in plans for p, text in plan.texts.items() if not holds(p, text)}
    # The JSON goes last: a kill before it leaves the old stamp, which the new files fail.
    for plan in plans:
        vectors = (
            replace(plan.vectors, reason=reason) if plan.proposal.needs_reason else plan.vectors
        )
        text = envelope.seal(encode(vectors), plan.stamp)
        if envelope.unseal(text.encode(), plan.layout.json).content != plan.content_on_disk:
            texts[plan.layout.json] = text
    write_together(texts)
    return list(texts)


def _plan(name: str, layout: Layout) -> Plan:
    old = baseline.find(layout)
    on_disk = old.sealed.content if old and old.on_disk else None
    with open_twin(layout) as twin:
        old = old or baseline.left_behind(layout, twin.interface)
        frozen = old.vectors if old else None
        vectors = regenerate(twin, frozen)
        sources = twin.sources()
    if foreign := list(_foreign_files(layout, old)):
        raise Stop(*foreign)
    texts = generated.render(layout, vectors)
    changes = diff.changes(frozen, vectors)
    if not old and layout.json.exists() and not holds(layout.header, texts[layout.header]):
        fact = f"{layout.json.name} is damaged and not in HEAD, so any value may have moved"
        changes = [Change(Sort.MOVED, fact)]
    hashes = frozen.contract_hash if frozen else None, vectors.contract_hash
    sizes = len(vectors.scenes), vectors.comparisons
    former = shown(old.path) if old and old.path != layout.json else None
    proposal = Proposal(name, *hashes, *sizes, tuple(changes), former)
    return Plan(proposal, layout, on_disk, vectors, Stamp.of(layout, sources, texts), texts)


def _foreign_files(layout: Layout, old: Baseline | None) -> Iterator[Finding]:
    known = {relative(layout.json, layout.folder), *old.sealed.stamp.generated} if old else set()
    for key, path in layout.generated.items():
        if not path.exists() or (path.is_file() and relative(path, layout.folder) in known):
            continue
        content = path.read_bytes() if path.is_file() else b"a folder"
        if content.strip() and GENERATED_MARK.encode() not in content:
            fact = f"{shown(path)} is not golden-guard's, and `update` would overwrite it."
            hint = f"Choose another name with {'.'.join(key)}, or move it away."
            yield replace(layout.config.place(*key), key="").finding(fact, hint)


def _contested(plans: Sequence[Plan]) -> Iterator[Finding]:
    """Twins may share a contract's generated files, and nothing else."""
    writers: dict[Path, tuple[str, str]] = {}
    for plan in plans:
        twin = plan.proposal.twin
        for path, text in {**plan.texts, plan.layout.json: twin}.items():
            first, first_text = writers.setdefault(path, (twin, text))
            if first_text != text:
                fact = f"both {first} and {twin} would write this file."
                yield Place(shown(path)).finding(fact, "Give each its own name for it.")
