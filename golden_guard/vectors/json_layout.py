"""JSON laid out for a reviewer: a row a line."""

from __future__ import annotations

import json
from typing import Any

_ROW = 8  # values on a line of a long one-dimensional list
_WIDTH = 80


def dumps(data: Any) -> str:
    return _text(data, "", is_row=False) + "\n"


def _text(value: Any, indent: str, is_row: bool) -> str:
    inner = indent + "  "
    if isinstance(value, dict):
        if not any(map(_nests, value.values())) and len(_line(value)) <= _WIDTH:
            return _line(value)
        lines = [f"{_line(key)}: {_text(item, inner, is_row=False)}" for key, item in value.items()]
        return _block("{", lines, "}", indent)
    if not isinstance(value, list):
        return _line(value)
    if any(map(_nests, value)):
        return _block("[", [_text(item, inner, is_row=True) for item in value], "]", indent)
    if is_row or len(value) <= _ROW:
        return _line(value)
    rows = [_line(value[start : start + _ROW])[1:-1] for start in range(0, len(value), _ROW)]
    return _block("[", rows, "]", indent)


def _nests(value: Any) -> bool:
    return isinstance(value, dict | list)


def _line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _block(opening: str, lines: list[str], closing: str, indent: str) -> str:
    body = ",\n".join(f"{indent}  {line}" for line in lines)
    return f"{opening}\n{body}\n{indent}{closing}"
