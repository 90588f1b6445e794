"""Runs candidate pairs, where that can do no harm."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing

from golden_guard.git import work_tree
from golden_guard.init.pair_trial import try_pair
from golden_guard.init.pairs import effects
from golden_guard.init.pairs.evidence import Candidate
from golden_guard.init.pairs.ranking import Fit
from golden_guard.init.survey import Survey
from golden_guard.init.trial import Bench
from golden_guard.reference.launch import Interpreter

_LEAST_AGREEMENT = 0.9


def fits(candidates: Sequence[Candidate], survey: Survey) -> dict[Candidate, Fit]:
    """They get a Python of their own, so that no loser counts as imported by the reference."""
    folder, found = survey.folder, {}
    with closing(Interpreter(folder, work_tree.top_level(folder) or folder, None)) as interpreter:
        bench = Bench(folder / "golden-guard.yaml", interpreter, interpreter)
        for each in (each for each in candidates if _is_harmless(each, survey)):
            trial = try_pair(each.python.function, each.c.function, survey, bench)
            fit = Fit.AGREES if trial.agreement >= _LEAST_AGREEMENT else Fit.DIFFERS
            found[each] = fit if trial.runs else Fit.UNFIT
        interpreter.undo_writes()
    return found


def _is_harmless(candidate: Candidate, survey: Survey) -> bool:
    path = candidate.python.function.path
    if candidate.c.has_effects or any(each.has_effects for each in candidate.python.reached):
        return False
    return not path or effects.is_safe_to_import(path, survey.listed(".py"))
