"""Error over tolerance, as a few lines of text.

It keeps to half and full blocks: a font that lacks the eighths would put the columns out of line.
"""

from __future__ import annotations

import math

from golden_guard.support.findings import Plot

ROWS = 4  # above the tolerance, each of two steps
WIDTH = 60


def render(plot: Plot) -> str:
    excess = plot.excess[:WIDTH]
    top = max([2.0, *(value for value in excess if value)])
    spacing = max(1, min(3, WIDTH // max(len(excess), 1)))
    columns = [_bar(value, top) for value in excess]
    rows = [
        "".join(bar[row].ljust(spacing, "─" if row == ROWS else " ") for bar in columns)
        for row in range(ROWS + 1)
    ]
    labels = {0: _times(top), ROWS // 2: _times(math.sqrt(top)), ROWS: "1x"}
    margin = max(map(len, labels.values()))
    lines = [f"error / tolerance, log scale, from {plot.first} to {plot.last}"]
    if None in excess:
        lines[0] += " (?: not a number, or never written)"
    for row, text in enumerate(rows):
        axis = "┼─" if row == ROWS else "┤ " if row in labels else "│ "
        lines.append(f"{labels.get(row, ''):>{margin}} {axis}{text}".rstrip())
    heights = [math.inf if value is None else value for value in excess]
    highest = heights.index(max(heights)) if heights else 0
    return "\n".join([*lines, f"{'':{margin + 3 + highest * spacing}}^ {plot.worst}"])


def _bar(excess: float | None, top: float) -> str:
    """Return one column's characters, from the top down to the line of the tolerance."""
    if excess is None:
        return "?" * ROWS + "┴"
    if excess <= 1:
        return " " * ROWS + "─"
    steps = max(1, round(2 * ROWS * math.log(excess) / math.log(top)))
    full_blocks, half_blocks = divmod(steps, 2)
    return ("▄" * half_blocks + "█" * full_blocks).rjust(ROWS) + "┴"


def _times(number: float) -> str:
    return f"{float(f'{number:.2g}'):g}x"
