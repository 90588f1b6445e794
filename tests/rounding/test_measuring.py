"""What the measurement allows each kind of value, and how it copes with references of all kinds."""

import math
import textwrap
from contextlib import contextmanager

import numpy as np
import pytest

from golden_guard.config.layout import Layout
from golden_guard.reference import rounding
from golden_guard.reference.rounding import Method, RoundingMeter
from golden_guard.twin import open_twin

UNEVEN = np.sin(np.arange(100.0)) + 0.3


@pytest.fixture
def measure(project):
    """Measure `f(x)`, whose body is given, on one input."""

    @contextmanager
    def meter(body, count, outputs, dtype, above, x):
        project.write("twin.py", f"import numpy as np\n{textwrap.dedent(above)}\ndef f(x):\n")
        project.append("twin.py", textwrap.indent(textwrap.dedent(body), "    "))
        project.write("twin.h", "")
        project.write(
            "golden-guard.yaml",
            f"""
            reference: twin.py:f
            inputs: {{x: {{dtype: {x}, shape: [{count}], as: float64}}}}
            outputs: {{y: {{dtype: {dtype}, shape: [{outputs}], tolerance: auto}}}}
            c: {{headers: [twin.h], call: ;}}
            scenes: [builtin:edges]
            """,
        )
        layout = Layout.read(project / "golden-guard.yaml")
        with open_twin(layout) as twin, twin.session.interpreter.another() as measuring:
            yield RoundingMeter(twin.reference, measuring)

    def run(body, values, dtype="float32", above="", x="float32", **options):
        with meter(body, len(values), len(values), dtype, above, x) as opened:
            return opened.measure({"x": np.array(values, x)}, {}, **options)

    return run


def test_a_float_gets_the_floor_and_a_zero_nothing(measure):
    assert measure("return 2 * x", [0, 0.5, 50]).bounds["y"].tolist() == [0, 1e-5, 1e-3]


@pytest.mark.parametrize(("limit", "is_cut_short"), [(0, True), (1, False)])
def test_the_draws_end_once_their_moves_suffice(measure, limit, is_cut_short):
    found = measure("return x / 3", [1], suffices=lambda moves: moves.furthest()["y"] > limit)
    assert (found.is_cut_short, 0 < found.moves["y"] < 1) == (is_cut_short, True)


def test_what_cancels_gets_the_rounding_of_its_operands(measure):
    near, far = measure("return x * 0.1 - 100.1", [1001.01, 2]).bounds["y"]
    assert 1e-5 < near < 1e-3  # The value itself is 1e-3.
    assert far == 1e-3


@pytest.mark.takes_turns("seconds")
@pytest.mark.parametrize(
    ("times", "is_exact"),
    [
        ([1, 21, 39, 61], True),
        ([1, 39, 21, 61], False),
        ([1, 21, 39], False),
        ([1, 21, 39, 10**9], False),
    ],
)
@pytest.mark.parametrize("seconds", ["x / 1000", "1e-3 * x", "np.array([t / 1000 for t in x])"])
def test_late_times_stay_exact_in_another_unit(measure, seconds, times, is_exact):
    body = f"s = {seconds}\nreturn np.diff(s, prepend=s[0])"
    bounds = measure(body, [3 * 10**9 + t for t in times], x="uint32").bounds["y"]
    assert (bounds[1] < 1e-6) == is_exact


def test_an_integer_may_be_off_only_near_a_half_and_an_exact_tie_is_strict(measure):
    found = measure(
        "return np.clip(np.round(x / 0.05), -9, 9).astype(int)", [0.125, 0.175, 0.17], "int8"
    )
    assert found.bounds["y"].tolist() == [0, 1, 0]


def test_a_half_that_the_reference_leaves_unrounded_may_go_either_way(measure):
    assert measure("return x / 2", [5, 5.5, 6], "int8").bounds["y"].tolist() == [1, 0, 0]


def test_integer_arithmetic_is_exact_and_known_to_be(measure):
    found = measure("return x.astype(int) * 40503 >> 3", [30000, -7], "int32", x="int16")
    assert (found.bounds["y"].tolist(), found.computes_floats) == ([0, 0], False)


def test_a_threshold_is_strict_unless_float32_cannot_hold_it(measure):
    found = measure("return x > np.array([0.5, 0.3, 0.3])", [0.5, 0.3, 0.31], "int8")
    assert found.bounds["y"].tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("deviations", "bound"),
    [("d / s if s > 1e-6 else 0 * x", 0), ("d / (s + 1e-12)", math.inf)],
)
def test_a_guard_is_the_cs_to_honour_and_noise_over_noise_is_hopeless(measure, deviations, bound):
    body = f"d = x - x.mean()\ns = np.sqrt((d * d).mean())\nreturn {deviations}"
    assert set(measure(body, [9.81] * 100).bounds["y"]) == {bound}


@pytest.mark.parametrize(
    ("statistic", "values"),
    [
        ("v.std()", np.full(100, 9.81)),
        ("pd.Series(v).sem()", np.full(100, 9.81)),
        ("pd.Series(v).skew()", UNEVEN + 1000),
    ],
)
def test_centring_first_takes_no_room_from_a_statistic_and_a_shift_adds_none(
    measure, statistic, values
):
    calls = f"[{statistic} for v in (x, x - x.mean(), x - x.mean() + 0.5)]"
    above = "import pandas as pd" if "pd." in statistic else ""
    bounds = measure(f"return np.resize({calls}, 100)", values, above=above).bounds["y"]
    plain, centred, shifted = bounds[:3]
    assert plain / 4 <= centred <= 4 * plain
    assert shifted < plain / 4


def test_a_standard_error_has_the_room_of_a_deviation_over_the_root_of_the_count(measure):
    body = "return np.resize([x.std(ddof=1) / 10, pd.Series(x).sem()], 100)"
    by_hand, called = measure(body, [9.81] * 100, above="import pandas as pd").bounds["y"][:2]
    assert by_hand / 2 <= called <= 2 * by_hand


def test_each_form_of_a_covariance_has_the_room_of_a_variance(measure):
    body = """
        s, pair = pd.Series(x), np.c_[x, x]
        by_columns = np.cov(pair, rowvar=False)[0, 1], pd.DataFrame(pair).cov().iloc[0, 1]
        s.rolling(3).cov(s), s.cov(s[1:])
        return np.resize([x.var(), np.cov(x), np.cov([x, x])[0, 1], s.cov(s), *by_columns], 100)
        """
    found = measure(body, [9.81] * 100, above="import pandas as pd")
    ratios = found.bounds["y"][1:6] / found.bounds["y"][0]
    assert (found.method, ratios.min() > 1 / 8, ratios.max() < 8) == (Method.IN_FULL, True, True)


def test_a_decision_that_no_input_changes_stays_as_it_is(measure):
    edges = "ROW = np.floor(np.arange(8) * 0.29 * 100).astype(int) % 2"
    found = measure("return x * ROW * (np.arange(8) * 0.1 <= 0.3)", [1] * 8, above=edges)
    assert found.bounds["y"].max() == 1e-5


def test_a_table_that_is_made_at_import_has_noise_too(measure):
    found = measure("return x * TABLE", [1, 1], above="TABLE = 1 - np.cos(np.array([0.01, 2]))")
    assert (found.bounds["y"] / (1 - np.cos([0.01, 2])) > 1e-3).tolist() == [True, False]


def test_a_long_sum_of_equal_terms_has_more_room_than_one_of_uneven_terms(measure):
    equal, uneven = (
        measure("return 0 * x + x.sum() / x.sum().round()", values).bounds["y"][0]
        for values in (np.full(20000, 0.1), np.abs(np.sin(np.arange(20000.0))))
    )
    assert equal > 3 * uneven


@pytest.mark.parametrize(
    ("dtype", "least", "most"), [("float64", 1e-8, 1e-7), ("float32", 1e-5, 2e-5)]
)
def test_a_twin_of_doubles_is_held_to_more_digits(measure, dtype, least, most):
    assert least <= measure("return x / 3", [3.1], dtype, x="float64").bounds["y"][0] <= most


def test_wide_times_are_subtracted_with_no_error(measure):
    times = [1.7e9, 1.7e9 + 0.011, 1.7e9 + 0.02]
    assert measure("return x - x[0]", times, x="float64").bounds["y"].max() < 1e-6


def test_python_of_all_kinds_runs_when_it_is_rewritten(measure):
    above = """
        import dataclasses, functools, math
        @dataclasses.dataclass
        class Base:
            gain: float = 1 / 3
            def apply(self, v): return v * self.gain
        class Smoother(Base):
            __last = 0.0
            def apply(self, v):
                self.__last += 0.1 * (super().apply(v) - self.__last)
                self.gain *= 1.0
                return self.__last
        """
    body = """
        smoother, y, seen = Smoother(), np.zeros(len(x)), []
        for i, v in enumerate(x):
            y[i] += smoother.apply(v) if -9 < v <= 9 else math.nan
            seen += [f"{v * 2:.1f}"]
        y[1:] -= functools.partial(np.mean, axis=0)(x)
        np.multiply(y, 0.7, out=y)
        return y + sum(map(math.sqrt, (v * v for v in x))) * 0
        """
    found = measure(body, UNEVEN, above=above)
    assert (found.method, 0 < found.bounds["y"].max() < 1e-4) == (Method.IN_FULL, True)


def test_pandas_keeps_its_labels_and_gets_noise(measure):
    body = "s = pd.Series(x)\nreturn (s - s.rolling(5, min_periods=1).mean()) / s.std()"
    found = measure(body, UNEVEN + 1000, above="import pandas as pd")
    assert (found.method, np.median(found.bounds["y"]) > 1e-3) == (Method.IN_FULL, True)


@pytest.mark.parametrize(("seconds", "method"), [(100, Method.IN_FULL), (1e-4, Method.FEW_DRAWS)])
def test_a_slow_reference_gets_fewer_draws(measure, seconds, method):
    assert measure("return [v * 0.1 for v in x]", UNEVEN, seconds=seconds).method is method


def test_one_that_is_too_slow_for_any_gets_noise_from_outside(measure, monkeypatch):
    monkeypatch.setattr(rounding, "SECONDS_FOR_ONE_SCENE", 1e-6)
    found = measure("return [v - x[0] for v in x]", UNEVEN + 1000, seconds=1e-6)
    assert (found.method, found.bounds["y"][1:].min() > 1e-4) == (Method.FROM_OUTSIDE, True)


def test_so_does_one_that_refuses_all_noise_or_never_converges_with_it(measure):
    body = "r = 1.0\nwhile abs(r * r - x[0]) > 1e-14:\n    r = (r + x[0] / r) / 2\nreturn x * r"
    assert measure(body, [2, 3]).method is Method.FROM_OUTSIDE


def test_a_length_that_rounding_decides_is_noticed(project):
    project.write("twin.py", "def f(x): return x[x > x.mean()]\n")
    project.write("twin.h", "")
    project.write(
        "golden-guard.yaml",
        """
        reference: twin.py:f
        inputs: {x: {dtype: float32, shape: [50], as: float64}}
        outputs: {y: {dtype: float32, shape: [k], tolerance: auto}}
        c: {headers: [twin.h], call: k = 0;}
        scenes: [builtin:edges]
        """,
    )
    assert "changes the length of an output in scenes edges/constant, " in project.ok("update").out


def test_rescaled_times_keep_the_error_of_the_pythons_own_float64(measure):
    times = [17 * 10**14 + t for t in (1, 1003, 1999, 3001)]
    bounds = measure("s = x * 1e-6\nreturn np.diff(s, prepend=s[0])", times, x="int64").bounds["y"]
    assert np.spacing(1.7e9) < bounds[1] < 1e-5


@pytest.mark.parametrize(("swing", "is_strict"), [(32, True), (34, False)])
def test_a_mean_of_terms_that_cancel_may_be_a_running_one(measure, swing, is_strict):
    values = [2 + swing, 2 - swing] * 2
    bounds = measure("return np.floor(x.mean()) + 0 * x", values, "int16").bounds["y"]
    assert (bounds[0] == 0) == is_strict
