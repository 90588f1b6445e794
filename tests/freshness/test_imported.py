"""`vectors.from`: a firmware repository that has the JSON and no Python."""

import json
import shutil

import pytest
import yaml

from tests.helpers.project import ROOT, Project
from tests.helpers.twins import keep_only_the_c, write_doubler, write_twice

PROPERTY = "properties: [same_as: {call: 'twice(x, y); twice(x, y);'}]"
NO_PYTHON = {"GOLDEN_GUARD_PYTHON": "absent-python"}


@pytest.fixture
def firmware(doubler):
    doubler.append("golden-guard.yaml", PROPERTY)  # a frozen check, which is not the firmware's
    doubler.freeze()
    keep_only_the_c(doubler)
    return doubler


def test_the_c_is_judged_with_no_python(firmware):
    before = firmware.snapshot()
    out = firmware.ok("run", env=NO_PYTHON).out
    assert "2 scenes, 8 comparisons, 0 failures" in out
    assert "cannot be checked here" in out
    assert firmware.snapshot() == before
    write_twice(firmware, "y[3] = 0;")
    explained = firmware.fails("values-differ", "explain", env=NO_PYTHON)
    assert "No search was made" in explained.out


def test_it_is_exported_and_debugged(firmware):
    firmware.ok("export", "exported", env=NO_PYTHON)
    firmware.must("make", "-C", "exported", "run")
    assert "small passes" in firmware.ok("debug", "--scene", "small", "--print", env=NO_PYTHON).out


def test_format_1_serves_too(project):
    shutil.copytree(ROOT / "tests/formats/1", project.folder, dirs_exist_ok=True)
    c = yaml.safe_load(project.read("golden-guard.yaml"))["c"]
    keep_only_the_c(project, json.dumps({"vectors": {"from": "copied.json"}, "c": c}))
    project.ok("run", env=NO_PYTHON)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.replace("[2.0, 4.0", "[2.0, 5.0").replace("[2, 4", "[2, 5"),
        lambda text: text.replace("0.25", "25"),
        lambda text: text[:-40],
        lambda text: "{}",
    ],
    ids=["a value", "a tolerance", "cut short", "other JSON"],
)
def test_a_json_that_update_did_not_write_never_passes(firmware, damage):
    (firmware / "copied.json").write_text(damage(firmware.read("copied.json")))
    for command in ("test", "check", "check --stamps", "export out", "diff"):
        assert "Copy it again" in firmware.fails("vectors-damaged", *command.split()).out


def test_the_staged_json_is_the_one_that_is_checked(firmware):
    firmware.commit()
    intact = firmware.read("copied.json")
    firmware.edit("copied.json", "0.25", "25")
    firmware.ok("check", "--staged", env=NO_PYTHON)
    firmware.git("add", "-A")
    (firmware / "copied.json").write_text(intact)
    firmware.fails("vectors-damaged", "check", "--staged", env=NO_PYTHON)


def test_a_replaced_json_shows_what_moved_and_why(firmware):
    firmware.append("golden-guard.yaml", PROPERTY)
    firmware.commit()
    training = Project(firmware.folder.parent / "training")
    write_doubler(training)
    shutil.copy(firmware / "copied.json", training / "golden_vectors.json")
    training.edit("twin.py", "2 * x", "3 * x")
    firmware.ok("update", str(training.folder), "--reason", "a new gain")
    shutil.copy(training / "golden_vectors.json", firmware / "copied.json")
    firmware.configure(PROPERTY, "")
    out = firmware.ok("diff").out
    assert "Touches the vectors: " in out
    assert all(text in out for text in ("Values moved", "Reason: a new gain", "Checks weakened"))
    assert "stale" not in out
    firmware.git("add", "-A")
    firmware.ok("check", "--staged", env=NO_PYTHON)


def test_giving_up_the_python_shows_in_the_diff(frozen):
    frozen.commit()
    keep_only_the_c(frozen)
    assert "vectors.from" in frozen.ok("diff").out


@pytest.mark.parametrize("command", ["update", "hunt", "calibrate", "prove"])
def test_what_needs_the_python_says_so(firmware, command):
    before = firmware.snapshot()
    assert firmware.fails("vectors-imported", command).code == 2
    assert firmware.snapshot() == before


def test_beside_another_twin_it_is_passed_over(firmware):
    write_doubler(firmware, "other")
    assert "passed over" in firmware.ok("update", ".").out
    assert (firmware / "other/golden_vectors.json").exists()


@pytest.mark.parametrize(
    ("old", "new"),
    [("c:", "reference: twin.py:double\nc:"), ("copied.json", "copied.json, header: out.h")],
)
def test_a_key_that_would_have_no_effect_is_refused(firmware, old, new):
    firmware.configure(old, new)
    firmware.fails("key-unused", "check", "--stamps")


def test_vectors_of_inputs_alone_need_a_property(doubler):
    doubler.configure("reference: twin.py:double", PROPERTY)
    doubler.configure(", tolerance: {abs: 0.25}", "")
    doubler.freeze()
    keep_only_the_c(doubler)
    doubler.fails("key-missing", "test")
    doubler.append("golden-guard.yaml", PROPERTY)
    assert "1 property" in doubler.ok("test").out
