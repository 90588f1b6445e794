"""Small twins for tests to start from."""

import re
import shutil

from tests.helpers.project import ROOT

_IMPORTING = """
vectors: {from: copied.json}
c:
  sources: [twin.c]
  headers: [twin.h]
  call: twice(x, y);
"""


def write_doubler(project, folder="."):
    project.write(
        f"{folder}/golden-guard.yaml",
        """
        reference: twin.py:double
        inputs:
          x: {dtype: float32, shape: [4]}
        outputs:
          y: {dtype: float32, shape: [4], tolerance: {abs: 0.25}}
        c:
          sources: [twin.c]
          headers: [twin.h]
          call: twice(x, y);
        scenes: [scenes.yaml]
        """,
    )
    project.write(f"{folder}/twin.py", "def double(x):\n    return 2 * x\n")
    project.write(f"{folder}/twin.h", "void twice(const float *x, float *y);\n")
    write_twice(project, "", folder)
    project.write(
        f"{folder}/scenes.yaml",
        """
        - name: small
          catches: a wrong factor
          inputs: {x: [1, 2, 3, 4]}
        - name: large
          catches: an overflow
          inputs: {x: [100, 200, 300, 400]}
        """,
    )


def write_twice(project, afterwards, folder="."):
    """The doubler's C, with statements of the test's own after the correct ones."""
    headers = "".join(f"#include <{name}.h>\n" for name in ("math", "stdio", "stdlib", "signal"))
    loop = "for (int i = 0; i < 4; i++) y[i] = 2 * x[i];"
    body = f"void twice(const float *x, float *y) {{\n{loop}\n{afterwards}\n}}\n"
    project.write(f"{folder}/twin.c", headers + body)


def keep_only_the_c(project, config=_IMPORTING):
    """Turn a frozen twin into a firmware repository, with a copy of the JSON and no Python."""
    (project / "golden_vectors.json").rename(project / "copied.json")
    for path in list(project.folder.iterdir()):
        if path.suffix in (".py", ".yaml") or path.name == "golden_vectors.h":
            path.unlink()
    project.write("golden-guard.yaml", config)


def write_peaks(project):
    """A free length, a scalar with a default, two outputs, a count and refusals."""
    project.write(
        "golden-guard.yaml",
        """
        reference: peaks.py:above
        sizes:
          n: {typical: 8, values: [1, 16], refuses: [0, 17]}
        inputs:
          x: {dtype: int16, shape: [n], range: [-2048, 2047]}
          level: {dtype: float32, default: 0.5}
        outputs:
          found: {dtype: int16, shape: [k]}
          mean: {dtype: float64, tolerance: {rel: 1e-12}}
        c:
          sources: [peaks.c]
          headers: [peaks.h]
          call: refused = above(x, n, level, found, &k, &mean) != 0;
        scenes: [scenes.yaml]
        """,
    )
    project.write("peaks.py", "def above(x, level):\n    return x[x > level], x.mean()\n")
    prototype = "int above(int16_t *x, size_t n, float level, int16_t *found, size_t *k, double *m)"
    project.write("peaks.h", f"#include <stddef.h>\n#include <stdint.h>\n{prototype};\n")
    project.write(
        "peaks.c",
        f"""
        #include "peaks.h"
        {prototype} {{
            double sum = 0;
            if (n == 0 || n > 16) return -1;
            *k = 0;
            for (size_t i = 0; i < n; i++) {{
                sum += x[i];
                if (x[i] > level) found[(*k)++] = x[i];
            }}
            *m = sum / n;
            return 0;
        }}
        """,
    )
    project.write(
        "scenes.yaml",
        """
        - name: rising
          catches: a dropped sample
          inputs:
            x: {ramp: {from: -2, step: 1}}
        - name: level
          catches: ">= for >"
          inputs: {x: [4, 5, 6], level: 5}
        """,
    )


def set_c(project, *lines):
    """Adds keys to the config's `c` section."""
    project.configure("  call:", "".join(f"  {line}\n" for line in lines) + "  call:")


def write_kernel(project):
    """A header whose macro takes its body from the call, for C that is too short for a file."""
    project.write("kernel.h", "#define KERNEL(...) __VA_ARGS__\n")


def write_copier(project, dtypes, shape, scenes, options="tolerance: exact", call=None):
    """A twin that hands each input back."""
    copies = "".join(f"memcpy(&out_{d}, &in_{d}, sizeof in_{d});" for d in dtypes)
    lines = [
        "reference: copier.py:same",
        "inputs:",
        *(f"  in_{d}: {{dtype: {d}, shape: {shape}}}" for d in dtypes),
        "outputs:",
        *(f"  out_{d}: {{dtype: {d}, shape: {shape}, {options}}}" for d in dtypes),
        f'c: {{headers: [<string.h>, <math.h>, kernel.h], call: "KERNEL({call or copies})"}}',
        "scenes: [scenes.py]",
    ]
    project.write("golden-guard.yaml", "\n".join(lines))
    write_kernel(project)
    project.write("copier.py", "def same(*arrays):\n    return arrays\n")
    project.write("scenes.py", f"import numpy as np\n{scenes}")
    project.freeze()


def write_with_every_source(project):
    """The doubler, with a contract, a helper module, a watched table and a recording."""
    write_doubler(project)
    project.configure("scenes: [scenes.yaml]", "scenes: [scenes.yaml, recorded.py]")
    project.append("golden-guard.yaml", "contract: contract.yaml\nwatch: [data]")
    project.write("contract.yaml", "RATE_HZ: 50\n")
    project.write("data/tables/offset.txt", "0\n")
    project.write("data/walk.csv", "5,6,7,8\n")
    project.write("helper.py", "GAIN = 2\n")
    project.write(
        "twin.py",
        """
        from pathlib import Path

        import helper

        OFFSET = int((Path(__file__).resolve().parent / "data/tables/offset.txt").read_text())

        def double(x):
            return helper.GAIN * x + OFFSET
        """,
    )
    project.write(
        "recorded.py",
        '''
        def scene_walk():
            """A real recording."""
            with open("data/walk.csv") as file:
                return [float(cell) for cell in file.read().split(",")]
        ''',
    )


def write_scalar(project, c, python, scenes, x="int16", y="int32", more=""):
    """A twin of `f(x)`, given the C, the Python's expression, and the x of each scene."""
    project.write(
        "golden-guard.yaml",
        f"""
        reference: twin.py:f
        inputs:
          x: {{dtype: {x}}}
        outputs:
          y: {{dtype: {y}}}
        c:
          sources: [twin.c]
          headers: [twin.h]
          call: y = f(x);
        scenes: [scenes.yaml]
        """,
    )
    project.append("golden-guard.yaml", more)
    project.write("twin.py", f"import numpy as np\n\ndef f(x):\n    return {python}\n")
    project.write("twin.c", c)
    head = re.search(r"\w+ f\(.*?\)", c)
    project.write("twin.h", f"{head[0] if head else 'int f(int x)'};\n")
    lines = (f"- {{name: s{n}, catches: it, inputs: {{x: {v}}}}}\n" for n, v in enumerate(scenes))
    project.write("scenes.yaml", "".join(lines))
    project.freeze()


def write_clipper(project, scenes=(-7, 30), **options):
    """Its scenes never get to the limit."""
    c = "int f(int x) {\n    if (x > 100)\n        return 100;\n    return x;\n}\n"
    write_scalar(project, c, "min(x, 100)", scenes, **options)


def declare_stateful(project, *lines):
    """Says that the frozen twin keeps state, which takes a reason."""
    set_c(project, "stateful: true", *lines)
    project.freeze("--reason", "It keeps state")


def copy_twin(project, name):
    """Copy one of the twins in tests/rounding/twins, whose C is right."""
    shutil.copytree(
        ROOT / "tests" / "rounding" / "twins" / name, project.folder, dirs_exist_ok=True
    )
    (project / "twin.yaml").rename(project / "golden-guard.yaml")
