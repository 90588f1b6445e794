"""Recordings as users really save them give the scene of a clean one, or say why not."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from golden_guard.config.validation import ValidationContext
from golden_guard.model.interface import Input
from golden_guard.scenes.input_source import InputSource
from golden_guard.scenes.recordings import recording
from golden_guard.support.findings import Exit
from golden_guard.support.yaml_document import Document
from tests.helpers.recordings import CLEAN, PAIRS, SOUND, TICKS, VALUES, refusal

GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN,
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "semicolons and decimal commas": GERMAN,
    "semicolons and points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "a space after each comma": CLEAN.replace(",", ", "),
    "a comma and a tab": CLEAN.replace(",", ",\t"),
    "quoted decimal commas": 't,ax,ay\n0,"1,5",-2\n1,3,"4,25"\n2,"0,5",6\n',
    "all quoted": "\n".join('"' + row.replace(",", '","') + '"' for row in CLEAN.split()),
    "a title": "Walk, left wrist; 100 Hz\n\n" + CLEAN,
    "a padded title": "Walk 3;;\n;;\n" + GERMAN,
    "a title with numbers": "rate,100\n2024,5,17\n" + CLEAN,
    "Excel's sep line": "sep=;\n" + GERMAN,
    "blank rows": CLEAN.replace("\n", "\n\n \n,,\n"),
    "another case": CLEAN.replace("ax,ay", "AX, Ay "),
    "a row of units": CLEAN.replace("ay\n", "ay\ns,g,g\n"),
    "savetxt with a footer": "# " + CLEAN.replace(",", " ") + "# end of 3\n",
    "three places throughout": "ax;ay\n1,500;-2,000\n3,000;4,250\n0,500;6,000",
    "a header as a comment": "# " + CLEAN,
    "a comment between rows": CLEAN.replace("\n1,", "\n# paused\n1,"),
    "a delimiter at each end": CLEAN.replace("\n", ",\n"),
    "another order, and labels": 'AY,what,ax\n-2,a b,1.5\n4.25,"c,d",3\n6,e,.5\n',
    "a minus sign and exponents": CLEAN.replace("-2", "\N{MINUS SIGN}2E0"),
    "a cut-off row after those taken": CLEAN + "3,1",
}


@pytest.mark.parametrize("how", SAVED)
def test_a_csv_as_it_is_really_saved_gives_the_scene_of_a_clean_one(read, how):
    assert read(SAVED[how], columns=["ax", "ay"]) == VALUES


@pytest.mark.parametrize("above", ["", "ax,ay\n", "Walk 3\n\nax,ay\ng,g\n", "rate,100\n# 2 axes\n"])
@pytest.mark.parametrize("end", ["\n", ",\n"])
def test_without_columns_all_are_taken_from_the_first_row_of_numbers(read, above, end):
    assert read(above + end.join(["1.5,-2", "3,4.25", "0.5,6", ""])) == VALUES


@given(
    st.lists(st.tuples(*[st.floats(-1e6, 1e6, width=32)] * 2), min_size=3, max_size=3),
    st.sampled_from([",.", ";.", ";,", "\t.", " ."]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_any_numbers_come_back_from_any_dialect(tmp_path_factory, rows, marks, end):
    lines = [marks[0].join(repr(value).replace(".", marks[1]) for value in row) for row in rows]
    folder = tmp_path_factory.getbasetemp()
    (folder / "r.csv").write_bytes(end.join([f"a{marks[0]}b", *lines]).encode())
    source = InputSource.read(
        Document(folder, {"file": "r.csv"}), (), ValidationContext(folder, {}), PAIRS
    )
    assert source.build(PAIRS, {}, True).tolist() == [list(row) for row in rows]


def test_columns_start_and_scale(read):
    one = replace(TICKS, shape=(2, 2))
    assert read(CLEAN, one, columns="CHANNELS", start=1, scale="PER_G") == [[12, 17], [2, 24]]
    assert read(CLEAN, one, columns=[2, 0], scale=["1/2", 10]) == [[-1, 0], [2, 10]]
    across = replace(PAIRS, shape=(2, 3))
    assert read(CLEAN, across, columns=[1, 2], axis=1) == np.transpose(VALUES).tolist()


def test_a_free_length_is_the_recordings_unless_the_scene_says(read):
    assert read(CLEAN, SOUND, columns="t", start=1) == [1, 2]
    assert read(CLEAN, SOUND, columns="t", sizes={"n": 2}) == [0, 1]


def test_one_column_with_decimal_commas_needs_its_name_or_the_word(read):
    line, text = replace(PAIRS, shape=(2,)), "v\n1,5\n2,25\n"
    assert read(text, line, columns=["V"]) == read(text, line, decimal=",") == [1.5, 2.25]
    assert 'say `decimal: ","`' in refusal(read(text, line), "recording-invalid")


def test_a_comma_that_may_group_thousands_is_not_guessed(read):
    one, text = replace(PAIRS, shape=(1, 2)), "a\tb\n1,250\t3\n"
    assert "may group thousands" in refusal(read(text, one), "recording-invalid")
    assert [read(text, one, decimal=mark) for mark in ".,"] == [[[1250, 3]], [[1.25, 3]]]


@pytest.mark.parametrize("cell", ["", " ", "NaN", "#N/A", "-32768"])
def test_an_empty_cell_is_the_sentinel_whatever_the_scale(read, cell):
    assert read(f"a,b\n{cell},1\n2,3\n4,5\n", TICKS, scale=2) == [[-32768, 2], [4, 6], [8, 10]]


def test_a_first_row_with_a_time_and_no_readings_is_data(read):
    text = "10:00:00,,\n10:00:01,1,2\n10:00:02,3,4\n"
    assert read(text, TICKS, columns=[1, 2]) == [[-32768, -32768], [1, 2], [3, 4]]


def test_a_64_bit_integer_is_exact(read):
    assert read(f"{2**63 - 1}\n", Input("x", "int64", (1,))) == [2**63 - 1]


@pytest.mark.parametrize(
    ("cell", "port", "options", "message"),
    [
        ("", PAIRS, {}, "this is empty or NaN, and x declares no `missing`"),
        ("32767", TICKS, {}, None),
        ("32768", TICKS, {}, "32768 does not fit int16"),
        ("1.5", TICKS, {}, "1.5 is not a whole number"),
        ("8192", TICKS, {"scale": 4}, "once scaled, 32768.0 does not fit int16"),
        ("-8192", TICKS, {"scale": 4}, "once scaled, -32768 is the `missing` value"),
        ("1e39", PAIRS, {}, "1e+39 does not fit float32"),
        ("9" * 99, PAIRS, {}, "999"),
        ("9", replace(TICKS, range=(0, 9)), {}, None),
        ("10", replace(TICKS, range=(0, 9)), {}, "10 is outside the declared range"),
    ],
)
def test_a_value_that_does_not_fit_is_named_by_its_row_and_column(
    read, cell, port, options, message
):
    got = read(f"Title\na,b\n1,2\n\n3,{cell}\n5,6\n", port, **options)
    if message:
        text = refusal(got, "recording-value-invalid", at="r.csv:5")
        assert text.startswith(f"row 5, column b: {message}")
    else:
        assert got[1] == [3, int(cell)]


@pytest.mark.parametrize("cell", ["ovf", "1_0"])
def test_a_cell_that_holds_no_number_is_named_by_its_row_and_column(read, cell):
    got = read(f"Title\na,b\n1,2\n\n3,{cell}\n5,6\n", TICKS)
    assert refusal(got, "csv-not-a-number", at="r.csv:5").startswith(f'row 5, column b: "{cell}"')


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CLEAN, {"columns": ["ax", "ayy"]}, 'r.csv: there is no column "ayy". Did you mean "ay"?'),
        (CLEAN, {"columns": ["u", "v"]}, 'no column "u". Known here: t, ax and ay.'),
        (CLEAN, {"columns": [1, 3]}, "there is no column 3: the file has 3 columns"),
        (CLEAN, {}, "it has 3 columns, and the input has 2. Choose with `columns`, among t,"),
        (CLEAN, {"columns": [1, 2], "start": 1}, "has 3 rows of data, and the input needs 3 from"),
        (CLEAN, {"columns": [1, 2], "scale": [1, 2, 3]}, "`scale` has 3 values for 2 columns"),
        ("a,A\n1,2\n", {"columns": ["a", "A"]}, "it has 1 row of data"),
        ("a,a\n1,2\n", {"columns": ["a", "a"]}, 'the columns 0 and 1 are each called "a"'),
        ("1,2\n3,4\n", {"columns": ["a", "b"]}, "these have no names"),
        ("0,1\n1.5,2\n3,4\n5,6\n", {}, "which may be a header or data"),
        ("a;b\n1.250;980\n3;4\n5;6", {}, 'the "." may group thousands'),
        ("a;b\n1,250;980\n3;4\n5;6", {}, 'the "," may group thousands'),
        ("a;b\n1,5;2.5\n3;4\n5;6", {}, "both commas and points"),
        ("", {}, "there is no row of numbers"),
        ("version https://git-lfs.github.com/spec/v1\n", {}, "Git LFS pointer"),
    ],
)
def test_what_cannot_be_read_for_certain_names_its_cause(read, text, options, message):
    got = read(text, replace(PAIRS, missing=-1), **options)
    assert message in refusal(got, "recording-invalid")


@pytest.mark.parametrize(
    ("options", "code", "fact"),
    [
        ({"scale": "1/0"}, "value-invalid", "other than 0"),
        ({"axis": 2}, "axis-unknown", "axis 2"),
    ],
)
def test_a_bad_option_is_named(read, options, code, fact):
    assert fact in refusal(read(CLEAN, replace(PAIRS, missing=-1), **options), code)


@pytest.mark.parametrize(
    ("text", "columns", "code", "line", "fact"),
    [
        ("a,b\novf,ovf\n1,2\n3,4\n5,6\n", ["a", "b"], "csv-not-a-number", 2, '"ovf"'),
        ("a,b\n#DIV/0!,2\n1,2\n3,4\n5,6\n", None, "csv-not-a-number", 2, '"#DIV/0!"'),
        ("a,b\nx,2\n1,2\n3,4\n5,6\n", None, "csv-not-a-number", 2, '"x"'),
        ("a,b\n1,2x\n1,2\n3,4\n5,6\n", None, "csv-not-a-number", 2, '"2x"'),
        ("a,b\n1,2\n#DIV/0!,2\n3,4\n5,6\n", None, "csv-not-a-number", 3, '"#DIV/0!"'),
        ("a,b\n1,5,2,5\n3,5,4,5\n5,5,6,5", [0, 1], "csv-row-width", 2, "decimal commas"),
        ("a,b\n1,5,2,5\n3,5,4,5\n5,5,6,5", ["a", "b"], "csv-row-width", 2, "decimal commas"),
        ("a,b\n1,2\n3,4\n5", None, "csv-row-width", 4, "1 cell, where 2"),
        ("a,b\n1,2\n,\n3,4\n5,6", None, "csv-row-empty", 3, "NaN"),
    ],
)
def test_a_bad_row_is_named_by_its_line(read, text, columns, code, line, fact):
    options = {"columns": columns} if columns else {}
    got = read(text, replace(PAIRS, missing=-1), **options)
    assert fact in refusal(got, code, at=f"r.csv:{line}")


@pytest.mark.parametrize(("spare", "ok"), [(0, True), (-1, False)])
def test_a_recording_has_a_size_limit(read, monkeypatch, spare, ok):
    monkeypatch.setattr(recording, "MAX_BYTES", len(CLEAN) + spare)
    got = read(CLEAN, columns=[1, 2])
    if ok:
        assert got == VALUES
    else:
        assert got.code == "file-too-large"


def test_a_recording_is_stamped_and_its_line_ends_are_not(doubler):
    doubler.write("walk.csv", "v\n1\n2\n3\n4\n")
    doubler.append("scenes.yaml", "- {name: walk, catches: it, inputs: {x: {file: walk.csv}}}")
    doubler.ok("update")
    doubler.commit()
    assert doubler.scenes()["walk"]["expected"] == {"y": [2, 4, 6, 8]}
    (doubler / "walk.csv").write_bytes(b"v\r\n1\r\n2\r\n3\r\n4\r\n")
    doubler.ok("check", "--stamps")
    doubler.edit("walk.csv", "4", "5")
    stale = doubler.fails("source-changed", "check", "--stamps")
    assert stale.code == Exit.WRONG
    assert stale.out.startswith("walk.csv: ")
    assert "Touches the scenes: walk.csv" in doubler.run("diff").out
