"""Projects with an interpreter of their own: a .venv inside, editable installs, upgrades."""

import pytest

from tests.freshness.verdicts import regenerated
from tests.helpers import faults
from tests.helpers.project import Project, codes
from tests.helpers.tools import virtual_environment

# How setuptools installs a flat layout: a finder that maps a name to a folder, after all others.
FINDER = """
import importlib.util, sys

class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "gains":
            return importlib.util.spec_from_file_location(name, {init!r})

sys.meta_path.append(Finder)
"""


@pytest.fixture(params=["path", "finder"])
def editable(frozen, request):
    packages = virtual_environment(frozen / ".venv", "numpy")
    frozen.write(".gitignore", ".venv/")
    frozen.write("src/gains/__init__.py", "")
    frozen.write("src/gains/table.py", "GAIN = 2\n")
    frozen.write("helper.py", "from gains.table import GAIN\n")
    (packages / "finder.py").write_text(FINDER.format(init=str(frozen / "src/gains/__init__.py")))
    line = str(frozen / "src") if request.param == "path" else "import finder"
    (packages / "project.pth").write_text(f"{line}\n")
    frozen.ok("update")
    frozen.commit()
    return frozen


def test_an_editable_install_gives_the_staged_files(editable):
    editable.write("src/gains/table.py", "GAIN = 3\n")
    editable.git("add", "-A")
    editable.write("src/gains/table.py", "GAIN = 2\n")
    assert "values-moved" in codes(editable.result("check", "--staged"))

    editable.git("restore", "src")
    editable.ok("update", "--reason", "More gain")
    editable.git("add", "-A")
    editable.write("src/gains/table.py", "GAIN = 4\n")
    assert regenerated(editable.result("check", "--staged")) == ["golden-guard.yaml"]


def test_an_editable_install_gives_a_linked_work_trees_own_files(editable, monkeypatch):
    editable.git("worktree", "add", "-q", "../linked")
    linked = Project(editable.folder.with_name("linked"))
    monkeypatch.chdir(linked.folder)
    linked.write("src/gains/table.py", "GAIN = 3\n")
    assert "values-moved" in codes(linked.result("check"))
    linked.ok("update", "--reason", "More gain")
    assert "src/gains/table.py" in linked.vectors()["stamp"]["sources"]


def test_a_library_upgrade_is_caught_and_blamed_on_the_environment(frozen):
    library = virtual_environment(frozen / "env", "numpy") / "library.py"  # which git can see
    library.write_text("GAIN = 2\n")
    frozen.write("helper.py", "from library import GAIN\n")
    frozen.configure("watch: [data]", "watch: [data, '**/*.py']\npython: env/bin/python")
    frozen.git("init", "-q")
    frozen.ok("update")
    frozen.git("add", ":!env")
    frozen.ok("check", "--staged")

    library.write_text("GAIN = 2.001\n")
    frozen.ok("check", "--stamps")
    for how in ((), ("--staged",)):
        run = frozen.fails("values-moved", "check", *how)
        assert (run.code, "the likely cause is the environment" in run.out) == (1, True)


def test_a_signal_of_100_microvolts_that_turns_to_zeros_has_moved(frozen):
    frozen.append("helper.py", "import os\nGAIN = float(os.environ.get('GAIN', 2))")
    frozen.write("scenes.yaml", "- {name: faint, catches: a floor, inputs: {x: 1e-4}}")
    frozen.configure(", recorded.py", "")
    frozen.ok("update", "--reason", "Faint")
    run = frozen.fails("values-moved", "check", env={"GAIN": "0"})
    assert run.code == 1
    assert all(fact in run.out for fact in ("faint", "y[0]", "100.00%"))


def test_the_reference_does_not_see_the_commit_in_progress(repo):
    repo.ok("install-hooks")
    repo.append("twin.py", "import os\nassert 'GIT_INDEX_FILE' not in os.environ")
    faults.move(repo)
    assert "the vectors are fresh" in repo.git("commit", "-am", "Whole")


@pytest.mark.parametrize(
    ("dtype", "slight", "more"), [("int16", "1", "2"), ("float64", "0.0099", "0.0101")]
)
def test_a_computed_input_may_round_another_way_until_a_source_changes(frozen, dtype, slight, more):
    frozen.configure("x: {dtype: float32", f"x: {{dtype: {dtype}")
    scene = (
        "def scene_computed():\n 'Rounding.'\n return [1000, 5 + float(os.environ['OFF']), 6, 7]"
    )
    frozen.write("recorded.py", f"import os\n{scene}\n")
    frozen.ok("update", "--reason", "Computed", env={"OFF": "0"})
    before = frozen.snapshot()
    frozen.ok("update", env={"OFF": slight})
    assert frozen.snapshot() == before
    assert "input x" in frozen.fails("scene-changed", "check", env={"OFF": more}).out
    frozen.append("recorded.py", "# A remark.")
    assert "input x" in frozen.fails("reason-needed", "update", env={"OFF": slight}).out
