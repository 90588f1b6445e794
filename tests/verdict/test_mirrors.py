"""Constants that are typed twice."""

import re

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.project import codes
from tests.helpers.tools import M4F

CONTRACT = (
    "RATE: 16000\nFRAME: 400\nALPHA: 0.97\nTAPS: [[0.25, 0.5], [1, 2]]\nNAME: kws\nON: true\n"
)
SOURCE = """
#define KWS_FRAME (25 * KWS_RATE / 1000) // samples
#define KWS_TAPS {{0.25f, 0.5f}, {1, 2}}
static const float pre_emphasis = 0.97f;
static const float taps[][2] = KWS_TAPS;
enum { USE_LOG = 1 };
float unused(void) { const int local = 400; return taps[0][0] * pre_emphasis * local; }
"""
ALL = "RATE: KWS_RATE, FRAME: KWS_FRAME, ALPHA: pre_emphasis, TAPS: taps, ON: USE_LOG"


def declare(project, pairs):
    config = project.read("golden-guard.yaml").partition("contract:")[0]
    project.write(
        "golden-guard.yaml", f"{config}contract: {{source: k.yaml, mirrors: {{{pairs}}}}}"
    )


def mirror(project, pairs):
    declare(project, pairs)
    project.freeze("--reason", "Other mirrors")


@pytest.fixture
def kws(doubler):
    doubler.write("k.yaml", CONTRACT)
    doubler.append("twin.h", "#define KWS_RATE 16000")
    doubler.append("twin.c", f'#include "twin.h"{SOURCE}')
    mirror(doubler, ALL)
    return doubler


@pytest.mark.parametrize("cc", ["cc -Wall -Wextra -Werror", M4F])
def test_macros_enumerators_and_statics_are_read_from_headers_and_sources(kws, cc):
    kws.ok("test", "--cc", cc)
    kws.edit("twin.h", "16000", "8000")
    kws.edit("twin.c", "{1, 2}", "{1, 2.5f}")
    result = kws.result("test", "--cc", cc)
    assert (result["exit"], codes(result)) == (Exit.WRONG, ["mirror-differs"] * 3)
    assert [finding["message"] for finding in result["findings"]] == [
        "RATE is 16000 in the contract, and 8000 in the C's KWS_RATE (twin.h:2).",
        "FRAME is 400 in the contract, and 200 in the C's KWS_FRAME (twin.c:10).",
        "TAPS[1][1] is 2 in the contract, and 2.5 in the C's taps (twin.c:13).",
    ]


@pytest.mark.parametrize(
    ("pairs", "old", "new", "message"),
    [
        (ALL, "0.97f", "0.97f + 0x3p-24f", None),
        (ALL, "0.97f", "0.97f + 0x4p-24f", "ALPHA is 0.97 in the contract, and 0.97000027 in"),
        ("TAPS: KWS_TAPS", "{1, 2}", "{1, 2}, {3, 4}", "TAPS has 4 values in the contract, and 6"),
        ("FRAME: KWS_RATE / 8000 * KWS_FRAME", "25 *", "12.5 *", None),
    ],
)
def test_the_host_and_an_export_give_one_verdict(kws, pairs, old, new, message):
    mirror(kws, pairs)
    kws.edit("twin.c", old, new)
    run = kws.run("test")
    if message:
        assert (run.code, run.codes) == (Exit.WRONG, ["mirror-differs"]), run.out
        assert message in run.out
    else:
        assert run.code == Exit.OK, run.out
    kws.ok("export", "out")
    alone = kws.spawn("make", "-sC", "out", "run")
    assert (alone.code != 0) == bool(message)
    assert ("differs from the contract" in alone.out) == bool(message)
    kws.write("log.txt", alone.out)
    assert kws.run("test", "--log", "log.txt").code == run.code


def test_each_sources_own_copy_counts_unless_one_is_named(kws):
    kws.write("other.c", "#define KWS_FRAME 512\nint other;\n")
    kws.configure("[twin.c]", "[twin.c, other.c]")
    (finding,) = kws.result("test")["findings"]
    assert (finding["code"], finding["file"], finding["line"]) == ("mirror-differs", "other.c", 1)
    assert all(fact in finding["message"] for fact in ("512", "KWS_FRAME", "other.c:1"))
    mirror(kws, "FRAME: twin.c:KWS_FRAME")
    kws.ok("test")


@pytest.mark.parametrize(
    ("pairs", "code", "fact"),
    [
        ("FRAMES: KWS_FRAME", "constant-unknown", "add .tolist()). Did"),
        (
            "FRAME: taps",
            "mirror-shape",
            "FRAME is one number, and what twin.c:13 defines is an array",
        ),
        (
            "TAPS: pre_emphasis",
            "mirror-shape",
            "TAPS is a list, and what twin.c:12 defines is no array",
        ),
        ("FRAME: KWS_FRAM", "mirror-undefined", 'Did you mean "KWS_FRAME"?'),
        ("FRAME: local", "mirror-undefined", " local "),
        ("FRAME: other.c:KWS_FRAME", "mirror-source-unknown", "other.c"),
        ("NAME: KWS_FRAME", "value-invalid", "only a finite number"),
        ('FRAME: "x; abort()"', "value-invalid", "expected the constant's name in the C"),
    ],
)
def test_a_pair_that_cannot_be_compared_is_refused(kws, pairs, code, fact):
    declare(kws, pairs)
    run = kws.fails(code, "test")
    assert (run.code, fact in run.out) == (Exit.USAGE, True), run.out


@pytest.mark.sample("other[2] PROGMEM", "DRAM_ATTR", "/* a = 1")
@pytest.mark.parametrize(
    "head",
    [
        "static const float other[2] PROGMEM",
        "static const float PROGMEM other[2]",
        "static const DRAM_ATTR float other[2]",
        "static const float other[2] __attribute__((aligned(16)))",
        "/* a = 1; */ static const float other[2] ALIGN(16)",
    ],
)
def test_a_wrong_copy_is_found_beside_an_attribute_or_a_placement_macro(kws, head):
    macros = "#define PROGMEM\n#define DRAM_ATTR\n#define ALIGN(n)\n"
    kws.append("twin.c", f"{macros}{head.replace('other[2]', 'other[2][2]')} = {{{{9}}}};")
    mirror(kws, "TAPS: other")
    run = kws.fails("mirror-differs", "test")
    assert re.search(r"FAIL  twin.c:\d+: TAPS\[0\]\[0\] .* 0\.25 .* 9 .* other ", run.out)
    assert "2 scenes, 8 comparisons, 1 failure\n" in run.out


def test_a_copy_that_is_compiled_out_gets_a_hint_that_works(kws):
    kws.write("other.c", "#ifdef BIG\nstatic const float pre_emphasis = 2;\n#endif\nint other;")
    kws.configure("[twin.c]", "[twin.c, other.c]")
    run = kws.fails("compile-failed", "test")
    assert (run.code, "Name the source that has it" in run.out) == (Exit.UNCHECKED, True)
    mirror(kws, "ALPHA: twin.c:pre_emphasis")
    kws.ok("test")
