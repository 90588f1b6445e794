"""A result that a fork wrote is data, whatever is in it."""

import json
import shlex
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from golden_guard.commands import report
from golden_guard.github import annotations
from golden_guard.support.findings import Exit
from golden_guard.views import json_result, junit, markdown, terminal
from tests.helpers.results import GREEN, everywhere, leg

JUNK = [None, True, -1, 0, 10**400, 1e308, -1e308, float("nan"), "", "\0\ud800", "/" * 5000, [], {}]


def places(data, path=()):
    items = data.items() if isinstance(data, dict) else enumerate(data)
    for key, value in items:
        yield (*path, key)
        if isinstance(value, dict | list):
            yield from places(value, (*path, key))


def test_no_junk_in_any_field_breaks_a_view(project):
    text = json_result.render(everywhere("x"))

    @settings(max_examples=300)
    @given(st.sampled_from(list(places(json.loads(text)))), st.sampled_from(JUNK))
    def is_shown_or_refused(place, junk):
        part = data = json.loads(text)
        for key in place[:-1]:
            part = part[key]
        part[place[-1]] = junk
        project.write("leg.json", json.dumps(data))
        result = report.report([project / "leg.json"])
        assert result.exit is not Exit.OK
        for view in (json_result, junit, markdown, terminal):
            assert view.render(result).encode()
        assert annotations.commands(result)

    is_shown_or_refused()


@pytest.mark.parametrize(
    ("command", "is_kept"),
    [
        (shlex.join(["golden-guard", "test", "--scene", "a; b"]), True),
        ("golden-guard test; touch it", False),
        ("golden-guard test $(touch it)", False),
        ("golden-guard test 'open", False),
        ("golden-guard test --junit it", False),
        ("touch it", False),
    ],
)
def test_only_a_command_of_ours_is_offered_to_a_reviewer(project, command, is_kept):
    result = leg("gcc")
    forged = replace(result, findings=(replace(result.findings[0], reproduce=command),))
    project.write("leg.json", json_result.render(forged))
    assert (command in project.run("report", "leg.json").out) == is_kept


def test_a_link_in_a_folder_of_results_is_not_followed(project):
    project.write("outside.json", json_result.render(GREEN))
    (project / "legs").mkdir()
    (project / "legs/link.json").symlink_to(project / "outside.json")
    assert "there is no result in legs" in project.run("report", "legs").out


@pytest.mark.parametrize(("extra", "is_refused"), [(0, False), (1, True)])
def test_results_past_the_size_limit_are_refused_unread(project, monkeypatch, extra, is_refused):
    monkeypatch.setattr(report, "MAX_BYTES", 2**20)
    (project / "leg.json").write_text(json_result.render(GREEN).ljust(2**20 + extra))
    assert ("of 1 MB in all" in project.run("report", "leg.json").out) == is_refused


@pytest.mark.parametrize(("files", "code"), [(1024, Exit.OK), (1025, Exit.UNCHECKED)])
def test_so_are_too_many(project, files, code):
    text = json_result.render(GREEN)
    for number in range(files):
        (project / f"{number}.json").write_text(text)
    assert project.run("report", ".").code == code
