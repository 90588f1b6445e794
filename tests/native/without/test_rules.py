"""What c.without keeps and what it refuses, with the real preprocessor and no harness."""

from pathlib import Path
from threading import Event

import pytest

from golden_guard.config.c_schema import CSpec
from golden_guard.config.c_settings import ToolchainSettings
from golden_guard.config.c_side import CSide
from golden_guard.config.properties import CallSnippet
from golden_guard.native import toolchain
from golden_guard.native.build.command_lines import CommandLines
from golden_guard.native.build.driver import Driver, write_files
from golden_guard.native.harness import harness_files
from golden_guard.native.without import missing
from golden_guard.support.errors import FindingsError
from tests.helpers.tools import COMPILERS

pytestmark = pytest.mark.parametrize("cc", COMPILERS)

SDK = '#include "sdk/hal.h"\n'
DRIVER = "\nstatic handle_t task;\nvoid ISR_ATTR on_tick(handle_t h) { sdk_give(task); }\n"


def findings(project, cc, code, *, name="a.c", files=None, toolchains=None, **keys):
    """Compile what f() reaches, and return the findings."""
    texts = {name: code, **(files or {})}
    write_files({name: text.encode() for name, text in texts.items()}, project.folder)
    sources = [name for name in texts if name.endswith((".c", ".cpp", ".ino"))]
    keys = {"without": ["sdk/*", "sdkconfig.h"], "call": "f();", "sources": sources, **keys}
    call = CallSnippet("f();", 1)
    spec = CSpec.model_construct(**keys).settings()
    c = CSide(spec, project.folder, (), "golden-guard.yaml", call, toolchains or {})
    folder = project.folder.parent / "harness"
    adapter = b"float f(void);\nvoid gg_call(void) { f(); }\n"
    write_files(harness_files.headers(c) | {"gg_adapter.c": adapter}, folder)
    lines = CommandLines(c, toolchain.find(cc, {}, c.folder), str(folder))
    driver = Driver(lines, folder, Event(), cached=False)
    try:
        driver.leave_out_what_is_not_reached()
        for unit in list(lines.units())[:-1]:
            driver.run([*driver.pruned(unit, folder / "it"), "-fsyntax-only", "-c"])
    except FindingsError as error:
        return list(error.findings)
    return []


def codes(*arguments, **keys):
    return [finding.code for finding in findings(*arguments, **keys)]


F = "\nfloat f(void) { return N; }\n"
DOUBTFUL = {
    "default": "#ifndef N\n#define N 4\n#endif" + F,
    "in the body": "float f(void) {\n#if X > 1\nreturn 2;\n#endif\nreturn 1; }",
    "elif": "#if 0\n#elif defined(X)\n#define N 1\n#else\n#define N 2\n#endif" + F,
    "through a macro": "#define Y (X + 1)\n#if Y > 1\n#define N 1\n#else\n#define N 2\n#endif" + F,
    "through a switch": "#ifdef X\n#define ON\n#endif\n#ifdef ON\n#define M 1\n#else\n#define M 2\n"
    "#endif\n#define N M" + F,
    "initial value": "float N;\n#ifdef X\nfloat N = 3;\n#endif" + F,
    "type": "#if X\ntypedef int t;\n#else\ntypedef float t;\n#endif\nt N = 1;" + F,
    "member": "struct s {\n#ifdef X\nint a;\n#endif\nint b; };\nint N = sizeof(struct s);" + F,
    "nested": "#ifndef __cplusplus\n#ifdef X\n#define sqrtf(x) x\n#endif\n#endif\n"
    "#define N sqrtf(2)" + F,
    "include": '#define N 1\n#ifdef X\n#include "tuned.h"\n#endif' + F,
    "pack": "#ifdef X\n#pragma pack(1)\n#endif\nint N = 1;" + F,
}


@pytest.mark.parametrize("case", DOUBTFUL)
def test_a_condition_on_what_the_sdk_may_define_is_an_error_until_it_is_stated(project, cc, case):
    code, files = SDK + DOUBTFUL[case], {"tuned.h": "#undef N\n#define N 2\n"}
    name = "N" if case == "default" else "X"
    (found,) = findings(project, cc, code, files=files)
    assert (found.code, Path(found.file).name) == ("without-condition", "a.c")
    assert ("X" in code.split("\n")[found.line - 1]) == (case not in ("default", "through a macro"))
    assert f"[-U{name}]" in found.hint
    stated = {"flags": [f"-U{name}"]} if len(case) % 2 else {"defines": [f"{name}=1"]}
    assert findings(project, cc, code, files=files, **stated) == []


def test_each_macro_is_reported_once_and_one_hint_settles_them_all(project, cc):
    branches = "".join(f"#ifdef {name}\nreturn 2;\n#endif\n" for name in "XYX")
    code = f"{SDK}float f(void) {{\n{branches}return 1; }}"
    x, y = findings(project, cc, code)
    assert (x.hint, x.hint.endswith("flags: [-UX, -UY]")) == (y.hint, True)
    assert findings(project, cc, code, flags=["-UX", "-UY"]) == []


def either(test, device=""):
    return f"#if {test}\n{device}#define N 3\n#else\n#define N 2\n#endif{F}"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("ARDUINO", either("defined(ARDUINO)")),
        ("__ZEPHYR__", either("__ZEPHYR__")),
        ("BOARD", either("BOARD", SDK)),
        ("BOARD", f"#if BOARD\n{SDK}#endif\n{either('BOARD')}"),
        ("N", f"#if BOARD\n{SDK}#endif\n#ifndef N\n#define N 1\n#endif{F}"),
        ("__ARM_FEATURE_DSP", either("__ARM_FEATURE_DSP", SDK)),
        ("__unix__", either("!defined(__unix__)", SDK)),
    ],
    ids=["Arduino", "Zephyr", "own", "elsewhere", "skipped SDK", "processor", "computer"],
)
def test_a_branch_for_the_device_is_not_passed_over(project, cc, name, code):
    (found,) = findings(project, cc, code)
    assert (found.code, f"[-U{name}]" in found.hint) == ("without-condition", True)
    assert findings(project, cc, code, flags=[f"-U{name}"]) == []


def test_a_processors_macro_is_left_to_a_toolchain_for_it(project, cc):
    code, keys = either("defined(__ARM_FEATURE_DSP)"), {"without": ["arm_math.h"]}
    for name, found in ("avr", ["without-condition"]), ("cortex-m4", []):
        toolchains = {"device": ToolchainSettings(name, [], None)}
        assert codes(project, cc, code, toolchains=toolchains, **keys) == found


def test_a_branch_for_the_device_may_pick_includes_logs_and_placement(project, cc):
    code = f"""
        #ifdef ESP_PLATFORM\n{SDK}static const char *TAG = "f";\n#define HOT IRAM_ATTR
        #define SAY(x) ESP_LOGI(TAG, "%d", x)
        #else\n#include <stdio.h>\n#define ESP_LOGW(...)\n#define HOT\n#define DRAM_ATTR
        #define SAY(x) fprintf(stderr, "%d", x)\n#endif
        DRAM_ATTR const int n = 1;
        HOT float f(void) {{ ESP_LOGW(TAG, "x"); SAY(n); return n; }}
    """
    assert findings(project, cc, code) == []


WRITTEN = "#\n# Automatically generated file. DO NOT EDIT.\n"
TWO, THREE = "CONFIG_N=2\n", "CONFIG_N=3\n"
USES_N = f"{SDK}#define N CONFIG_N{F}"


@pytest.mark.parametrize(
    "files",
    [
        {"sdkconfig.defaults": TWO, "sdkconfig.defaults.esp32s3": THREE},
        {"sdkconfig.a": WRITTEN + TWO, "sdkconfig.b": WRITTEN},
        {"prj.conf": TWO, "boards/dk.conf": THREE},
    ],
    ids=["target", "environments", "board"],
)
def test_an_option_that_another_file_overrides_is_an_error_until_it_is_stated(project, cc, files):
    (found,) = findings(project, cc, USES_N, files=files)
    assert (found.line, f"{' and '.join(files)} disagree" in found.message) == (2, True)
    assert findings(project, cc, USES_N, files=files, defines=["CONFIG_N=2"]) == []


@pytest.mark.parametrize(
    "line",
    [
        'set(SDKCONFIG_DEFAULTS "sdkconfig.defaults;configs/prod.defaults")',
        "list(APPEND SDKCONFIG_DEFAULTS ${CMAKE_CURRENT_LIST_DIR}/configs/${KIND}.defaults)",
    ],
    ids=["set", "appended"],
)
def test_defaults_that_cmake_lists_must_agree(project, cc, line):
    files = {"sdkconfig.defaults": TWO, "configs/prod.defaults": THREE, "CMakeLists.txt": line}
    (found,) = findings(project, cc, USES_N, files=files)
    assert "prod.defaults disagree" in found.message
    assert findings(project, cc, USES_N, files=files | {"CMakeLists.txt": f"# {line}"}) == []


def test_a_condition_on_an_option_that_only_another_file_sets_is_an_error(project, cc):
    code, files = SDK + either("CONFIG_X"), {"sdkconfig": TWO, "sdkconfig.b": "CONFIG_X=y\n"}
    assert codes(project, cc, code, files=files) == ["without-condition"]
    assert codes(project, cc, code, files=files, flags=["-UCONFIG_X"]) == []


@pytest.mark.parametrize(
    "files",
    [
        {"sdkconfig.dev": TWO, "sdkconfig.old": THREE, "sdkconfig.ci.fast": THREE},
        {"sdkconfig.dev": WRITTEN + TWO, "sdkconfig.defaults": THREE},
        {"prj.conf": TWO + "CONFIG_PIN=1\n", "boards/dk.conf": TWO + "CONFIG_PIN=2\n"},
    ],
    ids=["lone", "over the defaults", "not reached"],
)
def test_other_files_of_options_are_no_error(project, cc, files):
    code = SDK + "float f(void) { char two[CONFIG_N == 2 ? 1 : -1]; return sizeof two; }"
    assert findings(project, cc, code, files=files) == []


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("void init(void) { t[0] = 1; }", "Call init() in `c.call`"),
        ("void fill(float *x) { *x = 1; } void init(void) { fill(t); }", "Call fill() in `c.call`"),
        ("void init(void) { sdk_hann(t, 4); }", "In `c.call`, set t as init() does"),
        ("int main(void) { t[0] = 1; }", "In `c.call`, set t as main() does"),
    ],
)
def test_only_a_function_that_can_be_called_is_advised(project, cc, code, advice):
    (found,) = findings(project, cc, f"{SDK}float t[4]; {code}\n#define N t[0]{F}")
    assert found.hint.startswith(advice)


def test_a_default_height_is_no_header_guard(project, cc):
    code = f"{SDK}#ifndef FRAME_H\n#define FRAME_H 240\n#endif\n#define N FRAME_H{F}"
    assert codes(project, cc, code) == ["without-condition"]


def test_a_stub_that_is_not_listed_brings_the_sdkconfig_as_the_real_header_does(project, cc):
    code = f'#include "esp_log.h"\n#if CONFIG_X\n#define N 1\n#endif{F}'
    assert codes(project, cc, code, files={"sdkconfig": "CONFIG_X=y\n"}) == []


def test_other_conditions_are_no_error(project, cc):
    header = "#ifndef OWN\n#define OWN\n#define FAST 1\nfloat f(void);\n#endif\n"
    code = f"""
        #ifndef BEFORE\n#define BEFORE 1\n#endif\n{SDK}#include "own.h"
        #ifndef MIN\n#define MIN(a, b) a\n#endif
        #if FAST || defined(__cplusplus) || __ARM_FP || __GNUC__ > 4\n#define N BEFORE\n#endif
        #if !FAST\n#ifdef X\n#define N 3\n#endif\n#endif
        #if __has_include(<stdint.h>) && __has_include("own.h")\n#define M 1\n#endif
        #ifndef PIN\n#define PIN 4\n#endif
        #ifdef DEBUG\n#define SAY(x) printf("%d", x)\n#else\n#define SAY(x)\n#endif
        void start(void) {{\n#ifdef X\nfloat N2 = sdk_pin(PIN);\n#endif\n}}
        float f(void) {{\n#ifdef DEBUG\nprintf("%d (x)", N);\n#endif\nSAY(1); return MIN(N, M); }}
    """
    assert findings(project, cc, code + DRIVER, files={"own.h": header}) == []


@pytest.mark.parametrize(("header", "stated"), [("sdk/dsp.h", "sdk/dsp.h"), ("dsp.h", "!dsp.h")])
def test_has_include_needs_the_header_stated(project, cc, header, stated):
    code = f"#if __has_include(<{header}>)\n#define N 1\n#else\n#define N 2\n#endif{F}"
    assert codes(project, cc, code) == ["without-condition"]
    assert codes(project, cc, code, without=["sdk/*", stated]) == []


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("sdkconfig", "CONFIG_N=4\n", []),
        ("sdkconfig.defaults", "CONFIG_N=4\n", ["without-condition"]),
        ("sdkconfig.defaults", "CONFIG_N=4\n# CONFIG_X is not set\n", []),
        ("prj.conf", "CONFIG_N=y\nCONFIG_X=n\n", []),
    ],
)
def test_only_a_whole_sdkconfig_says_that_an_option_is_off(project, cc, name, text, found):
    code = SDK * (name != "prj.conf") + "#if !CONFIG_X\n#define N CONFIG_N\n#endif" + F
    assert codes(project, cc, code, files={name: text}) == found


@pytest.mark.parametrize(
    "code",
    [
        "float f(void) { return sdk_sqrt(2); }",
        "#define ROOT(x) sdk_sqrt(x)\nfloat f(void) { return ROOT(2); }",
        "static SDK_REAL = 1;\nfloat f(void) { return SDK_REAL; }",
        "float g(void) { return sdk(); }\nfloat (*table[])(void) = {g};\n#define N table[0]()" + F,
        '#pragma GCC diagnostic ignored "-Wimplicit-function-declaration"\n#define N sdk()' + F,
        "int n;\n__attribute__((constructor)) void early(void) { n = sdk(); }\n#define N n++" + F,
    ],
    ids=["call", "macro", "implicit int", "table", "silenced", "constructor"],
)
def test_reached_code_that_needs_the_sdk_does_not_compile(project, cc, code):
    (found,) = findings(project, cc, SDK + code, flags=["-w", "-std=gnu99"])
    assert (found.code, "needs the SDK" in found.hint) == ("compile-failed", True)
    assert "a.c:" in found.detail


@pytest.mark.parametrize(
    ("code", "is_unset"),
    [
        ("float t[4]; void init(int n) { t[n] = 1; }\n#define N t[0]", True),
        ("float t[4]; void init(void) { sdk_hann(t, 4); }\n#define N dot(t)", True),
        ("float t[4]; void init(void) { dot(t); }\n#define N t[0]", False),
        ("volatile int t; ISR(TIMER_vect) { t++; }\n#define N t", True),
        ("float t = 1; void setup(void) { t = 2; }\n#define N t", True),
        ("float t = 1; void set(float to) { t = to; }\n#define N t", False),
        ("float t; void reset(void) { t = 0; }\n#define N (t += 1)", False),
        ("float t = 1; void other(void) { float t; t = 2; }\n#define N t", False),
        ("struct s t; void start(void) { s_init(&t); }\n#define N step(&t)", True),
        ("struct s t; void start(void) { t.a = 1; }\n#define N (t.z += t.a)", True),
        ("struct s t; void start(void) { t.a = 1; }\n#define N (t.z += 1)", False),
    ],
)
def test_a_variable_that_only_left_out_code_sets_is_an_error(project, cc, code, is_unset):
    known = "struct s { float a, z; }; float dot(const float *x); float step(struct s *it);\n"
    found = findings(project, cc, SDK + known + code + F)
    assert [(f.code, f.line) for f in found] == [("without-unset-variable", 3)] * is_unset


@pytest.mark.parametrize(
    "weak",
    [
        "__weak float g(void) { return 1; }",
        "float g(void) __attribute__((weak));",
        "float g(void);\n#pragma weak g",
    ],
)
def test_a_weak_symbol_needs_the_source_that_overrides_it(project, cc, weak):
    code = f"{SDK}{weak}\n#define N g(){F}"
    assert codes(project, cc, code) == ["without-weak-symbol"]
    assert codes(project, cc, code, defines=["weak=unused"]) == ["without-weak-symbol"] * (
        "#pragma" in weak
    )
    assert codes(project, cc, code, files={"b.c": "float g(void) { return 2; }" + DRIVER}) == []


@pytest.mark.parametrize(
    "struct",
    [
        "struct s { char a; int b; } PACKED;",
        "struct __attribute__((SDK_PACKED)) s { char a; int b; };",
        "#pragma pack(push, SDK_ALIGN)\nstruct s { char a; int b; };",
        '#include "sdk/pshpack1.h"\nstruct s { char a; int b; };',
    ],
)
def test_packing_that_would_be_lost_is_an_error(project, cc, struct):
    assert codes(project, cc, f"{SDK}{struct}\n#define N sizeof(struct s){F}") == ["without-layout"]
    assert codes(project, cc, f"{SDK}{struct}\n#define N 1{F}") == []


def test_c_keeps_all_that_is_reached_and_its_packing(project, cc):
    code = """
        static queue_t x, i;
        void start(void) {
        #pragma GCC unroll 2
            for (;;) sdk();
        #pragma pack(1)
        }
        typedef struct { char a; int b; enum { ONE = 1, TWO } e; } frame;
        _Static_assert(sizeof(frame) == 9, "packed");
        _Static_assert(sizeof(queue_t) == 4, "");
        typedef float (*stage)(float);
        __STATIC_INLINE float half(float x) { return x / 2; }
        static float __not_in_flash_func(same)(float x) { return x; }
        static const stage stages[] = {half, same}, *first = stages;
        static const int16_t PROGMEM steps[2] = {1, -2};
        static float y1;
        LOG_MODULE_REGISTER(dsp);
        K_THREAD_DEFINE(id, 512, start);
        float IRAM_ATTR f(void) {
            bool i = sizeof(frame) > TWO;
            size_t n = ARRAY_SIZE(steps) + strlen("") + BIT(1);
            LOG_INF("%d", i); ESP_LOGD("t", "%d", sdk_time()); printk("x");
            return (*first)(CLAMP(pgm_read_word(steps), 0, MAX(n, 1))) + y1;
        }
    """
    found = findings(project, cc, SDK + code + DRIVER, flags=["-Wall", "-Werror"])
    assert not found, found[0].detail


def test_cxx_keeps_the_reached_methods_of_a_class(project, cc):
    header = """
        #pragma once
        #include <array>
        #include "sdk/wire.h"
        namespace dsp {
        struct Pair { float a, b; };
        inline Pair operator+(Pair x, Pair y) { return {x.a + y.a, x.b + y.b}; }
        template <class T, int N = 2> T twice(T x) { return N * x; }
        class Base { public: virtual float gain() const = 0; };
        class Filter final : public Base {
          public:
            explicit Filter(float k) : k_{k}, z_{} {}
            bool begin(TwoWire &wire) { return wire.begin(); }
            void report(Stream &to);
            float operator()(float x);
            float gain() const override;
            static const float bias;
          private:
            float step(float x) { return z_[0] += k_ * x; }
            float k_;
            std::array<float, 2> z_;
        };
        class Sensor : public SdkDevice { TwoWire *wire; float gain(); };
        }
    """
    methods = """
        #include "dsp.h"
        namespace dsp {
        const float Filter::bias = 1;
        void Filter::report(Stream &to) { to.print(k_); }
        float Filter::operator()(float x) { return step(x) + bias; }
        float Filter::gain() const { return k_; }
        float Sensor::gain() { return wire->read(); }
        }
    """
    sketch = """
        #include "dsp.h"
        using namespace dsp;
        using namespace sdk;
        Sensor sensor(0x68);
        const char page[] = R"x(
        # 1 }
        )x";
        extern "C" float f(void) {
            Filter it(later(1));
            Serial.println(it.gain());
            return twice<float>(it((Pair{1, 2} + Pair{3, 4}).a));
        }
        float later(int n) { return sq(n); }
        void setup() { Wire.begin(); }
    """
    files = {"dsp.h": header, "dsp.cpp": methods}
    assert findings(project, cc, sketch, name="a.ino", files=files) == []


def test_missing_headers_are_a_glob_only_where_that_hides_nothing(project, cc):
    names = ("rtos/task.h", "rtos/queue.h", "drv/adc.h", "drv/i2c.h", "drv/own.h", "one/only.h")
    project.write("a.c", "".join(f'#include "{name}"\n' for name in names) + "#if SDK(1)\n#endif")
    project.write("inc/drv/own.h", "#include <math.h>\n#include <hal.h>\n#error no chip\n")
    compiler = toolchain.find(cc, {}, project.folder)
    found = missing.missing_headers({"a.c": False}, ["-Iinc"], compiler, project.folder)
    assert found == ["drv/adc.h", "drv/i2c.h", "hal.h", "one/only.h", "rtos/*"]
