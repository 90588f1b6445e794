"""The Action on a twin with recordings: the C against the Python, and that against the base."""

import json
import re

import pytest

from golden_guard.support.findings import Exit
from tests.github.steps import opened
from tests.helpers.twins import write_twice

LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12\n"


def lines(text):
    return re.findall(r"^- (\S+) (?:\*\*impact\*\*.*?: |Not run: )(.*)", text, re.MULTILINE)


def test_a_fault_that_only_the_recordings_reach_fails_the_step(recorded, step, github):
    write_twice(recorded, "if (x[0] == 7) y[0] = 0;")
    done = step(opened(recorded, github))
    body = github.comments[0]["body"]
    assert (done.code, done.codes) == (Exit.WRONG, ["windows-differ"])
    assert "in 1 of 4 recorded windows, though its scenes pass\n" in body
    assert lines(body) == [
        (
            "❌",
            "1 of 4 windows is outside the tolerance; 1 of 4 decisions differs;"
            " accuracy 100% in Python and 75.0% in C",
        ),
    ]
    assert "| `high` | `low` | `1` |" in body
    assert [place for place, _ in done.annotations] == ["file=data/high.csv,line=2"]


@pytest.mark.thorough
def test_such_a_failure_gets_a_page_with_the_window_drawn(recorded, step):
    write_twice(recorded, "if (x[0] == 7) y[0] = 0;")
    page = recorded.read(step(explain="true").outputs["page"])
    assert re.search("<h3>data/high.csv, row 0</h3>.*<td>0.0</td><td>14.0</td>", page)


def change_both_sides(project):
    """Move no frozen value, and one decision."""
    project.edit("twin.py", "2 * x", "2 * x * (x != 7)")
    write_twice(project, "if (x[0] == 7) y[0] = 0;")
    project.freeze()


def test_a_change_that_only_the_recordings_show_passes_and_gets_a_comment(recorded, step, github):
    change_both_sides(recorded)
    done = step(opened(recorded, github))
    body = github.comments[0]["body"]
    assert done.code == Exit.OK
    assert ", but ⚠️ this change alters 1 of 4 decisions\n" in body
    assert lines(body)[1] == ("⚠️", "1 of 4 decisions changes; accuracy 100% to 75.0%")


@pytest.mark.thorough
def test_where_nothing_differs_there_is_only_a_summary(recorded, step, github):
    recorded.edit("twin.py", "2 * x", "x + x")
    recorded.freeze()
    done = step(opened(recorded, github))
    assert (done.code, github.comments) == (Exit.OK, [])
    assert [mark for mark, _ in lines(done.summary)] == ["✅", "✅"]


@pytest.mark.sample("pointers")
@pytest.mark.parametrize("are_pointers", [True, False], ids=["pointers", "deleted"])
def test_absent_data_is_said_not_to_be_run_and_fails_nothing(recorded, step, are_pointers):
    for path in recorded.folder.glob("data/*.csv"):
        path.write_text(LFS_POINTER) if are_pointers else path.unlink()
    done = step(on="push")
    assert (done.code, [mark for mark, _ in lines(done.summary)]) == (Exit.OK, ["⏭️"])
    assert re.search("^::notice .*Not run: .* No file of its `data`", done.log, re.MULTILINE)
    assert "Not run" not in "".join(done.summary.split("<details>")[1:])


@pytest.mark.thorough
def test_the_input_switches_it_off(recorded, step):
    write_twice(recorded, "if (x[0] == 7) y[0] = 0;")
    done = step(impact="false")
    assert (done.code, lines(done.summary)) == (Exit.OK, [])


def test_stale_vectors_are_reported_once_and_stop_both_forms(recorded, step):
    recorded.append("twin.py", "# A remark.")
    done = step()
    ((_, why),) = lines(done.summary)
    assert (len(done.codes), why.endswith("must be fresh first.")) == (1, True)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("fault", "mark"), [("y[0] = 0;", "❌"), ("abort();", "⏭️"), ("not C", "⏭️")]
)
def test_after_failed_scenes_only_a_c_that_runs_is_compared(recorded, step, github, fault, mark):
    recorded.edit("twin.py", "2 * x", "x + x")
    recorded.freeze()
    write_twice(recorded, fault)
    done = step(opened(recorded, github))
    assert {each for each, _ in lines(done.summary)} == {mark, "✅"}
    assert "though its scenes pass" not in done.summary


@pytest.mark.thorough
@pytest.mark.parametrize("depth", [1, 2], ids=["shallow", "broken"])
def test_a_base_that_is_absent_or_broken_changes_no_verdict(recorded, step, github, depth):
    recorded.git("switch", "-q", "main")
    recorded.append("twin.py", "raise SystemError")
    recorded.commit()
    recorded.git("switch", "-qC", "feature")
    recorded.edit("twin.py", "raise SystemError\n", "")
    done = step(opened(recorded, github, depth))
    assert (done.code, [mark for mark, _ in lines(done.summary)]) == (Exit.OK, ["✅", "⏭️"])
    assert " against the base. " in done.summary


@pytest.mark.thorough
def test_a_base_that_fails_on_one_window_still_shows_the_others(recorded, step, github):
    refusal = "assert x[0] != 9\n    return"
    recorded.git("switch", "-q", "main")
    recorded.edit("twin.py", "return", refusal)
    recorded.commit()
    recorded.git("switch", "-qC", "feature")
    recorded.edit("twin.py", refusal, "return")
    change_both_sides(recorded)
    done = step(opened(recorded, github))
    assert (done.code, [mark for mark, _ in lines(done.summary)]) == (Exit.OK, ["✅", "⚠️", "⏭️"])
    assert "1 of 3 decisions changes" in github.comments[0]["body"]


@pytest.mark.thorough
def test_a_leg_with_only_a_runner_passes_and_still_compares_with_the_base(recorded, step, github):
    recorded.edit("twin.py", "2 * x", "x + x")
    recorded.append("golden-guard.yaml", "toolchains: {board: {cc: cc, run: 'env {exe}'}}")
    recorded.freeze()
    done = step(opened(recorded, github), cc="board")
    assert (done.code, [mark for mark, _ in lines(done.summary)]) == (Exit.OK, ["✅", "⏭️"])
    assert "needs no emulator" in done.summary


@pytest.mark.thorough
def test_the_report_adds_up_the_shards_and_misses_only_one_of_the_c(recorded, step, github):
    change_both_sides(recorded)
    event = opened(recorded, github)
    results = []
    for shard in ("1/2", "2/2"):
        done = step(event, impact=shard, matrix=f'{{"shard": "{shard}"}}')
        assert f" in shard {shard[0]} of 2" in done.summary
        results.append(recorded.read(done.outputs["result"]))
    whole = step(event, mode="report", results=results)
    assert (whole.code, "shard" in whole.summary) == (Exit.OK, False)
    assert lines(whole.summary)[1] == ("⚠️", "1 of 4 decisions changes; accuracy 100% to 75.0%")
    assert step(event, mode="report", results=results[:1]).code == Exit.UNCHECKED
    without_the_base = json.loads(results[1])
    without_the_base["impacts"] = [i for i in without_the_base["impacts"] if not i["base"]]
    partly = step(event, mode="report", results=[results[0], json.dumps(without_the_base)])
    assert (partly.code, " in shard 1 of 2" in partly.summary) == (Exit.OK, True)
