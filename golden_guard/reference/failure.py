"""How the user's code failed, and where."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from golden_guard.reference.process import CHILD_FOLDER, Died, Hung
from golden_guard.support import words
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind, Place

_DUMPED_FRAME = re.compile(r'^  File "(.+)", line (\d+) in (.*)$', re.MULTILINE)
_MORE_TIME = "If it is only slow, raise `reference_timeout` (seconds) in the config."


@dataclass(eq=False)
class Failed(Exception):
    """The user's code raised, timed out, or took the process down with it."""

    how: str
    place: Place | None = None
    detail: str = ""
    types: Sequence[str] = ()  # the names of the exception's class and of its bases
    timed_out: bool = False

    def finding(self, who: str, fallback: Place, kind: Kind, hint: str = "") -> Finding:
        """Return the finding, whose message begins with `who`: the function or module that ran."""
        code = "python-failed"
        if self.timed_out:
            code, hint = "python-timed-out", _MORE_TIME
            kind = kind if kind is Kind.COULD_NOT_CHECK else Kind.TIMEOUT
        place = self.place or replace(fallback, key="")
        finding = place.finding(f"{who} {self.how}", hint, kind, code=code)
        return replace(finding, detail=self.detail)


def raised(error: Mapping[str, Any]) -> Failed:
    place = Place(display_path(Path(error["file"])), error["line"]) if error["file"] else None
    how = f"raised {error['summary'][:1000]}"
    return Failed(how, place, detail=_stack(error["calls"]), types=error["types"])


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
    place = theirs[-1] if theirs else None
    return Failed(f"timed out: it {died.how}.", place, detail=_stack(calls), timed_out=True)


def _stack(calls: Sequence[tuple[str, int, str]]) -> str:
    lines = (f"{display_path(Path(file))}:{line}: {code}" for file, line, code in calls)
    return words.last_lines("\n".join(lines))
