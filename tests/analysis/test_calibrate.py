"""What `calibrate` measures and suggests."""

import json
import re

import pytest
import yaml

from golden_guard.support.findings import Exit
from tests.helpers import docs
from tests.helpers.project import codes
from tests.helpers.tools import needs
from tests.helpers.twins import write_scalar, write_twice


def calibration(project, *options):
    return project.result("calibrate", *options)["calibrations"][0]


@needs("gcc")
def test_the_imu_example_has_the_known_figures_and_the_suggestion_works(imu):
    before = imu.snapshot()
    found = calibration(imu, "--cc", "gcc")
    assert imu.snapshot() == before
    assert [band["group"] for band in found["bands"]] == [f"{s}{a}_*" for s in "ag" for a in "xyz"]
    assert 0.6e-7 < max(band["noise"] for band in found["bands"]) < 2e-7
    assert 600 < 1 / max(band["used"] for band in found["bands"]) < 1200
    effects = {mistake["change"]: mistake["effect"] for mistake in found["mistakes"]}
    assert effects["n - STD_DDOF => n - (STD_DDOF + 1)"] == pytest.approx(50, rel=0.02)
    (warning,) = found["warnings"]
    assert "ax_*, ay_* and az_*: up to 14% of slack, on ax_std in imu/ramp" in warning

    imu.ok("report", "../result.json", "--markdown", "comment.md")
    documented = docs.block_with("docs/tolerances.md", "text", "gx_*").splitlines()[2:]
    assert [line for line in documented if line.strip(" .") not in imu.read("comment.md")] == []
    suggested = found["suggestion"].split("\n", 2)[2]
    imu.configure("    tolerance: {rel: GOLDEN_REL_TOL, abs: GOLDEN_ABS_TOL}", suggested)
    imu.ok("update")
    assert imu.result("test")["runs"][0]["headroom"][0]["used"] <= 0.1


@pytest.mark.parametrize(("size", "warns"), [(25, False), (24.9, True)])
def test_slack_is_warned_of_past_one_percent(project, size, warns):
    options = {"x": "float32", "y": "float32, tolerance: {abs: 0.25}"}
    write_scalar(project, "float f(float x) { return x + 0; }", "x", [size, 900, 0], **options)
    assert any("swamps" in warning for warning in calibration(project)["warnings"]) == warns


def test_a_feature_that_never_varies_and_an_ill_conditioned_scene_are_named(doubler):
    doubler.configure("tolerance: {abs: 0.25}", "names: [a, b, c, d], tolerance: {rel: 1e-5}")
    doubler.configure("shape: [4]}", "shape: [4], as: float64}")
    doubler.edit("twin.py", "2 * x", "[2 * x[0], 2 * x[1], 7, x[3] / 3 - x[2] / 3]")
    write_twice(doubler, "y[2] = 7; y[3] = (x[3] - x[2]) / 3;")
    doubler.edit("scenes.yaml", "300, 400", "4096, 4097")
    doubler.edit("scenes.yaml", "3, 4", "3, 5")
    doubler.ok("update")
    out = doubler.ok("calibrate").out
    assert "warning: c never varies between scenes" in out
    assert "warning: y is ill-conditioned in scene large:" in out


def test_the_noise_is_the_worst_of_the_toolchains(project):
    c = "float f(float x) { return x + OFF; }"
    toolchains = "toolchains: {a: {cc: cc, flags: [-DOFF=0]}, b: {cc: cc, flags: [-DOFF=0.125f]}}"
    write_scalar(
        project, c, "x", [64, 128], "float32", "float32, tolerance: {abs: 0.5}", toolchains
    )
    assert calibration(project, "--cc", "a")["bands"][0]["used"] == 0
    assert calibration(project)["bands"][0]["used"] == 0.25


@pytest.mark.parametrize(("factor", "is_rounding"), [("1.1f", True), ("1.11f", False)])
def test_failing_scenes_get_a_suggestion_only_where_it_is_rounding(project, factor, is_rounding):
    options = {"x": "float32, as: float64", "y": "float32, tolerance: {rel: 1e-9}"}
    write_scalar(
        project, f"float f(float x) {{ return x * {factor}; }}", "x * 1.1", [3, 7, 9], **options
    )
    result = project.result("calibrate")
    (found,) = result["calibrations"]
    assert (result["exit"], set(codes(result))) == (Exit.WRONG, {"values-differ"})
    assert found["mistakes"] == []
    assert ("rel: 1e-06" in found["suggestion"]) == is_rounding
    assert any("further off than rounding" in w for w in found["warnings"]) != is_rounding


@pytest.mark.parametrize(
    ("dtype", "tolerance", "suggested"),
    [
        ("int32", "exact", "exact"),
        ("float32", "{rms: 0.01}", "{rms: "),
        ("float32", "{snr_db: 30}", "{snr_db: 1"),
        ("float32", "{ulp: 900}", "{ulp: "),
    ],
)
def test_the_suggestion_keeps_the_kind_of_bound(project, dtype, tolerance, suggested):
    c = "int f(int x) { return 3 * x; }"
    write_scalar(project, c, "3 * x", [10, 400], y=f"{dtype}, tolerance: {tolerance}")
    assert f"tolerance: {suggested}" in project.ok("calibrate").out


def test_a_crash_leaves_nothing_to_measure(project):
    write_scalar(project, "int f(int x) { return *(volatile int *)0; }", "x", [1])
    result = project.result("calibrate")
    assert (codes(result), result["calibrations"]) == (["c-crashed"], [])


@pytest.mark.parametrize(
    ("names", "tolerance", "patterns"),
    [
        ("d0 d1 d2 dd0 dd1 dd2 e0 e1 e2", "{abs: 1e-2}", ["d[0-9]*", "dd[0-9]*"]),
        ("d0 d1 d2 d_x0 d_x1 d_x2 e0 e1 e2", "{abs: 1}", ["d[0-9]*", "d_*"]),
        ("a b c d e f g h i", "{rms: 1e-3, per_name: {i: {rel: 0.1}, a: {abs: 1}}}", ["i", "a"]),
    ],
)
def test_suggested_patterns_load_and_pass_and_the_users_own_are_kept(
    project, names, tolerance, patterns
):
    loop = "for (int i = 0; i < 9; i++) y[i] = x / (i < 3 ? 7e6f : i < 6 ? 7e3f : 7);"
    c = f"void f(float x, float *y) {{ {loop} }}"
    python = "x / np.repeat([7e6, 7e3, 7], 3)"
    output = f"float32, shape: [9], names: [{', '.join(names.split())}], tolerance: {tolerance}"
    output += ", unchecked: {y: the smallest may lie under an rms}"
    write_scalar(project, c, python, [0.001, 3, 900], "float32", output)
    project.configure("y = f(x)", "f(x, y)")
    suggested = yaml.safe_load(calibration(project)["suggestion"])["outputs"]["y"]["tolerance"]
    assert list(suggested["per_name"]) == patterns
    project.configure(tolerance, re.sub(r'"(\d\S*?)"', r"\1", json.dumps(suggested)))
    project.ok("update", "--reason", "as suggested")
    project.ok("test")


@pytest.mark.parametrize(
    ("tolerance", "measured"), [("{rel: 1e-3}", pytest.approx(0.01)), ("auto", None)]
)
def test_a_written_tolerance_is_set_beside_the_measured_one(project, tolerance, measured):
    c = "float f(float x) { return 2 * x; }"
    write_scalar(project, c, "2 * x", [0.5, 5], "float32", f"float32, tolerance: {tolerance}")
    found = calibration(project)
    assert found["bands"][0]["measured"] == measured
    assert ("tolerance: auto" in found["suggestion"]) == (tolerance == "auto")


def test_no_suggestion_lets_a_small_feature_pass_as_zeros(project):
    c = "void f(float x, float *y) { y[0] = x * 3.3e6f; y[1] = x; }"
    output = "float32, shape: [2], names: [large, small], tolerance: {rms: 3e-7}"
    write_scalar(project, c, "[x * 3.3e6, x]", [3, 7], "float32, as: float64", output)
    project.configure("y = f(x)", "f(x, y)")
    assert "tolerance: auto" in calibration(project)["suggestion"]
