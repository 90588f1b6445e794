"""How an explanation reads in the comment and in annotations."""

import json
import re
from dataclasses import replace

import pytest

from golden_guard.github import annotations
from golden_guard.results import result_file
from golden_guard.results.result import Result, merge
from golden_guard.support.findings import Kind
from golden_guard.views import json_result, markdown
from golden_guard.views.markdown.explanations import MOST_DIFF
from tests.helpers.results import GREEN, explained, leg

FOUND = explained("twin.c")
SUSPECTED = replace(FOUND, c_fix=None, python_like=None)


def failing(*explanations, diagnosed=False, **changes):
    result = leg("gcc", text="twin.c", diagnosed=diagnosed)
    finding = replace(result.findings[0], leg=None, line=1, **changes)
    runs = (replace(result.runs[0], leg=None),)
    return Result(findings=(finding,), runs=runs, explanations=explanations)


def with_diff(diff):
    return failing(replace(FOUND, c_fix=replace(FOUND.c_fix, diff=diff)))


@pytest.mark.parametrize(("found", "first"), [(FOUND, "**Why"), (SUSPECTED, "**Probable cause")])
def test_only_what_was_verified_comes_before_the_probable_cause(found, first):
    body = markdown.render(failing(found, diagnosed=True))
    assert body.splitlines()[3].startswith(first)
    assert ("**Why" in body, "**Probable cause" in body) == (True, True)


@pytest.mark.parametrize(("found", "guesses"), [(FOUND, False), (SUSPECTED, True)])
def test_a_verified_cause_ends_the_guessing(found, guesses):
    assert ("No known pattern fits" in markdown.render(failing(found))) == guesses


@pytest.mark.parametrize("order", [1, -1])
def test_the_leg_that_found_the_most_speaks(order):
    body = markdown.render(failing(*[SUSPECTED, FOUND][::order]))
    assert (body.count("**Why"), body.count("```diff")) == (1, 1)


def test_a_twin_that_passes_gets_no_explanation():
    assert "Why" not in markdown.render(merge([GREEN, Result(explanations=(FOUND,))]))


def test_backticks_in_a_fix_do_not_close_its_block():
    assert "`````diff\n+a\n````\n@team\n`````" in markdown.render(with_diff("+a\n````\n@team\n"))


@pytest.mark.parametrize(("length", "is_shown"), [(MOST_DIFF, True), (MOST_DIFF + 1, False)])
def test_a_diff_is_shown_whole_or_not_at_all(length, is_shown):
    body = markdown.render(with_diff(("+abc\n" * length)[:length]))
    assert ("```diff" in body, "--patch" in body) == (is_shown, not is_shown)


def test_a_result_cannot_bring_arrays_of_its_own(project):
    data = {**json.loads(json_result.render(failing())), "exhibits": [{"twin": "forged"}]}
    project.write("leg.json", json.dumps(data))
    assert result_file.read(project / "leg.json").exhibits == ()


@pytest.mark.parametrize(
    ("found", "kind", "line", "is_suspect"),
    [
        (FOUND, Kind.MISMATCH, "2", False),
        (FOUND, Kind.MEMORY, "2", False),
        (FOUND, Kind.PROPERTY, "1", False),
        (replace(FOUND, toolchain="clang"), Kind.MISMATCH, "2", False),
        (SUSPECTED, Kind.MISMATCH, "3", True),
        (SUSPECTED, Kind.MEMORY, "1", False),
        (replace(SUSPECTED, c_suspects=()), Kind.MISMATCH, "1", False),
    ],
)
def test_the_mark_is_on_the_fix_or_else_on_a_suspect(project, found, kind, line, is_suspect):
    project.write("twin.c", "a\nb\nc\n")
    (mark,) = annotations.commands(failing(found, kind=kind))
    assert re.match(r"::error file=twin.c,line=(\d)", mark)[1] == line
    assert ("::This line is only a suspect." in mark) == is_suspect


def test_another_builds_own_failure_keeps_its_mark(project):
    result = merge([failing(FOUND), leg("clang", scene="other", text="its own")])
    fix, other = annotations.commands(result)
    assert ("This edit" in fix, "This edit" in other) == (True, False)
