import pytest

from golden_guard.support.findings import Exit
from tests.helpers.twins import write_peaks


def reference(project, body):
    project.write("twin.py", f"import numpy as np, os, sys\ndef double(x):\n    {body}\n")


@pytest.mark.parametrize(
    ("option", "dtype"), [("", "float32"), (", as: float64", "float64"), (", as: int64", "int64")]
)
def test_it_receives_the_declared_dtype_or_the_one_it_asks_for(doubler, option, dtype):
    doubler.configure("shape: [4]}", f"shape: [4]{option}}}")
    reference(doubler, f"assert x.dtype == '{dtype}'; return 2 * x")
    doubler.ok("update")


def test_a_scalar_is_a_python_number_and_a_dict_goes_by_name(project):
    write_peaks(project)
    body = "assert type(level) is float\n    return {'mean': x.mean(), 'found': list(x[x > level])}"
    project.write("peaks.py", f"def above(x, level):\n    {body}\n")
    project.ok("update")
    project.ok("run")


def test_what_it_prints_is_noted_and_what_it_reads_changes_nothing(doubler):
    talk = "x[0] > 50 and (print('\\x1b[2Jnoise'), os.write(1, b'\\x80'))"
    reference(doubler, f"{talk}; sys.stdin.read(); return 2 * x")
    note = "twin.py: double printed in scene large, such as: \\x1b[2Jnoise"
    assert note in doubler.ok("update").out
    assert note in doubler.ok("run").out
    assert len(doubler.result("check")["notes"]) == 1


# By finding code and exit code: the function's body, and what the message must hold.
FAULTS = {
    ("python-failed", Exit.WRONG): [
        ("return x if x[0] < 50 else 1 // 0", "twin.py:3: double raised ZeroDivisionError"),
        ("sys.exit(0)", "double raised SystemExit: 0 (in scenes small and large)"),
        ("return x if x[0] > 50 else os._exit(0)", "status 0 (in scene small)"),
    ],
    ("python-failed", Exit.UNCHECKED): [
        ("return (", "twin.py:3: twin.py cannot be loaded: it raised SyntaxError")
    ],
    ("result-not-declared", Exit.USAGE): [
        ("pass", "is None"),
        ("return x, x", "tuple of 2, but the config declares 1 output, y"),
        ("return {'z': x}", "dict of z"),
        ("return x * 1j", "complex numbers"),
        ("return x.reshape(2, 2)", "[2, 2], but [4]"),
    ],
    ("result-outside-dtype", Exit.USAGE): [
        ("return np.full(4, 1e39)", "1e+39 at [0] does not fit float32")
    ],
    ("result-not-finite", Exit.USAGE): [("return x * np.nan", "allow_nonfinite: true")],
}


@pytest.mark.parametrize(
    ("code", "exit_code", "body", "fact"),
    [(*codes, *row) for codes, rows in FAULTS.items() for row in rows],
)
def test_a_reference_that_goes_wrong_is_explained_and_nothing_is_written(
    doubler, code, exit_code, body, fact
):
    reference(doubler, body)
    run = doubler.fails(code, "update")
    assert run.code == exit_code
    assert fact in run.out
    assert "golden_guard" not in run.out
    assert not (doubler / "golden_vectors.h").exists()


def test_a_wrong_number_of_parameters_is_a_config_error(doubler):
    doubler.edit("twin.py", "(x)", "(x, gain)")
    run = doubler.fails("signature-mismatch", "update")
    assert run.code == Exit.USAGE
    assert ": double " in run.out
    assert "1 input" in run.out


def test_it_may_be_a_function_of_an_installed_package(doubler):
    doubler.configure("twin.py:double", "numpy:negative")
    doubler.ok("update")
    assert doubler.scenes()["small"]["expected"]["y"] == [-1, -2, -3, -4]
    assert list(doubler.vectors()["stamp"]["sources"]) == ["scenes.yaml"]


@pytest.mark.parametrize("target", ["dsp/core.py:double", "dsp.core:double"])
def test_it_may_live_in_a_package_with_relative_imports(doubler, target):
    doubler.write("dsp/__init__.py", "GAIN = 2\n")
    doubler.write("dsp/core.py", "from . import GAIN\ndef double(x):\n    return GAIN * x\n")
    doubler.configure("twin.py:double", target)
    doubler.ok("update")
    assert list(doubler.vectors()["stamp"]["sources"]) == [
        "dsp/__init__.py",
        "dsp/core.py",
        "scenes.yaml",
    ]


@pytest.mark.parametrize("name", ["log-mel.py", "os.py", "wire.py"])
def test_its_file_may_have_any_name(doubler, name):
    (doubler / "twin.py").rename(name)
    doubler.configure("twin.py", name)
    doubler.ok("update")
    assert doubler.scenes()["small"]["expected"]["y"] == [2, 4, 6, 8]


@pytest.mark.parametrize("line", ["def (", "1 // 0"])
def test_a_fault_in_an_imported_module_shows_the_users_lines_alone(doubler, line):
    doubler.append("twin.py", "import util")
    doubler.write("util.py", line)
    printed = [row.strip() for row in doubler.run("update").out.splitlines() if "| " in row]
    assert printed == ["| twin.py:3: import util", f"| util.py:1: {line}"]
