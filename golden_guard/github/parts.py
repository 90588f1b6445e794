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
_EARLIER = "⏳ From an earlier run, and not checked again yet:\n\n"
_LEAST_ROOM = 2000


@dataclass(frozen=True)
class Part:
    """Its names are digests."""

    writer: str
    workflow: str
    head: str  # the pull request's
    checkout: str  # which differs once the base has moved
    files: str  # those of all workflows, where they are known
    run: int
    attempt: int
    urgency: int  # 0: all is well; 1: something to review; 2: a failure
    text: str = ""

    def is_newer_than(self, other: Part) -> bool:
        is_rival = self.head != other.head or self.workflow == other.workflow
        is_rerun = (self.run, self.writer) == (other.run, other.writer)
        return (is_rival and self.run > other.run) or (is_rerun and self.attempt > other.attempt)

    def after(self, new: Part, speaks_for_its_run: bool) -> Part | None:
        """What is left of this part once `new` is written."""
        is_sibling = self.workflow == new.workflow
        if self.writer == new.writer or (is_sibling and speaks_for_its_run):
            return None
        is_current = (self.head, self.checkout) == (new.head, new.checkout)
        if is_current and (self.run == new.run or not is_sibling):
            return self
        # Its writer is only sure to run again, and take it back, while no workflow has changed.
        if self.urgency and self.files and self.files == new.files:
            return replace(self, text=_EARLIER + self.text.removeprefix(_EARLIER))
        return None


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
            return [] if rest else sorted(parts, key=lambda part: (part.run, part.attempt))
    return []


def body(others: Sequence[Part], new: Part, render: Callable[[int], str]) -> str:
    """`render` makes the new part's text in so many characters. Half the room stays for later."""
    room = max((MAX_LENGTH - len(_joined([*others, new]))) // 2, _LEAST_ROOM)
    new = replace(new, text=render(room))
    parts = sorted(
        [*others, new],
        key=lambda part: (-part.urgency, part.text.startswith(_EARLIER), part.writer),
    )
    while len(_joined(parts)) > MAX_LENGTH:
        parts.remove(next(part for part in reversed(parts) if part is not new))
    return _joined(parts)


def _joined(parts: Sequence[Part]) -> str:
    entries = [{**asdict(part), "length": len(part.text)} for part in parts]
    index = json.dumps([{k: v for k, v in entry.items() if k != "text"} for entry in entries])
    return f"{MARKER}<!-- {index} -->\n{_RULE.join(part.text for part in parts)}"
