"""Our own comments among those of a pull request."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from golden_guard.github.api import ApiError, Client
from golden_guard.views.markdown import MARKER

_WORKFLOW_BOT = "github-actions[bot]"


@dataclass(frozen=True)
class Comment:
    id: int
    body: str


class Thread:
    def __init__(self, client: Client, repository: str, number: int) -> None:
        self._client, self._issues = client, f"/repos/{repository}/issues"
        self._comments = f"{self._issues}/{number}/comments"
        self._login: str | None = None

    def ours(self) -> list[Comment]:
        """Anyone can paste the marker, and every workflow of a repository shares the bot."""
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
        """Whether it is gone."""
        try:
            self._client.call("DELETE", f"{self._issues}/comments/{comment.id}")
        except ApiError as error:
            return error.status == 404
        return True

    def _user(self) -> str | None:
        try:
            return str(self._client.call("GET", "/user")["login"])
        except ApiError as error:
            if error.is_refusal:  # a workflow's token or an App's is not a user's
                return None
            raise

    def _app(self) -> str | None:
        with suppress(ApiError, KeyError, TypeError):
            login = self._client.query("{ viewer { login } }")["data"]["viewer"]["login"]
            return f"{login.removesuffix('[bot]')}[bot]"
        return None
