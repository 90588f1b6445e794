"""Times `init`, `update` and `run` on nothing but the Python and the C of the log-mel example."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

from versions import GIT, ROOT, Version, installed, medians

ROUNDS = 3
FILES = "logmel.py", "settings.py", "logmel.c", "logmel.h"


def first_verdict(version: Version) -> float:
    """Return the seconds until the first command that fails, or until `run` has passed."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in FILES:
            shutil.copy(ROOT / "examples" / "logmel" / file, folder)
        version.seconds(folder, *GIT, "init", "-q")
        script = "golden-guard init && golden-guard update && golden-guard run; echo $? > code"
        spent = version.seconds(folder, "sh", "-c", f"({script}) < /dev/null", cold=True)
        print(f"{version.name}: exit code {(folder / 'code').read_text().strip()}")
    return spent


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        both = installed(Path(scratch))
        spent = medians({version: partial(first_verdict, version) for version in both}, ROUNDS)
    for version, seconds in spent.items():
        print(f"{version.name}: {seconds:.1f} s")


if __name__ == "__main__":
    main()
