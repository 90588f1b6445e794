"""Leaves the same code out of the sources of an export, which another compiler may preprocess."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path

from golden_guard.csource import c_syntax
from golden_guard.native.without import pruning
from golden_guard.native.without.preprocessed import Token
from golden_guard.native.without.reach import Reach


def pruned_files(files: Mapping[Path, bytes], reach: Reach, folder: Path) -> dict[Path, bytes]:
    """Return the files with the lines emptied that hold only code which no unit reaches."""
    paths: dict[str, Path] = {}

    def place(token: Token) -> tuple[Path, int]:
        if token.file not in paths:
            paths[token.file] = Path(os.path.normpath(folder / token.file))
        return paths[token.file], token.line

    kept = {place(token) for each in reach.kept for token in each.tokens}
    spans: dict[Path, set[tuple[int, int]]] = {}
    added: dict[tuple[Path, int], str] = {}
    for unit in reach.units:
        for each in reach.left_out(unit):
            (path, first), (other, last) = place(each.span[0]), place(each.span[-1])
            spans.setdefault(path, set()).add((first, last if other == path else first))
        added |= {place(token): text for token, text in pruning.prototypes(unit, reach)}
    result = dict(files)
    for path in files.keys() & {*spans, *(path for path, _ in added)}:
        text = files[path].removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").decode("latin-1")
        lines = _emptied(text, spans.get(path, set()), {n for file, n in kept if file == path})
        lines = [added.get((path, n), "") + line for n, line in enumerate(lines, 1)]
        result[path] = "\n".join(lines).encode("latin-1")
    return result


def _emptied(text: str, spans: set[tuple[int, int]], kept: set[int]) -> list[str]:
    """Return the lines with no comments, since one may start on a line that is emptied."""
    code = c_syntax.without_comments(text)
    lines = code.split("\n")
    bare = c_syntax.DIRECTIVE.sub(lambda found: c_syntax.blank(found[0]), code)
    statements = re.sub(r""""(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'""", '""', bare).split("\n")
    for first, last in spans:
        end = last
        # All that a macro expands to is on the line of its name, but its arguments may go on.
        while end < len(lines) and _is_open("".join(statements[last - 1 : end])):
            end += 1
        for number in range(first, min(end, len(lines)) + 1):
            if number not in kept and statements[number - 1].strip():
                lines[number - 1] = ""
    return [line.rstrip() for line in lines]


def _is_open(code: str) -> bool:
    return code.count("(") > code.count(")")
