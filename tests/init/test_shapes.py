"""`init` drafts calls of both sides for classes, handles, frames, records, images and the like."""

import pytest

from golden_guard.init import stated_range
from golden_guard.support.findings import Exit
from golden_guard.support.yaml_document import read_yaml
from tests.helpers.tools import needs
from tests.init.shapes import SHAPES, write_shape


@pytest.mark.sample("by blocks", "a struct of settings", "a namedtuple", "three channels")
@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_goes_green_with_no_edit_and_red_with_a_mistake(project, name):
    file, named = write_shape(project, name)
    out = project.ok("init", "--seconds", "0", *named).out
    assert "TODO" not in out
    project.ok("update")
    project.ok("test")
    right = project.read(file)
    for mistake in SHAPES[name][2]:
        project.edit(file, *mistake)
        assert project.run("test").code == Exit.WRONG, mistake
        project.write(file, right)


def drafted(project, python, c, file="dsp.c"):
    project.write("model.py", f"import numpy as np\n{python}\n")
    project.write(file, f"#include <stdint.h>\n{c}\n")
    out = project.ok("init", "--seconds", "0", "--reference", "model.py:run", "--c", file).out
    return out, read_yaml(project / "golden-guard.yaml").data


@pytest.mark.sample("hop")
@pytest.mark.parametrize(
    "name", [name for name in SHAPES if "hop" in name or "tuple," in name or "DataFrame" in name]
)
def test_a_mistake_that_is_there_at_init_is_red_until_it_is_mended(project, name):
    file, named = write_shape(project, name)
    right = project.read(file)
    project.edit(file, *SHAPES[name][2][0])
    project.ok("init", "--seconds", "0", *named)
    project.ok("update")
    assert project.run("test").code == Exit.WRONG
    project.write(file, right)
    project.ok("test")


def test_lengths_are_measured_through_pointers_and_helpers(project):
    c = """
static void doubled(const float *x, float *to) {
    for (int i = 0; i < 4; i++) to[i] = 2 * x[96 + i];
}
void run(const float *x, float *out) { *out = *x; doubled(x, &out[1]); }"""
    out, config = drafted(project, "def run(x): return np.concatenate([x[:1], x[96:] * 2])", c)
    assert (config["inputs"]["x"]["shape"], config["outputs"]["out"]["shape"]) == ([100], [5])
    assert "Check" not in out


@pytest.mark.parametrize(("least", "typical"), [(64, 64), (65, 256)])
def test_the_typical_length_is_one_that_the_c_takes(project, least, typical):
    body = f"if (n < {least}) return -1; *out = x[n - 1]; return 0;"
    c = f"int run(const float *x, int n, float *out) {{ {body} }}"
    assert drafted(project, "def run(x): return x[-1]", c)[1]["sizes"]["n"]["typical"] == typical


@pytest.mark.parametrize(
    ("python", "c", "call"),
    [
        ("x, seconds=0.025, taps=13", "float run(const float x[4], int a, float b) {", "TODO"),
        ("x, seconds=25, taps=13", "float run(const float x[4], int a, float b) {", "(x, 25, 13)"),
        ("x", "struct Gain { Gain(float) {} float run(const float x[4]) {", "TODO"),
    ],
    ids=["defaults that do not fit", "defaults that fit", "a constructor's argument"],
)
def test_a_setting_with_no_value_that_fits_is_left_open(project, python, c, call):
    file, end = ("dsp.cpp", "};") if "struct" in c else ("dsp.c", "")
    _, config = drafted(
        project, f"def run({python}): return x[3]", f"{c} return x[3]; }}{end}", file
    )
    assert call in config["c"]["call"]


@needs("avr-gcc", "simavr")
@pytest.mark.parametrize(("ctype", "listed"), [("float", ["host", "avr"]), ("double", [])])
def test_the_target_is_listed_if_the_twin_can_run_there(project, ctype, listed):
    project.write("platformio.ini", "[env:uno]\nplatform = atmelavr\n")
    c = f'#include "driver/adc.h"\n{ctype} run(const {ctype} x[4]) {{ return x[3]; }}'
    out, config = drafted(project, "def run(x): return x[3]", c)
    assert (list(config.get("toolchains", ())), config["c"]["without"]) == (
        listed,
        ["driver/adc.h"],
    )
    assert ("avr, is left out" in out) == (not listed)


@pytest.mark.thorough
@needs("cmake")
def test_the_projects_build_gives_the_length_that_is_measured(project):
    lists = "project(fw C)\nadd_library(dsp dsp.c)\ntarget_compile_definitions(dsp PRIVATE LAST=10)"
    project.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.16)\n{lists}\n")
    project.write("dsp.h", "float run(const float *x);\n")
    c = '#include "dsp.h"\nfloat run(const float *x) { return x[LAST]; }'
    _, config = drafted(project, "def run(x): return x[-1]", c)
    assert (config["c"]["build"], config["inputs"]["x"]["shape"]) == ({"cmake": "."}, [11])


def test_standard_headers_are_neither_missing_nor_taken_from_a_library(project):
    project.write("lib/flat/string.h", "#error This is not libc's.\n")
    project.write("dsp.h", "#include <cmath>\n#include <string.h>\nfloat run(const float x[4]);\n")
    c = '#include "dsp.h"\nfloat run(const float x[4]) { return std::fabs(x[3]); }'
    _, config = drafted(project, "def run(x): return abs(x[3])", c, "dsp.cpp")
    assert not {"without", "include"} & set(config["c"])


def test_a_setting_that_the_constructor_takes_is_not_set_again(project):
    project.write(
        "gain/gain.py",
        """
        class Gain:
            def __init__(self, freq=3.0):
                self.freq = freq
            def run(self, x):
                return x[3] * self.freq
        """,
    )
    project.write("gain/__init__.py", "from gain.gain import Gain\n")
    project.write(
        "gain.hpp",
        """
        struct Gain {
            float hz;
            Gain(float freq = 3) : hz(freq) {}
            ~Gain() {}
            void setFrequency(float f) { hz = f; }
            float run(const float x[4]) { return x[3] * hz; }
        };
        """,
    )
    assert "TODO" not in project.ok("init", "--seconds", "0").out
    assert "setFrequency" not in project.read("golden-guard.yaml")


def test_a_reference_that_no_call_satisfies_leaves_a_todo(project):
    c = "float run(float a) { return a; }"
    out, _ = drafted(project, "def run(a): return a.reshape(7, 7, 7)", c)
    assert "fill in the TODO" in out


def test_a_wrong_sign_does_not_turn_one_block_into_frames(project):
    python = "def run(x): return np.fft.fft(np.asarray(x, float))[[3, 7, 13, 23, 37, 59]]"
    c = """#include <math.h>
    #define BLOCK 192
    #define TONES 6
    static const int bins[TONES] = {3, 7, 13, 23, 37, 59};
    void run(const int16_t x[BLOCK], float iq[2 * TONES]) {
        for (int k = 0; k < TONES; k++) {
            iq[2 * k] = iq[2 * k + 1] = 0;
            for (int n = 0; n < BLOCK; n++) {
                iq[2 * k] += x[n] * cosf(6.2831853f * (bins[k] * n % BLOCK) / BLOCK);
                iq[2 * k + 1] += x[n] * sinf(6.2831853f * (bins[k] * n % BLOCK) / BLOCK);
            }
        }
    }"""
    _, config = drafted(project, python, c)
    assert (config["inputs"]["x"]["shape"], config["outputs"]["iq"]["shape"]) == ([192], [6])


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("16 x of 0 to 1023 -> volts", {(0, 1023)}),
        ("x: -2048..2047, from the ADC", {(-2048, 2047)}),
        ("x: 0-4095", {(0, 4095)}),
        ("x: 0 to 1000", set()),
        ("Scales x to 0..255", set()),
        ("x -> 0 to 255", set()),
        ("Takes x. The result is 0 to 255", set()),
    ],
)
def test_only_a_converters_range_right_after_the_name_is_stated(text, stated):
    assert stated_range.of("x", text) == stated


@pytest.mark.parametrize(("docstring", "taken"), [("x is 0 to 1023.", [0, 1023]), ("Last.", None)])
def test_a_range_is_taken_only_from_both_sides(project, docstring, taken):
    c = "/* x: 0 to 1023 */\nint run(const uint16_t x[4]) { return x[3]; }"
    _, config = drafted(project, f'def run(x):\n    "{docstring}"\n    return x[3]', c)
    assert config["inputs"]["x"].get("range") == taken


_UNO = "[env:uno]\nplatform = atmelavr\n"
_WIDTHS = {
    "long arrays": (
        "def run(x): return x[1:] // 2",
        "void run(const long x[8], long *y) { for (int i = 0; i < 7; i++) y[i] = x[i + 1] >> 1; }",
        ["int32", "int32"],
    ),
    "ints in place": (
        "def run(x): return x // 2",
        "void run(unsigned *x, int n) { while (n--) x[n] /= 2; }",
        ["uint16", "uint16"],
    ),
    "rows, and a result by value": (
        "def run(x): return x[1, 2] // 2",
        "typedef int cell;\nint run(const cell x[2][3]) { return x[1][2] >> 1; }",
        ["int16", "int32"],
    ),
}


@needs("avr-gcc", "simavr")
@pytest.mark.sample("long arrays")
@pytest.mark.parametrize(("python", "c", "dtypes"), _WIDTHS.values(), ids=_WIDTHS)
def test_an_integer_gets_the_width_that_it_has_on_the_target(project, python, c, dtypes):
    project.write("platformio.ini", _UNO)
    _, config = drafted(project, python, c)
    ports = (*config["inputs"].values(), *config["outputs"].values())
    assert [port["dtype"] for port in ports] == dtypes
    project.ok("update")
    result = project.result("test")
    assert (result["exit"], [run["toolchain"] for run in result["runs"]]) == (0, ["host", "avr"])


_OVERRUNS = {
    "a write past the end": "y[8] = 0;",
    "a write before the start": "y[-1] = 0;",
    "a changed input": "*(long *)x = 1;",
    "a read past the end": "y[7] += x[8];",
}


@needs("avr-gcc", "simavr")
@pytest.mark.sample("a write past the end")
@pytest.mark.parametrize("mistake", _OVERRUNS.values(), ids=_OVERRUNS)
def test_an_overrun_of_an_array_that_is_passed_as_a_copy_fails_on_this_computer(project, mistake):
    project.write("platformio.ini", _UNO)
    c = "void run(const long x[8], long *y) { for (int i = 8; i--;) y[i] = x[i] >> 1; return; }"
    drafted(project, "def run(x): return x // 2", c)
    project.ok("update")
    project.edit("dsp.c", "return;", mistake)
    assert project.run("test", "--cc", "cc").code == Exit.WRONG
