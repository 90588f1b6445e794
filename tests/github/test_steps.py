"""The Action's commands, chained as action.yml chains them. test_action.py runs that file."""

import json
import os
import re
import shutil
from xml.etree import ElementTree

import pytest

from golden_guard.support.findings import Exit
from golden_guard.views import html, json_result
from tests.github.steps import opened, sha
from tests.helpers import partial_clone
from tests.helpers.fake_github import HEAD, TOKEN, pull_request
from tests.helpers.project import Project
from tests.helpers.results import GREEN, red
from tests.helpers.tools import write_program
from tests.helpers.twins import keep_only_the_c, write_clipper, write_doubler, write_twice

SECTION = "What this change does to the golden vectors"


@pytest.fixture
def branch(doubler):
    """A branch off a main whose twin passes."""
    doubler.freeze()
    doubler.commit()
    doubler.git("switch", "-qc", "feature")
    return doubler


def triple(project):
    project.edit("twin.py", "2 * x", "3 * x")
    project.freeze("--reason", "The new sensor has a gain of 3")


def test_a_repository_with_no_python_is_judged_by_its_copied_vectors(doubler, step, github):
    doubler.freeze()
    keep_only_the_c(doubler)
    doubler.commit()
    doubler.git("switch", "-qc", "feature")
    write_twice(doubler, "y[1] = 0;")
    done = step(opened(doubler, github), explain="true")
    assert (done.code, set(done.codes)) == (1, {"values-differ"})
    assert "but not the Python" in done.summary


def test_a_failure_has_a_summary_an_annotation_outputs_and_junit(branch, step, github):
    write_twice(branch, "if (x[0] > 50) y[1] = 0;")
    done = step(opened(branch, github))
    assert done.code == Exit.WRONG
    assert (done.outputs["ok"], done.outputs["failed-scenes"]) == ("false", "large")
    assert ElementTree.parse(done.outputs["junit"]).getroot().get("failures") == "1"
    ((place, message),) = done.annotations
    assert place == "file=twin.c,line=5"
    assert branch.read("twin.c").splitlines()[4].startswith("void twice(")
    assert "The scene catches: an overflow." in message
    assert "It touches the C (`twin.c`), but not the Python. No frozen value moves." in done.summary
    assert done.summary.partition("\n")[2].strip() in github.comments[0]["body"]
    assert ("Why" in done.summary, "page" in done.outputs) == (False, False)
    assert "#artifacts" not in github.comments[0]["body"]


@pytest.fixture
def tripled(branch, monkeypatch):
    """The C has a wrong factor, and the search has all the time that it needs."""
    monkeypatch.setattr("golden_guard.analysis.explanation.SECONDS", 400)
    branch.edit("twin.c", "2 * x", "3 * x")
    return branch


def test_by_default_a_failure_is_explained_and_drawn_with_no_token_near(tripled, step, github):
    # An edited reference that saw the token would give no values, and so explain nothing.
    guard = f"import os\nassert {TOKEN[::-1]!r}[::-1] not in os.environ.values()"
    tripled.append("twin.py", guard)
    tripled.ok("update")
    done = step(opened(tripled, github), explain="")
    body = github.comments[0]["body"]
    assert (done.code, body.splitlines()[3]) == (Exit.WRONG, "**Why `golden-guard.yaml` fails**")
    assert "twin.py:2  " in body
    assert re.search(r"```diff\n[^`]*\n\+for .* 2 \* x\[i\];\n", body)
    assert "/actions/runs/50#artifacts)" in body
    assert [place for place, _ in done.annotations] == ["file=twin.c,line=6"]
    page = tripled.read(done.outputs["page"])
    assert 'class="added">+for ' in page
    assert "<td>y[3]</td><td>1200.0</td><td>800.0</td>" in page


def test_a_green_run_asks_for_no_page(branch, step):
    done = step(explain="true")
    assert (done.code, "page-artifact" in done.outputs) == (Exit.OK, False)


def test_a_page_that_cannot_be_drawn_is_a_warning_and_gets_no_link(
    tripled, step, github, monkeypatch
):
    monkeypatch.setattr(html, "render", lambda _: 1 / 0)
    done = step(explain="true")
    assert (done.code, done.codes) == (Exit.WRONG, ["values-differ"] * 2)
    assert "::warning title=golden-guard::Could not draw the page" in done.log
    assert "#artifacts" not in github.comments[0]["body"]


@pytest.mark.parametrize(("comment", "comments"), [("auto", 0), ("true", 0), ("always", 1)])
def test_green_with_only_a_new_scene_gets_no_comment(branch, step, github, comment, comments):
    branch.append("scenes.yaml", "- {name: zero, catches: a bias, inputs: {x: 0}}")
    branch.freeze()
    done = step(opened(branch, github), comment=comment)
    assert (done.code, len(github.comments), done.annotations) == (Exit.OK, comments, [])
    assert "It touches the scenes (`scenes.yaml`), but not the Python or the C." in done.summary
    assert "Added: `zero`." in done.summary


def test_green_with_moved_values_gets_a_comment_with_the_reason(branch, step, github):
    triple(branch)
    branch.edit("twin.c", "2 * x", "3 * x")
    done = step(opened(branch, github))
    assert done.code == Exit.OK
    body = github.comments[0]["body"]
    assert re.search(
        "✅ golden-guard: the C matches .*, but ⚠️ this change moves frozen values", body
    )
    assert "::warning file=golden-guard.yaml,line=1," in done.log
    assert "It touches both the Python (`twin.py`) and the C (`twin.c`)." in body
    assert "**8 values moved**, in `small` and `large`." in body
    assert "**Stated reason:** The new sensor has a gain of 3" in body
    assert "| `y[0]` | `0` | `2.000000` | `3.000000` | `+1` |" in body


def test_a_change_to_the_python_alone_is_said_to_be_one(branch, step, github):
    triple(branch)
    summary = step(opened(branch, github)).summary
    assert "It touches the Python (`twin.py`), but not the C." in summary
    assert "C is 0.666667 times Python" in summary


def test_removed_scenes_and_weakened_checks_are_shown(branch, step, github):
    branch.configure("0.25", "0.5")
    branch.write("scenes.yaml", branch.read("scenes.yaml").partition("- name: large")[0])
    branch.freeze("--reason", "It is slow")
    step(opened(branch, github))
    body = github.comments[0]["body"]
    assert "this change weakens a check and removes a scene" in body.splitlines()[1]
    assert "**Removed:** `large`." in body
    assert "**Checks weakened:** y: the tolerance was abs 0.25 and is abs 0.5." in body


@pytest.mark.parametrize("path", ["", "kept"])
def test_a_removed_twin_is_shown_though_no_path_leads_to_it(project, step, github, path):
    for folder in ("kept", "gone"):
        write_doubler(project, folder)
    project.freeze()
    project.commit()
    project.git("switch", "-qc", "feature")
    shutil.rmtree(project / "gone")
    assert step(opened(project, github), path=path).code == Exit.OK
    body = github.comments[0]["body"]
    assert "`gone/golden-guard.yaml`: **This twin is removed**" in body
    assert "`kept/golden-guard.yaml`:" not in body


def test_without_the_base_the_verdict_stands_and_the_remedy_is_named(branch, step, github):
    triple(branch)
    branch.edit("twin.c", "2 * x", "3 * x")
    done = step(opened(branch, github, depth=1))
    assert (done.code, github.comments) == (Exit.OK, [])
    assert SECTION not in done.summary
    assert "fetch-depth: 2" in done.summary
    assert re.search("^::notice .*fetch-depth: 2", done.log, re.MULTILINE)


@pytest.mark.parametrize(
    ("path", "is_nested"), [("", False), ("project", False), ("project", True)]
)
def test_a_checkout_below_the_workspace_reads_as_one_at_its_top(
    branch, step, github, path, is_nested
):
    triple(branch)
    event = opened(branch, github)
    os.chdir(branch.folder.parent)
    if is_nested:
        branch.git("init", "-q", "..")
    done = step(event, path=path)
    assert "8 values moved" in done.summary
    assert "\ngolden-guard test --cc cc --scene small\n" in done.summary
    assert [place for place, _ in done.annotations] == ["file=twin.c,line=5"]


def test_a_base_that_cannot_be_read_is_a_note_and_no_failure(branch, step):
    base = sha(branch)
    tree = sha(branch, "HEAD^{tree}")
    branch.append("twin.c", "/* A remark. */")
    branch.commit()
    (branch / ".git/objects" / tree[:2] / tree[2:]).unlink()
    done = step({"before": base}, "push")
    assert done.code == Exit.OK
    assert "could not be compared with the base: git cannot read" in done.summary
    assert "but ⚠️ this change could not be compared with its base" in done.summary


def test_with_the_branch_itself_checked_out_what_main_gained_is_not_its_doing(branch, step):
    branch.append("twin.c", "/* A remark. */")
    branch.commit()
    branch.git("switch", "-q", "main")
    triple(branch)
    branch.commit()
    branch.git("switch", "-q", "feature")
    event = {"pull_request": {**pull_request(), "base": {"sha": sha(branch, "main")}}}
    assert "but not the Python. No frozen value moves." in step(event).summary


@pytest.mark.parametrize("on", ["push", "merge_group"])
def test_other_events_have_a_summary_and_ask_nothing_of_the_api(branch, step, github, on):
    base = sha(branch)
    triple(branch)
    branch.commit()
    done = step({"before": base} if on == "push" else {on: {"base_sha": base}}, on)
    assert (done.code, github.requests, len(done.annotations)) == (Exit.WRONG, [], 1)
    assert "8 values moved" in done.summary
    assert "Could not comment" not in done.log


def test_the_first_push_of_a_branch_has_no_base(branch, step):
    done = step({"before": "0" * 40}, "push")
    assert (done.code, SECTION in done.summary) == (Exit.OK, False)


def test_under_pull_request_target_no_code_is_run(branch, step):
    branch.append("twin.py", "open('it-ran', 'w')")
    done = step(on="pull_request_target")
    assert (done.code, (branch / "it-ran").exists()) == (Exit.USAGE, False)
    assert done.codes == ["pull-request-target"]
    assert "secrets" in done.summary


def test_the_users_code_is_not_told_of_the_runners_files(branch, step):
    branch.append("twin.py", "import os; open('../seen', 'w').write(' '.join(os.environ))")
    step()
    seen = (branch.folder.parent / "seen").read_text().split()
    assert "GITHUB_RUN_ID" in seen
    assert not {"GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"} & set(seen)


@pytest.mark.parametrize(
    ("file", "old", "new", "places"),
    [
        ("fw/twin.c", "2 * x[i]", "2 * z[i]", {"file=fw/twin.c,line=6"}),
        ("fw/twin.c", "\n\n}", "\n#line 99\nz;}", {"file=fw/twin.c,line=1"}),
        ("fw/golden-guard.yaml", "twice(x, y)", "twice(x)", {"file=fw/golden-guard.yaml,line=9"}),
        ("fw/golden-guard.yaml", "abs:", "ab:", {"file=fw/golden-guard.yaml,line=5"}),
        ("fw/twin.py", "def d", "\ndef d", {"file=fw/twin.py,line=1"}),
        ("fw/twin.py", "2 * x", "x.no_such", {"file=fw/twin.py,line=1", "file=fw/twin.py,line=2"}),
    ],
)
def test_each_kind_of_fault_is_marked_where_it_is(project, step, file, old, new, places):
    write_doubler(project, "fw")
    project.freeze()
    project.commit()
    project.edit(file, old, new)
    assert {place for place, _ in step().annotations} == places


def test_moved_values_are_marked_at_the_reference(branch, step):
    branch.write("twin.py", "GAIN = 3\n\ndef double(x):\n    return GAIN * x\n")
    done = step()
    (mark,) = (message for place, message in done.annotations if place == "file=twin.py,line=3")
    assert "values-moved" in done.codes
    assert re.match("twin.py [^:]*: small", mark)
    assert "Values moved in scene large too." in mark
    assert "| `y[0]` | `0` | `2.000000` | `3.000000` | `+1` |" in done.summary
    assert "the C of `golden-guard.yaml` is not tested" in done.summary


def test_a_file_that_is_gone_is_marked_at_its_config(branch, step):
    (branch / "golden_vectors.h").unlink()
    assert [place for place, _ in step().annotations] == ["file=golden-guard.yaml,line=1"]


def test_two_steps_for_two_paths_share_the_comment(project, step, github):
    for folder in ("bad", "good"):
        write_doubler(project, folder)
    project.freeze()
    write_twice(project, "y[1] = 0;", "bad")
    assert [step(path=path).code for path in ("bad", "good")] == [Exit.WRONG, Exit.OK]
    (comment,) = github.comments
    assert re.findall("### (.) golden-guard", comment["body"]) == ["❌", "✅"]


def test_two_steps_with_the_same_inputs_do_not_erase_each_other(branch, step, github, tmp_path):
    def job(attempt, *faults):
        env = {"RUNNER_TEMP": str(tmp_path), "GITHUB_RUN_ATTEMPT": attempt}
        return [step(env={**env, "FAULT": fault}).outputs["writer"] for fault in faults]

    write_twice(branch, 'if (getenv("FAULT")) y[1] = 0;')
    first = job("1", "yes", None)
    assert len(set(first)) == 2
    assert re.findall("### (.) golden-guard", github.comments[0]["body"]) == ["❌", "✅"]
    assert job("2", None, None) == first
    assert "❌" not in github.comments[0]["body"]


def test_a_failure_stands_until_its_own_step_has_run_again(project, step, github):
    def push(run, *paths):
        for path in paths:
            step(path=path, env={"GITHUB_RUN_ID": run, "GITHUB_SHA": run})
        return github.comments[0]["body"]

    for folder in ("bad", "good"):
        write_doubler(project, folder)
    project.freeze()
    write_twice(project, "y[1] = 0;", "bad")
    project.write(".github/workflows/golden.yml", "two steps")
    project.commit()
    push("1", "good", "bad")
    assert re.findall("⏳|### [❌✅]", push("2", "good", "good")) == ["⏳", "### ❌", "### ✅"]
    assert "⏳" not in push("2", "bad")
    assert "DELETE" not in github.writes
    assert "`small` and `large` of `bad/golden-guard.yaml` fail" in github.comments[0]["body"]
    project.write(".github/workflows/golden.yml", "one step")
    project.commit()
    assert "❌" not in push("3", "good")


def test_legs_of_os_by_cc_are_told_apart_and_a_lost_one_fails(branch, step, github):
    def leg(system):
        done = step(
            cc="cc",
            legs="2",
            env={"GITHUB_JOB": "test"},
            matrix=json.dumps({"os": system, "cc": "cc"}),
        )
        return (branch.folder / done.outputs["result"]).read_text()

    legs = [leg("linux"), leg("macos")]
    assert step(mode="report", results=legs, expect="cc linux/cc macos/cc").code == Exit.OK
    lost = step(mode="report", results=legs, expect="linux/cc windows/cc")
    assert lost.code == Exit.UNCHECKED
    assert "⚠️ golden-guard: no result from windows/cc" in lost.summary
    assert re.search(r"\| windows/cc \| .*\(linux/cc\) and .*\(macos/cc\) \|\n", lost.summary)
    assert "| 2 scenes |  | ⚠️ no result | ✅ |" in lost.summary
    assert github.writes == ["POST"]
    for expect in ("", "cc"):
        counted = step(mode="report", results=legs[:1], expect=expect)
        assert counted.code == Exit.UNCHECKED
        assert "no result from 1 of the 2 legs of test" in counted.summary


def test_the_report_job_speaks_for_a_step_that_commented_itself(branch, step, github):
    write_twice(branch, "y[1] = 0;")
    legs = [(branch.folder / step().outputs["result"]).read_text()]
    merged = step(mode="report", results=legs)
    assert github.comments[0]["body"].count("### ❌") == 1
    assert [place for place, _ in merged.annotations] == [""]


def after(head=HEAD, source="visitor/firmware", **run):
    """The event of a workflow_run. For a fork, it names no pull request."""
    fields = {"id": 50, "run_attempt": 1, "name": "golden", "event": "pull_request", **run}
    fields |= {"head_sha": head, "head_branch": "fix#1&x", "head_repository": {"full_name": source}}
    return {"workflow_run": {**fields, "pull_requests": []}, "workflow": {"name": "golden"}}


@pytest.fixture
def for_a_fork(step, github):
    github.pulls = [
        pull_request(6, source="other/firmware", branch="fix#1&x"),
        pull_request(source="visitor/firmware", branch="fix#1&x"),
    ]
    env = {"GOLDEN_GUARD_RELAY": "true", "GITHUB_WORKFLOW": "golden-comment", "GITHUB_RUN_ID": "90"}
    return lambda text, event: step(event, "workflow_run", [text], env, mode="report")


def test_a_forks_pull_request_is_found_by_owner_branch_and_head(for_a_fork, github):
    forged = {**json.loads(json_result.render(red("the failure"))), "pull_request": 6}
    for_a_fork(json.dumps(forged), after())
    assert "the failure" in github.comments[0]["body"]
    assert "As the pull request's own run reported it" in github.comments[0]["body"]
    for_a_fork(json_result.render(GREEN), after(id=51))
    assert "✅" in github.comments[0]["body"]


@pytest.mark.parametrize(
    "event", [after(head="b" * 40), after(source="stranger/firmware"), after(event="push")]
)
def test_a_run_that_no_open_pull_request_is_at_writes_nothing(for_a_fork, github, event):
    assert for_a_fork(json_result.render(red()), event).code == Exit.WRONG
    assert github.writes == []


def test_markdown_in_a_forks_artifact_is_not_posted(for_a_fork, github):
    assert for_a_fork("### ✅ @everyone", after()).code == Exit.UNCHECKED
    assert "everyone" not in github.comments[0]["body"]


@pytest.mark.parametrize(
    ("scenes", "prove", "code", "line"),
    [
        ([-7, 30], "true", Exit.WRONG, "- ❌ **prove**, `golden-guard.yaml` on "),
        ([-7, 100, 101, 3000], "true", Exit.OK, "- ✅ **prove**, `golden-guard.yaml` on "),
        ([-7, 100, 101, 3000], "2/3", Exit.OK, " mutants in shard 2 of 3: "),
        ([-7, 30], "false", Exit.OK, "the C matches the Python"),
    ],
)
def test_prove_is_run_on_request_and_gets_a_line(project, step, github, scenes, prove, code, line):
    write_clipper(project, scenes)
    project.commit()
    done = step(prove=prove, comment="always")
    assert (done.code, line in done.summary) == (code, True), done.summary
    if code == Exit.WRONG:
        assert line in github.comments[0]["body"]
        assert "file=twin.c,line=2" in dict(done.annotations)


def test_a_missing_compiler_names_the_actions_own_input(branch, step):
    assert "choose another with `cc`" in step(cc="absent").summary


def test_a_shard_past_the_last_is_bad_usage(branch, step):
    done = step(prove="4/3", comment="always")
    assert (done.code, done.codes) == (Exit.USAGE, ["action-input-invalid"])
    assert '"prove"' in done.summary
    assert "2/4" in done.summary


def marks(github):
    return re.findall("### (.) golden-guard", github.comments[0]["body"])


def in_a_container(workspace):
    """git's own switch for tests makes every folder another user's."""
    return {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "GITHUB_WORKSPACE": str(workspace)}


@pytest.mark.parametrize("name", ["project", 'a "quoted" \\ name; #1'])
@pytest.mark.parametrize("is_below", [False, True])
def test_a_checkout_that_another_user_owns_is_tested_and_compared(
    branch, step, github, name, is_below
):
    triple(branch)
    event = opened(branch, github)
    checkout = branch.folder.rename(branch.folder.with_name(name))
    workspace = checkout.parent if is_below else checkout
    os.chdir(workspace)
    done = step(event, env=in_a_container(workspace))
    assert done.code == Exit.WRONG
    assert "8 values moved" in github.comments[0]["body"]
    assert [place for place, _ in done.annotations] == ["file=twin.c,line=5"]


def test_a_repository_outside_the_workspace_stays_distrusted_and_the_comment_says_so(
    branch, step, github, tmp_path
):
    (tmp_path / "workspace").mkdir()
    (tmp_path / "workspace" / "link").symlink_to(branch.folder)
    done = step(env=in_a_container(tmp_path / "workspace"))
    assert done.code == Exit.UNCHECKED
    assert done.codes == ["git-failed"]
    assert "safe.directory" in github.comments[0]["body"]
    assert done.outputs["artifact"]


@pytest.mark.parametrize("name", [".gitconfig", ".config/git/config", "named"])
def test_the_jobs_own_git_config_still_counts_and_is_not_written(branch, step, tmp_path, name):
    home = Project(tmp_path / "home")
    home.write(name, f"[safe]\ndirectory = {branch.folder}\n")
    before = home.snapshot()
    env = {"HOME": str(home.folder), "XDG_CONFIG_HOME": None}
    env["GIT_CONFIG_GLOBAL"] = str(home / name) if name == "named" else None
    assert step(env=in_a_container(home.folder) | env).code == Exit.OK
    assert home.snapshot() == before


def test_publishing_that_fails_in_one_way_goes_on_in_the_others(project, runner, github):
    project.write("result.json", json_result.render(red("the failure")))
    env = runner(GITHUB_STEP_SUMMARY="no/such/folder", GOLDEN_GUARD_COMMENT="true")
    done = project.run("action", "publish", "result.json", env=env)
    assert done.code == Exit.WRONG
    assert "Could not write the summary: no/such/folder" in done.out
    assert "the failure" in github.comments[0]["body"]


def test_a_base_that_a_partial_clone_lacks_starts_a_comment_that_says_so(branch, step, github):
    base = sha(branch)
    branch.configure("0.25", "0.5")
    branch.freeze("--reason", "It is noisy")
    branch.commit()
    partial_clone.cut_off(branch)
    done = step({"pull_request": {**pull_request(), "base": {"sha": base}}})
    body = github.comments[0]["body"]
    assert done.code == Exit.OK
    assert "but ⚠️ this change could not be compared with its base" in body.splitlines()[1]
    assert "A partial clone" in body
    assert "This twin is new" not in body
    assert re.search("^::warning .* could not be compared with its base", done.log, re.MULTILINE)


@pytest.fixture
def call(branch, step):
    """Runs the one step of a reusable workflow, and returns its result."""
    write_twice(branch, 'if (getenv("FAULT")) y[1] = 0;')

    def run(**env):
        done = step(env={"GITHUB_JOB": "golden", **env})
        return (branch / done.outputs["result"]).read_text()

    return run


@pytest.mark.parametrize("difference", ["$CC", "image", "the container's compiler"])
def test_a_green_call_of_a_reusable_workflow_never_replaces_a_red_one(
    call, step, github, tmp_path, difference
):
    script = f'[ "$1" = --version ] && echo "cc 99" || exec {shutil.which("cc")} "$@"'
    other_cc = write_program(tmp_path / "bin" / "cc", script)
    other = {
        "$CC": {"CC": "cc -O1"},
        "image": {"ImageOS": "ubuntu22"},
        "the container's compiler": {"PATH": f"{os.path.dirname(other_cc)}:{os.environ['PATH']}"},
    }[difference]
    results = [call(FAULT="yes"), call(**other), call(**other, GITHUB_RUN_ATTEMPT="2")]
    assert marks(github) == ["❌", "✅"]
    assert step(mode="report", results=results, comment="false").code == Exit.WRONG
    results.append(call(GITHUB_RUN_ATTEMPT="3"))
    assert marks(github) == ["✅", "✅"]
    assert step(mode="report", results=results, comment="false").code == Exit.OK


def test_calls_that_look_the_same_are_told_apart_by_the_runners_job_id(call, step, github):
    results = [call(FAULT="yes", GOLDEN_GUARD_JOB="1"), call(GOLDEN_GUARD_JOB="2")]
    assert marks(github) == ["❌", "✅"]
    results.append(call(GOLDEN_GUARD_JOB="3", GITHUB_RUN_ATTEMPT="2"))
    assert step(mode="report", results=results, comment="false").code == Exit.WRONG
    results.append(call(GOLDEN_GUARD_JOB="4", GITHUB_RUN_ATTEMPT="2"))
    assert marks(github) == ["✅", "✅"]
    assert step(mode="report", results=results, comment="false").code == Exit.OK


@pytest.mark.parametrize(
    ("first", "again", "code"), [("yes", None, Exit.OK), (None, "yes", Exit.WRONG)]
)
def test_the_latest_attempt_counts_in_whatever_order_the_results_arrive(
    call, step, first, again, code
):
    results = [
        call(FAULT=first, GITHUB_RUN_ATTEMPT="9"),
        call(FAULT=again, GITHUB_RUN_ATTEMPT="10"),
    ]
    for arrived in (results, results[::-1]):
        done = step(mode="report", results=arrived, comment="false")
        with open(done.outputs["result"]) as merged:
            assert (done.code, len(json.load(merged)["runs"])) == (code, 1)


@pytest.mark.parametrize(
    ("conclusion", "writes"), [("action_required", []), ("skipped", []), ("failure", ["POST"])]
)
def test_a_run_that_never_started_gets_no_comment(for_a_fork, github, conclusion, writes):
    assert for_a_fork("", after(conclusion=conclusion)).code == Exit.UNCHECKED
    assert github.writes == writes


def test_a_run_name_that_changes_does_not_make_it_another_workflow(for_a_fork, github):
    for_a_fork(json_result.render(red("the failure")), after(name="Try a fix"))
    for_a_fork(json_result.render(GREEN), after(id=51, name="Try a better fix"))
    assert marks(github) == ["✅"]


def test_a_later_workflows_own_results_do_not_speak_for_the_run_before_it(for_a_fork, step, github):
    for_a_fork(json_result.render(red("the failure")), after())
    env = {"GITHUB_WORKFLOW": "on the boards", "GITHUB_RUN_ID": "91"}
    step(after(), "workflow_run", [json_result.render(GREEN)], env, mode="report")
    body = github.comments[0]["body"]
    assert marks(github) == ["❌", "✅"]
    assert re.findall(r"/actions/runs/(\d+)", body) == ["50", "91"]
    assert body.count("As the pull request's own run reported it") == 1
