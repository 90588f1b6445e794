"""Sources as a firmware tree has them."""

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.tools import COMPILERS, M4F, SANITIZERS
from tests.helpers.twins import set_c, write_twice

EVERYWHERE = [*COMPILERS, M4F]


def passes_here_and_exported(project, cc):
    project.ok("test", "--cc", cc)
    if cc in ("gcc", "clang"):
        project.ok("export", "out")
        assert "8 comparisons, 0 failures" in project.must("make", "-C", "out", "run", f"CC={cc}")


@pytest.mark.sample("gcc", "m4f")
@pytest.mark.parametrize("cc", EVERYWHERE)
def test_the_users_main_is_left_out_with_the_drivers_that_it_calls(frozen, cc):
    frozen.append("twin.c", "void HAL_Init(void);\nint main(void) { HAL_Init(); for (;;) {} }")
    passes_here_and_exported(frozen, cc)


@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize("folder", [".", "inc"])
def test_a_features_h_does_not_hide_the_c_librarys(frozen, cc, folder):
    frozen.write(f"{folder}/features.h", "#include <stdint.h>\n#define GAIN (int16_t)TWO\n")
    frozen.write(f"{folder}/error.h", "#define TWO 2\n")
    frozen.configure("[twin.h]", "[twin.h, features.h]")
    frozen.edit("twin.c", "void twice", '#include "features.h"\n#include <error.h>\nvoid twice')
    frozen.edit("twin.c", "2 * x", "GAIN * x")
    set_c(frozen, f"include: [{folder}]")
    passes_here_and_exported(frozen, cc)


@pytest.mark.sample("clang")
@pytest.mark.parametrize("cc", COMPILERS)
def test_warnings_stop_nothing_and_the_users_werror_spares_our_code(frozen, cc):
    write_twice(frozen, "int unused; char *p = (unsigned char *)0;\n#warning old code")
    frozen.ok("test", "--cc", cc)
    write_twice(frozen, "")
    frozen.edit("twin.c", "void twice", '#include "twin.h"\nint main(void) {}\nvoid twice')
    set_c(
        frozen,
        'flags: [-std=c11, -Wall, -Wextra, -Wpedantic, -Wmissing-prototypes, -Werror, "-Wl,-O1"]',
    )
    passes_here_and_exported(frozen, cc)


@pytest.mark.sample("m4f", "clang")
@pytest.mark.parametrize("cc", [*EVERYWHERE, *SANITIZERS])
def test_cpp_beside_c(frozen, cc):
    frozen.write(
        "dsp.hpp",
        """
        #include <array>
        namespace dsp {
        struct Stage { virtual float of(float x) const = 0; };
        const Stage &gain();
        template <int N> void apply(const float (&x)[N], float (&y)[N]) {
            for (int i = 0; i < N; i++) y[i] = gain().of(x[i]);
        }
        }
        """,
    )
    frozen.write(
        "dsp.cpp",
        """
        #include "dsp.hpp"
        extern "C" float factor(void);
        static struct Gain : dsp::Stage {
            std::array<float, 1> by{factor()};
            float of(float x) const override { return by[0] * x; }
        } it;
        const dsp::Stage &dsp::gain() { return it; }
        """,
    )
    frozen.write("factor.c", "float factor(void) { int new = 2; return new; }")
    frozen.configure("[twin.c]", "[dsp.cpp, factor.c]")
    frozen.configure("[twin.h]", "[dsp.hpp]")
    frozen.configure("twice(", "dsp::apply(")
    set_c(frozen, "language: c++", "flags: [-std=c++17, -std=c99, -fno-rtti, -Werror]")
    passes_here_and_exported(frozen, cc)


@pytest.mark.sample("gcc")
@pytest.mark.parametrize("cc", COMPILERS)
def test_cpp_has_its_library_and_a_call_in_the_wrong_language_gets_a_hint(frozen, cc):
    body = "std::vector<float> v(x, x + 4); for (float it : v) *y++ = 2 * it;"
    frozen.write("twin.cc", f"#include <vector>\nvoid twice(const float *x, float *y) {{{body}}}")
    frozen.configure("[twin.c]", "[twin.cc]")
    run = frozen.fails("link-failed", "test", "--cc", cc)
    assert (run.code, "c.language" in run.out) == (Exit.UNCHECKED, True)
    set_c(frozen, "language: c++")
    passes_here_and_exported(frozen, cc)


@pytest.mark.sample("gcc")
@pytest.mark.parametrize("cc", EVERYWHERE)
def test_esp_idf_code_builds_with_the_stubs_and_is_told_of_them(frozen, cc):
    write_twice(frozen, 'ESP_LOGI("dsp", "%d", 1); ESP_LOGD("dsp", "no"); ESP_ERROR_CHECK(ESP_OK);')
    frozen.edit("twin.c", "void twice", '#include "esp_log.h"\n#include <esp_err.h>\nvoid twice')
    run = frozen.fails("compile-failed", "test", "--cc", cc)
    assert (run.code, "set `stubs: true`" in run.out) == (Exit.UNCHECKED, True)
    set_c(frozen, "stubs: true")
    passes_here_and_exported(frozen, cc)
    frozen.edit("twin.c", "(ESP_OK)", "(ESP_ERR_NO_MEM)")
    assert "I dsp: 1\nESP_ERROR_CHECK" in frozen.result("test", "--cc", cc)["findings"][0]["detail"]


@pytest.mark.sample("ino-gcc", "c-cortex")
@pytest.mark.parametrize("cc", EVERYWHERE)
@pytest.mark.parametrize("name", ["sketch.ino", "sketch.c"])
def test_arduino_code_builds_with_the_stubs_and_abs_keeps_fractions(frozen, cc, name):
    serial = 'Serial.begin(9600); Serial.println(F("x"), HEX);' if name.endswith("ino") else ""
    body = "y[i] = constrain(max(abs(-x[i] / 8), 0) * 16, 0, 1000) + millis() + sq(0);"
    code = (
        f"void twice(const float *x, float *y) {{ {serial} for (byte i = 0; i < 4; i++) {body} }}"
    )
    frozen.write(name, code if serial else f"#include <Arduino.h>\n{code}")
    frozen.configure("[twin.c]", f"[{name}]")
    set_c(frozen, "stubs: true", f"language: {'c++' if serial else 'c'}")
    passes_here_and_exported(frozen, cc)


def test_firmware_may_use_names_that_posix_has(frozen):
    frozen.write(
        "bus.c", "int alarm, pipe; int write(int r) { return r; } int read(void) { return 0; }"
    )
    frozen.configure("[twin.c]", "[twin.c, bus.c]")
    passes_here_and_exported(frozen, "gcc")


def test_a_forced_header_is_for_the_users_code_alone(frozen):
    frozen.write("config/sdkconfig.h", "#define OFFSET 0\n")
    write_twice(frozen, "y[0] += OFFSET;")
    set_c(frozen, "include: [config]", "flags: [-include, sdkconfig.h]")
    passes_here_and_exported(frozen, "gcc")


def test_a_real_vendor_header_comes_before_its_stub(frozen):
    frozen.write("idf/esp_log.h", "#define REAL 0\n")
    write_twice(frozen, "\n#include <esp_log.h>\ny[0] += REAL;")
    set_c(frozen, "stubs: true", "include: [idf]")
    frozen.ok("test")
