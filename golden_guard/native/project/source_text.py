"""Tells from a source's text whether it may define a symbol, so that few need to be compiled."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from golden_guard.support.files import join_path

_INCLUDED_SOURCE = re.compile(r'#\s*include\s*"([^"\n\0]+\.(?:c|cc|cpp|inc|inl))"')
_COMMENT = re.compile(r'//.*|/\*[\s\S]*?\*/|("(?:\\.|[^"\\\n])*")')
_BRACKETS = r"\((?:[^(){};]|\((?:[^(){};]|\([^(){};]*\))*\))*\)"
_BODY = re.compile(rf"\s*{_BRACKETS}(?:[\w\s]|{_BRACKETS})*(?:\{{|:(?!:))")
_VARIABLE = re.compile(r"\s*(?:\[[^]]*\]\s*)*(?:[=;,{]|__attribute__|[A-Z_]{2})")
_AFTER_A_TYPE = re.compile(r"\s*(?!return\b|else\b)[A-Za-z_][\w\s*&:<>,()]*[\s*&:]")
_PROTOTYPE = re.compile(rf"\s*{_BRACKETS}\s*;")
_PASTED = re.compile(r"(?<![#\w])([A-Za-z_]\w{3,})\s*##")
_PART_OF_A_NAME = re.compile(r"\d+")


class SourceText:
    def __init__(self, path: Path) -> None:
        self.path = path

    def mentions(self, name: str) -> bool:
        return name in self._raw

    def includes(self, header: str) -> bool:
        line = rf'#\s*include\s*["<](.*/)?{re.escape(header)}[">]'
        return self.mentions(header) and bool(re.search(line, self._raw))

    def may_define(self, name: str) -> bool:
        """Err towards yes, as for a name in a macro's arguments at file scope."""
        if self.path.suffix in (".s", ".S"):
            return self.mentions(name)
        if name.startswith(self._pasted_beginnings):
            return True
        for before, end in self._uses(name):
            is_outermost = not before[:1].isspace() and not _PROTOTYPE.match(self._code, end)
            is_variable = _AFTER_A_TYPE.fullmatch(before) and _VARIABLE.match(self._code, end)
            if is_outermost or is_variable or _BODY.match(self._code, end):
                return True
        return False

    def defines_function(self, name: str) -> bool:
        uses = (end for before, end in self._uses(name) if "?" not in before)
        return any(_BODY.match(self._code, end) for end in uses)

    def has_code_for(self, name: str) -> bool:
        """Return whether this is a macro or a function here, be it static or inline."""
        if not self.mentions(name):
            return False
        uses = re.finditer(rf"(#\s*define\s+)?\b{re.escape(name)}\b", self._code)
        return any(use[1] or _BODY.match(self._code, use.end()) for use in uses)

    def refers_to(self, name: str) -> bool:
        line = rf"(?m)^(?![ \t]*#[ \t]*include).*\b{re.escape(name)}\b"
        return self.mentions(name) and bool(re.search(line, self._code))

    def _uses(self, name: str) -> Iterator[tuple[str, int]]:
        """Yield what stands before each use on its line, and where the use ends."""
        for use in re.finditer(rf"{re.escape(name)}\b", self._code) if self.mentions(name) else ():
            before = self._code[self._code.rfind("\n", 0, use.start()) + 1 : use.start()]
            if not re.search(r"\w$|^\s*static\b|^\s*extern\b(?!\s*(\"C\"|inline|const))", before):
                yield before, use.end()

    @cached_property
    def _raw(self) -> str:
        """The text, with that of each source which it includes."""
        paths, texts = [self.path], []
        for path in paths:
            if os.path.isfile(path):
                texts.append(path.read_text(encoding="latin-1"))
                names = _INCLUDED_SOURCE.findall(texts[-1])
                paths += {join_path(path.parent, name) for name in names}.difference(paths)
        return "\n".join(texts)

    @cached_property
    def _pasted_beginnings(self) -> tuple[str, ...]:
        """How the names start that the file's own macros put together, as in fft_init_##N."""
        return tuple(_PASTED.findall(self._raw)) if "##" in self._raw else ()

    @cached_property
    def _code(self) -> str:
        return without_comments(self._raw)


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda match: match[1] or "", text)


def spelling(symbol: str) -> str:
    """Return the word that a symbol's definition has in the source: for C++, its last name."""
    prefix = re.match(r"_Z(?:T[VIS])?(N[KVRO]*)?", symbol)
    name, at = symbol, prefix.end() if prefix else len(symbol)
    while length := _PART_OF_A_NAME.match(symbol, at):
        at = length.end() + int(length[0])
        name = symbol[length.end() : at]
        if not (prefix and prefix[1]):
            break
    return name
