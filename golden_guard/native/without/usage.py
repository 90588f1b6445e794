"""Tells which names a declaration takes from outside itself."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_NAME = re.compile(r"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*")
_PLAINLY_A_TYPE = re.compile(r"void|char|short|int|long|float|double|unsigned|bool|auto|\w+_t")
# A name that follows any other word is being declared.
_BEFORE_A_USE = frozenset(
    """return else case do goto sizeof new delete throw struct class union enum const volatile
    static extern inline constexpr typedef typename using namespace register public private
    protected virtual friend explicit mutable operator template and or not xor""".split()  # noqa: SIM905
)


class Uses(NamedTuple):
    places: dict[str, list[int]]  # of each name that is no local's and no member's
    members: set[str]  # the names after . and ->
    partners: dict[int, int]


def of(words: Sequence[str]) -> Uses:
    uses = Uses({}, set(), partners(words))
    scopes: list[set[str]] = [set()]
    depth = 0
    for at, word in enumerate(words):
        before = words[at - 1] if at else ""
        depth += (word in ("(", "{")) - (word in (")", "}"))
        if word == "{":
            scopes.append(set())
        elif word == "}" and len(scopes) > 1:
            scopes.pop()
        elif not _NAME.fullmatch(word):
            continue
        elif before in (".", "->"):
            uses.members.add(word)
        elif depth and _is_declared(words, at):
            scopes[-1].add(word)
        elif before == "::" or not any(word in scope for scope in scopes):
            uses.places.setdefault(word, []).append(at)
    return uses


def _is_declared(words: Sequence[str], at: int) -> bool:
    if at + 1 == len(words) or words[at + 1] not in ("=", ";", ",", ")", "[", ":"):
        return False
    start = at - 1
    while start > 0 and words[start] in ("*", "&"):
        start -= 1
    if "extern" in words[max(0, start - 3) : start]:
        return False
    if start < at - 1:  # or else it may be a product
        return bool(_PLAINLY_A_TYPE.fullmatch(words[start])) and words[start - 1] in (
            *("(", ",", ";", "{", "}", "const", "static", "unsigned"),
        )
    return bool(_NAME.fullmatch(words[start])) and words[start] not in _BEFORE_A_USE


def partners(words: Sequence[str]) -> dict[int, int]:
    """Return where each bracket closes. One that never does closes at the last word."""
    closing, opened = {}, []
    for at, word in enumerate(words):
        if word in ("(", "[", "{"):
            opened.append(at)
        elif word in (")", "]", "}") and opened:
            closing[opened.pop()] = at
    last = max((at for at, word in enumerate(words) if word), default=0) if opened else 0
    return closing | dict.fromkeys(opened, last)


def arguments(words: Sequence[str], opening: int, closing: Mapping[int, int]) -> list[slice]:
    """Return the items that commas separate within a pair of brackets."""
    items, start, at = [], opening + 1, opening + 1
    while at < closing[opening]:
        if words[at] == ",":
            items.append(slice(start, at))
            start = at + 1
        at = closing.get(at, at) + 1
    return [*items, slice(start, at)]


def past_angles(words: Sequence[str], opening: int, closing: Mapping[int, int]) -> int:
    """Return the place after a template's arguments."""
    at, depth = opening, 0
    while at < len(words) and words[at] != ";":
        depth += (words[at] == "<") - (words[at] == ">")
        at = closing.get(at, at) + 1
        if not depth:
            return at
    return opening + 1
