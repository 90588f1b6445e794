"""`explain` finds an edit of each side, and states as a fact only what fresh inputs bear out."""

import sys

import pytest

from golden_guard.analysis.explanation import c_fix
from tests.helpers import docs
from tests.helpers.project import codes
from tests.helpers.tools import needs
from tests.helpers.twins import write_scalar

SCENES = [-700, 9, 50, 1234]


def explained(project, *options):
    result = project.result("explain", *options)
    assert result["exit"] == 1
    (found,) = result["explanations"]
    return found


@needs("gcc")
def test_the_pages_example_is_explained_on_both_sides_and_its_patch_mends_it(imu):
    imu.edit("features.c", "n - STD_DDOF", "n - 1")
    imu.git("init", "-q")
    before = imu.snapshot()
    out = imu.run("explain", "--cc", "gcc", "--patch", "../fix.patch", "--json", "../r.json").out
    assert imu.snapshot() == before
    shown = docs.blocks("docs/explain.md", "text")[0].splitlines()[2:]
    assert [line for line in shown if line not in out.splitlines()] == []
    imu.run("report", "../r.json", "--markdown", "comment.md")
    assert "```diff\n--- a/features.c" in imu.read("comment.md")
    imu.git("apply", "../fix.patch")
    assert imu.result("explain")["explanations"] == []
    imu.ok("test")


def test_a_keyword_comes_before_a_number_that_does_the_same(project):
    python = "np.linspace(0, x, 8, endpoint=False)[1]"
    write_scalar(
        project, "float f(int x) { return x / 7.0f; }", python, SCENES, y="float32, tolerance: auto"
    )
    found = explained(project)
    assert found["python_like"]["change"].endswith("endpoint=True)")
    assert found["c_fix"]["change"] == "x / 7.0f => x / 8.0f"
    assert (found["c_suspects"][0]["file"], found["c_suspects"][0]["line"]) == ("twin.c", 1)


@pytest.mark.parametrize(
    ("c", "python", "change"),
    [
        ("int f(int x) { short y = x * 100; return y; }", "x * 100", "=> int y"),
        ("int f(int x) { return x * 31; }", "x * 77", "=> x * 77"),
        ("int f(int x) { return x >> 2; }", "int(np.floor(x / 4 + 0.5))", "(x + (1 << (2 - 1)))"),
        ("int f(int x) { static int y = 0; y += x; return y; }", "x", "y = x"),
    ],
)
def test_mistakes_are_undone(project, c, python, change):
    write_scalar(project, c, python, [*SCENES, 7])
    assert change in explained(project)["c_fix"]["change"]


def test_an_edit_that_passes_the_scenes_and_not_fresh_inputs_is_only_a_suspect(project):
    python = "x + 3 if abs(x) < 2000 else x // 7 % 5"
    write_scalar(project, "int f(int x) { return x + 4; }", python, SCENES)
    found = explained(project, "--patch", "fix.patch")
    assert (found["c_fix"], found["python_like"], project.read("fix.patch")) == (None, None, "")
    assert found["c_suspects"] == [{"file": "twin.c", "line": 1, "text": ""}]
    assert found["python_suspects"][0]["text"] == f"return {python}"
    assert "No fix was found. Suspect twin.c:1" in project.run("explain").out


@pytest.mark.parametrize(("inputs", "is_stated"), [(20, True), (19, False)])
def test_a_fix_takes_twenty_fresh_inputs(project, monkeypatch, inputs, is_stated):
    monkeypatch.setattr(c_fix, "MOST_INPUTS", inputs)
    write_scalar(project, "int f(int x) { return x + 4; }", "x + 3", SCENES)
    assert bool(explained(project)["c_fix"]) == is_stated


def test_the_patch_keeps_a_files_bytes_and_is_relative_to_the_repository(project):
    write_scalar(project, "int f(int x) { return x + 4; }", "x + 3", SCENES)
    text = b"\xef\xbb\xbf/* 20 \xb0C */\r\nint f(int x) {\r\n  return x + 4; }"
    (project / "twin.c").write_bytes(text)
    project.must("git", "init", "-q", "..")
    explained(project, "--patch", "fix.patch")
    assert project.run("report", "../result.json").code == 1
    project.must("git", "-C", "..", "apply", str(project / "fix.patch"))
    assert (project / "twin.c").read_bytes() == text.replace(b"4", b"3")


def test_an_edited_reference_cannot_write_to_the_project(project):
    write_scalar(project, "int f(int x) { return x + 4; }", "x + 3", SCENES)
    project.append("twin.py", "LIMIT = 1\nif LIMIT != 1:\n    open('stray.txt', 'w').close()\n")
    project.edit("twin.c", "x + 4", "x * x % 11")
    project.ok("update")
    assert explained(project)["python_like"] is None
    assert not (project / "stray.txt").exists()


def test_an_edit_that_changes_nothing_explains_nothing(project):
    c = """#include <math.h>
    float f(int x) {
    #ifdef __OPTIMIZE__
        return nextafterf(x, INFINITY);
    #endif
        return x + 0;
    }"""
    write_scalar(project, c, "abs(1) * x + 0", SCENES, y="float32, tolerance: exact")
    found = explained(project)
    assert (found["c_fix"], found["python_like"], found["c_suspects"]) == (None, None, [])
    assert "does not fail as it is built" in found["obstacle"]


def test_a_search_that_runs_out_of_time_says_so_and_keeps_the_verdict(project):
    write_scalar(project, "int f(int x) { return x + 4; }", "x + 3", SCENES)
    assert explained(project, "--seconds", "0.001")["obstacle"] == "its time ran out."


def test_a_patch_replaces_no_file_of_the_users(project):
    write_scalar(project, "int f(int x) { return x + 4; }", "x + 3", SCENES)
    assert project.run("explain", "--patch", "twin.c").code == 2
    assert "x + 4" in project.read("twin.c")


def test_a_dump_has_both_sides_and_replaces_only_a_dump(imu):
    imu.edit("features.c", "n - STD_DDOF", "n - 1")
    for _ in range(2):
        assert imu.run("test", "--dump", "values.npz").code == 1
    imu.write("look.py", docs.blocks("docs/explain.md", "python")[0])
    imu.append(
        "look.py",
        'print(dump["imu/alternating/window/input"].shape, np.count_nonzero(error > 1e-3))',
    )
    assert imu.must(sys.executable, "look.py").endswith("(100, 6) 6\n")
    imu.must(sys.executable, "-c", "import numpy; numpy.savez('own.npz', x=1)")
    assert imu.run("test", "--dump", "own.npz").code == 2
    both = imu.result("test", "--dump", "values.npz", "--cc", "cc", "--cc", "cc -O1")
    assert codes(both) == ["dump-ambiguous"]
