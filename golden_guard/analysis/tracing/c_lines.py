"""Turns the C nodes that are blamed into lines, with those of the constants that they use."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.analysis.search import literals
from golden_guard.analysis.tracing.c_trace import CTrace
from golden_guard.analysis.tracing.constants import Constants, Definition
from golden_guard.analysis.tracing.divergence import Divergence
from golden_guard.analysis.tracing.python_trace import PythonTrace
from golden_guard.model.dtypes import Number

_NEAREST = 10  # blamed lines, whose constants are looked at
_SMALL = 64  # values of an array whose entries the C may have as constants

Line = tuple[SourceFile, int]


def suspects(
    c: CTrace,
    found: Divergence,
    constants: Constants,
    python: PythonTrace,
    python_literals: Sequence[Number],
    edits: Mapping[Path, str],
) -> Iterator[Line]:
    """Yield the lines, the likeliest first. One may come more than once."""
    nodes = [n for node in found.c if node for n in (node, *sorted(c.conditions[node])[-1:])]
    lines = list(dict.fromkeys((c.sites[node].source, c.sites[node].line) for node in nodes))
    small = [stream.distinct for stream in python.graph.streams if stream.distinct.size <= _SMALL]
    known = np.abs(np.concatenate([np.array(python_literals, float), *small]))
    known = np.concatenate([known, 1 / known])
    edited = np.abs(
        np.fromiter(literals.in_python(text.encode() for text in edits.values()), float)
    )
    by_line = [constants.used_by(s.code.split("\n")[line - 1]) for s, line in lines[:_NEAREST]]
    used = [definition for definitions in by_line for definition in definitions]
    strange = [d for d in used if not _is_among(d, known) and not _is_of_pi(d.value)]
    # A length or a step may be wrong where no value shows it.
    counts = [d for d in constants.all() if not d.is_float and d.name.isupper()]
    first = [d for d in (*used, *counts) if _has_a_namesake(d, python)]
    first += [d for d in strange if _is_among(d, edited) or (d.is_float and d in by_line[0])]
    first += constants.stale_entries(stream.values for stream in set(python.graph.streams))
    yield from ((definition.source, definition.line) for definition in first)
    yield from lines[:2]
    yield from ((definition.source, definition.line) for definition in strange[:2])
    yield from lines[2:]


def _has_a_namesake(definition: Definition, python: PythonTrace) -> bool:
    """Return whether the Python has a constant of this name, with another value."""
    values = [
        stream.distinct
        for node, stream in zip(python.nodes, python.graph.streams, strict=True)
        if node.kind == "variable" and node.name.lower() == definition.name.lower()
    ]
    is_scalar = bool(values) and all(each.size == 1 for each in values)
    return is_scalar and not _is_among(definition, np.abs(np.concatenate(values)))


def _is_among(definition: Definition, magnitudes: np.ndarray) -> bool:
    return bool(np.isclose(magnitudes, abs(definition.value), rtol=1e-6, atol=0).any())


def _is_of_pi(value: float) -> bool:
    return any(math.isclose(value, n * math.pi, rel_tol=1e-6) for n in (0.5, 1, 2))
