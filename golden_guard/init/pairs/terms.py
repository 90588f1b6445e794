"""The words in names, and the files that a text cites."""

from __future__ import annotations

import re
from functools import lru_cache

_FILLER = re.compile(r"compute|calculate|calc|process|apply|f32")
_SHORT_FILLERS = {"get", "run", "do", "ref", "call", "py"}  # which are also parts of other words
_FILE = re.compile(r"(?<![\w-])([\w-]+)\.(py|c|cc|cpp|cxx|h|hh|hpp|ino)\b")
_CODE_NAME = re.compile(r"\b(\w+(?=\(|`)|\w+_\w+|[A-Za-z][a-z\d]+[A-Z]\w*)\b(?!\.(?:py|[ch])\b)")
_AFTER_A_FILE = re.compile(r"\.\w+(?::+|'s )(\w+)")


@lru_cache(maxsize=2**16)
def _parts(name: str) -> tuple[str, ...]:
    parts = map(str.lower, re.findall(r"[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])\d*|\d+", name))
    return tuple(part for part in parts if not (part in _SHORT_FILLERS or _FILLER.fullmatch(part)))


def words_in(name: str) -> frozenset[str]:
    return frozenset(part.removesuffix("s") or part for part in _parts(name))


def squashed(name: str) -> str:
    """Return what log_mel, computeLogMel and logmel_compute have in common."""
    return _FILLER.sub("", "".join(_parts(name))).removesuffix("s")


def cited_files(text: str) -> frozenset[tuple[str, bool]]:
    """Return the stem of each source file that the text names, with whether it is Python."""
    return frozenset((stem, suffix == "py") for stem, suffix in _FILE.findall(text))


def cited_names(text: str) -> frozenset[str]:
    """Return the words that are written as code is, since "the mean" cites no function."""
    return frozenset([*_CODE_NAME.findall(text), *_AFTER_A_FILE.findall(text)])
