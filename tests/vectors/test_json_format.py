import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from golden_guard.config.declared_checks import DeclaredChecks
from golden_guard.model.dtypes import DTYPES, fit
from golden_guard.model.interface import Input, Interface, Output
from golden_guard.support.yaml_document import Document
from golden_guard.vectors import envelope, header, spelling
from golden_guard.vectors.json_format import decode, encode
from golden_guard.vectors.model import FrozenScene, Vectors
from golden_guard.vectors.stamp import Stamp

ARRAYS = st.sampled_from(DTYPES).flatmap(
    lambda dtype: hnp.arrays(dtype, hnp.array_shapes(min_dims=0, max_side=12)).map(
        lambda array: fit(array, dtype, rounding=False)
    )
)


TEXT = st.text(max_size=8)
BOUNDS = st.dictionaries(st.sampled_from(["abs", "rel", "ulp", "rms"]), st.floats(0, 1e30))
PROPERTY = st.fixed_dictionaries(
    {"prefix": st.fixed_dictionaries({"along": TEXT})},
    optional={"name": TEXT, "call": TEXT, "tolerance": BOUNDS},
)
TOOLCHAIN = st.fixed_dictionaries({"cc": TEXT, "flags": st.lists(TEXT)})
CONFIGS = st.fixed_dictionaries(
    {"outputs": st.just({"y": {}})},
    optional={
        "properties": st.lists(PROPERTY),
        "contract": st.fixed_dictionaries({"mirrors": st.dictionaries(TEXT, TEXT)}),
        "toolchains": st.dictionaries(TEXT, TOOLCHAIN),
        "waivers": st.lists(st.fixed_dictionaries({"file": TEXT, "change": TEXT})),
        "watch": st.lists(TEXT.map("!{}".format)),
        "c": st.fixed_dictionaries({"stateful": st.booleans()}),
    },
)


def vectors_of(array, text="it"):
    dtype = str(array.dtype)
    output = Output("y", dtype, array.shape, allow_nonfinite=True)
    interface = Interface((), (Input("x", dtype, array.shape),), (output,))
    scene = FrozenScene("one", text, {}, {"x": array}, {"y": array})
    return Vectors("0123456789ab", {"TEXT": [text, 1.0]}, interface, (scene,), text)


def sealed(vectors):
    return envelope.seal(encode(vectors), Stamp("0", {}, {"vectors.h": "0"}))


def opened(text):
    return decode(envelope.unseal(text.encode(), Path("vectors.json")))


def through_javascript(text):
    """Every number becomes a double, a whole one loses its point, and keys are sorted."""

    def number(digits):
        value = float(digits)
        return int(value) if value.is_integer() and abs(value) < 1e21 else value

    return json.dumps(json.loads(text, parse_int=number, parse_float=number), sort_keys=True)


@given(ARRAYS, st.text())
def test_vectors_come_back_to_the_bit_even_through_a_formatter(array, text):
    vectors = vectors_of(array, text)
    for back in (opened(sealed(vectors)), opened(through_javascript(sealed(vectors)))):
        (scene,) = back.scenes
        assert scene.inputs["x"].tobytes() == scene.expected["y"].tobytes() == array.tobytes()
        assert (back.interface, back.reason) == (vectors.interface, text)
        assert header.render(back) == header.render(vectors)


@given(CONFIGS)
def test_the_declared_checks_come_back_even_through_a_formatter(config):
    checks = DeclaredChecks.read(Document(Path("golden-guard.yaml"), config), {})
    text = sealed(replace(vectors_of(np.float32([1])), checks=checks))
    assert opened(text).checks == opened(through_javascript(text)).checks == checks


@pytest.mark.parametrize(
    ("value", "dtype", "spelt"),
    [
        (0.1, "float32", "0.1"),
        (366.2109375, "float32", "366.21094"),
        (-0.0, "float32", '"-0"'),
        (np.nan, "float64", '"NaN"'),
        (-np.inf, "float64", '"-Infinity"'),
        (2**53, "int64", "9007199254740992"),
        (2**53 + 1, "int64", '"9007199254740993"'),
    ],
)
def test_a_value_is_spelt_in_the_fewest_digits_that_no_formatter_changes(value, dtype, spelt):
    assert f'"y": {spelt}' in sealed(vectors_of(np.array(value, dtype)))


def test_a_float32_whose_short_form_misreads_through_a_double_survives():
    array = np.array(0x15AE43FD, np.uint32).view(np.float32)
    assert np.float32(float(str(array))) != array
    assert opened(sealed(vectors_of(array))).scenes[0].expected["y"] == array


@pytest.mark.parametrize("past", [0, 1])
def test_only_a_large_input_is_packed(past):
    array = np.arange(spelling.MAX_PLAIN_INPUT + past, dtype="int16")
    text = sealed(vectors_of(array))
    (scene,) = json.loads(text)["scenes"]
    assert isinstance(scene["input"]["x"], dict if past else list)
    assert scene["expected"]["y"] == opened(text).scenes[0].inputs["x"].tolist() == array.tolist()


def test_a_row_stands_on_a_line():
    lines = sealed(vectors_of(np.arange(24, dtype="int8").reshape(2, 12))).splitlines()
    assert f"{list(range(12))}," in map(str.strip, lines)


def test_any_changed_digit_is_noticed_unless_it_only_vouches_for_the_layout():
    text = sealed(vectors_of(np.float32([1.5, 22.25, 3e-5])))
    of_layout = text.index(json.loads(text)["stamp"]["text"])
    after_the_format = range(text.index('"notice"'), len(text))
    for at in (n for n in after_the_format if text[n] in "2345678"):
        edited = f"{text[:at]}9{text[at + 1 :]}"
        if of_layout <= at < of_layout + 16:
            assert sealed(opened(edited)) == text
        else:
            with pytest.raises(envelope.Damaged):
                opened(edited)


@pytest.mark.parametrize(("repeats", "key"), [(166, "base64"), (167, "blocks")])
def test_an_input_is_written_in_blocks_only_where_that_saves_enough(repeats, key):
    vectors = vectors_of(np.full(spelling.BLOCK_BYTES * (repeats + 1), 7, np.uint8))
    assert list(encode(vectors)["scenes"][0]["input"]["x"]) == [key]
    assert np.all(opened(sealed(vectors)).scenes[0].inputs["x"] == 7)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_scenes_are_not_parsed_while_the_text_is_as_written(line_end, monkeypatch):
    text, path = sealed(vectors_of(np.int16([1234]))), Path("vectors.json")
    formatted = envelope.unseal(through_javascript(text).encode(), path)
    parsed, loads = [], json.loads
    monkeypatch.setattr(
        json, "loads", lambda part, **how: parsed.append(part) or loads(part, **how)
    )
    written = envelope.unseal(text.replace("\n", line_end).encode(), path)
    assert replace(written, text=b"") == replace(formatted, text=b"")
    assert [b"[1234]" in part for part in parsed] == [False]
