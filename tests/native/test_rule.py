"""Each use of the C rule gives Python's verdict, on each side of the tolerance's edge."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import from_dtype

from golden_guard.model.dtypes import DTYPES
from golden_guard.model.tolerance import Tolerance
from golden_guard.native.harness import bits
from tests.helpers.project import ROOT
from tests.helpers.tools import needs

BUILDS = [
    pytest.param([cc, level], marks=needs(cc), id=cc + level)
    for cc in ("gcc", "clang")
    for level in ("-O2", "-Ofast")
]
AMOUNTS = st.just(0.0) | st.floats(1e-44, 1e-30) | st.floats(1e-9, 3) | st.floats(1, 1e30)


@pytest.fixture(scope="module", params=BUILDS)
def c_rule(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rule")
    source, program = Path(__file__).with_name("rule_driver.c"), folder / "driver"
    command = [*request.param, f"-I{ROOT / 'c'}", source, "-o", program]
    subprocess.run(command, check=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([program], **pipes, text=True) as driver:

        def verdicts(tolerance, allowed, got, expected):
            bounds = np.array([tolerance.abs, tolerance.rel, tolerance.ulp, allowed])
            values = (*bounds, got, expected)
            raw = " ".join(f"{value.view(f'u{value.itemsize}'):x}" for value in values)
            print(got.dtype.kind, got.itemsize, raw, file=driver.stdin, flush=True)
            return [word == "1" for word in driver.stdout.readline().split()]

        yield verdicts


@st.composite
def cases(draw, dtype):
    values = from_dtype(dtype)
    if dtype == np.float64:  # nearer to zero, flushing may void a run: docs/checks.md says so
        values = values.filter(lambda value: not 0 < abs(value) < 1e-240)
    expected = dtype.type(draw(values))
    steps = draw(st.sampled_from([0.0, 0.0, 1.0, 4.0, 1000.5]))
    if dtype == np.float64 and expected == 0:  # whose step is nearer to zero than that
        steps = 0.0
    return Tolerance(draw(AMOUNTS), draw(AMOUNTS), steps), expected, draw(values)


def around_the_edges(tolerance, expected):
    allowed, kind = float(tolerance.allowed(np.array([expected]))[0]), expected.dtype.type
    for sign in (1, -1):
        if expected.dtype.kind == "f":
            edge = kind(float(expected) + sign * allowed)
            yield from (np.nextafter(edge, kind(-np.inf)), edge, np.nextafter(edge, kind(np.inf)))
        else:
            limits, edge = np.iinfo(kind), int(expected) + sign * int(allowed)
            yield from (kind(min(max(edge + n, limits.min), limits.max)) for n in (-1, 0, 1))


def assert_same_verdicts(c_rule, tolerance, got, expected):
    frozen = np.full(len(got), expected)
    allowed, within = tolerance.allowed(frozen), tolerance.accepts(got, frozen)
    accepted = (within & ~bits.poisoned(got, frozen)).tolist()
    same_bits = got.view(f"u{got.itemsize}") == frozen.view(f"u{got.itemsize}")
    agreeing = (within & ~np.isnan(got) & (same_bits | (allowed > 0))).tolist()
    by_c = [c_rule(tolerance, allowed[0], value, expected) for value in got]
    harness, fork_server, properties = map(list, zip(*by_c, strict=True))
    assert (harness, fork_server, properties) == (accepted, accepted, agreeing)
    return accepted


@pytest.mark.parametrize("allowed", [0.0, 0.9e-40, 1.1e-40, 1e300])
def test_the_two_rules_agree_on_special_floats(c_rule, allowed):
    special = np.array([0.0, -0.0, 1e-40, -1e-40, 1.0, np.inf, -np.inf, np.nan], np.float32)
    poison = np.array([0x7FE5A5A5], np.uint32).view(np.float32)
    for expected in special:
        assert_same_verdicts(c_rule, Tolerance(allowed), np.append(special, poison), expected)


@pytest.mark.parametrize("dtype", DTYPES)
def test_the_two_rules_agree_at_the_edge(c_rule, dtype):
    straddling = []

    @settings(max_examples=100 if dtype.startswith("float") else 25)
    @given(cases(np.dtype(dtype)))
    def agree(case):
        tolerance, expected, anything = case
        with np.errstate(all="ignore"):
            near = [*around_the_edges(tolerance, expected), expected.dtype.type(anything)]
        by_python = assert_same_verdicts(c_rule, tolerance, np.array(near), expected)
        straddling.append(by_python[0] != by_python[2])

    agree()
    assert any(straddling), "some case must straddle the edge"
