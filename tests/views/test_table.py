import pytest

from golden_guard.support.findings import Difference
from golden_guard.vectors.differences import MAX_LISTED
from golden_guard.views.table import ROWS, cells


@pytest.mark.parametrize(
    ("got", "expected", "shown"),
    [
        (0.25, 366.2109375, ("0.250000", "366.210938")),
        (1.00000012, 1.0, ("1.0000001", "1.0000000")),
        (1e-7, 0.0, ("1.000000e-07", "0.000000")),
        (3, -4, ("3", "-4")),
        ("NaN", 1.0, ("NaN", "1.000000")),
        (None, 1.0, ("never written", "1.000000")),
    ],
)
def test_two_different_values_never_look_the_same(got, expected, shown):
    assert cells(Difference("y", "y", (), got, expected, None, 0))[2:4] == shown


@pytest.mark.parametrize("wrong", [ROWS, ROWS + 1, MAX_LISTED, MAX_LISTED + 1])
def test_the_worst_values_are_shown_and_the_rest_are_counted(doubler, wrong):
    doubler.write("twin.py", "def double(x):\n    return [0] * 60\n")
    doubler.configure("[4], tol", "[60], tol")
    doubler.configure(
        "twice(x, y);", f"twice(x, y); for (int i = 0; i < 60; i++) y[i] = (i < {wrong}) * (i + 1);"
    )
    doubler.freeze()

    def shown(*options):
        lines = doubler.run("test", *options).out.split("FAIL")[1].splitlines()
        rows = [int(line.split()[1]) for line in lines if line.strip().startswith("y[")]
        return rows, [int(line.split()[1]) for line in lines if line.endswith(" more")]

    for most, options in ((ROWS, ()), (MAX_LISTED, ("--scene", "small"))):
        hidden = max(0, wrong - most)
        assert shown(*options) == (list(range(hidden, wrong)), [hidden] if hidden else [])
