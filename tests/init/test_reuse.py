"""What `init` takes over from the project, and what it leaves out so that correct C stays green."""

import wave

import numpy as np
import pytest

from golden_guard.csource.c_syntax import CFile
from golden_guard.init.reuse import copies, mirroring
from golden_guard.support.yaml_document import read_yaml

PYTHON = """
import numpy as np
from settings import GAIN

CLASS_NAMES = ["still", "walk", "run"]
FEATURE_NAMES = ["low", "high", "spare"]


def levels(window):
    return np.array([window.min() * GAIN, window.max() * GAIN, 0.0])
"""
C = """
#include <stdint.h>
#define WINDOW 16
#define HOP 8
static const float kGain = 0.25f;
void levels(const int16_t window[WINDOW], float out[3]) {
    int low = window[0], high = window[0];
    for (int i = 1; i < WINDOW; i++) {
        if (window[i] < low) low = window[i];
        if (window[i] > high) high = window[i];
    }
    out[0] = low * kGain, out[1] = high * kGain, out[2] = 0;
}
"""
SCENES = '''
import numpy as np


def scene_stairs():
    """A dropped step."""
    return np.arange(16) // 4
'''


@pytest.fixture
def levels(project):
    project.write("levels.py", PYTHON)
    project.write("settings.py", "WINDOW = 16\nHOP = WINDOW // 2\nGAIN = 0.25\nEPOCHS = 3\n")
    project.write("levels.c", C)
    return project


@pytest.fixture
def plain(project):
    """A twin with no names and no constants."""
    project.write("first.py", "def first(x): return x[0] * 2\n")
    project.write("first.c", "float first(const float x[8]) { return x[0] * 2; }\n")
    return project


def adopt(project):
    out = project.ok("init", "--seconds", "0").out
    project.ok("update")
    return out, read_yaml(project / "golden-guard.yaml").data


def write_wav(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(np.asarray(samples, "<i2").tobytes())


def test_names_constants_scenes_and_recordings_are_reused_and_guard_the_c(levels):
    levels.write("tools/cases.py", SCENES)
    levels.write(
        "data/walk.csv", "time_ms,z,label\n" + "".join(f"{n},{n % 7},a\n" for n in range(20))
    )
    levels.write("data/short.csv", "z\n1\n2\n")
    levels.write("data/fractions.csv", "z\n" + "0.5\n" * 20)
    levels.write("data/broken.wav", "not a sound")
    write_wav(levels / "data/knock.wav", range(20))
    np.save(levels / "data/shake.npy", np.arange(16))
    np.save(levels / "data/model_weights.npy", np.arange(16))
    out, config = adopt(levels)
    mirrors = {"WINDOW": "WINDOW", "HOP": "HOP", "GAIN": "kGain"}
    assert config["contract"] == {"source": "settings.py", "mirrors": mirrors}
    (output,) = config["outputs"].values()
    assert (output["names"], list(output["unchecked"])) == ("levels.py:FEATURE_NAMES", ["spare"])
    reused = {name for name in levels.scenes() if not name.startswith("edges/")}
    windows = {"data/knock.wav from 2", "data/shake.npy from 0", "data/walk.csv from 2"}
    assert reused == {"stairs", *windows}
    assert out.count("Reused") == 4
    levels.ok("test")
    levels.edit("levels.c", "HOP 8", "HOP 4")
    levels.fails("mirror-differs", "test")


def test_a_constant_that_differs_already_is_reported_and_fails_until_it_is_mended(levels):
    levels.edit("levels.c", "HOP 8", "HOP 4")
    out, _ = adopt(levels)
    assert "HOP is 8 in the contract, and 4 in the C's HOP" in out
    levels.fails("mirror-differs", "test")
    levels.edit("levels.c", "HOP 4", "HOP 8")
    levels.ok("test")


@pytest.mark.thorough
def test_a_namesake_that_is_another_quantity_or_is_not_compiled_is_no_mirror(levels):
    levels.edit("levels.c", "0.25f;", "0.75f;")
    levels.edit(
        "levels.c", "low * kGain, out[1] = high * kGain", "low*kGain/3, out[1] = high*kGain/3"
    )
    levels.edit("levels.c", "#define HOP 8", "#if 0\n#define HOP 8\n#endif")
    out, config = adopt(levels)
    assert config["contract"]["mirrors"] == {"WINDOW": "WINDOW"}
    assert "GAIN is 0.25 in the contract, and 0.75" in out
    levels.ok("test")


def test_what_would_fail_later_or_elsewhere_is_left_out_with_the_reason(plain):
    plain.write("settings.py", "import os\nHERE = os.path.dirname(__file__)\nDATA = HERE + '/d'\n")
    plain.write("first.py", "import settings\n" + plain.read("first.py"))
    plain.write("unseeded.py", SCENES.replace("np.arange(16) // 4", "np.random.rand(8)"))
    plain.write("too_long.py", SCENES)
    plain.write("script.py", SCENES + "open('ran', 'w')\n")
    out, config = adopt(plain)
    assert "contract" not in config
    assert config["scenes"] == ["builtin:edges", "scenes.yaml"]
    assert "DATA and HERE may differ from one machine to another" in out
    assert "unseeded.py: the scene is not deterministic" in out
    assert out.count("Left out") == 4
    assert not (plain / "ran").exists()


@pytest.mark.thorough
def test_a_scene_on_which_the_c_differs_is_kept_and_one_that_crashes_it_is_not(plain):
    plain.edit("first.c", "return", "if (x[1] == 7) __builtin_trap(); return x[1] == 9 ? 0 :")
    plain.write("crash.py", SCENES.replace("np.arange(16) // 4", "np.full(8, 7)"))
    plain.write("differ.py", SCENES.replace("np.arange(16) // 4", "np.full(8, 9)"))
    out, config = adopt(plain)
    assert config["scenes"] == ["builtin:edges", "differ.py", "scenes.yaml"]
    assert "Left out 1 scene function of crash.py" in out
    assert "The two sides already disagree in scene stairs." in out


@pytest.mark.thorough
def test_sound_is_scaled_for_floats_and_a_window_that_the_reference_rejects_is_passed_over(plain):
    plain.write("first.py", "def first(x):\n    assert x[0] != 0.5\n    return x[0] * 2\n")
    write_wav(plain / "tone.wav", [8192] * 16 + [16384] * 8 + [-8192] * 16)
    adopt(plain)
    recorded = [name for name in plain.scenes() if "tone" in name]
    assert recorded == ["tone.wav from 0", "tone.wav from 32"]
    assert 'scale: "1/32768"' in plain.read("scenes.yaml")


@pytest.mark.thorough
def test_the_labels_of_a_result_name_it_where_a_list_has_another_order(project):
    result = "pd.Series({'first': x[0], 'last': x[-1]})"
    listed = "import pandas as pd\nFEATURE_NAMES = ['last', 'first']\n"
    project.write("ends.py", f"{listed}def ends(x): return {result}\n")
    project.write("ends.c", "void ends(const float x[4], float y[2]) { y[0] = *x; y[1] = x[3]; }\n")
    project.ok("init", "--seconds", "0")
    assert "names: [first, last]" in project.read("golden-guard.yaml")


@pytest.mark.parametrize(
    ("constant", "code", "copy"),
    [
        ("HOP_LEN", "#define HOP_LEN 8", ("HOP_LEN", True)),
        ("HOP_LEN", "namespace dsp { constexpr int kHopLen = 8; }", ("dsp::kHopLen", True)),
        ("HOP_LEN", "#define KWS_HOP_LEN 8", ("KWS_HOP_LEN", True)),
        ("HOP_LEN", "#define RADIO_HOP_LEN 8", ("RADIO_HOP_LEN", False)),
        ("N", "enum { N = 8 };", ("N", False)),
        ("HOP_LEN", "#define STRIDE 8", None),
        ("HOP_LEN", "#define A_HOP_LEN 8\n#define B_HOP_LEN 8", None),
        ("BATCH_SIZE", "#define BATCH_SIZE 8", None),
    ],
)
def test_a_copy_is_known_by_its_name_and_never_by_its_value(tmp_path, constant, code, copy):
    (tmp_path / "kws.cpp").write_text(f"{code}\n")
    found = copies.found({constant: 8}, [CFile(tmp_path / "kws.cpp")]).get(constant)
    assert (found and (found.expression, found.is_certain)) == copy


@pytest.mark.parametrize(
    ("ours", "theirs", "is_alike"),
    [
        (9.80665, 9.81, True),
        (9.80665, 9.82, False),
        (0.95, 31130, True),
        (0.95, 31000, False),
        (32768.0, 1 / 32768, True),
        (0.025, 25, True),
        (16000, 8000, False),
        (32768, 32767, False),
        (2, 256, False),
    ],
)
def test_another_unit_or_precision_is_told_from_another_value(ours, theirs, is_alike):
    assert mirroring.is_another_form(np.array([ours]), np.array([theirs], float)) == is_alike
