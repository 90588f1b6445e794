import json
from types import SimpleNamespace

import pytest

from golden_guard.github import api, comment
from golden_guard.views import json_result
from tests.helpers.fake_github import REPOSITORY, TOKEN, pull_request


@pytest.fixture(autouse=True)
def slept(monkeypatch):
    """The waits that were asked for, none of which takes any time."""
    waits = []
    clock = SimpleNamespace(time=lambda: 1000, sleep=waits.append)
    monkeypatch.setattr(api, "time", clock)
    monkeypatch.setattr(comment, "time", SimpleNamespace(sleep=lambda _: None))
    monkeypatch.setattr(api, "_RETRY", api._RETRY.new(backoff_factor=0))
    return waits


@pytest.fixture
def runner(project, github, tmp_path):
    """Makes the variables of a workflow run."""

    def variables(event=None, name="pull_request", **env):
        payload = {"pull_request": pull_request()} if event is None else event
        (tmp_path / "event.json").write_text(json.dumps(payload))
        return {
            "GITHUB_API_URL": github.url,
            "GITHUB_SERVER_URL": github.url.removesuffix("/api/v3"),
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(tmp_path / "event.json"),
            "GITHUB_WORKFLOW": "golden",
            "GITHUB_RUN_ID": "50",
            "GITHUB_RUN_ATTEMPT": "1",
            "GITHUB_TOKEN": TOKEN,
            **env,
        }

    return variables


@pytest.fixture
def post(project, runner):
    def report(result, *options, **run):
        project.write("result.json", json_result.render(result))
        return project.run("report", "result.json", "--comment", *options, env=runner(**run))

    return report
