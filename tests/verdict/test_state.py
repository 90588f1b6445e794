"""A scene gives the same bits whatever ran before it."""

import re

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.project import codes
from tests.helpers.tools import COMPILERS, M4F
from tests.helpers.twins import declare_stateful, set_c, write_copier, write_twice

# Each stays within the tolerance, and is right on a first call.
LEAKS = {
    "a counter": "static int calls; y[0] += 0.001f * calls++;",
    "the last input": "static float last; y[0] += last / 1000; last = x[0];",
    "a latch": "static float first; if (!first) first = x[0]; if (first != x[0]) y[0] += 0.01f;",
}


@pytest.mark.parametrize("cc", [*COMPILERS, M4F])
@pytest.mark.parametrize("leak", LEAKS)
def test_state_fails_even_within_the_tolerance_unless_it_is_declared(frozen, leak, cc):
    write_twice(frozen, LEAKS[leak])
    result = frozen.result("test", "--cc", cc)
    assert (result["exit"], set(codes(result))) == (Exit.WRONG, {"state-leaks"})
    assert re.search(r"y\[0\] .*200\.0 .*200\.0", result["findings"][-1]["message"])
    assert result["findings"][-1]["reproduce"].endswith(f"--cc {cc}")
    declare_stateful(frozen)
    frozen.ok("test", "--cc", cc)


@pytest.mark.parametrize("stateful", ["true", "false"])
def test_a_value_that_is_right_only_after_another_scene_is_a_mismatch(frozen, stateful):
    write_twice(frozen, "static int ready; if (!ready++ && x[0] == 100) y[0] = 0;")
    set_c(frozen, f"stateful: {stateful}")
    frozen.freeze("--reason", "It may keep state")
    (finding,) = frozen.result("test")["findings"]
    assert (finding["code"], finding["scene"]) == ("values-differ", "large")
    assert ("change from call to call" in finding["hint"]) == (stateful == "false")


def test_one_scene_alone_is_still_called_again(frozen):
    write_twice(frozen, LEAKS["a counter"])
    assert codes(frozen.result("test", "--scene", "small")) == ["state-leaks"]


def test_a_table_that_is_filled_once_is_no_state(frozen):
    write_twice(frozen, "static float one; if (!one) one = cosf(0); y[0] *= one;")
    frozen.ok("test")


@pytest.mark.parametrize(
    ("deed", "fact"),
    [("abort();", "SIGABRT"), ("y[4] = 0;", "wrote where it may not")],
)
def test_a_fault_that_takes_several_calls_is_found(frozen, deed, fact):
    write_twice(frozen, f"static int calls; if (++calls == 3) {deed}")
    (finding,) = frozen.result("test")["findings"]
    assert (finding["code"], finding["scene"]) == ("state-leaks", "large")
    assert fact in finding["message"]


@pytest.mark.takes_turns("dtype")
@pytest.mark.parametrize("dtype", ["float32", "float64", "int16", "uint8"])
@pytest.mark.parametrize("pick", ["fmax", "fmin"])
def test_a_running_extreme_that_is_never_started_fails_and_one_that_is_passes(project, dtype, pick):
    """Each value is one that the poison, left in the output, does not spoil."""
    value = {"fmax": 200, "fmin": 5}[pick] if dtype != "int16" else {"fmax": 5, "fmin": -5}[pick]
    call = f"out_{dtype} = {pick}(out_{dtype}, in_{dtype});"
    write_copier(project, [dtype], [], f'def scene_one():\n "it"\n return {value}', call=call)
    (finding,) = project.result("test")["findings"]
    assert finding["kind"] == "state"
    if (dtype, pick) != ("uint8", "fmin"):  # a 0 may come from anywhere
        assert finding["code"] == "output-read-first"
        assert f"out_{dtype}" in finding["message"]
    project.configure(call, f"out_{dtype} = in_{dtype}; {call}")
    project.ok("test")


def test_adding_to_an_output_keeps_its_own_hint(frozen):
    frozen.edit("twin.c", "y[i] =", "y[i] +=")
    assert "clear it first in `c.call`" in frozen.fails("output-unwritten", "test").out
