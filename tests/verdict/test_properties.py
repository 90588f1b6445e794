"""Each property, its null arm, and a twin that has nothing else."""

import shutil

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.project import ROOT, codes
from tests.helpers.proofs import FEW, fates
from tests.helpers.tools import COMPILERS
from tests.helpers.twins import write_doubler, write_kernel

SUMS = "float t = 0; for (size_t i = 0; i < n; i++) y[i] = t += x[i];"
EACH = "for (size_t i = 0; i < n; i++) y[i] = {};"
SQUARES = "s = 0; for (size_t i = 0; i < n; i++) {{ s += {}; y[i] = {}; }}"
GRADIENT = "gradient: {of: s, is: y, wrt: x}"
NOISE = "{noise: {amplitude: 1, offset: 0.5}}"


def write(
    project,
    call,
    *properties,
    x=NOISE,
    n="{typical: 4, values: [1, 2]}",
    y="[n]",
    real="float32",
    more="",
):
    """A twin with no reference, whose C is a macro that the call gives its body."""
    lines = [
        f"sizes: {{n: {n}}}",
        f"inputs: {{x: {{dtype: {real}, shape: [n]{more}}}}}",
        f"outputs: {{y: {{dtype: {real}, shape: {y}}}, s: {{dtype: {real}}}}}",
        f'c: {{headers: [<math.h>, <stdlib.h>, kernel.h], call: "KERNEL({call})"}}',
        "scenes: [scenes.yaml]",
        "properties:",
        *(f"- {{{one}}}" for one in properties),
    ]
    project.write("golden-guard.yaml", "\n".join(lines) + "\n")
    write_kernel(project)
    project.write("scenes.yaml", f"- {{name: it, catches: it, inputs: {{x: {x}}}}}")


def verdict(project, *arguments, options=(), **how):
    """The code and the message of each finding of `test`."""
    write(project, *arguments, **how)
    project.ok("update")
    result = project.result("test", *options)
    assert result["exit"] == bool(result["findings"]), result["findings"]
    return faults(result)


def faults(result):
    return [(finding["code"], finding["message"]) for finding in result["findings"]]


def assert_found(found, code, fact=""):
    """Assert that a finding has this code and states this fact. With no code, there is none."""
    if code is None:
        assert found == []
    else:
        assert any(its_code == code and fact in message for its_code, message in found), found


def same_as(call, more=""):
    return f'same_as: {{call: "{call}"}}{more}'


@pytest.mark.parametrize(
    ("call", "one", "code", "fact"),
    [
        (SUMS, "prefix: {along: n}", None, ""),
        (
            EACH.format("x[i] / n"),
            "prefix: {along: n}",
            "property-broken",
            "3 of 3 values differ, first in a run of n=1",
        ),
        (EACH.format("i == 1 ? NAN : x[i]"), "prefix: {along: n}", "property-broken", "1 of 3"),
        (
            EACH.format("i == 1 ? INFINITY : x[i]"),
            "prefix: {along: n}",
            "property-broken",
            "1 of 3",
        ),
        (
            f"{SUMS} refused = n == 2;",
            "prefix: {along: n}",
            "derived-call-failed",
            "n=2 was refused",
        ),
        (EACH.format("2 * x[i]"), "batch: {along: n}", None, ""),
        (
            SUMS,
            "batch: {along: n}",
            "property-broken",
            "3 of 4 values differ, first in item 1 run alone",
        ),
        (SUMS, same_as(SUMS.replace("t += x[i]", "t = t + x[i]")), None, ""),
        (SUMS, same_as(SUMS.replace("i < n", "i + 1 < n")), "property-broken", "1 of 4"),
        (EACH.format("0"), same_as(EACH.format("-0.0f")), "property-broken", "4 of 4"),
        (SUMS, same_as(f"{SUMS} y[n] = 1;"), "write-out-of-bounds", "y[4]"),
        (SUMS, same_as(f"{SUMS} abort();"), "c-crashed", "SIGABRT in a call"),
        (SUMS, same_as(f"{SUMS} return;"), "derived-call-failed", "second path returned"),
    ],
)
def test_a_relation_holds_to_the_bit_or_fails(project, call, one, code, fact):
    assert_found(verdict(project, call, one), code, fact)


@pytest.mark.parametrize(
    ("call", "real", "code", "fact"),
    [
        (EACH.format("i == 3 ? NAN : x[i]"), "float32", "output-not-a-number", "y[3] is nan"),
        (f"{SUMS} (void)s;", "float32", "output-not-a-number", "s was never written"),
        (
            EACH.format("x[i] * 9").replace("i < n", "i < n && i < 3"),
            "int16",
            "output-read-first",
            "y[3]",
        ),
        (
            f"{SUMS} static int calls; s = calls++;",
            "float32",
            "state-leaks",
            "s is 0.0",
        ),
    ],
)
def test_with_no_reference_an_output_must_still_be_a_number_and_steady(
    project, call, real, code, fact
):
    found = verdict(project, call, "prefix: {along: n}", real=real, x="{ramp: {from: 1, step: 1}}")
    assert_found(found, code, fact)
    assert "stateful" not in project.run("test").out


@pytest.mark.parametrize(
    ("value", "slope", "x"),
    [
        ("logf(coshf(x[i]))", "tanhf(x[i])", "{noise: {amplitude: 1e-4}}"),
        ("logf(1 + expf(x[i]))", "1 / (1 + expf(-x[i]))", "-25"),
        (
            "x[i] * (1 + erff(x[i])) / 2",
            "(1 + erff(x[i])) / 2 + x[i] * expf(-x[i] * x[i]) / 1.7724539f",
            "-3.6",
        ),
    ],
)
def test_a_slope_too_slight_to_move_the_output_is_not_called_wrong(project, value, slope, x):
    write(project, SQUARES.format(value, slope), GRADIENT)
    project.append("scenes.yaml", f"\n- {{name: flat, catches: it, inputs: {{x: {x}}}}}")
    project.ok("update")
    assert "(not in flat" in project.ok("test").out


def test_a_mutant_that_leaves_a_property_unable_to_fail_is_caught(project):
    write(project, "f(x, y, n);", "batch: {along: n}")
    project.write(
        "f.h", "static void f(float *x, float *y, size_t n) {" + EACH.format("x[i] * 1.0f") + "}"
    )
    project.configure("<stdlib.h>", "<stdlib.h>, f.h")
    project.ok("update")
    survivors = fates(project.result("prove", *FEW))
    assert survivors["x[i] * 1.0f => x[i] * 1.1f"] == "within_tolerance"
    assert "x[i] * 1.0f => x[i] + 1.0f" in survivors
    project.edit("f.h", "x[i] * 1.0f", "(x[i] + 9) * 1.0f")
    assert "(x[i] + 9) * 1.0f => (x[i] + 9) * 0.0f" not in fates(project.result("prove", *FEW))


def test_integers_that_neither_path_writes_do_not_agree(project):
    call = "for (size_t i = 1; i < n; i++) y[i] = x[i];"
    found = verdict(project, call, same_as(f"{call} (void)n;"), x=7, real="int16")
    assert_found(found, "property-broken", "1 of 4")


@pytest.mark.parametrize("cc", COMPILERS)
def test_a_nan_fails_where_the_compiler_assumes_there_are_none(project, cc):
    nan = "union { unsigned b; float f; } volatile u = {0x7FC00000};"
    options = "--cc", f"{cc} -Ofast"
    assert verdict(project, nan + EACH.format("u.f"), "batch: {along: n}", options=options)


@pytest.mark.parametrize(
    ("bounds", "inside", "outside"),
    [
        ("abs: 0.25", "8.25f", "8.250001f"),
        ("rel: 0.125", "9", "9.000001f"),
        ("rms: 0.125", "8.9999f", "9.0001f"),
        ("ulp: 2", "0x1.000004p3f", "0x1.000006p3f"),
    ],
)
def test_a_propertys_tolerance_ends_at_its_edge(project, bounds, inside, outside):
    more = f", tolerance: {{{bounds}}}, because: it is vectorised"
    for value, fails in ((inside, False), (outside, True)):
        # Start afresh, since `update` takes another second path for a weakened check.
        for vectors in project.folder.glob("golden_vectors.*"):
            vectors.unlink()
        found = verdict(project, EACH.format("8"), same_as(EACH.format(value), more))
        assert bool(found) == fails, found


@pytest.mark.parametrize(
    ("count", "one", "code", "fact"),
    [
        ("k", "prefix: {along: n}", None, ""),
        ("n < 4 ? 3 : k", "prefix: {along: n}", "property-broken", "prefix fails in it (n=4)"),
        ("k", same_as("y[0] = x[0]; k = 1;"), "property-broken", "1 of 2"),
        ("k", same_as("y[0] = x[0]; (void)k;"), "derived-call-failed", "second path left a count"),
    ],
)
def test_counts_are_compared_too(project, count, one, code, fact):
    call = f"k = 0; for (size_t i = 0; i < n; i += 2) y[k++] = x[i]; k = {count};"
    found = verdict(project, call, one, y="[k]")
    assert_found(found, code, fact)


def test_with_no_declared_lengths_a_prefix_tries_some_that_the_c_may_refuse(project):
    n = "{typical: 8}"
    assert verdict(project, f"{SUMS} refused = n % 2;", "prefix: {along: n}", n=n) == []
    found = verdict(project, EACH.format("x[i] / n"), "prefix: {along: n}", n=n)
    assert_found(found, "property-broken", "n=1")


@pytest.mark.parametrize(
    ("value", "slope", "how", "fails"),
    [
        ("sinf(x[i])", "cosf(x[i])", {}, False),
        ("sinf(x[i])", "cosf(x[i]) * 1.01f", {}, True),
        ("sinf(x[i])", "i == 30 ? 0 : cosf(x[i])", {"n": "{typical: 40}"}, True),
        ("sinf(x[i])", "i ? cosf(x[i]) : NAN", {}, True),
        ("sin(x[i])", "cos(x[i]) * (1 + 1e-7)", {"real": "float64"}, False),
        ("sin(x[i])", "cos(x[i]) * (1 + 1e-5)", {"real": "float64"}, True),
        ("sin(x[i] * 1e6)", "cos(x[i] * 1e6) * 1e6", {"real": "float64", "x": 1e-6}, False),
        ("sin((float)(x[i] + 500))", "cos(x[i] + 500)", {"real": "float64"}, False),
        (
            "log(x[i])",
            "1 / x[i]",
            {"real": "float64", "x": "[0.002, 1, 2, 3]", "n": "{typical: 4}"},
            False,
        ),
        (
            "x[i] < 0 ? 9 : x[i] * x[i]",
            "2 * x[i]",
            {"x": "[0, 1, 2, 3]", "n": "{typical: 4}", "more": ", range: [0, 9]"},
            False,
        ),
    ],
)
def test_a_gradient_is_judged_at_a_step_that_is_measured(project, value, slope, how, fails):
    found = verdict(project, SQUARES.format(value, slope), GRADIENT, **how)
    assert_found(found, "property-broken" if fails else None, "step of")


def test_neither_the_step_nor_the_noise_depends_on_the_gradient(project):
    tables = []
    for slope in ("cosf(x[i])", "3 * x[i]"):
        write(project, SQUARES.format("sinf(x[i])", slope), GRADIENT)
        project.ok("update")
        (table, *_) = project.result("test")["runs"][0]["properties"][0]["tables"]
        tables.append((table["best"], [row["noise"] for row in table["steps"]]))
    assert tables[0] == tables[1]


@pytest.mark.parametrize(
    ("call", "one", "how", "why"),
    [
        (EACH.format("x[i]"), "batch: {along: n}", {"n": "{typical: 1}"}, "is a batch of one"),
        (EACH.format("x[i]"), "batch: {along: n}", {"x": 3}, "give the same results"),
        (
            SUMS,
            same_as(f"/* again */ {{ KERNEL({SUMS.replace(' < ', '<')}); }}"),
            {},
            "the same as the first",
        ),
        (
            SUMS,
            same_as(f"{SUMS} y[0] += 0;", ", tolerance: {abs: 99}, because: x"),
            {},
            "other sign",
        ),
        (EACH.format("7"), "prefix: {along: n}", {}, "the output is constant along n"),
        (SUMS, "prefix: {along: n}", {"n": "{typical: 1}"}, "no scene has a shorter run"),
        (SQUARES.format("x[i] * x[i]", "2 * x[i]"), GRADIENT, {"x": 0}, "is zero everywhere"),
        (SQUARES.format("1e6f + x[i]", "1"), GRADIENT, {}, "wrong by 1% would pass"),
    ],
)
def test_a_property_that_cannot_fail_is_a_failure_that_says_why(project, call, one, how, why):
    assert_found(verdict(project, call, one, **how), "property-cannot-fail", why)


def test_one_scene_in_which_it_can_fail_is_enough_and_a_choice_of_scenes_is_not_judged_so(project):
    write(project, EACH.format("x[i]"), "batch: {along: n}", x=3)
    project.append("scenes.yaml", "\n- {name: varied, catches: it, inputs: {x: [1, 2]}}")
    project.ok("update")
    assert (
        "in 3 scenes, and noticed a result that was wrong on purpose in 1" in project.ok("test").out
    )
    project.ok("test", "--scene", "it")
    project.fails("scene-is-property", "test", "--scene", "property/batch")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (SUMS, None),
        (EACH.format("x[i] / n"), "in it  it does not hold."),
        (EACH.format("7"), "it cannot fail in any scene"),
        (f"{SUMS} if (n == 3) abort();", "in it  the C was killed by a signal."),
    ],
)
def test_an_export_and_its_log_give_the_same_verdict(project, call, message):
    found = verdict(project, call, "prefix: {along: n}", n="{typical: 4}")
    project.ok("export", "out")
    alone = project.spawn("make", "-sC", "out", "run", "CFLAGS=-O0")
    assert (alone.code != 0, (message or "1 property, ") in alone.out) == (bool(found), True)
    project.write("serial.log", alone.out)
    logged = project.result("test", "--log", "serial.log")
    assert faults(logged) == found


@pytest.mark.parametrize(("call", "code"), [(SUMS, 0), (EACH.format("x[i] / n"), 1)])
def test_a_firmware_with_no_processes_runs_them_too(project, call, code):
    write(project, call, "prefix: {along: n}")
    project.freeze()
    project.ok("export", "out")
    project.write("out/harness/gg_main.c", "int gg_run(void);\nint main(void) { return gg_run(); }")
    board = project.spawn("sh", "-c", "cc -iquote . out/harness/*.c -lm -o board && ./board")
    assert (board.code, "property/prefix" in board.out) == (code, True), board.out
    project.write("serial.log", board.out)
    assert project.run("test", "--log", "serial.log").code == code


def test_a_log_without_the_properties_is_no_pass(project):
    write(project, SUMS, "prefix: {along: n}")
    project.freeze()
    project.ok("export", "out")
    log = project.must("make", "-sC", "out", "run", "CFLAGS=-O0")
    project.write("serial.log", log[: log.rindex("gg scene", 0, log.index("gg property"))])
    assert project.run("test", "--log", "serial.log").code == Exit.UNCHECKED
    project.write("serial.log", log)
    project.configure("prefix:", "batch:")
    project.ok("update", "--reason", "Another property")
    assert codes(project.result("test", "--log", "serial.log")) == ["log-stale"]


@pytest.mark.parametrize(
    ("one", "how", "code", "fact"),
    [
        ("prefix: {along: m}", {}, "property-invalid", 'prefix.along: there is no size "m"'),
        ("prefix: {along: n}", {"y": "[3]"}, "property-compares-nothing", "n as an axis"),
        (
            "batch: {along: n}",
            {"n": "{typical: 2, refuses: [1]}"},
            "property-invalid",
            "n refuses 1",
        ),
        ("prefix: {along: n}, batch: {along: n}", {}, "value-invalid", "exactly one"),
        ("prefix: {along: n}, tolerance: {abs: 1}", {}, "value-invalid", "`because`"),
        ("prefix: {along: n, call: a}, call: b", {}, "value-invalid", '"call" is given twice'),
        ("refuses: [3]", {}, "value-invalid", "sizes: {n: {refuses:"),
        ("same_as: {call: nothing();}", {}, "property-compares-nothing", "names no output"),
        ("gradient: {of: s, is: s, wrt: x}", {}, "property-invalid", "s must have the shape of x"),
        (GRADIENT, {"real": "int16", "x": 1}, "property-invalid", "float32 or float64"),
        (f"{GRADIENT}, call: s = 1;", {}, "property-invalid", "not name y"),
        ("prefix: {along: n}", {"more": ", as: float64"}, "key-unused", "inputs.x.as"),
    ],
)
def test_a_property_that_makes_no_sense_is_a_config_error(project, one, how, code, fact):
    write(project, f"{SUMS} refused = 0;", one, **how)
    run = project.fails(code, "update")
    assert (run.code, fact in run.out) == (Exit.USAGE, True), run.out


@pytest.mark.parametrize(
    ("old", "new", "code", "fact"),
    [
        ("c: {", "c: {stateful: true, ", "property-stateful", "`stateful`"),
        ("properties:\n- {prefix: {along: n}}", "", "key-missing", '"reference"'),
        (
            "s: {dtype: float32",
            "s: {tolerance: exact, dtype: float32",
            "key-unused",
            "no reference",
        ),
    ],
)
def test_nor_may_the_rest_of_the_config_contradict_it(project, old, new, code, fact):
    write(project, SUMS, "prefix: {along: n}")
    project.freeze()
    project.configure(old, new)
    run = project.run("test")
    assert (run.code, code in run.codes, fact in run.out) == (Exit.USAGE, True, True), run.out


def test_properties_need_no_update_and_dropping_the_reference_needs_a_reason(doubler, hunt):
    doubler.ok("update")
    other = "for (int i = 0; i < 4; i++) y[i] = x[i] + x[i];"
    doubler.append("golden-guard.yaml", f'properties: [{{same_as: {{call: "{other}"}}}}]')
    assert "2 scenes, 1 property, 16 comparisons, 0 failures" in doubler.ok("run").out
    doubler.configure("reference: twin.py:double\n", "")
    doubler.configure(", tolerance: {abs: 0.25}", "")
    run = doubler.fails("reason-needed", "update")
    assert (run.code, "the reference" in run.out) == (Exit.WRONG, True)
    doubler.ok("update", "--reason", "it shared the mistakes")
    assert doubler.scenes()["small"]["expected"] == {}
    doubler.ok("run", "--json", "result.json")
    doubler.ok("report", "result.json", "--markdown", "comment.md")
    assert "the C keeps its properties on " in doubler.read("comment.md")
    assert "- `property/same_as` holds in 2 scenes" in doubler.read("comment.md")
    write_doubler(doubler, "other")
    doubler.ok("update")
    result = hunt()
    assert (result["exit"], "has no reference" in result["notes"][0]) == (Exit.OK, True)


@pytest.mark.parametrize(
    ("values", "warns"), [("[1, 8]", False), ("[1, 7]", True), ("[2, 8]", True)]
)
def test_a_limit_that_is_tried_on_one_side_only_gets_a_warning(project, values, warns):
    n = f"{{typical: 4, values: {values}, refuses: [0, 9]}}"
    write(project, f"{SUMS} refused = n < 1 || n > 8;", "prefix: {along: n}", n=n)
    assert ("no scene shows that it accepts" in project.ok("update").out) == warns


def test_prove_finds_an_input_on_which_a_property_would_catch_more(project):
    write(project, "f(x, y, n); s = 0;", same_as(EACH.format("fminf(x[i], 900)")))
    project.write(
        "f.h",
        "static void f(float *x, float *y, size_t n) {\n"
        + EACH.format("x[i] > 900 ? 900 : x[i]")
        + "}",
    )
    project.configure("<stdlib.h>", "<stdlib.h>, f.h")
    project.ok("update")
    assert (
        fates(project.result("prove", "--save", "scenes.yaml", *FEW))[
            "x[i] > 900 ? 900 : x[i] => x[i]"
        ]
        == "missed"
    )
    project.ok("update")
    project.ok("prove", *FEW)


def test_the_q15_example_shows_that_chunks_equal_one_call(project):
    shutil.copytree(ROOT / "examples" / "biquad_q15", project.folder, dirs_exist_ok=True)
    project.edit("biquad.c", "count)\n{", "count)\n{\n    state->x2 = 0;")
    result = project.result("test")
    assert "property/same_as" in result["failed_scenes"]
    assert "property/prefix" not in result["failed_scenes"]
