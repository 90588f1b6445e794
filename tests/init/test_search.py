"""What `init` learns by running the two sides: ranges, lengths, scenes and differences."""

import pytest

from golden_guard.init import scene_search
from golden_guard.support.yaml_document import read_yaml
from tests.helpers.project import codes

HEADERS = "#include <math.h>\n#include <stdint.h>\n"


def adopt(project, python, c, *options):
    project.write("twin.py", f"import numpy as np\n{python}\n")
    project.write("twin.c", f"{HEADERS}{c}\n")
    # The search ends when its work is done. With this much time, no deadline can cut it short.
    options = options or ("--seconds", "3600")
    out = project.ok("init", "--reference", "twin.py:f", "--c", "twin.c:f", *options).out
    return out, read_yaml(project / "golden-guard.yaml").data


def assert_green_then_red(project, *mistakes):
    project.ok("update")
    project.ok("test")
    right = project.read("twin.c")
    for mistake in mistakes:
        project.edit("twin.c", *mistake)
        assert project.run("test").code == 1, mistake
        project.write("twin.c", right)


@pytest.mark.thorough
def test_thresholds_on_derived_values_ties_and_a_second_signal_get_scenes(project):
    python = """
def f(x, y):
    loud = np.sqrt(np.mean((x / 4096) ** 2)) > 0.25
    return np.array([loud, np.round(x / 8).sum(), np.sum(y.astype(int) ** 2) // 1024])"""
    c = """
void f(const int16_t x[16], const int16_t y[16], int32_t out[3]) {
    float squares = 0, steps = 0;
    int64_t energy = 0;
    for (int i = 0; i < 16; i++) {
        squares += (x[i] / 4096.0f) * (x[i] / 4096.0f);
        steps += rintf(x[i] / 8.0f);
        energy += y[i] * y[i];
    }
    out[0] = sqrtf(squares / 16) > 0.25f;
    out[1] = steps;
    out[2] = energy / 1024;
}"""
    out, config = adopt(project, python, c)
    assert config["outputs"]["out"]["tolerance"] == "auto"
    assert "disagree" not in out
    assert "is left" not in out
    mistakes = (
        ("> 0.25f", ">= 0.25f"),
        ("0.25f", "0.251f"),
        ("rintf", "roundf"),
        ("int64_t", "uint32_t"),
    )
    assert_green_then_red(project, *mistakes)
    assert project.result("prove")["mutants"]["missed"] == 0


@pytest.mark.thorough
def test_each_split_of_a_tree_is_met_exactly(project):
    python = """
def f(v):
    if v[0] <= 0.125:
        return int(v[1] <= 42.5)
    return 2 if v[2] <= -7 else 3"""
    c = """
#define LEFT(value, split) ((value) <= (split))
int f(const float v[3]) {
    if (v[0] <= 0.125f) return LEFT(v[1], 42.5f);
    return 3 - LEFT(v[2], -7);
}"""
    adopt(project, python, c)
    assert_green_then_red(project, ("LEFT(v[1], 42.5f)", "v[1] < 42.5f"), ("-7", "-7.005f"))


@pytest.mark.thorough
def test_a_tie_is_met_even_if_its_input_needs_nine_digits(project):
    python = "def f(x): return np.rint(x * 4096).clip(-32768, 32767).astype(np.int16)"
    c = """
void f(const float x[4], int16_t q[4]) {
    for (int i = 0; i < 4; i++) q[i] = rintf(fminf(fmaxf(x[i] * 4096, -32768), 32767));
}"""
    adopt(project, python, c)
    assert_green_then_red(project, ("rintf", "roundf"))


@pytest.mark.thorough
def test_times_keep_rising_and_start_late(project):
    python = "def f(t_ms, rate): return np.sum(rate[1:] * np.diff(t_ms.astype(int)))"
    c = """
float f(const uint32_t t_ms[12], const float rate[12]) {
    float angle = 0;
    for (int i = 1; i < 12; i++) angle += rate[i] * (t_ms[i] - t_ms[i - 1]);
    return angle;
}"""
    _, config = adopt(project, python, c)
    assert config["scenes"][0] == {"builtin": "edges", "input": "rate"}
    step = "(t_ms[i] - t_ms[i - 1])"
    assert_green_then_red(
        project, (step, "((float)t_ms[i] - t_ms[i - 1])"), (step, f"(uint16_t){step}")
    )
    for scene in project.scenes().values():
        assert scene["input"]["t_ms"] == sorted(set(scene["input"]["t_ms"]))


def test_a_lone_input_that_must_rise_gets_times(project):
    python = (
        "def f(beats):\n    assert np.all(beats[1:] > beats[:-1])\n    return beats[-1] - beats[0]"
    )
    c = "uint32_t f(const uint32_t beats[9]) { return beats[8] - beats[0]; }"
    assert adopt(project, python, c, "--seconds", "0")[1]["scenes"][0] == "builtin:times"
    assert_green_then_red(project, ("[8] -", "[7] -"))


@pytest.mark.parametrize(("name", "scenes"), [("t_ms", "builtin:times"), ("t", "builtin:edges")])
def test_so_does_one_whose_name_leaves_no_doubt(project, name, scenes):
    c = f"uint32_t f(const uint32_t {name}[9]) {{ return {name}[8]; }}"
    _, config = adopt(project, f"def f({name}): return {name}[-1]", c, "--seconds", "0")
    assert config["scenes"][0] == scenes


@pytest.mark.thorough
def test_scalar_inputs_differ_from_each_other(project):
    python = "def f(ax, ay, az): return np.arctan2(-ax, np.hypot(ay, az))"
    c = "float f(float ax, float ay, float az) { return atan2f(-ax, sqrtf(ay * ay + az * az)); }"
    adopt(project, python, c)
    assert_green_then_red(project, ("az * az", "ay * ay"))
    assert len({abs(v) for v in project.scenes()["aimed/full_scale"]["input"].values()}) == 3


def test_a_reference_that_does_not_load_is_told_how_to_start_again(project):
    python = "import no_such_library\ndef f(x): return x"
    out, _ = adopt(project, python, "float f(float x) { return x; }")
    assert "Once it loads, delete the config and its scenes, and run `init` again" in out
    (project / "golden-guard.yaml").unlink()
    assert "delete" not in adopt(project, "def f(x): return x", "float f(float x) { return x; }")[0]


ENERGY = "def f(x): return np.sum(x.astype(int) ** 2)"
SUM = "int64_t f(const int8_t *x, int n) {{ int64_t s = 0; {} return s; }}"
EACH = "for (int i = 0; i < n; i++) s += x[i] * x[i];"


@pytest.mark.sample("n < 2", "% 4", "while", "a[99]")
@pytest.mark.parametrize(
    ("body", "values", "is_green"),
    [
        (EACH, [1, 2, 263], True),
        (f"if (n < 2) return *(volatile int *)0; {EACH}", [2, 263], True),
        (f"n -= n > 255; {EACH}", [1, 2, 263], False),
        (f"n -= n > 2 ? n % 4 : 0; {EACH}", [1, 2, 263], False),
        (f"while (n & (n - 1)) n--; {EACH}", [1, 2, 32, 512], True),
        (f"int8_t a[99]; n = n < sizeof a ? n : 99; {EACH}", [1, 2, 63], True),
    ],
)
def test_lengths_are_those_that_both_sides_take(project, monkeypatch, body, values, is_green):
    monkeypatch.setattr(scene_search._Search, "_close_holes", lambda *_: None)  # slow, and later
    out, config = adopt(project, ENERGY, SUM.format(body))
    assert config["sizes"]["n"] == {"typical": 64, "values": values}
    assert ("already disagree" not in out) == is_green


def test_a_difference_that_only_a_search_finds_becomes_a_scene_and_init_still_passes(project):
    c = "int f(const int16_t x[4]) { return x[0] == 777 ? 0 : x[0]; }"
    assert "already disagree on a new scene" in adopt(project, "def f(x): return x[0]", c)[0]
    project.ok("update")
    assert len(project.result("test")["failed_scenes"]) == 1
    project.edit("twin.c", "x[0] == 777 ? 0 : ", "")
    project.ok("test")


@pytest.mark.parametrize(
    ("guard", "found"), [("", set()), ("hi == lo ? 0 : ", {"python-gives-no-number"})]
)
def test_a_stuck_sensor_is_a_finding_and_no_skip(project, guard, found):
    python = "def f(x): return (x[0] - x.min()) / np.ptp(x)"
    c = "float f(const float x[2]) { float lo = fminf(x[0], x[1]), hi = fmaxf(x[0], x[1]);"
    _, config = adopt(
        project, python, f"{c} return {guard}(x[0] - lo) / (hi - lo); }}", "--seconds", "0"
    )
    assert config["scenes"][0] == "builtin:edges"
    project.ok("update")
    assert set(codes(project.result("test"))) == found


@pytest.mark.parametrize(
    ("ctype", "body", "expected"),
    [
        ("int16_t", "assert -512 <= x.min() and x.max() <= 511; return x[0]", [-512, 511]),
        ("int16_t", "assert 3000 <= x.min() and x.max() < 3100; return x[0]", [3000, 3099]),
        ("float", "assert 0 <= x.min() and x.max() <= 3.3; return x[0]", [0, 3.3]),
        ("float", "return np.log(x).sum()", [0.001, float("inf")]),
        ("int16_t", "return int(x[0]) * 100", [-327, 327]),
        ("int16_t", "return x[0]", None),
    ],
)
def test_the_range_is_what_the_reference_accepts(project, ctype, body, expected):
    c = f"{ctype} f(const {ctype} x[8]) {{ return x[0]; }}"
    _, config = adopt(project, f"def f(x):\n    {body}", c, "--seconds", "0")
    assert config["inputs"]["x"].get("range") == expected
    assert config["scenes"][0] == "builtin:edges"


@pytest.mark.parametrize(
    ("body", "sets"),
    [
        ("fft = x.max(); return fft", ["builtin:edges"]),
        ("return np.abs(np.fft.rfft(x)).max()", ["builtin:edges", "builtin:audio"]),
    ],
)
def test_a_spectrum_is_told_by_running_and_costs_no_edge_scene(project, body, sets):
    c = "float f(const float x[8]) { return x[0]; }"
    assert adopt(project, f"def f(x):\n    {body}", c, "--seconds", "0")[1]["scenes"][:-1] == sets


@pytest.mark.parametrize(
    ("c", "seconds"), [("return undeclared;", "3600"), ("return x[n - 1];", "0.01")]
)
def test_with_no_build_or_no_time_the_search_is_left_for_prove(project, c, seconds):
    c = f"float f(const float *x, int n) {{ {c} }}"
    out, config = adopt(project, "def f(x): return x[-1]", c, "--seconds", seconds)
    assert "golden-guard prove --save scenes.yaml" in out
    assert config["sizes"]["n"]["values"] == [263]
    project.ok("update")


@pytest.mark.sample("scalar times")
@pytest.mark.parametrize(
    ("python", "c", "mistake"),
    [
        (
            "def f(t_ms, prev_ms): return t_ms / 1000.0 - prev_ms / 1000.0",
            "float f(uint32_t t_ms, uint32_t prev_ms) { return ((double)t_ms - prev_ms) / 1000; }",
            ("double", "float"),
        ),
        (
            "def f(t_ms): return np.diff(t_ms / 1000.0).std()",
            """float f(const double t_ms[3 * 3]) {
                float mean = (t_ms[8] - t_ms[0]) / 8, sum = 0;
                for (int i = 1; i < 9; i++) sum += powf(t_ms[i] - t_ms[i - 1] - mean, 2);
                return sqrtf(sum / 8) / 1000;
            }""",
            ("powf(t_ms[i] - t_ms[i - 1]", "powf((float)t_ms[i] - (float)t_ms[i - 1]"),
        ),
        (
            "def f(temp, hum): return int(temp > 37.5 and hum > 61.25)",
            "int f(float temp, float hum) { return temp > 37.5f && hum > 61.25f; }",
            ("61.25f", "61.31f"),
        ),
    ],
    ids=["two scalar times", "times in a double", "a limit behind another"],
)
def test_scenes_reach_what_only_some_inputs_together_show(project, python, c, mistake):
    assert "disagree" not in adopt(project, python, c)[0]
    assert_green_then_red(project, mistake)
