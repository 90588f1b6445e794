"""The real action.yml under act. Only GitHub's API and its artifact actions are stand-ins."""

import re

import pytest
import yaml

from tests.support import act, docs
from tests.support.fake_github import BOT, TOKEN
from tests.support.project import ROOT
from tests.support.tools import needs

WORKFLOW = ".github/workflows/golden.yml"

under_act = pytest.mark.skipif(act.why_not() is not None, reason=str(act.why_not()))


@under_act
@needs("gcc", "clang")
def test_the_readmes_matrix_leaves_one_comment_that_explains_the_failure(imu, release, offline_pip):
    workflow = docs.block_with("README.md", "yaml", "mode: report")
    imu.write(WORKFLOW, workflow.replace("OWNER", "acme"))
    imu.edit("features.c", "n - STD_DDOF", "n - 1")
    imu.commit()

    acted = act.run(imu, release, offline_pip)

    assert acted.code != 0
    assert len(acted.comments) == 1, acted.log
    assert [method for method in acted.requests if method != "GET"] == ["POST"]
    assert acted.comments[0]["user"]["login"] == BOT
    body = acted.comments[0]["body"]
    heading = re.search(r"#### `imu/alternating` fails on (.*)", body)[1]
    assert re.search(r"gcc \d+", heading)
    assert re.search(r"clang \d+", heading)
    assert "sample instead of population deviation" in body
    assert "| `ax_std` | `1` | `0.245371` | `0.244141` |" in body
    assert "| `gx_std` | `13` | `61.342636` | `61.035156` |" in body
    assert "no result" not in body


@under_act
@needs("gcc", "clang")
def test_one_step_turns_a_red_comment_green_and_sets_its_outputs(imu, release, offline_pip):
    imu.write(
        WORKFLOW,
        """
        on: pull_request
        jobs:
          test:
            runs-on: ubuntu-latest
            steps:
              - uses: actions/checkout@v7
              - id: good
                uses: acme/golden-guard@v1
                with: {cc: gcc clang}
              - run: sed -i 's/SENTINEL_MISSING;/0;/' features.c
              - id: bad
                uses: acme/golden-guard@v1
                with: {cc: gcc, comment: false}
                continue-on-error: true
              - run: |
                  echo "GOOD ${{ steps.good.outputs.ok }} [${{ steps.good.outputs.failed-scenes }}]"
                  echo "BAD ${{ steps.bad.outputs.ok }} [${{ steps.bad.outputs.failed-scenes }}]"
                  echo "STEP ${{ steps.bad.outcome }}"
                  grep '"compared": 480' "${{ steps.good.outputs.result }}"
        """,
    )
    imu.commit()
    red = {"id": 1, "user": {"login": BOT}, "body": "<!-- golden-guard -->\n### ❌"}

    acted = act.run(imu, release, offline_pip, [red])

    assert acted.code == 0, acted.log
    assert "GOOD true []" in acted.log
    assert "BAD false [imu/all_missing]" in acted.log
    assert "STEP failure" in acted.log
    (comment,) = acted.comments
    assert "✅ golden-guard: the C matches the Python on gcc" in comment["body"]
    assert TOKEN not in acted.log


@pytest.fixture(scope="module")
def action():
    return yaml.safe_load((ROOT / "action.yml").read_text())


def test_action_yml_uses_exactly_the_inputs_that_it_declares(action):
    used = set(re.findall(r"inputs\.([\w-]+)", str(action["runs"])))
    assert used == set(action["inputs"])


def test_no_script_of_the_action_has_an_expression_pasted_into_it(action):
    assert not [step for step in action["runs"]["steps"] if "${{" in step.get("run", "")]


def test_only_the_step_that_runs_no_user_code_gets_the_token(action):
    (step,) = (step for step in action["runs"]["steps"] if "token" in str(step).lower())
    assert "action publish" in step["run"]


def test_nested_actions_are_pinned_by_commit(action):
    nested = [step["uses"] for step in action["runs"]["steps"] if "uses" in step]
    assert len(nested) == 2
    assert all(re.fullmatch(r".+@[0-9a-f]{40}", uses) for uses in nested)
