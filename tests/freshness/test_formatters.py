"""What a checkout or a formatter does to the files is no edit."""

import pytest

from tests.freshness.verdicts import regenerated
from tests.helpers.project import codes
from tests.helpers.tools import needs

FORMATTERS = [
    pytest.param("prettier --write .", marks=needs("prettier", "node")),
    pytest.param("pretty-format-json --autofix *.json", marks=needs("pretty-format-json")),
    pytest.param("end-of-file-fixer *.*", marks=needs("end-of-file-fixer")),
]


@pytest.fixture
def untidy(frozen):
    frozen.write("contract.json", '{"RATE_HZ":50,"GAIN":2.0,   "AXES":["x","y"]}')
    files = "{source: contract.json, c_header: contract.h, python_module: constants.py}"
    frozen.configure("contract: contract.yaml", f"contract: {files}")
    frozen.write("helper.py", "GAIN = 2")
    frozen.append("scenes.yaml", "#   It's   the last.\n\n")
    frozen.freeze()
    return frozen


@pytest.mark.parametrize("command", FORMATTERS)
def test_a_formatter_that_is_run_on_everything_leaves_the_vectors_fresh(untidy, command):
    before = untidy.snapshot()
    untidy.spawn("sh", "-c", command)
    formatted = untidy.snapshot()
    assert formatted["contract.json"] != before["contract.json"]
    untidy.ok("check")
    untidy.ok("check", "--stamps")
    if "pretty-format-json" not in command:  # which sorts the contract, and so its header
        untidy.ok("update")
        assert untidy.snapshot() == formatted


@needs("clang-format")
def test_clang_format_leaves_the_headers_alone(untidy):
    before = untidy.snapshot()
    untidy.must("sh", "-c", "clang-format -i --style=GNU *.h *.c")
    assert {name for name, data in untidy.snapshot().items() if data != before[name]} == {
        "twin.c",
        "twin.h",
    }


@pytest.mark.parametrize(
    ("name", "old", "new", "code"),
    [
        ("contract.json", "2.0", "2", "contract-changed"),
        ("contract.json", '"x","y"', '"y","x"', "contract-changed"),
        ("scenes.yaml", "the last", "the end", "source-changed"),
        ("scenes.yaml", "[1, 2,", "['1', 2,", "source-changed"),
        ("helper.py", "GAIN", " GAIN", "source-changed"),
    ],
)
def test_an_edit_to_what_a_file_says_is_one(untidy, name, old, new, code):
    untidy.edit(name, old, new)
    assert codes(untidy.result("check", "--stamps")) == [code]


def test_a_checkout_with_crlf_is_fresh_on_disk_and_in_the_index(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.git("rm", "-rq", ".")
    repo.git("reset", "-q", "--hard")
    before = repo.snapshot()
    assert all(b"\r\n" in data for data in before.values())
    repo.ok("check")
    repo.ok("update")
    assert repo.snapshot() == before
    repo.git("checkout", "-q", "--orphan", "anew")
    (repo / "golden_vectors.h").unlink()
    assert regenerated(repo.result("check", "--staged")) == ["golden-guard.yaml"]


def test_an_edit_to_how_the_twin_is_run_leaves_the_vectors_fresh(repo):
    repo.configure("twice(x, y);", "twice(x, y); (void)0;\nreference_timeout: 5")
    repo.git("add", "-A")
    assert regenerated(repo.result("check", "--staged")) == ["golden-guard.yaml"]
