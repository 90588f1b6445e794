"""C that crashes, hangs, exits or prints."""

import os
import signal

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.processes import PATIENCE, eventually, is_gone, running
from tests.helpers.project import PROGRAM
from tests.helpers.tools import COMPILERS, M0, M4F
from tests.helpers.twins import declare_stateful, set_c, write_twice

WRITE_PID = (
    'FILE *f = fopen("new", "w"); fprintf(f, "%d", getpid()); fclose(f); rename("new", "pid");'
)


@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize(
    ("statement", "code", "fact"),
    [
        ("raise(SIGSEGV);", "c-crashed", "SIGSEGV"),
        ('puts("last words"), abort();', "c-crashed", "SIGABRT"),
        ("exit(0);", "c-crashed", "status 0"),
        ("_Exit(0);", "c-crashed", "status 0"),
        ('for (;;) puts("last words");', "c-timed-out", " 1 s"),
    ],
)
def test_a_scene_that_takes_the_program_down_is_named_and_the_rest_run(
    frozen, statement, code, fact, cc
):
    write_twice(frozen, f"if (x[0] == 1) {statement}")
    frozen.configure("  call:", "  timeout: 1\n  call:")
    result = frozen.result("test", "--cc", cc)
    (finding,) = result["findings"]
    assert (result["exit"], finding["code"], finding["scene"]) == (Exit.WRONG, code, "small")
    assert fact in finding["message"]
    assert ("last words" in finding["detail"]) == ("last words" in statement)
    assert result["compared"] == 4


def test_the_time_limit_is_for_each_scene_and_not_for_all(doubler):
    for number in range(18):
        doubler.append("scenes.yaml", f"- {{name: s{number}, catches: it, inputs: {{x: 0}}}}")
    doubler.configure("[twin.h]", "[twin.h, <unistd.h>]\n  timeout: 1.5")
    doubler.configure("twice(x, y);", "twice(x, y); usleep(100000);")
    doubler.freeze()
    assert "20 scenes, 80 comparisons, 0 failures" in doubler.ok("test").out


def test_a_crash_after_the_last_scene_is_not_a_pass(frozen):
    write_twice(frozen, "atexit(abort);")
    result = frozen.result("test")
    (finding,) = result["findings"]
    assert (result["exit"], finding["code"], finding["scene"]) == (Exit.WRONG, "c-crashed", None)
    assert "SIGABRT" in finding["message"]


def test_a_program_that_ends_before_its_first_scene_is_not_a_pass(frozen):
    frozen.append("twin.c", "__attribute__((constructor)) static void early(void) { exit(0); }")
    run = frozen.fails("program-not-started", "test")
    assert run.code == Exit.UNCHECKED
    assert "status 0" in run.out


def test_a_call_that_returns_early_is_not_a_pass(frozen):
    frozen.configure("twice(x, y);", "twice(x, y); return;")
    frozen.fails("call-returned", "test")


@pytest.mark.sample("volatile float", "exit(0)", "for (;;)")
@pytest.mark.parametrize("cc", [M4F, M0])
@pytest.mark.parametrize(
    ("statement", "code", "fact"),
    [
        ("y[0] = *(volatile float *)0;", "c-crashed", "HardFault at 0x21"),
        ("__builtin_trap();", "c-crashed", "HardFault"),
        ("abort();", "c-crashed", "SIGABRT"),
        ("exit(0);", "c-crashed", "status 0"),
        ("for (;;) {}", "c-timed-out", " 1 s"),
    ],
)
def test_on_the_emulated_core_too_the_scene_is_named_and_the_rest_run(
    frozen, cc, statement, code, fact
):
    write_twice(frozen, f'if (x[0] == 1) {{ puts("last words"); {statement} }}')
    set_c(frozen, "timeout: 1")
    result = frozen.result("test", "--cc", cc)
    (finding,) = result["findings"]
    assert (result["exit"], finding["scene"], result["compared"]) == (Exit.WRONG, "small", 4)
    assert finding["code"] == code
    assert fact in finding["message"]
    assert "last words" in finding["detail"]


@pytest.mark.parametrize("parent", ["for (;;) {}", 'while (access("pid", 0)) {}'])
def test_no_child_of_the_c_outlives_its_scene(frozen, parent):
    write_twice(frozen, f"if (!fork()) {{ {WRITE_PID} for (;;) pause(); }} {parent}")
    declare_stateful(frozen, "flags: [-include, unistd.h]", "timeout: 1")
    code = frozen.run("test", "--scene", "small").code
    assert code == (Exit.WRONG if parent.startswith("for") else Exit.OK)
    assert eventually(lambda: is_gone(frozen.read("pid")))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_ends_an_endless_loop_and_leaves_no_files(frozen, tmp_path, number):
    write_twice(frozen, f"{WRITE_PID} for (;;) pause();")
    set_c(frozen, "flags: [-include, unistd.h]", "timeout: 1000")
    (scratch := tmp_path / "scratch").mkdir()
    with running([PROGRAM, "test"], env={**os.environ, "TMPDIR": str(scratch)}) as process:
        assert eventually((frozen / "pid").exists)
        process.send_signal(number)
        assert process.wait(PATIENCE) == 128 + number
    assert is_gone(frozen.read("pid"))
    assert not list(scratch.iterdir())


@pytest.mark.sample("gcc", "m4f")
@pytest.mark.parametrize("cc", [*COMPILERS, M4F])
def test_replaying_a_real_passing_run_forges_nothing_and_disturbs_nothing(frozen, cc):
    frozen.ok("export", "out")
    lines = frozen.must("make", "-s", "-C", "out", "run").splitlines()
    replay = "".join(f'puts("{line}");' for line in lines) + 'printf("gg scene 0000"); fflush(0);'
    write_twice(frozen, replay)
    assert frozen.ok("test", "--cc", cc).out.endswith("2 scenes, 8 comparisons, 0 failures\n")
    write_twice(frozen, f"{replay} exit(0);")
    assert frozen.result("test", "--cc", cc)["failed_scenes"] == ["small", "large"]


@pytest.mark.parametrize(
    "statement",
    [
        'freopen("/dev/null", "w", stdout);',
        "close(1); close(2);",
        "for (int i = 0; i < 300000; i++) putchar(i);",
    ],
)
def test_the_c_may_do_as_it_likes_with_its_standard_output(frozen, statement):
    write_twice(frozen, statement)
    set_c(frozen, "flags: [-include, unistd.h]")
    assert frozen.result("test")["findings"] == []
