"""Laying out lines for a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import click

from golden_guard.support.findings import Finding
from golden_guard.support.words import printable

FAIL = click.style("FAIL ", "red", bold=True)
_NO_CONTRACT = "44136fa355b3"  # the hash of no constants


def bold(text: str, colour: str | None = None) -> str:
    return click.style(printable(text), colour, bold=True)


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Return the rows as lines, with the first column aligned left and the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]


def contract(old: str | None, new: str) -> list[str]:
    """Return the words that name the contract by its hash, if the twin has or had one."""
    if old not in (None, new):
        return [f"contract {old} -> {new}"]
    return [] if new == _NO_CONTRACT else [f"contract {new}"]


def more(number: int) -> list[str]:
    return [f"and {number:,} more"] if number > 0 else []


def to_reproduce(finding: Finding) -> str:
    return f"To reproduce: {finding.reproduce}" if finding.reproduce else ""


def indented(lines: Iterable[str], spaces: int) -> Iterator[str]:
    return (" " * spaces + printable(line) for line in lines)
