"""The sets that fit themselves to an input."""

import hashlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from golden_guard.config.validation import ValidationContext
from golden_guard.model.dtypes import DTYPES
from golden_guard.model.interface import Input, Interface, Output, Size
from golden_guard.scenes import scene_list
from golden_guard.scenes.templates import SceneContext
from golden_guard.support.errors import Problems
from golden_guard.support.findings import Exit
from golden_guard.support.yaml_document import Document
from tests.helpers.project import ROOT


def load(name, port, sizes=(), **options):
    config = Document(ROOT / "golden-guard.yaml", {"scenes": [{"builtin": name, **options}]})
    twin = SceneContext(Interface(sizes, (port,), (Output("y", "int8", ()),)), {})
    problems = Problems()
    scenes, _ = scene_list.load(config, ValidationContext(ROOT, {}), twin, None, problems)
    return scenes, list(problems)


def made(name, port, sizes=(), **options):
    scenes, findings = load(name, port, sizes, **options)
    assert findings == []
    return {scene.name.partition("/")[2]: scene.inputs["x"] for scene in scenes}


@st.composite
def ports(draw):
    dtype = draw(st.sampled_from(DTYPES))
    if dtype.startswith("float"):
        values, special = st.floats(-(2.0**100), 2.0**100, width=32), [np.nan, 0.0]
    else:
        limits = np.iinfo(dtype)
        values, special = st.integers(limits.min, limits.max), [limits.min, limits.max, 0]
    ends = draw(st.none() | st.lists(values, min_size=2, max_size=2, unique=True).map(sorted))
    missing = draw(st.none() | st.sampled_from([*special, *(ends or ())]))
    shape = draw(st.lists(st.integers(1, 7), max_size=3))
    return Input("x", dtype, tuple(shape), ends and tuple(ends), missing)


@settings(max_examples=60)
@given(ports())
def test_every_set_fits_any_dtype_shape_range_and_sentinel(port):
    names = ["edges", "audio"]
    if port.missing is not None:
        names.append("gaps")
    for name in names:
        for values in made(name, port).values():
            assert (values.dtype, values.shape) == (port.dtype, port.shape)
            port.require_in_range(values)
            gaps = np.isnan(values) | (values == np.array(port.missing or 0, port.dtype))
            assert port.missing is None or gaps.any() == (name == "gaps")


def test_edges_of_a_float_with_no_range():
    scenes = made("edges", Input("x", "float32", (200,)))
    assert np.all(scenes["constant"] == np.float32(9.81))
    assert 0.9e-4 < np.abs(scenes["tiny"]).max() <= 1e-4
    assert np.ptp(scenes["negative"]) > 1 > 0 > scenes["negative"].max()
    assert 30000 < np.abs(scenes["huge"]).max() <= 32768
    assert 150 < scenes["offset"].mean() / scenes["offset"].std() < 200
    assert np.flatnonzero(scenes["first_impulse"]).tolist() == [0]
    assert np.flatnonzero(scenes["last_impulse"]).tolist() == [199]
    assert np.flatnonzero(scenes["step"]).tolist() == list(range(100, 200))


@pytest.mark.parametrize(
    ("port", "low", "high", "constant"),
    [
        (Input("x", "int16", (4,)), -32768, 32767, 981),
        (Input("x", "int16", (4,), missing=-32768), -32767, 32767, 981),
        (Input("x", "uint8", (4,), missing=255), 0, 254, 98),
        (Input("x", "uint16", (4,), (0, 4095)), 0, 4095, 981),
        (Input("x", "int64", (4,)), -(2**63), 2**63 - 1, 981),
        (Input("x", "float64", (4,), (-1, 1)), -1, 1, 0.981),
    ],
)
def test_the_rails_are_the_ends_of_what_the_input_can_hold(port, low, high, constant):
    scenes = {name: values.tolist() for name, values in made("edges", port).items()}
    assert (scenes["low_rail"], scenes["high_rail"]) == ([low] * 4, [high] * 4)
    assert (scenes["alternating"], scenes["constant"]) == ([high, low] * 2, [constant] * 4)


@pytest.mark.parametrize("axis", [0, 1])
def test_gaps_are_where_their_names_say(axis):
    port = Input("x", "int16", (3, 12) if axis else (12, 3), missing=-1)
    valid = {n: np.moveaxis(v, axis, 0) != -1 for n, v in made("gaps", port, axis=axis).items()}
    counts = {name: mask.sum(axis=0).tolist() for name, mask in valid.items()}
    assert counts == {
        "first_missing": [11] * 3,
        "last_missing": [11] * 3,
        "one_valid": [1] * 3,
        "two_valid": [2] * 3,
        "scattered": [7] * 3,
        "staggered": [6, 8, 12],
        "channel_0_missing": [0, 12, 12],
        "channel_1_missing": [12, 0, 12],
        "channel_2_missing": [12, 12, 0],
    }
    assert not np.any([valid["first_missing"][0], valid["last_missing"][-1]])


@pytest.mark.parametrize(("channels", "scenes"), [(32, 32), (33, 32)])
def test_past_32_channels_the_last_stands_for_the_rest(channels, scenes):
    names = [n for n in made("gaps", Input("x", "int8", (8, channels), missing=0)) if "nnel" in n]
    assert (len(names), names[-1]) == (scenes, f"channel_{channels - 1}_missing")


def test_a_scene_is_left_out_at_a_length_that_is_too_short_for_it():
    names = made("gaps", Input("x", "int8", ("n",), missing=0), (Size("n", 4, (1, 9)),))
    assert {"first_missing@n=1", "two_valid@n=9"} <= set(names)
    assert not {"two_valid", "one_valid@n=1", "staggered"} & set(names)


def test_time_is_the_first_axis_that_is_longer_than_one():
    assert made("edges", Input("x", "int8", (1, 4)))["step"].tolist() == [[0, 0, 47, 47]]


def test_a_narrow_range_still_has_a_tiny_signal_and_a_ripple_that_is_not_clipped():
    scenes = made("edges", Input("x", "float32", (99,), (36, 37)))
    assert np.ptp(scenes["tiny"]) < np.ptp(scenes["noise"]) / 3
    assert scenes["offset"].max() < 37


def test_audio_has_dithered_tones_and_reaches_both_rails():
    scenes = made("audio", Input("x", "int16", (16000,)))
    spectrum = np.abs(np.fft.rfft(scenes["low_tone"]))
    assert np.argmax(spectrum) == 440
    assert np.median(spectrum) > 1e-4 * spectrum.max()
    assert not scenes["silence"].any()
    assert np.mean(np.isin(scenes["clipping"], [-32768, 32767])) > 0.5


def test_a_released_set_never_changes():
    digest = hashlib.sha256()
    for port in (Input("x", "int16", (64, 2), missing=0), Input("x", "float32", (64,), missing=-1)):
        for name in ("edges", "gaps", "audio"):
            for scene, values in made(name, port).items():
                digest.update(scene.encode() + values.astype("<f8").tobytes())
    assert digest.hexdigest()[:16] == "53b73c7e81acec2a"


@pytest.mark.parametrize(
    ("name", "options", "code", "fact"),
    [
        ("gaps", {}, "builtin-unsuited", "builtin:gaps does not suit x: it declares no `missing`"),
        ("edges", {"axis": 1}, "builtin-unsuited", "no axis 1"),
        ("edges", {"skip": {"stpe": "why"}}, "scene-unknown", 'Did you mean "step"?'),
        ("edges", {"skip": ["step"]}, "value-invalid", "give each scene its reason"),
        ("edges", {"skip": {"step": None}}, "value-invalid", "give each scene its reason"),
        ("edges", {"override": {"stpe": {}}}, "scene-unknown", 'Did you mean "step"?'),
        ("edges", {"override": {"step": {"name": "a"}}}, "key-unknown", '"name"'),
        (
            "edges",
            {"override": {"step": {"inputs": {"x": 999}}}},
            "input-invalid",
            "step.inputs.x: 999 does not",
        ),
        ("edges", {"skip": {"step": "why"}, "override": {"step": {}}}, "override-skipped", "step"),
    ],
)
def test_a_set_that_is_misused_says_how(name, options, code, fact):
    _, (finding,) = load(name, Input("x", "int8", (8,)), **options)
    assert finding.code == code
    assert fact in finding.message


def test_one_scene_is_overridden_alone_and_may_use_the_levels():
    port, own = Input("x", "int8", (3,)), {"inputs": {"x": {"ramp": {"from": 1, "to": "high"}}}}
    plain, changed = made("edges", port), made("edges", port, override={"step": own})
    assert changed.pop("step").tolist() == [1, 64, 127]
    assert all(np.array_equal(values, plain[name]) for name, values in changed.items())


def test_a_new_skip_or_a_looser_override_takes_a_reason(doubler):
    doubler.configure("scenes.yaml", "{builtin: edges}")
    doubler.ok("update")
    looser = "override: {huge: {tolerance: {abs: 1}, because: it is large}}"
    doubler.configure("edges}", f"edges, skip: {{step: no use here}}, {looser}}}")
    run = doubler.fails("reason-needed", "update")
    assert run.code == Exit.WRONG
    assert "Scenes removed:\n  edges/step" in run.out
    assert "Checks weakened:\n  edges/huge" in run.out


def test_a_set_may_drive_each_of_two_inputs(project):
    project.write(
        "golden-guard.yaml",
        """
        reference: numpy:maximum
        inputs:
          a: {dtype: int8, shape: [2], default: 1}
          b: {dtype: int8, shape: [2], default: 2}
        outputs:
          y: {dtype: int8, shape: [2]}
        c: {call: ;}
        scenes: [builtin:edges, {builtin: edges, input: b}]
        """,
    )
    project.ok("update")
    assert project.scenes()["edges/low_rail"]["expected"] == {"y": [2, 2]}
    assert project.scenes()["edges.b/low_rail"]["expected"] == {"y": [1, 1]}
