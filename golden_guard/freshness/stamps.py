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
from golden_guard.git import text_links, work_tree
from golden_guard.results.result import Fresh, Result
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import display_path, join_path
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors import envelope
from golden_guard.vectors.digests import file_digest
from golden_guard.vectors.envelope import Damaged, Envelope
from golden_guard.vectors.stamp import Stamp, config_digest

_CARRIED_HASH = re.compile(rb'CONTRACT_HASH(?: =)? "([0-9a-f]{12})"')


def check_stamps(configs: Sequence[Path]) -> Result:
    problems, fresh = Problems(), []
    for config in configs:
        with problems.about(name := twin_name(config)):
            sealed = read_fresh_vectors(Layout.read(config))
            fresh.append(Fresh(name, sealed.contract_hash, sealed.scenes, regenerated=None))
    result = Result(findings=tuple(problems), fresh=tuple(fresh))
    return weakening.fail_since_head(result, work_tree.edited(configs))


def read_fresh_vectors(layout: Layout) -> Envelope:
    sealed = read_vectors(layout)
    if found := findings(layout, sealed):
        raise FindingsError(*found)
    return sealed


def read_vectors(layout: Layout) -> Envelope:
    with reporting_damage(layout):
        sealed = envelope.read(layout.json)
    if layout.is_imported:  # The files and the checks that they name are another project's.
        return replace(sealed, stamp=Stamp(config_digest(layout), {}, {}), checks=None)
    return sealed


@contextmanager
def reporting_damage(layout: Layout) -> Iterator[None]:
    try:
        yield
    except Damaged as damaged:
        fact = f"this file {damaged}."
        finding = stale(layout.json, fact, _restore_hint(layout), code="vectors-damaged")
        raise FindingsError(replace(finding, line=damaged.line)) from None


def findings(layout: Layout, sealed: Envelope, current_hash: str | None = None) -> list[Finding]:
    return [
        *source_findings(layout, sealed, current_hash),
        *generated_findings(layout, sealed),
        *weakening.since_frozen(layout, sealed),
    ]


def source_findings(
    layout: Layout, sealed: Envelope, current_hash: str | None = None, used: Iterable[Path] = ()
) -> list[Finding]:
    """Report each changed source. `current_hash` and `used` are known once the Python has run."""
    stamped = {join_path(layout.folder, name): name for name in sealed.stamp.sources}
    faults = {}  # the code and the fact, by file
    changed = "source-changed", "changed since the vectors were frozen."
    if config_digest(layout) != sealed.stamp.config:
        faults[layout.config.path] = changed
    for path, name in stamped.items():
        if not path.is_file():
            faults[path] = "source-gone", "the vectors were made from this file, and it is gone."
        elif not sealed.stamp.holds_for(name, path):
            faults[path] = changed
    current = {*layout.dependencies(), *sealed.stamp.globbed(layout), *used}
    for path in sorted(current - stamped.keys()):
        faults[path] = "source-new", "the vectors depend on this file, but were frozen without it."
    now = current_hash or (_hash_of_data(layout) if layout.contract in faults else None)
    if layout.contract and now not in (None, sealed.contract_hash):
        fact = f"the contract's hash is {now}, but the vectors carry {sealed.contract_hash}."
        faults[layout.contract] = "contract-changed", fact
    hint = f"To see what moved, and then freeze it, run: {layout.command('update')}"
    if links := text_links.findings(faults):
        return links
    return [stale(path, fact, hint, code=code) for path, (code, fact) in faults.items()]


def generated_findings(layout: Layout, sealed: Envelope) -> list[Finding]:
    stamped = {join_path(layout.folder, name): d for name, d in sealed.stamp.generated.items()}
    return [
        not_as_generated(path, layout, sealed.contract_hash)
        for path in layout.generated.values()
        if path != layout.json and not (path.is_file() and file_digest(path) == stamped.get(path))
    ]


def changed_opened(layout: Layout, sealed: Envelope) -> list[Path]:
    """Return the changed files that the Python read. Only a regeneration says if they matter."""
    opened = {join_path(layout.folder, name): d for name, d in sealed.stamp.opened.items()}
    return [path for path, d in opened.items() if not (path.is_file() and file_digest(path) == d)]


def is_unedited(layout: Layout, sealed: Envelope) -> bool:
    return not (source_findings(layout, sealed) or changed_opened(layout, sealed))


def not_as_generated(path: Path, layout: Layout, contract_hash: str) -> Finding:
    hint = _restore_hint(layout)
    if not path.is_file():
        return stale(path, "this file does not exist.", hint, code="generated-missing")
    match = _CARRIED_HASH.search(path.read_bytes())
    if match and (carried := match[1].decode()) != contract_hash:
        fact = f"made from another contract: it carries {carried}, the vectors {contract_hash}."
    else:
        fact = f"this is not what `golden-guard update` wrote together with {layout.json.name}."
    return stale(path, fact, hint, code="generated-changed")


def stale(path: Path, fact: str, hint: str, *, code: str) -> Finding:
    return Finding(Kind.STALE, fact, hint, file=display_path(path), code=code)


def _hash_of_data(layout: Layout) -> str | None:
    path = layout.contract
    if path and path.suffix != ".py":
        # A broken one shows as changed, and a full check says what is wrong with it.
        with suppress(FindingsError):
            return contract.contract_hash(contract.constants_of(contract.read_data(path)))
    return None


def _restore_hint(layout: Layout) -> str:
    if layout.is_imported:
        return "Copy it again from where `golden-guard update` makes it, and do not edit it."
    return f"Only golden-guard writes this. Restore it from git, or run: {layout.command('update')}"
