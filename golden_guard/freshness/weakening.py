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
from golden_guard.support.files import display_path, user_path
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors import envelope
from golden_guard.vectors.envelope import Damaged, Envelope


def since_frozen(layout: Layout, sealed: Envelope) -> list[Finding]:
    """Report each way in which the config is weaker than the checks frozen in these vectors."""
    facts = _facts(sealed.checks, layout, sealed.constants) if sealed.checks else []
    return _findings(facts, layout)


def fail_since_head(result: Result, edited: Iterable[Path]) -> Result:
    """Fail each twin that `result` passed, if its edited config is weaker than the one in HEAD."""
    fresh, findings = {twin.twin: twin for twin in result.fresh}, list(result.findings)
    for config in edited:
        name = twin_name(config)
        if name in fresh:
            layout = Layout.read(config)
            sealed = envelope.read(layout.json)
            if facts := facts_since_head(layout, sealed, sealed.constants):
                findings += [replace(finding, twin=name) for finding in _findings(facts, layout)]
                del fresh[name]
    return replace(result, findings=tuple(findings), fresh=tuple(fresh.values()))


def facts_since_head(layout: Layout, sealed: Envelope, constants: Constants) -> list[str]:
    """Say how the config is weaker than the one in HEAD, unless `update` has run since."""
    config, root = user_path(layout.config.path), work_tree.top_level(user_path(layout.folder))
    if layout.is_imported:  # No `update` could take a reason, so only `diff` shows such an edit.
        return []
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


def _facts(old: DeclaredChecks, layout: Layout, constants: Constants) -> list[str]:
    outputs = layout.config.get("outputs")
    new = DeclaredChecks.read(layout.config, constants)
    return list(weakenings(old, new, list(outputs) if isinstance(outputs, dict) else []))


def _findings(facts: Iterable[str], layout: Layout) -> list[Finding]:
    update, file = layout.command("update"), display_path(layout.config.path)
    hint = f'If that is a mistake, undo the edit. If it is meant, run: {update} --reason "..."'
    messages = (f"a check was weakened: {fact}." for fact in facts)
    return [Finding(Kind.MOVED, text, hint, file=file, code="check-weakened") for text in messages]
