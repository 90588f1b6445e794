"""Where the drafted call hands the C a copy, the copy is watched as an input or an output is."""

import pytest

from golden_guard.support.findings import Exit
from tests.init.test_shapes import drafted

_ROWS = (
    """def run(points):
    return {"top": max(p["y"] for p in points), "count": sum(p["x"] > 0 for p in points)}""",
    """typedef struct { int16_t x; float y; } point_t;
    typedef struct { float top; int32_t count; } span_t;
    void run(const point_t *points, int n, span_t *span) {
        span->top = points[0].y; span->count = 0;
        for (int i = 0; i < n; i++) {
            if (points[i].y > span->top) span->top = points[i].y;
            span->count += points[i].x > 0;
        }
        return;
    }""",
    [
        ("return;", "if (points[n].y > span->top) span->top = 0;", "past the end of its input"),
        ("return;", "((point_t *)points)[n - 1].y += 1;", "input"),
        ("return;", "span[1].top = 0;", "past the end"),
        ("span->count = 0;", "", "count"),
    ],
)
_COPIES = {
    "rows in and a struct out": (*_ROWS, "dsp.c"),
    "the same in C++": (*_ROWS, "dsp.cpp"),
    "rows that the C overwrites": (
        'def run(points): return points[0]["x"] / 2 + points[0]["y"] / 2',
        """typedef struct { float x, y; } point_t;
        float run(point_t *points, int n) {
            for (int i = 0; i < n; i++) points[i].x /= 2, points[i].y /= 2;
            return points[0].x + points[0].y;
        }""",
        [("i < n", "i <= n", "past the end")],
        "dsp.c",
    ),
    "rows out": (
        'def run(x): return {"half": x / 2, "twice": x * 2}',
        """typedef struct { float half, twice; } pair_t;
        void run(const float *x, int n, pair_t *out) {
            for (int i = 0; i < n; i++) out[i].half = x[i] / 2, out[i].twice = x[i] * 2;
            return;
        }""",
        [
            ("return;", "out[n].twice = 0;", "past the end"),
            ("return;", "out[-1].half = 0;", "before"),
            ("i++) out", "i++) if (x[i]) out", "never written"),
        ],
        "dsp.c",
    ),
    "an array in a struct": (
        "def run(x): return x.max()",
        """typedef struct { float x[8]; } window_t;
        float run(const window_t *w) {
            const float *x = w->x;
            float top = x[0];
            for (int i = 0; i < 8; i++) if (x[i] > top) top = x[i];
            return top;
        }""",
        [
            ("return top;", "return x[8] > 1e30f ? 0 : top;", "past the end of its input"),
            ("return top;", "*(float *)x += 1; return top;", "input"),
        ],
        "dsp.c",
    ),
    "a reference": (
        "def run(x): return x[0] / 2 + x[1] / 2",
        "void run(const float x[2], float &total) { total = 0; total += x[0] / 2 + x[1] / 2; }",
        [("total = 0;", "", "total")],
        "dsp.cpp",
    ),
    "in place": (
        "def run(x): return x / 2",
        "void run(float *x, int n) { for (int i = 0; i < n; i++) x[i] /= 2; return; }",
        [("return;", "x[0] += x[n];", "past the end of its input")],
        "dsp.c",
    ),
    "working space": (
        "def run(x): return x[0] / 2",
        "float run(const float x[2], float tmp[4]) { tmp[3] = x[0] / 2; return tmp[3]; }",
        [("return", "tmp[4] = 0; return", "past the end")],
        "dsp.c",
    ),
    "containers": (
        "def run(x): return x[:2] * 2",
        """#include <array>
        #include <vector>
        void run(const std::vector<float> &x, std::array<float, 2> &y) {
            for (int i = 0; i < 2; i++) y[i] = x[i] * 2;
            return;
        }""",
        [
            ("y[i] =", "y[i] +=", "y"),
            ("return;", "y.data()[2] = 0;", "past the end"),
            ("return;", "y[0] += x[x.size()];", "Assertion"),
        ],
        "dsp.cpp",
    ),
}


@pytest.mark.sample("an array in a struct")
@pytest.mark.parametrize(("python", "c", "mistakes", "file"), _COPIES.values(), ids=_COPIES)
def test_a_misuse_of_a_copy_fails_on_this_computer(project, python, c, mistakes, file):
    _, config = drafted(project, python, c, file)
    project.ok("update")
    project.ok("test")
    right = project.read(file)
    for old, new, said in mistakes:
        project.edit(file, old, new)
        ran = project.run("test")
        assert (ran.code, said in ran.out) == (Exit.WRONG, True), (new, config["c"], ran.out)
        project.write(file, right)
