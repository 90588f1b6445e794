"""The pull request that a run is about, and our own comments on it."""

from __future__ import annotations

from contextlib import suppress

from golden_guard.github.api import ApiError, Client
from golden_guard.github.event import Event
from golden_guard.support.frozen import frozen
from golden_guard.views.markdown import MARKER

_WORKFLOW_BOT = "github-actions[bot]"


class Outdated(Exception):
    """This run has nothing to say any more. The text says why."""


@frozen
class Comment:
    id: int
    body: str


class PullRequest:
    def __init__(self, client: Client, repository: str, event: Event) -> None:
        """Find the event's pull request, and raise Outdated if it has moved on since."""
        pulls, number = f"/repos/{repository}/pulls", event.pull_request
        if number is None:
            number, self.is_at_our_head = _number_by_branch(client, pulls, event), True
        else:
            self.is_at_our_head = _confirm_head(client, f"{pulls}/{number}", event)
        self._client, self._issues = client, f"/repos/{repository}/issues"
        self._comments = f"{self._issues}/{number}/comments"
        self._login: str | None = None

    def our_comments(self) -> list[Comment]:
        """Go by author and marker: anyone can paste the marker, and all workflows share the bot."""
        marked = [c for c in self._client.pages(self._comments) if c["body"].startswith(MARKER)]
        if marked and self._login is None:
            self._login = self._user() or self._app() or _WORKFLOW_BOT
        own = (c for c in marked if (c["user"] or {}).get("login") == self._login)
        return [Comment(int(comment["id"]), comment["body"]) for comment in own]

    def add(self, body: str) -> None:
        self._login = self._client.call("POST", self._comments, {"body": body})["user"]["login"]

    def edit(self, comment: Comment, body: str) -> None:
        self._client.call("PATCH", f"{self._issues}/comments/{comment.id}", {"body": body})

    def delete(self, comment: Comment) -> bool:
        """Try to delete the comment, and return whether it is gone."""
        try:
            self._client.call("DELETE", f"{self._issues}/comments/{comment.id}")
        except ApiError as error:
            return error.status == 404
        return True

    def _user(self) -> str | None:
        # A workflow's token or an App's is not a user's.
        user = self._client.get_if_allowed("/user")
        return None if user is None else str(user["login"])

    def _app(self) -> str | None:
        with suppress(ApiError, KeyError, TypeError):
            login = self._client.query("{ viewer { login } }")["data"]["viewer"]["login"]
            return f"{login.removesuffix('[bot]')}[bot]"
        return None


def _confirm_head(client: Client, path: str, event: Event) -> bool:
    """Return True if the pull request is at the event's commit, and False if that is unknown."""
    found = client.get_if_allowed(path) if event.head else None
    if found is not None and found["head"]["sha"] != event.head:
        raise Outdated("the pull request has a newer commit")
    return found is not None


def _number_by_branch(client: Client, pulls: str, event: Event) -> int:
    """Find the pull request from GitHub's own event, never from an artifact, which forks forge."""
    source = event.text("workflow_run.head_repository.full_name")
    branch = f"{source.partition('/')[0]}:{event.text('workflow_run.head_branch')}"
    for found in client.pages(pulls, state="open", head=branch):
        if found["head"]["sha"] == event.head:
            return int(found["number"])
    raise Outdated("no open pull request is at the commit that was tested")
