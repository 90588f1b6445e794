"""Which mutants a piece of C gives."""

from pathlib import Path

import pytest

from golden_guard.analysis.mutation.listing import MOST_NESTING, Listing
from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.analysis.mutation.symbols import Symbols

HEAD = """
#define LEN 8
#define GAP (-32768)
#define EPS 1e-8f
#define GAIN_LOW 0.25f
#define GAIN_HIGH 0.75f
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
typedef int16_t sample;
typedef struct { float x1, x2; int count; int64_t energy; } state;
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
        ("*out = *in + a;", "*in + a => *in - a"),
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


EACH = "for (int i = 0; i < n; i++)"
WRAPS = [
    ("*out = q + q;", "q + q => (short)(q + q)"),
    ("*out = q - 1;", "q - 1 => (short)(q - 1)"),
    ("*out = q * q;", "q * q => (short)(q * q)"),
    ("*out = -q;", "-q => (short)(-q)"),
    ("*out = abs(q);", "abs(q) => (short)abs(q)"),
    ("*out = (q >> 1) + 16385;", "(q >> 1) + 16385 => (short)((q >> 1) + 16385)"),
    ("*out = (int64_t)n * k;", "(int64_t)n * k => (int)((int64_t)n * k)"),
    ("*out = 1LL * n * k >> 32;", "1LL * n * k => (long long)(int)(1LL * n * k)"),
    ("*out = (double)n * k;", "(double)n * k => (int)(long long)((double)n * k)"),
    ("double d = n; *out = d * d / k;", "d * d => (double)(int)(long long)(d * d)"),
    ("s->count -= n - k;", "s->count -= n - k => s->count = (short)(s->count - (n - k))"),
    ("s->energy += q * q;", "s->energy += q * q => s->energy = (int)(s->energy + q * q)"),
]
TYPES = [
    ("int t = abs(q);", "int t = abs(q); => unsigned char t = abs(q);"),
    ("int t; t = n;", "int t; => short t;"),
    ("int t = q;", "int t = q; => signed char t = q;"),
    ("int t = q;", "int t = q; => unsigned t = q;"),
    ("uint16_t t = n;", "uint16_t t = n; => short t = n;"),
    ("sample t = q; out[t >> 12] = 1;", "sample t = q; => unsigned short t = q;"),
    ("*out = (sample)n;", "(sample)n => (unsigned short)n"),
    ("*out = (uint8_t)n;", "(uint8_t)n => (signed char)n"),
    ("*out = (int32_t)q >> 2;", "(int32_t)q => (unsigned)q"),
    (f"int t = 0; {EACH} t++;", "int t = 0; => unsigned char t = 0;"),
    ("for (int i = 0; i < 256; i++) out[i] = 0;", "int i = 0; => unsigned char i = 0;"),
    ("int i; for (i = 0; i < n; i++) out[i] = 0;", "int i; => unsigned char i;"),
    ("double t = a, u = b;", "double t = a, u = b; => float t = a, u = b;"),
    ("*out = (double)q * q;", "(double)q => (float)q"),
    (f"int64_t t = 0; {EACH} t += q * q;", "int64_t t = 0; => float t = 0;"),
]
SENTINELS = [
    ("if (q == GAP) return;", "q == GAP => q == GAP || q == GAP + 1"),
    ("if (GAP == q) return;", "GAP == q => GAP == q || q == 32767"),
    ("if (q != 32767 && k) return;", "q != 32767 => (q != 32767 && q != 32766)"),
    ("if (n == LEN) return;", "n == LEN => n == LEN || n == LEN - 1"),
]
SEEDS = [
    (f"float low = INFINITY; {EACH} low = fminf(low, in[i]);", "low = INFINITY => low = in[0]"),
    (f"int t = GAP; {EACH} if (in[i] > t) t = in[i];", "t = GAP => t = 0"),
    (f"float t; t = in[0]; {EACH} t = MAX(t, in[i]);", "in[0] => 0"),
    (f"float y = 0; {EACH} y += a * (m[i][k] - y);", "y = 0 => y = m[0][k]"),
    (f"float y = 0; {EACH} y = MAX(y, s[i].x1);", "y = 0 => y = s[0].x1"),
    (
        f"float y = 0; {EACH} {{ float x = in[i] / a; *out = x - y; y = x; }}",
        "y = 0 => y = in[0] / a",
    ),
]
FLOORS = [
    ("*out = a + EPS;", "a + EPS => (a > EPS ? a : EPS)"),
    ("\n#include <math.h>\n*out = FLT_MIN + a;", "FLT_MIN + a => fmaxf(a, FLT_MIN)"),
    ("const float e = 1e-9f; *out = fmaxf(e, a);", "fmaxf(e, a) => (a + e)"),
    ("*out = a < EPS ? EPS : a;", "a < EPS ? EPS : a => (a + EPS)"),
    ("if (a < EPS) { a = EPS; }", "if (a < EPS) { a = EPS; } => a += EPS;"),
    ("*out = a + 1e-3f;", "a + 1e-3f => a + 0.01f"),
    ("*out = a + 1e-8;", "a + 1e-8 => a + 1e-9"),
    ("*out = a + EPS;", "a + EPS => a + (EPS * 10)"),
]


@pytest.mark.parametrize(("body", "change"), [*WRAPS, *TYPES, *SENTINELS, *SEEDS, *FLOORS])
def test_mistakes_that_need_a_harsh_input_are_made(body, change):
    found = changes(body)
    assert change in found, found


@pytest.mark.parametrize(
    ("body", "part"),
    [
        ("*out = (q >> 1) + 16384;", "(short)"),
        ("*out = in[q + q];", "(short)"),
        (f"{EACH} *out = n - 1;", "(short)"),
        ("q = q + q;", "(short)"),
        ("*out = (q + q) & 0xffff;", "(short)"),
        ("*out = q + q + q;", "(short)(q + q)"),
        ("*out = (double)a * n;", "(int)"),
        ("*out = 2.0f * n;", "(int)"),
        ("s->count += 1;", "(short)"),
        ("for (int i = 0; i < 255; i++) out[i] = 0;", "char"),
        ("int t = 0; for (int i = 0; i < LEN; i++) t++;", "char"),
        (f"{EACH} *out = 0; {EACH} *out = 1;", "char i = 0; (#2)"),
        ("int t = q & 255;", "t = q & 255;"),
        ("int t = n; use(&t);", "short"),
        ("const double t = 0.5;", "float"),
        ("q = (sample)n;", "unsigned"),
        ("*out = (int32_t)q * q;", "unsigned"),
        ("int t = 0; for (int i = 0; i < 512; i++) t += (q & 32767);", "float t"),
        (f"int64_t t = 0; {EACH} t += q * q; *out = t >> 4;", "float t"),
        ("if (q++ == GAP) return;", "||"),
        ("if (a == 0) return; if (in == 0) return;", "||"),
        ("if ((n & 4) == 0) return;", "||"),
        (f"float t = 0; {EACH} t += in[i];", "t = in[0]"),
        (f"float t = 0; {EACH} t = MAX(t, in[i - 1]);", "t = in[0"),
        (f"float t = 0; {EACH} {{ out[i] = a; t = MAX(t, out[i]); }}", "t = out[0]"),
        (f"float t = 0; {EACH} {{ state *p = &s[i]; t = MAX(t, p->x1); }}", "t = &"),
        ("*out = a + 0.0011f;", "?"),
        ("*out = a > EPS ? EPS : a;", "a + EPS"),
    ],
)
def test_those_that_could_not_show_are_left_out(body, part):
    assert [change for change in changes(body) if part in change] == []


def test_the_operators_of_the_macros_that_are_used_are_changed():
    macros = "#define GAP_OF(a, b) ((a) - \\\n(b))\n#define IS_FAR(a) (MAX(GAP_OF(a, 1), 0) >= 9)\n"
    in_macros = set(changes("*out = IS_FAR(n);", macros)) - set(changes("*out = IS_FAR(n);"))
    assert in_macros == {
        "(a) - \\ (b) => (a) + (b)",
        "(a) > (b) => (a) < (b)",
        "MAX(GAP_OF(a, 1), 0) >= 9 => MAX(GAP_OF(a, 1), 0) > 9",
        "MAX(GAP_OF(a, 1), 0) >= 9 => MAX(GAP_OF(a, 1), 0) < 9",
    }
    assert changes('LOG_INFO("%d", n);', "#define LOG_INFO(text, n) show(text, n + 1)") == []


def test_a_range_is_followed_through_any_number_of_variables():
    chain = " ".join(f"int t{n + 1} = ~t{n};" for n in range(150))
    found = changes(f"int t0 = q; {chain} int deep = {'~' * 3000}n;")
    assert "int t150 = ~t149; => signed char t150 = ~t149;" in found


def test_a_variable_whose_value_does_not_parse_may_be_anything():
    assert "t * t => (short)(t * t)" in changes("int t = (n + ); *out = t * t;")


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
