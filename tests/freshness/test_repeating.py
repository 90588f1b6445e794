"""A check that is repeated from its memo must miss nothing that a first one finds."""

import os
import shutil
import sys

import pytest

from golden_guard.config import memo, whole_config
from golden_guard.freshness import recheck
from golden_guard.reference import replay
from golden_guard.support.cache_folder import cache_folder
from tests.helpers.project import codes
from tests.helpers.twins import write_with_every_source

MOODY = """
import os

def double(x):
    with open(os.environ.get("CALLS", os.devnull), "a") as file:
        file.write(f"{x[0]:g} ")
    exec(os.environ.get("MOOD", ""))
    return 2 * x + float(os.environ.get("OFFSET", 0))
"""


@pytest.fixture
def loads(monkeypatch):
    """A list that grows with each full check."""
    seen, load = [], recheck.load_twin
    monkeypatch.setattr(recheck, "load_twin", lambda *given: seen.append(given) or load(*given))
    return seen


@pytest.fixture
def moody(doubler):
    """A twin whose Python follows the environment, and whose check has passed once."""
    doubler.write("twin.py", MOODY)
    doubler.freeze()
    doubler.ok("check")
    return doubler


def calls_of(project, **env):
    """Return the codes of a check, and the first value of each input that the reference got."""
    calls = project.folder.parent / "calls"
    calls.write_text("")
    return codes(project.result("check", env={"CALLS": str(calls), **env})), calls.read_text()


def test_a_second_check_runs_the_python_and_imports_neither_numpy_nor_pydantic(imu):
    command = sys.executable, "-X", "importtime", "-m", "golden_guard"
    assert " pydantic\n" in imu.must(*command, "run", "--cc", "gcc")
    assert " pydantic\n" not in imu.must(*command, "run", "--cc", "gcc")
    assert " numpy\n" not in imu.must(*command, "check")


def test_a_repeated_check_calls_the_reference_on_every_scene_and_gives_the_same_result(
    moody, loads
):
    assert calls_of(moody) == ([], "1 100 ")
    repeated = moody.result("check")
    assert not loads
    assert repeated == moody.result("check", env={"XDG_CACHE_HOME": os.devnull})
    assert loads


def test_an_edit_to_the_c_leaves_the_check_repeated(moody, loads):
    moody.append("twin.c", "/* A remark. */")
    moody.ok("check")
    assert not loads


def test_values_that_move_with_no_edit_are_found(moody):
    assert set(codes(moody.result("check", env={"OFFSET": "1"}))) == {"values-moved"}


def test_values_within_their_drift_pass_after_one_call_a_scene(moody, loads):
    assert calls_of(moody, OFFSET="1e-6") == ([], "1 100 ")
    assert loads


@pytest.mark.parametrize("mood", ["raise ValueError", "os._exit(3)", "x[0] = 5"])
def test_a_failure_gets_no_second_chance(moody, mood):
    mood = f"if x[0] == 1: {mood}"
    repeated = calls_of(moody, MOOD=mood)
    assert repeated == calls_of(moody, MOOD=mood, XDG_CACHE_HOME=os.devnull)
    assert (len(repeated[0]), repeated[1]) == (1, "1 100 ")


def test_what_the_reference_prints_and_writes_is_noted_each_time(moody, loads):
    env, source = {"MOOD": "print('hello'); open('twin.c', 'w').close()"}, moody.read("twin.c")
    for _ in range(2):
        printed, written = moody.result("check", env=env)["notes"]
        assert ("hello" in printed, "twin.c" in written) == (True, True)
    assert (len(loads), moody.read("twin.c")) == (1, source)


def test_a_module_that_is_newly_imported_is_found(moody):
    moody.write("extra.py", "")
    assert codes(moody.result("check", env={"MOOD": "import extra"})) == ["source-new"]


@pytest.mark.parametrize("name", ["golden_vectors.h", "data/new.txt"])
def test_a_python_that_does_not_start_hides_nothing_that_is_stale(doubler, name):
    doubler.write("data/old.txt", "")
    doubler.append("golden-guard.yaml", "watch: [data]")
    doubler.freeze()
    doubler.ok("check")
    doubler.write(name, "/* A remark. */")
    env = {"GOLDEN_GUARD_PYTHON": "absent"}
    first = doubler.result("check", env={**env, "XDG_CACHE_HOME": os.devnull})
    assert (len(codes(first)), doubler.result("check", env=env)) == (2, first)


def test_a_source_that_is_written_with_its_old_size_and_date_is_checked_in_full(moody, loads):
    status = (moody / "twin.py").stat()
    moody.write("twin.py", moody.read("twin.py"))
    os.utime(moody / "twin.py", ns=(status.st_atime_ns, status.st_mtime_ns))
    moody.ok("check")
    assert loads


def test_a_change_to_a_file_that_the_python_opens_is_checked_in_full(doubler, loads):
    doubler.write("table.txt", "1")
    doubler.append("twin.py", "open(__file__.replace('twin.py', 'table.txt')).close()")
    doubler.freeze()
    doubler.ok("check")
    loads.clear()
    doubler.write("table.txt", "2")
    doubler.ok("check")
    assert loads


@pytest.mark.parametrize(
    ("name", "is_removed", "code"),
    [
        ("twin.py", False, "source-changed"),
        ("twin.py", True, "file-missing"),
        ("golden_vectors.h", True, "generated-missing"),
    ],
)
def test_a_file_that_is_saved_or_removed_while_the_python_runs_is_found(
    moody, monkeypatch, name, is_removed, code
):
    undo = replay.ReplayingInterpreter.undo_writes

    def undo_and_save(interpreter):
        monkeypatch.setattr(replay.ReplayingInterpreter, "undo_writes", undo)
        notes = undo(interpreter)
        moody.append(name, "# A remark.")
        if is_removed:
            (moody / name).unlink()
        return notes

    monkeypatch.setattr(replay.ReplayingInterpreter, "undo_writes", undo_and_save)
    assert codes(moody.result("check")) == [code]


def test_without_any_one_file_a_repeated_check_says_what_a_first_one_does(project):
    write_with_every_source(project)
    project.write("model.py", "def predict(y):\n    return 0\n")
    project.write("build/log.txt", "")
    project.write(".gitignore", "build\n")
    project.configure("watch: [data]", "watch: [data, build]\nmodel: {predict: model.py:predict}")
    project.freeze()
    names = sorted(project.snapshot().keys() - {".gitignore", "golden-guard.yaml"})
    project.git("init", "-q")
    project.ok("update")
    for name in names:
        project.ok("check")
        aside = (project / name).rename(project.folder.parent / "aside")
        first = project.result("check", env={"XDG_CACHE_HOME": os.devnull})
        assert (first["ok"], project.result("check")) == (False, first), name
        aside.rename(project / name)


@pytest.mark.parametrize("command", ["check", "test"])
def test_a_mistake_under_a_key_that_is_not_stamped_is_found(moody, command):
    moody.ok(command)
    moody.configure("headers:", "heders:")
    moody.fails("key-unknown", command)


def test_a_source_that_is_gone_is_found_by_test(moody):
    moody.ok("test")
    (moody / "twin.c").unlink()
    moody.fails("file-missing", "test")


def test_a_recording_that_only_data_reads_is_read_again_once_it_is_saved(doubler):
    doubler.configure("outputs:", "  g: {dtype: float32, shape: [2], default: 1}\noutputs:")
    doubler.edit("twin.py", "(x)", "(x, g)")
    doubler.append("golden-guard.yaml", "data: [{files: '*.npy', inputs: {g: {file: g.csv}}}]")
    doubler.write("g.csv", "1\n2\n")
    doubler.freeze()
    doubler.ok("check")
    doubler.write("g.csv", "1\nsome text\n")
    doubler.fails("csv-not-a-number", "check")


def test_a_memo_that_is_damaged_or_from_another_installation_is_not_used(moody, loads, monkeypatch):
    (file,) = (cache_folder() / "memos").iterdir()
    file.write_bytes(file.read_bytes()[:-1] + b"!")
    for _ in range(2):
        moody.ok("check")
        assert len(loads) == 1
    monkeypatch.setattr(memo, "_installation", lambda: b"another")
    moody.ok("check")
    assert len(loads) == 2


def test_an_edit_to_golden_guard_or_a_new_library_is_another_installation(tmp_path, monkeypatch):
    scenes = shutil.copytree(memo.SHIPPED / "scenes", tmp_path / "scenes")
    libraries = tmp_path / "site-packages"
    libraries.mkdir()
    os.utime(libraries, (0, 0))
    monkeypatch.setattr(memo, "SHIPPED", tmp_path)
    monkeypatch.syspath_prepend(libraries)
    seen = {memo._installation.__wrapped__() for _ in range(2)}
    (scenes / "imu.yaml").write_text("[]")
    seen.add(memo._installation.__wrapped__())
    (libraries / "numpy-9.dist-info").mkdir()
    assert len({*seen, memo._installation.__wrapped__()}) == 3


def test_test_validates_a_config_once(moody, monkeypatch):
    moody.ok("test")
    monkeypatch.delattr(whole_config, "declared")
    moody.ok("test")


@pytest.mark.parametrize("module", [replay, memo])
def test_a_check_past_a_limit_of_size_is_made_in_full_each_time(moody, loads, monkeypatch, module):
    (file,) = (cache_folder() / "memos").iterdir()
    sizes = {memo: file.stat().st_size - 32}
    file.unlink()
    moody.ok("check")
    sizes[replay] = sum(len(exchange.request) for exchange in loads[0][1].exchanges)
    for limit, full_checks in (sizes[module], 1), (sizes[module] - 1, 2):
        file.unlink()
        loads.clear()
        monkeypatch.setattr(module, "MAX_BYTES", limit)
        moody.ok("check")
        moody.ok("check")
        assert len(loads) == full_checks
