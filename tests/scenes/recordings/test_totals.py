"""A row of totals is never frozen as a sample, and a sample is not taken for one."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from golden_guard.model.interface import Input
from golden_guard.support.findings import Exit
from tests.helpers.recordings import SIGNAL, code_of, refusal

V = [1.25, 4.5, 2.75, 3.5]  # The sum is 12, and the mean is 3.
TIMED = "t,v\n0,1.25\n1,4.5\n2,2.75\n3,3.5\n"
CLOCKED = "t,v\n10:00:00,1.25\n10:00:01,4.5\n10:00:02,2.75\n10:00:03,3.5\n"
LABELLED = "activity,v\nwalk,1.25\nwalk,4.5\nrun,2.75\nrun,3.5\n"
NOTED = "t,v,note\n0,1.25,\n1,4.5,\n2,2.75,\n3,3.5,\n"
ALONE = "v\n1.25\n4.5\n2.75\n3.5\n"
TOTALS = "csv-totals"

FOOTERS = {
    "a total": (TIMED, "Total,12"),
    "several": (TIMED, "Sum,12\nAverage,3\nMin,1.25\nMax,4.5"),
    "any statistic in any language": (TIMED, "Szórás,1.37"),
    "under times of day": (CLOCKED, "Effektivwert,3.22"),
    "a total that is out of date": (LABELLED, "Grand Total:,9.9"),
    "a total and a maximum that are out of date": (LABELLED, "Max,4\nTotal,9.9"),
    "a maximum among labels": (LABELLED, "最大值,4.5"),
    "a sum among labels in any language": (LABELLED, "Összesen,12"),
    "a mean among labels in any language": (LABELLED, "Átlag,3.00"),
    "labelled on the right": (NOTED, ",12,Összesen"),
    "with the index filled down": (NOTED, "4,12,"),
    "a minimum with no time": (TIMED, ",1.25"),
    "a median with no time": (CLOCKED, ",3.125"),
    "sums of every column": (TIMED, "6,12"),
    "an unlabelled sum": (ALONE, "12"),
    "a sum of unrounded values": (ALONE, "12.01"),
    "an unlabelled sum, mean, minimum and maximum": (ALONE, "12\n3\n1.25\n4.5"),
}


@pytest.mark.parametrize("gap", ["", "\n"], ids=["next", "after a blank row"])
@pytest.mark.parametrize("kind", FOOTERS)
def test_a_footer_is_named_and_the_message_says_how_to_leave_it_out(read, kind, gap):
    body, footer = FOOTERS[kind]
    text, line = f"{body}{gap}{footer}\n", 6 + len(gap)
    message = refusal(read(text, SIGNAL, columns=["v"]), TOTALS, at=f"r.csv:{line}")
    assert message.startswith(f'row {line}, "{footer.splitlines()[0]}"')
    assert "To end the data above it, say `last_line: 5`" in message
    assert read(text, SIGNAL, columns=["v"], last_line=5) == V


def test_the_user_may_say_that_the_last_row_is_data(read):
    text = TIMED + "end,12\n"
    assert "If it is data, say `last_line: 6`" in refusal(read(text, SIGNAL, columns=["v"]), TOTALS)
    assert read(text, SIGNAL, columns=["v"], last_line=6) == [*V, 12]


def test_a_maximum_is_told_by_the_blank_row_above_it(read):
    assert code_of(read(ALONE + "\n4.5\n", SIGNAL)) == TOTALS
    assert read(ALONE + "4.5\n", SIGNAL) == [*V, 4.5]
    assert read((ALONE + "4.5\n").replace("\n", "\n\n"), SIGNAL) == [*V, 4.5]


@pytest.mark.parametrize(("samples", "code"), [(20, None), (21, TOTALS)])
def test_an_extreme_under_a_new_label_is_totals_if_few_samples_reach_it(read, samples, code):
    text = "activity,v\n" + "".join(f"walk,{number}.5\n" for number in range(samples))
    got = read(text + "Legkisebb,0.5\n", SIGNAL, columns=["v"])
    assert code_of(got) == code


@pytest.mark.parametrize(("last", "code"), [("12.02", TOTALS), ("12.03", None)])
def test_a_sum_may_be_off_by_the_rounding_of_its_cells(read, last, code):
    got = read(f"{ALONE}{last}\n", SIGNAL)
    assert code_of(got) == code


@pytest.mark.parametrize(
    ("body", "row", "code"),
    [
        (ALONE, "3.0000", TOTALS),
        (ALONE, "3.000", None),
        (LABELLED, "x,3.0", TOTALS),
        (LABELLED, "x,3", None),
    ],
)
def test_a_mean_needs_enough_digits_to_be_no_coincidence(read, body, row, code):
    got = read(f"{body}{row}\n", SIGNAL, columns=["v"])
    assert code_of(got) == code


def test_only_a_scene_that_reaches_the_totals_is_refused(read):
    text = TIMED + "Összesen,12\nÁtlag,3\nExported by the logger,\n"
    assert read(text, SIGNAL, columns=["v"], sizes={"n": 4}) == V
    assert code_of(read(text, SIGNAL, columns=["v"], sizes={"n": 5})) == TOTALS
    assert code_of(read(text, SIGNAL, columns=["v"], sizes={"n": 1}, start=5)) == TOTALS


@pytest.mark.parametrize(("rows", "line"), [(16, 6), (17, 7)])
def test_a_long_footer_is_named_by_one_of_its_last_16_rows(read, rows, line):
    footer = "".join(f"p{number},7\n" for number in range(rows))
    got = read(TIMED + footer, SIGNAL, columns=["v"])
    assert (got.code, got.place) == (TOTALS, f"r.csv:{line}")


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("summary", ["describe", "sum", "mean", "min", "max"])
def test_what_pandas_appends_is_refused(read, summary, index):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 3)), columns=list("abc"))
    footer = frame.describe() if summary == "describe" else frame.agg([summary])
    text = pd.concat([frame, footer]).to_csv(index=index)
    got = read(text, Input("x", "float64", ("n", 3)), columns=list("abc"))
    assert (got.code, got.place) == (TOTALS, "r.csv:52")


MORE = "".join(f"{t},{t % 3}\n" for t in range(4, 30))
AMONG_THE_SAMPLES = {
    "a known label": (f"{TIMED}Max,4.5\n{MORE}", 6),
    "a label in any language": (f"{TIMED}Részösszeg,12\n{MORE}", 6),
    "a group's total among labels": (f"{LABELLED}run Total,12\n" + "sit,1\n" * 20, 6),
    "no label and no time": (f"{TIMED},12\n{MORE}", 6),
    "above the samples": (TIMED.replace("v\n", "v\nTotal,12\n"), 2),
    "above labelled samples": (LABELLED.replace("v\n", "v\nTotal,12\n"), 2),
}


@pytest.mark.parametrize("kind", AMONG_THE_SAMPLES)
def test_totals_that_samples_follow_are_named_too(read, kind):
    text, line = AMONG_THE_SAMPLES[kind]
    got = read(text, SIGNAL, columns=["v"])
    assert "Delete it, or start its line with" in refusal(got, TOTALS, at=f"r.csv:{line}")


AXES = "0,1.25,3.5\n10,-2.5,1.75\n20,4.125,0.5\n30,7.75,-1.25\n"


@pytest.mark.parametrize("row", [",10.625,4.5", ",2.66,1.13", ",10.625,", "Összesen,10.625,4.5"])
def test_totals_with_no_time_above_the_samples_are_named(read, row):
    text, samples = f"t,ax,ay\n{row}\n{AXES}", [1.25, -2.5, 4.125, 7.75]
    message = refusal(read(text, SIGNAL, columns=["ax"]), TOTALS, at="r.csv:2")
    assert message.startswith(f'row 2, "{row}"')
    assert "To start the data below it, say `first_line: 3`" in message
    assert read(text, SIGNAL, columns=["ax"], first_line=3) == samples
    assert read(text, SIGNAL, columns=["ax"], start=1) == samples
    assert read(text, SIGNAL, columns=["ax"], first_line=2)[1:] == samples


@pytest.mark.parametrize(("row", "label"), [(",1800", "{}"), ("Max,59.5", "walk")])
def test_totals_at_the_top_are_named_however_few_rows_a_scene_takes(read, row, label):
    text = f"t,v\n{row}\n" + "".join(f"{label.format(n)},{n}.5\n" for n in range(60))
    got = read(text, SIGNAL, columns=["v"], sizes={"n": 2})
    assert (got.code, got.place) == (TOTALS, "r.csv:2")


@pytest.mark.parametrize("name", ["ax", "ay"])
@pytest.mark.parametrize("levels", ["min mid mid max", "max mid mid min", "low low mid max"])
def test_min_and_max_may_be_the_levels_of_a_column_of_text(read, levels, name):
    rows = zip([1.25, -2.5, 4.125, 7.75], [3, 1, 2, 0], levels.split(), strict=True)
    text = "ax,ay,effort\n" + "".join(f"{ax},{ay},{level}\n" for ax, ay, level in rows)
    expected = [float(row[name]) for row in csv.DictReader(io.StringIO(text))]
    assert read(text, SIGNAL, columns=[name]) == expected


def test_leaving_out_the_footer_lets_no_subtotal_in(read):
    text = f"{TIMED}Subtotal,12\n{MORE}Total,38\n"
    got = read(text, SIGNAL, columns=["v"], last_line=32)
    assert (got.code, got.place) == (TOTALS, "r.csv:6")


@pytest.mark.parametrize("header", ["t,v\n", "t,100\n", "\ufefft,100\n"])
def test_a_repeated_header_is_named(read, header):
    text = f"{header}0,1\n1,5\n{header}0,2\n1,7\n"
    name = header.strip().split(",")[1]
    got = read(text, SIGNAL, columns=[name])
    assert (got.code, got.place) == ("csv-header-repeated", "r.csv:4")
    assert read(text, SIGNAL, columns=[name], last_line=3) == [1, 5]
    assert read(text, SIGNAL, columns=[name], first_line=5) == [2, 7]


def test_a_header_of_whole_numbers_is_repeated_only_among_fractions(read):
    assert read("0,1\n3,4\n0,1\n", SIGNAL, columns=["1"]) == [4, 1]
    assert code_of(read("0,1\n3,4.5\n0,1\n", SIGNAL, columns=["1"])) == "csv-header-repeated"


def column(values):
    return "v\n" + "".join(f"{value}\n" for value in values)


SAMPLES = {
    "a new activity in the last row": LABELLED + "sit,4.5\n",
    "an activity that is called max": LABELLED + "max,4.5\nmax,2\n",
    "an event in the last row": NOTED + "4,4.5,stop\n",
    "a peak that is marked": NOTED + "4,4.5,max\n5,2,\n",
    "the mean at a time of day": CLOCKED + "10:00:04,3.0\n",
    "a last time that was not read": TIMED + "--,2\n",
    "a last row after a pause": TIMED + "\n9,4.5\n",
    "a word among the times": f"{TIMED}sync,2\n{MORE}",
    "a sensor that has lost its fix": TIMED + "no fix,2\nno fix,4.5\n",
    "a name for each row": "id,v\nanna,1\nben,2\ncleo,3\ndan,3\n",
    "a ramp whose last value is the sum": column([0, 1, 2, 3]),
    "a first row with no difference yet": "v,change\n1.25,\n4.5,3.25\n2.75,-1.75\n3.25,0.5\n",
    "silence": column([0] * 9),
    "a constant": column([9.81] * 9),
    "two impulses": column([0, 0, 5, 0, 5]),
    "a sine that ends at 0": column(np.sin(np.linspace(0, 2 * np.pi, 65))),
    "a sine that ends at its mean": column(np.round(3 + np.sin(np.linspace(0, 2 * np.pi, 65)), 6)),
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_samples_that_resemble_totals_are_read(read, kind):
    text = SAMPLES[kind]
    expected = [float(row["v"]) for row in csv.DictReader(io.StringIO(text))]
    assert read(text, SIGNAL, columns=["v"]) == expected


@settings(max_examples=50)
@given(
    seed=st.integers(0, 2**32),
    length=st.integers(20, 60),
    offset=st.sampled_from([0, 9.81, 1013]),
    label=st.text(st.characters(categories=["Lo"]), min_size=1, max_size=8),
    statistic=st.sampled_from([np.sum, np.mean, np.min, np.max, np.std]),
    marks=st.sampled_from([",.", ";,", "\t."]),
)
def test_noise_is_read_and_its_statistics_are_not(
    read, seed, length, offset, label, statistic, marks
):
    values = np.random.default_rng(seed).normal(offset, size=length).round(2).tolist()
    rows = [f"{t},{value:.2f},{'walk' if t % 9 else 'run'}" for t, value in enumerate(values)]
    dialect = str.maketrans(",.", marks)
    text = "\n".join(["t,v,activity", *rows, ""])
    assert read(text.translate(dialect), SIGNAL, columns=["v"]) == values
    text += f"{label},{statistic(values):.2f},\n"
    got = read(text.translate(dialect), SIGNAL, columns=["v"])
    assert (got.code, got.place) == (TOTALS, f"r.csv:{length + 2}")


def test_update_freezes_nothing_until_the_totals_are_left_out(doubler):
    doubler.write("log.csv", "t,v\n0,1\n1,2\n2,3\n\nTotal,6\n")
    inputs = "{x: {file: log.csv, columns: [v]}}"
    doubler.append("scenes.yaml", f"- {{name: log, catches: it, inputs: {inputs}}}")
    refused = doubler.fails(TOTALS, "update")
    assert refused.code == Exit.USAGE
    assert 'log.csv:6: row 6, "Total,6"' in refused.out
    doubler.edit("log.csv", "\n\nTotal,6", "\n3,4\n\nTotal,10")
    doubler.edit("scenes.yaml", "columns: [v]", "columns: [v], last_line: 5")
    doubler.ok("update")
    assert doubler.scenes()["log"]["expected"] == {"y": [2, 4, 6, 8]}
