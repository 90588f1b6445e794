"""Measured bounds pass correct float32 C on every build, and fail small mistakes."""

import pytest

from tests.helpers.project import ROOT, codes
from tests.helpers.tools import M0, M4F, needs
from tests.helpers.twins import copy_twin

BUILDS = [pytest.param("gcc", marks=needs("gcc")), pytest.param("clang+fma", marks=needs("clang"))]


@pytest.mark.sample("clang+fma", "m0")
@pytest.mark.parametrize("toolchain", [*BUILDS, M4F, M0])
@pytest.mark.parametrize("twin", ["spectrum", pytest.param("filters", marks=pytest.mark.thorough)])
def test_correct_c_passes(project, twin, toolchain):
    copy_twin(project, twin)
    project.freeze()
    project.ok("test", "--cc", toolchain)


@pytest.mark.sample("spectrum")
@pytest.mark.parametrize(
    ("twin", "right", "wrong"),
    [
        ("spectrum", "32768.0f", "32767.0f"),
        ("spectrum", "TURN * i / 64", "TURN * i / 63"),
        ("filters", "0.994461789f * ", ""),
        ("filters", "sqrtf(m2 / N)", "sqrtf(m2 / (N - 1))"),
        ("filters", "x[i - 1] < 0", "x[i - 1] <= 0"),
        ("filters", "k % 8 ? 2 : 1", "k ? 2 : 1"),
    ],
)
def test_a_small_mistake_fails(project, twin, right, wrong):
    copy_twin(project, twin)
    project.freeze()
    project.edit("twin.h", right, wrong)
    assert set(codes(project.result("test"))) == {"values-differ"}


def test_a_hopeless_value_is_counted_and_may_be_anything_but_unwritten(project):
    copy_twin(project, "spectrum")
    project.freeze()
    bounds = project.scenes()["edges/constant"]["bounds"]["bands"]
    assert [bound == "Infinity" for bound in bounds[0]] == [False, *[True] * 7]
    result = project.result("test", "--junit", "junit.xml")
    count = result["runs"][0]["ill_conditioned"]
    assert f"0 failures, {count} ill-conditioned" in project.ok("test").out
    assert f"{count} values that rounding alone decides, in scene" in project.read("junit.xml")
    project.ok("report", "../result.json", "--markdown", "comment.md")
    assert f"{count} ill-conditioned values" in project.read("comment.md")
    store, constant = "bands[band] = logf(power + 1e-20f);", ("test", "--scene", "constant")
    project.edit("twin.h", store, f"{store} if (band) bands[band] = NAN;")
    project.ok(*constant)
    project.edit("twin.h", f"{store} if (band) bands[band] = NAN;", f"if (!band) {store}")
    project.fails("output-unwritten", *constant)


@needs("cc", "make")
@pytest.mark.parametrize(("scale", "passes"), [("32768.0f", True), ("32767.0f", False)])
def test_an_export_judges_by_the_same_bounds(project, scale, passes):
    copy_twin(project, "spectrum")
    project.freeze()
    project.edit("twin.h", "32768.0f", scale)
    project.ok("export", "out")
    run = project.spawn("make", "-s", "-C", "out", "run")
    assert (run.code == 0, "ill-conditioned" in run.out) == (passes, True)


@pytest.mark.parametrize("name", ["golden_vectors.h", "golden_vectors.json"])
def test_the_log_mel_example_is_under_the_limit_for_large_files(name):
    assert (ROOT / "examples" / "logmel" / name).stat().st_size < 500_000
