"""The Action's inputs, which action.yml hands over as environment variables."""

from __future__ import annotations

import json
import os
import re
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

from golden_guard.github import identity
from golden_guard.github.comment_parts import digest
from golden_guard.github.event import Event
from golden_guard.results.result import ActionStep, MatrixLeg
from golden_guard.support import shell, words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import relative
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.frozen import frozen


@frozen
class ActionInputs:
    mode: str
    compilers: list[str]
    paths: list[Path]
    name: str
    expect: list[str]
    comment: str  # "true", "false" or "always"
    matrix: list[str]  # this leg's values, less its compilers
    leg: MatrixLeg | None
    step: ActionStep
    artifact: str  # how the names of its artifacts end
    prove: tuple[int, int] | None  # its shard; None: it is not run
    impact: tuple[int, int] | None  # its shard, likewise
    explain: bool

    @classmethod
    def read(cls, event: Event) -> ActionInputs:
        mode = _choice("mode", "run", "report")
        if mode == "run" and event.name == "pull_request_target":
            fact = "under pull_request_target, the pull request's code would run with your secrets."
            hint = f"Run on pull_request, and comment from workflow_run. {words.see('action')}"
            raise FindingsError(Finding(Kind.CONFIG, fact, hint, code="pull-request-target"))
        comment, matrix = _choice("comment", "auto", "true", "false", "always"), _matrix()
        if comment == "auto":
            # Only a report job sees all legs, and which of them are lost.
            comment = "false" if mode == "run" and (matrix or not event.pull_request) else "true"
        scalars = (matrix[key] for key in sorted(matrix) if type(matrix[key]) not in (dict, list))
        values = [str(value) for value in scalars if value not in ("", _text("cc"), *_list("cc"))]
        return cls(
            mode=mode,
            compilers=_list("cc"),
            paths=[Path(path) for path in _list("path")],
            name=_text("name"),
            expect=_list("expect"),
            comment=comment,
            matrix=values,
            leg=_leg() if matrix and mode == "run" else None,
            step=_step(mode, event),
            artifact=_artifact(),
            prove=_shard("prove", "false"),
            impact=_shard("impact", "true"),
            explain=_choice("explain", "true", "false") == "true",
        )

    def seen_from(self, folder: Path) -> ActionInputs:
        """Return the inputs with their paths relative to this folder, not to the workspace."""
        if folder == Path.cwd():
            return self
        named = (cc for cc in self.compilers if not os.path.isabs(cc))
        files = {cc for cc in named if os.path.isfile(cc) or shell.which(f"./{cc}")}
        compilers = [
            f"./{relative(Path(cc), folder)}" if cc in files else cc for cc in self.compilers
        ]
        paths = [Path(relative(path, folder)) for path in self.paths]
        return replace(self, paths=paths, compilers=compilers)


def _shard(name: str, default: str) -> tuple[int, int] | None:
    value = _text(name).lower() or default
    shard = words.fraction("1/1" if value == "true" else value)
    if not shard and value != "false":
        raise _bad(name, f'must be true, false or a shard such as 2/4, not "{value}"')
    return shard


def _leg() -> MatrixLeg:
    if not (legs := _text("legs") or "0").isdecimal():
        raise _bad("legs", f'must be a number, not "{legs}"')
    return MatrixLeg(os.environ.get("GITHUB_JOB", ""), digest(_text("matrix")), int(legs))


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
    lexer.escape = ""  # A backslash is part of a Windows path.
    try:
        return list(lexer)
    except ValueError:
        raise _bad(name, "has a quote that is not closed") from None


def _bad(name: str, fact: str) -> FindingsError:
    message = f'the Action\'s input "{name}" {fact}.'
    return FindingsError(Finding(Kind.CONFIG, message, code="action-input-invalid"))


def _step(mode: str, event: Event) -> ActionStep:
    from golden_guard.native.toolchain import chosen

    inputs = [_text(name) for name in ("mode", "matrix", "path", "cc", "name")]
    compilers = chosen(_list("cc")) if mode == "run" else []
    return ActionStep(identity.step(inputs, compilers), event.attempt)


def _artifact() -> str:
    """Return a name that no other upload has: of two alike, a download takes either one."""
    label = re.sub(r"[^A-Za-z0-9.]+", "-", _text("name") or _text("cc") or "cc")[:40]
    return f"{label}-{os.urandom(8).hex()}"
