"""Finds how the length of an output's axis follows from the sizes, by running the reference."""

from __future__ import annotations

import keyword
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from golden_guard.model import arithmetic
from golden_guard.model.interface import Lengths

LEAST_CONFIRMATIONS = 3  # at sizes that the formula was not made from
FARTHEST = 4  # times the typical length

Measure = Callable[[Lengths], int | None]  # the axis at these sizes, or None if they are refused
_Along = Callable[[int], int | None]  # the same, for the lengths of one size


class Formula(NamedTuple):
    text: str
    is_empty_if: str = ""  # the condition, in C, under which its subtraction would wrap around

    @property
    def in_c(self) -> str:
        text = self.text.replace("//", "/")
        return f"({self.is_empty_if} ? 0 : {text})" if self.is_empty_if else f"({text})"


def find(measure: Measure, seen: Sequence[tuple[Lengths, int]]) -> Formula | None:
    """Return a formula that holds for all that was seen and at further sizes, if there is one.

    `seen` has the sizes and the axis's length for each run so far, and starts at the typical sizes.
    """
    typical, length = seen[0]
    known = {tuple(sizes.items()): found for sizes, found in seen}
    if any(known[tuple(sizes.items())] != found for sizes, found in seen):
        return None  # the data decides
    changed = (sizes for sizes, found in seen if found != length)
    moved = {name for sizes in changed for name in sizes if sizes[name] != typical[name]}
    names = [name for name in typical if name in moved]
    if not names or any(map(keyword.iskeyword, names)):
        return None
    for formula, edges in _candidates(measure, typical, length, names):
        fits = all(arithmetic.value_of(formula.text, sizes) == found for sizes, found in seen)
        if fits and _is_confirmed(formula, measure, _further(typical, names, edges)):
            return formula
    return None


def _candidates(
    measure: Measure, typical: Lengths, length: int, names: Sequence[str]
) -> Iterator[tuple[Formula, list[int]]]:
    """Yield formulas, each with the lengths on both sides of a step that it predicts."""
    slopes = {}
    for name in names:
        if (doubled := measure({**typical, name: 2 * typical[name]})) is None:
            return
        slopes[name] = Fraction(doubled - length, typical[name])
    if all(slope and slope.denominator == 1 for slope in slopes.values()):
        factors = {name: int(slope) for name, slope in slopes.items()}
        yield _linear(factors, length - sum(factors[name] * typical[name] for name in names)), []
    if len(names) > 1 or slopes[names[0]] <= 0:
        return
    name, start = names[0], typical[names[0]]

    def along(n: int) -> int | None:
        return measure({**typical, name: n})

    first = next_step(along, start, length)
    second = first and next_step(along, *first)
    if first and second:
        hop, rise = second[0] - first[0], second[1] - first[1]
        edge = second[0] + 5 * hop
        yield _stepped(name, *first, hop=hop, rise=rise), [edge - 1, edge]
    else:
        # A reference that takes only multiples of its hop shows the slope, and not the steps.
        slope = slopes[name]
        yield _stepped(name, start, length, hop=slope.denominator, rise=slope.numerator), []


def next_step(along: _Along, start: int, length: int) -> tuple[int, int] | None:
    """Return the first size past `start` at which the axis is longer, and its length there."""
    low, high = start, start + 1
    while (found := along(high)) == length and high < FARTHEST * start:
        low, high = high, 2 * high - start
    if found is None or found <= length:
        return None
    while high - low > 1:
        middle = (low + high) // 2
        if (there := along(middle)) is None or there < length:
            return None
        if there == length:
            low = middle
        else:
            high, found = middle, there
    return high, found


def _further(typical: Lengths, names: Sequence[str], edges: Sequence[int]) -> Iterator[Lengths]:
    for name in names:
        n = typical[name]
        lengths = [n // 4, n // 2, n - 1, n + 7, 3 * n, FARTHEST * n, FARTHEST * n + 3, *edges]
        yield from ({**typical, name: length} for length in dict.fromkeys(lengths) if length)
    if len(names) > 1:
        yield {**typical, **{name: 2 * typical[name] + 1 for name in names}}


def _is_confirmed(formula: Formula, measure: Measure, further: Iterator[Lengths]) -> bool:
    confirmations = 0
    for sizes in further:
        predicted = arithmetic.value_of(formula.text, sizes)
        # Many references pad an input that is too short for one frame, so that is not tried.
        if predicted and (found := measure(sizes)) is not None:
            if found != predicted:
                return False
            confirmations += 1
    return confirmations >= LEAST_CONFIRMATIONS


def _linear(factors: dict[str, int], offset: int) -> Formula:
    """Write a sum of multiples of the sizes, such as `n - 1`, `3 * (n - 1)` or `n - taps + 1`."""
    (name, factor), *others = factors.items()
    if not others and factor > 1 and offset and offset % factor == 0:
        inner = _linear({name: 1}, offset // factor)
        return inner._replace(text=f"{factor} * ({inner.text})")
    terms = [(k, name if abs(k) == 1 else f"{abs(k)} * {name}") for name, k in factors.items()]
    terms = [*sorted(terms, key=lambda term: term[0] < 0), (offset, str(abs(offset)))]
    text = " ".join(f"{'+' if k > 0 else '-'} {term}" for k, term in terms if k).removeprefix("+ ")
    added = " + ".join(term for k, term in terms if k > 0) or "0"
    taken = " + ".join(term for k, term in terms if k < 0)
    return Formula(text, f"{added} < {taken}" if taken else "")


def _stepped(name: str, start: int, length: int, *, hop: int, rise: int) -> Formula:
    """Write the length of an axis that reaches `length` at `start`, and rises once in each hop."""
    if hop == 1:
        return _linear({name: rise}, length - rise * start)
    steps, rest = divmod(length, rise)
    frames = _frames(name, steps * hop - start, hop)
    text = frames.text if rise == 1 else f"{rise} * ({frames.text})"
    return frames._replace(text=f"{text} + {rest}" if rest else text)


def _frames(name: str, offset: int, hop: int) -> Formula:
    """Write `(name + offset) // hop` as people do, with the length of a frame where it has one."""
    if offset == -1:
        return Formula(f"({name} - 1) // {hop}", f"{name} < 1")
    if offset < 0:
        frame = hop - offset
        return Formula(f"({name} - {frame}) // {hop} + 1", f"{name} < {frame}")
    whole, rest = divmod(offset, hop)
    quotient = f"({name} + {rest}) // {hop}" if rest else f"{name} // {hop}"
    return Formula(f"{quotient} + {whole}" if whole else quotient)
