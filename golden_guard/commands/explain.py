"""`explain`: runs `test`, and finds where and why the C differs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.analysis import per_twin
from golden_guard.analysis.explanation import explaining
from golden_guard.commands.test import test
from golden_guard.config.discovery import twin_name
from golden_guard.freshness.frozen_twin import FrozenTwin
from golden_guard.native import toolchain
from golden_guard.results.result import Result
from golden_guard.support.findings import Exit


def explain(
    configs: Sequence[Path], compilers: Sequence[str], scenes: Sequence[str], seconds: float
) -> Result:
    """The verdict is that of `test`, whatever the search finds."""
    return explained(test(configs, compilers, scenes, dump_file=None), configs, seconds)


def explained(tested: Result, configs: Sequence[Path], seconds: float) -> Result:
    failed: dict[str | None, dict[str, set[str]]] = {}  # the scenes, by twin and toolchain
    for finding in tested.findings:
        if finding.kind.exit is Exit.WRONG and finding.scene and finding.toolchain:
            by_toolchain = failed.setdefault(finding.twin, {})
            by_toolchain.setdefault(finding.toolchain, set()).add(finding.scene)

    def work(twin: FrozenTwin) -> Result:
        c, by_toolchain = twin.c, failed[twin.name]
        on_host = [name for name in by_toolchain if not toolchain.has_runner(name, c.toolchains)]
        if not twin.vectors.interface.has_reference:
            return Result(notes=(f"{twin.name} is not explained, since it has no reference.",))
        if not on_host:
            why = "it fails only on an emulator or a board, where no edits can be tried"
            return Result(notes=(f"{twin.name} is not explained, since {why}.",))
        with per_twin.opened(twin, toolchain.find(on_host[0], c.toolchains, c.folder)) as context:
            explanation = explaining.explain(context, by_toolchain[on_host[0]], seconds)
            notes = context.interpreter.undo_writes()
        return Result(notes=tuple(notes), explanations=(explanation,))

    found = per_twin.each([config for config in configs if twin_name(config) in failed], work)
    notes = (
        *tested.notes,
        *found.notes,
        *(f"No search was made: {f.message}" for f in found.findings),
    )
    return replace(tested, notes=notes, explanations=found.explanations)
