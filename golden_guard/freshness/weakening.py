"""Whether the config declares weaker checks than it did. Imports neither NumPy nor pydantic.

Adding a check makes nothing stale, so one may be committed long before the next `update` freezes
it. Until then, the config in HEAD stands in for the vectors.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from golden_guard.config.contract import Constants
from golden_guard.config.declared_checks import DeclaredChecks, weakenings
from golden_guard.config.discovery import twin_name
from golden_guard.config.layout import Layout
from golden_guard.git import history, work_tree
from golden_guard.results.result import Result
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path, original
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors import envelope
from golden_guard.vectors.envelope import Damaged, Envelope

CODE = "check-weakened"


def since_frozen(layout: Layout, sealed: Envelope) -> list[str]:
    """Say how the config is weaker than the checks that are frozen in these vectors."""
    return _facts(sealed.checks, layout, sealed.constants) if sealed.checks else []


def since_head(layout: Layout, sealed: Envelope, constants: Constants) -> list[str]:
    """Say how the config is weaker than the one in HEAD, unless `update` has run since."""
    config, root = original(layout.config.path), work_tree.top_level(original(layout.folder))
    if root is None or not (text := history.content(config, root, "HEAD")):
        return []
    try:
        committed = Layout.read(config, text)
    except FindingsError:  # a config that does not open declares no check
        return []
    facts = _facts(DeclaredChecks.read(committed.config, sealed.constants), layout, constants)
    vectors = history.content(committed.json, root, "HEAD") if facts else None
    with suppress(Damaged):
        if vectors and envelope.unseal(vectors, committed.json).content == sealed.content:
            return facts
    return []


def findings(facts: Iterable[str], layout: Layout) -> list[Finding]:
    update = layout.command("update")
    hint = f'If that is a mistake, undo the edit. If it is meant, run: {update} --reason "..."'
    weakened = Finding(Kind.MOVED, "", hint, file=display_path(layout.config.path), code=CODE)
    return [replace(weakened, message=f"a check was weakened: {fact}.") for fact in facts]


def _facts(old: DeclaredChecks, layout: Layout, constants: Constants) -> list[str]:
    outputs = layout.config.get("outputs")
    new = DeclaredChecks.read(layout.config, constants)
    return list(weakenings(old, new, list(outputs) if isinstance(outputs, dict) else []))


def failing_on_disk(result: Result, configs: Iterable[Path]) -> Result:
    """Fail the twins that `result` passed, where their configs are weaker than in HEAD."""
    return failing_among(result, work_tree.edited(configs))


def failing_among(result: Result, edited: Iterable[Path]) -> Result:
    """Do the same for these configs, which are known to differ from those in HEAD."""
    passed = {fresh.twin for fresh in result.fresh}
    found = [f for config in edited if twin_name(config) in passed for f in _weakened(config)]
    failed = {finding.twin for finding in found}
    return replace(
        result,
        findings=(*result.findings, *found),
        fresh=tuple(fresh for fresh in result.fresh if fresh.twin not in failed),
    )


def _weakened(config: Path) -> list[Finding]:
    layout = Layout.read(config)
    sealed = envelope.read(layout.json)
    facts = since_head(layout, sealed, sealed.constants)
    return [replace(found, twin=twin_name(config)) for found in findings(facts, layout)]
