"""Installs the released golden-guard beside this one, and times commands in turns."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

RELEASE = "69fe683"
ROOT = Path(__file__).parents[1]
GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]

Name = TypeVar("Name")


@dataclass(frozen=True)
class Version:
    name: str
    source: Path
    home: Path  # of its environment, its build cache and its projects

    def seconds(
        self, folder: Path, *command: str | Path, cold: bool = False, codes: tuple[int, ...] = (0,)
    ) -> float:
        """Time a command that finds this version first. A `cold` one has an empty cache."""
        path = f"{self.home / 'venv' / 'bin'}{os.pathsep}{os.environ['PATH']}"
        with tempfile.TemporaryDirectory() as empty:
            cache = empty if cold else str(self.home / "cache")
            variables = {**os.environ, "PATH": path, "XDG_CACHE_HOME": cache}
            variables.pop("PYTHONDONTWRITEBYTECODE", None)
            start = time.perf_counter()
            done = subprocess.run(command, cwd=folder, env=variables, capture_output=True)
            spent = time.perf_counter() - start
        if done.returncode not in codes:
            sys.exit(f"{command} failed in {self.name}:\n{(done.stdout + done.stderr).decode()}")
        return spent

    def project(self, example: Path, name: str) -> Path:
        """Return a repository that holds the example, with vectors that this version wrote."""
        folder = Path(shutil.copytree(example, self.home / name))
        self.seconds(folder, "golden-guard", "update")
        self.commit(folder)
        return folder

    def commit(self, folder: Path) -> None:
        self.seconds(folder, *GIT, "init", "-q")
        self.seconds(folder, *GIT, "add", "-A")
        self.seconds(folder, *GIT, "-c", "gc.auto=0", "commit", "-q", "-m", "Start")


def installed(scratch: Path) -> tuple[Version, Version]:
    """Return the release and this version, each in a new environment with the same libraries."""
    archive, source = scratch / "release.tar", scratch / "release"
    subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, source)
    both = Version(RELEASE, source, scratch / "old"), Version("this version", ROOT, scratch / "new")
    for version in both:
        venv.create(version.home / "venv", symlinks=True, with_pip=True)
        pinned = "--constraint", ROOT / "constraints.txt"
        # The log-mel example's reference needs SciPy.
        version.seconds(scratch, "pip", "install", "--quiet", *pinned, version.source, "scipy")
    return both


def medians(timers: Mapping[Name, Callable[[], float]], rounds: int) -> dict[Name, float]:
    """The timers take turns, so that a busy moment slows all of them alike."""
    times = [{name: timer() for name, timer in timers.items()} for _ in range(rounds)]
    return {name: statistics.median(each[name] for each in times) for name in timers}
