"""What `prove` says under `tolerance: auto`, where each input has bounds of its own."""

import numpy as np

from golden_guard.analysis.search.oracle import Oracle
from golden_guard.config.layout import Layout
from golden_guard.reference.rounding import RoundingMeter
from golden_guard.twin import open_twin
from golden_guard.vectors.model import FrozenScene
from tests.helpers.twins import write_scalar

C = "float f(int x) { return 100.5f - x; }"
# A large term cancels. Its rounding hides an error of 1, unless x is near 100.
PYTHON = "(100 - x) * 33333.3 + 100.5 - x - (100 - x) * 33333.3"


def off_by_one(project, highest, c=C):
    """Return the survivor that takes `x + 1` for `x`."""
    x, y = f"int16, range: [0, {highest}]", "float32, tolerance: auto"
    write_scalar(project, c, PYTHON, [1], x=x, y=y)
    survivors = project.result("prove", "--inputs", "20")["proofs"][0]["survivors"]
    (found,) = (survivor for survivor in survivors if "(x + 1)" in survivor["change"])
    return found


def test_a_hole_is_found_though_rounding_hides_it_on_most_inputs(project):
    assert off_by_one(project, 100)["fate"] == "missed"


def test_a_hole_is_kept_if_its_input_is_another_mutants_nearest_miss(project):
    assert off_by_one(project, 100, C.replace("- x;", "- x + 2e-7f;"))["fate"] == "missed"


def test_a_hidden_mutant_is_set_against_the_measured_bound(project):
    hidden = off_by_one(project, 50)
    assert (hidden["fate"], hidden["is_doubtful"]) == ("within_tolerance", False)
    assert 0.01 < hidden["used"] < 0.5


def test_a_measurement_that_ended_early_is_not_taken_for_a_full_one(project):
    write_scalar(project, C, PYTHON, [1], y="float32, tolerance: auto")
    with (
        open_twin(Layout.read(project / "golden-guard.yaml")) as twin,
        twin.session.interpreter.another() as measuring,
    ):
        oracle = Oracle(twin.reference, RoundingMeter(twin.reference, measuring))
        case = FrozenScene("", "", {}, {"x": np.array(1, "int16")}, {"y": np.array(99.5, "f")})
        quick = oracle.with_bounds(case, case.expected)
        assert quick.bounds["y"] < oracle.with_bounds(case).bounds["y"]
