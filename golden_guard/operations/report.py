"""`report`: merges the results of several legs. Runs none of the user's code."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter

from golden_guard import words
from golden_guard.errors import Problems, Stop
from golden_guard.files import shown
from golden_guard.findings import Finding, Kind, Place
from golden_guard.result import RESULT_FORMAT, Result, merge

_RESULT = TypeAdapter(Result)


def report(paths: Sequence[Path], expected: Sequence[str] = ()) -> Result:
    problems, legs = Problems(), []
    files: dict[Path, Path] = {}
    for path in paths:
        with problems.collect():
            files |= {file.resolve(): file for file in _files(path)}
    for file in files.values():
        with problems.collect():
            legs.append(read(file).as_leg())
    names = list(dict.fromkeys(leg.name for leg in legs))
    present = f" There are results from {words.listed(names)}." if names else ""
    for name in (name for name in expected if name not in names):
        several = not set(name.split()).isdisjoint(names)
        hint = ("Give --expect once for each name." if several else "See that job's log.") + present
        problems.add(Finding(Kind.COULD_NOT_CHECK, f'no result from "{name}".', hint, leg=name))
    return merge([*legs, Result(findings=tuple(problems))])


def read(path: Path) -> Result:
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > RESULT_FORMAT:
            raise _unusable(path, "comes from a newer golden-guard. Upgrade this one")
        result = _RESULT.validate_python(data)
        says_ok = data["ok"]
    except OSError as error:
        raise _unusable(path, f"cannot be read: {error.strerror}") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise _unusable(path, "is not a result of golden-guard's --json") from None
    if not result.findings and not (says_ok is True and (result.fresh or result.compared)):
        raise _unusable(path, "holds neither a failure nor anything that passed")
    return result


def _files(path: Path) -> list[Path]:
    files = sorted(path.rglob("*.json")) if path.is_dir() else [path]
    if not files:
        raise Stop(Finding(Kind.COULD_NOT_CHECK, f"there is no result in {shown(path)}."))
    return files


def _unusable(path: Path, why: str) -> Stop:
    return Stop(Place(shown(path)).finding(f"this file {why}.", kind=Kind.COULD_NOT_CHECK))
