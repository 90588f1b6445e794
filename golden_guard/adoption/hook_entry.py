"""Adds golden-guard to a pre-commit config as text, so that all else in it stays as it is."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from golden_guard import __version__
from golden_guard.errors import Stop
from golden_guard.twin.document import Document, read_yaml

_HOSTED = """\
- repo: https://github.com/{repository}
  rev: v{version}
  hooks:
    - id: golden-guard
"""
_LOCAL = """\
- repo: local
  hooks:
    - id: golden-guard  # runs the golden-guard that is on your PATH
      name: golden vectors are fresh
      entry: golden-guard check
      language: system
      always_run: true
      pass_filenames: false
"""


def entry(repository: str | None) -> str:
    return _HOSTED.format(repository=repository, version=__version__) if repository else _LOCAL


def is_in(content: bytes) -> bool:
    return bool(
        re.search(rb"""^[^#\n]*\b(id|entry)["']?: *["']?\S*golden-guard""", content, re.MULTILINE)
    )


def added(path: Path, content: bytes, text: str) -> bytes | None:
    """None where the file is laid out so that the entry cannot be added for certain."""
    with suppress(Stop, KeyError, TypeError, IndexError):
        old = read_yaml(path, content)
        new = _inserted(old, content, text)
        data = old.data or {}
        wanted = {
            **data,
            "repos": [*(data.get("repos") or ()), *read_yaml(path, text.encode()).data],
        }
        if read_yaml(path, new).data == wanted:
            return new
    return None


def _inserted(old: Document, content: bytes, text: str) -> bytes:
    end = b"\r\n" if b"\r\n" in content else b"\n"
    lines = (content + end * (content[-1:] not in b"\n")).splitlines(keepends=True)
    if ("repos",) not in old.lines:
        lines.append(b"repos:" + end)
    first = old.lines.get(("repos",), len(lines))
    lines[first - 1] = re.sub(rb":[ \t]*\[\]", b":", lines[first - 1])
    later = [line for key, line in old.lines.items() if len(key) == 1 and line > first]
    at = min(later, default=len(lines) + 1) - 1
    # Blank lines and unindented comments belong to what follows them.
    while at > first and re.match(rb"#|\s*$|\.\.\.", lines[at - 1]):
        at -= 1
    dashes = (match[1] for line in lines[first:at] if (match := re.match(rb"( *)-\s", line)))
    indent = next(dashes, b"  ")
    lines[at:at] = [indent + line + end for line in text.encode().splitlines()]
    return b"".join(lines)
