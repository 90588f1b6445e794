"""Nothing is compiled twice, and no stale program is run."""

import os
import shutil
import time
from pathlib import Path

import pytest

from golden_guard.native.build import cache
from golden_guard.support.findings import Exit
from tests.helpers.tools import ARM, COMPILERS, write_program
from tests.helpers.twins import set_c, write_twice


class Spy:
    """A real compiler that notes what it builds."""

    def __init__(self, project, cc="cc", also=""):
        self._project, self._notes = project, project.folder.parent / "notes"
        script = f'echo "$@" >> {self._notes}\n{cc} "$@" || exit\n{also}'
        self.path = write_program(project.folder.parent / "spy", script)

    def test(self):
        """The exit code, and each source that was compiled or "link"."""
        self._notes.write_text("")
        code = self._project.run("test", "--cc", self.path).code
        steps = [line.split() for line in self._notes.read_text().splitlines() if " -o " in line]
        return code, {Path(s[s.index("-c") - 1]).name if "-c" in s else "link" for s in steps}


@pytest.fixture
def entries(tmp_path, monkeypatch):
    """An empty cache of the test's own, and a function that lists it."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return lambda: sorted((tmp_path / "cache/golden-guard/builds").iterdir())


@pytest.fixture
def offset(frozen):
    """The doubler is right while OFF, from <off.h>, is 0."""
    frozen.write("late dir/off.h", "#define OFF 0\n")
    write_twice(frozen, "\n#include <off.h>\ny[0] += OFF;")
    set_c(frozen, "include: [early, late dir]")
    frozen.ok("test")
    return frozen


@pytest.mark.sample("gcc")
@pytest.mark.parametrize("cc", COMPILERS)
def test_only_what_changed_is_compiled_and_the_project_stays_clean(frozen, cc):
    spy, before = Spy(frozen, cc), frozen.snapshot()
    assert {"twin.c", "gg_scenes.c", "link"} < spy.test()[1]
    assert frozen.snapshot() == before
    assert spy.test() == (Exit.OK, set())
    (frozen / "twin.c").touch()
    frozen.write("notes.txt", "unrelated")
    assert spy.test() == (Exit.OK, set())
    write_twice(frozen, "y[0] = 0;")
    assert spy.test() == (Exit.WRONG, {"twin.c", "link"})
    write_twice(frozen, "")
    assert spy.test() == (Exit.OK, set())


def test_new_vectors_compile_only_the_part_of_the_harness_that_holds_them(frozen):
    spy = Spy(frozen)
    spy.test()
    frozen.append("scenes.yaml", "- {name: more, catches: it, inputs: {x: 3}}")
    frozen.ok("update")
    assert spy.test() == (Exit.OK, {"gg_scenes.c", "link"})


@pytest.mark.parametrize("flags", ["-O1", "-Iown"])
def test_twins_share_the_harness_unless_a_flag_names_their_own_files(frozen, entries, flags):
    frozen.write("own/notes.txt", "")
    set_c(frozen, f"flags: [{flags}]")
    frozen.ok("test", "--cc", "gcc")
    first = len(entries())
    shutil.copytree(frozen.folder, frozen.folder.parent / "other", ignore=lambda *_: [".git"])
    frozen.ok("test", "../other", "--cc", "gcc")
    assert len(entries()) == 2 * first - (2 if flags == "-O1" else 0)


def test_twins_share_nothing_that_a_script_compiles(frozen):
    script = write_program(frozen.folder.parent / "wrapper", 'gcc $(cat abi.txt) "$@"')
    frozen.write("abi.txt", "")
    shutil.copytree(frozen.folder, frozen.folder.parent / "other", ignore=lambda *_: [".git"])
    frozen.write("../other/abi.txt", "-fpack-struct")
    frozen.ok("test", "--cc", script)
    frozen.ok("test", "../other", "--cc", script)


@pytest.mark.sample("m4f")
@ARM
@pytest.mark.parametrize("name", ["cortex-m4f", "gcc+sanitize", "clang+fma"])
def test_the_built_in_toolchains_are_cached_too(frozen, entries, name):
    frozen.ok("test", "--cc", name)
    first = [(path, path.stat().st_ino) for path in entries()]
    frozen.ok("test", "--cc", name)
    assert [(path, path.stat().st_ino) for path in entries()] == first
    # Four sources, the adapter's assembly and the link, and a board's start-up.
    assert len(first) == (7 if name == "cortex-m4f" else 6)


def test_an_edited_header_is_seen_though_its_size_and_date_stay(offset):
    header = offset / "late dir/off.h"
    was = header.stat()
    header.write_text("#define OFF 1\n")
    os.utime(header, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert offset.run("test").code == Exit.WRONG


def test_a_new_header_that_hides_the_old_one_is_seen(offset):
    offset.write("early/off.h", "#define OFF 1\n")
    assert offset.run("test").code == Exit.WRONG


def test_a_deleted_header_is_seen(offset):
    (offset / "late dir/off.h").unlink()
    assert offset.run("test").code == Exit.UNCHECKED


@pytest.mark.parametrize("how", ["a new file", "CPATH"])
def test_a_header_that_was_only_asked_about_is_seen(frozen, how):
    write_twice(frozen, '\n#if __has_include("local/tuning.h")\ny[0] = 0;\n#endif')
    frozen.ok("test")
    frozen.write("other/local/tuning.h" if how == "CPATH" else "local/tuning.h", "")
    assert frozen.run("test", env={"CPATH": "other"} if how == "CPATH" else {}).code == Exit.WRONG


def test_a_header_that_a_macro_asked_about_is_seen(frozen):
    write_twice(frozen, '\n#define LOCAL "local.h"\n#if __has_include(LOCAL)\ny[0] = 0;\n#endif')
    frozen.ok("test")
    frozen.write("local.h", "")
    assert frozen.run("test").code == Exit.WRONG


@pytest.mark.parametrize(("cc", "flags"), [("cc", "-MMD, -MP, "), ("cc -MMD", "")])
def test_a_system_header_is_seen_whatever_the_users_dependency_flags(frozen, cc, flags):
    write_twice(frozen, "\n#include <off.h>\ny[0] += OFF;")
    set_c(frozen, f"flags: [{flags}-isystem, sdk]")
    for value, code in ((0, Exit.OK), (1, Exit.WRONG)):
        frozen.write("sdk/off.h", f"#define OFF {value}\n")
        assert frozen.run("test", "--cc", cc).code == code


def test_a_changed_flag_and_a_changed_file_of_flags_are_seen(frozen):
    write_twice(frozen, "y[0] += OFF;")
    set_c(frozen, "flags: [-DOFF=0]")
    frozen.ok("test")
    frozen.configure("-DOFF=0", "-DOFF=1")
    assert frozen.run("test").code == Exit.WRONG
    frozen.configure("-DOFF=1", '"@outer"')
    frozen.write("outer", "@inner")
    for value, code in ((0, Exit.OK), (1, Exit.WRONG)):
        frozen.write("inner", f"-DOFF={value}")
        assert frozen.run("test").code == code


def test_another_compiler_at_the_same_path_is_seen(frozen):
    write_twice(frozen, "y[0] += OFF;")
    assert Spy(frozen, "cc -DOFF=0").test()[0] == Exit.OK
    assert Spy(frozen, "cc -DOFF=1").test()[0] == Exit.WRONG


@pytest.mark.parametrize("folder", ["late", "early"])
def test_a_rebuilt_library_is_seen_and_one_that_hides_it(frozen, folder):
    def archive(where):
        (frozen / where).mkdir(exist_ok=True)
        frozen.must("sh", "-c", f"cc -c twin.c && ar rcs {where}/libtwin.a twin.o")

    archive("late")
    frozen.configure("[twin.c]", "[]")
    set_c(frozen, "flags: [-Learly, -Llate]", "libs: [twin]")
    frozen.ok("test")
    write_twice(frozen, "y[0] = 0;")
    archive(folder)
    assert frozen.run("test").code == Exit.WRONG


def test_a_file_that_the_assembler_reads_is_seen(frozen):
    frozen.append("twin.c", r'__asm__(".data\nweights: .incbin \"weights.bin\"\n.text");')
    frozen.edit("twin.c", "2 * x[i];", "weights * x[i];")
    frozen.edit("twin.c", "void twice", "extern char weights;\nvoid twice")
    for data, code in (("\2", Exit.OK), ("\3", Exit.WRONG)):
        frozen.write("weights.bin", data)
        assert frozen.run("test").code == code


def test_a_file_that_a_linker_script_includes_is_seen(frozen):
    frozen.edit("twin.c", "void twice", "float two = 2, three = 3; extern float gain;\nvoid twice")
    frozen.edit("twin.c", "2 * x[i];", "gain * x[i];")
    frozen.write("outer.ld", "INCLUDE inner.ld")
    set_c(frozen, "flags: [outer.ld]")
    for name, code in (("two", Exit.OK), ("three", Exit.WRONG)):
        frozen.write("inner.ld", f"EXTERN({name}) gain = {name};")
        assert frozen.run("test").code == code


def test_a_header_saved_during_the_build_is_not_taken_for_the_one_compiled(offset):
    edit = 'case "$*" in *twin.c*) echo "#define OFF 1" > "late dir/off.h";; esac'
    spy = Spy(offset, also=edit)
    assert [spy.test()[0], spy.test()[0]] == [Exit.OK, Exit.WRONG]


def test_new_vectors_are_seen(frozen):
    frozen.ok("test")
    frozen.edit("twin.py", "2 * x", "3 * x")
    frozen.ok("update", "--reason", "another factor")
    assert frozen.run("test").code == Exit.WRONG


@pytest.mark.sample("0", "2")
@pytest.mark.parametrize("damage", [lambda d: d[:-9], lambda d: d[:9], lambda d: b"[]\n" + d])
def test_a_damaged_entry_is_built_again(frozen, entries, damage):
    spy = Spy(frozen)
    first = spy.test()
    for path in entries():
        path.write_bytes(damage(path.read_bytes()))
    assert spy.test() == first


def test_a_cache_that_cannot_be_written_stops_nothing(frozen, entries, tmp_path):
    (tmp_path / "cache").write_text("a file")
    frozen.ok("test")


@pytest.mark.parametrize(("over", "kept"), [(0, 3), (1, 2)])
def test_past_its_size_the_cache_drops_what_was_used_longest_ago(entries, over, kept):
    cache.location().mkdir(parents=True)
    for age, size in enumerate((cache.MAX_BYTES - 2 + over, 1, 1)):
        with open(cache.location() / str(age), "wb") as file:
            file.truncate(size)
        os.utime(file.name, (0, 1000 - age))
    cache.trim()
    assert [path.name for path in entries()] == ["0", "1", "2"][:kept]


@pytest.mark.parametrize(("share", "kept"), [(0.1, 1), (1.1, 0), (-2, 0)])
def test_the_cache_is_not_trimmed_again_at_once(entries, share, kept):
    cache.location().mkdir(parents=True)
    cache.trim()
    then = time.time() - share * cache.SECONDS_BETWEEN_TRIMS
    os.utime(cache.location().with_name("trimmed"), (then, then))
    with open(cache.location() / "large", "wb") as file:
        file.truncate(cache.MAX_BYTES + 1)
    cache.trim()
    assert len(entries()) == kept
