"""Times the whole of `prove` against the release and against universalmutator, in one run.

Both versions get the release's examples, so that they have the same scenes and tolerances.
universalmutator gets the cheapest test there is: an exported harness, built beforehand, so that
each mutant costs one compile, a link and a run.
"""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

from versions import ROOT, Version, installed, medians

ROUNDS = {"imu": 9, "logmel": 3}
BIN = Path(sys.executable).parent
PROVE = "golden-guard", "prove", "--cc", "gcc", "--json", "result.json"


def rates(projects: dict[str, tuple[Version, Path]], rounds: int) -> dict[str, float]:
    """Print what `prove` finds in each project, and return its mutants a second."""
    timers = {
        name: partial(version.seconds, folder, *PROVE, codes=(0, 1))
        for name, (version, folder) in projects.items()
    }
    found = {}
    for name, spent in medians(timers, rounds).items():
        mutants = json.loads((projects[name][1] / "result.json").read_text())["mutants"]
        print(f"{name:44} {spent:5.2f} s, {mutants['total']} mutants, {mutants['missed']} missed")
        found[name] = mutants["total"] / spent
    return found


def universalmutator(version: Version, project: Path) -> float:
    """Return how many mutants that compile it makes and judges in a second."""
    version.seconds(project, "golden-guard", "export", "out")
    folder = project / "out" / "src"
    seconds = partial(version.seconds, folder)
    seconds("sh", "-c", "gcc -O2 -iquote . -c ../harness/*.c && mkdir mutants")
    # In 1.14.1 the MUTANT placeholder crashes, so each mutant is put in the file's place.
    check = "gcc -w -fsyntax-only features.c"
    spent = seconds(BIN / "mutate", "features.c", "--cmd", check, "--mutantDir", "mutants")
    test = "gcc -w features.c gg_*.o -lm -o golden_test && ./golden_test"
    seconds("sh", "-c", test)
    options = "--mutantDir", "mutants", "--timeout", "1"
    spent += seconds(BIN / "analyze_mutants", "features.c", test, *options)
    judged = ((folder / name).read_text().split() for name in ("killed.txt", "notkilled.txt"))
    mutants = sum(map(len, judged))
    print(f"{'imu, universalmutator':44} {spent:5.1f} s, {mutants} mutants")
    return mutants / spent


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        old, new = installed(Path(scratch))

        def in_both(name: str) -> dict[str, tuple[Version, Path]]:
            example = old.source / "examples" / name
            return {f"{name}, {v.name}": (v, v.project(example, name)) for v in (old, new)}

        auto = new, new.project(ROOT / "examples" / "logmel", "auto")
        rates({**in_both("logmel"), f"logmel under `auto`, {new.name}": auto}, ROUNDS["logmel"])
        ours = rates(in_both("imu"), ROUNDS["imu"])
        theirs = universalmutator(new, new.home / "imu")
    for name, rate in ours.items():
        print(f"{name}: {rate / theirs:.0f} times universalmutator's mutants a second")


if __name__ == "__main__":
    main()
