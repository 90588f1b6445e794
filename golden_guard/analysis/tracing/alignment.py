"""Traces the reference and the C on a failing scene, and says where their values part."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from weakref import WeakKeyDictionary

import numpy as np

from golden_guard.analysis.context import AnalysisContext
from golden_guard.analysis.mutation.source import SourceFile, readable
from golden_guard.analysis.tracing import c_lines, divergence, stages
from golden_guard.analysis.tracing.c_trace import CTrace, TracedProgram
from golden_guard.analysis.tracing.constants import Constants
from golden_guard.analysis.tracing.divergence import Divergence, Failure
from golden_guard.analysis.tracing.graph import Stream
from golden_guard.analysis.tracing.python_trace import PythonTrace
from golden_guard.model.dtypes import Array
from golden_guard.native.forkserver.server_builder import ServerBuilder
from golden_guard.reference import traced
from golden_guard.reference.launch import Interpreter
from golden_guard.reference.session import Session
from golden_guard.results.measures import Stage, Suspect
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.frozen import frozen
from golden_guard.vectors.model import FrozenScene

MOST_SUSPECTS = 8

_VALUES_OF_A_NODE = 2**16, 2**19  # the least and the most that are kept
_ENOUGH_VARIETY = 64  # distinct values of an input

# A context is copied to give it another deadline, and its builder is what stays.
_programs: WeakKeyDictionary[ServerBuilder, TracedProgram] = WeakKeyDictionary()


@frozen
class Alignment:
    stages: tuple[Stage, ...] = ()  # those that agree, and then those that do not
    c_suspects: tuple[Suspect, ...] = ()  # best first
    python_suspects: tuple[Suspect, ...] = ()


def best_scene(failing: Sequence[FrozenScene]) -> FrozenScene:
    """Return the smallest of the scenes whose values are least likely to match by chance."""

    def rank(scene: FrozenScene) -> tuple[bool, float, int]:
        parts = (scene.inputs.values(), scene.expected.values())
        varieties = (sum(np.unique(values).size for values in part) for part in parts)
        variety = sum(round(np.log2(1 + min(count, _ENOUGH_VARIETY))) for count in varieties)
        return scene.refuses, -variety, sum(values.size for values in scene.inputs.values())

    return min(failing, key=rank)


def align(
    context: AnalysisContext,
    scene: FrozenScene,
    interpreter: Interpreter,
    edits: Mapping[Path, str] = MappingProxyType({}),
) -> Alignment:
    """With `edits`, the sources of some of its files, the reference gives the C's outputs.

    `interpreter` must be used for nothing but this, since it is barred from writing.
    """
    try:
        with np.errstate(all="ignore"):
            return _aligned(context, scene, interpreter, edits)
    except FindingsError:
        return Alignment()


def _aligned(
    context: AnalysisContext,
    scene: FrozenScene,
    interpreter: Interpreter,
    edits: Mapping[Path, str],
) -> Alignment:
    if context.deadline.is_past or not scene.expected:
        return Alignment()
    largest = max(values.size for values in (*scene.inputs.values(), *scene.expected.values()))
    most_values = int(np.clip(4 * largest, *_VALUES_OF_A_NODE))

    def python_trace(sources: Mapping[Path, str]) -> PythonTrace | None:
        reference = context.oracle.reference
        session = Session(
            interpreter, min(reference.session.seconds, context.deadline.seconds_left)
        )
        if context.deadline.is_past:
            return None
        nodes = traced.trace(reference, session, scene.inputs, scene.lengths, sources, most_values)
        return PythonTrace(nodes) if nodes else None

    c = _program(context).run(scene, most_values)
    failure = c and _failure(context, scene, c.outputs)
    python = failure and python_trace({})
    if not (c and failure and python) or context.deadline.is_past:
        return Alignment()
    found = divergence.by_value(python, c, failure, context.deadline)
    if context.deadline.is_past:  # Half of the matches would name the wrong stage.
        return Alignment()
    if edited := python_trace(edits) if edits else None:
        better = divergence.by_edit(python, edited, c, failure, found, context.deadline)
        found = found if context.deadline.is_past else better
    constants = Constants(context.targets, context.symbols)
    lines = c_lines.suspects(c, found, constants, python, context.python_literals, edits)
    return Alignment(
        stages=tuple(_stages(context, python, c, found)),
        c_suspects=_best(_in_c(source, line) for source, line in lines),
        python_suspects=_best(_in_python(context, python, node) for node in found.python),
    )


def _program(context: AnalysisContext) -> TracedProgram:
    if context.builder not in _programs:
        program = TracedProgram(context.builder, context.targets, context.symbols, context.deadline)
        _programs[context.builder] = program
    return _programs[context.builder]


def _failure(
    context: AnalysisContext, scene: FrozenScene, got: Mapping[str, Array]
) -> Failure | None:
    """Return None if the C, as it was built here, passes the scene."""
    wanted, given, outputs = [np.zeros(0)], [np.zeros(0)], []
    for output in context.vectors.interface.outputs:
        expected = scene.expected[output.name]
        if output.name in got and got[output.name].size == expected.size:
            actual, rule = got[output.name].reshape(expected.shape), scene.rule(output)
            if rule.passes(actual, expected):
                continue
            wrong = ~rule.accepts(actual, expected)
            wrong = wrong if wrong.any() else actual != expected  # Only their noise is too much.
            wanted.append(expected[wrong])
            given.append(actual[wrong])
        outputs.append(Stream(expected.astype(float).ravel()))
    failure = Failure(Stream(np.concatenate(wanted)), Stream(np.concatenate(given)), outputs)
    return failure if outputs else None


def _stages(
    context: AnalysisContext, python: PythonTrace, c: CTrace, found: Divergence
) -> Iterator[Stage]:
    for node in stages.chosen(python, found):
        site = c.sites[found.counterparts[node]] if node in found.counterparts else None
        yield Stage(
            name=stages.name_of(python, node),
            python=_in_python(context, python, node),
            agrees=node not in found.differing,
            c=_in_c(site.source, site.line) if site else None,
        )


def _in_c(source: SourceFile, line: int) -> Suspect:
    return Suspect(display_path(source.path), line, readable(source.code.split("\n")[line - 1]))


def _in_python(context: AnalysisContext, python: PythonTrace, number: int) -> Suspect:
    node = python.nodes[number]
    path = Path(node.file).resolve()
    lines = context.python_sources.get(path, b"").splitlines()[node.line - 1 : node.line]
    return Suspect(display_path(path), node.line, b"".join(lines).decode(errors="replace").strip())


def _best(suspects: Iterator[Suspect]) -> tuple[Suspect, ...]:
    best: dict[Suspect, None] = {}
    for suspect in suspects:
        best[suspect] = None
        if len(best) == MOST_SUSPECTS:
            break
    return tuple(best)
