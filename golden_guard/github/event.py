"""The run that the standard GITHUB_* variables describe, and the event that started it."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from golden_guard.support.frozen import frozen


@frozen
class Event:
    name: str
    payload: Any
    has_own_results: bool = False  # a workflow_run reports its own jobs, not the run before it

    @classmethod
    def read(cls, has_own_results: bool = False) -> Event:
        payload = None
        with suppress(KeyError, OSError, ValueError):
            payload = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        return cls(os.environ.get("GITHUB_EVENT_NAME", ""), payload, has_own_results)

    def text(self, path: str) -> str:
        """Return the payload's value at a dotted path, or "" where there is none."""
        value = self.payload
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return str(value) if isinstance(value, str | int) else ""

    def commit(self, path: str) -> str:
        sha = self.text(path)
        return sha if re.fullmatch(r"[0-9a-f]{7,64}", sha) else ""

    @property
    def follows_a_pull_request(self) -> bool:
        """Return whether this is a workflow_run that a run on a pull request has started."""
        return self.text("workflow_run.event") == "pull_request"

    @property
    def is_relay(self) -> bool:
        """Return whether this run only passes on the results of that earlier run."""
        return self.follows_a_pull_request and not self.has_own_results

    @property
    def relays_a_run_that_never_started(self) -> bool:
        # A run that waits for a maintainer's approval is announced as completed too.
        conclusion = self.text("workflow_run.conclusion")
        return self.is_relay and conclusion in ("action_required", "skipped")

    @property
    def pull_request(self) -> int | None:
        ref = re.fullmatch(r"refs/pull/([0-9]+)/\w+", os.environ.get("GITHUB_REF", ""))
        number = self.text("pull_request.number") or (ref[1] if ref else "")
        return int(number) if number.isdecimal() else None

    @property
    def head(self) -> str:
        """Return the pull request's newest commit when the run began."""
        return self.commit("pull_request.head.sha") or self.commit("workflow_run.head_sha")

    @property
    def is_from_a_fork(self) -> bool:
        paths = ("pull_request.head.repo.full_name", "workflow_run.head_repository.full_name")
        return any(self.text(p) not in ("", os.environ.get("GITHUB_REPOSITORY")) for p in paths)

    @property
    def workflow(self) -> str:
        # workflow_run.name holds the `run-name`, which may differ from one run to the next.
        return self._of_the_run("workflow.name", "GITHUB_WORKFLOW")

    @property
    def run_id(self) -> int:
        """Return the run's id, which grows from one run to the next."""
        text = self._of_the_run("workflow_run.id", "GITHUB_RUN_ID")
        return int(text) if text.isdecimal() else 0

    @property
    def attempt(self) -> int:
        text = self._of_the_run("workflow_run.run_attempt", "GITHUB_RUN_ATTEMPT")
        return int(text) if text.isdecimal() else 0

    def _of_the_run(self, path: str, variable: str) -> str:
        """Return a fact about the run whose results are reported."""
        return self.text(path) if self.is_relay else os.environ.get(variable, "")
