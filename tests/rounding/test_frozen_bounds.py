"""Bounds are frozen data: what keeps them, what changes them, and what that takes."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from golden_guard.model import measured
from golden_guard.reference import rounding
from golden_guard.reference.rounding import RoundingMeter
from golden_guard.vectors import spelling
from tests.helpers.project import codes
from tests.helpers.twins import write_scalar, write_twice

NOISY = "(x + 1000.1 - 1000.1) * 2"  # It gives the same values, and rounds far more in float32.


@pytest.fixture
def auto(doubler):
    doubler.configure("shape: [4]}", "shape: [4], as: float64}")
    doubler.configure("tolerance: {abs: 0.25}", "names: [a, b, c, d], tolerance: auto")
    doubler.freeze()
    return doubler


def bounds(project):
    return {name: scene.get("bounds") for name, scene in project.scenes().items()}


@pytest.mark.parametrize(("error", "found"), [("1.9e-5f", []), ("2.1e-5f", ["values-differ"])])
def test_a_value_fails_just_past_its_own_bound(auto, error, found):
    assert bounds(auto)["small"] == {"y": [2e-5, 5e-5, 7e-5, 1e-4]}
    write_twice(auto, f"y[0] += {error};")
    assert codes(auto.result("test")) == found


def test_neither_check_nor_an_edit_that_moves_no_value_measures_anything(auto):
    before = bounds(auto)
    auto.edit("twin.py", "2 * x", NOISY)
    with mock.patch.object(RoundingMeter, "measure", side_effect=AssertionError):
        assert "No value moved" in auto.run("check").out
        auto.ok("update")
        auto.ok("check")
    assert bounds(auto) == before


def test_wider_bounds_take_a_reason_and_the_reviewer_sees_them(auto):
    auto.commit()
    auto.ok("update", "--remeasure")
    assert auto.git("status", "--porcelain") == ""
    auto.edit("twin.py", "2 * x", NOISY)
    auto.fails("reason-needed", "update", "--remeasure")
    auto.ok("update", "--remeasure", "--reason", "it rounds more")
    shown = auto.ok("diff", "--base", "HEAD").out
    assert "y: the C has more room for " in shown
    assert " times as much" in shown
    auto.edit("twin.py", NOISY, "2 * x")
    auto.ok("update", "--remeasure")


def test_a_value_that_holds_keeps_its_bound_beside_one_that_moves(auto):
    auto.edit("twin.py", "2 * x", "2 * x * [1, 1, 1, 100]")
    assert "more room" not in auto.ok("update", "--reason", "a gain").out
    assert bounds(auto)["small"] == {"y": [2e-5, 5e-5, 7e-5, 1e-2]}


@pytest.mark.parametrize(
    ("tolerance", "is_weaker"),
    [
        ("{rel: 1e-6}", False),
        ("{rel: 1e-4}", True),
        ("{auto: true, abs: 1e-6}", False),
        ("{auto: true, abs: 1e-4}", True),
        ("{auto: true, per_name: {a: exact}}", False),
        ("{per_name: {a: {abs: 1}, '*': auto}}", True),
    ],
)
def test_a_written_tolerance_is_compared_with_auto_value_by_value(auto, tolerance, is_weaker):
    auto.configure("tolerance: auto", f"tolerance: {tolerance}")
    assert auto.run("update").codes == (["reason-needed"] if is_weaker else [])
    auto.ok("update", "--reason", "by hand")
    auto.configure(f"tolerance: {tolerance}", "tolerance: auto")
    was_tighter = tolerance in ("{rel: 1e-6}", "{auto: true, per_name: {a: exact}}")
    assert auto.run("update").codes == (["reason-needed"] if was_tighter else [])


def test_a_name_and_a_scene_may_each_have_a_written_tolerance(auto):
    auto.configure("tolerance: auto", "tolerance: {auto: true, per_name: {a: {abs: 1}}}")
    auto.append("scenes.yaml", "  tolerance: {abs: 5}\n  because: it is loud")
    auto.ok("update", "--reason", "by hand")
    assert bounds(auto)["large"] is None
    write_twice(auto, "y[0] += 0.5f; y[1] += x[1] > 100;")
    auto.ok("test")
    write_twice(auto, "y[1] += 0.5f;")
    assert auto.result("test")["failed_scenes"] == ["small"]


@pytest.mark.parametrize(
    "written",
    ["tolerance: {auto: true, snr_db: 60}", "tolerance: Auto", "tolerance: auto, drift: auto"],
)
def test_what_auto_does_not_go_with_is_refused(auto, written):
    auto.configure("tolerance: auto", written)
    assert auto.run("update").code == 2


def test_update_says_when_it_had_to_take_a_shortcut(auto, monkeypatch):
    assert "warning" not in auto.ok("update", "--remeasure").out
    monkeypatch.setattr(rounding, "SECONDS_FOR_ONE_SCENE", 0)
    out = auto.ok("update", "--remeasure", "--reason", "slow").out
    assert "bounds of 2 scenes come from noise on its inputs and outputs alone" in out


@given(hnp.arrays(float, st.integers(0, 600), elements=st.floats(0, allow_nan=False), unique=True))
def test_bounds_only_round_up_and_survive_their_spelling(raw):
    leveled = measured.leveled(raw)
    assert np.all(leveled >= raw)
    assert np.array_equal(leveled == 0, raw == 0)
    assert np.array_equal(measured.leveled(leveled), leveled)
    assert np.array_equal(spelling.read_bounds(spelling.spell_bounds(leveled), raw.shape), leveled)


@pytest.mark.parametrize("count", [measured.MOST_LEVELS, measured.MOST_LEVELS + 1])
def test_a_byte_can_stand_for_each_bound(count):
    raw = np.array([0, *(float(f"1e{power}") for power in range(1 - count, 0))])
    assert np.array_equal(measured.leveled(raw), raw) == (count == measured.MOST_LEVELS)
    assert np.unique(measured.leveled(raw)).size == measured.MOST_LEVELS


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 2000)), min_size=1, max_size=4))
def test_a_packed_array_is_read_back_whether_or_not_it_repeats(runs):
    values = np.concatenate([np.full(times, value, np.int16) for value, times in runs])
    spelt = spelling.spell_array(values, most_plain=0, in_blocks=True)
    assert np.array_equal(spelling.read_array(spelt, "int16", values.shape), values)
    assert values.size < 4000 or "blocks" in spelt


@pytest.mark.parametrize("how", ["another input", "a rewrite"])
def test_no_old_value_outlives_the_wide_bound_that_let_it_stay(project, how):
    options = {"x": "float32, as: float64", "y": "float32, tolerance: auto"}
    python = "(x + 30000.1) - 30000.1"
    write_scalar(project, "float f(float x) { return x * 1; }", python, [0.5], **options)
    if how == "a rewrite":
        project.edit("twin.py", python, "x * 1.0001")
    else:
        project.edit("twin.py", python, "x")
        project.edit("scenes.yaml", "0.5", "0.50005")
    project.ok("update", "--reason", "meant", *["--remeasure"] * (how == "a rewrite"))
    assert project.scenes()["s0"]["expected"]["y"] == pytest.approx(0.50005, abs=1e-7)
