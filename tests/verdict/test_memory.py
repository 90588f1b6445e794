"""Guard zones, inputs that change, and the sanitizers."""

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.project import kinds
from tests.helpers.tools import COMPILERS, M4F, SANITIZERS
from tests.helpers.twins import set_c, write_peaks, write_twice


def messages(result):
    return {finding["message"] for finding in result["findings"]}


@pytest.mark.parametrize("cc", [*COMPILERS, M4F])
@pytest.mark.parametrize(
    ("statement", "deed"),
    [
        ("y[4] = 0;", "wrote to y[4], past the end"),
        ("y[-1] = 0;", "wrote to y[-1], before the start"),
        ("y[4] = x[4];", "wrote to y[4], past the end"),
        ("y[9] += 1;", "wrote to y[9], past the end"),
        ("((float *)x)[4] = 0;", "wrote to x[4], past the end"),
        ("((float *)x)[3] = 0;", "changed its input x[3]"),
    ],
)
def test_a_stray_write_fails_though_every_output_is_right(frozen, cc, statement, deed):
    write_twice(frozen, statement)
    result = frozen.result("test", "--cc", cc)
    assert (result["exit"], kinds(result)) == (Exit.WRONG, ["memory"] * 2)
    assert messages(result) == {f"the C {deed}."}


@pytest.mark.parametrize("index", [259, -256])
def test_the_zones_reach_1024_bytes_on_a_computer(frozen, index):
    write_twice(frozen, f"y[{index}] = 0;")
    assert f"wrote to y[{index}]" in frozen.run("test").out


def test_the_zones_can_be_widened(frozen):
    set_c(frozen, "defines: {GG_GUARD_BYTES: 4096}")
    frozen.ok("test")
    write_twice(frozen, "y[1027] = 0;")
    assert "wrote to y[1027]" in frozen.run("test").out


def test_a_scratch_input_may_change_but_not_be_overrun(doubler):
    doubler.configure("shape: [4]}", "shape: [4], scratch: true}")
    doubler.freeze()
    write_twice(doubler, "((float *)x)[3] = 0;")
    doubler.ok("test")
    write_twice(doubler, "((float *)x)[4] = 0;")
    assert kinds(doubler.result("test")) == ["memory"] * 2


def test_making_an_input_scratch_needs_a_reason(frozen):
    frozen.configure("shape: [4]}", "shape: [4], scratch: true}")
    assert kinds(frozen.result("test")) == ["stale"]
    run = frozen.run("update")
    assert run.code != Exit.OK
    assert "x: the C may now overwrite this input" in run.out


def test_a_change_to_a_table_names_row_and_column(imu):
    imu.configure("features);", "features); window[99][5] ^= 1;")
    assert messages(imu.result("test")) == {"the C changed its input window[99][5]."}


def test_the_zone_of_a_free_length_starts_where_this_scenes_values_end(project):
    write_peaks(project)
    project.freeze()
    project.edit("peaks.c", "*k = 0;", "*k = 0; if (n == 3) x[n] = 0;")
    result = project.result("test")
    assert (result["failed_scenes"], messages(result)) == (
        ["level"],
        {"the C wrote to x[3], past the end."},
    )


@pytest.mark.parametrize(("index", "found"), [(63, set()), (64, {"memory"})])
def test_an_output_of_the_codes_own_length_has_room_for_64(project, index, found):
    write_peaks(project)
    project.freeze()
    project.edit("peaks.c", "*k = 0;", f"*k = 0; found[{index}] = 0;")
    assert set(kinds(project.result("test"))) == found


@pytest.mark.parametrize("cc", SANITIZERS)
@pytest.mark.parametrize(
    ("statement", "kind", "fact"),
    [
        ("volatile float v = x[4];", "memory", "a read outside an input or an output"),
        ("volatile float v = x[-1];", "memory", "a read outside an input or an output"),
        ("y[4] = 0;", "memory", "a write outside an input or an output"),
        ("char *volatile p = malloc(1); free(p); y[0] = *p;", "memory", "heap-use-after-free"),
        ("volatile int v = 2147483647; v += x[0] > 0;", "crash", "signed integer overflow"),
        ("volatile short v = x[0] * 1e9f;", "crash", "outside the range of representable"),
    ],
)
def test_a_sanitizers_finding_is_fatal_whatever_its_variables_say(
    frozen, monkeypatch, cc, statement, kind, fact
):
    monkeypatch.setenv("ASAN_OPTIONS", "halt_on_error=0:exitcode=0:allow_user_poisoning=0")
    write_twice(frozen, f"if (x[0] == 1) {{ {statement} }}")
    result = frozen.result("test", "--cc", cc)
    (finding,) = result["findings"]
    assert (result["exit"], finding["kind"], finding["scene"]) == (Exit.WRONG, kind, "small")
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
    assert set(kinds(result)) == {"memory"}
