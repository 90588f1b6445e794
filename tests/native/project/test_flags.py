"""Reading a command of the build, and a source's text. Nothing here compiles."""

import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from golden_guard.config import real_build
from golden_guard.config.real_build import Machine
from golden_guard.native.project import flags, machine
from golden_guard.native.project.database import Entry
from golden_guard.native.project.source_text import SourceText, spelling

ROOT = Path("/nowhere")


def parsed(line, directory=ROOT / "out", root=ROOT):
    return flags.parse(shlex.split(line), directory, root)


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("cc -DA=1 -D B -UA -U C", "-D A=1 -D B -U A -U C"),
        ("/usr/bin/ccache cc -DA", "-D A"),
        ("env CCACHE_DIR=/x sccache cc -DA", "-D A"),
        ("cc -I../inc -I gen", "-I /nowhere/inc -I /nowhere/out/gen"),
        (
            "cc -isystem../a -iquote /b -idirafter /c",
            "-isystem /nowhere/a -iquote /b -idirafter /c",
        ),
        ("cc -include a.h -imacrosb.h --include=c.h", "-include a.h -imacros b.h -include c.h"),
        ("cc -Wp,-DA,-UB -Xpreprocessor -DC", "-D A -U B -D C"),
        ("cc -Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang a.h", "-include a.h"),
        ("cc -std=gnu11 --std=c99 -x c++", "-std=gnu11 -std=c99 -x c++"),
        ("cc -Wall -Werror -g3 -fPIC -flto -MD -MF a.d -MT a.o -o a.o -c a.c", ""),
        ("cc --specs=nano.specs --sysroot /s -nostdinc --param a=1 -mthumb", ""),
        ("cc -funheard-of", "-funheard-of"),
    ],
)
def test_a_command_gives_what_decides_the_meaning_of_the_code(line, kept):
    assert parsed(line).flags == (*kept.split(), "-O0")


@pytest.mark.parametrize(
    "flag",
    """-ffast-math -ffp-contract=off -fsingle-precision-constant -funsigned-char -fshort-enums
    -fwrapv -fno-strict-aliasing -ffinite-math-only -fexcess-precision=fast -fpack-struct
    -fno-builtin -Ofast -Os""".split(),  # noqa: SIM905
)
def test_a_flag_that_changes_numbers_is_kept(flag):
    assert parsed(f"cc -O1 {flag}").flags == ("-O1", flag)


@given(st.lists(st.text(st.characters(exclude_characters="\0", codec="utf-8")), max_size=3))
def test_command_and_arguments_say_the_same(bodies):
    words = ["cc", *(f"-DA={body}" for body in bodies), "-c", "a.c"]
    records = {"arguments": words}, {"command": shlex.join(words)}
    first, second = (Entry(ROOT / "a.c", ROOT, ROOT, record).command for record in records)
    assert first == second
    assert real_build.values(first.flags, "-D") == [f"A={body}" for body in bodies]


def test_response_files_are_read_from_the_directory_of_the_command(tmp_path):
    (tmp_path / "a.rsp").write_text('-DA="x y"\n@b.rsp')
    (tmp_path / "b.rsp").write_text("-O2")
    assert parsed("cc @a.rsp", tmp_path).flags == ("-D", "A=x y", "-O2")
    (tmp_path / "b.rsp").write_text("@a.rsp")
    with pytest.raises(ValueError, match="includes itself"):
        parsed("cc @a.rsp", tmp_path)


def test_the_cross_compilers_c_library_is_left_out(tmp_path):
    assert str(tmp_path) in parsed(f"cc -isystem {tmp_path}").flags
    (tmp_path / "stdio.h").touch()
    assert str(tmp_path) not in parsed(f"cc -isystem {tmp_path}").flags


def test_a_path_through_a_link_is_called_as_in_the_project(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    assert flags.located("a.c", tmp_path / "real", tmp_path / "link") == tmp_path / "link/a.c"
    assert flags.located("a.c", tmp_path / "link", tmp_path / "real") == tmp_path / "real/a.c"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("gcc -march=native -m32", Machine(flags=("-m32",))),
        ("arm-none-eabi-gcc -mcpu=cortex-m0plus", Machine("cortex-m0plus", "cortex-m0")),
        ("cc -mcpu=cortex-m3", Machine("cortex-m3", "cortex-m0", ("-mcpu=cortex-m3",))),
        ("cc -mcpu=cortex-m4", Machine("cortex-m4", "cortex-m4f", ("-mfloat-abi=soft",))),
        (
            "clang -target thumbv7em -mcpu=cortex-m7 -mfpu=fpv5-d16",
            Machine("cortex-m7", "cortex-m4f"),
        ),
        ("avr-gcc -mmcu=atmega328p", Machine("atmega328p", "avr")),
        ("xtensa-esp32-elf-gcc -mlongcalls", Machine("xtensa")),
    ],
)
def test_the_flags_for_a_processor_pick_its_toolchain(line, expected):
    assert machine.of(parsed(line)) == expected


@pytest.mark.parametrize(("compiler", "is_kept"), [("cc", True), ("riscv32-elf-gcc", False)])
def test_only_a_build_for_this_computer_keeps_a_files_processor_flags(compiler, is_kept):
    command = Entry(ROOT / "a.c", ROOT, ROOT, {"command": f"{compiler} -mfma"}).command
    assert ("-mfma" in command.flags) == is_kept


@pytest.mark.parametrize(
    ("text", "may"),
    [
        ("float\ngain(void)\n{ return 1; }", True),
        ("namespace a {\n  float B::gain(int (*f)(int)) const { return 1; }\n}", True),
        ("  const float gain[2] = {1, 2};", True),
        ("DEFINE_FILTER(gain, 3)", True),
        ("#define MAKE(n) int gain##n;", True),
        ("#define MAKE(n) int loss##n;", False),
        ("float gain(void);", False),
        ("static float gain(void) { return 1; }", False),
        ("extern float gain;", False),
        ("void f(void) {\n  if (gain(1)) { x = gain(2); }\n  return gain;\n}", False),
        ("/*\ngain */ float my_gain(void) { return 1; }", False),
    ],
)
def test_only_a_file_that_may_define_a_symbol_is_worth_compiling(tmp_path, text, may):
    (tmp_path / "a.c").write_text(text)
    (tmp_path / "all.c").write_text('#include "a.c"\n#include "all.c"\n')
    assert SourceText(tmp_path / "all.c").may_define("gain") == may


@pytest.mark.parametrize(
    "symbol", ["gain", "_Z4gain3Foo", "_ZNK3dsp4gainEv", "_ZN4gainC1Ei", "_ZTV4gain"]
)
def test_a_mangled_name_is_looked_for_as_it_is_spelled(symbol):
    assert spelling(symbol) == "gain"
