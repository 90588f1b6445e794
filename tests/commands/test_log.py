"""`test --log`, on logs as serial monitors save them."""

import shutil
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from golden_guard.native.harness.protocol import RecordReader
from golden_guard.support.findings import Exit
from tests.helpers.project import Project, codes
from tests.helpers.twins import write_doubler, write_twice


def capture(project, *options):
    project.ok("export", "out", *options)
    return project.spawn("make", "-s", "-C", "out", "run").out


def judged(project, log, *options):
    (project / "serial.log").write_bytes(log.encode() if isinstance(log, str) else log)
    return project.result("test", "--log", "serial.log", *options)


@pytest.fixture(scope="module")
def passing_log(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("log"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.folder)
        write_doubler(project)
        project.freeze()
        return capture(project)


@pytest.fixture
def log(doubler, passing_log):
    doubler.freeze()
    return passing_log


def test_a_log_is_judged_with_no_compiler_and_names_the_one_that_built_it(
    doubler, log, monkeypatch
):
    built_by = doubler.result("test")["runs"][0]["compiler"]
    monkeypatch.setenv("CC", "no-such-cc")
    result = judged(doubler, log)
    assert (result["ok"], result["name"], result["compared"]) == (True, "log", 8)
    assert result["runs"][0]["compiler"] == built_by


def test_what_monitors_and_boards_add_changes_nothing(doubler, log):
    lines = log.splitlines()
    for saved in (
        log.replace("\n", "\r\n"),
        log.replace("\n", "\r"),
        log.encode("utf-16"),
        b"\xff\xfe\0boot\x80" + log.encode(),
        "".join(f"12:00:01.5 -> \x1b[32m{line}\x1b[0m\nI (9) wifi: up\n" for line in lines),
        log.replace("gg refused", "gg done 00000000 *00000000\ngg refused"),
        "\n".join(lines[6:]) + "\n" + log,
        log + log,
    ):
        assert judged(doubler, saved) == judged(doubler, log)


def test_no_line_can_be_lost_damaged_or_doubled_and_leave_a_pass(doubler, log):
    lines = [line + "\n" for line in log.splitlines() if line.startswith("gg ")]
    assert judged(doubler, "".join(lines))["ok"]
    for n, line in enumerate(lines):
        damaged = line[:-12] + ("1" if line[-12] == "0" else "0") + line[-11:]
        replacements = ["", damaged]
        if n > 3:
            replacements.append(line + line)
        for instead in replacements:
            result = judged(doubler, "".join([*lines[:n], instead, *lines[n + 1 :]]))
            assert result["exit"] == Exit.UNCHECKED, (line, instead)
        assert not judged(doubler, "".join(lines[:n]))["ok"]
    assert not judged(doubler, "".join(lines[:-5] + lines[-1:]))["ok"]  # a whole scene


def test_a_stray_write_does_not_pass_by_losing_its_line(doubler):
    write_twice(doubler, "y[4] = 0;")
    doubler.freeze()
    lines = capture(doubler).splitlines(keepends=True)
    result = judged(doubler, "".join(line for line in lines if "gg after" not in line))
    assert result["exit"] == Exit.UNCHECKED


def test_a_board_that_resets_in_a_scene_fails_it_though_the_next_boot_passes(doubler, log):
    result = judged(doubler, log[: log.index("gg refused")] + log)
    assert (result["exit"], result["failed_scenes"]) == (Exit.WRONG, ["small"])
    assert codes(result)[0] == "c-fell-silent"


def test_a_log_of_some_scenes_passes_only_for_those(doubler):
    doubler.freeze()
    part = capture(doubler, "--scene", "large")
    assert judged(doubler, part, "--scene", "large")["compared"] == 4
    result = judged(doubler, part)
    assert result["exit"] == Exit.UNCHECKED
    assert codes(result) == ["no-result"]
    message = result["findings"][0]["message"]
    assert ("small" in message, "large" in message) == (True, False)
    assert judged(doubler, part + capture(doubler, "--scene", "small"))["ok"]


def test_a_log_of_older_vectors_is_stale(doubler, log):
    doubler.edit("scenes.yaml", "400]", "401]")
    doubler.ok("update", "--reason", "another input")
    assert codes(judged(doubler, log)) == ["log-stale"]


def test_a_log_from_a_newer_harness_is_refused(doubler, log):
    begin = log.partition(" *")[0].replace("00000001", "00000002")
    result = judged(doubler, f"{begin} *{zlib.crc32(begin.encode()):08x}\n")
    assert (result["exit"], codes(result)) == (Exit.UNCHECKED, ["log-too-new"])


def test_each_twin_that_is_asked_about_needs_a_run_in_the_log(project):
    for folder in "ab":
        write_doubler(project, folder)
    project.edit("b/scenes.yaml", "400]", "401]")
    project.freeze()
    first = capture(project, "a")
    result = judged(project, first)
    assert (result["exit"], codes(result)) == (Exit.UNCHECKED, ["log-lacks-twin"])
    assert judged(project, first, "a")["ok"]
    shutil.rmtree(project / "out")
    both = first + capture(project, "b")
    assert judged(project, both)["compared"] == 16
    assert judged(project, both, "b")["ok"]


@pytest.mark.parametrize("options", [["--log", "absent"], ["--log", "twin.c", "--cc", "cc"]])
def test_bad_usage(doubler, options):
    assert doubler.run("test", *options).code == Exit.USAGE


def test_a_stream_reads_the_same_however_it_is_cut_and_whatever_comes_between(log):
    lines = log.encode().splitlines(keepends=True)
    whole = RecordReader(0)
    whole.feed(log.encode())
    assert len(whole.transcripts[0].scenes) == 8

    @given(st.integers(1, 200), st.binary(max_size=150) | st.sampled_from([b"gg ", b"gg end 0"]))
    def same(size, noise):
        data, reader = noise.join(lines), RecordReader(0)
        for start in range(0, len(data), size):
            reader.feed(data[start : start + size])
        assert reader.transcripts == whole.transcripts

    same()


def test_runs_that_differ_show_the_wrong_values_and_blame_no_state(doubler, log):
    write_twice(doubler, "y[1] += 1;")
    bad = capture(doubler)
    for joined in (log + bad, bad + log):
        finding = judged(doubler, joined)["findings"][0]
        assert (finding["code"], finding["values"][0]["index"]) == ("values-differ", [1])
        assert "Another run in this log passes" in finding["hint"]


def test_a_capture_that_stops_early_is_called_that(doubler, log):
    (finding,) = judged(doubler, log[: log.rindex("gg done")])["findings"]
    assert (finding["code"], "capture stops too early" in finding["hint"]) == (
        "c-fell-silent",
        True,
    )
    assert codes(judged(doubler, log + log[: log.index("gg probes")])) == ["records-incomplete"]
