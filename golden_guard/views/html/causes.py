"""Why a twin fails: the explanation, the stages, and both sources where they part."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from textwrap import dedent

from golden_guard.results.measures import Edit, Explanation, Stage, Suspect
from golden_guard.results.result import Result
from golden_guard.support.invocation import working_folder
from golden_guard.views import explanation, grouping
from golden_guard.views.html import markup
from golden_guard.views.html.markup import Html, block, left_out, paragraph, tag

MOST_TWINS = 6
MOST_GUESSES = 3
STAGES_AROUND = 12  # on each side of the first that differs
LINES_AROUND = 4


def sections(result: Result) -> Iterator[Html]:
    explained = grouping.best_explanations(result)
    for found in explained[:MOST_TWINS]:
        title = f"Why {found.twin} fails" if grouping.has_several_twins(result) else "Why"
        probable = () if found.is_verified else _guesses(result, found.twin)
        yield tag("section", tag("h2", title), *_statements(found), *probable)
        if where := [*_stages(found), *_sources(found)]:
            yield tag("section", tag("h2", "Where"), *where)
    yield left_out(len(explained) - MOST_TWINS, "more explained twin")
    others = dict.fromkeys(f.twin for f in result.findings if f.diagnosis)
    unexplained = [twin for twin in others if all(twin != found.twin for found in explained)]
    if guesses := [each for twin in unexplained[:MOST_TWINS] for each in _guesses(result, twin)]:
        yield tag("section", tag("h2", "Why"), *guesses)


def _statements(found: Explanation) -> Iterator[Html]:
    for sentence, code in explanation.statements(found):
        yield paragraph(sentence)
        yield block(code)
    if found.c_fix:
        yield block(found.c_fix.diff, is_diff=True)


def _guesses(result: Result, twin: str | None) -> Iterator[Html]:
    causes = dict.fromkeys(f.cause for f in result.findings if f.twin == twin and f.diagnosis)
    where = f" in {twin}" if grouping.has_several_twins(result) else ""
    for cause in islice(causes, MOST_GUESSES):
        yield tag("p", tag("b", f"Probable cause{where}: "), cause)


def _stages(found: Explanation) -> Iterator[Html]:
    if not found.stages:
        return
    first = found.first_difference
    middle = found.stages.index(first) if first else len(found.stages)
    shown = found.stages[max(middle - STAGES_AROUND, 0) : middle + STAGES_AROUND + 1]
    scene = f" on {found.scene}" if found.scene else ""
    yield paragraph(f"What the Python works out{scene}, in order, and whether the C does too:")
    yield tag("ol", *(_stage(stage, stage is first) for stage in shown), kind="stages")
    yield left_out(len(found.stages) - len(shown), "more stage")


def _stage(stage: Stage, is_first: bool) -> Html:
    outcome = "✓ agrees" if stage.agrees else "✗ first to differ" if is_first else "differs"
    places = (tag("small", f"{at.file}:{at.line}") for at in (stage.python, stage.c) if at)
    kind = "first" if is_first else "agrees" if stage.agrees else ""
    name = tag("code", markup.plain(stage.name, 60))
    return tag("li", name, tag("em", outcome), *places, kind=kind)


def _sources(found: Explanation) -> Iterator[Html]:
    """Show the first wrong stage, and for a side that has none, its edit or its first suspect."""
    stage = found.first_difference
    python = _first(
        ("first to differ", stage.python if stage else None),
        ("edited to behave like the C", found.python_like),
        *(("a suspect", each) for each in found.python_suspects),
    )
    c = _first(
        ("seems to stand for it", stage.c if stage else None),
        ("the line to fix", found.c_fix),
        *(("a suspect", each) for each in found.c_suspects),
    )
    if sides := [_source(side, *it) for side, it in (("Python", python), ("C", c)) if it]:
        yield tag("div", *sides, kind="sides")


def _first(*choices: tuple[str, Suspect | Edit | None]) -> tuple[str, Suspect | Edit] | None:
    return next(((role, place) for role, place in choices if place), None)


def _source(side: str, role: str, place: Suspect | Edit) -> Html:
    try:
        with (working_folder() / place.file).open(encoding="utf-8-sig", errors="replace") as file:
            start = max(place.line - 1 - LINES_AROUND, 0)
            lines = dict(islice(enumerate(file, 1), start, max(place.line + LINES_AROUND, 0)))
    except OSError:
        lines = {place.line: place.text} if isinstance(place, Suspect) else {}
    texts = dedent("\n".join(text.rstrip() for text in lines.values())).split("\n")
    shown = (
        markup.line(text, "marked" if number == place.line else "", str(number))
        for number, text in zip(lines, texts, strict=False)
    )
    name = tag("b", side, kind=side.lower())
    caption = tag("p", name, f" {place.file}:{place.line} ", tag("span", role, kind="faint"))
    return tag("div", caption, tag("pre", *shown))
