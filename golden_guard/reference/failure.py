"""How the user's code failed, and where."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from golden_guard.reference.process import CHILD_FOLDER, Died, Hung
from golden_guard.support import words
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind, Place

_DUMPED_FRAME = re.compile(r'^  File "(.+)", line (\d+) in (.*)$', re.MULTILINE)
_MORE_TIME = "If it is only slow, raise `reference_timeout` (seconds) in the config."


class Failed(Exception):
    """The user's code raised, or took the process down with it."""

    def __init__(
        self, how: str, place: Place | None = None, detail: str = "", types: Iterable[str] = ()
    ) -> None:
        super().__init__(how)
        self.how, self.place, self.detail, self.types = how, place, detail, tuple(types)

    def finding(self, subject: str, fallback: Place, kind: Kind, hint: str = "") -> Finding:
        place = self.place or replace(fallback, key="")
        return replace(place.finding(f"{subject} {self.how}", hint, kind), detail=self.detail)


class TimedOut(Failed):
    def finding(self, subject: str, fallback: Place, kind: Kind, hint: str = "") -> Finding:
        kind = kind if kind is Kind.COULD_NOT_CHECK else Kind.TIMEOUT
        return super().finding(subject, fallback, kind, _MORE_TIME)


def raised(error: Mapping[str, Any]) -> Failed:
    place = Place(display_path(Path(error["file"])), error["line"]) if error["file"] else None
    return Failed(
        f"raised {error['summary'][:1000]}", place, _stack(error["calls"]), error["types"]
    )


def ended(died: Died, root: Path) -> Failed:
    if not isinstance(died, Hung):
        return Failed(f"ended Python, which {died.how}.", detail=died.printed)
    # faulthandler's dump: the main thread comes last, with its innermost frame first.
    dumped = _DUMPED_FRAME.findall(died.stack.rpartition("(most recent call first)")[2])
    calls = [
        (file, int(line), f"in {function}")
        for file, line, function in reversed(dumped)
        if os.path.isfile(file) and Path(file).parent != CHILD_FOLDER and "importlib" not in file
    ]
    theirs = [
        Place(display_path(Path(file)), line)
        for file, line, _ in calls
        if Path(file).is_relative_to(root) and "site-packages" not in file
    ]
    return TimedOut(f"timed out: it {died.how}.", theirs[-1] if theirs else None, _stack(calls))


def _stack(calls: Sequence[tuple[str, int, str]]) -> str:
    return words.last_lines(
        "\n".join(f"{display_path(Path(f))}:{n}: {code}" for f, n, code in calls)
    )
