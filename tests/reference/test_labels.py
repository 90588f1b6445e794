"""The labels of what the reference returns decide its order."""

import pytest

from golden_guard.support.findings import Exit

SCALARS = "{lo: {dtype: int16}, hi: {dtype: int16}}"
NAMED = "{y: {dtype: int16, shape: [2], names: [lo, hi]}}"
PREFIXED = "{y: {dtype: int16, shape: [2], names: [x_lo, x_hi]}}"
ROWS = "{y: {dtype: int16, shape: [1, 2], names: [lo, hi]}}"
BOTH = "{y: {dtype: int16, shape: [2], names: [lo, hi]}, n: {dtype: int16}}"


def update(project, outputs, returned):
    project.write(
        "golden-guard.yaml",
        f"""
        reference: twin.py:bounds
        inputs: {{x: {{dtype: int16}}}}
        outputs: {outputs}
        c: {{call: unused}}
        scenes: [scenes.yaml]
        """,
    )
    imports = "import pandas as pd" if "pd." in returned else ""
    project.write(
        "twin.py",
        f"""
        from collections import namedtuple
        {imports}
        def named(**fields):
            return namedtuple("Result", fields)(**fields)
        def bounds(x):
            return {returned}
        """,
    )
    project.write("scenes.yaml", "- {name: it, catches: it, inputs: {x: 0}}")
    return project.run("update")


@pytest.mark.sample("named(hi=8, lo=1)", "x_lo=1", "smallest", "('x', 'hi')", "DataFrame")
@pytest.mark.parametrize(
    ("outputs", "returned", "frozen"),
    [
        (SCALARS, "named(hi=8, lo=1)", {"lo": 1, "hi": 8}),
        (SCALARS, "named(x_lo=1, x_hi=8)", {"lo": 1, "hi": 8}),
        (SCALARS, "named(Hi=8, Lo=1)", {"lo": 1, "hi": 8}),
        (SCALARS, "named(smallest=1, largest=8)", {"lo": 1, "hi": 8}),
        (SCALARS, "pd.Series({'hi': 8, 'lo': 1})", {"lo": 1, "hi": 8}),
        (NAMED, "named(hi=8, lo=1)", {"y": [1, 8]}),
        (NAMED, "pd.Series({'hi': 8, 'lo': 1})", {"y": [1, 8]}),
        (PREFIXED, "pd.Series({('x', 'hi'): 8, ('x', 'lo'): 1})", {"y": [1, 8]}),
        (PREFIXED, "pd.Series({('lo', 'x'): 1, ('hi', 'x'): 8})", {"y": [1, 8]}),
        (PREFIXED, "pd.Series({'lo': 1, 'hi': 8})", {"y": [1, 8]}),
        (NAMED, "pd.Series({('hi', ''): 8, ('lo', ''): 1})", {"y": [1, 8]}),
        (NAMED, "pd.Series([1, 8])", {"y": [1, 8]}),
        (ROWS, "pd.DataFrame({'hi': [8], 'lo': [1]})", {"y": [[1, 8]]}),
        (ROWS, "[named(hi=8, lo=1)]", {"y": [[1, 8]]}),
        (BOTH, "named(n=2, y=named(hi=8, lo=1))", {"y": [1, 8], "n": 2}),
        (BOTH, "{'n': 2, 'y': named(hi=8, lo=1)}", {"y": [1, 8], "n": 2}),
    ],
)
def test_labels_win_over_position(project, outputs, returned, frozen):
    assert update(project, outputs, returned).code == Exit.OK
    assert project.scenes()["it"]["expected"] == frozen


@pytest.mark.parametrize(
    ("outputs", "returned"),
    [
        (SCALARS, "named(hi=8, low=1)"),
        (SCALARS, "named(lo=1, top=8)"),
        (SCALARS, "named(x_hi=8, x_lo=1)"),
        (NAMED, "named(hi=8, lo=1, mean=4)"),
        (NAMED, "pd.Series([1, 8], ['lo', 'lo'])"),
    ],
)
def test_labels_that_contradict_the_names_are_an_error(project, outputs, returned):
    run = update(project, outputs, returned)
    assert (run.code, set(run.codes)) == (Exit.USAGE, {"result-not-declared"})
    assert "contradict the declared lo and hi" in run.out


@pytest.mark.parametrize("entries", ["'hi': 8, 'lo': 1", "('hi', 'x'): 8, ('lo', 'x'): 1"])
def test_labels_that_resemble_the_names_in_another_order_are_an_error(project, entries):
    run = update(project, PREFIXED, f"pd.Series({{{entries}}})")
    assert "contradict the declared x_lo and x_hi" in run.out


def test_rows_with_labels_in_different_orders_are_an_error(project):
    run = update(project, ROWS.replace("[1,", "[2,"), "[named(hi=8, lo=1), named(lo=1, hi=8)]")
    assert (run.code, set(run.codes)) == (Exit.USAGE, {"result-not-declared"})
    assert "rows differ in their labels" in run.out


@pytest.mark.parametrize(
    ("first", "is_twice"),
    [
        ("def scene_a(): pass", True),
        ("from more import scene_a", True),
        ("def helper(): pass", False),
    ],
)
def test_a_scene_that_is_defined_twice_is_an_error(doubler, first, is_twice):
    doubler.configure("scenes.yaml", "scenes.py")
    scene = 'def scene_a():\n    "It."\n    return [1, 2, 3, 4]\n'
    doubler.write("more.py", scene)
    doubler.write("scenes.py", f"{first}\n{scene}")
    if is_twice:
        run = doubler.fails("scene-duplicate", "update")
        assert run.code == Exit.USAGE
        assert "scenes.py:2: scene_a: " in run.out
        assert "line 1 " in run.out
    else:
        doubler.ok("update")


@pytest.mark.parametrize(("second", "code"), [("if True:", 2), ("else:", 0)])
def test_a_scene_in_a_block_is_defined_twice_unless_the_blocks_exclude_each_other(
    doubler, second, code
):
    doubler.configure("scenes.yaml", "scenes.py")
    scene = '\n    def scene_a():\n        "It."\n        return [1, 2, 3, 4]\n'
    doubler.write("scenes.py", f"if True:{scene}{second}{scene}")
    assert doubler.run("update").code == code


@pytest.mark.parametrize(
    ("labels", "names", "is_refused"),
    [
        ("x_max x_min", "ax_min ax_max", True),
        ("xMax xMin", "x_min x_max", True),
        ("mfcc2 mfcc1", "mfcc_1 mfcc_2", True),
        ("x_hi low", "lo hi", True),
        ("x_min x_max", "ax_min ax_max", False),
        ("c0 c1 c2", "mfcc_1 mfcc_2 mfcc_3", False),
        ("mfcc1 mfcc1Delta", "mfcc_1 mfcc_1_delta", False),
        ("rms peak crest", "ax_rms ax_max ax_peak_to_rms", False),
        ("min max range", "lo hi max_minus_min", False),
    ],
)
def test_only_a_clear_likeness_in_another_order_is_refused(project, labels, names, is_refused):
    names = names.split()
    outputs = f"{{y: {{dtype: int16, shape: [{len(names)}], names: {names}}}}}"
    run = update(project, outputs, f"pd.Series(1, {labels.split()})")
    assert run.codes == (["result-not-declared"] if is_refused else [])
