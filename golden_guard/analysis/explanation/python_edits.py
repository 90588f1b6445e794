"""Edits of the reference that imitate the usual mistakes in C, the most telling first."""

from __future__ import annotations

import ast
import copy
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum, auto
from pathlib import Path

from golden_guard.model.dtypes import Number
from golden_guard.support import words

MOST_LITERALS = 4  # of the C, that are tried in place of one number
_LONGEST_TABLE = 16  # The numbers of a longer list are data, and are left alone.
_LONGEST_CHANGE = 80

_WINDOWS = ("hann", "hamming", "blackman", "boxcar")
_SPECTRA = "stft melspectrogram mfcc rms zero_crossing_rate spectral_centroid"
_MELS = "mel melspectrogram mfcc hz_to_mel mel_to_hz mel_frequencies"
# For each keyword: the functions that take it, and the values to try.
_KEYWORDS: Sequence[tuple[str, str, Sequence[object]]] = (
    ("ddof", "std var nanstd nanvar cov zscore", (0, 1)),
    ("fftbins", "get_window", (False, True)),
    ("sym", "hann hamming blackman tukey kaiser", (False, True)),
    ("endpoint", "linspace logspace geomspace", (False, True)),
    ("fisher", "kurtosis", (False, True)),
    ("bias", "skew kurtosis", (False, True)),
    ("adjust", "ewm", (False, True)),
    ("center", f"rolling {_SPECTRA}", (False, True)),
    ("norm", "fft rfft irfft ifft dct", (None, "ortho", "forward")),
    ("mode", "convolve correlate", ("full", "same", "valid")),
    ("mode", "pad", ("constant", "reflect", "edge", "symmetric")),
    ("method", "percentile quantile", ("lower", "higher", "nearest")),
    ("side", "searchsorted", ("left", "right")),
    ("right", "digitize", (False, True)),
    ("detrend", "welch periodogram spectrogram", (False, "constant")),
    ("scaling", "welch periodogram spectrogram", ("density", "spectrum")),
    ("window", f"welch periodogram spectrogram {_SPECTRA}", _WINDOWS),
    ("pad_mode", _SPECTRA, ("constant", "reflect")),
    ("htk", _MELS, (False, True)),
    ("norm", "mel melspectrogram", (None, "slaney")),
    ("power", "melspectrogram", (1.0, 2.0)),
    ("top_db", "power_to_db amplitude_to_db", (None, 80.0)),
)
_SIBLINGS = (
    ("log", "log2", "log10", "log1p"),
    ("round", "rint", "floor", "trunc", "ceil"),
    ("hanning", "hamming", "blackman", "ones"),
    ("hann", "hamming", "blackman", "boxcar"),
    ("mean", "sum", "median", "max", "min"),
    ("std", "var"),
    ("argmax", "argmin"),
    ("maximum", "minimum", "add"),
    ("sin", "cos"),
    ("convolve", "correlate"),
    ("filtfilt", "lfilter"),
    ("sosfiltfilt", "sosfilt"),
)
_OPERATORS: Mapping[type, Sequence[type]] = {
    **{ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div]},
    **{ast.Div: [ast.Mult, ast.FloorDiv], ast.FloorDiv: [ast.Div]},
    **{ast.Lt: [ast.LtE], ast.LtE: [ast.Lt], ast.Gt: [ast.GtE], ast.GtE: [ast.Gt]},
}


class Rank(IntEnum):
    """A frame of 399 also imitates a symmetric window, but the keyword says what is meant."""

    KEYWORD = auto()
    SIBLING = auto()
    STRUCTURE = auto()
    C_LITERAL = auto()
    NUMBER = auto()


@dataclass(frozen=True)
class PythonEdit:
    path: Path
    original: bytes
    node: ast.expr
    text: str
    rank: Rank
    context: ast.expr  # the node, or for a bare name or number the expression around it

    @property
    def source(self) -> str:
        start, end = self._span(self.node)
        edited = self.original[:start] + f"({self.text})".encode() + self.original[end:]
        return edited.decode("utf-8-sig")

    @property
    def change(self) -> str:
        (first, last), (start, end) = self._span(self.context), self._span(self.node)
        before, old, after = (
            self.original[a:b].decode() for a, b in ((first, start), (start, end), (end, last))
        )
        sides = (" ".join(f"{before}{text}{after}".split()) for text in (old, self.text))
        return " => ".join(_differing(*sides))

    @property
    def line_text(self) -> str:
        return self.original.splitlines()[self.node.lineno - 1].decode("utf-8-sig").strip()

    def _span(self, node: ast.expr) -> tuple[int, int]:
        lines = self.original.splitlines(keepends=True)
        start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
        end = sum(map(len, lines[: (node.end_lineno or 1) - 1])) + (node.end_col_offset or 0)
        return start, end


def _differing(old: str, new: str) -> tuple[str, str]:
    """Cut the common start off two long texts, and then their ends."""
    same = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
    cut = max(same - 20, 0) if max(len(old), len(new)) > _LONGEST_CHANGE else 0
    old, new = (words.shortened("..." * bool(cut) + t[cut:], _LONGEST_CHANGE) for t in (old, new))
    return old, new


def listed(modules: Mapping[Path, bytes], c_literals: Sequence[Number]) -> list[PythonEdit]:
    """Return the edits of these modules. `c_literals` are the numbers that only the C has."""
    edits: list[PythonEdit] = []
    for path, data in modules.items():
        data = data.removeprefix(b"\xef\xbb\xbf")
        with suppress(SyntaxError, ValueError):  # The project's Python may be newer than ours.
            for node, parent in _expressions(ast.parse(data.decode())):
                is_bare = isinstance(node, ast.Constant) and isinstance(parent, ast.expr)
                context = parent if is_bare and isinstance(parent, ast.expr) else node
                texts = {text: rank for rank, text in reversed([*_of(node, c_literals)])}
                texts.pop(ast.unparse(node), None)
                found = [PythonEdit(path, data, node, t, r, context) for t, r in texts.items()]
                edits += reversed(found)
    return sorted(edits, key=lambda edit: edit.rank)


def _expressions(parent: ast.AST) -> Iterator[tuple[ast.expr, ast.AST]]:
    for node in ast.iter_child_nodes(parent):
        is_data = isinstance(node, ast.List | ast.Tuple) and len(node.elts) > _LONGEST_TABLE
        is_a_script = isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)
        if not (is_data or is_a_script or isinstance(node, ast.JoinedStr | ast.Raise | ast.Assert)):
            if isinstance(node, ast.expr):
                yield node, parent
            yield from _expressions(node)


def _of(node: ast.expr, c_literals: Sequence[Number]) -> Iterator[tuple[Rank, str]]:
    match node:
        case ast.Call():
            yield from _of_call(node)
        case ast.BinOp(left, operator, right):
            others = [
                ast.BinOp(left, other(), right) for other in _OPERATORS.get(type(operator), ())
            ]
            yield from ((Rank.STRUCTURE, ast.unparse(each)) for each in (*others, left, right))
        case ast.Compare(left, [operator], right):
            for other in _OPERATORS.get(type(operator), ()):
                yield Rank.STRUCTURE, ast.unparse(ast.Compare(left, [other()], right))
        case ast.UnaryOp(ast.USub(), operand):
            yield Rank.STRUCTURE, ast.unparse(operand)
        case ast.Attribute(value, "T", ast.Load()):
            yield Rank.STRUCTURE, ast.unparse(value)
        case ast.List(items, ast.Load()) | ast.Tuple(items, ast.Load()) if len(items) > 1:
            yield Rank.STRUCTURE, ast.unparse(type(node)(items[::-1], ast.Load()))
        case ast.Constant(bool() as flag):
            yield Rank.KEYWORD, str(not flag)
        case ast.Constant(str() as name) if name in _WINDOWS:
            yield from ((Rank.SIBLING, repr(other)) for other in _WINDOWS)
        case ast.Constant(int() | float() as number):
            yield from _of_number(number, c_literals)


def _of_call(node: ast.Call) -> Iterator[tuple[Rank, str]]:
    callee = node.func
    name = callee.attr if isinstance(callee, ast.Attribute) else getattr(callee, "id", "")
    for keyword, takers, values in _KEYWORDS:
        for value in values if name in takers.split() else ():
            kept = [each for each in node.keywords if each.arg != keyword]
            added = ast.keyword(keyword, ast.parse(repr(value), mode="eval").body)
            yield Rank.KEYWORD, ast.unparse(ast.Call(callee, node.args, [*kept, added]))
    if isinstance(callee, ast.Attribute):
        for other in (other for family in _SIBLINGS if name in family for other in family):
            sibling = copy.copy(node)
            sibling.func = ast.Attribute(callee.value, other, ast.Load())
            yield Rank.SIBLING, ast.unparse(sibling)
        yield Rank.STRUCTURE, ast.unparse(callee.value)  # a method that is left out
    yield from ((Rank.STRUCTURE, ast.unparse(first)) for first in node.args[:1])


def _of_number(number: Number, c_literals: Sequence[Number]) -> Iterator[tuple[Rank, str]]:
    nearest = sorted(c_literals, key=lambda other: abs(math.log(other / (number or 1))))
    yield from ((Rank.C_LITERAL, repr(other)) for other in nearest[:MOST_LITERALS])
    others = [number + 1, number - 1, 0, 2 * number, number // 2 if number % 2 == 0 else number / 2]
    if isinstance(number, float):
        others += [number * 10.0**power for power in (1, -1, 2, -2)]
    for other in others:
        yield Rank.NUMBER, repr(float(f"{other:.12g}") if isinstance(other, float) else other)
