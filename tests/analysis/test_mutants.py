"""Which mutants a piece of C gives."""

from pathlib import Path

import pytest

from golden_guard.analysis.mutation.listing import MOST_NESTING, Listing
from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.analysis.mutation.symbols import Symbols

HEAD = """
#define LEN 8
#define GAIN_LOW 0.25f
#define GAIN_HIGH 0.75f
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
typedef int16_t sample;
typedef struct { float x1, x2; int count; } state;
static float table[LEN];
"""
PARAMETERS = "float a, float b, int n, int k, sample q, const float *in, float *out, state *s"


def changes(body="", outside="", is_cxx=False, spared=()):
    code = f"{HEAD}{outside}\nvoid f({PARAMETERS}, float m[4][4]) {{ {body} }}"
    source = SourceFile(Path("f.c"), code, code, frozenset(), is_cxx)
    return [mutant.change for mutant in Listing([source], Symbols([source]), spared).mutants]


@pytest.mark.parametrize(
    ("body", "change"),
    [
        ("*out = a + b;", "a + b => a - b"),
        ("*out = a*-b;", "a*-b => a / -b"),
        ("*out += a;", "*out += a => *out = a"),
        ("*out = -a;", "-a => a"),
        ("*out = n >> 2;", "n >> 2 => ((n) / (1LL << (2)))"),
        ("out[n++] = a;", "n++ => ++n"),
        ("if (n < k) *out = 0;", "n < k => n <= k"),
        ("if (n && k) *out = 0;", "n && k => k"),
        ("if (n) *out = 0;", "n => 0"),
        ("*out = a / 32768.0f;", "a / 32768.0f => a / 32767.0f"),
        ("*out = n / 2.0f;", "n / 2.0f => n / 2"),
        ("*out = a + 1e-6f;", "a + 1e-6f => a + 0.0f"),
        ("*out = n & 255u;", "n & 255u => n & 256u"),
        ("*out = a / LEN;", "a / LEN => a / (LEN - 1)"),
        ("*out = a * GAIN_LOW + GAIN_HIGH;", "a * GAIN_LOW => a * GAIN_HIGH"),
        ("*out = MIN(a, b);", "MIN(a, b) => MAX(a, b)"),
        ("*out = a;", "*out = a; => (nothing)"),
        ("while (n--) { if (k) continue; *out = 1; }", "continue; => break;"),
        ("while (n--) { if (k) break; }", "break; => continue;"),
        ("while (n--) if (k) *out = 1;", "if (k) ... => if (k) ... else break;"),
        ("if (n) return; *out = 1;", "return; => (nothing)"),
        ("double t = 0; t += a;", "double t = 0; => float t = 0;"),
        ("int64_t t = n * k;", "int64_t t = n * k; => int t = n * k;"),
        ("sample t = 0; t = t + q;", "sample t = 0; => signed char t = 0;"),
        ("float t = 0; t += a;", "float t = 0; => static float t = 0;"),
        ("float t[2] = {0};", "float t[2] = {0}; => static float t[2] = {0};"),
        ("float low = in[0];", "low = in[0] => low = 0"),
        ("*out = a / n;", "a / n => a / LEN"),
        ("*out = a / n;", "a / n => a / k"),
        ("*out = a / n;", "a / n => a / (n - 1)"),
        ("*out = a / (n - 1);", "n - 1 => n"),
        ("*out = s->x1;", "*out = s->x1 => *out = s->x2"),
        ("*out = (float)n / k;", "(float)n => n"),
        ("*out = m[n][k];", "m[n][k] => m[k][n]"),
        ("*out = in[n * LEN + k];", "n * LEN + k => k * LEN + n"),
        ("*out = logf(a);", "logf(a) => log10f(a)"),
        ("*out = sqrtf(a);", "sqrtf(a) => (a)"),
        ("*out = atan2f(a, b);", "atan2f(a, b) => atan2f(b, a)"),
        ("*out = a * a * a;", "a * a => b * a"),
        ("*out = in[0] + in[0];", "in[0] => in[1] (#2)"),
    ],
)
def test_each_kind_of_mistake_is_made(body, change):
    found = changes(body)
    assert change in found, found
    assert len(set(found)) == len(found)


def test_so_are_those_of_cxx():
    found = changes("*out = std::floor(static_cast<float>(n) / k) + in[k];", is_cxx=True)
    assert "static_cast<float>(n) => (n)" in found
    assert "in[k] => in[k + 1]" in found
    assert any("=> std::trunc(" in change for change in found)


@pytest.mark.parametrize(
    ("body", "part"),
    [
        ('printf("%d", n + 1); assert(n > 0); ESP_LOGI("t", "%d", n + 1); (void)k;', ""),
        ("*out = sizeof(n + 1);", "n - 1"),
        ("out[0] = 1;", "=> in["),
        ("float unset; *out = a;", "unset"),
        ("{ float gone = 1; } *out = a;", "= gone"),
        ("double t = 0; t += a; use(&t);", "float t"),
        ("float t = a; t += b;", "static"),
        ("switch (n) { case 1: break; }", "continue"),
        ("do { *out = 1; } while (0);", "0 => 1"),
        ("*out = fmaxf(a, b);", "fmaxf(b, a)"),
    ],
)
def test_what_would_only_be_noise_is_left_alone(body, part):
    assert [change for change in changes(body) if part in change] == []


def test_a_table_is_changed_at_its_ends_and_its_middle_unless_it_is_mirrored():
    table = "static const int taps[] = {10, 20, 30, 40, 50};"
    assert [change.split("=> ")[1] for change in changes(outside=table)] == [
        "{11, 20, 30, 40, 50}",
        "{10, 20, 31, 40, 50}",
        "{10, 20, 30, 40, 51}",
    ]
    assert changes(outside=table, spared={"taps"}) == []


@pytest.mark.parametrize(("extra", "is_mutated"), [(-3, True), (-2, False), (3000, False)])
def test_an_expression_is_mutated_up_to_a_depth(extra, is_mutated):
    levels = MOST_NESTING + extra
    assert (len(changes(f"*out = {'(' * levels}a{')' * levels};")) > 1) == is_mutated


def test_a_long_change_keeps_what_differs():
    long_sum = " + ".join(f"in[{n}]" for n in range(30))
    found = changes(f"*out = {long_sum};")
    assert max(map(len, found)) < 150
    assert any(change.endswith("- in[29]") for change in found)
