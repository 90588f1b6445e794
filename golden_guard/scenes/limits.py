"""The limits on how much a twin may freeze. Past them, nothing is made before it is refused."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from golden_guard.model.interface import Interface, Lengths
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Place

MAX_SCENES = 10_000
MAX_BYTES = 2**28  # of all inputs and outputs, in their dtypes


def require_within_limits(scenes: Iterable[Lengths], interface: Interface, place: Place) -> None:
    """Refuse too many scenes or bytes. A count that is not known yet is taken as 0."""
    total, unknown = 0, dict.fromkeys(interface.counts, 0)
    for number, lengths in enumerate(scenes, 1):
        total += size_of({**unknown, **lengths}, interface)
        if number > MAX_SCENES:
            raise _too_much(f"{MAX_SCENES:,} scenes", place)
        require_bytes(total, place)


def size_of(lengths: Lengths, interface: Interface) -> int:
    return sum(math.prod(p.shape_at(lengths)) * np.dtype(p.dtype).itemsize for p in interface.ports)


def require_bytes(total: int, place: Place) -> None:
    if total > MAX_BYTES:
        raise _too_much(f"{MAX_BYTES / 2**20:g} MiB of inputs and outputs", place)


def _too_much(limit: str, place: Place) -> FindingsError:
    fact = f"with their sweeps, these are past the limit of {limit} a twin."
    hint = "Use fewer or shorter scenes, or fewer `values` for a size."
    return FindingsError(place.finding(fact, hint, code="scenes-too-large"))
