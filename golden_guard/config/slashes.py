"""Paths that were typed with backslashes, which must mean the same on every platform."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from golden_guard.support.errors import FindingsError
from golden_guard.support.yaml_document import Document, Location

# The keys whose text, or whose list of texts, is a path or a glob. A * stands for any key or item.
_PATHS = (
    *("contract", "contract.source", "contract.c_header", "contract.python_module"),
    *("reference", "reference.module", "outputs.*.names", "outputs.*.classes"),
    *("watch", "scenes", "vectors.*", "waivers.*.file", "data.*.files"),
    *("model.predict", "model.classes", "model.files"),
    *("c.sources", "c.headers", "c.include", "c.libs", "c.mutate", "c.without"),
    *("c.build.cmake", "c.build.compile_commands"),
)
_LISTS_OF_NAMES = ("names", "classes")  # only as one text do these name a file
_ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\r": "r", "\v": "v", "\x1b": "e"}


def forward(name: str) -> str:
    """Return a path with forward slashes, or raise ValueError if YAML has taken a backslash."""
    for character, letter in _ESCAPES.items():
        if character in name:
            fact = f"in double quotes, YAML reads \\{letter} as a control character."
            raise ValueError(f"{fact} Write a path with forward slashes.")
    return name.replace("\\", "/")


def with_forward_slashes(config: Document) -> Document:
    data = config.data
    if "\\" not in repr(data):  # which spells a control character with a backslash too
        return config
    for key in _PATHS:
        for at in _texts(config.data, key.split("."), ()):
            name = config.get(*at)
            try:
                if (turned := forward(name)) != name:
                    data = _with(data, at, turned)
            except ValueError as error:
                finding = config.place(*at).finding(str(error), code="value-invalid")
                raise FindingsError(finding) from None
    return replace(config, data=data)


def _texts(value: Any, keys: list[str], at: Location) -> Iterator[Location]:
    if not keys:
        if isinstance(value, str):
            yield at
        elif isinstance(value, list) and at[-1] not in _LISTS_OF_NAMES:
            yield from ((*at, n) for n, item in enumerate(value) if isinstance(item, str))
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if keys[0] in ("*", key):
                yield from _texts(item, keys[1:], (*at, key))


def _with(data: Any, at: Location, text: str) -> Any:
    """Return a copy with this text in its place, since a YAML alias may share any part."""
    if not at:
        return text
    copy = data.copy()
    copy[at[0]] = _with(data[at[0]], at[1:], text)
    return copy
