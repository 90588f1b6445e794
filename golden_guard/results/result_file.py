"""Reads what `--json` wrote. The file may come from a fork, so it is only ever data."""

from __future__ import annotations

import json
import math
import shlex
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from golden_guard.results.result import RESULT_FORMAT, Result
from golden_guard.support import shell
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind, Place

_RESULT = TypeAdapter(Result)
_REPRODUCING = [["golden-guard", command] for command in ("test", "prove", "hunt", "impact")]


def read(path: Path) -> Result:
    try:
        data = json.loads(path.read_bytes(), parse_float=_finite, parse_constant=_finite)
        if data["format"] > RESULT_FORMAT:
            raise _unusable(
                path, "comes from a newer golden-guard. Upgrade this one", code="result-too-new"
            )
        result = _RESULT.validate_python({**data, "exhibits": ()})
        if not all(impact.is_consistent for impact in result.impacts):
            raise ValueError
        says_ok = data["ok"]
        findings = tuple(map(_without_other_commands, result.findings))
    except OSError as error:
        raise _unusable(path, f"cannot be read: {error.strerror}", code="file-unreadable") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise _unusable(
            path, "is not a result of golden-guard's `--json`", code="result-invalid"
        ) from None
    passed = result.fresh or result.compared or (result.diffs and not result.runs)
    is_wrong = any(i.unanswered or (i.outside_tolerance and not i.base) for i in result.impacts)
    passed = bool(passed or result.has_measures or result.impacts) and not is_wrong
    if not findings and not (says_ok is True and passed):
        raise _unusable(
            path, "holds neither a failure nor anything that passed", code="result-empty"
        )
    return replace(result, findings=findings)


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _spellings(command: list[str]) -> list[str]:
    """Return the command as sh quotes it, and as Windows does if that is text in every shell."""
    is_plain = not any(mark in word for word in command for mark in '$`\\!%"')
    on_windows = [" ".join(map(shell.quote_for_windows, command))] if is_plain else []
    return [shlex.join(command), *on_windows]


def _without_other_commands(finding: Finding) -> Finding:
    """Drop a `reproduce` that is not a command of ours: a reviewer will paste it into a shell."""
    command = shlex.split(finding.reproduce[:2000])
    is_ours = command[:2] in _REPRODUCING and finding.reproduce in _spellings(command)
    options = {word for word in command if word.startswith("-")}
    if is_ours and options <= {"--cc", "--scene", "--log"}:
        return finding
    return replace(finding, reproduce="")


def _unusable(path: Path, why: str, code: str) -> FindingsError:
    place = Place(display_path(path))
    return FindingsError(place.finding(f"this file {why}.", kind=Kind.COULD_NOT_CHECK, code=code))
