"""A calibration as lines of text, with one logarithmic scale for all its rows."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import groupby

from golden_guard.results.measures import Band, Calibration
from golden_guard.support import words

LOWEST, HIGHEST = -6, 4  # powers of ten, of the tolerance
_DECADE = 4  # columns
_TOLERANCE_COLUMN = -LOWEST * _DECADE


def title(calibration: Calibration) -> str:
    return f"{calibration.twin} on {words.listed(calibration.toolchains)}"


def lines(calibration: Calibration) -> Iterator[str]:
    width = min(max((len(band.group) for band in calibration.bands), default=0), 24)
    if any(band.tolerance != "exact" for band in calibration.bands):
        ticks = (f"1e{power}" if power else "1" for power in range(LOWEST, HIGHEST + 1, 2))
        scale = "".join(f"{tick:^{2 * _DECADE}}" for tick in ticks)
        auto = "a what auto allows   " if any(band.measured for band in calibration.bands) else ""
        yield f"o the worst noise   {auto}| the tolerance   x the smallest mistake that is caught"
        yield f"{'':{width}}  {scale[1:].rstrip()} times the tolerance"
    for (output, tolerance), bands in groupby(calibration.bands, lambda b: (b.output, b.tolerance)):
        yield f"{output}: {tolerance}"
        yield from (f"  {band.group:{width}}  {_row(band)}" for band in bands)
    smallest = [band.smallest for band in calibration.bands if band.smallest]
    if least := min(smallest, key=lambda mistake: mistake.effect, default=None):
        yield f"The smallest mistake that is caught: {least.file}:{least.line}  {least.change}"
    yield from (f"warning: {warning}" for warning in calibration.warnings)
    suggested = set(re.findall(r"^    tolerance: ?(.*)", calibration.suggestion, re.MULTILINE))
    if suggested == {"auto"} == {band.tolerance for band in calibration.bands}:
        yield "Keep `tolerance: auto`."
    elif calibration.suggestion:
        yield "A tolerance that leaves room for rounding, and no more. Nothing has been changed:"
        yield from (f"  {line}" for line in calibration.suggestion.split("\n"))


def _row(band: Band) -> str:
    if band.tolerance == "exact":
        return "the same on every toolchain" if band.used == 0 else "differs"
    cells = ["."] * (_DECADE * (HIGHEST - LOWEST) + 1)
    cells[_TOLERANCE_COLUMN] = "|"
    remark = _noise(band)
    if band.measured:
        cells[_column(band.measured)] = "a"
        is_tighter = band.measured <= 1
        factor = _times(1 / band.measured if is_tighter else band.measured)
        remark += f"; auto {factor} {'under' if is_tighter else 'over'}"
    if band.used != 0:
        cells[_column(band.used or math.inf)] = "o"
    if band.smallest:
        cells[_column(band.smallest.effect)] = "x"
        remark += f"; mutant {_times(band.smallest.effect)} over"
    return f"{''.join(cells)}  {remark}"


def _noise(band: Band) -> str:
    if not band.used:
        return "no noise" if band.used == 0 else "values are off without bound"
    how = f"{_times(1 / band.used)} under" if band.used <= 1 else f"{_times(band.used)} OVER"
    return f"noise {band.noise:.2g}, {how}"


def _column(multiple: float) -> int:
    """Return a mark's column, which is on its proper side of the tolerance however near it is."""
    power = min(max(math.log10(max(multiple, 1e-300)), LOWEST), HIGHEST)
    steps = round(_DECADE * power)
    return _TOLERANCE_COLUMN + (max(steps, 1) if multiple > 1 else min(steps, -1))


def _times(factor: float) -> str:
    return f"{factor:.1e}x" if factor >= 1e6 else f"{float(f'{factor:.2g}'):,g}x"
