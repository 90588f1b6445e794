import json

import pytest

from golden_guard.findings import Exit, Finding, Kind
from golden_guard.report import json_result
from golden_guard.report.markdown import MARKER
from golden_guard.result import Fresh, Result
from tests.support.fake_github import BOT, PULL_REQUEST, REPOSITORY, TOKEN

GREEN = Result("a", fresh=(Fresh("golden-guard.yaml", "d5a07fe0a05f", 1, 4),))


def red(text="it is stale."):
    return Result("a", (Finding(Kind.STALE, text),))


@pytest.fixture
def post(project, github):
    project.write("event.json", json.dumps({"pull_request": {"number": PULL_REQUEST}}))
    standard = {
        "GITHUB_API_URL": github.url,
        "GITHUB_REPOSITORY": REPOSITORY,
        "GITHUB_EVENT_PATH": "event.json",
        "GITHUB_TOKEN": TOKEN,
    }

    def report(result, **env):
        project.write("result.json", json_result.render(result))
        return project.run("report", "result.json", "--comment", env=standard | env)

    return report


def test_one_comment_follows_the_pull_request_from_red_to_green(post, github):
    assert post(red("first")).code == Exit.WRONG
    post(red("second"))
    (comment,) = github.comments
    assert "second" in comment["body"]
    assert post(GREEN).code == Exit.OK
    assert github.comments == [comment]
    assert "✅" in comment["body"]


def test_a_green_pull_request_gets_no_comment(post, github):
    assert "warning" not in post(GREEN).out
    assert github.comments == []


def test_only_a_comment_of_our_author_that_starts_with_the_marker_is_ours(post, github):
    others = [("reviewer", MARKER), (None, MARKER), (BOT, f"Another tool. {MARKER}")]
    for other in others:
        github.add(*other)
    post(red())
    assert [comment["body"] for comment in github.comments[:3]] == [body for _, body in others]
    assert len(github.comments) == 4


def test_a_personal_token_finds_its_own_comment(post, github):
    github.login = "release-account"
    post(red())
    post(red())
    assert [comment["user"]["login"] for comment in github.comments] == ["release-account"]


def test_our_comment_is_found_on_a_later_page(post, github):
    for _ in range(205):
        github.add("reviewer", "A remark.")
    ours = github.add(BOT, MARKER)
    post(red("found"))
    assert "found" in ours["body"]
    assert len(github.comments) == 206


def test_the_token_does_not_follow_a_page_out_of_the_api(post, github):
    for _ in range(101):
        github.add("reviewer", "A remark.")
    github.next_page_url = github.url.replace("/api/v3", "/elsewhere")
    assert "the next page of comments is on another host" in post(red()).out
    assert github.requests == ["GET", "GET"]


def test_a_comment_deleted_meanwhile_is_posted_again(post, github):
    github.add(BOT, MARKER)
    github.failures["PATCH"] = [404]
    post(red("again"))
    assert "again" in github.comments[-1]["body"]


def test_a_listing_is_retried_and_a_post_is_not(post, github):
    github.failures = {"GET": [502], "POST": [502]}
    assert "GitHub answered 502" in post(red()).out
    assert github.requests == ["GET", "GET", "GET", "POST"]


@pytest.mark.parametrize(("result", "code"), [(red(), Exit.WRONG), (GREEN, Exit.OK)])
def test_a_missing_permission_is_a_warning_that_changes_no_verdict(post, github, result, code):
    github.add(BOT, MARKER)
    github.failures["PATCH"] = [403]
    run = post(result, GITHUB_ACTIONS="true")
    assert run.code == code
    assert "::warning title=golden-guard::Could not comment: GitHub answered 403" in run.out
    assert "pull-requests: write" in run.out


@pytest.mark.parametrize(
    ("env", "warning"),
    [
        ({"GITHUB_TOKEN": ""}, "GITHUB_TOKEN must be set"),
        ({"GITHUB_TOKEN": "expired"}, "GitHub answered 401"),
        ({"GITHUB_TOKEN": "two\nlines"}, "malformed"),
        ({"GITHUB_API_URL": ""}, "GITHUB_API_URL must be set"),
        ({"GITHUB_EVENT_PATH": ""}, "name no pull request"),
    ],
)
def test_a_broken_environment_is_named(post, github, env, warning):
    run = post(red(), **env)
    assert (run.code, github.comments) == (Exit.WRONG, [])
    assert warning in run.out
    assert "lines" not in run.out


def test_the_ref_names_the_pull_request_where_the_event_does_not(post, github):
    post(red(), GITHUB_EVENT_PATH="", GITHUB_REF=f"refs/pull/{PULL_REQUEST}/merge")
    assert len(github.comments) == 1
