"""Guard zones, inputs that change, and the sanitizers."""

import re

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.project import codes
from tests.helpers.tools import COMPILERS, M4F, SANITIZERS
from tests.helpers.twins import set_c, write_peaks, write_twice


def places(result):
    """The elements that each finding names, such as y[4]."""
    return [re.findall(r"\w+(?:\[-?\d+\])+", f["message"]) for f in result["findings"]]


@pytest.mark.parametrize("cc", [*COMPILERS, M4F])
@pytest.mark.parametrize(
    ("statement", "code", "place"),
    [
        ("y[4] = 0;", "write-out-of-bounds", "y[4]"),
        ("y[-1] = 0;", "write-out-of-bounds", "y[-1]"),
        ("y[4] = x[4];", "write-out-of-bounds", "y[4]"),
        ("y[9] += 1;", "write-out-of-bounds", "y[9]"),
        ("((float *)x)[4] = 0;", "write-out-of-bounds", "x[4]"),
        ("((float *)x)[3] = 0;", "input-overwritten", "x[3]"),
    ],
)
def test_a_stray_write_fails_though_every_output_is_right(frozen, cc, statement, code, place):
    write_twice(frozen, statement)
    result = frozen.result("test", "--cc", cc)
    assert (result["exit"], codes(result)) == (Exit.WRONG, [code, code])
    assert places(result) == [[place], [place]]


@pytest.mark.parametrize(("index", "side"), [(259, "past the end"), (-256, "before the start")])
def test_the_zones_reach_1024_bytes_on_a_computer(frozen, index, side):
    write_twice(frozen, f"y[{index}] = 0;")
    assert f"y[{index}], {side}" in frozen.fails("write-out-of-bounds", "test").out


def test_the_zones_can_be_widened(frozen):
    set_c(frozen, "defines: {GG_GUARD_BYTES: 4096}")
    frozen.ok("test")
    write_twice(frozen, "y[1027] = 0;")
    assert "y[1027]" in frozen.fails("write-out-of-bounds", "test").out


def test_a_scratch_input_may_change_but_not_be_overrun(doubler):
    doubler.configure("shape: [4]}", "shape: [4], scratch: true}")
    doubler.freeze()
    write_twice(doubler, "((float *)x)[3] = 0;")
    doubler.ok("test")
    write_twice(doubler, "((float *)x)[4] = 0;")
    assert codes(doubler.result("test")) == ["write-out-of-bounds"] * 2


def test_making_an_input_scratch_needs_a_reason(frozen):
    frozen.configure("shape: [4]}", "shape: [4], scratch: true}")
    assert codes(frozen.result("test")) == ["source-changed"]
    run = frozen.fails("reason-needed", "update")
    assert "x: the C may now overwrite this input" in run.out


def test_a_change_to_a_table_names_row_and_column(imu):
    imu.configure("features);", "features); window[99][5] ^= 1;")
    result = imu.result("test")
    assert set(codes(result)) == {"input-overwritten"}
    assert all(named == ["window[99][5]"] for named in places(result))


def test_the_zone_of_a_free_length_starts_where_this_scenes_values_end(project):
    write_peaks(project)
    project.freeze()
    project.edit("peaks.c", "*k = 0;", "*k = 0; if (n == 3) x[n] = 0;")
    result = project.result("test")
    assert (result["failed_scenes"], codes(result)) == (["level"], ["write-out-of-bounds"])
    assert places(result) == [["x[3]"]]


@pytest.mark.parametrize(("index", "found"), [(63, set()), (64, {"write-out-of-bounds"})])
def test_an_output_of_the_codes_own_length_has_room_for_64(project, index, found):
    write_peaks(project)
    project.freeze()
    project.edit("peaks.c", "*k = 0;", f"*k = 0; found[{index}] = 0;")
    assert set(codes(project.result("test"))) == found


@pytest.mark.sample("v = x[4]", "y[4] = 0", "2147483647", "1e9f")
@pytest.mark.parametrize("cc", SANITIZERS)
@pytest.mark.parametrize(
    ("statement", "code", "fact"),
    [
        ("volatile float v = x[4];", "bad-address", "a read outside an input or an output"),
        ("volatile float v = x[-1];", "bad-address", "a read outside an input or an output"),
        ("y[4] = 0;", "bad-address", "a write outside an input or an output"),
        ("int *volatile p = malloc(4); free(p); y[0] = *p;", "bad-address", "heap-use-after-free"),
        (
            "volatile int v = 2147483647; v += x[0] > 0;",
            "undefined-behaviour",
            "signed integer overflow",
        ),
        (
            "volatile short v = x[0] * 1e9f;",
            "undefined-behaviour",
            "outside the range of representable",
        ),
    ],
)
def test_a_sanitizers_finding_is_fatal_whatever_its_variables_say(
    frozen, monkeypatch, cc, statement, code, fact
):
    monkeypatch.setenv("ASAN_OPTIONS", "halt_on_error=0:exitcode=0:allow_user_poisoning=0")
    write_twice(frozen, f"if (x[0] == 1) {{ {statement} }}")
    result = frozen.result("test", "--cc", cc)
    (finding,) = result["findings"]
    assert (result["exit"], finding["code"], finding["scene"]) == (Exit.WRONG, code, "small")
    assert fact in finding["message"]
    if cc.startswith("gcc"):  # clang names lines only where llvm-symbolizer is installed
        assert "twin.c:7" in finding["detail"]


@pytest.mark.parametrize("cc", SANITIZERS)
def test_a_sanitizer_sees_a_read_one_past_a_free_length_and_none_within(project, cc):
    write_peaks(project)
    project.freeze()
    project.edit("peaks.c", "*k = 0;", "*k = 0; volatile int v = x[n - 1];")
    project.ok("test", "--cc", cc)
    project.edit("peaks.c", "x[n - 1]", "x[n]")
    result = project.result("test", "--cc", cc)
    assert {"rising", "level"} <= set(result["failed_scenes"])
    assert set(codes(result)) == {"bad-address"}
