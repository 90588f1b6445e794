import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from xml.etree import ElementTree

import pytest

from golden_guard.analysis.explanation import fresh_check, python_like
from golden_guard.pytest_plugin.results import SharedResults
from golden_guard.results.result import Result
from golden_guard.support.processes import TICK
from tests.helpers import docs
from tests.helpers.tools import needs, write_program
from tests.helpers.twins import keep_only_the_c, write_doubler, write_twice
from tests.helpers.warm import use_warm_python

PLUGIN = ("-p", "golden_guard.pytest_plugin")
ALONE = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
ALL = ["fresh", "build[cc]", "scene[cc-small]", "scene[cc-large]"]


@dataclass(eq=False)
class Session:
    code: int = 0
    out: str = ""
    outcomes: dict = field(default_factory=dict)
    texts: dict = field(default_factory=dict)

    def pytest_runtest_logreport(self, report):
        name = report.nodeid.partition("::")[2]
        if report.when == "call" or report.failed:
            outcome = "xfail" if hasattr(report, "wasxfail") else report.outcome
            self.outcomes[name] = outcome if report.when == "call" else "error"
            self.texts[name] = report.longreprtext

    def named(self, outcome):
        return [name for name, own in self.outcomes.items() if own == outcome]


@pytest.fixture
def run(project, monkeypatch, capsys):
    """Run pytest --golden-guard in this process, to spare the imports."""
    use_warm_python(monkeypatch)
    monkeypatch.setenv(*next(iter(ALONE.items())))
    project.write("../pytest.ini", "")
    unused = ("-pno:faulthandler", "-pno:unraisableexception", "--capture=sys", "--assert=plain")

    def run(*arguments, explain=False, typed=True):
        session = Session()
        options = ["--golden-guard", *([] if explain else ["--golden-guard-no-explain"])]
        options = options if typed else []
        options += ["--import-mode=importlib", "-Werror", f"--rootdir={project.folder}"]
        session.code = pytest.main([*PLUGIN, *unused, *options, *arguments], [session])
        session.out = "".join(capsys.readouterr())
        return session

    return run


def counting_compiler(project):
    """Return a compiler, and the file in which it notes each time that it is looked for."""
    log = project.folder.parent / "log"
    script = f'[ "$1" = --version ] && echo >> {log}\nexec cc "$@"'
    return write_program(project.folder.parent / "counting", script), log


def test_without_the_option_it_does_nothing_and_imports_nothing(frozen):
    heavy = "{'numpy', 'pydantic', 'click', 'golden_guard.support'}"
    frozen.write(
        "test_it.py", f"import sys\ndef test_it():\n    assert not {heavy} & {{*sys.modules}}"
    )
    assert "1 passed" in frozen.must(sys.executable, "-m", "pytest", *PLUGIN, env=ALONE)


@pytest.mark.thorough
def test_pytest_finds_the_plugin_and_warns_of_nothing_though_the_package_is_imported(frozen):
    settings = docs.blocks("docs/python.md", "toml")[0]
    frozen.write("pyproject.toml", f'{settings}filterwarnings = ["error"]\n')
    code = "import golden_guard, pytest; raise SystemExit(pytest.main([]))"
    assert "4 passed in" in frozen.must(sys.executable, "-c", code)


def test_twins_outside_testpaths_run_beside_the_projects_own_tests(frozen, run):
    frozen.write("pytest.ini", "[pytest]\ntestpaths = checks\naddopts = --strict-markers")
    frozen.write("checks/test_mine.py", "def test_mine():\n    pass")
    session = run()
    assert (session.code, session.named("passed")) == (0, ["test_mine", *ALL])
    assert list(run("-m", "not golden_guard").outcomes) == ["test_mine"]


def test_a_wrong_scene_fails_alone_with_its_table_and_can_be_chosen_again(frozen, run):
    write_twice(frozen, "if (x[0] == 100) y[1] = 0;")
    session = run("--junitxml=../junit.xml")
    assert (session.code, session.named("failed")) == (1, ["scene[cc-large]"])
    text = session.texts["scene[cc-large]"]
    assert text.startswith("1 of 4 values differs from Python's.")
    assert all(part in text for part in ("y[1]", "400.000000", "--scene large"))
    assert "small" not in text
    assert "400.000000" in ElementTree.parse(frozen / "../junit.xml").find(".//failure").text
    for choice in (["--lf"], ["-k", "large"], ["golden-guard.yaml::scene[cc-large]"]):
        assert run(*choice).outcomes == {"scene[cc-large]": "failed"}, choice


def test_collecting_compiles_nothing_and_follows_the_paths(project, run):
    for folder in ("a", "build/b"):
        write_doubler(project, folder)
    project.edit("a/scenes.yaml", "name: small", 'name: "a::b[1]"')
    project.freeze()
    compiler, log = counting_compiler(project)
    project.append("a/golden-guard.yaml", f"toolchains: {{own: {{cc: {compiler}}}}}")

    def collected(*arguments):
        lines = run("--collect-only", "-q", *arguments).out.splitlines()
        return [line for line in lines if "::" in line]

    assert len(collected()) == len(collected(".")) == 8
    assert collected("build/b") == [f"build/b/golden-guard.yaml::{name}" for name in ALL]
    assert collected("--ignore=a") == collected("--ignore-glob=a*") == collected("build")
    assert collected(odd := "a/golden-guard.yaml::scene[own-a::b[1]]") == [odd]
    assert len(collected("a", "--golden-guard-cc=x", "--golden-guard-cc=y")) == 7
    assert not log.exists()


@pytest.mark.parametrize("paths", [[], ["."]])
def test_no_twin_is_a_usage_error(project, run, paths):
    project.write("test_mine.py", "def test_mine():\n    pass")
    session = run(*paths)
    assert session.code == pytest.ExitCode.USAGE_ERROR
    assert "no golden-guard.yaml" in session.out


def test_with_the_option_in_the_settings_a_folder_takes_the_twins_and_a_file_does_not(frozen, run):
    frozen.write("pytest.ini", "[pytest]\naddopts = --golden-guard")
    frozen.write("checks/test_mine.py", "def test_mine():\n    pass")

    def collected(*arguments):
        session = run("--collect-only", "-q", *arguments, typed=False)
        assert session.code == 0, session.out
        return [line.partition("::")[2] for line in session.out.splitlines() if "::" in line]

    assert collected("checks") == ["test_mine", *ALL]
    for own in ("checks/test_mine.py", "checks/test_mine.py::test_mine"):
        assert collected(own) == ["test_mine"]
    assert collected("--ignore=golden-guard.yaml") == ["test_mine"]
    assert run("checks").code == pytest.ExitCode.USAGE_ERROR
    assert collected("checks", "--golden-guard-cc=cc") == ["test_mine", *ALL]
    assert "No twin was tested" in run(own, typed=False).out
    assert run(own, "--golden-guard-cc=cc", typed=False).code == pytest.ExitCode.USAGE_ERROR


@pytest.mark.parametrize("option", ["--golden-guard-cc=gcc", "--golden-guard-no-explain"])
def test_an_option_that_is_typed_without_the_main_one_is_no_pass(project, run, option):
    project.write("test_mine.py", "def test_mine():\n    pass")
    session = run(option, typed=False)
    assert session.code == pytest.ExitCode.USAGE_ERROR
    assert "Add --golden-guard." in session.out
    project.write("pytest.ini", f"[pytest]\naddopts = {option}")
    assert run(typed=False).outcomes == {"test_mine": "passed"}


def test_a_missing_compiler_is_an_error_of_its_own_tests(frozen, run):
    session = run("--golden-guard-cc=cc", "--golden-guard-cc=absent")
    assert (session.code, session.named("passed")) == (1, ALL)
    assert session.named("error") == [name.replace("cc", "absent") for name in ALL[1:]]
    assert "choose another with `--golden-guard-cc`" in session.texts["scene[absent-small]"]


@pytest.mark.sample("float33", "twin.c")
@pytest.mark.parametrize(
    ("edit", "passed", "fact"),
    [
        (("twin.py", "2 *", "3 *"), [], "twin.py"),
        (("golden-guard.yaml", "float32", "float33"), [], "float33"),
        (("golden-guard.yaml", "inputs:", "inputs: ["), [], "golden-guard.yaml:"),
        (("golden_vectors.json", "{", "<"), [], "golden_vectors.json"),
        (("twin.c", "2 *", "2 * *"), ["fresh"], "twin.c"),
    ],
)
def test_what_keeps_scenes_from_running_is_the_text_of_each(frozen, run, edit, passed, fact):
    frozen.edit(*edit)
    session = run()
    assert (session.code, session.named("passed")) == (1, passed)
    assert all(fact in text for name, text in session.texts.items() if name not in passed)


def test_a_finding_of_no_scene_fails_the_builds_test(doubler, run):
    doubler.write("contract.yaml", "GAIN: 2")
    doubler.append("golden-guard.yaml", "contract: {source: contract.yaml, mirrors: {GAIN: K}}")
    doubler.append("twin.h", "#define K 3")
    doubler.freeze()
    session = run()
    assert (session.code, session.named("failed")) == (1, ["build[cc]"])
    assert "GAIN" in session.texts["build[cc]"]


@pytest.mark.thorough
def test_a_build_that_run_adds_by_itself_fails_the_tests_of_its_toolchain(frozen, run):
    write_twice(frozen, "char c = -1; if (c > 0 && x[0] == 1) y[0] = 0;")
    session = run()
    assert session.named("failed") == ["scene[cc-small]"]
    assert "unsigned-char" in session.texts["scene[cc-small]"]


def test_a_property_is_a_test_and_a_known_difference_an_xfail(doubler, run):
    doubler.append("golden-guard.yaml", 'properties: [same_as: {call: "twice(x, y); y[0] = 0;"}]')
    doubler.edit("scenes.yaml", "  catches: an", "  known_difference: it saturates\n  catches: an")
    write_twice(doubler, "if (x[0] == 100) y[3] = 0;")
    doubler.freeze()
    session = run()
    assert session.named("xfail") == ["scene[cc-large]"]
    assert session.named("failed") == ["property[cc-same_as]"]


@pytest.mark.thorough
def test_vectors_from_elsewhere_are_tested_alike(frozen, run):
    keep_only_the_c(frozen)
    assert run().named("passed") == ALL


def test_of_those_who_share_a_folder_one_runs_and_all_get_its_result(tmp_path):
    runs, barrier = [], threading.Barrier(4)

    def work():
        runs.append(len(runs))
        time.sleep(3 * TICK)  # so that the others have to try the lock again
        return Result(name="ran")

    def ask(_):
        barrier.wait()
        return SharedResults(tmp_path).of("twin", work).name

    with ThreadPoolExecutor(4) as pool:
        assert (list(pool.map(ask, range(4))), runs) == (["ran"] * 4, [0])


@pytest.mark.thorough
def test_xdist_runs_each_twin_once(frozen):
    compiler, log = counting_compiler(frozen)
    write_twice(frozen, "if (x[0] == 100) y[1] = 0;")
    options = ["--golden-guard", "--golden-guard-no-explain", f"--golden-guard-cc={compiler}"]
    command = [sys.executable, "-m", "pytest", *PLUGIN, "-pxdist.plugin", "-n2", "-Werror"]
    assert "1 failed, 3 passed" in frozen.spawn(*command, *options, env=ALONE).out
    assert log.read_text() == "\n"


@needs("gcc")
@pytest.mark.thorough
def test_the_manuals_failure_is_real(imu, run, monkeypatch):
    monkeypatch.setattr("golden_guard.analysis.explanation.SECONDS", 600)
    monkeypatch.setattr(fresh_check, "MOST_INPUTS", fresh_check.LEAST_INPUTS)
    monkeypatch.setattr(python_like, "MOST_INPUTS", fresh_check.LEAST_INPUTS)
    imu.edit("features.c", "n - STD_DDOF", "n - 1")
    prompt, *lines = docs.block_with("docs/python.md", "text", "FAIL").splitlines()
    out = run(*prompt.replace('"', "").split()[3:], explain=True).out
    assert [line for line in lines if line not in ("...", *out.splitlines())] == []
