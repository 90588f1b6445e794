"""The plain copies that a mutant runs wherever it is not, which must change no verdict."""

import pytest

from golden_guard.analysis.mutation import mutant_runner, weave
from tests.helpers.proofs import fates
from tests.helpers.tools import COMPILERS
from tests.helpers.twins import set_c, write_scalar

LOOPS = """
static int steps(int n) {
    int sum = 0;
    for (int i = 0; i != n; i++) sum += 1;
    return sum;
}
static int unrolled(int x) {
    int sum = 0;
    #pragma GCC unroll 2
    for (int i = 0; i < 2; i++) sum += x;
    return sum;
}
static int resumed(int x) {
    switch (x & 1) {
        do {
            case 0: x += 2;
            case 1: x -= 2;
        } while (0);
    }
    return x;
}
int f(int x) {
    int y = 0, left = 2;
    while (left--)
        for (int i = 0; i < 3; i++) y += steps(2);
    return y + unrolled(x) + resumed(x);
}
"""


@pytest.fixture
def woven(monkeypatch):
    """Makes every twin count as large, and gives the sources that were woven, in order."""
    sources, weave_one = [], weave.woven

    def recorded(*arguments):
        sources.append(weave_one(*arguments))
        return sources[-1]

    monkeypatch.setattr(mutant_runner, "_LARGE", 0)
    monkeypatch.setattr(weave, "woven", recorded)
    return sources


@pytest.mark.sample("gcc")
@pytest.mark.parametrize("cc", COMPILERS)
def test_plain_copies_change_no_verdict(project, woven, monkeypatch, cc):
    write_scalar(project, LOOPS, "12 + 3 * int(x) - 2 * (x & 1)", [4, 7])
    set_c(project, "timeout: 1")
    copied = project.result("prove", "--cc", cc, "--inputs", "5")
    first, last = (source.count(b"if (GG_WITHIN") for source in (woven[0], woven[-1]))
    assert 0 < last < first  # The compiler rejects a copy of a `case`.
    monkeypatch.setattr(weave, "_plain_copies", lambda function: ())
    switched = project.result("prove", "--cc", cc, "--inputs", "5")
    assert (copied["mutants"], fates(copied)) == (switched["mutants"], fates(switched))


@pytest.mark.parametrize(("term", "are_kept"), [("0", True), ("__COUNTER__ * 1e-6", False)])
def test_copies_are_dropped_if_they_round_differently(project, woven, term, are_kept):
    c = f"""
    static double half(int x) {{ return x / 2.0 + {term}; }}
    double f(int x) {{ return half(x > 0 ? x : 0); }}
    """
    write_scalar(project, c, "max(x, 0) / 2", [-3, 1, 9], y="float64, tolerance: {abs: 0.01}")
    assert fates(project.result("prove", "--inputs", "5"))["x > 0 => x >= 0"] == "no_difference"
    assert (b"if (GG_WITHIN" in woven[-1]) == are_kept


def test_the_turns_of_a_plain_inner_loop_count_towards_a_hang(project, woven):
    c = """
    static int ran(int n) { int is = 0; for (int i = 0; i < n; i++) is = 1; return is; }
    int f(int x) { int n = 2000; return x + ran(n / n); }
    """
    write_scalar(project, c, "int(x) + 1", [4])
    survivors = fates(project.result("prove", "--inputs", "5"))
    assert survivors["n / n => (n + 1) / n"] == "no_difference"
    assert "n / n => n * n" not in survivors
