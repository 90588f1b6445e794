"""A check cannot be dropped or loosened without a reason, and a reviewer sees each edit."""

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.project import codes
from tests.helpers.twins import write_doubler

CONFIG = "golden-guard.yaml"
PROPERTY = (
    "properties:\n"
    "  - same_as: {call: 'twice(x, y); twice(x, y); z = first(x);'}\n"
    "    tolerance: {abs: SLACK}\n"
    "    because: it rounds\n"
)
TOOLCHAINS = "toolchains:\n  host: {cc: gcc}\n  fast: {cc: gcc -O3, flags: [-DFAST]}\n"
WAIVER = "waivers: [{file: twin.c, line_text: 'y = 2;', change: 2 => 3, because: it is dead}]\n"
MIRROR = ", mirrors: {GAIN: TWIN_GAIN}"
# Each has the text that it replaces in the config, the new text, and what must be named.
WEAKENINGS = {
    "a dropped property": (PROPERTY, "", "property/same_as (same_as) was dropped"),
    "a looser property": ("abs: SLACK", "abs: 0.5000001", "was abs 0.5 and is abs 0.5000001"),
    "a further bound": ("abs: SLACK", "abs: SLACK, rel: 1e-9", "is abs 0.5 or rel 1e-09"),
    "a narrower property": (" z = first(x);'", "'", "property/same_as no longer compares z"),
    "another path": ("'twice(x, y); ", "'", "property/same_as has another second path"),
    "a dropped flag": ("[-DFAST]", "[]", "the toolchain fast no longer has -DFAST"),
    "a dropped mirror": (MIRROR, "", "the mirror of GAIN was dropped"),
    "another mirror": ("TWIN_GAIN", "OTHER", "GAIN read TWIN_GAIN and reads OTHER"),
    "a dropped toolchain": ("  host: {cc: gcc}\n", "", "the toolchain host was dropped"),
    "another compiler": ("gcc -O3", "gcc", "the toolchain fast was gcc -O3 and is gcc"),
    "stateful": (PROPERTY + "c:\n", "c:\n  stateful: true\n", "the C is now `stateful`"),
    "a waiver": ("scenes:", WAIVER + "scenes:", "a new waiver excuses a mutant in twin.c"),
    "an exclusion": ("[table.txt]", "[table.txt, '!helper.py']", "now leaves out helper.py"),
    "unchecked": ("tolerance: exact", "tolerance: exact, unchecked: {z: no}", "z may now go"),
}
HARMLESS = {
    "a tighter property": ("abs: SLACK", "abs: 0.4999999"),
    "the same bound as a number": ("abs: SLACK", "abs: 0.5"),
    "a renamed property": ("    because:", "    name: again\n    because:"),
    "a further property": ("c:\n", "  - same_as: {call: '(void)first(x); twice(x, y);'}\nc:\n"),
    "a renamed toolchain": ("host:", "desk:"),
    "a further toolchain": ("toolchains:\n", "toolchains:\n  other: {cc: clang}\n"),
    "a further mirror": ("TWIN_GAIN}", "TWIN_GAIN, SLACK: TWIN_SLACK}"),
}


def write(project, checks=True):
    write_doubler(project)
    project.write("contract.yaml", "GAIN: 2\nSLACK: 0.5\n")
    project.write("table.txt", "0\n")
    project.write("helper.py", "GAIN = 2\n")
    project.write("twin.py", "from helper import GAIN\ndef double(x):\n    return GAIN * x, x[0]\n")
    project.append("twin.h", "#define TWIN_GAIN 2\n#define OTHER 2\n#define TWIN_SLACK 0.5")
    project.append("twin.h", "static float first(const float *x) { return x[0]; }")
    project.configure("c:\n", "  z: {dtype: float32, tolerance: exact}\nc:\n")
    project.configure("twice(x, y);", "twice(x, y); z = first(x);")
    project.append(CONFIG, "contract: {source: contract.yaml}\nwatch: [table.txt]")
    if checks:
        add_checks(project)


def add_checks(project):
    project.configure("\nc:\n", f"\n{TOOLCHAINS}{PROPERTY}c:\n")
    project.configure("contract.yaml}", f"contract.yaml{MIRROR}}}")


@pytest.fixture
def guarded(project):
    write(project)
    project.freeze()
    project.commit()
    return project


@pytest.fixture
def unfrozen(project):
    """The checks were committed after the last `update`."""
    write(project, checks=False)
    project.freeze()
    add_checks(project)
    project.commit()
    return project


def comment(project):
    project.result("diff")
    (project / "../result.json").rename(project / "../diff.json")
    project.result("run")
    project.run("report", "../diff.json", "../result.json", "--markdown", "../comment.md")
    return project.read("../comment.md").replace("\\", "")


@pytest.mark.parametrize("name", WEAKENINGS)
def test_a_weakening_fails_until_it_has_a_reason(guarded, name):
    old, new, named = WEAKENINGS[name]
    guarded.configure(old, new)
    assert guarded.run("check", "--stamps").code == Exit.WRONG
    assert guarded.run("test").code == Exit.WRONG
    for command, code in (("check", "check-weakened"), ("update", "reason-needed")):
        run = guarded.run(command)
        assert (run.code, code in run.codes, named in run.out) == (Exit.WRONG, True, True), run.out

    guarded.ok("update", "--reason", "It is meant")
    guarded.ok("check")
    (diff,) = guarded.result("diff")["diffs"]
    assert [c for c in diff["changes"] if c["sort"] == "weakened" and named in c["fact"]]
    assert (diff["reason"], diff["unexplained"]) == ("It is meant", False)


@pytest.mark.parametrize("name", HARMLESS)
def test_a_new_or_stronger_check_makes_nothing_stale(guarded, name):
    guarded.configure(*HARMLESS[name])
    guarded.ok("check")
    assert guarded.result("diff")["diffs"][0]["changes"] == []
    guarded.ok("update")


def test_a_property_is_loosened_through_its_constant_too(guarded):
    guarded.edit("contract.yaml", "0.5", "0.6")
    run = guarded.fails("reason-needed", "update")
    assert (run.code, "was abs 0.5 and is abs 0.6" in run.out) == (Exit.WRONG, True)


def test_one_of_two_properties_of_a_kind_cannot_stand_for_both(guarded):
    further = HARMLESS["a further property"]
    guarded.configure(*further)
    guarded.ok("update")
    guarded.configure(*reversed(further))
    assert (
        "property/same_as_2 (same_as) was dropped" in guarded.fails("check-weakened", "check").out
    )


def test_the_comment_names_a_weakening_with_and_without_its_reason(guarded):
    guarded.configure(PROPERTY, "")
    text = comment(guarded)
    assert "❌ golden-guard: a check was weakened with no reason" in text
    assert "**Checks weakened:** property/same_as (same_as) was dropped" in text
    guarded.ok("update", "--reason", "One path is left")
    text = comment(guarded)
    assert "but ⚠️ this change weakens a check" in text
    assert "**Stated reason:** One path is left" in text


@pytest.mark.parametrize("options", ["", "--stamps", "--staged", "--staged --stamps"])
def test_a_check_that_is_committed_and_not_yet_frozen_is_guarded_too(unfrozen, options):
    unfrozen.ok("check", *options.split())
    unfrozen.configure(PROPERTY, "")
    unfrozen.git("add", "-A")
    assert codes(unfrozen.result("check", *options.split())) == ["check-weakened"]
    assert unfrozen.fails("reason-needed", "update").code == Exit.WRONG
    unfrozen.ok("update", "--reason", "One path is left")
    unfrozen.git("add", "-A")
    unfrozen.ok("check", *options.split())


def test_an_unfrozen_check_that_is_dropped_past_the_hook_shows_in_the_diff(unfrozen):
    unfrozen.configure(MIRROR, "")
    unfrozen.commit()
    (diff,) = unfrozen.result("diff", "--base", "HEAD^")["diffs"]
    assert [change["fact"] for change in diff["changes"]] == ["the mirror of GAIN was dropped"]
    assert diff["unexplained"]


def test_an_old_reason_does_not_do_for_dropping_an_unfrozen_check(guarded):
    guarded.configure(PROPERTY, "")
    guarded.ok("update", "--reason", "Gone")
    guarded.configure("\nc:\n", f"\n{PROPERTY}c:\n")
    guarded.commit()
    guarded.configure(PROPERTY, "")
    assert guarded.fails("reason-repeated", "update", "--reason", "Gone").code == Exit.WRONG
    guarded.ok("update", "--reason", "Gone again")
    guarded.ok("check")


@pytest.mark.parametrize(
    ("old", "new", "setting", "was", "now"),
    [
        ("call: twice(x, y);", "call: twice(x, y); y[0] += 0;", "c.call", "y); z", "y[0] += 0"),
        ("  call:", "  defines: {FAST: 1}\n  call:", "c.defines", "", "FAST=1"),
        ("  call:", "  flags: [-O0]\n  call:", "c.flags", "", "-O0"),
        ("[twin.c]", "[copy.c]", "c.sources", "twin.c", "copy.c"),
        ("  call:", "  mutate: [twin.h]\n  call:", "c.mutate", "", "twin.h"),
        ("{cc: gcc}", "{cc: gcc, flags: [-DSLOW]}", "toolchains.host.flags", "", "-DSLOW"),
        ("'twice(x, y); ", "'/* 1 */ twice(x, y); ", "the call of property/same_as", "z =", "1"),
    ],
)
def test_an_edit_to_the_build_is_not_stale_but_is_shown(guarded, old, new, setting, was, now):
    guarded.write("copy.c", guarded.read("twin.c"))
    guarded.configure(old, new)
    guarded.ok("check", "--stamps")
    (diff,) = guarded.result("diff")["diffs"]
    (change,) = diff["changes"]
    assert (change["sort"], change["fact"], diff["unexplained"]) == ("edited", setting, False)
    assert was in change["old"]
    assert now in change["new"]
    assert f"+ {change['new']}\n" in guarded.ok("diff").out


def test_the_comment_shows_an_edited_call_as_text(guarded):
    guarded.configure("call: twice(x, y);", "call: twice(x, y); /* ``` @all */")
    text = comment(guarded)
    assert "but ⚠️ this change edits how the C is built or called" in text
    old, new = "twice(x, y); z = first(x);", "twice(x, y); /* ``` @all */ z = first(x);"
    assert f"````diff\n- {old}\n+ {new}\n````" in text


def test_the_way_a_setting_is_typed_is_no_edit(guarded):
    guarded.configure("  call:", "  defines: {FAST: 1}\n  call:")
    guarded.commit()
    guarded.configure("{FAST: 1}", "[FAST=1]\n  stubs: false")
    guarded.configure("call: twice(x, y); z", "call: |\n      twice(x, y); z")
    assert guarded.result("diff")["diffs"][0]["changes"] == []
