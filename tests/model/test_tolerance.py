from math import inf, nan, nextafter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from golden_guard.model.distance import gap
from golden_guard.model.tolerance import Tolerance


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


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("expected", [0.0, 1e-40, 1.0, -1.5, 3e38])
def test_ulp_counts_steps_of_the_outputs_own_type(dtype, expected):
    steps = [np.array([expected], dtype)]
    for _ in range(4):
        steps.append(np.nextafter(steps[-1], np.copysign(inf, steps[0]).astype(dtype)))
    assert [bool(Tolerance(ulp=3).accepts(got, steps[0])) for got in steps[3:]] == [True, False]


def test_the_largest_float_has_a_step_too():
    top = np.array([np.finfo("float32").max])
    assert Tolerance(ulp=1).accepts(np.nextafter(top, np.float32(0)), top)


@pytest.mark.parametrize("size", [2.0**-1000, 1.0, 2.0**1000])
@pytest.mark.parametrize(("error", "ok"), [(1.25, True), (nextafter(1.25, 2), False)])
def test_rms_is_a_share_of_the_whole_outputs_finite_values_at_any_scale(size, error, ok):
    expected = size * np.array([0, 0, 0, 10, inf])
    got = expected + size * np.array([error, 0, 0, 0, 0])
    assert Tolerance(rms=0.25).accepts(got, expected).all() == ok


@pytest.mark.parametrize(("error", "ok"), [(0.0999, True), (0.1001, False)])
def test_snr_is_a_further_demand_on_values_that_each_pass(error, ok):
    expected = np.ones(100)
    rule = Tolerance(abs=1, snr_db=20).rule(expected)
    assert rule.accepts(expected + error, expected).all()
    assert rule.passes(expected + error, expected) == ok


@pytest.mark.parametrize(("error", "ok"), [(0.999, True), (1.001, False)])
def test_snr_alone_lets_one_value_have_all_the_noise(error, ok):
    expected = np.ones(100)
    got = expected + error * (np.arange(100) == 7)
    assert Tolerance(snr_db=20).rule(expected).passes(got, expected) == ok


@pytest.mark.parametrize(("absolute", "ok"), [(0, False), (1e-8, True)])
def test_silence_has_no_snr_and_is_left_to_the_other_bounds(absolute, ok):
    silence = np.zeros(4)
    assert Tolerance(absolute, snr_db=20).rule(silence).passes(silence + 1e-9, silence) == ok


def test_the_first_matching_pattern_replaces_the_tolerance():
    named = (("mfcc[0]", Tolerance(abs=4)), ("a?_*", Tolerance()), ("*_std", Tolerance(abs=2)))
    names = ["mfcc[0]", "ax_std", "gx_std", "AX_mean"]
    allowed = Tolerance(abs=1, per_name=named).allowed(np.ones((2, 4)), names)
    assert allowed.tolist() == [[4, 0, 2, 1]] * 2


@pytest.mark.parametrize(
    ("tight", "loose"),
    [
        (Tolerance(ulp=2), Tolerance(ulp=3)),
        (Tolerance(rms=1e-5), Tolerance(rms=1e-4)),
        (Tolerance(snr_db=61), Tolerance(snr_db=60)),
        (Tolerance(abs=1, snr_db=60), Tolerance(abs=1)),
        (Tolerance(), Tolerance(per_name=(("b", Tolerance(abs=1)),))),
        (Tolerance(abs=1, per_name=(("b", Tolerance()),)), Tolerance(abs=1)),
    ],
)
def test_every_way_of_loosening_is_seen_as_one(tight, loose):
    assert loose.looser_than(tight, ["a", "b"])
    assert not tight.looser_than(loose, ["a", "b"])
    assert not tight.looser_than(tight, ["a", "b"])


def test_leaving_only_the_snr_is_looser_than_any_bound_beside_it():
    assert Tolerance(snr_db=60).looser_than(Tolerance(abs=1e-9, snr_db=60))
    assert Tolerance(snr_db=60).looser_than(Tolerance())
