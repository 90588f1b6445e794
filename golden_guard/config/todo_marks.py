"""The marks that `init` leaves where it cannot tell what belongs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from golden_guard.csource import c_text
from golden_guard.support.findings import Finding, Place
from golden_guard.support.yaml_document import Document, Location

MARK = "TODO"

_HINT = "`golden-guard init` could not tell this from the code."
_WANTED: dict[str | int, str] = {
    "dtype": ": a type such as int16 or float32",
    "default": ": a number, a list or a generator",
    "shape": ": the length of each axis, as in [100, 3]",
}


def marks(config: Document) -> Iterator[Finding]:
    for location in _locations(config.data, ()):
        what = next((_WANTED[key] for key in location[2:] if key in _WANTED), "")
        yield config.place(*location).finding(f"fill in the {MARK} here{what}.", _HINT)
    call = config.get("c", "call")
    first = config.text_lines.get(("c", "call"), 1)
    for line in c_text.lines_naming(call, MARK) if isinstance(call, str) else ():
        said = re.search(r"/\* *(.*?) *\*/", call.split("\n")[line])
        fact = f"fill in the {MARK} here{f': {said[1]}' if said else ''}."
        yield Place(config.place().file, first + line, "c.call").finding(fact, _HINT)


def _locations(value: Any, at: Location) -> Iterator[Location]:
    if value == MARK and at != ("c", "call") and "names" not in at:
        yield at
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _locations(item, (*at, key))
