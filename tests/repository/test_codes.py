"""Every finding has a code, and the manual lists exactly the codes that the source has."""

import ast
import re
from types import SimpleNamespace

import pytest

from tests.helpers.project import ROOT

DOCUMENTED = re.findall(r"^\| `(.*?)` \|", (ROOT / "docs/codes.md").read_text(), re.MULTILINE)


def strings_in(nodes):
    return {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}


@pytest.fixture(scope="module")
def source():
    """The source's strings, those given as `code`, and the keywords of each `Finding` by place."""
    found = SimpleNamespace(strings=set(), codes=set(), findings={})
    for path in (ROOT / "golden_guard").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        found.strings |= strings_in(nodes)
        for node in nodes:
            if isinstance(node, ast.keyword) and node.arg == "code":
                found.codes |= strings_in(ast.walk(node.value))
            elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Finding":
                place = f"{path.relative_to(ROOT)}:{node.lineno}:{node.col_offset}"
                found.findings[place] = [keyword.arg for keyword in node.keywords]
    return found


def test_every_finding_is_made_with_a_code(source):
    assert source.findings
    assert [place for place, keywords in source.findings.items() if "code" not in keywords] == []


def test_every_code_is_documented_once(source):
    assert source.codes - set(DOCUMENTED) == set()
    assert len(DOCUMENTED) == len(set(DOCUMENTED))


def test_every_documented_code_is_in_the_source(source):
    assert set(DOCUMENTED) - source.strings == set()
