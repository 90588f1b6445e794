"""A reference that hangs, changes its input or is not deterministic."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.helpers.processes import running
from tests.helpers.project import PROGRAM, codes


def reference(project, body, top=""):
    imports = "import itertools, os, subprocess, sys, time\nimport numpy as np"
    project.write("twin.py", f"{imports}\n{top}\ndef double(x):\n    {body}\n    return 2 * x\n")


def is_gone(pid):
    for _ in range(500):
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
        if state.stdout.strip()[:1] in ("", "Z"):
            return True
        time.sleep(0.01)
    return False


@pytest.mark.parametrize(
    "hang",
    ["time.sleep(999)", "sum(itertools.repeat(0))", "any(print('x' * 999) for _ in iter(int, 1))"],
)
def test_a_hang_is_stopped_and_its_scene_and_line_are_named(doubler, hang):
    doubler.append("golden-guard.yaml", "reference_timeout: 1")
    reference(doubler, f"x[0] > 50 and {hang}")
    run = doubler.fails("python-timed-out", "update")
    assert run.code == 1
    for fact in ("twin.py:5: double", " 1 s", "scene large", "`reference_timeout`"):
        assert fact in run.out


def test_a_slow_reference_passes_within_its_time_and_a_hang_is_waited_for_once(doubler):
    reference(doubler, "time.sleep(float(os.environ.get('SLEEP', 0)))")
    doubler.ok("update")
    doubler.append("golden-guard.yaml", "reference_timeout: 1")
    doubler.ok("check", env={"SLEEP": "0.3"})
    (finding,) = doubler.result("check", env={"SLEEP": "1.5"})["findings"]
    assert (finding["code"], finding["scene"]) == ("python-timed-out", "small")


def test_a_hang_on_import_is_stopped_too(doubler):
    doubler.append("golden-guard.yaml", "reference_timeout: 0.5")
    reference(doubler, "pass", top="time.sleep(999)")
    run = doubler.fails("python-timed-out", "update")
    assert (run.code, "twin.py:3: twin.py" in run.out) == (3, True)


def test_a_child_that_cannot_stop_itself_is_killed_with_all_that_it_started(doubler):
    doubler.append("golden-guard.yaml", "reference_timeout: 0.5")
    helper = "open('pid', 'w').write(str(subprocess.Popen(['sleep', '999']).pid))"
    reference(doubler, f"{helper}; os.kill(os.getpid(), {signal.SIGSTOP:d})")
    doubler.fails("python-timed-out", "update", env={"GOLDEN_GUARD_PYTHON": sys.executable})
    assert is_gone(doubler.read("pid"))


@pytest.mark.parametrize(("seconds", "code"), [(86400, 0), (86401, 2), (0, 2), ("soon", 2)])
def test_the_time_limit_is_a_number_of_seconds_up_to_a_day(frozen, seconds, code):
    frozen.append("golden-guard.yaml", f"reference_timeout: {seconds}")
    assert frozen.run("check").code == code


def test_a_signal_ends_a_hang_at_once(doubler):
    reference(
        doubler, "os.write(os.open('pid', os.O_WRONLY), b'%d' % os.getpid()); time.sleep(999)"
    )
    doubler.append("golden-guard.yaml", "reference_timeout: 60")
    doubler.must("mkfifo", "pid")
    with running([PROGRAM, "update"], stderr=subprocess.DEVNULL) as process:
        with Path("pid").open("rb", buffering=0) as pipe:
            pid = pipe.read(20).decode()
        process.send_signal(signal.SIGTERM)
        assert process.wait(30) == 128 + signal.SIGTERM
    assert is_gone(pid)


def test_changing_the_input_is_refused_unless_it_is_scratch(doubler):
    reference(doubler, "if x[0] > 50: x[1] = 0")
    run = doubler.fails("input-changed", "update")
    assert (run.code, "input x" in run.out, "(in scene large)" in run.out) == (1, True, True)
    doubler.configure("shape: [4]}", "shape: [4], scratch: true}")
    doubler.ok("update")
    assert doubler.scenes()["large"]["input"]["x"] == [100, 200, 300, 400]


@pytest.mark.parametrize(
    ("top", "body", "where"),
    [
        ("", "x = x + np.random.rand(4) * 999 * (x[0] > 50)", "scene large"),
        ("calls = itertools.count()", "x = x + next(calls)", "scene"),
        ("NOISE = np.random.rand(4) * 999", "x = x + NOISE", "scenes small and large"),
        ("", "x = x + [hash(c) % 999 for c in 'name']", "scenes small and large"),
    ],
    ids=["unseeded", "state", "once a process", "hash order"],
)
def test_a_reference_that_is_not_deterministic_is_never_frozen(doubler, top, body, where):
    reference(doubler, body, top)
    cold = {"PYTHONHASHSEED": None, "GOLDEN_GUARD_PYTHON": sys.executable}
    run = doubler.fails("not-deterministic", "update", "--reason", "Anyway", env=cold)
    assert run.code == 1
    assert ": double " in run.out  # the reference is blamed, and not the scene
    assert f"(in {where}" in run.out
    assert not (doubler / "golden_vectors.json").exists()


def test_check_tells_chance_from_a_move_and_allows_it_within_the_drift(doubler):
    reference(doubler, "x = x * (1 + np.random.rand(4) * float(os.environ.get('NOISE', 1e-6)))")
    doubler.ok("update")
    doubler.ok("check")
    doubler.edit("twin.py", "1e-6", "999")
    assert codes(doubler.result("check")) == [
        "source-changed",
        "not-deterministic",
        "not-deterministic",
    ]


@pytest.mark.parametrize(
    ("file", "text", "fact"),
    [
        ("recorded.py", "def scene_n():\n 'Noise.'\n return np.random.rand(4)", "another input"),
        ("contract.py", "SEED = np.random.rand()", "the constants or the names"),
    ],
)
def test_scenes_and_contracts_must_be_deterministic_too(frozen, file, text, fact):
    frozen.write(file, f"import numpy as np\n{text}\n")
    if file == "contract.py":
        frozen.configure("contract.yaml", file)
        frozen.edit("scenes.yaml", "name: large", "name: huge")
    run = frozen.fails("not-deterministic", "update", "--reason", "Anyway")
    assert (run.code, fact in run.out) == (1, True)
