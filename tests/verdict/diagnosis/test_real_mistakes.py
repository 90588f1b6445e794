"""Mistakes in real C, each in at least two twins of different shapes."""

import pytest

from golden_guard.support.findings import Pattern
from tests.helpers.mistakes import causes, write_twin
from tests.helpers.tools import needs
from tests.helpers.twins import write_copier

# By twin and mistake: the pattern, and what the hint must say.
HINTS = {
    "frames": {
        "n - 1": ("ratio", "sqrt(n/(n-1)) times Python on table[:, 1], for n = 16, 19 and 20"),
        "sum": ("ratio", "C is n times Python on table[:, 0], for n = 16, 19 and 20"),
        "other gain": ("ratio", "that is LINE_GAIN/MIC_GAIN, one constant used for the other."),
        "32767": ("ratio", "on table[:, 0] and table[:, 1]: that is 32768/32767, full scale"),
        "sign": ("ratio", "C is -1 times Python on table[:, 0]: that is a sign flip."),
        "milli": ("ratio", "that is 10^3, another unit."),
        "ln": ("ratio", "C is 2.30259 times Python on table[:, 2]: that is ln(10)"),
        "degrees": ("ratio", "that is 180/pi, degrees against radians."),
        "bias": ("offset", "C is Python plus 0.75 on table[:, 2]"),
        "variance": ("square", "C is the square of Python on table[:, 1]: a variance"),
        "root": ("root", "C is the square root of Python on table[:, 1]"),
        "swapped": ("swapped", "C has swapped table[:, 0] with table[:, 2]"),
        "copied": ("swapped", "table[:, 1] holds Python's table[:, 0]"),
        "transposed": ("transposed", "12 rows of 3 column by column"),
        "reversed": ("reversed", "C writes axis 0 of table in reverse order"),
        "shifted": ("shifted", "shifted by one in axis 0 of table"),
        "padding": ("ends", "wrong only in the last of its 12 frames, in 5 scenes"),
        "gap used": ("missing", "Only scenes with missing readings fail (gaps), and all 4 scenes"),
        "coarse": ("rounding", "just past the tolerance (at most 2 times)"),
    },
    "filter": {
        "shift": ("ratio", "C is 0.5 times Python on every value of y: that is 2^-1"),
        "sign": ("ratio", "a sign flip. This fits all 181 wrong values in 7 scenes."),
        "gain": ("ratio", "C is 0.83 times Python on every value of y. This fits"),
        "bias": ("offset", "C is Python plus 128 on every value of y"),
        "power": ("square", "C is 2^-15 times the square of Python"),
        "reversed": ("reversed", "y[0] holds Python's y[47]"),
        "shifted": ("shifted", "shifted by one in y, so that y[1] holds Python's y[0]"),
        "padding": ("ends", "wrong only in the first 2 of its values"),
        "gap used": ("missing", "look at how the C handles the missing value"),
        "wraps": ("full_scale", "only where Python stops at -32768 or 32767: look for an overflow"),
        "floor": ("rounding", "off by at most 1, and below Python's"),
    },
    "heading": {
        "degrees": ("ratio", "C is 57.2958 times Python on angle: that is 180/pi"),
        "ln": ("ratio", "that is 1/ln(10), ln against log10"),
        "32767": ("ratio", "that is 32767/32768"),
        "milli": ("ratio", "that is 10^-3"),
        "bias": ("offset", "C is Python minus 0.2137, which is DECLINATION, on angle"),
        "power": ("square", "This fits all 4 wrong values of strength in 4 scenes."),
        "root": ("root", "C is the square root of Python on strength"),
        "float": ("rounding", "no more than float32's rounding"),
    },
}
SCALE = "ch < CHANNELS_GX ? ACCEL_TICKS_PER_G : GYRO_TICKS_PER_DPS"
# For the IMU, whose values have names: an edit to its C.
EDITS = {
    ("n - STD_DDOF", "n - 1"): (
        "ratio",
        "C is 1.00504 times Python on every *_std: that is sqrt(n/(n-1)) for n = 100,"
        " sample against population deviation. This fits all 21 wrong values in 5 scenes.",
    ),
    (SCALE, "GYRO_TICKS_PER_DPS"): (
        "ratio",
        "250 times Python on every a*: that is ACCEL_TICKS_PER_G/GYRO_TICKS_PER_DPS",
    ),
    (SCALE, "1"): (
        "ratio",
        "or ACCEL_TICKS_PER_G, a scale on one side only. C is 16.384 times Python on every g*",
    ),
    ("ch * N_STATS + s", "s * N_CHANNELS + ch"): ("transposed", "6 rows of 4 column by column"),
    ("= n > 0 ? stats[s]", "= n > 0 ? stats[s < 2 ? s : 5 - s]"): (
        "swapped",
        "C has swapped *_min with *_max",
    ),
    ("stats[s] : SENTINEL_MISSING", "stats[s] : 0"): ("missing", "(imu/all_missing)"),
    ("window[i][ch] != SENTINEL_MISSING", "1"): ("missing", "and all 8 scenes with none pass"),
    ("i < WINDOW_SAMPLES", "i < WINDOW_SAMPLES - 1"): None,
    ("min = units[0], max = units[0]", "min = 0, max = 0"): None,
}
# Twins of one line: the Python, the C for y[i], and the pattern.
ONE_LINERS = [
    ("x[:4]", "(uint16_t)x[i]", "wrap"),
    ("x[:4].astype(int) * 300 + 7", "(int16_t)(x[i] * 300 + 7)", "wrap"),
    ("np.clip(x[:4].astype(int) * 3, -9000, 9000)", "x[i] * 3", "full_scale"),
    ("x[:: len(x) // 4][:4]", "x[i * 2]", "length"),
    ("x[-4:]", "x[(uint8_t)(n - 4 + i)]", "length"),
]


@pytest.mark.parametrize(("python", "c", "pattern"), ONE_LINERS)
def test_the_hint_names_a_wrap_a_limit_or_the_lengths(project, python, c, pattern):
    project.write("twin.py", f"import numpy as np\ndef f(x): return {python}\n")
    body = f"for (int i = 0; i < 4; i++) y[i] = {c};"
    project.write(
        "twin.h", f"#include <stdint.h>\nvoid f(const int16_t *x, int n, int32_t *y) {{ {body} }}\n"
    )
    project.write(
        "golden-guard.yaml",
        """
        reference: twin.py:f
        sizes: {n: {typical: 8, values: [300]}}
        inputs: {x: {dtype: int16, shape: [n]}}
        outputs: {y: {dtype: int32, shape: [4]}}
        c: {headers: [twin.h], call: "f(x, n, y);"}
        scenes: [builtin:edges]
        """,
    )
    project.freeze()
    assert [found for found, _ in causes(project.result("test"))] == [pattern]


@pytest.mark.sample(
    "frames-", "filter-wraps", "filter-floor", "filter-power", "heading-bias", "heading-float"
)
@pytest.mark.parametrize(("twin", "mistake"), [(t, m) for t in HINTS for m in HINTS[t]])
def test_the_hint_names_the_mistake(project, twin, mistake):
    write_twin(project, twin)
    result = project.result("test", env={"MISTAKE": mistake})
    ((pattern, text),) = causes(result)
    assert pattern == HINTS[twin][mistake][0]
    assert HINTS[twin][mistake][1] in text
    assert {finding["hint"] for finding in result["findings"]} == {text}


@pytest.mark.sample("edit0", "edit2", "edit4", "edit6", "edit7")
@pytest.mark.parametrize(("edit", "expected"), EDITS.items())
def test_the_hint_speaks_of_features_by_name_or_says_nothing(imu, edit, expected):
    imu.edit("features.c", *edit)
    result = imu.result("test")
    assert result["failed_scenes"]
    found = [(pattern, expected[1] in text) for pattern, text in causes(result)]
    assert found == ([(expected[0], True)] if expected else [])


def test_every_pattern_is_tried_on_two_twins():
    tried = [{hint[0] for hint in twin.values() if hint} for twin in (*HINTS.values(), EDITS)]
    tried += [{pattern} for _, _, pattern in ONE_LINERS]
    of_builds = {Pattern.FMA, Pattern.TOOLCHAIN}  # tried below
    assert {p for p in Pattern if sum(p.value in twin for twin in tried) < 2} == of_builds


def test_each_output_has_a_diagnosis_of_its_own(project):
    write_twin(project, "heading")
    found = causes(project.result("test", env={"MISTAKE": "both"}))
    assert [pattern for pattern, _ in found] == ["ratio", "root"]


def test_the_terminal_the_json_and_the_comment_give_the_same_hint(project):
    write_twin(project, "filter")
    run = project.run("test", "--json", "leg.json", env={"MISTAKE": "gap used"})
    ((_, text),) = causes(project.result("report", "leg.json", "--markdown", "comment.md"))
    assert run.out.count(f"Probable cause: {text}") == 1
    assert f"**Probable cause:** {text}" in project.read("comment.md")


@pytest.mark.sample("filter")
@needs("gcc", "clang")
@pytest.mark.parametrize("twin", ["frames", "filter"])
def test_one_compiler_alone_is_named_in_one_run_and_across_legs(project, twin):
    write_twin(project, twin)
    env = {"MISTAKE": "compiler"}
    together = project.result("test", "--cc", "gcc", "--cc", "clang", env=env)
    ((pattern, text),) = causes(together)
    assert pattern == "toolchain"
    assert text.startswith("The same source fails only on clang ")
    assert "undefined behaviour" in text
    for cc in ("gcc", "clang"):
        project.run("test", "--cc", cc, "--json", f"legs/{cc}.json", env=env)
    assert causes(project.result("report", "legs/clang.json")) == []
    project.run("report", "legs", "--json", "merged.json")
    again = project.result("report", "merged.json")
    assert [f["hint"] for f in again["findings"]] == [f["hint"] for f in together["findings"]]


@needs("gcc")
@pytest.mark.parametrize("shape", [[], [2, 3]])
def test_a_failure_of_the_fused_build_alone_is_called_rounding(project, shape):
    scene = f'def scene_one():\n "it"\n return np.full({shape}, 1 + 2**-12)'
    call = "float *out = (float *)&out_float32; memcpy(out, &in_float32, sizeof in_float32);"
    call += " volatile float square = *out * *out, x = *out; float y = x;"
    call += " *out += 1e6f * (y * y - square);"
    write_copier(project, ["float32"], shape, scene, call=call)
    ((pattern, text),) = causes(
        project.result("test", "--cc=gcc -ffp-contract=off", "--cc=gcc+fma")
    )
    assert pattern == "fma"
    assert "(gcc+fma), and passes on gcc" in text
