"""The C side's rule and the host's, through real builds."""

import re

import numpy as np
import pytest

from golden_guard.config.layout import Layout
from golden_guard.freshness.frozen_twin import open_frozen_twin
from golden_guard.model.dtypes import DTYPES
from golden_guard.native.harness import long_arrays
from golden_guard.support.findings import Exit
from golden_guard.vectors.header import ROOM_MARK
from tests.helpers.project import codes
from tests.helpers.tools import COMPILERS, M0
from tests.helpers.twins import set_c, write_copier, write_twice

HOSTILE = ["[-ffast-math]", "[-Ofast]", "[-ffinite-math-only]", "[-Ofast, -flto]"]

EXTREMES = """
def extremes(dtype):
    if dtype[0] != "f":
        return np.array([np.iinfo(dtype).max, np.iinfo(dtype).min, np.iinfo(dtype).max - 1], dtype)
    return np.array([np.finfo(dtype).min, np.finfo(dtype).smallest_subnormal, -0.0], dtype)

def scene_extremes():
    "a lost bit"
    return {{f"in_{{d}}": np.resize(extremes(d), {shape}) for d in {dtypes}}}
"""


def unwritten(result):
    """For each finding: its code, how many values failed, and how many were never written."""
    return [
        (f["code"], f["failed"], sum(value["got"] is None for value in f["values"]))
        for f in result["findings"]
    ]


@pytest.mark.sample("shape2-cortex", "shape3-clang", "shape4-gcc")
@pytest.mark.parametrize("cc", [*COMPILERS, M0])
@pytest.mark.parametrize("shape", [[], [3], [2, 3, 2], [1024], [1025], [5000]])
def test_every_dtype_reaches_the_c_and_comes_back_to_the_bit(project, shape, cc):
    write_copier(project, DTYPES, shape, EXTREMES.format(shape=shape, dtypes=DTYPES))
    result = project.result("run", "--cc", cc)
    assert (result["findings"], result["compared"]) == ([], 10 * np.prod(shape))


def test_long_arrays_are_set_apart_only_if_the_header_is_large_and_holds_them(project, monkeypatch):
    dtypes = ["int8", "float64"]
    write_copier(project, dtypes, [1025], EXTREMES.format(shape=[1025], dtypes=dtypes))
    twin = open_frozen_twin("", Layout.read(project / "golden-guard.yaml"))
    monkeypatch.setattr(long_arrays, "LARGE_HEADER", len(twin.header) + 1)
    assert not long_arrays.set_apart(twin.vectors, twin.header)
    monkeypatch.setattr(long_arrays, "LARGE_HEADER", len(twin.header))
    assert len(long_arrays.set_apart(twin.vectors, twin.header).data) == 2 * 1025 * (1 + 8)
    assert not long_arrays.set_apart(twin.vectors, twin.header.replace(b"A", b"B"))


def test_each_scene_gets_its_own_long_arrays(project, monkeypatch):
    dtypes, scene = ["int8", "float64"], "def scene_{0}():\n 'it'\n return {{{1}}}\n"
    inputs = "'in_int8': np.arange(1025) % 7 + {0}, 'in_float64': np.arange(1025) / {0}"
    write_copier(project, dtypes, [1025], "".join(scene.format(n, inputs.format(n)) for n in "123"))
    monkeypatch.setattr(long_arrays, "LARGE_HEADER", 0)
    assert project.result("test")["compared"] == 3 * 2 * 1025
    project.configure("KERNEL(", "KERNEL(int off = *in_int8 == 2; ")
    project.configure(';)"', '; out_int8[1024] += off;)"')
    (finding,) = project.result("test")["findings"]
    assert (finding["scene"], [value["index"] for value in finding["values"]]) == ("2", [[1024]])


@pytest.mark.sample("gcc--O3")
@pytest.mark.parametrize("flags", ["-O0", "-O3, -flto"])
@pytest.mark.parametrize("cc", COMPILERS)
def test_long_arrays_reach_firmware_that_has_no_files(project, monkeypatch, cc, flags):
    dtypes = ["int8", "float64"]
    write_copier(project, dtypes, [1025], EXTREMES.format(shape=[1025], dtypes=dtypes))
    project.write("shims.c", "void *fopen(const void *name, const void *mode) { return 0; }")
    project.configure("c: {", f'c: {{flags: [shims.c, -w, "-Wl,--wrap=fread", {flags}], ')
    monkeypatch.setattr(long_arrays, "LARGE_HEADER", 0)
    result = project.result("test", "--cc", cc)
    assert (result["findings"], result["compared"]) == ([], 2 * 1025)


def test_a_program_whose_room_cannot_be_found_is_built_with_the_whole_header(project, monkeypatch):
    write_copier(project, ["int8"], [1025], EXTREMES.format(shape=[1025], dtypes=["int8"]))
    project.append("kernel.h", f'const void *volatile second_mark = "{ROOM_MARK}";')
    project.configure("KERNEL(", "KERNEL((void)second_mark; ")
    monkeypatch.setattr(long_arrays, "LARGE_HEADER", 0)
    result = project.result("test")
    assert (result["findings"], result["compared"]) == ([], 1025)


def test_a_green_test_imports_nothing_that_it_does_not_need(frozen):
    run = frozen.spawn("golden-guard", "test", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert (run.code, "golden_guard.verdict.parity" in run.out) == (Exit.OK, True)
    assert not re.findall(
        r"tree_sitter|diagnosis\.ratios|project\.database|without\.reach", run.out
    )


def test_integers_past_2_to_the_53_are_exact_to_the_last_unit(project):
    dtypes = ["int64", "uint64"]
    call = "out_int64 = in_int64 + 1; out_uint64 = in_uint64 - 1;"
    scene = 'def scene_top():\n "it"\n return {"in_int64": -2**63, "in_uint64": 2**64 - 1}'
    write_copier(project, dtypes, [], scene, call=call)
    (finding,) = project.result("test")["findings"]
    assert [(v["got"], v["difference"]) for v in finding["values"]] == [
        ("-9223372036854775807", 1),
        ("18446744073709551614", -1),
    ]


@pytest.mark.sample("{abs: 0.25}", "{rel: 0.125}", "int16", "np.nan")
@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize(
    ("dtype", "expected", "tolerance", "edges"),
    [
        ("float32", 2, "{abs: 0.25}", "2.25f, 1.75f, nextafterf(2.25f, 3), nextafterf(1.75f, 1)"),
        ("float64", -8, "{rel: 0.125}", "-9, -7, nextafter(-9, -10), nextafter(-7, 0)"),
        ("float32", 8, "{abs: 0.5, rel: 0.125}", "9, 7, nextafterf(9, 10), 6.5f"),
        ("float32", 0, "exact", "0.0f, -0.0f, nextafterf(0, 1), NAN"),
        ("int8", -1, "{abs: 2}", "1, -3, 2, -4"),
        ("int16", -100, "{rel: 0.1}", "-110, -90, -111, -89"),
        ("uint8", 0, "{abs: 1}", "0, 1, 2, 255"),
        ("float32", "np.nan", "{abs: 1e30}, allow_nonfinite: true", "NAN, -NAN, 0, INFINITY"),
        (
            "float64",
            "np.inf",
            "{rel: 9}, allow_nonfinite: true",
            "INFINITY, 1./0, -INFINITY, 1e308",
        ),
    ],
)
def test_c_and_host_end_the_tolerance_at_the_same_edge(
    project, dtype, expected, tolerance, edges, cc
):
    """Of the four values, the first two pass."""
    scene = f'def scene_one():\n "it"\n return [{expected}] * 4'
    call = f"double edges[] = {{{edges}}}; for (int i = 0; i < 4; i++) out_{dtype}[i] = edges[i];"
    options = f"tolerance: {tolerance}, unchecked: {{out_{dtype}: an edge may lie at 0}}"
    write_copier(project, [dtype], [4], scene, options, call)
    (finding,) = project.result("test", "--cc", cc)["findings"]
    assert finding["kind"] == "mismatch"
    assert sorted(value["index"] for value in finding["values"]) == [[2], [3]]


@pytest.mark.sample("[]-gcc", "-flto]-clang")
@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize("flags", ["[]", *HOSTILE])
def test_an_empty_function_fails_as_never_written(frozen, cc, flags):
    frozen.write("twin.c", "void twice(const float *x, float *y) {}")
    frozen.configure("  call:", f"  flags: {flags}\n  call:")
    result = frozen.result("test", "--cc", cc)
    assert (result["exit"], unwritten(result)) == (Exit.WRONG, [("output-unwritten", 4, 4)] * 2)
    assert all("4 of 4" in finding["message"] for finding in result["findings"])


@pytest.mark.parametrize(
    ("dtype", "value"), [("uint8", 0), ("uint8", 0xA5), ("float32", "np.nan"), ("int64", -1)]
)
def test_no_expected_value_is_matched_by_writing_nothing(project, dtype, value):
    scene = f'def scene_one():\n "it"\n return {value}'
    write_copier(project, [dtype], [], scene, "tolerance: {abs: 1e30}, allow_nonfinite: true", ";")
    assert "1 of 1 value was never written" in project.run("test").out


@pytest.mark.sample("[-ffast-math]-gcc", "-flto]-clang")
@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize("flags", HOSTILE)
def test_a_nan_fails_where_the_compiler_assumes_there_are_none(frozen, cc, flags):
    write_twice(
        frozen, "union { unsigned bits; float it; } volatile n = {0xFFC00000}; y[2] = n.it;"
    )
    set_c(frozen, f"flags: {flags}")
    result = frozen.result("test", "--cc", cc)
    assert [[v["got"] for v in f["values"]] for f in result["findings"]] == [["NaN"], ["NaN"]]


@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize(("dtype", "tiny"), [("float32", 1e-40), ("float64", 1e-310)])
def test_a_subnormal_that_was_flushed_to_zero_is_a_mismatch(project, cc, dtype, tiny):
    scene = f'def scene_tiny():\n "it"\n return {tiny}'
    write_copier(
        project, [dtype], [], scene, call=f"volatile int one = 1; out_{dtype} = in_{dtype} * one;"
    )
    project.ok("test", "--cc", cc)
    project.configure("c: {", "c: {flags: [-ffast-math], ")
    assert codes(project.result("test", "--cc", cc)) == ["values-differ"]


@pytest.mark.parametrize(("value", "code"), [("3.4e38", Exit.OK), ("1e39", Exit.USAGE)])
def test_update_refuses_an_expected_value_that_the_c_type_cannot_hold(doubler, value, code):
    doubler.write("twin.py", f"def double(x):\n    return [{value}] * 4")
    run = doubler.run("update")
    assert (run.code, "float32" in run.out) == (code, bool(code)), run.out
    assert set(run.codes) == ({"result-outside-dtype"} if code else set())
    assert (doubler / "golden_vectors.json").exists() == (not code)


@pytest.mark.parametrize("command", [["update"], ["test"], ["run"], ["export", "out"]])
def test_no_scenes_is_bad_usage(frozen, command):
    frozen.write("scenes.yaml", "[]")
    run = frozen.fails("no-scenes", *command)
    assert run.code == Exit.USAGE


@pytest.mark.sample("gcc")
@pytest.mark.parametrize("cc", COMPILERS)
def test_any_text_may_describe_a_scene(doubler, cc):
    doubler.edit("scenes.yaml", "a wrong factor", r'"a \"q\" \n ??/ */ %s µ 加 \\"')
    set_c(doubler, "flags: [-std=c99, -trigraphs]")
    doubler.freeze()
    line = 'small  a "q" ??/ */ %s µ 加 \\\n'
    assert line in doubler.ok("test", "--cc", cc).out
    doubler.ok("export", "out")
    assert line in doubler.must("make", "-C", "out", "run", f"CC={cc}")


def test_a_member_or_a_string_may_share_its_name_with_a_port(frozen):
    call = (
        "struct io s = {.x = x, .y = y}, *p = &s; /* it's x */ twice(s.x, p -> y);"
        ' if (sizeof y != 16 || sizeof "y" != 2) y[0] = 0;'
    )
    frozen.append("twin.h", "struct io { float *x, *y; };")
    frozen.configure("twice(x, y);", f"|\n    {call}")
    frozen.ok("test")
