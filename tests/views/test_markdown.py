import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from golden_guard.results.result import (
    Change,
    ChangeKind,
    Result,
    Run,
    SceneOutcome,
    TwinDiff,
    merge,
)
from golden_guard.support.findings import Finding, Kind
from golden_guard.views import markdown
from tests.helpers.results import HOSTILE, everywhere, leg, red
from tests.helpers.tools import needs
from tests.helpers.twins import write_copier, write_twice


def passing(cc, twin="twin"):
    return Result(cc, runs=(Run(twin, cc, f"{cc} 1.0", (SceneOutcome("ramp", "x", 1, 0),)),))


def comment_on(project, *options):
    project.run("test", *options, "--json", "leg.json")
    project.run("report", "leg.json", "--markdown", "comment.md")
    return project.read("comment.md")


def tokens(body):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(body)
    return [token for block in blocks for token in block.children or [block]]


@needs("gcc", "clang")
def test_five_lines_say_which_scene_failed_on_which_compilers_and_why(imu):
    imu.edit("features.c", "n - STD_DDOF", "n - 1")
    body = comment_on(imu, "--cc", "gcc", "--cc", "clang")
    start = "\n".join(body.splitlines()[:5])
    assert re.search(r"`imu/alternating` and 4 more scenes fail on gcc \S+ and clang \S+\n", start)
    assert "every `*_std`: that is sqrt(n/(n-1)) for n = 100, sample against population" in start
    first, *folded = body.split("<details>")
    assert "| `imu/ramp` | a dropped sample, or min and max swapped | ❌ 3 of 24 wrong |" in first
    assert "| 5 other scenes |  | ✅ |" in first
    assert len(folded) == 2
    for section in (first, *folded):
        for part in (
            "What it catches",
            "Probable cause",
            "| `gx_std` |",
            "^ g",
            "features.c:25",
            "--cc gcc --scene",
        ):
            assert section.count(part) >= 1, part


@pytest.mark.parametrize(
    ("code", "lead"),
    [
        ("if (x[0] > 50) y[1] = 0;", "What failed was written to catch: an overflow (`large`)."),
        ("if (x[0] > 50) abort();", "**What happened:** The C was killed by SIGABRT"),
    ],
)
def test_with_no_diagnosis_the_first_lines_say_what_is_known(doubler, code, lead):
    doubler.freeze()
    write_twice(doubler, code)
    body = comment_on(doubler)
    assert lead in body.splitlines()[3]
    assert body.count("SIGABRT") <= 1


@pytest.mark.parametrize(("got", "sections"), [(2.0, 1), (2.049, 1), (2.051, 2)])
def test_failures_are_merged_where_they_agree_to_a_tenth_of_the_tolerance(got, sections):
    body = markdown.render(merge([leg("gcc"), leg("clang", got=got)]))
    assert body.count("What it catches:") == sections
    assert ("#### `ramp` fails on gcc 1.0 and clang 1.0" in body) == (sections == 1)


def test_the_table_has_a_column_for_each_outcome_with_the_failing_first():
    body = markdown.render(merge([passing("tcc"), leg("gcc"), leg("clang")]))
    assert "| scene | what it catches | gcc 1.0 and clang 1.0 | tcc 1.0 |" in body
    assert "| `ramp` | x | ❌ 1 of 1 wrong | ✅ |" in body


def test_a_twin_that_fails_has_a_table_and_one_that_passes_a_line():
    body = markdown.render(merge([passing("gcc", "good"), leg("gcc", twin="bad")]))
    assert re.findall(r"\| scene of (\S+)", body) == ["`bad`"]
    assert "- ✅ `good` on gcc 1.0: 1 scene, 1 comparison, 0 failures" in body


def test_the_first_lines_tie_each_scene_and_cause_to_its_builds_and_twin():
    legs = [leg("gcc", text="one", scene="a"), leg("clang", text="two", scene="b")]
    assert markdown.render(merge(legs)).splitlines()[1:5] == [
        "### ❌ golden-guard: `a` fails on gcc 1.0; `b` fails on clang 1.0",
        "",
        "- **Probable cause** on gcc 1.0: cause one",
        "- **Probable cause** on clang 1.0: cause two",
    ]
    twins = [leg("gcc", text=twin, twin=twin) for twin in "xyz"]
    lines = markdown.render(merge(twins)).splitlines()
    assert lines[1].endswith("; `ramp` of `y` fails on gcc 1.0; and 1 more scene")
    assert lines[3] == "- **Probable cause** in `x`: cause x"


def test_the_headline_leaves_out_no_kind_of_trouble():
    linker = "ld: a.c:(.text): multiple definition of `f'\ncollect2: error: ld returned 1"
    findings = (
        Finding(Kind.MOVED, "it moved.", twin="a"),
        Finding(Kind.COULD_NOT_CHECK, "no link.", twin="b", toolchain="cc", detail=linker),
        Finding(Kind.COULD_NOT_CHECK, "no compiler.", toolchain="gcc-99"),
    )
    others = Result(findings=findings, runs=(Run("b", "cc", "cc 1.0", ()),))
    body = markdown.render(merge([leg("gcc", twin="c"), others]))
    assert body.splitlines()[1].split("; ")[1:] == [
        "what is frozen has moved",
        "could not check `b` on cc 1.0 and gcc-99",
    ]
    assert "multiple definition of `f'" in body.splitlines()[4]


def test_what_only_some_legs_found_names_them():
    lacking = Result("mac/gcc-14", (Finding(Kind.COULD_NOT_CHECK, "no compiler."),))
    body = markdown.render(merge([lacking.as_leg(), passing("gcc").as_leg()]))
    assert "- no compiler (in the leg mac/gcc-14)." in body


def test_legs_with_one_compiler_are_told_apart_by_name():
    legs = [replace(passing("gcc"), name=name).as_leg() for name in ("linux", "macos")]
    assert "on gcc 1.0 (linux) and gcc 1.0 (macos)" in markdown.render(merge(legs))


@pytest.mark.parametrize(
    ("kind", "headline"),
    [
        (Kind.STALE, "❌ golden-guard: the vectors are stale"),
        (Kind.MOVED, "❌ golden-guard: the Python no longer gives the frozen vectors"),
        (Kind.CONFIG, "❌ golden-guard: the config has errors"),
        (Kind.COULD_NOT_CHECK, "⚠️ golden-guard: could not check"),
    ],
)
def test_what_every_leg_found_alike_is_said_once(kind, headline):
    finding = Finding(kind, "the fact.", "The next step.", file="a.py", line=3)
    body = markdown.render(merge(Result(name, (finding,)).as_leg() for name in "ab"))
    assert body == f"{markdown.MARKER}\n### {headline}\n\n- `a.py:3`: the fact.\n\nThe next step.\n"


def structure(found):
    tags = (re.findall("<[^>]*>", t.content) if "html" in t.type else t.type for t in found)
    return [tag for tag in tags if tag not in ("text", "code_inline")]


@settings(max_examples=150)
@given(HOSTILE, st.booleans())
def test_users_text_changes_no_structure_and_mentions_nobody(text, diagnosed):
    def parsed(text):
        result = everywhere(text)
        findings = (f if diagnosed else replace(f, diagnosis=()) for f in result.findings)
        return tokens(markdown.render(replace(result, findings=tuple(findings))))

    found = parsed(text)
    assert structure(found) == structure(parsed("x"))
    prose = " ".join(token.content for token in found if token.type in ("text", "html_block"))
    assert not re.search(r"@\w|(?<!&)#\d|:smile:|://|www\.", re.sub("<code>.*?</code>", "", prose))


def test_a_comment_is_cut_only_past_its_room_and_then_keeps_the_verdict_and_the_first_failure():
    result = merge(leg("gcc", scene=f"scene{n}") for n in range(3))
    whole = markdown.text(result, 10**6)
    assert markdown.text(result, len(whole)) == whole
    cut = markdown.text(result, len(whole) - 1)
    assert len(cut) < len(whole)
    assert cut.endswith("More was found than fits here. See the job's log, or its result as JSON.")
    assert "#### `scene0` fails" in cut
    assert cut.count("<details>") == cut.count("</details>") == 1


def with_scenes(count, cc="gcc", failing=None):
    parts = [leg(cc, scene=f"s{n}") for n in range(count)]
    run = replace(parts[0].runs[0], scenes=tuple(part.runs[0].scenes[0] for part in parts))
    failed = parts if failing is None else [parts[failing]]
    return Result(cc, tuple(part.findings[0] for part in failed), runs=(run,))


def with_removed(twins, scenes):
    changes = tuple(Change(ChangeKind.REMOVED, "it", f"s{n}") for n in range(scenes))
    return Result(diffs=tuple(TwinDiff(f"t{n}", "kept", changes) for n in range(twins)))


@pytest.mark.parametrize(
    ("limit", "result", "past_it"),
    [
        (3, with_scenes, "The job's log has 1 more failure."),
        (12, lambda n: merge(leg("cc", twin=f"t{k}") for k in range(n)), "has 1 more failure."),
        (15, with_scenes, "| 1 more failed scene |"),
        (8, lambda n: merge(with_scenes(9, f"cc{k}", k) for k in range(n)), "1 more outcome."),
        (5, lambda n: merge(leg("cc", twin=f"t{k}") for k in range(n)), "1 more failing twin."),
        (5, lambda n: merge(passing("cc", f"t{k}") for k in range(n)), "twins pass</summary>"),
        (20, lambda n: merge(red(f"{k}.") for k in range(n)), "1 more finding."),
        (10, lambda n: with_removed(n, 1), "1 more changed twin."),
        (10, lambda n: with_removed(1, n), "`s9` and 1 more."),
        (200, lambda n: leg("cc", scene="w" * n), "w...`"),
        (1500, lambda n: red("a" * n), "a..."),
        (1000, lambda n: Result(findings=(Finding(Kind.STALE, "it.", detail="w" * n),)), "w..."),
    ],
)
def test_what_is_past_a_limit_is_counted_or_shortened(limit, result, past_it):
    assert past_it not in markdown.render(result(limit))
    assert past_it in markdown.render(result(limit + 1))


def test_endless_text_in_every_place_still_fits():
    body = markdown.render(merge(everywhere(f"{n}" + "<@" * 50_000) for n in range(14)))
    assert markdown.MAX_LENGTH / 2 < len(body) <= markdown.MAX_LENGTH == 65_536
    assert "golden-guard: `0<@" in body.splitlines()[1]


def test_thousands_of_wrong_values_make_a_short_comment(project):
    scenes = 'def scene_long():\n "it"\n return np.arange(20000)'
    call = "for (int i = 0; i < 20000; i++) out_int32[i] = in_int32[i] + (i >= 5000) * (i % 97);"
    write_copier(project, ["int32"], [20000], scenes, call=call)
    body = comment_on(project)
    assert "These are the worst 6 of 14,845." in body
    assert f"1x ┼{'─' * 15}{'┴' * 46}\n" in body
    assert len(body) < 2500


def test_long_compiler_output_is_folded(doubler):
    doubler.freeze()
    doubler.append("twin.c", "\n".join(f"int f{n}(void) {{ return z{n}; }}" for n in range(9)))
    shown, _, folded = comment_on(doubler).partition("<summary>All that it printed</summary>")
    assert re.search(r"does not compile. `\S*twin.c:9: error: .*z0", shown.splitlines()[3])
    assert ("z0" in shown, "z3" in shown, "z3" in folded) == (True, False, True)


def test_a_build_error_is_not_called_a_failure(doubler):
    doubler.freeze()
    doubler.append("twin.c", "not C")
    doubler.run("test", "--json", "leg.json")
    doubler.run("report", "leg.json", "--markdown", "comment.md")
    assert "#### The C could not be checked on " in doubler.read("comment.md")


def test_neighbours_with_one_hint_show_it_once_after_the_last(doubler):
    doubler.freeze()
    for name in ("twin.py", "scenes.yaml"):
        doubler.append(name, "# A remark.")
    doubler.run("check", "--json", "leg.json")
    terminal = doubler.run("report", "leg.json", "--markdown", "comment.md").out
    for view in (terminal, doubler.read("comment.md")):
        findings, _ = view.split("No value moved.")
        assert findings.count("changed since the vectors were frozen") == 2


def test_a_check_that_is_weakened_in_one_scene_names_it():
    change = Change(ChangeKind.WEAKENED, "the C may now differ", "ramp")
    body = markdown.render(Result(diffs=(TwinDiff("twin", "kept", (change,)),)))
    assert "the C may now differ in `ramp`." in body
