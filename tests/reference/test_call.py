"""`reference: {module, call}`: statements in place of a function's name."""

import textwrap

import pytest

FIRST_LINE = 4  # of the call, in the config


def call(project, statements):
    body = textwrap.indent(textwrap.dedent(statements).strip(), "    ")
    project.configure(
        "reference: twin.py:double", f"reference:\n  module: twin.py\n  call: |\n{body}"
    )


def small(project, output="y"):
    return project.scenes()["small"]["expected"][output]


def test_the_call_sees_the_module_the_inputs_the_sizes_and_the_constants(doubler):
    doubler.write("contract.yaml", "GAIN: 3\nOFFSET: 1000\n")
    doubler.configure("inputs:", "contract: contract.yaml\nsizes: {n: {typical: 4}}\ninputs:")
    doubler.configure("shape: [4]}", "shape: [n]}")
    doubler.append("twin.py", "OFFSET = 10\nx = y = 'hidden'")
    call(
        doubler,
        """
        import math
        root = math.sqrt(n)
        y = np.array([GAIN * double(x)[i] + OFFSET + root for i in range(n)])
        """,
    )
    doubler.ok("update")
    assert small(doubler) == [18, 24, 30, 36]
    assert "golden-guard.yaml" not in str(doubler.vectors()["stamp"])


@pytest.mark.parametrize(
    ("second_line", "code", "said"),
    [
        ("y = half / nothing", "python-failed", "NameError"),
        ("y = (half", "python-failed", "SyntaxError"),
        ("import absent_library", "python-failed", "ModuleNotFoundError"),
    ],
)
def test_an_error_points_at_its_line_in_the_config(doubler, second_line, code, said):
    call(doubler, f"half = x / 2\n{second_line}")
    outcome = doubler.fails(code, "update")
    assert f"golden-guard.yaml:{FIRST_LINE + 1}: " in outcome.out
    assert said in outcome.out
    assert (outcome.code == 2) == (said == "SyntaxError")


def test_an_output_must_be_assigned_even_if_the_module_has_its_name(doubler):
    doubler.append("twin.py", "y = [2, 4, 6, 8]")
    call(doubler, "double(x)")
    assert "never assigned y" in doubler.fails("output-unassigned", "update").out


def test_a_call_that_changes_its_input_is_refused(doubler):
    call(doubler, "x *= 2\ny = x")
    doubler.fails("input-changed", "update")


@pytest.mark.parametrize(
    ("reference", "code"),
    [
        ("{module: twin.py}", "key-missing"),
        ("{module: absent.py, call: y = x}", "file-missing"),
        ("{module: 'twin.py:double', call: y = x}", "value-invalid"),
        ("{module: twin.py, cal: y = x}", "key-unknown"),
    ],
)
def test_a_wrong_key_is_refused(doubler, reference, code):
    doubler.configure("twin.py:double", reference)
    doubler.fails(code, "update")


def test_an_edit_of_the_call_is_stale_and_shows_in_the_diff(doubler):
    call(doubler, "y = double(x)")
    doubler.ok("update")
    doubler.commit()
    doubler.ok("check", "--commit", "HEAD")
    doubler.configure("double(x)", "double(x + 0)")
    doubler.fails("source-changed", "check", "--stamps")
    doubler.ok("update")
    shown = doubler.ok("diff").out
    assert "reference.call" in shown
    assert "y = double(x + 0)" in shown


@pytest.mark.parametrize(
    "labelled",
    [
        "dict(zip(labels, x))",
        "__import__('collections').namedtuple('Row', labels)(*x)",
        pytest.param("__import__('pandas').Series(x, labels)", marks=pytest.mark.thorough),
    ],
)
def test_labels_decide_the_order_of_an_output(doubler, labelled):
    doubler.configure("tolerance:", "names: [a, b, c, d], tolerance:")
    call(doubler, f"labels = list('dcba')\ny = {labelled}")
    doubler.ok("update")
    assert small(doubler) == [4, 3, 2, 1]
    doubler.configure("'dcba'", "'dcbe'")
    doubler.fails("result-not-declared", "update")


def test_auto_measures_the_arithmetic_of_the_call_itself(doubler):
    doubler.configure("{abs: 0.25}", "auto")
    call(doubler, "y = (double(x).astype(float) + 1000.1) - 1000.1")
    doubler.ok("update")
    # Noise on the ends alone would allow about 2e-5.
    assert 2e-4 < max(doubler.scenes()["small"]["bounds"]["y"]) < 2e-2


def test_explain_edits_a_keyword_of_the_call(doubler):
    doubler.append("twin.py", "def scaled(x, gain):\n    return gain * x")
    call(doubler, "unused = 0\ny = scaled(x, gain=3)")
    doubler.ok("update")
    (explanation,) = doubler.result("explain", "--seconds", "300")["explanations"]
    assert [stage["name"] for stage in explanation["stages"]] == ["x", "y"]
    like = explanation["python_like"]
    assert (like["file"], like["line"]) == ("golden-guard.yaml", FIRST_LINE + 1)
    assert like["change"].endswith("2")
