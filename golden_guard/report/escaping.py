"""Users' text, made to stay text in GitHub's Markdown."""

from __future__ import annotations

import re

from golden_guard.words import printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#]")
# GitHub finds mentions, issue numbers, emoji and links after it has undone the escapes.
_LIVE = re.compile(r"@|#(?=\d)|:(?=[\w/+-])|www(?=\.)|GH(?=-\d)", re.IGNORECASE)
_BLOCK_START = re.compile(r"^(\d*)([-+=.)])")
_WORD_JOINER = "\u2060"


def prose(text: str) -> str:
    broken = _LIVE.sub(rf"\g<0>{_WORD_JOINER}", printable(text).strip())
    return _BLOCK_START.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", broken))


def code(text: str) -> str:
    text = printable(text).strip()
    if "`" not in text:
        return f"`{text}`" if text else ""
    ticks = _longer_fence(text, 1)
    return f"{ticks} {text} {ticks}"


def cell(text: str) -> str:
    """A table is split at its bars before code spans are read."""
    return code(text).replace("|", "\\|")


def block(text: str) -> str:
    fence = _longer_fence(text, 3)
    return "\n".join([f"{fence}text", *map(printable, text.splitlines()), fence])


def _longer_fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
