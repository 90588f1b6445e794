"""A CSV file gives the same scene in each encoding that Excel and PowerShell write."""

import codecs
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from golden_guard.support.findings import Exit
from tests.helpers.recordings import CLEAN, SIGNAL, VALUES, refusal

ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16"]
NAMES = ["temp °C", "°", "µT", "m/s²", "Größe", "é", "€", "±g", "‰", "Ø", "coding: cp1251"]


@given(
    st.lists(st.sampled_from(NAMES), min_size=1, max_size=3, unique=True),
    st.sampled_from(ENCODINGS),
    st.sampled_from(",;\t"),
    st.sampled_from([1, 2, 300]),
)
def test_a_column_is_found_by_its_name_however_short_the_file(
    read, names, encoding, delimiter, length
):
    rows = [names, *[["-5.47"] * len(names)] * length]
    text = "".join(delimiter.join(row) + "\r\n" for row in rows)
    assert read(text.encode(encoding), SIGNAL, columns=names[-1:]) == [-5.47] * length


def test_utf_8_is_preferred_where_windows_1252_would_decode_too(read):
    assert read("°\r\n-5.47\r\n", SIGNAL, columns=["°"]) == [-5.47]


def test_one_accent_far_down_a_long_file_is_read(read):
    text = "v,note\n" + "1,\n" * 5000 + "1,arrêt\n" + "1,\n" * 3000
    assert read(text.encode("cp1252"), SIGNAL, columns=["v"]) == [1] * 8001


POWERSHELL = '#TYPE System.Management.Automation.PSCustomObject\r\n"ax","ay"\r\n' + (
    '"1.5","-2"\r\n"3","4.25"\r\n"0.5","6"\r\n'
)
SAVED = {
    "Excel's Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "PowerShell's Export-Csv": POWERSHELL.encode("utf-16"),
    "big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
}


@pytest.mark.parametrize("how", SAVED)
def test_utf_16_gives_the_scene_of_a_clean_file(read, how):
    assert read(SAVED[how], columns=["ax", "ay"]) == VALUES


@pytest.mark.parametrize(
    "data",
    [CLEAN.encode("utf-16")[:-1], CLEAN.encode("utf-16-le"), CLEAN.encode("utf-32"), b"v\x81\n1\n"],
    ids=["cut off", "no BOM", "UTF-32", "no such character"],
)
def test_other_bytes_are_refused_with_the_encodings_that_are_read(read, data):
    assert "UTF-8, Windows-1252, or UTF-16 with a BOM" in refusal(read(data), "recording-invalid")


def test_the_library_is_not_imported_until_text_is_read():
    code = "import sys, golden_guard.twin; print('charset_normalizer' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_utf_16_recording_is_fresh_after_a_checkout_and_stale_after_an_edit(doubler):
    recording = doubler / "walk.csv"
    recording.write_bytes("temp °C\r\n1\r\n2\r\n3\r\n4\r\n".encode("utf-16"))
    inputs = "{x: {file: walk.csv, columns: [temp °C]}}"
    doubler.append("scenes.yaml", f"- {{name: walk, catches: it, inputs: {inputs}}}")
    doubler.write(".gitattributes", "* text=auto eol=crlf\n")
    doubler.ok("update")
    doubler.commit()
    assert doubler.scenes()["walk"]["expected"] == {"y": [2, 4, 6, 8]}
    recording.unlink()
    doubler.git("checkout", "walk.csv")
    doubler.ok("check", "--stamps")
    recording.write_bytes(recording.read_bytes().replace(b"4", b"5"))
    stale = doubler.fails("source-changed", "check", "--stamps")
    assert stale.code == Exit.WRONG
    assert stale.out.startswith("walk.csv: ")
