"""Lists the edits of the reference's modules, the most telling first, and applies them."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from golden_guard.analysis.explanation import python_mistakes
from golden_guard.analysis.explanation.python_mistakes import Mistake, Site
from golden_guard.model.dtypes import Number
from golden_guard.support import words

_LONGEST_TABLE = 24  # A longer list of numbers is data, and is left alone.
_LONGEST_CHANGE = 80
_NOT_COMPUTING = (ast.JoinedStr, ast.Raise, ast.Assert, ast.arg)


@dataclass(frozen=True, eq=False)
class PythonEdit:
    path: Path
    original: bytes
    node: ast.expr
    mistake: Mistake
    context: ast.expr  # the node, or for a bare name or number the expression around it

    @property
    def line(self) -> int:
        return self.node.lineno

    @property
    def place(self) -> tuple[Path, int, int]:
        return self.path, *self._span(self.node)

    @property
    def numbers(self) -> tuple[Number, Number] | None:
        """The old number and the new, if this replaces one by another."""
        with suppress(ValueError):
            old, new = ast.literal_eval(self.node), ast.literal_eval(self.mistake.text)
            if type(old) in (int, float) and type(new) in (int, float):
                return old, new
        return None

    @property
    def source(self) -> str:
        """The whole module, in which every line keeps its number."""
        start, end = self._span(self.node)
        text = self.mistake.text + "\n" * self.original.count(b"\n", start, end)
        if b"import numpy as np" not in self.original:
            text = re.sub(r"(?<![\w.])np\.", '__import__("numpy").', text)
        return (self.original[:start] + f"({text})".encode() + self.original[end:]).decode()

    @property
    def change(self) -> str:
        (first, last), (start, end) = self._span(self.context), self._span(self.node)
        before, old, after = (
            self.original[a:b].decode() for a, b in ((first, start), (start, end), (end, last))
        )
        new = self.mistake.shown or self.mistake.text
        if before or after:
            old, new = before + old + after, before + new + after
        else:
            old = ast.unparse(self.node)  # so that both are spelt alike
        change = " => ".join(_differing(" ".join(old.split()), " ".join(new.split())))
        return f"{change}  ({self.mistake.meaning})" if self.mistake.meaning else change

    @property
    def line_text(self) -> str:
        return self.original.splitlines()[self.line - 1].decode().strip()

    def _span(self, node: ast.expr) -> tuple[int, int]:
        lines = self.original.splitlines(keepends=True)
        start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
        end = sum(map(len, lines[: (node.end_lineno or 1) - 1])) + (node.end_col_offset or 0)
        return start, end


def listed(
    modules: Mapping[Path, bytes],
    entered: Mapping[Path, Collection[str]],
    c_literals: Sequence[Number],
) -> list[PythonEdit]:
    """Return the edits of the code that ran. `c_literals` are the numbers that only the C has."""
    edits: list[PythonEdit] = []
    for path in (path for path in modules if path in entered):
        data = modules[path].removeprefix(b"\xef\xbb\xbf")
        with suppress(SyntaxError, ValueError):  # The project's Python may be newer than ours.
            for site in _sites(ast.parse(data.decode()), entered[path], None):
                node, parent = site.node, site.parent
                is_bare = isinstance(node, ast.Constant | ast.Name)
                context = parent if is_bare and isinstance(parent, ast.expr) else node
                seen = {ast.unparse(node)}
                for mistake in python_mistakes.at(site, c_literals):
                    if mistake.text not in seen:
                        seen.add(mistake.text)
                        edits.append(PythonEdit(path, data, node, mistake, context))
    return sorted(edits, key=lambda edit: edit.mistake.rank)


def _sites(
    parent: ast.AST, entered: Collection[str], function: ast.FunctionDef | None
) -> Iterator[Site]:
    for node in ast.iter_child_nodes(parent):
        is_data = isinstance(node, ast.List | ast.Tuple) and len(node.elts) > _LONGEST_TABLE
        is_a_script = isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)
        is_unused = isinstance(node, ast.FunctionDef) and node.name not in entered
        if not (is_data or is_a_script or is_unused or isinstance(node, _NOT_COMPUTING)):
            if isinstance(node, ast.expr):
                yield Site(node, parent, function)
            yield from _sites(
                node, entered, node if isinstance(node, ast.FunctionDef) else function
            )


def _differing(old: str, new: str) -> tuple[str, str]:
    """Cut the common start off two long texts, and then their ends."""
    pairs = enumerate(zip(old, new, strict=False))
    same = next((n for n, (a, b) in pairs if a != b), min(len(old), len(new)))
    cut = max(same - 20, 0) if max(len(old), len(new)) > _LONGEST_CHANGE else 0
    start = "..." if cut else ""
    old, new = (words.shortened(start + text[cut:], _LONGEST_CHANGE) for text in (old, new))
    return old, new
