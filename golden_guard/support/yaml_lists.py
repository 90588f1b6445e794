"""Adds items to a list in a YAML file as text, so that all else in it stays as it is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from golden_guard.support.errors import FindingsError
from golden_guard.support.yaml_document import Document, read_yaml


def to_list(path: Path, content: bytes, key: str | None, items: str) -> bytes | None:
    """Return the file with the items added, or None if its layout leaves that uncertain.

    The list is under a top-level key, or is the whole file. Each item starts with a dash.
    """
    with suppress(FindingsError, KeyError, TypeError, IndexError):
        old, more = read_yaml(path, content), read_yaml(path, items.encode()).data
        listed = [*((old.get(key) if key else old.data) or ()), *more]
        wanted = {**(old.data or {}), key: listed} if key else listed
        for new in (_in_a_block(old, content, key, items), *_in_brackets(old, content, key, items)):
            # By their text, since NaN does not equal itself.
            with suppress(FindingsError):
                if repr(read_yaml(path, new).data) == repr(wanted):
                    return new
    return None


def _in_a_block(old: Document, content: bytes, key: str | None, items: str) -> bytes:
    end = b"\r\n" if b"\r\n" in content else b"\n"
    if content and not content.endswith(b"\n"):
        content += end
    lines = content.splitlines(keepends=True)
    if key:
        if (key,) not in old.lines:
            lines.append(key.encode() + b":" + end)
        first = old.lines.get((key,), len(lines))
        lines[first - 1] = re.sub(rb":[ \t]*\[\]", b":", lines[first - 1])
        later = [line for place, line in old.lines.items() if len(place) == 1 and line > first]
        at = min(later, default=len(lines) + 1) - 1
        # Blank lines and unindented comments belong to what follows them.
        while at > first and re.match(rb"#|\s*$|\.\.\.", lines[at - 1]):
            at -= 1
    else:
        lines = [re.sub(rb"^(\xef\xbb\xbf)?\[\]", rb"\1", line) for line in lines]
        first = 0
        at = next((n for n, line in enumerate(lines) if line.startswith(b"...")), len(lines))
    dashes = [line.partition(b"-")[0] for line in lines[first:at] if re.match(rb" *-\s", line)]
    usual_indent = b"  " if key else b""
    indent = dashes[0] if dashes else usual_indent
    lines[at:at] = [(indent + line).rstrip() + end for line in items.encode().splitlines()]
    return b"".join(lines)


def _in_brackets(old: Document, content: bytes, key: str | None, items: str) -> Iterator[bytes]:
    """Yield the file with one short item added before each bracket that may end the list."""
    if key and items.count("\n") == 1 and (key,) in old.lines:
        start = sum(map(len, content.splitlines(keepends=True)[: old.lines[key,] - 1]))
        item = items[2:-1].encode()
        for end in re.compile(rb",?\s*\]").finditer(content, start):
            yield content[: end.start()] + b", " + item + content[end.start() :]
            bracket = end.end() - 1
            for separator in (b"  ", b"  , "):  # for a bracket that stands below a comment
                yield content[:bracket] + separator + item + content[bracket:]
