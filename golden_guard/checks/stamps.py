"""Whether the files are still the ones that the vectors were stamped with.

Runs none of the user's code, and imports neither NumPy nor pydantic.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from golden_guard import words
from golden_guard.checks import weakening
from golden_guard.errors import Stop
from golden_guard.files import beside, shown
from golden_guard.findings import Finding, Kind, Place
from golden_guard.twin import contract
from golden_guard.twin.layout import Layout
from golden_guard.vectors.digests import file_digest
from golden_guard.vectors.envelope import Damaged, Envelope, read
from golden_guard.vectors.stamp import config_digest

_CARRIED_HASH = re.compile(rb'CONTRACT_HASH(?: =)? "([0-9a-f]{12})"')


@contextmanager
def blaming_the_json(layout: Layout) -> Iterator[None]:
    try:
        yield
    except Damaged as damaged:
        finding = _stale(layout.json, f"this file {damaged}.", _restore(layout), damaged.line)
        raise Stop(finding) from None


def stale(layout: Layout, envelope: Envelope, current_hash: str | None = None) -> list[Finding]:
    return [
        *changed_sources(layout, envelope, current_hash),
        *changed_generated(layout, envelope),
        *weakening.findings(weakening.since_frozen(layout, envelope), layout),
    ]


def changed_sources(
    layout: Layout, envelope: Envelope, current_hash: str | None = None, used: Iterable[Path] = ()
) -> list[Finding]:
    """`current_hash` and `used`, the files that the reference needs now, are known once it ran."""
    stamped = {beside(layout.folder, name): name for name in envelope.stamp.sources}
    facts = {}
    if config_digest(layout) != envelope.stamp.config:
        facts[layout.config.path] = "changed since the vectors were frozen."
    for path, name in stamped.items():
        if not path.is_file():
            facts[path] = "the vectors were made from this file, and it is gone."
        elif not envelope.stamp.holds_for(name, path):
            facts[path] = "changed since the vectors were frozen."
    for path in sorted({*layout.dependencies(), *used} - stamped.keys()):
        facts[path] = "the vectors depend on this file, but were frozen without it."
    now = current_hash or (_hash_of_data(layout) if layout.contract in facts else None)
    frozen = envelope.contract_hash
    if layout.contract and now not in (None, frozen):
        facts[layout.contract] = f"the contract's hash is {now}, but the vectors carry {frozen}."
    hint = f"Run: {layout.command('update')} (it shows what moved before it writes anything)."
    return [_stale(path, fact, hint) for path, fact in facts.items()]


def changed_opened(layout: Layout, envelope: Envelope) -> list[Path]:
    """These make nothing stale by themselves: only a regeneration can say whether they matter."""
    opened = {beside(layout.folder, name): d for name, d in envelope.stamp.opened.items()}
    return [path for path, d in opened.items() if not (path.is_file() and file_digest(path) == d)]


def is_unedited(layout: Layout, envelope: Envelope) -> bool:
    return not (changed_sources(layout, envelope) or changed_opened(layout, envelope))


def naming_absent_modules(findings: Iterable[Finding], layout: Layout) -> list[Finding]:
    """Add to these failures that the vectors came from ignored modules that are not here."""
    absent = []
    with suppress(Damaged):
        ignored = (beside(layout.folder, name) for name in read(layout.json).stamp.ignored)
        absent = [shown(path) for path in ignored if not path.exists()]
    if not absent:
        return list(findings)
    hint = (
        f"The vectors were frozen with {words.listed(absent)}, which git ignores and this checkout"
        " lacks. Add it with `git add --force`, or generate it before golden-guard runs."
    )
    return [replace(finding, hint=hint) for finding in findings]


def changed_generated(layout: Layout, envelope: Envelope) -> list[Finding]:
    stamped = {beside(layout.folder, name): d for name, d in envelope.stamp.generated.items()}
    return [
        not_as_generated(path, layout, envelope.contract_hash)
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
        with suppress(Stop):  # it shows as changed, and a full check says what is wrong with it
            return contract.contract_hash(contract.constants_of(contract.read_data(path)))
    return None


def _restore(layout: Layout) -> str:
    return f"Only golden-guard writes this. Restore it from git, or run: {layout.command('update')}"


def _stale(path: Path, fact: str, hint: str, line: int | None = None) -> Finding:
    return Place(shown(path), line).finding(fact, hint, Kind.STALE)
