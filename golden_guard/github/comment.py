"""Keeps one comment on a pull request, whoever else writes to it and in whatever order."""

from __future__ import annotations

import os
import time
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import quote

from golden_guard.github import comment_parts
from golden_guard.github.api import ApiError, Client
from golden_guard.github.comment_parts import Part, Writer
from golden_guard.github.event import Event
from golden_guard.github.pull_request import Comment, Outdated, PullRequest
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.views import markdown

MOST_WRITES = 3

_NEEDED = ("GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_TOKEN")
_PERMISSION = " The job needs `permissions: {contents: read, pull-requests: write}`."
_FORK = (
    " The token needs `pull-requests: write`, which a pull request from a fork does not get."
    f" A second workflow can comment for it. {words.see('action')}"
)


class NotPosted(Exception):
    """The comment could not be posted. The text says why, in a sentence."""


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
            _Update(PullRequest(client, repository, event), result, writer, event).make()
    except ApiError as error:
        remedy = _FORK if event.is_from_a_fork and event.pull_request else _PERMISSION
        is_permission = error.is_refusal and "locked" not in str(error)
        raise NotPosted(f"{error}.{remedy if is_permission else ''}") from None
    except (AttributeError, KeyError, TypeError, ValueError):
        raise NotPosted(f"{url} does not answer as GitHub's API does.") from None


@dataclass
class _Update:
    """An update of the comment. Edits have no lock, so a write is read back, and redone if lost."""

    pull_request: PullRequest
    result: Result
    writer: Writer
    event: Event
    has_posted: bool = False

    def make(self) -> None:
        is_news, wrote = self.writer.always or self.result.needs_review, False
        why = ApiError("another job keeps changing the comment")
        for writes in range(MOST_WRITES + 1):
            ours = self.pull_request.our_comments()
            # A listing may lag behind a new comment.
            if not ours and (self.has_posted or not is_news):
                return
            old = comment_parts.in_comments(comment.body for comment in ours)
            body = self._body(old)
            # What was written is known again by its index, should GitHub have tidied the rest.
            if len(ours) == 1 and ours[0].body.startswith(body.split("\n")[0] if wrote else body):
                return
            if writes == MOST_WRITES:
                raise why
            is_worse = bool(old) and all(
                p.urgency < comment_parts.urgency(self.result) for p in old
            )
            try:
                time.sleep(writes)
                self._write(ours, body, is_worse)
                is_news = wrote = True
            except ApiError as error:
                if not (error.is_transient or (ours and error.status == 404)):  # deleted meanwhile
                    raise
                why = error

    def _body(self, old: list[Part]) -> str:
        new = Part.of(self.result, self.writer, self.event)
        # At the pull request's head, a part about another commit is outdated whatever its run.
        rivals = (p for p in old if p.head == new.head or not self.pull_request.is_at_our_head)
        if any(part.is_newer_than(new) for part in rivals):
            raise Outdated("a newer run has written the comment")
        checked = comment_parts.checked(self.result)
        left = [part.after(new, self.writer.speaks_for_its_run, checked) for part in old]
        return comment_parts.body([part for part in left if part], new, self._text)

    def _text(self, room: int) -> str:
        footer = _footer(self.event, self.result.has_page)
        return f"{markdown.text(self.result, room - len(footer))}{footer}".rstrip()

    def _write(self, ours: list[Comment], body: str, is_worse: bool) -> None:
        # An edit notifies nobody, so worse news gets a new comment.
        if is_worse and self.pull_request.delete(ours[0]):
            ours = ours[1:]
        if ours:
            self.pull_request.edit(ours[0], body)
        else:
            self.pull_request.add(body)
            self.has_posted = True
        for double in ours[1:]:
            self.pull_request.delete(double)


def _footer(event: Event, has_page: bool) -> str:
    facts = [f"Commit `{event.head[:7]}`"] if event.head else []
    if event.run_id and (server := os.environ.get("GITHUB_SERVER_URL")):
        url = f"{server.rstrip('/')}/{os.environ['GITHUB_REPOSITORY']}/actions/runs/{event.run_id}"
        facts.append(f"[The job's log]({quote(url, ':/')})")
        if has_page:
            facts.append(f"[Plots, in the run's artifacts]({quote(url, ':/')}#artifacts)")
    if event.is_relay:
        facts.append("As the pull request's own run reported it")
    return f"\n\n<sub>{' · '.join(facts)}</sub>" if facts else ""
