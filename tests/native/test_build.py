import pytest

from golden_guard.native.toolchain import identify
from golden_guard.support.findings import Exit
from tests.helpers.project import codes, kinds
from tests.helpers.tools import COMPILERS, needs
from tests.helpers.twins import write_twice


def test_includes_defines_flags_and_a_main_of_the_users_own(frozen):
    frozen.write("vendor/gain.h", "#define GAIN (BASE + EXTRA)\n")
    frozen.write("src dir/own.h", "#include <gain.h>\n")
    frozen.write(
        "src dir/main.c", '#include "own.h"\nfloat gain = GAIN;\nint main(void) { return 9; }'
    )
    frozen.edit("twin.c", "void twice", "extern float gain;\nvoid twice")
    frozen.edit("twin.c", "2 * x[i]", "gain * x[i]")
    options = "include: [vendor]\n  defines: {BASE: 1.5}\n  flags: [-DEXTRA=0.5]"
    frozen.configure("[twin.c]", f"[twin.c, src dir/main.c]\n  {options}")
    frozen.ok("test")


def test_a_contract_constant_may_stand_in_the_call_without_a_header(doubler):
    doubler.write("contract.yaml", "GAIN: 2.0\nN: 4\n")
    doubler.append("golden-guard.yaml", "contract: contract.yaml")
    doubler.configure("twice(x, y);", "twice(x, y); y[N - 1] = GAIN * x[N - 1]; // the end")
    doubler.freeze()
    doubler.ok("test")


@pytest.mark.parametrize("cc", COMPILERS)
def test_a_compile_error_shows_the_error_and_the_command(frozen, cc):
    warnings = "#warning noise\n" * 30
    write_twice(frozen, f"\n{warnings}y[0] = undeclared;")
    run = frozen.fails("compile-failed", "test", "--cc", cc)
    assert run.code == Exit.UNCHECKED
    assert "twin.c:38:8: error:" in run.out
    assert f"$ {cc} -iquote . -O2 " in run.out


@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize("call", ["twise(x, y);", "twice(x, (double *)y);", "twice(x, 4);"])
def test_a_call_that_does_not_fit_the_prototype_points_at_the_config(frozen, cc, call):
    frozen.configure("twice(x, y);", f"|\n    twice(x, y);\n    {call}")
    run = frozen.fails("compile-failed", "test", "--cc", cc)
    assert run.code == Exit.UNCHECKED
    assert "golden-guard.yaml:11:" in run.out


def test_a_source_that_is_left_out_does_not_link(frozen):
    frozen.configure("[twin.c]", "[]")
    run = frozen.fails("link-failed", "test")
    assert run.code == Exit.UNCHECKED
    assert "twice" in run.out


def test_a_missing_compiler_is_not_a_pass_and_hides_no_failure(frozen):
    run = frozen.fails("tool-missing", "test", "--cc", "cc", "--cc", "no-such-cc")
    assert run.code == Exit.UNCHECKED
    assert 'compiler "no-such-cc"' in run.out
    write_twice(frozen, "y[0] = 0;")
    assert frozen.run("test", "--cc", "cc", "--cc", "no-such-cc").code == Exit.WRONG


def test_a_command_that_succeeds_without_compiling_is_not_a_pass(frozen):
    assert kinds(frozen.result("test", "--cc", "true")) == ["could_not_check"]


@needs("clang")
def test_cc_from_the_environment_may_have_arguments(frozen):
    assert " on clang " in frozen.ok("test", env={"CC": "clang -O1"}).out


def test_one_scene_can_be_chosen_and_an_unknown_one_is_bad_usage(imu):
    assert imu.result("test", "--scene", "imu/ramp", "--scene", "impulse")["compared"] == 48
    unknown = imu.fails("scene-unknown", "test", "--scene", "imu/rmap")
    assert unknown.code == Exit.USAGE
    assert 'Did you mean "imu/ramp"?' in unknown.out


@pytest.mark.parametrize(
    ("banner", "name"),
    [
        ("cc (Debian 12.2.0-14) 12.2.0\nCopyright Free Software Foundation, Inc.", "gcc 12.2.0"),
        ("gcc (GCC) 14.2.1 20240910\nCopyright Free Software Foundation, Inc.", "gcc 14.2.1"),
        ("Ubuntu clang version 18.1.3 (1ubuntu1)\nTarget: x86_64", "clang 18.1.3"),
        ("Apple clang version 15.0.0 (clang-1500.3.9.4)", "Apple clang 15.0.0"),
        ("Some Other C 1.2\nmore", "Some Other C 1.2"),
    ],
)
def test_a_compiler_is_named_by_its_own_account(banner, name):
    assert identify(banner) == name


@pytest.mark.parametrize(
    ("text", "found"), [('"0123456789ab"', ["old-contract-included"]), ("0x1234abcdUL", [])]
)
def test_another_contracts_hash_is_stale_and_a_macro_of_the_users_own_is_not(doubler, text, found):
    doubler.write("contract.yaml", "GAIN: 2.0\n")
    doubler.append("golden-guard.yaml", "contract: contract.yaml")
    doubler.append("twin.h", f"#define CONTRACT_HASH {text}")
    doubler.freeze()
    assert codes(doubler.result("test")) == found
