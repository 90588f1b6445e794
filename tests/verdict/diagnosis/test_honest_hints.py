"""A hint has grounds, and the output says what is wrong without saying it fifty times."""

import numpy as np
import pytest

from golden_guard.native import fusing, toolchain
from golden_guard.results.result import Extent, Run
from golden_guard.support.findings import Difference
from golden_guard.views import grouping, table
from golden_guard.views.markdown import failures
from tests.helpers.mistakes import causes
from tests.helpers.tools import ARM, AVR
from tests.helpers.twins import write_scalar
from tests.verdict.diagnosis.test_edges import diagnosis, noise, patterns, twin


def write_vector(project, c, python, outputs, sizes="{typical: 8}", x="float32"):
    project.write("twin.py", f"import numpy as np\ndef f(x): return {python}\n")
    project.write("twin.h", f"static void f(const float *x, int n, float *y, float *z) {{ {c} }}\n")
    project.write(
        "golden-guard.yaml",
        f"""
        reference: twin.py:f
        sizes: {{n: {sizes}}}
        inputs: {{x: {{dtype: {x}, shape: [n]}}}}
        outputs: {outputs}
        c: {{headers: [twin.h], call: "f(x, n, y, {"z" if "z:" in outputs else 0});"}}
        scenes: [builtin:edges]
        """,
    )
    project.ok("update")


def floats(name, count, more=""):
    return f"{name}: {{dtype: float32, shape: [{count}], tolerance: {{rel: 1e-5}}{more}}}"


@pytest.mark.parametrize(("signs", "found"), [([1, -1], ["rounding"]), ([-1, -1], [])])
def test_errors_that_all_lean_one_way_are_no_rounding(signs, found):
    errors = np.resize([1.5e-5 * signs[0], 0, 3.8e-5 * signs[1]], 60).reshape(3, 20)
    assert patterns(twin(*noise(3, (20,))), lambda y, n: y * (1 + errors[n])) == found


@pytest.mark.parametrize(("wrong", "is_said"), [(1, True), (8, False)])
def test_rounding_is_named_only_for_most_of_the_failure(project, wrong, is_said):
    c = f"""for (int i = 0; i < 8; i++) y[i] = x[i] * (1 + ((i + (x[0] > 1)) % 3 - 1) * 2e-5f);
    for (int i = 0; i < 8; i++) z[i] = i < {wrong} ? x[i] + (i + 1) * (1 + x[i] * x[i]) : x[i];"""
    write_vector(project, c, "x, x", f"{{{floats('y', 8)}, {floats('z', 8)}}}")
    assert ("as after rounding" in project.run("test").out) == is_said


@pytest.mark.parametrize(("parity", "word"), [(0, "halves"), (1, "both directions")])
def test_ties_that_go_away_from_zero_are_no_truncation(parity, word):
    values = np.arange(-40, 40)
    errors = np.sign(values) * (values % 8 == parity)
    (found,) = diagnosis(twin(values, dtype="int16"), lambda y, _: y + errors)
    assert word in found.text


@pytest.mark.parametrize(("scale", "amount"), [(1, "2^24"), (0.001, "16777.2")])
def test_a_lost_sign_is_no_saturation(scale, amount):
    values = scale * np.round(noise(2, (20,)) - 4000) * 900
    (found,) = diagnosis(twin(*values), lambda y, _: y + scale * 2.0**24 * (y < 0))
    assert f"the C has {amount} more" in found.text


@pytest.mark.parametrize(("step", "found"), [(2**16, ["wrap"]), (2**15, [])])
def test_errors_that_are_multiples_of_a_width_are_a_wrap(step, found):
    wraps = np.resize([0, 1, 0, 3, 2, 0, 0], 20)
    vectors = twin(*noise(2, (20,), "int32") * 30, dtype="int32")
    assert patterns(vectors, lambda y, _: y - step * wraps) == found


@pytest.mark.parametrize(("loud", "is_said"), [([331, 340, 350], True), ([331, 340], False)])
def test_a_wrap_where_python_saturates_is_named(project, loud, is_said):
    c = "int f(int x) { return (short)(x * 100); }"
    write_scalar(project, c, "min(x * 100, 32767)", [1, 2, 3, *loud], y="int16")
    assert ("wraps where Python saturates" in project.run("test").out) == is_said


@pytest.mark.parametrize(("least", "is_said"), [(4, True), (3, False)])
def test_lengths_are_blamed_if_one_that_is_long_enough_passes(project, least, is_said):
    c = "y[0] = n > 7 ? x[1] * x[2] + 1 : x[0];"
    write_vector(project, c, "x[:1]", f"{{{floats('y', 1)}}}", f"{{typical: 8, values: [{least}]}}")
    assert (f"only at n = 8, and all pass at {least}" in project.run("test").out) == is_said


@pytest.mark.parametrize(
    ("c", "hint"),
    [
        ("", "start out poisoned"),
        ("y[0] = x[0];", "a loop's bound"),
        ("y[0] = x[1];", "a wrong index"),
    ],
)
def test_unwritten_values_get_the_hint_that_fits(project, c, hint):
    write_vector(project, c, "x[:2]", f"{{{floats('y', 2)}}}")
    assert hint in project.result("test", "--scene", "noise")["findings"][0]["hint"]


def test_the_output_opens_with_what_is_wrong_and_has_three_tables(project):
    outputs = f"{{{floats('y', 3, ', names: [a, b, c]')}, {floats('z', 1)}}}"
    write_vector(project, "y[0] = x[0]; y[1] = 77; y[2] = x[2]; *z = *x;", "x[:3], x[:1]", outputs)
    out = project.run("test", "--json", "r.json").out
    assert out.splitlines()[1] == "  Only b is ever wrong, and never a, c and z."
    assert out.count("feature  index") == 3
    assert "To see the values of 9 more failed scenes" in out
    project.run("report", "r.json", "--markdown", "comment.md")
    comment = project.read("comment.md")
    assert comment.split("\n\n")[2] == "Only b is ever wrong, and never a, c and z."
    assert out.count("  y.b  ") == comment.count("| `y.b` |") == 3
    assert "9 more failures" in comment


def test_a_name_that_two_outputs_share_is_told_apart():
    extents = Extent("mean", ("x",), ("y",)), Extent("peak", ("y",), ("x", "z"))
    said = grouping.extent(Run("t", "cc", "cc", (), extents=extents))
    assert said == "Only mean.x and peak.y are ever wrong, and never mean.y, peak.x and z."


def test_the_comment_has_old_before_new_as_the_terminal_does():
    moved = Difference("y", "y", (0,), got=5, expected=3, difference=2, tolerance=0)
    shown = failures.values(table.MOVE_HEADINGS, [moved], 1)
    assert "| old | new |" in shown
    assert "| `3` | `5` | `+2` |" in shown


@pytest.mark.parametrize(("wrong", "is_said"), [(4, True), (8, False)])
def test_a_ratio_is_named_only_for_most_of_the_failure(project, wrong, is_said):
    c = f"""for (int i = 0; i < 8; i++) y[i] = 3 * x[i];
    for (int i = 0; i < 8; i++) z[i] = i < {wrong} ? x[i] + (i + 1) * (1 + x[i] * x[i]) : x[i];"""
    write_vector(project, c, "x, x", f"{{{floats('y', 8)}, {floats('z', 8)}}}")
    assert ("3 times Python" in project.run("test").out) == is_said


@AVR
def test_an_overflow_of_an_avrs_int_is_no_gain(project):
    c = "long f(int x) { return (long)(1000 * 60) * x; }"
    write_scalar(project, c, "60000 * int(x)", [1, 2, 3])
    result = project.result("test", "--cc", "avr", "--cc", "cc")
    assert [run["int_bits"] for run in result["runs"]] == [16, None]
    ((_, text),) = causes(result)
    assert "An int has only 16 bits where it fails" in text


@ARM
@pytest.mark.parametrize(
    ("name", "flags", "fuses"),
    [
        ("cortex-m4f", [], True),
        ("cortex-m4f", ["-ffp-contract=off"], False),
        ("cortex-m0", [], False),
    ],
)
def test_the_compiler_is_asked_whether_it_fuses(tmp_path, name, flags, fuses):
    assert fusing.is_done_by(toolchain.find(name, {}, tmp_path), flags, tmp_path) == fuses
