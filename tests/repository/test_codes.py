"""Every finding has a code, and the manual lists exactly the codes that the source has."""

import ast
import re

from tests.helpers.project import ROOT

NODES = [
    (path.relative_to(ROOT), node)
    for path in (ROOT / "golden_guard").rglob("*.py")
    for node in ast.walk(ast.parse(path.read_bytes()))
]
DOCUMENTED = re.findall(r"^\| `(.*?)` \|", (ROOT / "docs/codes.md").read_text(), re.MULTILINE)


def strings_in(node):
    constants = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
    return {value for value in constants if isinstance(value, str)}


def written_codes():
    """Return the strings that are given to an argument called `code`."""
    given = (n.value for _, n in NODES if isinstance(n, ast.keyword) and n.arg == "code")
    return set().union(*map(strings_in, given))


def test_every_finding_is_made_with_a_code():
    calls = [(path, node) for path, node in NODES if isinstance(node, ast.Call)]
    findings = [(path, call) for path, call in calls if ast.unparse(call.func) == "Finding"]
    assert findings
    assert [
        f"{path}:{call.lineno}"
        for path, call in findings
        if "code" not in [keyword.arg for keyword in call.keywords]
    ] == []


def test_every_code_is_documented_once():
    assert written_codes() - set(DOCUMENTED) == set()
    assert len(DOCUMENTED) == len(set(DOCUMENTED))


def test_every_documented_code_is_in_the_source():
    modules = (node for _, node in NODES if isinstance(node, ast.Module))
    assert set(DOCUMENTED) - set().union(*map(strings_in, modules)) == set()
