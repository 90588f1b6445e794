"""A draft tests the branch that the firmware takes, or asks which that is."""

import pytest

from golden_guard.init import platform_macros
from golden_guard.support.yaml_document import read_yaml

ALL = "#if defined(ARDUINO) || \\\n  ESP_PLATFORM\n#elif __ZEPHYR__\n#endif\n"
UNO = "[env:uno]\nplatform = atmelavr\nframework = arduino\n"
IDF = "[env:idf]\nplatform = espressif32\nframework = espidf\n"
LEVEL = """
#ifdef ARDUINO
#include <Arduino.h>
#include <Microphone.h>
#define MID 2048
#else
#define MID 512
#endif
float level(const float x[4]) { return x[0] - MID; }
"""


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("platformio.ini", UNO + "[env:test]\nplatform = native\n", {"ARDUINO": True}),
        ("platformio.ini", UNO + IDF, {"ARDUINO": False, "ESP_PLATFORM": False}),
        ("platformio.ini", "[env:a]\nframework = stm32cube\n", {}),
        ("platformio.ini", IDF, {"ESP_PLATFORM": True}),
        ("a.ino", "", {"ARDUINO": True, "ESP_PLATFORM": False}),
        ("sdkconfig.defaults", "", {"ESP_PLATFORM": True}),
        ("CMakeLists.txt", "find_package(Zephyr)", {"__ZEPHYR__": True}),
        ("README", "", dict.fromkeys(("ARDUINO", "ESP_PLATFORM", "__ZEPHYR__"), False)),
    ],
)
def test_the_project_says_which_macros_hold(tmp_path, name, text, expected):
    (tmp_path / ".git").mkdir()
    (tmp_path / "src").mkdir()
    (tmp_path / name).write_text(text)
    (source := tmp_path / "src" / "a.c").write_text(ALL)
    assert platform_macros.tested_in([source]) == expected
    source.write_text("#ifndef ARDUINO_FFT_H // not for ARDUINO\n#endif\n")
    assert platform_macros.tested_in([source]) == {}


@pytest.mark.parametrize("is_known", [True, False])
def test_a_mistake_in_the_devices_branch_is_not_green(project, is_known):
    project.write("level.py", "def level(x): return x[0] - 512\n")
    project.write("level.cpp", LEVEL)
    if is_known:
        project.write("platformio.ini", "[env:a]\nplatform = espressif8266\nframework = arduino\n")
    project.ok("init", "--seconds", "0")
    assert read_yaml(project / "golden-guard.yaml").data["c"]["without"] == ["Microphone.h"]
    if not is_known:
        project.fails("todo-left", "update")
        project.configure("ARDUINO: TODO", "ARDUINO: 10819")
    project.ok("update")
    project.fails("values-differ", "test")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("#if defined(ESP32)\n#elif ESP8266\n#endif\n", {"ESP32": True}),
        ("#ifdef TEENSYDUINO\n#endif\n", {"TEENSYDUINO": False}),
        ("#ifndef F_CPU\n#define F_CPU 1\n#endif\n", {}),
    ],
)
def test_a_boards_macro_is_defined_or_asked_about(tmp_path, code, expected):
    (tmp_path / ".git").mkdir()
    (tmp_path / "platformio.ini").write_text(UNO.replace("atmelavr", "espressif32"))
    (source := tmp_path / "a.c").write_text(code)
    assert platform_macros.tested_in([source]) == expected
