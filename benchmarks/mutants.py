"""The whole of `prove` against universalmutator, on the IMU example's C and scenes, in one run.

universalmutator gets the cheapest test there is: an exported harness, built beforehand, so that
each mutant costs one compile, a link and a run.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 9  # of `prove`
EXAMPLE = Path(__file__).parents[1] / "examples" / "imu"
BIN = Path(sys.executable).parent


def seconds(folder: Path, *command: str | Path, codes: tuple[int, ...] = (0,)) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode not in codes:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


def ours(project: Path) -> tuple[int, float, float]:
    """Return the number of mutants, and the seconds with an empty build cache and a warm one."""
    command = BIN / "golden-guard", "prove", "--cc", "gcc", "--json", "result.json"
    rounds = []
    for number in range(ROUNDS):
        os.environ["XDG_CACHE_HOME"] = str(project.with_name(f"cache{number}"))
        rounds.append([seconds(project, *command, codes=(0, 1)) for _ in ("cold", "warm")])
    cold, warm = map(statistics.median, zip(*rounds, strict=True))
    return json.loads((project / "result.json").read_text())["mutants"]["total"], cold, warm


def theirs(project: Path) -> tuple[int, float]:
    seconds(project, BIN / "golden-guard", "export", "out")
    folder = project / "out" / "src"
    seconds(folder, "sh", "-c", "gcc -O2 -iquote . -c ../harness/*.c && mkdir mutants")
    # In 1.14.1 the MUTANT placeholder crashes, so each mutant is put in the file's place.
    check = "gcc -w -fsyntax-only features.c"
    spent = seconds(folder, BIN / "mutate", "features.c", "--cmd", check, "--mutantDir", "mutants")
    test = "gcc -w features.c gg_*.o -lm -o golden_test && ./golden_test"
    seconds(folder, "sh", "-c", test)
    options = "--mutantDir", "mutants", "--timeout", "1"
    spent += seconds(folder, BIN / "analyze_mutants", "features.c", test, *options)
    judged = ((folder / name).read_text().split() for name in ("killed.txt", "notkilled.txt"))
    return sum(map(len, judged)), spent


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        project = shutil.copytree(EXAMPLE, Path(scratch, "imu"))
        (mutants, cold, warm), (their_mutants, their_time) = ours(project), theirs(project)
    print(f"prove: {mutants} mutants; universalmutator: {their_mutants} in {their_time:.1f} s")
    for name, spent in (("an empty cache", cold), ("the harness built", warm)):
        ratio = (mutants / spent) / (their_mutants / their_time)
        print(f"with {name}, prove takes {spent:.2f} s: {ratio:.0f} times as many a second")
