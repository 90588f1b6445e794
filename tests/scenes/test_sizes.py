"""Free lengths, scalars, several outputs, counts and refusals."""

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.project import codes, kinds
from tests.helpers.tools import COMPILERS
from tests.helpers.twins import write_peaks


@pytest.fixture
def peaks(project):
    write_peaks(project)
    project.ok("update")
    return project


def failures(project):
    return {f["scene"]: f for f in project.result("test")["findings"]}


def test_only_a_scene_that_can_be_resized_is_swept(peaks):
    scenes = peaks.scenes()
    swept = ["rising", "rising@n=1", "rising@n=16", "level", "refuses@n=0", "refuses@n=17"]
    assert list(scenes) == swept
    assert scenes["rising"]["sizes"] == {"n": 8, "k": 5}
    assert scenes["rising"]["input"] == {"x": [-2, -1, 0, 1, 2, 3, 4, 5], "level": 0.5}
    assert scenes["rising"]["expected"] == {"found": [1, 2, 3, 4, 5], "mean": 1.5}
    assert scenes["rising@n=1"]["expected"] == {"found": [], "mean": -2}
    assert scenes["refuses@n=17"]["expected"] == {}
    assert len(scenes["refuses@n=17"]["input"]["x"]) == 17


@pytest.mark.parametrize("cc", COMPILERS)
def test_every_value_count_and_refusal_is_a_comparison(peaks, cc):
    peaks.configure("  call:", "  flags: [-std=c99, -Wall, -Wextra, -Wpedantic, -Werror]\n  call:")
    found, means, counts, refusals = 5 + 0 + 13 + 1, 4, 4, 2
    assert peaks.result("run", "--cc", cc)["compared"] == found + means + counts + refusals
    assert peaks.vectors()["counts"] == {"scenes": 6, "comparisons": 29}


@pytest.mark.parametrize(
    ("old", "new", "scene", "code"),
    [
        ("n > 16", "n > 17", "refuses@n=17", "wrongly-accepted"),
        ("n > 16", "n > 15", "rising@n=16", "wrongly-refused"),
        ("n == 0 || ", "", "refuses@n=0", "wrongly-accepted"),
        ("n == 0", "n <= 1", "rising@n=1", "wrongly-refused"),
    ],
)
def test_a_limit_is_held_on_both_sides(peaks, old, new, scene, code):
    peaks.edit("peaks.c", old, new)
    ((name, finding),) = failures(peaks).items()
    assert (name, finding["kind"], finding["code"]) == (scene, "refusal", code)


def test_a_wrong_count_is_named(peaks):
    peaks.edit("peaks.c", "x[i] > level", "x[i] >= level")
    count = failures(peaks)["level"]["values"][0]
    assert (count["name"], count["got"], count["expected"]) == ("k", 2, 1)


def test_a_count_that_is_too_low_fails_though_every_value_was_written(peaks):
    peaks.edit("peaks.c", "*m = sum / n;", "*m = sum / n; *k = 0;")
    (count,) = failures(peaks)["level"]["values"]
    assert (count["name"], count["got"], count["expected"]) == ("k", 0, 1)


def test_a_count_that_is_never_assigned_fails_even_where_it_should_be_zero(peaks):
    peaks.configure(
        "refused = above(x, n, level, found, &k,",
        "size_t own; (void)k; refused = above(x, n, level, found, &own,",
    )
    finding = failures(peaks)["rising@n=1"]
    assert (finding["code"], finding["failed"]) == ("output-unwritten", 1)
    assert finding["message"].startswith("1 of 2 ")


def test_a_scene_may_demand_a_refusal_of_its_own(peaks):
    peaks.append(
        "scenes.yaml", "- {name: wild, catches: no check, refuses: true, inputs: {x: 3000}}"
    )
    peaks.ok("update")
    assert list(failures(peaks)) == ["wild"]
    peaks.edit("peaks.c", "n > 16", "n > 16 || x[0] > 2047")
    peaks.ok("test")


def test_the_reference_can_be_held_to_refusing_too(peaks):
    peaks.append("golden-guard.yaml", "reference_refuses: ValueError")
    accepted = peaks.fails("reference-accepted", "update")
    assert accepted.code == Exit.WRONG
    assert ": above " in accepted.out
    assert "refuses@n=0 and refuses@n=17" in accepted.out

    peaks.edit("peaks.py", "    return", "    if not 0 < len(x) <= 16: raise KeyError\n    return")
    result = peaks.result("check")
    assert ("refusal", "wrong-exception") in zip(kinds(result), codes(result), strict=True)
    peaks.edit("peaks.py", "KeyError", "ValueError")
    peaks.ok("update")

    peaks.configure("reference_refuses: ValueError", "")
    assert "need no longer raise ValueError" in peaks.fails("reason-needed", "update").out


def test_dropping_a_swept_length_takes_a_reason(peaks):
    peaks.configure("values: [1, 16]", "values: [1]")
    assert "Scenes removed:\n  rising@n=16" in peaks.fails("reason-needed", "update").out


@pytest.mark.parametrize(("axis", "is_weaker"), [("n - 1", True), ("kept", False)])
def test_a_count_that_is_no_longer_compared_takes_a_reason(peaks, axis, is_weaker):
    peaks.edit("peaks.py", "x[x > level]", "x[1:]")
    peaks.ok("update", "--reason", "All but the first")
    peaks.configure("shape: [k]", f"shape: [{axis}]")
    peaks.configure("&k", "&kept")
    run = peaks.run("update")
    assert run.codes == (["reason-needed"] if is_weaker else [])
    assert ("the count k that the C gives is no longer compared" in run.out) == is_weaker


def test_turning_a_scene_into_a_refusal_takes_a_reason(peaks):
    peaks.append("scenes.yaml", "  refuses: true")
    assert "level: the C must now refuse it" in peaks.fails("reason-needed", "update").out


def test_sizes_are_swept_one_at_a_time_and_reach_a_reference_that_names_them(project):
    project.write("pad.py", "def head(x, m):\n    return x[:m]\n")
    project.write(
        "scenes.yaml", "- {name: up, catches: it, inputs: {x: {ramp: {from: 1, step: 1}}}}"
    )
    project.write(
        "golden-guard.yaml",
        """
        reference: pad.py:head
        sizes: {n: {typical: 4, values: [4, 5]}, m: {typical: 2, values: [0, 3]}}
        inputs: {x: {dtype: uint8, shape: [n, 2]}}
        outputs: {y: {dtype: uint8, shape: [m, 2]}}
        c: {headers: [<string.h>], call: "memcpy(y, x, 2 * m);"}
        scenes: [scenes.yaml]
        """,
    )
    project.ok("update")
    assert list(project.scenes()) == ["up", "up@n=5", "up@m=0", "up@m=3"]
    assert "4 scenes, 14 comparisons, 0 failures" in project.ok("run").out


def test_a_scene_is_not_swept_to_a_length_that_its_edits_do_not_fit(peaks):
    scene = "{name: spike, catches: it, inputs: {x: {constant: 0, set: [{at: 5, to: 9}]}}}"
    peaks.append("scenes.yaml", f"- {scene}")
    peaks.ok("update")
    assert [name for name in peaks.scenes() if "spike" in name] == ["spike", "spike@n=16"]


@pytest.mark.parametrize(
    ("edit", "code", "fact"),
    [
        (("scenes.yaml", "{ramp: {from: -2, step: 1}}", "[1, 2]"), "size-untested", "n = 1, 16"),
        (("scenes.yaml", "[4, 5, 6]", "[]"), "scene-size-refused", "n=0"),
        (("scenes.yaml", "step: 1", "step: 200"), "input-invalid", "at n=16"),
        (("scenes.yaml", "x: [4, 5, 6], ", ""), "input-missing", " x."),
        (("golden-guard.yaml", "refused = ", ""), "refused-never-set", '"refused"'),
        (("golden-guard.yaml", "[0, 17]", "[0, 16]"), "value-invalid", "16 is both"),
    ],
)
def test_sizes_that_cannot_be_honoured_are_config_errors(peaks, edit, code, fact):
    peaks.edit(*edit)
    run = peaks.fails(code, "update")
    assert run.code == Exit.USAGE
    assert fact in run.out
