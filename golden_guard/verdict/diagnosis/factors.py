"""Numbers that are known to come between two implementations, and what each means."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np

from golden_guard.config.contract import Constants
from golden_guard.support.frozen import frozen

_ROUGH, _FINE = 0.05, 1e-4  # how well a ratio must be known, to be named as a factor
_MOST_NAMES = 2  # where more fit, the measurement is too rough to choose
_MOST_CONSTANTS = 200


@frozen
class Factor:
    value: float
    text: str
    inverse: str
    meaning: str
    precision: float = _ROUGH  # the more like it there are, the better a ratio must be known


@frozen
class Law:
    """A factor that depends on a count."""

    of: Callable[[Any], Any]
    solved: Callable[[Any], Any]  # the count that gives a ratio
    text: str
    inverse: str
    meaning: str

    def at(self, n: int, precision: float) -> Factor:
        text, inverse = (f"{formula} for n = {n}" for formula in (self.text, self.inverse))
        return Factor(float(self.of(n)), text, inverse, self.meaning, precision)


def _one_fewer(n: Any) -> Any:
    return np.divide(n, n - 1)


_NORMALISED = "or a transform's normalisation"
_DEVIATION = Law(
    lambda n: np.sqrt(_one_fewer(n)),
    lambda ratio: _one_fewer(ratio**2),
    "sqrt(n/(n-1))",
    "sqrt((n-1)/n)",
    "sample against population deviation",
)
LAWS = (
    _DEVIATION,
    Law(_one_fewer, _one_fewer, "n/(n-1)", "(n-1)/n", "n - 1 against n as a divisor"),
    Law(np.abs, np.abs, "n", "1/n", f"a sum against a mean, {_NORMALISED}"),
    Law(np.sqrt, np.square, "sqrt(n)", "1/sqrt(n)", f"a norm against an RMS, {_NORMALISED}"),
)


def _full_scale(n: int, text: str = "{}/{}", power: int = 1) -> Factor:
    meaning = f"full scale taken as {n - 1} on one side and {n} on the other"
    texts = text.format(n, n - 1), text.format(n - 1, n)
    return Factor((n / (n - 1)) ** power, *texts, meaning, _FINE)


_COMMON = (
    Factor(2, "2^1", "2^-1", "as from a shift, a one-sided spectrum or 20 log for 10 log"),
    *(
        Factor(2**n, f"2^{n}", f"2^-{n}", "as from a shift or a fixed-point scale")
        for n in range(2, 33)
    ),
    *(Factor(10**n, f"10^{n}", f"10^-{n}", "another unit") for n in range(1, 10)),
    *(_full_scale(2**bits) for bits in (7, 8, 10, 11, 12, 15, 16)),
    _full_scale(2**15, "({}/{})^2", 2),
    Factor(math.log(10), "ln(10)", "1/ln(10)", "ln against log10", 0.01),
    Factor(1 / math.log(2), "1/ln(2)", "ln(2)", "log2 against ln", 0.005),
    Factor(math.log2(10), "log2(10)", "log10(2)", "log2 against log10", 0.005),
    Factor(10 / math.log(10), "10/ln(10)", "ln(10)/10", "decibels against ln", 0.005),
    Factor(20 / math.log(10), "20/ln(10)", "ln(10)/20", "decibels against ln", 0.005),
    Factor(180 / math.pi, "180/pi", "pi/180", "degrees against radians", 0.01),
    Factor(2 * math.pi, "2 pi", "1/(2 pi)", "radians against cycles", 0.005),
    Factor(
        math.sqrt(2), "sqrt(2)", "1/sqrt(2)", "a peak against an RMS, or a normalisation", 0.005
    ),
    *(Factor(g, "g", "1/g", "m/s^2 against g", _FINE) for g in (9.80665, 9.81)),
)


def named(
    ratio: float, uncertainty: float, counts: set[int], constants: Constants
) -> tuple[float, str] | None:
    """Return the known number that a positive ratio is, and a phrase about that number.

    `uncertainty` is a fraction of the ratio.
    """
    if uncertainty > abs(math.log(ratio)) / 8:
        return None
    found: dict[str, float] = {}
    for group in (_COMMON, _of_counts(counts), _of_contract(constants)):
        fitting = {
            f"{text}, {factor.meaning}": value
            for factor in group
            if uncertainty <= factor.precision
            for value, text in ((factor.value, factor.text), (1 / factor.value, factor.inverse))
            if abs(value / ratio - 1) <= uncertainty
        }
        if len(fitting) <= _MOST_NAMES:
            found |= fitting
    return (next(iter(found.values())), "; or ".join(found)) if found else None


def constant_like(value: float, uncertainty: float, constants: Constants) -> str | None:
    names = [n for n, c in _numbers(constants) if abs(c - abs(value)) <= uncertainty <= _FINE * c]
    return names[0] if len(names) == 1 and _is_peculiar(abs(value)) else None


def _of_counts(counts: set[int]) -> Iterator[Factor]:
    for n in sorted(count for count in counts if count > 2):
        yield from (law.at(n, min(0.1 / n, 0.005)) for law in LAWS)
    # A frame's length need not be declared anywhere, and no round number looks like this root.
    yield from (_DEVIATION.at(n, 0.005 / n**2) for n in range(3, 71) if n not in counts)


def _of_contract(constants: Constants) -> Iterator[Factor]:
    numbers = _numbers(constants)[:_MOST_CONSTANTS]
    # Among many pairs one fits by chance, unless the ratio is known very well.
    precision = min(_FINE, 0.01 / max(len(numbers), 1) ** 2)
    pairs = [
        Factor(a / b, f"{x}/{y}", f"{y}/{x}", "one constant used for the other", precision)
        for (x, a), (y, b) in combinations(numbers, 2)
    ]
    single = [Factor(a, x, f"1/{x}", "a scale on one side only", _FINE) for x, a in numbers]
    return (factor for factor in (*single, *pairs) if _is_peculiar(factor.value))


def _numbers(constants: Constants) -> list[tuple[str, float]]:
    numbers = ((name, abs(c)) for name, c in constants.items() if type(c) in (int, float))
    return [(name, float(c)) for name, c in numbers if 1e-30 < c < 1e30 and c != 1]


def _is_peculiar(value: float) -> bool:
    """Any contract has two constants whose ratio is 2, 1.5 or 100."""
    larger = max(value, 1 / value)
    simple = Fraction(larger).limit_denominator(10)
    is_simple = simple.numerator <= 50 and math.isclose(simple, larger)
    return not (is_simple or math.isclose(larger, 10 ** round(math.log10(larger))))
