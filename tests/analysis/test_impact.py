import json
import os
from collections import Counter

import numpy as np
import pytest

from golden_guard.analysis.impact import batches, sides
from golden_guard.native.forkserver import fork_server
from tests.helpers.impacts import counts, deviations, gaits, noise, plant, record, write_gaits
from tests.helpers.project import codes

DDOF = "y[1] = sqrtf(squares / 15);"


def marked(first):
    """A window that the planted code knows by its first sample."""
    return [first, *range(300, 315)]


def test_a_bug_is_counted_shown_and_saved_as_scenes_that_fail(project):
    write_gaits(project)
    files = {
        "a": ("Walk", noise(150, 1)),
        "b": ("2", noise(150, 2, 3.6, 3.9)),
        "c": ("hop", noise(9, 3)),
    }
    for name, (label, windows) in files.items():
        record(project, name, windows, label)
    project.freeze()
    plant(project, f"if (x[1] % 2) {DDOF}")
    result = project.result("impact", "--save", "found.yaml")

    windows = np.concatenate([windows for _, windows in files.values()])
    right = deviations(windows)
    wrong = np.where(windows[:, 1] % 2, deviations(windows, ddof=1), right)
    flips = Counter((a, b) for a, b in zip(gaits(right), gaits(wrong), strict=True) if a != b)
    truth = np.repeat(["walk", "run", "none"], [150, 150, 9])
    (impact,), (finding,) = result["impacts"], result["findings"]
    assert flips
    assert counts(impact) == [309, np.sum(wrong - right > 1e-4), flips.total(), 0]
    assert {(f["expected"], f["got"]): f["windows"] for f in impact["confusion"]} == flips
    rights = [np.sum(gaits(side) == truth) for side in (right, wrong)]
    assert list(impact["accuracy"].values()) == [300, *rights]
    assert impact["unmatched_labels"] == 9
    assert any('"hop"' in note for note in result["notes"])
    worst = impact["worst"][0]
    assert worst["expected_class"] != worst["got_class"]
    assert (worst["line"], worst["value"]["name"]) == (worst["row"] + 2, "std")
    assert (result["exit"], finding["code"], finding["file"]) == (
        1,
        "windows-differ",
        worst["file"],
    )
    assert finding["values"][0] == worst["value"]
    assert finding["diagnosis"][0]["pattern"] == "ratio"
    assert finding["reproduce"] == "golden-guard impact"

    assert "data/a.csv" in project.read("found.yaml")
    assert "data/b.csv" in project.read("found.yaml")
    project.ok("update")
    saved = {name for name in project.scenes() if name.startswith("window_")}
    assert 2 <= len(saved) <= 5
    assert saved <= set(project.result("test")["failed_scenes"])


def test_whatever_goes_wrong_in_a_window_is_named_and_the_rest_is_counted(project):
    write_gaits(project)
    project.configure("call:", "timeout: 0.3, call:")
    project.configure("features(x, y);", "refused = x[0] == 5; if (x[0] != 4) features(x, y);")
    project.edit("twin.py", "    units", "    assert x[0] != 6, 'six'\n    units")
    project.edit("twin.py", "    return", "    y = y[: 3 - (x[0] == 7)]\n    return")
    record(project, "a", [*map(marked, (0, 1, 0, 2, 3, 4, 5, 6, 7, 1, 0))])
    project.write("data/b.csv", "x,label\n1,walk\nten,walk\n" + "1,walk\n" * 30)
    record(project, "c", [marked(0)] * 5)
    project.freeze()
    hang = "while (*(volatile short *)x == 2) {}"
    plant(project, f"if (x[0] == 1) abort(); {hang} if (x[0] == 3) y[3] = 1;")
    result = project.result("impact")

    (impact,), found = result["impacts"], {f["code"]: f for f in result["findings"]}
    assert (result["exit"], counts(impact)[:2], impact["unanswered"]) == (1, [14, 6], 2)
    rows = {"c-crashed": 16, "c-timed-out": 48, "write-out-of-bounds": 64, "output-unwritten": 80}
    for code, row in {**rows, "wrongly-refused": 96}.items():
        assert (found[code]["file"], found[code]["line"]) == ("data/a.csv", row + 2)
        assert f"row {row}," in found[code]["message"]
    assert "1 more window" in found["c-crashed"]["message"]
    assert "data/a.csv, row 112" in found["python-failed"]["message"]
    assert "data/a.csv, row 128" in found["result-not-declared"]["message"]
    assert [f["kind"] for f in found.values() if f["file"] == "data/b.csv"] == ["could_not_check"]


@pytest.mark.thorough
@pytest.mark.parametrize("death", ["os._exit(1)", "time.sleep(60)"])
def test_a_window_that_ends_or_hangs_python_is_named_and_is_no_pass(project, death):
    write_gaits(project)
    project.append("golden-guard.yaml", "reference_timeout: 2")
    project.edit(
        "twin.py", "    units", f"    import os, time\n    x[0] == 6 and {death}\n    units"
    )
    record(project, "a", [marked(0), marked(6), marked(0)])
    project.freeze()
    result = project.result("impact")
    assert (result["exit"], counts(result["impacts"][0])) == (3, [2, 0, 0, 0])
    assert "data/a.csv, row 16" in result["findings"][0]["message"]


@pytest.mark.sample("later-many")
@pytest.mark.parametrize(("hangs", "gives_up"), [(2, False), (20, True)], ids=["few", "many"])
@pytest.mark.parametrize("is_later", [False, True], ids=["first", "later"])
def test_it_gives_up_after_many_windows_hang_in_any_run(
    project, monkeypatch, is_later, hangs, gives_up
):
    monkeypatch.setattr(sides, "MOST_HANGS", 3)
    monkeypatch.setattr(fork_server, "_SPARE_SECONDS", 0.02)
    write_gaits(project)
    project.configure("call:", "timeout: 0.3, call:")
    record(project, "a", [marked(2)] * hangs + [marked(0)])
    project.freeze()
    on_other_bytes = " && abs(((volatile short *)x)[16]) >= 32767" * is_later
    plant(project, f"while (*(volatile short *)x == 2{on_other_bytes}) {{}}")
    result = project.result("impact")
    assert ("too-many-hangs" in codes(result), result["exit"]) == (gives_up, 1)
    assert ("read-out-of-bounds" in codes(result)) == is_later
    assert counts(result["impacts"][0])[:2] == ([5, 5] if gives_up else [3, 2])


@pytest.mark.sample("False")
@pytest.mark.parametrize("is_stateful", [False, True])
def test_state_is_a_failure_unless_the_twin_declares_it(project, is_stateful):
    write_gaits(project)
    project.configure("call:", f"stateful: {str(is_stateful).lower()}, call:")
    record(project, "a", noise(6, 1))
    project.freeze()
    plant(project, "static int calls; y[0] += calls++;")
    expected = [] if is_stateful else ["state-leaks", "windows-differ"]
    assert codes(project.result("impact")) == expected


@pytest.mark.thorough
def test_counts_are_compared_and_buffers_grow_to_the_windows(project):
    project.write(
        "golden-guard.yaml",
        """
        reference: twin.py:above
        sizes: {n: {typical: 4}}
        inputs: {x: {dtype: int16, shape: [n]}}
        outputs: {y: {dtype: int16, shape: [k]}}
        c:
          headers: [twin.h]
          call: k = above(x, n, y);
        scenes: [scenes.yaml]
        data: [{files: data/*.csv, input: x, columns: [x], sizes: {n: 160}}]
        """,
    )
    body = "int k = 0; for (int i = 0; i < n; i++) if (x[i] >= 0) y[k++] = x[i]; return k;"
    project.write("twin.h", f"static int above(const short *x, int n, short *y) {{ {body} }}\n")
    project.write("twin.py", "def above(x):\n    return x[x > 0]\n")
    project.write("scenes.yaml", "- {name: s, catches: it, inputs: {x: [1, -2, 3, 4]}}")
    record(project, "a", windows := noise(200, 1))
    project.freeze()
    result = project.result("impact")
    with_a_zero = np.sum(np.any(windows.reshape(20, 160) == 0, axis=1))
    assert 0 < with_a_zero < 20
    assert counts(result["impacts"][0]) == [20, with_a_zero, None, 0]
    assert result["findings"][0]["values"][0]["name"] == "k"


@pytest.mark.sample("swapped", "features")
@pytest.mark.parametrize(
    ("model", "old", "new", "is_borderline"),
    [
        pytest.param(True, "y[2] = peak;", "y[2] = peak; y[1] *= 1.08f;", True, id="features"),
        pytest.param(False, "y[2] = peak;", "y[2] = peak; y[1] *= 1.08f;", False, id="no model"),
        pytest.param(True, "y[1] > 1.0f", "y[1] > 0.92f", False, id="threshold"),
        pytest.param(True, "return (", "return 2 - (y[1] > 1.0f) * 2 - (", False, id="swapped"),
    ],
)
def test_a_flip_is_borderline_only_if_the_features_account_for_it(
    project, model, old, new, is_borderline
):
    write_gaits(project, "{rel: 0.1, abs: 1e-4}", gait=True, model=model)
    record(project, "a", noise(200, 1, 3.3, 4))
    project.freeze()
    project.edit("twin.c", old, new)
    result = project.result("impact")
    _, outside, differ, borderline = counts(result["impacts"][0])
    assert differ > 0
    assert (result["exit"], outside, borderline) == (
        (0, 0, differ) if is_borderline else (1, differ, 0)
    )


@pytest.mark.thorough
def test_a_flip_that_rounding_accounts_for_is_borderline_without_a_model(project):
    write_gaits(project, gait=True, model=False)
    on_the_edge = np.tile([400, -400], 8)
    edge = deviations(on_the_edge[None])[0]
    project.edit("model.py", "0.1", repr(float(edge * (1 + 1e-12))))
    project.edit("twin.c", "0.1f", repr(float(edge * (1 - 1e-6))))
    record(project, "a", [on_the_edge, 2 * on_the_edge])
    project.freeze()
    result = project.result("impact")
    assert (result["exit"], counts(result["impacts"][0])) == (0, [2, 0, 1, 1])


def test_no_data_and_stale_vectors_are_no_pass(project):
    write_gaits(project)
    record(project, "a", noise(1, 1))
    project.freeze()
    project.append("twin.py", "# edited")
    project.fails("source-changed", "impact")
    project.write("golden-guard.yaml", project.read("golden-guard.yaml").partition("data:")[0])
    assert project.fails("no-data", "impact").code == 2
    project.append("golden-guard.yaml", "data: []")
    project.fails("no-data", "impact", "--shard", "1/1024")
    project.fails("too-many-shards", "impact", "--shard", "1/1025")
    assert project.run("impact", "--base", "HEAD", "--cc", "gcc").code == 2


def test_files_that_are_too_short_are_no_pass(project):
    write_gaits(project)
    record(project, "a", range(15))
    project.freeze()
    assert project.result("impact")["exit"] == 3


@pytest.mark.thorough
def test_a_window_of_a_file_that_git_ignores_is_saved_as_its_values(project):
    write_gaits(project)
    record(project, "a", noise(3, 1, 3, 4))
    project.write(".gitignore", "data\n")
    project.freeze()
    project.commit()
    plant(project, DDOF)
    project.run("impact", "--save", "found.yaml")
    (project / "data/a.csv").unlink()
    project.ok("update")
    assert any(name.startswith("window_a") for name in project.result("test")["failed_scenes"])


def test_shards_join_to_the_whole_and_a_lost_or_foreign_one_is_no_pass(project, monkeypatch):
    monkeypatch.setattr(batches, "MOST_WINDOWS", 32)
    write_gaits(project)
    record(project, "long", noise(150, 1))
    record(project, "short", noise(7, 2))
    project.freeze()
    plant(project, DDOF)
    (whole,) = project.result("impact")["impacts"]
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    for number in (1, 2, 3):
        project.run("impact", "--shard", f"{number}/3", "--json", f"shards/{number}.json")
    assert project.result("report", "shards")["impacts"] == [
        whole | {"shards": [1, 2, 3], "shard_count": 3}
    ]
    assert "shard-missing" in codes(project.result("report", "shards/1.json", "shards/3.json"))
    third = json.loads(project.read("shards/3.json"))
    third["impacts"][0]["fingerprint"] = "another"
    project.write("shards/3.json", json.dumps(third))
    assert "shards-differ" in codes(project.result("report", "shards"))


def test_right_values_that_rest_on_stray_or_unset_memory_fail_in_their_windows(project):
    write_gaits(project)
    record(project, "a", [*map(marked, (0, 1, 0, 2, 3, 1, 4, 0))])
    project.configure("data/*.csv", "data/*")
    project.write("data/b.log", "1")
    project.freeze()
    project.edit("twin.c", "    y[0] = sum", "    const float held = y[2];\n    y[0] = sum")
    plant(
        project,
        """
        if (x[0] == 1 && x[16] == 32767) y[2] = 0;
        if (x[0] == 2 && x[-1] == 0) y[2] = 0;
        if (x[0] == 3) y[2] = fmaxf(held, peak);
        if (x[0] == 4) (void)((volatile short *)x)[16];
        """,
    )
    result = project.result("impact", "--save", "found.yaml")
    assert (result["exit"], counts(result["impacts"][0])[:2]) == (1, [8, 4])
    found = {finding["code"]: finding["message"] for finding in result["findings"]}
    assert "row 16, the C reads past the end of its input x." in found["read-out-of-bounds"]
    assert "row 64, the C's result changes with what an output" in found["state-leaks"]
    assert any("passed over 1 file" in note for note in result["notes"])
    project.ok("update")
    assert set(project.result("test")["failed_scenes"]) == {"window_a_16", "window_a_64"}
