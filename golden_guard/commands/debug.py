"""`debug`: builds one twin for a debugger, and says how to start that on one scene."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from golden_guard.analysis.per_twin import on_this_computer
from golden_guard.commands import test
from golden_guard.freshness.frozen_twin import FrozenTwin, open_frozen_twins, selected
from golden_guard.native import debugger, toolchain
from golden_guard.native.build import debug_build
from golden_guard.native.build.driver import build
from golden_guard.native.debugger import Launch
from golden_guard.native.harness import harness_files
from golden_guard.native.harness.execute import Program, execute
from golden_guard.native.project import resolving
from golden_guard.results.result import Run
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.workers import Workers
from golden_guard.verdict import runs

# By whether the scene fails in the normal build, and whether it does in the debug build.
_VERDICTS = {
    (True, True): "fails on {}, and in the debug build too.",
    (False, False): "passes on {}, and in the debug build too.",
    (False, True): "passes on {}, but fails in the debug build, which is not optimised.",
    (True, False): "fails on {}, but passes in the debug build, so the debugger will not show the"
    " fault. It depends on optimisation: look for undefined behaviour, with `test --cc"
    " gcc+sanitize`, or for a flag such as -ffast-math.",
}


def debug(configs: Sequence[Path], compilers: Sequence[str], scene: str) -> tuple[Launch, str]:
    """Return how to start the debugger, and a sentence on whether the scene fails."""
    twin, number = _the_one_scene(configs, scene)
    _refuse_an_emulator(twin, compilers)
    chosen, normal = debugger.find(), on_this_computer(twin, compilers)
    usual = test.run_scene(twin, number, normal)
    if not any(run.scenes for run in usual.runs):
        raise FindingsError(*usual.findings)
    c, compiler = debug_build.settings(resolving.on(twin.c, twin.vectors, normal), normal)
    vectors, every = twin.vectors, range(len(twin.vectors.scenes))
    files = harness_files.files(c, vectors, every, twin.header, twin.vectors_id)
    with Workers() as workers:
        path = build(c, compiler, files, debug_build.emptied_folder(c, compiler), workers)
        functions = debug_build.users_functions(c, compiler, path, workers)
        program = Program(path, len(every), len(vectors.interface.inputs), c, compiler)
        refusals = [n for n in every if vectors.scenes[n].refuses]
        transcripts = execute(program, [number], refusals, workers.cancelled)
    run = Run(twin.name, compiler.name, compiler.compiler, ())
    _, findings = runs.judge(run, [transcripts], [number], vectors, c)
    name = vectors.scenes[number].name
    verdict = _VERDICTS[_fails(name, usual.findings), _fails(name, findings)].format(run.label)
    return debugger.launch(chosen, program, number, functions), f"{name} {verdict}"


def _fails(scene: str, findings: Sequence[Finding]) -> bool:
    return any(finding.scene == scene for finding in findings)


def _the_one_scene(configs: Sequence[Path], scene: str) -> tuple[FrozenTwin, int]:
    problems = Problems()
    twins = open_frozen_twins(configs, [scene], problems)
    problems.raise_if_any()
    found = [(twin, number) for twin in twins for number in selected(twin.vectors, [scene])]
    if len(found) > 1:
        names = (f"{twin.vectors.scenes[number].name} of {twin.name}" for twin, number in found)
        fact = f'`debug` is for one scene, and "{scene}" could be {words.listed(names, "or", 4)}.'
        hint = "Give the twin's PATH, and the scene's whole name."
        raise FindingsError(Finding(Kind.CONFIG, fact, hint, code="debug-ambiguous"))
    return found[0]


def _refuse_an_emulator(twin: FrozenTwin, compilers: Sequence[str]) -> None:
    for name in compilers:
        if toolchain.has_runner(name, twin.c.toolchains):
            fact = f"`debug` runs the C on this computer, and {name} needs an emulator or a board."
            hint = "Name a compiler for this computer, or `export` the test and debug it there."
            raise FindingsError(Finding(Kind.CONFIG, fact, hint, code="debug-emulated"))
