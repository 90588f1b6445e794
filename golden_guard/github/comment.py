"""Keeps one comment on a pull request, whoever else writes to it and in whatever order."""

from __future__ import annotations

import os
import time
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from golden_guard.github import parts, pull_request
from golden_guard.github.api import ApiError, Client
from golden_guard.github.event import Event
from golden_guard.github.parts import Part, Writer, digest
from golden_guard.github.pull_request import Outdated
from golden_guard.github.thread import Comment, Thread
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.support.findings import Exit
from golden_guard.views import markdown

WRITES = 3

_NEEDED = ("GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_TOKEN")
_PERMISSION = " The job needs `permissions: {contents: read, pull-requests: write}`."
_FORK = (
    " The token needs `pull-requests: write`, which a pull request from a fork does not get."
    f" A second workflow can comment for it. {words.see('action')}"
)


class NotPosted(Exception):
    """The text says why, in a sentence."""


def post(result: Result, writer: Writer, event: Event) -> None:
    if unset := [name for name in _NEEDED if not os.environ.get(name)]:
        raise NotPosted(f"{words.listed(unset)} must be set.")
    if event.pull_request is None and not event.follows_a_pull_request:
        raise NotPosted("GITHUB_EVENT_PATH and GITHUB_REF name no pull request.")
    if event.relays_a_run_that_never_started:
        raise Outdated("the pull request's own run is waiting for approval, or was skipped")
    url, repository, token = (os.environ[name].strip() for name in _NEEDED)
    try:
        with closing(Client(url, token)) as client:
            found = pull_request.find(client, repository, event)
            thread = Thread(client, repository, found.number)
            _Update(thread, result, writer, event, found.is_at_our_head).make()
    except ApiError as error:
        remedy = _FORK if event.is_from_a_fork and event.pull_request else _PERMISSION
        is_permission = error.is_refusal and "locked" not in str(error)
        raise NotPosted(f"{error}.{remedy * is_permission}") from None
    except (AttributeError, KeyError, TypeError, ValueError):
        raise NotPosted(f"{url} does not answer as GitHub's API does.") from None


@dataclass
class _Update:
    """Edits have no lock, so each write is read back, and made again if it was lost."""

    thread: Thread
    result: Result
    writer: Writer
    event: Event
    is_at_our_head: bool
    has_posted: bool = False

    def make(self) -> None:
        is_news, wrote = self.writer.always or self.result.needs_review, False
        why = ApiError("another job keeps changing the comment")
        for writes in range(WRITES + 1):
            ours = self.thread.ours()
            # A listing may lag behind a new comment.
            if not ours and (self.has_posted or not is_news):
                return
            old = list({(p.writer, p.job): p for c in ours for p in parts.parse(c.body)}.values())
            body = self._body(old)
            # What was written is known again by its index, should GitHub have tidied the rest.
            if len(ours) == 1 and ours[0].body.startswith(body.split("\n")[0] if wrote else body):
                return
            if writes == WRITES:
                raise why
            try:
                time.sleep(writes)
                self._write(
                    ours, body, is_worse=bool(old) and all(p.urgency < self._urgency for p in old)
                )
                is_news = wrote = True
            except ApiError as error:
                if not (error.may_pass or (ours and error.status == 404)):  # deleted meanwhile
                    raise
                why = error

    @property
    def _urgency(self) -> int:
        return int(self.result.needs_review) + int(self.result.exit is not Exit.OK)

    def _body(self, old: list[Part]) -> str:
        event, checkout = self.event, os.environ.get("GITHUB_SHA", "")
        names = digest(event.workflow, self.writer.name), digest(event.workflow)
        versions = digest(event.head), digest(checkout), self.writer.workflows[:8]
        subjects, checked = parts.subjects(self.result)
        new = Part(*names, *versions, *event.run, self._urgency, subjects, job=self.writer.job)
        rivals = (part for part in old if part.head == new.head or not self.is_at_our_head)
        if any(part.is_newer_than(new) for part in rivals):
            raise Outdated("a newer run has written the comment")
        others = list(
            filter(None, (part.after(new, self.writer.speaks_for_its_run, checked) for part in old))
        )
        return parts.body(others, new, partial(_text, self.result, _footer(event)))

    def _write(self, ours: list[Comment], body: str, is_worse: bool) -> None:
        # An edit notifies nobody, so worse news gets a new comment.
        if is_worse and self.thread.delete(ours[0]):
            ours = ours[1:]
        if ours:
            self.thread.edit(ours[0], body)
        else:
            self.thread.add(body)
            self.has_posted = True
        for double in ours[1:]:
            self.thread.delete(double)


def _text(result: Result, footer: str, room: int) -> str:
    return f"{markdown.text(result, room - len(footer))}{footer}".rstrip()


def _footer(event: Event) -> str:
    server, repository = (os.environ.get(f"GITHUB_{n}") for n in ("SERVER_URL", "REPOSITORY"))
    url = quote(f"{(server or '').rstrip('/')}/{repository}/actions/runs/{event.run[0]}", ":/")
    facts = [
        event.head and f"Commit `{event.head[:7]}`",
        server and event.run[0] and f"[The job's log]({url})",
        event.is_relay and "As the pull request's own run reported it",
    ]
    line = " · ".join(fact for fact in facts if isinstance(fact, str) and fact)
    return line and f"\n\n<sub>{line}</sub>"
