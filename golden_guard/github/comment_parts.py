"""The comment's text: a part for each step that writes to it, and a hidden index of them.

The index gives each part's length, so nothing that a part holds can pass for a boundary.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace

from golden_guard.github.event import Event
from golden_guard.results.result import UNSIGNED_CHAR, Result
from golden_guard.support.frozen import frozen
from golden_guard.views import impact_text
from golden_guard.views.markdown import MARKER, MAX_LENGTH

_INDEX = re.compile(rf"{MARKER}<!-- (.*) -->\n")
_RULE = "\n\n---\n\n"
_EARLIER = "⏳ From an earlier run, and not checked again yet:\n\n"
_MOST_FAULTY = 20  # twins and builds that a part's index names
_LEAST_ROOM = 2000


@frozen
class Writer:
    name: str  # the same on a re-run, and another for each step that comments
    always: bool = False  # starts a comment for a green result too
    speaks_for_its_run: bool = False  # it has merged the results of all the others
    workflows: str = ""  # an id of the workflow files
    job: str = ""  # the runner's id of this job, which is another on a re-run


@frozen
class Part:
    """One step's part. Its fields are the index's keys, so comments that are posted fix them.

    It holds digests of names, never the names themselves.
    """

    writer: str
    workflow: str
    head: str  # the pull request's
    checkout: str  # which differs once the base has moved
    files: str  # those of all workflows, where they are known
    run: int
    attempt: int
    urgency: int
    subjects: str  # the twins and builds that are at fault, with spaces between
    job: str = ""
    text: str = ""

    @classmethod
    def of(cls, result: Result, writer: Writer, event: Event) -> Part:
        return cls(
            writer=digest(event.workflow, writer.name),
            workflow=digest(event.workflow),
            head=digest(event.head),
            checkout=digest(os.environ.get("GITHUB_SHA", "")),
            files=writer.workflows[:8],
            run=event.run_id,
            attempt=event.attempt,
            urgency=urgency(result),
            subjects=" ".join(_faulty(result)[:_MOST_FAULTY]),
            job=writer.job,
        )

    def is_newer_than(self, other: Part) -> bool:
        is_rival = self.head != other.head or self.workflow == other.workflow
        is_rerun = (self.run, self.writer) == (other.run, other.writer)
        return (is_rival and self.run > other.run) or (is_rerun and self.attempt > other.attempt)

    def after(self, new: Part, speaks_for_its_run: bool, checked: set[str]) -> Part | None:
        """Return what is left of this part once `new`, which has `checked` these, is written."""
        is_sibling = self.workflow == new.workflow
        # Two calls of a reusable workflow may differ in nothing that a step can see but the job.
        is_other_job = (self.run, self.attempt) == (new.run, new.attempt) and self.job != new.job
        is_rewritten = self.writer == new.writer and not is_other_job
        if is_rewritten or (is_sibling and speaks_for_its_run):
            return None
        is_current = (self.head, self.checkout) == (new.head, new.checkout)
        if is_current and (self.run == new.run or not is_sibling):
            return self
        # After a change to the workflows, nothing may ever check its twins and builds again.
        is_orphan = self.files and new.files and self.files != new.files
        left = [name for name in self.subjects.split() if name not in checked]
        if is_orphan or not left:
            return None
        text = _EARLIER + self.text.removeprefix(_EARLIER)
        return replace(self, subjects=" ".join(left), text=text)


def urgency(result: Result) -> int:
    """Return 2 for a failure, 1 for something to review, and 0 where all is well."""
    if result.findings:
        return 2
    return 1 if result.needs_review else 0


def _faulty(result: Result) -> list[str]:
    faulty = [_of_build(f.twin, f.toolchain or "") for f in result.findings if f.twin]
    faulty += [digest(diff.twin, "") for diff in result.diffs if diff.needs_review]
    faulty += [digest(impact.twin, "") for impact in impact_text.to_review(result)]
    return list(dict.fromkeys(faulty))


def checked(result: Result) -> set[str]:
    """Return the digests of all the twins and builds that the result has a verdict on."""
    twins = {run.twin for run in result.runs} | {fresh.twin for fresh in result.fresh}
    builds = {_of_build(run.twin, run.toolchain) for run in result.runs}
    return {*_faulty(result), *builds, *(digest(twin, "") for twin in twins)}


def _of_build(twin: str, toolchain: str) -> str:
    """The build with an unsigned char ends once the C is fixed, so the plain one answers for it."""
    return digest(twin, toolchain.removesuffix(UNSIGNED_CHAR))


def digest(*names: str) -> str:
    return hashlib.sha256("\n".join(names).encode(errors="replace")).hexdigest()[:8]


def in_comments(bodies: Iterable[str]) -> list[Part]:
    """Return the parts of these comments, and of each writer and job only the last."""
    return list(
        {(part.writer, part.job): part for body in bodies for part in _parse(body)}.values()
    )


def _parse(body: str) -> list[Part]:
    """Return a comment's parts, oldest first, or none if it was edited by hand."""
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
    """Return the comment's body. `render` makes the new part's text in so many characters."""
    # Half the room stays for the steps that write later.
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
