"""Which two functions `init` takes for twins."""

from pathlib import Path

import pytest

from golden_guard.cli import init as init_command
from golden_guard.init import pairing
from golden_guard.init.pairs import effects, ranking, shortlist
from golden_guard.init.pairs.ranking import Fit
from golden_guard.init.survey import Survey
from golden_guard.support import invocation
from golden_guard.support.findings import Exit


def py(name, body="x.sum()", doc=""):
    return f"def {name}(x):\n    {doc!r}\n    return {body}\n"


def c(name, body="x[0] + x[1]", before=""):
    return f"{before}float {name}(const float x[2]) {{ return {body}; }}\n"


def left(project, files, fits=None):
    """Return the pairs that remain. `fits` stands for their trials, and the rest are untried."""
    for name, text in files.items():
        project.write(name, text)

    def names(candidate):
        return f"{candidate.python.function.name} {candidate.c.function.name}"

    with invocation.started(project.folder, None):
        found = pairing.candidates(None, None, Survey(project.folder, []))
        likely = ranking.remaining(
            found,
            lambda tried: {each: (fits or {}).get(names(each), Fit.UNTRIED) for each in tried},
        )
    return list(map(names, likely))


DECOYS = {"util.py": py("energy_of"), "fw/util.c": c("total_energy"), "ml/a.py": py("describe")}
CLASS = """
class Follower:
    def __init__(self, rate=8): self.rate = rate
    def _step(self, x): return x * self.rate
    def fit(self, x): return self
    def process(self, x): return self._step(x)
"""
CXX_CLASS = """
namespace fx { class Follower {
    float step(const float *x) { return *x; }
  public:
    Follower(float rate) {}
    void setRate(const float *rate) {}
    float level() const { return 0; }
    float process(const float *x) { return step(x); }
}; }
"""
HANDLE = """
env_t *env_create(const float *taps) { return 0; }
void env_set_rate(env_t *env, float rate) {}
float env_next(env_t *env, const float *x) { return *x; }
void env_destroy(env_t *env) {}
"""
PROJECTS = {
    "methods": ({"a.py": CLASS, "b.hpp": CXX_CLASS}, "Follower.process fx::Follower::process"),
    "a handle": ({"env.py": py("envelope"), "env.c": HANDLE}, "envelope env_next"),
    "a sketch beside a training script": (
        {
            "train.py": py("features")
            + py("dataset", "[features(w) for w in np.load(x)]")
            + py("train", "dataset(x)"),
            "node.ino": c("getFeatures", before="static ") + "void loop() { getFeatures(0); }",
        },
        "features getFeatures",
    ),
    "a comment in the C": (
        {**DECOYS, "fw/b.c": c("knock", before="// Port of describe().\n")},
        "describe knock",
    ),
    "a comment that names only a file": (
        {**DECOYS, "fw/util.c": c("other"), "fw/b.c": c("knock", before="// Port of a.py\n")},
        "describe knock",
    ),
    "a docstring": (
        {**DECOYS, "ml/a.py": py("describe", doc="As knock() does."), "fw/b.c": c("knock")},
        "describe knock",
    ),
    "a docstring that names the static steps": (
        {
            "a.py": py("bands", doc="As spectrum() and bands_of() do."),
            "b.c": c("spectrum", before="static ")
            + c("bands_of", before="static ")
            + c("extract", "spectrum(x) + bands_of(x)"),
        },
        "bands extract",
    ),
    "a README": (
        {**DECOYS, "README.md": "`knock` is a port of `describe`.\n", "fw/b.c": c("knock")},
        "describe knock",
    ),
    "constants": (
        {
            "a.py": "POLE = 0.97\n" + py("first", "POLE * x / 4096 + 1e-6") + py("second"),
            "b.c": "#define P 0.97f\n" + c("one") + c("two", "P * *x / 4096 + 1e-6f"),
        },
        "first two",
    ),
    "helpers of the same name": (
        {
            "a.py": py("to_mel") + py("spectrogram", "to_mel(x)"),
            "b.c": c("to_mel", before="static ") + c("frontend", "to_mel(x)"),
        },
        "spectrogram frontend",
    ),
    "vendors, tests and a debugger's script": (
        {
            "a.py": py("summary"),
            "b.c": c("make_summary"),
            "lib/eigen/debug/printers.py": py("lookup"),
            "tools/pretty.py": "import gdb\n" + py("make_summary"),
            "tests/helpers.py": py("make_summary"),
            "Drivers/CMSIS/core.h": c("summary") + c("lookup"),
            "Drivers/STM32F4xx_HAL_Driver/a.c": c("summary"),
            "managed_components/dsp/a.c": c("summary"),
            ".pio/libdeps/a.c": c("summary"),
            "lib/sub/.git": "gitdir: elsewhere",
            "lib/sub/a.c": c("summary"),
            "lib/stat/README": "Vendored, do not edit.",
            "lib/stat/a.c": c("summary"),
        },
        "summary make_summary",
    ),
    "a reference among the tests": (
        {"tests/reference.py": py("log_mel") + py("test_log_mel"), "src/b.c": c("log_mel")},
        "log_mel log_mel",
    ),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_the_pair_is_found_from_the_text_alone(project, name):
    files, pair = PROJECTS[name]
    assert left(project, files) == [pair]


def test_of_a_large_tree_only_the_likeliest_files_are_parsed(project):
    for n in range(shortlist.MOST_FILES + 10):
        project.write(f"dsp/a{n}.c", f"\n{c(f'kernel{n}')}")
    project.write("z.c", c("knock", before="// Port of describe() in ml.py\n"))
    project.write("ml.py", py("describe"))
    found = pairing.candidates(None, None, Survey(project.folder, []))
    assert len({each.c.path for each in found}) == shortlist.MOST_FILES
    assert max(found, key=lambda each: each.score).c.name == "knock"


NESTED = {
    "a.py": py("rms") + py("describe", "rms(x)"),
    "b.c": c("rms") + c("frontend", "rms(x)"),
}


@pytest.mark.parametrize(
    ("outer", "winner"),
    [(Fit.AGREES, "describe frontend"), (Fit.DIFFERS, "describe frontend"), (Fit.UNFIT, "rms rms")],
)
def test_a_helper_that_agrees_beats_its_caller_only_if_that_cannot_be_a_twin(
    project, outer, winner
):
    assert left(project, NESTED, {"rms rms": Fit.AGREES, "describe frontend": outer}) == [winner]


@pytest.mark.parametrize(
    ("body", "winner"),
    [("rms(x) * x[0] + x[1] * x[1] - x[0] / x[1]", "describe frontend"), ("rms(x)", "rms rms")],
)
def test_a_caller_in_another_file_wins_with_a_bug_unless_it_is_a_mere_wrapper(
    project, body, winner
):
    files = {"util.py": py("rms"), "util.c": c("rms")}
    files |= {"a.py": py("describe", "rms(x)"), "b.c": c("frontend", body)}
    fits = {"rms rms": Fit.AGREES, "describe frontend": Fit.DIFFERS}
    assert left(project, files, fits) == [winner]


def test_numbers_that_differ_do_not_count_against_a_pair_of_one_name(project):
    files = {"a.py": py("rms") + py("peak"), "b.c": c("rms") + c("peak")}
    fits = {"rms rms": Fit.DIFFERS, "peak peak": Fit.AGREES}
    assert set(left(project, files, fits)[:2]) == {"rms rms", "peak peak"}


def test_where_names_tell_nothing_the_numbers_decide_and_no_script_is_imported(project):
    project.write("a.py", py("describe", "x[0] * x[1]"))
    project.write("script.py", py("other", "x[0] * x[1]") + "open('ran', 'w')\n")
    project.write("b.c", c("one") + c("two", "x[0] * x[1]"))
    assert "The twin is a.py:describe and two()" in project.ok("init", "--seconds", "0").out
    assert not (project / "ran").exists()


@pytest.mark.parametrize(("answer", "chosen"), [("2", "a.py:peak"), ("", None)])
def test_on_a_terminal_the_user_is_asked(project, monkeypatch, answer, chosen):
    project.write("a.py", py("rms") + py("peak") + "while False: pass\n")
    project.write("b.c", c("rms") + c("peak"))
    monkeypatch.setattr(init_command, "is_interactive", lambda: True)
    run = project.run("init", "--seconds", "0", typed=f"9\n{answer}\n")
    assert "  2. a.py:peak and b.c:peak\n" in run.out
    if chosen:
        assert f"reference: {chosen}" in project.read("golden-guard.yaml")
    else:
        assert (run.code, run.codes) == (Exit.USAGE, ["pair-ambiguous"])


@pytest.mark.parametrize(
    ("code", "is_safe"),
    [
        ("import numpy as np\nW = np.hanning(8).astype(float)", True),
        ("from scipy.signal import butter\nB, A = butter(2, 0.1)", True),
        ("def table(): return list(range(3))\nT = table()", True),
        ("if __name__ == '__main__':\n    import serial\n    train()", True),
        ("from quiet import N", True),
        ("import loud", False),
        ("from lib import loud", False),
        ("import sounddevice", False),
        ("import numpy as np\nX = np.load('x.npy')", False),
        ("from sklearn.svm import SVC\nSVC().fit([], [])", False),
        ("def main(): open('/dev/ttyUSB0')\nmain()", False),
        ("class A:\n    port = connect()", False),
        ("def f(x=input()): pass", False),
        ("while True: pass", False),
    ],
)
def test_a_file_is_imported_for_a_trial_only_if_that_just_computes(tmp_path, code, is_safe):
    (tmp_path / "lib").mkdir()
    files = {"a.py": code, "quiet.py": "N = 1", "lib/loud.py": "open('log', 'w')"}
    for name, text in files.items():
        Path(tmp_path, name).write_text(text)
    assert effects.is_safe_to_import(tmp_path / "a.py", [tmp_path / n for n in files]) == is_safe
