"""Differing values and a gradient's steps as rows of text, the same in every view."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from golden_guard.results.result import PropertyOutcome, StepTable
from golden_guard.support.findings import Difference, Finding, JsonNumber
from golden_guard.views.lines import columns, more

MOVE_HEADINGS = ("feature", "index", "old", "new", "difference")
ROWS = 8  # for each output
MOST_TABLES = 3  # scenes of one twin whose wrong values are shown
MOST_SCENES = 8  # in a table of steps


def headings(finding: Finding) -> tuple[str, ...]:
    sides = ("is", "should be") if finding.scenes else ("C", "Python")
    return "feature", "index", *sides, "difference", "tolerance"


def worst_values(
    values: Sequence[Difference], most: int = ROWS, outputs_of_the_twin: int = 1
) -> list[Difference]:
    """Return the worst values of each output, back in the order of their indices.

    Where there are several outputs, each value's name says which is its own.
    """
    if max(outputs_of_the_twin, len({value.output for value in values})) > 1:
        values = list(map(_with_its_output, values))
    outputs = (list(same)[:most] for _, same in groupby(values, lambda value: value.output))
    return [value for worst in outputs for value in sorted(worst, key=lambda value: value.index)]


def cells(value: Difference) -> tuple[str, str, str, str, str, str]:
    """Return a value's name, index, what was got, what was expected, difference and tolerance."""
    got, expected = _apart(value.got, value.expected)
    if value.expected_class is not None:
        got, expected = value.got_class or got, value.expected_class
    if got == expected == value.got_class:  # the classes were put in another order
        got, expected = f"{got} ({value.got})", f"{expected} ({value.expected})"
    difference = "" if value.difference is None else _short(value.difference, sign="+")
    tolerance = _short(value.tolerance) if value.tolerance else "exact"
    return value.name, ",".join(map(str, value.index)), got, expected, difference, tolerance


def cells_of_a_move(value: Difference) -> tuple[str, str, str, str, str]:
    name, index, new, old, difference, _ = cells(value)
    return name, index, old, new, difference


def _apart(got: JsonNumber | None, expected: JsonNumber) -> tuple[str, str]:
    """Write both values with six decimals, or with more where they would look the same."""
    if got is None:
        return "never written", _decimal(expected, 6)
    pairs = ((_decimal(got, places), _decimal(expected, places)) for places in range(6, 20))
    return next(((a, b) for a, b in pairs if a != b), (str(got), str(expected)))


def _decimal(number: JsonNumber, places: int) -> str:
    if not isinstance(number, float):
        return str(number)
    ordinary = number == 0 or 1e-3 <= abs(number) < 1e6
    return f"{number:.{places}{'f' if ordinary else 'e'}}"


def _short(number: JsonNumber, sign: str = "") -> str:
    if isinstance(number, str):
        return number
    return f"{number:{sign}}" if isinstance(number, int) else f"{number:{sign}.6g}"


def of_values(finding: Finding, in_full: bool = False, outputs: int = 1) -> list[str]:
    """Return the table of a finding's values, and a line that counts those left out."""
    values = worst_values(finding.values, len(finding.values) if in_full else ROWS, outputs)
    rows = columns([headings(finding), *map(cells, values)]) if values else []
    return [*rows, *more(finding.failed - len(values))]


def _with_its_output(value: Difference) -> Difference:
    is_named = re.split(r"[.\[]", value.name)[0] == value.output
    return value if is_named else replace(value, name=f"{value.output}.{value.name}")


def detail(finding: Finding) -> list[str]:
    return [f"| {line}" for line in finding.detail.splitlines()]


def of_steps(outcome: PropertyOutcome, failure: Finding | None) -> list[str]:
    """Return a gradient's discrepancies in the scenes that fail, or else at the typical sizes."""
    failed = [table for table in outcome.tables if failure and table.scene in failure.scenes]
    usual = [table for table in outcome.tables if "@" not in table.scene]
    tables = (failed or usual or outcome.tables)[:MOST_SCENES]
    steps = sorted({row.step for table in tables for row in table.steps}, reverse=True)
    rows = [["discrepancy at a step of", *(f"{step:.0e} " for step in steps)]]
    rows += [[table.scene, *_step_cells(table, steps)] for table in tables]
    return [line.rstrip() for line in columns(rows)] if tables else []


def _step_cells(table: StepTable, steps: Sequence[float]) -> list[str]:
    """Return a scene's discrepancy at each step, with a star at the step that was judged."""
    marks = {
        row.step: f"{row.discrepancy:.0e}{'*' if n == table.best else ' '}"
        for n, row in enumerate(table.steps)
        if row.discrepancy or row.noise is not None
    }
    return [marks.get(step, "") for step in steps]
