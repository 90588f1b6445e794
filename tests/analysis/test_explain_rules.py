"""The rules of `explain` that need no compiler: its edits, its tables and its solver."""

import ast
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from golden_guard.analysis.explanation import c_statements, fitting, patch, python_edits
from golden_guard.analysis.explanation.c_numbers import KnownNumbers, WrittenNumbers
from golden_guard.analysis.mutation.mutant import Mutant
from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.analysis.mutation.symbols import Symbols

MODULE = Path("twin.py")


def edits_of(source, entered=("f",), c_literals=()):
    return python_edits.listed({MODULE: source.encode()}, {MODULE: entered}, c_literals)


def c_source(code):
    return SourceFile(Path("twin.c"), code, code, frozenset([0]), is_cxx=False)


def patched(code, patches):
    return [patch.tidied(patch.applied(code.encode(), each)).decode() for each in patches]


def numbers_in(code, *arrays, literals=()):
    return WrittenNumbers([c_source(code)], KnownNumbers(literals, list(map(np.array, arrays))))


@pytest.mark.parametrize(
    ("expression", "change"),
    [
        ("librosa.feature.melspectrogram(y=x)", "htk=True)  (HTK's mel scale)"),
        ("librosa.feature.melspectrogram(y=x)", "fmax=7600)"),
        ("librosa.feature.melspectrogram(y=x)", "window=np.hanning)  (a symmetric window)"),
        ("get_window('hann', 400)", "fftbins=False)  (a symmetric window)"),
        ("np.hanning(n + 1)[:-1]", "=> np.hanning(n)  (a symmetric window)"),
        ("np.hanning(n)", "=> np.hanning(n + 1)[:-1]  (a periodic window)"),
        ("np.round(x)", "(halves are rounded away from zero"),
        ("x[a:b]", "=> x[a:b + 1]"),
        ("x * 2", "=> (x * 2).T  (rows for columns)"),
    ],
)
def test_a_convention_is_tried_and_named(expression, change):
    edits = edits_of(f"def f(x):\n    return {expression}\n", c_literals=[7600])
    assert any(change in edit.change for edit in edits)


def test_only_code_that_ran_is_edited():
    source = "def f(x):\n    return x + 1\n\ndef train(x):\n    return x + 2\n"
    assert {edit.line for edit in edits_of(source)} == {2}
    assert {edit.line for edit in edits_of(source, ("f", "train"))} == {2, 5}


@pytest.mark.parametrize(("length", "is_edited"), [(24, True), (25, False)])
def test_a_long_list_is_data(length, is_edited):
    assert bool(edits_of(f"TABLE = {list(range(length))}\n")) == is_edited


EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "2", "0.5", "True", "'é'"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["({} -\n {})", "np.std({}, axis={})", "({})[1:{}]", "[{}, {}]", "({} < {})"]
        ),
        inner,
        inner,
    ),
    max_leaves=5,
)


@given(EXPRESSIONS)
def test_every_edit_of_the_python_parses_and_keeps_the_lines(expression):
    source = f"def f(x):\n    y = {expression}\n    return y\n"
    for edit in edits_of(source, c_literals=[3]):
        (function,) = ast.parse(edit.source).body
        assert function.body[-1].lineno == source.count("\n")


@pytest.mark.parametrize(
    ("written", "array", "mended"),
    [
        ("float t[] = {1.5f, -2.6f, 3.0f}", [1.5, -2.5, 3], "float t[] = {1.5f, -2.5f, 3.0f}"),
        ("short t[] = {16384, 8129, 4096}", [0.5, 0.25, 0.125], "short t[] = {16384, 8192, 4096}"),
        ("float t[] = {1., 3., 2., 4.}", [[1, 2], [3, 4]], None),
        ("float t[] = {0.3333f, 0.6667f}", [1 / 3, 2 / 3], None),
        ("float t[] = {1e-3f, 900.f}", [7, -8], None),
    ],
)
def test_a_table_is_held_to_the_array_that_it_resembles(written, array, mended):
    found = patched(f"{written};", numbers_in(f"{written};", array).telling([]))
    assert found[:1] == ([f"{mended};"] if mended else [])


def test_a_windows_coefficients_change_together():
    code = "float w(float c) { return 0.5f - 0.5f * c; }"
    (only,) = numbers_in(code).telling([])
    assert patched(code, [only]) == ["float w(float c) { return 0.54f - 0.46f * c; }"]


@pytest.mark.parametrize(("more", "is_offered"), [("", True), ("#define OTHER 65.5f\n", False)])
def test_a_definition_is_not_changed_to_a_number_that_has_its_own_name(more, is_offered):
    code = f"#define SCALE 131.0f\n{more}"
    assert bool(list(numbers_in(code).telling([(65.5, 131.0)]))) == is_offered


def test_two_coefficients_of_a_line_are_solved_for():
    code = "float f(float x) { return 0.4f * x + 1.5f; }\nfloat g(float x) { return 9.0f; }"
    literals, x = numbers_in(code).adjustable(), np.linspace(0, 1, 9)

    def errors(more):
        a, b = (next((float(m.text[:-1]) for m in more if m.start == each.start), each.value)
                for each in literals[:2])  # fmt: skip
        return (np.log(a * x + b) - np.log(0.42 * x + 1.3)) / 1e-5

    solutions = fitting.fitted(literals, errors(()), lambda patches: list(map(errors, patches)))
    assert "0.42f * x + 1.3f" in patched(code, next(solutions))[0]


@pytest.mark.parametrize(
    ("code", "mended"),
    [
        ("float a, b; void f(float x) { a = x; b = a; }", "b = a; a = x;"),
        ("float a, b; void f(float x) { a += x; b += x; }", "{ a = b = 0; a += x;"),
        ("static const char w[2] = {1, -2};", "const signed char w"),
        ("struct s { int16_t sum; };", "int32_t sum"),
    ],
)
def test_statements_are_reordered_state_is_reset_and_storage_is_widened(code, mended):
    sources = [c_source(code)]
    assert any(
        mended in each for each in patched(code, c_statements.patches(sources, Symbols(sources)))
    )


@pytest.mark.parametrize(
    ("code", "mended"), [("s / (n - 1);", "s / n;"), ("sqrtf(n - 1);", "sqrtf(n);")]
)
def test_a_patch_leaves_no_idle_brackets(code, mended):
    start = code.index("n - 1")
    assert patched(code, [(Mutant(1, c_source(code), start, start + 5, "n", ""),)]) == [mended]
