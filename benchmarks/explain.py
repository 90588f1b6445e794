"""Times `explain` on the log-mel example with a symmetric window, against a failing `test`."""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 5
EXAMPLE = Path(__file__).parents[1] / "examples" / "logmel"
PROGRAM = Path(sys.executable).with_name("golden-guard")


def seconds(project: Path, command: str) -> float:
    start = time.perf_counter()
    arguments = [PROGRAM, command, "--cc", "gcc", "--json", "result.json"]
    subprocess.run(arguments, cwd=project, capture_output=True, check=False)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(shutil.copytree(EXAMPLE, Path(folder, "logmel")))
        source = project / "logmel.c"
        source.write_text(source.read_text().replace("i / WINDOW)", "i / (WINDOW - 1))"))
        rounds = [[seconds(project, name) for name in ("test", "explain")] for _ in range(ROUNDS)]
        (found,) = json.loads((project / "result.json").read_text())["explanations"]
    test, explain = map(statistics.median, zip(*rounds, strict=True))
    print(f"test {test:.1f} s, explain {explain:.1f} s, ratio {explain / test:.1f}")
    print(found["python_like"]["change"], found["c_fix"]["change"], sep="\n")


if __name__ == "__main__":
    main()
