"""Which pull request a run is about, and whether it has moved on since."""

from __future__ import annotations

from dataclasses import dataclass

from golden_guard.github.api import ApiError, Client
from golden_guard.github.event import Event


class Outdated(Exception):
    """This run has nothing to say any more. The text says why."""


@dataclass(frozen=True)
class PullRequest:
    number: int
    is_at_our_head: bool  # False: GitHub would not say


def find(client: Client, repository: str, event: Event) -> PullRequest:
    if (number := event.pull_request) is None:
        return _by_branch(client, repository, event)
    if not event.head:
        return PullRequest(number, False)
    try:
        head = client.call("GET", f"/repos/{repository}/pulls/{number}")["head"]["sha"]
    except ApiError as error:
        if not error.is_refusal:
            raise
        return PullRequest(number, False)
    if head != event.head:
        raise Outdated("the pull request has a newer commit")
    return PullRequest(number, True)


def _by_branch(client: Client, repository: str, event: Event) -> PullRequest:
    """From GitHub's own event, and never from an artifact, which a fork can forge."""
    source = event.text("workflow_run.head_repository.full_name")
    branch = f"{source.partition('/')[0]}:{event.text('workflow_run.head_branch')}"
    for found in client.pages(f"/repos/{repository}/pulls", state="open", head=branch):
        if found["head"]["sha"] == event.head:
            return PullRequest(int(found["number"]), True)
    raise Outdated("no open pull request is at the commit that was tested")
