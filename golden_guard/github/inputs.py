"""The Action's inputs, which action.yml hands over as environment variables."""

from __future__ import annotations

import json
import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from golden_guard import words
from golden_guard.errors import Stop
from golden_guard.findings import Finding, Kind
from golden_guard.github.event import Event
from golden_guard.github.parts import digest


@dataclass(frozen=True)
class Inputs:
    mode: str
    compilers: list[str]
    paths: list[Path]
    name: str
    expect: list[str]
    comment: str  # "true", "false" or "always"
    matrix: list[str]  # this leg's values, less its compilers
    artifact: str

    @classmethod
    def read(cls, event: Event) -> Inputs:
        mode = _choice("mode", "run", "report")
        if mode == "run" and event.name == "pull_request_target":
            fact = "under pull_request_target, the pull request's code would run with your secrets."
            hint = f"Run on pull_request, and comment from workflow_run. {words.see('action')}"
            raise Stop(Finding(Kind.CONFIG, fact, hint))
        comment, matrix = _choice("comment", "auto", "true", "false", "always"), _matrix()
        if comment == "auto":
            # Only a report job sees all legs, and which of them are lost.
            comment = "false" if mode == "run" and (matrix or not event.pull_request) else "true"
        scalars = (
            str(matrix[key]) for key in sorted(matrix) if type(matrix[key]) not in (dict, list)
        )
        values = [value for value in scalars if value not in ("", _text("cc"), *_list("cc"))]
        paths = [Path(path) for path in _list("path")]
        return cls(
            mode, _list("cc"), paths, _text("name"), _list("expect"), comment, values, _artifact()
        )


def _matrix() -> dict[str, Any]:
    try:
        return dict(json.loads(_text("matrix") or "null") or {})
    except (TypeError, ValueError):
        raise _bad("matrix", "must be left unset") from None


def _text(name: str) -> str:
    return os.environ.get(f"GOLDEN_GUARD_INPUT_{name.upper()}", "").strip()


def _choice(name: str, *choices: str) -> str:
    value = _text(name).lower() or choices[0]
    if value not in choices:
        raise _bad(name, f'must be {words.listed(choices, "or")}, not "{value}"')
    return value


def _list(name: str) -> list[str]:
    """Split at spaces, commas and line ends; an item that holds one goes in quotes."""
    lexer = shlex.shlex(_text(name), posix=True)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r\n,", True, ""
    try:
        return list(lexer)
    except ValueError:
        raise _bad(name, "has a quote that is not closed") from None


def _bad(name: str, fact: str) -> Stop:
    return Stop(Finding(Kind.CONFIG, f'the Action\'s input "{name}" {fact}.'))


def _artifact() -> str:
    """Unique to this use of the Action, and the same on a re-run, which must replace it."""
    parts = [
        os.environ.get("GITHUB_JOB", ""),
        *map(_text, ("mode", "matrix", "path", "cc", "name")),
    ]
    label = re.sub(r"[^A-Za-z0-9.]+", "-", _text("name") or _text("cc") or "cc")[:40]
    return f"golden-guard-result-{label}-{digest(*parts)}"
