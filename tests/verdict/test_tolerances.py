"""Each kind of tolerance, from the config to the verdicts of the host and of the harness."""

from xml.etree import ElementTree

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.project import codes

SCENES = """
- {name: quiet, catches: a floor, inputs: {x: [0, 0, 0, 8]}}
- {name: loud, catches: a ceiling, inputs: {x: [0, 0, 0, 8192]}}
"""


def write(project, tolerance, scenes=SCENES, unchecked="unchecked: {y: zeros make edges exact}"):
    """y is x, plus the four errors in $ERRORS."""
    project.write(
        "golden-guard.yaml",
        f"""
        reference: numpy:copy
        inputs:
          x: {{dtype: float32, shape: [4]}}
        outputs:
          y:
            dtype: float32
            shape: [4]
            names: [ax_mean, ax_std, gx_mean, gx_std]
            tolerance: {tolerance}
            {unchecked}
        c:
          headers: [<stdlib.h>]
          flags: [-fsigned-char]
          call: |
            char *next = getenv("ERRORS");
            for (int i = 0; i < 4; i++) y[i] = x[i] + (next ? strtof(next, &next) : 0);
        scenes: [scenes.yaml]
        """,
    )
    project.write("scenes.yaml", scenes)


def failing(project, errors, *options):
    result = project.result("test", *options, env={"ERRORS": errors})
    assert result["exit"] in (Exit.OK, Exit.WRONG), result["findings"]
    return result["failed_scenes"]


@pytest.mark.parametrize(
    ("tolerance", "inside", "outside"),
    [
        ("{rms: 0.25}", "1 0 0 0", "1.0000001 0 0 0"),
        ("{ulp: 2}", "0 0 0 0x2p-20", "0 0 0 0x3p-20"),
        ("{abs: 1, snr_db: 20}", "0.39 0.39 0.39 0.39", "0.41 0.41 0.41 0.41"),
        ("{snr_db: 20}", "0.79 0 0 0", "0.81 0 0 0"),
    ],
)
def test_a_tolerance_that_follows_the_signal_ends_at_its_edge(project, tolerance, inside, outside):
    write(project, tolerance)
    project.ok("update")
    assert failing(project, inside) == []
    assert failing(project, outside) == ["quiet"]


def test_too_much_noise_is_told_in_decibels_and_the_harness_agrees_under_fast_math(project):
    write(project, "{abs: 1, snr_db: 20}")
    project.freeze()
    run = project.fails(
        "values-differ", "test", "--cc", "cc -Ofast", env={"ERRORS": "0.1 0.1 0.9 0.1"}
    )
    assert "y has an SNR of 18.81 dB, and 20 dB is demanded." in run.out
    assert run.row("gx_mean")[2:] == ["0.900000", "0.000000", "+0.9", "0.4"]
    assert "8 comparisons, 1 failure" in run.out


def test_names_take_the_tolerance_of_the_first_pattern_that_matches(project):
    write(project, '{abs: 0.5, per_name: {ax_std: exact, "*_std": {abs: 2}}}')
    project.ok("update")
    assert failing(project, "0.5 0 0.5 2") == []
    run = project.run("test", env={"ERRORS": "0.6 1e-9 0.5 2.1"})
    assert [run.row(name)[-1] for name in ("ax_mean", "ax_std", "gx_std")] == ["0.5", "exact", "2"]


def test_dropping_the_names_with_their_tighter_bounds_is_a_weakening(project):
    write(project, '{abs: 1, per_name: {"*": exact}}')
    project.ok("update")
    write(project, "{abs: 1}")
    project.configure("names: [ax_mean, ax_std, gx_mean, gx_std]", "")
    assert "Checks weakened" in project.fails("reason-needed", "update").out


def test_reordering_patterns_makes_the_vectors_stale(project):
    write(project, '{per_name: {"a*": exact, "*_std": {abs: 2}}}')
    project.ok("update")
    write(project, '{per_name: {"*_std": {abs: 2}, "a*": exact}}')
    assert project.fails("source-changed", "check", "--stamps").code == Exit.WRONG
    assert "Checks weakened" in project.fails("reason-needed", "update").out


@pytest.mark.parametrize(
    ("tolerance", "code", "fact"),
    [
        ("{per_name: {ax_sdt: exact}}", "pattern-unused", 'y. Did you mean "ax_std"?'),
        ('{per_name: {"*": exact, ax_std: exact}}', "pattern-unused", "earlier pattern"),
        ("{per_name: {ax_std: {snr_db: 60}}}", "key-unknown", '"snr_db"'),
        ("{snr_db: 0}", "value-invalid", "above 0 and up to 400"),
        ("{snr_db: 400.1}", "value-invalid", "above 0 and up to 400"),
        ("{ulps: 4}", "key-unknown", 'Did you mean "ulp"?'),
        ("{rms: -1}", "value-invalid", "0 or more"),
    ],
)
def test_a_tolerance_that_cannot_be_meant_is_refused(project, tolerance, code, fact):
    write(project, tolerance)
    run = project.fails(code, "update")
    assert run.code == Exit.USAGE
    assert "golden-guard.yaml:9: outputs.y.tolerance" in run.out
    assert fact in run.out


def test_patterns_need_names(doubler):
    doubler.configure("abs: 0.25", "per_name: {a: exact}")
    assert "`names`" in doubler.fails("pattern-unused", "update").out


@pytest.mark.parametrize(
    "criteria",
    [
        "tolerance: {abs: 1}, because: it cancels",
        "tolerance: {abs: 1, because: it cancels}",
        "tolerance: {y: {abs: 1}}, because: it cancels",
    ],
)
def test_a_scenes_own_tolerance_holds_for_it_alone_and_takes_a_reason(project, criteria):
    write(project, "{abs: 0.5}")
    project.freeze()
    project.edit("scenes.yaml", "a ceiling,", f"a ceiling, {criteria},")
    refused = project.fails("reason-needed", "update")
    assert refused.code == Exit.WRONG
    assert "loud: for y, the tolerance was abs 0.5 and is abs 1.0 (it cancels)" in refused.out
    project.ok("update", "--reason", "measured")
    assert failing(project, "1 0 0 0") == ["quiet"]
    assert failing(project, "1.01 0 0 0") == ["quiet", "loud"]


@pytest.mark.parametrize(
    ("criteria", "code", "fact"),
    [
        ("tolerance: {abs: 1}", "key-missing", "because"),
        ("because: so", "key-unused", "`tolerance`"),
        ("tolerance: {z: {abs: 1}}, because: so", "key-unknown", '"z"'),
        ("tolerance: {per_name: {b: exact}}, because: so", "pattern-unused", "name of y"),
        ('known_difference: " "', "value-invalid", "reason"),
        ("known_difference: true", "type-wrong", "text"),
    ],
)
def test_a_scenes_criteria_are_checked(project, criteria, code, fact):
    write(project, "exact", SCENES.replace("a floor,", f"a floor, {criteria},"))
    run = project.fails(code, "update")
    assert (run.code, fact in run.out) == (Exit.USAGE, True), run.out


def test_a_python_scene_has_its_criteria_as_attributes(project):
    write(project, "exact")
    project.configure("scenes.yaml", "scenes.yaml, scenes.py")
    scene = 'def scene_own():\n    """It."""\n    return 1\n\nscene_own.tolerance = {"abs": 1}\n'
    project.write("scenes.py", scene)
    assert "scenes.py:1: scene_own.tolerance: " in project.fails("key-missing", "update").out
    project.append("scenes.py", 'scene_own.because = "it cancels"')
    project.ok("update")
    assert failing(project, "1 0 0 0") == ["quiet", "loud"]


def test_a_known_difference_passes_until_the_two_sides_agree(project):
    write(project, "{rms: 0.25}")
    project.freeze()
    project.edit("scenes.yaml", "a floor,", "a floor, known_difference: the C has a bias,")
    assert "quiet: the C may now differ from the Python" in project.run("update").out
    project.ok("update", "--reason", "to be fixed")
    views = "--json", "result.json", "--junit", "junit.xml"
    out = project.ok("test", *views, env={"ERRORS": "2 0 0 0"}).out
    assert "  known quiet  a floor\n        the C has a bias\n" in out
    assert out.endswith("0 failures, 1 known difference, 4 unchecked\n")
    assert ElementTree.parse(project / "junit.xml").find(".//*[@name='quiet']/skipped") is not None
    project.ok("report", "result.json", "--markdown", "comment.md")
    assert "apart from 1 known difference" in project.read("comment.md")
    assert "`quiet` is known to differ: the C has a bias" in project.read("comment.md")
    agreed = project.fails("known-difference-gone", "test")
    assert agreed.code == Exit.WRONG

    project.ok("export", "out")
    exported = project.must("make", "-sC", "out", "run", env={"ERRORS": "2"})
    assert ("  known quiet" in exported, exported.splitlines()[-1]) == (True, out.splitlines()[-1])
    alone = project.spawn("out/build/golden_test")
    assert (alone.code, "the two sides agree" in alone.out) == (1, True)


def test_a_crash_is_never_a_known_difference(project):
    write(project, "exact", SCENES.replace("a floor,", "a floor, known_difference: a bias,"))
    project.configure("char *next", "if (x[3] == 8) abort(); char *next")
    project.ok("update")
    assert codes(project.result("test")) == ["c-crashed"]


def test_some_scene_must_be_free_of_known_differences(project):
    write(project, "exact", SCENES.replace("inputs:", "known_difference: a bias, inputs:"))
    project.fails("only-known-differences", "update")


def test_a_passing_run_shows_its_headroom(project):
    write(project, "{rms: 0.25}")
    project.freeze()
    assert "  y matches exactly.\n" in project.ok("test").out
    out = project.ok("test", "--json", "result.json", env={"ERRORS": "0 0.04 0 0"}).out
    assert "  y has 25x headroom (least at ax_std in quiet).\n" in out
    project.ok("report", "result.json", "--markdown", "comment.md")
    assert "y has 25x headroom" in project.read("comment.md")
    assert "headroom" not in project.run("test", env={"ERRORS": "2 0 0 0"}).out


@pytest.mark.parametrize(
    ("tolerance", "idle"),
    [
        ("{abs: 4}", "y"),
        ("{abs: 3.9}", "ax_mean, ax_std and gx_mean of y"),
        ("{abs: 1}", "ax_mean of y"),
        ("{abs: 0.9}", None),
        ("{abs: 4, snr_db: 20}", None),
    ],
)
def test_update_warns_where_zeros_would_pass_every_scene(project, tolerance, idle):
    write(project, tolerance, "- {name: s, catches: it, inputs: {x: [1, 2, 3, 4]}}", unchecked="")
    warnings = [line for line in project.ok("update").out.splitlines() if "warning" in line]
    assert len(warnings) == bool(idle)
    assert all(f"writes only zeros to {idle} would pass every scene" in w for w in warnings)
