"""tests/formats holds a project for each format version. Its bytes never change once released."""

import ast
import dataclasses
import inspect
import re
import shutil
import sys
from collections.abc import Mapping

import pytest

from golden_guard.support.findings import Exit
from golden_guard.vectors import envelope, header, json_format, spelling
from golden_guard.vectors.envelope import FORMAT
from tests.helpers.project import ROOT

FORMAT_1_RELEASE = "69fe683"
FIXTURES = ROOT / "tests" / "formats"
NEWEST = FIXTURES / str(FORMAT)


def copied(project, number):
    shutil.copytree(FIXTURES / str(number), project.folder, dirs_exist_ok=True)
    return project


def assert_green_and_migrated_whole(project, number=1):
    before, frozen = project.snapshot(), project.vectors()
    assert frozen["format"] == number
    project.ok("check", "--stamps")
    assert project.result("run")["compared"] >= frozen["counts"]["comparisons"]
    assert project.snapshot() == before

    project.ok("update")
    migrated = project.vectors()
    assert migrated["format"] == FORMAT
    for key in frozen.keys() - {"format", "stamp"}:
        assert migrated[key] == frozen[key]
    project.ok("check")


@pytest.fixture
def format_1(project):
    return copied(project, 1)


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_each_format_stays_green_and_update_keeps_all_of_it_with_no_reason(project, number):
    copied(project, number).commit()
    assert_green_and_migrated_whole(project, number)
    assert not any(diff["changes"] for diff in project.result("diff")["diffs"])


def newest_vectors():
    return [envelope.read(path) for path in sorted(NEWEST.glob("*golden_vectors.json"))]


def test_the_newest_format_is_still_written_to_the_byte(project):
    """Any other bytes are a new format, which takes the next number and a fixture of its own."""
    for sealed in newest_vectors():
        body = json_format.encode(json_format.decode(sealed))
        assert envelope.seal(body, sealed.stamp).encode() == sealed.text
    copied(project, FORMAT).commit()
    project.write("local.py", "")  # the module that git ignores
    frozen = project.snapshot()
    project.git("rm", "-q", "alone_golden_vectors.json", "*golden_vectors.h", "contract.[hp]*")
    project.commit()
    project.ok("update")
    assert project.snapshot() == frozen


def fields_within(value):
    """Yield each field of each dataclass, with whether it holds more than its default."""
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            held = getattr(value, field.name)
            is_stated = (
                bool(held) if field.default is dataclasses.MISSING else held != field.default
            )
            yield f"{type(value).__name__}.{field.name}", is_stated
            yield from fields_within(held)
    elif isinstance(value, list | tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from fields_within(item)


def test_the_newest_fixture_holds_every_part_of_the_format():
    sealed = newest_vectors()
    fields = set(fields_within([(json_format.decode(each), each.stamp) for each in sealed]))
    assert {name for name, _ in fields if (name, True) not in fields} == set()

    writers = (ast.parse(inspect.getsource(module)) for module in (envelope, json_format, spelling))
    literals = (node for tree in writers for node in ast.walk(tree) if isinstance(node, ast.Dict))
    keys = {key.value for node in literals for key in node.keys if isinstance(key, ast.Constant)}
    text = b"".join(each.text for each in sealed).decode()
    assert {key for key in keys if f'"{key}": ' not in text} == set()
    assert all(
        f'"{value}"' in text
        for value in ("NaN", "Infinity", "-0", 2**64 - 1, "bool", "complex64", "n - 1")
    )

    header_source = inspect.getsource(header)
    # What is in flash or apart is rendered for one build, and never committed.
    names = set(re.findall(r"\b(?:gg|GG)_(?!IN_FLASH|(?i:apart))\w+\b(?!\.[ch])", header_source))
    written = (NEWEST / "golden_vectors.h").read_text(encoding="utf-8")
    assert {name for name in names if name not in written} == set()


@pytest.mark.parametrize("example", ["biquad_q15", "imu", "leapfrog", "logmel"])
def test_so_do_the_examples_as_they_were_released(project, example):
    tree = f"{FORMAT_1_RELEASE}:examples/{example}"
    if project.spawn("git", "-C", ROOT, "archive", "-o", project / "../old.tar", tree).code:
        pytest.skip("this clone does not reach the release of format 1")
    project.must("tar", "-xf", "../old.tar")
    assert_green_and_migrated_whole(project)


def test_a_released_contract_header_with_large_integers_stays_green(format_1, tmp_path):
    archive = ("git", "-C", ROOT, "archive", "-o", tmp_path / "old.tar", FORMAT_1_RELEASE)
    if format_1.spawn(*archive).code:
        pytest.skip("this clone does not reach the release of format 1")
    (released := tmp_path / "released").mkdir()
    format_1.must("tar", "-xf", tmp_path / "old.tar", "-C", released)
    format_1.append("contract.yaml", "EDGES: [2147483647, 2147483648, -2147483648]")
    update = (sys.executable, "-m", "golden_guard", "update", "--reason", "Edges")
    format_1.must(*update, env={"PYTHONPATH": str(released)})
    assert "{2147483647, 2147483648, (-2147483648)}" in format_1.read("contract.h")
    format_1.ok("check")


def test_what_format_1_excused_needs_no_reason_to_stay_excused(format_1):
    format_1.configure("  call:", "  stateful: true\n  call:")
    format_1.commit()
    assert_green_and_migrated_whole(format_1)


def test_a_check_of_a_twin_in_format_1_is_guarded_by_its_committed_config(format_1):
    format_1.commit()
    format_1.configure("  call:", "  stateful: true\n  call:")
    assert format_1.fails("check-weakened", "check").code == Exit.WRONG
    assert format_1.fails("reason-needed", "update").code == Exit.WRONG


def test_a_header_of_format_1_is_held_to_its_stamp(format_1):
    format_1.append("golden_vectors.h", "/* An edit. */")
    for command in ("test", "check"):
        assert format_1.fails("generated-changed", command).code == Exit.WRONG


@pytest.mark.parametrize("command", ["update", "check", "check --stamps", "test", "run"])
def test_a_newer_format_is_refused_and_left_alone(imu, command):
    imu.edit("golden_vectors.json", f'"format": {FORMAT}', f'"format": {FORMAT + 1}')
    imu.append("golden-guard.yaml", "a_newer_key: 1")
    before = imu.snapshot()
    run = imu.fails("format-too-new", *command.split())
    assert run.code == Exit.UNCHECKED
    assert re.search(rf"format {FORMAT + 1}\b.* {FORMAT}\b", run.out)
    assert imu.snapshot() == before
