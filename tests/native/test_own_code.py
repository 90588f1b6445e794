"""A call that uses none of the user's code is no pass."""

import json

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.tools import COMPILERS, needs

SUM = "for (int i = 0; i < 4; i++) y[i] = 2 * x[i];"
BODY = f"(const float *x, float *y) {{ {SUM} }}"
HEADER = """
#include <math.h>
#define LENGTH 4
typedef float sample;
static const float gain = 2;
static inline float half(float v) { return v / 2; }
void twice(const float *x, float *y);
"""


def outcome(project, call, header=HEADER, cc="gcc", command="test", **keys):
    project.write("twin.h", header)
    keys = {"sources": ["twin.c"], "headers": ["twin.h"], "call": call, **keys}
    config = project.read("golden-guard.yaml").partition("c:\n")[0]
    project.write("golden-guard.yaml", f"{config}c: {json.dumps(keys)}\nscenes: [scenes.yaml]\n")
    project.freeze()
    result = project.result(command, "--cc", cc)
    return result["exit"], [finding["code"] for finding in result["findings"]]


@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize(
    "call",
    [
        SUM,
        f"/* twice(x, y); */ {SUM}",
        f"(void)twice; (void)sizeof(half(1)); {SUM}",
        f"if (0) twice(x, y); else {SUM}",
        f"#ifdef NEVER\ntwice(x, y);\n#endif\n{SUM}",
        "for (int i = 0; i < LENGTH; i++) y[i] = (sample)(gain * fabsf(x[i]));",
        "#define TWICE(v) (2 * (v))\nfor (int i = 0; i < 4; i++) y[i] = TWICE(x[i]);",
    ],
)
def test_a_call_that_does_the_sum_itself_tests_nothing(doubler, call, cc):
    assert outcome(doubler, call, cc=cc) == (Exit.UNCHECKED, ["no-own-code"])


@pytest.mark.parametrize("command", ["run", "hunt", "prove", "calibrate"])
def test_no_command_passes_such_a_call(doubler, command):
    assert outcome(doubler, SUM, command=command) == (Exit.UNCHECKED, ["no-own-code"])


def test_such_a_call_is_not_exported(doubler):
    assert outcome(doubler, SUM, sources=[], headers=[]) == (Exit.UNCHECKED, ["no-own-code"])
    assert doubler.run("export", "out").code == Exit.UNCHECKED


@needs("g++")
def test_the_standard_library_and_a_lambda_are_not_the_users_code(doubler):
    call = "auto f = [](float v) { return 2 * v; }; std::transform(x, x + 4, y, f); f(1);"
    keys = {"headers": ["twin.h", "<algorithm>"], "language": "c++"}
    assert outcome(doubler, call, **keys) == (Exit.UNCHECKED, ["no-own-code"])


@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize(
    ("call", "header", "keys"),
    [
        ("void twice(const float *, float *); twice(x, y);", "", {}),
        ("void (*run)(const float *, float *) = twice; run(x, y);", HEADER, {}),
        ("for (int i = 0; i < 4; i++) y[i] = 4 * half(x[i]);", HEADER, {"sources": []}),
        ("for (int i = 0; i < 4; i++) y[i] = TWICE(x[i]);", "#define TWICE(v) (2 * (v))", {}),
        ("for (int i = 0; i < 4; i++) y[i] = gains[i] * x[i];", "int gains[] = {2,2,2,2};", {}),
        ("run_2(x, y);", f"#define MAKE(n) static void run_##n{BODY}\nMAKE(2)", {}),
        ("quot(x, y);", f"#include <stdlib.h>\nstatic void quot{BODY}", {}),
        ('#include "twin.h"\n', "for (int i = 0; i < 4; i++) out[i] = 2 * in[i];", None),
        ("for (int i = 0; i < 4; i++) y[i] = ldexpf(x[i], 1);", "", "system"),
        ("Gain(x, y);", f"struct Gain {{ Gain{BODY} }};", "c++"),
        ("Gain gain(x, y);", f"struct Gain {{ Gain{BODY} }};", "c++"),
        ("dsp::copy<4>(x, y);", f"namespace dsp {{ template <int> void copy{BODY} }}", "c++"),
    ],
)
def test_any_way_to_reach_the_users_code_will_do(doubler, call, header, keys, cc):
    if keys is None:
        call, keys = f"const float *in = x; float *out = y;\n{call}", {"headers": []}
    elif keys == "system":
        keys = {"sources": [], "headers": ["<math.h>"]}
    elif keys == "c++":
        call = call.replace("Gain(x, y);", "delete new Gain(x, y);")
        keys = {"language": "c++", "headers": ["twin.h", "<algorithm>"]}
    assert outcome(doubler, call, header, cc, **keys) == (Exit.OK, [])
