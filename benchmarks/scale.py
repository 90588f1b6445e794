"""Vectors of one-second 16 kHz clips, against the release and the plain way, in one run."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from versions import Version, installed

ROUNDS = 5
SCENES = 100
PLAIN_WAY = Path(__file__).with_name("plain_way.py")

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


def measure(folder: Path, *command: str | Path, cache: Path | None = None) -> tuple[float, float]:
    """Return the seconds, and the largest process's megabytes. By default the cache is empty."""
    with tempfile.TemporaryDirectory() as empty:
        variables, start = (
            {**os.environ, "XDG_CACHE_HOME": str(cache or empty)},
            time.perf_counter(),
        )
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=folder, env=variables, **quiet) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {command}")
        return time.perf_counter() - start, usage.ru_maxrss / 1000


def frozen(version: Version, name: str, scenes: int) -> Callable[..., tuple[float, float]]:
    """Return a function that measures one of this version's commands on such a twin."""
    folder = write(version.home / f"{name} {scenes}", scenes, *TWINS[name])
    run = partial(measure, folder, version.home / "venv" / "bin" / "golden-guard")
    run("update")
    return run


def compare(old: Version, new: Version, name: str) -> None:
    released, some = frozen(old, name, SCENES), frozen(new, name, SCENES)
    many, folder = frozen(new, name, 10 * SCENES), new.home / f"{name} {SCENES}"
    plain = partial(measure, folder, new.home / "venv" / "bin" / "python", PLAIN_WAY)
    plain("update", str(SCENES))
    sizes = [(folder / file).stat().st_size for file in ("golden_vectors.json", "plain.json")]
    print(f"{name}: the JSON is {sizes[0] / sizes[1]:.2f} of the plain one")
    build = "gcc -O2 plain_main.c twin.c -lm -o plain && ./plain"
    for command, baseline in (
        (["check"], partial(plain, "check", str(SCENES))),
        (["test", "--cc", "gcc"], partial(measure, folder, "sh", "-c", build)),
    ):
        runs = {
            "the plain way": baseline,
            f"{old.name}, cold": partial(released, *command),
            "cold": partial(some, *command),
            "again": partial(some, *command, cache=new.home / "cache"),
            "cold, ten times the clips": partial(many, *command),
        }
        # The commands take turns, so that a busy moment slows all of them alike.
        rounds = [{label: run() for label, run in runs.items()} for _ in range(ROUNDS)]
        plainly = statistics.median(each["the plain way"][0] for each in rounds)
        for label in runs:
            spent, memory = (statistics.median(each[label][n] for each in rounds) for n in (0, 1))
            print(
                f"  {command[0]:5} {label:26} {spent:5.2f} s, {memory:4.0f} MB,"
                f" {plainly / spent:4.1f} times as fast as the plain way"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        both = installed(Path(scratch))
        for name in sys.argv[1:] or TWINS:
            compare(*both, name)
