"""A read beside an input fails whenever it can change a result, and is told from state."""

import pytest

from golden_guard.model.dtypes import c_type
from tests.helpers.project import codes
from tests.helpers.tools import M4F
from tests.helpers.twins import declare_stateful, set_c, write_kernel, write_twice

DTYPES = [f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
DTYPES += ["float32", "float64"]
# Each is Python's expression, and C that also takes in `v`, the value from outside.
USES = {
    "sum": ("a.sum()", "y = a[0] + a[1] + v;"),
    "maximum": ("a.max()", "y = v > a[1] ? v : a[1];"),
    "minimum": ("a.min()", "y = v < a[0] ? v : a[0];"),
    "count": ("(a > 2).sum()", "y = 1 + (v > 2);"),
    "product": ("a.prod()", "y = (double)a[0] * a[1] * v;"),
}
MAXIMUM = "if (x[4] > 1000) y[0] += 0.01f;"  # within the tolerance, and blind to a NaN
PAST_X = "the C reads past the end of its input x."


def write_uses(project, dtypes, uses):
    """A twin with a scene for each dtype and use, in which it reads one value too many."""
    cases = [(dtype, use) for dtype in dtypes for use in uses]
    branches = (
        f"if (which == {n}) {{ const {c_type(d)} *a = in_{d}, v = a[place]; {USES[use][1]} }}"
        for n, (d, use) in enumerate(cases)
    )
    lines = [
        "reference: uses.py:use",
        "inputs:",
        *(f"  in_{d}: {{dtype: {d}, shape: [2], default: [2, 3]}}" for d in dtypes),
        "  which: {dtype: int32}",
        "outputs: {y: {dtype: float64, tolerance: exact}}",
        "c:",
        "  headers: [kernel.h]",
        "  call: |",
        f"    KERNEL(volatile int place = 2; {' '.join(branches)})",
        "scenes: [scenes.yaml]",
    ]
    project.write("golden-guard.yaml", "\n".join(lines))
    write_kernel(project)
    values = ", ".join(USES[use][0] for _, use in cases)
    body = f"a = arrays[0]\n    return float([{values}][arrays[-1]])"
    project.write("uses.py", f"def use(*arrays):\n    {body}\n")
    scenes = (
        f"- {{name: {d}_{use}, catches: it, inputs: {{which: {n}}}}}\n"
        for n, (d, use) in enumerate(cases)
    )
    project.write("scenes.yaml", "".join(scenes))
    project.freeze()
    return cases


def facts(result):
    return [(finding["code"], finding["message"]) for finding in result["findings"]]


def test_each_use_of_a_value_past_each_dtype_fails_and_names_the_input(project):
    cases = write_uses(project, DTYPES, USES)
    project.ok("export", "out")  # which forks for each trial, and so is the faster way
    project.spawn("sh", "-c", "make -s -C out run CFLAGS=-O0 > run.log")
    facts_due = [f"the C reads past the end of its input in_{dtype}." for dtype, _ in cases]
    result = project.result("test", "--log", "run.log")
    assert facts(result) == [("read-out-of-bounds", fact) for fact in facts_due]
    assert all(fact.replace("its input ", "") in project.read("run.log") for fact in facts_due)


def test_a_read_before_a_later_input_is_named(project):
    write_uses(project, ["int16", "float32"], ["minimum"])
    project.configure("place = 2", "place = -1")
    assert facts(project.result("test")) == [
        ("read-out-of-bounds", f"the C reads before the start of its input in_{dtype}.")
        for dtype in ("int16", "float32")
    ]


@pytest.mark.parametrize(
    "statement",
    [
        "y[0] += 0 * x[4];",  # only a NaN shows
        "y[0] += fmaxf(0, fabsf(x[4] - x[-1]));",  # equal zones would cancel
        "if (x[4] > 1000) abort();",
    ],
)
def test_a_read_that_few_values_show_fails(frozen, statement):
    write_twice(frozen, statement)
    frozen.fails("read-out-of-bounds", "test")


def test_a_read_whose_value_is_dropped_passes(frozen):
    write_twice(frozen, "volatile float before = x[-1], past = x[4];")
    frozen.ok("test")


def test_a_write_that_only_a_filled_zone_brings_about_is_seen(frozen):
    write_twice(frozen, "if (x[4] > 1000) ((float *)x)[4] = 1000;")
    frozen.fails("read-out-of-bounds", "test")


def test_state_that_alternates_is_not_taken_for_a_read(frozen):
    write_twice(frozen, "static int calls; y[0] += 0.01f * (calls++ % 2);")
    frozen.fails("state-leaks", "test")
    assert "reads" not in on_a_board(frozen, "--scene", "small")
    frozen.fails("state-leaks", "test", "--log", "run.log", "--scene", "small")


@pytest.mark.parametrize("cc", ["cc", M4F])
def test_a_stateful_twin_is_covered(frozen, cc):
    write_twice(frozen, f"static int calls; y[1] += calls++; {MAXIMUM}")
    declare_stateful(frozen)
    (finding,) = frozen.result("test", "--cc", cc, "--scene", "small")["findings"]
    assert (finding["code"], finding["message"]) == ("read-out-of-bounds", PAST_X)
    assert finding["reproduce"].endswith("--scene small")


def on_a_board(project, *options):
    """Run the export in one process, as a firmware does, and return its log."""
    project.ok("export", "out", *options)
    project.write("out/harness/gg_main.c", "int gg_run(void); int main(void) { return gg_run(); }")
    project.spawn("sh", "-c", "make -s -C out run CFLAGS=-O0 > run.log")
    return project.read("run.log")


def test_a_board_names_the_read(frozen):
    write_twice(frozen, MAXIMUM)
    assert "the C reads past the end of x." in on_a_board(frozen)
    assert facts(frozen.result("test", "--log", "run.log")) == [("read-out-of-bounds", PAST_X)] * 2


def test_a_stateful_twin_on_a_board_fails_by_its_values(doubler):
    write_twice(doubler, "y[0] += x[4];")
    set_c(doubler, "stateful: true")
    doubler.freeze()
    assert "FAIL  small" in on_a_board(doubler)
    assert set(codes(doubler.result("test", "--log", "run.log"))) == {"values-differ"}
