"""What the harness reports of one property in one scene. c/gg_properties.h lists the records."""

from __future__ import annotations

import struct
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

WORDS = ("beat", "broke", "wrong", "step", "tally")
REFUSED, MISCOUNTED, UNFINISHED, STRAYED = range(1, 5)


class Broken(NamedTuple):
    how: int
    length: int
    item: int


class Wrong(NamedTuple):
    buffer: int  # past the last, it is a length
    length: int
    item: int
    place: int  # flat, in the scene's own call
    got: int
    expected: int
    allowed: float


class Row(NamedTuple):
    is_best: int
    step: float
    discrepancy: float
    noise: float  # below 0: it is not known


@dataclass(frozen=True)
class PropertyTrial:
    compared: int
    noticed: bool  # the null arm
    varies: bool
    broken: list[Broken]
    wrong: list[Wrong]
    table: list[Row]

    @classmethod
    def of(cls, records: Mapping[str, bytearray]) -> PropertyTrial:
        def rows(word: str, layout: str) -> list[tuple[Any, ...]]:
            data = records.get(word, b"")
            return [
                *struct.iter_unpack(layout, data[: len(data) - len(data) % struct.calcsize(layout)])
            ]

        compared, noticed, varies = (*rows("tally", ">I??"), (0, False, False))[0]
        broken = [Broken(*row) for row in rows("broke", ">III")]
        wrong = [Wrong(*row) for row in rows("wrong", ">IIIIQQf")]
        return cls(
            compared, noticed, varies, broken, wrong, [Row(*r) for r in rows("step", ">Ifff")]
        )
