import numpy as np
import pytest

from golden_guard.scenes.templates import MAX_NAME, MAX_SENTENCE
from golden_guard.support.findings import Exit


@pytest.fixture
def twin(project):
    """Sets up a twin with one input, x, and these scenes."""

    def write(scenes, port="dtype: int16, shape: [n]", file="scenes.yaml"):
        project.write("contract.yaml", "TOP: 7\nGAINS: [1, 2]\n")
        project.write("twin.py", "def zero(x):\n    return 0\n")
        project.write(file, scenes)
        project.write(
            "golden-guard.yaml",
            f"""
            contract: contract.yaml
            reference: twin.py:zero
            sizes: {{n: {{typical: 4}}}}
            inputs: {{x: {{{port}}}}}
            outputs: {{y: {{dtype: int8}}}}
            c: {{call: y = 0;}}
            scenes: [{file}]
            """,
        )
        return project

    return write


def scene(source):
    return f"- name: one\n  catches: it\n  inputs:\n    x: {source}\n"


def frozen_input(project):
    project.ok("update")
    return project.scenes()["one"]["input"]["x"]


@pytest.mark.parametrize(
    ("source", "values"),
    [
        ("TOP", [7, 7, 7, 7]),
        ("[1, TOP]", [1, 7]),
        ("{constant: 2.6}", [3, 3, 3, 3]),
        ("{alternate: [1, 2, 3]}", [1, 2, 3, 1]),
        ("{ramp: {from: 10, to: -20}}", [10, 0, -10, -20]),
        ("{ramp: {from: TOP, step: -2}}", [7, 5, 3, 1]),
        ("{sine: {amplitude: 100, offset: 5, cycles: 1}}", [5, 105, 5, -95]),
        ("{sine: {amplitude: 0, cycles: 1, dither: 1000}}", [767, -137, -947, 942]),
        ("{chirp: {amplitude: 1000, from: 0, to: 0.5}}", [0, 500, 866, -1000]),
        ("{noise: {amplitude: 1000}}", [767, -137, -947, 942]),
        ("{noise: {amplitude: 1000, offset: 10, seed: 1}}", [143, 502, 952, -101]),
        ("{walk: {amplitude: 1000}}", [767, 630, -317, 624]),
        ("{constant: 0, set: [{at: -1, to: 1}, {at: '0:2', to: [2, 3]}]}", [2, 3, 0, 1]),
        ("{constant: 0, set: [{at: middle, to: TOP}, {at: n - 4, to: missing}]}", [-1, 0, 7, 0]),
        ("{constant: 0, set: [{at: [0, 3], to: 1}, {at: '1::4', to: 2}]}", [1, 2, 0, 1]),
    ],
)
def test_a_source_gives_these_values(twin, source, values):
    assert frozen_input(twin(scene(source), "dtype: int16, shape: [n], missing: -1")) == values


@pytest.mark.parametrize(
    ("source", "values"),
    [
        ("{constant: GAINS}", [[1, 2], [1, 2]]),
        ("{alternate: [[1, 2], 0]}", [[1, 2], [0, 0]]),
        ("{ramp: {from: [0, 10], to: 20}}", [[0, 10], [20, 20]]),
        ("{sine: {amplitude: [10, 20], cycles: [0.5, 1.5]}}", [[0, 0], [10, -20]]),
        ("{constant: 0, set: [{at: ':, 1', to: 9}]}", [[0, 9], [0, 9]]),
    ],
)
def test_time_is_the_first_axis_and_a_list_gives_a_value_a_channel(twin, source, values):
    assert frozen_input(twin(scene(source), "dtype: int16, shape: [2, 2]")) == values


@pytest.mark.parametrize(
    ("source", "code", "fact"),
    [
        ("32768", "input-invalid", "32768 does not fit int16"),
        ("1.5", "input-invalid", "1.5 is not a whole number"),
        ("{ramp: {from: 32765, step: 1}}", "input-invalid", "32768 at [3] does not fit int16"),
        ("{ramp: {from: 0}}", "value-invalid", '"to" or "step"'),
        ("{constant: 1, alternate: [1]}", "value-invalid", "one generator"),
        ("{file: walk.csv}", "file-missing", "walk.csv"),
        ("{constant: [1, 2]}", "input-invalid", "no channels"),
        ("[[1, 2], [3]]", "value-invalid", "differ in length"),
        ("{constant: 0, set: [{at: 4, to: 1}]}", "edit-out-of-bounds", 'set[0].at: "4"'),
        ("{constant: 0, set: [{at: '5:9', to: 1}]}", "edit-out-of-bounds", 'set[0].at: "5:9"'),
        ("{constant: 0, set: [{at: 'exit(1)', to: 1}]}", "index-invalid", '"exit(1)"'),
        ("{constant: 0, set: [{at: 0, to: missing}]}", "constant-unknown", "no `missing` value"),
    ],
)
def test_a_bad_source_gets_its_line_and_cause(twin, source, code, fact):
    run = twin(scene(source)).fails(code, "update")
    assert run.code == Exit.USAGE
    assert run.out.startswith("scenes.yaml:4: [0].inputs.x")
    assert fact in run.out


@pytest.mark.parametrize(("value", "code"), [(-5, 0), (5, 0), (99, 0), (-6, 2), (6, 2)])
def test_a_range_takes_its_ends_and_the_sentinel(twin, value, code):
    assert twin(scene(value), "dtype: int8, range: [-5, 5], missing: 99").run("update").code == code


@pytest.mark.parametrize(("word", "most"), [("one", MAX_NAME), ("it", MAX_SENTENCE)])
@pytest.mark.parametrize(("past", "code"), [(0, Exit.OK), (1, Exit.USAGE)])
def test_a_name_and_a_description_have_their_limits(twin, word, most, past, code):
    text = scene(0).replace(f": {word}\n", f": {'w' * (most + past)}\n")
    assert twin(text).run("update").code == code


PYTHON_SCENES = '''
    import numpy as np

    def helper():
        return 1 / 0

    def scene_fixed():
        """A first paragraph,
        on two lines.

        And a second."""
        return {"x": [1.4, 2]}

    def scene_sized(n):
        """A wrong length."""
        return np.arange(n)
'''


def test_python_scenes_are_swept_where_they_take_the_size(twin):
    project = twin(PYTHON_SCENES, file="scenes.py")
    project.configure("typical: 4", "typical: 4, values: [1]")
    project.ok("update")
    assert [(s["name"], s["catches"], s["input"]["x"]) for s in project.scenes().values()] == [
        ("fixed", "A first paragraph, on two lines.", [1, 2]),
        ("sized", "A wrong length.", [0, 1, 2, 3]),
        ("sized@n=1", "A wrong length.", [0]),
    ]


@pytest.mark.parametrize(
    ("old", "new", "code", "fact"),
    [
        ('"""A wrong length."""', "", "scene-unlabelled", "scenes.py:13: scene_sized: say which"),
        (
            "np.arange(n)",
            "helper()",
            "python-failed",
            "scenes.py:4: scene_sized at n=4 raised ZeroDivisionError",
        ),
        ("np.arange(n)", "np.arange(n + 1)", "input-invalid", "[5], but [4]"),
        ("np.arange(n)", "None", "input-invalid", "x: it is None"),
        ("sized(n)", "sized(length)", "signature-mismatch", "scene_sized"),
        ('"x"', '"z"', "input-unknown", '"z"'),
    ],
)
def test_a_bad_python_scene_gets_its_line_and_cause(twin, old, new, code, fact):
    run = twin(PYTHON_SCENES.replace(old, new), file="scenes.py").fails(code, "update")
    assert run.code == Exit.USAGE
    assert fact in run.out


@pytest.mark.parametrize(("ulps", "code"), [(4, Exit.OK), (5, Exit.WRONG)])
def test_an_input_that_python_computes_may_differ_in_its_last_bits(twin, ulps, code):
    source = "import os\ndef scene_one():\n 'it'\n return 1 + float(os.environ.get('NUDGE', 0))"
    project = twin(source, "dtype: float64", "scenes.py")
    project.ok("update")
    project.append("scenes.py", "\n# An edit, after which only the last bits may differ.")
    assert project.run("update", env={"NUDGE": str(ulps * np.spacing(1.0))}).code == code


@pytest.mark.parametrize(("peak", "is_refused"), [(0.4, True), (1.0, True), (1.001, False)])
def test_a_signal_that_was_never_scaled_to_an_integer_input_is_refused(doubler, peak, is_refused):
    doubler.configure("x: {dtype: float32", "x: {dtype: int16")
    doubler.configure("scenes.yaml", "scenes.py")
    whole = 'def scene_whole():\n    "A sign."\n    return [0.0, 1.0, -1.0, 0.0]\n'
    doubler.write("scenes.py", f'{whole}def scene_a():\n    "B."\n    return [0, 0.25, {-peak}, 0]')
    if is_refused:
        run = doubler.fails("input-invalid", "update")
        assert run.code == Exit.USAGE
        assert run.out.count("Scale them") == 1
    else:
        assert "Scale them" not in doubler.ok("update").out


def test_a_builtin_set_drives_only_an_input_that_exists(imu):
    imu.configure("builtin:imu", "{builtin: imu, input: windows}")
    run = imu.fails("input-unknown", "update")
    assert run.code == Exit.USAGE
    assert "scenes[0]: " in run.out
    assert '"windows". Did you mean "window"?' in run.out
    imu.configure("input: windows", "input: window")
    imu.ok("update")
