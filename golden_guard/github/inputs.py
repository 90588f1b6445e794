"""The Action's inputs, which action.yml hands over as environment variables."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from golden_guard import words
from golden_guard.errors import Stop
from golden_guard.findings import Finding, Kind


@dataclass(frozen=True)
class Inputs:
    mode: str
    compilers: list[str]
    paths: list[Path]
    name: str
    expect: list[str]
    comments: bool
    artifact: str

    @classmethod
    def read(cls) -> Inputs:
        mode = _choice("mode", "run", "report")
        comment = _choice("comment", "auto", "true", "false")
        # Legs that each write the comment lose one another's findings, so only one job does.
        is_leg = mode == "run" and _text("matrix") not in ("", "null", "{}")
        comments = not is_leg if comment == "auto" else comment == "true"
        paths = [Path(path) for path in _list("path")]
        return cls(mode, _list("cc"), paths, _text("name"), _list("expect"), comments, _artifact())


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
    parts = [os.environ.get("GITHUB_JOB", ""), *map(_text, ("matrix", "path", "cc", "name"))]
    digest = hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:8]
    label = re.sub(r"[^A-Za-z0-9.]+", "-", _text("name") or _text("cc") or "cc")[:40]
    return f"golden-guard-result-{label}-{digest}"
