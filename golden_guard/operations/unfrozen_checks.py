"""Guards the checks that were committed after the last `update`, and so are not frozen yet."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from golden_guard.checks import weakening
from golden_guard.findings import Finding
from golden_guard.git import work_tree
from golden_guard.result import Result
from golden_guard.twin.discovery import twin_name
from golden_guard.twin.layout import Layout
from golden_guard.vectors import envelope


def on_disk(result: Result, configs: Iterable[Path]) -> Result:
    """Fail the twins that `result` passed, where their configs are weaker than in HEAD."""
    return among(result, work_tree.edited(configs))


def among(result: Result, edited: Iterable[Path]) -> Result:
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
    facts = weakening.since_head(layout, sealed, sealed.constants)
    return [replace(found, twin=twin_name(config)) for found in weakening.findings(facts, layout)]
