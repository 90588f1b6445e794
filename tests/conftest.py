import gc
import os
import shutil
import subprocess
import sys
from itertools import islice
from subprocess import PIPE

import pytest
from hypothesis import HealthCheck, settings

from golden_guard.analysis.context import AnalysisContext
from golden_guard.reference.process import CHILD_FOLDER
from golden_guard.support.cache_folder import cache_folder
from tests.helpers import selection
from tests.helpers.environment import own_environment
from tests.helpers.fake_github import FakeGitHub
from tests.helpers.project import ROOT, Project
from tests.helpers.release import released
from tests.helpers.twins import write_doubler

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

collect_ignore = ["platforms"]  # a suite of its own, which `make test-windows` runs


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a time limit or for the disk."""
    return (os.cpu_count() or 1) + 1


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keep the garbage collector from going over the modules and the tests again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_collection_modifyitems(config, items):
    if os.environ.get("EVERY_COMBINATION"):
        return
    spared = selection.spared(items)
    config.hook.pytest_deselected(items=list(spared))
    items[:] = [item for item in items if item not in spared]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"Under CI=true a skip is a failure. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True, scope="session")
def _own_environment(tmp_path_factory):
    with own_environment(tmp_path_factory.mktemp("cache")):
        yield


@pytest.fixture(autouse=True, scope="session")
def _warm_python(_own_environment, tmp_path_factory):
    home = tmp_path_factory.mktemp("warm")
    source = ROOT / "tests" / "helpers" / "warm_python"
    command = [sys.executable, "-u", f"{source}.py", CHILD_FOLDER / "__main__.py"]
    with subprocess.Popen(command, cwd=home, stdin=PIPE, stdout=PIPE) as server:
        subprocess.check_call(["cc", f'-DHOME="{home}"', f"{source}.c", "-o", home / "python"])
        assert server.stdout.readline() == b"ready\n"
        Project.warm_python = home
        yield


@pytest.fixture
def tmp_path(tmp_path, tmp_path_factory):
    """Empty, but at the same path for every test, so that the build cache spares most compiles."""
    folder = tmp_path_factory.getbasetemp() / "running"
    folder.mkdir()
    memos = cache_folder() / "memos"
    yield folder
    folder.rename(tmp_path / "left")
    shutil.rmtree(memos, ignore_errors=True)  # Another test may have the same config.


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty folder, which is also the working folder."""
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return Project(folder)


@pytest.fixture
def imu(project):
    shutil.copytree(ROOT / "examples" / "imu", project.folder, dirs_exist_ok=True)
    return project


@pytest.fixture
def doubler(project):
    """The smallest twin, not yet frozen."""
    write_doubler(project)
    return project


@pytest.fixture
def frozen(doubler):
    doubler.freeze()
    return doubler


@pytest.fixture
def hunt(project, monkeypatch):
    """Give a `hunt` that a count of inputs ends, and no clock. Its inputs are always the same."""
    stream = AnalysisContext.candidates

    def run(*options, inputs=150):
        monkeypatch.setattr(AnalysisContext, "candidates", lambda it: islice(stream(it), inputs))
        return project.result("hunt", "--seconds", "300", *options)

    return run


@pytest.fixture
def github():
    with FakeGitHub() as server:
        yield server


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    return released(tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="session")
def offline_pip():
    """Variables that make pip install from the wheels that `make test` downloaded."""
    wheels = ROOT / ".venv" / "wheels"
    if not (wheels / "downloaded").exists():
        pytest.skip("the wheels are missing: `make test` downloads them")
    return {
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(wheels),
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_NO_COMPILE": "0",  # pip reads this backwards: 0 skips compiling, and halves the time
    }
