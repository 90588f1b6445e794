"""Blanks the macros and attributes around a prototype, which the grammar would take for types."""

from __future__ import annotations

import re

_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_MACRO = r"(?:[A-Z][A-Z0-9_]{2,}|__\w+)\b"
_ATTRIBUTE = re.compile(rf"\b(?:__attribute__|__declspec)\s*{_ARGUMENTS}|\[\[[\w:, ]*\]\]")
# As the Pico SDK has it: void __not_in_flash_func(name)(int x).
_AROUND_THE_NAME = re.compile(rf"\b{_MACRO}\((\w+)\)(?=\s*\()")
_AFTER_A_STAR = re.compile(rf"(?<=\*)\s*{_MACRO}(?=\s+\w+\s*[,)])")
_AFTER_CLASS = re.compile(rf"(?:(?<=\bclass )|(?<=\bstruct )){_MACRO}(?=\s+\w+\s*[{{:])")
_HEAD = re.compile(
    rf"^[ \t]*(?P<before>(?:(?:{_MACRO}\([^()\n]*\)|[A-Za-z_][\w:]*\b(?!:))[\s*&]+){{1,8}})"
    rf"[A-Za-z_][\w:]*\s*{_ARGUMENTS}(?P<after>(?:\s+(?:const\b|{_MACRO}(?:\([^()]*\))?))*)\s*[;{{]",
    re.MULTILINE,
)
_WORD = re.compile(r"[A-Za-z_][\w:]*(?:\([^()]*\))?")
_NO_TYPES = ("static", "inline", "extern", "const", "constexpr", "virtual", "explicit", "volatile")
_TAGS = ("struct", "enum", "union", "return", "else")
_DECORATION = re.compile(r"ATTR|API|INLINE|EXPORT|EXTERN|STATIC|FUNC|CODE|RAM|CALL|^__|\(")


def without_attributes(code: str) -> str:
    """Return the code without them. Every offset and line stays where it is."""
    for pattern in (_ATTRIBUTE, _AFTER_A_STAR, _AFTER_CLASS):
        code = pattern.sub(lambda match: _blank(match[0]), code)
    code = _AROUND_THE_NAME.sub(lambda match: match[1].rjust(len(match[0])), code)
    return _HEAD.sub(_plain_head, code)


def _plain_head(head: re.Match[str]) -> str:
    words = [word for word in _WORD.finditer(head["before"]) if word[0] not in _NO_TYPES]
    macros = [word for word in words if re.match(_MACRO, word[0])]
    if any(word[0] in _TAGS for word in words):
        macros = [word for word in macros if _DECORATION.search(word[0])]
    elif macros and len(macros) == len(words):  # one of them is the type
        macros.remove(min(reversed(macros), key=lambda word: bool(_DECORATION.search(word[0]))))
    before = head["before"]
    for word in macros:
        before = before[: word.start()] + _blank(word[0]) + before[word.end() :]
    after = re.sub(rf"{_MACRO}(\([^()]*\))?", lambda match: _blank(match[0]), head["after"])
    text, (start, end), (tail, last) = head.string, head.span("before"), head.span("after")
    return text[head.start() : start] + before + text[end:tail] + after + text[last : head.end()]


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
