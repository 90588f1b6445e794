"""Where each theory ends, and that chance gets none. A Python function stands in for the C."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from golden_guard.model.dtypes import DTYPES
from golden_guard.model.interface import Input, Interface, Output
from golden_guard.model.tolerance import Tolerance
from golden_guard.results.result import Result, Run, SceneOutcome
from golden_guard.support.findings import Diagnosis, Finding, Kind, Pattern
from golden_guard.vectors import envelope
from golden_guard.vectors.json_format import decode
from golden_guard.vectors.model import FrozenScene, Vectors
from golden_guard.verdict.diagnosis import builds, theories
from golden_guard.verdict.diagnosis.evidence import Sample
from tests.helpers.mistakes import write_twin
from tests.helpers.project import ROOT

GAP = -32768


def twin(*expected, dtype="float32", inputs=None, constants=None, tolerance=None):
    """A scene for each array. `inputs` has each scene's input, or its first reading."""
    outputs = [np.array(values, dtype) for values in expected]
    default = Tolerance(rel=1e-5) if dtype.startswith("f") else Tolerance()
    output = Output("y", dtype, outputs[0].shape, tolerance or default)
    interface = Interface((), (Input("x", "int16", (4,), missing=GAP),), (output,))
    firsts = [x if isinstance(x, list) else [x, -1, 2, 3] for x in inputs or [1] * len(outputs)]
    frozen_scenes = (
        FrozenScene(f"s{n}", "it", {}, {"x": np.array(x, "int16")}, {"y": y})
        for n, (x, y) in enumerate(zip(firsts, outputs, strict=True))
    )
    return Vectors("0" * 12, constants or {}, interface, tuple(frozen_scenes))


def noise(count, shape, dtype="float32"):
    return np.random.default_rng(0).uniform(100, 9000, (count, *shape)).astype(dtype)


def diagnosis(vectors, c):
    """`c` takes a copy of Python's values and the scene's number."""
    (output,) = vectors.interface.outputs
    findings, compared = [], {}
    for number, scene in enumerate(vectors.scenes):
        expected = scene.expected[output.name]
        with np.errstate(all="ignore"):
            got = np.asarray(c(expected.copy(), number)).astype(output.dtype)
        wrong = ~output.tolerance.accepts(got, expected)
        compared[scene.name] = {output.name: Sample(scene, got, expected, wrong)}
        if wrong.any():
            findings.append(Finding(Kind.MISMATCH, "wrong.", scene=scene.name))
    found = theories.explained(findings, compared, vectors)
    return list(dict.fromkeys(part for finding in found for part in finding.diagnosis))


def patterns(vectors, c):
    return [part.pattern.value for part in diagnosis(vectors, c)]


def scattered(worst):
    return np.linspace(-worst, worst, 20)


def garbled(values, where=...):
    values[where] *= np.random.default_rng(int(values.sum())).uniform(2, 3, values[where].shape)
    return values


@pytest.mark.parametrize(
    ("ratio", "values", "found"), [(1.7, 2, False), (1.7, 3, True), (4, 1, False), (4, 2, True)]
)
def test_a_ratio_needs_three_different_values_and_a_known_one_two(ratio, values, found):
    vectors = twin(*noise(values, ()), *noise(1, ()))
    assert patterns(vectors, lambda y, _: ratio * y) == (["ratio"] if found else [])


def test_a_scene_that_passes_refutes_a_ratio_unless_it_is_all_zeros():
    def doubles_but_the_first(y, n):
        return y * (2 if n else 1)

    assert patterns(twin(*noise(4, (5,))), doubles_but_the_first) == []
    assert patterns(twin(np.zeros(5), *noise(3, (5,))), doubles_but_the_first) == ["ratio"]


@pytest.mark.parametrize(("stray", "found"), [(1.000005, True), (1.00003, False)])
def test_one_value_that_is_off_a_ratio_by_more_than_the_tolerance_refutes_it(stray, found):
    ratios = np.array([1.7] * 18 + [1.7 * stray, 1.7])
    assert patterns(twin(*noise(3, (20,))), lambda y, _: y * ratios) == (["ratio"] if found else [])


@pytest.mark.parametrize(("stray", "found"), [(1, True), (1.5, False)])
def test_of_very_many_values_every_one_must_still_fit(stray, found):
    def c(y, n):
        y[77] *= stray if n == 1 else 1
        return 1.7 * y

    assert patterns(twin(*noise(3, (20_000,))), c) == (["ratio"] if found else [])


def test_one_value_that_passes_refutes_a_ratio_that_hundreds_of_others_fit():
    def c(y, n):
        return np.where((np.arange(200) == 77) & (n == 1), y, 1.7 * y)

    assert patterns(twin(*noise(3, (200,))), c) == []


def test_what_the_scenes_cannot_tell_apart_gets_no_hint():
    mirrored = [[-3, 3], [-5, 5], [-8, 8]]
    assert patterns(twin(*mirrored), lambda y, _: -y) == []
    assert patterns(twin(*mirrored, [1, 2]), lambda y, _: -y) == ["ratio"]
    assert patterns(twin(*mirrored, [1, 2]), lambda y, _: y[::-1]) == ["swapped"]


@pytest.mark.parametrize(
    ("ratio", "said"),
    [
        (math.sqrt(25 / 24), "that is sqrt(n/(n-1)) for n = 25, sample"),
        (math.sqrt(399 / 400), "that is sqrt((n-1)/n) for n = 400, sample"),
        (math.sqrt(300 / 299), "value of y. This fits"),
        (1 / 400, "that is 1/n for n = 400, a sum against a mean"),
        (-8, "that is a sign flip and 2^3"),
        (math.log(2), "log2 against ln"),
        (
            3.3 / 1.2,
            "value of y. This fits",
        ),  # 11/4 is too plain a fraction to blame on two constants
        (3.3 / 1.0237, "that is SUPPLY/BANDGAP"),
        (1.01, "C is 1.01 times Python on every value of y. This fits"),
        (2.001, "C is 2.001 times Python on every value of y. This fits"),
    ],
)
def test_a_ratio_is_named_only_for_what_it_is(ratio, said):
    constants = {"FRAME": 400, "SUPPLY": 3.3, "CORE": 1.2, "BANDGAP": 1.0237, "NAME": "x"}
    (found,) = diagnosis(twin(*noise(3, (8,)), constants=constants), lambda y, _: y * ratio)
    assert said in found.text


@pytest.mark.parametrize(("ratios", "found"), [(3, True), (4, False)])
def test_up_to_three_groups_of_columns_may_each_have_a_ratio(ratios, found):
    gains = np.resize([1.7, 2.9, 0.3, 5.1][:ratios], 8)
    assert patterns(twin(*noise(4, (8,))), lambda y, _: y * gains) == (["ratio"] if found else [])


@pytest.mark.parametrize(("step", "found"), [(7, True), (20, True), (21, False)])
def test_a_shift_is_found_up_to_half_the_length(step, found):
    def delayed(y, _):
        return np.concatenate([np.zeros(step), y[:-step]])

    texts = [part.text for part in diagnosis(twin(*noise(3, (40,))), delayed)]
    assert [f"shifted by {step} in y" in text for text in texts] == ([True] if found else [])


@pytest.mark.parametrize(("places", "found"), [(64, True), (66, False)])
def test_up_to_64_places_may_be_swapped(places, found):
    order = [n ^ 1 if n < places else n for n in range(70)]
    assert patterns(twin(*noise(2, (70,))), lambda y, _: y[order]) == (["swapped"] if found else [])


@pytest.mark.parametrize(("excess", "found"), [(3.9, True), (4.1, False)])
def test_just_past_the_tolerance_ends_at_four_times(excess, found):
    errors = scattered(excess * 1e-5)
    assert patterns(twin(*noise(3, (20,))), lambda y, _: y * (1 + errors)) == (
        ["rounding"] if found else []
    )


@pytest.mark.parametrize(("error", "found"), [(0.9e-3, True), (1.1e-3, False)])
def test_a_large_error_is_no_rounding_however_loose_the_tolerance(error, found):
    vectors = twin(*noise(1, (20,)), tolerance=Tolerance(rel=5e-4))
    errors = scattered(error)
    assert patterns(vectors, lambda y, _: y * (1 + errors)) == (["rounding"] if found else [])


@pytest.mark.parametrize(("error", "found"), [(3.9e-6, True), (4.1e-6, False)])
def test_an_error_of_float32s_size_is_rounding_however_tight_the_tolerance(error, found):
    vectors = twin(*noise(1, (20,)), dtype="float64", tolerance=Tolerance(rel=1e-12))
    errors = scattered(error)
    assert patterns(vectors, lambda y, _: y * (1 + errors)) == (["rounding"] if found else [])


def test_a_small_feature_is_not_measured_against_a_large_one():
    vectors = twin(*noise(4, (4,)) * [1e6, 1e-5, 1e-5, 1e-5])
    assert patterns(vectors, lambda y, _: garbled(y, slice(1, 4))) == []


@pytest.mark.parametrize(
    ("peak", "error", "found"),
    [(32, 1, True), (31, 1, False), (1999, 2, False), (4000, 4, True), (9000, 5, False)],
)
def test_an_integer_is_rounded_when_it_is_a_few_steps_off_and_no_label(peak, error, found):
    vectors = twin(np.linspace(0, peak, 32), dtype="int16")
    errors = np.resize([0, error, 0, -1, 0], 32)
    assert patterns(vectors, lambda y, _: y + errors) == (["rounding"] if found else [])


@pytest.mark.parametrize(
    ("where", "failing", "found"),
    [(slice(10), 2, True), (slice(11), 2, False), (slice(10), 1, False), (slice(5, 10), 2, False)],
)
def test_an_end_is_up_to_a_quarter_from_the_edge_in_two_scenes(where, failing, found):
    def c(y, n):
        return garbled(y, where) if n < failing else y

    assert patterns(twin(*noise(3, (40,))), c) == (["ends"] if found else [])


@pytest.mark.parametrize(
    ("inputs", "failing", "found"),
    [
        ([GAP, GAP, 1, 1], 2, ["missing"]),
        ([GAP, GAP, 1], 2, []),
        ([GAP, 1, 1, 1], 1, ["missing"]),
        ([GAP, 1, 1], 1, []),
        ([GAP, 1, 1, 1, 1], 2, []),
        ([GAP, GAP, 1, 1, 1], 1, []),
        ([GAP] * 3 + [1] * 15, 2, ["missing"]),
        ([GAP] * 3 + [1] * 14, 2, []),
        ([16384, -16384, 16383, 1], 2, []),
        ([GAP, [GAP] * 4, 1, 1, 1], 1, ["missing"]),
        ([[GAP, 20000, 1, 2]] * 2 + [1, 1], 2, ["missing"]),
    ],
)
def test_a_kind_of_scene_is_blamed_only_where_enough_others_pass(inputs, failing, found):
    vectors = twin(*noise(len(inputs), (4,)), inputs=inputs)
    assert patterns(vectors, lambda y, n: garbled(y) if n < failing else y) == found


def test_a_signal_that_has_settled_passes_in_the_middle_whatever_is_wrong():
    decays = [scale * 0.2 ** np.arange(40) for scale in (1, 3, 7)]
    vectors = twin(*decays, tolerance=Tolerance(abs=1e-4))
    assert patterns(vectors, lambda y, _: y * 1.3 ** np.arange(40) * 0.7) == []


def test_an_offset_in_a_logarithm_is_found_above_its_floor():
    power = 10.0 ** np.random.default_rng(0).uniform(-12, 4, (3, 40))
    vectors = twin(*np.log(power + 1e-9), tolerance=Tolerance(abs=1e-3))
    (found,) = diagnosis(vectors, lambda _, n: np.log(4 * power[n] + 1e-9))
    assert found.text.startswith("C is Python plus 1.38629 on every value of y but the lowest")
    assert found.text.endswith("the rest lie at an edge or a limit.")


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda x: np.clip(x - 14, -128, 127).astype(int) + 128, "C is Python"),
        (lambda x: np.clip(x / 2 - 14, -128, 127), "about 0.5 times as far from -14 as Python"),
        (lambda x: (x - 14).astype(int), "The C wraps where Python saturates"),
        (lambda x: np.clip(x - 14, -127, 127), "only where Python stops at -128:"),
        (lambda x: np.clip(x - 14, -14, 127), "only where C stops at -14:"),
    ],
)
def test_the_mistakes_of_a_quantiser(mistake, said):
    x = np.random.default_rng(0).integers(-90, 91, (3, 60)) * 2.0
    vectors = twin(*np.clip(x - 14, -128, 127), dtype="int8")
    (found,) = diagnosis(vectors, lambda _, n: mistake(x[n]))
    assert said in found.text


def test_a_spectrums_first_and_last_bins_may_go_their_own_way():
    weights = np.array([1, *[2] * 18, 1])
    (found,) = diagnosis(twin(*noise(3, (20,))), lambda y, _: weights * np.sqrt(y))
    assert "2^1 times the square root of Python on y[1] to y[18]" in found.text


def test_two_outer_axes_may_have_changed_places():
    (found,) = diagnosis(twin(*noise(2, (4, 5, 3))), lambda y, _: y.swapaxes(0, 1).reshape(y.shape))
    assert "transposed in its axes 0 and 1" in found.text


@pytest.mark.parametrize(("top", "found"), [(2**53, True), (2**53 + 2, False)])
def test_integers_that_a_float_cannot_hold_get_no_hint(top, found):
    vectors = twin([top, 4000, 6000, 8000], dtype="int64")
    assert patterns(vectors, lambda y, _: 2 * y) == (["ratio"] if found else [])


def test_one_compiler_is_blamed_only_against_a_clean_run_of_the_same_scene():
    finding = Finding(Kind.MISMATCH, "wrong.", twin="t", toolchain="a", scene="s")
    bad = Run("t", "a", "a 1", (SceneOutcome("s", "it", 1, 1),), fuses=True)
    good = Run("t", "b", "b 1", (SceneOutcome("s", "it", 1, 0),))

    def found(other, *findings, **changes):
        findings = (replace(finding, **changes), *findings)
        result = builds.explained(Result("", findings, runs=(bad, other)))
        return [part.pattern.value for part in result.findings[0].diagnosis]

    assert found(good) == ["fma"]
    logic = (Diagnosis(Pattern.REVERSED, "It is."),)
    assert found(good, diagnosis=logic) == ["toolchain", "reversed"]
    assert found(good, kind=Kind.CRASH) == ["toolchain"]
    assert found(good, kind=Kind.CRASH, code="undefined-behaviour") == []
    assert found(replace(good, fuses=True)) == ["toolchain"]
    assert found(replace(good, twin="other")) == []
    assert found(replace(good, scenes=(SceneOutcome("other", "it", 1, 0),))) == []
    assert found(good, replace(finding, toolchain="b", kind=Kind.CRASH)) == []


def test_the_width_of_int_is_named_unless_a_wider_one_fails_or_a_narrow_one_passes():
    bad = Run("t", "a", "a 1", (SceneOutcome("s", "it", 1, 1),), int_bits=16)
    good = Run("t", "b", "b 1", (SceneOutcome("s", "it", 1, 0),))

    def hint(*runs, pattern=Pattern.RATIO):
        finding = Finding(Kind.MISMATCH, "wrong.", twin="t", scene="s")
        finding = replace(finding, diagnosis=(Diagnosis(pattern, "It is."),))
        found = tuple(replace(finding, toolchain=run.toolchain) for run in runs if run.failures)
        return builds.explained(Result("", found, runs=runs)).findings[0].hint

    assert "only 16 bits where it fails" in hint(bad, good)
    assert "It is." not in hint(bad, good)
    assert hint(bad).startswith("It is. An int has only 16 bits on a 1")
    assert hint(bad, pattern=Pattern.SWAPPED) == "It is."
    assert hint(replace(bad, int_bits=32)) == "It is."
    assert hint(bad, replace(bad, toolchain="b", int_bits=None)) == "It is."
    assert "16 bits" not in hint(bad, replace(good, int_bits=16))


@st.composite
def odd_outputs(draw):
    dtype, shape = draw(st.sampled_from(DTYPES)), draw(array_shapes(min_dims=0, min_side=0))
    values = st.lists(arrays(dtype, shape), min_size=3, max_size=3)
    return dtype, draw(values), draw(values)


@settings(max_examples=150)
@given(odd_outputs(), st.sampled_from([None, 2, -1, 0.5, 1e30, 1.0000001]))
def test_no_values_however_odd_turn_a_failure_into_a_fault_of_ours(outputs, factor):
    dtype, expected, got = outputs
    vectors = twin(*expected, dtype=dtype, inputs=[GAP, 20000, 1], constants={"A": 10**400, "B": 0})
    found = diagnosis(vectors, lambda y, n: got[n] if factor is None else y * np.float64(factor))
    assert all(part.text.endswith(".") and "nan" not in part.text.split() for part in found)


def corrupted(how, seed, share):
    """A C whose faults follow no rule. A tenth of its values, at least, are far off."""

    def c(y, number):
        random = np.random.default_rng([seed, number])
        size = max(np.abs(y).max(), 100)
        flipped = y.view(f"u{y.itemsize}") ^ (1 << random.integers(0, 8 * y.itemsize, y.shape))
        spoilt = {
            "added": y + random.normal(0, size / 5, y.shape),
            "scaled": y * random.uniform(0, 2, y.shape),
            "replaced": random.uniform(-size, size, y.shape),
            "flipped": flipped.astype(f"u{y.itemsize}").view(y.dtype),
            "shuffled": random.permutation(y.ravel()).reshape(y.shape),
        }[how]
        return np.where(random.random(y.shape) < share, spoilt, y)

    return c


CORRUPTIONS = st.builds(
    corrupted,
    st.sampled_from(["added", "scaled", "replaced", "flipped", "shuffled"]),
    st.integers(0, 2**32),
    st.sampled_from([0.1, 0.5, 1]),
)


@pytest.mark.parametrize("name", ["imu", "frames", "filter"])
def test_random_corruption_gets_no_hint(project, name):
    if name != "imu":
        write_twin(project, name)
    folder = ROOT / "examples" / "imu" if name == "imu" else project.folder
    vectors = decode(envelope.read(folder / "golden_vectors.json"))

    @settings(max_examples=60)
    @given(CORRUPTIONS)
    def gets_none(c):
        assert diagnosis(vectors, c) == []

    gets_none()
