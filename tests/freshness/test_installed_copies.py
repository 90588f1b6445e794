"""The project's own package, installed by the real pip as a copy."""

import shutil
import sys

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.project import codes
from tests.helpers.tools import virtual_environment
from tests.helpers.twins import write_doubler

PYPROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "Acme.Gains"
version = "1"
[tool.hatch.build.targets.wheel]
only-include = ["{source}"]
sources = {{"{source}" = "{installed}"}}
"""
# Where the module's source is, where it is installed, and how it is imported.
LAYOUTS = {
    "src": ("src/gains", "gains", "gains.table"),
    "renamed": ("lib", "gains", "gains.table"),
    "namespace": ("acme/gains", "acme/gains", "acme.gains.table"),
}


def installed(project, pip, layout="src", as_wheel=False):
    """Return the path of the module that the twin's gain comes from."""
    source, target, module = LAYOUTS[layout]
    write_doubler(project, "firmware")
    project.edit("firmware/twin.py", "2 * x", "GAIN * x")
    project.append("firmware/twin.py", f"from {module} import GAIN")
    project.write("ml/pyproject.toml", PYPROJECT.format(source=source, installed=target))
    project.write(f"ml/{source}/__init__.py", "")
    project.write(f"ml/{source}/table.py", "GAIN = 2\n")
    project.write(".gitignore", ".venv\n")
    virtual_environment(project / ".venv", "numpy")
    what = "./ml"
    if as_wheel:
        project.must(sys.executable, "-m", "pip", "wheel", "-w", "../dist", what, env=pip)
        (what,) = (project / "../dist").glob("*.whl")
    project.must(sys.executable, "-m", "pip", "--python", ".venv", "install", what, env=pip)
    project.git("init", "-q", "-b", "main")
    project.ok("update")
    project.commit()
    return f"ml/{source}/table.py"


@pytest.mark.sample("src", "renamed")
@pytest.mark.parametrize(
    ("layout", "as_wheel"), [("src", False), ("renamed", True), ("namespace", False)]
)
def test_an_edit_to_a_package_that_is_installed_as_a_copy_counts(
    project, offline_pip, layout, as_wheel
):
    table = installed(project, offline_pip, layout, as_wheel)
    project.write(table, "GAIN = 3\n")
    assert project.fails("source-changed", "check", "--stamps").code == Exit.WRONG
    assert "values-moved" in codes(project.result("run"))
    project.git("add", "-A")
    project.write(table, "GAIN = 2\n")
    assert "values-moved" in codes(project.result("check", "--staged"))
    project.ok("check")


def test_a_package_of_the_same_name_in_another_namespace_is_not_taken_for_it(project, offline_pip):
    project.write("ml/abc/gains/__init__.py", "")
    project.write("ml/abc/gains/table.py", "GAIN = 5\n")
    table = installed(project, offline_pip, "namespace")
    project.write(table, "GAIN = 3\n")
    assert "values-moved" in codes(project.result("check"))


def test_the_copy_gives_what_its_build_wrote_and_no_module_that_was_deleted(project, offline_pip):
    table = installed(project, offline_pip)
    (copy,) = project.folder.glob(".venv/lib/*/site-packages/gains")
    (copy / "_version.py").write_text("version = 1\n")
    project.write("ml/src/gains/__init__.py", "from ._version import version\n")
    project.ok("update")
    (project / table).unlink()
    run = project.fails("python-failed", "update")
    assert (run.code, "No module named 'gains.table'" in run.out) == (Exit.UNCHECKED, True)


def test_a_library_that_only_shares_a_folders_name_is_left_alone(project, offline_pip):
    table = installed(project, offline_pip)
    (info,) = project.folder.glob(".venv/lib/*/site-packages/acme*.dist-info")
    (info / "direct_url.json").unlink()
    shutil.move(info, info.with_name("another_library-1.dist-info"))
    project.write(table, "GAIN = 3\n")
    assert "No value moved" in project.ok("update").out
