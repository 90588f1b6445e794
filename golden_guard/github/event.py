"""The run that the standard GITHUB_* variables describe, and the event that started it."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Event:
    name: str
    payload: Any

    @classmethod
    def read(cls) -> Event:
        payload = None
        with suppress(KeyError, OSError, ValueError):
            payload = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        return cls(os.environ.get("GITHUB_EVENT_NAME", ""), payload)

    def text(self, path: str) -> str:
        """The value at a dotted path; empty where there is none."""
        value = self.payload
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return str(value) if isinstance(value, str | int) else ""

    def commit(self, path: str) -> str:
        return sha if re.fullmatch(r"[0-9a-f]{7,64}", sha := self.text(path)) else ""

    @property
    def follows_a_pull_request(self) -> bool:
        """This is a workflow_run, which speaks for an earlier run on a pull request."""
        return self.text("workflow_run.event") == "pull_request"

    @property
    def pull_request(self) -> int | None:
        ref = re.fullmatch(r"refs/pull/([0-9]+)/\w+", os.environ.get("GITHUB_REF", ""))
        number = self.text("pull_request.number") or (ref[1] if ref else "")
        return int(number) if number.isdecimal() else None

    @property
    def head(self) -> str:
        """The pull request's newest commit when the run began."""
        return self.commit("pull_request.head.sha") or self.commit("workflow_run.head_sha")

    @property
    def is_from_a_fork(self) -> bool:
        paths = ("pull_request.head.repo.full_name", "workflow_run.head_repository.full_name")
        return any(self.text(p) not in ("", os.environ.get("GITHUB_REPOSITORY")) for p in paths)

    @property
    def workflow(self) -> str:
        return self._of_the_run("name", "GITHUB_WORKFLOW")

    @property
    def run(self) -> tuple[int, int]:
        """The id and the attempt, both of which only grow."""
        keys = ("id", "GITHUB_RUN_ID"), ("run_attempt", "GITHUB_RUN_ATTEMPT")
        texts = (self._of_the_run(*key) for key in keys)
        number, attempt = (int(text) if text.isdecimal() else 0 for text in texts)
        return number, attempt

    def _of_the_run(self, key: str, variable: str) -> str:
        return self.text(f"workflow_run.{key}") or os.environ.get(variable, "")
