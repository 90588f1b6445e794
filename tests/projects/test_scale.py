"""Large vectors: how they are kept, their limits, and what is said on the way."""

import io
import time

import numpy as np
import pytest
from click.testing import CliRunner

from golden_guard.cli import progress_line
from golden_guard.cli.main import cli
from golden_guard.git.large_files import advice
from golden_guard.scenes import limits
from golden_guard.support import files, invocation, progress
from golden_guard.support.findings import Exit
from golden_guard.vectors.spelling import MAX_PLAIN_OUTPUT, read_array, spell_array

HOOK = """
repos:
  - repo: local
    hooks:
      - id: check-added-large-files
        name: large files
        entry: check-added-large-files
        language: system
        args: [--maxkb=1]
"""


@pytest.mark.parametrize(("size", "kind"), [(8192, list), (8193, dict)])
def test_a_long_output_is_packed_and_comes_back_to_the_bit(size, kind):
    values = np.resize(np.array([0.1, -0.0, np.nan, -np.inf], "float32"), size)
    spelt = spell_array(values, MAX_PLAIN_OUTPUT)
    assert isinstance(spelt, kind)
    assert read_array(spelt, "float32", (size,)).tobytes() == values.tobytes()


@pytest.mark.parametrize(
    ("module", "limit", "needed", "fault"),
    [
        (limits, "MAX_SCENES", 2, "scenes-too-large"),
        (limits, "MAX_BYTES", 64, "scenes-too-large"),
        (files, "MAX_TEXT_BYTES", None, "file-too-large"),
    ],
)
@pytest.mark.parametrize(("spare", "code"), [(0, Exit.OK), (-1, Exit.USAGE)])
def test_each_limit_ends_at_its_edge(
    doubler, monkeypatch, module, limit, needed, fault, spare, code
):
    monkeypatch.setattr(module, limit, (needed or len(doubler.read("golden-guard.yaml"))) + spare)
    run = doubler.run("update")
    assert (run.code, set(run.codes)) == (code, {fault} if code else set())


@pytest.mark.parametrize(("limit", "code"), [(64, Exit.OK), (63, Exit.USAGE)])
def test_counted_outputs_count_toward_the_limit_too(doubler, monkeypatch, limit, code):
    doubler.configure("shape: [4], tolerance", "shape: [k], tolerance")
    doubler.configure("twice(x, y);", "twice(x, y); k = 4;")
    monkeypatch.setattr(limits, "MAX_BYTES", limit)
    assert doubler.run("update").code == code


def test_too_much_is_refused_before_any_scene_is_made(doubler):
    doubler.configure("shape: [4]}", "shape: [16000000]}")
    # Each of these would be an error of its own, if it were made.
    scenes = (f"- {{name: s{n}, catches: it, inputs: {{x: 1e99}}}}" for n in range(5))
    doubler.write("scenes.yaml", "\n".join(scenes))
    (line, _) = doubler.fails("scenes-too-large", "update").out.splitlines()
    assert "256 MiB" in line


def test_the_advice_on_large_files_gets_them_past_the_real_hook(doubler, tmp_path):
    env = {"PRE_COMMIT_HOME": str(tmp_path / "pre-commit")}
    doubler.write(".pre-commit-config.yaml", HOOK)
    doubler.commit()
    *_, fact, line = doubler.ok("update").out.splitlines()
    assert fact.startswith("golden_vectors.h and golden_vectors.json are over the 1 KB")
    doubler.git("add", "-A")
    assert doubler.spawn("pre-commit", "run", env=env).code == 1
    doubler.append(".pre-commit-config.yaml", f"      {line}")
    doubler.git("add", "-A")
    doubler.must("pre-commit", "run", env=env)
    doubler.edit("scenes.yaml", "an overflow", "a wrap")
    assert "large-files" not in doubler.ok("update").out


@pytest.mark.parametrize(("size", "said"), [(500 * 1024, False), (500 * 1024 + 1, True)])
def test_the_advice_starts_where_the_hook_does_and_ends_with_the_commit(project, size, said):

    project.git("init", "-q")
    project.write("v.h", "x" * size)
    assert bool(list(advice([project / "v.h"]))) == said
    project.commit()
    assert not list(advice([project / "v.h"]))


def test_each_long_step_tells_its_progress(doubler):
    notices = []
    for command in (["update"], ["test", "--cc", "cc"]):
        CliRunner().invoke(cli, command, obj=lambda tasks: notices.append(list(tasks)))
    seen = [task for tasks in notices for task in tasks]
    steps = {(task.what, task.done, task.total) for task in seen}
    assert {("running double", 2, 2), ("compiling with cc", 0, 0), ("testing on cc", 2, 2)} <= steps
    assert notices[-1] == []


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_once_work_is_long_and_leaves_a_terminal_clean(
    monkeypatch, is_terminal, tmp_path
):
    stream, go = io.StringIO(), progress_line.threading.Event()
    stream.isatty = lambda: is_terminal
    waits = []

    def sleep(seconds):
        waits.append(seconds)
        (go if len(waits) == 1 else progress_line.threading.Event()).wait()

    monkeypatch.setattr(progress_line, "time", type("Clock", (), {"sleep": sleep}))
    notice = progress_line.ProgressLine(stream).notice
    with invocation.started(tmp_path, notice), progress.working("running f", 100) as task:
        task.done = 37
        assert stream.getvalue() == ""
        go.set()
        while len(waits) < 2:
            time.sleep(0.01)
    drawn = (
        "\r\x1b[K[#######-------------] running f (37 of 100)\r\x1b[K",
        "golden-guard: running f (37 of 100)\n",
    )
    assert (stream.getvalue(), waits[0]) == ((drawn[0], 1) if is_terminal else (drawn[1], 5))
