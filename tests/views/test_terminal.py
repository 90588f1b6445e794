"""The form of what the terminal shows."""

from dataclasses import replace

import click
import pytest

from golden_guard.config.contract import contract_hash
from golden_guard.results.measures import Band, Calibration
from golden_guard.results.result import Fresh, Result, Run
from golden_guard.support.findings import Difference, Finding, Kind
from golden_guard.views import terminal
from tests.helpers.results import leg


def lines(*results):
    parts = {"findings": (), "runs": (), "fresh": (), "calibrations": ()}
    joined = {name: sum((getattr(r, name) for r in results), ()) for name in parts}
    return click.unstyle(terminal.render(Result(**joined))).splitlines()


@pytest.mark.parametrize(
    ("where", "start"),
    [
        ({"file": "a.c", "line": 3, "twin": "t.yaml"}, "a.c:3"),
        ({"twin": "t.yaml"}, "t.yaml"),
        ({}, "golden-guard"),
    ],
)
def test_a_finding_starts_with_its_nearest_place(where, start):
    finding = Finding(Kind.CONFIG, "it is wrong.", "Mend it.", **where)
    assert lines(Result(findings=(finding,))) == [f"{start}: it is wrong.", "  Mend it."]


def test_a_finding_of_a_whole_build_has_its_place():
    finding = Finding(Kind.COULD_NOT_CHECK, "no.", twin="t", toolchain="cc", file="a.c", line=3)
    assert "  a.c:3: no." in lines(Result(findings=(finding,), runs=(Run("t", "cc", "cc", ()),)))


@pytest.mark.parametrize(("got", "is_short"), [(2.0, True), (3.0, False)])
def test_a_build_that_fails_just_as_an_earlier_one_is_not_shown_again(got, is_short):
    short = ["twin on clang 1.0", "  The same as on gcc 1.0.", "1 scene, 1 comparison, 1 failure"]
    assert (lines(leg("gcc"), leg("clang", got))[-3:] == short) == is_short


@pytest.mark.parametrize(("name", "is_short"), [("gcc+unsigned-char", True), ("clang", False)])
def test_of_builds_that_pass_only_the_added_one_is_left_out(name, is_short):
    shown = lines(*(replace(leg(cc), findings=()) for cc in ("gcc", name)))
    assert ("  The same as on gcc 1.0, though plain `char` is unsigned." in shown) == is_short
    assert sum("ramp" in line for line in shown) == (1 if is_short else 2)


def test_the_first_scene_that_moved_stands_for_the_others():
    value = Difference("y", "y", (), 2.0, 1.0, 1.0, 0.0)
    moves = (Finding(Kind.MOVED, f"{s} moved.", twin="t", scene=s, values=(value,)) for s in "abc")
    assert lines(Result(findings=tuple(moves))) == [
        "t: a moved. Values moved in scenes b and c too."
    ]


@pytest.mark.parametrize("constants", [{}, {"N": 1}])
def test_only_a_twin_with_a_contract_has_its_hash_shown(constants):
    (line,) = lines(Result(fresh=(Fresh("t", contract_hash(constants), 2, 4),)))
    assert ("contract" in line) == bool(constants)


@pytest.mark.parametrize(
    ("now", "suggested", "is_kept"),
    [("auto", "auto", True), ("auto", "{auto: true, abs: 1}", False), ("abs 1", "auto", False)],
)
def test_calibrate_does_not_suggest_the_auto_that_is_in_use(now, suggested, is_kept):
    band = Band(output="y", group="y", tolerance=now, noise=0, used=0, smallest=None, measured=None)
    text = f"outputs:\n  y:\n    tolerance: {suggested}"
    found = Calibration("t", ("cc",), bands=(band,), mistakes=(), warnings=(), suggestion=text)
    assert ("  Keep `tolerance: auto`." in lines(Result(calibrations=(found,)))) == is_kept
