import json
import shutil
from dataclasses import replace

import pytest

from golden_guard.results.result import MatrixLeg
from golden_guard.support.findings import Exit
from golden_guard.views import json_result
from tests.helpers.project import PROGRAM, Project, codes
from tests.helpers.results import GREEN
from tests.helpers.tools import needs
from tests.helpers.twins import write_doubler, write_twice


@pytest.fixture(scope="module")
def two_runs(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("legs"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.folder)
        write_doubler(project)
        project.freeze()
        project.ok("run", "--name", "good", "--json", "legs/good.json")
        write_twice(project, "if (x[0] > 50) y[1] = 0;")
        project.fails("values-differ", "run", "--no-explain", "--name", "bad", "--json", "bad.json")
    return project.folder


@pytest.fixture
def legs(project, two_runs):
    """legs/good.json has passed, and bad.json has failed."""
    shutil.copytree(two_runs, project.folder, dirs_exist_ok=True)
    return project


def test_the_json_has_the_documented_fields(legs):
    result = json.loads(legs.read("bad.json"))
    assert (result["format"], result["ok"], result["name"]) == (1, False, "bad")
    assert (result["compared"], result["failed_scenes"]) == (8, ["large"])
    (finding,) = result["findings"]
    assert (finding["kind"], finding["code"]) == ("mismatch", "values-differ")
    assert (finding["twin"], finding["toolchain"]) == ("golden-guard.yaml", "cc")
    assert "1 of 4" in finding["message"]
    assert finding["hint"]
    numbers = {"got": 0, "expected": 400, "difference": -400, "tolerance": 0.25}
    numbers |= {"got_class": None, "expected_class": None}
    assert finding["values"] == [{"output": "y", "name": "y[1]", "index": [1], **numbers}]


def test_the_command_printed_with_a_failure_reproduces_it(legs):
    (finding,) = json.loads(legs.read("bad.json"))["findings"]
    again = legs.spawn("sh", "-c", finding["reproduce"])
    assert again.code == Exit.WRONG
    assert "1 scene, 4 comparisons, 1 failure\n" in again.out


@needs("gcc", "clang")
def test_a_leg_is_named_after_its_compilers(legs):
    assert legs.result("test", "--cc", "gcc")["name"] == "gcc"
    assert legs.result("run", "--no-explain", "--cc", "gcc", "--cc", "clang")["name"] == "gcc+clang"


def test_it_exits_with_the_merged_verdict(legs):
    legs.ok("report", "legs", "--expect", "good")
    merged = legs.result("report", "legs", "bad.json", "./legs/good.json")
    assert (merged["exit"], merged["compared"]) == (Exit.WRONG, 16)
    assert [finding["leg"] for finding in merged["findings"]] == ["bad"]


def test_an_expected_leg_with_no_result_is_not_a_pass_and_hides_no_failure(legs):
    missing = legs.fails("leg-missing", "report", "legs", "--expect", "good", "--expect", "clang")
    assert missing.code == Exit.UNCHECKED
    assert '"clang"' in missing.out
    assert legs.run("report", "bad.json", "--expect", "clang").code == Exit.WRONG


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "result-invalid"),
        ("[]", "result-invalid"),
        ('{"format": 1}', "result-invalid"),
        ('{"format": 1, "ok": true, "findings": [{"kind": "odd"}]}', "result-invalid"),
        ('{"format": 1, "ok": true, "findings": []}', "result-empty"),
        ('{"format": 2, "ok": true}', "result-too-new"),
    ],
)
def test_a_file_that_is_no_result_is_not_a_pass(project, text, code):
    project.write("legs/odd.json", text)
    assert project.fails(code, "report", "legs").code == Exit.UNCHECKED


def test_nothing_to_report_is_not_a_pass(project):
    (project / "empty").mkdir()
    result = project.result("report", "empty", "absent.json")
    assert (result["exit"], codes(result)) == (Exit.UNCHECKED, ["no-results", "file-unreadable"])


def test_it_needs_nothing_of_the_project(legs):
    for name in ("golden-guard.yaml", "twin.py", "golden_vectors.json"):
        (legs / name).unlink()
    assert legs.run("report", "bad.json", "--markdown", "out/comment.md").code == Exit.WRONG
    assert "**What it catches:** an overflow" in legs.read("out/comment.md")


def test_a_bad_config_still_leaves_a_result(doubler):
    doubler.configure("inputs:", "inptus:")
    assert doubler.result("run")["exit"] == Exit.USAGE


def test_a_result_that_cannot_be_written_is_not_a_pass(legs):
    run = legs.fails("file-unwritable", "check", "--json", "twin.py/result.json")
    assert run.code == Exit.UNCHECKED
    assert "twin.py/result.json: " in run.out


def test_in_a_workflow_users_text_cannot_give_the_runner_commands(doubler):
    doubler.edit("scenes.yaml", "an overflow", '"##[error]forged"')
    doubler.freeze()
    first, *lines, last = doubler.ok("test", env={"GITHUB_ACTIONS": "true"}).out.splitlines()
    assert any("##[error]forged" in line for line in lines)
    assert first.startswith("::stop-commands::")
    assert last == f"::{first.removeprefix('::stop-commands::')}::"


@pytest.mark.parametrize("arguments", [("check", "--stagger"), ("frobnicate",), ("report",), ()])
def test_bad_usage_exits_with_2(project, arguments):
    run = project.spawn(PROGRAM, *arguments)
    assert run.code == Exit.USAGE
    assert "Usage: golden-guard" in run.out


@pytest.mark.parametrize(
    "command",
    [
        "run --json golden_vectors.json",
        "check --json twin.c",
        "report legs --markdown twin.py",
        "report legs --markdown bad.json",
        "test --json -",
        "check --junit bad.json",
    ],
)
def test_a_view_is_never_written_over_another_file(legs, command):
    before = legs.snapshot()
    run = legs.run(*command.split())
    assert run.code == Exit.USAGE
    assert f"Invalid value for '{command.split()[-2]}'" in run.out
    assert legs.snapshot() == before


@pytest.mark.parametrize("option", ["--json", "--markdown"])
def test_a_view_replaces_an_empty_file_and_an_earlier_view(legs, option):
    legs.write("view", "")
    legs.run("report", "bad.json", option, "view")
    assert "large" in (red := legs.read("view"))
    legs.ok("report", "legs", option, "view")
    assert legs.read("view") != red


def test_two_names_in_one_expect_get_the_cause(legs):
    run = legs.fails("leg-missing", "report", "legs", "--expect", "good bad")
    assert run.code == Exit.UNCHECKED
    assert "Give --expect once for each name." in run.out


def test_two_legs_of_one_name_keep_their_own_findings(legs):
    legs.run("run", "--no-explain", "--name", "good", "--json", "legs/other.json")
    merged = legs.result("report", "legs")
    assert [run["leg"] for run in merged["runs"]] == ["good", "good (2)"]
    assert [finding["leg"] for finding in merged["findings"]] == ["good (2)"]


def test_a_diff_joins_a_report_and_is_no_pass_by_itself(legs):
    legs.ok("diff", "--json", "diff.json")
    assert legs.fails("results-only-diffs", "report", "diff.json").code == Exit.UNCHECKED
    legs.ok("report", "legs", "diff.json", "--markdown", "comment.md")
    assert "This twin is new." in legs.read("comment.md")


@pytest.mark.parametrize(
    ("legs", "expect", "missing"),
    [
        (4, "gcc clang", ["mac/gcc"]),
        (0, "gcc clang", ["mac/gcc"]),  # the runner gave no count
        (3, "gcc clang", []),  # the matrix excludes it
        (4, "", ["1 of the 4 legs of test"]),
        (5, "gcc clang", ["2 of the 5 legs of test"]),
        (3, "", []),
        (0, "linux/gcc linux/clang mac/clang", []),
        (3, "tcc", ["tcc"]),
    ],
)
def test_a_lost_leg_of_os_by_cc_is_named_or_else_counted(project, legs, expect, missing):
    for number, name in enumerate(["linux/gcc", "linux/clang", "mac/clang"]):
        result = replace(GREEN, name=name, matrix=MatrixLeg("test", name, legs))
        project.write(f"{number}.json", json_result.render(result))
    merged = project.result("report", ".", *(f"--expect={name}" for name in expect.split()))
    assert (merged["missing"], merged["ok"]) == (missing, not missing)


def test_a_leg_that_got_through_fewer_steps_than_another_is_lost(project):
    for number, name in enumerate(["gcc", "gcc", "clang"]):
        result = replace(GREEN, name=name, matrix=MatrixLeg("test", name, 2))
        project.write(f"{number}.json", json_result.render(result))
    assert project.result("report", ".")["missing"] == ["1 of the 2 legs of test"]
