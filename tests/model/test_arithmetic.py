"""Whole-number arithmetic on sizes."""

import itertools

import pytest

from golden_guard.model import arithmetic
from golden_guard.model.dtypes import InvalidValueError

SIZES, CONSTANTS = frozenset({"n", "m"}), {"HOP": 160, "BACK": -3, "GAIN": 0.5, "ON": True}


@pytest.mark.parametrize(
    ("text", "axis"),
    [
        (" ( n-400 )//HOP+1 # frames", "(n - 400) // 160 + 1"),
        ("n - BACK", "n - -3"),
        ("-(-n // 4)", "-(-n // 4)"),
        ("(n)", "n"),
        ("HOP // 2 + 1", 81),
    ],
)
def test_a_formula_has_one_spelling_and_no_constants(text, axis):
    assert arithmetic.resolved(text, SIZES, CONSTANTS) == axis


@pytest.mark.parametrize(
    "text",
    ["n / 2", "n ** 2", "n % 2", "n * 1.5", "n * GAIN", "n + ON", "abs(n)", "n -", "n +\0", "(n,)"],
)
def test_anything_else_is_refused(text):
    with pytest.raises(InvalidValueError):
        arithmetic.resolved(text, SIZES, CONSTANTS)


@pytest.mark.parametrize(("n", "frames"), [(0, 0), (399, 0), (400, 1), (559, 1), (560, 2)])
def test_division_rounds_down_and_a_negative_length_is_0(n, frames):
    assert arithmetic.value_of("(n - 400) // 160 + 1", {"n": n}) == frames


def test_a_division_by_0_is_a_length_of_0():
    assert [arithmetic.value_of("8 // m + 1", {"m": m}) for m in (0, 1)] == [0, 9]


@pytest.mark.parametrize(
    ("formula", "is_tight"),
    [
        ("n - m + 1", True),
        ("n // m", True),
        ("-(-n // 4) * m", True),
        ("n // (m - 3)", True),
        ("n - n // 4 * 4", False),
    ],
)
def test_the_bound_holds_at_every_size_between(formula, is_tight):
    every = itertools.product(range(4, 21), range(7))
    most = max(arithmetic.value_of(formula, {"n": n, "m": m}) for n, m in every)
    bound = arithmetic.upper_bound(formula, {"n": (4, 20), "m": (0, 6)})
    assert bound == most if is_tight else bound > most
