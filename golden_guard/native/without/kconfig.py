"""Reads the CONFIG_ macros of an ESP-IDF or Zephyr project."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from golden_guard.config.c_side import CSide
from golden_guard.support.files import folders_above

_WHOLE = ("sdkconfig", ".config")  # these list every option, and the others only some
_NAMES = ("sdkconfig", "sdkconfig.defaults", ".config", "prj.conf")
_OPTION = re.compile(r"^(?:(CONFIG_\w+)[ \t]*=(.*)|# (CONFIG_\w+) is not set)", re.MULTILINE)


def find(c: CSide) -> Path | None:
    """Return the file that is nearest to the sources, if `c.without` is in use."""
    files = [*(c.folder / name for name in c.spec.sources), *(f / "h" for f in c.header_folders)]
    folders = folders_above([*files, c.folder / c.config_name]) if c.spec.without else ()
    return next((f / name for f in folders for name in _NAMES if (f / name).is_file()), None)


def is_whole(path: Path) -> bool:
    return path.name in _WHOLE


def is_forced(path: Path) -> bool:
    """Zephyr gives its options to every file, and ESP-IDF only to those that ask."""
    return not path.name.startswith("sdkconfig")


def directives(text: str) -> Iterator[str]:
    """Yield the lines of a header. A macro that the config sets keeps that value."""
    options = {name or unset: value.strip() for name, value, unset in _OPTION.findall(text)}
    for name, value in options.items():
        body = "1" if value == "y" else value.rstrip("\\")
        line = f"#undef {name}" if value in ("", "n") else f"#define {name} {body}"
        yield from (f"#ifndef {name}", line, "#endif")
