"""The values that the reference works out on one input, from a rewritten copy of its source."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Lengths
from golden_guard.model.scene import InputArrays, Scene
from golden_guard.reference.failure import Failed
from golden_guard.reference.function import Reference
from golden_guard.reference.session import Session


class Traced(NamedTuple):
    """An expression or a variable under one chain of calls."""

    file: str
    line: int
    kind: str  # as child/tracing/rewriting.py has them
    name: str
    is_selection: bool
    operands: list[int]  # by their places in the trace
    columns: int
    is_outermost: bool  # it is in the reference's own body, or in that of a module
    values: Array  # the first ones, if there are too many


def trace(
    reference: Reference,
    session: Session,
    inputs: InputArrays,
    sizes: Lengths,
    edits: Mapping[Path, str],
    most_values: int,
) -> list[Traced]:
    """Return nothing if the run fails. The session is barred from writing ever after."""
    scene = Scene("", "", reference.target.place, sizes, inputs)
    texts = {str(path): text for path, text in edits.items()}
    arguments = reference.arguments(scene), reference.named_sizes(scene)
    try:
        rows = session.run("trace", reference.target, *arguments, texts, most_values)
    except Failed:
        return []
    return [Traced._make([*row[:-1], np.frombuffer(row[-1], np.float64)]) for row in rows]
