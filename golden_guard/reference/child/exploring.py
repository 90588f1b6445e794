"""Takes a result of any form apart into arrays, for `init`."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, Callable, Iterator

from . import wire

_DEEPEST = 3
_MOST_ITEMS = 64  # of a tuple, beyond which it is one array


def parts(value: Any, code: str = "@", depth: int = _DEEPEST) -> Iterator[tuple[str, Any]]:
    """Yield each part, packed, after the code that picks it. In that code, @ is the result."""
    if depth and isinstance(value, list) and value and (members := _members(value[0])):
        for suffix, pick in members.items():
            column = [pick(row) for row in value]
            yield f"[row{suffix} for row in {code}]", wire.pack(column)
    elif depth and (members := _members(value)):
        for suffix, pick in members.items():
            yield from parts(pick(value), code + suffix, depth - 1)
    else:
        yield code, wire.pack(value)


def _members(value: Any) -> dict[str, Callable[[Any], Any]]:
    def items(keys: Any) -> dict[str, Callable[[Any], Any]]:
        named = [key for key in keys if isinstance(key, (str, int))]
        return {f"[{json.dumps(key)}]": lambda x, key=key: x[key] for key in named}  # type: ignore[misc]

    def attributes(names: Any) -> dict[str, Callable[[Any], Any]]:
        public = [name for name in names if not name.startswith("_")]
        return {f".{name}": lambda x, name=name: getattr(x, name) for name in public}  # type: ignore[misc]

    if isinstance(value, Mapping):
        return items(value)
    if isinstance(value, tuple):
        fields = getattr(value, "_fields", None)
        return (
            attributes(fields) if fields else items(range(len(value) * (len(value) <= _MOST_ITEMS)))
        )
    if type(value).__module__.partition(".")[0] == "pandas" and hasattr(value, "axes"):
        labels = list(value.axes[-1])
        return items(labels) if all(isinstance(label, str) for label in labels) else {}
    if hasattr(value, "__array__"):
        return items(getattr(getattr(value, "dtype", None), "names", None) or ())
    if isinstance(value, (int, float, str)):  # an enumerator has attributes too
        return {}
    return attributes(
        getattr(value, "__dataclass_fields__", None) or getattr(value, "__dict__", ())
    )
