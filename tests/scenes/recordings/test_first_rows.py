"""A row above the data is passed over only if it cannot be data itself."""

from dataclasses import replace

import pytest

from tests.helpers.recordings import CLEAN, SIGNAL, SOUND, refusal

AMBIGUOUS = "csv-start-ambiguous"
BODY = "0,1\n1,5\n2,2\n"
BY_NAME_OR_NUMBER = pytest.mark.parametrize("column", ["v", 1])


@BY_NAME_OR_NUMBER
@pytest.mark.parametrize(
    "row",
    ["start,--", "--,--", "start,", "start,?", "2024-05-17,--", "(null),(null)", "start,no data"],
)
def test_a_first_row_with_no_readings_is_named(read, row, column):
    text = f"t,v\n{row}\n{BODY}"
    message = refusal(read(text, SIGNAL, columns=[column]), AMBIGUOUS, at="r.csv:2")
    assert message.startswith(f'row 2, "{row}", may be a row of units')
    assert "If it is not data, say `first_line: 3`" in message
    assert read(text, SIGNAL, columns=[column], first_line=3) == [1, 5, 2]


def test_the_user_may_say_that_the_row_is_data(read):
    port = replace(SOUND, missing=-1)
    assert read(f"t,v\nstart,\n{BODY}", port, columns=["v"], first_line=2) == [-1, 1, 5, 2]
    got = read(f"t,v\nx,--\n{BODY}", port, columns=["v"], first_line=2)
    assert '"--"' in refusal(got, "csv-not-a-number")


@BY_NAME_OR_NUMBER
@pytest.mark.parametrize(
    "units",
    [
        *("s,g", "ms,m/s^2", "µs,m/s²", "sec,°C", "(s),(mV)", "[s],[furlong]", "s,-", ",deg/s"),
        *("s,", "Seconds,Volts", "hh:mm:ss,%RH", "-,LSB", "s,furlong", "ms,kg m-2", "#,1/min"),
    ],
)
def test_a_row_of_units_is_passed_over(read, units, column):
    assert read(f"t,v\n{units}\n{BODY}", SIGNAL, columns=[column]) == [1, 5, 2]


@pytest.mark.parametrize(("row", "is_units"), [("s,g,x,y", True), ("s,x,y,z", False)])
def test_half_of_the_words_must_be_known_units(read, row, is_units):
    got = read(f"t,v,a,b\n{row}\n0,1,2,3\n", SIGNAL, columns=["v"])
    if is_units:
        assert got == [1]
    else:
        assert "units" in refusal(got, AMBIGUOUS, at="r.csv:2")


def test_a_label_that_is_spelt_like_a_unit_makes_no_row_of_units(read):
    got = read("phase,v\nA,--\nA,1\nB,2\n", SIGNAL, columns=["v"])
    assert 'row 2, "A,--", may be a row of units' in refusal(got, AMBIGUOUS)


def test_several_rows_with_no_readings_are_named_by_the_first(read):
    got = read(f"t,v\nstart,--\nwait,--\n{BODY}", SIGNAL, columns=[1])
    assert "`first_line: 4`" in refusal(got, AMBIGUOUS, at="r.csv:2")


@pytest.mark.parametrize(
    ("row", "alternative"),
    [("start,--", "a header"), ("start,7", "a title"), ("10:00:00,--", "a title")],
)
def test_the_first_row_of_a_file_with_no_header_is_not_dropped(read, row, alternative):
    text = f"{row}\n{BODY}"
    message = refusal(read(text, SIGNAL, columns=[1]), AMBIGUOUS)
    assert f'row 1, "{row}", may be {alternative},' in message
    assert read(text, SIGNAL, columns=[1], first_line=2) == [1, 5, 2]


def test_a_header_that_is_mostly_numbers_is_not_frozen(read):
    text = "t,100,200\n0,1,2\n1,5,3\n2,2,8\n"
    message = refusal(read(text, SIGNAL, columns=[1]), AMBIGUOUS)
    assert 'row 1, "t,100,200", may be a header' in message
    assert read(text, SIGNAL, columns=[1], first_line=1) == [100, 1, 5, 2]
    assert read(text, SIGNAL, columns=[1], first_line=2) == [1, 5, 2]
    assert read(text, SIGNAL, columns=[1], start=1) == [1, 5, 2]


@BY_NAME_OR_NUMBER
@pytest.mark.parametrize(
    "top", ["Subject,Bob\nt,v\n", "Walk 3,\nt,v\ns,g\n", "t,v\n# calibrated\n", "# t,v\n"]
)
def test_titles_and_comments_are_not_ambiguous(read, top, column):
    assert read(top + BODY, SIGNAL, columns=[column]) == [1, 5, 2]


def test_start_counts_from_the_first_line(read):
    assert read(CLEAN, SIGNAL, columns=["t"], first_line=3, start=1) == [2]


@pytest.mark.parametrize(
    ("options", "expected"), [({"first_line": 4, "last_line": 4}, [2]), ({"last_line": 2}, [0])]
)
def test_the_lines_may_be_the_first_or_the_last_of_the_data(read, options, expected):
    assert read(CLEAN, SIGNAL, columns=[0], **options) == expected


@pytest.mark.parametrize(
    ("options", "code", "fact"),
    [
        ({"first_line": 5}, "recording-invalid", "`first_line` is 5, and the file has 4 lines"),
        ({"last_line": 5}, "recording-invalid", "`last_line` is 5, and the file has 4 lines"),
        ({"last_line": 1}, "recording-invalid", "`last_line` is 1, and the data starts on line 2"),
        ({"first_line": 0}, "value-invalid", "x.first_line: lines are counted from 1"),
    ],
)
def test_the_lines_must_be_in_the_file(read, options, code, fact):
    assert fact in refusal(read(CLEAN, SIGNAL, columns=[0], **options), code)


@pytest.mark.parametrize("key", ["first_line", "last_line"])
def test_only_a_csv_file_has_lines(read, key):
    assert f"`{key}`" in refusal(read(b"", SIGNAL, "r.npy", **{key: 1}), "recording-invalid")
