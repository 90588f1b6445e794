import json
import sys
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes
from hypothesis.extra.numpy import arrays as any_array

from golden_guard.results import exhibit_file
from golden_guard.results.exhibits import Comparison, Exhibit, Stimulus
from golden_guard.results.measures import Stage, Suspect
from golden_guard.results.result import Result, merge
from golden_guard.support.findings import Exit
from golden_guard.views import html
from golden_guard.views.html import arrays
from tests.helpers.project import PROGRAM
from tests.helpers.results import HOSTILE, everywhere, explained, leg
from tests.helpers.twins import write_peaks, write_twice


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self.links, self.pieces = source, [], [], []
        self.feed(source.partition("</style>")[2])
        self.text = " ".join(" ".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.pieces.append(data)


def page_of(project, *command):
    outcome = project.run(*command, "--html", "page.html")
    return outcome, Page(project.read("page.html"))


def showing(python, c, names=(), name="y", x=None):
    """A result whose one failure has these values, with a bound of one half."""
    with np.errstate(all="ignore"):
        error = np.asarray(c - python)
    wrong = np.asarray(~(np.abs(error) <= 0.5))
    output = Comparison(name, names, python, c, np.full(python.shape, 0.5), error, wrong, c.size)
    inputs = () if x is None else (Stimulus("x", x, np.zeros(x.shape, bool)),)
    return replace(leg("gcc"), exhibits=(Exhibit("twin", "gcc", "ramp", inputs, (output,)),))


def test_a_feature_vector_is_a_table_of_names_and_the_json_has_no_arrays(imu):
    imu.edit("features.c", "n - STD_DDOF", "n - 1")
    outcome, page = page_of(imu, "test", "--json", "result.json")
    assert outcome.code == Exit.WRONG
    assert page.text.startswith("The C fails 5 of 10 scenes")
    assert page.text.index("sample against population") < page.text.index("imu/alternating")
    assert "gx_std 61.342636 61.035156 +0.307 0.0061 50.4" in page.text
    assert "18 more values, far within the bound" in page.text
    assert "Input window int16[100, 6]" in page.text
    assert (page.tags.count("svg"), "Not shown: 2 more failures." in page.text) == (3, True)
    assert "exhibits" not in json.loads(imu.read("result.json"))


@pytest.mark.parametrize("command", ["test", "run", "explain"])
def test_a_green_run_has_a_page_that_may_replace_only_another(frozen, command):
    for _ in range(2):
        outcome, page = page_of(frozen, command)
        assert (outcome.code, page.text[:24]) == (Exit.OK, "The C matches the Python")
    assert "y matches exactly" in page.text
    frozen.write("page.html", "<!doctype html>\n<p>Mine")
    outcome, page = page_of(frozen, command)
    assert (outcome.code, page.source) == (Exit.USAGE, "<!doctype html>\n<p>Mine")


def test_without_matplotlib_the_option_is_refused_before_any_work(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    outcome = project.run("run", "--html", "page.html")
    assert (outcome.code, outcome.codes, project.snapshot()) == (Exit.USAGE, [], {})
    assert "-m pip install matplotlib" in outcome.out


def test_a_failure_with_no_page_does_not_import_matplotlib(frozen):
    write_twice(frozen, "y[1] = 0;")
    out = frozen.spawn(PROGRAM, "test", env={"PYTHONPROFILEIMPORTTIME": "1"}).out
    assert ("verdict.exhibits" in out, "matplotlib" in out) == (True, False)


def test_a_page_that_cannot_be_written_does_not_hide_the_failure(frozen):
    write_twice(frozen, "y[1] = 0;")
    outcome = frozen.run("test", "--html", "twin.c/page.html")
    assert (outcome.code, outcome.codes[-1]) == (Exit.WRONG, "file-unwritable")


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("abort();", "Input x float32[4] 1.0, 2.0, 3.0, 4.0"),
        ("y[0] = NAN; y[1] = -INFINITY;", "y[0] NaN 2.0 0.25 y[1] -inf 4.0 -inf 0.25"),
        ("no such thing", "Could not check"),
    ],
)
def test_a_crash_no_number_and_no_build_each_have_a_page(frozen, code, shown):
    write_twice(frozen, code)
    assert shown in page_of(frozen, "test")[1].text


@pytest.mark.parametrize(("test", "count"), [(">= level", "2 values"), ("> 99", "0 values")])
def test_a_wrong_length_and_a_scalar_are_shown(project, test, count):
    write_peaks(project)
    project.freeze()
    project.edit("peaks.c", "x[i] > level", f"x[i] {test}")
    project.edit("peaks.c", "sum / n", "sum / n + 1")
    page = page_of(project, "test", "--scene", "level")[1]
    assert f"Output found The C gives {count}, and Python gives 1." in page.text
    assert "mean 6.0 5.0 +1" in page.text


def test_the_first_wrong_stage_is_marked_beside_both_sources(project):
    for name in ("a.py", "a.c"):
        project.write(name, "".join(f"{name} <line {n}>\n" for n in range(1, 30)))
    stages = [
        Stage(name, Suspect("a.py", line), name == "frames", Suspect("a.c", 2 * line))
        for name, line in [("frames", 3), ("window", 10), ("power", 12)]
    ]
    found = replace(explained(), stages=tuple(stages))
    page = Page(html.render(replace(leg("gcc"), explanations=(found,))))
    assert "frames ✓ agrees a.py:3 a.c:6 window ✗ first to differ a.py:10 a.c:20" in page.text
    for marked in ("<i>10</i>a.py &lt;line 10&gt;", "<i>20</i>a.c &lt;line 20&gt;"):
        assert f'"marked">{marked}' in page.source
    assert [n for n in range(30) if f"a.py <line {n}>" in page.text] == list(range(6, 15))


@pytest.mark.parametrize(
    ("shape", "caption", "images"),
    [
        ((1_000_000,), "Output y Worst at [999999]", 0),
        ((300, 4), "Output y[:, 3] Worst at [299, 3]", 0),
        ((400, 300, 3), "Output y[:, :, 2] Worst at [399, 299, 2]", 5),
    ],
)
def test_a_large_output_with_wild_values_makes_a_small_page(shape, caption, images):
    python = np.random.default_rng(0).normal(size=shape)
    c = python.copy()
    c.reshape(-1)[[-1, -25]] = np.nan, 8e307
    python.reshape(-1)[-49], c.reshape(-1)[-49] = -1e308, -0.9e308
    page = Page(html.render(showing(python, c, x=python)))
    assert caption in page.text
    assert ("magenta: no number" if images else "no finite value in C") in page.text
    assert page.tags.count("image") >= images
    assert len(page.source) < 500_000
    assert all(link.startswith(("#", "data:")) for link in page.links)


def test_names_in_a_plot_stay_text_whatever_the_users_matplotlibrc(monkeypatch):
    import matplotlib

    monkeypatch.setitem(matplotlib.rcParams, "text.usetex", True)
    names = ("$\\nosuch$", "<script>", "</svg>&", "速度", "\ud800\0")
    page = Page(html.render(showing(np.zeros((20, 5)), np.full((20, 5), np.nan), names, "<b>")))
    assert {"$\\nosuch$", "<script>", "</svg>&", "速度", "<b>"} <= set(page.pieces)
    assert "script" not in page.tags
    assert page.source.encode()


@settings(max_examples=40)
@given(HOSTILE)
def test_users_text_adds_no_element(text):
    page = Page(html.render(everywhere(text)))
    assert set(page.tags) == set(Page(html.render(everywhere("x"))).tags)
    assert (page.links, bool(page.source.encode())) == ([], True)


def test_many_twins_scenes_and_toolchains_make_a_page_of_bounded_size():
    def result(twins):
        builds = [(f"twin{n}", cc) for n in range(twins) for cc in ("gcc", "clang")]
        legs = [leg(cc, text="x" * 9000, scene=s, twin=t) for t, cc in builds for s in "abcd"]
        found = tuple(explained("x\n" * 9000, twin) for twin, _ in builds)
        return merge([*legs, Result(explanations=found)])

    few, many = (html.render(result(twins)) for twins in (12, 60))
    assert len(many) < len(few) + 100 < 500_000
    assert "Not shown: 234 more failures." in many


@settings(max_examples=40)
@given(
    any_array(float, array_shapes(min_dims=2, max_dims=2, max_side=12), elements=st.floats(0, 9))
)
def test_thinning_keeps_the_worst_value(values):
    thinned, flat = values[arrays.thinned(values, 3)], values.ravel()
    assert (max(thinned.shape) <= 3, thinned.max()) == (True, values.max())
    kept = flat[arrays.outline(flat, 3)]
    assert (kept.size <= 6, kept.min(), kept.max()) == (True, flat.min(), flat.max())


def test_exhibits_come_back_from_their_file_as_they_were(tmp_path):
    result = showing(np.array(1.0), np.array(np.nan), name="array", x=np.arange(3, dtype="i2"))
    exhibit_file.write(tmp_path / "kept.npz", result.exhibits)
    again = replace(result, exhibits=exhibit_file.read(tmp_path / "kept.npz"))
    assert html.render(again) == html.render(result)
    assert "array NaN 1.0" in Page(html.render(again)).text
