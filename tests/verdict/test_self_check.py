"""A build whose judge cannot turn red is void."""

import re

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.project import codes
from tests.helpers.tools import COMPILERS, write_program
from tests.helpers.twins import write_copier, write_twice


def miscompiling(project, cc, edit):
    """A compiler that gets the harness's rule wrong."""
    script = f"""
    for word; do case "$word" in */gg_scenes.c)
        sed -i '{edit}' "${{word%/*}}/gg_rule.h" "${{word%/*}}/gg_frozen.h";; esac; done
    exec {cc} "$@"
    """
    return write_program(project.folder.parent / "faulty-cc", script)


@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        ("s/return rounded_gap <=/return 1 || rounded_gap <=/", "accepts a wrong float"),
        (
            "s/return got == expected ||/return 1 ||/",
            "accepts a NaN float and accepts a NaN double",
        ),
        ("s/store(values, port->width, i, initial_value.*/;/", "accepts an unwritten float"),
        ("s/return wrong;/return 1;/", "rejects a right float"),
    ],
)
def test_a_rule_that_was_miscompiled_voids_a_run_that_would_pass(frozen, cc, edit, fault):
    result = frozen.result("test", "--cc", miscompiling(frozen, cc, edit))
    (finding,) = result["findings"]
    assert (result["exit"], result["compared"]) == (Exit.UNCHECKED, 0)
    assert finding["code"] == "self-check-failed"
    assert f"build {fault}" in finding["message"]


def test_a_value_that_the_harness_alone_accepts_voids_the_run(frozen):
    compiler = miscompiling(frozen, "cc", "s/wrong += /wrong += i < 3 \\&\\& /")
    frozen.ok("test", "--cc", compiler)
    write_twice(frozen, "y[3] = 0;")
    run = frozen.fails("verdicts-disagree", "test", "--cc", compiler)
    assert run.code == Exit.UNCHECKED
    assert re.search(r"small .*harness .*0 .*golden-guard 1 ", run.out)


@pytest.mark.parametrize(
    ("mode", "found"), [("FE_TONEAREST", []), ("FE_UPWARD", ["verdicts-disagree"])]
)
def test_a_value_that_the_harness_alone_rejects_voids_the_run(project, mode, found):
    # 1 - -1e-20 is the tolerance when rounded to nearest, and past it when rounded up.
    scene = 'def scene_tiny():\n "it"\n return -1e-20'
    call = f"out_float64 = 1; fesetround({mode});"
    write_copier(
        project,
        ["float64"],
        [],
        scene,
        "tolerance: {abs: 1}, unchecked: {out_float64: it is tiny}",
        call,
    )
    project.configure("<math.h>", "<fenv.h>")
    assert codes(project.result("test")) == found


def test_an_exported_test_is_void_too_and_so_is_its_log(frozen):
    frozen.ok("export", "out")
    frozen.edit("out/harness/gg_frozen.h", "return wrong;", "return 0;")
    run = frozen.spawn("make", "-C", "out", "run")
    assert run.code != 0
    assert "the run is void" in run.out
    assert "0 failures" not in run.out
    frozen.write("serial.log", run.out)
    assert frozen.fails("self-check-failed", "test", "--log", "serial.log").code == Exit.UNCHECKED
