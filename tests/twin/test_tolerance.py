from math import inf, nan, nextafter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from golden_guard.twin.tolerance import Tolerance, gap


def accepts(tolerance, got, expected):
    return bool(tolerance.accepts(np.array(got), np.array(expected)))


@pytest.mark.parametrize(("got", "ok"), [(0.25, True), (nextafter(0.25, 1), False), (nan, False)])
def test_absolute_tolerance_ends_at_its_edge(got, ok):
    assert accepts(Tolerance(abs=0.25), got, 0.0) == ok


@pytest.mark.parametrize(("got", "ok"), [(-10.0, True), (nextafter(-10, -11), False)])
def test_relative_tolerance_is_a_share_of_the_expected_value(got, ok):
    assert accepts(Tolerance(rel=0.25), got, -8.0) == ok


def test_two_bounds_are_not_added():
    assert accepts(Tolerance(abs=1, rel=0.25), 10.0, 8.0)
    assert not accepts(Tolerance(abs=1, rel=0.25), 10.5, 8.0)


@pytest.mark.parametrize("got", [nan, inf, -inf, 1.0])
@pytest.mark.parametrize("expected", [nan, inf, -inf])
def test_nan_and_infinity_match_only_themselves(got, expected):
    assert accepts(Tolerance(1e308, 1e308), got, expected) == (str(got) == str(expected))


@given(st.sampled_from(["int8", "uint8", "int32", "int64", "uint64"]), st.data())
def test_the_gap_between_integers_never_overflows(dtype, data):
    values = st.integers(np.iinfo(dtype).min, np.iinfo(dtype).max)
    a, b = data.draw(values), data.draw(values)
    assert gap(np.array(a, dtype), np.array(b, dtype)) == float(abs(a - b))
