"""Each command, on a function that shares its file with driver code."""

import re

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.tools import AVR, COMPILERS, M4F, needs
from tests.helpers.twins import set_c

FIRMWARE = """
#include "sdkconfig.h"
#include "freertos/FreeRTOS.h"
#include "freertos/task.h"
#include "esp_log.h"

static TaskHandle_t task; /* a comment
                             of two lines */
static void IRAM_ATTR on_tick(void *unused) { xTaskNotifyGive(task); }
SDK_TIMER(timer,
          on_tick);
void IRAM_ATTR twice(const float *x, float *y)
{
    ESP_LOGI("dsp", "%d values", 4);
    for (int i = 0; i < 4; i++) {
        y[i] = CONFIG_GAIN * x[i];
    }
}
void app_main(void) { xTaskCreate(on_tick, &task); }
"""
WITHOUT = 'without: ["esp_log.h", "freertos/*", "sdkconfig.h"]'


@pytest.fixture
def firmware(frozen):
    frozen.write("twin.c", FIRMWARE)
    frozen.write("sdkconfig.defaults", "CONFIG_GAIN=2\n")
    set_c(frozen, WITHOUT)
    return frozen


def test_all_missing_headers_are_named_at_once(firmware):
    firmware.configure(WITHOUT, "")
    assert WITHOUT in firmware.fails("compile-failed", "test").out


@pytest.mark.sample("gcc")
@pytest.mark.parametrize("cc", [*COMPILERS, M4F, pytest.param("avr", marks=AVR)])
def test_the_function_is_tested_with_the_sdkconfig_of_the_moment(firmware, cc):
    firmware.write("sdk/freertos/task.h", "#error this SDK is here, but builds only for its chip")
    set_c(firmware, "include: [sdk]")
    before = firmware.snapshot()
    firmware.ok("test", "--cc", cc)
    assert firmware.snapshot() == before
    firmware.write("sdkconfig", "CONFIG_GAIN=3\n")
    firmware.fails("values-differ", "test", "--cc", cc)
    firmware.edit("twin.c", "* x[i]", "* sdk_scale(x[i])")
    assert "twin.c:15:" in firmware.fails("compile-failed", "test", "--cc", cc).out


@pytest.mark.parametrize("command", [["hunt"], ["export", "out"]], ids=["hunt", "export"])
@pytest.mark.sample("hunt")
def test_no_command_takes_an_unknown_function_to_return_an_int(firmware, command):
    firmware.edit("twin.c", "* x[i]", "* nearbyint(x[i])")
    firmware.fails("compile-failed", *command)


@pytest.mark.thorough
def test_hunt_finds_what_the_scenes_miss(firmware):
    firmware.edit("twin.c", "= CONFIG_GAIN", "= x[i] < 0 ? 9 : CONFIG_GAIN")
    assert firmware.run("hunt").code == Exit.WRONG


@needs("cmake")
def test_the_sources_and_definitions_may_come_from_the_real_build(firmware):
    firmware.edit("twin.c", "CONFIG_GAIN * x[i]", "scaled(x[i])")
    firmware.edit("twin.c", "static Task", "float scaled(float x);\nstatic Task")
    driver = '#include "freertos/queue.h"\nQueueHandle_t queue;\nvoid send(void) { put(queue); }\n'
    firmware.write("gain.c", driver + "float scaled(float x) { return GAIN * x; }\n")
    cmake = "cmake_minimum_required(VERSION 3.16)\nproject(it C)\nadd_library(it twin.c gain.c)\n"
    firmware.write("CMakeLists.txt", cmake + "target_compile_definitions(it PRIVATE GAIN=2)\n")
    firmware.configure("sources: [twin.c]", "build: {cmake: .}")
    firmware.ok("export", "out")
    assert "8 comparisons, 0 failures" in firmware.must("make", "-C", "out", "run")
    firmware.edit("gain.c", "GAIN * x", "sdk_scale(x)")
    assert "gain.c:4:" in firmware.fails("compile-failed", "test").out


@pytest.mark.thorough
def test_an_export_builds_with_no_sdk(firmware):
    firmware.write("sdkconfig.defaults.esp32s3", 'CONFIG_KEY="secret"\n')
    firmware.ok("export", "out")
    files = (path for path in (firmware.folder / "out").rglob("*") if path.is_file())
    assert not any(b"secret" in path.read_bytes() for path in files)
    assert "8 comparisons, 0 failures" in firmware.must("make", "-C", "out", "run")
    assert "CONFIG_GAIN * x[i]" in firmware.read("out/src/twin.c").split("\n")[14]


@pytest.mark.thorough
def test_prove_mutates_the_reached_lines(firmware):
    firmware.edit("twin.c", "x[i];", "x[i];\n        if (x[i] > 1000) y[i] = 2 * x[i] + 9;")
    run = firmware.run("prove")
    assert re.search(r"twin\.c:16", run.out), run.out
    assert not re.search(r"twin\.c:(8|19)\b", run.out), run.out


@pytest.mark.thorough
def test_the_patch_of_explain_applies_to_the_real_file(firmware):
    firmware.edit("twin.c", "i < 4", "i < 3")
    run = firmware.run("explain", "--patch", "fix.patch", "--seconds", "120")
    assert (firmware / "fix.patch").is_file(), run.out
    firmware.git("apply", "fix.patch")
    assert firmware.read("twin.c").replace("i <= 3", "i < 4") == FIRMWARE.lstrip("\n")


@pytest.mark.sample("cc")
@pytest.mark.parametrize("cc", ["cc", pytest.param("avr", marks=AVR)])
def test_a_sketch_runs_its_constructors_and_has_no_clock_unless_asked(frozen, cc):
    frozen.write(
        "sketch.ino",
        """
        #include <Wire.h>
        #include <avr/pgmspace.h>
        const float steps[] PROGMEM = {1, 2};
        float gain;
        struct Early { Early() { gain = pgm_read_float(steps + 1); } } early;
        void twice(const float *x, float *y) { for (byte i = 0; i < 4; i++) y[i] = of(x[i]); }
        float of(float x) { Serial.println(x); return gain * x; }
        void setup() { Wire.begin(); }
        """,
    )
    frozen.configure("[twin.c]", "[sketch.ino]")
    set_c(frozen, "language: c++", "without: [Wire.h, avr/*]")
    frozen.ok("test", "--cc", cc)
    frozen.edit("sketch.ino", "gain * x", "gain * x + millis()")
    assert "reads the clock" in frozen.fails("link-failed", "test", "--cc", cc).out


def test_a_sketch_among_the_headers_has_arduinos_types(frozen):
    loop = "for (byte i = 0; i < 4; i++) y[i] = 2 * x[i];"
    frozen.write("sketch.ino", f"void twice(const float *x, float *y) {{ {loop} }}\n")
    frozen.configure("[twin.c]", "[]")
    frozen.configure("[twin.h]", "[sketch.ino]")
    set_c(frozen, "language: c++", "without: [Wire.h]")
    frozen.ok("test")


@pytest.mark.thorough
@needs("gdb")
def test_debug_stops_in_the_real_file(firmware):
    run = firmware.spawn("sh", "-c", "echo 'info source' | golden-guard debug --scene small")
    assert f"Located in {firmware / 'twin.c'}" in run.out, run.out
    assert run.code == Exit.OK
