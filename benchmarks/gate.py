"""Times the commit gate, as ratios to importing NumPy in the same run."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 15
TWINS, FILES = 50, 20_000
EXAMPLE = Path(__file__).parents[1] / "examples" / "imu"
PROGRAM = str(Path(sys.executable).with_name("golden-guard"))
GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
BASELINE = "import numpy"


def run(folder: Path, *command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def repository(folder: Path, twins: int, files: int = 0) -> Path:
    """Make a repository with the plain hooks installed, and a file staged that no twin uses."""
    for number in range(twins):
        shutil.copytree(EXAMPLE, folder / f"twin{number}")
    for number in range(files - sum(path.is_file() for path in folder.rglob("*"))):
        path = folder / "vendor" / f"part{number // 100}" / f"file{number}.c"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"int value{number};\n")
    run(folder, *GIT, "init", "-q")
    run(folder, *GIT, "add", "-A")
    run(folder, *GIT, "-c", "gc.auto=0", "commit", "-q", "-m", "Start")
    run(folder, PROGRAM, "install-hooks")
    (folder / "notes.txt").write_text("Nothing to do with a twin.\n")
    run(folder, *GIT, "add", "notes.txt")
    return folder


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        small = repository(Path(scratch, "small"), 1)
        large = repository(Path(scratch, "large"), TWINS, FILES)
        hook, many = ".git/hooks/pre-commit", f"{TWINS} twins, {FILES:,} files"
        commands = {
            BASELINE: (small, sys.executable, "-c", BASELINE),
            "the hook, no twin touched": (small, hook),
            "check --stamps": (small, PROGRAM, "check", "--stamps"),
            "check": (small, PROGRAM, "check"),
            f"check --stamps, {many}": (large, PROGRAM, "check", "--stamps"),
            f"the hook, no twin touched, {many}": (large, hook),
        }
        # The commands take turns, so that a busy moment slows all of them alike.
        rounds = [{name: run(*what) for name, what in commands.items()} for _ in range(ROUNDS)]
    medians = {name: statistics.median(times[name] for times in rounds) for name in commands}
    for name, median in medians.items():
        print(f"{name:52} {median:5.2f} s {median / medians[BASELINE]:5.1f}")


if __name__ == "__main__":
    main()
