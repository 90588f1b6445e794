"""`init` finds how an output's length follows from the input's, and tests enough of it."""

import math

import pytest

from golden_guard.init import formulas, probing
from golden_guard.support.yaml_document import read_yaml


def found(length_at, **typical):
    runs = [typical]
    for name, n in typical.items():
        runs += [{**typical, name: n + n // 4 + 1}, {**typical, name: 2 * n}]
    seen = [(sizes, length_at(**sizes)) for sizes in runs if length_at(**sizes) is not None]
    return formulas.find(lambda sizes: length_at(**sizes), seen)


@pytest.mark.parametrize(
    "text",
    [
        "n - 1",
        "n + 4",
        "2 * n",
        "2 * n - 1",
        "3 * (n - 1)",
        "n // 4",
        "(n + 3) // 4",
        "(n - 1) // 2",
        "n // 2 + 1",
        "(n + 127) // 128 + 1",
        "(n - 400) // 160 + 1",
        "(n - 512) // 256 + 1",
        "20 * ((n - 400) // 160 + 1)",
        "20 * (n // 160) + 3",
    ],
)
@pytest.mark.parametrize("typical", [1024, 1001])
def test_a_formula_is_found_as_people_write_it(text, typical):
    formula = found(lambda n: max(0, eval(text)), n=typical)
    assert formula.text == text
    for n in range(600):
        wraps = formula.is_empty_if and eval(formula.is_empty_if)
        assert (0 if wraps else eval(text)) == max(0, eval(text)), n


@pytest.mark.parametrize(
    ("length_at", "text"),
    [
        (lambda n: None if n % 4 else n // 4, "n // 4"),
        (lambda n: n // 2 + 1 if n.bit_count() == 1 else None, "n // 2 + 1"),
        (lambda n: max(1, (n - 400) // 160 + 1), "(n - 400) // 160 + 1"),
        (lambda n: n - 1 if n in (256, 512, 1024, 2048, 4096) else None, "n - 1"),
        (lambda n: n - 1 if n in (512, 1024, 2048, 4096) else None, None),
        (lambda n: min(n - 1, 3000), None),
        (lambda n: 2 * n // 3, None),
        (lambda n: math.isqrt(n), None),
        (lambda n: 1 << (n - 1).bit_length(), None),
    ],
)
def test_a_formula_must_hold_at_further_lengths_that_the_reference_accepts(length_at, text):
    formula = found(length_at, n=1024)
    assert (formula and formula.text) == text


def test_an_axis_may_add_up_two_sizes_but_not_multiply_them():
    assert found(lambda m, n: abs(n - m) + 1, m=5, n=256).text == "n - m + 1"
    assert found(lambda m, n: n * m, m=5, n=256) is None


def test_a_length_that_the_data_decides_has_no_formula():
    seen = [({"n": 64}, 63), ({"n": 64}, 12), ({"n": 128}, 127)]
    assert formulas.find(lambda sizes: sizes["n"] - 1, seen) is None


def drafted(project, python, c):
    project.write("model.py", f"import numpy as np\n\ndef ends(x): return {python}\n")
    project.write("dsp.c", c)
    assert "TODO" not in project.ok("init", "--seconds", "0").out
    return read_yaml(project / "golden-guard.yaml").data


def framer(returns="void", limit=""):
    """No loop has a constant, so only running the reference can tell the length that is needed."""
    return f"""
        {returns} ends(const float *x, int n, float *out) {{
            {limit}
            int frames = 0, frame = 400, hop = 400;
            while (n >= frame) *out++ = *(x + frame - 1), frames++, n -= hop, x += hop;
            {"" if returns == "void" else "return frames;"}
        }}
        """


def test_frames_get_a_formula_and_enough_length_to_show_a_wrong_hop(project):
    config = drafted(project, "x[399::400]", framer())
    assert (config["sizes"]["n"]["typical"], config["outputs"]["out"]["shape"]) == (
        2048,
        ["n // 400"],
    )
    assert config["sizes"]["n"]["values"] == [400, 1031]
    project.ok("update")
    project.edit("dsp.c", "x += hop", "x += hop - 1")
    failed = project.result("test")["failed_scenes"]
    assert {scene.partition("@")[2] for scene in failed} == {"", "n=1031"}


@pytest.mark.parametrize(
    ("python", "c", "typical"),
    [
        ("x[340::341]", framer("int"), 1024),
        ("x[341::342]", framer("int"), 2048),
        ("x[399::400]", framer(limit="if (n > 1500) return;"), 1500),
        ("x[:2]", framer(), 64),
    ],
    ids=["a count of 3", "a count of 2", "the C's limit", "two features"],
)
def test_the_typical_length_gives_three_frames_where_a_longer_one_can(project, python, c, typical):
    assert drafted(project, python, c)["sizes"]["n"]["typical"] == typical


@pytest.mark.parametrize(("seconds", "typical"), [(math.inf, 1024), (-1, 64)])
def test_a_slow_reference_is_not_tried_on_ever_longer_inputs(
    project, monkeypatch, seconds, typical
):
    monkeypatch.setattr(probing, "SLOW_SECONDS", seconds)
    assert drafted(project, "x[::300]", framer())["sizes"]["n"]["typical"] == typical


@pytest.mark.parametrize(
    ("bound", "typical"),
    [("(n + 63) / 64", 1024), ("1", 64)],
    ids=["a wrong hop", "room for one frame"],
)
def test_only_a_lack_of_room_keeps_the_length_at_one_frame(project, bound, typical):
    body = f"int frames = {bound}; for (int i = 0; i < frames; i++) out[i] = *x++;"
    config = drafted(
        project, "x[::128]", f"void ends(const float *x, int n, float *out) {{{body}}}"
    )
    assert config["sizes"]["n"]["typical"] == typical


@pytest.mark.parametrize(
    ("filling", "typical"),
    [
        ("for (int i = 0; i < 48; i++) held[i] = x[i];", 256),
        ("for (int i = 0; i < n; i++) held[i] = x[i];", 48),
        ("for (int i = 0, k = 0; i < n; i++) { held[k++] = x[i]; k %= 48; }", 256),
        ("for (int i = 0, k = 0; i < n; i++) if (x[i]) held[k++] = x[i];", 48),
        ("memcpy(held, x, n * sizeof *x);", 48),
    ],
)
def test_a_buffer_for_one_frame_does_not_limit_the_input(project, filling, typical):
    frames = "for (int i = 0; i < n; i += 12) *out++ = x[i] + 0 * held[n % 48];"
    body = f"static float held[48]; {filling} {frames}"
    c = f"#include <string.h>\nvoid ends(const float *x, int n, float *out) {{ {body} }}"
    assert drafted(project, "x[::12]", c)["sizes"]["n"]["typical"] == typical


def test_the_length_is_fixed_where_no_formula_holds(project):
    config = drafted(project, "x[: int(len(x) ** 0.5)]", framer())
    assert ("sizes" in config, config["outputs"]["out"]["shape"]) == (False, [8])


@pytest.mark.parametrize(
    "c",
    [
        "void ends(float *x, int n) { for (int i = 2; i < n; i++) x[i - 2] = x[i]; }",
        """
        void ends(const float *x, int n, float *out, int capacity) {
            for (int i = 0; i < capacity; i++) *out++ = x[i + 2];
        }
        """,
    ],
    ids=["in place", "with a capacity"],
)
def test_the_call_is_right_for_an_output_that_is_shorter_than_its_input(project, c):
    assert [o["shape"] for o in drafted(project, "x[2:]", c)["outputs"].values()] == [["n - 2"]]
    project.configure("values: [", "values: [1, ")
    project.ok("update")
    project.ok("test")
