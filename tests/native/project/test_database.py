"""A compile_commands.json that another tool writes: what is taken from it, and when."""

import shutil

import pytest

from golden_guard.freshness.frozen_twin import open_frozen_twins
from golden_guard.native.objects import formats
from golden_guard.native.objects.model import Strength
from golden_guard.native.project import discovery, machine, probing, written
from golden_guard.support.errors import Problems
from tests.helpers.builds import (
    DATABASE,
    WEAK_GAIN,
    date,
    entry,
    sources,
    write_database,
    write_firmware,
)
from tests.helpers.tools import ARM, needs

PATH = "out/compile_commands.json"
M4F = "-mthumb -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16"


@pytest.fixture
def fw(project):
    write_firmware(project, DATABASE)
    project.freeze()
    write_database(project)
    return project


def add(project, line):
    project.configure("  headers:", f"  {line}\n  headers:")


def test_each_file_gets_its_own_flags_and_headers(fw):
    fw.write("fw/forced.h", "#define HALF 1\n")
    fw.write("fw/config/gain.h", "#define GAIN (HALF + MORE)\n")
    fw.write("gain.h", "#error A file beside the config must not hide the build's.\n")
    fw.write("fw/gain.c", '#include "gain.h"\nfloat gain(void) { return GAIN; }\n')
    fw.append("fw/twin.c", "#ifdef MORE\n#error This is the other file's.\n#endif")
    fw.write("out/gain.rsp", "-imacros ../fw/forced.h -iquote ../fw/config -DMORE=1")
    write_database(fw, entry(fw, "gain.c", "@gain.rsp", compiler="ccache cc"))
    fw.ok("test")
    fw.edit("out/gain.rsp", "MORE=1", "MORE=2")
    assert fw.run("test").code == 1


@pytest.mark.parametrize("cc", ["gcc", pytest.param("clang", marks=needs("clang"))])
def test_the_flags_that_change_numbers_reach_the_compiler(fw, cc):
    facts = "sizeof 1.0 == 4 && sizeof(enum e {A}) == 1 && (char)-1 > 0 && __FAST_MATH__"
    fw.write("fw/gain.c", f"float gain(void) {{ return 2 * ({facts}); }}\n")
    flags = "-fsingle-precision-constant -fshort-enums -funsigned-char -ffast-math"
    write_database(fw, flags=flags)
    fw.ok("test", "--cc", cc)


def test_only_what_the_call_reaches_is_compiled(fw, monkeypatch):
    fw.append("fw/twin.c", "void start(void);\nvoid task(void) { start(); }")
    fw.write("fw/driver.c", "#include <chip.h>\nvoid start(void) {\n  gain();\n}\n")
    write_database(fw, entry(fw, "driver.c"), entry(fw, "main.c"))
    compiled, compile_source = [], probing.Prober._source

    def recording(self, file, flags):
        compiled.append(file.name)
        return compile_source(self, file, flags)

    monkeypatch.setattr(probing.Prober, "_source", recording)
    assert sources(fw) == sorted(compiled) == ["gain.c", "twin.c"]


def test_a_definition_that_a_macro_spells_is_found(fw):
    fw.write("fw/gain.c", "#define MAKE(a, b) float a##b(void) { return GAIN; }\nMAKE(ga, in)\n")
    assert sources(fw) == ["gain.c", "twin.c"]


def test_vectors_from_elsewhere_are_tested_with_the_build_too(fw):
    c = f"c: {{build: {DATABASE}, headers: [twin.h], call: 'twice(x, y);'}}"
    fw.write("golden-guard.yaml", f"vectors: {{from: golden_vectors.json}}\n{c}\n")
    assert sources(fw) == ["gain.c", "twin.c"]


def test_a_symbol_that_no_file_defines_is_a_link_error(fw):
    fw.write("fw/gain.c", "")
    assert "No file of `c.build`" in fw.fails("link-failed", "test").out


def test_the_firmwares_own_maths_takes_the_place_of_the_systems(fw):
    fw.write("fw/gain.c", "float expf(float);\nfloat v;\nfloat gain(void) { return expf(v); }\n")
    fw.write("fw/fast.c", "float expf(float x) { return 2 + x; }\n")
    write_database(fw, entry(fw, "fast.c"))
    assert sources(fw) == ["fast.c", "gain.c", "twin.c"]


def test_a_needed_file_that_does_not_compile_is_named(fw):
    write_database(fw, flags="")
    assert "gain.c:1" in fw.fails("compile-failed", "test").out


def test_a_file_that_two_targets_compile_differently_needs_a_target(fw):
    both = entry(fw, "gain.c", "-DGAIN=2", "rev1"), entry(fw, "gain.c", "-DGAIN=3", "rev2")
    write_database(fw, *both)
    assert "rev1 and rev2" in fw.fails("build-ambiguous", "test").out
    fw.configure(".json}", ".json, target: rev2}")
    assert fw.run("test").code == 1
    fw.configure("rev2}", "rev3}")
    fw.fails("build-target-unknown", "test")


def test_two_ways_that_no_target_tells_apart_are_counted(fw):
    write_database(fw, entry(fw, "gain.c", "-DGAIN=2"), entry(fw, "gain.c", "-DGAIN=3"))
    assert "gain.c is compiled in 2 ways" in fw.fails("build-ambiguous", "test").out


def test_assembly_that_the_call_never_reaches_leads_to_without(fw):
    fw.append("fw/gain.c", 'void isr(void) { __asm__ volatile("cpsid i"); }')
    assert "c.without" in fw.fails("compile-failed", "test").out
    add(fw, "without: [chip.h]")
    fw.ok("test")


def test_flags_that_make_no_difference_to_a_file_need_no_target(fw):
    write_database(fw, *(entry(fw, "gain.c", f"-DGAIN=2 -D{name}", name) for name in "AB"))
    assert sources(fw) == ["gain.c", "twin.c"]


def test_code_in_a_header_that_its_users_compile_differently_is_ambiguous(fw):
    loop = "for (int i = 0; i < 4; i++) y[i] = GAIN * x[i];"
    fw.write("fw/include/twin.h", f"static void twice(const float *x, float *y) {{ {loop} }}\n")
    for name in ("twin.c", "gain.c"):
        fw.write(f"fw/{name}", '#include "twin.h"\n')
    assert sources(fw) == []
    write_database(fw, entry(fw, "gain.c", "-DGAIN=3"))
    fw.fails("build-ambiguous", "test")
    add(fw, "sources: [fw/twin.c]")
    fw.ok("test")


def test_an_inline_wrapper_gets_the_flags_of_the_files_that_use_it(fw):
    fw.write(
        "fw/include/twin.h",
        """
        #pragma once
        #ifndef GAIN
        #define GAIN 2
        #endif
        void scale(const float *x, float *y, float by);
        static inline void twice(const float *x, float *y) { scale(x, y, GAIN); }
        """,
    )
    scale = "void scale(const float *x, float *y, float by) { while (n--) y[n] = by * x[n]; }"
    fw.write("fw/include/twice.h", '#include "twin.h"\n')
    fw.write(
        "fw/twin.c",
        '#include "twice.h"\n#include "twin.h"\n' + scale.replace("while", "int n = 4; while"),
    )
    for name in ("main.c", "bench.c"):
        fw.write(f"fw/{name}", '#include "twin.h"\nvoid run(float *v) { twice(v, v); }\n')
    app = entry(fw, "main.c", "-DGAIN=3", "app")
    write_database(fw, app, flags="")
    assert fw.run("test").code == 1
    write_database(fw, app, entry(fw, "bench.c", "-DGAIN=3 -DMORE -O2", "bench"), flags="")
    assert sources(fw) == ["twin.c"]
    write_database(fw, app, entry(fw, "bench.c", "", "bench"), flags="")
    assert "c.build.target" in fw.fails("build-ambiguous", "test").out
    fw.configure(".json}", ".json, target: bench}")
    fw.ok("test")
    fw.configure("bench}", "app}")
    fw.write("fw/include/task.h", '#include "twin.h"\n#define TASK(v) twice(v, v)\n')
    fw.write("fw/main.c", '#include "task.h"\nvoid run(float *v) { TASK(v); }\n')
    write_database(fw, app, flags="")
    assert fw.run("test").code == 1


def test_a_macro_in_the_call_means_what_it_does_to_the_firmwares_caller(fw):
    fw.append("fw/include/twin.h", "#ifndef SKIP\n#define SKIP 0\n#endif")
    fw.configure("twice(x, y);", "twice(x, y); y[0] += SKIP;")
    fw.write("fw/main.c", '#include "twin.h"\nvoid run(float *v) { twice(v, v); }\n')
    write_database(fw, entry(fw, "main.c", "-DSKIP=1", "app"))
    assert fw.run("test").code == 1


def test_a_symbol_that_two_files_define_needs_a_choice(fw):
    fw.write("fw/mock.c", "float gain(void) { return 7; }\n")
    write_database(fw, entry(fw, "mock.c", target="tests"))
    assert "fw/mock.c (target tests)" in fw.fails("build-ambiguous", "test").out
    add(fw, "sources: [fw/gain.c]")
    assert sources(fw) == ["gain.c", "twin.c"]


def test_a_weak_definition_gives_way_to_an_override_of_the_same_target(fw):
    fw.append("fw/twin.c", WEAK_GAIN)
    fw.ok("test")
    write_database(fw, entry(fw, "gain.c", "-DGAIN=2", "board"))
    assert "is weak" in fw.fails("build-ambiguous", "test").out
    add(fw, "sources: [fw/gain.c]")
    assert sources(fw) == ["gain.c", "twin.c"]


def test_an_override_that_does_not_compile_here_is_not_passed_over(fw):
    fw.append("fw/twin.c", WEAK_GAIN.replace("1", "2"))
    write_database(fw, flags="")
    fw.fails("compile-failed", "test")


STATE = "static float v = 2;\nfloat gain(void) { return v; }\nvoid set(float to) { v = to; }\n"
AT_START = "__attribute__((constructor)) static void start(void) { %s; }\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("board.c", "void set(float);\n" + AT_START % "set(3)"),
        pytest.param(
            "board.cpp",
            'extern "C" void set(float);\nstruct Board { Board() { set(3); } } board;\n',
            marks=pytest.mark.thorough,
        ),
    ],
    ids=["c", "c++"],
)
def test_a_constructor_that_sets_the_calls_state_runs(fw, name, text):
    fw.write("fw/gain.c", STATE)
    fw.write(f"fw/{name}", text)
    fw.write("fw/uart.c", "void open_uart(void);\n" + AT_START % "open_uart()")
    write_database(fw, entry(fw, name), entry(fw, "uart.c"))
    assert sources(fw) == [name, "gain.c", "twin.c"]
    assert fw.run("test").code == 1
    write_database(fw, entry(fw, name, target="other"))
    assert "has a constructor" in fw.fails("build-ambiguous", "test").out


def test_a_wrapper_needs_its_flag_since_a_database_has_no_link(fw):
    fw.write("fw/wrap.c", "float __wrap_gain(void) { return 3; }\n")
    write_database(fw, entry(fw, "wrap.c"))
    assert "--wrap=gain" in fw.fails("build-ambiguous", "test").out
    add(fw, 'flags: ["-Wl,--wrap=gain"]')
    assert "wrap.c" in sources(fw)


@pytest.mark.parametrize(
    "line", ["defines: {GAIN: 3}", "defines: [OFF]", "flags: [-UGAIN]", "flags: [-fno-wrapv]"]
)
def test_a_config_that_contradicts_the_build_is_refused(fw, line):
    write_database(fw, flags="-DGAIN=2 -UOFF -fwrapv")
    add(fw, line)
    fw.fails("build-contradicted", "test")


def test_a_toolchain_may_repeat_a_macro_of_the_build_but_not_change_it(fw):
    fw.append("golden-guard.yaml", "toolchains: {a: {cc: cc, flags: [-DGAIN=2]}}")
    assert sources(fw)
    fw.configure("]}}", "]}, b: {cc: cc, flags: [-DGAIN=3]}}")
    assert "toolchain has GAIN=3" in fw.fails("build-contradicted", "test", "--cc", "b").out


def test_what_the_config_adds_to_the_build_is_named(fw):
    fw.write("stand_in.c", "float gain(void) { return GAIN; }\n")
    add(fw, "defines: {GAIN: 2, ON_HOST: 1}\n  sources: [stand_in.c]")
    out = fw.ok("test").out
    assert "defines ON_HOST for" in out
    assert "compiles stand_in.c, which" in out


def test_a_copy_cannot_stand_in_for_the_function_under_test(fw):
    shutil.copy(fw / "fw/twin.c", fw / "old.c")
    add(fw, "sources: [old.c]")
    fw.fails("build-contradicted", "test")


def test_a_build_without_the_code_is_refused(fw):
    fw.configure("[twin.h]\n  call: twice", "[other.h]\n  call: thrice")
    fw.fails("build-lacks-code", "test")


@pytest.mark.parametrize(
    "build", ["{}", "{cmake: fw, compile_commands: a}", "{compile_commands: a, options: [-DA]}"]
)
def test_a_build_is_of_one_kind(fw, build):
    fw.write("fw/CMakeLists.txt", "")
    fw.configure(DATABASE, build)
    fw.fails("value-invalid", "test")


@pytest.mark.parametrize("text", ["", "{}x", "[1]", '[{"file": "a.c"}]'])
def test_a_broken_database_is_named(fw, text):
    fw.write(PATH, text)
    assert fw.fails("database-invalid", "test").code == 3


@ARM
def test_the_firmwares_processor_is_tested_with_the_files_of_its_own_branch(fw):
    branch = "#ifdef __ARM_FEATURE_DSP\nreturn simd();\n#endif\nreturn 2;"
    fw.write("fw/gain.c", f"float simd(void);\nfloat gain(void) {{\n{branch}\n}}\n")
    fw.write("fw/simd.c", "float simd(void) { return 3; }\n")
    arm = "arm-none-eabi-gcc"
    write_database(fw, entry(fw, "simd.c", M4F, compiler=arm), flags=M4F, compiler=arm)
    result = fw.result("test")
    assert [run["toolchain"] for run in result["runs"]] == ["cc", "cortex-m4f"]
    assert {(f["toolchain"], f["kind"]) for f in result["findings"]} == {("cortex-m4f", "mismatch")}


@ARM
@pytest.mark.parametrize("is_an_m7", [True, False])
def test_a_macro_in_which_the_stand_in_differs_from_the_processor_is_named(fw, is_an_m7):
    fw.append("fw/gain.c", "#if __ARM_FP & 8 && __ARM_FEATURE_DSP\n#endif")
    core = M4F.replace("m4", "m7").replace("fpv4-sp", "fpv5") if is_an_m7 else M4F
    write_database(fw, flags=f"-DGAIN=2 {core}", compiler="arm-none-eabi-gcc")
    (twin,) = open_frozen_twins([fw / "golden-guard.yaml"], (), Problems())
    notes = machine.beside(twin.c, [])[1]
    assert ["depends on __ARM_FP, in" in note for note in notes] == [True] * is_an_m7


def test_a_processor_that_cannot_be_tested_is_named(fw, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(
        shutil, "which", lambda name, path=None: None if "qemu" in name else which(name)
    )
    write_database(fw, flags=f"-DGAIN=2 {M4F}", compiler="arm-none-eabi-gcc")
    assert "cortex-m4f was skipped" in fw.ok("test").out
    write_database(fw, flags="-DGAIN=2 -mlongcalls", compiler="xtensa-esp32-elf-gcc")
    assert "differently for xtensa was not tested" in fw.ok("test").out


@pytest.mark.parametrize(
    "name",
    [
        "fw/CMakeLists.txt",
        "fw/cmake/a.cmake",
        "platformio.ini",
        "sdkconfig.defaults",
        "fw/prj.conf",
    ],
)
def test_a_database_older_than_a_build_file_is_never_a_pass(fw, name):
    fw.write(name, "one")
    date(fw, PATH, 0)
    date(fw, name, 1)
    outcome = fw.fails("database-stale", "test")
    assert (outcome.code, name in outcome.out) == (3, True)


@pytest.mark.parametrize(
    ("name", "text", "pulled_in"),
    [
        ("Makefile", "include a.inc \\\n board.cfg", "board.cfg"),
        ("Makefile", "B ?= x\nF = cfg/$(B).txt\n-include $(F)", "cfg/x.txt"),
        ("fw/Makefile", "include $(TOP)/cfg/$(BOARD).txt", "cfg/x.txt"),
        ("Makefile", "include $(wildcard cfg/*)", "cfg/x.txt"),
        ("platformio.ini", "[platformio]\nextra_configs =\n  a.ini\n  b*.ini", "boards.ini"),
        ("platformio.ini", "[env]\nextra_scripts = a.py, pre:flags.py", "flags.py"),
    ],
)
def test_what_a_build_file_pulls_in_is_a_build_file(fw, name, text, pulled_in):
    fw.write(name, f"{text}\n-include *.d $(DEPS)\n")
    for file in (pulled_in, "twin.d"):
        fw.write(file, "include deeper\n")
    fw.write("deeper", "")
    write_database(fw)
    found = written.current(fw / PATH, None, fw.folder, fw.folder)
    assert set(found.build_files) == {fw / name, fw / pulled_in, fw / "deeper"}
    fw.write(pulled_in, "include deeper\nGAIN = 3\n")
    assert pulled_in in fw.fails("database-stale", "test").out


@pytest.mark.parametrize("is_seen", [True, False])
def test_a_new_source_outdates_the_database_of_a_build_that_takes_its_folder(fw, is_seen):
    fw.write("Makefile", "app: $(wildcard fw/*.c)\n")
    for name in ("Makefile", "fw/main.c", PATH):
        date(fw, name, 0)
    fw.write("tools/other.c", "")
    if is_seen:
        assert sources(fw)
    fw.write("fw/board.c", "")
    out = fw.fails("database-stale", "test").out
    assert ("fw/board.c" in out, "other.c" in out, "main.c" in out) == (True, False, False)


def test_a_new_source_is_nothing_to_a_build_that_names_each(fw):
    fw.write("Makefile", "app: fw/twin.c fw/gain.c\n")
    write_database(fw)
    fw.write("fw/board.c", "")
    assert sources(fw)


def test_once_a_database_has_been_seen_content_counts_and_not_dates(fw):
    fw.write("Makefile", "one")
    date(fw, PATH, 0)
    date(fw, "Makefile", 0)
    assert sources(fw)
    date(fw, "Makefile", 1)
    assert sources(fw)
    fw.write("Makefile", "two")
    date(fw, "Makefile", 0)
    fw.fails("database-stale", "test")


def test_history_tells_the_age_of_a_committed_database(fw):
    fw.write("meson.build", "one")
    fw.commit()
    date(fw, PATH, 0)  # as a checkout may leave it
    assert sources(fw)
    fw.write("meson.build", "two")
    fw.commit()
    for name in (PATH, "meson.build"):
        date(fw, name, 1)
    fw.fails("database-stale", "test")


def test_the_database_of_another_checkout_is_refused(fw):
    shutil.copytree(fw / "fw", fw.folder.parent / "other/fw")
    fw.write(PATH, fw.read(PATH).replace("/project/", "/other/"))
    assert "no file of this project" in fw.fails("database-stale", "test").out


def test_refresh_runs_when_it_is_due_and_only_then(fw):
    (fw / PATH).rename(fw / "Makefile")
    fw.configure(".json}", f".json, refresh: echo >> runs && cp Makefile {PATH}}}")
    assert sources(fw) == sources(fw)
    assert fw.read("runs") == "\n"
    fw.write("Makefile", fw.read("Makefile").replace("GAIN=2", "GAIN=3"))
    assert fw.run("test").code == 1
    fw.write("fw/new.c", "")
    assert sources(fw)
    assert fw.read("runs") == "\n\n\n"


@pytest.mark.parametrize("command", ["exit 1", "exit 0"])
def test_a_refresh_that_renews_nothing_is_no_pass(fw, command):
    fw.write("Makefile", "")
    date(fw, PATH, 0)
    fw.configure(".json}", f".json, refresh: {command}}}")
    assert fw.fails("refresh-failed", "test").code == 3


def test_an_edit_of_the_build_is_shown_to_the_reviewer(fw):
    fw.write("Makefile", "")
    date(fw, "Makefile", 0)
    fw.commit()
    fw.configure(".json}", ".json, target: fw}")
    fw.append("fw/gain.c", "int more;")
    out = fw.ok("diff", "--base", "HEAD").out
    assert "c.build" in out
    assert "target=fw" in out
    assert "fw/gain.c" in out


@pytest.mark.parametrize(
    ("name", "text", "refresh"),
    [
        ("platformio.ini", "", "pio run -t compiledb"),
        ("meson.build", "", "meson setup --reconfigure out ."),
        ("CMakeLists.txt", "find_package(Zephyr)\nproject(a)", "west build --cmake -d out ."),
        (
            "CMakeLists.txt",
            "include($ENV{IDF_PATH}/tools/cmake/project.cmake)\nproject(a)",
            "idf.py -C . -B out reconfigure",
        ),
        ("fw/CMakeLists.txt", "idf_component_register(SRCS twin.c)", None),
    ],
)
def test_a_database_is_found_with_the_command_that_renews_it(fw, name, text, refresh):
    fw.write(name, text)
    write_database(fw)
    build = discovery.build_of(fw.folder, fw / "fw/gain.c")
    assert (build["compile_commands"], build.get("refresh")) == (PATH, refresh)
    settings = discovery.settings_of(fw.folder, build, fw / "fw/gain.c")
    assert settings == ([fw / "fw/include"], ["GAIN=2"])
    assert discovery.build_of(fw.folder, fw / "fw/main.c") is None


@needs("nm")
def test_nm_reads_the_same_symbols_as_the_reader_of_elf(project):
    project.write("a.c", f"{WEAK_GAIN}float other(void);\nfloat f(void) {{ return other(); }}\n")
    project.must("cc", "-c", "a.c")
    for found in (formats.read(project / "a.o"), formats.by_nm(project / "a.o")):
        strengths = {name: strength for name, (strength, _) in found.defined.items()}
        assert strengths == {"gain": Strength.WEAK, "f": Strength.STRONG}
        assert "other" in found.references[found.defined["f"][1]]
