"""`init`, from code that exists to a twin that is green, and can turn red."""

import os
import shutil

import pytest

from golden_guard.support.findings import Exit
from golden_guard.support.yaml_document import read_yaml
from tests.helpers.project import ROOT
from tests.helpers.tools import needs
from tests.init.prototypes import PAIRS, write_pair

RMS = "one value returned"
# The search takes seconds and has tests of its own. With every combination, it runs here too.
INIT = ("init", "--seconds", "3600" if os.environ.get("EVERY_COMBINATION") else "0")


def config(project, name="golden-guard.yaml"):
    return read_yaml(project / name).data


def copy_code(project, folder):
    ours = shutil.ignore_patterns("*.yaml", "*.json", "__pycache__")
    shutil.copytree(ROOT / folder, project.folder, dirs_exist_ok=True, ignore=ours)
    if folder.startswith("examples"):
        (project / "golden_vectors.h").unlink()


@pytest.mark.sample(
    "mixed units", "in place", "interleaved", "spectrum", "a count", "tuple", "dict", "quantiser"
)
@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.thorough] * ("5,000" in n)) for n in PAIRS]
)
def test_a_plain_prototype_goes_green_with_no_edit_and_red_with_a_mistake(project, name):
    write_pair(project, name)
    assert "TODO" not in project.ok(*INIT).out
    assert "warning" not in project.ok("update").out
    project.ok("test")
    project.edit("dsp.c", *PAIRS[name][2])
    assert project.run("test").code == Exit.WRONG


def test_sources_that_the_text_does_not_show_are_found_from_the_linkers_errors(project):
    files = {
        "level.py": "def level(x):\n    return 3 * x[0] + x[1]\n",
        "level.c": "float fir_gain_64(void);\n"
        "float level(const float x[2]) { return fir_gain_64() * x[0] + x[1]; }\n",
        "a_vendors_library/of_signal_processing/fir_gain.c": "/* Defines fir_gain_64. */\n"
        "#define GAIN(N) extern float t##N[]; float fir_gain_##N(void) { return *t##N; }\n"
        "GAIN(64)\n",
        "a_vendors_library/of_signal_processing/tables.c": "float t64[] = {3};\n",
        "a_vendors_library/demo.c": "#error This only mentions fir_gain_64 and t64.\n",
    }
    for name, text in files.items():
        project.write(name, text)
    assert "TODO" not in project.ok(*INIT).out
    assert config(project)["c"]["sources"] == list(files)[2:4]
    assert "  sources:\n    - a_vendors" in project.read("golden-guard.yaml")


_GAINS = {
    "called": ("float gain(void);", "gain()", "float gain(void) { return 3; }"),
    "a table": ("extern float gain[];", "*gain", "float gain[] = {3};"),
    "behind a macro": (
        "float gain(void);\n#define GAIN(x) g##x()",
        "GAIN(ain)",
        "float gain(void) { return 3; }",
    ),
}


@pytest.mark.sample("behind a macro")
@pytest.mark.parametrize(("declared", "used", "defined"), _GAINS.values(), ids=_GAINS)
def test_a_mock_is_passed_over_and_the_choice_of_a_port_is_left_open(
    project, declared, used, defined
):
    project.write("level.py", "def level(x):\n    return 3 * x[0] + x[1]\n")
    body = f"float level(const float x[2]) {{ return {used} * x[0] + x[1]; }}"
    project.write("src/level.c", f"{declared}\n{body}\n")
    for name in ("mocks/board.c", "ports/avr/board.c", "ports/stm32/board.c", "src/fake_board.c"):
        project.write(name, f"/* {name} */\n{defined}\n")
    init = ("init", "--seconds", "0", "--reference", "level.py:level", "--c", "src/level.c")
    assert "c.sources[0]: fill in the TODO" in project.ok(*init).out
    assert ": ports/avr/board.c or ports/stm32/board.c." in project.read("golden-guard.yaml")
    (project.folder / "golden-guard.yaml").unlink()
    (project.folder / "ports/avr/board.c").unlink()
    project.ok(*init)
    assert config(project)["c"]["sources"] == ["ports/stm32/board.c"]


_DOUBTFUL = {
    "a lone mock": ({"mocks/board.c": ""}, "mocks/board.c looks like a mock"),
    "a lone stub": ({"src/BoardStub.c": ""}, "src/BoardStub.c looks like a mock"),
    "a test's own": ({"unit_test/board.c": ""}, "unit_test/board.c looks like a mock"),
    "two ports of a HAL": ({"hal/a/io.c": "/* a */", "hal/b/io.c": ""}, "hal/a/io.c or hal/b/io.c"),
    "a weak default": ({"src/io.c": "__attribute__((weak))", "m4/io.c": ""}, "src/io.c or m4/io.c"),
}


@pytest.mark.sample("a lone stub")
@pytest.mark.parametrize(("files", "comment"), _DOUBTFUL.values(), ids=_DOUBTFUL)
def test_a_source_that_the_firmware_may_not_build_is_left_open(project, files, comment):
    project.write("level.py", "def level(x):\n    return 3 * x[0] + x[1]\n")
    body = "float level(const float x[2]) { return gain() * x[0] + x[1]; }"
    project.write("src/level.c", f"float gain(void);\n{body}\n")
    for name, head in files.items():
        project.write(name, f"{head} float gain(void) {{ return 3; }}\n")
    init = ("init", "--seconds", "0", "--reference", "level.py:level", "--c", "src/level.c")
    assert "c.sources[0]: fill in the TODO" in project.ok(*init).out
    assert comment in project.read("golden-guard.yaml")


@pytest.mark.sample("imu", "biquad", "status_code")
@pytest.mark.parametrize(
    ("folder", "call"),
    [
        ("examples/imu", "features_extract(window, features);"),
        ("examples/biquad_q15", "biquad_init(&state);\nbiquad_process(&state, input, out, count);"),
        ("tests/shapes/per_sample", "i++) result[i] = baseline_step(&state, sample[i]);"),
        ("tests/shapes/status_code", "refused = quantize_input(x, n, q) != QUANT_OK;"),
        ("tests/shapes/cpp", "dsp::moving_average(x, n, y);"),
    ],
)
def test_so_do_state_a_status_a_sentinel_and_cxx(project, folder, call):
    copy_code(project, folder)
    project.ok(*INIT)
    assert call in config(project)["c"]["call"]
    assert ("builtin:gaps" in config(project)["scenes"]) == ("imu" in folder)
    project.ok("update")
    project.ok("test")


def test_a_jump_in_the_reference_loosens_nothing_so_the_skewness_bug_shows(project):
    skew = "(d**3).mean() / d.std()**3 if d.std() > 1e-9 else 0.0"
    project.write("skew.py", f"def skew(x):\n    d = x - x.mean()\n    return {skew}\n")
    project.write(
        "skew.c",
        """
        #include <math.h>
        float skew(const float *x, int n) {
            float sum = 0, m2 = 0, m3 = 0;
            for (int i = 0; i < n; i++) sum += x[i];
            for (int i = 0; i < n; i++) m2 += powf(x[i] - sum / n, 2);
            for (int i = 0; i < n; i++) m3 += powf(x[i] - sum / n, 3);
            return sqrtf(m2 / n) > 1e-9f ? m3 / n / powf(m2 / n, 1.5f) : 0;
        }
        """,
    )
    project.ok(*INIT)
    project.ok("update")
    failed = project.result("test")["failed_scenes"]
    assert [name for name in failed if "/" in name] == ["edges/constant", "edges/constant@n=263"]


def test_a_loop_that_stops_short_does_not_shorten_the_input(project):
    project.write("total.py", "def total(x): return x.sum()\n")
    body = "float sum = 0; for (int i = 0; i < WINDOW - 1; i++) sum += x[i]; return sum;"
    project.write("total.ino", f"#define WINDOW 128\nfloat total(const float *x) {{ {body} }}\n")
    project.append("total.ino", "void setup() { pinMode(A0, INPUT); }")
    project.ok(*INIT)
    project.ok("update")
    assert "edges/last_impulse" in project.result("test")["failed_scenes"]


def test_a_buffer_of_the_cs_own_bounds_the_length(project):
    project.write("last.py", "def last(x): return x[-1]\n")
    body = "float held[48]; for (int i = 0; i < n; i++) held[i] = x[i]; return *held;"
    project.write("last.c", f"float last(const float *x, int n) {{ {body} }}\n")
    project.ok(*INIT)
    assert config(project)["sizes"]["n"]["typical"] == 48
    assert max(config(project)["sizes"]["n"]["values"]) == 47


def test_what_cannot_be_told_is_marked_and_nothing_runs_until_it_is_filled_in(project):
    project.write("model.py", "def apply(x): return 2 * x[0]\n")
    body = "float apply(const float x[1], float (*step)(float), float gain)"
    project.write("dsp.c", f"{body} {{ return step ? step(*x) : gain * *x; }}\n")
    printed = project.ok(*INIT).out
    run = project.fails("todo-left", "update")
    marks = [line for line in run.out.splitlines() if "TODO" in line]
    assert (run.code, len(marks)) == (Exit.USAGE, 2)
    lines = project.read("golden-guard.yaml").splitlines()
    assert all(mark in printed and "TODO" in lines[int(mark.split(":")[1]) - 1] for mark in marks)
    project.configure("TODO;  /* declare and set float gain", "float gain = 2; /* TODO: no mark")
    project.configure("TODO;", "float (*step)(float) = 0;")
    project.ok("update")
    project.ok("test")


@pytest.mark.parametrize(
    ("python", "c", "call"),
    [
        ("x): return x + 1", "const float x[1], float temp[1]) { temp[0] = *x + 1; }", "(x, temp)"),
        ("a, b): return a, b", "int a, int b, int *p, int *q) { *p = a; *q = b; }", "(a, b, "),
    ],
    ids=["an output with the name of scratch space", "scalars in and pointers out"],
)
def test_what_is_written_is_the_output_where_nothing_else_can_be(project, python, c, call):
    project.write("model.py", f"def both({python}\n")
    project.write("dsp.c", f"void both({c}\n")
    assert "TODO" not in project.ok(*INIT).out
    assert call in config(project)["c"]["call"]


def test_a_source_that_another_includes_is_not_compiled_again(project):
    project.write("model.py", "def gain(x): return 3 * x[0]\n")
    project.write("lib/times.c", "float times(float x) { return 3 * x; }\n")
    body = "float gain(const float x[1]) { return times(*x); }"
    project.write("gain.c", f'#include "lib/times.c"\n{body}\n')
    project.ok(*INIT)
    project.ok("update")
    project.ok("test")


def test_sources_headers_and_tables_are_found_across_folders(project):
    project.write("train/model.py", "def apply_gain(x): return 3 * x\n\ndef load(path): return 1\n")
    project.write(
        "fw/inc/dsp/gain.h", "#include <types.h>\nvoid gain(const real *, real *, int);\n"
    )
    project.write(
        "fw/inc/types.h", "typedef float real;\nextern const real k;\nreal times(real);\n"
    )
    body = "void gain(const real *x, real *y, int n) { while (n--) y[n] = times(x[n]); }"
    project.write("fw/src/gain.c", f'#include "dsp/gain.h"\n#include "esp_log.h"\n{body}\n')
    project.write("fw/src/times.c", '#include "types.h"\nreal times(real x) { return k * x; }\n')
    project.write("fw/src/tables.c", "const float k = 3;\n")
    project.write("fw/src/main.c", '#include "board.h"\nint main(void) { gain(0, 0, 0); }\n')
    project.ok(*INIT)
    c = config(project)["c"]
    assert c["sources"] == ["fw/src/gain.c", "fw/src/times.c", "fw/src/tables.c"]
    assert (c["headers"], c["include"], c["stubs"]) == (["fw/inc/dsp/gain.h"], ["fw/inc"], True)
    project.ok("update")
    project.ok("test")


def test_two_likely_pairs_are_listed_and_each_gets_a_config_of_its_own(project):
    write_pair(project, RMS)
    project.append("model.py", "\ndef first(x): return x[0]")
    project.append("dsp.c", "float first(const float x[4]) { return x[0]; }")
    before, run = project.snapshot(), project.fails("pair-ambiguous", "init")
    assert (run.code, project.snapshot()) == (Exit.USAGE, before)
    for line in run.out.splitlines()[1:3]:
        project.ok(*line.split()[2:], *INIT[1:])
    assert config(project, "first.golden-guard.yaml")["reference"] == "model.py:first"
    assert project.read(".pre-commit-config.yaml").count("id: golden-guard") == 1
    assert len(list(project.folder.glob(".github/workflows/*"))) == 1
    project.ok("update")


def test_nothing_is_overwritten(project):
    write_pair(project, RMS)
    for name in (
        "scenes.yaml",
        "golden_vectors.h",
        "golden_vectors.json",
        ".github/workflows/golden.yml",
    ):
        project.write(name, "# ours\n")
    own = project.snapshot()
    project.ok(*INIT)
    project.ok("update")
    written = project.snapshot()
    assert own.items() <= written.items()
    for again in ([], ["--reference", "model.py:rms"]):
        assert project.fails("config-exists", "init", *again).code == Exit.USAGE
    assert project.snapshot() == written


@pytest.mark.parametrize(
    ("arguments", "codes", "fact"),
    [
        (["--reference", "modle.py:rms"], ["file-missing"], 'modle.py. Did you mean "model.py"?'),
        (
            ["--reference", "model.py:rmss"],
            ["python-name-unknown"],
            'model.py has no "rmss". Did you mean "rms"?',
        ),
        (["--reference", "rms"], ["reference-malformed"], "FILE.py:FUNCTION"),
        (["--c", "dsp.c:rmss"], ["c-function-unknown"], '"rmss". Did you mean "rms"?'),
        (["--c", "model.py"], ["not-a-c-file"], "model.py"),
        (["--seconds", "nan"], [], "expected a number"),
        (["--repository", "a b"], [], "OWNER/NAME"),  # click refuses it, so there is no finding
    ],
)
def test_a_wrong_argument_writes_nothing(project, arguments, codes, fact):
    write_pair(project, RMS)
    before, run = project.snapshot(), project.run("init", *arguments)
    assert (run.code, run.codes) == (Exit.USAGE, codes), run.out
    assert fact in run.out
    assert project.snapshot() == before


@needs("actionlint")
def test_the_hook_and_the_workflow_are_valid_and_stand_at_the_top(project, tmp_path, monkeypatch):
    write_pair(project, RMS)
    project.edit("model.py", "import numpy", "import absent_library\nimport numpy")
    project.git("init", "-q")
    (project / "config").mkdir()
    monkeypatch.chdir(project / "config")
    named = "--reference", "../model.py:rms", "--c", "../dsp.c"
    out = project.ok(*INIT, *named, "--repository", "git@github.com:acme/golden-guard.git").out
    assert "No module named 'absent_library'" in out
    workflow = project.read(".github/workflows/golden.yml")
    assert "uses: acme/golden-guard@v1\n" in workflow
    assert "pip install numpy absent_library" in workflow
    assert project.must("actionlint") == ""
    assert "repo: https://github.com/acme/golden-guard\n" in project.read(".pre-commit-config.yaml")
    env = {"PRE_COMMIT_HOME": str(tmp_path / "pre-commit")}
    project.must("pre-commit", "validate-config", ".pre-commit-config.yaml", env=env)
