"""Keeps one comment on a pull request."""

from __future__ import annotations

import os
from contextlib import closing

from golden_guard import words
from golden_guard.github.api import ApiError, Client
from golden_guard.report.markdown import MARKER

_WORKFLOW_BOT = "github-actions[bot]"
_NEEDED = ("GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_TOKEN")
_PERMISSION = (
    " The token needs `pull-requests: write`, which a pull request from a fork does not get."
)


class NotPosted(Exception):
    """The text says why, in a sentence."""


def post(number: int, body: str, only_to_replace: bool) -> None:
    if unset := [name for name in _NEEDED if not os.environ.get(name)]:
        raise NotPosted(f"{words.listed(unset)} must be set.")
    url, repository, token = (os.environ[name].strip() for name in _NEEDED)
    try:
        with closing(Client(url, token)) as client:
            _post(client, f"/repos/{repository}/issues", number, body, only_to_replace)
    except ApiError as error:
        raise NotPosted(f"{error}.{_PERMISSION * (error.status in (403, 404))}") from None
    except (AttributeError, KeyError, TypeError):
        raise NotPosted(f"{url} does not answer as GitHub's API does.") from None


def _post(client: Client, issues: str, number: int, body: str, only_to_replace: bool) -> None:
    author = _own_login(client)
    for comment in client.pages(f"{issues}/{number}/comments"):
        # Anyone can paste the marker, and every workflow of a repository shares the bot.
        if (comment["user"] or {}).get("login") == author and comment["body"].startswith(MARKER):
            try:
                client.call("PATCH", f"{issues}/comments/{comment['id']}", {"body": body})
                return
            except ApiError as error:
                if error.status != 404:  # 404: deleted since it was listed
                    raise
    if not only_to_replace:
        client.call("POST", f"{issues}/{number}/comments", {"body": body})


def _own_login(client: Client) -> str:
    try:
        return str(client.call("GET", "/user")["login"])
    except ApiError as error:
        if error.status in (403, 404):  # a workflow's own token is not a user's
            return _WORKFLOW_BOT
        raise
