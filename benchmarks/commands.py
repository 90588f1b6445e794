"""Times each command on the IMU example, as a ratio to importing NumPy in the same run."""

import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 15
EXAMPLE = Path(__file__).parents[1] / "examples" / "imu"
PROGRAM = str(Path(sys.executable).with_name("golden-guard"))

BASELINE = "import numpy"
BARE = "bare compile and run"


def ours(*names: str, cold: bool = False) -> dict[str, list[str]]:
    suffix = ", cold" if cold else ""
    return {name + suffix: [PROGRAM, *name.split()] for name in names}


COMMANDS = {
    BASELINE: [sys.executable, "-c", BASELINE],
    BARE: ["sh", "-c", "cd out && gcc -O2 -iquote src src/*.c harness/*.c -lm && ./a.out"],
    **ours("update"),
    **ours("test --cc gcc", "test --cc cortex-m4f", cold=True),
    **ours("test --cc gcc", "test --cc cortex-m4f", "run --cc gcc"),
}


def seconds(name: str, project: Path) -> float:
    with tempfile.TemporaryDirectory() as empty:
        cache = empty if name.endswith("cold") else str(project.with_name("cache"))
        environment = {**os.environ, "XDG_CACHE_HOME": cache}
        start = time.perf_counter()
        subprocess.run(
            COMMANDS[name], cwd=project, env=environment, check=True, stdout=subprocess.DEVNULL
        )
        return time.perf_counter() - start


def compiles_when_nothing_changed(project: Path) -> int:
    notes, spy = project.with_name("notes"), project.with_name("spy")
    spy.write_text(f'#!/bin/sh\necho "$@" >> {shlex.quote(str(notes))}\nexec gcc "$@"\n')
    spy.chmod(0o755)
    environment = {**os.environ, "XDG_CACHE_HOME": str(project.with_name("cache"))}
    for _ in range(2):
        notes.write_text("")
        command = [PROGRAM, "test", "--cc", str(spy)]
        subprocess.run(command, cwd=project, env=environment, check=True, capture_output=True)
    return sum(line != "--version" for line in notes.read_text().splitlines())


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(shutil.copytree(EXAMPLE, Path(folder, "imu")))
        for command in (["git", "init", "-q"], [PROGRAM, "export", "out"]):
            subprocess.run(command, cwd=project, check=True, stdout=subprocess.DEVNULL)
        # The commands take turns, so that a busy moment slows all of them alike.
        rounds = [{name: seconds(name, project) for name in COMMANDS} for _ in range(ROUNDS)]
        compiles = compiles_when_nothing_changed(project)
    medians = {name: statistics.median(times[name] for times in rounds) for name in COMMANDS}
    for name, median in medians.items():
        print(f"{name:28} {median:5.2f} s {median / medians[BASELINE]:4.1f}")
    print(f"compiles and links with nothing changed: {compiles}")


if __name__ == "__main__":
    main()
