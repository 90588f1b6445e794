"""Outputs whose length is arithmetic on the sizes."""

import pytest

from golden_guard.model.arithmetic import MAX_FORMULA
from golden_guard.support.findings import Exit

FRAMES = "(n - FRAME) // HOP + 1"
LOOP = "at + 4 <= n"


@pytest.fixture
def frames(project):
    project.write("contract.yaml", "FRAME: 4\nHOP: 3\nLATER: null\n")
    project.write(
        "ends.py",
        """
        import numpy as np

        def ends(x):
            rows = [(x[at], x[at + 3]) for at in range(0, len(x) - 3, 3)]
            return np.array(rows).reshape(-1, 2), x[x > 0]
        """,
    )
    project.write(
        "ends.c",
        f"""
        #include <stdint.h>
        static int ends(const int16_t *x, int n, int16_t *out, int16_t *positive) {{
            int k = 0;
            for (int at = 0; {LOOP}; at += 3) *out++ = x[at], *out++ = x[at + 3];
            for (int i = 0; i < n; i++) if (x[i] > 0) positive[k++] = x[i];
            return k;
        }}
        """,
    )
    project.write(
        "scenes.yaml",
        "- {name: rising, catches: a wrong hop, inputs: {x: {ramp: {from: -9, to: 90}}}}\n",
    )
    project.write(
        "golden-guard.yaml",
        f"""
        contract: contract.yaml
        reference: ends.py:ends
        sizes:
          n: {{typical: 10, values: [1, 4, 12, 19]}}
        inputs:
          x: {{dtype: int16, shape: [n]}}
        outputs:
          out: {{dtype: int16, shape: ["{FRAMES}", 2]}}
          positive: {{dtype: int16, shape: [k]}}
        c:
          headers: [ends.c]
          call: k = ends(x, n, out, positive);
        scenes: [scenes.yaml]
        """,
    )
    return project


def test_each_scene_is_frozen_at_the_length_that_the_formula_gives(frames):
    frames.freeze()
    scenes = frames.scenes()
    assert [len(scene["expected"]["out"]) for scene in scenes.values()] == [3, 0, 1, 3, 6]
    assert scenes["rising"]["sizes"] == {"n": 10, "k": 9}
    assert frames.vectors()["interface"]["outputs"][0]["shape"] == ["(n - 4) // 3 + 1", 2]
    frames.ok("test", "--scene", "rising@n=12")


@pytest.mark.parametrize(
    ("loop", "code", "scenes"),
    [
        ("at + 3 <= n", "write-out-of-bounds", ["rising@n=12"]),
        ("at + 4 < n", "output-unwritten", ["rising", "rising@n=4", "rising@n=19"]),
    ],
)
def test_a_frame_too_many_or_too_few_is_red(frames, loop, code, scenes):
    frames.freeze()
    frames.edit("ends.c", LOOP, loop)
    result = frames.result("test")
    assert (result["exit"], sorted(result["failed_scenes"])) == (Exit.WRONG, sorted(scenes))
    assert code in {finding["code"] for finding in result["findings"]}


def test_an_export_has_the_lengths_and_not_the_formula(frames):
    frames.freeze()
    frames.ok("export", "out")
    assert not any("// 3" in path.read_text() for path in (frames / "out").rglob("*.[ch]"))
    frames.must("make", "-C", "out", "run")


def test_the_reference_is_held_to_the_formula(frames):
    frames.configure(FRAMES, "n // HOP")
    assert "At n=12, n // 3 is 4" in frames.fails("result-not-declared", "update").out


def test_hunt_finds_a_frame_too_many_at_a_length_that_no_scene_has(frames, hunt):
    frames.configure("12, 19", "19, 20")
    frames.freeze()
    frames.edit("ends.c", LOOP, "at + 3 <= n")
    assert hunt()["exit"] == Exit.WRONG


def test_a_second_path_is_compared_over_the_formulas_length_with_no_reference_too(frames):
    frames.configure("reference: ends.py:ends\n", "")
    other = "k = ends(x, n, out, positive); if (n == 19) out[11] += ERROR;"
    frames.append("ends.c", "#define ERROR 0")
    frames.append("golden-guard.yaml", f'properties: [same_as: {{call: "{other}"}}]')
    frames.ok("update")
    frames.ok("test")
    frames.edit("ends.c", "ERROR 0", "ERROR 1")
    frames.fails("property-broken", "test")


@pytest.mark.parametrize("kind", ["prefix", "batch"])
def test_a_property_cannot_cut_a_size_that_a_formula_uses(frames, kind):
    frames.append("golden-guard.yaml", f"properties: [{kind}: {{along: n}}]")
    frames.fails("property-invalid", "update")


@pytest.mark.parametrize(
    ("old", "new", "code", "said"),
    [
        ("// HOP", "// HOPS", "axis-invalid", 'Did you mean "HOP"?'),
        ("// HOP", "/ HOP", "axis-invalid", "//"),
        ("// HOP", "// k", "axis-invalid", '"k"'),
        ("// HOP", "// LATER", "constant-undecided", "LATER"),
        (FRAMES, "FRAME - 4", "value-invalid", "1 or more"),
        (FRAMES, "n * 1000000", "array-too-large", "limit"),
        (FRAMES, FRAMES.ljust(MAX_FORMULA + 1), "axis-invalid", "characters"),
        ("shape: [n]", "shape: [n + 1]", "axis-invalid", "output"),
    ],
)
def test_a_formula_that_cannot_be_used_says_why(frames, old, new, code, said):
    frames.configure(old, new)
    assert said in frames.fails(code, "update").out


def test_another_spelling_of_a_formula_changes_nothing_that_is_frozen(frames):
    frames.freeze()
    frames.commit()
    before = frames.vectors()["interface"]
    frames.configure(FRAMES, "((n-4)//3)+1".ljust(MAX_FORMULA))
    frames.ok("update")
    assert frames.vectors()["interface"] == before
    assert frames.result("diff")["diffs"][0]["changes"] == []
