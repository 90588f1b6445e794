"""Constant expressions have the values that a C compiler gives them."""

import subprocess

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from golden_guard.csource.c_constants import MAX_DEPTH, Evaluator
from golden_guard.csource.c_syntax import parse
from golden_guard.csource.c_types import TypeResolver

TYPEDEFS = "typedef unsigned char byte; typedef float real;"
MACROS = {"N": "7", "MASK": "0xFFu", "HALF": "(N / 2.0f)", "LOOP": "LOOP + LOOP", "ZERO": "0"}


def evaluate(expression, macros=MACROS):
    return Evaluator(macros, TypeResolver([parse(TYPEDEFS.encode(), False)])).value(expression)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("(N / 2 + 1)", 4),
        ("(size_t)25u * 16000UL / 1000", 400),
        ("1 << 0xF", 32768),
        ("0xFFu", 255),
        ("-1.5f", -1.5),
        ("INT16_MIN", -32768),
        ("-7 % 3", -1),
        ("(int)2.5", 2),
        ("1|2", 3),
        ("(N)-1", 6),
        ("(N) & MASK", 7),
        ("(byte)-1", 255),
        ("(real)(N) / 2", 3.5),
        ("-1 < MASK", 0),
        ("1'000 /* ms */ + 010", 1008),
        ("0x1.8p1f", 3.0),
        ("ZERO ? N / ZERO : -1", -1),
        ("ZERO && N / ZERO", 0),
        ("1u << 31", 2**31),
        ("1ull << 63", 2**63),
        ("(byte)255.5", 255),
    ],
)
def test_an_expression_has_its_value_in_c(expression, value):
    found = evaluate(expression)
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    "expression",
    [
        *("N / 0", "N % ZERO", "1u << 32", "1ull << 64", "1 << -1", "1 << 99999999999"),
        *("(byte)256.0", "1e999", "1e39f", "99999999999999999999", "08", "1.5 % 2", "~1.5"),
        *("sizeof(x)", "f(1)", "UNKNOWN", "LOOP", "(int *)0", "(other)1", "'ab'", '"1"'),
        *("", "1 +", "1, y = 2", "1; int y = 2", "{1}", "N ?: 1"),
    ],
)
def test_what_is_undefined_or_not_constant_has_no_value(expression):
    assert evaluate(expression) is None


@pytest.mark.parametrize(("depth", "value"), [(MAX_DEPTH, 1), (MAX_DEPTH + 1, None), (5000, None)])
def test_nesting_is_bounded(depth, value):
    assert evaluate("(" * depth + "1" + ")" * depth) == value
    chain = {f"M{n}": f"M{n - 1}" for n in range(1, depth)} | {"M0": "1"}
    assert evaluate(f"M{depth - 1}", chain) == value


def test_a_name_that_doubles_at_each_step_is_evaluated_once():
    chain = {f"M{n}": f"M{n - 1} + M{n - 1}" for n in range(1, 41)} | {"M0": "1L"}
    assert evaluate("M40", chain) == 2**40


def joined(template, *parts):
    return st.builds(template.format, *parts)


def one_of(words):
    return st.sampled_from(words.split(","))


INTEGER_TYPES = one_of("int,unsigned,short,signed char,byte,uint16_t,long long,uint64_t,bool")
EDGES = [2**bits + step for bits in (7, 8, 15, 16, 31, 32, 62) for step in (-1, 0)]
MAGNITUDES = st.integers(0, 40) | st.sampled_from(EDGES)
FLOATS = one_of("0.1f,2.5,1e-3,.75F,3.,0x1.8p1,HALF")
INTEGERS = st.one_of(
    *(
        joined(f"{form}{{}}", MAGNITUDES, one_of(",,u,LL,ull"))
        for form in ("{}", "{:#x}", "0{:o}", "{:#b}")
    ),
    one_of(r"'a','\n','\0','\x7f','\101','\'','\\','\?',N,(N),MASK,INT32_MIN,UINT32_MAX,INT64_MIN"),
    joined("({})({} * {})", INTEGER_TYPES, FLOATS, FLOATS),
)


def compound(inner):
    """Most have no brackets, so precedence counts. No divisor is 0 or -1, and no shift too far."""
    return st.one_of(
        joined("{} {} {}", inner, one_of("+,-,*,&,|,^,<,<=,>,>=,==,!=,&&,||"), inner),
        joined("({} {} (({}) & ~1 | 2))", inner, one_of("/,%"), inner),
        joined("(({}) {} (({}) & 31))", inner, one_of("<<,>>"), inner),
        joined("{}({})", one_of("-,+,~,!"), inner),
        joined("({}){}", INTEGER_TYPES, inner),
        joined("({}) -{}", INTEGER_TYPES, MAGNITUDES),
        joined("({} ? {} : {})", inner, inner, inner),
    )


WHOLE = st.recursive(INTEGERS, compound, max_leaves=6)
EXPRESSIONS = st.one_of(
    WHOLE,
    joined("({})({}) {} {}", one_of("real,double,short"), WHOLE, one_of("+,-,*,/,<"), FLOATS),
)
PROGRAM = """
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#define SHOW(e) _Generic(+(e), float: show_float, double: show_float, \\
    unsigned long: show_unsigned, unsigned long long: show_unsigned, default: show_signed)(e)
static void show_float(double x) { printf("%a\\n", x); }
static void show_signed(long long x) { printf("%lld\\n", x); }
static void show_unsigned(unsigned long long x) { printf("%llu\\n", x); }
"""


def test_random_expressions_have_the_values_that_the_compiler_gives(tmp_path):
    expressions = []

    @seed(1)
    @settings(max_examples=1000, database=None, suppress_health_check=list(HealthCheck))
    @given(EXPRESSIONS)
    def collect(expression):
        expressions.append(expression)

    collect()
    macros = [f"#define {name} {text}" for name, text in MACROS.items()]
    calls = [f"SHOW(({expression}));" for expression in expressions]
    source, program = tmp_path / "values.c", tmp_path / "values"
    source.write_text("\n".join([PROGRAM, TYPEDEFS, *macros, "int main(void) {", *calls, "}"]))
    subprocess.run(["cc", "-w", "-fwrapv", source, "-o", program], check=True)
    printed = subprocess.run([program], check=True, capture_output=True, text=True).stdout.split()
    for expression, text in zip(expressions, printed, strict=True):
        expected = float.fromhex(text) if "x" in text else int(text)
        found = evaluate(expression)
        assert (found, type(found)) == (expected, type(expected)), expression
