"""What cannot fail is no pass, and what the config excuses is counted beside the verdict."""

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.tools import needs

NAMES = "names: [a, b, dc_1, dc_2]"


def write(project, x, tolerance="{abs: 0.25}", more=""):
    project.configure("{abs: 0.25}", tolerance + more)
    project.write("scenes.yaml", f"- {{name: it, catches: it, inputs: {{x: {x}}}}}")
    project.ok("update")


@pytest.mark.parametrize(("tolerance", "code"), [("{abs: 2}", 3), ("{abs: 1.999}", 0)])
def test_an_output_that_zeros_would_pass_is_no_pass(doubler, tolerance, code):
    write(doubler, 1, tolerance)
    result = doubler.result("run")
    assert result["exit"] == code
    found = [(f["code"], f["file"], f["line"]) for f in result["findings"]]
    assert found == ([("zeros-pass", "golden-guard.yaml", 5)] if code else [])


def test_each_name_must_be_tested_or_excused(doubler):
    write(doubler, [1, 2, 0, 0], more=f", {NAMES}")
    assert "dc_1 and dc_2 of y" in doubler.fails("zeros-pass", "test").out
    doubler.configure(NAMES, f"{NAMES}, unchecked: {{dc_1: always 0}}")
    doubler.ok("update", "--reason", "No scene has it")
    run = doubler.fails("zeros-pass", "test")
    assert (run.code, ": dc_2 of y" in run.out) == (Exit.UNCHECKED, True)
    doubler.configure("dc_1: always", "dc_*: always")
    doubler.ok("update", "--reason", "Nor the other")
    out = doubler.ok("test").out
    assert "Unchecked: dc_1 and dc_2 (always 0)." in out
    assert "1 scene, 4 comparisons, 0 failures, 2 unchecked\n" in out


def test_an_unchecked_value_is_still_compared(doubler):
    write(doubler, 0, more=", unchecked: {y: always 0}")
    doubler.ok("test")
    doubler.edit("twin.c", "2 * x[i]", "1 + x[i]")
    assert doubler.run("test").code == Exit.WRONG


def test_a_real_failure_outranks_a_value_that_cannot_fail(doubler):
    write(doubler, [1, 2, 0, 0], more=f", {NAMES}")
    doubler.edit("twin.c", "2 * x[i]", "3 * x[i]")
    assert doubler.run("test").code == Exit.WRONG


@pytest.mark.parametrize(
    ("unchecked", "code", "advice"),
    [
        ("{dc1: it}", "pattern-unused", 'Did you mean "dc_1"?'),
        ("[dc_1]", "value-invalid", "give each name its reason"),
        ("{dc_1: }", "value-invalid", "give each name its reason"),
    ],
)
def test_unchecked_takes_known_names_with_reasons(doubler, unchecked, code, advice):
    doubler.configure("{abs: 0.25}", f"{{abs: 0.25}}, {NAMES}, unchecked: {unchecked}")
    run = doubler.fails(code, "update")
    assert (run.code, advice in run.out) == (Exit.USAGE, True)


def test_a_test_that_cannot_fail_is_not_exported(doubler):
    write(doubler, 0)
    assert doubler.fails("zeros-pass", "export", "out").code == Exit.UNCHECKED
    assert not (doubler / "out").exists()


@needs("make")
def test_every_view_counts_what_is_skipped_known_or_unchecked(doubler):
    skip = "{builtin: edges, skip: {tiny: too quiet, step: no steps}}"
    doubler.configure("[scenes.yaml]", f"[scenes.yaml, {skip}]")
    doubler.configure("{abs: 0.25}", f"{{abs: 0.25}}, {NAMES}, unchecked: {{b: unused}}")
    doubler.append("scenes.yaml", "  known_difference: it saturates")
    doubler.edit("twin.c", "2 * x[i]", "x[i] == 400 ? 0 : 2 * x[i]")
    doubler.ok("update")
    counted = "0 failures, 1 known difference, 2 skipped, 1 unchecked\n"
    out = doubler.ok("test", "--json", "result.json", "--junit", "junit.xml").out
    assert counted in out
    assert "skip  edges/tiny" in out
    assert doubler.read("junit.xml").count("<skipped") == 4

    doubler.ok("report", "result.json", "--markdown", "comment.md")
    headline, *rest = doubler.read("comment.md").splitlines()[1:]
    assert "apart from 1 known difference, 2 skipped scenes and 1 unchecked value" in headline
    assert "  - ⚠️ Skipped: `edges/tiny` (too quiet)" in rest

    doubler.ok("export", "out")
    doubler.write("log.txt", log := doubler.must("make", "-s", "-C", "out", "run"))
    assert counted in log
    assert counted in doubler.ok("test", "--log", "log.txt").out

    doubler.edit("twin.c", "2 * x[i]", "3 * x[i]")
    doubler.run("test", "--json", "result.json")
    doubler.run("report", "result.json", "--markdown", "comment.md")
    assert "2 skipped scenes and 1 unchecked value" in doubler.read("comment.md")
