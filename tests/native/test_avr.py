"""The toolchain avr, and how a project's target is read."""

import pytest

from golden_guard.native import target
from golden_guard.support.findings import Exit
from tests.helpers.project import codes
from tests.helpers.tools import AVR
from tests.helpers.twins import declare_stateful, write_copier, write_peaks, write_twice


def write_ramps(project, length, scenes):
    scene = "def scene_s{0}():\n 'it'\n return np.arange({1}) + {0}\n"
    write_copier(project, ["int32"], [length], "".join(scene.format(n, length) for n in scenes))


@AVR
@pytest.mark.parametrize(
    ("length", "scenes", "found"),
    [
        (256, 9, []),
        pytest.param(1024, 12, [], marks=pytest.mark.thorough),
        (1025, 12, ["avr-too-large"]),
        pytest.param(1792, 1, ["link-failed"], marks=pytest.mark.thorough),
        (1793, 1, ["avr-too-large"]),
    ],
)
def test_vectors_may_exceed_the_ram_up_to_a_limit(project, length, scenes, found):
    write_ramps(project, length, range(scenes))
    result = project.result("test", "--cc", "avr")
    assert (codes(result), result["compared"]) == (found, 0 if found else length * scenes)
    assert all("shorter scenes" in finding["hint"] for finding in result["findings"])


@AVR
def test_float64_is_refused(project):
    write_peaks(project)
    project.freeze()
    run = project.fails("avr-float64", "test", "--cc", "avr")
    assert (run.code, "mean cannot be float64" in run.out) == (Exit.UNCHECKED, True)


@AVR
@pytest.mark.sample("abort", "address 0", "stack", "Invalid")
@pytest.mark.parametrize(
    ("statement", "code", "fact"),
    [
        ("abort();", "c-crashed", "SIGABRT"),
        ("void (*volatile none)(void) = 0; none();", "c-crashed", "jumped to address 0"),
        (
            "extern char __heap_start; volatile char deep[(char *)&x - &__heap_start + 8];"
            " for (int i = 0; i < sizeof deep; i++) deep[i] = 1;",
            "c-crashed",
            "overflowed the stack",
        ),
        ("*(volatile char *)0x7000 = 1;", "c-crashed", "Invalid write"),
        ("exit(0);", "c-crashed", ""),
        ("for (;;) {}", "c-timed-out", ""),
    ],
)
def test_a_crash_or_a_hang_gets_a_verdict(frozen, statement, code, fact):
    write_twice(frozen, statement)
    frozen.edit("twin.c", "#include <signal.h>\n", "")
    if code == "c-timed-out":
        declare_stateful(frozen, "timeout: 1")
    run = frozen.fails(code, "test", "--cc", "avr", "--scene", "small")
    assert (run.code, fact in run.out) == (Exit.WRONG, True), run.out


@pytest.mark.parametrize(
    ("flags", "toolchain"),
    [
        ("-Os -mmcu=atmega328p", "avr"),
        ("-mmcu=msp430g2553", None),
        ("-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard", "cortex-m4f"),
        ("-mcpu=cortex-m33+nofp.dp -mfloat-abi=softfp", "cortex-m4f"),
        ("-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=soft", "cortex-m0"),
        ("-mcpu=cortex-m4", "cortex-m0"),
        ("-mcpu=cortex-m0plus", "cortex-m0"),
        ("-mcpu=cortex-a53 -mfpu=neon", None),
        ("-mlongcalls", None),
    ],
)
def test_flags_name_the_target(flags, toolchain):
    assert target.of_flags(flags.split()) == toolchain


@pytest.mark.parametrize(
    ("name", "text", "toolchain"),
    [
        ("platformio.ini", "[env:a]\nplatform = atmelavr\nboard = uno", "avr"),
        ("platformio.ini", "[env:a]\nplatform = ststm32\nboard = nucleo_f446re", "cortex-m4f"),
        ("platformio.ini", "[env:a]\nplatform = ststm32\nboard = bluepill_f103c8", "cortex-m0"),
        ("platformio.ini", "[env:a]\nplatform = espressif32\nboard = pico32", None),
        ("platformio.ini", "[env:a]\nplatform = native\n[env:b]\nboard = teensy41", "cortex-m4f"),
        ("platformio.ini", "[env]\nplatform = ${x.y}\n[x]\ny = atmelavr\n[env:a]", "avr"),
        ("platformio.ini", "[x]\nboard = pico\n[env:a]\nextends = x", "cortex-m0"),
        (
            "platformio.ini",
            "[platformio]\ndefault_envs = b\n[env:a]\nplatform = atmelavr\n[env:b]\nboard = d1",
            None,
        ),
        ("platformio.ini", "no section", None),
        ("sketch.yaml", "default_fqbn: arduino:avr:nano:cpu=atmega328old", "avr"),
        ("sketch.yaml", "profiles:\n  a:\n    fqbn: arduino:mbed_nano:nano33ble", "cortex-m4f"),
        ("src/a.ino", "void setup() {}", "avr"),
        ("src/a.ino", "#include <driver/i2s.h>", None),
        ("Makefile", "", None),
    ],
)
def test_a_project_names_its_target(project, name, text, toolchain):
    project.write(".git/HEAD", "")
    project.write(name, text)
    assert target.of_project([project / "src/dsp.c"]) == toolchain
