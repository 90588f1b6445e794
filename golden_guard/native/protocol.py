"""Reads the harness's report. c/golden_guard.c describes it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from golden_guard import words

UNASSIGNED = 2**64 - 1

_BEGIN = re.compile(r'gg begin (?:"([0-9a-f]{12})"\n)?')
_RECORD = re.compile(r"^gg (scene|refused|count|output|done) ([0-9a-f]{8}) ?([0-9a-f]*)\n", re.M)


@dataclass(frozen=True)
class Ending:
    """How the process ended, and the last of what the user's code printed."""

    returncode: int | None  # None: it was stopped for taking too long
    printed: str

    @property
    def how(self) -> str:
        return "hung" if self.returncode is None else words.ending(self.returncode)


@dataclass
class Reading:
    """What the C did in one scene. Counts and outputs go by their number in the header."""

    scene: int
    refused: bool | None = None
    counts: dict[int, int] = field(default_factory=dict)
    outputs: dict[int, str] = field(default_factory=dict)  # hex
    failures: int | None = None  # the C's own verdict; None where the scene did not finish
    cut_short: Ending | None = None


def compiled_contract(report: str) -> str | None:
    match = _BEGIN.match(report)
    return match[1] if match else None


def readings(report: str) -> list[Reading]:
    found: list[Reading] = []
    for word, digits, rest in _RECORD.findall(report):
        number = int(digits, 16)
        if word == "scene":
            found.append(Reading(number))
        elif not found:
            continue
        elif word == "refused":
            found[-1].refused = bool(number)
        elif word == "count" and rest:
            found[-1].counts[number] = int(rest, 16)
        elif word == "output":
            found[-1].outputs[number] = rest
        elif word == "done":
            found[-1].failures = number
    return found
