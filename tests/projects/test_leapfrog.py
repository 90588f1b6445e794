"""examples/leapfrog, and the bugs that its properties must name."""

import shutil
from xml.etree import ElementTree

import pytest

from golden_guard.support.findings import Exit
from tests.helpers import docs
from tests.helpers.project import ROOT, codes
from tests.helpers.proofs import fates
from tests.helpers.tools import M0, M4F, needs

ONE_PERCENT = "*slope = 1 - z * z;", "*slope = 1.01 * (1 - z * z);"
# The edit, the scene or property that fails, its code, and how its message starts.
BUGS = {
    "no limit on dimensions": (
        (" && d <= LEAPFROG_MAX_DIMENSIONS", ""),
        "refuses@d=257",
        "wrongly-accepted",
        "",
    ),
    "only 41 elements summed": (
        ("sum += part;", "sum += i < 41 ? part : 0;"),
        "property/gradient",
        "property-broken",
        "gradient fails in normal@d=256 (d=256, steps=4, instances=2): 430 of 512",
    ),
    "a neighbour's parameters": (
        ("own = parameters[instance]", "own = parameters[instance == 2 ? 1 : instance]"),
        "property/batch",
        "property-broken",
        "batch fails in normal@instances=3 (d=4, steps=4, instances=3): 5 of 63 values differ,"
        " first in item 2 run alone.",
    ),
    "a step size from the number of steps": (
        ("p[at], epsilon,", "p[at], 4 * epsilon / steps,"),
        "property/prefix",
        "property-broken",
        "prefix fails in normal (d=4, steps=4, instances=2): 24 of 24 values differ,"
        " first in a run of steps=1.",
    ),
    "a gradient wrong by 1%": (
        ONE_PERCENT,
        "property/gradient",
        "property-broken",
        "gradient fails in half_normal (d=4, steps=4, instances=2): ",
    ),
    "a NaN in a trajectory": (
        ("stride] = q;", "stride] = step == 10 ? NAN : q;"),
        "property/batch",
        "property-broken",
        "batch fails in normal@steps=11 (d=4, steps=11, instances=2): 8 of 98 values differ",
    ),
}


@pytest.fixture
def leapfrog(project):
    shutil.copytree(ROOT / "examples" / "leapfrog", project.folder, dirs_exist_ok=True)
    return project


@needs("gcc")
def test_it_passes_at_every_shape_and_the_documented_table_is_its_own(leapfrog):
    prompt, *documented = docs.block_with("docs/properties.md", "text", "weibull").splitlines()
    leapfrog.ok("check")
    result = leapfrog.result(*prompt.split()[2:])
    (run,) = result["runs"]
    assert (result["exit"], len(run["scenes"])) == (Exit.OK, 6 * 14 + 2)
    assert all(one["noticed"] == one["scenes"] >= 78 for one in run["properties"])
    at = {
        t["scene"]: {s["step"]: s["discrepancy"] for s in t["steps"]}
        for t in run["properties"][2]["tables"]
    }
    assert 1e-14 < at["normal"][1e-3] < 1e-12
    for family in ("cauchy", "student_t", "exponential", "half_normal", "weibull"):
        assert 5e-6 < at[family][1e-3] < min(2e-4, at[family][1e-5] / 10)
    # The digits follow the C library's expf and logf.
    real = leapfrog.ok("report", "../result.json").out.splitlines()
    same = [line for line in documented if "e-0" not in line or "step" in line]
    assert [line for line in same if line not in real] == ["..."]


@pytest.mark.sample("dimensions", "neighbour", "step size", "1%")
@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_fails_and_names_the_property_and_the_shape(leapfrog, bug):
    edit, name, code, message = BUGS[bug]
    leapfrog.edit("leapfrog.c", *edit)
    result = leapfrog.result("test")
    *of_scenes, finding = result["findings"]
    assert len(of_scenes) == (6 if "NaN" in bug else 0)
    for of_scene in of_scenes:
        assert (of_scene["code"], of_scene["failed"]) == ("output-not-a-number", 8)
        assert "path[0][10][0] is nan (and 7 more)" in of_scene["message"]
    assert (result["exit"], finding["scene"], finding["code"]) == (Exit.WRONG, name, code)
    assert finding["message"].startswith(message), finding["message"]
    again = leapfrog.result(*finding["reproduce"].split()[1:])
    assert again["findings"][-1]["scene"] == name


@pytest.mark.sample("m4f")
@pytest.mark.parametrize("cc", [M4F, M0, "cc -Ofast"])
def test_a_board_and_fast_math_give_the_same_verdicts(leapfrog, cc):
    options = "--cc", cc, "--scene", "half_normal@d=19"
    leapfrog.ok("test", *options)
    leapfrog.edit("leapfrog.c", *ONE_PERCENT)
    assert codes(leapfrog.result("test", *options)) == ["property-broken"]


def test_a_failure_is_shown_as_a_scenes_is_in_every_view(leapfrog):
    leapfrog.edit("leapfrog.c", *ONE_PERCENT)
    views = "--json", "result.json", "--junit", "junit.xml"
    out = leapfrog.run("test", "--scene", "half_normal", "--scene", "normal", *views).out
    assert "  FAIL  property/gradient  gradient off the slope of logp in q\n" in out
    assert out.count("discrepancy at a step of") == out.count("should be") == 1
    assert (
        ElementTree.parse("junit.xml").find(".//*[@name='property/gradient']/failure") is not None
    )
    leapfrog.run("report", "result.json", "--markdown", "comment.md")
    comment = leapfrog.read("comment.md")
    assert "### ❌ golden-guard: `property/gradient` fails on " in comment
    assert "| `property/batch` | logp, gradient and path depending on" in comment
    assert "discrepancy at a step of" in comment
    assert "--scene half_normal" in comment


def test_prove_judges_mutants_by_the_properties(leapfrog):
    leapfrog.configure("[1, 2, 7, 19, 41, 256], refuses: [257]", "[1, 2]")
    leapfrog.ok("update", "--reason", "fewer")
    result = leapfrog.result("prove", "--shard", "1/4", "--inputs", "5")
    assert set(codes(result)) <= {"mutant-missed"}
    assert result["mutants"]["caught"] > 80
    assert "within_tolerance" in fates(result).values()  # such as a wrong normalising constant


@pytest.mark.parametrize("command", ["hunt", "calibrate"])
def test_hunt_and_calibrate_say_why_they_do_not_apply(leapfrog, command):
    run = leapfrog.fails("no-reference", command)
    assert (run.code, "golden-guard.yaml" in run.out) == (Exit.USAGE, True)
