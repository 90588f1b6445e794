"""Times each command on the IMU example, as a ratio to importing NumPy in the same run."""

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
COMMANDS = {
    BASELINE: [sys.executable, "-c", BASELINE],
    **{
        name: [PROGRAM, *name.split()]
        for name in ("check --stamps", "check", "update", "test --cc gcc", "run --cc gcc")
    },
}


def seconds(command: list[str], folder: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
        subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
        # The commands take turns, so that a busy moment slows all of them alike.
        rounds = [{n: seconds(c, folder) for n, c in COMMANDS.items()} for _ in range(ROUNDS)]
    medians = {name: statistics.median(times[name] for times in rounds) for name in COMMANDS}
    for name, median in medians.items():
        print(f"{name:16} {median / medians[BASELINE]:4.1f}")


if __name__ == "__main__":
    main()
