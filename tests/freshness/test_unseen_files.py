"""Files that the Python reads or writes where a stamp does not look."""

import os
import shutil
import subprocess

import numpy as np
import pytest
import soundfile

from golden_guard.support.findings import Exit
from tests.helpers.project import Project, codes
from tests.helpers.twins import write_doubler

HEADER = "#define GAIN 1000\n"
EXPORTS = {
    "open": "open('gain.h', 'w').write('#define GAIN 2\\n')",
    "append": "open('gain.h', 'a').write('#undef GAIN\\n#define GAIN 2\\n')",
    "pathlib": "pathlib.Path(__file__).with_name('gain.h').write_text('#define GAIN 2\\n')",
    "rename": "open('new', 'w').write('#define GAIN 2\\n'); os.replace('new', 'gain.h')",
    "if it differs": "os.system('grep -q 2 gain.h || echo \"#define GAIN 2\" > gain.h')",
    "shell": "os.system('echo \"#define GAIN 2\" > gain.h')",
}


def with_gain(project, expression, imports="os"):
    write_doubler(project)
    project.write("twin.py", f"import {imports}\ndef double(x):\n    return x * {expression}\n")


def exporting(project, statement, folder="."):
    """A twin whose C has the wrong gain, until the reference has exported its own."""
    write_doubler(project, folder)
    project.edit(f"{folder}/twin.c", "2 * x[i]", "GAIN * x[i]")
    project.edit(f"{folder}/twin.c", "#include", '#include "gain.h"\n#include')
    project.write(f"{folder}/gain.h", HEADER)
    project.write(
        f"{folder}/twin.py",
        f"import os, pathlib\ndef double(x):\n    {statement}\n    return 2 * x\n",
    )


def displaced(project):
    return [path.read_text() for path in (project / ".git/golden-guard/displaced").iterdir()]


def staged(project):
    project.git("add", "-A")
    return project.result("check", "--staged")


def test_a_file_that_a_native_library_reads_is_guarded_without_watch(project):
    with_gain(project, "soundfile.read('gain.wav')[0][0] * 4", "soundfile")
    soundfile.write(project / "gain.wav", np.array([0.5]), 8000)
    project.ok("update")
    project.commit()
    project.append("twin.c", "/* No library reads this. */")
    assert staged(project)["fresh"][0]["regenerated"] is None
    soundfile.write(project / "gain.wav", np.array([0.5, 0.25]), 8000)
    assert staged(project)["fresh"][0]["regenerated"] == 8
    soundfile.write(project / "gain.wav", np.array([0.25]), 8000)
    (finding, *_) = staged(project)["findings"]
    assert finding["code"] == "values-moved"
    assert "gain.wav" in finding["hint"]


@pytest.mark.parametrize(
    ("expression", "name"),
    [
        ("int(os.popen('cat gain.c').read())", "gain.c"),
        ("(open('gain.c', 'a').close() or int(open('gain.c').read()))", "gain.c"),
        ("(1 + len(os.listdir('gains')))", "gains/more.txt"),
        ("(2 + len(glob.glob('*.csv')))", "at_the_top.csv"),
        ("len(np.loadtxt(sorted(glob.glob('gains/*'))[-1]))", "gains/two.txt"),
    ],
)
def test_a_file_that_a_program_reads_or_a_listing_finds_is_guarded(project, expression, name):
    with_gain(project, expression, "glob, os, numpy as np")
    project.write("gain.c", "2\n")
    project.write("gains/one.txt", "1 2\n")
    project.ok("update")
    project.commit()
    project.write(name, "3\n" if name == "gain.c" else "1 2 3\n")
    assert "values-moved" in codes(staged(project))


def test_a_file_that_was_looked_for_in_vain_is_guarded(project):
    with_gain(project, "gain()")
    project.append("twin.py", "def gain():\n    try: return int(open('own.txt').read())")
    project.append("twin.py", "    except OSError: return 2")
    project.ok("update")
    project.commit()
    project.write("own.txt", "3\n")
    assert "values-moved" in codes(staged(project))


def test_a_reference_with_numpy_alone_is_not_run_for_a_file_that_it_never_read(project):
    with_gain(project, "np.fft.rfft(np.random.default_rng(0).random(4) * 0 + 0.5)[0].real")
    project.edit("twin.py", "import os", "import hashlib, json, numpy as np")
    project.ok("update")
    project.commit()
    project.write("model.onnx", "weights")
    assert staged(project)["fresh"][0]["regenerated"] is None


@pytest.mark.takes_turns("state")
@pytest.mark.parametrize("state", ["committed", "edited", "untracked"])
@pytest.mark.parametrize("way", EXPORTS)
def test_a_header_that_the_reference_rewrites_stays_as_it_was_and_is_named(project, way, state):
    exporting(project, EXPORTS[way])
    project.git("init", "-q")
    if state != "untracked":
        project.commit()
    if state == "edited":
        project.append("gain.h", "/* Not committed yet. */")
    before = project.read("gain.h")
    assert "wrote to gain.h, which was put back" in project.ok("update").out
    assert project.read("gain.h") == before
    result = project.result("run")
    assert set(codes(result)) == {"values-differ"}
    assert any("gain.h" in note for note in result["notes"])
    assert project.read("gain.h") == before


@pytest.mark.parametrize(
    "statement",
    [
        "os.remove('gain.h')",
        "os.system('rm -f gain.h'); raise ValueError",
        f"{EXPORTS['open']}; raise ValueError",
        f"{EXPORTS['open']}; os._exit(1)",
        f"{EXPORTS['shell']}; raise ValueError",
        f"{EXPORTS['shell']}; os._exit(1)",
    ],
)
def test_the_file_is_put_back_though_the_reference_fails(project, statement):
    exporting(project, statement)
    project.commit()
    assert project.fails("python-failed", "update").code == Exit.WRONG
    assert project.read("gain.h") == HEADER


@pytest.mark.parametrize("command", ["check --staged", "hunt --seconds 1"])
def test_every_command_that_runs_the_reference_puts_the_file_back(project, command):
    exporting(project, EXPORTS["open"])
    project.ok("update")
    project.git("init", "-q")
    project.git("add", "-A")
    assert "wrote to gain.h" in project.run(*command.split()).out
    assert project.read("gain.h") == HEADER


def test_a_tracked_file_that_a_native_library_writes_is_put_back(project):
    exporting(project, "import soundfile; soundfile.write('last.wav', x / 1000, 8000)")
    project.write("last.wav", "as it was")
    project.commit()
    assert "wrote to last.wav" in project.ok("update").out
    assert project.read("last.wav") == "as it was"


def test_two_twins_that_write_one_file_leave_it_as_it_was(project):
    for folder in "ab":
        exporting(project, f"open('../shared.h', 'w').write('{folder}')", folder)
    project.write("shared.h", HEADER)
    project.commit()
    project.ok("update")
    assert project.read("shared.h") == HEADER


def test_a_log_or_an_ignored_file_is_the_references_own_to_write(project):
    exporting(project, "open('calls.log', 'a').write('.'); open('built.h', 'w').write('new')")
    project.write(".gitignore", "built.h\n")
    project.commit()
    project.write("calls.log", "")
    project.write("built.h", "old")
    assert "put back" not in project.ok("update").out
    assert project.read("calls.log").startswith("..")
    assert project.read("built.h") == "new"


def test_a_file_that_is_saved_while_the_reference_runs_is_not_undone(project):
    once = "os.path.exists('../saved') or os.system('echo mine > gain.h; touch ../saved')"
    exporting(project, once)
    project.commit()
    assert "gain.h changed while the project's Python ran" in project.ok("update").out
    assert project.read("gain.h") == "mine\n"


def test_source_that_a_program_changes_differently_each_time_is_no_pass(project):
    exporting(project, "os.system('echo $$ >> gain.h')")
    project.commit()
    project.write("gain.h", "Not committed")
    run = project.fails("file-rewritten", "update")
    assert (run.code, "gain.h: " in run.out) == (Exit.UNCHECKED, True)
    assert "Not committed" in displaced(project)


def test_a_file_that_cannot_be_put_back_does_not_cost_the_others_their_edits(project):
    exporting(project, "os.system('echo $$ >> a.h; echo $$ >> b.h; echo new > gain.h')")
    names = ("a.h", "b.h", "gain.h")
    for name in names:
        project.write(name, "")
    project.commit()
    for name in names:
        project.write(name, f"An edit to {name}")
    assert project.fails("file-rewritten", "update").code == Exit.UNCHECKED
    assert project.read("gain.h") == "An edit to gain.h"
    assert {"An edit to a.h", "An edit to b.h"} <= set(displaced(project))


def test_a_header_is_put_back_though_its_replacement_has_its_size_and_time(project):
    exporting(project, "import shutil; shutil.copy2('trained.h', 'gain.h')")
    project.write("trained.h", HEADER.replace("1000", "2.00"))
    for name in ("gain.h", "trained.h"):  # as a checkout often leaves them
        os.utime(project / name, (1e9, 1e9))
    project.commit()
    assert "wrote to gain.h" in project.ok("update").out
    assert project.read("gain.h") == HEADER


def test_a_header_that_became_a_link_is_not_put_back_through_it(project):
    exporting(project, "os.remove('gain.h'); os.symlink('trained.h', 'gain.h')")
    project.write("trained.h", "#define GAIN 2\n")
    project.commit()
    project.ok("update")
    assert (project.read("gain.h"), project.read("trained.h")) == (HEADER, "#define GAIN 2\n")


def test_data_that_a_program_changes_differently_each_time_is_put_back(project):
    exporting(project, "os.system('echo >> runs.log')")
    project.write("runs.log", "")
    project.commit()
    assert "wrote to runs.log" in project.ok("update").out
    assert project.read("runs.log") == ""


@pytest.mark.parametrize("clear", ["shutil.rmtree('out')", "os.rename('out', tempfile.mktemp())"])
def test_a_folder_that_the_reference_clears_is_put_back(project, clear):
    write = "os.mkdir('out'); open('out/gain.h', 'w').write('new')"
    exporting(project, f"import shutil, tempfile; tempfile.tempdir = '..'; {clear}; {write}")
    project.write("out/gain.h", "old")
    project.write("out/notes/a.txt", "notes")
    project.commit()
    assert "wrote to out/gain.h and out/notes/a.txt" in project.ok("update").out
    assert (project.read("out/gain.h"), project.read("out/notes/a.txt")) == ("old", "notes")


def test_what_is_replaced_when_a_file_is_put_back_is_not_lost(project):
    exporting(project, "os.path.exists('new.json') and os.replace('new.json', 'cal.json')")
    project.write("cal.json", "old")
    project.commit()
    project.write("new.json", "the only copy")
    assert "What was replaced is in .git/golden-guard/displaced" in project.ok("update").out
    assert (project.read("cal.json"), displaced(project)) == ("old", ["the only copy"])


def test_a_file_that_is_only_opened_for_writing_is_not_named(project):
    exporting(project, "open('gain.h', 'r+').read()")
    project.commit()
    assert "gain.h" not in project.ok("update").out


def test_update_names_an_ignored_cache_that_the_values_come_from(project):
    with_gain(project, "int(open('cache.txt').read())")
    project.write("cache.txt", "2")
    project.write(".gitignore", "cache.txt\n")
    project.git("init", "-q")
    assert "these values come from cache.txt, which git ignores" in project.ok("update").out


def test_values_from_an_ignored_module_are_named_by_update_and_in_a_fresh_clone(
    project, monkeypatch
):
    with_gain(project, "local.GAIN", "local")
    project.write("local.py", "GAIN = 2\n")
    project.write(".gitignore", "local.py\n")
    project.git("init", "-q")
    assert "these values come from local.py, which git ignores" in project.ok("update").out
    project.commit()
    project.write("local.py", "GAIN = 3\n")
    assert (
        "It may also be local.py, which git ignores" in project.fails("values-moved", "check").out
    )

    clone = Project(project.folder.with_name("clone"))
    subprocess.run(["git", "clone", "-q", project.folder, clone.folder], check=True)
    monkeypatch.chdir(clone.folder)
    run = clone.fails("python-failed", "check")
    assert (run.code, "frozen with local.py, which git ignores" in run.out) == (3, True)
    shutil.copy(project / "local.py", clone.folder)
    assert "this checkout lacks" not in clone.run("check").out
