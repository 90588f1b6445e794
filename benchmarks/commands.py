"""Times the everyday commands on the IMU example, against the release and an import of NumPy."""

import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from versions import GIT, Version, installed, medians

ROUNDS = 15
TWINS, FILES = 50, 20_000
BASELINE = "import numpy"
HOOK = ".git/hooks/pre-commit"


def repository(version: Version, example: Path, twins: int, files: int = 0) -> Path:
    """Make a repository with the plain hooks installed, and a file staged that no twin uses."""
    folder = version.home / f"{twins} twins"
    for number in range(twins):
        shutil.copytree(example, folder / f"twin{number}", ignore=shutil.ignore_patterns(".git"))
    for number in range(files - sum(path.is_file() for path in folder.rglob("*"))):
        path = folder / "vendor" / f"part{number // 100}" / f"file{number}.c"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"int value{number};\n")
    version.commit(folder)
    version.seconds(folder, "golden-guard", "install-hooks")
    (folder / "notes.txt").write_text("Nothing to do with a twin.\n")
    version.seconds(folder, *GIT, "add", "notes.txt")
    return folder


def timers(version: Version, example: Path) -> dict[str, Callable[[], float]]:
    imu = version.project(example, "imu")
    one, many = repository(version, imu, 1), repository(version, imu, TWINS, FILES)

    def command(text: str, folder: Path = imu, cold: bool = False) -> Callable[[], float]:
        return partial(version.seconds, folder, "golden-guard", *text.split(), cold=cold)

    return {
        BASELINE: partial(version.seconds, imu, "python", "-c", BASELINE),
        "the hook, no twin touched": partial(version.seconds, one, HOOK),
        f"the hook, none of {TWINS} touched": partial(version.seconds, many, HOOK),
        "check --stamps": command("check --stamps"),
        f"check --stamps, {TWINS} twins": command("check --stamps", many),
        "check": command("check"),
        "check, cold": command("check", cold=True),
        "update": command("update"),
        "test --cc gcc": command("test --cc gcc"),
        "test --cc gcc, cold": command("test --cc gcc", cold=True),
        "test --cc cortex-m4f": command("test --cc cortex-m4f"),
        "run --cc gcc": command("run --cc gcc"),
        "run --cc gcc, cold": command("run --cc gcc", cold=True),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        old, new = installed(Path(scratch))
        own = {version: timers(version, old.source / "examples" / "imu") for version in (old, new)}
        both = {(name, version): own[version][name] for name in own[new] for version in own}
        spent = medians(both, ROUNDS)
    print(f"{'':32} seconds  over NumPy's import (the release's)  times as fast as {old.name}")
    for name in own[new]:
        now, then = (spent[name, version] / spent[BASELINE, new] for version in (new, old))
        print(f"{name:32} {spent[name, new]:7.2f} {now:10.1f} ({then:.1f}) {then / now:24.2f}")


if __name__ == "__main__":
    main()
