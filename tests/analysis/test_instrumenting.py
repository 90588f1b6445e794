"""Which code is mutated, and that awkward code costs time and nothing else."""

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.proofs import FEW, fates
from tests.helpers.tools import COMPILERS, needs
from tests.helpers.twins import set_c, write_scalar

SCENES = [-7, 0, 1, 30]


def proof(project, *options):
    result = project.result("prove", *FEW, *options)
    assert result["proofs"], result["findings"]
    return result["proofs"][0] | result["mutants"] | {"fates": fates(result)}


@pytest.fixture
def layered(project):
    project.write("vendor/dsp.h", "static int twice(int x) { return 2 * x; }")
    project.write("lib/own.h", "\ufeffstatic int plus(int x) { return x + 3; }\r\n// \xb5\r\n")
    c = '#include "vendor/dsp.h"\n#include "lib/own.h"\nint f(int x) { return twice(plus(x)); }'
    write_scalar(project, c, "2 * (x + 3)", SCENES)
    return project


def test_headers_are_mutated_and_vendor_code_is_not(layered):
    before = layered.snapshot()
    assert proof(layered)["files"] == ["lib/own.h", "twin.c"]
    assert layered.snapshot() == before


@pytest.mark.parametrize(
    ("patterns", "files"), [('"**/*.h"', ["lib/own.h"]), ("vendor/dsp.h", ["vendor/dsp.h"])]
)
def test_c_mutate_narrows_it_and_may_name_a_vendors_file(layered, patterns, files):
    set_c(layered, f"mutate: [{patterns}]")
    assert proof(layered)["files"] == files


def test_a_pattern_that_matches_nothing_is_an_error_and_no_mutants_is_no_pass(layered):
    set_c(layered, "mutate: [twim.c]")
    run = layered.fails("mutate-matches-nothing", "prove")
    assert (run.code, 'Did you mean "twin.c"?' in run.out) == (Exit.USAGE, True)
    layered.configure("twim.c", "twin.h")
    assert layered.fails("no-mutants", "prove").code == Exit.UNCHECKED


@pytest.mark.parametrize("how", ["ignored", "a repository"])
def test_what_git_does_not_hold_as_ours_is_not_mutated(layered, how):
    layered.commit()
    layered.git("rm", "-qr", "--cached", "lib")
    layered.write(".gitignore", "lib\n" if how == "ignored" else "")
    layered.git("init", "-q", "lib" if how == "a repository" else ".")
    assert proof(layered)["files"] == ["twin.c"]


def test_code_that_is_compiled_out_or_never_called_is_not_counted(project):
    plain = "int f(int x) {\nreturn x + 3;\n}\n"
    write_scalar(project, plain, "x + 3", SCENES)
    total = proof(project)["total"]
    dead = "#ifdef DEBUG\nif (x) {\n#elif 0\nx *= 9;\n#endif\n/*\n#if 0\n*/\nreturn"
    other = "void driver(int);\nint main(void) { driver(1 + 2); }\n"
    project.write("twin.c", plain.replace("return", dead) + other)
    found = proof(project)
    assert (found["total"], found["uncalled"], found["unreached"]) == (total, ["main"], [])
    project.write("twin.c", other)
    project.write("vendor/f.h", "static int f(int x) { return x + 3; }\n")
    project.write("twin.h", '#include "vendor/f.h"\n')
    assert "`c.call` reaches none" in project.fails("no-mutants", "prove", *FEW).out


AWKWARD = {
    "a label": "int g(int x) { int t = 0; again: t += 1; if (t < 3) goto again; return x + t; }",
    "a macro that declares": "#define LET(n) int t = n\nint g(int x) { LET(3); return x + t; }",
    "a line number": "int g(int x) {\n#line 3\nx += 0; return x + __LINE__; }",
    "a table": "static const int t[] = {1, 2};\nint g(int x) { return x + t[0] + t[1]; }",
    "a head under #if": "#if 1\nint g(int x) {\n#else\nint g(long x) {\n#endif\nreturn x + 3; }",
}


@pytest.mark.sample("a label", "a table", "under #if")
@pytest.mark.parametrize(
    ("name", "cc"),
    [*((name, "cc") for name in AWKWARD), pytest.param("a label", "clang", marks=needs("clang"))],
)
def test_what_will_not_go_into_the_one_program_is_compiled_singly(project, name, cc):
    c = f"{AWKWARD[name]}\nint f(int x) {{ return 2 * g(x); }}"
    write_scalar(project, c, "2 * (x + 3)", SCENES)
    found = proof(project, "--cc", cc)
    assert 0 < found["compiled_singly"] < found["total"]
    assert found["caught"] > found["total"] / 2


def test_a_macro_is_mutated_in_builds_of_its_own(project):
    c = "#define IS_HIGH(x) ((x) > \\\n 9)\nint f(int x) { return IS_HIGH(x); }"
    write_scalar(project, c, "int(x > 9)", SCENES)
    found = proof(project)
    assert (found["compiled_singly"], found["not_compiled"]) == (2, 0)
    assert [change for change in found["fates"] if "9" in change] == ["(x) > \\ 9 => (x) >= 9"]


def test_wraps_rails_seeds_and_floors_go_into_the_one_program(project):
    c = """#include <math.h>
    int f(int x) {
        const short in[2] = {(short)x, 3};
        int low = 32767;
        long long squares = 0;
        for (int i = 0; i < 2; i++) {
            if (in[i] == -32768) continue;
            if (in[i] < low) low = in[i];
            squares += in[i] * in[i];
        }
        double power = (double)squares / 2;
        if (power < 1e-6) power = 1e-6;
        return low + (int)(sqrt(2 * power + 1e-6) + 0.5);
    }"""
    python = "3 + 3 if x == -32768 else min(int(x), 3) + int(np.sqrt(int(x) ** 2 + 9) + 0.5)"
    write_scalar(project, c, python, SCENES, "int16")
    found = proof(project)
    assert (found["compiled_singly"], found["not_compiled"]) == (0, 0)
    for change in [
        "in[i] * in[i] => (short)(in[i] * in[i])",
        "in[i] == -32768 => in[i] == -32768 || in[i] == 32767",
        "low = 32767 => low = in[0]",
    ]:
        assert found["fates"][change] == "missed"


def test_an_inline_function_that_links_only_when_it_is_optimised_is_mutated(project):
    c = "inline int g(int x) { return x + 3; }\nint f(int x) { return g(x); }"
    write_scalar(project, c, "x + 3", SCENES)
    assert proof(project)["caught"] > 5


def test_a_mutant_that_does_not_compile_is_no_catch(project):
    c = "int f(int x) { static const int t[] = {[1] = 3}; return x + t[1]; }"
    write_scalar(project, c, "x + 3", SCENES)
    total = proof(project)["total"]
    guard = "#define ONE(n) (sizeof(char[(n) == 1 ? 1 : -1]))\n"
    project.write("twin.c", guard + c.replace("t[1]", "t[ONE(1)]"))
    found = proof(project)
    assert (found["not_compiled"], found["total"]) == (2, total - 2)


@pytest.mark.parametrize("cc", COMPILERS)
def test_strict_flags_reject_no_mutant_and_switching_changes_no_type(project, cc):
    c = "float f(float x);\nfloat f(float x) {\nconst float y = x + 0.1f;\nreturn y * 0.1f; }\n"
    python = "(np.float32(x) + np.float32(0.1)) * np.float32(0.1)"
    write_scalar(project, c, python, [0.3, 777.7], "float32", "float32, tolerance: exact")
    set_c(project, "flags: [-std=c99, -pedantic-errors, -Wall, -Wextra, -Werror]")
    found = proof(project, "--cc", cc)
    assert (found["not_compiled"], found["compiled_singly"], found["missed"]) == (0, 0, 0)


@needs("g++")
def test_cxx_is_mutated_and_so_is_what_runs_before_main(project):
    cxx = """
    namespace dsp {
    struct Offset { int value; Offset() { value = 3; } };
    static const Offset offset;
    constexpr int none(int k) { return k - 1; }
    template <typename T> T plus(T x) { constexpr T z = none(1); return x + offset.value + z; }
    }
    extern "C" int f(int x) { auto y = dsp::plus(x); return y; }
    """
    write_scalar(project, "int f(int x);", "x + 3", SCENES)
    project.write("twin.cpp", cxx)
    project.configure("twin.c]", "twin.cpp]")
    found = proof(project)
    assert 0 < found["compiled_singly"] < found["total"] * 0.6
    assert set(found["fates"].values()) <= {"no_difference"}


def test_a_mutant_that_loops_in_code_with_no_counter_is_caught_by_the_clock(project):
    write_scalar(project, "void g(int);\nint f(int x) { g(0); return x; }", "x", [5])
    project.write("vendor/g.c", "void g(int n) { for (volatile int k = n; k > 0;) {} }")
    project.configure("[twin.c]", "[twin.c, vendor/g.c]")
    found = proof(project)["fates"]
    assert ("g(0) => g(1)" in found, found["g(0) => g(-1)"]) == (False, "no_difference")
