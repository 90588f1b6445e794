from pathlib import Path

import pytest

from golden_guard.init import hook_entry, origin

ENTRY = "- repo: local\n  hooks: []\n"
BLACK = "- repo: black  # keep\n  hooks: []\n"


def indented(text):
    return "".join(f"  {line}" for line in text.splitlines(keepends=True))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", f"repos:\n{indented(ENTRY)}"),
        ("# none yet\nrepos: []  # soon", f"# none yet\nrepos:  # soon\n{indented(ENTRY)}"),
        ("fail_fast: true\n", f"fail_fast: true\nrepos:\n{indented(ENTRY)}"),
        (f"\ufeff---\nrepos:\n{BLACK}", f"\ufeff---\nrepos:\n{BLACK}{ENTRY}"),
        (
            f"repos:\n{indented(BLACK)}\n# for CI\nci: {{}}\n",
            f"repos:\n{indented(BLACK + ENTRY)}\n# for CI\nci: {{}}\n",
        ),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_the_entry_is_added_and_all_else_stays(before, after, end):
    before, after = (
        text.replace("\n", end if before else "\n").encode() for text in (before, after)
    )
    assert hook_entry.added(Path("c.yaml"), before, ENTRY) == after


@pytest.mark.parametrize("text", ["repos: [{repo: a}]\n", "repos: [\n", "- repo: a\n", "\xff"])
def test_a_file_that_cannot_be_added_to_for_certain_is_left(text):
    assert hook_entry.added(Path("c.yaml"), text.encode("latin-1"), ENTRY) is None


@pytest.mark.parametrize(
    ("text", "found"), [("  - id: golden-guard-c", True), ("  # - id: golden-guard", False)]
)
def test_only_a_live_hook_counts_as_there(text, found):
    assert hook_entry.is_in(text.encode()) == found


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://token@github.com/acme/golden-guard", "acme/golden-guard"),
        ("ssh://git@github.com/acme/gg.git", "acme/gg"),
        ("https://github.com.example.invalid/acme/gg", None),
    ],
)
def test_only_the_name_is_kept_of_where_it_was_installed_from(url, name):
    assert origin.on_github(url) == name
