"""What `prove` says of a twin's scenes."""

import re
import shutil
from xml.etree import ElementTree

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.imu_bugs import BUGS
from tests.helpers.project import ROOT, codes
from tests.helpers.proofs import FEW, fates
from tests.helpers.tools import COMPILERS
from tests.helpers.twins import (
    declare_stateful,
    set_c,
    write_clipper,
    write_peaks,
    write_scalar,
    write_twice,
)


@pytest.mark.thorough
def test_it_finds_the_holes_of_builtin_imu_and_closes_them_for_other_bugs_too(imu):
    imu.configure(", scenes.yaml]", "]  # ten of them")
    imu.ok("update")
    before = imu.snapshot()
    result = imu.result("prove")
    assert imu.snapshot() == before
    assert (result["exit"], set(codes(result))) == (Exit.WRONG, {"mutant-missed"})
    counts = result["mutants"]
    assert counts.pop("total") == sum(counts.values()) > 250
    assert len(result["findings"]) == counts["missed"]
    gap = next(f for f in result["findings"] if "else break" in f["message"])
    assert (gap["file"], gap["line"], "to: missing" in gap["input"]) == ("features.c", 34, True)
    assert fates(result)["(float)mean => mean"] == "no_difference"

    assert imu.run("prove", "--save", "holes.yaml").code == Exit.WRONG
    assert "scenes: [builtin:imu, holes.yaml]  # ten of them" in imu.read("golden-guard.yaml")
    assert imu.read("holes.yaml").count("- name:") <= 4 + imu.read("holes.yaml").count("aimed/")
    assert "- name: aimed/full_scale" in imu.read("holes.yaml")
    imu.ok("update")
    out = imu.ok("prove", "--save", "holes.yaml").out
    assert (" 0 missed" in out, "no new scene to add" in out) == (True, True)

    for name in BUGS:
        imu.edit("features.c", *BUGS[name])
        failed = imu.result("test")["failed_scenes"]
        assert failed, name
        assert not any(scene.startswith("imu/") for scene in failed), name
        (imu / "features.c").write_bytes(before["features.c"])


@pytest.mark.parametrize("cc", COMPILERS)
def test_a_hole_is_shown_with_its_line_its_change_and_an_input(project, cc):
    write_clipper(project)
    run = project.run("prove", "--cc", cc, "--junit", "junit.xml")
    assert run.code == Exit.WRONG
    assert "  MISSED  twin.c:2  x > 100 => 0\n" in run.out
    assert "inputs:\n              x: 101\n" in run.out
    assert "No scene reaches twin.c:3." in run.out
    assert "x >= 100" not in run.out  # which is the same function
    assert re.search(r"with no difference after 5\d\d inputs", run.out)
    assert "proven" not in run.out
    case = ElementTree.parse(project / "junit.xml").find(".//*[@name='twin.c:2 x > 100 => 0']")
    assert (case.get("line"), case.find("failure").get("type")) == ("2", "missed_mutant")


@pytest.mark.parametrize(("tolerance", "fate"), [(1, "within_tolerance"), (0.9, "missed")])
def test_a_difference_is_missed_only_past_the_tolerance(project, tolerance, fate):
    write_clipper(project, scenes=[-7, 30, 100], y=f"int32, tolerance: {{abs: {tolerance}}}")
    result = project.result("prove", *FEW)
    assert fates(result)["100 => 101"] == fate


def test_only_a_missed_mutant_fails_and_scenes_that_add_nothing_are_named(project):
    write_clipper(project, scenes=[-7, -7, 101, 3000], y="int32, tolerance: {abs: 1}")
    out = project.ok("prove", *FEW).out
    assert "The tolerance hides these" in out
    assert "  100%  twin.c:3  100 => 101" in out
    assert "catches nothing that others do not: s0, s1 and s2." in out


def test_the_search_keeps_to_the_declared_range(project):
    write_clipper(project, scenes=[-7, 30, 100], x="int16, range: [-100, 100]")
    assert fates(project.result("prove", *FEW))["x > 100 => 0"] == "no_difference"


def test_limits_that_no_literal_shows_are_found_by_halving(project):
    c = """
    static int limit(int k) { return 37 * k + 11; }
    int f(int x) {
        if (x > limit(9) && x <= limit(300))
            return 1;
        return 0;
    }
    """
    write_scalar(project, c, "int(344 < x <= 11111)", [0, 5000, 30000])
    found = fates(project.result("prove", *FEW))
    assert found["x > limit(9) => x >= limit(9)"] == "missed"
    assert found["x <= limit(300) => x < limit(300)"] == "missed"


def test_the_search_starts_from_the_scenes_too_and_so_gets_past_a_signature(doubler):
    doubler.edit("twin.py", "2 * x", "2 * x * (x[0] + x[1] != 300 or x[2] + x[3] == 700)")
    write_twice(
        doubler, "if (x[0] + x[1] == 300)\nif (x[2] + x[3] != 700) y[0] = y[1] = y[2] = y[3] = 0;"
    )
    doubler.ok("update")
    assert fates(doubler.result("prove"))["x[2] + x[3] != 700 => 0"] == "missed"


def test_a_variable_of_the_call_that_is_left_unset_is_caught(project):
    c = "void g(int *s) { *s = 0; }\nint f(int x);"
    write_scalar(project, c, "x", [5, 6])
    project.append("twin.h", "void g(int *s);")
    project.configure("y = f(x);", "int s; g(&s); y = x + s;")
    assert "*s = 0; => (nothing)" not in fates(project.result("prove", *FEW))


def test_the_unmutated_c_must_pass_first(project):
    write_clipper(project)
    project.edit("twin.c", "return x", "return -x")
    result = project.result("prove")
    assert (result["exit"], set(codes(result))) == (Exit.WRONG, {"values-differ"})
    assert "mutants" not in result
    project.edit("twin.c", "return -x;", "return")
    assert project.fails("compile-failed", "prove").code == Exit.UNCHECKED
    project.edit("twin.py", "100", "99")
    project.fails("source-changed", "prove")


def test_where_the_unmutated_c_is_wrong_on_an_input_that_is_the_real_bug(project):
    write_clipper(project)
    project.edit("twin.c", "return 100", "return 10")
    run = project.run("prove", "--save", "scenes.yaml", *FEW)
    assert run.codes.count("values-differ") == 1
    assert run.out.count("a real bug, with no mutant: 1 of 1 ") == 1
    project.ok("update")
    assert project.run("test").code == Exit.WRONG
    project.edit("twin.c", "return 10", "return 100")
    project.ok("test")


def test_an_input_that_is_a_known_difference_shows_no_hole(project):
    write_clipper(project, [-7, 30, 100, 300])
    project.edit("twin.c", "return 100", "return 10")
    project.edit("scenes.yaml", "s3, ", "s3, known_difference: to be fixed, ")
    project.ok("update", "--reason", "known")
    project.ok("prove", *FEW)


def test_an_input_that_the_reference_rejects_shows_no_hole(project):
    c = "int f(int x) { return x < 0 ? -x : x; }"
    write_scalar(project, c, "int(np.sqrt(x) * 0) + x", [0, 1, 2, 500])
    run = project.ok("prove", *FEW)
    assert "went past the tolerance only in a way that no scene can hold" in run.out


def test_an_ill_conditioned_input_shows_no_hole(project):
    c = "#include <math.h>\nfloat f(float x) { return x > 9000 ? sinf(x * 1.234567f) : 0; }"
    options = {"x": "float32, as: float64", "y": "float32, tolerance: {abs: 1e-4}"}
    write_scalar(project, c, "np.sin(x * 1.234567) if x > 9000 else 0", [1], **options)
    survivors = project.result("prove", *FEW)["proofs"][0]["survivors"]
    (cosine,) = (
        s for s in survivors if s["change"] == "sinf(x * 1.234567f) => cosf(x * 1.234567f)"
    )
    assert (cosine["fate"] == "missed", cosine["is_doubtful"]) == (False, True)


@pytest.mark.parametrize(("count", "is_hole"), [(8, True), (7, False)])
def test_many_small_errors_of_the_c_outweigh_a_reference_that_rounds_badly(project, count, is_hole):
    c = f"""
    void f(int x, float *y) {{
        if (x > 0)
            for (int i = 0; i < {count}; i++) y[i] = (0.1f / (i + 30) + 100) - 100;
        else
            __builtin_memset(y, 0, sizeof(float[{count}]));
    }}
    """
    python = f"(x > 0) * (0.1 / (np.arange({count}) + 30.0 + 0.0 * x) + 1e4 / 3 - 1e4 / 3)"
    y = f"float32, shape: [{count}], tolerance: {{abs: 1e-5}}"
    write_scalar(project, c, python, [-1], x="int16, range: [-1, 1]", y=y)
    project.configure("y = f(x);", "f(x, y);")
    assert (fates(project.result("prove", "--inputs", "5"))["x > 0 => 0"] == "missed") == is_hole


def test_a_hole_that_the_simplest_input_shows_unsoundly_gets_another_input(project):
    c = "#include <math.h>\nfloat f(float x) {\nif (x > 9000)\n"
    c += "return x < 31234 ? sinf(x * 1.234567f) : 5;\nreturn 0; }"
    python = "0 if x <= 9000 else np.sin(x * 1.234567) if x < 31234 else 5"
    options = {"x": "float32, as: float64", "y": "float32, tolerance: {abs: 1e-4}"}
    write_scalar(project, c, python, [1], **options)
    findings = project.result("prove", *FEW)["findings"]
    (never,) = (finding for finding in findings if "`x > 9000 => 0`" in finding["message"])
    assert float(never["input"].rpartition("x: ")[2]) >= 31234


def test_unsound_inputs_do_not_use_up_the_tries_that_a_mutant_has(project):
    # Below 31234 the mutant is past the tolerance of the C's value, but not of the reference's.
    c = "float f(float x) {\nif (x > 9000)\nreturn 0;\nreturn 1.5f; }"
    python = "1.5 if x <= 9000 else x * 1e5 / 3 + 0.9 - x * 1e5 / 3 if x < 31234 else 0"
    options = {"x": "float32, as: float64, range: [0, 31239]", "y": "float32, tolerance: {abs: 1}"}
    write_scalar(project, c, python, [1], **options)
    assert fates(project.result("prove", *FEW))["x > 9000 => 0"] == "missed"


def test_a_function_that_only_made_up_inputs_call_has_its_holes_too(project):
    c = "static int g(int x) { return x / 2; }\nint f(int x) { return x > 100 ? g(x) : x; }"
    write_scalar(project, c, "x // 2 if x > 100 else x", [1, 100])
    result = project.result("prove", *FEW)
    assert (fates(result)["x / 2 => x * 2"], result["proofs"][0]["uncalled"]) == ("missed", [])


def test_free_lengths_counts_refusals_and_settings_are_searched_and_saved(project):
    write_peaks(project)
    project.write("scenes.yaml", project.read("scenes.yaml").partition("- name: level")[0])
    project.ok("update")
    assert "mutant-missed" in codes(project.result("prove", "--save", "scenes.yaml"))
    assert "  sizes: {n: " in project.read("scenes.yaml")
    project.ok("update")
    project.ok("prove")


@pytest.mark.thorough
def test_it_works_on_the_q15_example(project):
    shutil.copytree(ROOT / "examples" / "biquad_q15", project.folder, dirs_exist_ok=True)
    assert project.result("prove", "--save", "more.yaml")["mutants"]["caught"] > 100
    project.ok("update")
    project.ok("prove")


def test_it_works_on_the_logmel_example(project):
    shutil.copytree(ROOT / "examples" / "logmel", project.folder, dirs_exist_ok=True)
    result = project.result("prove", "--shard", "1/20", "--inputs", "10")
    assert set(codes(result)) <= {"mutant-missed"}
    assert result["mutants"]["caught"] > 20


def test_its_verdicts_are_those_of_test(project):
    """On mutants that crash, hang, keep state, write too far, or are only a little off."""
    c = """
    int f(int x) {
        int sum = 0;
        for (int i = 0; i < 3; i++) sum += x;
        return sum / 2;
    }
    """
    write_scalar(project, c, "3 * x // 2", [0, 100], y="int32, tolerance: {abs: 1}")
    set_c(project, "timeout: 0.3", "flags: [-O0]")
    survivors = fates(project.result("prove", *FEW))
    tried = {
        ("int sum", "static int sum"): "int sum = 0; => static int sum = 0;",
        ("int sum", "short sum"): "int sum = 0; => short sum = 0;",
        ("sum = 0", "sum = 1"): "sum = 0 => sum = 1",
        ("i++", "i--"): "i++ => i--",
        ("i < 3", "i <= 3"): "i < 3 => i <= 3",
    }
    passes = {}
    for (old, new), change in tried.items():
        project.write("twin.c", c.replace(old, new))
        passes[change] = project.run("test").code == Exit.OK
    assert passes == {change: change in survivors for change in tried.values()}
    assert sum(passes.values()) == 2


def test_state_that_stays_within_the_tolerance_is_caught_unless_it_is_declared(project):
    c = "int f(int x) { int calls = 0; calls++; return x + calls; }"
    write_scalar(project, c, "x + 1", [0, 9000], y="int32, tolerance: {abs: 50}")
    change = "int calls = 0; => static int calls = 0;"
    assert change not in fates(project.result("prove", *FEW))
    declare_stateful(project)
    assert fates(project.result("prove", *FEW))[change] == "no_difference"


@pytest.mark.parametrize("value", ["0/2", "3/2", "2", "a/b"])
def test_a_shard_is_k_of_n(project, value):
    run = project.run("prove", "--shard", value)
    assert (run.code, "expected K/N" in run.out) == (Exit.USAGE, True)


def test_shards_merge_into_the_whole_and_a_lost_one_is_no_pass(project):
    write_clipper(project, scenes=[-7, 30, 3000])
    whole = project.result("prove", *FEW)
    for k in (1, 2):
        project.run("prove", "--shard", f"{k}/2", "--json", f"parts/{k}.json", *FEW)
    merged = project.result("report", "parts", "--markdown", "comment.md")
    assert (merged["mutants"], fates(merged)) == (whole["mutants"], fates(whole))
    assert merged["proofs"][0]["needed"] == whole["proofs"][0]["needed"]
    comment = project.read("comment.md")
    assert f"❌ golden-guard: the scenes miss {whole['mutants']['missed']} mutant" in comment
    assert f": {whole['mutants']['total']} mutants: " in comment
    assert "- `twin.c:2`: `x > 100 => x > 101`" in comment
    lost = project.result("report", "parts/1.json")
    assert "1 of its 2" in lost["findings"][-1]["message"]
    assert lost["findings"][-1]["kind"] == "could_not_check"
    assert codes(lost)[-1] == "shard-missing"


def test_an_emulated_toolchain_is_passed_over_unless_it_is_the_one_asked_for(project):
    write_clipper(project, [-7, 101, 3000], more="toolchains: {board: {cc: cortex-m0}}")
    run = project.fails("toolchain-cannot-fork", "prove", "--cc", "board")
    assert run.code == Exit.USAGE
    assert project.result("prove", *FEW)["proofs"][0]["toolchain"] == "cc"


WAIVER = "\n- {{file: twin.c, line_text: {}, change: {}, because: it is never that large}}"


def waive(project, *pairs):
    config = project.read("golden-guard.yaml").partition("waivers:")[0]
    project.write(
        "golden-guard.yaml", config + "waivers:" + "".join(WAIVER.format(*p) for p in pairs)
    )
    project.ok("update", "--reason", "It is never that large")


def test_a_waiver_outlives_a_renumbering(project):
    write_clipper(project, scenes=[-7, 30, 100, 3000])
    missed = [change for change, fate in fates(project.result("prove")).items() if fate == "missed"]
    waive(project, *(("if (x > 100)", change) for change in missed))
    project.edit("twin.c", "    if (x > 100)", "\n\n  if (x>100)  /* the limit */")
    out = project.ok("prove").out
    assert "waived  twin.c:4  x>100 => x>101: it is never that large" in out
    assert f"{len(missed)} waived" in out


@pytest.mark.parametrize(
    ("line", "change", "code", "fact"),
    [
        ("return x;", "x => x + 9", "waiver-unmatched", "change. Did you mean"),
        ("return z;", "x => 0", "waiver-unmatched", "no line of twin.c"),
        ("if (x > 100)", "x > 100 => 1", "waiver-unused", ""),
    ],
)
def test_an_unused_waiver_is_an_error(project, line, change, code, fact):
    write_clipper(project)
    waive(project, (line, change))
    run = project.run("prove", *FEW)
    assert (run.code, code in run.codes) == (Exit.USAGE, True), run.out
    assert re.search(rf"waivers\[0\]: .*{re.escape(fact)}", run.out), run.out


@pytest.mark.parametrize(
    ("count", "is_refused"), [(0, True), (1, False), (20000, False), (20001, True)]
)
def test_the_number_of_inputs_has_its_limits(project, count, is_refused):
    assert ("--inputs" in project.run("prove", "--inputs", str(count)).out) == is_refused


@pytest.mark.parametrize("stateful", ["false", "true"])
def test_a_loop_that_reads_one_value_too_many_is_caught(doubler, stateful):
    loop = "float top = 0;\nfor (int k = 0; k < 4; k++) top = fmaxf(top, x[k]);"
    write_twice(doubler, f"{loop}\ny[3] = 2 * top;")
    doubler.configure("  call:", f"  stateful: {stateful}\n  call:")
    doubler.freeze()
    survivors = fates(doubler.result("prove", *FEW))
    assert any("k = 1" in change for change in survivors)
    assert not any("k <= 4" in change for change in survivors)
