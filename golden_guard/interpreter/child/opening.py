"""Notes which files the user's code reads. A library that opens them from C is not seen."""

from __future__ import annotations

import os
import sys
from typing import Any

_read: set[str] = set()
_written: set[str] = set()


def install() -> None:
    sys.addaudithook(_note)


def read() -> list[str]:
    """Less those that it writes: a cache is no source."""
    return sorted(_read - _written)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(arguments[0], int):
        path, _, flags = arguments
        files = _written if flags & (os.O_WRONLY | os.O_RDWR) else _read
        files.add(os.path.abspath(os.fsdecode(path)))
