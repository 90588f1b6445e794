"""The comment's text: a part for each step that writes to it, and a hidden index of them.

The index gives each part's length, so nothing that a part holds can pass for a boundary.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from golden_guard.report.markdown import MARKER, MAX_LENGTH

_INDEX = re.compile(rf"{MARKER}<!-- (.*) -->\n")
_RULE = "\n\n---\n\n"
_LEAST_ROOM = 2000


@dataclass(frozen=True)
class Part:
    """Its names are digests."""

    writer: str
    workflow: str
    head: str  # the pull request's
    checkout: str  # which differs once the base has moved
    run: int
    attempt: int
    ok: bool
    text: str = ""

    def is_newer_than(self, other: Part) -> bool:
        is_rival = self.head != other.head or self.workflow == other.workflow
        is_rerun = (self.run, self.writer) == (other.run, other.writer)
        return (is_rival and self.run > other.run) or (is_rerun and self.attempt > other.attempt)

    def outlives(self, new: Part, speaks_for_its_run: bool) -> bool:
        """A part of an earlier push goes at once: its writer may never run again."""
        if self.writer == new.writer or (self.head, self.checkout) != (new.head, new.checkout):
            return False
        return self.workflow != new.workflow or (self.run == new.run and not speaks_for_its_run)


def digest(*names: str) -> str:
    return hashlib.sha256("\n".join(names).encode(errors="replace")).hexdigest()[:8]


def parse(body: str) -> list[Part]:
    """None of a comment that was edited by hand."""
    with suppress(KeyError, TypeError, ValueError):
        parts, rest = [], body.replace("\r\n", "\n").rstrip() + _RULE
        if index := _INDEX.match(rest):
            rest = rest[index.end() :]
            for entry in json.loads(index[1]):
                length = entry.pop("length")
                parts.append(Part(**entry, text=rest[:length]))
                rest = rest[length:].removeprefix(_RULE)
            return [] if rest else parts
    return []


def body(others: Sequence[Part], new: Part, render: Callable[[int], str]) -> str:
    """`render` makes the new part's text in so many characters. Half the room stays for later."""
    room = max((MAX_LENGTH - len(_joined([*others, new]))) // 2, _LEAST_ROOM)
    new = replace(new, text=render(room))
    parts = sorted([*others, new], key=lambda part: (part.ok, part.writer))
    while len(_joined(parts)) > MAX_LENGTH:
        parts.remove(next(part for part in reversed(parts) if part is not new))
    return _joined(parts)


def _joined(parts: Sequence[Part]) -> str:
    entries = [{**asdict(part), "length": len(part.text)} for part in parts]
    index = json.dumps([{k: v for k, v in entry.items() if k != "text"} for entry in entries])
    return f"{MARKER}<!-- {index} -->\n{_RULE.join(part.text for part in parts)}"
