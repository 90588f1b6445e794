"""One comment, whoever writes to it and in whatever order."""

from dataclasses import replace

import pytest

from golden_guard.results.result import merge
from golden_guard.support.findings import Exit
from golden_guard.views.markdown import MARKER, MAX_LENGTH
from tests.helpers.fake_github import BOT, HEAD, PULL_REQUEST, Fault, pull_request
from tests.helpers.results import GREEN, leg, red

NEWER = "b" * 40


def at(head):
    return {"pull_request": pull_request(head=head)}


def body(github):
    (comment,) = github.comments
    return comment["body"]


def test_one_comment_follows_the_pull_request_from_red_to_green(post, github):
    assert post(red("first")).code == Exit.WRONG
    post(red("second"))
    assert "second" in body(github)
    assert post(GREEN).code == Exit.OK
    assert "✅" in body(github)
    assert "second" not in body(github)
    assert github.writes == ["POST", "PATCH", "PATCH"]


def test_a_green_pull_request_gets_no_comment(post, github):
    assert "warning" not in post(GREEN).out
    assert github.comments == []


def test_a_comment_that_is_right_already_is_not_written_again(post, github):
    post(red())
    post(red())
    assert github.writes == ["POST"]


def test_the_comment_names_its_commit_and_links_to_its_run_on_this_server(post, github):
    post(red(), GITHUB_SERVER_URL="https://git.example.invalid")
    link = "(https://git.example.invalid/acme/firmware/actions/runs/50)"
    assert body(github).endswith(f"<sub>Commit `{HEAD[:7]}` · [The job's log]{link}</sub>")


@pytest.mark.parametrize(("faults", "last"), [([], "POST"), ([Fault(403)], "PATCH")])
def test_a_failure_after_a_green_comment_is_posted_anew_so_that_people_are_notified(
    post, github, faults, last
):
    post(red())
    post(GREEN)
    github.faults["DELETE comments"] = faults
    post(red("again"))
    assert "again" in body(github)
    assert github.writes == ["POST", "PATCH", "DELETE", last]


def test_only_a_comment_of_our_author_that_starts_with_the_marker_is_ours(post, github):
    others = [("reviewer", MARKER), (None, MARKER), ("other[bot]", MARKER), (BOT, f"Hi. {MARKER}")]
    for other in others:
        github.add(*other)
    for result in (red(), GREEN, red()):
        post(result)
    assert [comment["body"] for comment in github.comments[:4]] == [body for _, body in others]
    assert len(github.comments) == 5


@pytest.mark.parametrize("login", ["release-account", "release-app[bot]"])
def test_a_personal_token_and_an_apps_find_their_own_comment(post, github, login):
    github.login = login
    post(red())
    post(GREEN)
    assert "✅" in body(github)
    assert github.comments[0]["user"]["login"] == login


def test_where_github_does_not_name_the_token_it_is_the_workflows(post, github):
    github.add(BOT, MARKER)
    github.faults["POST graphql"] = [Fault(404)]
    post(red("found"))
    assert "found" in body(github)


def test_the_ref_names_the_pull_request_where_the_event_does_not(post, github):
    post(red(), GITHUB_EVENT_PATH="", GITHUB_REF=f"refs/pull/{PULL_REQUEST}/merge")
    assert len(github.comments) == 1


def test_a_run_of_a_commit_that_is_no_longer_the_head_writes_nothing(post, github):
    github.pulls = [pull_request(head=NEWER)]
    run = post(red())
    assert (run.code, github.writes) == (Exit.WRONG, [])
    assert "the pull request has a newer commit" in run.out


@pytest.mark.parametrize(
    ("later", "is_written"),
    [
        ({"GITHUB_RUN_ID": "49", "GITHUB_RUN_ATTEMPT": "3"}, False),
        ({"GITHUB_RUN_ATTEMPT": "1"}, False),
        ({"GITHUB_RUN_ATTEMPT": "2"}, True),
        ({"GITHUB_RUN_ID": "51"}, True),
    ],
)
def test_of_two_runs_of_one_commit_the_newer_has_the_last_word(post, github, later, is_written):
    post(red("first"), GITHUB_RUN_ATTEMPT="2")
    post(red("later"), **later)
    assert ("later" in body(github), "first" in body(github)) == (is_written, not is_written)


def test_an_older_run_is_known_by_the_comment_where_the_head_cannot_be_asked(post, github):
    github.pulls = []
    post(red("newer"), event=at(NEWER), GITHUB_RUN_ID="51")
    assert "a newer run has written the comment" in post(GREEN, GITHUB_WORKFLOW="other").out
    assert "newer" in body(github)


def test_an_older_run_writes_once_its_commit_is_the_head_again(post, github):
    github.pulls = [pull_request(head=NEWER)]
    post(red("newer"), event=at(NEWER), GITHUB_RUN_ID="51")
    github.pulls = [pull_request()]
    post(GREEN, GITHUB_RUN_ATTEMPT="2")
    assert "newer" not in body(github)


@pytest.mark.parametrize("other", [{"GITHUB_JOB": "other"}, {"GITHUB_WORKFLOW": "other"}])
def test_a_green_job_does_not_erase_another_jobs_failure(post, github, other):
    post(red("the failure"))
    post(GREEN, **other)
    assert body(github).index("the failure") < body(github).index("✅")
    post(GREEN, GITHUB_RUN_ATTEMPT="2")
    assert (body(github).count("✅"), "the failure" in body(github)) == (2, False)


@pytest.mark.parametrize("since", [{"GITHUB_RUN_ID": "51"}, {"GITHUB_SHA": NEWER}])
def test_the_failure_of_a_job_that_no_longer_runs_does_not_linger(post, github, since):
    post(red("the failure"), GITHUB_JOB="renamed since")
    post(GREEN, **since)
    assert "the failure" not in body(github)


@pytest.mark.parametrize(
    ("twin", "cc", "stands"), [("twin", "gcc", False), ("twin", "clang", True), ("b", "gcc", True)]
)
def test_an_old_failure_goes_once_anyone_has_passed_its_twin_and_build(
    post, github, twin, cc, stands
):
    post(leg("gcc"), GITHUB_WORKFLOW="other")
    post(replace(leg(cc, twin=twin), findings=()), GITHUB_RUN_ID="51", GITHUB_SHA=NEWER)
    assert ("⏳ From an earlier run" in body(github), "❌" in body(github)) == (stands, stands)


def test_an_old_failure_with_unsigned_char_goes_once_the_plain_build_is_all_that_runs(post, github):
    post(leg("gcc+unsigned-char"), GITHUB_WORKFLOW="other")
    post(replace(leg("gcc"), findings=()), GITHUB_RUN_ID="51", GITHUB_SHA=NEWER)
    assert "❌" not in body(github)


def test_a_write_that_another_job_overwrote_is_made_again(post, github):
    post(red("theirs"), GITHUB_JOB="other")
    theirs = body(github)
    github.after_a_write = [lambda: github.comments[0].update(body=theirs)]
    post(red("ours"))
    assert "ours" in body(github)
    assert "theirs" in body(github)


@pytest.mark.parametrize(("times", "warns"), [(2, False), (3, True)])
def test_three_writes_are_tried(post, github, times, warns):
    github.add(BOT, MARKER)
    github.after_a_write = [lambda: github.comments[0].update(body=MARKER)] * times
    assert ("another job keeps changing the comment" in post(red()).out) == warns


def test_two_jobs_that_posted_at_once_end_with_one_comment(post, github):
    post(red("theirs"), GITHUB_JOB="other")
    theirs = github.comments.pop()
    github.after_a_write = [lambda: github.comments.insert(0, theirs)]
    post(red("ours"))
    assert "ours" in body(github)
    assert "theirs" in body(github)


def test_a_comment_that_github_tidies_is_not_written_again(post, github):
    github.after_a_write = [lambda: github.comments[0].update(body=body(github).replace("·", "."))]
    assert "warning" not in post(red()).out
    assert github.writes == ["POST"]


def test_a_listing_that_lags_does_not_bring_a_second_post(post, github):
    github.after_a_write = [github.comments.clear]
    post(red())
    assert github.writes == ["POST"]


def test_a_comment_that_was_edited_by_hand_is_replaced_whole(post, github):
    post(red("```"), GITHUB_JOB="other")
    github.comments[0]["body"] += " and a remark"
    post(red("ours"))
    assert body(github).count("golden-guard:") == 1


def test_many_jobs_with_much_to_say_stay_within_the_limit_and_all_appear(post, github):
    for job in range(8):
        failures = (leg("gcc", text="long " * 400, scene=f"{job}/{n}") for n in range(12))
        assert "warning" not in post(merge(failures), GITHUB_JOB=str(job)).out
    assert MAX_LENGTH / 2 < len(body(github)) <= MAX_LENGTH
    assert body(github).count("golden-guard: `") == 8


def test_a_green_job_of_the_same_name_with_another_compiler_erases_no_failure(post, github):
    post(red("the failure"), CC="gcc")
    post(GREEN, CC="clang")
    assert "the failure" in body(github)
