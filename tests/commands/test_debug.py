"""`debug` and an export's `make debug`, driven through the real debuggers."""

import re
import shutil
import subprocess

import pytest

from golden_guard.native.debugger import GDB
from tests.helpers import docs
from tests.helpers.project import PROGRAM
from tests.helpers.tools import needs
from tests.helpers.twins import write_doubler, write_twice

pytestmark = needs("gdb")

LOOP = "for (int i = 0; i < 4; i++) y[i] = 2 * x[i];"
PARAMETERS = "(const float *x, float *y)"
CLASS = f"""#include <algorithm>
namespace dsp {{ struct Gain {{ virtual void apply{PARAMETERS} {{ {LOOP} }} }}; }}
static dsp::Gain gain, *some = &gain;
static int early() {{ return 1; }}
static int before_main = early();"""
# By kind: the header, the call, and where the debugger must stop.
CALLS = {
    "method": (CLASS, "(void)std::max(1, 2); some->apply(x, y);", "dsp::Gain::apply"),
    "macro of statements": (
        f"static inline void again{PARAMETERS} {{ {LOOP} }}\n"
        f"static inline void thread{PARAMETERS} {{ again(x, y); }}\n"
        "#define BOTH(x, y) y[0] = 0; if (x[0] < 0) again(x, y); thread(x, y)",
        "BOTH(x, y);",
        "thread",
    ),
}


def typed(command, *lines):
    """Run a shell command in another folder, type these lines, and return what it printed."""
    text = "".join(f"{line}\n" for line in lines)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(command, shell=True, cwd="/", input=text, **options).stdout


def printed(project, *options):
    """Return the verdict, and the command that follows it."""
    return project.ok("debug", "--scene", "large", "--print", *options).out.splitlines()


def in_batch(command, *lines):
    return typed(command.replace("gdb ", "gdb -batch ", 1).replace(GDB.separator, ex(lines), 1))


def ex(lines):
    return "".join(f"-ex '{line}' " for line in lines) + GDB.separator


def innermost(out):
    return re.search(r"#0 +(?:0x\w+ in )?(\S+) \(", out)[1]


def test_gdb_starts_in_the_users_function_on_the_scenes_inputs(frozen):
    write_twice(frozen, "y[0] = 0;")
    command = f"{PROGRAM} debug {frozen.folder} --scene large"
    out = typed(command, "frame", "print x[1]", "info source", "info breakpoints")
    assert re.search(r"large fails on .*, and in the debug build too", out)
    assert innermost(out) == "twice"
    assert "$1 = 200" in out
    assert f"Located in {frozen / 'twin.c'}" in out
    assert "No breakpoints" in out


@pytest.mark.parametrize("cc", ["gcc", pytest.param("clang", marks=needs("clang"))])
@pytest.mark.parametrize("kind", [*CALLS, "macro"])
def test_it_stops_in_the_first_function_that_the_call_reaches(doubler, kind, cc):
    header, call, function = CALLS.get(kind, (f"#define TWICE(x, y) {LOOP}", "TWICE(x, y)", ""))
    doubler.write("twin.h", header)
    doubler.configure("sources: [twin.c]", f"language: {'c++' if kind == 'method' else 'c'}")
    doubler.configure("twice(x, y);", call)
    doubler.freeze()
    out = in_batch(printed(doubler, "--cc", cc)[1], "frame")
    assert innermost(out).removesuffix("()") == (function or "gg_call")
    assert re.search(r"#0 .* at \S*" + ("twin.h:2" if function else "golden-guard.yaml:9"), out)


def test_the_printed_command_outlives_odd_paths_release_flags_and_another_debug(project):
    folder = "it's $(a) twin"
    write_doubler(project, folder)
    flags = "flags: [-O3, -s, -g0, -flto, -ffile-prefix-map=/=/gone/]"
    project.edit(f"{folder}/golden-guard.yaml", "  call:", f"  {flags}\n  call:")
    project.freeze()
    verdict, command = printed(project)
    project.ok("debug", "--scene", "small", "--print")
    out = in_batch(command, "frame", "print x[0]", "list")
    assert "passes on" in verdict
    assert innermost(out) == "twice"
    assert "$1 = 100" in out
    assert LOOP in out


@pytest.mark.parametrize(
    ("directive", "said"),
    [("ifdef", "but passes in the debug build"), ("ifndef", "but fails in the debug build")],
)
def test_it_says_when_optimisation_decides_the_verdict(frozen, directive, said):
    write_twice(frozen, f"#{directive} __OPTIMIZE__\ny[0] = 0;\n#endif")
    assert said in printed(frozen)[0]


@needs("lldb")
@pytest.mark.thorough
def test_lldb_is_used_where_there_is_no_gdb(frozen, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(
        shutil, "which", lambda name, path=None: None if name == "gdb" else which(name)
    )
    command = printed(frozen)[1].replace(" -- ", " --batch -o 'frame variable x[1]' -- ")
    assert "x[1] = 200" in typed(command)


def test_what_cannot_be_debugged_is_said(frozen, tmp_path):
    frozen.fails("debug-emulated", "debug", "--scene", "large", "--cc", "cortex-m4f")
    frozen.fails("scene-unknown", "debug", "--scene", "huge")
    frozen.fails("debugger-missing", "debug", "--scene", "large", env={"PATH": str(tmp_path)})
    frozen.append("twin.c", "not C")
    assert frozen.run("debug", "--scene", "large", "--print").code == 3
    write_doubler(frozen, "other")
    frozen.freeze()
    frozen.fails("debug-ambiguous", "debug", "--scene", "large")


def test_a_breakpoint_in_an_export_hits(imu):
    script = f"cd {imu.folder}; {docs.block_with('docs/explain.md', 'sh', 'export')}"
    out = typed(script, "break features_extract", "run", "frame", "delete", "continue")
    assert innermost(out) == "features_extract"
    assert "1 scene, 24 comparisons, 0 failures" in out
    program = "golden_test/build/golden_test"
    assert "10 scenes, 240 comparisons, 0 failures" in imu.must(program, "--no-fork")
    unknown = imu.spawn(program, "--no-fork", "alternating")
    assert (unknown.code, "imu/alternating\n" in unknown.out) == (2, True)
