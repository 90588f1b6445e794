"""Paging, permissions, rate limits and a server that falters. None changes the verdict."""

import pytest

from golden_guard.support.findings import Exit
from golden_guard.views.markdown import MARKER
from tests.helpers.fake_github import BOT, Fault, pull_request
from tests.helpers.results import GREEN, red

USED_UP = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1030"}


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
    assert github.requests == ["GET pulls", "GET comments"]


def test_a_comment_deleted_meanwhile_is_posted_again(post, github, monkeypatch):
    github.add(BOT, MARKER)
    write = github._write
    monkeypatch.setattr(github, "_write", lambda *call: (github.comments.clear(), write(*call))[1])
    post(red("again"))
    assert (github.writes, len(github.comments)) == (["PATCH", "POST"], 1)


@pytest.mark.parametrize(("times", "comments"), [(2, 1), (3, 0)])
def test_a_listing_is_tried_three_times(post, github, times, comments):
    github.faults["GET comments"] = [Fault(502)] * times
    run = post(red())
    assert (len(github.comments), "GitHub answered 502" in run.out) == (comments, not comments)


@pytest.mark.parametrize(("took_effect", "posts"), [(True, 1), (False, 2)])
def test_a_post_is_sent_again_only_once_a_listing_shows_it_lost(post, github, took_effect, posts):
    github.faults["POST comments"] = [Fault(502, after_the_deed=took_effect)]
    assert "warning" not in post(red()).out
    assert (len(github.comments), github.writes) == (1, ["POST"] * posts)


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [
        (Fault(403, headers={"retry-after": "7", **USED_UP}), 7),
        (Fault(429, headers={"retry-after": "150"}), 150),
        (Fault(403, headers=USED_UP), 31),
        (Fault(403, "You have exceeded a secondary rate limit"), 60),
        (Fault(429), 60),
    ],
)
def test_a_rate_limit_is_waited_out(post, github, slept, fault, seconds):
    github.faults["POST comments"] = [fault]
    assert "warning" not in post(red()).out
    assert (slept, len(github.comments)) == ([seconds], 1)


@pytest.mark.parametrize("waits", [["151"], ["100", "51"]])
def test_a_longer_rate_limit_is_named_and_not_taken_for_a_permission(post, github, slept, waits):
    github.add(BOT, MARKER)
    github.faults["GET user"] = [Fault(403, headers={"retry-after": wait}) for wait in waits]
    out = post(red()).out
    assert f"rate limit holds for another {waits[-1]} s" in out
    assert "permissions" not in out
    assert (len(slept), github.writes) == (len(waits) - 1, [])


@pytest.mark.parametrize(("result", "code"), [(red(), Exit.WRONG), (GREEN, Exit.OK)])
def test_a_missing_permission_is_a_warning_that_changes_no_verdict(post, github, result, code):
    github.add(BOT, MARKER)
    github.may_write = False
    run = post(result, GITHUB_ACTIONS="true")
    assert (run.code, github.writes) == (code, ["PATCH"])
    assert "::warning title=golden-guard::Could not comment: GitHub answered 403" in run.out
    assert "pull-requests: write" in run.out


def test_what_the_token_cannot_see_names_the_permissions_too(post, github):
    out = post(red(), event={"pull_request": pull_request(number=8)}).out
    assert "GitHub answered 404" in out
    assert "contents: read, pull-requests: write" in out


def test_a_locked_pull_request_is_not_blamed_on_the_permissions(post, github):
    github.faults["POST comments"] = [Fault(403, "Unable to create comment: issue is locked")]
    assert "issue is locked).\n" in post(red()).out


def test_a_fork_is_told_of_the_second_workflow(post, github):
    github.may_write = False
    out = post(red(), event={"pull_request": pull_request(source="visitor/firmware")}).out
    assert "`pull-requests: write`, which a pull request from a fork does not get" in out


def test_a_body_that_github_rejects_is_not_sent_again(post, github):
    github.faults["POST comments"] = [Fault(422, "Validation Failed\n::error::forged")]
    out = post(red(), GITHUB_ACTIONS="true").out
    assert "GitHub answered 422 (Validation Failed%0A::error::forged)" in out
    assert github.writes == ["POST"]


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


@pytest.mark.parametrize(("bypassed", "asked"), [("", True), ("127.0.0.1", False)])
def test_the_runners_proxy_is_used_unless_it_is_bypassed(post, github, bypassed, asked):
    """The fake is the proxy here, and refuses to make the tunnel."""
    address = f"127.0.0.1:{github.server_port}"
    env = {"https_proxy": address, "no_proxy": bypassed, "GITHUB_API_URL": f"https://{address}"}
    assert "cannot be reached" in post(red(), **env).out
    assert any(request.startswith("CONNECT") for request in github.requests) == asked


@pytest.mark.parametrize("only", ["2022-11-28", "2026-03-10"])
def test_an_old_server_and_one_that_has_retired_the_old_api_both_get_the_comment(
    post, github, only
):
    github.api_versions = [only]
    post(red())
    assert github.writes == ["POST"]
    assert len(github.comments) == 1


def test_dependabot_is_told_of_the_permission_and_not_of_a_second_workflow(post, github):
    github.may_write = False
    out = post(red(), GITHUB_ACTOR="dependabot[bot]").out
    assert "The job needs `permissions:" in out
    assert "second workflow" not in out
