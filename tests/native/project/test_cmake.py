"""A project that golden-guard configures with CMake."""

import json
import re
import shutil
import sys

import pytest

from golden_guard.native.project import cmake, discovery, stamps
from tests.helpers.builds import CMAKE, LISTS, WEAK_GAIN, date, sources, write_firmware
from tests.helpers.project import ROOT
from tests.helpers.tools import ARM, needs, write_program

pytestmark = needs("cmake", "make")

DEFINE = "target_compile_definitions(dsp PRIVATE GAIN=${GAIN})\n"
TWO = f"set(GAIN 2)\n{DEFINE}"
PROGRAM = "add_executable({0} main.c {1})\ntarget_link_libraries({0} dsp {2})\n"
GENERATED = """
add_custom_command(OUTPUT gain.h DEPENDS gain.txt
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/gain.txt gain.h)
target_include_directories(dsp PRIVATE ${CMAKE_BINARY_DIR})
"""


def firmware(project, lists, build=CMAKE):
    write_firmware(project, build, lists)
    project.freeze()
    return project


def gain(project, build):
    """The definition that gain.c gets."""
    return discovery.settings_of(project.folder, build, project / "fw/gain.c")[1]


def with_a_generated_header(project, lists, build=CMAKE):
    firmware(project, lists, build)
    project.write("fw/gain.txt", "#define GAIN 2\n")
    project.write("fw/gain.c", '#include "gain.h"\nfloat gain(void) { return GAIN; }\n')


def test_a_default_that_changes_in_cmake_alone_fails_the_test(project, monkeypatch):
    firmware(project, f'set(GAIN 2 CACHE STRING "")\n{DEFINE}')
    assert discovery.build_of(project.folder, project / "fw/twin.c") == {"cmake": "fw"}
    before = project.snapshot()
    with monkeypatch.context() as patch:
        patch.delattr(cmake, "_configure")  # Nothing has changed, so CMake must not run again.
        project.ok("test")
    assert project.snapshot() == before
    project.edit(LISTS, "GAIN 2", "GAIN 3")
    date(project, LISTS, 0)
    assert project.run("test").code == 1


@pytest.mark.parametrize(
    ("name", "text", "lists", "options"),
    [
        ("fw/a.cmake", "set(GAIN 2)", "include(a.cmake)", []),
        ("fw/a.h", "2", "file(STRINGS a.h GAIN)", []),
        ("chip.cmake", "set(GAIN 2)", "", ["-DCMAKE_TOOLCHAIN_FILE=chip.cmake"]),
        (
            "fw/CMakePresets.json",
            '{"version": 3, "configurePresets": [{"name": "a", "cacheVariables": {"GAIN": "2"}}]}',
            "",
            ["--preset=a"],
        ),
    ],
    ids=["included", "read", "toolchain", "preset"],
)
def test_every_file_that_cmake_reads_is_a_build_file(project, name, text, lists, options):
    write_firmware(project, lists=f"{lists}\n{DEFINE}")
    project.write(name, text)
    build = {"cmake": "fw", "options": options}
    assert gain(project, build) == ["GAIN=2"]
    project.edit(name, "2", "3")
    assert gain(project, build) == ["GAIN=3"]


@pytest.mark.parametrize(
    "lists",
    [
        "execute_process(COMMAND sh ${CMAKE_SOURCE_DIR}/read.sh OUTPUT_VARIABLE GAIN)",
        pytest.param(
            "if(EXISTS ${CMAKE_SOURCE_DIR}/boost)\nset(GAIN 3)\nendif()", marks=pytest.mark.thorough
        ),
    ],
    ids=["program", "exists"],
)
def test_a_file_that_cmake_does_not_list_is_followed(project, lists):
    firmware(project, f"set(GAIN 2)\n{lists}\n{DEFINE}")
    project.write("fw/read.sh", 'cat "$(dirname "$0")/boost" || printf 2\n')
    project.ok("test")
    project.write("fw/boost", "3")
    assert project.run("test").code == 1


@pytest.mark.thorough
def test_a_custom_command_runs_again_for_an_input_that_it_does_not_declare(project):
    lists = GENERATED.replace(" DEPENDS gain.txt", "") + "target_sources(dsp PRIVATE gain.h)"
    with_a_generated_header(project, lists.replace("gain.txt", "gain.t${NOTHING}xt"))
    project.ok("test")
    project.edit("fw/gain.txt", "2", "3")
    assert project.run("test").code == 1


def test_two_processes_do_not_share_a_build_folder(project):
    ours = stamps.seat(project.folder)
    other = (
        f"from golden_guard.native.project import stamps as s; print(s.seat('{project.folder}'))"
    )
    assert stamps.seat(project.folder) == ours != int(project.must(sys.executable, "-c", other))


@pytest.mark.thorough
def test_options_the_environment_and_new_files_are_followed(project, monkeypatch):
    lists = "file(GLOB all *.c)\nlist(LENGTH all N)\nset(GAIN ${GAIN}+$ENV{MORE}+${N})\n"
    write_firmware(project, lists=lists + DEFINE)
    assert gain(project, {"cmake": "fw", "options": ["-DGAIN=1"]}) == ["GAIN=1++3"]
    assert gain(project, {"cmake": "fw"}) == ["GAIN=++3"]
    monkeypatch.setenv("MORE", "5")
    assert gain(project, {"cmake": "fw"}) == ["GAIN=+5+3"]
    project.write("fw/new.c", "")
    assert gain(project, {"cmake": "fw"}) == ["GAIN=+5+4"]


@pytest.mark.parametrize(
    "attached",
    [
        "target_sources(dsp PRIVATE gain.h)",
        "add_custom_target(tables DEPENDS gain.h)\nadd_dependencies(dsp tables)",
    ],
    ids=["source", "target"],
)
def test_a_header_of_a_custom_command_is_made_again_when_its_input_changes(project, attached):
    with_a_generated_header(project, GENERATED + attached)
    project.ok("test")
    project.edit("fw/gain.txt", "2", "3")
    assert project.run("test").code == 1


def test_a_custom_command_that_fails_is_no_pass(project):
    failing = GENERATED.replace("-E copy", "-E false")
    with_a_generated_header(project, f"{failing}target_sources(dsp PRIVATE gain.h)")
    assert project.fails("generate-failed", "test").code == 3


@pytest.mark.thorough
def test_a_source_that_the_projects_own_program_generates_is_found(project):
    lists = """
    add_executable(maker maker.c)
    add_custom_command(OUTPUT made.c COMMAND maker > made.c DEPENDS maker)
    target_sources(dsp PRIVATE made.c)
    """
    firmware(project, lists)
    project.write("fw/gain.c", "extern float made;\nfloat gain(void) { return made; }\n")
    project.write("fw/maker.c", '#include <stdio.h>\nint main(void) { puts("float made = 2;"); }\n')
    project.ok("test")
    project.ok("export", "kit")
    project.must("make", "-s", "-C", "kit", "run")


@needs("ninja")
def test_a_header_that_ninja_has_yet_to_make_again_is_no_pass(project):
    with_a_generated_header(project, f"{GENERATED}target_sources(dsp PRIVATE gain.h)")
    project.configure(CMAKE, "{compile_commands: out/compile_commands.json}")
    project.must("cmake", "-GNinja", "-Sfw", "-Bout", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    project.must("ninja", "-Cout", "gain.h")
    assert sources(project) == ["gain.c", "twin.c"]
    project.edit("fw/gain.txt", "2", "3")
    assert "out/gain.h" in project.fails("database-stale", "test").out


def test_an_override_counts_in_the_program_that_links_it(project):
    firmware(project, TWO + PROGRAM.format("node", "board.c", "") + PROGRAM.format("plain", "", ""))
    project.write("fw/gain.c", WEAK_GAIN)
    project.write("fw/board.c", "#define MY(n) ga##n\nfloat MY(in)(void) { return 2; }\n")
    assert "but not in plain" in project.fails("build-ambiguous", "test").out
    project.configure("fw}", "fw, target: node}")
    project.ok("test")
    project.configure("node}", "plain}")
    assert sources(project) == ["gain.c", "twin.c"]


@pytest.mark.thorough
def test_a_constructor_counts_in_the_program_that_links_it(project):
    firmware(project, PROGRAM.format("node", "board.c", "") + PROGRAM.format("plain", "", ""))
    project.write("fw/gain.c", "float v = 2;\nfloat gain(void) { return v; }\n")
    start = "__attribute__((constructor)) static void start(void) { v = 3; }"
    project.write("fw/board.c", f"extern float v;\n{start}\n")
    assert "plain lacks it" in project.fails("build-ambiguous", "test").out
    project.configure("fw}", "fw, target: node}")
    assert project.run("test").code == 1
    project.configure("node}", "plain}")
    project.ok("test")


def test_an_override_in_a_static_library_is_not_taken_for_granted(project):
    firmware(project, f"{TWO}add_library(board board.c)")
    project.write("fw/gain.c", WEAK_GAIN)
    project.write("fw/board.c", "float gain(void) { return 2; }\n")
    assert "is weak" in project.fails("build-ambiguous", "test").out


def test_a_function_that_the_firmware_wraps_is_wrapped_in_the_test(project):
    wrapping = PROGRAM.format("node", "wrap.c", "-Wl,--wrap=gain")
    firmware(project, f"set(GAIN 1)\n{DEFINE}{wrapping}{PROGRAM.format('plain', '', '')}")
    wrapper = "float __wrap_gain(void) { return 2 * __real_gain(); }"
    project.write("fw/wrap.c", f"float __real_gain(void);\n{wrapper}\n")
    project.fails("build-ambiguous", "test")
    project.configure("fw}", "fw, target: node}")
    project.ok("test")


def test_a_missing_cross_compiler_is_named(project):
    firmware(project, TWO, "{cmake: fw, options: [--toolchain, chip.cmake]}")
    project.write("chip.cmake", "set(CMAKE_SYSTEM_NAME Generic)\nset(CMAKE_C_COMPILER chip-gcc)\n")
    outcome = project.fails("tool-missing", "test")
    assert (outcome.code, '"chip-gcc" was not found' in outcome.out) == (3, True)


def test_a_project_that_does_not_configure_shows_why(project):
    firmware(project, "")
    project.write(LISTS, 'project(fw NONE)\nmessage(FATAL_ERROR "Choose a board.")\n')
    assert "Choose a board." in project.fails("configure-failed", "test").out
    assert discovery.build_of(project.folder, project / "fw/twin.c") is None


def test_the_hook_does_not_run_cmake(project):
    firmware(project, TWO)
    write_program(project.folder.parent / "bin/cmake", "touch ran; exit 1")
    project.git("init", "-q")
    project.git("add", "-A")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(project.folder.parent / "bin"), prepend=":")
        project.ok("check", "--staged")
        assert not (project / "ran").exists()
        project.fails("configure-failed", "test")


@pytest.fixture
def configured(project):
    """A definition for one file, and a header that CMake writes."""
    lists = """
    set(HALF 1)
    configure_file(half.h.in half.h)
    target_include_directories(dsp PRIVATE ${CMAKE_BINARY_DIR})
    set_source_files_properties(gain.c PROPERTIES COMPILE_DEFINITIONS GAIN=2)
    """
    firmware(project, lists)
    project.write("fw/half.h.in", "#define HALF @HALF@\n")
    project.write("fw/gain.c", '#include "half.h"\nfloat gain(void) { return GAIN * HALF; }\n')
    project.append("fw/twin.c", "#ifdef GAIN\n#error This is the other file's.\n#endif")
    return project


def test_an_export_needs_neither_the_project_nor_the_cache(configured, tmp_path):
    configured.ok("export", str(tmp_path / "kit"))
    shutil.rmtree(configured / "fw")
    assert "projects" not in (tmp_path / "kit/Makefile").read_text()
    assert "0 failures" in configured.must("make", "-s", "-C", str(tmp_path / "kit"), "run")


def test_explain_repairs_a_file_that_only_the_build_names(configured):
    configured.edit("fw/gain.c", "GAIN * HALF", "GAIN + HALF")
    (explanation,) = configured.result("explain", "--seconds", "300")["explanations"]
    assert explanation["c_fix"]["file"] == "fw/gain.c"


@pytest.mark.thorough
@needs("gdb")
def test_prove_hunt_and_debug_use_the_build(configured, hunt):
    (proof,) = configured.result("prove")["proofs"]
    assert proof["caught"] > 0
    hunted = hunt()
    assert hunted["hunts"], hunted["findings"]
    printed = configured.ok("debug", "--scene", "small", "--print").out
    assert "twice" in configured.read(re.search(r"/\S+start\.gdb", printed)[0])


def test_mirrors_are_read_from_a_generated_header_and_from_one_files_flags(configured):
    configured.write("contract.yaml", "HALF: 2\nGAIN: 1\n")
    contract = "contract: {source: contract.yaml, mirrors: {HALF: HALF, GAIN: GAIN}}"
    configured.append("golden-guard.yaml", contract)
    configured.ok("update", "--reason", "A contract is added.")
    findings = configured.result("test")["findings"]
    assert [finding["code"] for finding in findings] == ["mirror-differs"] * 2


def test_a_header_that_another_configuration_overwrote_is_written_again(project):
    write_firmware(project, lists="configure_file(a.h.in ${CMAKE_SOURCE_DIR}/a.h)")
    project.write("fw/a.h.in", "ours\n")
    project.write("fw/a.h", "")
    for _ in range(2):
        gain(project, {"cmake": "fw"})
        assert project.read("fw/a.h") == "ours\n"
        project.write("fw/a.h", "theirs\n")


@pytest.mark.thorough
def test_a_class_of_cxx_and_precompiled_headers(project):
    lists = "enable_language(CXX)\ntarget_sources(dsp PRIVATE a.cpp b.cpp)\n"
    firmware(project, f"{lists}target_precompile_headers(dsp PRIVATE a.h)")
    base = "struct Gain { Gain(); virtual float get() const; float v; };"
    project.write("fw/a.h", f"#define TWO 2\n#ifdef __cplusplus\n{base}\n#endif\n")
    project.write("fw/gain.c", "")
    project.write("fw/a.cpp", 'extern "C" float gain(void) { return (new Gain)->get(); }\n')
    project.write("fw/b.cpp", "Gain::Gain() : v(TWO) {}\nfloat Gain::get() const { return v; }\n")
    project.ok("test")


@pytest.mark.thorough
@ARM
@pytest.mark.parametrize("core", ["cortex-m3", "cortex-m4"])
def test_a_cross_toolchain_file_adds_its_processor(project, core):
    firmware(project, TWO, "{cmake: fw, options: [-DCMAKE_TOOLCHAIN_FILE=chip.cmake]}")
    project.write(
        "chip.cmake",
        f"""
        set(CMAKE_SYSTEM_NAME Generic)
        set(CMAKE_C_COMPILER arm-none-eabi-gcc)
        set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
        set(CMAKE_C_FLAGS_INIT "-mthumb -mcpu={core} --specs=nano.specs")
        """,
    )
    project.append("fw/gain.c", "#if __arm__ && (__ARM_FP || __ARM_ARCH != 7)\n#error\n#endif")
    result = project.result("test")
    assert (result["ok"], len(result["runs"])) == (True, 2), json.dumps(result["findings"])


@needs("ctest")
def test_ctest_runs_it_as_the_manual_says(project):
    manual = (ROOT / "docs/build.md").read_text(encoding="utf-8")
    firmware(project, TWO + re.search(r"```cmake\n(.*?)```", manual, re.DOTALL)[1])
    project.must("cmake", "-Sfw", "-Bout")
    assert "100% tests passed" in project.must("ctest", "--test-dir", "out")
    project.edit("fw/gain.c", "GAIN", "3")
    assert "0% tests passed, 1 tests failed" in project.spawn("ctest", "--test-dir", "out").out
