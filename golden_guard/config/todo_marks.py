"""The marks that `init` leaves where it cannot tell what belongs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from golden_guard.csource import c_text
from golden_guard.support.findings import Finding, Place
from golden_guard.support.yaml_document import Document, Location

MARK = "TODO"

_WANTED: dict[str | int, str] = {
    "dtype": ": a type such as int16 or float32",
    "default": ": a number, a list or a generator",
    "shape": ": the length of each axis, as in [100, 3]",
}


def marks(config: Document) -> Iterator[Finding]:
    for location in _locations(config.data, ()):
        what = next((_WANTED[key] for key in location[2:] if key in _WANTED), "")
        if location[:2] == ("c", "defines"):
            what = ": the value that the firmware's build gives this macro, if any"
        yield _finding(config.place(*location), what)
    call = config.get("c", "call")
    if isinstance(call, str):
        first = config.text_lines.get(("c", "call"), 1)
        for line in c_text.lines_naming(call, MARK):
            comment = re.search(r"/\* *(.*?) *\*/", call.split("\n")[line])
            what = f": {comment[1]}" if comment else ""
            yield _finding(Place(config.place().file, first + line, "c.call"), what)


def _finding(place: Place, what: str) -> Finding:
    hint = "`golden-guard init` could not tell this from the code."
    return place.finding(f"fill in the {MARK} here{what}.", hint, code="todo-left")


def _locations(value: Any, at: Location) -> Iterator[Location]:
    if value == MARK and at != ("c", "call") and "names" not in at:
        yield at
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _locations(item, (*at, key))
