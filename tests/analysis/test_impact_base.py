import numpy as np
import pytest

from tests.helpers.impacts import counts, deviations, gaits, noise, record, write_gaits

WINDOWS = noise(300, 1)


def committed(project, **options):
    write_gaits(project, **options)
    record(project, "a", WINDOWS)
    project.freeze()
    project.commit()


@pytest.mark.sample("model")
@pytest.mark.parametrize(
    "options",
    [{}, {"gait": True, "model": False}, {"gait": True, "tolerance": "auto"}],
    ids=["model", "class output", "both, under auto"],
)
def test_a_deliberate_change_is_counted_without_a_compiler_and_fails_nothing(project, options):
    committed(project, **options)
    project.edit("twin.py", "std()", "std(ddof=1)")
    result = project.result("impact", "--base", "HEAD", env={"CC": "no-such-compiler"})
    was, now = deviations(WINDOWS), deviations(WINDOWS, ddof=1)
    (impact,) = result["impacts"]
    assert (result["exit"], impact["base"]) == (0, project.git("rev-parse", "HEAD").strip())
    assert counts(impact) == [300, 300, np.sum(gaits(was) != gaits(now)), 0]
    rights = [np.sum(gaits(side) == "walk") for side in (was, now)]
    assert list(impact["accuracy"].values()) == [300, *rights]
    assert impact["worst"][0]["value"]["got"] > impact["worst"][0]["value"]["expected"]


def test_the_old_python_imports_its_own_modules_and_the_model_is_todays(project):
    committed(project, gait=True)
    project.edit("model.py", "> 1)", "> 2)")
    result = project.result("impact", "--base", "HEAD")
    moved = np.sum((deviations(WINDOWS) > 1) & (deviations(WINDOWS) <= 2))
    assert counts(result["impacts"][0]) == [300, moved, 0, 0]
    assert any("the model has changed" in note for note in result["notes"])


def test_a_twin_that_was_moved_is_compared_with_its_python_in_the_old_place(project):
    committed(project)
    names = [path.name for path in project.folder.iterdir() if not path.name.startswith((".", "_"))]
    (project.folder / "gaits").mkdir()
    project.git("mv", *names, "gaits")
    project.edit("gaits/twin.py", "std()", "std(ddof=1)")
    (impact,) = project.result("impact", "--base", "HEAD")["impacts"]
    assert counts(impact)[:2] == [300, 300]


def test_no_window_is_run_if_the_python_is_as_it_was(project):
    committed(project)
    project.append("twin.c", "/* edited */")
    project.write("data/a.csv", "This would be refused.")
    result = project.result("impact", "--base", "HEAD")
    assert (result["exit"], result["impacts"]) == (0, [])
    assert "no window was run" in result["notes"][0]


@pytest.mark.sample("added")
@pytest.mark.parametrize(
    ("names", "values", "clause"),
    [
        ("[low, mean, std, peak]", "np.array([units.min(), *y])", "the feature low is new"),
        ("[std, peak]", "y[1:]", "the feature mean is gone"),
    ],
    ids=["added", "removed"],
)
def test_the_features_that_both_sides_have_are_compared_by_name(project, names, values, clause):
    committed(project, gait=True, tolerance="auto")
    shape = f"[{names.count(',') + 1}]"
    project.configure("[3], names: [mean, std, peak]", f"{shape}, names: {names}")
    project.configure("outputs:", "outputs:\n  loud: {dtype: int16, shape: [k]}")
    project.configure("features(x, y);", "k = 0; features(x, y);")
    project.edit("twin.py", "return y,", f"return x[x > 99], {values},")
    project.edit("twin.py", "units.std()", "units.std(ddof=int(x[0] > 0))")
    result = project.result("impact", "--base", "HEAD")
    was, is_moved = deviations(WINDOWS), WINDOWS[:, 0] > 0
    flips = np.sum(is_moved & (gaits(was) != gaits(deviations(WINDOWS, ddof=1))))
    (impact,) = result["impacts"]
    assert (result["exit"], counts(impact)) == (0, [300, np.sum(is_moved), flips, 0])
    assert {window["value"]["name"] for window in impact["worst"]} == {"std"}
    assert f"the output loud is new; {clause}. Today's model cannot" in result["notes"][0]


@pytest.mark.sample("int16")
@pytest.mark.parametrize(
    ("file", "old", "new", "code", "words"),
    [
        ("golden-guard.yaml", "[16]", "[8]", "base-does-not-fit", "int16[8], and is int16[16]"),
        (
            "golden-guard.yaml",
            "  y:",
            "  z:",
            "base-does-not-fit",
            "y is new; the output z is gone",
        ),
        ("twin.py", "import numpy", "import nimpy", "base-unusable", "nimpy"),
    ],
)
def test_a_commit_that_cannot_be_compared_is_said_to_be_so(project, file, old, new, code, words):
    write_gaits(project)
    record(project, "a", WINDOWS[:2])
    project.edit(file, old, new)
    project.commit()
    project.edit(file, new, old)
    outcome = project.fails(code, "impact", "--base", "HEAD")
    assert (outcome.code, words in outcome.out) == (3, True)


def test_a_twin_that_is_new_has_nothing_to_be_compared_with(project):
    project.write("README", "")
    project.commit()
    write_gaits(project)
    result = project.result("impact", "--base", "HEAD")
    assert (result["exit"], result["impacts"]) == (0, [])
    assert "is new since" in result["notes"][0]
    project.fails("commit-unknown", "impact", "--base", "nowhere")


@pytest.mark.sample("renamed")
@pytest.mark.parametrize(
    ("classes", "changed"),
    [("[still, walking, run]", []), ("[walk, still, run]", ["still", "walk"])],
    ids=["renamed", "swapped"],
)
def test_a_class_that_is_only_renamed_changes_no_decision(project, classes, changed):
    committed(project, gait=True, model=False)
    project.configure("[still, walk, run]", classes)
    result = project.result("impact", "--base", "HEAD")
    expected = np.isin(gaits(deviations(WINDOWS)), changed).sum()
    assert result["impacts"][0]["decisions_differ"] == expected
    assert any("were still, walk and run, and are" in note for note in result["notes"])
