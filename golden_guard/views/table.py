"""Differing values as rows of text, the same in every view."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from golden_guard.support.findings import Difference, Finding, JsonNumber
from golden_guard.views.lines import columns, more

ROWS = 8  # shown of each output


def headings(finding: Finding) -> tuple[str, ...]:
    sides = ("is", "should be") if finding.scenes else ("C", "Python")
    return "feature", "index", *sides, "difference", "tolerance"


def worst_values(values: Sequence[Difference], most: int = ROWS) -> list[Difference]:
    """The worst of each output, back in the order of their indices."""
    outputs = (list(same)[:most] for _, same in groupby(values, lambda value: value.output))
    return [value for worst in outputs for value in sorted(worst, key=lambda value: value.index)]


def cells(value: Difference) -> tuple[str, str, str, str, str, str]:
    """Name, index, got, expected, difference, tolerance."""
    got, expected = _apart(value.got, value.expected)
    difference = "" if value.difference is None else _short(value.difference, sign="+")
    tolerance = _short(value.tolerance) if value.tolerance else "exact"
    return value.name, ",".join(map(str, value.index)), got, expected, difference, tolerance


def _apart(got: JsonNumber | None, expected: JsonNumber) -> tuple[str, str]:
    """Six decimals, and more where two different values would look the same."""
    if got is None:
        return "never written", _decimal(expected, 6)
    pairs = ((_decimal(got, places), _decimal(expected, places)) for places in range(6, 20))
    return next(((a, b) for a, b in pairs if a != b), (str(got), str(expected)))


def _decimal(number: JsonNumber, places: int) -> str:
    if not isinstance(number, float):
        return str(number)
    ordinary = number == 0 or 1e-3 <= abs(number) < 1e9
    return f"{number:.{places}{'f' if ordinary else 'e'}}"


def _short(number: JsonNumber, sign: str = "") -> str:
    if isinstance(number, str):
        return number
    return f"{number:{sign}}" if isinstance(number, int) else f"{number:{sign}.6g}"


def failure(finding: Finding, in_full: bool) -> list[str]:
    values = worst_values(finding.values, len(finding.values) if in_full else ROWS)
    rows = columns([headings(finding), *map(cells, values)]) if values else []
    return [finding.message, *rows, *more(finding.failed - len(values)), *detail(finding)]


def detail(finding: Finding) -> list[str]:
    return [f"| {line}" for line in finding.detail.splitlines()]
