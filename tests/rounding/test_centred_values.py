"""np.std() subtracts a mean from values that are centred already, and the C need not."""

import pytest

from tests.helpers.project import codes

CONFIG = """
    reference: twin.py:moments
    inputs: {x: {dtype: float32, shape: [100], as: float64}}
    outputs: {y: {dtype: float32, shape: [4], tolerance: auto}}
    c: {sources: [twin.c], headers: [twin.h], call: "moments(x, y);"}
    scenes: [scenes.yaml]
    """
SCENES = """
    - {name: constant, catches: a lost mean, inputs: {x: {constant: 9.81}}}
    - {name: offset, catches: cancellation, inputs: {x: {noise: {offset: 1000, amplitude: 1}}}}
    """
PYTHON = """
    import numpy as np
    def moments(x):
        motion = 100 * (x - x.mean())
        return [motion.std(), motion.var(), *np.cov(motion, 100 * x, ddof=0)[:, 1]]
    """
C = """
    #include <math.h>
    void moments(const float *x, float *y) {
        float mean = 0, squares = 0;
        for (int i = 0; i < 100; i++) mean += x[i];
        mean /= 100;
        for (int i = 0; i < 100; i++) squares += (x[i] - mean) * (x[i] - mean);
        y[1] = y[2] = y[3] = 1e4f * squares / 100;
        y[0] = sqrtf(y[1]);
    }
    """


@pytest.fixture
def centred(project):
    project.write("golden-guard.yaml", CONFIG)
    project.write("scenes.yaml", SCENES)
    project.write("twin.py", PYTHON)
    project.write("twin.h", "void moments(const float *x, float *y);\n")
    project.write("twin.c", C)
    project.freeze()
    return project


def test_a_deviation_in_two_passes_is_right_on_a_constant_signal(centred):
    centred.ok("test")


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("squares / 100", "squares / 99"),
        ("mean /= 100", "mean = 0"),
        ("(x[i] - mean) * (x[i] - mean)", "x[i] * x[i] - mean * mean"),
    ],
)
def test_a_wrong_deviation_still_fails(centred, right, wrong):
    centred.edit("twin.c", right, wrong)
    assert set(codes(centred.result("test"))) == {"values-differ"}
