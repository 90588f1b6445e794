"""A gradient's discrepancy at each step, as lines of text."""

from __future__ import annotations

from collections.abc import Sequence

from golden_guard.results.result import PropertyOutcome, StepTable
from golden_guard.support.findings import Finding
from golden_guard.views.lines import columns

MOST_SCENES = 8


def lines(outcome: PropertyOutcome, failure: Finding | None) -> list[str]:
    """Of the scenes that fail; else of those at the typical sizes."""
    failed = [table for table in outcome.tables if failure and table.scene in failure.scenes]
    usual = [table for table in outcome.tables if "@" not in table.scene]
    tables = (failed or usual or outcome.tables)[:MOST_SCENES]
    steps = sorted({row.step for table in tables for row in table.steps}, reverse=True)
    rows = [["discrepancy at a step of", *(f"{step:.0e} " for step in steps)]]
    rows += [[table.scene, *_cells(table, steps)] for table in tables]
    return [line.rstrip() for line in columns(rows)] if tables else []


def _cells(table: StepTable, steps: Sequence[float]) -> list[str]:
    """A star marks the step at which it was judged."""
    marks = {
        row.step: f"{row.discrepancy:.0e}{' *'[n == table.best]}"
        for n, row in enumerate(table.steps)
        if row.discrepancy or row.noise is not None
    }
    return [marks.get(step, "") for step in steps]
