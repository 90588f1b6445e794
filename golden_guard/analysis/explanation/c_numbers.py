"""The numbers that are written in the C, and which of the Python's they may be meant to be."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from golden_guard.analysis.explanation.patch import Patch
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.csource import c_constants, c_syntax
from golden_guard.model.dtypes import Array, Number
from golden_guard.support.groups import grouped

_NEAREST = 3  # of the Python's numbers, that are tried for one of the C's
_MOST_STRANGERS = 4  # in a table, that are tried one by one
_FRACTION_BITS = (0, 7, 8, 12, 13, 14, 15, 16, 30, 31)  # of the usual fixed-point formats
_FLOAT32_STEP = 2e-7
# Coefficients that a library knows by a name, and that change together.
_CONVENTIONS = (
    ((0.5, 0.5), (0.54, 0.46)),  # Hann's window and Hamming's
    ((0.299, 0.587, 0.114), (0.2126, 0.7152, 0.0722)),  # luma by BT.601 and BT.709
)

_NUMBER = re.compile(
    r"(?:(?<=[{,=(])\s*|(?<![\w.]))(-?(?:0[xX][\da-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
    r"[uUlLfF]*)(?![\w.])"
)
_TABLE = re.compile(r"(?:=|\]|#\s*define\s+\w+)[\s\\]*\{([^;#]*)\}")
_NOT_NUMBERS = re.compile(r'"(?:\\.|[^"\\\n])*"|^[ \t]*#(?!\s*define).*', re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Literal:
    source: SourceFile
    start: int
    text: str
    value: Number

    @property
    def is_whole(self) -> bool:
        return isinstance(self.value, int)

    @property
    def line(self) -> int:
        return self.source.line_at(self.start)

    @property
    def slack(self) -> float:
        """How far a number may be from this one, and be what it was rounded from."""
        digits = re.match(r"-?\d*\.(\d{4,})[fF]?$", self.text)
        rounded = 0.51 * 10.0 ** -len(digits[1]) if digits else 0
        return 0 if self.is_whole else max(rounded, _FLOAT32_STEP * abs(self.value))

    def defines(self, name: str) -> bool:
        before = self.source.code[: self.start].rpartition("\n")[2]
        return bool(re.search(rf"\b{name}[\s=({{]+$", before))

    def set_to(self, value: Number, digits: int = 9) -> Mutant:
        if self.is_whole:
            suffix = self.text[len(self.text.rstrip("uUlL")) :]
            text = f"{round(value):{'#x' if 'x' in self.text.lower() else 'd'}}{suffix}"
        else:
            suffix = self.text[len(self.text.rstrip("fFlL")) :]
            text = f"{float(f'{value:.{digits}g}')!r}{suffix}"
        if text[0] == "-" and self.source.code[: self.start].endswith("-"):
            text = f"({text})"
        end, change = self.start + len(self.text), f"{self.text} => {text}"
        return Mutant(0, self.source, self.start, end, text, change)


class KnownNumbers:
    """The numbers that the Python mentions, and the arrays that it holds as it runs."""

    def __init__(self, literals: Iterable[Number], arrays: Sequence[Array]) -> None:
        self.arrays = [array for array in arrays if array.size > 1]
        self.scalars = sorted(
            {abs(n) for n in (*literals, *(a.item() for a in arrays if a.size == 1)) if n}
        )
        every = np.concatenate([np.array(self.scalars, float), *map(np.ravel, self.arrays)])
        self._sorted = np.unique(np.abs(every))

    def has(self, literal: Literal) -> bool:
        size = abs(literal.value)
        if literal.is_whole:
            return size <= 1 or size in self.scalars
        return not size or self._has_near(size, literal.slack)

    def has_entry(self, literal: Literal) -> bool:
        return not literal.value or self._has_near(abs(literal.value), literal.slack)

    def nearest(self, literal: Literal, others: Iterable[Number]) -> list[Number]:
        size = abs(literal.value) or 1
        fitting = {n for n in others if n and n != size and (not literal.is_whole or n % 1 == 0)}
        ranked = sorted(fitting, key=lambda n: abs(math.log(n / size)))[:_NEAREST]
        return [math.copysign(n, literal.value) for n in ranked]

    def around(self, literal: Literal) -> list[Number]:
        at = int(np.searchsorted(self._sorted, abs(literal.value)))
        return self.nearest(literal, self._sorted[max(at - _NEAREST, 0) : at + _NEAREST].tolist())

    def _has_near(self, size: float, slack: float) -> bool:
        at = np.searchsorted(self._sorted, size - slack)
        return bool(at < self._sorted.size and self._sorted[at] <= size + slack)


class WrittenNumbers:
    def __init__(
        self, sources: Sequence[SourceFile], known: KnownNumbers, in_code: Sequence[Number] = ()
    ) -> None:
        """`in_code` are the values of the C's constants, however they are written."""
        self._known = known
        self.tables: list[list[Literal]] = []
        self.definitions: list[Literal] = []  # outside functions
        self.operands: list[Literal] = []  # inside them
        for source in sources:
            self._read(source)
        written = {abs(each.value) for each in (*self.definitions, *self.operands)}
        self.only_in_python = sorted(set(known.scalars) - written - set(map(abs, in_code)))

    def telling(self, replaced: Sequence[tuple[Number, Number]]) -> Iterator[Patch]:
        """Yield the patches for which there are grounds already.

        `replaced` has each number of the Python that had to become another to imitate the C.
        """
        every = [*self.definitions, *self.operands, *(e for table in self.tables for e in table)]
        for right, wrong in replaced:
            if any(math.isclose(each.value, right, rel_tol=1e-6) for each in self.definitions):
                continue  # The C has the right number too, so it uses the wrong name.
            found = [e for e in every if math.isclose(abs(e.value), abs(wrong), rel_tol=1e-6)]
            mended = [e.set_to(math.copysign(right, e.value * right * wrong)) for e in found]
            yield from ((each,) for each in mended[:_NEAREST])
        for table in self.tables:
            yield from self._as_an_array(table)
        for on_a_line in grouped(every, lambda each: (each.source, each.line)).values():
            yield from _by_another_convention([each for each in on_a_line if not each.is_whole])

    def likely(self) -> Iterator[Patch]:
        """Yield the patches that give a number which the Python lacks one that it has."""
        for literal in self.definitions:
            if not self._known.has(literal):
                values = self._known.nearest(literal, self.only_in_python)
                yield from ((literal.set_to(value),) for value in values)
        for table in self.tables:
            for alike in grouped(self._strangers(table), lambda each: each.value).values():
                for value in self._known.around(alike[0]):
                    yield tuple(literal.set_to(value) for literal in alike)

    def unlikely(self) -> Iterator[Patch]:
        for literal in sorted(self.definitions, key=self._known.has):
            value = literal.value
            values = self._known.nearest(literal, self._known.scalars)
            values += [value + 1, value - 1] if literal.is_whole else [-value]
            values += [2 * value, value // 2 if literal.is_whole else value / 2]
            yield from ((literal.set_to(other),) for other in values if other != value)
        for table in self.tables:
            yield from (
                (literal.set_to(-literal.value),) for literal in table[:16] if literal.value
            )

    def adjustable(self) -> list[Literal]:
        """Return the numbers that may be coefficients, first those that the Python lacks."""
        entries = [
            each for t in self.tables for each in (t if len(t) <= 12 else self._strangers(t))
        ]
        every = [*self.definitions, *entries, *self.operands]
        coefficients = [e for e in every if e.value and (not e.is_whole or abs(e.value) > 16)]
        return sorted(coefficients, key=lambda each: (self._known.has(each), each.is_whole))

    def _read(self, source: SourceFile) -> None:
        code = _NOT_NUMBERS.sub(lambda match: c_syntax.blank(match[0]), source.code)
        nodes = c_syntax.outside_functions(source.root)
        bodies = [(n.start_byte, n.end_byte) for n in nodes if n.type == "compound_statement"]
        tables: dict[tuple[int, int], list[Literal]] = {
            m.span(1): [] for m in _TABLE.finditer(code)
        }
        for match in _NUMBER.finditer(code):
            with suppress(ValueError):
                value = c_constants.literal(match[1])[0]
                literal = Literal(source, match.start(1), match[1], value)
                if span := next((s for s in tables if s[0] <= literal.start < s[1]), None):
                    tables[span].append(literal)
                elif any(start <= literal.start < end for start, end in bodies):
                    self.operands.append(literal)
                else:
                    self.definitions.append(literal)
        self.tables += [table for table in tables.values() if len(table) > 1]

    def _strangers(self, table: Sequence[Literal]) -> list[Literal]:
        """Return the entries that the Python lacks, if it has nearly all the others."""
        lacking = [literal for literal in table if not self._known.has_entry(literal)]
        return lacking if len(lacking) <= _MOST_STRANGERS else []

    def _as_an_array(self, table: Sequence[Literal]) -> Iterator[Patch]:
        """Yield the patches that make the table one of the Python's arrays which resemble it."""
        written = np.array([literal.value for literal in table], float)
        is_fixed = all(literal.is_whole for literal in table)
        slack = np.array([literal.slack for literal in table])
        offers = {}
        for array in self._known.arrays:
            for flat in _layouts(array, len(table)):
                for bits in _FRACTION_BITS if is_fixed else (0,):
                    values = np.rint(flat * 2.0**bits) if is_fixed else flat
                    offers[values.tobytes()] = _unlikeness(written, values, slack), values
        ranked = sorted(offers.values(), key=lambda offer: offer[0])
        for unlikeness, values in ranked[:2]:
            if unlikeness == 0 or unlikeness > 0.6:
                return
            # The rest of a table in fixed point may have been cut off, and not rounded.
            for limit in dict.fromkeys((int(is_fixed), 0)):
                off = np.flatnonzero(np.abs(values - written) > slack + limit)
                if off.size:
                    yield tuple(table[n].set_to(values[n]) for n in off.tolist())


def _by_another_convention(literals: Sequence[Literal]) -> Iterator[Patch]:
    for family in _CONVENTIONS:
        for ours, theirs in permutations(family, 2):
            found = [literal for literal in literals if abs(literal.value) in ours]
            if tuple(abs(literal.value) for literal in found) == ours:
                pairs = zip(found, theirs, strict=True)
                yield tuple(each.set_to(math.copysign(new, each.value)) for each, new in pairs)


def _layouts(array: Array, size: int) -> Iterator[Array]:
    """Yield the ways in which C lays out this array as a table of `size` entries."""
    if array.size == size:
        yield from (array.ravel(), array.T.ravel(), array.ravel()[::-1])
    elif array.size == size + 1:  # a filter's denominator, without its leading 1
        yield from (array.ravel()[1:], -array.ravel()[1:])
    if array.shape[-1] == 6 and array.size * 5 == size * 6:  # second-order sections, likewise
        sections = np.delete(array.reshape(-1, 6), 3, axis=1)
        yield from (sections.ravel(), (sections * [1, 1, 1, -1, -1]).ravel())


def _unlikeness(written: Array, values: Array, slack: Array) -> float:
    """Return 0 for equal tables, and about 1 for those that have nothing in common."""
    gaps = np.maximum(np.abs(written - values) - slack, 0)
    sizes = np.maximum(np.abs(written), np.abs(values))
    shares = np.divide(gaps, sizes, out=np.zeros_like(gaps), where=sizes > 0)
    is_reordered = np.allclose(np.sort(np.abs(written)), np.sort(np.abs(values)), rtol=1e-4)
    return float(np.minimum(shares, 1).mean()) * (0.1 if is_reordered else 1)
