"""Runs the searches for a failure's cause within a time, and sums up what they found."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.explanation.c_fix import CFixSearch
from golden_guard.analysis.explanation.python_like import PythonLikeSearch
from golden_guard.results.measures import Explanation, Suspect
from golden_guard.support.deadline import Deadline, set_after
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.processes import Cancelled

MOST_SUSPECTS = 3
_SHARE_FOR_PYTHON = 0.35  # of the time


def explain(context: AnalysisContext, failed: Collection[str], seconds: float) -> Explanation:
    """`failed` names the scenes that the C fails."""
    context = replace(context, deadline=Deadline.after(seconds))
    c, python = CFixSearch(context, failed), PythonLikeSearch(context, failed)
    obstacle = ""
    try:
        with set_after(seconds, context.builder.workers.cancelled), suppress(Cancelled):
            python.run(context.deadline.share(_SHARE_FOR_PYTHON))
            c.run(context.deadline)
    except FindingsError as error:
        obstacle = error.findings[0].message
    in_c = [Suspect(c.fix.file, c.fix.line)] if c.fix else []
    in_c += [Suspect(display_path(m.source.path), m.line) for m in c.suspects]
    in_python = (
        Suspect(display_path(edit.path), edit.node.lineno, edit.line_text)
        for edit in python.suspects
    )
    return Explanation(
        twin=context.name,
        toolchain=context.toolchain.name,
        c_fix=c.fix,
        python_like=python.like,
        c_suspects=tuple(dict.fromkeys(in_c))[:MOST_SUSPECTS],
        python_suspects=tuple(dict.fromkeys(in_python))[:MOST_SUSPECTS],
        obstacle=obstacle or ("its time ran out." if context.deadline.is_past else ""),
    )
