"""Each side of a draft gets the settings that its own code gives it."""

import pytest

from golden_guard.support import progress
from golden_guard.support.findings import Exit
from tests.init.test_shapes import drafted

FUNCTION = "def run(x, gain=0.97): return x[3] * gain"
SCALED = "float run(const float x[4], float gain) { return x[3] * gain; }"


@pytest.mark.parametrize(
    ("members", "use", "call"),
    [
        ("Amp(float gain = 0.97f) : g(gain) {}", "", "Amp state{};\nresult"),
        ("void setGain(float gain) { g = gain; }", "", "Amp state{};\nresult"),
        ("void setGain(float gain) { g = gain; }", "amp.setGain(0.5f);", "state.setGain(0.5);"),
    ],
    ids=["a default argument", "an unused setter", "a used setter"],
)
def test_an_object_is_set_up_as_the_firmware_does_it(project, members, use, call):
    main = f"static Amp amp; float x[4];\nint main() {{ {use} amp.run(x); }}"
    project.write("main.cpp", f'#include "amp.hpp"\n{main}\n')
    method = "float run(const float x[4]) { return x[3] * g; }"
    c = f"struct Amp {{ float g = 0.97f; {members} {method} }};"
    assert call in drafted(project, FUNCTION, c, "amp.hpp")[1]["c"]["call"]


@pytest.mark.parametrize(
    ("calls", "given", "note"),
    [
        ("run(x, 0.79f)", "0.79", "has 0.79 and the Python has 0.97."),
        ("run(x, 0.79f) + run(x, 0.5f)", "0.97", "passes 0.79."),
    ],
    ids=["one value", "several"],
)
def test_the_c_keeps_its_value_unless_its_calls_give_several(project, calls, given, note):
    project.write("main.c", f"float x[4];\nint main(void) {{ return {calls}; }}\n")
    out, config = drafted(project, FUNCTION, SCALED)
    assert f"run(x, {given})" in config["c"]["call"]
    assert note in " ".join(out.split())


@pytest.mark.sample("sdkconfig.defaults")
@pytest.mark.parametrize("name", ["sdkconfig", "sdkconfig.defaults", "prj.conf"])
def test_a_change_of_the_sdkconfig_is_red(project, name):
    project.write(name, "\ufeffCONFIG_GAIN=2 # dB\r\n")
    project.write("dsp.h", "float run(const float x[4], float gain);\n")
    main = "float x[4];\nconst int gain = CONFIG_GAIN;\nvoid app_main(void) { run(x, gain); }"
    project.write("main.c", f'#include "sdkconfig.h"\n#include "dsp.h"\n{main}\n')
    drafted(project, FUNCTION.replace("0.97", "2"), f'#include "dsp.h"\n{SCALED}')
    project.ok("update")
    project.ok("test")
    project.write(name, "CONFIG_GAIN=3\n")
    assert project.run("test").code == Exit.WRONG


def test_a_wrong_index_does_not_give_an_image_five_channels(project):
    c = """void run(const uint8_t *pixels, int width, int height, uint8_t *out) {
        for (int y = 0; y < height; y += 2)
            for (int x = 0; x < width; x += 2) *out++ = pixels[3 * (y * height + x) + 2];
    }"""
    _, config = drafted(project, "def run(img): return img[::2, ::2, 2]", c)
    assert config["inputs"]["pixels"]["shape"] == [24, 40, 3]


def test_a_search_that_is_left_out_is_not_announced(project, monkeypatch):
    said, working = [], progress.working
    monkeypatch.setattr(progress, "working", lambda *a: said.append(a[0]) or working(*a))
    drafted(project, FUNCTION, SCALED)
    assert "checking the draft" in said
    assert not any("searching for scenes" in what for what in said)
