"""Whether the files are still the ones that the vectors were stamped with.

Runs none of the user's code, and imports neither NumPy nor pydantic.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from golden_guard.config import contract
from golden_guard.config.discovery import twin_name
from golden_guard.config.layout import Layout
from golden_guard.freshness import weakening
from golden_guard.results.result import Fresh, Result
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import display_path, join_path
from golden_guard.support.findings import Finding, Kind, Place
from golden_guard.vectors import envelope
from golden_guard.vectors.digests import file_digest
from golden_guard.vectors.envelope import Damaged, Envelope
from golden_guard.vectors.stamp import config_digest

_CARRIED_HASH = re.compile(rb'CONTRACT_HASH(?: =)? "([0-9a-f]{12})"')


@contextmanager
def blaming_the_json(layout: Layout) -> Iterator[None]:
    try:
        yield
    except Damaged as damaged:
        finding = _stale(layout.json, f"this file {damaged}.", _restore(layout), damaged.line)
        raise FindingsError(finding) from None


def stale(layout: Layout, sealed: Envelope, current_hash: str | None = None) -> list[Finding]:
    return [
        *changed_sources(layout, sealed, current_hash),
        *changed_generated(layout, sealed),
        *weakening.findings(weakening.since_frozen(layout, sealed), layout),
    ]


def changed_sources(
    layout: Layout, sealed: Envelope, current_hash: str | None = None, used: Iterable[Path] = ()
) -> list[Finding]:
    """`current_hash` and `used`, the files that the reference needs now, are known once it ran."""
    stamped = {join_path(layout.folder, name): name for name in sealed.stamp.sources}
    facts = {}
    if config_digest(layout) != sealed.stamp.config:
        facts[layout.config.path] = "changed since the vectors were frozen."
    for path, name in stamped.items():
        if not path.is_file():
            facts[path] = "the vectors were made from this file, and it is gone."
        elif not sealed.stamp.holds_for(name, path):
            facts[path] = "changed since the vectors were frozen."
    for path in sorted({*layout.dependencies(), *used} - stamped.keys()):
        facts[path] = "the vectors depend on this file, but were frozen without it."
    now = current_hash or (_hash_of_data(layout) if layout.contract in facts else None)
    frozen = sealed.contract_hash
    if layout.contract and now not in (None, frozen):
        facts[layout.contract] = f"the contract's hash is {now}, but the vectors carry {frozen}."
    hint = f"Run: {layout.command('update')} (it shows what moved before it writes anything)."
    return [_stale(path, fact, hint) for path, fact in facts.items()]


def changed_opened(layout: Layout, sealed: Envelope) -> list[Path]:
    """These make nothing stale by themselves: only a regeneration can say whether they matter."""
    opened = {join_path(layout.folder, name): d for name, d in sealed.stamp.opened.items()}
    return [path for path, d in opened.items() if not (path.is_file() and file_digest(path) == d)]


def is_unedited(layout: Layout, sealed: Envelope) -> bool:
    return not (changed_sources(layout, sealed) or changed_opened(layout, sealed))


def naming_absent_modules(findings: Iterable[Finding], layout: Layout) -> list[Finding]:
    """Add to these failures that the vectors came from ignored modules that are not here."""
    absent = []
    with suppress(Damaged):
        ignored = (
            join_path(layout.folder, name) for name in envelope.read(layout.json).stamp.ignored
        )
        absent = [display_path(path) for path in ignored if not path.exists()]
    if not absent:
        return list(findings)
    hint = (
        f"The vectors were frozen with {words.listed(absent)}, which git ignores and this checkout"
        " lacks. Add it with `git add --force`, or generate it before golden-guard runs."
    )
    return [replace(finding, hint=hint) for finding in findings]


def changed_generated(layout: Layout, sealed: Envelope) -> list[Finding]:
    stamped = {join_path(layout.folder, name): d for name, d in sealed.stamp.generated.items()}
    return [
        not_as_generated(path, layout, sealed.contract_hash)
        for path in layout.generated.values()
        if path != layout.json and not (path.is_file() and file_digest(path) == stamped.get(path))
    ]


def not_as_generated(path: Path, layout: Layout, contract_hash: str) -> Finding:
    if not path.is_file():
        return _stale(path, "this file does not exist.", _restore(layout))
    match = _CARRIED_HASH.search(path.read_bytes())
    if match and (carried := match[1].decode()) != contract_hash:
        fact = f"made from another contract: it carries {carried}, the vectors {contract_hash}."
    else:
        fact = f"this is not what `golden-guard update` wrote together with {layout.json.name}."
    return _stale(path, fact, _restore(layout))


def _hash_of_data(layout: Layout) -> str | None:
    path = layout.contract
    if path and path.suffix != ".py":
        with suppress(
            FindingsError
        ):  # it shows as changed, and a full check says what is wrong with it
            return contract.contract_hash(contract.constants_of(contract.read_data(path)))
    return None


def _restore(layout: Layout) -> str:
    return f"Only golden-guard writes this. Restore it from git, or run: {layout.command('update')}"


def _stale(path: Path, fact: str, hint: str, line: int | None = None) -> Finding:
    return Place(display_path(path), line).finding(fact, hint, Kind.STALE)


def check_stamps(configs: Sequence[Path]) -> Result:
    problems, fresh = Problems(), []
    for config in configs:
        with problems.about(name := twin_name(config)):
            vectors = stamped_vectors(Layout.read(config))
            fresh.append(Fresh(name, vectors.contract_hash, vectors.scenes, None))
    return weakening.failing_on_disk(Result(findings=tuple(problems), fresh=tuple(fresh)), configs)


def stamped_vectors(layout: Layout) -> Envelope:
    with blaming_the_json(layout):
        vectors = envelope.read(layout.json)
    if findings := stale(layout, vectors):
        raise FindingsError(*findings)
    return vectors
