import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from golden_guard.findings import Difference, Finding, Kind
from golden_guard.report import markdown, terminal
from golden_guard.result import Result, Run, SceneOutcome, merge

PIECES = [
    *"`|\\*_<>[]#~&$\n\r\t\x1b \u202e",
    *("```", "<img src=x>", "<!--", "[a](b)", "![a](b)", "@team", "#12", ":smile:", "&lt;"),
    *("https://example.invalid", "www.example.invalid", "- ", "1. ", "---", "===", "    ", "word"),
]
HOSTILE = st.lists(st.sampled_from(PIECES), max_size=6).map(lambda parts: "".join(parts) + "x")


def leg(cc, got=2.0, text="x", scene="ramp"):
    value = Difference("y", text, (0,), got, 1.0, got - 1, 0.5)
    finding = Finding(
        Kind.MISMATCH, text, text, "twin", None, cc, scene, detail=text, values=(value,)
    )
    run = Run("twin", cc, f"{cc} 1.0", (SceneOutcome(scene, text, 1, 1),))
    return Result(cc, (finding,), runs=(run,)).as_leg()


def tokens(body):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(body)
    return [token for block in blocks for token in block.children or [block]]


def test_identical_failures_are_merged_and_different_ones_are_not():
    same = markdown.render(merge([leg("gcc"), leg("clang")]))
    assert re.findall("#### (.*)", same) == ["`ramp` fails on gcc 1.0 and clang 1.0"]
    different = markdown.render(merge([leg("gcc"), leg("clang", got=3.0)]))
    assert re.findall("#### .* on (.*)", different) == ["gcc 1.0", "clang 1.0"]


def test_legs_with_one_compiler_are_told_apart_by_name():
    run = Run("twin", "gcc", "gcc 1.0", (SceneOutcome("ramp", "it", 1, 0),))
    legs = [Result(name, runs=(run,)).as_leg() for name in ("linux", "macos")]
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


def everywhere(text):
    outside = Finding(Kind.STALE, text, text, file=text, detail=text)
    return merge([leg("gcc", text=text, scene=text), Result(findings=(outside,))])


@settings(max_examples=400)
@given(HOSTILE)
def test_users_text_changes_no_structure_and_mentions_nobody(text):
    found = tokens(markdown.render(everywhere(text)))
    assert [t.type for t in found] == [t.type for t in tokens(markdown.render(everywhere("x")))]
    prose = "".join(token.content for token in found if token.type == "text")
    assert not re.search(r"@\w|#\d|:smile:|://|www\.", prose)


@given(HOSTILE)
def test_users_text_sends_the_terminal_no_control_code(text):
    plain = re.sub(r"\x1b\[\d+m", "", terminal.render(everywhere(text)))
    assert plain.replace("\n", "").isprintable()


def test_a_comment_is_cut_only_past_githubs_limit_and_then_between_sections():
    def body(length):
        findings = (
            Finding(Kind.STALE, "short."),
            Finding(Kind.STALE, "long.", detail="w" * length),
        )
        return markdown.render(Result(findings=findings))

    fitting = 1 + markdown.MAX_LENGTH - len(body(1))
    assert len(body(fitting)) == 65_536
    assert "More was found" not in body(fitting)
    assert body(fitting + 1).endswith(
        "- long.\n\nMore was found than fits here. The job's log has all of it.\n"
    )


def test_thousands_of_failures_fit():
    body = markdown.render(merge(leg("gcc", scene=f"scene{n}") for n in range(600)))
    assert 60_000 < len(body) <= markdown.MAX_LENGTH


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
