"""A file of 1,000 lines, through the real program and on a terminal."""

import json
import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest

from tests.helpers.project import PROGRAM

BANDS = 48
FUNCTION = """
static float band_#(const int16_t *x, int n)
{
    float sum = 0.0f;
    int count = 0;

    for (int i = 0; i < n; i++) {
        const int value = x[i] - OFFSET;

        if (value < -LIMIT * #) {
            continue;
        }
        sum += fabsf(value / 4096.0f);
        count++;
    }
    if (count == 0) {
        return -1.0f;
    }
    return logf(1.0f + sum / count);
}

"""
PYTHON = f"""
import numpy as np

def bands(x):
    kept = (x[x - 7.0 >= -100 * k] - 7.0 for k in range({BANDS}))
    return [np.log(1 + np.abs(v / 4096).mean()) if v.size else -1 for v in kept]
"""
CONFIG = f"""
reference: bands.py:bands
inputs: {{x: {{dtype: int16, shape: [16]}}}}
outputs: {{y: {{dtype: float32, shape: [{BANDS}], tolerance: {{abs: 1e-4}}}}}}
c: {{sources: [bands.c], headers: [bands.h], call: "bands(x, 16, y);"}}
scenes: [builtin:edges]
"""


def write_bands(project):
    head = "void bands(const int16_t *x, int n, float *y)"
    calls = "".join(f"    y[{k}] = band_{k}(x, n);\n" for k in range(BANDS))
    functions = "".join(FUNCTION.replace("#", str(k)) for k in range(BANDS))
    top = '#include <math.h>\n#include "bands.h"\n#define OFFSET 7\n#define LIMIT 100\n'
    project.write("bands.c", f"{top}{functions}{head}\n{{\n{calls}}}\n")
    project.write("bands.h", f"#include <stdint.h>\n{head};\n")
    project.write("bands.py", PYTHON)
    project.write("golden-guard.yaml", CONFIG)
    project.ok("update")


@pytest.mark.thorough
def test_a_long_file_is_proved_under_a_progress_bar(project):
    write_bands(project)
    assert project.read("bands.c").count("\n") > 1000
    ours, theirs = pty.openpty()
    command = [PROGRAM, "prove", "--inputs", "30", "--json", "result.json"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs) as process:
        os.close(theirs)
        drawn = b""
        with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
            while more := terminal.read(4096):
                drawn += more
    result = json.loads(project.read("result.json"))
    assert (process.returncode, result["mutants"]["total"] > 3000) == (1, True)
    assert result["proofs"][0]["compiled_singly"] == 0
    assert re.search(rb"\[[#-]{20}\] running the scenes on mutants \([\d,]+ of \d,\d+\)", drawn)
    assert drawn.endswith(b"\r\x1b[K")
