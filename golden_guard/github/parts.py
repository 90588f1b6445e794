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

from golden_guard.results.result import Result
from golden_guard.views.markdown import MARKER, MAX_LENGTH

_INDEX = re.compile(rf"{MARKER}<!-- (.*) -->\n")
_RULE = "\n\n---\n\n"
_EARLIER = "⏳ From an earlier run, and not checked again yet:\n\n"
_MOST_SUBJECTS = 20
_LEAST_ROOM = 2000


@dataclass(frozen=True)
class Writer:
    name: str  # the same on a re-run, and another for each step that comments
    always: bool = False  # starts a comment for a green result too
    speaks_for_its_run: bool = False  # it has merged the results of all the others
    workflows: str = ""  # an id of the workflow files
    job: str = ""  # the runner's id of this job, which is another on a re-run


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
    subjects: str  # the twins and builds that are not well, with spaces between
    job: str = ""
    text: str = ""

    def is_newer_than(self, other: Part) -> bool:
        is_rival = self.head != other.head or self.workflow == other.workflow
        is_rerun = (self.run, self.writer) == (other.run, other.writer)
        return (is_rival and self.run > other.run) or (is_rerun and self.attempt > other.attempt)

    def after(self, new: Part, speaks_for_its_run: bool, checked: set[str]) -> Part | None:
        """What is left of this part once `new` is written, which has `checked` these subjects."""
        is_sibling = self.workflow == new.workflow
        # Two calls of a reusable workflow may differ in nothing that a step can see but the job.
        is_other_job = (self.run, self.attempt) == (new.run, new.attempt) and self.job != new.job
        is_rewritten = self.writer == new.writer and not is_other_job
        if is_rewritten or (is_sibling and speaks_for_its_run):
            return None
        is_current = (self.head, self.checkout) == (new.head, new.checkout)
        if is_current and (self.run == new.run or not is_sibling):
            return self
        # After a change to the workflows, nothing may ever check its subjects again.
        is_orphan = self.files and new.files and self.files != new.files
        if is_orphan or not (left := [s for s in self.subjects.split() if s not in checked]):
            return None
        text = _EARLIER + self.text.removeprefix(_EARLIER)
        return replace(self, subjects=" ".join(left), text=text)


def subjects(result: Result) -> tuple[str, set[str]]:
    """What this result finds fault with, and all that it has checked."""
    bad = [digest(f.twin, f.toolchain or "") for f in result.findings if f.twin]
    bad += [digest(diff.twin, "") for diff in result.diffs if diff.needs_review]
    twins = {part.twin for part in result.runs} | {part.twin for part in result.fresh}
    checked = {digest(run.twin, run.toolchain) for run in result.runs}
    checked |= {*bad, *(digest(twin, "") for twin in twins)}
    return " ".join(list(dict.fromkeys(bad))[:_MOST_SUBJECTS]), checked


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
        key=lambda part: (-part.urgency, part.text.startswith(_EARLIER), part.writer, part.job),
    )
    while len(_joined(parts)) > MAX_LENGTH:
        parts.remove(next(part for part in reversed(parts) if part is not new))
    return _joined(parts)


def _joined(parts: Sequence[Part]) -> str:
    entries = [{**asdict(part), "length": len(part.text)} for part in parts]
    index = json.dumps([{k: v for k, v in entry.items() if k != "text"} for entry in entries])
    return f"{MARKER}<!-- {index} -->\n{_RULE.join(part.text for part in parts)}"
