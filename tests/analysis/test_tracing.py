"""Tracing both sides finds the first value in which they differ, and the line of C that makes it."""

import shutil
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest

from golden_guard.analysis import per_twin
from golden_guard.analysis.tracing import matching, stages
from golden_guard.analysis.tracing.alignment import Alignment, align, best_scene
from golden_guard.analysis.tracing.graph import Graph, Stream
from golden_guard.freshness.frozen_twin import open_frozen_twins
from golden_guard.support.deadline import Deadline
from golden_guard.support.errors import Problems
from golden_guard.vectors.model import FrozenScene
from tests.helpers.project import ROOT
from tests.helpers.tools import needs

CONFIG = """
reference: twin.py:f
inputs:
  x: {dtype: float32, shape: [32]}
outputs:
  y: {dtype: float32, shape: [32], tolerance: {abs: 0.0003}}
c: {sources: [SOURCE], headers: [twin.h], call: "f(x, y);"}
scenes: [scenes.py]
"""
SCENES = '''
import numpy as np

def scene_noise():
    """Any mistake."""
    return np.random.RandomState(1).uniform(-0.9, 0.9, 32).astype(np.float32)
'''
PYTHON = """
import numpy as np

def f(x):
    centred = x - x.mean(dtype=float)
    squashed = np.tanh(centred)
    return squashed * 3
"""
C = """
#include <math.h>
void f(const float *x, float *y) {
    float mean = 0;
    for (int i = 0; i < 32; i++) mean += x[i] / 32;
    for (int i = 0; i < 32; i++) {
        y[i] = x[i] - mean;
        y[i] = atanf(y[i]);
        y[i] *= 3;
    }
}
"""


def write(project, c=C, python=PYTHON, source="twin.c"):
    project.write("golden-guard.yaml", CONFIG.replace("SOURCE", source))
    project.write("scenes.py", SCENES)
    project.write("twin.py", python)
    project.write(source, '#include "twin.h"' + c)
    project.write(
        "twin.h", '#ifdef __cplusplus\nextern "C"\n#endif\nvoid f(const float *, float *);\n'
    )
    project.freeze()


@contextmanager
def tracing(project, compiler="cc"):
    (twin,) = open_frozen_twins([project / "golden-guard.yaml"], (), Problems())
    with (
        per_twin.opened(twin, per_twin.on_this_computer(twin, [compiler])) as context,
        context.interpreter.another() as interpreter,
    ):
        yield context, best_scene(context.vectors.scenes), interpreter


def aligned(project, compiler="cc"):
    with tracing(project, compiler) as arguments:
        return align(*arguments)


def parting(alignment):
    """The last stage that agrees, and the first that does not."""
    first = [stage.agrees for stage in alignment.stages].index(False)
    return alignment.stages[first - 1].name, alignment.stages[first].name


def test_a_symmetric_window_is_found_with_and_without_an_edit_that_imitates_it(project):
    shutil.copytree(ROOT / "examples" / "logmel", project.folder, dirs_exist_ok=True)
    project.edit("logmel.c", "i / WINDOW", "i / (WINDOW - 1)")
    edited = project.read("logmel.py").replace("FRAME_LENGTH + 1)[:-1]", "FRAME_LENGTH)")
    before = project.snapshot()
    with tracing(project) as arguments:
        both = align(*arguments), align(*arguments, {project / "logmel.py": edited})
    for found in both:
        assert parting(found) == ("frames", "hann")
        assert found.c_suspects[0].text.startswith("hann[i] = 0.5f")
        assert found.python_suspects[0].text.startswith("hann = np.hanning")
    assert project.snapshot() == before


@pytest.mark.parametrize("compiler", ["cc", pytest.param("clang", marks=needs("clang"))])
def test_a_buffer_is_followed_through_its_stores(project, compiler):
    write(project)
    found = aligned(project, compiler)
    assert [(stage.name, stage.agrees, stage.c.line) for stage in found.stages[1:3]] == [
        ("centred", True, 7),
        ("squashed", False, 8),
    ]
    assert found.c_suspects[0].text == "y[i] = atanf(y[i]);"


@needs("g++")
def test_a_template_with_references_is_aligned_with_a_class_that_loops_over_samples(project):
    python = """
    class Smoother:
        def __init__(self):
            self.level = 0.0

        def step(self, sample):
            power = sample * sample
            self.level += 0.25 * (power - self.level)
            return self.level

    def f(x):
        smoother = Smoother()
        return [smoother.step(sample) for sample in x.tolist()]
    """
    cxx = """
    template <class T, int N> struct Smoother {
        T level = 0;
        static void square(T &value) { value *= value; }
        const T &step(T sample) {
            square(sample);
            level += T(0.2) * (sample - level);
            return level;
        }
    };
    void f(const float *x, float *y) {
        const int count = 4 * 8;
        Smoother<float, count> smoother;
        for (auto i = 0; i < count; ++i) y[i] = smoother.step(x[i]);
    }
    """
    write(project, cxx, python, "twin.cpp")
    found = aligned(project)
    assert parting(found) == ("power", "self.level")
    assert found.c_suspects[0].line == 7


def test_a_wrong_entry_is_found_in_its_table_past_fixed_point_and_updates_in_place(project):
    python = """
    import numpy as np
    GAINS = np.array([0.913, 1.207, 0.771, 1.093])

    def f(x):
        half = x.astype(float)
        half *= 0.7
        np.multiply(half, np.tile(GAINS, 8), out=half)
        return half
    """
    c = """
    #define TO_Q15(value) ((short)((value) * 32768))
    static const float gains[4] = {
        0.913f, 1.207f,
        0.717f, 1.093f,
    };
    void f(const float *x, float *y) {
        for (int i = 0; i < 32; i++) {
            short q = TO_Q15(x[i]) * 22938 >> 15;
            y[i] = q / 32768.0f * gains[i % 4];
        }
    }
    """
    write(project, c, python)
    found = aligned(project)
    assert found.c_suspects[0].text == "0.717f, 1.093f,"
    assert parting(found)[1] == "GAINS"


def test_a_line_that_cannot_be_traced_is_left_out(project):
    bits = "struct { unsigned count : 6; } size; size.count = 32; float mean = 0;"
    write(project, C.replace("float mean = 0;", bits))
    assert aligned(project).c_suspects[0].line == 8


def test_a_copy_that_behaves_differently_is_not_believed(project):
    write(project, C.replace("*= 3;", "*= LENGTH(mean);"))
    project.append("twin.h", "#define LENGTH(name) (float)sizeof #name")
    assert aligned(project) == Alignment()


def test_the_traced_reference_cannot_write_and_its_failure_gives_no_alignment(project):
    write(
        project,
        python=PYTHON.replace("    return", "    open('cache.txt', 'w').close()\n    return"),
    )
    with tracing(project) as (context, scene, interpreter):
        assert align(context, scene, interpreter) == Alignment()
        assert not (project / "cache.txt").exists()


def test_nothing_is_said_of_correct_c_or_after_the_deadline(project):
    write(project, C.replace("atanf", "tanhf"))
    assert aligned(project) == Alignment()
    project.edit("twin.c", "tanhf", "atanf")
    with tracing(project) as (context, scene, interpreter):
        assert (
            align(replace(context, deadline=Deadline.after(0)), scene, interpreter) == Alignment()
        )


def test_the_best_scene_is_the_smallest_of_the_varied_ones():
    values = {"flat": np.ones(100), "long": np.arange(900), "short": np.arange(100)}
    scenes = [FrozenScene(name, "", {}, {"x": x}, {"y": x}) for name, x in values.items()]
    assert best_scene(scenes).name == "short"


@pytest.mark.parametrize(("error", "slack", "share"), [(2e-6, 1, 1), (2e-5, 1, 0), (2e-5, 8, 1)])
def test_values_match_in_any_order_within_the_slack(error, slack, share):
    values = np.random.RandomState(0).uniform(1, 2, 20)
    match = matching.compare(Stream(values), Stream(values[::-1] * (1 + error)), slack)
    assert match == (share, bool(share))


def test_values_that_are_found_by_chance_prove_nothing():
    dense, counter = np.linspace(1, 2, 10**6), np.arange(256.0)
    assert matching.compare(Stream(np.array([1.234567, 1.7123])), Stream(dense), 1) == (1, False)
    assert matching.compare(Stream(np.array([3.0, 77, 120])), Stream(counter), 1) == (1, False)


def test_the_earliest_nodes_may_be_in_a_loop():
    graph = Graph([np.zeros(0)] * 5, [[], [0, 2], [1], [2], []])
    assert graph.earliest({1, 2, 3, 4}) == [1, 4]


def test_a_long_pipeline_keeps_the_stages_around_its_first_difference(project):
    steps = "".join(f"    s{n} = centred = centred + {n}.37\n" for n in range(20))
    python = PYTHON.replace(
        "    squashed =", f"{steps}    centred = centred - 197.4\n    squashed ="
    )
    write(project, python=python)
    found = aligned(project)
    assert len(found.stages) == stages.MOST_STAGES
    assert parting(found) == ("centred", "squashed")
