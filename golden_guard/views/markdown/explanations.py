"""What `explain` found, for the comment."""

from __future__ import annotations

from golden_guard.results.measures import Explanation
from golden_guard.views import explanation
from golden_guard.views.markdown.escaping import block, code, paragraphs, prose_with_code

MOST_TWINS = 4
MOST_STATEMENTS = 8
MOST_DIFF = 4000  # characters

_TOO_LONG = "The diff is too long to show. `golden-guard explain --patch FILE` writes it."


def text(found: Explanation) -> str:
    parts = [f"**Why {code(found.twin)} fails**"]
    for sentence, lines in list(explanation.statements(found))[:MOST_STATEMENTS]:
        parts += [prose_with_code(sentence), block(lines)]
    if fix := found.c_fix:
        # Part of a fix would pass for the whole.
        diff = fix.diff[: MOST_DIFF + 1].expandtabs(4).rstrip("\n")
        parts.append(
            block(diff, "diff") if max(len(diff), len(fix.diff)) <= MOST_DIFF else _TOO_LONG
        )
    return paragraphs(parts)
