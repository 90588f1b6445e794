"""The project's names for the values of an output."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from golden_guard.init import python_functions
from golden_guard.init.draft import Draft, Entry
from golden_guard.init.pairs import effects, terms
from golden_guard.init.reuse.rehearsal import Rehearsal
from golden_guard.init.survey import Survey
from golden_guard.model.distance import is_identical
from golden_guard.reference.failure import Failed
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import relative
from golden_guard.twin import Twin
from golden_guard.vectors import vacuity
from golden_guard.vectors.freeze import freeze_scene

_LIST = {"name", "label", "column", "col", "key", "order", "list", "field"}
_OF_RESULTS = {"feature", "feat", "output", "out", "stat"}
_SAYS_FEATURES = re.compile(rb"^(def )?\w*feat\w*(name|col|label|order|key)", re.I | re.MULTILINE)
_NEVER_VARIED = "0 in every scene that init tried"


def reuse(draft: Draft, survey: Survey, rehearsal: Rehearsal, imported: Sequence[Path]) -> None:
    for entry in draft.outputs:
        if "names" in entry.keys or not entry.shape or not isinstance(entry.shape[-1], int):
            continue
        with suppress(FindingsError):
            for names in _offered(entry, rehearsal.load(draft), survey, imported):
                with suppress(FindingsError):
                    if _adopt(names, entry, draft, rehearsal):
                        break


def _offered(
    entry: Entry, twin: Twin, survey: Survey, imported: Sequence[Path]
) -> Iterator[str | list[str]]:
    """Yield lists as FILE:NAME, and then the labels that the reference returns, if it has any."""
    about = _OF_RESULTS | terms.words_in(entry.name)
    paths = survey.listed(".py")
    beside = (p for p in survey.own(".py") if _SAYS_FEATURES.search(p.read_bytes()))
    safe = (p for p in beside if p not in imported and effects.is_safe_to_import(p, paths))
    for path in (*imported, *safe):
        for name in _lists_in(python_functions.parsed(path)):
            # CLASS_NAMES and CHANNELS may fit by chance, and name something else.
            subject = terms.words_in(name) - _LIST
            if subject & about if subject else name.lower() == "names":
                yield f"{relative(path, survey.folder)}:{name}"
    if labels := _labels(entry, twin):
        yield labels


def _lists_in(module: ast.Module) -> Iterator[str]:
    for name, value in python_functions.assignments(module.body).items():
        if not isinstance(value, ast.Constant | ast.Lambda | ast.Dict):
            yield name
    for node in module.body:
        is_function = isinstance(node, ast.FunctionDef) and not node.args.args
        name = getattr(node, "name", "")
        if is_function and terms.words_in(name) & _LIST and not effects.has_any(node):
            yield name


def _labels(entry: Entry, twin: Twin) -> list[str]:
    reference, scene = twin.reference, twin.scenes[0]
    assert reference
    with suppress(Failed):
        arguments, sizes = reference.arguments(scene), reference.named_sizes(scene)
        labels = twin.session.call(reference.target, arguments, sizes).labels
        place = [output.name for output in twin.interface.outputs].index(entry.name)
        found = list(labels.get(entry.name, labels.get(place, ())))
        return [] if all(map(str.isdigit, found)) else found
    return []


def _adopt(names: str | list[str], entry: Entry, draft: Draft, rehearsal: Rehearsal) -> bool:
    """Give the entry these names, unless they would put a labelled result in another order."""
    named = replace(entry, keys=entry.keys | {"names": names})
    outputs = [named if each is entry else each for each in draft.outputs]
    before, twin = rehearsal.load(draft), rehearsal.load(replace(draft, outputs=outputs))
    old = freeze_scene(before, before.scenes[0], None, unedited=False)
    first = rehearsal.freeze(twin, lambda scene: scene.name == old.name)
    if not is_identical(old.expected[entry.name], first.scenes[0].expected[entry.name]):
        return False
    rehearsal.require_repeatable(twin, first)
    # Once it has a name, each value must be able to fail by itself.
    vectors = rehearsal.freeze(twin, lambda _: True) if any(vacuity.untested(first)) else first
    zeros = [n for o, found in vacuity.untested(vectors) if o.name == entry.name for n in found]
    entry.state("names", names)
    source = names if isinstance(names, str) else "the labels that the reference returns"
    draft.notes.append(f"Reused {source} as the names of {entry.name}.")
    if 0 < len(zeros) < entry.shape[-1]:
        entry.state("unchecked", dict.fromkeys(zeros, _NEVER_VARIED))
        draft.notes.append(f"No scene tests {words.listed(zeros)}: the reference gave only 0.")
    return True
