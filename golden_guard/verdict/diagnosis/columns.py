"""Which of an output's values a theory is about, and what to call them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from os.path import commonprefix

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Output
from golden_guard.support import words
from golden_guard.support.frozen import frozen
from golden_guard.verdict.diagnosis.evidence import Evidence

_LISTED = 4


@frozen
class Selection:
    mask: Array
    name: str  # to follow "on"


def selections(evidence: Evidence, failing: Sequence[int], alone: bool) -> Iterator[Selection]:
    """Yield selections that hold the failing columns, the most readable first.

    `alone` says that no other column fails.
    """
    output, column = evidence.output, evidence.column
    if output.names and (found := glob(output.names, failing)):
        yield Selection(np.isin(column, found[1]), f"every {found[0]}")
    if alone and (len(failing) > 1 or not output.names):
        whole = f"every value of {output.name}" if output.shape else output.name
        yield Selection(np.ones(column.shape, bool), whole)
    if column.any() or output.names:
        yield Selection(np.isin(column, failing), _listed(output, failing))
    # A spectrum's first and last bins are scaled in a way of their own.
    if alone and not output.names and len(failing) > 2 * _LISTED:
        inner = [index for index in failing if 0 < index < column.max()]
        yield Selection(np.isin(column, inner), _listed(output, inner))


def _listed(output: Output, chosen: Sequence[int]) -> str:
    axis = len(output.shape) - 1
    if len(chosen) > _LISTED and chosen[-1] - chosen[0] == len(chosen) - 1:
        return f"{lane(output, axis, chosen[0])} to {lane(output, axis, chosen[-1])}"
    return words.listed((lane(output, axis, index) for index in chosen), most=_LISTED)


def glob(names: Sequence[str], chosen: Sequence[int]) -> tuple[str, list[int]] | None:
    """Return the closest pattern, such as *_std, for the chosen names, and all that it matches."""
    these = [names[index] for index in chosen]
    start = commonprefix(these)  # noqa: RUF071 - these are names, and not paths
    ending = commonprefix([name[len(start) :][::-1] for name in these])[::-1]  # noqa: RUF071
    end = re.sub(r"^[^\W_]+", "", ending)  # whole words only: mean and min have no "*n" in common
    if len(these) < 2 or not (start or end):
        return None
    matches = [n for n, name in enumerate(names) if name.startswith(start) and name.endswith(end)]
    return f"{start}*{end}", matches


def lane(output: Output, axis: int, index: int) -> str:
    """Return the name of all the values that have this index along this axis."""
    if output.columns and axis == len(output.shape) - 1:
        return output.columns[index]
    indices = (str(index) if other == axis else ":" for other in range(len(output.shape)))
    return f"{output.name}[{', '.join(indices)}]"
