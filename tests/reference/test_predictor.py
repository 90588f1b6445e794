from contextlib import closing

import numpy as np
import pytest

from golden_guard.model.interface import Interface, Output
from golden_guard.reference.launch import Interpreter
from golden_guard.reference.predictor import Predictor
from golden_guard.reference.session import Session, Target
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Place

GAITS = ["still", "walk", "run"]
READ = [
    ("1", GAITS, "walk"),
    ("np.int64(2)", GAITS, "run"),
    ("np.array([0])", GAITS, "still"),
    ("np.array([2.0])", GAITS, "run"),
    ("np.True_", ["no", "yes"], "yes"),
    ("'run'", GAITS, "run"),
    ("np.array(['walk'])", GAITS, "walk"),
    ("np.array(['walk'], object)", None, "walk"),
    ("[0.1, 0.7, 0.2]", GAITS, "walk"),
    ("np.array([[0.1, 0.2, 0.7]])", GAITS, "run"),
    ("(0.5, 0.5, 0)", GAITS, "still"),
    ("{'run': 0.1, 'still': 0.2, 'walk': 0.7}", GAITS, "walk"),
    ("[0.1, np.nan, 0.2]", GAITS, "no class"),
    ("[0.1, 0.9]", None, "1"),
    ("4", None, "4"),
    ("np.array([1])", ["1", "2", "3"], "1"),
    ("[0, 1, 0]", ["1", "2", "3"], "2"),
    ("int(x[0] + flag)", GAITS, "run"),
]
REFUSED = [
    ("3", GAITS, "numbered 0 to 2"),
    ("-1", GAITS, "numbered 0 to 2"),
    ("0", ["1", "2", "3"], "so it is no index"),
    ("0.7", ["no", "yes"], "[1 - p, p]"),
    ("'wlak'", GAITS, 'Did you mean "walk"?'),
    ("['walk', 'run']", GAITS, "2 names"),
    ("[0.5, 0.5]", GAITS, "shape [2], for 3 classes"),
    ("np.ones((2, 2))", None, "shape [2, 2]"),
    ("('walk', [0, 1, 0])", GAITS, "a tuple that holds more"),
    ("None", GAITS, "returned None"),
]
EXPRESSIONS = list(dict.fromkeys(row[0] for row in [*READ, *REFUSED, ("1 / 0",)]))


@pytest.fixture(scope="module")
def predict(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    lines = [f"def f{n}(x, flag): return {text}" for n, text in enumerate(EXPRESSIONS)]
    lines += ["import numpy as np", f"GAITS = np.array({GAITS})", "TWICE = ['a', 'a']"]
    (folder / "model.py").write_text("\n".join([*lines, "def narrow(x): pass"]))
    interface = Interface((), (), (Output("x", "float32", (2,)), Output("flag", "bool", ())))

    def target(name):
        return Target(folder / "model.py", name, Place("golden-guard.yaml"))

    def call(text, names):
        name = f"f{EXPRESSIONS.index(text)}" if text in EXPRESSIONS else text
        names = target(names) if isinstance(names, str) else names
        predictor = Predictor(Session(interpreter, 300), target(name), names, interface)
        first, second = predictor.each({"flag": np.ones(2, "u1"), "x": np.ones((2, 2), "f4")})
        assert first == second
        if not isinstance(first, str):
            raise FindingsError(first)
        return first

    with closing(Interpreter(folder, folder, None)) as interpreter:
        yield call


@pytest.mark.parametrize(("returned", "names", "name"), [*READ, ("1", "GAITS", "walk")])
def test_a_class_is_read_from_whatever_a_model_returns(predict, returned, names, name):
    assert predict(returned, names) == name


@pytest.mark.parametrize(("returned", "names", "words"), REFUSED)
def test_what_is_no_class_is_refused(predict, returned, names, words):
    with pytest.raises(FindingsError) as raised:
        predict(returned, names)
    (finding,) = raised.value.findings
    assert finding.code == "prediction-invalid"
    assert words in finding.message


@pytest.mark.parametrize(
    ("function", "names", "code"),
    [
        ("1 / 0", GAITS, "python-failed"),
        ("narrow", GAITS, "signature-mismatch"),
        ("absent", GAITS, "python-name-unknown"),
        ("1", "TWICE", "classes-invalid"),
    ],
)
def test_a_broken_model_is_a_finding(predict, function, names, code):
    with pytest.raises(FindingsError) as raised:
        predict(function, names)
    assert [finding.code for finding in raised.value.findings] == [code]
