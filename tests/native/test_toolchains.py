import os
import shutil

import pytest

from golden_guard.native.presets import IS_X86, PRESETS
from golden_guard.support.findings import Exit
from tests.helpers import docs
from tests.helpers.project import ROOT, codes
from tests.helpers.tools import ARM, AVR, M0, M4F, needs, write_program
from tests.helpers.twins import declare_stateful, set_c, write_copier, write_twice

x86 = pytest.mark.skipif(not IS_X86, reason="other processors always fuse")


@ARM
@AVR
@needs("gcc", "clang")
def test_the_example_passes_on_every_built_in_toolchain_each_named_by_its_compiler(imu):
    result = imu.result("test", *(f"--cc={name}" for name in PRESETS))
    assert (result["findings"], result["compared"]) == ([], 240 * 7)
    assert [run["toolchain"] for run in result["runs"]] == list(PRESETS)
    for run in result["runs"]:
        program = PRESETS[run["toolchain"]].cc.split()[0]
        asked = "-dumpversion" if program in ("clang", "avr-gcc") else "-dumpfullversion"
        assert run["compiler"].split()[-1] == imu.must(program, asked).strip()


@pytest.mark.sample("gcc-False", "gcc+fma", "m4f")
@x86
@pytest.mark.parametrize(
    ("cc", "fuses"),
    [
        pytest.param(cc, fuses, marks=ARM if "cortex" in cc else needs(cc.split("+")[0]))
        for fuses, names in [(False, "gcc clang cortex-m0"), (True, "gcc+fma clang+fma cortex-m4f")]
        for cc in names.split()
    ],
)
def test_fusing_shows_where_it_happens_and_the_users_flag_ends_it(project, cc, fuses):
    scene = 'def scene_one():\n "it"\n return 1 + 2**-12'
    call = "volatile float square = in_float32 * in_float32, x = in_float32; float y = x;"
    call += " out_float32 = y * y - square != 0 ? 0 : y;"
    write_copier(project, ["float32"], [], scene, call=call)
    assert codes(project.result("test", "--cc", cc)) == (["values-differ"] if fuses else [])
    project.configure("c: {", "c: {flags: [-ffp-contract=off], ")
    project.ok("test", "--cc", cc)


@x86
@needs("gcc")
@pytest.mark.parametrize(("processor", "code"), [("nehalem", Exit.UNCHECKED), ("haswell", Exit.OK)])
def test_fma_on_a_processor_without_it_is_not_a_pass(frozen, tmp_path, processor, code):
    script = f'[ "$1" = -march=native ] && shift && set -- -march={processor} "$@"'
    write_program(tmp_path / "bin/gcc", f'{script}\nexec {shutil.which("gcc")} "$@"')
    run = frozen.run(
        "test", "--cc", "gcc+fma", env={"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    )
    assert (run.code, run.codes) == (code, ["fma-unavailable"] if code else [])


@ARM
@pytest.mark.parametrize(
    ("installed", "missing"),
    [
        ("qemu-system-arm", 'compiler "arm-none-eabi-gcc"'),
        ("arm-none-eabi-gcc", 'emulator "qemu-system-arm"'),
    ],
)
def test_a_missing_cross_compiler_or_emulator_is_not_a_pass(frozen, tmp_path, installed, missing):
    for name in (installed, "git"):
        write_program(tmp_path / "bin" / name, f'exec {shutil.which(name)} "$@"')
    run = frozen.fails(
        "tool-missing", "test", "--cc", "cortex-m4f", env={"PATH": str(tmp_path / "bin")}
    )
    assert run.code == Exit.UNCHECKED
    assert f"{missing} of toolchain cortex-m4f" in run.out
    assert "apt install" in run.out


@ARM
def test_the_emulator_gets_no_network_device(frozen, tmp_path):
    script = f'echo "$@" > {tmp_path}/said; exec {shutil.which("qemu-system-arm")} "$@"'
    write_program(tmp_path / "bin/qemu-system-arm", script)
    frozen.ok("test", "--cc", "cortex-m0", env={"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
    assert " -nic none " in (tmp_path / "said").read_text()


@pytest.mark.parametrize("cc", [M4F, M0])
def test_an_unaligned_read_faults_on_the_m0_alone(frozen, cc):
    write_twice(frozen, "char *volatile p = (char *)x + 1; volatile int v = *(int *)p;")
    expected = ["c-crashed", "c-crashed"] if cc == "cortex-m0" else []
    assert codes(frozen.result("test", "--cc", cc)) == expected


@ARM
@pytest.mark.parametrize(("megabytes", "code"), [(10.8, Exit.OK), (11, Exit.UNCHECKED)])
def test_the_emulated_board_holds_11_megabytes(frozen, megabytes, code):
    size = int(megabytes * 2**20)
    write_twice(frozen, f"static volatile char big[{size}]; big[{size - 1}] = 1; free(malloc(99));")
    run = frozen.run("test", "--cc", "cortex-m4f")
    assert (run.code, run.codes) == (code, ["link-failed"] if code else [])
    assert ("11 MB" in run.out) == bool(code)


def test_a_misspelt_toolchain_gets_a_suggestion(frozen):
    run = frozen.fails("tool-missing", "test", "--cc", "cortex-m4")
    assert (run.code, 'Did you mean "cortex-m4f"?' in run.out) == (Exit.UNCHECKED, True)


def test_the_configs_toolchains_are_the_default_and_their_flags_come_last(frozen):
    write_twice(frozen, "y[0] += OFF;")
    set_c(frozen, "defines: {OFF: 0}")
    frozen.append(
        "golden-guard.yaml", "toolchains:\n  a: {cc: cc}\n  b+1: {cc: cc, flags: [-DOFF=1]}"
    )
    for command in ("test", "run"):
        result = frozen.result(command)
        assert result["name"] == "a+b+1"
        assert {finding["toolchain"] for finding in result["findings"]} == {"b+1"}
    assert " (b+1)\n" in frozen.run("test").out
    assert frozen.result("test", "--cc", "a")["ok"]


@ARM
def test_a_toolchain_may_start_from_a_built_in_one(frozen):
    write_twice(frozen, "\n#if !defined __OPTIMIZE_SIZE__ || !defined __arm__\n#error\n#endif")
    frozen.append("golden-guard.yaml", "toolchains: {small: {cc: cortex-m0, flags: [-Os]}}")
    assert "(small)" in frozen.ok("test").out


def test_toolchains_run_in_parallel(frozen):
    """Each waits for the other, so one after the other they would never start."""
    script = 'touch $1; while [ ! -e $2 ]; do sleep 0.05; done; exec "$3"'
    write_program(frozen / "meet", script)
    both = 'a: {cc: cc, run: "./meet a b {exe}"}, b: {cc: cc, run: "./meet b a {exe}"}'
    frozen.append("golden-guard.yaml", f"toolchains: {{{both}}}")
    assert frozen.result("test")["compared"] == 16


@ARM
def test_a_board_of_the_users_own_with_its_start_up_among_the_flags(frozen):
    frozen.write("board/start.c", docs.blocks("docs/toolchains.md", "c")[0])
    frozen.append("golden-guard.yaml", docs.blocks("docs/toolchains.md", "yaml")[0])
    assert frozen.result("test")["compared"] == 3 * 8
    write_twice(frozen, "if (x[0] == 100) y[1] = 0;")
    assert frozen.result("test", "--cc", "m3")["failed_scenes"] == ["large"]


@pytest.mark.parametrize(
    ("script", "code", "found", "fact"),
    [
        ('"$1"; sleep 1000', Exit.OK, None, "0 failures"),
        ('sleep 2; "$1"', Exit.OK, None, "0 failures"),
        ("sleep 1000", Exit.UNCHECKED, "program-not-started", "hung"),
        ('while :; do "$1" | head -5; done', Exit.WRONG, "c-fell-silent", "middle of the scene"),
        ("true", Exit.UNCHECKED, "program-not-started", "status 0"),
        ('"$1"; sleep 0.2; exit 7', Exit.WRONG, "c-crashed", "status 7 outside"),
        ('"$1" | grep -v "gg output"', Exit.UNCHECKED, "records-damaged", ""),
    ],
)
def test_a_runner_is_judged_by_what_it_passes_on(frozen, script, code, found, fact):
    write_program(frozen / "runner", script)
    declare_stateful(frozen, "timeout: 1")
    frozen.append("golden-guard.yaml", 'toolchains: {it: {cc: cc, run: "./runner {exe}"}}')
    run = frozen.run("test", "--scene", "small")
    assert (run.code, fact in run.out) == (code, True), run.out
    assert found in run.codes if found else run.codes == [], run.out


@ARM
def test_a_cross_compiler_without_a_runner_is_not_a_pass(frozen):
    run = frozen.fails(
        "program-not-started", "test", "--cc", "arm-none-eabi-gcc --specs=nosys.specs"
    )
    assert (run.code, "needs a toolchain with a `run`" in run.out) == (Exit.UNCHECKED, True)


@pytest.mark.parametrize(
    ("entry", "code", "fact"),
    [
        ("it: {cc: cc, run: qemu}", "value-invalid", "qemu {exe}"),
        ('it: {cc: "cc \'"}', "value-invalid", "left open"),
        ("a b: {cc: cc}", "value-invalid", "letters, digits"),
        ("it: {flags: []}", "key-missing", "cc"),
    ],
)
def test_a_mistyped_toolchain_is_bad_usage(frozen, entry, code, fact):
    frozen.append("golden-guard.yaml", f"toolchains:\n  {entry}")
    run = frozen.fails(code, "test")
    assert (run.code, fact in run.out) == (Exit.USAGE, True), run.out


@ARM
def test_the_vectors_of_format_1_are_green_on_the_emulated_core(project):
    shutil.copytree(ROOT / "tests/formats/1", project.folder, dirs_exist_ok=True)
    project.ok("test", "--cc", "cortex-m4f")


def test_an_own_toolchain_leaves_out_main_and_may_bring_the_hook(frozen):
    frozen.append("twin.c", "void HAL_Init(void);\nint main(void) { HAL_Init(); }")
    hook = "void gg_write(const char *text) { fputs(text, stderr); }"
    frozen.write("uart.c", f'#include <stdio.h>\n#include "golden_guard.h"\n{hook}')
    write_program(frozen / "monitor", '"$1" 2>&1 > /dev/null')
    entry = '{cc: cc, flags: [uart.c], run: "./monitor {exe}"}'
    frozen.append("golden-guard.yaml", f"toolchains: {{it: {entry}}}")
    assert frozen.result("test")["compared"] == 8


@ARM
@pytest.mark.parametrize(("megabytes", "found"), [(2.9, []), (3.1, ["c-crashed"] * 2)])
def test_the_emulated_stack_ends_at_3_megabytes(frozen, megabytes, found):
    write_twice(frozen, f"volatile char deep[{int(megabytes * 2**20)}]; deep[0] = 1;")
    result = frozen.result("test", "--cc", "cortex-m4f")
    assert codes(result) == found
    assert all("HardFault" in finding["message"] for finding in result["findings"])
