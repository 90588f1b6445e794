"""A call that uses none of the user's code is no pass."""

import json

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.project import codes
from tests.helpers.tools import COMPILERS, M4F, SANITIZERS, needs

SUM = "for (int i = 0; i < 4; i++) y[i] = 2 * x[i];"
BODY = f"(const float *x, float *y) {{ {SUM} }}"
HEADER = """
#include <math.h>
#define LENGTH 4
#define MAX(a, b) ((a) > (b) ? (a) : (b))
float unreached(float v) { return v / 3; }
typedef float sample;
static const float gain = 2;
static inline float half(float v) { return v / 2; }
void twice(const float *x, float *y);
"""
NO_SOURCES = {"sources": []}
CXX = {"language": "c++", "headers": ["twin.h", "<algorithm>"]}


def outcome(project, call, header=HEADER, cc="gcc", command="test", **keys):
    project.write("twin.h", header)
    keys = {"sources": ["twin.c"], "headers": ["twin.h"], "call": call, **keys}
    config = project.read("golden-guard.yaml").partition("\nc:")[0]
    project.write("golden-guard.yaml", f"{config}\nc: {json.dumps(keys)}\nscenes: [scenes.yaml]\n")
    project.freeze()
    result = project.result(command, "--cc", cc)
    return result["exit"], codes(result)


@pytest.mark.sample("(void)twice", "LENGTH", "MAX(", "static float", "#define")
@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize(
    "call",
    [
        SUM,
        f"/* twice(x, y); */ {SUM}",
        f"(void)twice; (void)sizeof(half(1)); {SUM}",
        f"if (0) twice(x, y); else {SUM}",
        f"if (8 > 64) twice(x, y); else {SUM}",
        f"#ifdef NEVER\ntwice(x, y);\n#endif\n{SUM}",
        "for (int i = 0; i < LENGTH; i++) y[i] = (sample)(gain * fabsf(x[i]));",
        "for (int i = 0; i < 4; i++) y[i] = MAX(2 * x[i], 0);",
        "float (*size)(float) = fabsf; for (int i = 0; i < 4; i++) y[i] = 2 * size(x[i]);",
        "static float g[] = {2, 2, 2, 2}; for (int i = 0; i < 4; i++) y[i] = g[i] * x[i];",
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
    assert doubler.fails("no-own-code", "export", "out").code == Exit.UNCHECKED


@pytest.mark.sample("gcc")
@needs("g++")
@pytest.mark.parametrize("cc", COMPILERS)
def test_the_standard_library_and_a_lambda_are_not_the_users_code(doubler, cc):
    call = "auto f = [](float v) { return 2 * v; }; std::transform(x, x + 4, y, f); f(1);"
    call += "std::vector<float> copy(x, x + 4);"
    keys = {"headers": ["twin.h", "<algorithm>", "<vector>"], "language": "c++"}
    assert outcome(doubler, call, cc=cc, **keys) == (Exit.UNCHECKED, ["no-own-code"])


@pytest.mark.sample("gcc")
@pytest.mark.parametrize("cc", COMPILERS)
def test_the_counters_of_a_coverage_build_are_not_the_users_code(doubler, cc):
    assert outcome(doubler, SUM, cc=cc, flags=["--coverage"]) == (Exit.UNCHECKED, ["no-own-code"])


def test_a_macro_of_numbers_alone_is_a_constant(doubler):
    call = SUM.replace("2 *", "MAX(2, -.5f) *")
    assert outcome(doubler, call, **NO_SOURCES) == (Exit.UNCHECKED, ["no-own-code"])


def test_a_mirror_in_a_source_is_no_use_of_it(doubler):
    doubler.append("twin.c", "#define GAIN_IN_C 2")
    doubler.write("contract.yaml", "GAIN: 2")
    contract = "contract: {source: contract.yaml, mirrors: {GAIN: GAIN_IN_C}}"
    doubler.configure("reference:", f"{contract}\nreference:")
    assert outcome(doubler, SUM) == (Exit.UNCHECKED, ["no-own-code"])
    assert outcome(doubler, "twice(x, y);") == (Exit.OK, [])


@needs("g++")
def test_a_cxx_library_counts(doubler):
    doubler.write("twin.cpp", f"namespace dsp {{ void twice{BODY} }}")
    doubler.must("sh", "-c", "g++ -c twin.cpp && ar rc libtwin.a twin.o")
    header = "namespace dsp { void twice(const float *, float *); }"
    keys = {**CXX, "sources": [], "libs": ["./libtwin.a"]}
    assert outcome(doubler, "dsp::twice(x, y);", header, **keys) == (Exit.OK, [])


@pytest.mark.sample("(*run)", "half(", "TWICE(", "gains[", "ldexpf", "header13", "Gain gain")
@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize(
    ("call", "header", "keys"),
    [
        ("void twice(const float *, float *); twice(x, y);", "", {}),
        ("void (*run)(const float *, float *) = twice; run(x, y);", HEADER, {}),
        ("for (int i = 0; i < 4; i++) y[i] = 4 * half(x[i]);", HEADER, NO_SOURCES),
        ("for (int i = 0; i < 4; i++) y[i] = TWICE(x[i]);", "#define TWICE(v) 2 * v", NO_SOURCES),
        ("for (int i = 0; i < 4; i++) y[i] = gains[i] * x[i];", "int gains[] = {2,2,2,2};", {}),
        ("run_2(x, y);", f"#define MAKE(n) static void run_##n{BODY}\nMAKE(2)", {}),
        ("quot(x, y);", f"#include <stdlib.h>\nstatic void quot{BODY}", {}),
        (
            'const float *in = x; float *out = y;\n#include "twin.h"\n',
            "for (int i = 0; i < 4; i++) out[i] = 2 * in[i];",
            {"headers": []},
        ),
        (
            "for (int i = 0; i < 4; i++) y[i] = ldexpf(x[i], 1);",
            "",
            {"sources": [], "headers": ["<math.h>"]},
        ),
        (f"GO({'0.20657208f, ' * 6}x, y);", f"#define GO(a,b,c,d,e,f,x,y) {SUM}", NO_SOURCES),
        (SUM.replace("2 *", "net__w[i] *"), "int net__w[] = {2, 2, 2, 2};", {}),
        ("go(x, y);", f"inline void go{BODY}", NO_SOURCES),
        ("twice(x, y);", HEADER, {"sources": [], "flags": ["twin.c"]}),
        ("go(x, y);", f"#ifndef __OPTIMIZE__\n#error\n#endif\nstatic inline void go{BODY}", {}),
        ("go(x, y);", f"#pragma GCC system_header\nstatic inline void go{BODY}", {}),
        ("Gain gain(x, y);", f"template <int> struct G {{ G{BODY} }}; using Gain = G<4>;", CXX),
        ("F{}(x, y);", f"struct G {{ void operator(){BODY} }}; using F = G;", CXX),
        ("dsp::copy<4>(x, y);", f"namespace dsp {{ template <int> void copy{BODY} }}", CXX),
    ],
)
def test_any_way_to_reach_the_users_code_will_do(doubler, call, header, keys, cc):
    assert outcome(doubler, call, header, cc, **keys) == (Exit.OK, [])


@pytest.mark.sample("m4f", "flto")
@pytest.mark.parametrize("cc", [M4F, *SANITIZERS, "gcc -flto"])
def test_every_kind_of_build_tells_the_two_apart(doubler, cc):
    assert outcome(doubler, SUM, cc=cc) == (Exit.UNCHECKED, ["no-own-code"])
    assert outcome(doubler, "twice(x, y);", cc=cc) == (Exit.OK, [])
    assert outcome(doubler, "go(x, y);", f"static void go{BODY}", cc) == (Exit.OK, [])


def test_a_library_counts_only_where_the_call_needs_it(doubler):
    doubler.must("sh", "-c", "gcc -c twin.c && ar rc libtwin.a twin.o")
    keys = {"sources": [], "libs": ["./libtwin.a", "pthread"]}
    assert outcome(doubler, "twice(x, y);", **keys) == (Exit.OK, [])
    own_sum = SUM.replace("x[i]", "fabsf(x[i])")
    assert outcome(doubler, own_sum, **keys) == (Exit.UNCHECKED, ["no-own-code"])
