"""The number in a cell of a CSV file, with a decimal point or a decimal comma."""

from __future__ import annotations

import re
from collections.abc import Collection

from golden_guard.twin.dtypes import Number, Unfit

_ABSENT = ("", "nan", "-nan", "na", "n/a", "#n/a", "null", "none")
_WHOLE = re.compile(r"[-+]?[0-9]{1,100}")
_REAL = re.compile(r"[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf|infinity)", re.IGNORECASE)
_GROUPED = {
    decimal: re.compile(rf"[-+]?[1-9][0-9]{{0,2}}([{group}][0-9]{{3}})+([{decimal}][0-9]*)?")
    for decimal, group in (".,", ",.")
}
_SAY_WHICH = 'Say `decimal: ","` or `decimal: "."` beside the file.'


def cleaned(cell: str) -> str:
    return cell.strip().replace("\N{MINUS SIGN}", "-")


def is_absent(cell: str) -> bool:
    return cell.lower() in _ABSENT


def looks_numeric(cell: str) -> bool:
    return bool(
        _REAL.fullmatch(cell.replace(",", ".")) or any(g.fullmatch(cell) for g in _GROUPED.values())
    )


def decimal_mark(cells: Collection[str], delimiter: str) -> str:
    """Raises where a comma may as well group thousands."""
    commas = [cell for cell in cells if "," in cell and looks_numeric(cell)]
    if not commas:
        return "."
    if point := next((cell for cell in cells if "." in cell and looks_numeric(cell)), None):
        both = f'"{point}"' if "," in point else f'"{commas[0]}" and "{point}"'
        raise Unfit(f"the numbers have both commas and points, as in {both}. {_SAY_WHICH}")
    if delimiter != ";" and all(map(_GROUPED["."].fullmatch, commas)):
        raise Unfit(
            f'in "{commas[0]}" the comma may group thousands or start decimals. {_SAY_WHICH}'
        )
    return ","


def number(cell: str, decimal: str) -> Number | None:
    """None where it is none."""
    if _WHOLE.fullmatch(cell):
        return int(cell)
    group = "," if decimal == "." else "."
    if group in cell and not _GROUPED[decimal].fullmatch(cell):
        return None
    text = cell.replace(group, "").replace(",", ".")
    return float(text) if _REAL.fullmatch(text) else None
