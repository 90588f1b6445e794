"""What the C did on one input, decoded. The harness and the fork server both give this form."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from golden_guard.model.dtypes import Array

UNASSIGNED = 2**64 - 1  # a count that the call never set
SILENT = "fell silent"  # how a program ends whose log just stops
POISON, HIGHEST, LOWEST = range(3)  # the fillings, as in c/gg_harness.h
PASSES = (HIGHEST, LOWEST, POISON)  # the filling of each pass that follows a scene's first run
READS = ("read before", "read past")


class Ending(NamedTuple):
    """How a program stopped before its time, and the last of what the user's code printed."""

    how: str | None  # to follow "the C"; None: it was stopped for taking too long
    printed: str = ""


class StrayAccess(NamedTuple):
    word: str  # one of READS, or a write: "before", "after" or "changed", as in c/gg_report.c
    buffer: int
    place: int = 0  # of a write


class Zones(NamedTuple):
    """What the inputs' guard zones hold, as gg_zones in c/gg_harness.h."""

    filling: int
    filled: int  # how many zones have the filling

    @property
    def read_of_the_last(self) -> StrayAccess:
        buffer, side = divmod(self.filled - 1, 2)
        return StrayAccess(READS[side], buffer)


class DerivedCallFault:
    REFUSED, MISCOUNTED, RETURNED_EARLY, STRAYED = range(1, 5)  # as in c/gg_derive.c


class BrokenCall(NamedTuple):
    """A call that a property derived, and that gave nothing to compare."""

    how: int  # a DerivedCallFault
    length: int
    item: int


class WrongValue(NamedTuple):
    buffer: int  # past the last, it is a length
    length: int
    item: int
    place: int  # flat, in the scene's own call
    got: int
    expected: int
    allowed: float


class GradientStep(NamedTuple):
    is_best: int
    step: float
    discrepancy: float
    noise: float  # below 0: it is not known


class PropertyTrial(NamedTuple):
    """What one property showed in one scene. c/gg_properties.h lists the records."""

    compared: int = 0
    noticed: bool = False  # the null arm failed, as it must
    varies: bool = False
    broken: Sequence[BrokenCall] = ()
    wrong: Sequence[WrongValue] = ()
    steps: Sequence[GradientStep] = ()


@dataclass(frozen=True, eq=False)
class Reading:
    refused: bool | None = None  # None: the call never got as far as saying so
    counts: Mapping[str, int] = field(default_factory=dict)
    outputs: Mapping[str, Array] = field(default_factory=dict)  # flat, since a count may be wrong
    strays: Sequence[StrayAccess] = ()
    cut_short: Ending | None = None
    failures: int = 0  # by the harness's own count
    trial: PropertyTrial = field(default_factory=PropertyTrial)

    def output_like(self, name: str, expected: Array) -> Array | None:
        """Return an output in the expected shape, or None unless it has just as many values."""
        values = self.outputs.get(name)
        if values is None or values.size != expected.size:
            return None
        return values.reshape(expected.shape)

    def has_same_bits(self, other: Reading) -> bool:
        def bits(reading: Reading) -> dict[str, object]:
            outputs = {name: values.tobytes() for name, values in reading.outputs.items()}
            return {**vars(reading), "outputs": outputs}

        return bits(self) == bits(other)
