"""Whether C source may keep a number in a plain `char`, whose sign differs between machines.

In doubt the answer is yes, which costs one more build.
"""

from __future__ import annotations

import re

_MENTION = re.compile(r"char\b(?<!signed char)(?<!\wchar)|CHAR_M|'\\[x23]")
_COMMENT_OR_LITERAL = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[^'\n]+|\\'|[^'\\\n])'"""
)
_BEYOND_ASCII = re.compile(r"\\(?:x0*[89a-fA-F][0-9a-fA-F]|[23][0-7]{2}|[uU])|[^\0-\x7f]")
_QUALIFIERS = r"(?:(?:const|volatile|static|extern|register)\s+)*"
_NO_NUMBER = re.compile(
    rf"""
      \b(?:un)?signed\s+{_QUALIFIERS}char\b | \bchar\s+{_QUALIFIERS}(?:un)?signed\b
    | \bsizeof\s*\(\s*char\s*\)
    | \bchar[\s*]+argv\b
      # A constant that is set to text, or to a list of texts.
    | \b(?:const\s+char|char\s+const)\b[\s*]*(?:const\s+)?\w+\s*(?:\[[^\]]*\]\s*)*
      =\s*(?:(?:""\s*)+|\{{[\s",]*\}}\s*);
      # A format, as of printf.
    | \bconst\s+char\s*\*\s*\w*\s*,\s*\.\.\.
      # A pointer among a prototype's parameters. The definition counts, where it is compiled.
    | \bchar\s*\*[\s\w*]*(?=(?:,[^(){{}};]*)?\)\s*;)
    """,
    re.VERBOSE,
)
_DEPENDS_ON_THE_SIGN = re.compile(r"\b(?:char|CHAR_MIN|CHAR_MAX)\b")


def may_hold_a_number(code: str) -> bool:
    if not _MENTION.search(code):
        return False
    bare = _COMMENT_OR_LITERAL.sub(_emptied, code)
    return bool(_DEPENDS_ON_THE_SIGN.search(_NO_NUMBER.sub(" ", bare)))


def _emptied(token: re.Match[str]) -> str:
    """Return what stands for a comment or a literal. A byte above 127 is a number, not text."""
    text = token[0]
    if text[0] == "/":
        return " "
    if _BEYOND_ASCII.search(text):
        return " CHAR_MAX " if text[0] == "'" else " bytes "
    return '""' if text[0] == '"' else "0"
