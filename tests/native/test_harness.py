"""The C side's rule and the host's, through real builds."""

import numpy as np
import pytest

from golden_guard.findings import Exit
from golden_guard.twin.dtypes import DTYPES
from tests.support.project import kinds
from tests.support.tools import COMPILERS
from tests.support.twins import write_twice


@pytest.fixture
def frozen(doubler):
    doubler.ok("update")
    return doubler


def write_copier(project, dtypes, shape, scenes, options="tolerance: exact", call=None):
    """A twin that hands each input back."""
    copies = "".join(f"memcpy(&out_{d}, &in_{d}, sizeof in_{d});" for d in dtypes)
    lines = [
        "reference: copier.py:same",
        "inputs:",
        *(f"  in_{d}: {{dtype: {d}, shape: {shape}}}" for d in dtypes),
        "outputs:",
        *(f"  out_{d}: {{dtype: {d}, shape: {shape}, {options}}}" for d in dtypes),
        f'c: {{headers: [<string.h>, <math.h>], call: "{call or copies}"}}',
        "scenes: [scenes.py]",
    ]
    project.write("golden-guard.yaml", "\n".join(lines))
    project.write("copier.py", "def same(*arrays):\n    return arrays\n")
    project.write("scenes.py", f"import numpy as np\n{scenes}")
    project.ok("update")


EXTREMES = """
def extremes(dtype):
    if dtype[0] != "f":
        return np.array([np.iinfo(dtype).min, np.iinfo(dtype).max, np.iinfo(dtype).max - 1], dtype)
    return np.array([np.finfo(dtype).min, np.finfo(dtype).smallest_subnormal, -0.0], dtype)

def scene_extremes():
    "a lost bit"
    return {{f"in_{{d}}": np.resize(extremes(d), {shape}) for d in {dtypes}}}
"""


@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize("shape", [[], [3], [2, 3, 2], [1024], [1025], [5000]])
def test_every_dtype_reaches_the_c_and_comes_back_to_the_bit(project, shape, cc):
    write_copier(project, DTYPES, shape, EXTREMES.format(shape=shape, dtypes=DTYPES))
    result = project.result("run", "--cc", cc)
    assert (result["findings"], result["compared"]) == ([], 10 * np.prod(shape))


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
    scenes = "".join(f'def scene_{n}():\n "it"\n return {expected}\n' for n in range(4))
    call = f"static int i; double edges[] = {{{edges}}}; out_{dtype} = edges[i++];"
    write_copier(project, [dtype], [], scenes, f"tolerance: {tolerance}", call)
    result = project.result("test", "--cc", cc)
    assert (result["failed_scenes"], kinds(result)) == (["2", "3"], ["mismatch"] * 2)


@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize("flags", ["[]", "[-ffast-math]"])
def test_an_empty_function_fails_as_never_written(frozen, cc, flags):
    frozen.write("twin.c", "void twice(const float *x, float *y) {}")
    frozen.configure("  call:", f"  flags: {flags}\n  call:")
    run = frozen.run("test", "--cc", cc)
    assert run.code == Exit.WRONG
    assert run.out.count("4 of 4 values were never written") == 2


@pytest.mark.parametrize(
    ("dtype", "value"), [("uint8", 0), ("uint8", 0xA5), ("float32", "np.nan"), ("int64", -1)]
)
def test_no_expected_value_is_matched_by_writing_nothing(project, dtype, value):
    scene = f'def scene_one():\n "it"\n return {value}'
    write_copier(project, [dtype], [], scene, "tolerance: {abs: 1e30}, allow_nonfinite: true", ";")
    assert "1 of 1 value was never written" in project.run("test").out


@pytest.mark.parametrize(
    ("statement", "kind", "fact"),
    [
        ("raise(SIGSEGV);", "crash", "was killed by SIGSEGV"),
        ('puts("last words"), abort();', "crash", "was killed by SIGABRT"),
        ("exit(0);", "crash", "exited with status 0 in the middle of the scene"),
        ('for (;;) puts("last words");', "timeout", "did not finish in 1 s"),
    ],
)
def test_a_scene_that_takes_the_program_down_is_named_and_the_rest_run(
    frozen, statement, kind, fact
):
    write_twice(frozen, f"if (x[0] == 1) {statement}")
    frozen.configure("  call:", "  timeout: 1\n  call:")
    result = frozen.result("test")
    (finding,) = result["findings"]
    assert (result["exit"], finding["kind"], finding["scene"]) == (Exit.WRONG, kind, "small")
    assert fact in finding["message"]
    assert ("last words" in finding["detail"]) == ("last words" in statement)
    assert result["compared"] == 4


def test_the_time_limit_is_for_each_scene_and_not_for_all(doubler):
    for number in range(18):
        doubler.append("scenes.yaml", f"- {{name: s{number}, catches: it, inputs: {{x: 0}}}}")
    doubler.configure("[twin.h]", "[twin.h, <unistd.h>]\n  timeout: 1.5")
    doubler.configure("twice(x, y);", "twice(x, y); usleep(100000);")
    doubler.ok("update")
    assert "20 scenes, 80 comparisons, 0 failures" in doubler.ok("test").out


def test_a_crash_after_the_last_scene_is_not_a_pass(frozen):
    write_twice(frozen, "atexit(abort);")
    run = frozen.run("test")
    assert run.code == Exit.WRONG
    assert "was killed by SIGABRT outside any scene" in run.out


def test_a_program_that_ends_before_its_first_scene_is_not_a_pass(frozen):
    frozen.append("twin.c", "__attribute__((constructor)) static void early(void) { exit(0); }")
    run = frozen.run("test")
    assert run.code == Exit.UNCHECKED
    assert "exited with status 0 before its first scene" in run.out


def test_a_call_that_returns_early_is_not_a_pass(frozen):
    frozen.configure("twice(x, y);", "twice(x, y); return;")
    assert "the scene ended before all its outputs were read" in frozen.run("test").out


def test_what_the_c_prints_cannot_forge_a_result(frozen):
    forged = "gg refused 00000000\\ngg output 00000000 400000004080000040c0000041000000\\n"
    write_twice(frozen, f'printf("{forged}gg done 00000000\\n"); exit(0);')
    assert frozen.result("test")["failed_scenes"] == ["small", "large"]


@pytest.mark.parametrize(
    ("mode", "found"), [("FE_TONEAREST", []), ("FE_UPWARD", ["could_not_check"])]
)
def test_a_value_that_the_harness_alone_rejects_is_no_pass(project, mode, found):
    # 1 - -1e-20 is the tolerance when rounded to nearest, and past it when rounded up.
    scene = 'def scene_tiny():\n "it"\n return -1e-20'
    call = f"out_float64 = 1; fesetround({mode});"
    write_copier(project, ["float64"], [], scene, "tolerance: {abs: 1}", call)
    project.configure("<math.h>", "<fenv.h>")
    assert kinds(project.result("test")) == found
