"""Vectors of one-second 16 kHz clips, against the same written the plain way, in one run."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 3
SCENES = 100
PROGRAM = str(Path(sys.executable).with_name("golden-guard"))
PLAIN = [sys.executable, str(Path(__file__).with_name("plain_way.py"))]

# The shape of the output, the reference, and the C. Both are cheap, so that the tools are timed.
TWINS = {
    "a filter": (
        [16000],
        "np.diff(x / 32768, prepend=0) * 0.97",
        "for (int i = 0; i < 16000; i++) y[i] = (x[i] - (i ? x[i - 1] : 0)) / 32768.0f * 0.97f;",
    ),
    "features": (
        [49, 32],
        "np.log(1 + np.sum(x[:15680].reshape(49, 32, 10) ** 2.0, axis=2))",
        "for (int i = 0; i < 1568; i++) { float s = 1;"
        " for (int k = 10 * i; k < 10 * i + 10; k++) s += (float)x[k] * x[k]; y[i] = logf(s); }",
    ),
}


def write(folder: Path, scenes: int, shape: list[int], python: str, c: str) -> Path:
    scene = "- {name: clip_#, catches: it, inputs: {x: {noise: {amplitude: 12000, seed: #}}}}\n"
    files = {
        "golden-guard.yaml": f"""
            reference: twin.py:reference
            inputs: {{x: {{dtype: int16, shape: [16000]}}}}
            outputs: {{y: {{dtype: float32, shape: {shape}, tolerance: {{rms: 1e-4}}}}}}
            c: {{sources: [twin.c], headers: [twin.h], call: "twin(x, (float *)y);"}}
            scenes: [scenes.yaml]
        """,
        "scenes.yaml": "".join(scene.replace("#", str(n)) for n in range(scenes)),
        "twin.py": f"import numpy as np\ndef reference(x): return {python}\n",
        "twin.h": "void twin(const short *x, float *y);\n",
        "twin.c": f"#include <math.h>\nvoid twin(const short *x, float *y) {{ {c} }}\n",
    }
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def measure(folder: Path, *command: str) -> tuple[float, float]:
    """Return the seconds, and the largest process's megabytes. The build cache starts empty."""
    with tempfile.TemporaryDirectory() as cache:
        variables, start = {**os.environ, "XDG_CACHE_HOME": cache}, time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=folder, env=variables, **quiet) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {' '.join(command)}")
        return time.perf_counter() - start, usage.ru_maxrss / 1000


def compare(scratch: Path, name: str) -> None:
    some, many = (write(scratch / f"{name} {n}", n, *TWINS[name]) for n in (SCENES, 10 * SCENES))
    for folder in (some, many):
        measure(folder, PROGRAM, "update")
    measure(some, *PLAIN, "update", str(SCENES))
    ours, plain = ((some / file).stat().st_size for file in ("golden_vectors.json", "plain.json"))
    print(f"{name}: the JSON is {ours / plain:.2f} of the plain one")
    build = "gcc -O2 plain_main.c twin.c -lm -o plain && ./plain"
    for command, baseline in (
        (["check"], [*PLAIN, "check", str(SCENES)]),
        (["test", "--cc", "gcc"], ["sh", "-c", build]),
    ):
        # The commands take turns, so that a busy moment slows all of them alike.
        runs = (some, *baseline), (some, PROGRAM, *command), (many, PROGRAM, *command)
        rounds = [[measure(*run) for run in runs] for _ in range(ROUNDS)]
        (slow, heavy), (fast, light), (tenfold, heavier) = (
            map(statistics.median, zip(*same, strict=True)) for same in zip(*rounds, strict=True)
        )
        print(
            f"  {command[0]:5} {fast:.2f} s, {slow / fast:4.1f} times as fast,"
            f" in {light / heavy:.2f} of the memory ({light:.0f} MB);"
            f" ten times the scenes take {tenfold / fast:.1f} times as long,"
            f" in {heavier / light:.1f} times the memory"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in TWINS:
            compare(Path(scratch), name)
