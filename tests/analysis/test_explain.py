"""`explain` finds an edit of each side, and states as a fact only what fresh inputs bear out."""

import sys

import pytest

from golden_guard.analysis.explanation import c_fix, explaining, fresh_check
from tests.helpers import docs
from tests.helpers.project import PROGRAM, codes
from tests.helpers.tools import needs
from tests.helpers.twins import write_scalar

THOROUGH = pytest.mark.thorough
SCENES = [-700, 9, 50, 1234]


def explained(project, *options):
    result = project.result("explain", "--seconds", "600", *options)
    assert result["exit"] == 1
    (found,) = result["explanations"]
    assert "fault of its own" not in found["obstacle"]
    return found


def write_vector(project, c, python, shape="[4]", top=""):
    """A twin of `void f(const float *x, float *y)`, with x of four values."""
    project.write(
        "golden-guard.yaml",
        f"""
        reference: twin.py:f
        inputs:
          x: {{dtype: float32, shape: [4], range: [-100, 100], as: float64}}
        outputs:
          y: {{dtype: float32, shape: {shape}, tolerance: {{abs: 0.01}}}}
        c: {{sources: [twin.c], headers: [twin.h], call: "f(x, (float *)y);"}}
        scenes: [scenes.yaml]
        """,
    )
    project.write("twin.py", f"import numpy as np\n{top}\ndef f(x):\n    return {python}\n")
    project.write("twin.h", "void f(const float *x, float *y);\n")
    project.write("twin.c", c)
    rows = ([1, 20, -3, 47], [-9, 5, 60, 2.5])
    lines = (f"- {{name: s{n}, catches: it, inputs: {{x: {x}}}}}\n" for n, x in enumerate(rows))
    project.write("scenes.yaml", "".join(lines))
    project.freeze()


@needs("gcc")
def test_the_pages_example_is_explained_on_both_sides_and_its_patch_mends_it(imu):
    imu.edit("features.c", "n - STD_DDOF", "n - 1")
    imu.git("init", "-q")
    before = imu.snapshot()
    files = "--patch", "../fix.patch", "--json", "../r.json"
    out = imu.run("explain", "--cc", "gcc", "--seconds", "600", *files).out
    assert "Probable cause" not in out
    assert imu.snapshot() == before
    shown = docs.blocks("docs/explain.md", "text")[0].splitlines()[2:]
    assert [line for line in shown if line not in ["...", *out.splitlines()]] == []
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


@pytest.mark.sample("short", "#define")
@pytest.mark.parametrize(
    ("c", "python", "change"),
    [
        ("int f(int x) { short y = x * 100; return y; }", "x * 100", "int y"),
        ("int f(int x) { return x * 31; }", "x * 77", "=> x * 77"),
        ("int f(int x) { return x >> 2; }", "int(np.floor(x / 4 + 0.5))", "(x + (1 << (2 - 1)))"),
        ("int f(int x) { static int y = 0; y += x; return y; }", "x", "=> int y = 0;"),
        ("#define K 5\nint f(int x) { return x * K + K; }", "x * 9 + 9", "=> #define K 9"),
    ],
)
def test_mistakes_are_undone(project, c, python, change):
    write_scalar(project, c, python, [*SCENES, 7])
    assert change in explained(project)["c_fix"]["change"]


def test_a_sum_that_overflows_gets_a_wider_integer_and_no_float(project):
    c = """#include <stdint.h>
    int f(int x) {
        uint32_t sum = 0;
        for (int i = 0; i < 4096; i++) sum += x * x;
        return sum / 4096;
    }"""
    write_scalar(project, c, "x * x", SCENES)
    assert "=> unsigned long long sum" in explained(project)["c_fix"]["change"]


@pytest.mark.thorough
def test_a_transposition_is_taken_off_and_a_second_mistake_is_found(project):
    c = """void f(const float *x, float *y) {
        for (int i = 0; i < 2; i++)
            for (int j = 0; j < 2; j++)
                y[j * 2 + i] =
                    x[i * 2 + j] * 7.0f;
    }"""
    write_vector(project, c, "x.reshape(2, 2) * 6.0", shape="[2, 2]")
    found = explained(project, "--patch", "fix.patch")
    like, fix = found["python_like"], found["c_fix"]
    changes = " ".join(each["change"] for each in (like, *like["also"]))
    assert ("rows for columns" in changes, "* 7.0" in changes) == (True, True)
    assert len(fix["also"]) == 1
    project.must("git", "apply", "fix.patch")
    project.ok("test")


@pytest.mark.parametrize(("wrong", "is_fixed"), [(3, True), pytest.param(4, False, marks=THOROUGH)])
def test_a_fix_has_at_most_three_changes(project, wrong, is_fixed):
    signs = "-" * wrong + "+" * (4 - wrong)
    lines = "".join(f"    y[{n}] = x[{n}] {sign} 9;\n" for n, sign in enumerate(signs))
    write_vector(project, f"void f(const float *x, float *y) {{\n{lines}}}\n", "x + 9")
    assert bool(explained(project)["c_fix"]) == is_fixed


def test_a_stale_table_gets_the_values_that_the_python_works_out(project):
    c = """static const float gain[4] = {0.51f, 1.02f, 1.49f, 2.03f};
    void f(const float *x, float *y) { for (int i = 0; i < 4; i++) y[i] = x[i] * gain[i]; }"""
    write_vector(project, c, "x * GAIN", top="GAIN = np.arange(1, 5) / 2")
    assert "{0.5f, 1.0f, 1.5f, 2.0f}" in explained(project)["c_fix"]["diff"]


@pytest.mark.sample("x[i - 1]")
@pytest.mark.parametrize(
    ("body", "python", "change"),
    [
        ("y[i] = x[i] - (i ? y[i - 1] : 0);", "np.diff(x, prepend=0)", "x[i - 1]"),
        ("y[i] = 3 + x[i];", "3 + abs(x)", "fabsf(x[i])"),
        ("y[i] = x[i] * 0.7f;", "x * np.sqrt(np.sqrt(2) / 3)", "0.686"),
    ],
)
def test_an_operand_is_borrowed_or_solved_for(project, body, python, change):
    loop = f"for (int i = 0; i < 4; i++) {body}"
    c = f"#include <math.h>\nvoid f(const float *x, float *y) {{\n{loop} }}"
    write_vector(project, c, python)
    assert change in explained(project)["c_fix"]["change"]


@needs("arm-none-eabi-gcc", "qemu-system-arm")
@pytest.mark.parametrize(
    ("guard", "count"), [("#if 1", 1), pytest.param("#ifdef __arm__", 0, marks=THOROUGH)]
)
def test_a_failure_on_an_emulator_is_explained_if_this_computer_shows_it(project, guard, count):
    c = f"int f(int x) {{\n{guard}\n return x + 4;\n#endif\n return x + 3; }}"
    write_scalar(project, c, "x + 3", SCENES)
    result = project.result("explain", "--cc", "cortex-m4f", "--seconds", "600")
    assert [each["toolchain"] for each in result["explanations"]] == ["cc"] * count
    assert bool(result["notes"]) == (not count)


def test_run_explains_a_failure_unless_told_not_to(project, monkeypatch):
    monkeypatch.setattr("golden_guard.analysis.explanation.SECONDS", 600)
    write_scalar(project, "int f(int x) { return x + 4; }", "x + 3", SCENES)
    assert project.result("run")["explanations"][0]["c_fix"]["change"].endswith("x + 3; }")
    assert project.result("run", "--no-explain")["explanations"] == []


def test_a_green_run_does_not_even_import_the_search(frozen):
    out = frozen.must(PROGRAM, "run", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert ("golden_guard.verdict.runs" in out, "golden_guard.analysis" in out) == (True, False)


def test_a_fault_in_the_search_leaves_the_verdict(project, monkeypatch):
    monkeypatch.setattr(explaining.closeness, "telling_first", lambda scenes: [])
    write_scalar(project, "int f(int x) { return x + 4; }", "x + 3", SCENES)
    result = project.result("run")
    assert result["exit"] == 1
    assert "fault of its own" in result["explanations"][0]["obstacle"]


def test_an_edit_that_passes_the_scenes_and_not_fresh_inputs_is_only_a_suspect(project):
    python = "x + 3 if abs(x) < 2000 else x // 7 % 5"
    write_scalar(project, "int f(int x) { return x + 4; }", python, SCENES)
    found = explained(project, "--patch", "fix.patch")
    assert (found["c_fix"], found["python_like"], project.read("fix.patch")) == (None, None, "")
    (suspect,) = found["c_suspects"]
    assert (suspect["line"], suspect["change"].endswith("x + 3; }")) == (1, True)
    assert found["python_suspects"][0]["text"] == f"return {python}"
    assert "was not borne out on fresh inputs" in project.run("report", "../result.json").out


@pytest.mark.parametrize(("inputs", "is_stated"), [(20, True), (19, False)])
def test_a_fix_takes_twenty_fresh_inputs(project, monkeypatch, inputs, is_stated):
    monkeypatch.setattr(fresh_check, "MOST_INPUTS", inputs)
    monkeypatch.setattr(c_fix.CFixSearch, "run_further", lambda *_: None)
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


def test_a_fix_that_breaks_another_twin_is_no_fix(project):
    write_scalar(project, "int f(int x) { return x + 4; }", "x + 3", SCENES)
    config = project.read("golden-guard.yaml").replace("twin.py", "other.py")
    project.write("other.golden-guard.yaml", config)
    project.write("other.py", "def f(x):\n    return x + 4\n")
    project.ok("update")
    found = explained(project)
    assert found["c_fix"] is None
    assert found["c_suspects"][0]["breaks"] == "other.golden-guard.yaml on cc"
    alone = project.result("explain", "golden-guard.yaml", "--seconds", "600")
    assert "not tried on other.golden-guard.yaml" in alone["notes"][0]


def test_a_fix_names_the_toolchain_that_it_does_not_mend(project):
    c = "int f(int x) {\n#ifdef FAST\n return 4 + x;\n#else\n return x + 4;\n#endif\n}"
    write_scalar(project, c, "x + 3", SCENES)
    found = explained(project, "--cc", "cc", "--cc", "cc -DFAST")
    assert found["c_fix"]["still_failing"] == ["cc -DFAST"]


@pytest.mark.parametrize(("factor", "is_rounding"), [("0.1f", True), ("0.1000009f", False)])
def test_rounding_is_blamed_only_where_it_covers_every_error(
    project, monkeypatch, factor, is_rounding
):
    monkeypatch.setattr(c_fix.CFixSearch, "run_likely", lambda *_: None)
    monkeypatch.setattr(c_fix.CFixSearch, "run_further", lambda *_: None)
    c, y = f"float f(int x) {{ return x * {factor}; }}", "float32, tolerance: exact"
    write_scalar(project, c, "x / 10", [*SCENES, 13], y=y)
    assert explained(project)["is_rounding"] == is_rounding


@pytest.mark.parametrize(
    ("stray", "opening"),
    [("stray.txt", "open({!r}, 'w')"), ("../stray.db", "__import__('sqlite3').connect({!r})")],
)
def test_an_edited_reference_cannot_write_a_file(project, monkeypatch, stray, opening):
    write_scalar(project, "int f(int x) { return x + 4; }", "x + 3", SCENES)
    project.append("twin.py", f"LIMIT = 1\nif LIMIT != 1:\n    {opening.format(stray)}.close()\n")
    monkeypatch.setattr(c_fix.CFixSearch, "run_likely", lambda *_: None)
    monkeypatch.setattr(c_fix.CFixSearch, "run_further", lambda *_: None)
    project.edit("twin.c", "x + 4", "x * x % 11")
    project.ok("update")
    assert explained(project)["python_like"] is None
    assert not (project / stray).exists()


def test_an_edit_that_changes_nothing_explains_nothing(project):
    c = """#include <math.h>
    float f(int x) { return nextafterf(x, INFINITY); }"""
    write_scalar(project, c, "abs(1) * x + 0", SCENES, y="float32, tolerance: exact")
    found = explained(project)
    assert (found["python_like"], found["stages"]) == (None, [])


def test_a_failure_that_the_searchs_own_build_does_not_show_is_not_explained(project):
    c = '#include <stdlib.h>\nint f(int x) { return x + 3 + !getenv("LD_BIND_NOW"); }'
    write_scalar(project, c, "x + 3", SCENES)
    found = explained(project)
    assert (found["c_fix"], found["python_like"], found["c_suspects"]) == (None, None, [])
    assert "passes when it is built from a copy" in found["obstacle"]


def test_a_search_that_runs_out_of_time_says_so_and_keeps_the_verdict(project):
    write_scalar(project, "int f(int x) { return x + 4; }", "x + 3", SCENES)
    project.append("twin.py", "import os, time\nif 'SLOW' in os.environ:\n    time.sleep(900)")
    project.ok("update")
    result = project.result("explain", "--seconds", "1", "--patch", "a.patch", env={"SLOW": "1"})
    assert result["notes"] == ["No fix was found, so a.patch is empty."]
    assert result["exit"] == 1
    assert result["explanations"][0]["obstacle"].startswith("its time ran out.")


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
