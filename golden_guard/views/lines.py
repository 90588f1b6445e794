"""Laying out lines for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import click

from golden_guard.support.words import printable

FAIL = click.style("FAIL ", "red", bold=True)


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]


def more(number: int) -> list[str]:
    return [f"and {number:,} more"] if number > 0 else []


def indented(lines: Sequence[str], spaces: int) -> Iterator[str]:
    return (" " * spaces + printable(line) for line in lines)
