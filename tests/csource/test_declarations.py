"""Types and functions, as they are read from a file."""

import pytest

from golden_guard.csource.c_functions import TranslationUnit, line_defining
from golden_guard.csource.c_syntax import CFile

HEAD = """
#define LEN (1 | 2)
#define SAMPLE unsigned short // from the ADC
#define CIRCLE CIRCLE
typedef float real, row[LEN];
typedef row matrix[2];
typedef struct state state;
namespace dsp { using level = q15_t; using levels = level *; }
const float GAIN = 3;
const int TAPS[] = {1, 2, 3, 4};
#define N_TAPS (sizeof(TAPS) / sizeof(TAPS[0]))
"""


def c_file(folder, name, code):
    (folder / name).write_text(code)
    return CFile(folder / name)


@pytest.mark.parametrize(
    ("parameter", "dtype", "axes"),
    [
        ("unsigned long int x", "uint64", ()),
        ("bool x", "bool", ()),
        ("const real *x", "float32", (None,)),
        ("matrix x[n]", "float32", ("n", 2, 3)),
        ("SAMPLE x[N_TAPS]", "uint16", (4,)),
        ("dsp::levels x", "int16", (None,)),
        ("std::int8_t x", "int8", ()),
        ("int_fast16_t *x", None, (None,)),
        ("long double x", None, ()),
        ("float **x", None, (None, None)),
        ("state *x", None, (None,)),
        ("CIRCLE x", None, ()),
    ],
)
def test_a_type_is_followed_through_its_aliases(tmp_path, parameter, dtype, axes):
    unit = TranslationUnit([c_file(tmp_path, "f.cpp", f"{HEAD}void f({parameter});")])
    (found,) = unit.parameters(unit.functions[0])
    assert (found.dtype, found.axes) == (dtype, axes)


def test_a_constant_has_its_declared_type_unless_a_variable_hides_it(tmp_path):
    unit = TranslationUnit([c_file(tmp_path, "f.cpp", HEAD)])
    assert [unit.value("GAIN / 2", local) for local in ({}, {"GAIN": 3}, {"GAIN": None})] == [
        1.5,
        1,
        None,
    ]


@pytest.mark.parametrize(
    ("name", "code", "line"),
    [
        ("f.c", "float run(int n);\nfloat run(int n) { return 0; }", 2),
        ("f.c", "/*\nfloat run(int n) { }\n*/\nstatic float *\nrun(int n)\n{ return 0; }", 5),
        ("f.c", "void run(int n) // in place\n{ }", 1),
        ("f.c", "\nvoid IRAM_ATTR run(int n) { }", 2),
        ("f.c", "\nstatic INLINE void run(int n) { }", 2),
        ("f.c", "\nAPI float run(const float *x) { }", 2),
        ("f.c", "\n__attribute__((hot)) void run(int n) { }", 2),
        ("f.c", "void other(void) {\n  if (run(1)) { }\n}", None),
        ("f.cpp", "struct A {\n  int run() const { return 0; }\n};", 2),
        ("f.cpp", "struct A { int run(); };\nint A::run() noexcept { return 0; }", 2),
        ("f.cpp", "template <class T>\nT &run(T &x) { return x; }", 2),
        ("f.cpp", "\nvoid IRAM_ATTR run(int n) { }", 2),
    ],
)
def test_a_function_is_found_where_it_is_defined(tmp_path, name, code, line):
    assert line_defining("run", c_file(tmp_path, name, code)) == line
