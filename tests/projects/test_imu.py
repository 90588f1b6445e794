import numpy as np
import pytest

from golden_guard.support.findings import Exit
from tests.helpers.project import PROGRAM, ROOT, Project
from tests.helpers.tools import COMPILERS, M4F

SCALE = "ch < CHANNELS_GX ? ACCEL_TICKS_PER_G : GYRO_TICKS_PER_DPS"
IS_VALID = "window[i][ch] != SENTINEL_MISSING"

# What is edited, to what, the scene that is aimed at it, and a feature that it must name.
MISTAKES = {
    "sample deviation": ("n - STD_DDOF", "n - 1", "alternating", "ax_std"),
    "transposed layout": ("ch * N_STATS + s", "s * N_CHANNELS + ch", "channel_distinct", "ax_std"),
    "0 for a missing channel": (
        "stats[s] : SENTINEL_MISSING",
        "stats[s] : 0",
        "all_missing",
        "gy_min",
    ),
    "missing averaged in": (IS_VALID, "1", "some_missing", "gx_mean"),
    "gyro scale on the accelerometer": (SCALE, "GYRO_TICKS_PER_DPS", "scale_split", "ax_mean"),
    "accelerometer scale on gx": (
        "ch < CHANNELS_GX",
        "ch <= CHANNELS_GX",
        "scale_split",
        "gx_mean",
    ),
    "min and max swapped": (
        "stats[STATS_MIN] = min;\n    stats[STATS_MAX] = max;",
        "stats[STATS_MIN] = max;\n    stats[STATS_MAX] = min;",
        "ramp",
        "az_min",
    ),
    "min and max from 0": (
        "min = units[0], max = units[0]",
        "min = 0, max = 0",
        "negative",
        "ay_max",
    ),
    "last sample dropped": ("i < WINDOW_SAMPLES", "i < WINDOW_SAMPLES - 1", "ramp", "gz_max"),
    "0 treated as missing": (IS_VALID, f"{IS_VALID} && window[i][ch]", "all_zero", "ax_mean"),
}


def test_the_committed_example_passes_through_the_real_program():
    out = Project(ROOT).must(PROGRAM, "run", "examples/imu")
    assert "contract d5a07fe0a05f" in out
    assert out.endswith("10 scenes, 240 comparisons, 0 failures\n")


@pytest.mark.parametrize("cc", COMPILERS)
def test_a_passing_run_has_a_line_for_each_scene_with_what_it_catches(imu, cc):
    out = imu.ok("test", "--cc", cc).out
    assert f"golden-guard.yaml on {cc} " in out
    *lines, room = [line.split(maxsplit=2) for line in out.splitlines() if line.startswith("  ")]
    assert "x headroom" in room[2]
    assert lines == [["ok", name, scene["catches"]] for name, scene in imu.scenes().items()]
    assert len(lines) == 10


@pytest.mark.sample("sample deviation", "transposed", "missing averaged", "from 0", "last sample")
@pytest.mark.parametrize("cc", [*COMPILERS, M4F])
@pytest.mark.parametrize("mistake", MISTAKES)
def test_each_mistake_is_caught_by_the_scene_aimed_at_it(imu, mistake, cc):
    old, new, scene, feature = MISTAKES[mistake]
    imu.edit("features.c", old, new)
    result = imu.result("test", "--cc", cc)
    assert result["exit"] == Exit.WRONG
    (finding,) = (f for f in result["findings"] if f["scene"] == f"imu/{scene}")
    assert finding["code"] == "values-differ"
    assert feature in [value["name"] for value in finding["values"]]


def test_a_failure_shows_name_index_both_values_difference_and_tolerance(imu):
    imu.edit("features.c", "n - STD_DDOF", "n - 1")
    run = imu.run("test")
    assert "FAIL  imu/alternating       sample instead of population deviation" in run.out
    assert run.row("ax_std") == ["ax_std", "1", "0.245371", "0.244141", "+0.00122994", "0.001"]
    assert run.row("gx_std") == ["gx_std", "13", "61.342636", "61.035156", "+0.30748", "0.00610352"]
    assert "10 scenes, 240 comparisons, 21 failures" in run.out


def test_channel_distinct_holds_the_published_values(imu):
    features = np.float32(imu.scenes()["imu/channel_distinct"]["expected"]["features"])
    assert [f"{features[index]:.6f}" for index in (0, 20)] == ["0.244141", "366.210938"]


def test_the_built_in_inputs_are_the_ones_described(imu):
    windows = {name[4:]: np.array(s["input"]["window"]) for name, s in imu.scenes().items()}
    time, channel = np.indices((100, 6))
    described = {
        "all_zero": 0,
        "channel_distinct": 1000 * (channel + 1),
        "scale_split": 2048,
        "alternating": np.where(time % 2, -1000, 1000),
        "ramp": time * (channel + 1),
        "impulse": np.where(time == 50, 20000, 100),
        "negative": np.where(time == 0, -9000, -3000),
        "some_missing": np.where((time // 10 == 1) | (time == 70), -32768, 500),
        "all_missing": np.where(channel == 4, -32768, 500),
    }
    assert list(windows) == [*described, "realistic"]
    for name, window in described.items():
        assert (windows[name] == window).all(), name
    assert windows["realistic"].mean(axis=0) == pytest.approx([4096] * 3 + [0] * 3, abs=700)
    assert windows["realistic"].std(axis=0).min() > 100


def test_the_examples_commented_scene_works(imu):
    text = imu.read("scenes.yaml")
    imu.write("scenes.yaml", text[text.index("# - name") :].replace("# ", ""))
    imu.ok("update")
    assert "11 scenes, 264 comparisons, 0 failures" in imu.ok("run").out
