"""C that may keep a number in a plain char is also tested with that char unsigned."""

import platform

import pytest

from golden_guard.csource.plain_char import may_hold_a_number
from tests.helpers.project import codes
from tests.helpers.tools import write_program
from tests.helpers.twins import set_c, write_twice

SIGNED_HOST = pytest.mark.skipif(platform.machine() == "aarch64", reason="char is unsigned here")
NEGATIVE = "volatile char weight = -1; y[0] *= -weight;"


def toolchains(result):
    return [run["toolchain"] for run in result["runs"]]


@pytest.mark.parametrize(
    "code",
    [
        "static const char weights[] = {12, -7};",
        "typedef char q7;",
        "y = (char)x;",
        "f((const char *)x);",
        "int sum(const char *x, int n) { return x[0]; }",
        "void put(char x);",
        "const char *table(void);",
        'const char table[] = "\\x80\\x01";',
        'char buffer[8] = "";',
        'const char *name = "a", weight = -1;',
        "unsigned x; char y;",
        "y = x < CHAR_MIN;",
        "y = '\\xff';",
        "y = '\"'; char z; y = '\"';",
        'puts("//"); char z;',
    ],
)
def test_a_char_that_may_be_a_number_counts(code):
    assert may_hold_a_number(code)


@pytest.mark.parametrize(
    "code",
    [
        "signed char a; unsigned  char b; unsigned const char c; char unsigned d;",
        "/* a char */ // char\nint character, my_char = SCHAR_MIN + 'a';",
        'puts("a char");',
        'const char *name = "imu"; static const char unit[] = "m" "/s";',
        'static const char *const names[2] = {"a", "b"};',
        "int say(const char *format, ...) { return 0; }",
        "void send(const char *text, char *reply, int n);",
        "int main(int argc, char **argv) { return sizeof(char); }",
    ],
)
def test_text_and_a_stated_sign_do_not_count(code):
    assert not may_hold_a_number(code)


@SIGNED_HOST
def test_a_char_that_comes_after_freezing_fails_the_run_with_its_cause(frozen):
    assert toolchains(frozen.result("test")) == ["cc"]
    write_twice(frozen, NEGATIVE)
    result = frozen.result("run", "--no-explain", "--junit", "junit.xml")
    assert (result["name"], toolchains(result)) == ("cc", ["cc", "cc+unsigned-char"])
    assert {finding["toolchain"] for finding in result["findings"]} == {"cc+unsigned-char"}
    first = result["findings"][0]
    assert all(word in first["hint"] for word in ("Arm", "int8_t", "-fsigned-char"))
    assert "cc+unsigned-char" in frozen.read("junit.xml")
    frozen.run("report", "../result.json", "--expect", "cc", "--markdown", "comment.md")
    assert "(cc+unsigned-char)" in frozen.read("comment.md")
    assert "Arm" in frozen.read("comment.md").partition("Probable cause")[2].splitlines()[0]
    again = frozen.result(*first["reproduce"].split()[1:])
    assert (toolchains(again), codes(again)) == (["cc+unsigned-char"], ["values-differ"])


@SIGNED_HOST
def test_a_failure_of_both_builds_is_not_put_down_to_char(frozen):
    frozen.append("twin.h", "typedef char weight;")
    write_twice(frozen, "y[0] = 0;")
    result = frozen.result("test", "--scene", "small")
    assert ["Arm" in finding["hint"] for finding in result["findings"]] == [False, False]


def test_a_stated_sign_adds_no_build(frozen):
    write_twice(frozen, NEGATIVE)
    set_c(frozen, "flags: [-fsigned-char]")
    result = frozen.result("test")
    assert (toolchains(result), result["ok"]) == (["cc"], True)


def test_a_compiler_whose_char_is_unsigned_adds_no_build(frozen, tmp_path):
    cc = write_program(tmp_path / "arm-like", 'exec cc -funsigned-char "$@"')
    write_twice(frozen, "volatile char one = 1; y[0] *= one;")
    assert toolchains(frozen.result("test", "--cc", cc)) == [cc]
