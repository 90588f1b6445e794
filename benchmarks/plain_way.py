"""Golden vectors written the plain way: indented JSON, and a header of initialiser lists.

Run in a twin's folder that scale.py has made: plain_way.py update|check SCENES
"""

import json
import sys
from pathlib import Path

import numpy as np

MAIN = """
#include <math.h>
#include "plain.h"
#include "twin.h"
int main(void) {
    static float y[VALUES];
    int wrong = 0;
    for (int scene = 0; scene < SCENES; scene++) {
        twin(inputs[scene], y);
        for (int i = 0; i < VALUES; i++) wrong |= !(fabsf(y[i] - expected[scene][i]) <= 1e-2f);
    }
    return wrong;
}
"""


def render(count: int) -> dict[str, str]:
    from twin import reference

    clips = np.random.default_rng(0).integers(-12000, 12000, (count, 16000), np.int16)
    outputs = [reference(clip).astype(np.float32) for clip in clips]
    # Nine digits hold a float. Python's own seventeen would make the baseline larger still.
    short = [np.array([float(f"{v:.9g}") for v in y.ravel().tolist()]) for y in outputs]
    scenes = [
        {"name": f"clip_{n}", "input": x.tolist(), "expected": y.reshape(outputs[0].shape).tolist()}
        for n, (x, y) in enumerate(zip(clips, short, strict=True))
    ]

    def rows(arrays) -> str:
        return ",\n".join("{" + ", ".join(map(repr, a.tolist())) + "}" for a in arrays)

    header = (
        f"#define SCENES {count}\n#define VALUES {outputs[0].size}\n"
        f"static const short inputs[SCENES][16000] = {{{rows(clips)}}};\n"
        f"static const float expected[SCENES][VALUES] = {{{rows(short)}}};\n"
    )
    text = json.dumps({"scenes": scenes}, indent=2)
    return {"plain.json": text, "plain.h": header, "plain_main.c": MAIN}


if __name__ == "__main__":
    sys.path.insert(0, ".")
    for name, text in render(int(sys.argv[2])).items():
        if sys.argv[1] == "update":
            Path(name).write_text(text)
        elif Path(name).read_text() != text:
            sys.exit(f"{name} is stale")
