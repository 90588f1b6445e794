"""HTML in which every string is text, unless it is marked as `Html`."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Sequence

from golden_guard.support import words

MOST_CHARACTERS = 1500  # of one piece of text
MOST_LINES = 60  # of one block
_LINE = 300


class Html(str):
    """Markup that is safe to insert as it is."""


def text(content: str) -> Html:
    if isinstance(content, Html):
        return content
    return Html(html.escape(plain(content, MOST_CHARACTERS)))


def plain(content: str, most: int) -> str:
    """Return a user's text on one line of limited length, with no control code."""
    return words.shortened(words.printable(content[: most + 1]), most)


def joined(parts: Iterable[str]) -> Html:
    return Html("".join(map(text, parts)))


def tag(name: str, *children: str, kind: str = "", style: str = "") -> Html:
    """Return an element, whose class is `kind`."""
    given = {"class": kind, "style": style}
    attributes = "".join(f' {key}="{text(value)}"' for key, value in given.items() if value)
    return Html(f"<{name}{attributes}>{joined(children)}</{name}>")


def paragraph(sentence: str, kind: str = "") -> Html:
    """Return a paragraph, with what stands between backticks set as code."""
    pieces = enumerate(re.split("`([^`]+)`", plain(sentence, MOST_CHARACTERS)))
    parts = (tag("code", piece) if number % 2 else piece for number, piece in pieces)
    return tag("p", *parts, kind=kind) if sentence else Html()


def line(content: str, kind: str = "", number: str = "") -> Html:
    """Return one line of a block."""
    margin = tag("i", number) if number else ""
    return tag("span", margin, plain(content.expandtabs(4), _LINE) or " ", kind=kind)


def block(content: str, is_diff: bool = False) -> Html:
    lines = content.splitlines()
    shown = [line(each, _diff_kind(each) if is_diff else "") for each in lines[:MOST_LINES]]
    if len(lines) > MOST_LINES:
        shown.append(line(f"... and {words.count(len(lines) - MOST_LINES, 'more line')}", "faint"))
    return tag("pre", *shown) if lines else Html()


def _diff_kind(content: str) -> str:
    if content.startswith(("--- a/", "+++ b/", "@@")):
        return "faint"
    return {"+": "added", "-": "removed"}.get(content[:1], "")


def row(cells: Iterable[str], kind: str = "") -> Html:
    return tag("tr", *(tag("td", cell) for cell in cells), kind=kind)


def table(headings: Sequence[str], rows: Iterable[Html], kind: str) -> Html:
    head = tag("tr", *(tag("th", heading) for heading in headings))
    return tag("div", tag("table", head, *rows, kind=kind), kind="scroll")


def folded(summary: str, *children: str, is_open: bool = False) -> Html:
    start = "<details open>" if is_open else "<details>"
    return Html(f"{start}{tag('summary', summary)}{joined(children)}</details>")


def left_out(number: int, noun: str) -> Html:
    return paragraph(f"Not shown: {words.count(number, noun)}.", "faint") if number > 0 else Html()
